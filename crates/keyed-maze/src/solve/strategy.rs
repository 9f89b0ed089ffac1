//! The ways to search a maze.

/// How a [`Solver`](super::Solver) searches.
///
/// The default, A* with [`Guide::Best`], takes every exact shortcut that it can. All others search
/// the plain (cell, keys) states, so that their counts can be compared.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Strategy {
    /// Breadth-first search, with keys picked up on arrival.
    Bfs,
    /// 0-1 BFS, with picking up as a move that costs nothing.
    ZeroOneBfs,
    /// Dijkstra's algorithm.
    Dijkstra,
    /// A*.
    AStar(Guide),
    /// IDA*. It takes exponential time on all but the smallest mazes with loops.
    IdaStar(Guide),
    /// A* with the estimate times a finite weight of at least 1. The walk need not be shortest.
    WeightedAStar(Guide, f64),
    /// Greedy best-first search. The walk need not be shortest.
    Greedy(Guide),
    /// Depth-first search. The walk need not be shortest.
    Dfs,
}

impl Strategy {
    pub(super) fn guide(self) -> Guide {
        match self {
            Self::AStar(guide)
            | Self::IdaStar(guide)
            | Self::WeightedAStar(guide, _)
            | Self::Greedy(guide) => guide,
            Self::Bfs | Self::ZeroOneBfs | Self::Dijkstra | Self::Dfs => Guide::None,
        }
    }
}

impl Default for Strategy {
    fn default() -> Self {
        Self::AStar(Guide::Best)
    }
}

/// The heuristic of an informed [`Strategy`]. None overestimates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Guide {
    /// Distances round the walls, and tours of the keys that no walk can do without.
    #[default]
    Best,
    /// The distance, as if nothing were in the way, to an exit or to the farthest missing key.
    Manhattan,
    /// Zero everywhere.
    None,
}
