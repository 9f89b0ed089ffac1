//! The edges of a searched space, to be followed backward.

use crate::{Meter, Reason, store::Id};

/// Edges that each carry a `T`, by the state that they lead to.
pub(super) struct Incoming<T> {
    /// Sorted by target, and then by source.
    edges: Vec<(Id, Id, T)>,
    /// Where each state's edges begin, and where the last state's end.
    firsts: Vec<usize>,
}

/// Gathers edges within a memory budget, from a callback that cannot fail.
pub(super) struct EdgeList<'a, T> {
    edges: Result<Vec<(Id, Id, T)>, Reason>,
    meter: &'a mut Meter,
}

impl<'a, T> EdgeList<'a, T> {
    pub(super) fn new(meter: &'a mut Meter) -> Self {
        Self { edges: Ok(Vec::new()), meter }
    }

    pub(super) fn add(&mut self, from: Id, to: Id, value: T) {
        if let Ok(edges) = &mut self.edges {
            match self.meter.reserve(edges, 1) {
                Ok(()) => edges.push((to, from, value)),
                Err(reason) => self.edges = Err(reason),
            }
        }
    }

    pub(super) fn finish(self, states: usize) -> Result<Incoming<T>, Reason> {
        let (mut edges, mut firsts) = (self.edges?, Vec::new());
        edges.sort_unstable_by_key(|&(to, from, _)| (to, from));
        self.meter.reserve(&mut firsts, states + 1)?;
        firsts.resize(states + 1, 0);
        edges.iter().for_each(|&(to, ..)| firsts[to as usize + 1] += 1);
        (0..states).for_each(|state| firsts[state + 1] += firsts[state]);
        Ok(Incoming { edges, firsts })
    }
}

impl<T: Copy> Incoming<T> {
    /// The source and value of each edge into `state`. Parallel edges are adjacent.
    pub(super) fn of(&self, state: Id) -> impl Iterator<Item = (Id, T)> + use<'_, T> {
        let edges = &self.edges[self.firsts[state as usize]..self.firsts[state as usize + 1]];
        edges.iter().map(|&(_, from, value)| (from, value))
    }
}
