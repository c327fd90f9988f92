//! A line of text whose parts have roles. Whatever is put into one is made safe to show.

use std::fmt;

use crate::base::text::{cut, escape, width};

/// The role of some text, which a screen or a page turns into a colour and a weight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Tone {
    #[default]
    Plain,
    Strong,
    Faint,
    Good,
    Caution,
    Bad,
    Code,
    /// What has been undone.
    Struck,
    /// What stands out and passes no judgement, such as a bar.
    Accent,
    /// Requests that wait, in a chart.
    Queue,
    /// An idempotency key. Keys take [`Tone::KEY_LOOKS`] looks in turn, so that a new key looks new.
    Key(u8),
}

impl Tone {
    pub(crate) const KEY_LOOKS: usize = 6;

    /// Only three of a terminal's colours pass no judgement. A key's look is one of those, and may be underlined.
    pub(crate) fn hue_and_underline(look: u8) -> (u8, bool) {
        ((look + look / 3) % 3, look >= 3)
    }
}

/// Safe text in parts, each with a [`Tone`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Phrase(Vec<(Tone, String)>);

impl Phrase {
    pub(crate) fn new(tone: Tone, text: impl AsRef<str>) -> Self {
        Self::default().then(tone, text)
    }

    pub(crate) fn plain(text: impl AsRef<str>) -> Self {
        Self::new(Tone::Plain, text)
    }

    pub(crate) fn strong(text: impl AsRef<str>) -> Self {
        Self::new(Tone::Strong, text)
    }

    pub(crate) fn blank(columns: usize) -> Self {
        Self::plain(" ".repeat(columns))
    }

    pub(crate) fn joined(phrases: impl IntoIterator<Item = Self>, separator: &str) -> Self {
        phrases.into_iter().reduce(|all, next| all.then(Tone::Plain, separator).and(next)).unwrap_or_default()
    }

    pub(crate) fn then(mut self, tone: Tone, text: impl AsRef<str>) -> Self {
        self.push(tone, text);
        self
    }

    pub(crate) fn push(&mut self, tone: Tone, text: impl AsRef<str>) {
        let text = escape(text.as_ref());
        match self.0.last_mut() {
            _ if text.is_empty() => {}
            Some((last_tone, last)) if *last_tone == tone => last.push_str(&text),
            _ => self.0.push((tone, text.into_owned())),
        }
    }

    pub(crate) fn and(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }

    pub(crate) fn parts(&self) -> impl Iterator<Item = (Tone, &str)> {
        self.0.iter().map(|(tone, text)| (*tone, text.as_str()))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn width(&self) -> usize {
        self.parts().map(|(_, text)| width(text)).sum()
    }

    /// In at most `columns` columns, with an ellipsis where it was cut.
    pub(crate) fn cut(self, columns: usize) -> Self {
        if self.width() <= columns {
            return self;
        }
        let mut kept = Self::default();
        for (tone, text) in self.parts() {
            let room = columns - kept.width();
            if width(text) >= room {
                return kept.then(tone, cut(&format!("{text}…"), room));
            }
            kept = kept.then(tone, text);
        }
        kept
    }

    /// Cut or padded to exactly `columns` columns.
    pub(crate) fn padded(self, columns: usize) -> Self {
        let cut = self.cut(columns);
        let padding = columns.saturating_sub(cut.width());
        cut.and(Self::blank(padding))
    }

    /// Without so many of its leading spaces.
    pub(crate) fn unindented(&self, mut spaces: usize) -> Self {
        self.parts().fold(Self::default(), |kept, (tone, text)| {
            let dropped =
                if kept.is_empty() { text.bytes().take(spaces).take_while(|it| *it == b' ').count() } else { 0 };
            spaces -= dropped;
            kept.then(tone, &text[dropped..])
        })
    }

    pub(crate) fn trimmed(mut self) -> Self {
        while let Some((_, last)) = self.0.last_mut() {
            last.truncate(last.trim_end().len());
            if !last.is_empty() {
                break;
            }
            self.0.pop();
        }
        self
    }
}

/// A text, and a shorter form of it for where there is little room.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct FullAndBrief<T = String> {
    pub full: T,
    pub brief: T,
}

impl<T> FullAndBrief<T> {
    pub(crate) fn new(full: impl Into<T>, brief: impl Into<T>) -> Self {
        Self { full: full.into(), brief: brief.into() }
    }

    pub(crate) fn map<U>(self, change: impl Fn(T) -> U) -> FullAndBrief<U> {
        FullAndBrief { full: change(self.full), brief: change(self.brief) }
    }
}

/// Ways to say one thing, from the fullest to the briefest, for whoever knows the room to choose among.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Wordings(Vec<Phrase>);

impl Wordings {
    /// With what has no colour made strong, to draw the eye.
    pub(crate) fn stressed(&self) -> Self {
        let mut stressed = self.clone();
        for (tone, _) in stressed.0.iter_mut().flat_map(|phrase| &mut phrase.0) {
            if matches!(tone, Tone::Plain | Tone::Faint) {
                *tone = Tone::Strong;
            }
        }
        stressed
    }

    /// The first that fits, or else the last, cut.
    pub(crate) fn within(&self, columns: usize) -> Phrase {
        self.nearest(columns).cut(columns)
    }

    /// The first that fits, or else the last, whole.
    pub(crate) fn nearest(&self, columns: usize) -> Phrase {
        let fitting = self.0.iter().find(|phrase| phrase.width() <= columns);
        fitting.or(self.0.last()).cloned().unwrap_or_default()
    }
}

impl From<Phrase> for Wordings {
    fn from(only: Phrase) -> Self {
        Self(vec![only])
    }
}

impl<const N: usize> From<[Phrase; N]> for Wordings {
    fn from(phrases: [Phrase; N]) -> Self {
        Self(phrases.into())
    }
}

impl fmt::Display for Phrase {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.parts().try_for_each(|(_, text)| formatter.write_str(text))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_phrase_is_cut_across_its_parts() {
        let phrase = Phrase::plain("told ").then(Tone::Good, "done").then(Tone::Plain, "!");
        let cuts: Vec<_> = [0, 5, 9, 10].map(|columns| phrase.clone().cut(columns).to_string()).into();
        assert_eq!(cuts, ["", "told…", "told don…", "told done!"]);
    }
}
