//! Solving a maze through the engine.

mod astar;
pub(crate) mod follow;
pub(crate) mod job;
pub(crate) mod no_detour;
mod pipeline;
mod plain;
mod race;
pub(crate) mod regression;
pub(crate) mod stages;
mod walk;

use job::Job;
use search_core::{
    Limits,
    solver::{Method, Methods, Plan, Strategy, Unfit},
};
pub use walk::Walk;

use crate::{Maze, heuristics::MazeHeuristic};

/// What solving a maze finds out. Its cost is the steps of all walkers together.
pub type Answer = search_core::solver::Answer<Walk>;

/// The strategies and heuristics for mazes. Every heuristic is admissible.
///
/// The default, A* with `best`, takes every exact shortcut that it can. All other methods search
/// the plain (cell, keys) states, so that their counts can be compared.
///
/// | Heuristic | Estimate |
/// |---|---|
/// | `best` | Distances round the walls, and tours of the keys that no walk can do without |
/// | `manhattan` | The Manhattan distance to an exit or to the farthest missing key |
/// | `none` | Zero |
pub const METHODS: Methods = {
    use Strategy::{AStar, Bfs, Dfs, Dijkstra, Greedy, IdaStar, ZeroOneBfs};
    let strategies = &[AStar, Bfs, ZeroOneBfs, Dijkstra, IdaStar, Greedy, Dfs];
    Methods { strategies, heuristics: &["best", "manhattan", "none"] }
};

pub(crate) const DEFAULT: Method = Method { strategy: Strategy::AStar, heuristic: Some("best") };

/// Solves mazes, one after another, by one [`Plan`].
///
/// ```
/// use keyed_maze::{MazeBuilder, Solver};
/// use search_core::solver::{Plan, Strategy};
///
/// let mut builder = MazeBuilder::new(1, 4)?;
/// builder.start((0, 1))?.key((0, 0), 1)?.door((0, 2), (0, 3), 1)?.exit((0, 3))?;
/// let maze = builder.build()?;
/// assert_eq!(Solver::new().solve(&maze).cost(), Some(4));
/// let mut bfs = Solver::with_plan(Plan::default().strategy(Strategy::Bfs))?;
/// assert_eq!(bfs.solve(&maze).cost(), Some(4));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub struct Solver<'a> {
    plan: Plan<'a>,
    method: Method,
}

impl Default for Solver<'_> {
    fn default() -> Self {
        Self::new()
    }
}

impl<'a> Solver<'a> {
    /// A solver with the fastest exact method, which keeps the walk and has no limits.
    pub fn new() -> Self {
        Self { plan: Plan::default(), method: DEFAULT }
    }

    /// A solver that follows `plan`. The limit on expansions applies to each maze on its own. Only
    /// a BFS whose states outgrow a bit set uses several threads.
    ///
    /// # Errors
    /// If the plan's method is not among [`METHODS`].
    pub fn with_plan(plan: Plan<'a>) -> Result<Self, Unfit> {
        Ok(Self { method: plan.method(&METHODS)?, plan })
    }

    pub(crate) fn limits(&self) -> &Limits {
        &self.plan.limits
    }

    /// Solves `maze`.
    pub fn solve(&mut self, maze: &Maze) -> Answer {
        self.plan.reset();
        let mut job = Job::new(&mut self.plan);
        let result = match self.method {
            DEFAULT => pipeline::solve(maze, &mut job),
            method => plain::solve(maze, method, &mut job),
        };
        if result.is_err() {
            job.plan.raise_lower_bound(MazeHeuristic::manhattan_at_start(maze));
        }
        job.answer(result)
    }
}
