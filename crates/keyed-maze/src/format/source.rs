//! A window on the input, which the readers scan in place.

use std::io::{self, Read};

/// Small enough to stay in the first-level cache, and to cost a short run few page faults.
const FIRST_SIZE: usize = 32 * 1024;

pub(super) struct Source<R> {
    input: R,
    buffer: Vec<u8>,
    filled: usize,
    /// Where in [`Source::bytes`] the unread part begins.
    pub(super) at: usize,
    ended: bool,
}

impl<R: Read> Source<R> {
    pub(super) fn new(input: R) -> Self {
        Self { input, buffer: Vec::new(), filled: 0, at: 0, ended: false }
    }

    /// Everything in the window, read or not.
    #[inline]
    pub(super) fn bytes(&self) -> &[u8] {
        &self.buffer[..self.filled]
    }

    #[inline]
    pub(super) fn unread(&self) -> &[u8] {
        &self.bytes()[self.at..]
    }

    /// Drops the first `done` bytes of the window and reads more, once. False at the input's end.
    pub(super) fn refill(&mut self, done: usize) -> io::Result<bool> {
        if done > 0 {
            self.buffer.copy_within(done..self.filled, 0);
            self.filled -= done;
            self.at -= done;
        }
        if self.filled == self.buffer.len() {
            self.buffer.resize(FIRST_SIZE.max(2 * self.filled), 0);
        }
        while !self.ended {
            match self.input.read(&mut self.buffer[self.filled..]) {
                Ok(0) => self.ended = true,
                Ok(count) => {
                    self.filled += count;
                    break;
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(!self.ended)
    }
}

/// What editors, shells and web pages leave round the text besides ASCII white space: Ctrl-Z, the
/// byte-order mark, and the no-break, zero-width and ideographic spaces.
const STRAYS: [&str; 5] = ["\u{1a}", "\u{feff}", "\u{a0}", "\u{200b}", "\u{3000}"];

/// The length in bytes of the blank character that `text` starts with, if it does.
#[inline]
pub(super) fn leading_blank(text: &[u8]) -> Option<usize> {
    match text.first()? {
        b' ' | b'\t'..=b'\r' => Some(1),
        b'!'..=b'~' => None,
        _ => STRAYS.iter().find(|stray| text.starts_with(stray.as_bytes())).map(|s| s.len()),
    }
}

#[inline]
fn trailing_blank(text: &[u8]) -> Option<usize> {
    match text.last()? {
        b' ' | b'\t'..=b'\r' => Some(1),
        b'!'..=b'~' => None,
        _ => STRAYS.iter().find(|stray| text.ends_with(stray.as_bytes())).map(|s| s.len()),
    }
}

/// `text` without the blanks round it, sparing those that `keep` accepts.
#[inline]
pub(super) fn trim_except(mut text: &[u8], keep: impl Fn(&[u8]) -> bool) -> &[u8] {
    while let Some(length) = leading_blank(text).filter(|&n| !keep(&text[..n])) {
        text = &text[length..];
    }
    while let Some(length) = trailing_blank(text).filter(|&n| !keep(&text[text.len() - n..])) {
        text = &text[..text.len() - length];
    }
    text
}

/// `text` without the blanks round it.
#[inline]
pub(super) fn trim(text: &[u8]) -> &[u8] {
    trim_except(text, |_| false)
}
