//! Breadth-first search whose layers are bit sets, for states that are numbers.
//!
//! Each layer is scanned in rising order. Near states have near successors, so most of the work
//! stays in the cache, where a queue would jump about. A successor is entered unseen, and the known
//! ones are taken out once the layer is complete, a word at a time.

use fixedbitset::{Block, FixedBitSet};

use crate::{Query, Reason, StateSpace, Unit};

/// The expansions between two checks of the deadline.
const SLICE: u64 = 1 << 14;

/// Calls `visit` with each state that `query` reaches, and its distance. All are below `states`.
pub(super) fn visit_all<A: StateSpace<State = u32, Cost = Unit>>(
    Query { problem, limits, .. }: Query<A>,
    states: usize,
    mut visit: impl FnMut(&u32, u32),
) -> Result<(), Reason> {
    let mut meter = limits.meter();
    meter.probe_allocation(3 * states.div_ceil(8))?;
    let [mut seen, mut layer, mut next] = [(); 3].map(|()| FixedBitSet::with_capacity(states));
    problem.starts.iter().for_each(|&start| layer.insert(start as usize));
    let (most_expansions, mut expanded) = (limits.expansions.unwrap_or(u64::MAX), 0);
    for distance in 0.. {
        if layer.is_clear() {
            break;
        } else if !problem.allows(distance) {
            return Err(Reason::Cost);
        }
        limits.check()?;
        seen.union_with(&layer);
        for (index, word) in layer.as_mut_slice().iter_mut().enumerate() {
            while *word != 0 {
                let state = index as u32 * Block::BITS + word.trailing_zeros();
                *word &= *word - 1;
                expanded += 1;
                if expanded > most_expansions {
                    return Err(Reason::Expansions);
                } else if expanded % SLICE == 0 {
                    limits.check()?;
                }
                visit(&state, distance);
                problem.space.successors(&state, |_, to, Unit| next.insert(to as usize));
            }
        }
        next.difference_with(&seen);
        std::mem::swap(&mut layer, &mut next);
    }
    Ok(())
}
