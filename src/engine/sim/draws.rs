//! Everything random, and the script that overrules it.
//!
//! A draw is a function of the seed, the operation and its step, a request's or attempt's number and the draw's
//! purpose, and never of the draws before it. So every policy meets the same faults and trips.

use std::f64::consts::TAU;
use std::ops::RangeInclusive;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHashMap;

use crate::base::input::Word;
use crate::engine::event::Origin;
use crate::engine::scenario::settings::Transport;
use crate::engine::scenario::{Chance, CrashPlace, Fault, Name, OperationId, Part, Scenario, ScriptLine, Span, Target};

/// Request n and attempt n share the nth block of a stream. Each operation has one, and so has each step and undo.
const BLOCK_WORDS: usize = 32;
/// The generator makes this many words at a time, so that is how many are kept.
const PAGE_WORDS: usize = 64;
const BLOCKS_IN_PAGE: u32 = (PAGE_WORDS / BLOCK_WORDS) as u32;

/// The first of the two words of each trip. Words 0 to 12 and 22 to 26 are the faults', and 27 to 31 are spare.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Leg {
    Request = 13,
    Reply = 15,
    ReadOut = 18,
    ReadBack = 20,
}

const JITTER_WORD: usize = 17;

/// Moving any word would change every seeded run, so the faults after the thirteenth have theirs at the end.
const fn fault_word(index: usize) -> usize {
    const FIRST_SPARE: usize = 22;
    if index < Leg::Request as usize { index } else { index - Leg::Request as usize + FIRST_SPARE }
}

const _: () = assert!(fault_word(Fault::ALL.len() - 1) < BLOCK_WORDS, "there is no word left for a further fault");

/// A script line's operation, step and request, with 0 for every one.
type Aim = (u32, u8, u32);

/// Which parts of an [`Aim`] stand for every one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Wildcards {
    operation: bool,
    step: bool,
    request: bool,
}

impl Wildcards {
    fn of((operation, step, request): Aim) -> Self {
        Self { operation: operation == 0, step: step == 0, request: request == 0 }
    }

    fn applied_to(self, (operation, step, request): Aim) -> Aim {
        (
            if self.operation { 0 } else { operation },
            if self.step { 0 } else { step },
            if self.request { 0 } else { request },
        )
    }
}

#[derive(Clone, Copy, Debug)]
struct Scripted {
    /// Its place in the script.
    place: usize,
    fault: Option<Fault>,
    by: Option<Span>,
}

