//! What best-first search knows about a state.

use crate::store::{Id, NO_ID};

const CLOSED: u32 = NO_ID + 1;

/// The best path known to a state, and whether the state still waits for expansion.
#[derive(Clone, Copy)]
pub(crate) struct Label<C> {
    pub(crate) cost: C,
    /// The parent's id, and the `CLOSED` bit.
    link: u32,
}

impl<C> Label<C> {
    /// The label of a waiting state. A start's parent is `NO_ID`.
    #[inline]
    pub(crate) fn open(cost: C, parent: Id) -> Self {
        Self { cost, link: parent }
    }

    #[inline]
    pub(crate) fn parent(&self) -> Option<Id> {
        Some(self.link & !CLOSED).filter(|&parent| parent != NO_ID)
    }

    #[inline]
    pub(crate) fn is_closed(&self) -> bool {
        self.link & CLOSED != 0
    }

    /// Closes the state, and tells whether it was open. If not, a queue's entry for it was stale.
    #[inline]
    pub(crate) fn close(&mut self) -> bool {
        let was_open = !self.is_closed();
        self.link |= CLOSED;
        was_open
    }
}
