//! The colours of figures and pages, on light paper and on dark.

use crate::base::input::{Word, words};
use crate::base::text::phrase::Tone;

words! {
    pub(crate) enum Theme as "theme" {
        /// Light, unless a browser's reader prefers dark.
        Auto = "auto",
        Light = "light",
        Dark = "dark",
    }
}

words! {
    /// What a colour stands for. Its name is that of a CSS variable.
    pub(crate) enum Ink as "ink" {
        Paper = "paper",
        Text = "text",
        Faint = "faint",
        Rule = "rule",
        Grid = "grid",
        Good = "good",
        Caution = "caution",
        Bad = "bad",
        Accent = "accent",
        SecondKey = "second-key",
        ThirdKey = "third-key",
        FourthKey = "fourth-key",
        FifthKey = "fifth-key",
        SixthKey = "sixth-key",
        First = "first",
        Retry = "retry",
        Success = "success",
        Queue = "queue",
    }
}

impl Ink {
    fn light_and_dark(self) -> (&'static str, &'static str) {
        match self {
            Self::Paper => ("#ffffff", "#0d1117"),
            Self::Text => ("#1f2328", "#e6edf3"),
            Self::Faint => ("#59636e", "#9aa3ad"),
            Self::Rule => ("#d1d9e0", "#3d444d"),
            Self::Grid => ("#edf0f3", "#1b212a"),
            Self::Good => ("#177232", "#4ac26b"),
            Self::Caution => ("#8a5c00", "#e3b341"),
            Self::Bad => ("#c21f2b", "#ff7b72"),
            Self::Accent => ("#0963cf", "#6cb6ff"),
            Self::SecondKey => ("#7a45d8", "#d2a8ff"),
            Self::ThirdKey => ("#0a6f7a", "#3fd0d4"),
            Self::FourthKey => ("#b01f86", "#ff8fd8"),
            Self::FifthKey => ("#82502c", "#d9a57e"),
            Self::SixthKey => ("#27348b", "#c3ccff"),
            Self::First => ("#4f93e6", "#4f93e6"),
            Self::Retry => ("#f2994a", "#f2994a"),
            Self::Success => ("#3fae63", "#3fae63"),
            Self::Queue => ("#9d7be8", "#9d7be8"),
        }
    }
}

impl From<Tone> for Ink {
    fn from(tone: Tone) -> Self {
        match tone {
            Tone::Plain | Tone::Strong | Tone::Code => Self::Text,
            Tone::Faint | Tone::Struck => Self::Faint,
            Tone::Good => Self::Good,
            Tone::Caution => Self::Caution,
            Tone::Bad => Self::Bad,
            Tone::Accent | Tone::Key(0) => Self::Accent,
            Tone::Queue | Tone::Key(1) => Self::SecondKey,
            Tone::Key(2) => Self::ThirdKey,
            Tone::Key(3) => Self::FourthKey,
            Tone::Key(4) => Self::FifthKey,
            Tone::Key(_) => Self::SixthKey,
        }
    }
}

impl Theme {
    pub(super) fn colour(self, ink: Ink) -> &'static str {
        let (light, dark) = ink.light_and_dark();
        if self == Self::Dark { dark } else { light }
    }

    /// A page's CSS variables, one for each ink.
    pub(crate) fn variables(self) -> String {
        let rule = |theme: Self| {
            let inks: String = Ink::ALL.iter().map(|ink| format!("; --{ink}: {}", theme.colour(*ink))).collect();
            format!(":root, :host {{ color-scheme: {theme}{inks} }}\n")
        };
        match self {
            Self::Auto => rule(Self::Light) + &if_dark(&rule(Self::Dark)),
            fixed => rule(fixed),
        }
    }
}

/// CSS that repaints a light figure for a reader who prefers dark.
///
/// LibreOffice obeys every `@media` rule, but no selector by attribute, so there the figure stays light.
pub(crate) fn repainting() -> String {
    let mut rules = String::new();
    for (light, dark) in Ink::ALL.iter().map(|ink| ink.light_and_dark()).filter(|(light, dark)| light != dark) {
        for paint in ["fill", "stroke"] {
            rules += &format!(".retrylab.auto [{paint}='{light}'] {{ {paint}: {dark} }}\n");
        }
    }
    if_dark(&rules)
}

fn if_dark(rules: &str) -> String {
    format!("@media (prefers-color-scheme: dark) {{\n{rules}}}\n")
}
