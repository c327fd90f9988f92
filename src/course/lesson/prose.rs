//! The part of Markdown that a lesson may use, with every character safe to show.

use std::collections::BTreeSet;

use pulldown_cmark::{BrokenLink, BrokenLinkCallback, Event, Options, Parser, Tag, TagEnd};

use crate::base::sort;
use crate::base::text::escape;
use crate::base::text::phrase::{Phrase, Tone};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Prose(pub Vec<Block>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Block {
    Paragraph(Phrase),
    List(Vec<Phrase>),
    Code(Vec<String>),
    /// The first row is the heading.
    Table(Vec<Vec<Phrase>>),
}

/// The labels that a lesson defines, as in `[1]: https://…`, for the Markdown inside its blocks.
#[derive(Debug, Default)]
pub(crate) struct Links(BTreeSet<String>);

impl Links {
    pub(super) fn parser<'a>(&'a self, markdown: &'a str) -> Parser<'a, impl BrokenLinkCallback<'a>> {
        let resolve =
            |link: BrokenLink| self.0.contains(&link.reference.to_lowercase()).then(|| ("".into(), "".into()));
        Parser::new_with_broken_link_callback(markdown, Options::ENABLE_TABLES, Some(resolve))
    }
}

impl<'a> FromIterator<&'a str> for Links {
    fn from_iter<I: IntoIterator<Item = &'a str>>(labels: I) -> Self {
        Self(sort::collect_unsorted(labels.into_iter().map(str::to_lowercase)))
    }
}

/// A link or an image leaves its words, and HTML is shown as typed: a lesson fetches nothing.
impl<'a> FromIterator<Event<'a>> for Prose {
    fn from_iter<I: IntoIterator<Item = Event<'a>>>(events: I) -> Self {
        let mut reader = Reader::default();
        events.into_iter().for_each(|event| reader.take(event));
        Self(reader.blocks)
    }
}

impl Prose {
    pub(crate) fn parse(markdown: &str) -> Self {
        Self::read(markdown, &Links::default())
    }

    pub(crate) fn read(markdown: &str, links: &Links) -> Self {
        links.parser(markdown).collect()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// These paragraphs, in order.
    pub(crate) fn of(paragraphs: impl IntoIterator<Item = Phrase>) -> Self {
        Self(paragraphs.into_iter().map(Block::Paragraph).collect())
    }

    pub(crate) fn then(mut self, more: &Self) -> Self {
        self.0.extend_from_slice(&more.0);
        self
    }

    pub(crate) fn paragraphs(&self) -> impl Iterator<Item = &Phrase> {
        self.0.iter().filter_map(|block| if let Block::Paragraph(text) = block { Some(text) } else { None })
    }

    pub(crate) fn code_samples(&self) -> Self {
        Self(self.0.iter().filter(|block| matches!(block, Block::Code(_))).cloned().collect())
    }

    /// All but its last block, and that block. A question's text ends with the question.
    pub(crate) fn split_last(&self) -> (Self, Self) {
        let (lead, last) = self.0.split_at(self.0.len().saturating_sub(1));
        (Self(lead.to_vec()), Self(last.to_vec()))
    }
}

/// Markdown that is meant as one paragraph.
pub(crate) fn paragraph(markdown: &str, links: &Links) -> Phrase {
    // The word joiner keeps "1." or "- " at the start from opening a list.
    const GUARD: char = '\u{2060}';
    let line = markdown.split_whitespace().collect::<Vec<_>>().join(" ");
    let guarded = if line.starts_with(['*', '_', '`']) { line.clone() } else { format!("{GUARD}{line}") };
    match Prose::read(&guarded, links).0.pop() {
        Some(Block::Paragraph(text)) => {
            text.parts().fold(Phrase::default(), |phrase, (tone, words)| phrase.then(tone, words.replace(GUARD, "")))
        }
        _ => Phrase::plain(line),
    }
}

pub(super) fn is_comment(html: &str) -> bool {
    without_comments(html).trim().is_empty()
}

fn without_comments(mut html: &str) -> String {
    let mut shown = String::new();
    // The search for the end starts inside the opening, since `<!-->` is a whole comment.
    while let Some(start) = html.find("<!--")
        && let Some((_, rest)) = html[start + "<!".len()..].split_once("-->")
    {
        shown += &html[..start];
        html = rest;
    }
    shown + html
}

#[derive(Default)]
struct Reader {
    blocks: Vec<Block>,
    text: Phrase,
    code: Option<String>,
    /// The lines so far of a block of HTML.
    html: String,
    emphasis: usize,
    /// For each list that is open, its next number. Nested lists are flattened.
    lists: Vec<Option<u64>>,
}

impl Reader {
    fn take(&mut self, event: Event) {
        match event {
            Event::Start(Tag::Strong | Tag::Emphasis | Tag::Heading { .. }) => self.emphasis += 1,
            Event::End(TagEnd::Strong | TagEnd::Emphasis) => self.emphasis -= 1,
            Event::End(TagEnd::Heading(_)) => {
                self.emphasis -= 1;
                self.finish_text();
            }
            Event::Start(Tag::List(first_number)) => {
                self.finish_text();
                self.lists.push(first_number);
            }
            Event::End(TagEnd::List(_)) => drop(self.lists.pop()),
            // A numbered item is a paragraph that starts with its number.
            Event::Start(Tag::Item) if let Some(Some(number)) = self.lists.last_mut() => {
                self.text.push(Tone::Plain, format!("{number}. "));
                *number += 1;
            }
            Event::End(TagEnd::Paragraph | TagEnd::Item) => self.finish_text(),
            Event::End(TagEnd::HtmlBlock) => {
                let shown = without_comments(&std::mem::take(&mut self.html)).replace(['\r', '\n'], " ");
                self.say(shown.trim());
                self.finish_text();
            }
            Event::Start(Tag::CodeBlock(_)) => {
                self.finish_text();
                self.code = Some(String::new());
            }
            Event::End(TagEnd::CodeBlock) => {
                let code = self.code.take().unwrap_or_default().replace('\t', "    ");
                self.blocks.push(Block::Code(code.lines().map(|line| escape(line).into_owned()).collect()));
            }
            Event::Start(Tag::Table(_)) => self.blocks.push(Block::Table(Vec::new())),
            Event::Start(Tag::TableHead | Tag::TableRow) => {
                if let Some(Block::Table(rows)) = self.blocks.last_mut() {
                    rows.push(Vec::new());
                }
            }
            Event::End(TagEnd::TableCell) => {
                if let Some(Block::Table(rows)) = self.blocks.last_mut()
                    && let Some(row) = rows.last_mut()
                {
                    row.push(std::mem::take(&mut self.text));
                }
            }
            Event::InlineHtml(html) if is_comment(&html) => {}
            Event::Text(words) | Event::InlineHtml(words) => self.say(&words),
            Event::Html(line) => self.html += &line,
            Event::Code(words) => self.text.push(Tone::Code, words),
            Event::SoftBreak | Event::HardBreak => self.say(" "),
            _ => {}
        }
    }

