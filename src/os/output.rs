//! Results go to standard output, and everything else to standard error. Neither shows a learned secret.

use std::fmt::Display;
use std::io::{self, Write};
use std::ops::ControlFlow;

use anstyle::{AnsiColor, Style};
use serde::Serialize;

use crate::base::error::{Error, Result};
use crate::base::text::escape;
use crate::base::text::phrase::{Phrase, Tone};
use crate::base::text::secrets::{any_learned, hide_learned};
use crate::engine::scenario::Sides;
use crate::engine::trace::JSON_FORMAT;

pub(crate) const STRONG: Style = Style::new().bold();
pub(crate) const GOOD: Style = AnsiColor::Green.on_default().bold();
pub(crate) const BAD: Style = AnsiColor::Red.on_default().bold();
pub(crate) const CAUTION: Style = AnsiColor::Yellow.on_default().bold();

/// Prints text as it is, less its styles if they are not wanted. The caller escapes users' text.
pub(crate) fn print(text: impl Display) -> Result<()> {
    offer(text).map(drop)
}

/// As [`print`], and breaks if the reader has left.
pub(crate) fn offer(text: impl Display) -> Result<ControlFlow<()>> {
    let mut stdout = anstream::stdout().lock();
    finish(stdout.write_all(hide_learned(&text.to_string()).as_bytes()).and_then(|()| stdout.flush()))
}

pub(crate) fn print_phrases(lines: &[Phrase]) -> Result<()> {
    let styled = |(tone, text)| {
        let style = match tone {
            Tone::Plain => Style::new(),
            Tone::Strong => STRONG,
            Tone::Faint => Style::new().dimmed(),
            Tone::Struck => Style::new().dimmed().strikethrough(),
            Tone::Good => GOOD,
            Tone::Caution => CAUTION,
            Tone::Bad => BAD,
            Tone::Code | Tone::Accent => AnsiColor::Cyan.on_default(),
            Tone::Queue => AnsiColor::Magenta.on_default(),
            Tone::Key(look) => {
                let (hue, is_underlined) = Tone::hue_and_underline(look);
                let style = [AnsiColor::Cyan, AnsiColor::Magenta, AnsiColor::BrightBlue][usize::from(hue)].on_default();
                if is_underlined { style.underline() } else { style }
            }
        };
        format!("{style}{}{style:#}", hide_learned(text))
    };
    print(lines.iter().flat_map(|line| line.parts().map(styled).chain(["\n".to_owned()])).collect::<String>())
}

pub(crate) fn print_bytes(bytes: &[u8]) -> Result<()> {
    let text = str::from_utf8(bytes).map(hide_learned);
    let mut stdout = io::stdout().lock();
    finish(stdout.write_all(text.as_ref().map_or(bytes, |text| text.as_bytes())).and_then(|()| stdout.flush()))
        .map(drop)
}

pub(crate) fn print_json(value: &impl Serialize) -> Result<()> {
    if any_learned() {
        return print_bytes((serde_json::to_string(value).map_err(Error::new)? + "\n").as_bytes());
    }
    // Streamed, because a small scenario can repeat a long key into gigabytes.
    let mut stdout = io::BufWriter::new(io::stdout().lock());
    let written = serde_json::to_writer(&mut stdout, value).map_err(io::Error::from);
    finish(written.and_then(|()| writeln!(stdout)).and_then(|()| stdout.flush())).map(drop)
}

/// One side as itself, and two as `{"format": 1, "a": …, "b": …}`.
pub(crate) fn print_json_sides<T: Serialize>(sides: Sides<T>) -> Result<()> {
    #[derive(Serialize)]
    struct Pair<T> {
        format: u32,
        a: T,
        b: T,
    }
    match sides {
        Sides { a, b: None } => print_json(&a),
        Sides { a, b: Some(b) } => print_json(&Pair { format: JSON_FORMAT, a, b }),
    }
}

/// A reader that has left, as `head` does, is no error.
fn finish(written: io::Result<()>) -> Result<ControlFlow<()>> {
    match written {
        Ok(()) => Ok(ControlFlow::Continue(())),
        Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(ControlFlow::Break(())),
        Err(cause) => Err(Error::new(format!("cannot print: {cause}"))),
    }
}

pub(crate) fn warn(warning: impl Display) {
    remark(format_args!("{CAUTION}warning{CAUTION:#}: {}", escape(&warning.to_string())));
}

pub(crate) fn report(error: &Error) {
    remark(error.report());
}

/// A line on standard error. If that is closed too, there is nobody left to tell.
pub(crate) fn remark(line: impl Display) {
    let _ = writeln!(anstream::stderr(), "{}", hide_learned(&line.to_string()));
}
