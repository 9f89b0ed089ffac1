//! Open stretches of a maze, which are cheaper to cross by known distances than cell by cell.

use std::cell::Cell as Counter;

use search_core::{Limits, Query, Reason, Searcher, StateSpace, Unit};

use super::links::Links;
use crate::{
    Cell, Direction, Maze,
    solve::{
        regions::Regions,
        survey::run_flood,
        transform::{LANES, Transform},
        ways::{bit, doorless_ways},
    },
};

/// A region is a room if it has this many times more forks than portals.
pub(super) const FORKS_A_PORTAL: usize = 3;
/// A room's distances take memory in the square of its portals.
const MOST_PORTALS: usize = 2048;
/// How long A* may look for the way across a room.
const STRAIGHT_EXPANSIONS: u64 = 50_000;
/// The bit, above the four directions, of a cell that is a portal.
const PORTAL: u8 = 1 << 4;

/// The rooms of a maze. A room has no door in the way of its passages, so between two of its
/// portals only the distance matters. A portal is a cell with a start, a key, an exit or a way out.
#[derive(Debug)]
pub(super) struct Rooms {
    /// For each cell of a room, the directions that stay in it. Zero elsewhere.
    inner: Vec<u8>,
    rooms: Vec<Room>,
    /// The junctions that are in no room.
    outside: usize,
}

#[derive(Debug)]
struct Room {
    portals: Vec<Cell>,
    cells: usize,
    /// Whether it is a rectangle with nothing in it, where distances are Manhattan distances.
    is_clear: bool,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    cells: u32,
    forks: u32,
    portals: u32,
    inner_ways: u32,
    first: u32,
    last: u32,
}

impl Rooms {
    /// Rooms that end at doors and, if `at_doorways`, also at gaps one cell wide.
    pub(super) fn find(links: &Links, at_doorways: bool) -> Self {
        let maze = links.maze;
        let (mut inner, columns) = (doorless_ways(maze), maze.columns() as usize);
        inner.iter_mut().zip(maze.cells()).for_each(|(ways, cell)| *ways &= links.ways(cell));
        let regions = if at_doorways {
            Regions::of_grid(&wide_ways(&inner, columns), columns)
        } else {
            Regions::of_grid(&inner, columns)
        };

        // Cells that were filled or solid are regions too, so count only those with a fork.
        let mut numbers = vec![u32::MAX; regions.count];
        let mut tallies = Vec::new();
        for cell in maze.cells().filter(|&cell| links.is_fork(cell)) {
            let number = &mut numbers[regions.of[cell.index()] as usize];
            if *number == u32::MAX && inner[cell.index()] != 0 {
                *number = tallies.len() as u32;
                tallies.push(Tally { first: u32::MAX, ..Tally::default() });
            }
        }
        let number = |cell: Cell| numbers[regions.of[cell.index()] as usize] as usize;
        let mut portals = Vec::new();
        for (cell, ways) in maze.cells().zip(&mut inner) {
            let Some(tally) = tallies.get_mut(number(cell)) else { continue };
            if at_doorways {
                let region = Some(&regions.of[cell.index()]);
                *ways &= Direction::ALL.iter().fold(0, |same, &way| {
                    same | u8::from(regions.of.get(maze.step(cell, way).index()) == region)
                        << way as u8
                });
            }
            tally.cells += 1;
            tally.forks += u32::from(links.is_fork(cell));
            tally.inner_ways += u32::from(*ways & 1) + u32::from(*ways >> 2 & 1);
            (tally.first, tally.last) = (tally.first.min(cell.0), cell.0);
            if *ways != links.ways(cell) || links.is_kept(cell) {
                tally.portals += 1;
                *ways |= PORTAL;
                portals.push(cell);
            }
        }

        let mut rooms: Vec<_> = tallies.iter().map(|tally| tally.room(maze)).collect();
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
        Self { inner, rooms: rooms.into_iter().flatten().collect(), outside }
    }

