//! Random play, which finds in a few games most softlocks that lie too deep for a quick search.

use fastrand::Rng;
use search_core::{Limits, Reason, Stats};

use super::{areas::Areas, retrace::Trail};
use crate::State;

/// The moves of all games together, and of one.
const MOST_MOVES: u64 = 60_000;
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
    // Swarm testing: each game has its own liking for pickups, doors and one-way moves.
    let mut weights = [1; 3];
    for _ in 0..MOST_MOVES.min(limits.expansions.unwrap_or(u64::MAX)) {
        limits.check()?;
        stats.expanded += 1;
        areas.expand(&state, &mut |arc, next| moves.push((arc, next)));
        if moves.is_empty() {
            return Ok(Some(trail));
        }
        moves.retain(|(_, next)| !Areas::is_won(next));
        if trail.is_empty() {
            weights = [1, 1 << rng.u32(2..8), 1 << rng.u32(..6)];
        }
        let weight = |index: usize| match areas.regions.arcs[index] {
            arc if areas.is_shut(arc, &state.facts) => weights[1],
            arc if arc.is_two_way => weights[0],
            _ => weights[2],
        };
        let total: u32 = moves.iter().map(|&(arc, _)| weight(arc)).sum();
        let (draw, mut sum) = (rng.u32(..total.max(1)), 0);
        let chosen = moves.drain(..).find(|&(arc, _)| {
            sum += weight(arc);
            sum > draw
        });
        match chosen.filter(|_| trail.len() < LONGEST_GAME) {
            Some((arc, next)) => trail.push((std::mem::replace(&mut state, next), arc)),
            None => (state, trail) = (first.clone(), Trail::new()),
        }
    }
    Ok(None)
}
