//! Vector figures, each on a background of its own.
//!
//! In a diagram, each side's `script` has its words, `columns` places them across the page and `bands` down it.
//! A `panel` is the sides that stand abreast: both, or one at a time if they are stacked.

mod arrow;
mod bands;
mod canvas;
mod charts;
mod columns;
mod diagram;
mod font;
mod heading;
mod ink;
mod outcome;
mod panel;
mod playing;
mod plot;
mod script;
mod side;
mod tables;

use std::ops::RangeInclusive;

pub(crate) use canvas::Figure;
pub(crate) use charts::charts;
pub(crate) use diagram::Diagram;
pub(crate) use ink::{Ink, Theme, repainting};
pub(crate) use playing::Playing;

use crate::base::input::words;
use crate::engine::scenario::{Side, Sides};

const BETWEEN_SIDES: i32 = 16;
const BETWEEN_PANELS: i32 = 24;

words! {
    pub(crate) enum Layout as "layout" {
        SideBySide = "side-by-side",
        /// One side below the other, and narrow enough for a phone.
        Stacked = "stacked",
    }
}

/// How a figure looks, whatever it shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Style {
    pub theme: Theme,
    pub layout: Layout,
}

impl Style {
    pub(crate) const PRINTED: Self = Self { theme: Theme::Light, layout: Layout::SideBySide };
}

impl Default for Style {
    fn default() -> Self {
        Self { theme: Theme::Auto, layout: Layout::SideBySide }
    }
}

/// One side, where several could stand abreast.
pub(crate) fn alone(side: Side) -> &'static [Side] {
    if side == Side::A { &[Side::A] } else { &[Side::B] }
}

impl Layout {
    /// The sides in each panel, from the top.
    fn panels<T>(self, sides: &Sides<T>) -> &'static [&'static [Side]] {
        match self {
            _ if !sides.is_pair() => &[&[Side::A]],
            Self::SideBySide => &[&[Side::A, Side::B]],
            Self::Stacked => &[&[Side::A], &[Side::B]],
        }
    }

    /// In pixels. Many lanes can make a figure wider.
    fn widths<T>(self, sides: &Sides<T>) -> RangeInclusive<i32> {
        match self {
            Self::SideBySide if sides.is_pair() => 1_000..=1_280,
            Self::SideBySide => 640..=860,
            Self::Stacked => 420..=420,
        }
    }
}
