//! What an author should know of a course, although nothing in it is wrong.

use super::template::PLACEHOLDERS;
use crate::base::text::quote;
use crate::course::lesson::files::BUILT_IN_COURSE;
use crate::course::lesson::{Activity, Lesson, Step};
use crate::course::{Challenge, Change, Changes, Course};

impl Course {
    /// Everything that `lessons check` warns of.
    pub(crate) fn advice(&self) -> Vec<String> {
        let mut advice: Vec<_> = self.lessons.iter().flat_map(|lesson| lesson.template_text()).collect();
        advice.extend(self.lessons.iter().flat_map(|lesson| lesson.idle_faults()));
        advice.extend(self.unknown_prerequisites());
        advice.extend(self.gaps());
        advice.extend(self.giveaways());
        advice
    }

    fn unknown_prerequisites(&self) -> Vec<String> {
        let known = || self.lessons.iter().chain(&self.omitted).chain(&BUILT_IN_COURSE.lessons);
        let mut unknown = Vec::new();
        for lesson in &self.lessons {
            for id in lesson.leans_on.iter().filter(|id| !known().any(|other| other.id == **id)) {
                let why = format!("it depends on {}, which is neither among these lessons nor built in", quote(id));
                unknown.push(lesson.remark_at("leans-on", &why));
            }
        }
        unknown
    }
}

impl Lesson {
    fn template_text(&self) -> Vec<String> {
        let left = PLACEHOLDERS.iter().filter(|placeholder| self.document.text.contains(**placeholder));
        left.map(|placeholder| self.remark_at(placeholder, &format!("“{placeholder}…” is still the template's text")))
            .collect()
    }

    /// A warning for each challenge that offers a fault where it can do nothing.
    fn idle_faults(&self) -> Vec<String> {
        let warning = |step: &Step| {
            let Activity::Solve(challenge) = &step.activity else { return None };
            let why = format!("this challenge offers a useless choice: {}", idle_fault(challenge)?);
            Some(self.document.error(step.span.clone(), why).to_string())
        };
        self.steps.iter().filter_map(|step| warning(step)).collect()
    }

    /// With the file and line where `text` first stands.
    fn remark_at(&self, text: &str, remark: &str) -> String {
        let at = self.document.text.find(text).unwrap_or(0);
        self.document.error(at..at, remark).to_string()
    }
}

/// The scenario's own warning about the first such fault. A challenge that cannot run is left to the check.
fn idle_fault(challenge: &Challenge) -> Option<String> {
    let dials = challenge.rules.dials_on_paper(&challenge.solution).ok()?;
    let warnings = |changes: &Changes| Some(challenge.rules.scene(changes, None).ok()??.scenarios.a.warnings());
    let unchanged = Changes::default();
    let known = warnings(&unchanged)?;
    let mut faults = dials.iter().flat_map(|dial| &dial.options).filter(|option| matches!(option, Change::Place(_)));
    faults.find_map(|fault| warnings(&unchanged.with(fault))?.into_iter().find(|warning| !known.contains(warning)))
}
