//! Spanning trees over keys, tightened by Held and Karp's penalties.
//!
//! A walk through the missing keys is a leg to the first, a path through all, and a leg from the
//! last. A path is a spanning tree, so the least tree and the least two legs cost no more. Each key
//! has exactly two of a walk's legs, so a penalty on a key's legs raises every walk alike and may
//! be taken off again. Penalties that make the tree look like a path give the highest bound.
//!
//! The paths of several walkers are a tree too, once the places where they stand count as its
//! root. A key then has at most two legs and a walker at most one, so their penalties must be ≥ 0.

use crate::{Maze, Slot};

/// Lengths and penalties are in steps times this.
pub(super) const SCALE: i64 = 256;
/// The length of a leg that no walk has.
pub(super) const BARRED: i64 = 1 << 44;
/// Penalties stay within this, so that they can be stored in 32 bits.
const MOST_PENALTY: i64 = 1 << 30;
const KINDS: usize = Slot::LIMIT;

/// One value for each missing key, in the order of their slots.
pub(super) type PerKey<T> = [T; KINDS];

/// The lengths of the legs between keys, and from each to the goal, by slot.
pub(super) struct Legs {
    pub(super) between: Vec<[i64; KINDS]>,
    pub(super) last: [i64; KINDS],
}

/// The Lagrange multipliers of the degree constraints.
#[derive(Clone, Copy)]
pub(super) struct Penalties {
    pub(super) keys: PerKey<i64>,
    pub(super) walkers: [i64; Maze::MAX_STARTS],
}

/// How hard to look for penalties.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    rounds: usize,
    /// The first change to a penalty, as a part of the mean leg, and how it falls each round.
    step: f64,
    decay: f64,
}

impl Effort {
    /// For penalties that are to stay as they are.
    pub(super) const NONE: Self = Self { rounds: 1, step: 0.0, decay: 0.0 };
    /// For penalties that suited one key more, and so are nearly right.
    pub(super) const TOUCH_UP: Self = Self { rounds: 8, step: 0.15, decay: 0.75 };

    /// The most edges that it weighs, for so many `keys`.
    pub(super) fn tree_edges(self, keys: usize) -> u64 {
        (self.rounds * keys * keys / 2) as u64
    }

    /// For `keys` penalties that start at zero.
    pub(super) fn from_scratch(keys: usize) -> Self {
        let rounds = 8 * keys;
        Self { rounds, step: 0.5, decay: 1.0 - 6.0 / rounds as f64 }
    }
}

impl Legs {
    /// Improves `penalties` for a walker who is `first_legs` away from the keys of `slots`.
    /// Gives the bound with them, less the least first leg with its penalty.
    pub(super) fn tighten(
        &self,
        slots: &[u8],
        first_legs: &[i64],
        Penalties { keys: penalties, .. }: &mut Penalties,
        Effort { rounds, mut step, decay }: Effort,
    ) -> i64 {
        let count = slots.len();
        let mut from_first_key = [BARRED; KINDS];
        from_first_key[0] = 0;
        let (mut best, mut best_rest) = (i64::MIN, 0);
        let (mut trial, mut drift) = (*penalties, [0.0; KINDS]);
        for round in 0..rounds {
            let mut degrees = [0; KINDS];
            let (tree, _) = self.least_tree(slots, &from_first_key, &trial, &mut degrees);
            let (first_leg, first) = least(first_legs.iter().copied(), &trial);
            let (last_leg, last) = least(slots.iter().map(|&s| self.last[usize::from(s)]), &trial);
            degrees[first] += 1;
            degrees[last] += 1;
            let rest = tree + last_leg - 2 * trial[..count].iter().sum::<i64>();
            if rest + first_leg > best {
                (best, best_rest, *penalties) = (rest + first_leg, rest, trial);
            }
            if degrees[..count].iter().all(|&degree| degree == 2) {
                break;
            }
            if round == 0 {
                step *= best.max(0) as f64 / count as f64;
            }
            for key in 0..count {
                ascend(&mut trial[key], &mut drift[key], degrees[key] - 2, step, -MOST_PENALTY);
            }
            step *= decay;
        }
        best_rest
    }

