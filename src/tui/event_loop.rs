//! Feeding an app its keys, clicks and ticks, and drawing it when something has changed.

use std::io;
use std::time::Duration;

use crossterm::event::{Event, EventStream, KeyCode, KeyEventKind, KeyModifiers, MouseButton, MouseEventKind};
use futures_util::StreamExt;
use tokio::time::Instant;

use super::app::{App, Flow, Input};
#[cfg(unix)]
use super::signals::Signals;
use super::terminal::Terminal;
use crate::error::{Error, Result};
use crate::scenario::Direction;
use crate::screen::{Canvas, Look, Target};

/// Why the loop woke up.
#[derive(Clone, Copy)]
pub(super) enum Wake {
    Input(Input),
    Redraw,
    Refresh,
    #[cfg(unix)]
    Suspend,
    Leave,
}

/// Runs `app` on the whole terminal until it is left.
pub(crate) fn run(app: &mut impl App, look: Look) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(Error::new)?;
    runtime.block_on(drive(app, look)).map_err(|cause| Error::new(format!("cannot use the terminal: {cause}")))
}

async fn drive(app: &mut impl App, look: Look) -> io::Result<()> {
    let mut signals = Signals::listen()?;
    let mut terminal = Terminal::enter()?;
    let mut events = EventStream::new();
    let mut last_tick = Instant::now();
    loop {
        let mut targets = None;
        terminal.draw(|buffer| {
            let mut canvas = Canvas::new(buffer);
            app.draw(&mut canvas);
            targets = Some(canvas.finish());
            look.apply(buffer);
        })?;
        let target_at = |x, y| targets.as_ref().and_then(|target_at| target_at(x, y));

        let wake = tokio::select! {
            biased;
            wake = signals.next() => wake,
            wake = next_event(&mut events, target_at) => wake?,
            () = sleep(last_tick, app.next_tick()) => Wake::Redraw,
            () = app.news() => Wake::Redraw,
        };
        app.tick(std::mem::replace(&mut last_tick, Instant::now()).elapsed());
        match wake {
            Wake::Input(input) if app.handle(input) == Flow::Continue => {}
            Wake::Input(_) | Wake::Leave => return Ok(()),
            Wake::Redraw => {}
            Wake::Refresh => terminal.refresh()?,
            #[cfg(unix)]
            Wake::Suspend => {
                terminal.suspend()?;
                last_tick = Instant::now();
            }
        }
    }
}

async fn sleep(since: Instant, wait: Option<Duration>) {
    match wait {
        Some(wait) => tokio::time::sleep_until(since + wait).await,
        None => std::future::pending().await,
    }
}

/// Waits out whatever would change nothing, such as a moving mouse or a key's release.
async fn next_event(events: &mut EventStream, target_at: impl Fn(u16, u16) -> Option<Target>) -> io::Result<Wake> {
    while let Some(event) = events.next().await {
        return Ok(match event? {
            Event::Key(key) if key.kind != KeyEventKind::Press => continue,
            Event::Key(key) if key.modifiers == KeyModifiers::CONTROL => match key.code {
                KeyCode::Char('c') => Wake::Leave,
                KeyCode::Char('l') => Wake::Refresh,
                KeyCode::Char('h') => Wake::Input(Input::Key(KeyCode::Backspace)),
                KeyCode::Char('j') => Wake::Input(Input::Key(KeyCode::Enter)),
                #[cfg(unix)]
                KeyCode::Char('z') => Wake::Suspend,
                _ => continue,
            },
            Event::Key(key) => Wake::Input(Input::Key(key.code)),
            Event::Mouse(mouse) => Wake::Input(match mouse.kind {
                MouseEventKind::Down(MouseButton::Left) => Input::Click(target_at(mouse.column, mouse.row)),
                MouseEventKind::ScrollUp => Input::Wheel(Direction::Back),
                MouseEventKind::ScrollDown => Input::Wheel(Direction::Forward),
                _ => continue,
            }),
            Event::Resize(..) => Wake::Redraw,
            _ => continue,
        });
    }
    Ok(Wake::Leave)
}

#[cfg(not(unix))]
struct Signals;

#[cfg(not(unix))]
impl Signals {
    fn listen() -> io::Result<Self> {
        Ok(Self)
    }

    async fn next(&mut self) -> Wake {
        std::future::pending().await
    }
}
