//! What a turn has to show, for any kind of screen.

use super::turn::{Phase, Turn};
use crate::base::error::{Error, Result};
use crate::base::text::phrase::{Phrase, Tone};
use crate::course::challenge::goal::Checklist;
use crate::course::challenge::workers::{Board, WorkerMove};
use crate::course::challenge::{Challenge, Design, Dial, Grade};
use crate::course::lesson::Activity;
use crate::course::lesson::change::Changes;
use crate::course::lesson::prose::{Block, Prose};
use crate::course::lesson::question::{Answer, Form, LessonQuestion};
use crate::course::lesson::scene::{RunPoint, Scene};

/// One step as it stands: its text, what it waits for, and its run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Page {
    pub heading: String,
    pub feedback: Option<Feedback>,
    pub prose: Prose,
    pub goal: Vec<Checklist>,
    pub prompt: Prompt,
    pub scene: Option<Scene>,
    /// Two workers, in place of a run.
    pub board: Option<Board>,
    /// Code and settings, in place of a run that would give the answer away.
    pub design: Option<Design>,
    /// Its code only repeats the question's, so a screen that has no room for it leaves it out.
    pub is_code_optional: bool,
}

/// The reply to what the learner just did.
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
    /// One of these moves of the workers.
    Schedule(Vec<WorkerMove>),
    /// The dials are put away to make room for the run that defeated them, or the workers have finished.
    Resume,
    /// The run is playing, and the answer comes when it ends.
    Watching,
}

impl Turn {
    /// If its run is past a limit, the page says so.
    pub(crate) fn page(&self) -> Page {
        self.try_page().unwrap_or_else(|error| self.unplayable(&error))
    }

