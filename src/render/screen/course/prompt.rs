//! What a page waits for, as lines.

use std::ops::Range;

use super::prose::hanging;
use crate::base::text::phrase::{Phrase, Tone, Wordings};
use crate::base::text::{listed, width};
use crate::course::{Dial, Prompt, WorkerMove};
use crate::render::screen::canvas::pointer;

/// What the learner is pointing at, and has typed.
#[derive(Clone, Debug, Default)]
pub(crate) struct AnswerInput {
    pub cursor: usize,
    pub typed: String,
}

/// Which dials show every value that they can take, and not only the one that they have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Unfolded {
    All,
    Selected,
    None,
}

/// A line of a prompt.
#[derive(Clone, Debug, Default)]
pub(super) struct PromptLine {
    pub text: Phrase,
    /// The choice or dial that it belongs to, if any.
    pub owner: Option<usize>,
    /// Each of a dial's values that stands on it, with its columns.
    pub values: Vec<(usize, Range<usize>)>,
}

pub(super) fn lines(prompt: &Prompt, input: &AnswerInput, unfolded: Unfolded, columns: usize) -> Vec<PromptLine> {
    match prompt {
        Prompt::Continue | Prompt::Resume => Vec::new(),
        Prompt::Watching => owned(None, vec![Phrase::new(Tone::Faint, "Watch the run…")]),
        Prompt::Schedule(moves) => {
            let offer = |next: &WorkerMove| {
                let key = match next {
                    WorkerMove::Run(worker) => worker.to_string(),
                    WorkerMove::Crash(worker) => worker.letter(),
                    WorkerMove::Wait => "w".to_owned(),
                    WorkerMove::LoseReply => "x".to_owned(),
                };
                Phrase::strong(key).then(Tone::Plain, format!(": {}", next.offer()))
            };
            let lead = Phrase::new(Tone::Caution, "▸ Press ");
            owned(None, hanging(lead, &Phrase::joined(moves.iter().map(offer), " · "), columns))
        }
        Prompt::Number => {
            let field = pointer(input.cursor == 0)
                .then(Tone::Plain, "Type a number: ")
                .then(Tone::Strong, format!("{}_", input.typed));
            owned(Some(0), vec![field])
        }
        Prompt::Choice(choices) => {
            let lead = |index| pointer(index == input.cursor).then(Tone::Strong, format!("{} ", index + 1));
            let choice = |(index, text)| owned(Some(index), hanging(lead(index), text, columns));
            choices.iter().enumerate().flat_map(choice).collect()
        }
        Prompt::Dials(dials) => {
            let table = DialTable::of(dials, columns);
            let mut lines = Vec::new();
            for (index, dial) in dials.iter().enumerate() {
                let is_selected = index == input.cursor;
                let is_unfolded = match unfolded {
                    _ if table.notes > 0 => false,
                    Unfolded::All => is_selected || !table.are_alike,
                    Unfolded::Selected => is_selected,
                    Unfolded::None => false,
                };
                let draw = if is_unfolded { DialTable::unfolded } else { DialTable::folded };
                lines.extend(draw(&table, dial, index, is_selected));
            }
            // Notes leave no room beside them, so the values are given once, below.
            if let Some(dial) = dials.first().filter(|_| table.notes > 0 && unfolded != Unfolded::None) {
                let values = Phrase::new(Tone::Faint, format!("Each can be {}.", listed(values(dial), "or")));
                lines.extend(owned(None, hanging(Phrase::blank(2), &values, columns)));
            }
            lines
        }
    }
}

fn owned(owner: Option<usize>, lines: Vec<Phrase>) -> Vec<PromptLine> {
    lines.into_iter().map(|text| PromptLine { text, owner, values: Vec::new() }).collect()
}

fn values(dial: &Dial) -> Vec<String> {
    dial.options.iter().map(|option| option.value()).collect()
}

/// The widths that some dials share.
struct DialTable {
    columns: usize,
    labels: usize,
    notes: usize,
    /// Whether all have the same values, so that one dial's list does for all.
    are_alike: bool,
}

impl DialTable {
    fn of(dials: &[Dial], columns: usize) -> Self {
        let widest = |text: fn(&Dial) -> &str| dials.iter().map(|dial| width(text(dial))).max().unwrap_or(0);
        let are_alike = dials.iter().all(|dial| values(dial) == values(&dials[0]) && dial.options.len() > 2);
        Self { columns, labels: widest(|dial| &dial.label), notes: widest(|dial| &dial.note), are_alike }
    }

    /// Every value, on as many lines as that takes. Each keeps its place whichever is chosen.
    fn unfolded(&self, dial: &Dial, index: usize, is_selected: bool) -> Vec<PromptLine> {
        let (values, pointer) = (values(dial), pointer(is_selected));
        let all: usize = values.iter().map(|value| width(value) + 2).sum();
        let is_aligned = pointer.width() + self.labels + 1 + all <= self.columns;
        let label = Phrase::plain(&dial.label).padded(if is_aligned { self.labels } else { width(&dial.label) } + 1);
        let mut lines = Vec::new();
        let mut line = PromptLine { text: pointer.and(label), owner: Some(index), values: Vec::new() };
        for (option, value) in values.iter().enumerate() {
            let cell = match option == dial.chosen {
                true if is_selected => {
                    Phrase::new(Tone::Caution, "◂").then(Tone::Strong, value).then(Tone::Caution, "▸")
                }
                true => Phrase::strong(format!("[{value}]")),
                false => Phrase::new(Tone::Faint, format!(" {value} ")),
            };
            if line.text.width() + cell.width() > self.columns {
                let next = PromptLine { text: Phrase::blank(3), owner: Some(index), values: Vec::new() };
                lines.push(std::mem::replace(&mut line, next));
            }
            line.values.push((option, line.text.width()..line.text.width() + cell.width()));
            line.text = line.text.and(cell);
        }
        lines.push(line);
        lines
    }

    /// The chosen value alone: on one line if any of its values would fit beside its label, and otherwise on two.
    fn folded(&self, dial: &Dial, index: usize, is_selected: bool) -> Vec<PromptLine> {
        let [before, after] = if is_selected { [" ◂", "▸"] } else { ["  ", ""] };
        let value = Phrase::new(Tone::Caution, before).then(Tone::Strong, dial.value()).then(Tone::Caution, after);
        let room = values(dial).iter().map(|value| width(value)).max().unwrap_or(0) + width(" ◂▸");
        let label = Phrase::plain(&dial.label);
        let aligned = match self.notes {
            0 => label.clone().padded(self.labels),
            notes => label.clone().padded(self.labels + 2).and(Phrase::new(Tone::Faint, &dial.note).padded(notes)),
        };
        let plain = if dial.note.is_empty() { label } else { label.then(Tone::Faint, format!("  {}", dial.note)) };
        let [aligned, plain] = [aligned, plain].map(|label| pointer(is_selected).and(label));
        let lines = match [aligned, plain.clone()].into_iter().find(|label| label.width() + room <= self.columns) {
            Some(label) if is_selected => {
                let line = label.and(value);
                let place = format!(" {}/{}", dial.chosen + 1, dial.options.len());
                vec![Wordings::from([line.clone().then(Tone::Faint, place), line]).within(self.columns)]
            }
            Some(label) => vec![label.and(value)],
            None => vec![plain, Phrase::blank(2).and(value)],
        };
        owned(Some(index), lines)
    }
}