    /// About how many cells a flood visits in the time that it takes to find all crossings.
    pub(super) fn price(&self, maze: &Maze) -> usize {
        let price = |room: &Room| {
            let count = room.portals.len();
            let measuring = match room.is_clear {
                true => 0,
                false if room.suits_transform(maze) => Transform::price(maze, count),
                false => count * room.cells,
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

    /// Calls `emit` with pairs of portals and their distance: enough of them that every other
    /// distance within a room is a sum of these.
    pub(super) fn crossings(
        &self,
        maze: &Maze,
        limits: &Limits,
        mut emit: impl FnMut(Cell, Cell, u32) -> Result<(), Reason>,
    ) -> Result<(), Reason> {
        let mut searcher = Searcher::dense(self.inner.len(), |cell: &Cell| cell.index());
        let (mut distances, mut by_distance, mut direct) = (Vec::new(), Vec::new(), Vec::new());
        let mut meter = limits.meter();
        for room @ Room { portals, is_clear, .. } in &self.rooms {
            let count = portals.len();
            let mut transform = (!is_clear && room.suits_transform(maze))
                .then(|| Transform::new(maze, &self.inner, count, limits));
            distances.clear();
            meter.reserve(&mut distances, count * count)?;
            distances.resize(count * count, 0);
            for (a, &from) in portals.iter().enumerate().skip(1) {
                let mut record = |b: usize, distance| {
                    distances[a * count + b] = distance;
                    distances[b * count + a] = distance;
                };
                if *is_clear {
                    let distance = |to| maze.position(from).manhattan(maze.position(to));
                    (0..a).for_each(|b| record(b, distance(portals[b])));
                    continue;
                }
                let lane = (a - 1) % LANES;
                if lane == 0 {
                    limits.check()?;
                    let sources = portals[a..].iter().map(|&portal| [portal]);
                    transform = transform.and_then(|transform| transform.measure(sources));
                }
                if let Some(transform) = &transform {
                    let distance = |to| transform.distance(lane, to).expect("a room is connected");
                    (0..a).for_each(|b| record(b, distance(portals[b])));
                    continue;
                }
                let missing = Counter::new(a);
                let query = Query::new(Inside { maze, inner: &self.inner }, from)
                    .goal(|_| missing.get() == 0)
                    .keep_path(false)
                    .limits(limits.clone());
                run_flood(query.using(&mut searcher).bfs(), |&cell: &Cell, distance| {
                    if self.inner[cell.index()] >= PORTAL && cell < from {
                        record(portals.partition_point(|&portal| portal < cell), distance);
                        missing.set(missing.get() - 1);
                    }
                })?;
            }
            for (a, from_a) in distances.chunks(count.max(1)).enumerate() {
                limits.check()?;
                by_distance.clear();
                // Plain words sort fastest. The first is the portal itself.
                by_distance.extend(from_a.iter().zip(0..).map(|(&d, b)| u64::from(d) << 32 | b));
                by_distance.sort_unstable();
                direct.clear();
                for b in by_distance[1..].iter().map(|&word| word as u32 as usize) {
                    let from_b = &distances[b * count..][..count];
                    if !direct.iter().any(|&via: &usize| from_a[via] + from_b[via] == from_a[b]) {
                        direct.push(b);
                    }
                }
                direct
                    .iter()
                    .filter(|&&b| b < a)
                    .try_for_each(|&b| emit(portals[a], portals[b], from_a[b]))?;
            }
        }
        Ok(())
    }

    /// Appends the cells after `from`, up to `to`, of a shortest way across their room.
    pub(super) fn retrace(&self, maze: &Maze, from: Cell, to: Cell, cells: &mut Vec<Cell>) {
        let target = maze.position(to);
        let query =
            || Query::new(Inside { maze, inner: &self.inner }, from).goal(|&cell| cell == to);
        // A* goes nearly straight through most rooms. In one that winds, BFS is smaller and quicker.
        let mut straight = query().heuristic(|&cell| maze.position(cell).manhattan(target)).astar();
        let outcome = straight
            .advance(STRAIGHT_EXPANSIONS)
            .transpose()
            .unwrap_or_else(|| query().dense(self.inner.len(), |cell| cell.index()).bfs().run());
        let outcome = outcome.expect("steps are never negative");
        cells.extend(&outcome.path().expect("a room is connected")[1..]);
    }
}

impl Room {
    /// A transform passes over the whole maze, so it pays only for a room that is much of it.
    fn suits_transform(&self, maze: &Maze) -> bool {
        Transform::suits(maze, self.portals.len().min(LANES) * self.cells / maze.cell_count())
    }
}

impl Tally {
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

/// The steps that stay within a room.
struct Inside<'r> {
    maze: &'r Maze,
    inner: &'r [u8],
}

impl StateSpace for Inside<'_> {
    type State = Cell;
    type Move = ();
    type Cost = Unit;

    #[inline(always)]
    fn successors(&self, &cell: &Cell, mut emit: impl FnMut((), Cell, Unit)) {
        let ways = self.inner[cell.index()];
        for way in Direction::ALL {
            // Staying put is harmless, and cheaper than a branch on each wall.
            let next = self.maze.step(cell, way);
            emit((), std::hint::select_unpredictable(ways & bit(way) != 0, next, cell), Unit);
        }
    }
}
