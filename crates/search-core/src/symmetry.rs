//! Symmetry reduction: searching one state of each class of equivalent ones.
//!
//! The search runs on canonical states alone. Its path is then unfolded: from the real start, each
//! step takes the cheapest real move whose result has the next canonical form.

use crate::{Heuristic, PathCost, Query, StateSpace, StepCost, query::Problem};

/// Space `P` with every state replaced by its canonical form. [`Query::symmetry`] makes one.
#[derive(Clone, Debug)]
pub struct Canonical<P: StateSpace, F> {
    space: P,
    canonical: F,
    real_starts: Vec<P::State>,
}

impl<P: StateSpace, F: Fn(&P::State) -> P::State> StateSpace for Canonical<P, F> {
    type State = P::State;
    type Move = ();
    type Cost = P::Cost;

    #[inline(always)]
    fn successors(&self, state: &P::State, mut emit: impl FnMut((), P::State, P::Cost)) {
        self.space.successors(
            state,
            #[inline(always)]
            |_, next, cost| emit((), (self.canonical)(&next), cost),
        );
    }

    #[inline]
    fn heap_bytes(&self, state: &P::State) -> usize {
        self.space.heap_bytes(state)
    }

    fn unfold(&self, path: &mut [P::State]) {
        let Some((first, rest)) = path.split_first_mut() else { return };
        if let Some(start) = self.real_starts.iter().find(|s| (self.canonical)(s) == *first) {
            first.clone_from(start);
        }
        let mut real = &*first;
        for state in rest {
            let mut cheapest = None;
            self.space.successors(real, |_, next, cost| {
                let cost = cost.total();
                if cheapest.as_ref().is_none_or(|(_, least)| cost < *least)
                    && (self.canonical)(&next) == *state
                {
                    cheapest = Some((next, cost));
                }
            });
            *state = cheapest.expect("states of one canonical form have the same moves").0;
            real = state;
        }
        self.space.unfold(path);
    }
}

/// A heuristic of a space, as one of its [`Canonical`] form.
#[derive(Clone, Debug)]
pub struct OnCanonical<H>(pub H);

impl<P, F, H> Heuristic<Canonical<P, F>> for OnCanonical<H>
where
    P: StateSpace,
    F: Fn(&P::State) -> P::State,
    H: Heuristic<P>,
{
    #[inline]
    fn estimate(&mut self, state: &P::State) -> Option<PathCost<P>> {
        self.0.estimate(state)
    }

    #[inline]
    fn is_dominated(&mut self, state: &P::State, cost: PathCost<P>) -> bool {
        self.0.is_dominated(state, cost)
    }
}

impl<P: StateSpace, G, H, M> Query<P, G, H, M> {
    /// Searches only the `canonical` form of each state, and gives paths of real states and moves.
    ///
    /// States with one canonical form must be equivalent: both or neither are goals, and their moves
    /// lead to the same canonical forms at the same costs. The goal, the heuristic, observers,
    /// lookups in a finished search and `all_shortest_paths` all see canonical states. A
    /// [`Heuristic`] that is written for one space needs the wrapper [`OnCanonical`].
    ///
    /// ```
    /// use search_core::Query;
    ///
    /// // Three counters that are interchangeable.
    /// let moves = |&now: &[u8; 3]| [0, 1, 2].map(|i| std::array::from_fn(|j| now[j] + u8::from(i == j)));
    /// let sorted = |&(mut all): &[u8; 3]| (all.sort(), all).1;
    /// let query = Query::unweighted([2, 0, 1], moves).goal(|&all| all == [2; 3]).symmetry(sorted);
    /// let outcome = query.bfs().run()?;
    /// let path = outcome.path().unwrap();
    /// assert_eq!((path[0], outcome.cost()), ([2, 0, 1], Some(3)));
    /// assert!(path.windows(2).all(|step| moves(&step[0]).contains(&step[1])));
    /// # Ok::<(), search_core::InvalidCost>(())
    /// ```
    ///
    /// # Panics
    /// Making a path may panic if `canonical` maps states that are not equivalent to one form.
    pub fn symmetry<F>(self, canonical: F) -> Query<Canonical<P, F>, G, H, M>
    where
        F: Fn(&P::State) -> P::State,
    {
        let Self { problem, goal, heuristic, scratch, limits } = self;
        let Problem { space, starts: real_starts, max_cost, keep_path, has_heuristic } = problem;
        let starts = real_starts.iter().map(&canonical).collect();
        let space = Canonical { space, canonical, real_starts };
        let problem = Problem { space, starts, max_cost, keep_path, has_heuristic };
        Query { problem, goal, heuristic, scratch, limits }
    }
}
