//! For many mandatory keys: the tour of those that are missing, bounded by spanning trees.

use foldhash::HashMap;
use search_core::Meter;

use super::{
    Landmark,
    spanning::{BARRED, Effort, Legs, PerKey, SCALE},
};
use crate::{KeySet, Slot, solve::space::Stance};

/// What is known of one set of missing keys.
#[derive(Clone, Copy)]
struct Known {
    /// The bound, less the first leg with its penalty.
    rest: i64,
    /// Where its penalties begin in the pool.
    penalties: usize,
}

/// A hash table's share of memory for one entry, while it grows.
const ENTRY_BYTES: usize = 3 * size_of::<(KeySet, Known)>();

/// The share of a crew of walkers in fetching keys that no one else can.
pub(super) struct Tour {
    /// A bit for each walker of the crew.
    crew: u64,
    kinds: KeySet,
    /// By slot, the distance of each spot from the key, and of the key from an exit.
    distances: Vec<Vec<u32>>,
    to_exit: [u32; Slot::LIMIT],
    legs: Legs,
    known: HashMap<KeySet, Known>,
    pool: Vec<i32>,
    meter: Meter,
}

impl Tour {
    /// The tour of one landmark for each kind. It ends at an exit if `exit_distances` has any, and
    /// at no key of `never_last`.
    pub(super) fn new(
        landmarks: Vec<Landmark>,
        crew: u64,
        exit_distances: &[u32],
        never_last: KeySet,
        meter: Meter,
    ) -> Self {
        let kinds: KeySet = landmarks.iter().map(|landmark| landmark.slot).collect();
        let mut legs = Legs { between: vec![[0; _]; kinds.span()], last: [BARRED; _] };
        let mut to_exit = [0; _];
        for from in &landmarks {
            let slot = from.slot.index();
            for to in &landmarks {
                legs.between[slot][to.slot.index()] = scaled(from.nearest(&to.distances));
            }
            if !exit_distances.is_empty() {
                to_exit[slot] = from.nearest(exit_distances);
            }
            if !never_last.contains(from.slot) {
                legs.last[slot] = scaled(to_exit[slot]);
            }
        }
        let mut distances = vec![Vec::new(); kinds.span()];
        for landmark in landmarks {
            distances[landmark.slot.index()] = landmark.distances;
        }
        let (known, pool) = Default::default();
        Self { crew, kinds, distances, to_exit, legs, known, pool, meter }
    }

    #[inline(never)]
    pub(super) fn estimate(&mut self, state: &impl Stance) -> u32 {
        let missing = self.kinds - state.keys();
        let (mut slots, mut first_legs): (PerKey<u8>, PerKey<i64>) = ([0; _], [0; _]);
        // Where keys have copies the tree is weak, and the one longest errand may say more.
        let mut longest_errand = 0;
        for (key, slot) in missing.iter().map(Slot::index).enumerate() {
            let crew = state.walkers().filter(|walker| self.crew >> walker & 1 != 0);
            let distance =
                crew.map(|w| self.distances[slot][state.spot(w).index()]).min().unwrap_or(0);
            longest_errand = longest_errand.max(distance + self.to_exit[slot]);
            (slots[key], first_legs[key]) = (slot as u8, scaled(distance));
        }
        let (slots, first_legs) = (&slots[..missing.len()], &first_legs[..missing.len()]);
        let bound = if slots.len() < 2 {
            0
        } else if !self.crew.is_power_of_two() {
            // Several walkers' paths are one tree, if the places where they stand count as one.
            self.legs.least_tree(slots, first_legs, &[0; _], &mut [0; _])
        } else if let Some(known) = self.known.get(&missing) {
            known.rest
                + first_leg(first_legs, self.pool[known.penalties..].iter().map(|&p| p.into()))
        } else {
            self.learn(missing, slots, first_legs)
        };
        let steps = (bound.max(0) as u64).div_ceil(SCALE as u64);
        u32::try_from(steps).unwrap_or(u32::MAX).max(longest_errand)
    }

    /// The bound for a new set of missing keys, with penalties that start from a larger set's.
    fn learn(&mut self, missing: KeySet, slots: &[u8], first_legs: &[i64]) -> i64 {
        let (mut penalties, mut effort) = ([0; _], Effort::from_scratch(slots.len()));
        let with_one_more = |taken| Some((taken, self.known.get(&missing.with(taken))?));
        if let Some((taken, known)) = (self.kinds - missing).iter().find_map(with_one_more) {
            let inherited = missing.with(taken).iter().zip(&self.pool[known.penalties..]);
            let inherited = inherited.filter(|&(slot, _)| slot != taken);
            penalties.iter_mut().zip(inherited).for_each(|(to, (_, &from))| *to = from.into());
            effort = Effort::TOUCH_UP;
        }
        let rest = self.legs.tighten(slots, first_legs, &mut penalties, effort);
        // The cache only saves time, so it can do without memory that is refused.
        if self.meter.reserve(&mut self.pool, slots.len()).is_ok()
            && self.meter.charge(ENTRY_BYTES).is_ok()
            && self.known.try_reserve(1).is_ok()
        {
            self.known.insert(missing, Known { rest, penalties: self.pool.len() });
            self.pool.extend(penalties[..slots.len()].iter().map(|&penalty| penalty as i32));
        }
        rest + first_leg(first_legs, penalties.into_iter())
    }
}

fn scaled(steps: u32) -> i64 {
    i64::from(steps) * SCALE
}

fn first_leg(legs: &[i64], penalties: impl Iterator<Item = i64>) -> i64 {
    legs.iter().zip(penalties).map(|(leg, penalty)| leg + penalty).min().unwrap_or(0)
}
