//! A map, as the moves that each cell allows.

use search_core::StateSpace;

use super::{
    Point,
    octile::{STRAIGHT_WAYS, Scale, WAYS, flanks},
};

/// What a cell is made of. A move stays on land or in water, and so do the two cells that a
/// diagonal one passes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Terrain {
    Blocked,
    Land,
    Water,
}

/// A grid of land, water and blocked cells. [`Map::read`] makes one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Map {
    width: u16,
    height: u16,
    terrain: Vec<Terrain>,
    /// By cell, the set of the ways that are open.
    open: Vec<u8>,
    /// By way, what it adds to a cell's number.
    offsets: [i32; WAYS.len()],
}

impl Map {
    /// The most cells of a map.
    pub const MAX_CELLS: usize = 1 << 26;

    /// `open` is empty, with room for every cell.
    pub(super) fn new(width: u16, height: u16, terrain: Vec<Terrain>, mut open: Vec<u8>) -> Self {
        let (columns, rows) = (usize::from(width), usize::from(height));
        open.resize(terrain.len(), 0);
        for (y, open) in open.chunks_mut(columns).enumerate() {
            // Whole rows against their neighbours, which the compiler turns into vector code.
            for (way, &(_, dx, dy)) in WAYS.iter().enumerate() {
                let Some(to_y) = y.checked_add_signed(dy as isize).filter(|&y| y < rows) else {
                    continue;
                };
                let (from_x, to_x) = (usize::from(dx < 0), usize::from(dx > 0));
                let here = &terrain[y * columns..][from_x..columns];
                let there = &terrain[to_y * columns..][to_x..columns];
                let needed: u8 = if way < STRAIGHT_WAYS {
                    0
                } else {
                    flanks(way).iter().map(|way| 1 << way).sum()
                };
                for ((open, &here), &there) in open[from_x..].iter_mut().zip(here).zip(there) {
                    let joined = (here == there) & (here != Terrain::Blocked);
                    *open |= u8::from(joined & (*open & needed == needed)) << way;
                }
            }
        }
        let offsets = WAYS.map(|(_, dx, dy)| dy * i32::from(width) + dx);
        Self { width, height, terrain, open, offsets }
    }

    /// The number of columns.
    pub fn width(&self) -> u16 {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> u16 {
        self.height
    }

    /// Whether `point` is an obstacle, or off the map.
    pub fn is_blocked(&self, point: Point) -> bool {
        self.terrain(point) == Terrain::Blocked
    }

    /// Whether `point` is water, which no move from land enters.
    pub fn is_water(&self, point: Point) -> bool {
        self.terrain(point) == Terrain::Water
    }

    /// What `point` is made of. All that is off the map is blocked.
    pub(super) fn terrain(&self, point: Point) -> Terrain {
        let inside = point.x < self.width && point.y < self.height;
        if inside { self.terrain[self.cell(point) as usize] } else { Terrain::Blocked }
    }

    /// By cell, the set of the ways that are open.
    pub(super) fn open(&self) -> &[u8] {
        &self.open
    }

    #[inline(always)]
    pub(super) fn allows(&self, cell: u32, way: usize) -> bool {
        self.open[cell as usize] >> way & 1 == 1
    }

    /// The cell that so many `moves` lead to.
    #[inline(always)]
    pub(super) fn ahead(&self, cell: u32, way: usize, moves: u16) -> u32 {
        cell.wrapping_add_signed(self.offsets[way] * i32::from(moves))
    }

    #[inline(always)]
    pub(super) fn cell(&self, point: Point) -> u32 {
        u32::from(point.y) * u32::from(self.width) + u32::from(point.x)
    }

    #[inline(always)]
    pub(super) fn point(&self, cell: u32) -> Point {
        Point::new((cell % u32::from(self.width)) as u16, (cell / u32::from(self.width)) as u16)
    }

    /// Whether the way from `start` to `goal` that takes its diagonal moves first is open.
    pub(super) fn is_clear(&self, start: Point, goal: Point) -> bool {
        let mut ways = start.runs_to(goal).flat_map(|(way, moves)| (0..moves).map(move |_| way));
        let step = |cell, way| self.allows(cell, way).then(|| self.ahead(cell, way, 1));
        ways.try_fold(self.cell(start), step).is_some()
    }
}

/// The plain space: a state is a cell's number, and a move goes to one of its neighbours.
#[derive(Clone, Copy)]
pub(super) struct Cells<'m> {
    pub(super) map: &'m Map,
    pub(super) scale: Scale,
}

impl StateSpace for Cells<'_> {
    type State = u32;
    type Move = ();
    type Cost = u64;

    #[inline(always)]
    fn successors(&self, &cell: &u32, mut emit: impl FnMut((), u32, u64)) {
        let mut open = self.map.open[cell as usize];
        while open != 0 {
            let way = open.trailing_zeros() as usize;
            open &= open - 1;
            emit((), self.map.ahead(cell, way, 1), self.scale.step(way));
        }
    }
}
