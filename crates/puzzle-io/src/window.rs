//! A window on the input, which the readers scan in place.

use std::io::{self, Read};

/// Small enough to stay in the first-level cache, and to cost a short run few page faults.
const FIRST_SIZE: usize = 32 * 1024;

/// The part of an input that is in memory, for a format that does not go by lines.
pub struct Window<R> {
    input: R,
    buffer: Vec<u8>,
    filled: usize,
    at: usize,
    ended: bool,
}

impl<R: Read> Window<R> {
    /// A window on `input`, empty until the first [`Window::refill`].
    pub fn new(input: R) -> Self {
        Self { input, buffer: Vec::new(), filled: 0, at: 0, ended: false }
    }

    /// Everything in the window, read or not.
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        &self.buffer[..self.filled]
    }

    /// Where in [`Window::bytes`] the unread part begins.
    #[inline]
    pub fn position(&self) -> usize {
        self.at
    }

    /// Marks the next `count` bytes as read.
    #[inline]
    pub fn consume(&mut self, count: usize) {
        self.at += count;
    }

    /// The bytes that are not yet marked as read.
    #[inline]
    pub fn unread(&self) -> &[u8] {
        &self.bytes()[self.at..]
    }

    /// Drops the first `done` of the bytes that are read, and reads more, once. False at the end.
    ///
    /// # Errors
    /// If the input fails, or memory runs out.
    pub fn refill(&mut self, done: usize) -> io::Result<bool> {
        if done > 0 {
            self.buffer.copy_within(done..self.filled, 0);
            self.filled -= done;
            self.at -= done;
        }
        if self.filled == self.buffer.len() {
            let more = FIRST_SIZE.max(self.filled);
            self.buffer.try_reserve_exact(more)?;
            self.buffer.resize(self.filled + more, 0);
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
