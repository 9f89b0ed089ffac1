//! The states that wait for expansion, least key first.

mod buckets;
mod heap;
mod ranked;
mod two_level;

pub(crate) use {ranked::Ranked, two_level::TwoLevel};

use crate::{Cost, Meter, Reason, store::Id};

/// Ids by key. Among equal keys the newest tends to come first, which takes A* straight on.
pub trait Queue<C> {
    /// This kind's place among a searcher's queues.
    fn of(queues: &mut Queues<C>) -> &mut Self;
    /// Makes room for `additional` pushes.
    fn reserve(&mut self, additional: usize, meter: &mut Meter) -> Result<(), Reason>;
    fn push(&mut self, key: C, id: Id);
    fn pop(&mut self) -> Option<(C, Id)>;
    /// Pops an id whose key is that of the last pop, if one is at hand.
    fn pop_tied(&mut self) -> Option<Id>;
    fn len(&self) -> usize;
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
