//! The screen itself playing, as a GIF or an asciicast.

mod cast;
mod font;
mod gif;
mod options;
#[cfg(test)]
mod tests;

use std::iter;
use std::time::Duration;

use anstyle::AnsiColor;
use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};
use ratatui::style::Color;

pub(crate) use options::{ScreenSize, Speed};

use super::{Exported, Options};
use crate::base::cancel::Cancel;
use crate::base::error::{Error, Result};
use crate::engine::scenario::Time;
use crate::render::screen::{Canvas, Recording};
use crate::view::{Position, RunView, heading};

/// How long each frame lasts while messages travel.
const FRAME: Duration = Duration::from_millis(50);
const OPENING: Duration = Duration::from_millis(1_000);
/// The verdict stays up this long before a GIF starts again.
const CLOSING: Duration = Duration::from_secs(5);

/// Every colour that the screen uses, as a terminal is told it and as a GIF shows it.
const COLOURS: [(Color, AnsiColor, u32); 6] = [
    (Color::Red, AnsiColor::Red, 0xff7b72),
    (Color::Green, AnsiColor::Green, 0x5fd37c),
    (Color::Yellow, AnsiColor::Yellow, 0xe8bb54),
    (Color::Magenta, AnsiColor::Magenta, 0xcba0ff),
    (Color::Cyan, AnsiColor::Cyan, 0x56cfdb),
    (Color::LightBlue, AnsiColor::BrightBlue, 0x9ccaff),
];

struct Frame {
    screen: Buffer,
    lasts: Duration,
    /// The name of the step that this frame is the first to show.
    marker: Option<String>,
}

pub(crate) fn gif(run: &RunView, options: &Options, cancel: &Cancel) -> Result<Exported> {
    let size = options.size.0;
    // A PDF or a paused image shows only the first frame, so that is the verdict. In a loop it follows itself.
    let poster = Frame { screen: screen(run, run.clock().end(), size), lasts: FRAME, marker: None };
    let frames = iter::once(poster).chain(frames(run, options, cancel));
    gif::encode(size, frames).map_err(Error::new)
}

pub(crate) fn cast(run: &RunView, options: &Options, cancel: &Cancel) -> String {
    cast::encode(&heading(run.traces().a.scenario()), options.size.0, frames(run, options, cancel))
}

/// Each step at rest, then the way from it to the next, at the pace of `play`. They end early if cancelled.
fn frames(run: &RunView, options: &Options, cancel: &Cancel) -> impl Iterator<Item = Frame> {
    let (clock, speed, size) = (run.clock(), options.speed, options.size.0);
    let recording = Recording::new(run);
    let all = (0..=clock.steps()).flat_map(move |step| {
        let rest = clock.after(step);
        let dwell = match step {
            _ if clock.is_end(rest) => CLOSING,
            0 => OPENING,
            _ => clock.dwell(rest),
        };
        let marker = (step > 0).then(|| format!("step {step} at {}", rest.now.elapsed().to_the_millisecond()));
        let mut screen_at = screens(recording, rest, size);
        let at_rest = Frame { screen: screen_at(rest.now), lasts: speed.apply(dwell), marker };

        // A slow recording has longer frames, and not more of them.
        let lasts = speed.apply(FRAME).max(FRAME);
        let count = speed.apply(clock.travel(rest)).div_duration_f64(lasts).round() as u32;
        let moving = (1..=count).map(move |frame| {
            let position = clock.toward_next(rest, f64::from(frame) / f64::from(count + 1));
            Frame { screen: screen_at(position.now), lasts, marker: None }
        });
        iter::once(at_rest).chain(moving)
    });
    all.take_while(|_| !cancel.is_requested())
}

pub(super) fn screen(run: &RunView, position: Position, size: Size) -> Buffer {
    screens(Recording::new(run), position, size)(position.now)
}

/// The screen at any moment of one step. What grows with the length of the run is worked out once, not for each frame.
fn screens(recording: Recording<'_>, position: Position, size: Size) -> impl FnMut(Time) -> Buffer {
    let mut still = Buffer::empty(Rect::from(size));
    let mut draw_moving = recording.draw_still(&mut Canvas::new(&mut still), position);
    move |now| {
        let mut screen = still.clone();
        draw_moving(&mut Canvas::new(&mut screen), now);
        screen
    }
}
