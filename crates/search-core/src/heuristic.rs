//! Estimates of the cost that remains.

use crate::{Cost, PathCost, StateSpace};

/// An estimate of the cost from a state to the nearest goal.
///
/// A* and IDA* find a shortest path if it never overestimates. It need not be consistent.
///
/// ```
/// use search_core::{Heuristic, Query, StateSpace, Unit};
///
/// /// For moves that never lower a number, and at most double it.
/// struct Doublings(u32);
///
/// impl<P: StateSpace<State = u32, Cost = Unit>> Heuristic<P> for Doublings {
///     fn estimate(&mut self, &n: &u32) -> Option<u32> {
///         (self.0 / n).checked_ilog2()
///     }
/// }
///
/// let query = Query::unweighted(1, |&n: &u32| [n + 1, n * 2]).goal(|&n| n == 100);
/// assert_eq!(query.guided_by(Doublings(100)).astar().run()?.cost(), Some(8));
/// # Ok::<(), search_core::InvalidCost>(())
/// ```
pub trait Heuristic<P: StateSpace> {
    /// The estimate for `state`, or `None` where no goal can be reached from it.
    fn estimate(&mut self, state: &P::State) -> Option<PathCost<P>>;

    /// The same estimate, for `state` reached by `step` from a parent whose estimate was `before`.
    /// IDA* calls this, so override it where an update is cheaper than a fresh start.
    #[inline]
    fn estimate_after(
        &mut self,
        _before: PathCost<P>,
        _step: &P::Move,
        state: &P::State,
    ) -> Option<PathCost<P>> {
        self.estimate(state)
    }

    /// Whether A* may skip `state`, which it is about to expand at `cost`. The answer stays
    /// shortest if another state that it expanded at no more cost can match each step from here.
    /// It may ask twice about one state, so no state may dominate itself.
    #[inline]
    fn is_dominated(&mut self, _state: &P::State, _cost: PathCost<P>) -> bool {
        false
    }
}

impl<P: StateSpace, H: Heuristic<P>> Heuristic<P> for &mut H {
    #[inline]
    fn estimate(&mut self, state: &P::State) -> Option<PathCost<P>> {
        H::estimate(self, state)
    }

    #[inline]
    fn estimate_after(
        &mut self,
        before: PathCost<P>,
        step: &P::Move,
        state: &P::State,
    ) -> Option<PathCost<P>> {
        H::estimate_after(self, before, step, state)
    }

    #[inline]
    fn is_dominated(&mut self, state: &P::State, cost: PathCost<P>) -> bool {
        H::is_dominated(self, state, cost)
    }
}

/// A heuristic that can be switched off at run time: `None` is zero everywhere.
impl<P: StateSpace, H: Heuristic<P>> Heuristic<P> for Option<H> {
    #[inline]
    fn estimate(&mut self, state: &P::State) -> Option<PathCost<P>> {
        self.as_mut().map_or(Some(Cost::ZERO), |inner| inner.estimate(state))
    }

    #[inline]
    fn estimate_after(
        &mut self,
        before: PathCost<P>,
        step: &P::Move,
        state: &P::State,
    ) -> Option<PathCost<P>> {
        self.as_mut().map_or(Some(Cost::ZERO), |inner| inner.estimate_after(before, step, state))
    }

    #[inline]
    fn is_dominated(&mut self, state: &P::State, cost: PathCost<P>) -> bool {
        self.as_mut().is_some_and(|inner| inner.is_dominated(state, cost))
    }
}

/// The heuristic of a query that was given none: zero everywhere.
#[derive(Clone, Copy, Debug, Default)]
pub struct Blind;

impl<P: StateSpace> Heuristic<P> for Blind {
    #[inline]
    fn estimate(&mut self, _state: &P::State) -> Option<PathCost<P>> {
        Some(Cost::ZERO)
    }
}

/// A closure as a heuristic, made by [`Query::heuristic`](crate::Query::heuristic).
#[derive(Clone, Copy, Debug)]
pub struct HeuristicFn<F>(pub(crate) F);

impl<P: StateSpace, F: FnMut(&P::State) -> PathCost<P>> Heuristic<P> for HeuristicFn<F> {
    #[inline]
    fn estimate(&mut self, state: &P::State) -> Option<PathCost<P>> {
        Some(self.0(state))
    }
}
