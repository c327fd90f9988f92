//! A list of settings with their values.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};

use super::canvas::{Canvas, Click, pointer};
use super::popup::prose;
use crate::app::Sandbox;
use crate::base::text::phrase::{Phrase, Tone};
use crate::base::text::width;
use crate::engine::scenario::syntax::Shape;
use crate::engine::scenario::{Scenario, ScopedSetting};

const LABEL_WIDTH: usize = 16;

#[derive(Clone, Copy)]
pub(crate) struct SettingsPane<'a> {
    pub scenario: &'a Scenario,
    pub listed: &'a [ScopedSetting],
    pub selected: ScopedSetting,
}

impl<'a> SettingsPane<'a> {
    pub(crate) fn of(sandbox: &'a Sandbox) -> Self {
        let scenario = sandbox.experiment().scenario();
        Self { scenario, listed: sandbox.listed_settings(), selected: sandbox.selected_setting() }
    }

    pub(crate) fn draw(self, canvas: &mut Canvas, area: Rect, title: Phrase) {
        let cursor = self.listed.iter().position(|setting| *setting == self.selected).unwrap_or(0);
        let line = |(index, &setting): (usize, &ScopedSetting)| {
            let text = Self::line(setting, self.scenario, usize::from(area.width).saturating_sub(2));
            (Some(Click::Setting(setting)), pointer(index == cursor).and(text))
        };
        let [_, list] = Layout::vertical([Length(1), Fill(1)]).areas(area);
        let has_more = canvas.list(list, self.listed.iter().enumerate().map(line).collect(), cursor);
        canvas.titled(area, title.then(Tone::Faint, if has_more { " ↓" } else { "" }));
    }

    /// What the setting under the cursor means, and its choices if they are few.
    pub(super) fn draw_explanation(self, canvas: &mut Canvas, area: Rect) {
        let setting = self.selected;
        let area = canvas.titled(area, Phrase::plain(setting.to_string()));
        let [_, area] = Layout::horizontal([Length(2), Fill(1)]).areas(area);
        let mut lines = prose(Tone::Plain, &setting.explain(self.scenario), area.width.into());
        if setting.setting.shape() == Shape::Choice {
            let current = setting.show(&self.scenario.settings);
            let choice = |value: String| match value == current {
                true => Phrase::new(Tone::Strong, format!("• {value}")),
                false => Phrase::new(Tone::Faint, format!("· {value}")),
            };
            lines.extend([Phrase::default()].into_iter().chain(setting.setting.ladder().into_iter().map(choice)));
        }
        canvas.put_lines(area, lines);
    }

    /// A setting's label and value, and whether it has any effect.
    pub(crate) fn line(setting: ScopedSetting, scenario: &Scenario, columns: usize) -> Phrase {
        let value = setting.show(&scenario.settings);
        // A service's name and its setting's may need more than the usual column.
        let name = setting.label();
        let label_width = LABEL_WIDTH.min(columns / 2).max((width(&name) + 1).min(columns * 2 / 3));
        let label = |tone| Phrase::new(tone, &name).cut(label_width.saturating_sub(1)).padded(label_width);
        if setting.idle(scenario).is_none() {
            let tone = if value == setting.setting.default_value() { Tone::Plain } else { Tone::Strong };
            return label(Tone::Plain).then(tone, value);
        }
        let remark = Phrase::new(Tone::Caution, " no effect");
        label(Tone::Faint).then(Tone::Faint, value).cut(columns.saturating_sub(remark.width())).and(remark)
    }
}
