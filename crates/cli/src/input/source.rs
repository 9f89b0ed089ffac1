//! The files and streams that the input comes from, and their text.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytesBuilder;
use same_file::Handle;

use crate::args::InputArgs;
use crate::output;

/// The files to read, with `-` for standard input.
pub(crate) fn paths(args: &InputArgs) -> impl Iterator<Item = &Path> {
    let stdin = args.files.is_empty().then_some(Path::new("-"));
    args.files.iter().map(PathBuf::as_path).chain(stdin)
}

/// Whether the regular `file` is one of the inputs, under whatever name.
pub(crate) fn includes(args: &InputArgs, file: &Path) -> bool {
    let Ok(file) = Handle::from_path(file) else { return false };
    // To open a named pipe would wait for its writer.
    let handle = |path: &Path| match path {
        _ if path == "-" => Handle::stdin().ok(),
        _ => path.is_file().then(|| Handle::from_path(path).ok())?,
    };
    paths(args).filter_map(handle).any(|input| input == file)
}

/// The text of a file or of standard input, as UTF-8.
///
/// # Errors
/// If the file cannot be opened.
pub fn open_text(path: Option<&Path>) -> io::Result<impl Read + Send + use<>> {
    let bytes: Box<dyn Read + Send> = match path {
        Some(path) if path.is_file() => Box::new(File::open(path)?),
        Some(path) => Box::new(Stream(Some(output::waiting(|| File::open(path))?))),
        None if stdin_is_file() => Box::new(io::stdin()),
        None => {
            if io::stdin().is_terminal() {
                let end = if cfg!(windows) { "Ctrl-Z" } else { "Ctrl-D" };
                output::note(&format!(
                    "waiting for a puzzle on standard input: paste one and press {end}, or see --help"
                ));
            }
            Box::new(Stream(Some(io::stdin())))
        }
    };
    Ok(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes))
}

#[cfg(unix)]
fn stdin_is_file() -> bool {
    use std::os::fd::AsFd;
    let file = io::stdin().as_fd().try_clone_to_owned().map(File::from);
    file.and_then(|file| file.metadata()).is_ok_and(|metadata| metadata.is_file())
}

#[cfg(not(unix))]
fn stdin_is_file() -> bool {
    false
}

/// A pipe or a terminal, whose other end may wait for our answers before it sends more.
///
/// It is dropped at its end, since a terminal that is asked again waits for another Ctrl-D.
struct Stream<R>(Option<R>);

impl<R: Read> Read for Stream<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Some(source) = &mut self.0 else { return Ok(0) };
        let count = output::waiting(|| source.read(buffer))?;
        if count == 0 && !buffer.is_empty() {
            self.0 = None;
        }
        Ok(count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Gives one entry a read, where an empty one is Ctrl-D.
    struct Terminal(std::vec::IntoIter<&'static str>);

    impl Read for Terminal {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.0.next().unwrap_or_default().as_bytes().read(buffer)
        }
    }

    #[test]
    fn the_first_ctrl_d_ends_the_input() {
        let mut stream = Stream(Some(Terminal(vec!["@a\n", "", "more"].into_iter())));
        assert_eq!([(); 3].map(|()| stream.read(&mut [0; 9]).unwrap()), [3, 0, 0]);
    }
}
