//! Answers that can be told by where they stand in their list, or by their length.

use std::cmp::Reverse;

use crate::base::text::width;
use crate::course::Course;
use crate::course::challenge::Dial;
use crate::course::lesson::question::{Form, LessonQuestion};
use crate::course::lesson::{Activity, Step};

/// Fewer answers than this make no pattern.
const FEWEST_HITS: usize = 3;

/// A list that a learner picks from, as the length of each entry, and which entry is right.
struct Options {
    lengths: Vec<usize>,
    right: usize,
}

/// A way to pick without reading, and whether it picks the right entry of a list.
type Guess = (&'static str, fn(&Options) -> bool);

const GUESSES: [Guess; 6] = [
    ("last", |list| list.right + 1 == list.lengths.len()),
    ("first", |list| list.right == 0),
    ("second", |list| list.right == 1),
    ("third", |list| list.right == 2),
    ("longest", |list| list.lengths.iter().filter(|length| **length >= list.lengths[list.right]).count() == 1),
    ("shortest", |list| list.lengths.iter().filter(|length| **length <= list.lengths[list.right]).count() == 1),
];

impl Course {
    /// For questions and for challenges, the best way of guessing, if it is right over half the time and beats luck.
    pub(crate) fn giveaways(&self) -> Vec<String> {
        let steps = || self.numbered().flat_map(|lesson| &lesson.steps);
        let choices: Vec<_> = steps().filter_map(|step| choices_of(step)).collect();
        let values: Vec<_> = steps().flat_map(|step| values_of(step)).collect();
        let mut giveaways = Vec::new();
        for (lists, answer, counted) in [(choices, "right choice", "questions"), (values, "solution's value", "lists")]
        {
            let scores = GUESSES.map(|(name, finds)| (name, lists.iter().filter(|options| finds(options)).count()));
            if let Some((name, hits)) = scores.into_iter().min_by_key(|(_, hits)| Reverse(*hits))
                && hits >= FEWEST_HITS
                && hits * 2 > lists.len()
                && beats_luck(hits, &lists)
            {
                let total = lists.len();
                giveaways
                    .push(format!("the {answer} is the {name} in {hits} of {total} {counted}, so it can be guessed"));
            }
        }
        giveaways
    }
}

/// By two standard deviations, over picking at random.
fn beats_luck(hits: usize, lists: &[Options]) -> bool {
    let chances = lists.iter().map(|options| 1.0 / options.lengths.len() as f64);
    let variance: f64 = chances.clone().map(|chance| chance * (1.0 - chance)).sum();
    hits as f64 >= chances.sum::<f64>() + 2.0 * variance.sqrt()
}

fn choices_of(step: &Step) -> Option<Options> {
    let Activity::Ask(LessonQuestion { form: Form::Choice { choices, right }, .. }) = &step.activity else {
        return None;
    };
    Some(Options { lengths: choices.iter().map(|choice| choice.text.width()).collect(), right: *right })
}

/// The lists in which the solution picks a value.
fn values_of(step: &Step) -> Vec<Options> {
    let Activity::Solve(challenge) = &step.activity else { return Vec::new() };
    let dials = challenge.rules.dials(&challenge.solution).unwrap_or_default().into_iter();
    let turned = dials.filter(|dial| challenge.solution.contains(dial.setting()));
    let lengths = |dial: &Dial| dial.options.iter().map(|option| width(&option.value())).collect();
    turned.map(|dial| Options { lengths: lengths(&dial), right: dial.chosen }).collect()
}
