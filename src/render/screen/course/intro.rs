//! The first minute: a sentence, a run, its count, and one thing to do.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Margin};

use super::{centred, prose_lines};
use crate::app::Intro;
use crate::base::text::phrase::{Phrase, Tone};
use crate::course::IntroStep;
use crate::engine::scenario::Side;
use crate::render::screen::bars::{Footer, Header, Hint};
use crate::render::screen::canvas::{Canvas, Click, cells, halves, header_body_footer};
use crate::render::screen::timelines::{self, GUTTER};
use crate::render::screen::{code, score};

const WIDEST: usize = 84;
const TIMELINES_WIDTH: usize = 56;

pub(crate) struct IntroScreen<'a> {
    pub intro: &'a Intro,
    /// The first is for the step's action.
    pub hints: &'a [Hint],
}

impl IntroScreen<'_> {
    pub(crate) fn draw(self, canvas: &mut Canvas) {
        let [header, body, footer] = header_body_footer(canvas.area());
        let (step, player) = (self.intro.step(), self.intro.player());
        let body = centred(body, WIDEST).inner(Margin::new(1, 0));
        let gap = u16::from(body.height >= 22);
        let counts = if body.height >= 18 { 5 } else { 3 };
        let [_, story, _, run, _, counts, _, result, action] =
            Layout::vertical([gap, 2, gap, 7, gap, counts, gap, 2, 1].map(Length)).areas(body);

        canvas.put_lines(story, prose_lines(&step.story(), story.width.into()));
        if let Some(view) = player.run().timelines() {
            let [gutter, lanes] = Layout::horizontal([cells(GUTTER), Fill(1)]).areas(centred(run, TIMELINES_WIDTH));
            timelines::draw(canvas, gutter, &[(Side::A, lanes)], view, player.position());
            let [left, right] = halves(counts);
            let code = self.intro.code();
            let area = if code.is_some() { left } else { centred(counts, left.width.into()) };
            let (summary, tables) =
                (player.run().summary(Side::A, player.position()), view.tables(Side::A, player.position()));
            score::draw_with_rows(canvas, area, &summary, &tables);
            if let Some(code) = code {
                let area = canvas.titled(right, Phrase::plain("the client's code"));
                code::draw_excerpt(canvas, area, &code);
            }
        }
        if let Some(hint) = self.hints.first().filter(|_| self.intro.has_played()) {
            canvas.put_lines(result, prose_lines(&step.result(), result.width.into()));
            let press = Phrase::new(Tone::Caution, "▸ Press ").then(Tone::Strong, &hint.key);
            canvas.put(action, 0, press.then(Tone::Caution, format!(" to {}.", step.action())));
            canvas.on_click(action, Click::Hint(0));
        }
        let status = Phrase::new(Tone::Faint, step.label()).into();
        Header { title: IntroStep::TITLE.to_owned(), status }.draw(canvas, header);
        Footer(self.hints).draw(canvas, footer);
    }
}
