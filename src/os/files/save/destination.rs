//! Saving that never replaces what people have edited or cannot make again.

use std::fs;
use std::path::{Path, PathBuf};

use crate::base::error::{Error, Result};
use crate::base::text::secrets::hide_learned;

const STAMP: &str = "Written by retrylab, which will not replace this file once it is edited. Checksum:";
/// No larger file is read to look for a stamp.
const MAX_STAMPED_BYTES: u64 = 64 << 20;

/// When a file that exists may be replaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Overwrite {
    IfNothingIsLost,
    Always,
}

/// What a file holds. Those that people edit end with a comment that has a checksum of the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Content {
    Toml,
    /// HTML or Markdown.
    Markup,
    /// What cannot be made again, such as a trace of real requests.
    Recording,
}

/// A file that may be written. Make it before the work starts, so that a refusal wastes nothing.
#[derive(Clone, Debug)]
pub(crate) struct Destination {
    path: PathBuf,
    content: Content,
    overwrite: Overwrite,
}

impl Destination {
    pub(crate) fn new(path: &Path, content: Content, overwrite: impl Into<Overwrite>) -> Result<Self> {
        super::check(path)?;
        let destination = Self { path: path.to_owned(), content, overwrite: overwrite.into() };
        if destination.is_free() {
            return Ok(destination);
        }
        let why = match content {
            Content::Recording => "already exists",
            Content::Toml | Content::Markup => "has been edited, or this version of retrylab did not write it",
        };
        Err(Error::new(format!("{} {why}. Choose another name, or replace it with --force.", path.display())))
    }

    /// Returns where it wrote. That is a new name beside the file, if someone has changed the file during the work.
    pub(crate) fn write(&self, contents: impl AsRef<[u8]>) -> Result<PathBuf> {
        let path = if self.is_free() { self.path.clone() } else { super::unused_name(&self.path) };
        match self.content {
            Content::Recording => super::replace(&path, contents.as_ref())?,
            _ => super::replace(
                &path,
                self.stamped(&hide_learned(&String::from_utf8_lossy(contents.as_ref()))).as_bytes(),
            )?,
        }
        Ok(path)
    }

    fn is_free(&self) -> bool {
        match fs::metadata(&self.path) {
            Ok(file) if self.overwrite == Overwrite::IfNothingIsLost && file.is_file() && file.len() > 0 => {
                self.content != Content::Recording && file.len() <= MAX_STAMPED_BYTES && self.is_unchanged()
            }
            _ => true,
        }
    }

    /// Git may have changed the ends of its lines, which is no edit.
    fn is_unchanged(&self) -> bool {
        let Ok(text) = fs::read_to_string(&self.path).map(|text| text.replace('\r', "")) else { return false };
        text.trim_end().rsplit_once('\n').is_some_and(|(body, _)| self.stamped(body).trim_end() == text.trim_end())
    }

    fn stamped(&self, text: &str) -> String {
        let text = text.trim_end();
        match (self.content, checksum(text.as_bytes())) {
            (Content::Toml, checksum) => format!("{text}\n\n# {STAMP} {checksum:016x}\n"),
            (_, checksum) => format!("{text}\n\n<!-- {STAMP} {checksum:016x} -->\n"),
        }
    }
}

/// FNV-1a, because the standard library's hash may differ between releases. It ignores the kind of line end.
pub(crate) fn checksum(bytes: &[u8]) -> u64 {
    let bytes = bytes.iter().copied().filter(|byte| *byte != b'\r');
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn save(path: &Path, content: Content, text: &str) -> Result<PathBuf> {
        Destination::new(path, content, Overwrite::IfNothingIsLost)?.write(text)
    }

    #[test]
    fn a_file_is_replaced_until_it_is_edited() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("store.toml");
        save(&path, Content::Toml, "seed = 1\n").unwrap();
        fs::write(&path, fs::read_to_string(&path).unwrap().replace('\n', "\r\n")).unwrap();
        save(&path, Content::Toml, "seed = 2\n").unwrap();
        let written = fs::read_to_string(&path).unwrap();
        for edited in [written.replace("seed = 2", "seed = 3"), format!("{written}# mine\n"), "seed = 2\n".to_owned()] {
            fs::write(&path, &edited).unwrap();
            assert!(save(&path, Content::Toml, "seed = 4\n").unwrap_err().to_string().contains("--force"));
            assert_eq!(fs::read_to_string(&path).unwrap(), edited);
        }
        Destination::new(&path, Content::Toml, Overwrite::Always).unwrap().write("seed = 4\n").unwrap();
        assert!(fs::read_to_string(&path).unwrap().starts_with("seed = 4\n"));
    }

    #[test]
    fn two_recordings_to_one_name_are_both_kept() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("run.json");
        let slower = Destination::new(&path, Content::Recording, Overwrite::IfNothingIsLost).unwrap();
        save(&path, Content::Recording, "first").unwrap();
        assert!(save(&path, Content::Recording, "again").is_err());
        assert_eq!(slower.write("second").unwrap(), folder.path().join("run-2.json"));
        assert_eq!(fs::read_to_string(&path).unwrap(), "first");
    }
}
