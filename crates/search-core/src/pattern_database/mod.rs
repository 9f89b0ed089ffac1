//! Pattern databases: heuristics from the exact distances in a smaller puzzle.
//!
//! An *abstraction* maps each state to a state of a smaller space, so that every move has an image
//! there that costs no more. Distances in that space are then admissible estimates. One backward
//! search from its goals finds them all, and a table keeps them by each abstract state's number.
//!
//! | Step | Item |
//! |---|---|
//! | Fill a table | [`PatternDatabase::build`] or [`scan`](PatternDatabase::scan), with 2 to 16 bits an entry, or [`ParityDatabase::build`], with one |
//! | Make it a heuristic | [`PatternDatabase::lookup`] |
//! | Combine heuristics | [`Max`] of any; [`Sum`] of those that count disjoint sets of moves |
//!
//! `examples/hanoi.rs` is a whole program.

mod combine;
mod parity;
mod scan;
mod table;

pub use combine::{Max, Sum};
pub use parity::ParityDatabase;

use crate::{
    Cost, Halt, Heuristic, PathCost, Query, Reason, StateSpace, Unit, solver::StrategyCost,
};
use table::Table;

/// The distance to a goal from each state of an abstract space, in `BITS` bits: 2, 4, 8 or 16.
///
/// A distance above 2^`BITS` − 2 is stored as that, which keeps it admissible. Clones share the
/// table.
///
/// ```
/// use search_core::{Query, pattern_database::{PatternDatabase, Sum}};
///
/// // Two counters go down to zero, one at a time, by 1 or by 7.
/// let backward = Query::unweighted(0, |&n: &usize| [n + 1, n + 7].into_iter().filter(|&m| m < 100));
/// let table: PatternDatabase = PatternDatabase::build(backward, 100, |&n| n)?;
///
/// let moves = |&[a, b]: &[usize; 2]| {
///     let down = |n: usize| [1, 7].into_iter().filter_map(move |by| n.checked_sub(by));
///     down(a).map(move |a| [a, b]).chain(down(b).map(move |b| [a, b]))
/// };
/// let each = [0, 1].map(|i| table.lookup(move |both: &[usize; 2]| both[i]));
/// let query = Query::unweighted([99, 50], moves).goal(|&both| both == [0, 0]);
/// let outcome = query.guided_by(Sum(each)).astar().run()?;
/// assert_eq!((outcome.cost(), outcome.stats.expanded), (Some(23), 23));
/// # Ok::<(), search_core::Halt>(())
/// ```
#[derive(Clone, Debug)]
pub struct PatternDatabase<const BITS: usize = 8>(Table<BITS>);

impl<const BITS: usize> PatternDatabase<BITS> {
    /// An entry is the distance plus one, so that zero is "no goal can be reached".
    const MOST: u32 = (1 << BITS) - 1;

    /// Fills the table by the search `backward`, which starts at the abstract goals and has the
    /// abstract moves in reverse. `index` numbers its states, each differently, below `count`.
    /// Its limits cover the table too. Costs are whole numbers, and may be zero.
    ///
    /// # Errors
    /// If the search reaches a limit, or meets a negative cost.
    pub fn build<A>(
        backward: Query<A>,
        count: usize,
        index: impl Fn(&A::State) -> usize + Copy,
    ) -> Result<Self, Halt>
    where
        A: StateSpace<Cost: StrategyCost<Total: TryInto<u32>>>,
    {
        let entry = |distance: PathCost<A>| distance.try_into().map_or(Self::MOST, Self::entry);
        Table::build(backward, count, index, entry).map(Self)
    }

    /// The same as [`build`](Self::build), for moves of unit cost between states that are numbers
    /// below `states`. It scans each layer of the search in rising order, with three bits a state.
    /// That is several times faster on a large table, if near numbers have near successors. Every
    /// layer takes a pass over all the states, so it does not suit thousands of layers.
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
        const { assert!(BITS >= 2, "one bit an entry is a `ParityDatabase`") };
        distance.min(Self::MOST - 1) + 1
    }

    /// The distance of the abstract state numbered `index`, or `None` if it leads to no goal.
    ///
    /// # Panics
    /// It may, if `index` is not below the count.
    #[inline]
    pub fn distance(&self, index: usize) -> Option<u32> {
        self.0.get(index).checked_sub(1)
    }

    /// The heuristic that looks up `index(state)`: the number of a state's abstraction.
    pub fn lookup<F>(&self, index: F) -> Lookup<F, BITS> {
        Lookup { database: self.clone(), index }
    }
}

/// A [`PatternDatabase`] as a heuristic, made by [`PatternDatabase::lookup`].
#[derive(Clone, Debug)]
pub struct Lookup<F, const BITS: usize = 8> {
    database: PatternDatabase<BITS>,
    index: F,
}

impl<P, F, const BITS: usize> Heuristic<P> for Lookup<F, BITS>
where
    P: StateSpace,
    PathCost<P>: TryFrom<u32>,
    F: Fn(&P::State) -> usize,
{
    #[inline]
    fn estimate(&mut self, state: &P::State) -> Option<PathCost<P>> {
        let distance = self.database.distance((self.index)(state))?;
        Some(distance.try_into().unwrap_or(Cost::ZERO))
    }
}
