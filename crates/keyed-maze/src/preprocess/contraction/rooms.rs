//! Open stretches of a maze, which are cheaper to cross by known distances than cell by cell.

use std::iter::repeat_n;

use search_core::{Limits, Meter, Reason};

use super::links::Links;
use crate::{
    Cell, Direction, Maze,
    preprocess::{
        distance_transform::{DistanceTransform, LANES},
        regions::Regions,
        ways::{bit, doorless_ways},
    },
    resources::{charge, table},
};

/// A region is a room if it has this many times more forks than portals.
pub(super) const FORKS_A_PORTAL: usize = 3;
/// A room's distances take memory in the square of its portals.
const MOST_PORTALS: usize = 2048;
/// Setting up a flood takes about as long as visiting this many cells.
const CELLS_A_FLOOD: usize = 128;
/// The bit, above the four directions, of a cell that is a portal.
pub(super) const PORTAL: u8 = 1 << 4;

/// The rooms of a maze. A room has no door in the way of its passages, so between two of its
/// portals only the distance matters. A portal is a cell with a start, a key, an exit or a way out.
#[derive(Debug)]
pub(super) struct Rooms {
    /// For each cell of a room, the directions that stay in it. Zero elsewhere.
    pub(super) inner: Vec<u8>,
    pub(super) rooms: Vec<Room>,
    /// The junctions that are in no room.
    outside: usize,
    /// Pays for `inner`.
    _meter: Meter,
}

#[derive(Debug)]
pub(super) struct Room {
    /// In the order of their cells.
    pub(super) portals: Vec<Cell>,
    pub(super) cells: usize,
    /// Whether it is a rectangle with nothing in it, where distances are Manhattan distances.
    pub(super) is_clear: bool,
}

#[derive(Clone, Copy, Default)]
struct Census {
    cells: u32,
    forks: u32,
    portals: u32,
    inner_ways: u32,
    first: u32,
    last: u32,
}

impl Rooms {
    /// Rooms that end at doors and, if `at_doorways`, also at gaps one cell wide.
    pub(super) fn find(links: &Links, at_doorways: bool, limits: &Limits) -> Result<Self, Reason> {
        limits.check()?;
        let (maze, mut meter, scratch) = (links.maze, limits.meter(), &mut limits.meter());
        charge(maze.cell_count(), &mut meter)?;
        let (mut inner, columns) = (doorless_ways(maze), maze.columns() as usize);
        inner.iter_mut().zip(maze.cells()).for_each(|(ways, cell)| *ways &= links.ways(cell));
        let regions = if at_doorways {
            charge(maze.cell_count(), scratch)?;
            Regions::of_grid(&wide_ways(&inner, columns), columns, scratch)?
        } else {
            Regions::of_grid(&inner, columns, scratch)?
        };
        limits.check()?;

        // Cells that were filled or solid are regions too, so count only those with a fork.
        let mut numbers = table(repeat_n(u32::MAX, regions.count), scratch)?;
        let mut censuses = Vec::new();
        for cell in maze.cells().filter(|&cell| links.is_fork(cell)) {
            let number = &mut numbers[regions.of[cell.index()] as usize];
            if *number == u32::MAX && inner[cell.index()] != 0 {
                *number = censuses.len() as u32;
                scratch.reserve(&mut censuses, 1)?;
                censuses.push(Census { first: u32::MAX, ..Census::default() });
            }
        }
        let number = |cell: Cell| numbers[regions.of[cell.index()] as usize] as usize;
        limits.check()?;
        let mut portals = Vec::new();
        for (cell, ways) in maze.cells().zip(&mut inner) {
            let Some(census) = censuses.get_mut(number(cell)) else { continue };
            if at_doorways {
                let region = Some(&regions.of[cell.index()]);
                *ways &= Direction::ALL.iter().fold(0, |same, &way| {
                    same | u8::from(regions.of.get(maze.step(cell, way).index()) == region)
                        << way as u8
                });
            }
            census.cells += 1;
            census.forks += u32::from(links.is_fork(cell));
            census.inner_ways += u32::from(*ways & 1) + u32::from(*ways >> 2 & 1);
            (census.first, census.last) = (census.first.min(cell.0), cell.0);
            if *ways != links.ways(cell) || links.is_kept(cell) {
                census.portals += 1;
                *ways |= PORTAL;
                scratch.reserve(&mut portals, 1)?;
                portals.push(cell);
            }
        }

        limits.check()?;
        let mut rooms = table(censuses.iter().map(|census| census.room(maze)), scratch)?;
        for portal in portals {
            rooms[number(portal)].iter_mut().for_each(|room| room.portals.push(portal));
        }
        let mut outside = 0;
        for (cell, ways) in maze.cells().zip(&mut inner) {
            if rooms.get(number(cell)).is_none_or(Option::is_none) {
                *ways = 0;
                outside += usize::from(links.is_fork(cell) | links.is_kept(cell));
            }
        }
        Ok(Self { inner, rooms: rooms.into_iter().flatten().collect(), outside, _meter: meter })
    }

