//! Taking an exam. Each answer is saved as it is given, so an exam can be left and continued.

use std::sync::Arc;

use super::page::Page;
use super::turn::{Move, Phase, Turn};
use super::{Audience, Bookmark, Study};
use crate::base::error::Result;
use crate::base::text::phrase::Phrase;
use crate::course::exam::{AnswerSheet, ExamAttempt, ExamScore, Paper, Response};
use crate::course::progress::tries::Correctness;
use crate::course::{Answer, CourseKind, ExamResult, Prose};

impl Study {
    /// An exam on this course, for the same learner or the same room. A paper that was finished starts again.
    pub(crate) fn exam(&self, seed: u64) -> Result<Self> {
        Ok(self.open_exam(Paper::new(&self.course, seed)?, true))
    }

    /// The paper that was last begun with this seed, on whichever lessons, or else a new one on this course.
    ///
    /// One that was finished opens at its score.
    pub(crate) fn exam_as_saved(&self, seed: u64) -> Result<Self> {
        let saved = self.progress().and_then(|progress| progress.answer_sheets().iter().rfind(|it| it.seed == seed));
        let paper = saved.map_or_else(|| Paper::new(&self.course, seed), |sheet| sheet.paper(&self.course))?;
        Ok(self.open_exam(paper, false))
    }

    fn open_exam(&self, paper: Paper, may_retake: bool) -> Self {
        let mut exam = self.beside(paper.course());
        exam.paper = Some(paper.seed);
        exam.examined = paper.questions.iter().map(|question| Arc::clone(&question.lesson)).collect();
        let Some(progress) = self.progress() else { return exam };
        let sheet = AnswerSheet::blank(&paper);
        let is_finished = |saved: &AnswerSheet| saved.is_for_same_paper(&sheet) && saved.finished;
        let is_retake = may_retake && progress.answer_sheets().iter().any(is_finished);
        exam.sitting = Some(ExamAttempt { paper, sheet, is_retake });
        exam.follow_saved_answers();
        if let Some(ExamAttempt { sheet, .. }) = &exam.sitting {
            let next = sheet.responses.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
            // Only the learner finishes an exam, so after the last answer it stays on that question.
            exam.go_to_step(if sheet.finished { exam.examined.len() } else { next.min(exam.examined.len() - 1) });
        }
        exam
    }

    /// The paper's seed, if it is an exam.
    pub(crate) fn paper(&self) -> Option<u64> {
        self.paper
    }

    /// The seed of the paper that was begun last, unless it was finished.
    pub(crate) fn unfinished_exam(&self) -> Option<u64> {
        self.progress()?.answer_sheets().last().filter(|sheet| !sheet.finished).map(|sheet| sheet.seed)
    }

    /// `None` unless the last page of a learner's exam is open.
    pub(crate) fn exam_score(&self) -> Option<ExamScore> {
        self.sitting.as_ref().filter(|_| self.place.step >= self.step_count()).map(ExamAttempt::score)
    }

    /// What to say if an earlier attempt at this paper had another score, since only the first is kept.
    pub(crate) fn earlier_score(&self) -> Option<String> {
        let (sheet, now) = (&self.sitting.as_ref()?.sheet, self.exam_score()?.marks);
        let is_this_paper = |it: &&ExamResult| (it.seed, it.fingerprint) == (sheet.seed, Some(sheet.fingerprint));
        let first = self.progress()?.exams().iter().find(is_this_paper).filter(|it| it.marks != now)?.marks;
        Some(format!("Your progress keeps your first score on this paper: {} of {}.", first.right, first.asked))
    }

    /// The steps of the open lesson. The page that ends an exam is not one of them.
    pub(crate) fn step_count(&self) -> usize {
        if self.examined.is_empty() { self.lesson().steps.len() } else { self.examined.len() }
    }

    /// "3 of 10", or "finished" on the page that ends an exam.
    pub(crate) fn step_label(&self) -> String {
        match (self.place.step + 1, self.step_count()) {
            (step, steps) if step <= steps => format!("{step} of {steps}"),
            _ => "finished".to_owned(),
        }
    }

