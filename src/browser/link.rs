//! What follows the `#` in an address: `/learn/race?step=2`, or `/play/race?store.receipts=atomic&step=4`.

use crate::app::{Destination, Experiment, MainPane, Model, Motion, PlayerCommand, Sandbox};
use crate::base::error::{Error, Result};
use crate::base::input::{Document, SizeLimit, Word, words};
use crate::course::{CourseKind, Study};
use crate::engine::scenario::share;
use crate::engine::scenario::syntax::{AnySpan, Syntax, whole_number};
use crate::engine::scenario::{
    self, Assignment, MAX_OPERATIONS, OperationId, Place, Scenario, ScopedSetting, ScriptLine, Side, Sides, Source,
    Span, builtin,
};
use crate::view::Perspective;

const LIMIT: SizeLimit = SizeLimit { of: "a link", mebibytes: 1 };

/// The `step` of a run that is playing.
const PLAYING: &str = "playing";

words! {
    /// The side that is selected.
    enum Letter as "side" {
        A = "a",
        B = "b",
    }
}

words! {
    /// Whose account of a run is in view.
    enum View as "view" {
        Whole = "whole",
        ClientLog = "client-log",
    }
}

/// A sandbox's scenarios, a place in their run, and a way to look at it.
pub(super) struct Moment {
    source: Source,
    scenarios: Sides<Scenario>,
    operation: Option<OperationId>,
    side: Side,
    view: View,
    /// With the window of its reconciliation job.
    ledger: Option<Span>,
    /// With none, it plays from the start.
    step: Option<usize>,
}

/// A link as it was before a sentence or a page's source took it in. One that was cut short is refused.
pub(super) fn as_written(pasted: &str) -> Result<String> {
    LIMIT.admit("that link", pasted.len())?;
    let link = pasted.trim_end_matches("%20").trim_end_matches(['.', ',', ';', ':', '!', ')', ']']);
    let link = link.replace("&amp;", "&");
    let has = |name: &str| link.split(['?', '&']).any(|pair| pair.starts_with(name));
    // The first half of a scenario file is often another scenario.
    if (has("scenario=") || has("b=")) && !has("step=") {
        return Err(Error::new("That link has been cut short: one that holds a scenario ends with a `step`."));
    }
    Ok(link)
}

/// The parts of a link's path, and its query.
pub(super) fn split(link: &str) -> (Vec<&str>, &str) {
    let (path, query) = link.split_once('?').unwrap_or((link, ""));
    (path.split('/').filter(|part| !part.is_empty()).collect(), query)
}

pub(super) fn value(query: &str, name: &str) -> Option<String> {
    form_urlencoded::parse(query.as_bytes()).find(|(key, _)| key == name).map(|(_, value)| value.into_owned())
}

/// A number from 1 in a query, as a position from 0.
pub(super) fn position(query: &str, name: &str) -> Result<Option<usize>> {
    let Some(number) = value(query, name) else { return Ok(None) };
    Ok(Some(whole_number(&number, 1, u32::MAX.into()).map_err(|error| error.during(name))? as usize - 1))
}

impl Moment {
    /// `None` for a link to anything else.
    ///
    /// Each pair changes what the earlier ones made. Side B's are taken last, since it starts as a copy of A.
    pub(super) fn parse(link: &str) -> Result<Option<Self>> {
        let (path, query) = split(link);
        let source = match path[..] {
            ["play"] => Source::builtin(builtin::PLAYGROUND),
            ["play", name] => Source::named(name)?,
            _ => return Ok(None),
        };
        let scenarios = Sides::one(source.scenario.clone());
        let mut moment =
            Self { source, scenarios, operation: None, side: Side::A, view: View::Whole, ledger: None, step: None };
        let (of_b, of_both): (Vec<_>, Vec<_>) =
            form_urlencoded::parse(query.as_bytes()).partition(|(name, _)| name == "b" || name.starts_with("b."));
        for (name, value) in of_both.into_iter().chain(of_b) {
            moment.change(&name, &value).map_err(|error| error.during("in that link"))?;
        }
        Ok(Some(moment))
    }

    fn change(&mut self, name: &str, value: &str) -> Result<()> {
        let Sides { a, b } = &mut self.scenarios;
        let scenario = || {
            scenario::FILE_LIMIT.admit("its scenario", value.len())?;
            Scenario::parse(&Document::from_text("scenario", value)?)
        };
        match (name, name.split_once('.')) {
            ("scenario", _) => {
                *a = scenario()?;
                self.source = Source::nowhere(a.clone());
            }
            ("b", _) => *b = Some(scenario()?),
            ("seed", _) => a.reseed(Scenario::parse_seed(value)?),
            ("side", _) => self.side = if Letter::parse(value)? == Letter::B { Side::B } else { Side::A },
            ("view", _) => self.view = View::parse(value)?,
            ("ledger", _) => self.ledger = Some(AnySpan.parse(value)?),
            ("step", _) if value == PLAYING => self.step = None,
            ("step", _) => self.step = Some(whole_number(value, 0, u32::MAX.into())? as usize),
            ("operation", _) => {
                self.operation = Some(OperationId::numbered(whole_number(value, 1, MAX_OPERATIONS.into())? as u32));
            }
            (_, Some(("fault", target))) => a.place(ScriptLine::parse(&format!("{target}={value}"))?)?,
            (_, Some(("b", name))) => {
                b.get_or_insert_with(|| a.clone()).set(&ScopedSetting::named(name)?.assign(value)?);
            }
            _ => a.set(&ScopedSetting::named(name)?.assign(value)?),
        }
        Ok(())
    }

