//! For many kinds of key: pattern databases over the kinds that matter most.
//!
//! A pattern is a subset of the required kinds. With the other kinds ignored, the Bellman-Held-
//! Karp recurrence solves the [`Relaxation`] for every set S of missing kinds of the pattern:
//!
//! ```text
//! cost(S, u) = min over copies v of a kind in S' of d(u, v) + cost(S', v),   S' = S − kind(u)
//! ```
//!
//! The row of S has cost(S, u) in a lane for each copy u, so an estimate is the least sum of that
//! row and the walker's row of distances. Walkers who go in turn have a table each, and one more
//! lane for leaving S to the later walkers. Sums stop at `i16::MAX`, which is still a lower bound.
//!
//! A pattern grows by farthest insertion: solve it, and add the kinds that lengthen that solution
//! most. The other kinds then tend to lie on the way, so little is lost by ignoring them.

use std::iter::repeat_n;

use search_core::Reason;
use wide::i16x8;

use super::{
    Landmark, ones,
    relaxation::{Relaxation, Routes},
};
use crate::{
    KeySet,
    resources::{Resources, table},
    space::{MazeState, Node},
};

const LANES: usize = 8;
/// One bit of a `u128` is left for the lane of the later walkers.
const MOST_COPIES: usize = 127;
const MOST_KINDS: usize = 24;
const MOST_BYTES: usize = 256 << 20;
const NEVER: i16 = i16::MAX;
/// The entries that are computed in the time of one expansion.
const ENTRIES_AN_EXPANSION: usize = 16;
/// Each new solution adds this many kinds, so the smaller tables cost a third of the last.
const KINDS_A_STEP: usize = 2;

pub(super) struct PatternDatabase {
    pub(super) pattern: KeySet,
    /// For each byte of a key set and each value of it, its part of a row's number.
    set_bits: Vec<[u32; 256]>,
    /// The copy of each lane but the last.
    copies: Vec<usize>,
    /// Vectors in a row.
    width: usize,
    /// A row for each node.
    distances: Vec<i16x8>,
    /// A row for each walker and set.
    costs: Vec<i16x8>,
}

impl PatternDatabase {
    pub(super) fn entries(&self) -> usize {
        self.costs.len() * LANES
    }

    /// The estimate for one walker, or for walkers who go in turn.
    #[inline]
    pub(super) fn estimate(&self, state: &impl MazeState) -> u32 {
        let (walker, missing) = (state.walkers().start, self.pattern - state.keys());
        if missing.is_empty() {
            return 0;
        }
        let totals = self.totals(walker, state.node(walker), missing);
        totals.fold(i16x8::splat(NEVER), i16x8::min).reduce_min() as u32
    }

    /// For each lane, the steps that remain if `walker` goes there next.
    #[inline(always)]
    fn totals(&self, walker: usize, at: Node, missing: KeySet) -> impl Iterator<Item = i16x8> {
        let row = walker << self.pattern.len() | self.set(missing);
        let costs = &self.costs[row * self.width..][..self.width];
        let distances = &self.distances[at.index() * self.width..];
        costs.iter().zip(distances).map(|(&cost, &distance)| cost.saturating_add(distance))
    }

    #[inline(always)]
    fn set(&self, keys: KeySet) -> usize {
        let bytes = self.set_bits.iter().zip(keys.0.to_le_bytes());
        bytes.fold(0, |set, (bits, byte)| set | bits[usize::from(byte)]) as usize
    }
}

