//! Buckets whose entries share one key, and so take little more than the four bytes of an id.

use super::ring::EMPTY;
use crate::{
    Meter, Reason,
    memory::{bytes_of, spare},
    store::Id,
};

/// A stack is a chain of chunks. A chunk's first word links to the top of the chunk below it.
/// [`EMPTY`] looks like the top of a full chunk, so one test asks for a new one.
const CHUNK: u32 = 8;

/// A pool of stacks of ids. A stack is known by its top, the place of its newest id.
pub(super) struct Stacks {
    words: Vec<u32>,
    /// The first of a chain of spare chunks.
    spare: u32,
}

impl Stacks {
    pub(super) fn new() -> Self {
        Self { words: Vec::new(), spare: EMPTY }
    }

    #[inline]
    pub(super) fn reserve(&mut self, pushes: usize, meter: &mut Meter) -> Result<usize, Reason> {
        meter.reserve(&mut self.words, pushes * CHUNK as usize)?;
        Ok(spare(&self.words) / CHUNK as usize)
    }

    /// Makes room for `pushes` onto up to `stacks` stacks, after a [`clear`](Self::clear).
    pub(super) fn reserve_afresh(
        &mut self,
        pushes: usize,
        stacks: usize,
        meter: &mut Meter,
    ) -> Result<(), Reason> {
        let chunks = pushes.min(stacks + pushes / (CHUNK as usize - 1));
        let additional = (chunks * CHUNK as usize).saturating_sub(self.words.len());
        meter.reserve(&mut self.words, additional)
    }

    /// The new top, or `None` if the pool is at the end of its numbers.
    #[inline(always)]
    pub(super) fn push(&mut self, mut top: u32, id: Id) -> Option<u32> {
        if top % CHUNK == CHUNK - 1 {
            let mut chunk = self.spare;
            if let Some(link) = self.words.get_mut(chunk as usize) {
                self.spare = std::mem::replace(link, top);
            } else {
                chunk = u32::try_from(self.words.len()).ok().filter(|&end| end < EMPTY - CHUNK)?;
                self.words.extend([top; CHUNK as usize]);
            }
            top = chunk;
        }
        self.words[top as usize + 1] = id;
        Some(top + 1)
    }

    #[inline(always)]
    pub(super) fn peek(&self, top: u32) -> Id {
        self.words[top as usize]
    }

    /// Drops the newest id, and tells the new top.
    #[inline(always)]
    pub(super) fn pop(&mut self, top: u32) -> u32 {
        let below = top - 1;
        if !below.is_multiple_of(CHUNK) {
            return below;
        }
        let next_spare = std::mem::replace(&mut self.spare, below);
        std::mem::replace(&mut self.words[below as usize], next_spare)
    }

    pub(super) fn clear(&mut self) {
        self.words.clear();
        self.spare = EMPTY;
    }

    pub(super) fn bytes(&self) -> usize {
        bytes_of(&self.words)
    }
}
