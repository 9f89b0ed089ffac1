//! Reads white-space-separated numbers, a record of a few at a time.

use std::io::{self, Read};

use puzzle_io::{Line, Window, leading_blank, trim};

use super::error::{Cause, ReadError};
use super::headings::is_remark;
use super::scan::Scan;

/// In bytes. A longer line is no title or comment.
const LONGEST_REMARK: usize = 4096;

pub(super) struct Numbers<R> {
    window: Window<R>,
    scan: Box<Scan>,
    /// Line ends that have left the window. The rest are counted only for an error.
    lines_dropped: u64,
    /// The line and the closing text of the last number, once it has left the window.
    last_seen: Option<(u64, Vec<u8>)>,
}

impl<R: Read> Numbers<R> {
    pub(super) fn new(input: R) -> Self {
        Self {
            window: Window::new(input),
            scan: Box::new(Scan::new()),
            lines_dropped: 0,
            last_seen: None,
        }
    }

    /// Reads `count` records of `N` numbers, and hands each to `take`. The names are for errors.
    #[inline]
    pub(super) fn records<const N: usize>(
        &mut self,
        mut count: u32,
        names: &[&'static str; N],
        mut take: impl FnMut([u32; N]) -> Result<(), Cause>,
    ) -> Result<(), ReadError> {
        while count > 0 {
            self.scan.run(
                self.window.bytes(),
                self.window.position(),
                (count as usize).saturating_mul(N),
            );
            let (mut outcome, mut scanned) = (Ok(()), 0);
            for (record, end) in self.scan.records().take(count as usize) {
                (outcome, scanned) = (take(record), end);
                count -= 1;
                if outcome.is_err() {
                    break;
                }
            }
            self.window.consume(scanned);
            if scanned == 0 {
                outcome = take(self.record(names)?);
                count -= 1;
            }
            outcome.map_err(|cause| self.blame(N, cause))?;
        }
        Ok(())
    }

    /// Reads one record, however it is spaced, and waits for no input beyond its end.
    pub(super) fn record<const N: usize>(
        &mut self,
        names: &[&'static str; N],
    ) -> Result<[u32; N], ReadError> {
        let mut record = [0; N];
        for (number, name) in record.iter_mut().zip(names) {
            *number = self.short_number().map_or_else(|| self.number(name), Ok)?;
        }
        Ok(record)
    }

    /// Reads the next number if it has few digits and plain blanks round it, as most do.
    #[inline]
    fn short_number(&mut self) -> Option<u32> {
        let ahead = self.ahead();
        let rest = ahead.trim_ascii_start();
        let digits = rest.iter().take(9).take_while(|byte| byte.is_ascii_digit());
        let (value, length) = digits.fold((0, 0), |(value, length), digit| {
            (value * 10 + u32::from(digit - b'0'), length + 1)
        });
        rest.get(length).filter(|after| after.is_ascii_whitespace())?;
        self.window.consume(ahead.len() - rest.len() + length);
        Some(value)
    }

    /// The input that has arrived and is not yet read.
    pub(super) fn ahead(&self) -> &[u8] {
        self.window.unread()
    }

    /// Makes [`Numbers::ahead`] longer. False at the end of the input.
    pub(super) fn look_further(&mut self) -> io::Result<bool> {
        self.window.refill(0)
    }

    /// Skips blanks and text, and tells whether anything follows them. See [`is_remark`].
    pub(super) fn more(&mut self, between_cases: bool) -> io::Result<bool> {
        self.last_seen = None;
        while self.skip_blanks()? {
            if self.ahead()[0].is_ascii_digit() {
                return Ok(true);
            }
            let length = loop {
                let end = memchr::memchr2(b'\n', b'\r', self.ahead());
                if end.is_some() || self.ahead().len() > LONGEST_REMARK || !self.refill()? {
                    break end.unwrap_or(self.ahead().len());
                }
            };
            if length > LONGEST_REMARK || !is_remark(trim(&self.ahead()[..length]), between_cases) {
                return Ok(true);
            }
            self.window.consume(length);
        }
        Ok(false)
    }

    /// Skips blanks and Markdown fences, and tells whether anything follows them.
    fn skip_blanks(&mut self) -> io::Result<bool> {
        let (mut skipped, mut in_fence) = (0, false);
        loop {
            while let rest @ [first, ..] = &self.window.unread()[skipped..] {
                in_fence = *first == b'`' || in_fence && first.is_ascii_alphabetic();
                let Some(length) = leading_blank(rest).or(in_fence.then_some(1)) else { break };
                skipped += length;
            }
            if begins_whole_character(&self.window.unread()[skipped..]) {
                self.window.consume(skipped);
                return Ok(true);
            }
            // Should nothing follow, the fault lies with the last number and not with the blanks.
            if self.last_seen.is_none() {
                let (line, end) = self.line();
                self.last_seen = Some((line.number, line.text[..end].to_vec()));
            }
            self.window.consume(std::mem::take(&mut skipped));
            if !self.refill()? {
                return Ok(!self.window.unread().is_empty());
            }
        }
    }

    fn number(&mut self, expected: &'static str) -> Result<u32, ReadError> {
        if !self.more(false)? {
            let (number, text) = self.last_seen.take().unwrap_or((1, Vec::new()));
            return Err(Line { number, text: &text }.fault(Cause::CutShort { expected }));
        }
        let (mut value, mut length) = (0u64, 0);
        loop {
            let rest = &self.window.unread()[length..];
            let whole = begins_whole_character(rest);
            match rest.first().copied() {
                Some(digit @ b'0'..=b'9') if value <= u32::MAX.into() => {
                    value = value * 10 + u64::from(digit - b'0');
                    length += 1;
                }
                _ if whole => break,
                _ => {
                    if !self.refill()? {
                        break;
                    }
                }
            }
        }
        let rest = &self.window.unread()[length..];
        match u32::try_from(value) {
            Ok(value) if rest.is_empty() || leading_blank(rest).is_some() => {
                self.window.consume(length);
                Ok(value)
            }
            _ => {
                let (line, start) = self.line();
                let word = line.text[start..].iter().take_while(|b| !b.is_ascii_whitespace());
                Err(line.fault_at(start..start + word.count(), Cause::NotANumber { expected }))
            }
        }
    }

    /// An error that blames the last `count` numbers, as far as they are on one line.
    #[cold]
    pub(super) fn blame(&self, count: usize, cause: impl Into<Cause>) -> ReadError {
        let (line, end) = self.line();
        let mut before = &line.text[..end];
        for _ in 0..count {
            before = before.trim_ascii_end();
            let digits = before.iter().rev().take_while(|b| b.is_ascii_digit()).count();
            before = &before[..before.len() - digits];
        }
        line.fault_at(before.len()..end, cause)
    }

    /// The text round the reading position, within its line, and that position in it.
    fn line(&self) -> (Line<'_>, usize) {
        let (bytes, at) = (self.window.bytes(), self.window.position());
        let in_line = |byte: &&u8| !matches!(byte, b'\n' | b'\r');
        let before = bytes[..at].iter().rev().take(2 * Line::CONTEXT).take_while(in_line).count();
        let after = bytes[at..].iter().take(2 * Line::CONTEXT).take_while(in_line).count();
        let number = 1 + self.lines_dropped + count_lines(&bytes[..at]);
        (Line { number, text: &bytes[at - before..at + after] }, before)
    }

    fn refill(&mut self) -> io::Result<bool> {
        let done = self.window.position().saturating_sub(2 * Line::CONTEXT);
        self.lines_dropped += count_lines(&self.window.bytes()[..done]);
        self.window.refill(done)
    }
}

/// Sums of bytes vectorise as they are. `memchr` would first ask the processor what it can do, which
/// in a virtual machine takes as long as reading a maze.
fn count_lines(text: &[u8]) -> u64 {
    let count = |chunk: &[u8]| chunk.iter().map(|&byte| u8::from(byte == b'\n')).sum::<u8>();
    let (chunks, rest) = text.as_chunks::<128>();
    chunks.iter().map(|chunk| count(chunk)).chain([count(rest)]).map(u64::from).sum()
}

/// Whether enough of `text` has arrived to tell a blank, of up to three bytes, from anything else.
#[inline]
fn begins_whole_character(text: &[u8]) -> bool {
    text.first().is_some_and(|&first| text.len() >= (first.leading_ones() as usize).clamp(1, 3))
}