    /// What to show of a question that has just been answered, while its run settles it.
    pub(super) fn page_while_playing(&self) -> Option<Page> {
        let (Activity::Ask(question), Phase::Answered(answer)) = (&self.step.activity, &self.phase) else {
            return None;
        };
        let (lead, asked) = self.step.brief.split_last();
        let said = Feedback::new(Mood::Neutral, "You said:", question.wording(*answer));
        Some(Page {
            feedback: if self.shown { None } else { Some(said) },
            prose: lead.code_samples().then(&asked),
            prompt: Prompt::Watching,
            scene: Some(question.playing_out()?),
            ..self.brief()
        })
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
            Activity::Solve(challenge) => {
                let page = Page { board: challenge.rules.board(&self.entry), ..page };
                match &self.phase {
                    Phase::Graded(grade) if grade.passed => self.solved(challenge, grade, page),
                    _ => self.working(challenge, page),
                }
            }
        }
    }

    fn unplayable(&self, error: &Error) -> Page {
        let feedback = Feedback::new(Mood::Bad, "This step cannot be played:", Phrase::plain(error.to_string()));
        Page { feedback: Some(feedback), ..self.brief() }
    }

    fn brief(&self) -> Page {
        let (heading, prose) = (self.step.heading.clone(), self.step.brief.clone());
        Page {
            heading,
            feedback: None,
            prose,
            goal: Vec::new(),
            prompt: Prompt::Continue,
            scene: None,
            board: None,
            design: None,
            is_code_optional: false,
        }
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
        // The explanation may well cite the code that was asked about.
        let prose =
            Prose::of(remarks.into_iter().flatten()).then(&self.step.brief.code_samples()).then(&self.step.explanation);
        Page { feedback: Some(feedback), prose, scene: question.playing_out(), ..page }
    }

    fn solved(&self, challenge: &Challenge, grade: &Grade, page: Page) -> Result<Page> {
        let working_scene = challenge.rules.scene(&self.entry, self.evidence.as_ref())?;
        let unneeded = grade.appraisal.as_ref().map(|appraisal| appraisal.unneeded.clone()).unwrap_or_default();
        let needed: Changes = self.entry.iter().filter(|change| !unneeded.contains(change)).cloned().collect();
        // With no run beside them, the dials are too many to list in a sentence.
        let entry = if working_scene.is_some() { challenge.describe(&needed)? + ". " } else { String::new() };
        let mut detail = Phrase::strong(entry).and(grade.finding.clone());
        if let Some(appraisal) = &grade.appraisal {
            detail.push(Tone::Plain, format!(" This run: {}.", appraisal.cost));
        }
        if !unneeded.is_empty() {
            detail.push(Tone::Caution, format!(" Not needed: {}.", challenge.describe(&unneeded)?));
        }
        let (mood, word) = if self.shown { (Mood::Neutral, "Solution:") } else { (Mood::Good, "Solved:") };
        Ok(Page {
            feedback: Some(Feedback::new(mood, word, detail)),
            prose: Prose::of(lessons_solution(challenge, &self.entry, grade)?).then(&self.step.explanation),
            scene: grade.evidence.clone().or(working_scene),
            ..page
        })
    }

    fn working(&self, challenge: &Challenge, page: Page) -> Result<Page> {
        let rules = &challenge.rules;
        let design = rules.design();
        let scene = rules.scene(&self.entry, self.evidence.as_ref())?.filter(|_| design.is_none());
        let prompt = match &page.board {
            Some(board) if board.moves.is_empty() => Prompt::Resume,
            Some(board) => Prompt::Schedule(board.moves.clone()),
            None => Prompt::Dials(rules.dials(&self.entry)?),
        };
        let mut page = Page { goal: rules.goal(), prompt, design, ..page };
        match &self.phase {
            Phase::Open => page.scene = scene,
            Phase::Graded(grade) => {
                page.feedback = Some(Feedback::new(Mood::Bad, "Not yet.", grade.finding.clone()));
                page.prose = Prose::of(challenge.reply_to(&self.entry)?.cloned());
                (page.scene, page.design) = (grade.evidence.clone(), None);
                if !grade.goal.is_empty() {
                    page.goal.clone_from(&grade.goal);
                }
                if scene.is_none() && page.board.is_none() {
                    page.prompt = Prompt::Resume;
                }
            }
            Phase::Proposed => {
                let entry = if scene.is_some() { challenge.describe(&self.entry)? } else { "what is below".to_owned() };
                page.feedback = Some(Feedback::new(Mood::Neutral, "Suppose we try:", Phrase::strong(entry)));
                page.prose = Prose::of([Phrase::plain("Will that work?")]);
                page.scene = scene.map(|scene| Scene { from: RunPoint::Start, until: RunPoint::Start, ..scene });
            }
            phase => {
                page.scene = scene.map(Scene::ended);
                if let Phase::Hinted(index) = phase {
                    let hints = challenge.hints_for(&self.entry)?;
                    let word = format!("Hint {} of {}:", index + 1, hints.len());
                    page.feedback = Some(Feedback::new(Mood::Neutral, word, hints[*index].clone()));
                    page.prose = Prose::default();
                }
            }
        }
        Ok(page)
    }
}

impl Page {
    pub(crate) fn is_defeat(&self) -> bool {
        self.feedback.as_ref().is_some_and(|feedback| feedback.mood == Mood::Bad)
    }

    /// For a small screen: a defeat can go without the goal, since it says which part was missed.
    pub(crate) fn abridged(&self) -> Option<Self> {
        (self.is_defeat() || self.is_code_optional).then(|| Self {
            goal: Vec::new(),
            prose: self.prose_within(0),
            ..self.clone()
        })
    }

    /// Without any optional code that is wider than this.
    pub(crate) fn prose_within(&self, columns: usize) -> Prose {
        let is_too_wide =
            |block: &Block| matches!(block, Block::Code(lines) if lines.iter().any(|it| it.len() > columns));
        Prose(self.prose.0.iter().filter(|block| !(self.is_code_optional && is_too_wide(block))).cloned().collect())
    }
}

/// How the lesson's own solution differs from one that passed, since the explanation is about that.
fn lessons_solution(challenge: &Challenge, entry: &Changes, grade: &Grade) -> Result<Option<Phrase>> {
    let mut differences = Vec::new();
    if challenge.solution.iter().any(|change| !entry.contains(change)) {
        differences.push(Phrase::strong(challenge.describe(&challenge.solution)? + "."));
    }
    if let Some(appraisal) = grade.appraisal.as_ref().filter(|it| it.cost != it.cost_of_solution) {
        differences.push(Phrase::plain(format!("{}.", appraisal.cost_of_solution)));
    }
    Ok((!differences.is_empty())
        .then(|| Phrase::plain("The lesson's solution: ").and(Phrase::joined(differences, " "))))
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
