//! Feeding an app its keys, clicks and ticks, and drawing it when something has changed.
#![expect(clippy::disallowed_methods, reason = "frames are drawn in real time")]

use std::io;
use std::pin::pin;
use std::time::Duration;

use tokio::time::Instant;

use super::editor;
use super::input::{Flow, Input, Interactive};
use super::keyboard::{self, Turn};
use super::paste::paste;
#[cfg(unix)]
use super::signals::{Signals, Stop};
use super::terminal::{self, Terminal};
use crate::app::Command;
use crate::base::error::{Error, Result};
use crate::os::signals::interruption;
use crate::render::screen::{Canvas, Click, Look};

/// While more input is waiting, the screen is drawn only this often.
const BUSY_FRAME: Duration = Duration::from_millis(50);

/// Why the loop woke up.
pub(super) enum Wake {
    Input(Input),
    /// At this column and row.
    Click(u16, u16),
    Paste(String),
    Redraw,
    Refresh,
    #[cfg(unix)]
    Suspend(Stop),
    Leave,
}

/// Runs `app` on the whole terminal until it is left.
pub(crate) fn run(app: &mut impl Interactive, look: Look) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(Error::new)?;
    runtime.block_on(drive(app, look)).map_err(|cause| Error::new(format!("cannot use the terminal: {cause}")))
}

async fn drive(app: &mut impl Interactive, look: Look) -> io::Result<()> {
    let mut interruption = pin!(interruption()?);
    let mut signals = Signals::listen()?;
    let mut terminal = Terminal::enter()?;
    let turn = Turn::default();
    let mut keyboard = keyboard::listen(turn.clone())?;
    let (mut last_tick, mut last_frame) = (Instant::now(), Instant::now());
    loop {
        if keyboard.is_empty() || last_frame.elapsed() >= BUSY_FRAME {
            terminal.draw(|buffer| {
                app.draw(&mut Canvas::new(buffer));
                look.apply(buffer);
            })?;
            last_frame = Instant::now();
        }
        let wake = tokio::select! {
            biased;
            () = &mut interruption => Wake::Leave,
            wake = signals.next() => wake,
            wake = keyboard.recv() => wake.unwrap_or(Ok(Wake::Leave))?,
            () = sleep(last_tick, app.next_tick()) => Wake::Redraw,
            () = app.news() => Wake::Redraw,
        };
        // A click is on what was shown, so it is placed before time moves on.
        let target = if let Wake::Click(x, y) = wake { target_at(app, &terminal, x, y) } else { None };
        app.tick(std::mem::replace(&mut last_tick, Instant::now()).elapsed());
        match wake {
            Wake::Input(input) if app.handle(input) == Flow::Continue => {}
            Wake::Click(..) if app.handle(Input::Click(target)) == Flow::Continue => {}
            Wake::Input(_) | Wake::Click(..) | Wake::Leave => return Ok(()),
            Wake::Paste(text) => paste(app, &text),
            Wake::Redraw => {}
            Wake::Refresh => terminal.refresh()?,
            #[cfg(unix)]
            Wake::Suspend(stop) => {
                terminal::restore();
                let continued = stop.send()?;
                // A shell's `kill` continues a stopped job so that it can end, and not to give it the terminal.
                tokio::select! {
                    biased;
                    () = &mut interruption => return Ok(()),
                    () = continued => terminal.refresh()?,
                }
                last_tick = Instant::now();
            }
        }
        let Some(runner) = app.runner() else { continue };
        match runner.take_file_to_edit().map(|path| editor::command(&path)) {
            None => {}
            Some(Err(error)) => runner.apply(Command::Say(error.into())),
            Some(Ok(command)) => {
                let _taken = turn.take().await;
                terminal::restore();
                if let Err(cause) = edit(command, &mut signals).await {
                    runner.apply(Command::Say(format!("Your editor could not be started: {cause}.").into()));
                }
                terminal.refresh()?;
                last_tick = Instant::now();
            }
        }
    }
}

/// Waits for an editor to end. If it is suspended, so is this program.
async fn edit(mut command: tokio::process::Command, signals: &mut Signals) -> io::Result<()> {
    let mut editor = command.spawn()?;
    loop {
        match tokio::select! { ended = editor.wait() => return ended.map(drop), wake = signals.next() => wake } {
            #[cfg(unix)]
            Wake::Suspend(stop) => stop.send()?.await,
            _ => return Ok(()),
        }
    }
}

fn target_at(app: &mut impl Interactive, terminal: &Terminal, x: u16, y: u16) -> Option<Click> {
    let mut buffer = terminal.blank();
    let mut canvas = Canvas::new(&mut buffer);
    app.draw(&mut canvas);
    canvas.finish()(x, y)
}

async fn sleep(since: Instant, wait: Option<Duration>) {
    match wait {
        Some(wait) => tokio::time::sleep_until(since + wait).await,
        None => std::future::pending().await,
    }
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
