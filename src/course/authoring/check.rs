//! Checking a lesson's answers and solutions against the simulator.

use crate::base::cancel::Cancel;
use crate::base::error::{Error, Result};
use crate::base::text::quote;
use crate::course::challenge::Challenge;
use crate::course::lesson::change::Changes;
use crate::course::lesson::question::{AnswerChoice, Form, LessonQuestion};
use crate::course::lesson::scene::{RunPoint, Scene};
use crate::course::lesson::{Activity, Lesson, Step};
use crate::engine::scenario::{Expect, Sides};
use crate::engine::trace::Trace;

/// The check of a lesson stops at this many, since finding each one's line costs as much as the file is long.
pub(crate) const MAX_MISTAKES: usize = 100;

/// The answers to one challenge that have been graded, each with whether it passed.
#[derive(Default)]
pub(crate) struct Graded(Vec<(Changes, bool)>);

/// Which answers to a challenge pass.
pub(crate) struct PassingDesigns {
    /// Each as its changes, as in "key = per-call".
    pub passing: Vec<String>,
    pub tried: usize,
}

impl Lesson {
    /// What is wrong with it, each at its line, and what was graded in each step.
    ///
    /// `on_step` is told the position of each step as its check begins.
    pub(crate) fn check(&self, on_step: impl Fn(usize)) -> (Vec<Error>, Vec<Graded>) {
        let mut graded: Vec<_> = self.steps.iter().map(|_| Graded::default()).collect();
        let mistakes = self.steps.iter().zip(&mut graded).enumerate().flat_map(|(position, (step, graded))| {
            on_step(position);
            let mistakes = mistakes_of(step, graded).unwrap_or_else(|error| vec![error.to_string()]);
            mistakes.into_iter().map(|mistake| self.document.error(step.span.clone(), mistake))
        });
        (self.strays.iter().cloned().chain(mistakes).take(MAX_MISTAKES).collect(), graded)
    }

    #[cfg(test)]
    pub(crate) fn mistakes(&self) -> Vec<Error> {
        self.check(|_| {}).0
    }
}

impl Step {
    /// `None` unless it is a challenge whose answers can all be tried.
    pub(crate) fn passing_designs(&self, Graded(known): &Graded) -> Result<Option<PassingDesigns>> {
        let Activity::Solve(challenge) = &self.activity else { return Ok(None) };
        let Some(designs) = challenge.rules.designs()? else { return Ok(None) };
        let mut passing = Vec::new();
        for design in &designs {
            let passes = match known.iter().find(|(entry, _)| entry.is_same_as(design)) {
                Some((_, passed)) => *passed,
                None => challenge.rules.grade(design, &Cancel::default())?.passed,
            };
            if passes {
                passing.push(challenge.describe(design)?);
            }
        }
        Ok(Some(PassingDesigns { passing, tried: designs.len() }))
    }
}

fn mistakes_of(step: &Step, graded: &mut Graded) -> Result<Vec<String>> {
    let simulate = |scene: &Scene| scene.scenarios.clone().try_map(Trace::simulate);
    match &step.activity {
        Activity::Read | Activity::Ask(LessonQuestion { scene: None, .. }) => Ok(Vec::new()),
        Activity::Watch(scene) => Ok(scene_mistakes(scene, &simulate(scene)?)),
        Activity::Ask(LessonQuestion { scene: Some(scene), form }) => {
            let traces = simulate(scene)?;
            Ok([scene_mistakes(scene, &traces), prediction_mistakes(form, &traces)?].concat())
        }
        Activity::Solve(challenge) => challenge_mistakes(challenge, graded),
    }
}

fn scene_mistakes(scene: &Scene, traces: &Sides<Trace>) -> Vec<String> {
    let mut mistakes: Vec<_> = traces.values().flat_map(Trace::unmet_expectations).collect();
    if let (RunPoint::After(until), Some(end)) = (scene.until, traces.values().map(Trace::end).max())
        && until > end
    {
        mistakes.push(format!("`until` is after the run has ended, at {}", end.elapsed()));
    }
    mistakes
}

/// A prediction is right if it is true of every side.
fn prediction_mistakes(form: &Form, traces: &Sides<Trace>) -> Result<Vec<String>> {
    match form {
        Form::Number { count, answer, .. } => {
            let claim = Expect { counts: [(*count, *answer)].into(), ..Expect::default() };
            Ok(unmet(&claim, traces).into_iter().map(|why| format!("the answer is wrong: {why}")).collect())
        }
        Form::Choice { choices, right } => {
            let mut mistakes = Vec::new();
            for (position, AnswerChoice { text, claim, run, .. }) in choices.iter().enumerate() {
                // With no claim, it is true just when all the others are false.
                let Some(claim) = claim else { continue };
                let own = run.clone().map(Trace::simulate).transpose()?.map(Sides::one);
                let text = quote(&text.to_string());
                match (position == *right, unmet(claim, own.as_ref().unwrap_or(traces)).first()) {
                    (true, Some(why)) => mistakes.push(format!("the answer {text} is wrong: {why}")),
                    (false, None) => {
                        mistakes.push(format!("the choice {text} is marked wrong, but the run shows that it is true"));
                    }
                    _ => {}
                }
            }
            Ok(mistakes)
        }
    }
}

fn unmet(claim: &Expect, traces: &Sides<Trace>) -> Vec<String> {
    traces.values().flat_map(|trace| trace.unmet(claim)).collect()
}

fn challenge_mistakes(challenge: &Challenge, Graded(known): &mut Graded) -> Result<Vec<String>> {
    let mut grade = |entry: &Changes| {
        challenge.rules.grade(entry, &Cancel::default()).inspect(|grade| known.push((entry.clone(), grade.passed)))
    };
    let mut mistakes = challenge.rules.flaws()?;
    if challenge.hints.is_empty() {
        mistakes.push("this challenge has no hints".to_owned());
    }
    if grade(&Changes::default())?.passed {
        mistakes.push("this challenge is already solved when it starts".to_owned());
    }
    let solution = grade(&challenge.solution)?;
    if !solution.passed {
        mistakes.push(format!(
            "the solution does not pass. {} To see why, play this step and show its solution.",
            solution.finding
        ));
    }
    for wrong_answer in &challenge.wrong_answers {
        if grade(&wrong_answer.entry)?.passed {
            mistakes.push(format!("the tempting wrong answer ({}) passes", challenge.describe(&wrong_answer.entry)?));
        }
    }
    Ok(mistakes)
}
