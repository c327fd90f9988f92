//! One question of each kind. A design and some faults are drawn, and the simulator says what is true of them.

use std::fmt::Display;

use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_chacha::ChaCha8Rng;

use super::QuestionKind;
use super::logs::RunLogs;
use super::phrasing::{Clause, worded};
use super::topic::{Topic, Topics};
use crate::base::cancel::Cancel;
use crate::base::error::Result;
use crate::base::input::Set;
use crate::base::sort;
use crate::base::text::phrase::{Phrase, Tone};
use crate::base::text::{capitalised, listed, plural};
use crate::course::challenge::goal;
use crate::course::lesson::prose::{Block, Links, Prose, paragraph};
use crate::course::lesson::question::AnswerChoice;
use crate::course::wording;
use crate::engine::analysis::Search;
use crate::engine::scenario::{Assignment, Count, Operation, Problem, Scenario, Told};
use crate::engine::trace::Trace;

const NOUNS: [&str; 7] = ["task", "order", "payment", "booking", "ticket", "invoice", "shipment"];
const WRONG_CHOICES: std::ops::RangeInclusive<usize> = 2..=3;

/// A question whose choices are not yet in order.
pub(super) struct Draft {
    pub text: Prose,
    /// The run that shows the answer.
    pub run: Scenario,
    /// The same for two questions that differ only in their nouns or their wrong choices.
    pub about: String,
    pub solution: Solution,
}

pub(super) enum Solution {
    Count(Count, u64),
    Choice { right: Box<AnswerChoice>, wrong: Vec<AnswerChoice> },
}

/// A choice before it is worded.
struct Candidate {
    clauses: Vec<Clause<'static>>,
    /// For a wrong one.
    reply: Option<String>,
    run: Scenario,
}

/// One of a topic's designs, to ask a question about.
pub(super) struct Composer<'a> {
    pub topic: &'a Topic,
    pub random: &'a mut ChaCha8Rng,
    variants: Vec<&'a Assignment>,
    pub design: Scenario,
}

impl<'a> Composer<'a> {
    pub(super) fn new(topic: &'a Topic, random: &'a mut ChaCha8Rng) -> Result<Self> {
        let variants: Vec<_> = topic.choices.iter().filter_map(|values| values.choose(random)).collect();
        let mut design = topic.scenario.clone();
        for variant in &variants {
            design.try_set(variant)?;
        }
        if design.noun == Scenario::default().noun {
            design.noun = NOUNS[random.random_range(..NOUNS.len())].to_owned();
            for operation in design.operations.iter_mut().filter(|it| it.title == Operation::default().title) {
                operation.title = format!("New {}", design.noun);
            }
        }
        Ok(Self { topic, random, variants, design })
    }

    /// `None` if this design has no good question of that kind, with the faults that were drawn.
    pub(super) fn compose(mut self, kind: QuestionKind) -> Result<Option<Draft>> {
        match kind {
            QuestionKind::Predict => self.predict(),
            QuestionKind::Diagnose => self.diagnose(),
            QuestionKind::Break => self.breaking(),
            QuestionKind::Fix => self.fix(),
        }
    }

    fn predict(&mut self) -> Result<Option<Draft>> {
        let faults = [0, 1, 1, 2, 2, 2, 3, 3][self.random.random_range(..8_usize)];
        let trace = self.struck(faults)?;
        // A correct run with no fault in it is too easy to ask about.
        if trace.scenario().script.is_empty() && !self.topic.faults.is_empty() && problems_of(&trace).is_empty() {
            return Ok(None);
        }
        let Some(&count) = self.topic.counts.choose(self.random) else { return Ok(None) };
        let question = match count {
            Count::Stored if self.design.has_steps() => "How many writes remain, over all steps?".to_owned(),
            Count::Stored => format!("How many {} are stored?", plural(&self.design.noun)),
            Count::Requests => "How many requests are sent to the store?".to_owned(),
            Count::Undone => "How many writes does the job compensate?".to_owned(),
            Count::Emails => "How many emails are sent?".to_owned(),
            Count::Replays => "How many requests does the store answer from a receipt?".to_owned(),
            Count::Operations | Count::Calls | Count::Attempts | Count::Writes => {
                format!("How many {count} are there in total?")
            }
        };
        let happening = match what_happens(&trace)? {
            _ if self.topic.faults.is_empty() => None,
            None => Some(Phrase::plain("No fault happens.")),
            Some(faults) => Some(Phrase::plain(faults + " Nothing else fails.")),
        };
        let solution = Solution::Count(count, trace.counts()[count]);
        self.draft(happening, &question, trace.scenario(), count, solution)
    }

