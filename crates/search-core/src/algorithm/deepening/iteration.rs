//! The bound of each iteration.
//!
//! Plain IDA* takes the least f that the last iteration cut off. Where nearly every path has an f
//! of its own, each iteration then adds one state, and n states take n²/2 expansions.
//!
//! So while iterations fail to double in size, the bound is that least f plus a *margin*, which
//! doubles. Too wide a margin could cost any amount of work, so such an iteration has a budget. If
//! it runs out, the iteration is abandoned and the margin shrinks. A solution that is found within
//! the margin may not be optimal, so the iteration goes on as branch and bound. This is a form of
//! budgeted tree search (Helmert et al., 2019), and takes O(n log C) expansions for a cost of C.
//!
//! The margin counts in [`Cost::to_integer`], so a cost without that gets plain IDA*.

use crate::{Cost, Path, Solution};

/// Iterations below this many expansions are too cheap to need a margin.
const MIN_SIZE: u64 = 32;
/// The budget of an iteration with a margin, as a multiple of the largest complete one.
const MAX_GROWTH: u64 = 8;

/// The current iteration, and what the earlier ones have proven.
pub struct Iteration<S, C> {
    /// Counts from 1.
    pub(super) number: u64,
    /// No solution costs less.
    pub(super) lower_bound: C,
    /// A path whose f exceeds this is cut off.
    pub(super) bound: C,
    margin: u64,
    /// The count of expansions at which it began.
    began_at: u64,
    /// The expansions of the largest complete iteration.
    largest: u64,
    pub(super) best: Option<Solution<S, C>>,
    keep_path: bool,
}

impl<S, C: Cost> Iteration<S, C> {
    pub(super) fn new(keep_path: bool) -> Self {
        let (lower_bound, bound, best) = (C::ZERO, C::ZERO, None);
        Self { number: 0, lower_bound, bound, margin: 0, began_at: 0, largest: 0, best, keep_path }
    }

    pub(super) fn begin(&mut self, max_cost: Option<C>, expanded: u64) {
        (self.number, self.began_at) = (self.number + 1, expanded);
        self.bound = self.lower_bound;
        while self.margin > 0 {
            let sum = self.lower_bound.to_integer().and_then(|low| low.checked_add(self.margin));
            if let Some(bound) = sum.and_then(|sum| self.as_bound(sum)) {
                self.bound = max_cost.filter(|&max| max < bound).unwrap_or(bound);
                break;
            }
            self.margin /= 2;
        }
        self.stay_below_best();
    }

    /// The count of expansions at which to [`abandon`](Self::abandon) this iteration.
    pub(super) fn budget(&self) -> u64 {
        let has_margin = self.bound > self.lower_bound;
        if has_margin { self.began_at + MAX_GROWTH * self.largest } else { u64::MAX }
    }

    pub(super) fn abandon(&mut self) {
        self.margin = distance(self.lower_bound, self.bound).min(self.margin) / 4;
    }

    /// Takes in the `least` f that was cut off, and tells whether another iteration is needed.
    pub(super) fn complete(&mut self, least: Option<C>, expanded: u64) -> bool {
        let best = self.best_cost();
        let is_open = |&least: &C| best.is_none_or(|best| least < best && self.lower_bound < best);
        let Some(least) = least.filter(is_open) else {
            self.lower_bound = best.unwrap_or(self.lower_bound);
            return false;
        };
        let size = expanded - self.began_at;
        if (MIN_SIZE..2 * self.largest).contains(&size) {
            self.margin = self.margin.saturating_mul(2).max(distance(self.lower_bound, least));
        } else if size > MAX_GROWTH / 2 * self.largest {
            self.margin /= 2;
        }
        (self.lower_bound, self.largest) = (least, self.largest.max(size));
        true
    }

    /// Takes in a solution, and tells whether it is proven optimal.
    pub(super) fn offer(&mut self, cost: C, path: impl FnOnce() -> Path<S>) -> bool {
        let is_optimal = cost <= self.lower_bound;
        if is_optimal || self.best_cost().is_none_or(|best| cost < best) {
            self.best = Some(Solution { cost, optimal: false, path: self.keep_path.then(path) });
            self.stay_below_best();
        }
        is_optimal
    }

    fn best_cost(&self) -> Option<C> {
        self.best.as_ref().map(|best| best.cost)
    }

    /// Lowers the bound to just below the cost of the best solution.
    fn stay_below_best(&mut self) {
        let best = self.best_cost().and_then(C::to_integer);
        let below = best.and_then(|best| self.as_bound(best.checked_sub(1)?));
        self.bound = below.filter(|&below| below < self.bound).unwrap_or(self.bound);
    }

    fn as_bound(&self, integer: u64) -> Option<C> {
        C::from_integer(integer).filter(|&cost| cost >= self.lower_bound && !cost.is_infinite())
    }
}

/// How far `high` lies above `low`, or 0 for costs that have no integers.
fn distance<C: Cost>(low: C, high: C) -> u64 {
    low.to_integer().zip(high.to_integer()).map_or(0, |(low, high)| high.saturating_sub(low))
}
