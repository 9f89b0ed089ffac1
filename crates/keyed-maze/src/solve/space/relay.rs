//! States of several walkers who take turns.

use std::ops::Range;

use super::{Spot, Stance, Team};
use crate::{KeySet, Maze};

/// A [`Team`] in which a walker who sets out goes on alone, until they find a key.
///
/// One walker's steps matter to another only through keys, so any walk can be put in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Relay {
    team: Team,
    under_way: Option<u8>,
}

impl Stance for Relay {
    fn fits(maze: &Maze) -> bool {
        Team::fits(maze)
    }

    #[inline]
    fn new(spots: &[Spot], keys: KeySet) -> Self {
        Self { team: Team::new(spots, keys), under_way: None }
    }

    #[inline]
    fn keys(&self) -> KeySet {
        self.team.keys()
    }

    #[inline]
    fn walkers(&self) -> Range<usize> {
        self.team.walkers()
    }

    #[inline]
    fn spot(&self, walker: usize) -> Spot {
        self.team.spot(walker)
    }

    #[inline]
    fn moved(&self, walker: usize, spot: Spot, found: KeySet) -> Self {
        let goes_on = self.keys().contains_all(found) && self.walkers().len() > 1;
        Self {
            team: self.team.moved(walker, spot, found),
            under_way: goes_on.then_some(walker as u8),
        }
    }

    #[inline]
    fn movers(&self) -> Range<usize> {
        self.under_way
            .map_or_else(|| self.walkers(), |walker| walker.into()..usize::from(walker) + 1)
    }
}
