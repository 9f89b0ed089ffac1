//! The strategies that search (cell, keys) states and take no shortcut.

use search_core::{
    Reason,
    solver::{Method, Strategy},
};

use super::{
    Answer,
    bounds::{Bounds, Surveyor},
    job::Job,
    space::{Floor, Pickers, Solo, Stance, Team, Terrain, Walkers},
};
use crate::Maze;

/// The largest dense table.
const MOST_DENSE_BYTES: usize = 256 << 20;

pub(super) fn solve(maze: &Maze, method: Method, job: &mut Job) -> Result<Answer, Reason> {
    job.charge(maze.cell_count())?;
    let floor = &Floor::new(maze);
    let Some(walkers) = Walkers::<_, Solo>::new(floor) else {
        let walkers = Walkers::<_, Team>::new(floor).expect("a team fits any maze");
        return hashed(&walkers, method, job);
    };
    let Some((count, number)) = walkers.numbering() else { return hashed(&walkers, method, job) };
    let fits = |bits: u32| {
        let bytes = count.saturating_mul(bits as usize) / 8;
        bytes <= MOST_DENSE_BYTES && job.can_afford(2 * bytes)
    };
    let (keep_path, pickers) = (job.plan.keep_path, Pickers::new(&walkers));
    let query = walkers.query().keep_path(keep_path).dense(count, number);
    let search = match method.strategy {
        Strategy::Bfs if fits(1) => query.bfs().boxed(),
        Strategy::Dijkstra if fits(u32::BITS) => query.dijkstra().boxed(),
        Strategy::ZeroOneBfs if fits(u32::BITS) => {
            pickers.query().keep_path(keep_path).dense(count, number).zero_one_bfs().boxed()
        }
        // The others visit too little of the space to repay a table over all of it.
        _ => return hashed(&walkers, method, job),
    };
    job.run(floor, search, u64::MAX)
}

fn hashed<S: Stance>(
    walkers: &Walkers<Floor, S>,
    Method { strategy, heuristic }: Method,
    job: &mut Job,
) -> Result<Answer, Reason> {
    let (floor, keep_path, pickers) =
        (walkers.terrain(), job.plan.keep_path, Pickers::new(walkers));
    let Some(mut bounds) = bounds(floor, heuristic, job)? else { return Ok(job.plan.no_path()) };
    if strategy == Strategy::Bfs && job.plan.is_parallel() {
        match job.run_layered(floor, walkers.query()) {
            // The sharded search has buffers of its own, so one thread may still fit.
            Err(Reason::Memory) => {}
            result => return result,
        }
    }
    let query = walkers.query().keep_path(keep_path);
    let search = match strategy {
        Strategy::ZeroOneBfs => Ok(pickers.query().keep_path(keep_path).zero_one_bfs().boxed()),
        _ => query.guided_by(&mut bounds).search(strategy),
    };
    job.run(floor, search.expect("the strategy is one of METHODS"), u64::MAX)
}

/// The bounds of this `name`, or `None` if preparing them shows that the maze has no solution.
fn bounds(floor: &Floor, name: Option<&str>, job: &mut Job) -> Result<Option<Bounds>, Reason> {
    let maze = floor.maze();
    match name {
        Some("manhattan") => Ok(Some(Bounds::manhattan(maze))),
        Some("best") => {
            let locks = job.locks(floor)?;
            job.check()?;
            let Some(surveyor) = Surveyor::new(floor, &locks) else { return Ok(None) };
            let mut bounds = surveyor.quick_bounds(job)?;
            surveyor.strengthen(&mut bounds, job)?;
            Ok(Some(bounds))
        }
        _ => Ok(Some(Bounds::default())),
    }
}
