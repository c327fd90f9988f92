//! Making any text safe to show, and making it fit.

pub(crate) mod phrase;
pub(crate) mod secrets;
pub(crate) mod shell;

use std::borrow::Cow;
use std::fmt::Display;
use std::ops::RangeInclusive;

use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

/// Users' text is clipped to this wherever it is kept for each event, so that a long title costs only a line.
pub(crate) const WIDEST_TEXT: usize = 500;

/// Spells out the characters that a terminal or a page would obey instead of showing.
pub(crate) fn escape(text: &str) -> Cow<'_, str> {
    if !text.chars().any(is_control) {
        return Cow::Borrowed(text);
    }
    let mut escaped = String::new();
    for character in text.chars() {
        if is_control(character) {
            escaped.extend(character.escape_default());
        } else {
            escaped.push(character);
        }
    }
    Cow::Owned(escaped)
}

pub(crate) fn is_control(character: char) -> bool {
    let breaks_or_reorders = matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let illegal_in_xml = matches!(character, '\u{fffe}' | '\u{ffff}');
    character.is_control() || breaks_or_reorders || illegal_in_xml
}

/// The number of terminal columns that `text` takes.
pub(crate) fn width(text: &str) -> usize {
    text.width()
}

/// `text` in at most `columns` columns, with an ellipsis where it was cut.
pub(crate) fn cut(text: &str, columns: usize) -> Cow<'_, str> {
    if width(text) <= columns {
        return Cow::Borrowed(text);
    }
    let Some(mut room) = columns.checked_sub(1) else {
        return Cow::Borrowed("");
    };
    let fits = |grapheme: &&str| room.checked_sub(width(grapheme)).map(|left| room = left).is_some();
    let kept: String = text.graphemes(true).take_while(fits).collect();
    Cow::Owned(kept + "…")
}

/// A user's text made safe and [`cut`], at a cost that does not grow with its length.
pub(crate) fn clip(text: &str, columns: usize) -> String {
    // Marks and joiners take no column, so this leaves room for many of them.
    match text.char_indices().nth(16 * (columns + 1)) {
        None => cut(&escape(text), columns).into_owned(),
        Some((end, _)) => cut(&format!("{}…", escape(&text[..end])), columns).into_owned(),
    }
}

/// `text` cut or padded to exactly `columns` columns.
pub(crate) fn pad(text: &str, columns: usize) -> String {
    let text = cut(text, columns);
    format!("{text}{}", " ".repeat(columns.saturating_sub(width(&text))))
}

/// `text` broken into lines of at most `columns` columns.
pub(crate) fn wrap(text: &str, columns: usize) -> Vec<Cow<'_, str>> {
    let options = textwrap::Options::new(columns.max(1))
        .wrap_algorithm(textwrap::WrapAlgorithm::FirstFit)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::wrap(text, options)
}

/// A user's own word, safe and short enough to quote in a message.
pub(crate) fn quote(text: &str) -> String {
    format!("`{}`", clip(text, 60))
}

/// `1234567` as "1,234,567".
pub(crate) fn grouped(number: impl Display) -> String {
    let digits = number.to_string();
    let mut text = String::new();
    for (position, digit) in digits.chars().enumerate() {
        if position > 0 && (digits.len() - position).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// With enough digits that a share which is neither none nor all does not look so.
pub(crate) fn percent(fraction: f64) -> String {
    let digits = digits_for(100.0 * fraction.min(1.0 - fraction));
    format!("{:.digits$}", 100.0 * fraction)
}

/// The decimal places that show two significant digits of `amount`.
pub(crate) fn digits_for(amount: f64) -> usize {
    if amount == 0.0 { 0 } else { (1.0 - amount.log10().floor()).clamp(0.0, 9.0) as usize }
}

/// "7", or "10–19".
pub(crate) fn ranged(range: &RangeInclusive<u64>) -> String {
    let [first, last] = [range.start(), range.end()].map(grouped);
    if first == last { first } else { format!("{first}–{last}") }
}

/// "1 task", "2 tasks", "3 replies".
pub(crate) fn counted(count: impl Display, noun: &str) -> String {
    match grouped(count).as_str() {
        "1" => format!("1 {noun}"),
        count => format!("{count} {}", plural(noun)),
    }
}

/// The regular English plural.
pub(crate) fn plural(noun: &str) -> String {
    match noun.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'o', 'u']) => format!("{stem}ies"),
        _ if ["s", "x", "ch", "sh"].iter().any(|end| noun.ends_with(end)) => format!("{noun}es"),
        _ => format!("{noun}s"),
    }
}

/// "a, b or c", for the conjunction "or".
pub(crate) fn listed(items: impl IntoIterator<Item = impl Display>, conjunction: &str) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        None => String::new(),
        Some((only, [])) => only.clone(),
        Some((last, others)) => format!("{} {conjunction} {last}", others.join(", ")),
    }
}

/// A Markdown fence that is longer than any run of backticks in `code`.
pub(crate) fn fence_for(code: &str) -> String {
    let longest = code.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(longest.max(2) + 1)
}

/// For the start of a sentence.
pub(crate) fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_are_spelled_out() {
        assert_eq!(escape("a\x1b[2Jb\n\u{9b}\u{202e}é"), r"a\u{1b}[2Jb\n\u{9b}\u{202e}é");
    }

    #[test]
    fn text_is_cut_by_display_width() {
        assert_eq!(cut("植物に水", 6), "植物…");
        assert_eq!(pad("植物に水", 6), "植物… ");
        assert_eq!(cut("plants", 6), "plants");
        assert_eq!(cut("plants", 0), "");
        assert_eq!(clip(&"\x1b植".repeat(1_000), 9), r"\u{1b}植…");
    }

    #[test]
    fn only_none_and_all_look_like_none_and_all() {
        assert_eq!([0.0, 0.000_38, 0.048, 0.999_62, 1.0].map(percent), ["0", "0.038", "4.8", "99.962", "100"]);
    }

    #[test]
    fn counts_read_as_english() {
        assert_eq!(counted(1, "reply"), "1 reply");
        assert_eq!(counted(67_200, "reply"), "67,200 replies");
        assert_eq!(counted(0, "key"), "0 keys");
        assert_eq!(listed(["a", "b", "c"], "or"), "a, b or c");
    }
}
