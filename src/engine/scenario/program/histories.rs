//! What a worker does after each history of inputs.
//!
//! A worker's next step depends only on its inputs so far. The runs of a search share most of those, so each step is
//! asked of the interpreter once, and kept in a tree.

use std::iter::successors;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::protocol::{Input, Message, Step};

/// The inputs that a worker has had, as a place in [`Histories`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct History(Option<u32>);

/// What does a worker with this history do after this input?
pub(super) type Question = (History, Input);

#[derive(Default)]
pub(super) struct Histories {
    nodes: Vec<(Question, Arc<Step>)>,
    answers: FxHashMap<Question, u32>,
}

/// Why a runner's answer cannot be used.
pub(super) enum BadAnswer {
    Unreadable,
    /// After the same inputs it once acted on the first of these lines, and now acts differently on the second.
    Differs(u32, u32),
}

impl Histories {
    pub(super) fn len(&self) -> usize {
        self.nodes.len()
    }

    pub(super) fn get(&self, question: &Question) -> Option<(History, Arc<Step>)> {
        self.answers.get(question).map(|&node| (History(Some(node)), Arc::clone(&self.nodes[node as usize].1)))
    }

    /// The line that asks a runner. With `restart` it replays the whole history first.
    pub(super) fn message(&self, (history, input): &Question, restart: bool) -> String {
        let earlier = self.latest_first(*history).filter(|_| restart).map(|((_, input), _)| input);
        let mut inputs: Vec<_> = [input].into_iter().chain(earlier).collect();
        inputs.reverse();
        serde_json::to_string(&Message { restart, inputs }).expect("it has only text and lists")
    }

    /// Takes the answer to [`Self::message`].
    pub(super) fn learn(&mut self, question: Question, restart: bool, answer: &str) -> Result<History, BadAnswer> {
        let mut steps: Vec<Step> = serde_json::from_str(answer).map_err(|_| BadAnswer::Unreadable)?;
        let mut known: Vec<_> = self.latest_first(question.0).filter(|_| restart).map(|(_, step)| step).collect();
        known.reverse();
        if let Some((known, step)) = known.iter().zip(&steps).find(|(known, step)| !known.is_like(step)) {
            return Err(BadAnswer::Differs(known.line, step.line));
        }
        let step = steps.pop().filter(|_| steps.len() == known.len()).ok_or(BadAnswer::Unreadable)?;
        let node = self.nodes.len() as u32;
        self.answers.insert(question.clone(), node);
        self.nodes.push((question, Arc::new(step)));
        Ok(History(Some(node)))
    }

    fn latest_first(&self, history: History) -> impl Iterator<Item = &(Question, Arc<Step>)> {
        let node = |History(node)| Some(&self.nodes[node? as usize]);
        successors(node(history), move |((earlier, _), _)| node(*earlier))
    }
}
