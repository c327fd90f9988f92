//! A page in sentences, with nothing drawn, so that a screen reader can say all of it.

use crate::app::{CourseApp, Intro, LessonState, Player};
use crate::base::error::Result;
use crate::base::text::phrase::{Phrase, Tone};
use crate::base::text::{counted, grouped, listed, quote};
use crate::course::{Challenge, Checklist, Dial, Glossary, GlossaryEntry, IntroStep, Page, Prompt, Prose, RunPoint};
use crate::engine::analysis::MatchResult;
use crate::engine::scenario::{Side, Span};
use crate::render::screen::course::{hanging, page_lines, prose_lines, spaced};
use crate::render::screen::narrated;
use crate::view::ledger::client_log;
use crate::view::{
    Chart, ChoiceCode, Crowd, Listing, Perspective, Program, RunView, TimelineView, board_tables, captions,
    design_sections,
};

pub(super) const WIDTH: usize = 80;
/// How many moments of a crowd's run are told.
const GLIMPSES: usize = 8;
/// How many matches of a search in the glossary are explained. The rest are only named.
const EXPLAINED_TERMS: usize = 3;

pub(crate) fn prompt(prompt: &Prompt) -> &'static str {
    match prompt {
        Prompt::Continue | Prompt::Watching => "\nPress Enter to go on. ",
        Prompt::Resume => "\nPress Enter to try again. ",
        Prompt::Schedule(_) => "\nType one move or several, or undo, or hint: ",
        Prompt::Number => "\nYour prediction, as a number: ",
        Prompt::Choice(_) => "\nYour answer, by its number: ",
        Prompt::Dials(_) => "\nType a setting's number and a value, or Enter to check, or hint: ",
    }
}

/// A step, on arriving at it. A question comes after the run that it asks about.
pub(crate) fn whole(page: &Page, run: Vec<Phrase>) -> Vec<Phrase> {
    let (text, question) = match page.prompt {
        Prompt::Number | Prompt::Choice(_) => page.prose.split_last(),
        _ => (page.prose.clone(), Prose::default()),
    };
    let goal = page.goal.iter().map(|line| Checklist::from(line.sentence())).collect();
    let text = page_lines(&Page { prose: text, goal, ..page.clone() }, WIDTH);
    spaced([
        text,
        code(page),
        handler(page),
        moves_since(page, 0),
        run,
        prose_lines(&question, WIDTH),
        options(&page.prompt),
    ])
}

/// Lines under a title.
pub(super) fn indented(title: &str, lines: impl IntoIterator<Item = Phrase>) -> Vec<Phrase> {
    [Phrase::plain(title)].into_iter().chain(lines.into_iter().map(|line| Phrase::blank(2).and(line))).collect()
}

/// The whole of a run.
pub(super) fn told(run: &RunView) -> Vec<Phrase> {
    let end = run.clock().steps();
    match run {
        RunView::Timelines(view) => [narrated(view, 1..=end - 1), counts(view, end)].concat(),
        RunView::Crowd(crowd) => glimpses(crowd, 0, end),
    }
}

/// A step of the first minute, whose run has ended.
pub(crate) fn intro(intro: &Intro) -> Vec<Phrase> {
    let step = intro.step();
    let code = intro.code().map(|code| {
        let remark = |line| if code.differs(line) { "  # the marked line" } else { "" };
        let lines = code.excerpt(IntroStep::CODE_LINES).into_iter();
        indented("The code:", lines.map(|line| code.lines[line].clone().then(Tone::Plain, remark(line))))
    });
    let heading = vec![Phrase::default(), Phrase::strong(format!("{}, step {}", IntroStep::TITLE, step.label()))];
    let [story, result] = [step.story(), step.result()].map(|prose| prose_lines(&prose, WIDTH));
    spaced([heading, story, code.unwrap_or_default(), told(intro.player().run()), result])
}

