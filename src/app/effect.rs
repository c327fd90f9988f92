//! What the app asks of its front end, and what it is told in return.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;

use super::task::{Finished, Task};
use crate::base::cancel::Cancel;
use crate::base::error::Result;
use crate::course::{Course, Progress};
use crate::engine::scenario::{OperationId, Program, Scenario, Sides, Source};
use crate::engine::trace::{Opened, Trace};

pub(super) type Effects = VecDeque<Effect>;

/// Something that only a front end can do.
pub(crate) enum Effect {
    /// Long work, to be run wherever it keeps no input waiting.
    Run(Task),
    Export(Box<ExportOrder>),
    SaveScenario(PathBuf, Box<Scenario>),
    ReadScenario(PathBuf),
    /// Under that name or, if it is taken, one like it. The new file is then run and edited.
    WriteProgram(PathBuf, String),
    /// Runs that file now, and whenever it is saved. If it is missing, it is first made with this text.
    WatchProgram(PathBuf, String),
    /// The same for a file or a folder that the simulator does not run. These files are made if they are missing.
    WatchFiles(PathBuf, Vec<(PathBuf, String)>),
    Edit(PathBuf),
    /// To be merged with what has been saved, by this copy of the program or another.
    SaveProgress(Progress),
    ReadCourse,
    /// A random number below a million, for a new exam.
    PickSeed,
}

/// What came of an [`Effect`].
pub(crate) enum EffectResult {
    Ran(Finished),
    /// With what the format had to warn of. Not for an order that was cancelled.
    Exported(PathBuf, Result<Vec<String>>),
    ScenarioSaved(PathBuf, Result<Box<Scenario>>),
    ScenarioRead(PathBuf, Result<Box<Opened>>),
    /// A program's file has changed.
    ProgramSaved(PathBuf, Result<Program>),
    FilesSaved(PathBuf, Result<()>),
    /// All that is saved by now.
    ProgressSaved(Progress),
    CourseRead(Result<Course>),
    Seed(u64),
    /// Trouble on the way, which stops nothing.
    Warning(String),
}

/// A run to be written in the format that `path` names, unless that is cancelled first.
pub(crate) struct ExportOrder {
    pub path: PathBuf,
    pub source: Source,
    pub traces: Sides<Arc<Trace>>,
    /// The one to show, if not all.
    pub operation: Option<OperationId>,
    pub cancel: Cancel,
}