    fn diagnose(&mut self) -> Result<Option<Draft>> {
        let mut runs = self.placements()?;
        let Some(right) = runs.pop() else { return Ok(None) };
        let seen = RunLogs::of(&right);
        runs.retain(|run| RunLogs::of(run) != seen);
        // The log must not settle it alone.
        sort::by_key(&mut runs, |run| RunLogs::of(run).log != seen.log);
        if runs.first().is_none_or(|run| RunLogs::of(run).log != seen.log) {
            return Ok(None);
        }
        let wrong = runs.iter().map(|run| {
            let reply = match RunLogs::of(run) {
                would if would.log == seen.log => format!("The ledger would then show {}.", would.ledger),
                would => format!("The log would then read: {}.", would.log),
            };
            Candidate::of_faults(run, Some(reply))
        });
        let Some(solution) = self.choices(Candidate::of_faults(&right, None)?, wrong)? else { return Ok(None) };
        let evidence = Phrase::plain("The client's log reads: ")
            .then(Tone::Strong, &seen.log)
            .then(Tone::Plain, ". The ledger shows ")
            .then(Tone::Strong, &seen.ledger)
            .then(Tone::Plain, ".");
        self.draft(Some(evidence), "What happened?", right.scenario(), "diagnose", solution)
    }

    fn breaking(&mut self) -> Result<Option<Draft>> {
        let unaided = problems_of(&self.struck(0)?);
        let runs = self.placements()?;
        let caused = runs.iter().map(problems_of).fold(Set::EMPTY, Set::union);
        let causes: Vec<_> = caused.intersection(self.topic.forbid).minus(unaided).iter().collect();
        let Some(&cause) = causes.choose(self.random) else { return Ok(None) };
        let (harmful, others): (Vec<_>, Vec<_>) = runs.iter().partition(|run| problems_of(run).contains(cause));
        // A rejected operation is not held against a design, and yet it too is never reported done.
        let is_clear = |run: &&Trace| cause != Problem::Unfinished || is_told_done(run);
        let wrong = others.into_iter().filter(is_clear).map(|run| Candidate::of_faults(run, Some(outcome_of(run))));
        let Some(solution) = self.choices(Candidate::of_faults(harmful[0], None)?, wrong)? else { return Ok(None) };
        let question =
            format!("In which case is it true that {}?", self.design.describe_problems(Set::EMPTY.with(cause)));
        self.draft(None, &question, harmful[0].scenario(), cause, solution)
    }

    fn fix(&mut self) -> Result<Option<Draft>> {
        let faults = self.random.random_range(0..=2);
        let broken = self.struck(faults)?;
        let forbid = self.topic.forbid;
        let harm = problems_of(&broken).intersection(forbid);
        if harm.is_empty() {
            return Ok(None);
        }
        let mut others: Vec<_> = self.topic.choices.iter().flatten().filter(|it| !self.variants.contains(it)).collect();
        others.shuffle(self.random);
        let search = Search { faults: self.topic.faults.iter().copied().collect(), forbid, max_faults: 1, delay: None };
        let (mut fixed, mut wrong) = (None, Vec::new());
        for change in others {
            let mut changed = broken.scenario().clone();
            changed.try_set(change)?;
            let run = Trace::simulate(changed)?;
            if !problems_of(&run).intersection(forbid).is_empty() {
                wrong.push(Candidate::of_change(change, &run, Some(outcome_of(&run))));
            // A change that passes only this one run is left out, since it is neither wrong nor right.
            } else if fixed.is_none() && search.shortest(run.scenario(), &Cancel::default())?.shortest().is_none() {
                fixed = Some(Candidate::of_change(change, &run, None)?);
            }
        }
        let Some(right) = fixed else { return Ok(None) };
        let run = right.run.clone();
        let Some(solution) = self.choices(right, wrong.into_iter())? else { return Ok(None) };
        let harm = self.design.describe_problems(harm);
        let harm = match what_happens(&broken)? {
            Some(faults) => format!("{faults} Then {harm}."),
            None => format!("With no fault, {harm}."),
        };
        let promises = listed(goal::promises(forbid, self.topic.faults.iter().copied().collect(), &self.design), "and");
        self.draft(Some(Phrase::plain(harm)), &format!("Which change would {promises}?"), &run, "fix", solution)
    }

