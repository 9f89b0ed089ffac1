//! Reads an input line by line, in place.

use std::io::Read;
use std::ops::Range;

use crate::{Line, ReadError, Window};

/// The lines of an input, which end in LF, CRLF or CR, or in the CR CRLF of Python's `csv` on Windows.
///
/// It does its own buffering, and never waits for input beyond the end of a line. No text holds a
/// NUL, so one ends a line as its last byte, and a binary file is refused before it is all read.
pub struct Lines<R> {
    window: Window<R>,
    longest: usize,
    number: u64,
    /// Where the current line is in the window.
    current: Range<usize>,
    after_return: bool,
    repeat: bool,
}

impl<R: Read> Lines<R> {
    /// The lines of `input`, of up to a mebibyte each.
    pub fn new(input: R) -> Self {
        let window = Window::new(input);
        Self {
            window,
            longest: 1 << 20,
            number: 0,
            current: 0..0,
            after_return: false,
            repeat: false,
        }
    }

    /// Sets how many bytes of one line are held before it is refused.
    #[must_use]
    pub fn longest(self, longest: usize) -> Self {
        Self { longest, ..self }
    }

    /// The next line, if there is one.
    ///
    /// # Errors
    /// As [`Lines::advance`].
    #[inline]
    pub fn next_line<C>(&mut self) -> Result<Option<Line<'_>>, ReadError<C>> {
        Ok(self.advance()?.then(|| self.current()))
    }

    /// Moves to the next line. `false` says that there is none.
    ///
    /// # Errors
    /// If the input fails, or the line is too long.
    pub fn advance<C>(&mut self) -> Result<bool, ReadError<C>> {
        if std::mem::take(&mut self.repeat) {
            return Ok(true);
        }
        self.current = 0..0;
        let mut searched = 0;
        let (length, with_end) = loop {
            let unread = self.window.unread();
            if self.after_return && !matches!(unread, [] | [b'\r']) {
                self.after_return = false;
                let rest = match unread {
                    [b'\n', ..] => 1,
                    [b'\r', b'\n', ..] => 2,
                    _ => 0,
                };
                self.window.consume(rest);
                searched = 0;
                continue;
            }
            if !self.after_return
                && let Some(found) = memchr::memchr3(b'\n', b'\r', 0, &unread[searched..])
            {
                let end = searched + found;
                self.after_return = unread[end] == b'\r';
                break (end + usize::from(unread[end] == 0), end + 1);
            }
            searched = unread.len();
            if searched > self.longest {
                return Err(ReadError::LongLine { line: self.number + 1 });
            }
            if !self.window.refill(self.window.position())? {
                if searched == 0 {
                    return Ok(false);
                }
                break (if self.after_return { 0 } else { searched }, searched);
            }
        };
        let start = self.window.position();
        self.current = start..start + length;
        self.window.consume(with_end);
        self.number += 1;
        Ok(true)
    }

    /// The line last moved to. At the end of the input it is empty, and has the last line's number.
    #[inline]
    pub fn current(&self) -> Line<'_> {
        Line { number: self.number.max(1), text: &self.window.bytes()[self.current.clone()] }
    }

    /// Whether more than blanks has already arrived, so that its sender awaits no answer yet.
    pub fn has_more_at_hand(&self) -> bool {
        !self.window.unread().trim_ascii_start().is_empty()
    }

    /// Has the line that was just moved to come again as the next one.
    pub fn unread(&mut self) {
        self.repeat = true;
    }
}
