//! The text of a file, and errors that point into it.

use std::{io::Read, ops::Range};

use puzzle_io::Line;

use super::ReadError;
use crate::model::Fault;

/// The most bytes that a file may have.
pub(super) const MAX_BYTES: usize = 64 << 20;
/// The most levels in one file.
pub(super) const MAX_LEVELS: usize = 10_000;

/// All the text of `input`.
///
/// # Errors
/// If the input fails, is not UTF-8, or has more than 64 MiB.
pub fn read_text(input: &mut dyn Read) -> Result<String, ReadError> {
    let mut bytes = Vec::new();
    if input.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)? > MAX_BYTES {
        let cause = format!("a level's file may have at most {} MiB", MAX_BYTES >> 20);
        return Err(fault("", 0..0, cause));
    }
    String::from_utf8(bytes).map_err(|error| {
        let at = error.utf8_error().valid_up_to();
        fault(error.as_bytes(), at..at + 1, "the text is not UTF-8").help("save the file as UTF-8")
    })
}

/// The number of the line that holds the byte `at`.
pub(super) fn line_number(text: &[u8], at: usize) -> u64 {
    1 + text[..at].iter().filter(|&&byte| byte == b'\n').count() as u64
}

/// An error that blames the bytes `span` of `text`.
pub(super) fn fault(
    text: impl AsRef<[u8]>,
    span: Range<usize>,
    cause: impl Into<String>,
) -> ReadError {
    let text = text.as_ref();
    let at = span.start.min(text.len());
    let start = text[..at].iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
    let length = text[at..].iter().take_while(|&&byte| byte != b'\n' && byte != b'\r').count();
    let line = Line { number: line_number(text, at), text: &text[start..at + length] };
    line.fault_at(at - start..span.end.max(at) - start, cause)
}

/// An error in a file whose parser keeps no positions. It points at the first `clue` in `text`.
#[cfg(any(feature = "ldtk", feature = "tiled"))]
pub(super) fn fault_near(text: &str, clue: &str, cause: impl Into<String>) -> ReadError {
    let at = text.find(&format!("\"{clue}\"")).or_else(|| text.find(clue)).unwrap_or(0);
    fault(text, at..at, cause)
}

/// The error of a JSON parser.
#[cfg(any(feature = "ldtk", feature = "tiled"))]
pub(super) fn json_fault(text: &str, error: &serde_json::Error) -> ReadError {
    let line: usize =
        text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let (at, message) = (line + error.column().saturating_sub(1), error.to_string());
    fault(text, at..at, message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause))
}

/// The text of a file that another refers to, or why it cannot be read.
#[cfg(any(feature = "ldtk", feature = "tiled"))]
pub(super) fn read_beside(folder: &std::path::Path, name: &str) -> Result<String, String> {
    let path = folder.join(name);
    let text = match std::fs::metadata(&path) {
        Ok(metadata) if !metadata.is_file() => {
            Err(std::io::Error::other("it is not a file").into())
        }
        _ => std::fs::File::open(&path)
            .map_err(ReadError::from)
            .and_then(|mut file| read_text(&mut file)),
    };
    let text = text.map_err(|error| format!("cannot read {}: {error}", path.display()))?;
    Ok(text.trim_start_matches('\u{feff}').to_owned())
}

impl Fault {
    /// The error that `blame` makes of the cause, with the help.
    pub(super) fn located(self, blame: impl FnOnce(String) -> ReadError) -> ReadError {
        let error = blame(self.cause);
        match self.help {
            Some(help) => error.help(help),
            None => error,
        }
    }
}
