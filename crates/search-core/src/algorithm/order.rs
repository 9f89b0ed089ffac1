//! The orders in which [`BestFirst`](super::BestFirst) can expand nodes.
//!
//! Each order is one more copy of the loop to compile, so the searches that promise no shortest
//! path share one.

use super::Order;
use crate::Cost;

/// Dijkstra's algorithm and 0-1 BFS: the least g.
#[derive(Clone, Copy, Debug)]
pub struct Cheapest;

impl<C: Cost> Order<C> for Cheapest {
    const OPTIMAL: bool = true;

    #[inline]
    fn is_informed(&self) -> bool {
        false
    }

    #[inline]
    fn key(&self, g: C, _h: C) -> Option<C> {
        Some(g)
    }
}

/// A*: the least f = g + h.
#[derive(Clone, Copy, Debug)]
pub struct AStar;

impl<C: Cost> Order<C> for AStar {
    const OPTIMAL: bool = true;

    #[inline]
    fn is_informed(&self) -> bool {
        true
    }

    #[inline]
    fn key(&self, g: C, h: C) -> Option<C> {
        g.checked_add(h)
    }
}

/// Weighted A*, greedy search or depth-first search.
#[derive(Clone, Copy, Debug)]
pub struct Inexact<C>(pub(crate) Rule<C>);

#[derive(Clone, Copy, Debug)]
pub(crate) enum Rule<C> {
    /// The least g + weight × h. The function computes it, since not every cost can be scaled.
    Weighted(f64, fn(C, f64, C) -> C),
    /// The least h.
    Greedy,
    /// The node that was generated last.
    DepthFirst,
}

impl<C: Cost> Order<C> for Inexact<C> {
    const OPTIMAL: bool = false;

    #[inline]
    fn is_informed(&self) -> bool {
        !self.requeues()
    }

    #[inline]
    fn requeues(&self) -> bool {
        matches!(self.0, Rule::DepthFirst)
    }

    #[inline]
    fn key(&self, g: C, h: C) -> Option<C> {
        Some(match self.0 {
            Rule::Weighted(weight, plus_scaled) => plus_scaled(g, weight, h),
            Rule::Greedy => h,
            Rule::DepthFirst => C::ZERO,
        })
    }
}
