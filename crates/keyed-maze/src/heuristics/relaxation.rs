//! The maze with all doors open, as a generalised travelling salesman problem: the walkers must
//! together visit one copy of each kind, and then go to an exit if there is one.

use std::iter::once;

use fastrand::Rng;
use search_core::{Limits, Reason};

use super::Landmark;
use crate::{KeySet, Slot, space::Node};

/// The most kinds that one step of the local search takes out.
const MOST_REMOVED: usize = 12;
/// The insertions that are weighed in the time of one expansion.
const INSERTIONS_AN_EXPANSION: usize = 16;

/// For each walker, the copies that they visit, in order.
pub(super) type Routes = Vec<Vec<usize>>;

/// A place for a copy in the routes. The least is the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Insertion {
    /// The steps that it adds, and to break ties the leg that leads to it.
    pub(super) cost: (u32, u32),
    walker: usize,
    place: usize,
    copy: usize,
}

impl Insertion {
    pub(super) fn apply(self, routes: &mut Routes) {
        routes[self.walker].insert(self.place, self.copy);
    }
}

pub(super) struct Relaxation<'r> {
    /// One landmark for each copy, with the kinds without which it cannot be reached.
    pub(super) copies: Vec<(Landmark, KeySet)>,
    pub(super) starts: Vec<Node>,
    /// Empty if a walk may end anywhere.
    pub(super) to_exit: &'r [u32],
    pub(super) kinds: KeySet,
    by_slot: [Vec<usize>; Slot::LIMIT],
    /// A row for each copy and then each start, with the steps to each copy and then to the end.
    legs: Vec<u32>,
}

impl<'r> Relaxation<'r> {
    pub(super) fn new(
        copies: Vec<(Landmark, KeySet)>,
        starts: Vec<Node>,
        to_exit: &'r [u32],
    ) -> Self {
        let mut by_slot = [const { Vec::new() }; _];
        copies.iter().enumerate().for_each(|(copy, (at, _))| by_slot[at.slot.index()].push(copy));
        let mut legs = Vec::with_capacity((copies.len() + starts.len()) * (copies.len() + 1));
        for from in copies.iter().map(|(at, _)| &at.nodes[0]).chain(&starts) {
            legs.extend(copies.iter().map(|(to, _)| to.distances[from.index()]));
            legs.push(to_exit.get(from.index()).copied().unwrap_or(0));
        }
        let kinds = copies.iter().map(|(at, _)| at.slot).collect();
        Self { copies, starts, to_exit, kinds, by_slot, legs }
    }

    /// The numbers of the copies of `kinds`.
    pub(super) fn copies_of(&self, kinds: KeySet) -> impl Iterator<Item = usize> {
        kinds.iter().flat_map(|slot| self.by_slot[slot.index()].iter().copied())
    }

    /// The best place in `routes` for a copy of `slot`, which is one of the kinds.
    pub(super) fn cheapest_insertion(&self, slot: Slot, routes: &Routes) -> Insertion {
        let mut best = Insertion { cost: (u32::MAX, 0), walker: 0, place: 0, copy: 0 };
        for (walker, route) in routes.iter().enumerate() {
            for (place, (from, to)) in self.ends_of_legs(walker, route).enumerate() {
                for &copy in &self.by_slot[slot.index()] {
                    let there = self.leg(from, copy);
                    let detour = (there + self.leg(copy, to)).saturating_sub(self.leg(from, to));
                    if (detour, there) < best.cost {
                        best = Insertion { cost: (detour, there), walker, place, copy };
                    }
                }
            }
        }
        best
    }

    /// Short routes, by ruin and recreate for about `price`: take some kinds out, and put each back
    /// at its cheapest insertion. A longer result is kept within a threshold that falls to zero.
    pub(super) fn local_search(&self, price: usize, limits: &Limits) -> Result<Routes, Reason> {
        let mut rng = Rng::with_seed(price as u64);
        let insertions = self.copies.len() * MOST_REMOVED / 2;
        // A few copies have too few routes to need many steps.
        let enough = self.copies.len().pow(3) / 16;
        let steps = 1 + enough.min(price * INSERTIONS_AN_EXPANSION / insertions.max(1));
        let empty = (u64::MAX, vec![Vec::new(); self.starts.len()]);
        let (mut best, mut current, (_, mut routes)) = (empty.clone(), empty.clone(), empty);
        let mut removed: Vec<_> = self.kinds.iter().collect();
        for step in 0..steps {
            if step % 64 == 0 {
                limits.check()?;
            }
            rng.shuffle(&mut removed);
            for slot in removed.drain(..) {
                self.cheapest_insertion(slot, &routes).apply(&mut routes);
            }
            let length = self.length(&routes);
            let mean_leg = length as f64 / self.kinds.len() as f64;
            let threshold = 2.0 * mean_leg * rng.f64() * (1.0 - step as f64 / steps as f64);
            if length < best.0 {
                best = (length, routes.clone());
            }
            if length <= current.0.saturating_add(threshold as u64) {
                current.0 = length;
                current.1.clone_from(&routes);
            } else {
                routes.clone_from(&current.1);
            }
            self.ruin(&mut routes, &mut removed, &mut rng);
        }
        Ok(best.1)
    }

    /// Moves the kinds of a few random stretches from `routes` to `removed`.
    fn ruin(&self, routes: &mut Routes, removed: &mut Vec<Slot>, rng: &mut Rng) {
        let wanted = rng.usize(2..=MOST_REMOVED).min(self.kinds.len());
        while removed.len() < wanted {
            let route = &mut routes[rng.usize(..self.starts.len())];
            let first = rng.usize(..=route.len());
            let end = route.len().min(first + rng.usize(1..=wanted - removed.len()));
            removed.extend(route.drain(first..end).map(|copy| self.copies[copy].0.slot));
        }
    }

    fn length(&self, routes: &Routes) -> u64 {
        let legs = routes.iter().enumerate().flat_map(|(w, route)| self.ends_of_legs(w, route));
        legs.map(|(from, to)| u64::from(self.leg(from, to))).sum()
    }

    /// The row and the column of each leg of a walker's `route`.
    #[inline(always)]
    fn ends_of_legs(&self, walker: usize, route: &[usize]) -> impl Iterator<Item = (usize, usize)> {
        let (stops, count) = (route.iter().copied(), self.copies.len());
        once(count + walker).chain(stops.clone()).zip(stops.chain([count]))
    }

    #[inline(always)]
    fn leg(&self, from: usize, to: usize) -> u32 {
        self.legs[from * (self.copies.len() + 1) + to]
    }
}
