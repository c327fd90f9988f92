//! What a page waits for, as lines.

use super::prose::hanging;
use crate::course::{Dial, Prompt};
use crate::phrase::{Phrase, Tone, Wordings};
use crate::text::width;

/// What the learner is pointing at, and has typed.
#[derive(Clone, Debug, Default)]
pub(crate) struct AnswerInput {
    pub cursor: usize,
    pub typed: String,
}

/// The lines of each choice or dial, or of the one place to type.
pub(super) fn rows(prompt: &Prompt, input: &AnswerInput, columns: usize) -> Vec<Vec<Phrase>> {
    let pointer = |index| Phrase::new(Tone::Caution, if index == input.cursor { "▸ " } else { "  " });
    match prompt {
        Prompt::Continue | Prompt::Resume => Vec::new(),
        Prompt::Number => {
            vec![vec![pointer(0).then(Tone::Plain, "Type a number: ").then(Tone::Strong, format!("{}_", input.typed))]]
        }
        Prompt::Choice(choices) => {
            let lead = |index| pointer(index).then(Tone::Strong, format!("{} ", index + 1));
            choices.iter().enumerate().map(|(index, text)| hanging(lead(index), text, columns)).collect()
        }
        Prompt::Dials(dials) => {
            let layout = DialColumns::of(dials, columns.saturating_sub(2));
            let row = |(index, dial)| {
                let leads = [pointer(index), Phrase::blank(2)];
                leads
                    .into_iter()
                    .zip(layout.lines(dial, index == input.cursor))
                    .map(|(lead, line)| lead.and(line))
                    .collect()
            };
            dials.iter().enumerate().map(row).collect()
        }
    }
}

struct DialColumns {
    columns: usize,
    labels: usize,
    notes: usize,
}

impl DialColumns {
    fn of(dials: &[Dial], columns: usize) -> Self {
        let widest = |text: fn(&Dial) -> &str| dials.iter().map(|dial| width(text(dial))).max().unwrap_or(0);
        Self { columns, labels: widest(|dial| &dial.label), notes: widest(|dial| &dial.note) }
    }

    /// One line if every value of the dial would fit beside its label, and otherwise two.
    fn lines(&self, dial: &Dial, is_selected: bool) -> Vec<Phrase> {
        let [before, after] = if is_selected { [" ◂ ", " ▸"] } else { ["   ", ""] };
        let value = Phrase::new(Tone::Caution, before).then(Tone::Strong, dial.value()).then(Tone::Caution, after);
        let room =
            dial.options.iter().map(|option| width(&option.value())).max().unwrap_or(0) + " ◂  ▸".chars().count();
        let label = Phrase::plain(&dial.label);
        let aligned = match self.notes {
            0 => label.clone().padded(self.labels),
            notes => label.clone().padded(self.labels + 2).and(Phrase::new(Tone::Faint, &dial.note).padded(notes)),
        };
        let plain = if dial.note.is_empty() { label } else { label.then(Tone::Faint, format!("  {}", dial.note)) };
        match [aligned, plain.clone()].into_iter().find(|label| label.width() + room <= self.columns) {
            Some(label) if is_selected => {
                let line = label.and(value);
                let place = format!(" {}/{}", dial.chosen + 1, dial.options.len());
                vec![Wordings::from([line.clone().then(Tone::Faint, place), line]).within(self.columns)]
            }
            Some(label) => vec![label.and(value)],
            None => vec![plain, value],
        }
    }
}
