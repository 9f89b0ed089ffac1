//! The eight symmetries of a square.

use super::{Goal, outline::WAYS};

/// A set of three flags.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Symmetry(u8);

const FLIP_ROWS: u8 = 1;
const FLIP_COLUMNS: u8 = 2;
const TRANSPOSE: u8 = 4;

impl Symmetry {
    pub(super) const ALL: [Self; 8] =
        [Self(0), Self(1), Self(2), Self(3), Self(4), Self(5), Self(6), Self(7)];

    /// The two that take the blank of `goal` to the first cell.
    pub(super) fn bringing_blank_first(goal: Goal) -> [Self; 2] {
        let turn = if goal == Goal::BlankFirst { 0 } else { FLIP_ROWS | FLIP_COLUMNS };
        [Self(turn), Self(turn | TRANSPOSE)]
    }

    /// The image of `cell`.
    pub(super) fn cell<const SIDE: usize>(self, cell: usize) -> usize {
        let flip = |place, flag| if self.0 & flag == 0 { place } else { SIDE - 1 - place };
        let (row, column) = (flip(cell / SIDE, FLIP_ROWS), flip(cell % SIDE, FLIP_COLUMNS));
        if self.0 & TRANSPOSE == 0 { row * SIDE + column } else { column * SIDE + row }
    }

    /// The image of each [`way`].
    pub(super) fn ways<const SIDE: usize>(self) -> [u8; WAYS] {
        let (from, image) = (SIDE + 1, |cell| self.cell::<SIDE>(cell) as u8);
        [from - SIDE, from + 1, from + SIDE, from - 1].map(|to| way(image(from), image(to)) as u8)
    }
}

/// The way from a cell to its neighbour: 0 up, 1 right, 2 down or 3 left.
#[inline(always)]
pub(super) fn way(from: u8, to: u8) -> usize {
    match to.wrapping_sub(from).cast_signed() {
        ..=-2 => 0,
        1 => 1,
        -1 => 3,
        _ => 2,
    }
}
