//! What the words on an opening fence say of the text under it.

use crate::base::error::{Error, Result};
use crate::base::input::{Word, fold, words};

words! {
    /// The word after `toml` on a block's opening fence.
    pub(crate) enum BlockKind as "block" {
        Lesson = "lesson",
        Step = "step",
        Scenario = "scenario",
        Watch = "watch",
        Predict = "predict",
        Ask = "ask",
        Break = "break",
        Fix = "fix",
        Interleave = "interleave",
        Sort = "sort",
        Reconcile = "reconcile",
        Summary = "summary",
        Exercise = "exercise",
    }
}

/// What documentation tools take after a language. Any other lone word after `toml` is a misspelt kind.
const SAMPLE_FLAGS: [&str; 5] = ["ignore", "copy", "linenos", "linenums", "showlinenumbers"];
/// Languages that an author might take a block to be written in.
const DATA_LANGUAGES: [&str; 5] = ["toml", "yaml", "yml", "json", "ini"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fence {
    Block(BlockKind),
    /// A sample of code, unless it holds a block's fields.
    Code,
    /// A sample whatever it holds: it has a title, or is text or Markdown.
    Sample,
}

impl Fence {
    /// A fence that is nearly a block's is an error, or its answers would be shown as a sample.
    pub(super) fn read(info: &str) -> Result<Self> {
        let info = fold(info);
        let all: Vec<_> = info.split([' ', '\t', ',', ':']).filter(|word| !word.is_empty()).collect();
        let bare: Vec<_> = all.iter().take_while(|word| !is_attribute(word)).collect();
        let has_attributes = bare.len() < all.len();
        let words: Vec<_> = bare.iter().flat_map(|word| word.split('-')).filter(|word| !word.is_empty()).collect();
        let kind = words.iter().find_map(|word| suggested_kind(word));
        match (words.as_slice(), kind) {
            (["toml", word], _) if !has_attributes && !SAMPLE_FLAGS.contains(word) => {
                BlockKind::parse(word).map(Self::Block)
            }
            ([language, ..], Some(kind)) if *language == kind.name() || could_be_toml(language) => {
                Err(Error::new(format!("open this block with ```toml {kind}")))
            }
            (["text" | "txt" | "markdown" | "md"], _) => Ok(Self::Sample),
            ([_], _) if info.contains("title=") => Ok(Self::Sample),
            _ => Ok(Self::Code),
        }
    }
}

/// The kind that a word on any other fence suggests. Samples are often labelled "step", "summary" or "exercise".
fn suggested_kind(word: &str) -> Option<BlockKind> {
    BlockKind::named(word).filter(|kind| !matches!(kind, BlockKind::Step | BlockKind::Summary | BlockKind::Exercise))
}

/// As in `title="the fix"`, `{1,3}`, `[config]` or `fix.toml`.
fn is_attribute(word: &str) -> bool {
    let inner = word.trim_matches(|character: char| !character.is_alphanumeric());
    let names_a_kind = suggested_kind(inner).is_some() && !word.contains('=');
    !names_a_kind && (word.contains(['=', '{', '[', '"', '\'']) || inner.contains(['.', '/']))
}

fn could_be_toml(language: &str) -> bool {
    DATA_LANGUAGES.contains(&language) || strsim::damerau_levenshtein(language, "toml") == 1
}
