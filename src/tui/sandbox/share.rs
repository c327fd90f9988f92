//! The command that reopens what is on screen.

use super::Sandbox;
use crate::scenario::Sides;
use crate::view::Eye;

impl Sandbox {
    pub(crate) fn share_command(&self) -> String {
        let (draft, player) = (self.editor.bench.draft(), &self.editor.bench.player);
        // A trace holds its own side B.
        let sides =
            if draft.recorded.is_some() { Sides::one(&draft.source.scenario) } else { draft.scenarios.as_ref() };
        let mut command = draft.source.command("play", sides);
        if let Some(operation) = player.focused() {
            command += &format!(" --operation {operation}");
        }
        let position = player.position();
        // Several steps can fall at one instant, and `--at` takes them all.
        let at_says_it = player.eye() == Eye::Client || player.show().clock().at(position.now) == position;
        command
            + &if at_says_it {
                format!(" --at {}", position.now.elapsed())
            } else {
                format!(" --step {}", position.step)
            }
    }
}
