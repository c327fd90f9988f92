//! One run that an exercise requires more of than the search does, such as few requests or a quick answer.

use rustc_hash::FxHashMap;

use crate::base::cancel::Cancel;
use crate::base::error::Result;
use crate::base::input::{Fields, Node, Word};
use crate::base::text::{counted, grouped};
use crate::course::Changes;
use crate::engine::event::{ClientEvent, Kind, TransportEvent};
use crate::engine::scenario::syntax::{Switch, Syntax, whole_number};
use crate::engine::scenario::{Count, Problem, Program, Scenario, Span, Told};
use crate::engine::trace::Trace;

#[derive(Debug)]
pub(super) struct Case {
    /// What happens in it, as a sentence.
    when: String,
    scenario: Scenario,
    /// What every operation must report.
    reports: Option<Told>,
    /// When the last call must have ended.
    within: Option<Span>,
    most_requests: Option<u64>,
    /// Of those that get no reply of success.
    most_failures: Option<u64>,
    /// Of the retries that leave within the same 10 ms.
    most_together: Option<u64>,
    least_stored: Option<u64>,
}

impl Case {
    pub(super) fn read(table: &Node, scenario: &Scenario) -> Result<Self> {
        let fields = table.fields(&[
            "when",
            "scenario",
            "with",
            "forbidden",
            "reports",
            "within",
            "most-requests",
            "most-failures",
            "most-together",
            "least-stored",
        ])?;
        let own = fields.get("scenario").map(Scenario::read).transpose()?;
        let mut own = own.unwrap_or_else(|| scenario.clone());
        own.title.clone_from(&scenario.title);
        own.settings.store.rejects_with_403 = fields.parse("forbidden", |text| Switch.parse(text))?.unwrap_or(false);
        let number = |fields: &Fields, name| fields.parse(name, |text| whole_number(text, 0, u32::MAX.into()));
        Ok(Self {
            when: fields.require("when")?.text()?,
            scenario: Changes::vary(&fields, "with", &own)?.unwrap_or(own),
            reports: fields.parse("reports", Told::parse)?,
            within: fields.parse("within", Span::parse)?,
            most_requests: number(&fields, "most-requests")?,
            most_failures: number(&fields, "most-failures")?,
            most_together: number(&fields, "most-together")?,
            least_stored: number(&fields, "least-stored")?,
        })
    }

    pub(super) fn runs(&self, scenario: &Scenario) -> bool {
        self.scenario == *scenario
    }

    /// What the program did wrong here, if anything, with the run.
    pub(super) fn defeat(&self, program: &Program, cancel: &Cancel) -> Result<Option<(String, Trace)>> {
        let run = Trace::simulate_unless(self.scenario.with_program(program.clone())?, cancel)?;
        // The run itself then ends in green.
        let is_correct = self.reports != Some(Told::Failed) && run.verdict().is_some_and(|it| it.problems().is_empty());
        let concession = if is_correct { " The result itself is correct." } else { "" };
        Ok(self.shortfall(&run).map(|shortfall| (format!("{} {shortfall}{concession}", self.when), run)))
    }

    fn shortfall(&self, run: &Trace) -> Option<String> {
        let verdict = run.verdict()?;
        let harm = verdict.problems().intersection(Problem::safety());
        if !harm.is_empty() {
            return Some(format!("Then {}.", super::failure::harm(harm, run)));
        }
        let other_report = |wanted| verdict.outcomes().iter().filter_map(|it| it.told).find(|told| *told != wanted);
        if let Some((wanted, told)) = self.reports.and_then(|wanted| Some((wanted, other_report(wanted)?))) {
            return Some(format!("Your program reported “{told}”, and should report “{wanted}”."));
        }
        let (requests, stored) = (verdict.counts[Count::Requests], verdict.counts[Count::Stored]);
        let limits = [
            (self.most_requests, requests, "sent {}", "request"),
            (self.most_failures, requests.saturating_sub(successes(run)), "sent {} that failed", "request"),
            (self.most_together, retries_together(run), "sent {} again within 10 ms", "request"),
        ];
        for (most, count, did, noun) in limits {
            if let Some(most) = most.filter(|most| count > *most) {
                return Some(format!(
                    "Your program {}, and the limit is {most}.",
                    did.replace("{}", &counted(count, noun))
                ));
            }
        }
        if let Some(least) = self.least_stored.filter(|least| stored < *least) {
            return Some(format!("Only {} succeeded, and at least {least} should.", grouped(stored)));
        }
        let took = verdict.ended.elapsed();
        let within = self.within.filter(|within| took > *within)?;
        Some(format!("Your program took {}, and the limit is {}.", took.spoken(), within.spoken()))
    }
}

fn successes(run: &Trace) -> u64 {
    let is_success =
        |kind| matches!(kind, Kind::Client(_, ClientEvent::Heard { reply, .. }) if reply.status.is_success());
    run.events().iter().filter(|event| is_success(event.kind)).count() as u64
}

fn retries_together(run: &Trace) -> u64 {
    let (mut retries, mut most) = (FxHashMap::default(), 0);
    for event in run.events() {
        if matches!(event.kind, Kind::Transport(request, TransportEvent::Departed { .. }) if request.number() > 1) {
            let together = retries.entry(event.at.micros() / 10_000).or_insert(0);
            *together += 1;
            most = most.max(*together);
        }
    }
    most
}
