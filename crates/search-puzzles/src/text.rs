//! Lines of text and the error that names one, for every reader.

use std::io::{self, BufRead, Read};

/// No format has a longer line, so a file of another kind is refused before it fills memory.
const LONGEST_LINE: u64 = 1 << 20;

/// Why a puzzle could not be read. `E` is the format's own list of causes.
#[derive(Debug, thiserror::Error)]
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
    /// Tells the lines that are no content, though neither blank nor comments.
    skips: fn(&str) -> bool,
}

impl<R: BufRead> Lines<R> {
    pub(crate) fn new(source: R) -> Self {
        Self { source, bytes: Vec::new(), line: String::new(), number: 0, skips: |_| false }
    }

    pub(crate) fn skipping(self, skips: fn(&str) -> bool) -> Self {
        Self { skips, ..self }
    }

    /// Moves to the next line. `false` says that there is none.
    pub(crate) fn advance<E>(&mut self) -> Result<bool, ReadError<E>> {
        self.bytes.clear();
        if self.source.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut self.bytes)? == 0 {
            return Ok(false);
        }
        let is_padding = |c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{1a}');
        self.line.clear();
        self.line.push_str(String::from_utf8_lossy(&self.bytes).trim_matches(is_padding));
        self.number += 1;
        if self.bytes.len() as u64 == LONGEST_LINE {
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
