//! The user's own editor.

use std::env;
use std::path::Path;

use tokio::process::Command;

use crate::base::error::{Error, Result};
use crate::base::text::shell;

/// The command that opens a file, from `VISUAL` or `EDITOR`.
pub(super) fn command(path: &Path) -> Result<Command> {
    let given =
        ["VISUAL", "EDITOR"].into_iter().filter_map(|name| env::var(name).ok()).find(|it| !it.trim().is_empty());
    let words =
        given.and_then(|given| if Path::new(&given).is_file() { Some(vec![given]) } else { shell::split(&given) });
    let Some([program, flags @ ..]) = words.as_deref() else {
        return Err(Error::new(format!(
            "Open {} in your editor. It runs again each time that you save it. If you set EDITOR, this key opens it.",
            path.display()
        )));
    };
    let mut command = Command::new(program);
    // A relative name must not pass for a flag.
    command.args(flags).arg(Path::new(".").join(path));
    Ok(command)
}
