//! The command that reopens what is on screen.

use super::Sandbox;
use crate::view::Perspective;

impl Sandbox {
    pub(crate) fn share_command(&self) -> String {
        let (draft, player) = (self.editor.bench.draft(), &self.editor.bench.player);
        let mut command = draft.source.command("play", draft.scenarios.as_ref());
        if let Some(operation) = player.focused() {
            command += &format!(" --operation {operation}");
        }
        let position = player.position();
        // Several steps can fall at one instant, and `--at` takes them all.
        let at_says_it =
            player.perspective() == Perspective::Client || player.show().clock().at(position.now) == position;
        command
            + &if at_says_it {
                format!(" --at {}", position.now.elapsed())
            } else {
                format!(" --step {}", position.step)
            }
    }
}
