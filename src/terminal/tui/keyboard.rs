//! Reading the terminal's keys, clicks, pastes and changes of size.

use std::sync::Arc;
use std::time::Duration;
use std::{io, iter, thread};

use crossterm::event::{self, Event, KeyCode, KeyEventKind, KeyModifiers, MouseButton, MouseEventKind};
use tokio::sync::Mutex;
use tokio::sync::mpsc::{self, Receiver};

use super::event_loop::Wake;
use super::input::Input;
use crate::base::direction::Direction;

/// Past this many, input waits in the terminal.
const MAX_WAITING: usize = 1_024;

/// Who reads the terminal: the thread that [`listen`] starts, or another program.
#[derive(Clone, Default)]
pub(super) struct Turn(Arc<Mutex<()>>);

impl Turn {
    /// Waits until the thread has stopped reading, so that it cannot take an editor's first keys.
    pub(super) async fn take(&self) -> impl Drop {
        // The thread is waiting for input, and a change of size is the one kind that can be sent to it.
        let interrupt = async {
            #[cfg(unix)]
            let _ = rustix::process::kill_process(rustix::process::getpid(), rustix::process::Signal::WINCH);
        };
        // The lock is fair, so once this is in line for it, the thread cannot take it again.
        tokio::join!(biased; self.0.lock(), interrupt).0
    }
}

/// Starts a thread that sleeps until there is input.
pub(super) fn listen(turn: Turn) -> io::Result<Receiver<io::Result<Wake>>> {
    // crossterm starts to watch for resizes when first asked. That must be before the first frame, or one is missed.
    event::poll(Duration::ZERO)?;
    let (sender, receiver) = mpsc::channel(MAX_WAITING);
    thread::spawn(move || {
        let read = || loop {
            let _reading = turn.0.blocking_lock();
            // Only on Unix can the wait be interrupted.
            if cfg!(unix) || event::poll(Duration::from_millis(100))? {
                return event::read();
            }
        };
        let mut wakes = iter::repeat_with(read).filter_map(|event| event.map(meaning).transpose());
        wakes.try_for_each(|wake| sender.blocking_send(wake))
    });
    Ok(receiver)
}

/// `None` for whatever would change nothing, such as a moving mouse or a key's release.
fn meaning(event: Event) -> Option<Wake> {
    Some(match event {
        Event::Key(key) if key.kind != KeyEventKind::Press => return None,
        Event::Key(key) if key.modifiers == KeyModifiers::CONTROL => match key.code {
            KeyCode::Char('c') => Wake::Leave,
            KeyCode::Char('l') => Wake::Refresh,
            KeyCode::Char('h') => Wake::Input(Input::Key(KeyCode::Backspace)),
            KeyCode::Char('j') => Wake::Input(Input::Key(KeyCode::Enter)),
            #[cfg(unix)]
            KeyCode::Char('z') => Wake::Suspend(super::signals::Stop::for_ctrl_z()?),
            _ => return None,
        },
        Event::Key(key) => Wake::Input(Input::Key(key.code)),
        Event::Mouse(mouse) => match mouse.kind {
            MouseEventKind::Down(MouseButton::Left) => Wake::Click(mouse.column, mouse.row),
            MouseEventKind::ScrollUp => Wake::Input(Input::Wheel(Direction::Back)),
            MouseEventKind::ScrollDown => Wake::Input(Input::Wheel(Direction::Forward)),
            _ => return None,
        },
        Event::Paste(text) => Wake::Paste(text),
        Event::Resize(..) => Wake::Redraw,
        Event::FocusGained | Event::FocusLost => return None,
    })
}
