//! Spaces and queries from closures.

use std::{cell::RefCell, fmt, hash::Hash, iter, mem::needs_drop, option};

use crate::{Query, StateSpace, StepCost, Unit};

type UnitSteps<I> = iter::Zip<<I as IntoIterator>::IntoIter, iter::Repeat<Unit>>;

/// The space of a closure that lists a state's neighbours, each one step away.
#[derive(Clone)]
pub struct Unweighted<S, F> {
    neighbours: RefCell<F>,
    heap_bytes: fn(&S) -> usize,
}

/// The space of a closure that lists a state's neighbours, each with the cost of the step.
#[derive(Clone)]
pub struct Weighted<S, F> {
    neighbours: RefCell<F>,
    heap_bytes: fn(&S) -> usize,
}

/// The space of a `Fn` closure, which threads can share.
///
/// ```
/// use search_core::{Query, SharedSpace};
///
/// let steps = SharedSpace::unweighted(|&n: &u32| [n + 1, n * 2]);
/// let find = || Query::new(&steps, 1).goal(|&n| n == 100).bfs().solve();
/// let found = std::thread::scope(|scope| scope.spawn(find).join().unwrap())?;
/// assert_eq!(found.unwrap().cost, 8);
/// # Ok::<(), search_core::Halt>(())
/// ```
#[derive(Clone)]
pub struct SharedSpace<S, F> {
    neighbours: F,
    heap_bytes: fn(&S) -> usize,
}

impl<S, I: IntoIterator<Item = S>, F: FnMut(&S) -> I> Unweighted<S, F> {
    /// Wraps the closure.
    #[inline]
    pub fn new(neighbours: F) -> Self {
        Self { neighbours: RefCell::new(neighbours), heap_bytes: |_| 0 }
    }
}

impl<S, C, I: IntoIterator<Item = (S, C)>, F: FnMut(&S) -> I> Weighted<S, F> {
    /// Wraps the closure.
    #[inline]
    pub fn new(neighbours: F) -> Self {
        Self { neighbours: RefCell::new(neighbours), heap_bytes: |_| 0 }
    }
}

impl<S, F> SharedSpace<S, F> {
    /// The space of a closure that lists a state's neighbours, each with the cost of the step.
    pub fn weighted<C, I: IntoIterator<Item = (S, C)>>(neighbours: F) -> Self
    where
        F: Fn(&S) -> I,
    {
        Self { neighbours, heap_bytes: |_| 0 }
    }

    /// The space of a closure that lists a state's neighbours, each one step away.
    pub fn unweighted<I: IntoIterator<Item = S>>(
        neighbours: F,
    ) -> SharedSpace<S, impl Fn(&S) -> UnitSteps<I>>
    where
        F: Fn(&S) -> I,
    {
        SharedSpace::weighted(move |state: &S| iter::zip(neighbours(state), iter::repeat(Unit)))
    }

    /// Says how many bytes a state owns on the heap, for a memory limit to count.
    #[must_use]
    pub fn with_heap_bytes(self, heap_bytes: fn(&S) -> usize) -> Self {
        Self { heap_bytes, ..self }
    }
}

impl<S, I, F> StateSpace for Unweighted<S, F>
where
    S: Clone + Eq + Hash,
    I: IntoIterator<Item = S>,
    F: FnMut(&S) -> I,
{
    type State = S;
    type Move = ();
    type Cost = Unit;

    #[inline(always)]
    fn successors(&self, state: &S, mut emit: impl FnMut((), S, Unit)) {
        let neighbours = (*self.neighbours.borrow_mut())(state);
        for next in neighbours {
            emit((), next, Unit);
        }
    }

    #[inline]
    fn heap_bytes(&self, state: &S) -> usize {
        owned_bytes(self.heap_bytes, state)
    }
}

impl<S, C, I, F> StateSpace for Weighted<S, F>
where
    S: Clone + Eq + Hash,
    C: StepCost,
    I: IntoIterator<Item = (S, C)>,
    F: FnMut(&S) -> I,
{
    type State = S;
    type Move = ();
    type Cost = C;

    #[inline(always)]
    fn successors(&self, state: &S, mut emit: impl FnMut((), S, C)) {
        let neighbours = (*self.neighbours.borrow_mut())(state);
        for (next, cost) in neighbours {
            emit((), next, cost);
        }
    }

    #[inline]
    fn heap_bytes(&self, state: &S) -> usize {
        owned_bytes(self.heap_bytes, state)
    }
}

impl<S, C, I, F> StateSpace for SharedSpace<S, F>
where
    S: Clone + Eq + Hash,
    C: StepCost,
    I: IntoIterator<Item = (S, C)>,
    F: Fn(&S) -> I,
{
    type State = S;
    type Move = ();
    type Cost = C;

    #[inline(always)]
    fn successors(&self, state: &S, mut emit: impl FnMut((), S, C)) {
        for (next, cost) in (self.neighbours)(state) {
            emit((), next, cost);
        }
    }

    #[inline]
    fn heap_bytes(&self, state: &S) -> usize {
        owned_bytes(self.heap_bytes, state)
    }
}

