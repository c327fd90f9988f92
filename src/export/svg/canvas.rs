//! The few shapes that figures are made of. Their classes are in figure.css.

use maud::{Markup, PreEscaped, html};

use crate::phrase::{Phrase, Tone};
use crate::text::{escape, width, wrap};

pub(crate) const MARGIN: i32 = 24;
/// From one line of text to the next.
pub(crate) const LINE: i32 = 20;
/// The reader's font is unknown, so widths allow generously for each terminal column of text.
const COLUMN: i32 = 7;
const STYLE: &str = include_str!("figure.css");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Point {
    pub x: i32,
    pub y: i32,
}

pub(crate) const fn at(x: i32, y: i32) -> Point {
    Point { x, y }
}

#[derive(Default)]
pub(crate) struct Canvas(String);

impl Canvas {
    /// `point` is at the middle of the text's height.
    pub(crate) fn text(&mut self, point: Point, class: &str, phrase: &Phrase) {
        if !phrase.is_empty() {
            self.add(html! {
                text x=(point.x) y=(point.y) dy=".35em" class=(class) {
                    @for (tone, words) in phrase.parts() {
                        @if tone == Tone::Plain { (words) } @else { tspan class=(class_of(tone)) { (words) } }
                    }
                }
            });
        }
    }

    /// The heading of a figure that is `width` wide.
    pub(crate) fn title(&mut self, title: &str, width: i32) {
        self.text(at(MARGIN, 32), "title", &Phrase::plain(title).cut(columns_in(width - 2 * MARGIN) * 2 / 3));
    }

    /// The name of a side, on a rule across it.
    pub(crate) fn caption(&mut self, name: &str, [left, right]: [i32; 2]) {
        let columns = columns_in(right - left);
        if width(name) <= columns * 9 / 10 {
            self.text(at(left, 66), "caption", &Phrase::new(Tone::Strong, name));
        } else {
            let lines = wrap(name, columns);
            for (y, line) in [(55, lines[..1].join(" ")), (70, lines[1..].join(" "))] {
                self.text(at(left, y), "caption long", &Phrase::new(Tone::Strong, line).cut(columns));
            }
        }
        self.line("stroke hairline rule", [at(left, 82), at(right, 82)]);
    }

    /// The words of one entry in a legend. Returns where the next entry can begin.
    pub(crate) fn legend(&mut self, point: Point, meaning: &str) -> i32 {
        let meaning = Phrase::plain(meaning);
        self.text(point, "small faint", &meaning);
        point.x + width_of(&meaning) * 4 / 5 + 16
    }

    pub(crate) fn line(&mut self, class: &str, points: impl IntoIterator<Item = Point>) {
        let points: Vec<_> = points.into_iter().map(|Point { x, y }| format!("{x},{y}")).collect();
        self.add(html! { polyline points=(points.join(" ")) class=(class) {} });
    }

    pub(crate) fn rectangle(&mut self, class: &str, from: Point, to: Point, radius: i32) {
        self.add(html! { rect x=(from.x) y=(from.y) width=(to.x - from.x) height=(to.y - from.y) rx=(radius) class=(class) {} });
    }

    pub(crate) fn dot(&mut self, class: &str, Point { x, y }: Point) {
        self.add(html! { circle cx=(x) cy=(y) r="4" class={ "solid " (class) } {} });
    }

    pub(crate) fn cross(&mut self, class: &str, Point { x, y }: Point) {
        self.add(html! { path d={ "M" (x) " " (y) "m-5-5l10 10m0-10l-10 10" } class={ "stroke thick " (class) } {} });
    }

    /// The head of an arrow that runs from `tail` to `tip`.
    pub(crate) fn arrowhead(&mut self, class: &str, tail: Point, tip: Point) {
        let angle = libm::atan2(f64::from(tip.y - tail.y), f64::from(tip.x - tail.x)).to_degrees();
        let place = format!("translate({} {}) rotate({angle:.0})", tip.x, tip.y);
        self.add(html! { path d="M1 0l-10-4.5v9z" transform=(place) class={ "solid " (class) } {} });
    }

    /// What a page uncovers as time passes.
    pub(crate) fn durations(&mut self, draw: impl FnOnce(&mut Self)) {
        self.add(html! { g.durations { "\n" (Self::drawn(draw)) } });
    }

    /// What a page shows only from this step on.
    pub(crate) fn during_step(&mut self, step: usize, draw: impl FnOnce(&mut Self)) {
        self.add(html! { g data-step=(step) { "\n" (Self::drawn(draw)) } });
    }

    pub(crate) fn cover_with(&mut self, other: Self) {
        self.0 += &other.0;
    }

    fn drawn(draw: impl FnOnce(&mut Self)) -> Markup {
        let mut canvas = Self::default();
        draw(&mut canvas);
        PreEscaped(canvas.0)
    }

    fn add(&mut self, element: Markup) {
        self.0 += &element.0;
        self.0.push('\n');
    }

    /// The finished figure, with `description` for those who cannot see it.
    pub(crate) fn finish(self, Point { x: width, y: height }: Point, title: &str, description: &str) -> String {
        let figure = html! {
            svg xmlns="http://www.w3.org/2000/svg" class="retrylab" role="img" xml:space="preserve"
                width=(width) height=(height) viewBox={ "0 0 " (width) " " (height) } {
                "\n" title { (escape(title)) } "\n" desc { (escape(description)) } "\n"
                // The checkout may have given the style Windows line ends.
                style { "\n" (PreEscaped(STYLE.replace("\r\n", "\n"))) } "\n"
                (Self::drawn(|card| card.rectangle("paper rule", at(1, 1), at(width - 1, height - 1), 10)))
                (PreEscaped(self.0))
            }
            "\n"
        };
        figure.into_string()
    }
}

pub(crate) fn width_of(phrase: &Phrase) -> i32 {
    phrase.width() as i32 * COLUMN
}

/// How many columns of text fit in so many pixels.
pub(crate) fn columns_in(width: i32) -> usize {
    (width / COLUMN).max(1) as usize
}

pub(crate) fn class_of(tone: Tone) -> &'static str {
    match tone {
        Tone::Plain => "plain",
        Tone::Strong => "strong",
        Tone::Faint => "faint",
        Tone::Good => "good",
        Tone::Caution => "caution",
        Tone::Bad => "bad",
        Tone::Code | Tone::OddKey => "odd-key",
        Tone::EvenKey => "even-key",
    }
}