    pub(super) fn open(self, motion: Motion) -> Result<Experiment> {
        let scenarios = self.scenarios.try_map(Scenario::with_any_program_needed)?;
        let mut experiment = Experiment::simulate(self.source, scenarios, motion)?;
        let player = &mut experiment.player;
        player.apply(PlayerCommand::Select(self.side));
        if let Some(operation) = self.operation {
            player.open_operation(operation)?;
        }
        if self.view == View::ClientLog {
            player.apply(PlayerCommand::OtherPerspective);
        }
        if let Some(window) = self.ledger {
            player.open_ledger(window);
        }
        player.apply(self.step.map_or(opening(motion), PlayerCommand::GoToStep));
        Ok(experiment)
    }
}

/// How a run is first shown: playing, unless the reader wants no motion.
pub(super) fn opening(motion: Motion) -> PlayerCommand {
    match motion {
        Motion::Animated => PlayerCommand::Play,
        Motion::Still => PlayerCommand::End,
    }
}

/// The link that opens what is in view.
pub(super) fn of(model: Model) -> String {
    match model {
        Model::Home(course) => to(course.study(), home_of(course.study())),
        Model::Intro(intro) => format!("/intro?step={}", intro.step() as usize + 1),
        Model::Lesson(course, _) => to_step(course.study()),
        Model::Exercise(course, exercise) => to(course.study(), Destination::Exercise(exercise.position)),
        Model::Sandbox(sandbox) => to_moment(sandbox),
    }
}

pub(super) fn to_glossary(search: &str) -> String {
    match search {
        "" => "/glossary".to_owned(),
        _ => format!("/glossary?search={}", form_urlencoded::byte_serialize(search.as_bytes()).collect::<String>()),
    }
}

fn to_step(study: &Study) -> String {
    let number = study.place().step + 1;
    match study.paper() {
        // A paper that is finished opens at its score.
        Some(seed) if number > study.step_count() => format!("/exam/{seed}"),
        Some(seed) => format!("/exam/{seed}?question={number}"),
        // It opens at the first question that is still due.
        None if home_of(study) == Destination::Review => to(study, Destination::Review),
        None => format!("{}?step={number}", to(study, Destination::Lesson(study.place().lesson))),
    }
}

fn home_of(study: &Study) -> Destination {
    match study.course().kind() {
        CourseKind::BuiltIn | CourseKind::Own => Destination::Course,
        CourseKind::Exam => Destination::Exam,
        CourseKind::Review => Destination::Review,
        CourseKind::Puzzles => Destination::Puzzles,
    }
}

pub(super) fn to(study: &Study, destination: Destination) -> String {
    let position = match destination {
        Destination::Intro => return "/intro".to_owned(),
        Destination::Sandbox => return "/play".to_owned(),
        Destination::Course => return "/".to_owned(),
        Destination::Puzzles => return "/puzzles".to_owned(),
        Destination::Review => return "/review".to_owned(),
        Destination::Exam => return "/exam".to_owned(),
        Destination::Exercises => return "/exercises".to_owned(),
        Destination::Exercise(position) => return format!("/exercises/{}", study.exercises()[position].name()),
        Destination::Continue => return to(study, study.next_unit().into()),
        Destination::Lesson(position) => position,
    };
    let lesson = &study.course().lessons()[position];
    let folder = if home_of(study) == Destination::Puzzles { "puzzles" } else { "learn" };
    match lesson.number {
        // A team's lesson may have the id of a built-in one.
        Some(number) if study.course().find(&lesson.id).ok() != Some(position) => format!("/{folder}/{number}"),
        _ => format!("/{folder}/{}", lesson.id),
    }
}

fn to_moment(sandbox: &Sandbox) -> String {
    let (source, Sides { a, b }) = (sandbox.experiment().source(), sandbox.experiment().scenarios());
    let mut query = form_urlencoded::Serializer::new(String::new());
    let path = match (&source.place, share::edits(source, a)) {
        (Place::Builtin(name), Some(changes)) => {
            query.extend_pairs(changes.seed.map(|seed| ("seed", seed.to_string())));
            query.extend_pairs(changes.settings.iter().map(|change| (change.scoped().to_string(), change.value())));
            for line in changes.faults.iter().map(ScriptLine::to_string) {
                query.extend_pairs(line.split_once('=').map(|(target, fault)| (format!("fault.{target}"), fault)));
            }
            format!("/play/{name}")
        }
        _ => {
            query.append_pair("scenario", &a.to_toml());
            "/play".to_owned()
        }
    };
    if let Some(b) = b {
        let differences: Vec<Assignment> = share::differences(a, b);
        if a.script == b.script && a.seed == b.seed && a.operations == b.operations && a.steps == b.steps {
            query.extend_pairs(differences.iter().map(|change| (format!("b.{}", change.scoped()), change.value())));
        } else {
            query.append_pair("b", &b.to_toml());
        }
    }
    let player = sandbox.player();
    query.extend_pairs(player.operation().map(|operation| ("operation", operation.to_string())));
    query.extend_pairs((player.side() == Side::B).then_some(("side", Letter::B.name())));
    query.extend_pairs((player.perspective() == Perspective::Client).then_some(("view", View::ClientLog.name())));
    if let MainPane::Ledger(window) = player.pane() {
        query.append_pair("ledger", &window.to_string());
    }
    // The address stays the same while a run plays, because browsers limit how often it may change.
    let step = if player.is_playing() { PLAYING.to_owned() } else { player.position().step.to_string() };
    format!("{path}?{}", query.append_pair("step", &step).finish())
}
