//! The state of each side: its counts and its tables.

use maud::{Markup, html};

use super::action::Action;
use super::tables::tables;
use crate::app::{MainPane, Player, PlayerCommand};

use crate::course::RunPoint;
use crate::engine::scenario::Side;
use crate::render::markup::text::{phrase, plain};
use crate::render::svg::Ink;
use crate::view::{Position, RunView, TimelineView};

/// About a line of a card on a phone.
const CARD_LINE_LENGTH: usize = 44;

/// A card for each side, over its tables. If only one side is `drawn`, the cards choose which.
pub(super) fn counts(player: &Player, drawn: &[Side], position: Position) -> Markup {
    let (run, sides) = (player.run(), player.run().traces().each());
    html! {
        .counts {
            @for &side in sides.values() {
                @let (ink, card) = card(run, side, position);
                @if sides.is_pair() && drawn.len() == 1 {
                    button.count.(ink) aria-pressed=(drawn == [side]) data-action=(Action::Watch(PlayerCommand::Select(side))) { (card) }
                } @else {
                    .count.(ink) { (card) }
                }
            }
        }
        @if leads_with_tables(player) { (store(run, drawn, position)) }
    }
}

/// Otherwise they come last on the page.
pub(super) fn leads_with_tables(player: &Player) -> bool {
    player.run().timelines().is_some_and(TimelineView::is_about_its_tables) && player.pane() == MainPane::Timelines
}

pub(crate) fn card(run: &RunView, side: Side, position: Position) -> (Ink, Markup) {
    let summary = run.summary(side, position);
    let is_long = run.traces().a.scenario().has_several_steps();
    let card = html! {
        span.name { (plain(&run.name(side))) } " "
        span.headline { strong.long[is_long] { (summary.headline) } " " span { (phrase(&summary.judgement)) } } " "
        @for fact in summary.facts(CARD_LINE_LENGTH) { span.fact { (phrase(&fact)) } " " }
    };
    (summary.tone.into(), card)
}

/// How each side ends, to keep beside the settings on a page that is too narrow to keep the run there.
pub(super) fn outcome(run: &RunView) -> Markup {
    let end = run.clock().at_point(RunPoint::End);
    html! {
        .counts.outcome aria-hidden="true" {
            @for &side in run.traces().each().values() {
                @let (ink, card) = card(run, side, end);
                .count.(ink) { (card) }
            }
        }
    }
}

pub(super) fn store(run: &RunView, sides: &[Side], position: Position) -> Markup {
    html! { .details { @for &side in sides { div { (tables(&run.tables(side, position))) } } } }
}