/// A state with nothing to drop owns no memory, which spares it the call.
#[inline(always)]
fn owned_bytes<S>(heap_bytes: fn(&S) -> usize, state: &S) -> usize {
    if needs_drop::<S>() { heap_bytes(state) } else { 0 }
}

macro_rules! opaque_debug {
    ($($space:ident)*) => {$(
        impl<S, F> fmt::Debug for $space<S, F> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct(stringify!($space)).finish_non_exhaustive()
            }
        }
    )*};
}
opaque_debug!(Unweighted Weighted SharedSpace);

impl<S: Clone + Eq + Hash, I: IntoIterator<Item = S>, F: FnMut(&S) -> I> Query<Unweighted<S, F>> {
    /// A query from `start`, where a closure lists the states one step away.
    ///
    /// ```
    /// # use search_core::Query;
    /// let query = Query::unweighted(String::new(), |word| ["a", "b"].map(|s| format!("{word}{s}")));
    /// assert_eq!(query.goal(|word| word == "abba").bfs().run()?.cost(), Some(4));
    /// # Ok::<(), search_core::InvalidCost>(())
    /// ```
    #[inline]
    pub fn unweighted(start: S, neighbours: F) -> Self {
        Self::new(Unweighted::new(neighbours), start)
    }

    /// Says how many bytes a state owns on the heap, for a memory limit to count.
    ///
    /// ```
    /// # use search_core::{Halt, Limits, Query, Reason};
    /// let words = Query::unweighted(String::new(), |word| [word.clone() + "a"]);
    /// let words = words.heap_bytes(String::capacity).limits(Limits::default().max_memory(1 << 20));
    /// assert_eq!(words.goal(|word| word.len() == 5000).bfs().solve(), Err(Halt::GaveUp(Reason::Memory)));
    /// ```
    pub fn heap_bytes(mut self, heap_bytes: fn(&S) -> usize) -> Self {
        self.problem.space.heap_bytes = heap_bytes;
        self
    }
}

impl<S, C, I, F> Query<Weighted<S, F>>
where
    S: Clone + Eq + Hash,
    C: StepCost,
    I: IntoIterator<Item = (S, C)>,
    F: FnMut(&S) -> I,
{
    /// A query from `start`, where a closure lists the next states with the cost of each step.
    ///
    /// ```
    /// # use search_core::Query;
    /// let query = Query::weighted(0, |&n: &u32| [(n + 1, 1.0), (n + 3, 2.5)]);
    /// assert_eq!(query.goal(|&n| n == 7).dijkstra().run()?.cost(), Some(6.0));
    /// # Ok::<(), search_core::InvalidCost>(())
    /// ```
    #[inline]
    pub fn weighted(start: S, neighbours: F) -> Self {
        Self::new(Weighted::new(neighbours), start)
    }

    /// Says how many bytes a state owns on the heap, for a memory limit to count.
    pub fn heap_bytes(mut self, heap_bytes: fn(&S) -> usize) -> Self {
        self.problem.space.heap_bytes = heap_bytes;
        self
    }
}

/// The closure that [`try_search`] hands out: the given one, without its errors.
type Neighbours<'a, S, I> = &'a mut dyn FnMut(&S) -> iter::Flatten<option::IntoIter<I>>;

/// Runs `search` on a closure that can fail, by any algorithm, weighted or not.
///
/// After its first error the closure is never called again, so the search expands no further, and
/// whatever it then returns is dropped.
///
/// ```
/// use search_core::{Query, try_search};
///
/// let rows = ["1", "2", "three"];
/// let next = |&row: &usize| rows[row].parse::<usize>().map(|to| [to]);
/// let find = |goal| try_search(next, |next| Query::unweighted(0, next).goal(|&row| row == goal).bfs().solve());
/// assert_eq!(find(2)??.unwrap().cost, 2);
/// assert_eq!(find(3).unwrap_err().to_string(), "invalid digit found in string");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// The first error of `neighbours`.
pub fn try_search<S, I: IntoIterator, E, R>(
    mut neighbours: impl FnMut(&S) -> Result<I, E>,
    search: impl FnOnce(Neighbours<S, I>) -> R,
) -> Result<R, E> {
    let mut error = None;
    let result = search(&mut |state| {
        let listed = error.is_none().then(|| neighbours(state));
        listed
            .and_then(|listed| listed.map_err(|failure| error = Some(failure)).ok())
            .into_iter()
            .flatten()
    });
    error.map_or(Ok(result), Err)
}
