//! The HTML that every page shares: the browser edition, a room, a handout and an exported page.

pub(crate) mod text;

use maud::{DOCTYPE, Markup, html};

use self::text::plain;

/// A page that is sent or saved whole: a figure, a handout, or a page of a room.
#[derive(Default)]
pub(crate) struct Shell<'a> {
    pub title: &'a str,
    /// Its Content-Security-Policy, for a page that no server sends one with.
    pub policy: Option<&'a str>,
    /// Its styles and scripts.
    pub head: Markup,
    /// Of the `body` element.
    pub class: Option<&'a str>,
}

impl Shell<'_> {
    pub(crate) fn around(self, body: &Markup) -> Markup {
        html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    @if let Some(policy) = self.policy { meta http-equiv="Content-Security-Policy" content=(policy); }
                    title { (plain(self.title)) }
                    (self.head)
                }
                body class=[self.class] { (body) }
            }
            "\n"
        }
    }
}
