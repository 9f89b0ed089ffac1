//! Where a pattern's tiles stand, whichever is which, and where the blank can go among them.

use std::iter;

use super::Shape;

/// The set of cells that a pattern's tiles cover, and the region of the others that has the blank.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Outline {
    covered: u32,
    region: u32,
}

/// A move of one of an outline's tiles into the blank's region.
pub(super) struct Step {
    pub(super) way: usize,
    /// The tile's place among the tiles, row by row, before and after.
    pub(super) places: [usize; 2],
    pub(super) next: Outline,
}

impl Outline {
    /// The outline of tiles in `cells`, with the blank in cell `blank`.
    pub(super) fn new(shape: Shape, cells: &[usize], blank: usize) -> Self {
        Self::flood(shape, cells.iter().map(|cell| 1 << cell).sum(), 1 << blank)
    }

    /// Every outline of so many `tiles`.
    pub(super) fn all(shape: Shape, tiles: usize) -> impl Iterator<Item = Self> {
        let next_with_as_many_bits = |&cells: &u32| {
            let carried = cells + (1 << cells.trailing_zeros());
            Some(carried | (cells ^ carried) >> (cells.trailing_zeros() + 2))
        };
        let sets = iter::successors(Some((1 << tiles) - 1), next_with_as_many_bits);
        sets.take_while(move |&covered| covered <= shape.all()).flat_map(move |covered| {
            let mut free = shape.all() ^ covered;
            iter::from_fn(move || {
                let outline = Self::flood(shape, covered, 1 << free.checked_ilog2()?);
                free ^= outline.region;
                Some(outline)
            })
        })
    }

    pub(super) fn tiles(self) -> usize {
        self.covered.count_ones() as usize
    }

    /// How many of the tiles come before `cell`, row by row.
    pub(super) fn place(self, cell: usize) -> usize {
        (self.covered & ((1 << cell) - 1)).count_ones() as usize
    }

    /// A bit that every step flips.
    pub(super) fn parity(self, shape: Shape) -> u32 {
        (0..shape.cells())
            .map(|cell| self.covered >> cell & shape.steps_between(0, cell) as u32 & 1)
            .sum::<u32>()
            % 2
    }

    pub(super) fn steps(self, shape: Shape) -> impl Iterator<Item = Step> {
        (0..shape.cells()).filter(move |cell| self.covered >> cell & 1 == 1).flat_map(move |from| {
            let ways = shape.beside(1 << from).into_iter().enumerate();
            ways.filter(move |(_, to)| to & self.region != 0).map(move |(way, to)| {
                let next = Self::flood(shape, self.covered ^ 1 << from ^ to, 1 << from);
                Step { way, places: [self.place(from), next.place(to.ilog2() as usize)], next }
            })
        })
    }

    fn flood(shape: Shape, covered: u32, mut region: u32) -> Self {
        loop {
            let wider = shape.beside(region).iter().fold(region, |all, way| all | way) & !covered;
            if wider == region {
                return Self { covered, region };
            }
            region = wider;
        }
    }
}
