//! For many mandatory keys: spanning trees, tightened by Held and Karp's penalties.
//!
//! A walk through the missing keys is a leg to the first, a path through all, and a leg from the
//! last. A path is a spanning tree, so the least tree and the least two legs cost no more. Each key
//! has exactly two of a walk's legs, so a penalty on a key's legs raises every walk alike and may
//! be taken off again. Penalties that make the tree look like a path give the highest bound.

use std::collections::HashMap;

use foldhash::fast::FixedState;
use search_core::Meter;

use super::Landmark;
use crate::{
    KeySet, Slot,
    solve::{job::Job, space::Stance},
};

/// Lengths and penalties are in steps times this.
const SCALE: i64 = 256;
const KINDS: usize = Slot::LIMIT;
/// The length of a leg that no walk has.
const BARRED: i64 = 1 << 44;

/// One value for each missing key, in the order of their slots.
type PerKey<T> = [T; KINDS];

/// What is known of one set of missing keys.
#[derive(Clone, Copy)]
struct Known {
    /// The bound, less the first leg with its penalty.
    rest: i64,
    /// Where its penalties begin in the pool.
    penalties: usize,
}

/// The share of a crew of walkers in fetching keys that no one else can.
pub(super) struct Tour {
    /// A bit for each walker of the crew.
    crew: u64,
    kinds: KeySet,
    /// By slot.
    distances: Vec<Vec<u32>>,
    between: Vec<PerKey<i64>>,
    last_legs: PerKey<i64>,
    to_exit: PerKey<u32>,
    has_one_exit: bool,
    known: HashMap<KeySet, Known, FixedState>,
    pool: Vec<i32>,
    meter: Meter,
}

impl Tour {
    pub(super) fn new(
        landmarks: Vec<Landmark>,
        crew: u64,
        exit_distances: &[u32],
        never_last: KeySet,
        has_one_exit: bool,
        job: &Job,
    ) -> Self {
        let has_exit = !exit_distances.is_empty();
        let mut between = vec![[0; KINDS]; KINDS];
        let (mut last_legs, mut to_exit) = ([0; KINDS], [0; KINDS]);
        for from in &landmarks {
            let slot = from.slot.index();
            for to in &landmarks {
                between[slot][to.slot.index()] = i64::from(from.nearest(&to.distances)) * SCALE;
            }
            to_exit[slot] = if has_exit { from.nearest(exit_distances) } else { 0 };
            last_legs[slot] = if never_last.contains(from.slot) {
                BARRED
            } else {
                i64::from(to_exit[slot]) * SCALE
            };
        }
        let kinds = landmarks.iter().map(|landmark| landmark.slot).collect();
        let mut distances = vec![Vec::new(); KINDS];
        landmarks
            .into_iter()
            .for_each(|landmark| distances[landmark.slot.index()] = landmark.distances);
        let (known, pool, meter) = (HashMap::default(), Vec::new(), job.flood_limits().meter());
        Self {
            crew,
            kinds,
            distances,
            between,
            last_legs,
            to_exit,
            has_one_exit,
            known,
            pool,
            meter,
        }
    }

    #[inline(never)]
    pub(super) fn estimate(&mut self, state: &impl Stance, to_exit: u32) -> u32 {
        let missing = self.kinds - state.keys();
        let (mut slots, mut first_legs) = ([0; KINDS], [0; KINDS]);
        let mut farthest = 0;
        for (at, slot) in missing.iter().enumerate() {
            let crew = state.walkers().filter(|walker| self.crew >> walker & 1 != 0);
            let distances =
                crew.map(|walker| self.distances[slot.index()][state.spot(walker).index()]);
            let distance = distances.min().unwrap_or(0);
            farthest = farthest.max(distance + self.to_exit[slot.index()]);
            (slots[at], first_legs[at]) = (slot.index() as u8, i64::from(distance) * SCALE);
        }
        let (slots, first_legs) = (&slots[..missing.len()], &first_legs[..missing.len()]);
        if slots.len() < 2 {
            return farthest;
        }
        let bound = if self.crew.is_power_of_two() {
            let Known { rest, penalties } = match self.known.get(&missing) {
                Some(&known) => known,
                None => self.learn(missing, slots, first_legs),
            };
            let first_legs = first_legs.iter().zip(&self.pool[penalties..]);
            rest + first_legs.map(|(leg, &penalty)| leg + i64::from(penalty)).min().unwrap_or(0)
        } else {
            // Several walkers' paths are one tree, if the places where they stand count as one.
            self.spanning_tree(slots, first_legs, &[0; KINDS], &mut [0; KINDS])
        };
        let steps =
            (bound.max(0) as u64).div_ceil(SCALE as u64).min(u64::from(u32::MAX / 2)) as u32;
        let steps = steps.max(farthest);
        // On a grid, all walks between two cells are even or all are odd.
        if self.has_one_exit { steps + (steps ^ to_exit) % 2 } else { steps }
    }

