//! Looking at a terrain as a whole, without regard to the order in which keys are found.

use search_core::{Limits, Query, Reason, Search, StateSpace, Verdict, algorithm::Algorithm};

use super::{
    Contraction, Searched,
    space::{Floor, Spot, Terrain},
};
use crate::{Direction, Gate, KeySet};

/// The distance to a spot that cannot be reached. Two of them add up without overflow.
pub(super) const FAR: u32 = 1 << 29;

/// What the solver's own terrains can do besides being walked.
pub(super) trait Survey: Terrain + Sized {
    /// What an answer calls a search on this terrain.
    const SEARCHED: Searched;
    /// A flood visits about this many spots in the time that A* takes for one expansion.
    const FLOODED_AN_EXPANSION: usize;

    /// Calls `emit` for each passage between `spot` and an earlier spot, with the keys that it
    /// takes to go there and back.
    fn earlier_links(&self, spot: Spot, emit: impl FnMut(Spot, KeySet));

    /// The quickest search that visits spots by their distance.
    fn flood<'t>(
        query: Query<Fixed<'t, Self>>,
        spots: usize,
    ) -> Search<impl Algorithm<State = Spot, Cost = u32>>;

    /// The distance of each spot from the nearest of `sources`, for someone who holds `keys`.
    fn distances(
        &self,
        sources: impl IntoIterator<Item = Spot>,
        keys: KeySet,
        limits: &Limits,
    ) -> Result<Vec<u32>, Reason> {
        let mut distances = vec![FAR; self.spot_count()];
        let query = Query::from_starts(Fixed { terrain: self, keys }, sources);
        let flood = Self::flood(query.keep_path(false).limits(limits.clone()), distances.len());
        run_flood(flood, |spot: &Spot, distance| distances[spot.index()] = distance)?;
        Ok(distances)
    }
}

/// Runs a search that is there for what `visit` sees.
#[inline]
pub(super) fn run_flood<S>(
    mut flood: Search<impl Algorithm<State = S, Cost = u32>>,
    mut visit: impl FnMut(&S, u32),
) -> Result<(), Reason> {
    match flood.run_observed(&mut visit).expect("lengths are never negative").verdict {
        Verdict::GaveUp(gave_up) => Err(gave_up.reason),
        Verdict::Found(_) | Verdict::NoPath => Ok(()),
    }
}

/// A terrain as seen with keys that never change.
pub(super) struct Fixed<'t, T> {
    terrain: &'t T,
    keys: KeySet,
}

impl<T: Terrain> StateSpace for Fixed<'_, T> {
    type State = Spot;
    type Move = ();
    type Cost = T::Length;

    #[inline(always)]
    fn successors(&self, &spot: &Spot, mut emit: impl FnMut((), Spot, T::Length)) {
        self.terrain.passages(
            spot,
            self.keys,
            #[inline(always)]
            |to, length| emit((), to, length),
        );
    }
}

impl Survey for Floor<'_> {
    const SEARCHED: Searched = Searched::Cells;
    const FLOODED_AN_EXPANSION: usize = 10;

    #[inline(always)]
    fn earlier_links(&self, spot: Spot, mut emit: impl FnMut(Spot, KeySet)) {
        let (maze, cell) = (self.maze(), self.cell(spot));
        for way in [Direction::Up, Direction::Left] {
            let (there, next) = (maze.gate(cell, way), maze.step(cell, way));
            if there != Gate::WALL {
                emit(self.spot(next), needs(there) | needs(maze.gate(next, way.opposite())));
            }
        }
    }

    fn flood<'t>(
        query: Query<Fixed<'t, Self>>,
        spots: usize,
    ) -> Search<impl Algorithm<State = Spot, Cost = u32>> {
        query.dense(spots, |spot| spot.index()).bfs()
    }
}

impl Survey for Contraction<'_> {
    const SEARCHED: Searched = Searched::Contracted;
    const FLOODED_AN_EXPANSION: usize = 2;

    #[inline]
    fn earlier_links(&self, spot: Spot, mut emit: impl FnMut(Spot, KeySet)) {
        let earlier = self.passages_from(spot).filter(|&(to, _)| to < spot);
        earlier.for_each(|(to, passage)| emit(to, passage.needs));
    }

    fn flood<'t>(
        query: Query<Fixed<'t, Self>>,
        spots: usize,
    ) -> Search<impl Algorithm<State = Spot, Cost = u32>> {
        query.dense(spots, |spot| spot.index()).dijkstra()
    }
}

/// The key that a gate which is no wall takes, if any.
#[inline(always)]
pub(super) fn needs(gate: Gate) -> KeySet {
    gate.slot().map_or(KeySet::EMPTY, KeySet::from)
}
