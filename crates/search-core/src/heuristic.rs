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

    /// Offers IDA* each successor of `state`, whose own estimate is `estimate`. Override it where a
    /// successor's estimate is cheaper to compute than the successor: most exceed the bound, and
    /// are then never built. It must offer the same successors as the space, dead ends aside.
    ///
    /// ```
    /// use search_core::{Children, Heuristic, Query, StateSpace, Unit};
    ///
    /// struct Lamps;
    /// impl StateSpace for Lamps {
    ///     type State = Vec<bool>;
    ///     type Move = usize;
    ///     type Cost = Unit;
    ///     fn successors(&self, lit: &Vec<bool>, mut emit: impl FnMut(usize, Vec<bool>, Unit)) {
    ///         (0..lit.len()).for_each(|lamp| emit(lamp, toggled(lit, lamp), Unit));
    ///     }
    /// }
    /// # fn toggled(lit: &[bool], lamp: usize) -> Vec<bool> {
    /// #     lit.iter().enumerate().map(|(i, &on)| on != (i == lamp)).collect()
    /// # }
    ///
    /// struct LitLamps;
    /// impl Heuristic<Lamps> for LitLamps {
    ///     fn estimate(&mut self, lit: &Vec<bool>) -> Option<u32> {
    ///         Some(lit.iter().map(|&on| u32::from(on)).sum())
    ///     }
    ///
    ///     fn expand(&mut self, _: &Lamps, lit: &Vec<bool>, h: u32, to: &mut impl Children<Lamps>) {
    ///         for (lamp, &on) in lit.iter().enumerate() {
    ///             to.offer(Unit, if on { h - 1 } else { h + 1 }, || toggled(lit, lamp));
    ///         }
    ///     }
    /// }
    ///
    /// let query = Query::new(Lamps, vec![true, false, true]).goal(|lit| !lit.contains(&true));
    /// assert_eq!(query.guided_by(LitLamps).idastar().run()?.cost(), Some(2));
    /// # Ok::<(), search_core::InvalidCost>(())
    /// ```
    #[inline(always)]
    fn expand(
        &mut self,
        space: &P,
        state: &P::State,
        estimate: PathCost<P>,
        children: &mut impl Children<P>,
    ) where
        Self: Sized,
    {
        space.successors(
            state,
            #[inline(always)]
            |step, child, cost| {
                children.offer_built(
                    cost,
                    child,
                    #[inline(always)]
                    |child| self.estimate_after(estimate, &step, child),
                );
            },
        );
    }

    /// Whether an exact search may skip `state`, which it is about to expand at `cost`. The answer
    /// stays shortest if another state that it expanded at no more cost can match each step from here.
    /// It may ask twice about one state, so no state may dominate itself.
    #[inline]
    fn is_dominated(&mut self, _state: &P::State, _cost: PathCost<P>) -> bool {
        false
    }

    /// Forgets the states that [`is_dominated`](Self::is_dominated) has seen, and returns `true`.
    ///
    /// IDA* calls this before each iteration, and uses dominance only if it returns `true`: a state
    /// from an earlier iteration may not be reached again, so it must not prune another.
    #[inline]
    fn reset_dominance(&mut self) -> bool {
        false
    }
}

/// Takes the successors that [`Heuristic::expand`] lists.
pub trait Children<P: StateSpace> {
    /// Offers a successor by the `cost` of its move and its `estimate`. Calls `build` only if the
    /// successor is within the bound.
    fn offer(&mut self, cost: P::Cost, estimate: PathCost<P>, build: impl FnOnce() -> P::State);

    /// Offers a successor that is built already. An `estimate` of `None` is a dead end.
    #[inline]
    fn offer_built(
        &mut self,
        cost: P::Cost,
        state: P::State,
        estimate: impl FnOnce(&P::State) -> Option<PathCost<P>>,
    ) {
        if let Some(estimate) = estimate(&state) {
            self.offer(cost, estimate, || state);
        }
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

    #[inline(always)]
    fn expand(&mut self, space: &P, state: &P::State, h: PathCost<P>, to: &mut impl Children<P>) {
        H::expand(self, space, state, h, to);
    }

    #[inline]
    fn is_dominated(&mut self, state: &P::State, cost: PathCost<P>) -> bool {
        H::is_dominated(self, state, cost)
    }

    #[inline]
    fn reset_dominance(&mut self) -> bool {
        H::reset_dominance(self)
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

    #[inline(always)]
    fn expand(&mut self, space: &P, state: &P::State, h: PathCost<P>, to: &mut impl Children<P>) {
        match self {
            Some(inner) => inner.expand(space, state, h, to),
            None => Blind.expand(space, state, h, to),
        }
    }

    #[inline]
    fn is_dominated(&mut self, state: &P::State, cost: PathCost<P>) -> bool {
        self.as_mut().is_some_and(|inner| inner.is_dominated(state, cost))
    }

    #[inline]
    fn reset_dominance(&mut self) -> bool {
        self.as_mut().is_some_and(H::reset_dominance)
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
