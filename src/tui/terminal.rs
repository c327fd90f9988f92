//! Taking the terminal over, and giving it back whatever happens.

use std::io::{self, IsTerminal, Stdout, Write};
use std::mem::ManuallyDrop;
use std::sync::Once;

use crossterm::cursor::Show;
use crossterm::event::{DisableMouseCapture, EnableMouseCapture};
use crossterm::execute;
use crossterm::terminal::{self, Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};
use ratatui::backend::CrosstermBackend;
use ratatui::buffer::Buffer;

use crate::error::{Error, Result};

type Screen = ratatui::Terminal<CrosstermBackend<io::BufWriter<Stdout>>>;

pub(super) struct Terminal {
    /// Dropping it prints to standard error if the terminal has gone, and that would panic.
    screen: ManuallyDrop<Screen>,
}

/// `instead` names the command that does the same in plain text.
pub(crate) fn require_terminal(instead: &str) -> Result<()> {
    if io::stdout().is_terminal() && std::env::var_os("TERM").is_none_or(|term| term != "dumb") {
        return Ok(());
    }
    Err(Error::new(format!("this needs a full-screen terminal. For plain text, use {instead}")))
}

impl Terminal {
    pub(crate) fn enter() -> io::Result<Self> {
        static HOOK: Once = Once::new();
        HOOK.call_once(|| {
            let report = std::panic::take_hook();
            std::panic::set_hook(Box::new(move |panic| {
                restore();
                report(panic);
            }));
        });
        // One write for a frame, so that it cannot be seen half drawn.
        let output = io::BufWriter::with_capacity(1 << 16, io::stdout());
        let terminal = Self { screen: ManuallyDrop::new(Screen::new(CrosstermBackend::new(output))?) };
        take_over()?;
        Ok(terminal)
    }

    pub(crate) fn draw(&mut self, paint: impl FnOnce(&mut Buffer)) -> io::Result<()> {
        self.screen.draw(|frame| paint(frame.buffer_mut())).map(drop)
    }

    /// Makes the next frame a whole one, as after something else has written to the terminal.
    pub(crate) fn refresh(&mut self) -> io::Result<()> {
        take_over()?;
        self.screen.swap_buffers();
        Ok(())
    }

    /// Stops the process, as Ctrl-Z does, and returns when it is continued.
    #[cfg(unix)]
    pub(crate) fn suspend(&mut self) -> io::Result<()> {
        restore();
        rustix::process::kill_process(rustix::process::getpid(), rustix::process::Signal::STOP)?;
        self.refresh()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        restore();
    }
}

fn take_over() -> io::Result<()> {
    terminal::enable_raw_mode()?;
    execute!(io::stdout(), EnterAlternateScreen, EnableMouseCapture, Clear(ClearType::All))
}

/// Errors are ignored: they mean that the terminal has gone.
fn restore() {
    if terminal::is_raw_mode_enabled().unwrap_or(true) {
        let _ = execute!(io::stdout(), DisableMouseCapture, LeaveAlternateScreen, Show);
        let _ = io::stdout().flush();
        let _ = terminal::disable_raw_mode();
    }
}
