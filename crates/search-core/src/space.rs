//! The rules of a puzzle.

use std::{hash::Hash, rc::Rc, sync::Arc};

use crate::StepCost;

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
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a state space",
    note = "implement `StateSpace` for it, or pass a closure to `Query::unweighted` or `Query::weighted`"
)]
pub trait StateSpace {
    /// A position of the puzzle. Small states search fastest.
    type State: Clone + Eq + Hash;
    /// What names a move. `()` will do.
    type Move;
    /// What one move costs: [`Unit`](crate::Unit), [`ZeroOne`](crate::ZeroOne) or any [`Cost`](crate::Cost).
    type Cost: StepCost;

    /// Calls `emit` with each move from `state`, the state that it leads to, and its cost.
    fn successors(
        &self,
        state: &Self::State,
        emit: impl FnMut(Self::Move, Self::State, Self::Cost),
    );

    /// The [`successors`](Self::successors) in their order, as an array that has `state` itself in
    /// the place of each illegal move. It may be `None` for any state.
    ///
    /// BFS on a [dense](crate::Query::dense) store marks such an array without a branch. That pays
    /// on a grid, whose walls no processor predicts.
    #[inline(always)]
    fn padded_successors(&self, _state: &Self::State) -> Option<impl AsRef<[Self::State]>> {
        None::<[Self::State; 0]>
    }

    /// The bytes that `state` owns on the heap, for a memory limit to count.
    #[inline]
    fn heap_bytes(&self, _state: &Self::State) -> usize {
        0
    }

    /// Turns a path of this space into the path that users see. Only a space that stands for
    /// another one needs it: see [`Query::symmetry`](crate::Query::symmetry).
    #[inline]
    fn unfold(&self, _path: &mut [Self::State]) {}
}

/// The type in which the paths of space `P` are measured.
pub type PathCost<P> = <<P as StateSpace>::Cost as StepCost>::Total;

macro_rules! pointers_to_spaces {
    ($($pointer:ty),*) => {$(
        impl<P: StateSpace> StateSpace for $pointer {
            type State = P::State;
            type Move = P::Move;
            type Cost = P::Cost;

            #[inline(always)]
            fn successors(&self, state: &P::State, emit: impl FnMut(P::Move, P::State, P::Cost)) {
                P::successors(self, state, emit);
            }

            #[inline(always)]
            fn padded_successors(&self, state: &P::State) -> Option<impl AsRef<[P::State]>> {
                P::padded_successors(self, state)
            }

            #[inline]
            fn heap_bytes(&self, state: &P::State) -> usize {
                P::heap_bytes(self, state)
            }

            #[inline]
            fn unfold(&self, path: &mut [P::State]) {
                P::unfold(self, path);
            }
        }
    )*};
}
pointers_to_spaces!(&P, Box<P>, Rc<P>, Arc<P>);
