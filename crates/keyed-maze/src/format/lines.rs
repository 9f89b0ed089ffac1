//! Reads an input line by line, in place.

use std::io::Read;

use super::error::{Cause, Line, ReadError};
use super::source::Source;
use crate::Maze;

/// The lines of the input, which end in LF, CRLF or CR.
pub(super) struct Lines<R> {
    source: Source<R>,
    number: u64,
    /// The bytes of the last line, with its end.
    length: usize,
    after_return: bool,
}

impl<R: Read> Lines<R> {
    /// Enough for the largest maze on one line, as a JSON array of one-cell rows.
    const LONGEST: usize = 5 * Maze::MAX_CELLS;

    pub(super) fn new(input: R) -> Self {
        Self { source: Source::new(input), number: 0, length: 0, after_return: false }
    }

    pub(super) fn next(&mut self) -> Result<Option<Line<'_>>, ReadError> {
        let mut searched = 0;
        let end = loop {
            let unread = self.source.unread();
            if self.after_return && !unread.is_empty() {
                self.after_return = false;
                self.source.at += usize::from(unread[0] == b'\n');
                continue;
            }
            // No text holds a NUL, so one ends the line, as its fault, before a binary file is all read.
            if let Some(found) = memchr::memchr3(b'\n', b'\r', 0, &unread[searched..]) {
                let last = unread[searched + found];
                self.after_return = last == b'\r';
                self.length = searched + found + 1;
                break self.length - usize::from(last != 0);
            }
            searched = unread.len();
            if searched > Self::LONGEST {
                return Err(
                    Line { number: self.number + 1, text: unread }.fault(Cause::LineTooLong)
                );
            }
            if !self.source.refill(self.source.at)? {
                if searched == 0 {
                    return Ok(None);
                }
                self.length = searched;
                break searched;
            }
        };
        let start = self.source.at;
        self.source.at += self.length;
        self.number += 1;
        Ok(Some(Line { number: self.number, text: &self.source.bytes()[start..start + end] }))
    }

    /// Has the last line read again.
    pub(super) fn unread(&mut self) {
        self.source.at -= self.length;
        self.number -= 1;
        self.after_return = false;
    }
}
