//! The sandbox: a run, and all that can be changed or asked about it.

use maud::{Markup, html};

use super::action::{Action, Request, button};
use super::player::other_perspective;
use super::program::editor;
use super::score::outcome;
use super::settings::settings;
use super::sweeps::sweeps;
use super::{notice, run_slot};
use crate::app::{MainPane, Player, PlayerCommand, RequestChoice, Sandbox};
use crate::base::direction::Direction::{Back, Forward};
use crate::engine::scenario::{Place, Side, builtin};
use crate::render::export::Format;
use crate::render::markup::text::plain;
use crate::view::heading;

/// `has_lesson` says whether it was opened from one, which it can go back to.
pub(crate) fn sandbox(sandbox: &Sandbox, has_lesson: bool) -> Markup {
    let (experiment, player) = (sandbox.experiment(), sandbox.player());
    let place = &experiment.source().place;
    html! {
        .sandbox {
            header {
                h1 #title tabindex="-1" data-focus="sandbox" {
                    @if let Some(operation) = player.operation() { "Operation " (operation) " · " }
                    (heading(experiment.scenario()))
                }
                @if player.operation().is_some() {
                    .buttons { (button(Action::Back, "Back to the whole run")) (next_problem()) }
                } @else {
                    @if has_lesson { (button(Action::Back, "Back to the lesson")) }
                    select #scenario data-action=(Action::Open) aria-label="Open a scenario" {
                        @if !matches!(place, Place::Builtin(_)) { option selected disabled { "Open a scenario" } }
                        @for builtin in builtin::ALL { option selected[*place == Place::Builtin(builtin.name)] { (builtin.name) } }
                    }
                }
            }
            (run_slot())
            .panel {
                section { (questions(sandbox)) }
                section { (editor(experiment.scenario())) }
                section { h2 { "Settings" } (outcome(player.run())) (settings(sandbox)) }
                section { (requests(sandbox)) }
                section { h2 { "View" } (ways_to_look(player)) }
                section { h2 { "Files" } (files(player)) }
            }
            .toast { (notice(player.notice())) }
            @if let Some(found) = sandbox.sweeps() { (sweeps(found)) }
        }
    }
}

fn questions(sandbox: &Sandbox) -> Markup {
    let player = sandbox.player();
    let is_pair = player.traces().is_pair();
    html! {
        .buttons.questions {
            button.primary data-action=(Action::Break) title="Find the fewest faults that break this design" {
                "Break " @if is_pair { "side " (player.side()) } @else { "it" }
            }
            (button(Action::Sweep, "Many seeds"))
            button data-action=(Action::NextSeed) title={ "This is seed " (sandbox.experiment().scenario().seed) } { "Next seed" }
            (button(Action::Versus, if is_pair { "Remove side B" } else { "Add a side B" }))
            (button(Action::Undo, "Undo"))
            (button(Action::Redo, "Redo"))
        }
    }
}

fn requests(sandbox: &Sandbox) -> Markup {
    let choices = sandbox.requests();
    html! {
        @if choices.is_empty() {
            h2 { "Operations" }
            form.buttons data-action=(Action::OpenOperation) {
                input name="value" inputmode="numeric" size="7" required aria-label="An operation's number" placeholder="Number";
                button { "Open" }
                (next_problem())
            }
        } @else {
            h2 { "Faults" }
            p.help { "You are the network. Tap an arrow, or choose a request." }
            .buttons.requests {
                @for RequestChoice { target, fault, .. } in &choices {
                    button data-action=(Action::Pick(Some(Request(*target)))) {
                        (plain(&sandbox.experiment().scenario().describe_request(*target)))
                        @if let Some(fault) = fault { " " span.bad { (fault) } }
                    }
                }
            }
        }
    }
}

fn next_problem() -> Markup {
    html! { button type="button" data-action=(Action::Watch(PlayerCommand::NextProblem)) { "Next with a problem" } }
}

fn ways_to_look(player: &Player) -> Markup {
    html! {
        .buttons {
            @if player.traces().is_pair() {
                (button(PlayerCommand::Parting, "First difference"))
                (button(PlayerCommand::OtherSide, if player.side() == Side::A { "Select side B" } else { "Select side A" }))
            }
            @if player.run().timelines().is_some() {
                (button(PlayerCommand::OtherPerspective, other_perspective(player.perspective())))
                (button(PlayerCommand::Ledger, if player.pane() == MainPane::Timelines { "Ledger" } else { "Timelines" }))
            }
        }
        .buttons.speed {
            (button(PlayerCommand::Speed(Back), "Slower"))
            (button(PlayerCommand::Speed(Forward), "Faster"))
            output { "The run plays at " (player.speed()) "× speed." }
        }
    }
}

fn files(player: &Player) -> Markup {
    let formats: &[_] = match player.run().timelines() {
        Some(_) => &[Format::Svg, Format::Html, Format::Markdown, Format::Mermaid, Format::Json],
        None => &[Format::Svg, Format::Csv, Format::Json],
    };
    html! {
        p.help { "Download this run, or open a scenario file. To share what you see, copy this page's address." }
        .buttons {
            @for &format in formats {
                button data-action=(Action::Download(format)) aria-label={ "Download ." (format) } { "." (format) }
            }
            button data-action=(Action::DownloadScenario) aria-label="Download .toml" { ".toml" }
            label.button { "Open a file" input type="file" accept=".toml"; }
        }
    }
}
