//! Looking at a terrain as a whole, without regard to the order in which keys are found.

use petgraph::graph::DiGraph;
use search_core::{Limits, Query, Reason, Search, StateSpace, Verdict, algorithm::Algorithm};

use super::{
    Contraction, Passage, Place, Searched,
    regions::Regions,
    space::{Floor, Spot, Terrain},
    transform::Transform,
    ways::{bit, cells_where, doorless_ways, ways_where},
};
use crate::{Direction, Gate, KeySet};

/// The distance to a spot that cannot be reached. Two of them add up without overflow.
pub(super) const FAR: u32 = 1 << 29;

/// The two ends of a passage, and the keys that it takes.
pub(crate) type Door = ([u32; 2], KeySet);

/// What the solver's own terrains can do besides being walked.
pub(super) trait Survey: Terrain + Sized {
    /// What an answer calls a search on this terrain.
    const SEARCHED: Searched;
    /// A flood visits about this many spots in the time that A* takes for one expansion.
    const FLOODED_AN_EXPANSION: usize;

    /// The regions that passages without a door make, and each other passage once, with the keys
    /// that it takes to go there and back.
    fn regions_and_doors(&self) -> (Regions, Vec<Door>);

    /// The terrain as a graph, if it is one.
    fn as_graph(&self) -> Option<&DiGraph<Place, Passage>> {
        None
    }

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

    /// The same for each of many `sources`, if there is a quicker way than a flood for each.
    fn distances_at_once(&self, sources: &[Vec<Spot>], keys: KeySet) -> Option<Vec<Vec<u32>>>;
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
    pub(super) terrain: &'t T,
    pub(super) keys: KeySet,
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

    fn regions_and_doors(&self) -> (Regions, Vec<Door>) {
        let (maze, doorless) = (self.maze(), doorless_ways(self.maze()));
        let mut locked = ways_where(maze, |gate| gate != Gate::WALL);
        locked.iter_mut().zip(&doorless).for_each(|(locked, doorless)| *locked ^= doorless);
        let mut doors = Vec::new();
        for way in [Direction::Up, Direction::Left] {
            doors.extend(cells_where(&locked, |ways| ways & bit(way) != 0).into_iter().map(
                |cell| {
                    let keys = needs(maze.gate(cell, way)) | needs(maze.tile(cell));
                    ([cell.0, maze.step(cell, way).0], keys)
                },
            ));
        }
        (Regions::of_grid(&doorless, maze.columns() as usize), doors)
    }

    fn flood<'t>(
        query: Query<Fixed<'t, Self>>,
        spots: usize,
    ) -> Search<impl Algorithm<State = Spot, Cost = u32>> {
        query.dense(spots, |spot| spot.index()).bfs()
    }

    fn distances_at_once(&self, sources: &[Vec<Spot>], keys: KeySet) -> Option<Vec<Vec<u32>>> {
        let maze = Some(self.maze()).filter(|maze| Transform::suits(maze, sources.len()))?;
        let ways: Vec<_> = maze.gates().iter().map(|&gates| keys.open_ways(gates)).collect();
        let cells = sources.iter().map(|spots| spots.iter().map(|&spot| self.cell(spot)));
        let transform = Transform::new(maze, &ways, cells)?;
        let from =
            |source| maze.cells().map(transform.of(source)).map(|d| d.unwrap_or(FAR)).collect();
        Some((0..sources.len()).map(from).collect())
    }
}

impl Survey for Contraction<'_> {
    const SEARCHED: Searched = Searched::Contracted;
    const FLOODED_AN_EXPANSION: usize = 2;

    fn as_graph(&self) -> Option<&DiGraph<Place, Passage>> {
        Some(self.graph())
    }

    fn regions_and_doors(&self) -> (Regions, Vec<Door>) {
        let edges = self.graph().raw_edges().iter().filter(|edge| edge.source() < edge.target());
        let passages =
            edges.map(|e| ([e.source(), e.target()].map(|end| end.index() as u32), e.weight.needs));
        let doorless =
            passages.clone().filter(|(_, keys)| keys.is_empty()).map(|(ends, _)| ends.into());
        let doors = passages.filter(|(_, keys)| !keys.is_empty()).collect();
        (Regions::new(self.spot_count(), doorless), doors)
    }

    fn flood<'t>(
        query: Query<Fixed<'t, Self>>,
        spots: usize,
    ) -> Search<impl Algorithm<State = Spot, Cost = u32>> {
        query.dense(spots, |spot| spot.index()).dijkstra()
    }

    /// Floyd and Warshall's table, for a small graph that is mostly sources.
    fn distances_at_once(&self, sources: &[Vec<Spot>], keys: KeySet) -> Option<Vec<Vec<u32>>> {
        let count =
            Some(self.spot_count()).filter(|&count| count * count <= 200 * sources.len())?;
        let mut table = vec![vec![FAR as i32; count]; count];
        for (from, row) in table.iter_mut().enumerate() {
            row[from] = 0;
            self.passages(Spot(from as u32), keys, |to, length| {
                row[to.index()] = row[to.index()].min(length as i32);
            });
        }
        for via in 0..count {
            let onward = table[via].clone();
            for row in &mut table {
                let first = row[via];
                row.iter_mut().zip(&onward).for_each(|(all, rest)| *all = (first + rest).min(*all));
            }
        }
        let nearest = |spots: &Vec<Spot>| {
            let from = |to: usize| spots.iter().map(|spot| table[spot.index()][to] as u32).min();
            (0..count).map(|to| from(to).unwrap_or(FAR)).collect()
        };
        Some(sources.iter().map(nearest).collect())
    }
}

/// The key of a gate that is a door.
#[inline(always)]
pub(super) fn needs(gate: Gate) -> KeySet {
    gate.slot().map_or(KeySet::EMPTY, KeySet::from)
}