/// The source of a run's faults, trip times and jitter.
#[derive(Debug)]
pub(crate) struct Draws {
    seed: u64,
    chances: Vec<(Fault, Chance)>,
    fault_length: Span,
    transport: Transport,
    /// Each target's last line.
    script: FxHashMap<Aim, Scripted>,
    /// Those that the script uses, so that a request need not be looked up in all eight ways.
    wildcards: Vec<Wildcards>,
    parts: Vec<(Name, Part)>,
    /// The script's lines about a program's crash points, and those that silence everything.
    crashes: Vec<ScriptLine>,
    /// A program's one step meets the luck of the plain operation that it stands for.
    is_plain: bool,
    page_held: Option<(Origin, u32)>,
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
            wildcards: Vec::new(),
            parts: scenario.parts().map(|part| (scenario.part_name(part), part)).collect(),
            crashes: Vec::new(),
            is_plain: scenario.has_plain_program(),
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
        self.wildcards.clear();
        self.crashes.clear();
        for (place, line) in script.iter().enumerate() {
            let Target { operation, step, request } = line.target;
            let part = step.and_then(|name| self.parts.iter().find(|(known, _)| *known == name)).map(|(_, part)| *part);
            if part.is_none() && (step.is_some() || (line.fault, request) == (None, None)) {
                self.crashes.push(*line);
            }
            if step.is_some() && part.is_none() {
                continue;
            }
            let aim = (operation.map_or(0, OperationId::number), Part::code(part), request.unwrap_or(0));
            self.script.insert(aim, Scripted { place, fault: line.fault, by: line.by });
            if !self.wildcards.contains(&Wildcards::of(aim)) {
                self.wildcards.push(Wildcards::of(aim));
            }
        }
    }

    /// Whether the script crashes a program at this point.
    pub(crate) fn crashes(&self, operation: OperationId, place: CrashPlace, number: u32) -> bool {
        let names_it = |ScriptLine { target, .. }: &&ScriptLine| {
            target.operation.is_none_or(|it| it == operation)
                && target.request.is_none_or(|it| it == number)
                && target.step.is_none_or(|it| it == place.as_step())
        };
        self.crashes.iter().rfind(names_it).is_some_and(|line| line.fault.is_some())
    }

    /// Sets the length of the next faults that do not state their own.
    pub(crate) fn set_fault_length(&mut self, length: Span) {
        self.fault_length = length;
    }

    /// The fault that strikes a request, and its length if it has one.
    pub(crate) fn fault(&mut self, origin: impl Into<Origin>, request: u32) -> (Option<Fault>, Span) {
        let origin = origin.into();
        // Asked here, so that a run with no script saves a call for each request.
        if !self.script.is_empty()
            && let Some(line) = self.script_line(origin, request)
        {
            return (line.fault, line.by.unwrap_or(self.fault_length));
        }
        if self.chances.is_empty() {
            return (None, Span::ZERO);
        }
        let block = self.seek(origin, request);
        let hit =
            self.chances.iter().find(|(fault, chance)| chance.is_hit_by(self.word(block + fault_word(fault.index()))));
        (hit.map(|(fault, _)| *fault), self.fault_length)
    }

    #[inline]
    pub(crate) fn trip(&mut self, origin: impl Into<Origin>, number: u32, leg: Leg) -> Span {
        if self.transport.spread == Span::ZERO {
            self.transport.latency
        } else {
            self.draw_trip(origin.into(), number, leg)
        }
    }

    /// |Normal(latency, spread)|, by the Box-Muller transform.
    fn draw_trip(&mut self, origin: Origin, number: u32, leg: Leg) -> Span {
        let Transport { latency, spread } = self.transport;
        let first = self.seek(origin, number) + leg as usize;
        let [radius, angle] = [first, first + 1].map(|word| (f64::from(self.word(word)) + 0.5) / (1u64 << 32) as f64);
        // libm, because the platforms' own logarithms differ in the last bit.
        let normal = libm::sqrt(-2.0 * libm::log(radius)) * libm::cos(TAU * angle);
        Span::from_micros((latency.micros() as f64 + spread.micros() as f64 * normal).abs().round() as u64)
    }

    /// A uniform draw for the wait after an attempt.
    pub(crate) fn jitter(&mut self, origin: Origin, attempt: u32, range: RangeInclusive<Span>) -> Span {
        let (least, most) = range.into_inner();
        if least >= most {
            return least;
        }
        let block = self.seek(origin, attempt);
        let word = self.word(block + JITTER_WORD);
        least + (most - least + Span::from_micros(1)).scaled(word.into(), 1 << 32)
    }

    fn script_line(&self, origin: Origin, request: u32) -> Option<Scripted> {
        let aim = (origin.operation.number(), Part::code(origin.part), request);
        let lines = self.wildcards.iter().filter_map(|wildcards| self.script.get(&wildcards.applied_to(aim)));
        lines.max_by_key(|line| line.place).copied()
    }

    /// Brings a block into the page, and says where in the page it starts.
    fn seek(&mut self, origin: Origin, number: u32) -> usize {
        let (page, block) = ((number - 1) / BLOCKS_IN_PAGE, (number - 1) % BLOCKS_IN_PAGE);
        if self.page_held != Some((origin, page)) {
            self.turn_to(origin, page);
        }
        block as usize * BLOCK_WORDS
    }

    fn word(&self, index: usize) -> u32 {
        u32::from_le_bytes(self.page[index])
    }

    /// The seed is ChaCha8's key, and the operation and its step choose the stream.
    fn turn_to(&mut self, origin: Origin, page: u32) {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&self.seed.to_le_bytes());
        let mut stream = ChaCha8Rng::from_seed(key);
        let part = origin.part.filter(|_| !self.is_plain);
        stream.set_stream(u64::from(Part::code(part)) << 32 | u64::from(origin.operation.number()));
        // Seeking makes a page, so it is skipped where the stream already stands.
        if page > 0 {
            stream.set_word_pos(u128::from(page) * PAGE_WORDS as u128);
        }
        stream.fill_bytes(self.page.as_flattened_mut());
        self.page_held = Some((origin, page));
    }
}
