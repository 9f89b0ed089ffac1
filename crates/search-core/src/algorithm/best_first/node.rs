//! What best-first search knows about a state.

use std::borrow::Borrow;

use crate::store::{Id, NO_ID};

const CLOSED: u32 = NO_ID + 1;

/// A state, the best path known to it, and whether it is open. One cache miss
/// fetches all three.
#[derive(Clone)]
pub(crate) struct Node<S, C> {
    pub(crate) state: S,
    pub(crate) g: C,
    /// The parent's id, and the `CLOSED` bit.
    link: u32,
}

impl<S, C> Node<S, C> {
    /// An open node. A start's parent is `NO_ID`.
    #[inline]
    pub(crate) fn open(state: S, g: C, parent: Id) -> Self {
        Self { state, g, link: parent }
    }

    /// Takes a better path, and is open again.
    #[inline]
    pub(crate) fn reopen(&mut self, g: C, parent: Id) {
        (self.g, self.link) = (g, parent);
    }

    #[inline]
    pub(crate) fn parent(&self) -> Option<Id> {
        Some(self.link & !CLOSED).filter(|&parent| parent != NO_ID)
    }

    #[inline]
    pub(crate) fn is_closed(&self) -> bool {
        self.link & CLOSED != 0
    }

    /// Closes the state, and tells whether it was open. If not, the open list's entry for it was stale.
    #[inline]
    pub(crate) fn close(&mut self) -> bool {
        let was_open = !self.is_closed();
        self.link |= CLOSED;
        was_open
    }
}

impl<S, C> Borrow<S> for Node<S, C> {
    #[inline]
    fn borrow(&self) -> &S {
        &self.state
    }
}
