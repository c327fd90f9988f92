use std::sync::Arc;

use ratatui::style::{Color, Style};

use super::font::Font;
use super::*;
use crate::engine::scenario::{Scenario, Sides};
use crate::engine::trace::Trace;
use crate::view::Perspective;

const SIZE: Size = Size::new(8, 2);

fn frame(text: &str, style: Style, millis: u64) -> Frame {
    let mut screen = Buffer::empty(Rect::from(SIZE));
    screen.set_string(0, 1, text, style);
    Frame { screen, lasts: Duration::from_millis(millis), marker: None }
}

/// Wide glyphs come, shift by a cell and go.
fn awkward_frames() -> Vec<Frame> {
    let (plain, loud) = (Style::new(), Style::new().fg(Color::Red).bold().reversed());
    let texts = [("abcdefgh", plain), ("植物に水", loud), ("a植物に", plain), ("a植物に", loud), ("e\u{301}", plain)];
    texts.map(|(text, style)| frame(text, style, 100)).into()
}

/// What a viewer shows after each image, and for how many ticks.
fn play(frames: impl IntoIterator<Item = Frame>) -> Vec<(Vec<u8>, u16)> {
    let bytes = gif::encode(SIZE, frames.into_iter()).unwrap().bytes;
    let mut decoder = ::gif::DecodeOptions::new().read_info(&*bytes).unwrap();
    let width = usize::from(decoder.width());
    let mut pixels = vec![0; width * usize::from(decoder.height())];
    let mut shown = Vec::new();
    while let Some(image) = decoder.read_next_frame().unwrap() {
        let [left, top, across] = [image.left, image.top, image.width].map(usize::from);
        for (index, pixel) in image.buffer.iter().enumerate().filter(|(_, pixel)| Some(**pixel) != image.transparent) {
            pixels[(top + index / across) * width + left + index % across] = *pixel;
        }
        shown.push((pixels.clone(), image.delay));
    }
    shown
}

#[test]
fn a_gif_of_changes_shows_what_whole_frames_would() {
    let whole: Vec<_> = awkward_frames().into_iter().flat_map(|frame| play([frame])).collect();
    assert!(whole.windows(2).all(|pair| pair[0] != pair[1]));
    assert!(play(awkward_frames()) == whole);
}

#[test]
fn a_gif_keeps_time_though_it_drops_repeated_and_fleeting_frames() {
    let frames = [("a", 500), ("a", 505), ("b", 5), ("c", 995)].map(|(text, millis)| frame(text, Style::new(), millis));
    assert_eq!(play(frames).into_iter().map(|(_, ticks)| ticks).collect::<Vec<_>>(), [100, 100]);
}

#[test]
fn a_terminal_sent_the_cast_shows_each_frame() {
    let cast = cast::encode("", SIZE, awkward_frames().into_iter());
    let mut terminal = vt100::Parser::new(SIZE.height.try_into().unwrap(), SIZE.width.try_into().unwrap(), 0);
    let shown = cast.lines().skip(1).map(|line| {
        let (_, _, output): (f64, String, String) = serde_json::from_str(line).unwrap();
        terminal.process(output.as_bytes());
        let screen = terminal.screen();
        (screen.contents().trim().to_owned(), screen.cell(1, 0).unwrap().inverse())
    });
    let expected =
        [("abcdefgh", false), ("植物に水", true), ("a植物に", false), ("a植物に", true), ("e\u{301}", false)];
    assert_eq!(shown.skip(1).take(5).collect::<Vec<_>>(), expected.map(|(text, loud)| (text.to_owned(), loud)));
}

#[test]
fn a_recording_ends_at_the_frame_where_it_is_cancelled() {
    let run = RunView::new(Sides::one(Arc::new(Trace::simulate(Scenario::default()).unwrap())), Perspective::Whole);
    let (options, cancel) = (Options::default(), Cancel::default());
    assert!(frames(&run, &options, &cancel).count() > 10);
    assert_eq!(frames(&run, &options, &cancel).inspect(|_| cancel.request()).count(), 1);
}

#[test]
fn a_screen_that_is_reused_within_a_step_is_what_a_new_one_would_be() {
    let text = "client.key = 'per-attempt'\nfaults.lose-reply = '100%'";
    let scenario = Scenario::parse(&crate::base::input::Document::new("run.toml", text)).unwrap();
    let run = RunView::new(Sides::one(Arc::new(Trace::simulate(scenario).unwrap())), Perspective::Whole);
    let (clock, size) = (run.clock(), Size::new(80, 24));
    for rest in (0..clock.steps()).map(|step| clock.after(step)) {
        let (mut screen_at, later) = (screens(Recording::new(&run), rest, size), clock.toward_next(rest, 0.9));
        let first = screen_at(rest.now);
        assert_eq!(screen_at(later.now), screen(&run, later, size));
        assert_eq!(screen_at(rest.now), first);
    }
}

#[test]
fn only_what_the_font_lacks_is_a_box() {
    let mut font = Font::default();
    for symbol in ["a", "?", "é", "Ж", "λ", "植", "한", "─", "▶", "✕", "🌱", "क"] {
        for is_bold in [false, true] {
            assert!(font.glyph(symbol, is_bold).rows.iter().any(|row| *row != 0), "{symbol}");
        }
    }
    assert_eq!(Vec::from_iter(font.missing), ["क", "🌱"]);
}