/// The best matches for `query` in full, and the names of the others. With no query, every term's name.
pub(crate) fn glossary(glossary: &Glossary, query: &str) -> Vec<Phrase> {
    let entries = glossary.search(query);
    let sentence = |text: String| prose_lines(&Prose::of([Phrase::plain(text)]), WIDTH);
    let names = |entries: &[&GlossaryEntry]| listed(entries.iter().map(|entry| &entry.term.name), "and");
    if query.is_empty() {
        return sentence(format!("The terms are {}. To learn one, type glossary and its name.", names(&entries)));
    }
    if entries.is_empty() {
        return sentence(format!("No term matches {}. Type glossary to list them all.", quote(query)));
    }
    let (best, others) = entries.split_at(entries.len().min(EXPLAINED_TERMS));
    let explained = best.iter().map(|entry| entry.paragraph());
    let others = (!others.is_empty()).then(|| Phrase::plain(format!("Other matches: {}.", names(others))));
    prose_lines(&Prose::of(explained.chain(others)), WIDTH)
}

/// The run that settles a prediction, and only then the answer.
pub(crate) fn settlement(page: &Page, run: Vec<Phrase>) -> Vec<Phrase> {
    spaced([run, page_lines(page, WIDTH)])
}

/// What came of any other answer, a check or a hint.
pub(crate) fn outcome(page: &Page, run: Vec<Phrase>) -> Vec<Phrase> {
    let page = Page { goal: Vec::new(), ..page.clone() };
    let is_news = page.scene.as_ref().is_some_and(|scene| scene.from != RunPoint::End || scene.window.is_some());
    spaced([page_lines(&page, WIDTH), if is_news { run } else { Vec::new() }])
}

/// A line for each dial of the solution, if the feedback does not list them: it does so only beside a run.
pub(crate) fn unlisted_solution(challenge: &Challenge) -> Result<Vec<Phrase>> {
    let Challenge { rules, solution, .. } = challenge;
    if rules.scene(solution, None)?.is_some() {
        return Ok(Vec::new());
    }
    let line = |dial: &Dial| Phrase::plain(format!("{}: {}.", dial.label, dial.value()));
    Ok(rules.dials(solution)?.iter().map(line).chain([Phrase::default()]).collect())
}

/// The workers' moves since `before`, and what has come of them.
pub(crate) fn scheduling(page: &Page, before: &Page) -> Vec<Phrase> {
    let histories = page.board.iter().zip(&before.board).flat_map(|(now, then)| now.history.iter().zip(&then.history));
    let told = histories.take_while(|(now, then)| now == then).count();
    let news = if page.feedback.is_some() { outcome(page, Vec::new()) } else { Vec::new() };
    spaced([moves_since(page, told), news, options(&page.prompt)])
}

fn handler(page: &Page) -> Vec<Phrase> {
    let Some(board) = &page.board else { return Vec::new() };
    let lines = board.workers[0].lines.iter().map(|line| Phrase::new(Tone::Code, &line.code));
    indented("Workers a and b each run this code. A move runs one worker's next line.", lines)
}

fn moves_since(page: &Page, told: usize) -> Vec<Phrase> {
    let Some(board) = &page.board else { return Vec::new() };
    let moves = board.history.iter().zip(1..).skip(told).map(|(what, number)| format!("Move {number}. {what}"));
    let tables: Vec<_> = board_tables(board).iter().map(|table| table.in_words().to_string()).collect();
    let standing =
        format!("After {}: stored {}. {}", counted(board.history.len(), "move"), board.stored, tables.join(" "));
    moves.chain([standing]).map(Phrase::plain).collect()
}

/// The dials that are not as they were `before`, and the code if it has changed.
pub(crate) fn adjustment(page: &Page, before: &Page) -> Vec<Phrase> {
    let old = options(&before.prompt);
    let mut changed = options(&page.prompt);
    changed.retain(|line| !old.contains(line));
    if changed.is_empty() {
        changed.push(Phrase::plain("It has that value already."));
    }
    let whole = Some(code(page)).filter(|lines| page.design.is_none() && *lines != code(before));
    spaced([changed, whole.unwrap_or_else(|| choices(page, before))])
}

