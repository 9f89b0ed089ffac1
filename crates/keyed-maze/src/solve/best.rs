//! The default strategy: A*, with as much preparation as the maze turns out to need.
//!
//! Nothing tells beforehand how hard a maze is. So before each costlier preparation, A* gets an
//! allowance of expansions that is worth a part of that cost, and starts over if it is not enough.

use search_core::Reason;

use super::{
    Answer,
    bounds::{Bounds, Surveyor},
    contraction::Draft,
    fallback::any_route,
    job::Job,
    rivals::Rivalry,
    space::{Floor, Relay, Solo, Stance, Terrain, Walkers},
    straight::without_detour,
    survey::Survey,
    ways::door_count,
};
use crate::{Goal, Maze};

/// The part of a preparation's cost that A* may spend on doing without it.
const ALLOWANCE_SHARE: usize = 3;
/// With more keys than this, measuring from each costs more than a look for a walk with no detour.
const MANY_KEYS: usize = 64;
/// A maze with fewer cells is prepared so soon that a near goal is not worth a try of its own.
const LARGE_MAZE: usize = 1 << 14;

pub(super) fn solve(maze: &Maze, job: &mut Job) -> Result<Answer, Reason> {
    if Solo::fits(maze) { solve_as::<Solo>(maze, job) } else { solve_as::<Relay>(maze, job) }
}

fn solve_as<S: Stance>(maze: &Maze, job: &mut Job) -> Result<Answer, Reason> {
    let doors = door_count(maze);
    // The draft and the floor each have a byte for every cell.
    job.charge(2 * maze.cell_count())?;
    job.check()?;
    let draft = Draft::new(maze);
    job.check()?;
    let (may_have_rooms, looks_near) = (draft.may_have_rooms(doors), looks_near(maze));
    if draft.shrinks() && !may_have_rooms && !looks_near {
        let graph = draft.finish(job)?;
        let locks = job.locks(&graph)?;
        let Some(surveyor) = Surveyor::new(&graph, &locks) else { return Ok(job.plan.no_path()) };
        return finish::<S>(&surveyor, surveyor.price(), job);
    }

    let floor = Floor::new(maze);
    let locks = job.locks(&floor)?;
    job.check()?;
    let Some(surveyor) = Surveyor::new(&floor, &locks) else { return Ok(job.plan.no_path()) };
    let looks_straight = looks_near || may_have_rooms && surveyor.is_keyless;
    let quick = looks_straight.then(|| try_manhattan::<S>(&floor, job)).flatten();
    if let Some(verdict) = quick.or_else(|| try_without_detour::<S>(&surveyor, job)) {
        return Ok(verdict);
    }
    let draft = if may_have_rooms { draft.with_rooms(&job.flood_limits()) } else { draft };
    if draft.shrinks() {
        if let Some(verdict) = try_cells::<S>(&surveyor, draft.price(), job) {
            return Ok(verdict);
        }
        if let Ok(graph) = draft.finish(job) {
            // Beside the floods of the rooms, the bounds cost too little to try without.
            return finish::<S>(&surveyor.on(&graph), 0, job);
        }
    }
    finish::<S>(&surveyor, surveyor.price(), job)
}

/// The expansions in which a way that is about as straight as it looks can be found.
fn straight_allowance(maze: &Maze) -> usize {
    (4 * (maze.rows() + maze.columns()) as usize).max(maze.cell_count() / 16)
}

/// Whether the goal may lie within a small part of a large maze.
fn looks_near(maze: &Maze) -> bool {
    let cells = maze.cell_count();
    cells >= LARGE_MAZE && (Bounds::at_first_sight(maze) as usize) < (cells / 32).isqrt()
}

fn try_manhattan<S: Stance>(floor: &Floor, job: &mut Job) -> Option<Answer> {
    let maze = floor.maze();
    astar::<S>(floor, &mut Bounds::manhattan(maze), straight_allowance(maze), job).ok()
}

/// Tries for a walk to an exit that passes the keys that it needs, if there are many.
fn try_without_detour<S: Stance>(surveyor: &Surveyor<Floor>, job: &mut Job) -> Option<Answer> {
    let (floor, maze) = (surveyor.terrain, surveyor.terrain.maze());
    if surveyor.is_keyless || maze.goal() != Goal::Exit || maze.keys().len() <= MANY_KEYS {
        return None;
    }
    let bounds = surveyor.quick_bounds(job).ok()?;
    without_detour::<S>(floor, bounds.to_exit(), 2 * maze.cell_count(), job)
}

/// Tries the cells, if that may well be quicker than rooms whose floods visit `flooded` cells.
fn try_cells<S: Stance>(
    surveyor: &Surveyor<Floor>,
    flooded: usize,
    job: &mut Job,
) -> Option<Answer> {
    let (floor, is_keyless) = (surveyor.terrain, surveyor.is_keyless);
    let allowance = flooded / Floor::FLOODED_AN_EXPANSION / ALLOWANCE_SHARE;
    if allowance <= if is_keyless { straight_allowance(floor.maze()) } else { surveyor.price() / 4 }
    {
        return None;
    }
    let mut bounds = surveyor.quick_bounds(job).ok()?;
    if !is_keyless {
        surveyor.strengthen(&mut bounds, job).ok()?;
    }
    astar::<S>(floor, &mut bounds, allowance, job).ok()
}

/// Solves a solvable maze on the surveyor's terrain or, if it must give up, finds some walk.
/// `price` is that of the stronger bounds. At zero they are prepared without a try beforehand.
fn finish<S: Stance>(
    surveyor: &Surveyor<impl Survey>,
    price: usize,
    job: &mut Job,
) -> Result<Answer, Reason> {
    let (terrain, maze) = (surveyor.terrain, surveyor.terrain.maze());
    let mut bounds = Bounds::default();
    let mut search = |job: &mut Job| {
        bounds = surveyor.quick_bounds(job)?;
        if !surveyor.is_keyless {
            if price > 0
                && maze.goal() == Goal::Exit
                && let Ok(verdict) = astar::<S>(terrain, &mut bounds, price / ALLOWANCE_SHARE, job)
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
) -> Result<Answer, Reason> {
    let walkers = Walkers::<_, S>::new(terrain).expect("the stance was chosen to fit");
    let rivalry = Rivalry::new(bounds, terrain.spot_count(), job.new_meter());
    let query = walkers.query().guided_by(rivalry).keep_path(job.plan.keep_path);
    job.run(terrain, query.astar().boxed(), allowance as u64)
}
