//! The states of a maze: where the walkers stand, and the keys that they hold.

use std::{hash::Hash, ops::Range};

use super::{Spot, sealed::Sealed};
use crate::{KeySet, Maze};

/// A way to store a state of a maze. Walkers are numbered as the maze's starts are.
pub trait Stance: Sealed + Copy + Eq + Hash + Send + Sync {
    /// Whether this type can hold every state of `maze`.
    fn fits(maze: &Maze) -> bool;

    /// Walkers at `spots`, who hold `keys`.
    fn new(spots: &[Spot], keys: KeySet) -> Self;

    /// The keys held.
    fn keys(&self) -> KeySet;

    /// The numbers of the walkers.
    fn walkers(&self) -> Range<usize>;

    /// Where `walker` stands.
    fn spot(&self, walker: usize) -> Spot;

    /// The state in which `walker` stands at `spot`, and `found` is held as well.
    #[must_use]
    fn moved(&self, walker: usize, spot: Spot, found: KeySet) -> Self;

    /// The walkers who may make the next move.
    #[inline]
    fn movers(&self) -> Range<usize> {
        self.walkers()
    }

    /// Where each walker stands.
    #[inline]
    fn spots(&self) -> impl Iterator<Item = Spot> + Clone {
        self.walkers().map(|walker| self.spot(walker))
    }
}

/// One walker and up to 32 kinds of key, in one word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Solo(u64);

impl Stance for Solo {
    fn fits(maze: &Maze) -> bool {
        maze.starts().len() == 1 && u32::try_from(maze.all_keys().0).is_ok()
    }

    #[inline]
    fn new(spots: &[Spot], keys: KeySet) -> Self {
        Self(0).moved(0, spots[0], keys)
    }

    #[inline]
    fn keys(&self) -> KeySet {
        KeySet(self.0 >> 32)
    }

    #[inline]
    fn walkers(&self) -> Range<usize> {
        0..1
    }

    #[inline]
    fn spot(&self, _walker: usize) -> Spot {
        Spot(self.0 as u32)
    }

    #[inline]
    fn moved(&self, _walker: usize, spot: Spot, found: KeySet) -> Self {
        Self((self.keys() | found).0 << 32 | u64::from(spot.0))
    }
}

/// The state of any maze.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Team {
    /// Where each walker stands, and `ABSENT` for those that the maze lacks.
    spots: [u32; Maze::MAX_STARTS],
    keys: KeySet,
}

const ABSENT: u32 = u32::MAX;

impl Stance for Team {
    fn fits(_maze: &Maze) -> bool {
        true
    }

    #[inline]
    fn new(spots: &[Spot], keys: KeySet) -> Self {
        let spots = std::array::from_fn(|walker| spots.get(walker).map_or(ABSENT, |s| s.0));
        Self { spots, keys }
    }

    #[inline]
    fn keys(&self) -> KeySet {
        self.keys
    }

    #[inline]
    fn walkers(&self) -> Range<usize> {
        0..self.spots.iter().filter(|&&spot| spot != ABSENT).count()
    }

    #[inline]
    fn spot(&self, walker: usize) -> Spot {
        Spot(self.spots[walker])
    }

    #[inline]
    fn moved(&self, walker: usize, spot: Spot, found: KeySet) -> Self {
        let spots =
            std::array::from_fn(|other| if other == walker { spot.0 } else { self.spots[other] });
        Self { spots, keys: self.keys | found }
    }
}
