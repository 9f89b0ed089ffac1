//! The strategies that search (cell, keys) states and take no shortcut.

use search_core::{Query, Reason, Scratch, Searcher};

use super::{
    Guide, Strategy, Verdict,
    bounds::{Bounds, Surveyor},
    job::Job,
    locks::Locks,
    space::{Floor, Pickers, Solo, Stance, Team, Terrain, Walkers},
    ways::door_count,
};
use crate::Maze;

/// With more key sets than this, too few of a dense table's entries are ever used.
const MOST_DENSE_KEY_SETS: usize = 1 << 14;
/// The largest dense table.
const MOST_DENSE_BYTES: usize = 256 << 20;

pub(super) fn solve(maze: &Maze, strategy: Strategy, job: &mut Job) -> Result<Verdict, Reason> {
    job.charge(maze.cell_count())?;
    let floor = Floor::new(maze);
    let Some(walkers) = Walkers::<_, Solo>::new(&floor) else {
        let walkers = Walkers::<_, Team>::new(&floor).expect("a team fits any maze");
        return search(&walkers, strategy, job);
    };
    // An informed search visits too little of the space to repay a table over all of it.
    let (count, number) = walkers.numbering();
    let bytes = match strategy {
        Strategy::Bfs => Some(count / 8),
        Strategy::ZeroOneBfs | Strategy::Dijkstra => count.checked_mul(size_of::<u32>()),
        _ => None,
    };
    if count / maze.cell_count() <= MOST_DENSE_KEY_SETS
        && bytes.is_some_and(|bytes| bytes <= MOST_DENSE_BYTES && job.can_afford(2 * bytes))
    {
        uninformed(&walkers, Searcher::dense(count, number), strategy, job)
    } else {
        search(&walkers, strategy, job)
    }
}

fn search<S: Stance + Send + Sync>(
    walkers: &Walkers<Floor, S>,
    strategy: Strategy,
    job: &mut Job,
) -> Result<Verdict, Reason> {
    if strategy == Strategy::Bfs {
        let query = Query::new(walkers, walkers.start()).goal(|state| walkers.is_goal(state));
        return job.run_layered(walkers.terrain(), query.keep_path(job.keep_walk));
    }
    let (Strategy::AStar(guide)
    | Strategy::IdaStar(guide)
    | Strategy::WeightedAStar(guide, _)
    | Strategy::Greedy(guide)) = strategy
    else {
        return uninformed(walkers, Searcher::new(), strategy, job);
    };
    let floor = walkers.terrain();
    let bounds = match guide {
        Guide::None => Bounds::default(),
        Guide::Manhattan => Bounds::manhattan(floor.maze()),
        Guide::Best => {
            job.charge(Locks::bytes(floor.maze(), door_count(floor.maze())))?;
            let locks = Locks::new(floor);
            job.check()?;
            let Some(surveyor) = Surveyor::new(floor, &locks) else { return Ok(Verdict::NoPath) };
            let mut bounds = surveyor.quick_bounds(job)?;
            surveyor.strengthen(&mut bounds, job)?;
            bounds
        }
    };
    let query = Query::new(walkers, walkers.start())
        .goal(|state| walkers.is_goal(state))
        .guided_by(bounds)
        .keep_path(job.keep_walk);
    match strategy {
        Strategy::IdaStar(_) => job.run(floor, query.idastar()),
        Strategy::WeightedAStar(_, weight) => job.run(floor, query.weighted_astar(weight)),
        Strategy::Greedy(_) => job.run(floor, query.greedy()),
        _ => job.run(floor, query.astar()),
    }
}

fn uninformed<'w, S: Stance, M>(
    walkers: &'w Walkers<'w, Floor<'w>, S>,
    searcher: M,
    strategy: Strategy,
    job: &mut Job,
) -> Result<Verdict, Reason>
where
    M: Scratch<&'w Walkers<'w, Floor<'w>, S>> + Scratch<Pickers<'w, Floor<'w>, S>>,
{
    let (floor, start, goal) =
        (walkers.terrain(), walkers.start(), |state: &S| walkers.is_goal(state));
    if strategy == Strategy::ZeroOneBfs {
        let query = Query::new(Pickers(walkers), start).goal(goal).keep_path(job.keep_walk);
        return job.run(floor, query.using(searcher).zero_one_bfs());
    }
    let query = Query::new(walkers, start).goal(goal).keep_path(job.keep_walk).using(searcher);
    match strategy {
        Strategy::Bfs => job.run(floor, query.bfs()),
        Strategy::Dfs => job.run(floor, query.dfs()),
        _ => job.run(floor, query.dijkstra()),
    }
}
