//! The default strategy: A*, with as much preparation as the maze turns out to need.
//!
//! Nothing tells beforehand how hard a maze is. So before each costlier preparation, A* gets an
//! allowance of expansions that is worth a part of that cost, and starts over if it is not enough.

use std::time::Duration;

use search_core::{Query, Reason};

use super::{
    Route, Verdict, Walk,
    bounds::{Bounds, Surveyor},
    contraction::Draft,
    job::Job,
    locks::Locks,
    space::{Floor, Relay, Solo, Stance, Walkers},
    survey::Survey,
    ways::door_count,
};
use crate::{Goal, Maze};

/// The part of a preparation's cost that A* may spend on doing without it.
const ALLOWANCE_SHARE: usize = 3;
/// About the most that the passes over a maze hold at one time, for a cell and for a door's gate.
const BYTES_A_CELL: usize = 12;
const BYTES_A_DOOR: usize = 32;
/// How long after a deadline the search for any walk at all may go on.
const GRACE: Duration = Duration::from_millis(100);

pub(super) fn solve(maze: &Maze, job: &mut Job) -> Result<Verdict, Reason> {
    if Solo::fits(maze) { solve_as::<Solo>(maze, job) } else { solve_as::<Relay>(maze, job) }
}

fn solve_as<S: Stance>(maze: &Maze, job: &mut Job) -> Result<Verdict, Reason> {
    let doors = door_count(maze);
    job.meter.charge(maze.cell_count() * BYTES_A_CELL)?;
    let draft = Draft::new(maze);
    let may_have_rooms = draft.may_have_rooms(doors);
    if draft.shrinks() && !may_have_rooms {
        let graph = draft.finish(job)?;
        let locks = Locks::new(&graph);
        let Some(surveyor) = Surveyor::new(&graph, &locks) else { return Ok(Verdict::NoPath) };
        return finish::<S>(&surveyor, surveyor.price() / ALLOWANCE_SHARE, job);
    }

    job.meter.charge(doors * BYTES_A_DOOR)?;
    let floor = Floor::new(maze);
    let locks = Locks::new(&floor);
    let Some(surveyor) = Surveyor::new(&floor, &locks) else { return Ok(Verdict::NoPath) };
    if !may_have_rooms {
        return finish::<S>(&surveyor, surveyor.price() / ALLOWANCE_SHARE, job);
    }
    // Where no key is needed, the way is often as straight as it looks.
    let is_keyless = surveyor.is_keyless;
    let straight = (4 * (maze.rows() + maze.columns()) as usize).max(maze.cell_count() / 16);
    if is_keyless
        && let Ok(verdict) = astar::<S>(&floor, &mut Bounds::manhattan(maze), straight, job)
    {
        return Ok(verdict);
    }

    let draft = draft.with_rooms();
    if !draft.shrinks() || draft.price() > 2 * surveyor.flood_count() * maze.cell_count() {
        return finish::<S>(&surveyor, surveyor.price() / ALLOWANCE_SHARE, job);
    }
    let allowance = draft.price() / Floor::FLOODED_AN_EXPANSION / ALLOWANCE_SHARE;
    if is_keyless
        && allowance > straight
        && let Ok(mut bounds) = surveyor.quick_bounds(job)
        && let Ok(verdict) = astar::<S>(&floor, &mut bounds, allowance, job)
    {
        return Ok(verdict);
    }
    match draft.finish(job) {
        // Beside the floods of the rooms, the bounds cost too little to try without.
        Ok(graph) => finish::<S>(&surveyor.on(&graph), 0, job),
        Err(_) => finish::<S>(&surveyor, 0, job),
    }
}

/// Solves a solvable maze on the surveyor's terrain or, if it must give up, finds some walk.
/// The distance to an exit gets `allowance` expansions before stronger bounds are prepared.
fn finish<S: Stance>(
    surveyor: &Surveyor<impl Survey>,
    allowance: usize,
    job: &mut Job,
) -> Result<Verdict, Reason> {
    let (terrain, maze) = (surveyor.terrain, surveyor.terrain.maze());
    let mut bounds = Bounds::default();
    let mut search = |job: &mut Job| {
        bounds = surveyor.quick_bounds(job)?;
        if surveyor.is_keyless {
            return astar::<S>(terrain, &mut bounds, usize::MAX, job);
        }
        if allowance > 0
            && maze.goal() == Goal::Exit
            && let Ok(verdict) = astar::<S>(terrain, &mut bounds, allowance, job)
        {
            return Ok(verdict);
        }
        // Weaker bounds are still bounds, so only the search itself gives up for want of memory.
        match surveyor.strengthen(&mut bounds, job) {
            Ok(()) | Err(Reason::Memory) => astar::<S>(terrain, &mut bounds, usize::MAX, job),
            Err(reason) => Err(reason),
        }
    };
    search(job).inspect_err(|_| job.best_known = key_by_key::<S>(terrain, &mut bounds, job))
}

fn astar<S: Stance>(
    terrain: &impl Survey,
    bounds: &mut Bounds,
    allowance: usize,
    job: &mut Job,
) -> Result<Verdict, Reason> {
    let walkers = Walkers::<_, S>::new(terrain).expect("the stance was chosen to fit");
    let query = Query::new(&walkers, walkers.start()).goal(|state| walkers.is_goal(state));
    job.run_for(allowance as u64, terrain, query.guided_by(bounds).keep_path(job.keep_walk).astar())
}

/// A walk that always heads for the next key that looks best. Each leg is at most one flood.
fn key_by_key<S: Stance>(terrain: &impl Survey, bounds: &mut Bounds, job: &Job) -> Option<Route> {
    let mut limits = job.flood_limits();
    if limits.deadline.is_some() {
        limits = limits.timeout(GRACE);
    }
    let walkers = Walkers::<_, S>::new(terrain)?;
    let (mut path, mut steps) = (vec![walkers.start()], 0_u32);
    while let Some(&from) = path.last().filter(|&state| !walkers.is_goal(state)) {
        let query = Query::new(&walkers, from)
            .goal(|state| state.keys() != from.keys() || walkers.is_goal(state))
            .limits(limits.clone());
        let leg = query.guided_by(&mut *bounds).astar().run().ok()?;
        steps = steps.checked_add(leg.cost()?)?;
        path.extend(&leg.path()?[1..]);
    }
    Some(Route { steps, walk: job.keep_walk.then(|| Walk::retrace(terrain, &path)) })
}
