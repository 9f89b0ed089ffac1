//! The ways across rooms, from portal to portal.

use std::cell::Cell as Counter;

use search_core::{Limits, Meter, Query, Reason, Searcher, StateSpace, Unit, Verdict};

use super::rooms::{PORTAL, Room, Rooms};
use crate::{
    Cell, Direction, Maze,
    preprocess::{
        OnWork,
        distance_transform::{DistanceTransform, LANES},
        graph::run_flood,
        ways::bit,
    },
};

/// How long A* may look for the way across a room.
const STRAIGHT_EXPANSIONS: u64 = 50_000;

impl Rooms {
    /// Calls `emit` with pairs of portals and their distance: enough of them that every other
    /// distance within a room is a sum of these.
    pub(super) fn crossings(
        &self,
        maze: &Maze,
        limits: &Limits,
        on_work: OnWork,
        mut emit: impl FnMut(Cell, Cell, u32) -> Result<(), Reason>,
    ) -> Result<(), Reason> {
        let inside = Inside { maze, inner: &self.inner };
        let mut searcher = Searcher::dense(self.inner.len(), |cell: &Cell| cell.index());
        let (mut table, mut meter) = (Table::default(), limits.meter());
        for room @ Room { portals, .. } in &self.rooms {
            table.reset(portals.len(), &mut meter)?;
            for a in
                inside.measure_without_floods(room, &mut table, limits, on_work)?..portals.len()
            {
                on_work(room.cells)?;
                let (from, missing) = (portals[a], Counter::new(a));
                let query = Query::new(&inside, from).goal(|_| missing.get() == 0);
                let query = query.keep_path(false).limits(limits.clone()).using(&mut searcher);
                run_flood(query.bfs(), |&cell: &Cell, distance| {
                    if self.inner[cell.index()] >= PORTAL && cell < from {
                        table.set(a, portals.partition_point(|&portal| portal < cell), distance);
                        missing.set(missing.get() - 1);
                    }
                })?;
            }
            for a in 1..portals.len() {
                limits.check()?;
                let mut earlier = table.direct_from(a).filter(|&(b, _)| b < a);
                earlier.try_for_each(|(b, distance)| emit(portals[a], portals[b], distance))?;
            }
        }
        Ok(())
    }

    /// About the most memory that [`retrace`](Self::retrace) takes. A clear room takes next to none.
    pub(super) fn retrace_bytes(&self) -> usize {
        let winding = self.rooms.iter().filter(|room| !room.is_clear);
        let cells = winding.map(|room| room.cells).max().unwrap_or(0);
        // A node and its slots for A*, and then a cell for BFS.
        24 * cells.min(STRAIGHT_EXPANSIONS as usize) + size_of::<Cell>() * cells
    }

    /// Appends the cells after `from`, up to `to`, of a shortest way across their room.
    pub(super) fn retrace(
        &self,
        maze: &Maze,
        from: Cell,
        to: Cell,
        cells: &mut Vec<Cell>,
    ) -> Result<(), Reason> {
        let (inside, target) = (Inside { maze, inner: &self.inner }, maze.position(to));
        let query = || Query::new(&inside, from).goal(|&cell| cell == to);
        // A* goes nearly straight through most rooms. In one that winds, BFS is smaller and quicker.
        let mut straight = query().heuristic(|&cell| maze.position(cell).manhattan(target)).astar();
        let outcome = straight
            .advance(STRAIGHT_EXPANSIONS)
            .transpose()
            .unwrap_or_else(|| query().dense(self.inner.len(), |cell| cell.index()).bfs().run());
        let outcome = outcome.expect("steps are never negative");
        if let Verdict::GaveUp(gave_up) = outcome.verdict {
            return Err(gave_up.reason);
        }
        cells.extend(&outcome.path().expect("a room is connected")[1..]);
        Ok(())
    }
}

/// The distances between the portals of one room, by their numbers.
#[derive(Default)]
struct Table {
    count: usize,
    distances: Vec<i32>,
    /// Room for [`direct_from`](Self::direct_from) to work in.
    left: Vec<i32>,
}

impl Table {
    fn reset(&mut self, count: usize, meter: &mut Meter) -> Result<(), Reason> {
        self.count = count;
        self.distances.clear();
        meter.reserve(&mut self.distances, count * count)?;
        self.distances.resize(count * count, 0);
        Ok(())
    }

    #[inline]
    fn set(&mut self, a: usize, b: usize, distance: u32) {
        self.distances[a * self.count + b] = distance as i32;
        self.distances[b * self.count + a] = distance as i32;
    }

    /// The portals that no shortest way from `a` reaches through another, with their distances.
    fn direct_from(&mut self, a: usize) -> impl Iterator<Item = (usize, u32)> {
        const DONE: i32 = i32::MAX;
        let Self { count, distances, left } = self;
        let from = |portal: usize| &distances[portal * *count..][..*count];
        left.clear();
        left.extend_from_slice(from(a));
        left[a] = DONE;
        // The nearest portal that is left is direct, and all that lie beyond it are not.
        std::iter::from_fn(move || {
            let nearest = left.iter().copied().min().filter(|&nearest| nearest != DONE)?;
            let b = left.iter().position(|&distance| distance == nearest)?;
            for (distance, onward) in left.iter_mut().zip(from(b)) {
                *distance = if nearest + onward == *distance { DONE } else { *distance };
            }
            Some((b, nearest as u32))
        })
    }
}

/// The steps that stay within a room.
struct Inside<'r> {
    maze: &'r Maze,
    inner: &'r [u8],
}

impl Inside<'_> {
    /// Enters each portal's distances to those before it, for as long as that is quicker than a
    /// flood. It tells the first portal that is left.
    fn measure_without_floods(
        &self,
        room: &Room,
        table: &mut Table,
        limits: &Limits,
        on_work: OnWork,
    ) -> Result<usize, Reason> {
        let (maze, portals, count) = (self.maze, &room.portals, room.portals.len());
        if room.is_clear {
            for (a, b) in (1..count).flat_map(|a| (0..a).map(move |b| (a, b))) {
                table.set(a, b, maze.position(portals[a]).manhattan(maze.position(portals[b])));
            }
            return Ok(count);
        }
        if !room.suits_transform() {
            return Ok(1);
        }
        let mut transform = DistanceTransform::new(maze, count, limits);
        let (ways, in_band) =
            (&self.inner[room.band.clone()], |at: Cell| Cell(at.0 - room.band.start as u32));
        for first in (1..count).step_by(LANES) {
            limits.check()?;
            if !transform.measure(
                ways,
                portals[first..].iter().map(|&portal| [in_band(portal)]),
                on_work,
            ) {
                return Ok(first);
            }
            for (lane, a) in (0..LANES).zip(first..count) {
                let distance =
                    |to| transform.distance(lane, in_band(to)).expect("a room is connected");
                (0..a).for_each(|b| table.set(a, b, distance(portals[b])));
            }
        }
        Ok(count)
    }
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