    /// What turning the page does from here.
    pub(crate) fn continue_label(&self) -> &'static str {
        match (self.course.kind(), (self.place.step + 1).cmp(&self.step_count())) {
            (_, std::cmp::Ordering::Less) => "Go on",
            (CourseKind::Exam, std::cmp::Ordering::Equal) => "Finish the exam",
            (CourseKind::Exam, _) => "Leave the exam",
            (CourseKind::Review, std::cmp::Ordering::Equal) => "Finish the review",
            (CourseKind::Review, _) => "Leave the review",
            (CourseKind::Puzzles, _) => "Finish the puzzle",
            (CourseKind::BuiltIn | CourseKind::Own, _) => "Finish the lesson",
        }
    }

    /// Whether a step can be opened directly. A score cannot, until its exam is finished.
    pub(super) fn can_open_step(&self, step: usize) -> bool {
        let is_finished = self.sitting.as_ref().is_some_and(|attempt| attempt.sheet.finished);
        step < if is_finished { self.lesson().steps.len() } else { self.step_count() }
    }

    /// A drawn question's code is written for a whole screen, and its answer shares that with a run.
    pub(super) fn with_optional_code(&self, page: Page) -> Page {
        Page { is_code_optional: !self.examined.is_empty() && page.scene.is_some(), ..page }
    }

    pub(super) fn score_page(&self) -> Option<Page> {
        let (score, page) = (self.exam_score()?, self.turn.page());
        let prose = score.table().then(&Prose::of(self.earlier_score().map(Phrase::plain))).then(&page.prose);
        Some(Page { feedback: Some(score.feedback()), prose, ..page })
    }

    /// Returns whether it counts.
    pub(super) fn note_exam_answer(&mut self) -> bool {
        let (Some(attempt), Some(response)) = (&mut self.sitting, response_in(&self.turn)) else { return false };
        let counts = attempt.sheet.note(self.place.step, response) && !attempt.is_retake;
        if counts {
            self.save_answers(None);
        }
        counts
    }

    pub(super) fn hand_in_at_the_end(&mut self) {
        let Some(score) = self.exam_score() else { return };
        if let Some(ExamAttempt { sheet, is_retake, .. }) = &mut self.sitting
            && !std::mem::replace(&mut sheet.finished, true)
            && !sheet.is_blank()
            && !*is_retake
        {
            let result = ExamResult { seed: sheet.seed, fingerprint: Some(sheet.fingerprint), marks: score.marks };
            let skipped: Vec<_> = (0..sheet.responses.len()).filter(|step| sheet.responses[*step].is_none()).collect();
            self.save_answers(Some(result));
            for step in skipped {
                self.note_for_review(step, Correctness::Wrong);
            }
        }
    }

    /// Shows the answers that the progress holds, which another tab or terminal may have given first.
    pub(super) fn follow_saved_answers(&mut self) {
        let (Audience::Learner(progress), Some(attempt)) = (&self.audience, &mut self.sitting) else { return };
        let saved = progress.answer_sheets().iter().find(|saved| saved.is_for_same_paper(&attempt.sheet));
        let Some(saved) = saved.filter(|_| !attempt.is_retake) else { return };
        attempt.sheet = AnswerSheet::blank(&attempt.paper);
        attempt.sheet.merge(saved);
        for (step, response) in attempt.sheet.responses.iter().enumerate() {
            let Some(response) = *response else { continue };
            let mut turn = Turn::new(&self.course.lessons()[0].steps[step]);
            turn.play(match response {
                Response::Answer(answer) => Move::Answer(Answer(answer)),
                Response::Shown => Move::ShowSolution,
            });
            if step == self.place.step {
                self.turn = turn;
            } else {
                self.left.insert(Bookmark { lesson: 0, step }, turn);
            }
        }
    }

    fn save_answers(&mut self, result: Option<ExamResult>) {
        let (Audience::Learner(progress), Some(attempt)) = (&mut self.audience, &self.sitting) else { return };
        progress.add_answers(&attempt.sheet);
        if let Some(result) = result {
            progress.add_exam(result);
        }
        self.has_unsaved_progress = true;
    }
}

fn response_in(turn: &Turn) -> Option<Response> {
    let Phase::Answered(answer) = turn.phase else { return None };
    Some(if turn.shown { Response::Shown } else { Response::Answer(answer.0) })
}
