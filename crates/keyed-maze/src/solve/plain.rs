//! The strategies that search (cell, keys) states and take no shortcut.

use search_core::Reason;

use super::{
    Guide, Strategy, Verdict,
    bounds::{Bounds, Surveyor},
    job::Job,
    space::{Floor, Pickers, Solo, Stance, Team, Terrain, Walkers},
};
use crate::Maze;

/// The largest dense table.
const MOST_DENSE_BYTES: usize = 256 << 20;

pub(super) fn solve(maze: &Maze, strategy: Strategy, job: &mut Job) -> Result<Verdict, Reason> {
    job.charge(maze.cell_count())?;
    let floor = &Floor::new(maze);
    let Some(walkers) = Walkers::<_, Solo>::new(floor) else {
        let walkers = Walkers::<_, Team>::new(floor).expect("a team fits any maze");
        return hashed(&walkers, strategy, job);
    };
    let Some((count, number)) = walkers.numbering() else { return hashed(&walkers, strategy, job) };
    let fits = |bits: u32| {
        let bytes = count.saturating_mul(bits as usize) / 8;
        bytes <= MOST_DENSE_BYTES && job.can_afford(2 * bytes)
    };
    let query = walkers.query().keep_path(job.keep_walk).dense(count, number);
    match strategy {
        Strategy::Bfs if fits(1) => job.run(floor, query.bfs()),
        Strategy::Dijkstra if fits(u32::BITS) => job.run(floor, query.dijkstra()),
        Strategy::ZeroOneBfs if fits(u32::BITS) => {
            let pickers = Pickers::new(&walkers);
            let query = pickers.query().keep_path(job.keep_walk).dense(count, number);
            job.run(floor, query.zero_one_bfs())
        }
        // The others visit too little of the space to repay a table over all of it.
        _ => hashed(&walkers, strategy, job),
    }
}

fn hashed<S: Stance>(
    walkers: &Walkers<Floor, S>,
    strategy: Strategy,
    job: &mut Job,
) -> Result<Verdict, Reason> {
    let floor = walkers.terrain();
    let Some(mut bounds) = bounds(floor, strategy.guide(), job)? else {
        return Ok(Verdict::NoPath);
    };
    let query = walkers.query().keep_path(job.keep_walk);
    match strategy {
        Strategy::Bfs => job.run_layered(floor, query),
        Strategy::ZeroOneBfs => {
            job.run(floor, Pickers::new(walkers).query().keep_path(job.keep_walk).zero_one_bfs())
        }
        Strategy::Dijkstra => job.run(floor, query.dijkstra()),
        Strategy::Dfs => job.run(floor, query.dfs()),
        Strategy::AStar(_) => job.run(floor, query.guided_by(&mut bounds).astar()),
        Strategy::IdaStar(_) => job.run(floor, query.guided_by(&mut bounds).idastar()),
        Strategy::Greedy(_) => job.run(floor, query.guided_by(&mut bounds).greedy()),
        Strategy::WeightedAStar(_, weight) => {
            job.run(floor, query.guided_by(&mut bounds).weighted_astar(weight))
        }
    }
}

/// The bounds of `guide`, or `None` if preparing them shows that the maze has no solution.
fn bounds(floor: &Floor, guide: Guide, job: &mut Job) -> Result<Option<Bounds>, Reason> {
    let maze = floor.maze();
    match guide {
        Guide::None => Ok(Some(Bounds::default())),
        Guide::Manhattan => Ok(Some(Bounds::manhattan(maze))),
        Guide::Best => {
            let locks = job.locks(floor)?;
            job.check()?;
            let Some(surveyor) = Surveyor::new(floor, &locks) else { return Ok(None) };
            let mut bounds = surveyor.quick_bounds(job)?;
            surveyor.strengthen(&mut bounds, job)?;
            Ok(Some(bounds))
        }
    }
}
