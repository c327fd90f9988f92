//! The whole screen of a live store or a proxy: its latest requests, its count, and what is armed.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};

use crate::base::input::Word;
use crate::base::text::counted;
use crate::base::text::phrase::{Phrase, Tone};
use crate::engine::scenario::{Count, Fault, Side};
use crate::engine::trace::Counts;
use crate::render::screen::bars::{Footer, Header, Hint};
use crate::render::screen::canvas::{Canvas, cells, header_body_footer};
use crate::render::screen::popup::prose;
use crate::render::screen::timelines::GUTTER;
use crate::render::screen::{score, timelines};
use crate::view::{Score, TimelineView};

/// What is being watched.
pub(crate) struct LiveSubject {
    pub url: String,
    /// Where a proxy forwards to. `None` for the live store.
    pub upstream: Option<String>,
}

pub(crate) struct LiveScreen<'a> {
    pub subject: &'a LiveSubject,
    /// A screenful of requests: the latest, unless it has been scrolled back.
    pub view: &'a TimelineView,
    pub is_scrolled_back: bool,
    /// Of every request.
    pub counts: &'a Counts,
    pub armed: Option<Fault>,
    /// About what went wrong that the timelines do not show.
    pub notice: Option<&'a str>,
    pub hints: &'a [Hint],
}

impl LiveScreen<'_> {
    pub(crate) fn draw(self, canvas: &mut Canvas) {
        let [header, body, footer] = header_body_footer(canvas.area());
        let (score_lines, word_lines, gap) = match body.height {
            ..10 => (1, 0, 0),
            10..18 => (2, 2, 0),
            18..30 => (3, 4, 1),
            30.. => (5, 6, 1),
        };
        let score_lines = if self.subject.upstream.is_some() { 1 } else { score_lines };
        let mut warning =
            prose(Tone::Caution, self.notice.unwrap_or_default(), usize::from(body.width).saturating_sub(1));
        warning.truncate(if self.notice.is_some() { 1 + usize::from(gap) * 2 } else { 0 });
        let heights = [gap, score_lines, gap, word_lines, warning.len() as u16].map(Length);
        let [body, _, score, _, words, notice] = Layout::vertical([Fill(1)].into_iter().chain(heights)).areas(body);
        let beside_gutter = Layout::horizontal([cells(GUTTER), Fill(1)]);
        let [gutter, lanes] = beside_gutter.areas(body);
        let [_, score] = beside_gutter.areas(score);
        let [[_, words], [_, notice]] =
            [words, notice].map(|area| Layout::horizontal([Length(1), Fill(1)]).areas(area));

        self.header().draw(canvas, header);
        timelines::draw(canvas, gutter, &[(Side::A, lanes)], self.view, self.view.clock().end());
        if self.subject.upstream.is_some() {
            let requests = Phrase::new(Tone::Strong, counted(self.counts[Count::Requests], "request"));
            canvas.put(score, 0, requests.then(Tone::Faint, " · a proxy cannot see what the server stores"));
        } else {
            let tables = self.view.tables(Side::A, self.view.clock().end());
            score::draw_with_rows(canvas, score, &self.score().summary(), &tables);
        }
        self.draw_words(canvas, words);
        canvas.put_lines(notice, warning);
        Footer(self.hints).draw(canvas, footer);
    }

    fn header(&self) -> Header {
        let status = match self.armed {
            Some(fault) => ["next request: ", ""].map(|lead| Phrase::plain(lead).then(Tone::Bad, fault.name())).into(),
            None if self.is_scrolled_back => Phrase::new(Tone::Caution, "scrolled back").into(),
            None => Phrase::new(Tone::Faint, "listening").into(),
        };
        let LiveSubject { url, upstream } = self.subject;
        let onward = upstream.as_ref().map(|upstream| format!(" → {}", upstream.trim_start_matches("http://")));
        Header { title: format!("{url}{}", onward.unwrap_or_default()), status }
    }

    fn score(&self) -> Score {
        let latest = self.view.score(Side::A, self.view.clock().end());
        Score {
            requests: self.counts[Count::Requests],
            stored: Some(self.counts[Count::Stored]),
            emails: latest.emails.map(|_| self.counts[Count::Emails]),
            ..latest
        }
    }

    /// Steps pass too quickly to be read one at a time, so as many stay as there is room for.
    fn draw_words(&self, canvas: &mut Canvas, area: Rect) {
        let (columns, room, steps) = (area.width.into(), area.height.into(), self.view.clock().steps());
        if steps == 0 {
            let url = &self.subject.url;
            let (advice, example) = match self.subject.upstream {
                None => ("in another terminal", format!(r#"curl --retry 2 -d '{{"title": "Water"}}' {url}/tasks"#)),
                Some(_) => ("give your client this in place of its server's address", url.clone()),
            };
            let mut lines =
                prose(Tone::Plain, &format!("No request has arrived yet. Arm a fault, then {advice}:"), columns);
            lines.extend(prose(Tone::Strong, &example, columns));
            return canvas.put_lines(area, lines);
        }
        let mut lines = Vec::new();
        for (step, said) in (1..=steps).rev().filter_map(|step| Some((step, self.view.narration(Side::A, step)?))) {
            let tone = if step == steps { Tone::Plain } else { Tone::Faint };
            let earlier = prose(tone, &format!("{} {}", said.tag, said.brief()), columns);
            if step < steps && lines.len() + earlier.len() > room {
                break;
            }
            lines.splice(..0, earlier);
        }
        canvas.put_lines(area, lines);
    }
}