    /// About how many cells a flood visits in the time that it takes to find all crossings.
    pub(super) fn price(&self, maze: &Maze) -> usize {
        let price = |room: &Room| {
            let count = room.portals.len();
            let measuring = match room.is_clear {
                true => 0,
                false if room.suits_transform(maze) => DistanceTransform::price(maze, count),
                false => count * (room.cells + CELLS_A_FLOOD),
            };
            measuring + 2 * count * count
        };
        self.rooms.iter().map(price).sum()
    }

    /// The number of nodes that a contraction with these rooms has.
    pub(super) fn node_count(&self) -> usize {
        self.outside + self.rooms.iter().map(|room| room.portals.len()).sum::<usize>()
    }

    /// The ways from `cell` that stay in its room.
    pub(super) fn inner_ways(&self, cell: Cell) -> u8 {
        self.inner[cell.index()] & !PORTAL
    }

    /// Leaves of each room only its portals.
    pub(super) fn hollow_out(&self, links: &mut Links) {
        self.rooms.iter().flat_map(|room| &room.portals).for_each(|&portal| links.keep(portal));
        links.erase(|cell| self.inner[cell.index()] != 0);
    }
}

impl Room {
    /// A transform passes over the whole maze, so it pays only for a room that is much of it.
    pub(super) fn suits_transform(&self, maze: &Maze) -> bool {
        DistanceTransform::suits(
            maze,
            self.portals.len().min(LANES) * self.cells / maze.cell_count(),
        )
    }
}

impl Census {
    fn room(&self, maze: &Maze) -> Option<Room> {
        let (portals, cells) = (self.portals as usize, self.cells as usize);
        if portals > MOST_PORTALS || portals * FORKS_A_PORTAL > self.forks as usize {
            return None;
        }
        // Of all shapes with so many cells, only this rectangle has these corners and no way missing.
        let (first, last) = (maze.position(Cell(self.first)), maze.position(Cell(self.last)));
        let (height, width) =
            (last.row + 1 - first.row, (last.column + 1).saturating_sub(first.column));
        let is_clear =
            self.cells == height * width && self.inner_ways == 2 * self.cells - height - width;
        Some(Room { portals: Vec::with_capacity(portals), cells, is_clear })
    }
}

/// The ways up and left that have another like them at their side.
fn wide_ways(ways: &[u8], columns: usize) -> Vec<u8> {
    // Past the side of the grid this looks at a cell of another row, which does no harm.
    let at = |cell: usize| ways.get(cell).copied().unwrap_or(0);
    let beside = |cell: usize, by, way| (at(cell.wrapping_sub(by)) | at(cell + by)) & bit(way);
    let wide = |cell| beside(cell, 1, Direction::Up) | beside(cell, columns, Direction::Left);
    (0..ways.len()).map(|cell| ways[cell] & wide(cell)).collect()
}

#[cfg(test)]
mod tests {
    use search_core::Limits;

    use super::super::Draft;
    use crate::{
        format::{GridOptions, GridReader},
        space::MazeGraph,
    };

    /// Whether each room of a map is clear. The draft must have foretold the graph's size.
    fn rooms(rows: &[&str], at_doorways: bool) -> Vec<bool> {
        let text = rows.join("\n");
        let maze =
            GridReader::new(text.as_bytes(), GridOptions::default()).next().unwrap().unwrap();
        let draft = Draft::new(&maze).with_rooms_ending(at_doorways, &Limits::default());
        let foretold = draft.node_count;
        let contraction = draft.build(&Limits::default()).unwrap();
        assert_eq!(contraction.node_count(), foretold);
        contraction.rooms.unwrap().rooms.iter().map(|room| room.is_clear).collect()
    }

    #[test]
    fn only_an_empty_rectangle_is_clear() {
        assert_eq!(rooms(&["########", "#@......", "#.......", "#......^"], false), [true]);
        assert_eq!(rooms(&["@......", "...#...", "......^"], false), [false]);
        assert_eq!(rooms(&["@.....#", ".......", "......^"], false), [false]);
    }

    #[test]
    fn a_gap_one_cell_wide_parts_rooms_only_at_doorways() {
        let beside = ["@.....###......", "......###......", "...............", "......###.....^"];
        let above =
            ["@.....", "......", "......", "##.###", "##.###", "......", "......", ".....^"];
        for rows in [&beside[..], &above] {
            assert_eq!((rooms(rows, false), rooms(rows, true)), (vec![false], vec![true; 2]));
        }
    }
}
