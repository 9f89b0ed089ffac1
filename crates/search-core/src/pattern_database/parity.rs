//! A pattern database of one bit an entry.

use std::iter;

use super::table::Table;
use crate::{Halt, Query, Reason, StateSpace, Unit};

/// A pattern database of one bit an entry, for an abstract space in which every move can be undone
/// and changes the distance by exactly one, as with sliding tiles.
///
/// The lowest bit of a distance flips with each move, so the caller can keep track of it. The table
/// holds the next bit, which tells a move toward the goal from a move away. A search gets its first
/// estimate from [`distance`](Self::distance), and each later one from [`after`](Self::after). Clones
/// share the table.
///
/// ```
/// use search_core::{Query, Unweighted, pattern_database::ParityDatabase};
///
/// let ring = Unweighted::new(|&n: &usize| [(n + 1) % 100, (n + 99) % 100]);
/// let table = ParityDatabase::build(Query::new(&ring, 0), 100, |&n| n)?;
/// assert_eq!(table.distance(&ring, 63, true, |&n| n), 37);
/// assert_eq!([62, 64].map(|next| table.after(37, next)), [38, 36]);
/// # Ok::<(), search_core::Halt>(())
/// ```
#[derive(Clone, Debug)]
pub struct ParityDatabase(Table<1>);

impl ParityDatabase {
    /// Fills the table, as [`PatternDatabase::build`](super::PatternDatabase::build) does.
    ///
    /// # Errors
    /// If the search reaches a limit.
    pub fn build<A: StateSpace<Cost = Unit>>(
        backward: Query<A>,
        count: usize,
        index: impl Fn(&A::State) -> usize + Copy,
    ) -> Result<Self, Halt> {
        Table::build(backward, count, index, Self::entry).map(Self)
    }

    /// Fills the table, as [`PatternDatabase::scan`](super::PatternDatabase::scan) does.
    ///
    /// # Errors
    /// If the search reaches a limit.
    pub fn scan<A: StateSpace<State = u32, Cost = Unit>>(
        backward: Query<A>,
        states: usize,
        count: usize,
        index: impl Fn(&u32) -> usize,
    ) -> Result<Self, Reason> {
        Table::scan(backward, states, count, index, Self::entry).map(Self)
    }

    #[inline]
    fn entry(distance: u32) -> u32 {
        distance >> 1 & 1
    }

    /// The distance modulo 4 of the state numbered `index`, given whether it `is_odd`.
    #[inline(always)]
    pub fn residue(&self, index: usize, is_odd: bool) -> u32 {
        self.0.get(index) << 1 | u32::from(is_odd)
    }

    /// The distance of the state numbered `index`, which is one move from a state at `before`.
    #[inline(always)]
    pub fn after(&self, before: u32, index: usize) -> u32 {
        let change = self.residue(index, before.is_multiple_of(2)).wrapping_sub(before) % 4;
        before.wrapping_add(2).wrapping_sub(change)
    }

    /// The distance of `state`, given whether it `is_odd`, counted on a walk downhill in `space`.
    /// The state must lead to a goal.
    pub fn distance<A: StateSpace>(
        &self,
        space: &A,
        state: A::State,
        is_odd: bool,
        index: impl Fn(&A::State) -> usize,
    ) -> u32 {
        let start = (self.residue(index(&state), is_odd), state);
        let downhill = |(residue, state): &(u32, A::State)| {
            let (nearer, mut found) = ((residue + 3) % 4, None);
            space.successors(state, |_, next, _| {
                if found.is_none() && self.residue(index(&next), nearer % 2 == 1) == nearer {
                    found = Some((nearer, next));
                }
            });
            found
        };
        iter::successors(downhill(&start), downhill).count() as u32
    }
}
