//! Where a search keeps the states that it has seen, in the order in which it saw them.

mod dense;
mod hashed;

pub use dense::Dense;
pub use hashed::Hashed;

use crate::{Meter, Reason};

/// A state's place in its store.
pub(crate) type Id = u32;

/// Ids have 31 bits, so that a parent's id and a flag share a word, and the last is "none".
pub(crate) const NO_ID: Id = (1 << 31) - 1;

/// Fails unless `additional` ids follow the `used` ones.
#[inline]
fn check_ids(used: usize, additional: usize) -> Result<(), Reason> {
    if used + additional <= NO_ID as usize { Ok(()) } else { Err(Reason::StateIds) }
}

pub enum Interned {
    New(Id),
    Known(Id),
}

/// A set of states. A search either interns them all, or marks them all.
pub trait Store<S> {
    /// Whether marking a state is so cheap that batches would only slow it.
    const IMMEDIATE: bool;

    /// The states held, by id.
    fn states(&self) -> &[S];

    /// Where `state` belongs. That place starts to load, so batches of lookups overlap.
    fn locate(&self, state: &S) -> u64;

    /// The id that an interned state at `place` most likely has, without a look at states.
    fn guess(&self, place: u64) -> Option<Id>;

    /// The id of an interned state.
    fn find(&self, place: u64, state: &S) -> Option<Id>;

    /// Makes room to intern `additional` states.
    fn reserve(&mut self, additional: usize, meter: &mut Meter) -> Result<(), Reason>;

    /// Adds `state` unless it is known, and tells its id.
    fn intern(&mut self, place: u64, state: S) -> Interned;

    /// Makes room to mark `additional` states.
    #[inline]
    fn reserve_marks(&mut self, additional: usize, meter: &mut Meter) -> Result<(), Reason> {
        self.reserve(additional, meter)
    }

    /// Adds `state` unless it is known, for a search that never asks for a known state's id.
    #[inline]
    fn mark(&mut self, place: u64, state: S) -> bool {
        matches!(self.intern(place, state), Interned::New(_))
    }

    /// Offers the first `count` marked states for dropping. If it takes them, they stay known,
    /// and the others' ids fall by `count`.
    fn forget(&mut self, _count: usize) -> bool {
        false
    }

    /// Empties the store, in time that follows the number of states seen.
    fn clear(&mut self);

    /// The memory held.
    fn bytes(&self) -> usize;
}
