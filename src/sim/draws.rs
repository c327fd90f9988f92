//! Everything random, and the script that overrules it.
//!
//! A draw is a function of the seed, the operation, a request's or attempt's number and the draw's
//! purpose, and never of the draws before it. So every policy meets the same faults and trips.

use std::f64::consts::TAU;
use std::ops::RangeInclusive;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHashMap;

use crate::input::Word;
use crate::scenario::settings::Transport;
use crate::scenario::{Chance, Fault, OperationId, Scenario, ScriptLine, Span, Target};

/// Request n and attempt n of an operation share the nth block of its stream.
const BLOCK_WORDS: usize = 32;
/// The generator makes this many words at a time, so that is how many are kept.
const PAGE_WORDS: usize = 64;
const BLOCKS_IN_PAGE: u32 = (PAGE_WORDS / BLOCK_WORDS) as u32;

/// The first of the two words of each trip. Words 0 to 12 are the faults', and 22 to 31 are spare.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Leg {
    Request = 13,
    Reply = 15,
    ReadOut = 18,
    ReadBack = 20,
}

const JITTER_WORD: usize = 17;

// A fault's word is its index. Moving the other words would change every seeded run.
const _: () = assert!(Fault::ALL.len() <= Leg::Request as usize, "a further fault must take one of the spare words");

/// The source of a run's faults, trip times and jitter.
#[derive(Debug)]
pub(crate) struct Draws {
    seed: u64,
    chances: Vec<(Fault, Chance)>,
    fault_length: Span,
    transport: Transport,
    /// Each target's last line, with its place in the script.
    script: FxHashMap<Target, (usize, ScriptLine)>,
    page_held: Option<(OperationId, u32)>,
    page: [[u8; 4]; PAGE_WORDS],
}

impl Draws {
    pub(crate) fn new(scenario: &Scenario) -> Self {
        let mut draws = Self {
            seed: scenario.seed,
            chances: scenario.settings.faults.chances.possible().collect(),
            fault_length: scenario.settings.fault_length(),
            transport: scenario.settings.transport.clone(),
            script: FxHashMap::default(),
            page_held: None,
            page: [[0; 4]; PAGE_WORDS],
        };
        draws.rescript(&scenario.script);
        draws
    }

    pub(crate) fn reseed(&mut self, seed: u64) {
        self.seed = seed;
        self.page_held = None;
    }

    pub(crate) fn rescript(&mut self, script: &[ScriptLine]) {
        self.script.clear();
        self.script.extend(script.iter().enumerate().map(|(place, line)| (line.target, (place, *line))));
    }

    /// The fault that strikes a request, and its length if it has one.
    pub(crate) fn fault(&mut self, operation: OperationId, request: u32) -> (Option<Fault>, Span) {
        if let Some(line) = self.script_line(operation, request) {
            return (line.fault, line.by.unwrap_or(self.fault_length));
        }
        if self.chances.is_empty() {
            return (None, Span::ZERO);
        }
        let block = self.seek(operation, request);
        let hit = self.chances.iter().find(|(fault, chance)| chance.is_hit_by(self.word(block + fault.index())));
        (hit.map(|(fault, _)| *fault), self.fault_length)
    }

    #[inline]
    pub(crate) fn trip(&mut self, operation: OperationId, number: u32, leg: Leg) -> Span {
        if self.transport.spread == Span::ZERO {
            self.transport.latency
        } else {
            self.draw_trip(operation, number, leg)
        }
    }

    /// |Normal(latency, spread)|, by the Box-Muller transform.
    fn draw_trip(&mut self, operation: OperationId, number: u32, leg: Leg) -> Span {
        let Transport { latency, spread } = self.transport;
        let first = self.seek(operation, number) + leg as usize;
        let [radius, angle] = [first, first + 1].map(|word| (f64::from(self.word(word)) + 0.5) / (1u64 << 32) as f64);
        // libm, because the platforms' own logarithms differ in the last bit.
        let normal = libm::sqrt(-2.0 * libm::log(radius)) * libm::cos(TAU * angle);
        Span::from_micros((latency.micros() as f64 + spread.micros() as f64 * normal).abs().round() as u64)
    }

    /// A uniform draw for the wait after an attempt.
    pub(crate) fn jitter(&mut self, operation: OperationId, attempt: u32, range: RangeInclusive<Span>) -> Span {
        let (least, most) = range.into_inner();
        if least >= most {
            return least;
        }
        let block = self.seek(operation, attempt);
        let word = self.word(block + JITTER_WORD);
        least + (most - least + Span::from_micros(1)).scaled(word.into(), 1 << 32)
    }

    fn script_line(&self, operation: OperationId, request: u32) -> Option<ScriptLine> {
        if self.script.is_empty() {
            return None;
        }
        let (operation, request) = (Some(operation), Some(request));
        let targets = [(operation, request), (operation, None), (None, request), (None, None)];
        let lines =
            targets.into_iter().filter_map(|(operation, request)| self.script.get(&Target { operation, request }));
        lines.max_by_key(|(place, _)| *place).map(|(_, line)| *line)
    }

    fn word(&self, index: usize) -> u32 {
        u32::from_le_bytes(self.page[index])
    }

    /// Brings a block into the page, and says where in the page it starts.
    fn seek(&mut self, operation: OperationId, number: u32) -> usize {
        let (page, block) = ((number - 1) / BLOCKS_IN_PAGE, (number - 1) % BLOCKS_IN_PAGE);
        if self.page_held != Some((operation, page)) {
            let mut key = [0; 32];
            key[..8].copy_from_slice(&self.seed.to_le_bytes());
            let mut stream = ChaCha8Rng::from_seed(key);
            stream.set_stream(operation.number().into());
            if page > 0 {
                stream.set_word_pos(u128::from(page) * PAGE_WORDS as u128);
            }
            stream.fill_bytes(self.page.as_flattened_mut());
            self.page_held = Some((operation, page));
        }
        block as usize * BLOCK_WORDS
    }
}
