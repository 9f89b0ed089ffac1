//! The parents of a breadth-first search, in two bits a state.

use crate::{Meter, Reason};

const WORD: usize = u64::BITS as usize;

/// Breadth-first search finds children in their parents' order, so child `c` of parent `p` can
/// set bit `c + p`, and no other child will. Starts count as children of state 0.
#[derive(Default)]
pub(super) struct Parents(Vec<u64>);

impl Parents {
    /// Makes room to record the children below `states`.
    #[inline]
    pub(super) fn reserve(&mut self, states: usize, meter: &mut Meter) -> Result<(), Reason> {
        let words = 2 * states / WORD + 1;
        if let Some(missing @ 1..) = words.checked_sub(self.0.len()) {
            meter.reserve(&mut self.0, missing)?;
            self.0.resize(words, 0);
        }
        Ok(())
    }

    /// Records `count` children of `parent`, from `first` on.
    #[inline(always)]
    pub(super) fn record(&mut self, first: usize, count: usize, parent: usize) {
        let bit = first + parent;
        if bit % WORD + count < WORD {
            self.0[bit / WORD] |= ((1 << count) - 1) << (bit % WORD);
        } else {
            (bit..bit + count).for_each(|bit| self.0[bit / WORD] |= 1 << (bit % WORD));
        }
    }

    /// The parent of each child, in order.
    pub(super) fn iter(&self) -> impl Iterator<Item = usize> {
        let bits =
            (0..self.0.len() * WORD).filter(|bit| self.0[bit / WORD] >> (bit % WORD) & 1 == 1);
        bits.enumerate().map(|(child, bit)| bit - child)
    }

    /// `child`, its parent and so on, in one backward pass. It repeats state 0 for ever.
    pub(super) fn ancestors(&self, child: usize) -> impl Iterator<Item = usize> {
        // `bits` is what remains of `word`, and its highest bit is that of child `end - 1`.
        let (mut word, mut bits) = (self.0.len(), 0_u64);
        let mut before: usize = self.0.iter().map(|bits| bits.count_ones() as usize).sum();
        let mut end = before;
        std::iter::successors(Some(child), move |&child| {
            while before > child {
                word -= 1;
                (bits, end) = (self.0[word], before);
                before -= bits.count_ones() as usize;
            }
            while end > child + 1 {
                (bits, end) = (bits ^ 1 << bits.ilog2(), end - 1);
            }
            Some(word * WORD + bits.ilog2() as usize - child)
        })
    }
}
