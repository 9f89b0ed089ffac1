//! What a search needs to know of a maze, whether cell by cell or contracted.

use search_core::{Reason, StepCost};

use super::sealed::Sealed;
use crate::{Cell, KeySet, Maze};

/// A place to stand in a [`Terrain`], numbered from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Spot(pub u32);

impl Spot {
    /// The index into a table that has one entry a spot.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// The spots of a maze and the passages between them.
pub trait Terrain: Sealed {
    /// The length of a passage.
    type Length: StepCost<Total = u32>;

    /// The maze that this stands for.
    fn maze(&self) -> &Maze;

    /// The number of spots.
    fn spot_count(&self) -> usize;

    /// The cell that `spot` stands for.
    fn cell(&self, spot: Spot) -> Cell;

    /// The spot of a cell that holds a start, a key or an exit.
    fn spot(&self, cell: Cell) -> Spot;

    /// The keys that lie at `spot`.
    fn keys_at(&self, spot: Spot) -> KeySet;

    /// Calls `emit` with the far end and the length of each passage from `spot` that `keys` open.
    fn passages(&self, spot: Spot, keys: KeySet, emit: impl FnMut(Spot, Self::Length));

    /// Appends the cells after `from`, up to `to`, of the shortest passage that `keys` open.
    ///
    /// # Errors
    /// If that takes a search, and the allocator refuses its tables.
    fn retrace(
        &self,
        from: Spot,
        to: Spot,
        keys: KeySet,
        cells: &mut Vec<Cell>,
    ) -> Result<(), Reason>;
}
