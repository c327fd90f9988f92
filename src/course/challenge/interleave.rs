//! Be the scheduler: run two workers' lines in an order that causes a problem.

use super::goal::Checklist;
use std::collections::VecDeque;

use super::{Dial, Grade, Rules};
use crate::base::cancel::Cancel;
use crate::base::error::{Error, Result};
use crate::base::input::{Fields, Node, Set, Word};
use crate::base::text::phrase::Phrase;
use crate::base::text::{counted, listed};
use crate::course::challenge::workers::{Board, WorkerCode, WorkerMove};
use crate::course::lesson::change::{Change, Changes};
use crate::course::lesson::scene::Scene;
use crate::engine::scenario::settings::KeyPlacement;
use crate::engine::scenario::syntax::{Syntax, Whole};
use crate::engine::scenario::{Operation, Problem, Scenario, Setting};

/// The settings that a store's workers follow, and those that a queue's follow.
const HEEDED: [&Setting; 3] = [Setting::STORE_RECEIPTS, Setting::STORE_LEASE, Setting::STORE_RECEIPTS_IN];
const HEEDED_IN_A_JOB: [&Setting; 4] =
    [Setting::CLIENT_KEY, Setting::CLIENT_ATTEMPTS, Setting::CALLER_ACK, Setting::WORKFLOW_CHECKPOINT];
const CAUSES: [Problem; 3] = [Problem::Duplicate, Problem::FalseSuccess, Problem::Unfinished];

/// A challenge in which the learner chooses which of two workers runs next, and where a crash falls.
#[derive(Debug)]
pub(crate) struct Interleave {
    scenario: Scenario,
    code: WorkerCode,
    crashes: u32,
    lost_replies: u32,
    cause: Problem,
    /// As many moves as the solution has.
    minimum: usize,
}

impl Interleave {
    pub(crate) const NAMES: &[&str] = &["with", "show", "crashes", "lost-replies", "cause", "solution"];

    pub(crate) fn read(fields: &Fields, given: Scenario) -> Result<Self> {
        let code = fields.parse("show", WorkerCode::parse)?.unwrap_or(WorkerCode::Store);
        let scenario = if code == WorkerCode::Client {
            two_deliveries(&given).map_err(|error| fields.get("show").map_or(error.clone(), |it| it.error(error)))?
        } else {
            let mut scenario = Scenario::default().with(&HEEDED.map(|setting| setting.assignment(&given.settings)));
            scenario.noun = given.noun;
            scenario
        };
        let causes = listed(CAUSES, "or");
        let cause = fields.require_as("cause", &causes)?.parse(|text| match Problem::parse(text)? {
            problem if CAUSES.contains(&problem) => Ok(problem),
            _ => Err(Error::new(format!("two workers can cause only {causes}"))),
        })?;
        Ok(Self {
            scenario,
            code,
            lost_replies: fields.parse("lost-replies", |text| Whole(0, 2).parse(text))?.unwrap_or(0),
            crashes: fields.parse("crashes", |text| Whole(0, 2).parse(text))?.unwrap_or(0),
            cause,
            minimum: fields.require("solution")?.parse_list(WorkerMove::parse_all)?.len(),
        })
    }

    /// Once the problem is there, the game is over.
    fn after(&self, schedule: &[WorkerMove]) -> Result<Board> {
        let mut board = match self.code {
            WorkerCode::Client => Board::of_deliveries(schedule, &self.scenario, self.crashes)?,
            code => Board::after(schedule, &self.scenario, code, self.crashes),
        };
        let may_lose = schedule.iter().filter(|it| **it == WorkerMove::LoseReply).count() < self.lost_replies as usize;
        let is_over = board.problems.contains(self.cause);
        board.moves.retain(|next| !is_over && (may_lose || *next != WorkerMove::LoseReply));
        Ok(board)
    }