/// The code that each dial makes, if it has been turned since `before`.
fn choices(page: &Page, before: &Page) -> Vec<Phrase> {
    let (Prompt::Dials(dials), Prompt::Dials(old), Some(scene)) = (&page.prompt, &before.prompt, &page.scene) else {
        return Vec::new();
    };
    let turned = dials.iter().filter(|dial| !old.contains(dial));
    spaced(turned.filter_map(|dial| ChoiceCode::of(dial, &scene.scenarios.a)).map(|choice| {
        let has_code = |line: &usize| choice.code.differs(*line) || choice.option_at(*line).is_none();
        let lines = choice.excerpt().into_iter().filter(has_code);
        indented(&format!("The code for {}:", choice.code.name), lines.map(|line| choice.code.lines[line].clone()))
    }))
}

fn options(prompt: &Prompt) -> Vec<Phrase> {
    let number = |index: usize| Phrase::new(Tone::Strong, format!("{}. ", index + 1));
    match prompt {
        Prompt::Choice(choices) => {
            choices.iter().enumerate().flat_map(|(index, text)| hanging(number(index), text, WIDTH)).collect()
        }
        Prompt::Dials(dials) => {
            dials.iter().enumerate().map(|(index, dial)| number(index).and(setting(dial))).collect()
        }
        Prompt::Schedule(moves) => vec![Phrase::plain(format!("The next move can be {}.", listed(moves, "or")))],
        Prompt::Continue | Prompt::Watching | Prompt::Resume | Prompt::Number => Vec::new(),
    }
}

fn setting(dial: &Dial) -> Phrase {
    let others = dial.options.iter().enumerate().filter(|(index, _)| *index != dial.chosen);
    let others = listed(others.map(|(_, option)| option.value()), "or");
    let note = if dial.note.is_empty() { String::new() } else { format!(" ({})", dial.note) };
    let setting = Phrase::plain(format!("{}{note}: ", dial.label)).then(Tone::Strong, dial.value());
    setting.then(Tone::Plain, format!(". It can be {others}."))
}

fn code(page: &Page) -> Vec<Phrase> {
    if let Some(design) = &page.design {
        return spaced(design_sections(design).map(|(title, lines)| indented(&format!("{title}:"), lines)));
    }
    let Some((scene, program)) = page.scene.as_ref().and_then(|scene| Some((scene, Program::of(scene)?))) else {
        return Vec::new();
    };
    let listings = scene.scenarios.as_ref().map(|scenario| Listing::new(program, scenario));
    let differ = listings.b.as_ref().is_some_and(|b| !b.lines().eq(listings.a.lines()));
    spaced(listings.iter().take(if differ { 2 } else { 1 }).map(|(side, listing)| {
        let title = if differ { format!("The code of side {side}:") } else { "The code:".to_owned() };
        indented(&title, listing.lines().cloned())
    }))
}

/// The page's run, or why there is none.
pub(crate) fn run(course: &CourseApp, lesson: &LessonState) -> Vec<Phrase> {
    let Some(scene) = &lesson.page().scene else { return Vec::new() };
    let Some(run) = lesson.player().map(Player::run) else {
        return course.notice().map(|notice| Phrase::plain(&notice.text)).into_iter().collect();
    };
    let [from, until] = [scene.from, scene.until].map(|cue| run.clock().at_point(cue).step);
    let title = match (scene.from, scene.until) {
        (_, RunPoint::Start) => return Vec::new(),
        _ if scene.window.is_some() => "The ledger:",
        _ if Perspective::of(scene) == Perspective::Client => "The client's log:",
        (RunPoint::Start, RunPoint::End) => "The run:",
        (RunPoint::Start, _) => "The run so far:",
        _ => "The run continues:",
    };
    let mut lines = vec![Phrase::plain(title)];
    let names = captions(scene.scenarios.as_ref());
    if names.b.as_ref().is_some_and(|b| *b != names.a) {
        lines.extend(names.iter().map(|(side, name)| Phrase::plain(format!("  Side {side}: {name}."))));
    }
    lines.extend(match (run, scene.window) {
        (RunView::Timelines(view), Some(window)) => ledger(view, window),
        // The bare lines, since a sentence about them would answer the question.
        (RunView::Timelines(view), None) if Perspective::of(scene) == Perspective::Client => {
            client_log(view.side(Side::A), view.beats_shown(Side::A, until))
        }
        (RunView::Timelines(view), None) => {
            [narrated(view, (from + 1).min(until)..=until), counts(view, until)].concat()
        }
        (RunView::Crowd(crowd), _) => glimpses(crowd, from, until),
    });
    lines.into_iter().map(Phrase::trimmed).collect()
}

