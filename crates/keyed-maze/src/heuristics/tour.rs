//! For many required keys: the [Held-Karp bound](super::held_karp) on a tour of the missing ones.
//!
//! The copies of a kind count as one place. Penalties are cached by the set of missing keys, and a
//! new set starts from those of a set with one more key.

use foldhash::HashMap;
use search_core::Meter;

use super::{
    Landmark,
    held_karp::{BARRED, Effort, Legs, Penalties, PerKey, SCALE},
};
use crate::{KeySet, Maze, Slot, preprocess::FAR, space::MazeState};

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

/// The share of a group of walkers in fetching keys that no one else can.
pub(super) struct Tour {
    /// A bit for each walker of the group.
    group: u64,
    kinds: KeySet,
    /// By slot, the distance of each node from the key, and of the key from an exit.
    distances: Vec<Vec<u32>>,
    to_exit: [u32; Slot::LIMIT],
    legs: Legs,
    known: HashMap<KeySet, Known>,
    pool: Vec<i32>,
    meter: Meter,
    /// The edges that its spanning trees have weighed, as a measure of its time.
    pub(super) tree_edges: u64,
}

impl Tour {
    /// The tour of one landmark for each kind. It ends at an exit if `exit_distances` has any, and
    /// at no key of `never_last`.
    pub(super) fn new(
        landmarks: Vec<Landmark>,
        group: u64,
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
        Self { group, kinds, distances, to_exit, legs, known, pool, meter, tree_edges: 0 }
    }

    #[inline(never)]
    pub(super) fn estimate(&mut self, state: &impl MazeState) -> u32 {
        let (missing, group) = (self.kinds - state.keys(), self.group);
        let walkers = || state.walkers().filter(|walker| group >> walker & 1 != 0);
        let (mut slots, mut first_legs): (PerKey<u8>, PerKey<i64>) = ([0; _], [0; _]);
        // Where keys have copies the tree is weak, and the way to the farthest key may say more.
        let mut farthest = 0;
        for (key, slot) in missing.iter().map(Slot::index).enumerate() {
            let distances = walkers().map(|w| self.distances[slot][state.node(w).index()]);
            let distance = distances.min().unwrap_or(FAR);
            farthest = farthest.max(distance + self.to_exit[slot]);
            (slots[key], first_legs[key]) = (slot as u8, scaled(distance));
        }
        let (slots, first_legs) = (&slots[..missing.len()], &first_legs[..missing.len()]);
        let bound = if slots.len() < 2 {
            0
        } else if group.is_power_of_two() {
            self.path_bound(missing, slots, first_legs)
        } else {
            let mut nodes = [None; _];
            walkers().for_each(|walker| nodes[walker] = Some(state.node(walker).index()));
            self.forest_bound(missing, slots, nodes)
        };
        let steps = (bound.max(0) as u64).div_ceil(SCALE as u64);
        u32::try_from(steps).unwrap_or(u32::MAX).max(farthest)
    }

    /// For one walker. Only the first leg depends on where they stand, so the rest is cached.
    #[inline(always)]
    fn path_bound(&mut self, missing: KeySet, slots: &[u8], first_legs: &[i64]) -> i64 {
        if let Some(known) = self.known.get(&missing) {
            let penalties = self.pool[known.penalties..].iter().map(|&penalty| penalty.into());
            return known.rest + first_leg(first_legs, penalties);
        }
        let (mut penalties, effort) = self.first_guess(missing);
        self.tree_edges += effort.tree_edges(slots.len());
        let rest = self.legs.tighten(slots, first_legs, &mut penalties, effort);
        self.remember(missing, rest, &penalties);
        rest + first_leg(first_legs, penalties.keys.into_iter())
    }

    /// For walkers who can meet, and stand on `nodes`. Only the penalties can be cached.
    fn forest_bound(
        &mut self,
        missing: KeySet,
        slots: &[u8],
        nodes: [Option<usize>; Maze::MAX_STARTS],
    ) -> i64 {
        let (mut penalties, effort) = self.first_guess(missing);
        self.tree_edges += effort.tree_edges(slots.len());
        let distances = &self.distances;
        let first_leg =
            |walker: usize, slot: u8| Some(scaled(distances[usize::from(slot)][nodes[walker]?]));
        let bound = self.legs.tighten_forest(slots, first_leg, &mut penalties, effort);
        if !self.known.contains_key(&missing) {
            self.remember(missing, 0, &penalties);
        }
        bound
    }

    /// Penalties for `missing`: its own, those of a set with one more key, or zeros.
    fn first_guess(&self, missing: KeySet) -> (Penalties, Effort) {
        let larger = (self.kinds - missing).iter().map(|taken| missing.with(taken));
        let mut sets = std::iter::once(missing).chain(larger);
        let mut penalties = Penalties { keys: [0; _], walkers: [0; _] };
        let Some((set, known)) = sets.find_map(|set| Some((set, self.known.get(&set)?))) else {
            return (penalties, Effort::from_scratch(missing.len()));
        };
        let (keys, walkers) = self.pool[known.penalties..].split_at(set.len());
        let inherited = set.iter().zip(keys).filter(|&(slot, _)| missing.contains(slot));
        penalties.keys.iter_mut().zip(inherited).for_each(|(to, (_, &from))| *to = from.into());
        penalties.walkers.iter_mut().zip(walkers).for_each(|(to, &from)| *to = from.into());
        (penalties, if set == missing { Effort::NONE } else { Effort::TOUCH_UP })
    }

    /// The cache only saves time, so it can do without memory that is refused.
    fn remember(&mut self, missing: KeySet, rest: i64, penalties: &Penalties) {
        if self.meter.reserve(&mut self.pool, missing.len() + Maze::MAX_STARTS).is_ok()
            && self.meter.charge(ENTRY_BYTES).is_ok()
            && self.known.try_reserve(1).is_ok()
        {
            self.known.insert(missing, Known { rest, penalties: self.pool.len() });
            let all = penalties.keys[..missing.len()].iter().chain(&penalties.walkers);
            self.pool.extend(all.map(|&penalty| penalty as i32));
        }
    }
}

fn scaled(steps: u32) -> i64 {
    i64::from(steps) * SCALE
}

fn first_leg(legs: &[i64], penalties: impl Iterator<Item = i64>) -> i64 {
    legs.iter().zip(penalties).map(|(leg, penalty)| leg + penalty).min().unwrap_or(0)
}
