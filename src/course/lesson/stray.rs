//! Finding what looks like a block and is not read as one, so that a learner would see its answers or miss it.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Tag, TagEnd};

use super::fence::{BlockKind, Fence};
use super::outline::Located;
use super::prose::is_comment;
use super::scene::{Scene, SceneView};
use crate::base::error::Error;
use crate::base::input::{Document, Node, Word, fold};
use crate::course::authoring::check::MAX_MISTAKES;
use crate::engine::scenario::{Count, Scenario};

/// A fence's marks, and what gets typed for them.
const MARKS: [char; 7] = ['`', '~', '\'', '"', '´', '‘', '’'];

/// Names that stand together in a block, and hardly anywhere else.
const TELLING_NAMES: [(BlockKind, [&str; 2]); 11] = [
    (BlockKind::Predict, ["answer", "replies"]),
    (BlockKind::Fix, ["open", "solution"]),
    (BlockKind::Fix, ["open", "survive"]),
    (BlockKind::Fix, ["open", "bounds"]),
    (BlockKind::Break, ["faults", "cause"]),
    (BlockKind::Break, ["faults", "solution"]),
    (BlockKind::Interleave, ["cause", "solution"]),
    (BlockKind::Reconcile, ["windows", "solution"]),
    (BlockKind::Reconcile, ["windows", "hints"]),
    (BlockKind::Watch, ["with", "until"]),
    (BlockKind::Lesson, ["id", "discuss"]),
];

const FENCE_ALONE: &str = "its fence must be three backticks, at the start of a line of its own";

struct Stray {
    span: Range<usize>,
    why: String,
}

/// An error for each, in the order of the file.
pub(super) fn find(document: &Document, events: &[Located]) -> Vec<Error> {
    let text = document.text.as_str();
    let mut strays = Vec::new();
    for (index, (event, span)) in events.iter().enumerate() {
        let source = &text[span.clone()];
        let code = || code_of(&events[index + 1..]);
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => match Fence::read(info) {
                Ok(Fence::Block(_)) | Err(_) => {}
                Ok(fence) => {
                    strays.extend(swallowed(text, span));
                    if fence == Fence::Code {
                        strays.extend(unmarked(&code(), span));
                    }
                }
            },
            Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)) => {
                strays.extend(openings(text, span, "it is indented: unindent it, or show it inside a longer fence"));
                strays.extend(unmarked(&code(), span));
            }
            Event::Start(Tag::HtmlBlock) if is_unclosed_comment(source) => {
                let why = "the comment above it is not closed: end that with -->";
                let hidden = openings(text, span, why);
                if hidden.is_empty() {
                    let why = "this comment is not closed: end it with -->".to_owned();
                    strays.push(Stray { span: span.clone(), why });
                }
                strays.extend(hidden);
            }
            Event::Start(Tag::HtmlBlock) if is_comment(source) => {}
            Event::Start(Tag::HtmlBlock) => {
                let why = "it is part of the HTML above it: close that, and leave a blank line";
                strays.extend(openings(text, span, why));
                strays.extend(unmarked_in_html(text, span));
                if !source.contains("<pre") {
                    strays.extend(headings(text, span, "## ", why));
                }
            }
            Event::Start(Tag::Paragraph | Tag::Table(_) | Tag::Heading { .. }) => {
                strays.extend(openings(text, span, FENCE_ALONE));
                strays.extend(unmarked(source, span));
                strays.extend(headings(text, span, "##\u{a0}", "it has a non-breaking space: use a plain one"));
            }
            // The text of a tight list's item is in no paragraph.
            Event::Start(Tag::Item) => {
                let words = events[index + 1..].iter().take_while(|(event, _)| is_inline(event));
                let end = words.map(|(_, words)| words.end).max().unwrap_or(span.start);
                strays.extend(openings(text, &(span.start..end), FENCE_ALONE));
            }
            _ => {}
        }
        if strays.len() >= MAX_MISTAKES {
            break;
        }
    }
    strays.into_iter().take(MAX_MISTAKES).map(|Stray { span, why }| document.error(span, why)).collect()
}

fn is_inline(event: &Event) -> bool {
    match event {
        Event::Start(tag) => matches!(tag, Tag::Emphasis | Tag::Strong | Tag::Link { .. } | Tag::Image { .. }),
        Event::End(tag) => *tag != TagEnd::Item,
        _ => true,
    }
}

/// The text of the code block that these events continue.
fn code_of(events: &[Located]) -> String {
    events.iter().map_while(|(event, _)| if let Event::Text(line) = event { Some(&**line) } else { None }).collect()
}

/// It runs to the end of the file, or to the end of a later comment.
fn is_unclosed_comment(html: &str) -> bool {
    let Some(comment) = html.trim_start().strip_prefix("<!") else { return false };
    comment.starts_with("--") && comment.split_once("-->").is_none_or(|(inside, _)| inside.contains("<!--"))
}

