//! Open stretches of a maze, which are cheaper to cross by known distances than cell by cell.

use std::{iter::repeat_n, ops::Range};

use search_core::{Limits, Meter, Reason};

use super::links::{Links, forks, is_junction};
use crate::{
    Cell, Direction, Maze,
    preprocess::{
        distance_transform::{DistanceTransform, LANES},
        regions::Regions,
        ways::{bit, cells_where, doorless_ways},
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
    /// The cells of all the rows that it reaches into.
    pub(super) band: Range<usize>,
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
        inner.iter_mut().zip(links.bytes()).for_each(|(ways, link)| *ways &= link);
        let regions = if at_doorways {
            charge(maze.cell_count(), scratch)?;
            Regions::of_grid(&wide_ways(&inner, columns), columns, scratch)?
        } else {
            Regions::of_grid(&inner, columns, scratch)?
        };
        limits.check()?;

        if at_doorways {
            part_regions(&mut inner, &regions.of, columns);
        }
        for (ways, &link) in inner.iter_mut().zip(links.bytes()) {
            // A kept cell's byte has a bit more than its ways.
            *ways |= if (*ways != 0) & (*ways != link) { PORTAL } else { 0 };
        }

        // Cells that were filled or solid are regions too, so count only those with a way inside.
        let mut numbers = table(repeat_n(u32::MAX, regions.count), scratch)?;
        let mut censuses = Vec::new();
        for (region, run) in regions.runs().filter(|(_, run)| inner[run.start] != 0) {
            if numbers[region] == u32::MAX {
                numbers[region] = censuses.len() as u32;
                scratch.reserve(&mut censuses, 1)?;
                censuses.push(Census { first: run.start as u32, ..Census::default() });
            }
            censuses[numbers[region] as usize].add(run, &inner, links);
        }

        limits.check()?;
        let mut rooms = table(censuses.iter().map(|census| census.room(maze)), scratch)?;
        for (region, run) in regions.runs() {
            if rooms.get(numbers[region] as usize).is_none_or(Option::is_none) {
                inner[run].fill(0);
            }
        }
        for portal in cells_where(&inner, |ways| ways >= PORTAL) {
            let room = &mut rooms[numbers[regions.of[portal.index()] as usize] as usize];
            room.iter_mut().for_each(|room| room.portals.push(portal));
        }
        let is_outside = |(&ways, &link)| u32::from((ways == 0) & is_junction(link));
        let outside = inner.iter().zip(links.bytes()).map(is_outside).sum::<u32>() as usize;
        Ok(Self { inner, rooms: rooms.into_iter().flatten().collect(), outside, _meter: meter })
    }

    /// About how many cells a flood visits in the time that it takes to find all crossings.
    pub(super) fn price(&self) -> usize {
        let price = |room: &Room| {
            let count = room.portals.len();
            let measuring = match room.is_clear {
                true => 0,
                false if room.suits_transform() => DistanceTransform::price(room.band.len(), count),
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
        links.erase(&self.inner);
    }
}

impl Room {
    /// A transform passes over whole rows, so it pays only for a room that is much of its band.
    pub(super) fn suits_transform(&self) -> bool {
        let band = self.band.len();
        DistanceTransform::suits(band, self.portals.len().min(LANES) * self.cells / band)
    }
}

impl Census {
    /// Counts in a `run` of cells, which comes after all that it has.
    fn add(&mut self, run: Range<usize>, inner: &[u8], links: &Links) {
        self.cells += run.len() as u32;
        self.last = run.end as u32 - 1;
        for (&ways, &link) in inner[run.clone()].iter().zip(&links.bytes()[run]) {
            self.forks += u32::from(forks(link));
            self.inner_ways += u32::from((ways & 1) + (ways >> 2 & 1));
            self.portals += u32::from(ways >= PORTAL);
        }
    }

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
        let band =
            (first.row * maze.columns()) as usize..((last.row + 1) * maze.columns()) as usize;
        Some(Room { portals: Vec::with_capacity(portals), cells, band, is_clear })
    }
}

/// Takes the ways between different `regions` out of `ways`.
fn part_regions(ways: &mut [u8], regions: &[u32], columns: usize) {
    for (by, back) in [(1, Direction::Left), (columns, Direction::Up)] {
        for (first, way) in [(0, back.opposite()), (by, back)] {
            for (ways, (a, b)) in ways[first..].iter_mut().zip(regions.iter().zip(&regions[by..])) {
                *ways &= !(u8::from(a != b) * bit(way));
            }
        }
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
