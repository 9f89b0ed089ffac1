//! The orders in which [`BestFirst`](super::BestFirst) can expand states.

use super::Order;
use crate::{
    Cost, Scalable,
    queue::{Ranked, TwoLevel},
};

/// Dijkstra's algorithm: the least cost so far.
pub struct Cheapest;

impl<C: Cost> Order<C> for Cheapest {
    type Queue = Ranked<C>;
    const OPTIMAL: bool = true;
    const INFORMED: bool = false;

    #[inline]
    fn key(&self, cost: C, _estimate: C) -> Option<C> {
        Some(cost)
    }
}

/// 0-1 BFS: the least cost so far, kept by a deque.
pub struct FreeStepsFirst;

impl<C: Cost> Order<C> for FreeStepsFirst {
    type Queue = TwoLevel<C>;
    const OPTIMAL: bool = true;
    const INFORMED: bool = false;

    #[inline]
    fn key(&self, cost: C, _estimate: C) -> Option<C> {
        Some(cost)
    }
}

/// A*: the least cost plus estimate.
pub struct AStar;

impl<C: Cost> Order<C> for AStar {
    type Queue = Ranked<C>;
    const OPTIMAL: bool = true;
    const INFORMED: bool = true;

    #[inline]
    fn key(&self, cost: C, estimate: C) -> Option<C> {
        cost.checked_add(estimate)
    }
}

/// Weighted A*: the least cost plus a multiple of the estimate.
pub struct WeightedAStar(pub(crate) f64);

impl<C: Scalable> Order<C> for WeightedAStar {
    type Queue = Ranked<C>;
    const OPTIMAL: bool = false;
    const INFORMED: bool = true;

    #[inline]
    fn key(&self, cost: C, estimate: C) -> Option<C> {
        Some(cost.plus_scaled(self.0, estimate))
    }
}

/// Greedy search: the least estimate.
pub struct Greedy;

impl<C: Cost> Order<C> for Greedy {
    type Queue = Ranked<C>;
    const OPTIMAL: bool = false;
    const INFORMED: bool = true;

    #[inline]
    fn key(&self, _cost: C, estimate: C) -> Option<C> {
        Some(estimate)
    }
}

/// Depth-first search: the state that was generated last.
pub struct DepthFirst;

impl<C: Cost> Order<C> for DepthFirst {
    type Queue = TwoLevel<C>;
    const OPTIMAL: bool = false;
    const INFORMED: bool = false;
    const REQUEUES: bool = true;

    #[inline]
    fn key(&self, _cost: C, _estimate: C) -> Option<C> {
        Some(C::ZERO)
    }
}
