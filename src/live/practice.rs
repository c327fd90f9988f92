//! Grading an exercise whose program speaks real HTTP.

use std::ffi::OsString;
use std::sync::{Mutex, Once};
use std::time::Duration;

use crate::base::cancel::Cancel;
use crate::base::error::{Error, Result};
use crate::base::input::Set;
use crate::base::text::phrase::Phrase;
use crate::base::text::{counted, listed};
use crate::course::{Evidence, ExerciseGrade, HttpCases};
use crate::engine::scenario::Span;
use crate::live::grade::client::{Case, Graded, Grader, Plan};
use crate::live::grade::evidence::{explanation, stderr_tail};
use crate::live::grade::server::{GradePlan, ServerCase, ServerGrader};
use crate::os::signals::{interruption, unless_interrupted};

/// Short, because a learner is watching, and no solution needs a lease.
const PATIENCE: Span = Span::from_secs(2);
const CANCEL_POLL: Duration = Duration::from_millis(20);

/// Held while a learner's program may be running.
static RUNNING: Mutex<()> = Mutex::new(());

/// A cancellation or a signal ends it early, and kills the program.
pub(crate) fn grade(cases: &HttpCases, command: Vec<OsString>, cancel: &Cancel) -> Result<ExerciseGrade> {
    let _running = RUNNING.lock();
    let grading = async {
        match cases.side.as_str() {
            "client" => grade_client(command, Set::parse(&cases.names)?).await,
            _ => grade_server(command, Set::parse(&cases.names)?).await,
        }
    };
    let cancelled = async {
        loop {
            cancel.check()?;
            tokio::time::sleep(CANCEL_POLL).await;
        }
    };
    super::run(unless_interrupted(async {
        tokio::select! {
            grade = grading => grade,
            error = cancelled => error,
        }
    }))
}

/// For a front end that leaves signals alone. Once [`grade`] has caught them, they no longer end the process unaided.
pub(crate) fn grade_or_exit(cases: &HttpCases, command: Vec<OsString>, cancel: &Cancel) -> Result<ExerciseGrade> {
    static LISTENING: Once = Once::new();
    let exit_on_a_signal = || {
        super::run::<()>(async {
            interruption().map_err(Error::new)?.await;
            wait_until_stopped();
            std::process::exit(130)
        })
    };
    LISTENING.call_once(|| drop(std::thread::spawn(exit_on_a_signal)));
    grade(cases, command, cancel)
}

/// Returns once a grade that was cancelled has left no program behind.
pub(crate) fn wait_until_stopped() {
    drop(RUNNING.lock());
}

async fn grade_client(command: Vec<OsString>, cases: Set<Case>) -> Result<ExerciseGrade> {
    let grader = Grader::start(Plan::new(command)).await?;
    for case in cases.iter() {
        let Some(Graded { report, .. }) = grader.grade(case).await? else { continue };
        if report.verdict.blocks() {
            // The report's advice would give the solution away.
            let lines = [explanation(&report.name, &report.why), report.evidence()];
            return Ok(failed(format!("It failed {case}."), lines.concat()));
        }
    }
    Ok(passed(cases.iter().count()))
}

async fn grade_server(command: Vec<OsString>, cases: Set<ServerCase>) -> Result<ExerciseGrade> {
    let mut grader = ServerGrader::new(GradePlan::for_exercise(command, cases, PATIENCE)).await?;
    let mut failures = Vec::new();
    let graded = async {
        grader.prepare().await?;
        for case in cases.iter() {
            failures.extend(Some(grader.grade(case).await?).filter(|report| report.verdict.blocks()));
        }
        Ok::<_, Error>(())
    };
    Ok(match (graded.await, failures.first()) {
        (Err(error), _) => {
            failed(format!("It could not be tested: {error}"), stderr_tail("Its output ends:", &grader.output()))
        }
        (Ok(()), Some(first)) => {
            let names = listed(failures.iter().map(|case| &case.name), "and");
            failed(format!("It failed {names}."), first.explanation_for_learner())
        }
        (Ok(()), None) => passed(cases.iter().count()),
    })
}

fn failed(sentence: String, report: Vec<Phrase>) -> ExerciseGrade {
    ExerciseGrade { has_passed: false, sentence, evidence: Evidence::Report(report) }
}

fn passed(cases: usize) -> ExerciseGrade {
    let sentence = format!("It survived all {} over real HTTP.", counted(cases, "case"));
    ExerciseGrade { has_passed: true, sentence, evidence: Evidence::Report(Vec::new()) }
}
