//! Random play, which finds in a few games most softlocks that lie too deep for a quick search.

use fastrand::Rng;
use search_core::{Limits, Reason, StateSpace, Stats};

use super::{areas::Areas, retrace::Trail};
use crate::State;

/// The moves of all games together, and of one.
const MOST_MOVES: u64 = 40_000;
const LONGEST_GAME: usize = 1000;

/// A game that ends with no move left, if one is met. The games are the same each time.
pub(super) fn get_stuck(
    areas: &Areas,
    start: &State,
    limits: &Limits,
    stats: &mut Stats,
) -> Result<Option<Trail>, Reason> {
    let (mut rng, first) = (Rng::with_seed(0), areas.reduce(start));
    let (mut state, mut trail, mut moves) = (first.clone(), Trail::new(), Vec::new());
    for _ in 0..MOST_MOVES.min(limits.expansions.unwrap_or(u64::MAX)) {
        limits.check()?;
        stats.expanded += 1;
        areas.successors(&state, |arc, next, _| moves.push((arc, next)));
        if moves.is_empty() {
            return Ok(Some(trail));
        }
        moves.retain(|(_, next)| !Areas::is_won(next));
        // A careless player gets stuck soonest, so a pickup is drawn again.
        let draws = [(); 2].map(|()| rng.u32(..moves.len().max(1) as u32) as usize);
        let is_pickup = |&draw: &usize| moves.get(draw).is_some_and(|it| areas.is_pickup(it.0));
        let draw = draws[usize::from(is_pickup(&draws[0]))];
        match moves.drain(..).nth(draw).filter(|_| trail.len() < LONGEST_GAME) {
            Some((arc, next)) => trail.push((std::mem::replace(&mut state, next), arc)),
            None => (state, trail) = (first.clone(), Trail::new()),
        }
    }
    Ok(None)
}
