//! Where a search ends.

/// Says which states are goals. Every closure from a state to `bool` is one, and
/// [`Query::goal_by`](crate::Query::goal_by) takes any other.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a goal for states of type `{S}`",
    note = "a goal is a closure `|state: &{S}| -> bool`, or a type that implements `Goal<{S}>`"
)]
pub trait Goal<S> {
    /// Whether the search may end at `state`.
    fn is_goal(&mut self, state: &S) -> bool;

    /// Whether this is [`NoGoal`].
    #[doc(hidden)]
    #[inline(always)]
    fn is_absent(&self) -> bool {
        false
    }
}

impl<S, F: FnMut(&S) -> bool> Goal<S> for F {
    #[inline]
    fn is_goal(&mut self, state: &S) -> bool {
        self(state)
    }
}

/// The goal of a query that was given none. Its search visits every state that it can reach.
#[derive(Clone, Copy, Debug, Default)]
pub struct NoGoal;

impl<S> Goal<S> for NoGoal {
    #[inline]
    fn is_goal(&mut self, _state: &S) -> bool {
        false
    }

    #[inline(always)]
    fn is_absent(&self) -> bool {
        true
    }
}
