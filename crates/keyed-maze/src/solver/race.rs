//! Plain BFS, run beside the default strategy so that the default is never far behind it.
//!
//! Before the default strategy does some work, BFS is given three fifths as much time. If BFS needs
//! time T in all, the maze is therefore solved within about 2.7 T. Time is counted in prices, not
//! by the clock, so that a run can be repeated exactly.
//!
//! Mostly BFS has no chance, and its share would be wasted. So it pauses while it is projected to
//! need more than its share: its growth so far, continued to the proven lower bound.

use search_core::{BoxedSearch, Progress, Reason};

use super::{
    job::{Attempt, Job},
    pipeline::Graphs,
    plain::fits_dense,
};
use crate::{
    heuristics::MazeHeuristic,
    preprocess::{AnyGraph, CELLS_AN_EXPANSION},
    space::{Solo, Team, Walkers},
};

/// The work that the default strategy does alone: about as long as it takes to start a process.
const HEAD_START: u64 = 15_000;
/// The expansions that BFS makes for one walker in the time of one of A*, with a dense store and a hashed one.
const DENSE_SPEED: u64 = CELLS_AN_EXPANSION as u64;
const HASHED_SPEED: u64 = 2;
/// The states of a dense store that the system can zero in the time of one expansion.
const STATES_AN_EXPANSION: u64 = 512;
/// A projection can be far too high, so it counts for at most this many times the work done.
const MOST_PROJECTION: f64 = 32.0;
/// A hashed BFS is dropped after this many expansions, since A* needs the memory.
const MOST_HASHED_EXPANSIONS: u64 = 1 << 21;
const SMALLEST_SLICE: u64 = 256;

#[derive(Default)]
pub(super) struct Race<'g> {
    /// The prices of the default strategy's work so far.
    work: u64,
    bfs: Bfs<'g>,
    /// The number of states, if BFS has a bit for each.
    dense_states: Option<u64>,
}

#[derive(Default)]
enum Bfs<'g> {
    #[default]
    Unstarted,
    Solo(BoxedSearch<'g, Solo, u32>),
    Team(BoxedSearch<'g, Team, u32>),
    Dropped,
}

impl<'g> Race<'g> {
    /// Gives BFS its share of `price`, which the default strategy is about to spend.
    pub(super) fn keep_up(&mut self, price: u64, graphs: &'g Graphs<'g>, job: &mut Job) -> Attempt {
        self.work = self.work.saturating_add(price);
        // Reading the maze took about as long as a flood.
        let head_start = HEAD_START.max((graphs.maze.cell_count() / CELLS_AN_EXPANSION) as u64);
        let Some(work) = self.work.checked_sub(head_start) else { return Ok(None) };
        let share = work / 5 * 3;
        self.start(share, graphs, job);
        let share = match graphs.maze.starts().len() as u64 {
            1 => share.saturating_mul(if self.is_dense() { DENSE_SPEED } else { HASHED_SPEED }),
            // Each robot adds its steps to an expansion, and their states are large.
            robots => share / robots,
        };
        loop {
            let progress = match &self.bfs {
                Bfs::Solo(search) => search.progress(),
                Bfs::Team(search) => search.progress(),
                Bfs::Unstarted | Bfs::Dropped => return Ok(None),
            };
            let done = progress.stats.expanded;
            let projected = project(&progress, job.plan.lower_bound());
            if projected.min(self.dense_states.unwrap_or(u64::MAX)) >= share {
                return Ok(None);
            }
            let (graph, slice) = (AnyGraph::Cells(graphs.cells()), SMALLEST_SLICE + done / 8);
            let attempt = match &mut self.bfs {
                _ if self.dense_states.is_none() && done >= MOST_HASHED_EXPANSIONS => {
                    Err(Reason::Memory)
                }
                Bfs::Solo(search) => job.run(graph, search, slice),
                Bfs::Team(search) => job.run(graph, search, slice),
                Bfs::Unstarted | Bfs::Dropped => Ok(None),
            };
            match attempt {
                Ok(None) => {}
                Err(Reason::Memory) => self.bfs = Bfs::Dropped,
                ended => return ended,
            }
        }
    }

    /// Lets BFS run to its end. One that was dropped for want of memory starts again if it is dense.
    pub(super) fn finish(&mut self, graphs: &'g Graphs<'g>, job: &mut Job) -> Attempt {
        if matches!(self.bfs, Bfs::Dropped) && self.is_dense() {
            self.bfs = Bfs::Unstarted;
        }
        self.keep_up(u64::MAX, graphs, job)
    }

    fn is_dense(&self) -> bool {
        self.dense_states.is_some()
    }

    /// Frees the memory of a hashed BFS for good, and tells whether there was one.
    pub(super) fn drop_if_hashed(&mut self) -> bool {
        let is_hashed = !self.is_dense() && matches!(self.bfs, Bfs::Solo(_) | Bfs::Team(_));
        if is_hashed {
            self.bfs = Bfs::Dropped;
        }
        is_hashed
    }

    /// Starts BFS if it has not started, and starts it again once `share` pays for a dense store.
    fn start(&mut self, share: u64, graphs: &'g Graphs<'g>, job: &mut Job) {
        let (cells, keep_path) = (graphs.cells(), job.plan.keep_path);
        let is_unstarted = matches!(self.bfs, Bfs::Unstarted);
        if is_unstarted {
            job.plan.begin_stage("bfs");
            job.plan.raise_lower_bound(MazeHeuristic::manhattan_at_start(graphs.maze));
        }
        let Some(walkers) = graphs.solo.get_or_init(|| Walkers::new(cells)) else {
            if is_unstarted {
                let team = graphs.team.get_or_init(|| Walkers::new(cells).expect("any maze fits"));
                self.bfs = Bfs::Team(team.query().keep_path(keep_path).bfs().boxed());
            }
            return;
        };
        let query = walkers.query().keep_path(keep_path);
        if (is_unstarted || !self.is_dense())
            && let Some((count, number)) = walkers.numbering()
            && count as u64 / STATES_AN_EXPANSION <= share
            && fits_dense(count, 1, &job.resources)
        {
            self.dense_states = Some(count as u64);
            self.bfs = Bfs::Solo(query.dense(count, number).bfs().boxed());
        } else if is_unstarted {
            self.dense_states = None;
            self.bfs = Bfs::Solo(query.bfs().boxed());
        }
    }
}

/// The expansions that a BFS will have made at `depth`, if they go on growing as a power of it.
fn project(now: &Progress<u32>, depth: u32) -> u64 {
    let (done, reached) = (now.stats.expanded as f64, f64::from(now.lower_bound.max(1)));
    let power = (now.stats.peak_frontier as f64 * reached / done.max(1.0)).clamp(1.0, 3.0);
    (done * (f64::from(depth) / reached).powf(power).clamp(1.0, MOST_PROJECTION)) as u64
}
