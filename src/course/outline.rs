//! Cutting a lesson's Markdown at its headings and its `toml` blocks.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Options, Parser, Tag};

use crate::error::Result;
use crate::input::{Document, Word, fold, words};
use crate::text::escape;

words! {
    /// The word after `toml` on a block's opening fence.
    pub(crate) enum BlockKind as "block" {
        Lesson = "lesson",
        Scenario = "scenario",
        Watch = "watch",
        Predict = "predict",
        Ask = "ask",
        Break = "break",
        Fix = "fix",
        Sort = "sort",
        Reconcile = "reconcile",
    }
}

/// A heading and all that follows it, up to the next.
#[derive(Debug)]
pub(crate) struct Section {
    pub level: HeadingLevel,
    pub heading: String,
    pub span: Range<usize>,
    pub pieces: Vec<Piece>,
}

#[derive(Debug)]
pub(crate) enum Piece {
    Prose(Range<usize>),
    Block(TomlBlock),
}

#[derive(Debug)]
pub(crate) struct TomlBlock {
    pub kind: BlockKind,
    /// From its opening fence.
    pub span: Range<usize>,
    pub contents: Range<usize>,
}

pub(crate) fn sections(document: &Document) -> Result<Vec<Section>> {
    let mut sections: Vec<Section> = Vec::new();
    let mut events = Parser::new_ext(&document.text, Options::ENABLE_TABLES).into_offset_iter().peekable();
    while let Some((event, span)) = events.next() {
        let inside: Vec<_> = std::iter::from_fn(|| events.next_if(|(_, inner)| inner.start < span.end)).collect();
        let piece = match event {
            Event::Start(Tag::Heading { level: level @ (HeadingLevel::H1 | HeadingLevel::H2), .. }) => {
                let heading = escape(&words_of(&inside).map(|(words, _)| words).collect::<String>()).into_owned();
                sections.push(Section { level, heading, span, pieces: Vec::new() });
                continue;
            }
            Event::Start(Tag::HtmlBlock) if is_comment(&document.text[span.clone()]) => continue,
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                match block_kind(&info).map_err(|error| document.error(span.clone(), error))? {
                    Some(kind) => {
                        let lines = words_of(&inside).map(|(_, line)| line.clone());
                        let contents = lines.reduce(|first, last| first.start..last.end);
                        Piece::Block(TomlBlock { kind, contents: contents.unwrap_or(span.start..span.start), span })
                    }
                    None => Piece::Prose(span),
                }
            }
            _ if let Some((_, nested)) = inside.iter().find(|(event, _)| opens_block(event)) => {
                return Err(document.error(nested.clone(), "this block is inside a list or a quote: unindent it"));
            }
            _ => Piece::Prose(span),
        };
        match (sections.last_mut(), piece) {
            (Some(section), piece) => section.pieces.push(piece),
            (None, Piece::Prose(span) | Piece::Block(TomlBlock { span, .. })) => {
                return Err(document.syntax_error(span, "a lesson starts with its title, as in `# The double charge`"));
            }
        }
    }
    Ok(sections)
}

fn words_of<'a>(events: &'a [(Event, Range<usize>)]) -> impl Iterator<Item = (&'a str, &'a Range<usize>)> {
    events.iter().filter_map(|(event, span)| match event {
        Event::Text(words) | Event::Code(words) | Event::InlineHtml(words) => Some((&**words, span)),
        _ => None,
    })
}

fn opens_block(event: &Event) -> bool {
    matches!(event, Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) if !matches!(block_kind(info), Ok(None)))
}

fn is_comment(html: &str) -> bool {
    html.trim_start().starts_with("<!--") && html.trim_end().ends_with("-->")
}

/// `None` for a sample of code. A fence that is nearly a block is an error, or its answers would be shown as a sample.
fn block_kind(info: &str) -> Result<Option<BlockKind>> {
    let info = fold(info);
    let words: Vec<_> = info.split([' ', '\t', ',', ':', '-']).filter(|word| !word.is_empty()).collect();
    match (words.as_slice(), words.iter().find_map(|word| BlockKind::parse(word).ok())) {
        (["toml", kind], _) => BlockKind::parse(kind).map(Some),
        (_, Some(kind)) => Err(crate::error::Error::new(format!("open this block with ```toml {kind}"))),
        (_, None) => Ok(None),
    }
}
