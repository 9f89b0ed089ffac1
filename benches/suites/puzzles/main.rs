//! The solvers of `search-puzzles` on generated cases. Each run starts with a new solver, so the
//! tables that it builds are in its time.

mod maps;
mod rush_hour;
mod tiles;

use search_core::StateSpace;
use search_core::solver::Strategy;
use search_puzzles::Plan;

fn plan(strategy: Strategy, heuristic: &'static str) -> Plan<'static> {
    Plan::default().strategy(strategy).heuristic(heuristic)
}

/// A seeded source of numbers, each below the bound that it is given.
fn dice(mut seed: u64) -> impl FnMut(usize) -> usize {
    seed <<= 32;
    move |below| {
        seed += 1;
        benches::scramble(seed) as usize % below
    }
}

/// The successors of `state` without an allocation, for a peer. There must be at most `N`.
fn listed<const N: usize, P>(
    space: &P,
    state: &P::State,
) -> impl Iterator<Item = P::State> + use<N, P>
where
    P: StateSpace<State: Copy>,
{
    let (mut states, mut count) = ([*state; N], 0);
    space.successors(state, |_, next, _| {
        states[count] = next;
        count += 1;
    });
    states.into_iter().take(count)
}

fn main() {
    let mut criterion = benches::criterion();
    tiles::race(&mut criterion);
    rush_hour::race(&mut criterion);
    maps::race(&mut criterion);
}