/// Each line of `span`, with its own.
fn lines<'a>(text: &'a str, span: &Range<usize>) -> impl Iterator<Item = (&'a str, Range<usize>)> + use<'a> {
    let mut start = span.start;
    text[span.clone()].split_inclusive('\n').map(move |line| {
        start += line.len();
        (line.trim_end(), start - line.len()..start)
    })
}

/// The lines of `span` that were meant to open a block.
fn openings(text: &str, span: &Range<usize>, cause: &str) -> Vec<Stray> {
    let found = lines(text, span).filter(|(line, _)| opens_block(line));
    found.map(|(_, span)| Stray { span, why: format!("this block is not read, because {cause}") }).collect()
}

/// The lines of `span` that were meant to start a step, whose text would run on from the step before.
fn headings(text: &str, span: &Range<usize>, start: &str, cause: &str) -> Vec<Stray> {
    let found = lines(text, span).filter(|(line, _)| line.starts_with(start));
    found.map(|(_, span)| Stray { span, why: format!("this heading is not read, because {cause}") }).collect()
}

/// Whether it ends as a block's opening fence does. A mention such as `toml fix` has a mark after it, and does not.
fn opens_block(line: &str) -> bool {
    let Some((before, info)) = line.rsplit_once(MARKS) else { return false };
    let info = fold(info).replace(['\u{a0}', '\u{200b}'], " ");
    let is_fence = before.ends_with("``") || before.ends_with("~~");
    match Fence::read(&info) {
        Ok(fence) => matches!(fence, Fence::Block(_)),
        Err(_) => is_fence && before.trim_start_matches([' ', '\t', '>', '`', '~']).is_empty(),
    }
}

/// Blocks inside a sample that was left open. One that is quoted on purpose has a longer or other fence around it.
fn swallowed(text: &str, sample: &Range<usize>) -> Vec<Stray> {
    let source = text[sample.clone()].trim();
    let after_fence = source.trim_start_matches(if source.starts_with('~') { '~' } else { '`' });
    let fence = &source[..source.len() - after_fence.len()];
    let is_closed = after_fence.ends_with(fence);
    let mut strays = openings(text, sample, "the sample above it is not closed: end that with its fence");
    strays.retain(|stray| stray.span.start > sample.start && (!is_closed || text[stray.span.clone()].contains(fence)));
    strays
}

/// Fences with no kind, which Markdown has taken for more HTML.
fn unmarked_in_html(text: &str, html: &Range<usize>) -> Vec<Stray> {
    let fences: Vec<_> = lines(text, html).filter(|(line, _)| line.trim_start().starts_with("```")).collect();
    let unread = fences.chunks(2).filter(|pair| !opens_block(pair[0].0)).filter_map(|pair| {
        let end = pair.get(1).map_or(html.end, |(_, closing)| closing.start);
        unmarked(&text[pair[0].1.end..end], &pair[0].1)
    });
    unread.collect()
}

fn unmarked(toml: &str, span: &Range<usize>) -> Option<Stray> {
    let kind = kind_by_fields(toml)?;
    let why = format!(
        "this has the fields of a block, and is not read as one: open it with ```toml {kind}, or with ```text to show it"
    );
    Some(Stray { span: span.clone(), why })
}

/// A sample of settings, such as `[client]` and `attempts = 3`, could be anybody's, and is no sign of a scenario.
fn kind_by_fields(toml: &str) -> Option<BlockKind> {
    if !toml.contains('=') {
        return None;
    }
    let document = Document::new("", toml);
    let table = Node::root(&document).ok()?;
    let entries = table.entries().ok()?;
    let get = |wanted: &str| entries.iter().find(|(name, _)| name == wanted).map(|(_, node)| node);
    let has = |name: &str| get(name).is_some();
    let item_has = |list: &str, wanted: &str| {
        let items = get(list).map(Node::items).unwrap_or_default();
        items.iter().flat_map(|item| item.entries().unwrap_or_default()).any(|(name, _)| name == wanted)
    };
    let is_word =
        |name: &str, is_known: fn(&str) -> bool| get(name).is_some_and(|it| it.text().is_ok_and(|it| is_known(&it)));

    if item_has("choices", "expect") || has("answer") && is_word("count", |word| Count::named(word).is_some()) {
        Some(BlockKind::Predict)
    } else if item_has("choices", "right") || item_has("choices", "reply") {
        Some(BlockKind::Ask)
    } else if item_has("tools", "answer") {
        Some(BlockKind::Sort)
    } else if let Some((kind, _)) = TELLING_NAMES.iter().find(|(_, names)| names.iter().all(|name| has(name))) {
        Some(*kind)
    } else if has("versus") || is_word("show", |word| SceneView::named(word).is_some()) || is_scene(&table) {
        Some(BlockKind::Watch)
    } else if item_has("script", "fault") || (has("operations") || has("noun")) && Scenario::read(&table).is_ok() {
        Some(BlockKind::Scenario)
    } else {
        None
    }
}

fn is_scene(table: &Node) -> bool {
    table.entries().is_ok_and(|entries| entries.iter().any(|(name, _)| name == "with" || name == "until"))
        && Scene::read_watch(table, &Scenario::default()).is_ok()
}
