//! Drawing a paper: which lessons, which kinds of question, and where each right answer stands.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use rand::SeedableRng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_chacha::ChaCha8Rng;

use super::compose::{Composer, Draft, Solution};
use super::topic::{Topic, Topics};
use super::{ExamQuestion, QuestionKind, step};
use crate::base::error::Result;
use crate::base::input::Set;
use crate::base::sort;
use crate::base::text::phrase::{Phrase, Tone};
use crate::course::lesson::prose::Prose;
use crate::course::lesson::question::{AnswerChoice, Form, LessonQuestion};
use crate::course::lesson::scene::{RunPoint, Scene, SceneView};
use crate::course::lesson::{Activity, Lesson};

/// The kinds that a paper has, where its lessons allow.
const KINDS: [QuestionKind; 10] = {
    use QuestionKind::{Break, Diagnose, Fix, Predict};
    [Predict, Predict, Predict, Predict, Diagnose, Diagnose, Break, Break, Fix, Fix]
};
/// No one thing typed is the answer more often than this, so always typing it scores 30% at best.
const MAX_ALIKE: usize = 3;
/// How often a topic is drawn on for one kind of question before it is passed over.
const DRAWS: usize = 24;

/// A paper that is being drawn.
struct PaperBuilder {
    random: ChaCha8Rng,
    first_number: usize,
    questions: Vec<ExamQuestion>,
    /// What each question is about, whatever its wording.
    asked: Vec<String>,
    /// How often each number, as it is typed, is the answer so far.
    answers: BTreeMap<u64, usize>,
}

pub(in crate::course) fn is_examined(lesson: &Lesson) -> bool {
    Topics::built_in().is_ok_and(|topics| !topics.on(lesson).is_empty())
}

/// One question, of any kind that the lesson can give, with this number in its heading.
pub(in crate::course) fn question_on(lesson: &Arc<Lesson>, seed: u64, number: usize) -> Result<Option<ExamQuestion>> {
    // Lessons that are missed in the same second get different draws.
    let mut builder = PaperBuilder::new(seed.wrapping_add(lesson.number.unwrap_or_default() as u64), number);
    let mut kinds = KINDS;
    kinds.shuffle(&mut builder.random);
    builder.ask_any(kinds.into_iter(), lesson, Topics::built_in()?)?;
    Ok(builder.questions.pop())
}

pub(super) fn questions(lessons: &[Arc<Lesson>], seed: u64) -> Result<Vec<ExamQuestion>> {
    let topics = Topics::built_in()?;
    let mut builder = PaperBuilder::new(seed, 1);
    let mut waiting = builder.in_turn(lessons.to_vec());
    let mut kinds = KINDS.to_vec();
    kinds.shuffle(&mut builder.random);
    // The lessons come in turn, and each takes the first kind still wanted that it can.
    let mut passed_over = 0;
    while !kinds.is_empty() && passed_over < waiting.len() * DRAWS {
        let Some(lesson) = waiting.pop_front() else { break };
        // Only once every lesson has been passed over will a kind do that the paper has enough of.
        let spare: &[_] = if passed_over < waiting.len() { &[] } else { &KINDS };
        match builder.ask_any(kinds.iter().chain(spare).copied(), &lesson, topics)? {
            Some(kind) => _ = kinds.remove(kinds.iter().position(|wanted| *wanted == kind).unwrap_or(0)),
            None => passed_over += 1,
        }
        waiting.push_back(lesson);
    }
    Ok(builder.questions)
}

impl PaperBuilder {
    fn new(seed: u64, first_number: usize) -> Self {
        let (questions, asked, answers) = Default::default();
        Self { random: ChaCha8Rng::seed_from_u64(seed), first_number, questions, asked, answers }
    }

    /// A lesson from each topic, then another from each, and so on.
    fn in_turn(&mut self, mut lessons: Vec<Arc<Lesson>>) -> VecDeque<Arc<Lesson>> {
        lessons.shuffle(&mut self.random);
        let earlier_in_topic =
            |position: usize| lessons[..position].iter().filter(|it| it.part == lessons[position].part).count();
        let mut order: Vec<_> = (0..lessons.len()).collect();
        sort::by_key(&mut order, |position| earlier_in_topic(*position));
        order.into_iter().map(|position| Arc::clone(&lessons[position])).collect()
    }

    /// Adds a question of the first of these kinds that the lesson can give, and says which.
    fn ask_any(
        &mut self,
        kinds: impl Iterator<Item = QuestionKind>,
        lesson: &Arc<Lesson>,
        topics: &Topics,
    ) -> Result<Option<QuestionKind>> {
        let topics = topics.on(lesson);
        let mut tried = Set::EMPTY;
        for kind in kinds {
            let fitting: Vec<&Topic> = topics.iter().copied().filter(|topic| topic.kinds.contains(kind)).collect();
            if tried.contains(kind) {
                continue;
            }
            tried = tried.with(kind);
            for _ in 0..DRAWS {
                let Some(topic) = fitting.choose(&mut self.random) else { break };
                let draft = Composer::new(topic, &mut self.random)?.compose(kind)?;
                if draft.is_some_and(|draft| self.admit(kind, lesson, draft)) {
                    return Ok(Some(kind));
                }
            }
        }
        Ok(None)
    }

    /// Returns false if the paper has this question already, or too many with its answer.
    fn admit(&mut self, kind: QuestionKind, lesson: &Arc<Lesson>, Draft { text, run, about, solution }: Draft) -> bool {
        let has_room = |answer: &u64| self.answers.get(answer).is_none_or(|times| *times < MAX_ALIKE);
        let form = match solution {
            _ if self.asked.contains(&about) => return false,
            Solution::Count(_, answer) if !has_room(&answer) => return false,
            Solution::Count(count, answer) => Form::Number {
                count,
                answer,
                replies: BTreeMap::new(),
                other: Phrase::plain("Follow each request in the run."),
            },
            Solution::Choice { right, mut wrong } => {
                let numbers: Vec<_> = (1..=wrong.len() as u64 + 1).filter(has_room).collect();
                let Some(number) = numbers.choose(&mut self.random) else { return false };
                wrong.shuffle(&mut self.random);
                let mut choices: Vec<AnswerChoice> = wrong;
                choices.insert(*number as usize - 1, *right);
                Form::Choice { choices, right: *number as usize - 1 }
            }
        };
        let scene = Scene { until: RunPoint::Start, ..Scene::whole(run, SceneView::Timelines) };
        // Beside the run there is room to repeat the end of a question that has no choices to quote.
        let reminder: Vec<_> = text.paragraphs().skip(1).map(ToString::to_string).collect();
        let reminder = matches!(form, Form::Number { .. }).then(|| Phrase::new(Tone::Faint, reminder.join(" ")));
        let pointer = Phrase::plain(format!("See lesson {}.", lesson.name()));
        let explanation = Prose::of(reminder.into_iter().chain([pointer]));
        let activity = Activity::Ask(LessonQuestion { scene: Some(scene), form });
        let step = Arc::new(step(
            format!("Question {}", self.first_number + self.questions.len()),
            text,
            activity,
            explanation,
        ));
        let question = ExamQuestion { kind, lesson: Arc::clone(lesson), step };
        *self.answers.entry(question.answer()).or_default() += 1;
        self.asked.push(about);
        self.questions.push(question);
        true
    }
}
