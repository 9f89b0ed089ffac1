//! The default strategy: A*, with as much preparation as the maze turns out to need.
//!
//! Nothing tells beforehand how hard a maze is. So before each costlier preparation, A* gets an
//! allowance of expansions that is worth a part of that cost, and starts over if it is not enough.

use search_core::{Query, Reason};

use super::{
    Verdict,
    bounds::{Bounds, Surveyor},
    contraction::Draft,
    fallback::any_route,
    job::Job,
    locks::Locks,
    space::{Floor, Relay, Solo, Stance, Walkers},
    survey::Survey,
    ways::door_count,
};
use crate::{Goal, Maze};

/// The part of a preparation's cost that A* may spend on doing without it.
const ALLOWANCE_SHARE: usize = 3;

pub(super) fn solve(maze: &Maze, job: &mut Job) -> Result<Verdict, Reason> {
    if Solo::fits(maze) { solve_as::<Solo>(maze, job) } else { solve_as::<Relay>(maze, job) }
}

fn solve_as<S: Stance>(maze: &Maze, job: &mut Job) -> Result<Verdict, Reason> {
    let doors = door_count(maze);
    job.charge(Locks::bytes(maze, doors))?;
    job.check()?;
    let draft = Draft::new(maze);
    job.check()?;
    let may_have_rooms = draft.may_have_rooms(doors);
    if draft.shrinks() && !may_have_rooms {
        let graph = draft.finish(job)?;
        let locks = Locks::new(&graph);
        let Some(surveyor) = Surveyor::new(&graph, &locks) else { return Ok(Verdict::NoPath) };
        return finish::<S>(&surveyor, surveyor.price() / ALLOWANCE_SHARE, job);
    }

    let floor = Floor::new(maze);
    let locks = Locks::new(&floor);
    job.check()?;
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

    if job.check().is_err() {
        return finish::<S>(&surveyor, 0, job);
    }
    let draft = draft.with_rooms();
    if !draft.shrinks() {
        return finish::<S>(&surveyor, surveyor.price() / ALLOWANCE_SHARE, job);
    }
    let allowance = draft.price() / Floor::FLOODED_AN_EXPANSION / ALLOWANCE_SHARE;
    let is_worth_a_try = allowance > if is_keyless { straight } else { surveyor.price() / 4 };
    if is_worth_a_try
        && let Ok(mut bounds) = surveyor.quick_bounds(job)
        && (is_keyless || surveyor.strengthen(&mut bounds, job).is_ok())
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
        if !surveyor.is_keyless {
            if allowance > 0
                && maze.goal() == Goal::Exit
                && let Ok(verdict) = astar::<S>(terrain, &mut bounds, allowance, job)
            {
                return Ok(verdict);
            }
            if_affordable(surveyor.strengthen(&mut bounds, job))?;
        }
        if let Some(price) = surveyor.perfect_price() {
            if let Ok(verdict) = astar::<S>(terrain, &mut bounds, price / ALLOWANCE_SHARE, job) {
                return Ok(verdict);
            }
            if_affordable(surveyor.perfect(&mut bounds, job))?;
        }
        astar::<S>(terrain, &mut bounds, usize::MAX, job)
    };
    search(job).inspect_err(|_| job.best_known = any_route::<S>(surveyor, &mut bounds, job))
}

/// Weaker bounds are still bounds, so only the search itself gives up for want of memory.
fn if_affordable(prepared: Result<(), Reason>) -> Result<(), Reason> {
    if prepared == Err(Reason::Memory) { Ok(()) } else { prepared }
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
