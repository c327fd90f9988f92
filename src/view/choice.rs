//! A fix's choice, as the code that it makes.

use super::code_view::differences;
use super::{CodeView, Listing, Program, RunView, TimelineView};
use crate::base::text::phrase::{Phrase, Tone};
use crate::course::{Change, Dial};
use crate::engine::scenario::{Assignment, Scenario, Section, Setting, Side};

/// The program that a dial changes, as the dial is set.
pub(crate) struct ChoiceCode {
    pub code: CodeView,
    /// If the dial moves the line that makes the key: each line where it can stand, with the option that puts it there.
    places: Vec<(usize, usize)>,
    listing: Listing,
}

impl ChoiceCode {
    /// `None` unless the dial is a setting's.
    pub(crate) fn of(dial: &Dial, scenario: &Scenario) -> Option<Self> {
        let Change::Set(chosen) = dial.setting() else { return None };
        let program = if chosen.setting.section == Section::Store { Program::Store } else { Program::Client };
        let service = chosen.scoped().service.unwrap_or(scenario.service_names()[0]);
        let mut listings = Vec::new();
        for option in &dial.options {
            let Change::Set(option) = option else { return None };
            listings.push(Listing::with_service(program, &scenario.with(std::slice::from_ref(option)), service));
        }
        let mut choice = Self { code: CodeView::default(), places: Vec::new(), listing: listings[dial.chosen].clone() };
        if chosen.setting == Setting::CLIENT_KEY {
            choice.place_key(dial, &listings);
        } else if listings.iter().all(|other| other.lines().eq(choice.listing.lines())) {
            choice.listing.insert(0, configuration(chosen));
            choice.code.differing.push(0);
        } else {
            choice.mark_differences(&listings);
        }
        choice.code.name = format!("{} = {}", dial.label, dial.value());
        choice.code.lines = choice.listing.lines().cloned().collect();
        Some(choice)
    }

    /// Marks the line that `run` has reached.
    pub(crate) fn at(mut self, run: &RunView, step: usize) -> Self {
        let running = |view: &TimelineView| self.listing.running(view.side(Side::A), view.beats_shown(Side::A, step));
        self.code.running = run.timelines().and_then(running);
        self
    }

    /// The lines that the choice makes, and the few that show where they stand.
    pub(crate) fn excerpt(&self) -> Vec<usize> {
        let is_wanted = |line: &usize| self.code.differs(*line) || self.code.context.contains(line);
        (0..self.code.lines.len()).filter(is_wanted).collect()
    }

    pub(crate) fn moves_a_line(&self) -> bool {
        !self.places.is_empty()
    }

    /// The option that moves the key's line to this one.
    pub(crate) fn option_at(&self, line: usize) -> Option<usize> {
        self.places.iter().find(|place| place.0 == line).map(|place| place.1)
    }

    /// Every option gets a line of its own, and only the chosen one has code on it.
    fn place_key(&mut self, dial: &Dial, listings: &[Listing]) {
        let key_line = |option: usize| {
            let mut lines = listings[option].lines().cloned().enumerate();
            lines.find(|(_, line)| line.parts().any(|(tone, _)| tone == Tone::Accent))
        };
        if let Some((line, _)) = key_line(dial.chosen) {
            self.listing.remove(line);
        }
        let keys: Vec<_> = (0..listings.len())
            .map(|option| key_line(option).unwrap_or_else(|| (0, Phrase::new(Tone::Accent, "key = None"))))
            .collect();
        // The order starts after the lowest line, so that the next option is usually the next place down.
        let lowest = (0..keys.len()).max_by_key(|option| keys[*option].0).unwrap_or(0);
        for above in 0..=keys[lowest].0 {
            for option in (1..=keys.len()).map(|turns| (lowest + turns) % keys.len()).filter(|it| keys[*it].0 == above)
            {
                let (line, code, name) = (above + self.places.len(), &keys[option].1, dial.options[option].value());
                let text = if option == dial.chosen {
                    self.code.differing.push(line);
                    code.clone().then(Tone::Faint, format!("  # {name}"))
                } else {
                    Phrase::blank(code.width() - code.to_string().trim_start().len())
                        .then(Tone::Faint, format!("··· {name}"))
                };
                self.listing.insert(line, text);
                self.places.push((line, option));
            }
        }
        let line_with = |words| self.listing.lines().position(|line| line.to_string().contains(words));
        self.code.context.extend(line_with("for attempt"));
        self.code.context.extend(self.places.iter().map(|place| place.0).chain(line_with("= send(")));
    }

    /// The lines that the fewest other options have come first, for a screen with room for only a few.
    fn mark_differences(&mut self, listings: &[Listing]) {
        let texts = |listing: &Listing| listing.lines().map(Phrase::to_string).collect::<Vec<_>>();
        let own = texts(&self.listing);
        let is_coloured: Vec<_> = self.listing.lines().map(|it| it.parts().any(|part| part.0 != Tone::Plain)).collect();
        let (mut lacked_by, mut gap) = (vec![0; own.len()], 0);
        for other in listings.iter().map(texts) {
            for (owner, lines) in differences(&own, &other) {
                let line = lines.a;
                if owner == Side::B {
                    gap = gap.max(line);
                } else if is_coloured[line] || other.iter().all(|it| it.trim() != own[line].trim()) {
                    lacked_by[line] += 1;
                }
            }
        }
        for others in (1..listings.len()).rev() {
            self.code.differing.extend((0..own.len()).filter(|line| lacked_by[*line] == others));
        }
        let (first, last) = self.code.differing.first().map_or((gap, gap), |line| (*line, line + 1));
        self.code.context.extend((first.saturating_sub(1)..=last).filter(|line| *line < own.len()));
        self.code.lacking.push(first);
    }
}

/// A setting that no line of the listing shows, as Python would set it.
fn configuration(chosen: &Assignment) -> Phrase {
    let value = match chosen.value() {
        "true" => "True".to_owned(),
        "false" => "False".to_owned(),
        number if number.bytes().all(|byte| byte.is_ascii_digit()) => number.to_owned(),
        text => format!("\"{text}\""),
    };
    Phrase::new(Tone::Caution, format!("{} = {value}", chosen.setting.name.replace('-', "_")))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::course::{Activity, Course, Prompt, Selection, Turn};

    /// No two values of a setting may look the same, since the learner chooses by their code.
    #[test]
    fn every_choice_of_every_fix_has_code_of_its_own() {
        let mut choices = 0;
        for lesson in Course::built_in(Selection::All).lessons() {
            for step in lesson.steps.iter().filter(|step| matches!(step.activity, Activity::Solve(_))) {
                let page = Turn::new(step).page();
                let (Prompt::Dials(dials), Some(scene)) = (page.prompt, page.scene) else { continue };
                for dial in dials.iter().filter(|dial| matches!(dial.setting(), Change::Set(_))) {
                    let mut seen = Vec::new();
                    for chosen in 0..dial.options.len() {
                        let choice = ChoiceCode::of(&Dial { chosen, ..dial.clone() }, &scene.scenarios.a).unwrap();
                        let shown: Vec<_> =
                            choice.excerpt().iter().map(|it| choice.code.lines[*it].to_string()).collect();
                        assert!(!shown.is_empty() && !seen.contains(&shown), "{} {}: {shown:?}", lesson.id, dial.label);
                        seen.push(shown);
                        choices += 1;
                    }
                }
            }
        }
        assert!(choices > 200, "{choices}");
    }
}