    fn say(&mut self, words: &str) {
        match &mut self.code {
            Some(code) => *code += words,
            None => {
                let tone = if self.emphasis > 0 { Tone::Strong } else { Tone::Plain };
                self.text.push(tone, words.replace('\t', " "));
            }
        }
    }

    fn finish_text(&mut self) {
        let text = std::mem::take(&mut self.text);
        let is_bullet = self.lists.last() == Some(&None);
        match self.blocks.last_mut() {
            _ if text.is_empty() => {}
            Some(Block::List(items)) if is_bullet => items.push(text),
            _ if is_bullet => self.blocks.push(Block::List(vec![text])),
            _ => self.blocks.push(Block::Paragraph(text)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_block_is_read() {
        let prose = Prose::parse("A **key**\nin `code`.\n\n- one\n  - two\n\n```py\n\tx\n```\n\n|a|\n|-|\n|b|\n");
        let sentence = Phrase::plain("A ").then(Tone::Strong, "key").then(Tone::Plain, " in ").then(Tone::Code, "code");
        assert_eq!(
            prose.0,
            [
                Block::Paragraph(sentence.then(Tone::Plain, ".")),
                Block::List(vec![Phrase::plain("one"), Phrase::plain("two")]),
                Block::Code(vec!["    x".to_owned()]),
                Block::Table(vec![vec![Phrase::plain("a")], vec![Phrase::plain("b")]]),
            ]
        );
    }

    #[test]
    fn a_comment_is_hidden_wherever_it_is_and_hides_nothing_else() {
        for (markdown, clean) in [
            ("- lost\n  <!-- it is 2 -->\n- late", "- lost\n- late"),
            ("> Why?\n> <!-- it\n> is 2 -->", "Why?"),
            ("<!-- a --> Shown. <!-- b -->", "Shown."),
            ("<!--> Shown.", "Shown."),
        ] {
            assert_eq!(Prose::parse(markdown), Prose::parse(clean), "{markdown}");
        }
    }

    #[test]
    fn a_numbered_list_keeps_its_numbers() {
        assert_eq!(Prose::parse("2. a\n2. b"), Prose::of(["2. a", "3. b"].map(Phrase::plain)));
    }

    #[test]
    fn links_markup_and_control_characters_are_only_words() {
        let text = paragraph("[here](file:///etc) <b>x</b> \x1b[2J &#27;", &Links::default());
        assert_eq!(text.to_string(), r"here <b>x</b> \u{1b}[2J \u{1b}");
    }

    #[test]
    fn a_line_that_looks_like_a_list_keeps_its_start() {
        for line in ["1. It is lost", "- 3 dollars", "# of tasks", "* 2"] {
            assert_eq!(paragraph(line, &Links::default()).to_string(), line);
        }
    }
}