fn counts(view: &TimelineView, step: usize) -> Vec<Phrase> {
    let line = |(side, _): (Side, _)| {
        let score = view.score(side, view.clock().after(step));
        let stored = score.stored.map_or_else(|| "not visible to the client".to_owned(), grouped);
        let emails = score.emails.map(|emails| format!("  emails {emails}")).unwrap_or_default();
        let name = if view.sides().is_pair() { format!("Side {side}") } else { "Counts".to_owned() };
        let result = score.result.as_ref().map_or_else(|| format!("stored {stored}"), |result| result.to_lowercase());
        let counts = format!("{}  {result}{emails}", score.account().within(WIDTH));
        let counts = Phrase::plain(format!("{name}: {}.", counts.replace("  ", "; ").replace('…', "nothing yet")));
        let tables = if view.is_about_its_tables() { view.tables(side, view.clock().after(step)) } else { Vec::new() };
        let tables = tables.iter().flat_map(|table| hanging(Phrase::blank(2), &table.in_words(), WIDTH));
        [counts].into_iter().chain(tables).collect::<Vec<_>>()
    };
    view.sides().iter().flat_map(line).collect()
}

fn ledger(view: &TimelineView, window: Span) -> Vec<Phrase> {
    let side_view = view.side(Side::A);
    let entries = side_view.stored_tasks(side_view.beats().len()).entries.into_iter().map(|entry| {
        let judgement = match entry.judge(window) {
            MatchResult::Kept => "intended",
            MatchResult::Caught => "a duplicate, found",
            MatchResult::Missed => "a duplicate, missed",
            MatchResult::Accused => "intended, but wrongly flagged",
        };
        Phrase::plain(format!("  At {}, {}: {judgement}.", entry.at.elapsed().spoken(), entry.title))
    });
    entries.collect()
}

/// A few of the moments at which something happens, and the last.
fn glimpses(crowd: &Crowd, from: usize, until: usize) -> Vec<Phrase> {
    let mut lines = Vec::new();
    for (side, series) in crowd.sides().iter() {
        let busy: Vec<_> = (from + 1..until).filter(|step| series.bins()[step - 1].requests() > 0).collect();
        let name = if crowd.sides().is_pair() { format!("{side} ") } else { String::new() };
        for step in busy.iter().step_by(busy.len().div_ceil(GLIMPSES).max(1)).chain([&until]) {
            let time =
                Phrase::new(Tone::Faint, format!("{:>8}  {name}", crowd.clock().after(*step).now.elapsed().spoken()));
            lines.extend(hanging(time, &Phrase::plain(crowd.narration(side, *step)), WIDTH));
        }
        let latency = series.latency(until).within(WIDTH).to_string().replace("  ", " ");
        let lead = if crowd.sides().is_pair() { format!("Side {side}") } else { "Times".to_owned() };
        lines.push(Phrase::plain(format!("{lead}: {latency}.")));
        let charts = crowd.charts(until, 1);
        lines.extend(charts.get(side).iter().filter_map(Chart::in_words).map(|words| Phrase::blank(2).and(words)));
    }
    lines
}
