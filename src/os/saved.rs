//! Noticing that a file has been saved.
//!
//! It polls, since change events do not cross into containers, WSL or network folders, where learners often work.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

const MAX_ENTRIES: usize = 2_000;
const BUILD_FOLDERS: [&str; 6] = ["target", "node_modules", "build", "obj", "vendor", "__pycache__"];

type Stamps = Vec<(Option<SystemTime>, u64)>;

/// A file, or all the files in a folder, whose saves are noticed from the moment that this is made.
pub(crate) struct SavedFile {
    path: PathBuf,
    reported: Stamps,
    latest: Stamps,
}

impl SavedFile {
    /// How often to ask.
    pub(crate) const INTERVAL: Duration = Duration::from_millis(40);

    pub(crate) fn watch(path: PathBuf) -> Self {
        let stamps = stamps(&path);
        Self { path, reported: stamps.clone(), latest: stamps }
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// True once a change has held still, since an editor may save in several steps.
    pub(crate) fn has_been_saved(&mut self) -> bool {
        let now = stamps(&self.path);
        let is_still = std::mem::replace(&mut self.latest, now.clone()) == now && !now.is_empty();
        is_still && std::mem::replace(&mut self.reported, now) != self.latest
    }
}

/// Nearest first, so that a large tree still has its top watched.
fn stamps(path: &Path) -> Stamps {
    let (mut stamps, mut waiting) = (Stamps::new(), VecDeque::from([path.to_owned()]));
    for _ in 0..MAX_ENTRIES {
        let Some(path) = waiting.pop_front() else { break };
        if let Ok(entries) = path.read_dir() {
            let names = entries.flatten().take(MAX_ENTRIES).map(|entry| entry.file_name());
            let is_work = |name: &str| !name.starts_with('.') && !BUILD_FOLDERS.contains(&name);
            waiting.extend(names.filter(|name| is_work(&name.to_string_lossy())).map(|name| path.join(name)));
        } else if let Ok(facts) = path.metadata() {
            stamps.push((facts.modified().ok(), facts.len()));
        }
    }
    stamps
}
