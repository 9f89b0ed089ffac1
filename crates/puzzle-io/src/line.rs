//! One line of the input, and the errors that blame a part of it.

use std::ops::Range;

use crate::{ParseError, ReadError, trim};

/// A line of the input without its end, or a part of one.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// Counted from 1.
    pub number: u64,
    /// As it was read: it need not be UTF-8.
    pub text: &'a [u8],
}

impl Line<'_> {
    /// The most bytes that an error quotes before a fault, of it, and after it.
    pub const CONTEXT: usize = 64;

    /// The line without the blanks round it.
    #[inline]
    #[must_use]
    pub fn trimmed(self) -> Self {
        Self { text: trim(self.text), ..self }
    }

    /// An error that blames the whole line.
    pub fn fault<C>(self, cause: impl Into<C>) -> ReadError<C> {
        self.fault_at(0..self.text.len(), cause)
    }

    /// An error that blames `part`, a slice of this line, or the whole line if it is none.
    pub fn fault_in<C>(self, part: impl AsRef<[u8]>, cause: impl Into<C>) -> ReadError<C> {
        let part = part.as_ref();
        match part.as_ptr().addr().checked_sub(self.text.as_ptr().addr()) {
            Some(start) if start + part.len() <= self.text.len() => {
                self.fault_at(start..start + part.len(), cause)
            }
            _ => self.fault(cause),
        }
    }

    /// An error that blames the bytes `span` of this line.
    #[cold]
    pub fn fault_at<C>(self, span: Range<usize>, cause: impl Into<C>) -> ReadError<C> {
        let start = span.start.min(self.text.len());
        let end = span.end.min(start + Self::CONTEXT).clamp(start, self.text.len());
        let cuts = [start.saturating_sub(Self::CONTEXT), start, end, end + Self::CONTEXT];
        let cuts = cuts.map(|cut| self.character_start(cut));
        let [before, fault, after] =
            [0, 1, 2].map(|i| String::from_utf8_lossy(&self.text[cuts[i]..cuts[i + 1]]));
        ReadError::Parse(Box::new(ParseError {
            line: self.number,
            cause: cause.into(),
            excerpt: format!("{before}{fault}{after}"),
            span: before.len()..before.len() + fault.len(),
            help: None,
        }))
    }

    /// Where the character that holds the byte `at` begins.
    fn character_start(self, at: usize) -> usize {
        let at = at.min(self.text.len());
        let spans_it = |&start: &usize| self.text[start].leading_ones() as usize > at - start;
        (at.saturating_sub(3)..at).find(spans_it).unwrap_or(at)
    }
}

/// A copy of a line, for a fault that shows only once later lines are read.
#[derive(Clone, Debug, Default)]
pub struct KeptLine {
    number: u64,
    text: Vec<u8>,
}

impl KeptLine {
    /// The line that was copied.
    pub fn line(&self) -> Line<'_> {
        Line { number: self.number, text: &self.text }
    }
}

impl From<Line<'_>> for KeptLine {
    fn from(line: Line<'_>) -> Self {
        Self { number: line.number, text: line.text.to_vec() }
    }
}
