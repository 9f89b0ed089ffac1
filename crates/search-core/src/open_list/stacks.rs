//! Buckets whose entries share one key, and so take little more than the four bytes of an id.
//!
//! A stack is a chain of chunks, and so are the free chunks. A chunk's first word is the link.

use std::mem::replace;

use super::ring::EMPTY;
use crate::{Meter, Reason, memory::bytes_of, store::Id};

/// The words of a chunk. [`EMPTY`] looks like the top of a full chunk.
const CHUNK: u32 = 16;

/// A pool of stacks of ids. A stack is known by its top, the place of its newest id.
#[derive(Clone, Default)]
pub(super) struct Stacks {
    words: Vec<u32>,
    /// The chain of free chunks ends at `words.len()`, where the pool grows.
    first_free: u32,
    free: usize,
}

impl Stacks {
    pub(super) fn reserve(&mut self, pushes: usize, meter: &mut Meter) -> Result<usize, Reason> {
        let missing = pushes.saturating_sub(self.free);
        if self.words.len() / CHUNK as usize + missing >= (EMPTY / CHUNK) as usize {
            return Err(Reason::StateIds);
        }
        meter.reserve(&mut self.words, missing * CHUNK as usize)?;
        for _ in 0..missing {
            self.words.extend([self.words.len() as u32 + CHUNK; CHUNK as usize]);
        }
        self.free += missing;
        Ok(self.free)
    }

    pub(super) fn preallocate(&mut self, entries: usize, meter: &mut Meter) -> Result<(), Reason> {
        meter.preallocate(&mut self.words, entries.saturating_mul(2))
    }

    /// Whether the next push onto a stack takes a free chunk.
    #[inline(always)]
    pub(super) fn is_full(top: u32) -> bool {
        top % CHUNK == CHUNK - 1
    }

    /// Whether the next pop leaves the stack's top chunk in use. The stack may be empty.
    #[inline(always)]
    pub(super) fn is_deep(top: u32) -> bool {
        top % CHUNK != 1 && top != EMPTY
    }

    /// Returns the new top.
    #[inline(always)]
    pub(super) fn push(&mut self, mut top: u32, id: Id) -> u32 {
        if Self::is_full(top) {
            let chunk = self.first_free;
            self.first_free = replace(&mut self.words[chunk as usize], top);
            self.free -= 1;
            top = chunk;
        }
        self.words[top as usize + 1] = id;
        top + 1
    }

    #[inline(always)]
    pub(super) fn peek(&self, top: u32) -> Id {
        self.words[top as usize]
    }

    /// The ids of the top chunk, oldest first.
    #[inline(always)]
    pub(super) fn top_chunk(&self, top: u32) -> &[Id] {
        &self.words[(top - top % CHUNK) as usize + 1..=top as usize]
    }

    /// Drops the newest id, and returns the new top.
    #[inline(always)]
    pub(super) fn pop(&mut self, top: u32) -> u32 {
        let below = top - 1;
        if top % CHUNK != 1 {
            return below;
        }
        self.free += 1;
        replace(&mut self.words[below as usize], replace(&mut self.first_free, below))
    }

    pub(super) fn clear(&mut self) {
        self.words.clear();
        (self.first_free, self.free) = (0, 0);
    }

    pub(super) fn bytes(&self) -> usize {
        bytes_of(&self.words)
    }
}
