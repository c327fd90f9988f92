//! One exercise through its grader.

use std::ffi::OsString;

use super::exercise::ExerciseCases;
use crate::base::error::{Error, Result};
use crate::base::input::Set;
use crate::base::text::phrase::Phrase;
use crate::engine::scenario::Span;
use crate::live::grade::client::{Case, Graded, Grader, Plan};
use crate::live::grade::evidence::{explanation, requests, stderr_tail};
use crate::live::grade::server::{GradePlan, Progress, ServerCase, ServerGrader};

/// Short, because a learner is watching, and no solution needs a lease.
const PATIENCE: Span = Span::from_secs(2);

pub(crate) enum Grade {
    Passed,
    /// The first failure in full. Its cause comes last, so that a small terminal still shows it.
    Failed(Vec<Phrase>),
    /// The server did not start or took no plain request. Its output usually says why.
    Stopped {
        error: Error,
        output: Vec<String>,
    },
}

/// `show` is told of each case as it starts or ends.
pub(super) async fn grade(
    command: Vec<OsString>,
    cases: ExerciseCases,
    show: impl FnMut(&Progress) -> Result<()>,
) -> Result<Grade> {
    match cases {
        ExerciseCases::Client(cases) => grade_client(command, cases, show).await,
        ExerciseCases::Server(cases) => grade_server(command, cases, show).await,
    }
}

async fn grade_client(
    command: Vec<OsString>,
    cases: Set<Case>,
    mut show: impl FnMut(&Progress) -> Result<()>,
) -> Result<Grade> {
    let grader = Grader::start(Plan::new(command)).await?;
    for case in cases.iter() {
        let Some(Graded { report, trace, output }) = grader.grade(case).await? else { continue };
        // The report's advice would give the solution away.
        let failure = report.verdict.blocks().then(|| {
            let timeline = trace.map_or_else(Vec::new, |trace| requests(&trace));
            [timeline, stderr_tail("Its output ends:", &output), explanation(&report.name, &report.why)].concat()
        });
        show(&Progress::Ended(Box::new(report)))?;
        if let Some(failure) = failure {
            return Ok(Grade::Failed(failure));
        }
    }
    Ok(Grade::Passed)
}

async fn grade_server(
    command: Vec<OsString>,
    cases: Set<ServerCase>,
    mut show: impl FnMut(&Progress) -> Result<()>,
) -> Result<Grade> {
    let mut grader = ServerGrader::new(GradePlan::for_exercise(command, cases, PATIENCE)).await?;
    let mut failure = None;
    let graded = grader.grade(|progress| {
        if let Progress::Ended(case) = &progress
            && case.verdict.blocks()
        {
            failure.get_or_insert_with(|| case.explanation_for_learner());
        }
        show(&progress)
    });
    Ok(match graded.await {
        Ok(()) => failure.map_or(Grade::Passed, Grade::Failed),
        Err(error) => Grade::Stopped { error, output: grader.output() },
    })
}
