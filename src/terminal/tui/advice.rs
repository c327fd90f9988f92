//! The app's notices, with their advice in terms of this front end's keys.

use crate::app::{Advice, Notice};

pub(super) fn worded(notice: Option<&Notice>) -> Option<String> {
    let Notice { text, advice } = notice?;
    let Some(advice) = advice else { return Some(text.clone()) };
    let how = match advice {
        Advice::Play => "Space plays it.",
        Advice::PlayFound => "This is that run: space plays it.",
        Advice::PlayFoundOrUndo => "This is that run: space plays it, and u undoes it.",
        Advice::StopWork => "Esc stops.",
        Advice::StopExport => "Esc stops it.",
        Advice::BreakAgain => "Press b to try the new one.",
        Advice::SweepAgain => "Press m to try the new one.",
        Advice::Save => "S saves one.",
        Advice::ReloadAfterEditing => "After editing it, press r to read it again.",
        Advice::OpenAnOperation => "n opens an operation with a problem, and g any other.",
    };
    Some(format!("{text} {how}"))
}