    fn shortest_solution(&self) -> Result<Option<Vec<WorkerMove>>> {
        let mut schedules = VecDeque::from([Vec::new()]);
        while let Some(schedule) = schedules.pop_front() {
            let board = self.after(&schedule)?;
            if board.problems.contains(self.cause) {
                return Ok(Some(schedule));
            }
            schedules.extend(board.moves.iter().map(|next| [&schedule[..], &[*next]].concat()));
        }
        Ok(None)
    }
}

/// One job of `given`, which a queue delivers at most twice.
fn two_deliveries(given: &Scenario) -> Result<Scenario> {
    if !matches!(given.settings.client.key, KeyPlacement::None | KeyPlacement::PerCall | KeyPlacement::PerOperation) {
        return Err(Error::new("this code can show only the keys none, per-call and per-operation"));
    }
    let (mut scenario, usual) = (given.without_faults(), Scenario::default().settings);
    for setting in Setting::all().filter(|it| !HEEDED_IN_A_JOB.contains(it) && !it.is_same_in(&given.settings, &usual))
    {
        scenario.set(&setting.assignment(&usual));
    }
    scenario.settings.caller.calls = 2;
    scenario.operations = vec![Operation { service: given.operations[0].service, ..Operation::default() }];
    Ok(scenario)
}

impl Rules for Interleave {
    fn read_changes(&self, list: &Node) -> Result<Changes> {
        let schedule = list.parse_list(WorkerMove::parse_all)?;
        for (made, next) in schedule.iter().enumerate() {
            if !self.after(&schedule[..made])?.moves.contains(next) {
                return Err(list.error(format!("move {}, `{next}`, cannot be made at that point", made + 1)));
            }
        }
        Ok([Change::Schedule(schedule)].into_iter().collect())
    }

    fn goal(&self) -> Vec<Checklist> {
        let harm = self.scenario.describe_problems(Set::EMPTY.with(self.cause));
        let crashes = match self.crashes {
            0 => String::new(),
            1 => " One worker may crash.".to_owned(),
            _ => " Both workers may crash.".to_owned(),
        };
        let replies = match self.lost_replies {
            0 => String::new(),
            1 => " One reply may be lost.".to_owned(),
            _ => " Two replies may be lost.".to_owned(),
        };
        let task = if self.code == WorkerCode::Client { "Run the code line by line" } else { "Choose who runs next" };
        vec![format!("{task}, so that {harm}.{crashes}{replies} Minimum: {}.", counted(self.minimum, "move")).into()]
    }

    fn dials(&self, _: &Changes) -> Result<Vec<Dial>> {
        Ok(Vec::new())
    }

    fn board(&self, changes: &Changes) -> Option<Board> {
        self.after(changes.schedule()).ok()
    }

    fn scene(&self, _: &Changes, _: Option<&Scene>) -> Result<Option<Scene>> {
        Ok(None)
    }

    fn grade(&self, changes: &Changes, _: &Cancel) -> Result<Grade> {
        let (board, made) = (self.after(changes.schedule())?, changes.schedule().len());
        let (passed, moves) = (board.problems.contains(self.cause), counted(made, "move"));
        let finding = match board.problems {
            _ if passed && made <= self.minimum => format!("You used {moves}, which is the minimum."),
            _ if passed => format!("You used {moves}. The minimum is {}.", self.minimum),
            _ if !board.moves.is_empty() => "The workers have not finished.".to_owned(),
            none if none.is_empty() && self.scenario.has_steps() => "Each step happened once.".to_owned(),
            none if none.is_empty() => {
                format!("In that order the {} is stored once, and reported as done.", self.scenario.noun)
            }
            problems => format!("You caused a different problem: {}.", self.scenario.describe_problems(problems)),
        };
        Ok(Grade::new(passed, Phrase::plain(finding), None))
    }

    fn flaws(&self) -> Result<Vec<String>> {
        let shorter = self.shortest_solution()?.filter(|schedule| schedule.len() < self.minimum);
        let flaw = shorter.map(|schedule| {
            format!("the solution has more moves than the minimum: {} is enough", Change::Schedule(schedule).value())
        });
        Ok(flaw.into_iter().collect())
    }
}
