//! Solving a maze through the engine.

mod answer;
mod best;
mod bounds;
mod contraction;
mod fallback;
mod job;
pub(crate) mod locks;
mod plain;
mod regions;
mod rivals;
mod rows;
pub mod space;
mod straight;
mod strategy;
mod survey;
mod tables;
#[cfg(test)]
mod tests;
mod transform;
mod walk;
mod ways;

pub use answer::{Answer, Route, Searched, Verdict};
use job::{Job, Watchers};
use search_core::{Limits, Progress};
pub use strategy::{Guide, Strategy};
pub use walk::Walk;

use crate::{Cell, Maze};

/// Solves mazes. The default is the fastest exact strategy, with the walk kept and no limits.
///
/// ```
/// use keyed_maze::{MazeBuilder, Solver, Strategy};
///
/// let mut plan = MazeBuilder::new(1, 4)?;
/// plan.start((0, 1))?.key((0, 0), 1)?.door((0, 2), (0, 3), 1)?.exit((0, 3))?;
/// let maze = plan.build()?;
/// assert_eq!(Solver::new().solve(&maze).steps(), Some(4));
/// assert_eq!(Solver::new().strategy(Strategy::Bfs).solve(&maze).steps(), Some(4));
/// # Ok::<(), keyed_maze::BuildError>(())
/// ```
#[must_use]
pub struct Solver<'w> {
    strategy: Strategy,
    limits: Limits,
    keep_walk: bool,
    threads: usize,
    watchers: Watchers<'w>,
}

impl Default for Solver<'_> {
    fn default() -> Self {
        Self::new()
    }
}

impl<'w> Solver<'w> {
    /// A solver with the default settings.
    pub fn new() -> Self {
        let (strategy, limits, watchers) = Default::default();
        Self { strategy, limits, keep_walk: true, threads: 1, watchers }
    }

    /// Searches by `strategy`.
    pub fn strategy(self, strategy: Strategy) -> Self {
        Self { strategy, ..self }
    }

    /// Gives up at `limits`, which cover all the searches of one maze together.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Whether an answer carries its walk. The number of steps alone takes less time and memory.
    pub fn keep_walk(self, keep_walk: bool) -> Self {
        Self { keep_walk, ..self }
    }

    /// Lets a wide [`Strategy::Bfs`] whose states outgrow a bit set use `threads` threads, or with
    /// 0 one for each core. The default is 1.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Calls `watcher` with each walker's cell in each state that is expanded.
    pub fn on_expansion(mut self, watcher: &'w mut dyn FnMut(Cell)) -> Self {
        self.watchers.expansion = Some(watcher);
        self
    }

    /// Calls `watcher` about once a millisecond while a search runs.
    pub fn on_progress(mut self, watcher: &'w mut dyn FnMut(&Progress<u32>)) -> Self {
        self.watchers.progress = Some(watcher);
        self
    }

    pub(crate) fn current_limits(&self) -> &Limits {
        &self.limits
    }

    /// Solves `maze`.
    ///
    /// # Panics
    /// If the weight of [`Strategy::WeightedAStar`] is below 1 or not finite.
    pub fn solve(&mut self, maze: &Maze) -> Answer {
        let mut job = Job::new(&self.limits, self.keep_walk, &mut self.watchers);
        job.threads = self.threads;
        let verdict = match self.strategy {
            Strategy::AStar(Guide::Best) => best::solve(maze, &mut job),
            strategy => plain::solve(maze, strategy, &mut job),
        };
        if verdict.is_err() {
            job.lower_bound = job.lower_bound.max(bounds::Bounds::at_first_sight(maze));
        }
        job.answer(verdict)
    }
}
