//! Enums that people choose from by name, and sets of them.

use std::fmt;
use std::marker::PhantomData;

use super::name::{fold, unknown};
use crate::base::error::Result;

/// A fixed choice with one name in files, flags, JSON and on screen. Declare one with [`words!`].
pub(crate) trait Word: Copy + Ord + Send + Sync + 'static {
    /// What one of these is called in an error.
    const NOUN: &'static str;
    const ALL: &'static [Self];
    const NAMES: &'static [&'static str];

    /// Its position in [`Self::ALL`].
    fn index(self) -> usize;

    fn name(self) -> &'static str {
        Self::NAMES[self.index()]
    }

    fn named(text: &str) -> Option<Self> {
        let name = fold(text);
        Self::ALL.iter().copied().find(|word| word.name() == name)
    }

    /// The error suggests a spelling, which is slow. Use [`Self::named`] where nobody would read it.
    fn parse(text: &str) -> Result<Self> {
        Self::named(text).ok_or_else(|| unknown(Self::NOUN, text, Self::NAMES))
    }
}

/// Declares an enum that implements [`Word`], `Display`, `FromStr` and serde's traits by its names.
macro_rules! words {
    (
        $(#[$attribute:meta])*
        $visibility:vis enum $name:ident as $noun:literal {
            $($(#[$variant_attribute:meta])* $variant:ident = $text:literal,)+
        }
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize)]
        $visibility enum $name {
            $($(#[$variant_attribute])* #[serde(rename = $text)] $variant,)+
        }

        impl $crate::base::input::Word for $name {
            const NOUN: &'static str = $noun;
            const ALL: &'static [Self] = &[$(Self::$variant),+];
            const NAMES: &'static [&'static str] = &[$($text),+];

            fn index(self) -> usize {
                self as usize
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.pad($crate::base::input::Word::name(*self))
            }
        }

        impl std::str::FromStr for $name {
            type Err = $crate::base::error::Error;

            fn from_str(text: &str) -> std::result::Result<Self, $crate::base::error::Error> {
                $crate::base::input::Word::parse(text)
            }
        }
    };
}
pub(crate) use words;

/// A set of at most 32 words, written as a comma-separated list.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Set<W>(u32, PhantomData<W>);

impl<W: Word> Set<W> {
    pub(crate) const EMPTY: Self = Self(0, PhantomData);
    pub(crate) const ALL: Self = Self((1 << W::ALL.len()) - 1, PhantomData);

    pub(crate) fn contains(self, word: W) -> bool {
        self.0 & (1 << word.index()) != 0
    }

    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub(crate) fn with(self, word: W) -> Self {
        Self(self.0 | 1 << word.index(), PhantomData)
    }

    pub(crate) fn without(self, word: W) -> Self {
        Self(self.0 & !(1 << word.index()), PhantomData)
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self(self.0 | other.0, PhantomData)
    }

    pub(crate) fn minus(self, other: Self) -> Self {
        Self(self.0 & !other.0, PhantomData)
    }

    pub(crate) fn intersection(self, other: Self) -> Self {
        Self(self.0 & other.0, PhantomData)
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = W> {
        W::ALL.iter().copied().filter(move |word| self.contains(*word))
    }

    /// Reads `a,b`, `a+b` or `a b`. Nothing, or `none`, is the empty set.
    pub(crate) fn parse(text: &str) -> Result<Self> {
        if fold(text) == "none" {
            return Ok(Self::EMPTY);
        }
        text.split([',', '+', ' ']).filter(|name| !name.is_empty()).map(W::parse).collect()
    }
}

impl<W: Word> Default for Set<W> {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl<W: Word> FromIterator<W> for Set<W> {
    fn from_iter<I: IntoIterator<Item = W>>(words: I) -> Self {
        words.into_iter().fold(Self::EMPTY, Self::with)
    }
}

impl<W: Word> fmt::Display for Set<W> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = self.iter().map(Word::name).collect();
        formatter.pad(&if names.is_empty() { "none".to_owned() } else { names.join(",") })
    }
}

impl<W: Word> fmt::Debug for Set<W> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{{{self}}}")
    }
}

impl<W: Word> serde::Serialize for Set<W> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter().map(Word::name))
    }
}
