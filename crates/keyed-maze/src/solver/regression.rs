//! Regression search: A* from the exits back to the start.
//!
//! A state is a cell and the keys that the rest of the walk needs. A door adds its key, and a key
//! takes itself out. So a key that opens no door on the way makes no new state, whereas a forward
//! search has one for every key that it happens to pass.

use search_core::{Heuristic, Query, StateSpace, Unit};

use super::job::{Attempt, Job};
use crate::{
    Cell, Direction, KeySet,
    heuristics::Arrivals,
    preprocess::{AnyGraph, needs},
    pruning::DominanceTable,
    space::{CellGraph, MazeGraph, MazeState, Node, Solo},
};

/// A search that is this well guided visits few of the cells, so they can share dominance buckets.
const CELLS_A_BUCKET: usize = 8;

struct Backward<'b> {
    cells: &'b CellGraph<'b>,
    obtainable: KeySet,
}

impl StateSpace for Backward<'_> {
    type State = Solo;
    type Move = ();
    type Cost = Unit;

    #[inline(always)]
    fn successors(&self, state: &Solo, mut emit: impl FnMut((), Solo, Unit)) {
        let (maze, here) = (self.cells.maze(), Cell(state.node(0).0));
        let mut ways = self.obtainable.open_ways(maze.gates()[here.index()]);
        while ways != 0 {
            let way = Direction::ALL[ways.trailing_zeros() as usize % 4];
            let before = Node(maze.step(here, way).0);
            let needed = (state.keys() | needs(maze.gate(here, way))) - self.cells.keys_at(before);
            emit((), Solo::new(&[before], needed), Unit);
            ways &= ways - 1;
        }
    }
}

struct Guide {
    arrivals: Arrivals,
    dominance: DominanceTable,
}

impl Heuristic<Backward<'_>> for Guide {
    #[inline]
    fn estimate(&mut self, state: &Solo) -> Option<u32> {
        Some(self.arrivals.earliest(Cell(state.node(0).0), state.keys()))
    }

    /// Here the state with fewer keys dominates.
    #[inline]
    fn is_dominated(&mut self, state: &Solo, g: u32) -> bool {
        self.dominance.is_dominated(state.node(0), KeySet::ALL - state.keys(), g)
    }
}

/// Searches a maze with an exit, which [`Solo`] fits, for at most `budget` expansions.
pub(crate) fn regress(
    cells: &CellGraph,
    arrivals: Arrivals,
    budget: u64,
    job: &mut Job,
) -> Attempt {
    let (maze, obtainable) = (cells.maze(), arrivals.obtainable);
    let mut dominance =
        DominanceTable::new(maze.cell_count() / CELLS_A_BUCKET, job.resources.new_meter());
    dominance.delay = 1;
    let at = |cell: &Cell| Solo::new(&[cells.node(*cell)], KeySet::EMPTY);
    let start = at(&maze.starts()[0]);
    let query = Query::from_starts(Backward { cells, obtainable }, maze.exits().iter().map(at));
    let query = query.goal(|state| *state == start).guided_by(Guide { arrivals, dominance });
    let (search, graph) = (query.keep_path(job.plan.keep_path).astar(), AnyGraph::Cells(cells));
    let answer = job.advance(graph, &mut search.boxed(), budget);
    let forward = |path: Vec<Solo>| path.into_iter().rev().collect();
    answer.map(|answer| job.retrace(graph, answer.map_route(forward))).transpose()
}
