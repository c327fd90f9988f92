//! What `--record` and `--scenario` save of a run.

use super::explain::Story;
use super::judge::Finding;
use super::repeats::{Repeat, Writes};
use crate::engine::scenario::Problem;
use crate::engine::trace::{EffectCount, EffectSource, Effects, Trace};
use crate::live::grade::report::{Cause, Verdict};

/// One run, for `--record` and `--scenario`.
pub(crate) struct RecordedRun {
    pub trace: Trace,
    /// As TOML.
    pub scenario: String,
}

impl Story<'_> {
    pub(super) fn trace(&self) -> Trace {
        let problem = match self.finding.verdict() {
            Verdict::Fail(Cause::Duplicate) => Some(Problem::Duplicate),
            Verdict::Fail(Cause::Lost) => Some(Problem::FalseSuccess),
            Verdict::Fail(Cause::GaveUp | Cause::Hung | Cause::Crashed) => Some(Problem::Unfinished),
            _ => None,
        };
        self.run.trace.clone().with_effects(self.effects(problem))
    }

    /// `None` if neither a count nor the replies show what was stored. The replies speak only of the write concerned.
    fn effects(&self, problem: Option<Problem>) -> Option<Effects> {
        let (run, clean, finding) = (self.run, &self.baseline.run, self.finding);
        let upstreams = &self.drill.options.upstreams;
        let count = |upstream: Option<usize>, stored: i64, intended: i64| EffectCount {
            upstream: upstream.and_then(|index| upstreams[index].name).map(|name| name.to_string()),
            stored: stored.clamp(0, u32::MAX.into()) as u32,
            intended: intended.clamp(0, u32::MAX.into()) as u32,
        };
        let (write, is_counted) = match finding {
            // A count that did not see the problem would show a run in which nothing went wrong.
            Finding::Repeated(repeat) => (repeat.is_certain().then_some(repeat.first), false),
            Finding::SharedKey(_) | Finding::Emptied(_) | Finding::Altered(_) => (None, false),
            Finding::Undone(undone) => (Some(undone.replay), false),
            Finding::Missing(write) => (Some(write), run.effects() < clean.effects()),
            _ => (run.struck().first(), !run.rises.is_empty()),
        };
        if is_counted {
            let rises = self.drill.counters.iter().zip(run.rises.iter().zip(&clean.rises));
            let counts = rises.map(|(counter, (rise, clean))| count(counter.upstream, rise.amount(), clean.amount()));
            return Some(Effects { source: EffectSource::Count, counts: counts.collect(), problem });
        }
        let (write, writes) = (
            write.filter(|it| !it.is_read() && !run.struck().is_empty())?,
            Writes { run: &run.writes, clean: &clean.writes },
        );
        let stored = if let Finding::Undone(undone) = finding { undone.remaining } else { writes.stored(write.kind) };
        let (stored, intended) = (stored as i64, writes.intended(write.kind) as i64);
        let counts = vec![count(Some(write.endpoint.upstream), stored, intended)];
        let is_doubtful = |repeat: &Repeat| repeat.first.kind == write.kind && !repeat.is_certain();
        let is_certain =
            matches!(finding, Finding::Repeated(_)) || !writes.repeats(run.has_succeeded()).iter().any(is_doubtful);
        is_certain.then_some(Effects { source: EffectSource::Replies, counts, problem })
    }
}
