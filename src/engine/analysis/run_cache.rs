//! Remembering runs, so that a sweep does not simulate the same one many times.
//!
//! Unless timing is random, a seed decides only which faults strike, and seeds that give the same faults give the same
//! run. So runs form a tree: a node is the next request to be sent, and it has a branch for each fault that it has met.

use rustc_hash::FxHashMap;

use super::sweep::RunResult;
use crate::engine::event::Origin;
use crate::engine::scenario::{Fault, Scenario};
use crate::engine::sim::{Observer, Simulator, Stopped};
use crate::engine::trace::Verdict;

/// About a megabyte.
const MAX_NODES: usize = 14_000;

/// Runs one scenario with seed after seed.
pub(super) struct RunCache {
    simulator: Simulator,
    verdict: Verdict,
    /// `None` if this scenario's runs seldom repeat.
    tree: Option<Tree>,
}

#[derive(Default)]
struct Tree {
    /// The first is the root.
    nodes: Vec<Node>,
    branches: FxHashMap<(u32, Option<Fault>), u32>,
    is_full: bool,
    hits: u64,
    misses: u64,
}

enum Node {
    Request(Request),
    End(Box<RunResult>),
}

#[derive(Clone, Copy)]
struct Request {
    origin: Origin,
    number: u32,
}

impl RunCache {
    pub(super) fn new(scenario: &Scenario, simulator: Simulator) -> Self {
        // A program can draw random numbers of its own.
        let can_repeat = scenario.program.is_none() && !scenario.has_random_timing();
        Self { simulator, verdict: Verdict::new(scenario), tree: can_repeat.then(Tree::default) }
    }

    pub(super) fn run(&mut self, seed: u64) -> Result<RunResult, Stopped> {
        let Self { simulator, verdict, tree } = self;
        simulator.reseed(seed);
        if let Some(known) = tree.as_mut().and_then(|tree| tree.find(simulator)) {
            return Ok(known);
        }
        verdict.reset();
        tree.take_if(|tree| tree.is_full && tree.misses > tree.hits);
        match tree {
            Some(tree) if !tree.is_full => tree.learn(simulator, verdict)?,
            _ => simulator.run(verdict)?,
        }
        Ok(RunResult::of(verdict))
    }
}

impl Tree {
    fn find(&mut self, simulator: &mut Simulator) -> Option<RunResult> {
        let mut at = Some(0);
        while let Some(index) = at {
            at = match self.nodes.get(index as usize) {
                None => None,
                Some(Node::Request(Request { origin, number })) => {
                    self.branches.get(&(index, simulator.fault(*origin, *number))).copied()
                }
                Some(Node::End(result)) => {
                    self.hits += 1;
                    return Some(**result);
                }
            };
        }
        self.misses += 1;
        None
    }

    /// Makes a run that is not in the tree, and adds it if there is room.
    fn learn(&mut self, simulator: &mut Simulator, verdict: &mut Verdict) -> Result<(), Stopped> {
        let room = MAX_NODES - self.nodes.len();
        let mut path = Vec::new();
        simulator.run_with(|event| {
            verdict.observe(event);
            if let Some((request, fault)) = event.departure().filter(|_| path.len() < room) {
                path.push((Request { origin: event.origin(), number: request.number() }, fault));
            }
        })?;
        self.is_full = path.len() == room;
        if self.is_full {
            return Ok(());
        }
        let mut at = 0;
        for (request, fault) in path {
            if at as usize == self.nodes.len() {
                self.nodes.push(Node::Request(request));
            }
            at = *self.branches.entry((at, fault)).or_insert(self.nodes.len() as u32);
        }
        self.nodes.push(Node::End(Box::new(RunResult::of(verdict))));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::base::cancel::Cancel;
    use crate::base::input::Document;
    use crate::engine::scenario::{Assignment, strategy};

    /// Compares each run with one that is simulated, and gives the cache.
    fn compared(scenario: &Scenario, runs: u64) -> RunCache {
        let new = || RunCache::new(scenario, Simulator::new(scenario, &Cancel::default()).unwrap());
        let (mut cached, mut plain) = (new(), RunCache { tree: None, ..new() });
        for seed in 0..runs {
            assert_eq!(cached.run(seed), plain.run(seed), "seed {seed}");
        }
        cached
    }

    fn lossy(operations: u32) -> Scenario {
        let text = format!("faults = {{ lose-request = 0.1, lose-reply = 0.2 }}\n[[operations]]\ncount = {operations}");
        Scenario::parse(&Document::new("test", text)).unwrap()
    }

    proptest! {
        #![proptest_config(strategy::seeded(48))]

        #[test]
        fn a_remembered_run_is_the_one_that_would_be_simulated(scenario in strategy::any_scenario()) {
            let changes = ["faults.lose-reply=0.1", "faults.duplicate-request=0.05", "client.jitter=none", "transport.spread=0ms"];
            compared(&scenario.with(&changes.map(|it| Assignment::parse(it).unwrap())), 30);
            compared(&scenario, 5);
        }
    }

    #[test]
    fn a_small_scenario_is_seldom_simulated() {
        let tree = compared(&lossy(1), 500).tree.unwrap();
        assert!(tree.misses <= 15, "one operation with three attempts has only 15 runs, not {}", tree.misses);
    }

    #[test]
    fn runs_that_never_repeat_are_forgotten() {
        assert!(compared(&lossy(500), 30).tree.is_none());
    }
}
