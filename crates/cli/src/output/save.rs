//! The files that commands write.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use same_file::Handle;
use tempfile::NamedTempFile;

use super::streams;
use crate::failure::Failure;
use crate::system::interrupt;

/// The endings of the formats that people ask for, and that no command writes.
const OTHER_FORMATS: [&str; 12] =
    ["png", "jpg", "jpeg", "gif", "apng", "webp", "bmp", "tif", "tiff", "pdf", "eps", "mp4"];

/// A file that an option names, or standard output.
#[derive(Clone, Copy)]
pub(crate) struct OutFile<'a>(&'a Path);

impl<'a> OutFile<'a> {
    /// The files of a command's options, unless two are the same or a name promises another format.
    pub(crate) fn several<const N: usize>(
        paths: [Option<&'a Path>; N],
    ) -> Result<[Option<Self>; N], Failure> {
        for (index, path) in paths.iter().flatten().enumerate() {
            let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
            let is_same = |other: &&Path| {
                let [a, b] = [path, other].map(|path| std::path::absolute(path).ok());
                a == b
                    || path.is_file()
                        && other.is_file()
                        && same_file::is_same_file(path, other).unwrap_or(false)
            };
            if OTHER_FORMATS.contains(&ending.as_str()) {
                let cause = format!("{} cannot be written", ending.to_uppercase());
                let help =
                    "pictures are SVG, which rsvg-convert or a browser converts; graphs are DOT";
                return Err(Failure::usage(cause).in_file(path.display()).help(help));
            } else if paths.iter().flatten().take(index).any(is_same) {
                return Err(Failure::usage("two options write this file").in_file(path.display()));
            }
        }
        Ok(paths.map(|path| path.map(Self)))
    }

    /// Whether it is `-`, or another name for the file that standard output goes to.
    pub(crate) fn is_stdout(self) -> bool {
        let is_same = || Ok::<_, io::Error>(Handle::from_path(self.0)? == Handle::stdout()?);
        self.0 == "-" || self.0.is_file() && is_same().unwrap_or(false)
    }

    /// Fails if the file exists and `is_input`.
    pub(crate) fn spare(self, is_input: impl FnOnce(&Path) -> bool) -> Result<(), Failure> {
        if self.0 != "-" && self.0.is_file() && is_input(self.0) {
            return Err(Failure::usage("this is an input, which the output would overwrite")
                .in_file(self.0.display())
                .help("name another file for the output"));
        }
        Ok(())
    }

    /// Fills it with `text`. After Ctrl-C a file is left as it is.
    pub(crate) fn write(self, text: &str) -> Result<(), Failure> {
        if self.is_stdout() {
            streams::write(text.as_bytes());
        } else if !interrupt::happened() {
            save(self.0, text).map_err(|error| Failure::from(error).in_file(self.0.display()))?;
        }
        Ok(())
    }
}

/// Writes a whole file or, if that fails, leaves what was there.
fn save(path: &Path, text: &str) -> io::Result<()> {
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
