//! The lines along the top and the bottom.

use ratatui::layout::Constraint::Fill;
use ratatui::layout::{Layout, Rect};

use super::canvas::{Canvas, Click, cells};
use super::score::{badge, highlight_badge};
use crate::app::{LessonState, Player};
use crate::base::text::phrase::{Phrase, Tone, Wordings};
use crate::course::Study;
use crate::engine::trace::Fact;
use crate::view::{Position, RunView};

pub(crate) struct Header {
    pub title: String,
    /// Where things stand.
    pub status: Wordings,
}

/// A key and what it does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Hint {
    pub key: String,
    pub label: &'static str,
}

pub(crate) struct Footer<'a>(pub &'a [Hint]);

impl Header {
    /// The title of a run, its seed, and the position in it. `state` comes before the step.
    pub(crate) fn of_run(run: &RunView, position: Position, state: Phrase) -> Self {
        let scenario = run.traces().a.scenario();
        let seed =
            if !run.traces().a.knows(Fact::Design) { String::new() } else { format!("seed {} · ", scenario.seed) };
        let step = format!("step {} of {} · ", position.step, run.clock().steps());
        let time = position.now.elapsed().spoken();
        let status = [seed + &step, step, String::new()]
            .map(|lead| state.clone().then(Tone::Faint, lead).then(Tone::Strong, &time));
        Self { title: crate::view::heading(scenario), status: status.into() }
    }

    pub(crate) fn of_player(player: &Player) -> Self {
        let playing = if player.is_playing() { "▶ " } else { "" };
        let speed = if player.speed() == 1.0 { String::new() } else { format!("{}× ", player.speed()) };
        let mut header =
            Self::of_run(player.run(), player.position(), Phrase::new(Tone::Good, playing.to_owned() + &speed));
        if let Some(operation) = player.operation() {
            header.title = format!("Operation {operation} · {}", header.title);
        }
        header
    }

    pub(crate) fn of_lesson(study: &Study, lesson: &LessonState) -> Self {
        let place = study.place();
        let news = match study.just_done() {
            _ if lesson.is_grading() => Phrase::new(Tone::Caution, "checking…  "),
            _ if lesson.is_running() => Phrase::new(Tone::Caution, "running…  "),
            Some(done) => Phrase::new(Tone::Good, done + "  "),
            _ => Phrase::default(),
        };
        let steps = study.step_count();
        let (step, count) = (steps.min(place.step + 1), Phrase::new(Tone::Faint, study.step_label()));
        let bar = Phrase::new(Tone::Accent, "▰".repeat(step)).then(Tone::Faint, "▱".repeat(steps - step) + " ");
        let status = [news.clone().and(bar).and(count.clone()), news.and(count.clone()), count];
        Self { title: study.lesson().name(), status: status.into() }
    }

    pub(crate) fn draw(self, canvas: &mut Canvas, area: Rect) {
        let name = "retrylab";
        let title = badge(name, Tone::Strong).then(Tone::Strong, format!(" {}", self.title));
        let width = usize::from(area.width);
        let status = self.status.within(width.saturating_sub(title.width().min(width / 2) + 2));
        canvas.put(
            area,
            0,
            title
                .cut(width.saturating_sub(status.width() + 2))
                .padded(width.saturating_sub(status.width() + 1))
                .and(status),
        );
        highlight_badge(canvas, area, name);
    }
}

impl Footer<'_> {
    /// The last two hints are the way to help and the way out, and are the last to be left off.
    pub(crate) fn draw(self, canvas: &mut Canvas, mut area: Rect) {
        let phrase = |hint: &Hint| {
            Phrase::new(Tone::Strong, format!(" {}", hint.key)).then(Tone::Faint, format!(" {} ", hint.label))
        };
        let mut hints: Vec<_> = self.0.iter().map(phrase).enumerate().collect();
        while hints.len() > 2 && hints.iter().map(|(_, hint)| hint.width()).sum::<usize>() > usize::from(area.width) + 1
        {
            hints.remove(hints.len() - 3);
        }
        for (index, hint) in hints {
            let [own, rest] = Layout::horizontal([cells(hint.width()), Fill(1)]).areas(area);
            canvas.put(own, 0, hint.trimmed());
            canvas.on_click(own, Click::Hint(index));
            area = rest;
        }
    }
}
