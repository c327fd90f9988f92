//! Taking the terminal over, and giving it back whatever happens.

use std::io::{self, IsTerminal, Stdout, Write};
use std::mem::ManuallyDrop;
use std::sync::Once;

use crossterm::cursor::Show;
use crossterm::event::{DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture};
use crossterm::execute;
use crossterm::terminal::{self, Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};
use ratatui::backend::CrosstermBackend;
use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};
use ratatui::{TerminalOptions, Viewport};

use crate::base::error::{Error, Result};

/// The most that is drawn on. Every cell takes memory, and a terminal can claim to have 65,535 by 65,535.
const LARGEST: Size = Size::new(500, 200);
/// Taken for a terminal that does not know its size, and says 0.
const USUAL: Size = Size::new(80, 24);

type Screen = ratatui::Terminal<CrosstermBackend<io::BufWriter<Stdout>>>;

pub(super) struct Terminal {
    /// Dropping it prints to standard error if the terminal has gone, and that would panic.
    screen: ManuallyDrop<Screen>,
    area: Rect,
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
        let area = drawn_area()?;
        let options = TerminalOptions { viewport: Viewport::Fixed(area) };
        let screen = ManuallyDrop::new(Screen::with_options(CrosstermBackend::new(output), options)?);
        let terminal = Self { screen, area };
        take_over()?;
        Ok(terminal)
    }

    pub(crate) fn draw(&mut self, paint: impl FnOnce(&mut Buffer)) -> io::Result<()> {
        let area = drawn_area()?;
        if std::mem::replace(&mut self.area, area) != area {
            self.screen.resize(area)?;
        }
        self.screen.draw(|frame| paint(frame.buffer_mut())).map(drop)
    }

    /// A buffer as large as the last frame.
    pub(crate) fn blank(&self) -> Buffer {
        Buffer::empty(self.area)
    }

    /// Makes the next frame a whole one, as after something else has written to the terminal.
    pub(crate) fn refresh(&mut self) -> io::Result<()> {
        take_over()?;
        self.screen.swap_buffers();
        Ok(())
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        restore();
    }
}

fn drawn_area() -> io::Result<Rect> {
    let (columns, rows) = terminal::size()?;
    let within = |claimed: u16, usual, largest| if claimed == 0 { usual } else { claimed.min(largest) };
    Ok(Rect::new(0, 0, within(columns, USUAL.width, LARGEST.width), within(rows, USUAL.height, LARGEST.height)))
}

fn take_over() -> io::Result<()> {
    terminal::enable_raw_mode()?;
    // crossterm can tell a paste from keys only on Unix.
    if cfg!(unix) {
        execute!(io::stdout(), EnableBracketedPaste)?;
    }
    execute!(io::stdout(), EnterAlternateScreen, EnableMouseCapture, Clear(ClearType::All))
}

/// Leaves the terminal to the shell, until the next [`Terminal::refresh`]. An error would mean that it has gone.
pub(super) fn restore() {
    if terminal::is_raw_mode_enabled().unwrap_or(true) {
        let _ = execute!(io::stdout(), DisableBracketedPaste, DisableMouseCapture, LeaveAlternateScreen, Show);
        let _ = io::stdout().flush();
        let _ = terminal::disable_raw_mode();
    }
}