    /// `None` if there are too few wrong ones.
    fn choices(&self, right: Candidate, wrong: impl Iterator<Item = Result<Candidate>>) -> Result<Option<Solution>> {
        let all: Vec<_> = [Ok(right)].into_iter().chain(wrong.take(*WRONG_CHOICES.end())).collect::<Result<_>>()?;
        if !WRONG_CHOICES.contains(&(all.len() - 1)) {
            return Ok(None);
        }
        // A stream of its own, so that rewording never changes which questions a seed draws.
        let mut random = self.random.clone();
        random.set_stream(1);
        let texts = worded(&all.iter().map(|it| it.clauses.as_slice()).collect::<Vec<_>>(), &mut random);
        let choice = |(Candidate { reply, run, .. }, text): (_, String)| AnswerChoice {
            text: Phrase::plain(capitalised(&text)),
            reply: reply.map(Phrase::plain),
            claim: None,
            run: Some(run),
        };
        let mut wrong: Vec<_> = all.into_iter().zip(texts).map(choice).collect();
        Ok(Some(Solution::Choice { right: Box::new(wrong.remove(0)), wrong }))
    }

    fn draft(
        &self,
        facts: Option<Phrase>,
        question: &str,
        run: &Scenario,
        point: impl Display,
        solution: Solution,
    ) -> Result<Option<Draft>> {
        let Topic { lesson, story, code, .. } = self.topic;
        let values: Vec<_> = self.variants.iter().map(|variant| variant.value()).collect();
        let about = format!("{lesson} {values:?} {:?} {point}", run.script);
        let story = paragraph(&story.lines(&self.design)?.join(" "), &Links::default());
        let text = Prose(vec![Block::Paragraph(story), Block::Code(code.lines(&self.design)?)])
            .then(&Prose::of(facts.into_iter().chain([Phrase::plain(question)])));
        Ok(Some(Draft { text, run: run.clone(), about, solution }))
    }
}

impl Candidate {
    fn of_faults(run: &Trace, reply: Option<String>) -> Result<Self> {
        Ok(Self { clauses: faults_in(run.scenario())?, reply, run: run.scenario().clone() })
    }

    fn of_change(change: &Assignment, run: &Trace, reply: Option<String>) -> Result<Self> {
        let clause = Topics::built_in()?.clause(change.setting.name, change.value(), run.scenario())?;
        Ok(Self { clauses: vec![clause], reply, run: run.scenario().clone() })
    }
}

fn faults_in(run: &Scenario) -> Result<Vec<Clause<'static>>> {
    let topics = Topics::built_in()?;
    run.script.iter().map(|line| topics.clause(line.fault_name(), &run.describe_request(line.target), run)).collect()
}

/// A sentence for each fault, if there are any.
fn what_happens(run: &Trace) -> Result<Option<String>> {
    let sentences: Vec<_> = faults_in(run.scenario())?.iter().map(|it| wording::sentence(&it.wordings[0])).collect();
    Ok((!sentences.is_empty()).then(|| sentences.join(" ")))
}

fn outcome_of(run: &Trace) -> String {
    match problems_of(run) {
        none if none.is_empty() => "That causes no problem.".to_owned(),
        problems => format!("Then {}.", run.scenario().describe_problems(problems)),
    }
}

pub(super) fn is_told_done(run: &Trace) -> bool {
    run.verdict().is_some_and(|verdict| verdict.outcomes().iter().all(|outcome| outcome.told == Some(Told::Done)))
}

pub(super) fn problems_of(run: &Trace) -> Set<Problem> {
    run.verdict().map_or(Set::EMPTY, |verdict| verdict.problems())
}
