//! Lines of text and the error that names one, for every reader.

use std::io::{self, BufRead};

/// No format has a longer line, so a file of another kind is refused before it fills memory.
const LONGEST_LINE: usize = 1 << 20;

/// Why a puzzle could not be read. `E` is the format's own list of causes.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError<E> {
    /// The source failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// A line goes on for a mebibyte.
    #[error("line {line} is longer than any that the format has")]
    LongLine {
        /// Counted from 1.
        line: usize,
    },
    /// The text is not in the format.
    #[error("line {line}: {cause}")]
    Invalid {
        /// Counted from 1.
        line: usize,
        /// What is wrong there.
        cause: E,
    },
}

/// The lines of a source, less the blanks and marks that editors leave round them.
pub(crate) struct Lines<R> {
    source: R,
    bytes: Vec<u8>,
    line: String,
    number: usize,
    after_return: bool,
    /// Tells the lines that are no content, though neither blank nor comments.
    skips: fn(&str) -> bool,
}

impl<R: BufRead> Lines<R> {
    pub(crate) fn new(source: R) -> Self {
        Self {
            source,
            bytes: Vec::new(),
            line: String::new(),
            number: 0,
            after_return: false,
            skips: |_| false,
        }
    }

    pub(crate) fn skipping(self, skips: fn(&str) -> bool) -> Self {
        Self { skips, ..self }
    }

    /// Reads up to the next LF, CRLF or CR. It never waits for what comes after one.
    fn read_line(&mut self) -> io::Result<bool> {
        self.bytes.clear();
        while self.bytes.len() < LONGEST_LINE {
            let buffer = match self.source.fill_buf() {
                Ok([]) => return Ok(!self.bytes.is_empty()),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                buffer => buffer?,
            };
            let start = usize::from(self.after_return && buffer[0] == b'\n');
            let end = memchr::memchr2(b'\n', b'\r', &buffer[start..]).map(|end| start + end);
            self.bytes.extend_from_slice(&buffer[start..end.unwrap_or(buffer.len())]);
            self.after_return = end.is_some_and(|end| buffer[end] == b'\r');
            let used = end.map_or(buffer.len(), |end| end + 1);
            self.source.consume(used);
            if end.is_some() {
                break;
            }
        }
        Ok(true)
    }

    /// Moves to the next line. `false` says that there is none.
    pub(crate) fn advance<E>(&mut self) -> Result<bool, ReadError<E>> {
        if !self.read_line()? {
            return Ok(false);
        }
        let is_padding = |c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{1a}');
        self.line.clear();
        self.line.push_str(String::from_utf8_lossy(&self.bytes).trim_matches(is_padding));
        self.number += 1;
        if self.bytes.len() >= LONGEST_LINE {
            return Err(ReadError::LongLine { line: self.number });
        }
        Ok(true)
    }

    /// Moves to the next line that is neither blank nor a `#` comment.
    pub(crate) fn advance_to_content<E>(&mut self) -> Result<bool, ReadError<E>> {
        while self.advance_to_row()? {
            if !self.line.starts_with('#') && !(self.skips)(&self.line) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Moves to the next line that is not blank.
    pub(crate) fn advance_to_row<E>(&mut self) -> Result<bool, ReadError<E>> {
        while self.advance()? {
            if !self.line.is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub(crate) fn current(&self) -> &str {
        &self.line
    }

    pub(crate) fn number(&self) -> usize {
        self.number
    }

    /// Blames the current line.
    pub(crate) fn invalid<E>(&self, cause: impl Into<E>) -> ReadError<E> {
        ReadError::Invalid { line: self.number.max(1), cause: cause.into() }
    }
}

/// The cases that `read` finds one after the other, up to and including the first error.
/// A source with no case at all is the error `empty`.
pub(crate) fn cases<R: BufRead, T, E>(
    mut lines: Lines<R>,
    empty: E,
    mut read: impl FnMut(&mut Lines<R>) -> Result<T, ReadError<E>>,
) -> impl Iterator<Item = Result<T, ReadError<E>>> {
    let (mut empty, mut failed) = (Some(empty), false);
    std::iter::from_fn(move || {
        if failed {
            return None;
        }
        let case = match (lines.advance_to_content(), empty.take()) {
            (Ok(true), _) => read(&mut lines),
            (Ok(false), empty) => Err(lines.invalid(empty?)),
            (Err(error), _) => Err(error),
        };
        failed = case.is_err();
        Some(case)
    })
}

/// The start of `text`, short enough to quote in a message.
pub(crate) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(48) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}