impl Relaxation<'_> {
    /// The largest database that takes about `price`, with `preferred` kinds before others.
    pub(super) fn database(
        &self,
        preferred: KeySet,
        price: usize,
        resources: &mut Resources,
    ) -> Result<Option<PatternDatabase>, Reason> {
        let (mut pattern, mut routes) = (KeySet::EMPTY, vec![Vec::new(); self.starts.len()]);
        let mut unsolved = 0;
        loop {
            let insertions = (self.kinds - pattern)
                .iter()
                .map(|slot| (slot, self.cheapest_insertion(slot, &routes)));
            let farthest = insertions.max_by_key(|&(slot, at)| (preferred.contains(slot), at.cost));
            let Some((slot, insertion)) =
                farthest.filter(|&(slot, _)| self.fits(pattern.with(slot), price, resources))
            else {
                return (!pattern.is_empty()).then(|| self.solve(pattern, resources)).transpose();
            };
            if unsolved == KINDS_A_STEP {
                let (database, _meter) =
                    resources.metered(|resources| self.solve(pattern, resources))?;
                (routes, unsolved) = (self.routes(&database), 0);
            } else {
                insertion.apply(&mut routes);
                (pattern, unsolved) = (pattern.with(slot), unsolved + 1);
            }
        }
    }

    fn node_count(&self) -> usize {
        self.copies[0].0.distances.len()
    }

    fn fits(&self, pattern: KeySet, price: usize, resources: &Resources) -> bool {
        let copies = self.copies_of(pattern).count();
        let rows = (self.starts.len() << pattern.len().min(MOST_KINDS)) + self.node_count();
        let entries = rows.saturating_mul((copies + 1).next_multiple_of(LANES));
        let bytes = entries.saturating_mul(size_of::<i16>());
        pattern.len() <= MOST_KINDS
            && copies <= MOST_COPIES
            && entries / ENTRIES_AN_EXPANSION <= price
            && bytes <= MOST_BYTES
            // Most of the memory is left to the search.
            && resources.can_afford(3 * bytes)
    }

    /// The copies that each walker visits in a best solution of `database`.
    fn routes(&self, database: &PatternDatabase) -> Routes {
        let mut missing = database.pattern;
        let route = |(walker, &start): (usize, &Node)| {
            let (mut route, mut at) = (Vec::new(), start);
            while let Some((steps, lane)) =
                database.totals(walker, at, missing).flat_map(i16x8::to_array).zip(0..).min()
                && steps < NEVER
                && let Some(&copy) = database.copies.get::<usize>(lane)
            {
                let landmark = &self.copies[copy].0;
                (at, missing) = (landmark.nodes[0], missing.without(landmark.slot));
                route.push(copy);
            }
            route
        };
        self.starts.iter().enumerate().map(route).collect()
    }

    fn solve(&self, pattern: KeySet, resources: &mut Resources) -> Result<PatternDatabase, Reason> {
        let copies: Vec<_> = self.copies_of(pattern).collect();
        let (later, width, sets) = (copies.len(), copies.len() / LANES + 1, 1 << pattern.len());
        let landmark = |lane: usize| copies.get(lane).map(|&copy| &self.copies[copy].0);
        let vector = |number: usize, steps: &dyn Fn(&Landmark) -> u32| {
            let lane = |lane| landmark(number * LANES + lane).map_or(0, steps).min(NEVER as u32);
            i16x8::from_array(std::array::from_fn(|index| lane(index) as i16))
        };
        let from_node = |at: usize| vector(at % width, &|to| to.distances[at / width]);
        let distances = table((0..self.node_count() * width).map(from_node), &mut resources.meter)?;
        let mut costs = Vec::new();
        resources.meter.reserve(&mut costs, self.starts.len() * sets * width)?;
        for _ in 0..self.starts.len() * sets.div_ceil(1 << 12) {
            resources.check()?;
            costs.extend(repeat_n(i16x8::splat(NEVER), sets.min(1 << 12) * width));
        }
        let set_bits = |byte: usize| {
            std::array::from_fn(|value| {
                let keys = KeySet((value as u64) << (8 * byte));
                pattern
                    .iter()
                    .zip(0..)
                    .map(|(slot, bit)| u32::from(keys.contains(slot)) << bit)
                    .sum()
            })
        };
        let set_bits = (0..pattern.span().div_ceil(8)).map(set_bits).collect();
        let to_exit =
            |at: &Landmark| if self.to_exit.is_empty() { 0 } else { at.nearest(self.to_exit) };
        let last_legs: Vec<_> = (0..width).map(|number| vector(number, &to_exit)).collect();
        let mut database = PatternDatabase { pattern, set_bits, copies, width, distances, costs };

        // For each kind: its lanes, and the lanes that cannot be reached while it is missing.
        let (mut lanes_of, mut barred_by) = ([0_u128; MOST_KINDS], [0_u128; MOST_KINDS]);
        let (mut bit_of, mut legs) = (Vec::new(), Vec::new());
        for (lane, &copy) in database.copies.iter().enumerate() {
            let (Landmark { slot, nodes, .. }, needs) = &self.copies[copy];
            bit_of.push(database.set((*slot).into()));
            lanes_of[bit_of[lane].ilog2() as usize] |= 1 << lane;
            ones(database.set(*needs) as u128).for_each(|kind| barred_by[kind] |= 1 << lane);
            legs.extend_from_slice(&database.distances[nodes[0].index() * width..][..width]);
        }
        legs.extend(repeat_n(i16x8::ZERO, width));

        let get = |rows: &[i16x8], lane: usize| rows[lane / LANES].as_array()[lane % LANES];
        let (mut after, mut choices) = (last_legs.clone(), Vec::with_capacity(later + 1));
        for (walker, start) in self.starts.iter().enumerate().rev() {
            // The last lane stands for this walker's start, which is where the earlier one leaves off.
            for lane in 0..later {
                let leg = get(&database.distances[start.index() * width..], lane);
                legs[lane * width + later / LANES].as_mut_array()[later % LANES] = leg;
            }
            for set in 0..sets {
                if set % 4096 == 0 {
                    resources.check()?;
                }
                let (inside, barred) = ones(set as u128)
                    .fold((0, 0), |(i, b), kind| (i | lanes_of[kind], b | barred_by[kind]));
                let row = &database.costs[(walker * sets + set) * width..][..width];
                choices.clear();
                choices.extend(
                    ones(inside | 1 << later)
                        .map(|lane| (lane * width, i16x8::splat(get(row, lane)))),
                );
                for (number, after) in after.iter_mut().enumerate() {
                    let totals = choices
                        .iter()
                        .map(|&(from, cost)| legs[from + number].saturating_add(cost));
                    let none = if set == 0 { last_legs[number] } else { i16x8::splat(NEVER) };
                    *after = totals.fold(none, i16x8::min);
                }
                let mut enter = |row: usize, lane: usize| {
                    database.costs[row * width + lane / LANES].as_mut_array()[lane % LANES] =
                        get(&after, lane);
                };
                for lane in ones(((1 << later) - 1) & !inside & !barred) {
                    enter(walker * sets + (set | bit_of[lane]), lane);
                }
                if walker > 0 {
                    enter((walker - 1) * sets + set, later);
                }
            }
        }
        Ok(database)
    }
}
