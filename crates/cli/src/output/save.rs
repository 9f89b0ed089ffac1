//! The files that commands write.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use same_file::Handle;
use tempfile::NamedTempFile;

/// Whether `path` is `-`, or another name for the file that standard output goes to.
pub(crate) fn is_stdout(path: &Path) -> bool {
    let is_same = || Ok::<_, io::Error>(Handle::from_path(path)? == Handle::stdout()?);
    path == "-" || path.is_file() && is_same().unwrap_or(false)
}

/// Writes a whole file or, if that fails, leaves what was there.
pub(crate) fn save(path: &Path, text: &str) -> io::Result<()> {
    if !path.is_file() {
        let remove_half = |_: &_| _ = path.is_file().then(|| fs::remove_file(path));
        return fs::write(path, text).inspect_err(remove_half);
    }
    let path = path.canonicalize()?;
    let permissions = File::options().write(true).open(&path)?.metadata()?.permissions();
    let mut draft = match NamedTempFile::new_in(path.parent().unwrap_or(&path)) {
        // A folder that takes no new file leaves no safer way.
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
            return fs::write(path, text);
        }
        draft => draft?,
    };
    draft.as_file_mut().write_all(text.as_bytes())?;
    draft.as_file().set_permissions(permissions)?;
    draft.persist(path)?;
    Ok(())
}
