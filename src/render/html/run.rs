//! A run at a position: each side's counts, the picture, the narration, the store and the code.

use maud::{Markup, html};

use super::action::{Action, Request, button};
use super::spacers::{Spacers, stacked, tallest};
use super::{ledger, player, score};
use crate::app::{MainPane, Player, PlayerCommand};
use crate::base::direction::Direction::{Back, Forward};
use crate::course::{Page, Prompt, RunPoint, SceneView};
use crate::engine::scenario::{Side, Target};
use crate::render::export::admit_steps;
use crate::render::markup::text::{code_line, plain};
use crate::render::svg::{Figure, Playing, alone};
use crate::view::{CodeView, Perspective, Position, Program, Trip, commentary, lettered};

/// In pixels.
const NARROW: i32 = 600;
/// Of each side's code, where a lesson compares two.
const EXCERPT_LINES: usize = 4;

/// A player's run, and what of it a page shows.
pub(crate) struct RunPane<'a> {
    pub(super) player: &'a Player,
    /// Nothing later may be seen.
    pub last_step: usize,
    /// Whether the reader may change between the client's log and the whole.
    pub(super) can_look_behind: bool,
    code: Option<Program>,
    /// A ledger in a lesson is only looked at.
    is_played: bool,
    shows_store: bool,
    is_in_sandbox: bool,
    /// The requests whose arrows can be tapped, to give them a fault. In the sandbox all can.
    tappable: Vec<Target>,
}

impl<'a> RunPane<'a> {
    /// Only to be watched.
    pub(crate) fn new(player: &'a Player) -> Self {
        let (code, can_look_behind, shows_store, is_in_sandbox, tappable) = Default::default();
        let last_step = player.run().clock().steps();
        Self { player, last_step, can_look_behind, code, is_played: true, shows_store, is_in_sandbox, tappable }
    }

    /// The page has the few words and controls that it needs.
    pub(crate) fn in_intro(player: &'a Player) -> Self {
        Self { is_played: false, ..Self::new(player) }
    }

    pub(crate) fn in_exercise(player: &'a Player) -> Self {
        Self { code: Some(Program::Client), ..Self::new(player) }
    }

    pub(crate) fn in_sandbox(player: &'a Player) -> Self {
        let code = Program::telling(player.traces().map(|trace| trace.scenario()));
        Self { code: Some(code), shows_store: true, is_in_sandbox: true, ..Self::new(player) }
    }

    pub(crate) fn in_lesson(player: &'a Player, page: &Page) -> Self {
        let Some(scene) = &page.scene else { return Self::new(player) };
        let dials = if let Prompt::Dials(dials) = &page.prompt { &dials[..] } else { &[] };
        Self {
            player,
            last_step: player.run().clock().at_point(scene.until).step,
            can_look_behind: scene.view == SceneView::ClientLog && scene.until == RunPoint::End,
            code: CodeView::program_of(scene),
            is_played: scene.window.is_none(),
            shows_store: scene.window.is_none(),
            is_in_sandbox: false,
            tappable: dials.iter().filter_map(|dial| dial.target()).collect(),
        }
    }

    /// For a pane that is `width` pixels wide. It makes `spacers` if there are none, and they fit every position.
    pub(crate) fn html(&self, width: i32, spacers: &mut Option<Spacers>) -> Markup {
        let position = self.player.position();
        let (picture, sides) = self.picture(width);
        let spacers = spacers.get_or_insert_with(|| self.spacers(sides, width));
        let code = stacked(&self.listings(width, position, true), &spacers.code);
        html! {
            (stacked(&score::counts(self.player, sides, position), &spacers.counts))
            @if self.is_in_sandbox && self.player.pane() != MainPane::Timelines { (ledger_controls()) }
            @else if self.compares_code() { (code) } @else { div hidden {} }
            (stacked(&picture, &spacers.ledger))
            @if self.is_played {
                (player::controls(self))
                // A sentence a second is too many to hear.
                div aria-live=(if self.player.is_playing() { "off" } else { "polite" }) {
                    (stacked(&self.narration(position), &spacers.narration))
                }
            }
            // The sandbox's settings come next, and should be near the run that they change.
            @if width < NARROW && self.is_in_sandbox { details { summary { "Code" } (code) } } @else if !self.compares_code() { (code) }
            (stacked(&self.store(sides, position), &spacers.store))
        }
    }

    fn spacers(&self, sides: &[Side], width: i32) -> Spacers {
        let run = self.player.run();
        // The code changes only as a workflow goes from one service to another.
        let has_services = run.traces().a.scenario().has_steps();
        let positions = Spacers::positions(run.clock(), self.last_step);
        let end = run.clock().after(self.last_step);
        Spacers {
            counts: tallest(positions.iter().map(|at| score::counts(self.player, sides, *at))),
            ledger: tallest(self.ledger(end)),
            narration: tallest(positions.iter().map(|at| self.narration(*at))),
            store: tallest(positions.iter().map(|at| self.store(sides, *at))),
            code: tallest(positions.iter().filter(|_| has_services).map(|at| self.listings(width, *at, false))),
        }
    }

