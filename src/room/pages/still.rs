//! A lesson's run and code on a phone. The projector plays the run, so here it stands still.

use maud::{Markup, html};

use crate::app::{MainPane, Player, PlayerCommand};
use crate::course::{Page, Scene};
use crate::engine::scenario::Side;
use crate::render::html::design::design;
use crate::render::html::run::RunPane;
use crate::render::html::score::card;
use crate::render::html::tables::tables;
use crate::render::markup::text::{phrase, plain};
use crate::view::{Listing, Perspective, Program, commentary};

/// A phone's, in pixels. On a laptop the picture grows.
const WIDTH: i32 = 360;
/// A larger crowd would keep every phone waiting while it is run again.
const MAX_OPERATIONS: usize = 5_000;

/// As far as the scene lets it be seen, one side below the other. Nothing later is in the markup.
pub(crate) fn still_run(scene: &Scene) -> Markup {
    if scene.scenarios.values().any(|scenario| scenario.operation_count() > MAX_OPERATIONS) {
        return html! { p.help { "This run is on the big screen." } };
    }
    let mut player = match Player::at_the_end_of(scene) {
        Ok(player) => player,
        Err(error) => return html! { p.help { "Not drawn: " (error) } },
    };
    let mut side = |side| {
        player.apply(PlayerCommand::Select(side));
        one_side(&player, side)
    };
    html! { section #run aria-label="The run" { @for &each in scene.scenarios.each().values() { (side(each)) } } }
}

fn one_side(player: &Player, side: Side) -> Markup {
    let (run, position) = (player.run(), player.position());
    let mut pane = RunPane::new(player);
    pane.last_step = position.step;
    let (ink, counts) = card(run, side, position);
    // What is said of a client's log would answer the question that is asked about it.
    let is_narrated = player.perspective() == Perspective::Whole && player.pane() == MainPane::Timelines;
    let sentences = (1..=position.step).flat_map(|step| commentary(run, step));
    html! {
        .counts { .count.(ink) { (counts) } }
        (tables(&run.tables(side, position)))
        (pane.picture(WIDTH).0)
        @if run.timelines().is_some() && is_narrated {
            details {
                summary { "Step by step" }
                ol { @for (_, said) in sentences.filter(|(of, _)| of.is_none_or(|of| of == side)) { li { (plain(&said.full)) } } }
            }
        }
    }
}

/// A page's design, or the code that its scene shows, which follows the dials.
pub(super) fn code(page: &Page) -> Markup {
    let listing = |scene: &Scene| Some(Listing::new(Program::of(scene)?, &scene.scenarios.a));
    html! {
        @if let Some(shown) = &page.design { (design(shown)) }
        @if let Some(listing) = page.scene.as_ref().and_then(listing) {
            pre.listing { @for line in listing.lines() { span { (phrase(line)) "\n" } } }
        }
    }
}
