//! Replacing a file all at once, or not at all.

mod destination;

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

pub(crate) use self::destination::{Content, Destination, Overwrite, checksum};
use crate::base::error::{Error, Result};
use crate::base::text::secrets::hide_learned;

/// A file is written under a name that starts so, and then renamed.
const DRAFT_PREFIX: &str = ".retrylab-draft-";

/// Writes a file that can be made again, with secrets hidden. For any other, use a [`Destination`].
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    match str::from_utf8(bytes) {
        Ok(text) => replace_exactly(path, hide_learned(text).as_bytes()),
        Err(_) => replace_exactly(path, bytes),
    }
}

/// If this fails, whatever was there is untouched.
pub(super) fn replace_exactly(path: &Path, bytes: &[u8]) -> Result<()> {
    write_and_rename(path, bytes).map_err(|cause| unwritable(path, &cause))
}

/// Writes a whole file or nothing, and leaves alone whatever is there already, even a link that leads nowhere.
pub(crate) fn create_if_missing(path: &Path, bytes: &[u8]) -> Result<()> {
    if path.symlink_metadata().is_ok() {
        return Ok(());
    }
    match write_draft(path, bytes, None).and_then(|draft| Ok(draft.persist_noclobber(path)?)) {
        Err(cause) if cause.kind() != io::ErrorKind::AlreadyExists => Err(unwritable(path, &cause)),
        _ => Ok(()),
    }
}

/// Writes a new file under this name or, if that is taken, under `name-2.py` and so on. Gives its path.
pub(crate) fn create_beside(wanted: &Path, bytes: &[u8]) -> Result<PathBuf> {
    let path = unused_name(wanted);
    let written = write_draft(&path, bytes, None).and_then(|draft| Ok(draft.persist_noclobber(&path)?));
    written.map(|_| path.clone()).map_err(|cause| unwritable(&path, &cause))
}

/// `wanted`, or if that is taken, `name-2.py` and so on.
fn unused_name(wanted: &Path) -> PathBuf {
    let stem = wanted.file_stem().unwrap_or_default().display();
    let extension = wanted.extension().map(|extension| format!(".{}", extension.display())).unwrap_or_default();
    let numbered = (2..).map(|number| wanted.with_file_name(format!("{stem}-{number}{extension}")));
    first_unused([wanted.to_owned()].into_iter().chain(numbered))
}

/// Of endless `names`, the first that no file or link has.
pub(crate) fn first_unused(mut names: impl Iterator<Item = PathBuf>) -> PathBuf {
    names.find(|name| name.symlink_metadata().is_err()).unwrap_or_default()
}

/// Makes a write past the file-size limit an error. By default it kills the process, and leaves a draft behind.
pub(crate) fn survive_size_limits() {
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Default::default());
}

/// Fails now if [`replace`] is bound to fail later, when there is something to lose.
pub(crate) fn check(path: &Path) -> Result<()> {
    let checked = match fs::metadata(path) {
        _ if path == Path::new("-") => return Err(Error::new("this cannot be printed: give a file in place of -")),
        Ok(existing) if existing.permissions().readonly() => Err(io::ErrorKind::PermissionDenied.into()),
        Ok(existing) if existing.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
        Ok(existing) if !existing.is_file() => Ok(()),
        _ => tempfile::tempfile_in(folder_of(path)).map(drop),
    };
    checked.map_err(|cause| unwritable(path, &cause))
}

/// Fails if writing to `path` would replace the file that is being read.
pub(crate) fn check_apart(path: &Path, source: &Path) -> Result<()> {
    match [path, source].map(fs::canonicalize) {
        [Ok(written), Ok(read)] if written == read => {
            Err(Error::new(format!("{} is the source: write to another file", path.display())))
        }
        _ => Ok(()),
    }
}

fn unwritable(path: &Path, cause: &io::Error) -> Error {
    Error::new(format!("cannot write {}: {}", path.display(), without_path(cause)))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Makes a folder, and those above it, unless it is there.
pub(crate) fn make_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).map_err(|cause| Error::new(format!("cannot make the folder {}: {cause}", path.display())))
}

fn write_and_rename(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Renaming over a link would cut it, so the file behind it is the one replaced.
    let behind = fs::canonicalize(path).or_else(|_| fs::read_link(path).map(|target| folder_of(path).join(target)));
    let existing = fs::metadata(path).ok();
    match &existing {
        Some(existing) if !existing.is_file() => return fs::write(path, bytes),
        // A rename would not ask.
        Some(existing) if existing.permissions().readonly() => return Err(io::ErrorKind::PermissionDenied.into()),
        _ => {}
    }
    let path = behind.unwrap_or_else(|_| path.to_owned());
    write_draft(&path, bytes, existing.map(|existing| existing.permissions()))?.persist(path)?;
    Ok(())
}

fn write_draft(path: &Path, bytes: &[u8], permissions: Option<Permissions>) -> io::Result<NamedTempFile> {
    // It is opened as any new file is, so that its mode follows the umask.
    let mut draft =
        tempfile::Builder::new().prefix(DRAFT_PREFIX).make_in(folder_of(path), |it| File::create_new(it))?;
    if let Some(permissions) = permissions {
        draft.as_file().set_permissions(permissions)?;
    }
    draft.as_file_mut().write_all(bytes)?;
    draft.as_file().sync_all()?;
    Ok(draft)
}

/// The temporary file's name would mean nothing to the reader.
fn without_path(cause: &io::Error) -> String {
    match cause.kind() {
        io::ErrorKind::NotFound => "its folder does not exist".to_owned(),
        kind => kind.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_replaced_and_no_draft_is_left() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("trace.json");
        replace(&path, b"old").unwrap();
        replace(&path, b"new").unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"new");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[cfg(unix)]
    #[test]
    fn a_link_is_followed_and_a_read_only_file_is_kept() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let folder = tempfile::tempdir().unwrap();
        let [link, file] = ["link", "file"].map(|name| folder.path().join(name));
        symlink("file", &link).unwrap();
        replace(&link, b"old").unwrap();
        fs::set_permissions(&file, fs::Permissions::from_mode(0o444)).unwrap();
        assert!(replace(&link, b"new").unwrap_err().to_string().ends_with("permission denied"));
        assert_eq!(fs::read(&file).unwrap(), b"old");
    }

    #[test]
    fn a_missing_folder_is_named_as_the_cause() {
        let folder = tempfile::tempdir().unwrap();
        let error = replace(&folder.path().join("nowhere/trace.json"), b"").unwrap_err();
        assert!(error.to_string().ends_with("its folder does not exist"), "{error}");
    }
}
