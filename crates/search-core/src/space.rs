//! The rules of a puzzle.

use std::{cell::RefCell, hash::Hash, marker::PhantomData};

use crate::{StepCost, Unit};

/// The rules of a puzzle: its states, and the moves between them.
///
/// Starts, goals and heuristics belong to the [`Query`](crate::Query), so one space serves many.
///
/// ```
/// use search_core::{Query, StateSpace, Unit};
///
/// struct Calculator;
///
/// impl StateSpace for Calculator {
///     type State = u32;
///     type Move = &'static str;
///     type Cost = Unit;
///
///     fn successors(&self, &n: &u32, mut emit: impl FnMut(&'static str, u32, Unit)) {
///         emit("+3", n + 3, Unit);
///         emit("*2", n * 2, Unit);
///     }
/// }
///
/// let outcome = Query::new(Calculator, 1).goal(|&n| n == 11).bfs().run()?;
/// assert_eq!(outcome.path().unwrap().moves(&Calculator), ["+3", "*2", "+3"]);
/// # Ok::<(), search_core::InvalidCost>(())
/// ```
pub trait StateSpace {
    /// A position of the puzzle. Small states search fastest.
    type State: Clone + Eq + Hash;
    /// What names a move. `()` will do.
    type Move;
    /// What one move costs: [`Unit`], [`ZeroOne`](crate::ZeroOne) or any [`Cost`](crate::Cost).
    type Cost: StepCost;

    /// Calls `emit` with each move from `state`, the state that it leads to, and its cost.
    fn successors(
        &self,
        state: &Self::State,
        emit: impl FnMut(Self::Move, Self::State, Self::Cost),
    );

    /// The bytes that `state` owns on the heap, for a memory limit to count.
    #[inline]
    fn heap_bytes(&self, _state: &Self::State) -> usize {
        0
    }
}

/// The type in which the paths of space `P` are measured.
pub type PathCost<P> = <<P as StateSpace>::Cost as StepCost>::Total;

impl<P: StateSpace> StateSpace for &P {
    type State = P::State;
    type Move = P::Move;
    type Cost = P::Cost;

    #[inline(always)]
    fn successors(&self, state: &P::State, emit: impl FnMut(P::Move, P::State, P::Cost)) {
        P::successors(self, state, emit);
    }

    #[inline]
    fn heap_bytes(&self, state: &P::State) -> usize {
        P::heap_bytes(self, state)
    }
}

/// The space of a closure that lists a state's neighbours, each one step away.
pub struct Unweighted<S, F> {
    neighbours: RefCell<F>,
    state: PhantomData<fn(&S)>,
}

impl<S, I: IntoIterator<Item = S>, F: FnMut(&S) -> I> Unweighted<S, F> {
    /// Wraps the closure.
    pub fn new(neighbours: F) -> Self {
        Self { neighbours: RefCell::new(neighbours), state: PhantomData }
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
}

/// The space of a closure that lists a state's neighbours, each with the cost of the step.
pub struct Weighted<S, F> {
    neighbours: RefCell<F>,
    state: PhantomData<fn(&S)>,
}

impl<S, C, I: IntoIterator<Item = (S, C)>, F: FnMut(&S) -> I> Weighted<S, F> {
    /// Wraps the closure.
    pub fn new(neighbours: F) -> Self {
        Self { neighbours: RefCell::new(neighbours), state: PhantomData }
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
}
