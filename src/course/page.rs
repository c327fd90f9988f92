//! What a turn has to show, for any kind of screen.

use super::challenge::{Challenge, Dial, Grade};
use super::lesson::Activity;
use super::prose::Prose;
use super::question::{Answer, Form, LessonQuestion};
use super::scene::{RunPoint, Scene};
use super::turn::{Phase, Turn};
use crate::error::{Error, Result};
use crate::phrase::{Phrase, Tone};

/// One step as it stands: its text, what it waits for, and its run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Page {
    pub heading: String,
    pub feedback: Option<Feedback>,
    pub prose: Prose,
    pub goal: Vec<String>,
    pub prompt: Prompt,
    pub scene: Option<Scene>,
}

/// The word on what the learner just did.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Feedback {
    pub mood: Mood,
    pub word: String,
    pub detail: Phrase,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mood {
    Good,
    Bad,
    Neutral,
}

/// What the page waits for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Prompt {
    Continue,
    Number,
    Choice(Vec<Phrase>),
    Dials(Vec<Dial>),
    /// The dials are put away to make room for the run that defeated them.
    Resume,
}

impl Turn {
    /// If its run is past a limit, the page says so.
    pub(crate) fn page(&self) -> Page {
        self.try_page().unwrap_or_else(|error| self.apology(&error))
    }

    fn try_page(&self) -> Result<Page> {
        let page = self.brief();
        match &self.step.activity {
            Activity::Read => Ok(page),
            Activity::Watch(scene) => Ok(Page { scene: Some(scene.clone()), ..page }),
            Activity::Ask(question) => Ok(match self.phase {
                Phase::Answered(answer) => self.answered(question, answer, page),
                _ => asking(question, page),
            }),
            Activity::Solve(challenge) => match &self.phase {
                Phase::Graded(grade) if grade.passed => self.solved(challenge, grade, page),
                _ => self.working(challenge, page),
            },
        }
    }

    fn apology(&self, error: &Error) -> Page {
        let feedback = Feedback::new(Mood::Bad, "This step cannot be played:", Phrase::plain(error.to_string()));
        Page { feedback: Some(feedback), ..self.brief() }
    }

    fn brief(&self) -> Page {
        let (heading, prose) = (self.step.heading.clone(), self.step.brief.clone());
        Page { heading, feedback: None, prose, goal: Vec::new(), prompt: Prompt::Continue, scene: None }
    }

    fn answered(&self, question: &LessonQuestion, answer: Answer, page: Page) -> Page {
        let right = question.wording(question.right_answer());
        let reply = question.reply(answer).cloned();
        let (feedback, remarks) = if self.shown {
            (Feedback::new(Mood::Neutral, "Answer:", right), vec![reply])
        } else if answer == question.right_answer() {
            (Feedback::new(Mood::Good, "Right:", right), vec![reply])
        } else {
            let said =
                Phrase::plain(format!("You said “{}”. ", question.wording(answer))).and(reply.unwrap_or_default());
            (Feedback::new(Mood::Bad, "Not quite.", said), vec![Some(Phrase::strong("Answer: ").and(right))])
        };
        let prose = Prose::of(remarks.into_iter().flatten()).then(&self.step.explanation);
        Page { feedback: Some(feedback), prose, scene: question.playing_out(), ..page }
    }

    fn solved(&self, challenge: &Challenge, grade: &Grade, page: Page) -> Result<Page> {
        let working_scene = challenge.rules.scene(&self.entry, self.evidence.as_ref())?;
        // With no run beside them, the dials are too many to list in a sentence.
        let entry = if working_scene.is_some() { challenge.describe(&self.entry)? + ". " } else { String::new() };
        let (mood, word) = if self.shown { (Mood::Neutral, "Solution:") } else { (Mood::Good, "Solved:") };
        let feedback = Feedback::new(mood, word, Phrase::strong(entry).and(grade.finding.clone()));
        let scene = grade.evidence.clone().or(working_scene);
        // The explanation is about the lesson's own solution.
        let is_another_way = challenge.solution.iter().any(|change| !self.entry.contains(change));
        let own = is_another_way.then(|| challenge.describe(&challenge.solution)).transpose()?;
        let own = own.map(|own| Phrase::plain("The lesson's way: ").then(Tone::Strong, own + "."));
        Ok(Page { feedback: Some(feedback), prose: Prose::of(own).then(&self.step.explanation), scene, ..page })
    }

    fn working(&self, challenge: &Challenge, page: Page) -> Result<Page> {
        let rules = &challenge.rules;
        let scene = rules.scene(&self.entry, self.evidence.as_ref())?;
        let mut page = Page { goal: rules.goal(), prompt: Prompt::Dials(rules.dials(&self.entry)?), ..page };
        match &self.phase {
            Phase::Open => page.scene = scene,
            Phase::Graded(grade) => {
                page.feedback = Some(Feedback::new(Mood::Bad, "Not yet.", grade.finding.clone()));
                page.prose = Prose::of(challenge.reply_to(&self.entry)?.cloned());
                page.scene.clone_from(&grade.evidence);
                if scene.is_none() {
                    page.prompt = Prompt::Resume;
                }
            }
            Phase::Proposed => {
                let entry = Phrase::strong(challenge.describe(&self.entry)?);
                page.feedback = Some(Feedback::new(Mood::Neutral, "Suppose we try:", entry));
                page.prose = Prose::of([Phrase::plain("Will that do?")]);
                page.scene = scene.map(|scene| Scene { until: RunPoint::Start, ..scene });
            }
            phase => {
                page.scene = scene.map(Scene::ended);
                if let Phase::Hinted(index) = phase {
                    let word = format!("Hint {} of {}:", index + 1, challenge.hints.len());
                    page.feedback = Some(Feedback::new(Mood::Neutral, word, challenge.hints[*index].clone()));
                    page.prose = Prose::default();
                }
            }
        }
        Ok(page)
    }
}

impl Page {
    /// For a small screen: a defeat can go without the goal, since it says which part was missed.
    pub(crate) fn abridged(&self) -> Option<Self> {
        let is_defeat = self.feedback.as_ref().is_some_and(|feedback| feedback.mood == Mood::Bad);
        is_defeat.then(|| Self { goal: Vec::new(), ..self.clone() })
    }
}

fn asking(question: &LessonQuestion, page: Page) -> Page {
    let prompt = match &question.form {
        Form::Number { .. } => Prompt::Number,
        Form::Choice { choices, .. } => Prompt::Choice(choices.iter().map(|choice| choice.text.clone()).collect()),
    };
    Page { prompt, scene: question.setting_out(), ..page }
}

impl Feedback {
    fn new(mood: Mood, word: impl Into<String>, detail: Phrase) -> Self {
        Self { mood, word: word.into(), detail }
    }
}
