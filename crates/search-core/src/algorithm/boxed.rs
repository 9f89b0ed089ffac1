//! A search whose algorithm, space, goal and heuristic are not part of its type.
//!
//! The loop inside the box is the same compiled loop. Only each slice of work is a dynamic call.

use super::{Advanced, Algorithm, Inspection, Work};
use crate::{Cost, Halt, Observer, Path, Search, Solution, Verdict};

/// A search over states `S` with path costs `C`, by any algorithm: the type to keep in a struct.
/// [`Search::boxed`] and [`Query::search`](crate::Query::search) make one.
///
/// ```
/// use search_core::{BoxedSearch, Query};
///
/// struct Monster {
///     search: BoxedSearch<'static, u32, u32>,
/// }
///
/// let query = Query::unweighted(0, |&n: &u32| [n + 1]).goal(|&n| n == 250);
/// let mut monster = Monster { search: query.bfs().boxed() };
/// assert_eq!(monster.search.advance(200)?, None);
/// assert_eq!(monster.search.advance(200)?.unwrap().cost(), Some(250));
/// # Ok::<(), search_core::InvalidCost>(())
/// ```
pub type BoxedSearch<'a, S, C> = Search<Box<dyn DynAlgorithm<State = S, Cost = C> + 'a>>;

/// A [`BoxedSearch`] that can move to another thread. [`Search::boxed_send`] makes one.
pub type SendSearch<'a, S, C> = Search<Box<dyn DynAlgorithm<State = S, Cost = C> + Send + 'a>>;

type Slice<S, C> = Result<Option<Verdict<S, C>>, Halt>;
type OnExpansion<'a, S, C> = Option<&'a mut dyn FnMut(&S, C)>;

/// The dyn-compatible form of [`Algorithm`].
pub trait DynAlgorithm {
    /// The states searched.
    type State: Clone;
    /// The cost of a path.
    type Cost: Cost;

    #[doc(hidden)]
    fn advance(
        &mut self,
        until: u64,
        work: &mut Work,
        on_expansion: OnExpansion<Self::State, Self::Cost>,
    ) -> Slice<Self::State, Self::Cost>;

    #[doc(hidden)]
    fn lower_bound(&self) -> Self::Cost;

    #[doc(hidden)]
    fn best_known(&self) -> Option<&Solution<Self::State, Self::Cost>>;

    #[doc(hidden)]
    fn closest(&self) -> Option<Path<Self::State>>;

    #[doc(hidden)]
    fn inspect(&mut self, state: &Self::State) -> Inspection<Self::Cost>;
}

struct Erased<A>(A);

impl<A: Algorithm> DynAlgorithm for Erased<A> {
    type State = A::State;
    type Cost = A::Cost;

    fn advance(
        &mut self,
        until: u64,
        work: &mut Work,
        on_expansion: OnExpansion<A::State, A::Cost>,
    ) -> Advanced<A> {
        self.0.advance(until, work, &mut Forward(on_expansion))
    }

    fn lower_bound(&self) -> A::Cost {
        self.0.lower_bound()
    }

    fn best_known(&self) -> Option<&Solution<A::State, A::Cost>> {
        self.0.best_known()
    }

    fn closest(&self) -> Option<Path<A::State>> {
        self.0.closest()
    }

    fn inspect(&mut self, state: &A::State) -> Inspection<A::Cost> {
        self.0.inspect(state)
    }
}

/// The one observer that a boxed loop is compiled for.
struct Forward<'a, S, C>(OnExpansion<'a, S, C>);

impl<S, C> Observer<S, C> for Forward<'_, S, C> {
    #[inline(always)]
    fn expanded(&mut self, state: &S, cost: C) {
        if let Some(on_expansion) = &mut self.0 {
            std::hint::cold_path();
            on_expansion(state, cost);
        }
    }
}

impl<D: DynAlgorithm + ?Sized> Algorithm for Box<D> {
    type State = D::State;
    type Cost = D::Cost;

    fn advance(
        &mut self,
        until: u64,
        work: &mut Work,
        observer: &mut impl Observer<D::State, D::Cost>,
    ) -> Advanced<Self> {
        let is_wanted = observer.wants_expansions();
        let mut forward = |state: &D::State, cost| observer.expanded(state, cost);
        D::advance(self, until, work, is_wanted.then_some(&mut forward))
    }

    fn lower_bound(&self) -> D::Cost {
        D::lower_bound(self)
    }

    fn best_known(&self) -> Option<&Solution<D::State, D::Cost>> {
        D::best_known(self)
    }

    fn closest(&self) -> Option<Path<D::State>> {
        D::closest(self)
    }

    fn inspect(&mut self, state: &D::State) -> Inspection<D::Cost> {
        D::inspect(self, state)
    }

    fn inherited_bytes(&self) -> usize {
        // The search counted them before it was boxed.
        0
    }
}

impl<A: Algorithm> Search<A> {
    /// The same search, under way or not, as a [`BoxedSearch`].
    pub fn boxed<'a>(self) -> BoxedSearch<'a, A::State, A::Cost>
    where
        A: 'a,
    {
        self.map(|algorithm| Box::new(Erased(algorithm)) as _)
    }

    /// The same search as a [`SendSearch`].
    pub fn boxed_send<'a>(self) -> SendSearch<'a, A::State, A::Cost>
    where
        A: Send + 'a,
    {
        self.map(|algorithm| Box::new(Erased(algorithm)) as _)
    }
}