    /// The difference is then the point, and comes before the picture.
    fn compares_code(&self) -> bool {
        self.code.is_some() && self.player.traces().is_pair() && !self.is_in_sandbox
    }

    fn narration(&self, position: Position) -> Markup {
        let is_pair = self.player.traces().is_pair();
        html! {
            .narration {
                @for (side, said) in commentary(self.player.run(), position.step) {
                    p { @if let Some(side) = side.filter(|_| is_pair) { b.letter { (side) } " " } (plain(&said.full)) }
                }
            }
        }
    }

    fn store(&self, sides: &[Side], position: Position) -> Markup {
        let is_shown = self.shows_store && !score::leads_with_tables(self.player);
        html! { @if is_shown { (score::store(self.player.run(), sides, position)) } }
    }

    fn ledger(&self, position: Position) -> Option<Markup> {
        let MainPane::Ledger(window) = self.player.pane() else { return None };
        Some(ledger::ledger(self.player.run().timelines()?, self.player.side(), position, window))
    }

    /// Of both sides, even if there is room to draw only one.
    fn listings(&self, width: i32, position: Position, marks_line: bool) -> Markup {
        let (run, Some(program)) = (self.player.run(), self.code) else { return Markup::default() };
        let is_stacked = width < NARROW && run.traces().is_pair();
        let room = if self.compares_code() { EXCERPT_LINES } else { usize::MAX };
        html! {
            .details.stacked[is_stacked] {
                @for &side in run.traces().each().values() {
                    @let code = CodeView::new(run, side, program, position.step);
                    div {
                        h2 { (lettered(&run.traces(), side, if program == Program::Client { "Client's code" } else { "Store's code" })) }
                        (listing(code, room, marks_line))
                    }
                }
            }
        }
    }

    /// With the sides that it has room for.
    pub(crate) fn picture(&self, width: i32) -> (Markup, &'static [Side]) {
        let (run, position, side) = (self.player.run(), self.player.position(), self.player.side());
        if let Some(ledger) = self.ledger(position) {
            return (ledger, alone(side));
        }
        if let Err(error) = admit_steps(run) {
            return (html! { p.picture.refused { "Not drawn: " (error) "." } }, alone(side));
        }
        let action = |trip: &Trip| self.action(trip).map(|action| action.to_string());
        let picture = Playing { position, last_step: self.last_step, side, width, action: &action }.draw(run);
        let Figure { svg, width, .. } = picture.body;
        let is_charts = picture.names.is_none();
        let markup = html! {
            .picture.charts[is_charts] tabindex="0" role="img" data-step=(position.step)
                aria-label={ (if is_charts { "Charts over time" } else { "A sequence diagram" }) @if self.is_played { ", described step by step below" } } {
                // Past this it scrolls, and shrinks no further.
                div style={ "min-width: " (width * 4 / 100) "rem" } {
                    @if let Some(names) = picture.names { .names { (names.svg) } }
                    (svg)
                }
            }
        };
        (markup, picture.sides)
    }

    fn action(&self, trip: &Trip) -> Option<Action> {
        let id = trip.request.filter(|_| self.player.perspective() == Perspective::Whole)?;
        let request = Request(self.player.traces().a.scenario().target(trip.operation, id.part(), id.number()));
        (self.is_in_sandbox || self.tappable.contains(&request.0)).then_some(Action::Pick(Some(request)))
    }
}

/// The same lines are shown whichever is running, so that the page keeps its height.
pub(super) fn listing(mut code: CodeView, room: usize, marks_line: bool) -> Markup {
    let running = code.running.take().filter(|_| marks_line);
    let shown = code.excerpt(room);
    html! {
        pre.listing {
            @for (place, &index) in shown.iter().enumerate() {
                @let follows_gap = place > 0 && shown[place - 1] + 1 < index;
                span.after-gap[follows_gap] aria-current=[(running == Some(index)).then_some("step")] {
                    @if code.differs(index) { mark title="This line differs" { (code_line(&code.lines[index])) } } @else { (code_line(&code.lines[index])) }
                }
            }
        }
    }
}

/// Above the ledger, since that is where their result is seen.
fn ledger_controls() -> Markup {
    html! {
        .buttons.ledger-controls {
            (button(PlayerCommand::Ledger, "Timelines"))
            (button(PlayerCommand::Window(Back), "Shorter window"))
            (button(PlayerCommand::Window(Forward), "Longer window"))
        }
    }
}
