//! The methods that search (cell, keys) states and take no shortcut.

use search_core::{
    Reason,
    solver::{Method, Strategy},
};

use super::{Answer, job::Job};
use crate::{
    Maze,
    heuristics::{Builder, Manhattan, MazeHeuristic},
    preprocess::{AnyGraph, reachability::Solvable},
    resources::Resources,
    space::{CellGraph, MazeGraph, MazeState, Pickers, Solo, Team, Walkers},
};

/// The largest dense table.
const MOST_DENSE_BYTES: usize = 256 << 20;

pub(super) fn solve(maze: &Maze, method: Method, job: &mut Job) -> Result<Answer, Reason> {
    job.resources.charge(maze.cell_count())?;
    let cells = &CellGraph::new(maze);
    let Some(walkers) = Walkers::<_, Solo>::new(cells) else {
        let walkers = Walkers::<_, Team>::new(cells).expect("a team fits any maze");
        return hashed(&walkers, method, job);
    };
    let Some((count, number)) = walkers.numbering() else { return hashed(&walkers, method, job) };
    let fits = |bits| fits_dense(count, bits, &job.resources);
    let (keep_path, pickers) = (job.plan.keep_path, Pickers::new(&walkers));
    let query = walkers.query().keep_path(keep_path).dense(count, number);
    let search = &mut match method.strategy {
        Strategy::Bfs if fits(1) => query.bfs().boxed(),
        Strategy::Dijkstra if fits(u32::BITS) => query.dijkstra().boxed(),
        Strategy::ZeroOneBfs if fits(u32::BITS) => {
            pickers.query().keep_path(keep_path).dense(count, number).zero_one_bfs().boxed()
        }
        // The others visit too little of the space to repay a table over all of it.
        _ => return hashed(&walkers, method, job),
    };
    job.run(AnyGraph::Cells(cells), search, u64::MAX)?.ok_or(Reason::Expansions)
}

/// Whether to keep a table with `bits` for each of `count` states.
pub(super) fn fits_dense(count: usize, bits: u32, resources: &Resources) -> bool {
    let bytes = count.saturating_mul(bits as usize) / 8;
    bytes <= MOST_DENSE_BYTES && resources.can_afford(2 * bytes)
}

fn hashed<S: MazeState>(
    walkers: &Walkers<CellGraph, S>,
    Method { strategy, heuristic }: Method,
    job: &mut Job,
) -> Result<Answer, Reason> {
    let graph = AnyGraph::Cells(walkers.graph());
    // The heuristic `best` keeps caches, which threads cannot share.
    let can_shard =
        matches!(strategy, Strategy::Bfs | Strategy::AStar) && heuristic != Some("best");
    if can_shard && job.plan.is_parallel() {
        let (query, threads) = (walkers.query().keep_path(job.plan.keep_path), job.plan.threads);
        let search = if strategy == Strategy::Bfs {
            query.layered().threads(threads).search()
        } else {
            let manhattan = (heuristic == Some("manhattan")).then(|| Manhattan::new(graph.maze()));
            query.guided_by(manhattan).layered_astar().threads(threads).search()
        };
        let answer = job.plan.run(search, &graph).expect("no step is negative");
        // The sharded search has buffers of its own, so one thread may still fit.
        if answer.gave_up() != Some(Reason::Memory) {
            return job.retrace(graph, answer.map_route(Vec::from));
        }
    }
    let Some(mut heuristic) = named_heuristic(graph, heuristic, &mut job.resources)? else {
        return Ok(job.plan.no_path());
    };
    let (keep_path, pickers) = (job.plan.keep_path, Pickers::new(walkers));
    let search = &mut if strategy == Strategy::ZeroOneBfs {
        pickers.query().keep_path(keep_path).zero_one_bfs().boxed()
    } else {
        let query = walkers.query().keep_path(keep_path).guided_by(&mut heuristic);
        query.search(strategy).expect("the strategy is one of METHODS")
    };
    job.run(graph, search, u64::MAX)?.ok_or(Reason::Expansions)
}

/// `None` says that building the heuristic showed that the maze has no solution.
fn named_heuristic(
    graph: AnyGraph,
    name: Option<&str>,
    resources: &mut Resources,
) -> Result<Option<MazeHeuristic>, Reason> {
    match name {
        Some("manhattan") => Ok(Some(MazeHeuristic::manhattan(graph.maze()))),
        Some("best") => {
            let Some(solvable) = Solvable::new(graph, resources)? else { return Ok(None) };
            let builder = Builder::new(graph, &solvable);
            let mut heuristic = builder.exit_distance(resources)?;
            builder.add_key_bound(&mut heuristic, resources)?;
            Ok(Some(heuristic))
        }
        _ => Ok(Some(MazeHeuristic::default())),
    }
}