    /// Improves `penalties` for several walkers, and gives the bound with them. `first_leg` has a
    /// walker's distance from a slot's key, or `None` for a walker who takes no part.
    pub(super) fn tighten_forest(
        &self,
        slots: &[u8],
        first_leg: impl Fn(usize, u8) -> Option<i64>,
        penalties: &mut Penalties,
        Effort { rounds, mut step, decay }: Effort,
    ) -> i64 {
        let (count, mut best, mut trial) = (slots.len(), i64::MIN, *penalties);
        let (mut drift, mut walker_drift) = ([0.0; KINDS], [0.0; Maze::MAX_STARTS]);
        for round in 0..rounds {
            let (mut from_root, mut nearest) = ([BARRED; KINDS], [0_u8; KINDS]);
            let mut refund = 2 * trial.keys[..count].iter().sum::<i64>();
            for (walker, penalty) in trial.walkers.into_iter().enumerate() {
                for (key, &slot) in slots.iter().enumerate() {
                    let Some(leg) = first_leg(walker, slot) else { break };
                    let offer = (leg + penalty + trial.keys[key], walker as u8);
                    (from_root[key], nearest[key]) = offer.min((from_root[key], nearest[key]));
                    refund += if key == 0 { penalty } else { 0 };
                }
            }
            let (mut degrees, mut walker_degrees) = ([0; KINDS], [0; Maze::MAX_STARTS]);
            let (tree, rooted) = self.least_tree(slots, &from_root, &trial.keys, &mut degrees);
            if tree - refund > best {
                (best, *penalties) = (tree - refund, trial);
            }
            if round + 1 == rounds {
                break;
            }
            if round == 0 {
                step *= best.max(0) as f64 / count as f64;
            }
            for key in 0..count {
                let is_rooted = (rooted >> key & 1) as i32;
                walker_degrees[usize::from(nearest[key])] += is_rooted;
                ascend(
                    &mut trial.keys[key],
                    &mut drift[key],
                    degrees[key] + is_rooted - 2,
                    step,
                    0,
                );
            }
            for (walker, degree) in walker_degrees.into_iter().enumerate() {
                ascend(&mut trial.walkers[walker], &mut walker_drift[walker], degree - 1, step, 0);
            }
            step *= decay;
        }
        best
    }

    /// The least tree that joins the keys of `slots` and a root that is `from_root` away from each,
    /// by Prim's algorithm. It counts in `degrees` the edges between keys, and also gives a bit
    /// for each key that is joined to the root.
    fn least_tree(
        &self,
        slots: &[u8],
        from_root: &[i64],
        penalties: &PerKey<i64>,
        degrees: &mut PerKey<i32>,
    ) -> (i64, u64) {
        // An offer is a length above two bytes: the key that makes it, and the place in `outside`
        // of the key that gets it. One minimum then picks all three, with no branch.
        const ROOT: i64 = 0xff;
        let mut outside = [Outsider::default(); KINDS];
        let mut best = i64::MAX;
        for (key, &slot) in slots.iter().enumerate() {
            let offer = from_root[key] << 16 | ROOT << 8;
            outside[key] = Outsider { offer, penalty: penalties[key] << 16, slot, key: key as u8 };
            best = best.min(offer | key as i64);
        }
        let (mut total, mut rooted) = (0, 0);
        for left in (0..slots.len()).rev() {
            let (place, parent) = (best as usize % KINDS, best >> 8 & 0xff);
            let joined = outside[place];
            outside[place] = outside[left];
            total += best >> 16;
            if parent == ROOT {
                rooted |= 1 << joined.key;
            } else {
                degrees[parent as usize] += 1;
                degrees[usize::from(joined.key)] += 1;
            }
            let lengths = &self.between[usize::from(joined.slot)];
            let base = joined.penalty | i64::from(joined.key) << 8;
            best = i64::MAX;
            for (place, other) in outside[..left].iter_mut().enumerate() {
                let length = lengths[usize::from(other.slot) % KINDS] << 16;
                other.offer = other.offer.min(length + other.penalty + base);
                best = best.min(other.offer | place as i64);
            }
        }
        (total, rooted)
    }
}

/// One subgradient step for a penalty whose constraint is exceeded by `excess` legs.
#[inline(always)]
fn ascend(penalty: &mut i64, drift: &mut f64, excess: i32, step: f64, least: i64) {
    // Some of the last direction is kept, which damps the zigzag between two trees.
    *drift = 0.6 * f64::from(excess) + 0.4 * *drift;
    *penalty = (*penalty + (step * *drift) as i64).clamp(least, MOST_PENALTY);
}

/// A key that the tree does not have yet.
#[derive(Clone, Copy, Default)]
struct Outsider {
    offer: i64,
    penalty: i64,
    slot: u8,
    key: u8,
}

/// The least of `legs` with its key's penalty, and that key.
fn least(legs: impl Iterator<Item = i64>, penalties: &PerKey<i64>) -> (i64, usize) {
    legs.zip(penalties).map(|(leg, penalty)| leg + penalty).zip(0..).min().unwrap_or_default()
}
