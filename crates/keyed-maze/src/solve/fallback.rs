//! Some walk to the goal, for a maze whose shortest one is out of reach.

use std::time::{Duration, Instant};

use search_core::Query;

use super::{
    Walk,
    bounds::{Bounds, Surveyor},
    job::Job,
    space::{Stance, Walkers},
    survey::{Fixed, Survey},
};
use crate::KeySet;

/// How long this may take once the deadline has passed.
const GRACE: Duration = Duration::from_millis(20);

/// A walk that heads for the new key that looks best, until the goal is met or an exit is in reach.
/// Each leg is at most one flood.
pub(super) fn any_route<S: Stance>(
    surveyor: &Surveyor<impl Survey>,
    bounds: &mut Bounds,
    job: &mut Job,
) -> Option<(u32, Option<Walk>)> {
    let (terrain, mut limits) = (surveyor.terrain, job.flood_limits());
    limits.deadline = limits.deadline.map(|deadline| deadline.max(Instant::now() + GRACE));
    let walkers = Walkers::<_, S>::new(terrain)?;
    let (mut path, mut steps) = (vec![walkers.start()], 0_u32);
    while let Some(&from) = path.last().filter(|&state| !walkers.is_goal(state)) {
        let length = if surveyor.reaches_exit(from.keys()) {
            let at = |&spot: &_| from.moved(0, spot, KeySet::EMPTY);
            let query = Query::new(Fixed { terrain, keys: from.keys() }, from.spot(0))
                .goal(|spot| walkers.is_goal(&at(spot)))
                .heuristic(|spot| bounds.estimate(&at(spot)).unwrap_or(0));
            let leg = query.limits(limits.clone()).astar().run().ok()?;
            path.extend(leg.path()?[1..].iter().map(at));
            leg.cost()?
        } else {
            let query = Query::new(&walkers, from).goal(|state| state.keys() != from.keys());
            let leg = query.guided_by(&mut *bounds).limits(limits.clone()).astar().run().ok()?;
            path.extend(&leg.path()?[1..]);
            leg.cost()?
        };
        steps = steps.checked_add(length)?;
    }
    let walk = job.plan.keep_path.then(|| job.walk(terrain, steps, &path));
    Some((steps, walk.transpose().ok()?))
}