    /// Finds good penalties for a new set of missing keys, starting from those of a larger set.
    fn learn(&mut self, missing: KeySet, slots: &[u8], first_legs: &[i64]) -> Known {
        let count = slots.len();
        let mut penalties = [0; KINDS];
        let mut larger: Vec<_> = (self.kinds - missing).iter().collect();
        larger.retain(|&slot| self.known.contains_key(&missing.with(slot)));
        let parent = larger.last().map(|&slot| (slot, self.known[&missing.with(slot)]));
        if let Some((taken, known)) = parent {
            let inherited = missing.with(taken).iter().zip(&self.pool[known.penalties..]);
            let inherited = inherited.filter(|&(slot, _)| slot != taken);
            penalties.iter_mut().zip(inherited).for_each(|(to, (_, &from))| *to = from.into());
        }
        let env = |n: &str, d: f64| std::env::var(n).map_or(d, |v| v.parse().unwrap());
        static P: std::sync::OnceLock<[f64; 3]> = std::sync::OnceLock::new();
        let p = P.get_or_init(|| [env("ROUNDS", 12.0), env("STEP", 0.1), env("DECAY", 0.85)]);
        let (rounds, mut step, decay) = if parent.is_some() {
            (p[0] as usize, p[1], p[2])
        } else {
            (8 * count, 0.5, 0.002_f64.powf(1.0 / (8 * count) as f64))
        };

        let (mut best, mut best_rest, mut best_penalties) = (i64::MIN, 0, penalties);
        let mut drift = [0.0; KINDS];
        for round in 0..rounds {
            let mut degrees = [0; KINDS];
            let mut only_first = [BARRED; KINDS];
            only_first[0] = 0;
            let tree = self.spanning_tree(slots, &only_first[..count], &penalties, &mut degrees);
            let least = |leg: &dyn Fn(usize) -> i64| {
                (0..count).map(|at| (leg(at) + penalties[at], at)).min().unwrap_or_default()
            };
            let (first_leg, first) = least(&|at| first_legs[at]);
            let (last_leg, last) = least(&|at| self.last_legs[usize::from(slots[at])]);
            degrees[first] += 1;
            degrees[last] += 1;
            let rest = tree + last_leg - 2 * penalties[..count].iter().sum::<i64>();
            if rest + first_leg > best {
                (best, best_rest, best_penalties) = (rest + first_leg, rest, penalties);
            }
            if degrees[..count].iter().all(|&degree| degree == 2) {
                break;
            }
            if round == 0 {
                step *= (best.max(0) / count as i64).min(1 << 24) as f64;
            }
            for at in 0..count {
                drift[at] = 0.6 * f64::from(degrees[at] - 2) + 0.4 * drift[at];
                penalties[at] =
                    (penalties[at] + (step * drift[at]) as i64).clamp(-1 << 30, 1 << 30);
            }
            step *= decay;
        }

        // The cache only saves time, so when memory runs short it starts afresh.
        let entry = 3 * size_of::<(KeySet, Known)>();
        if self
            .meter
            .reserve(&mut self.pool, count)
            .and_then(|()| self.meter.charge(entry))
            .is_err()
        {
            self.known.clear();
            self.pool.clear();
        }
        let known = Known { rest: best_rest, penalties: self.pool.len() };
        self.pool.extend(best_penalties[..count].iter().map(|&penalty| penalty as i32));
        self.known.insert(missing, known);
        known
    }

    /// The least tree that joins the keys of `slots` to a root that is `from_root` away from each,
    /// by Prim's algorithm. It counts in `degrees` the edges between keys.
    fn spanning_tree(
        &self,
        slots: &[u8],
        from_root: &[i64],
        penalties: &PerKey<i64>,
        degrees: &mut PerKey<i32>,
    ) -> i64 {
        // An offer is a length above two bytes: the key that makes it, and its own place in `outside`.
        const ROOT: i64 = 0xff;
        let mut outside = [(0, 0, 0, 0); KINDS];
        let mut best = i64::MAX;
        for (at, &slot) in slots.iter().enumerate() {
            outside[at] = (from_root[at] << 16 | ROOT << 8, penalties[at] << 16, slot, at as u8);
            best = best.min(outside[at].0 | at as i64);
        }
        let mut total = 0;
        for left in (0..slots.len()).rev() {
            let (place, parent) = (best as usize % KINDS, best >> 8 & 0xff);
            let (_, penalty, slot, joined) = outside[place];
            outside[place] = outside[left];
            total += best >> 16;
            if parent != ROOT {
                degrees[parent as usize] += 1;
                degrees[usize::from(joined)] += 1;
            }
            let (row, base) = (&self.between[usize::from(slot)], penalty | i64::from(joined) << 8);
            best = i64::MAX;
            for (place, (offer, penalty, slot, _)) in outside[..left].iter_mut().enumerate() {
                *offer = (*offer).min((row[usize::from(*slot) % KINDS] << 16) + *penalty + base);
                best = best.min(*offer | place as i64);
            }
        }
        total
    }
}
