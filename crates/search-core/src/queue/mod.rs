//! The states that wait for expansion, least key first.

mod heap;
mod lists;
mod ranked;
mod ring;
mod stacks;
mod two_level;

pub(crate) use {ranked::Ranked, two_level::TwoLevel};

use crate::{Cost, Meter, Reason, store::Id};

/// Ids by key. Among equal keys the newest tends to come first, which takes A* straight on.
pub trait Queue<C> {
    /// This kind's place among a searcher's queues.
    fn of(queues: &mut Queues<C>) -> &mut Self;

    /// Makes room for `additional` pushes, and tells how many fit.
    fn reserve(&mut self, additional: usize, meter: &mut Meter) -> Result<usize, Reason>;

    /// Among equal keys, a lower `tie` comes first where that can be had cheaply.
    fn push(&mut self, key: C, tie: u64, id: Id);

    /// Says that the next search has ties to break, the first of which is about `tie`.
    #[inline]
    fn expect_ties(&mut self, _tie: u64) {}

    /// Takes the first entry, if it is `wanted`.
    fn pop_if(&mut self, wanted: impl Fn(C, Id) -> bool) -> Option<(C, Id)>;

    fn len(&self) -> usize;

    /// Whether the keys have outgrown the layout, so that it is time to [`tune`](Self::tune).
    #[inline]
    fn is_strained(&self) -> bool {
        false
    }

    /// Fits the layout to the keys. What was reserved must be reserved again.
    fn tune(&mut self, _meter: &mut Meter) -> Result<(), Reason> {
        Ok(())
    }
}

/// One queue of each kind. Those that are not used allocate nothing.
pub struct Queues<C> {
    ranked: Ranked<C>,
    two_level: TwoLevel<C>,
}

impl<C: Cost> Queues<C> {
    pub(crate) fn new() -> Self {
        Self { ranked: Ranked::new(), two_level: TwoLevel::new() }
    }

    pub(crate) fn clear(&mut self) {
        self.ranked.clear();
        self.two_level.clear();
    }

    pub(crate) fn bytes(&self) -> usize {
        self.ranked.bytes() + self.two_level.bytes()
    }
}
