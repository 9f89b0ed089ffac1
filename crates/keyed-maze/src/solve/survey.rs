//! Looking at a terrain as a whole, without regard to the order in which keys are found.

use search_core::{
    Limits, Meter, Query, Reason, Search, StateSpace, Verdict, algorithm::Algorithm,
};

use super::{
    regions::Regions,
    rows::{Lanes, Rows},
    space::{Contraction, Floor, Spot, Terrain},
    tables::{charge, table},
    transform::{LANES, Transform, UNREACHED},
    ways::{bit, cells_where, doorless_ways, ways_where},
};
use crate::{Direction, Gate, KeySet};

/// The distance to a spot that cannot be reached. Two of them add up without overflow.
pub(super) const FAR: u32 = 1 << 29;

/// The two ends of a passage, and the keys that it takes.
pub(crate) type Door = ([u32; 2], KeySet);

/// What the solver's own terrains can do besides being walked.
pub(super) trait Survey: Terrain + Sized {
    /// What an answer calls a search on this terrain.
    const SEARCHED: &'static str;
    /// A flood visits about this many spots in the time that A* takes for one expansion.
    const FLOODED_AN_EXPANSION: usize;

    /// The regions that passages without a door make, and each other passage once, with the keys
    /// that it takes to go there and back.
    fn regions_and_doors(&self, meter: &mut Meter) -> Result<(Regions, Vec<Door>), Reason>;

    /// The terrain as a contraction, if it is one.
    fn contracted(&self) -> Option<&Contraction<'_>> {
        None
    }

    /// The quickest search that visits spots by their distance.
    fn flood<'t>(
        query: Query<Fixed<'t, Self>>,
        spots: usize,
    ) -> Search<impl Algorithm<State = Spot, Cost = u32>>;

    /// The distance of each spot from the nearest of `sources`, for someone who holds `keys`.
    fn distances(
        &self,
        sources: impl IntoIterator<Item = Spot>,
        keys: KeySet,
        limits: &Limits,
    ) -> Result<Vec<u32>, Reason> {
        let mut distances = vec![FAR; self.spot_count()];
        let query = Query::from_starts(Fixed { terrain: self, keys }, sources);
        let flood = Self::flood(query.keep_path(false).limits(limits.clone()), distances.len());
        run_flood(flood, |spot: &Spot, distance| distances[spot.index()] = distance)?;
        Ok(distances)
    }

    /// The same for each of many `sources`, if there is a quicker way than a flood for each.
    fn distances_at_once(
        &self,
        sources: &[Vec<Spot>],
        keys: KeySet,
        limits: &Limits,
    ) -> Option<Vec<Vec<u32>>>;
}

/// Runs a search that is there for what `visit` sees.
#[inline]
pub(super) fn run_flood<S>(
    mut flood: Search<impl Algorithm<State = S, Cost = u32>>,
    mut visit: impl FnMut(&S, u32),
) -> Result<(), Reason> {
    match flood.run_observed(&mut visit).expect("lengths are never negative").verdict {
        Verdict::GaveUp(gave_up) => Err(gave_up.reason),
        Verdict::Found(_) | Verdict::NoPath => Ok(()),
    }
}

/// A terrain as seen with keys that never change.
pub(super) struct Fixed<'t, T> {
    pub(super) terrain: &'t T,
    pub(super) keys: KeySet,
}

impl<T: Terrain> StateSpace for Fixed<'_, T> {
    type State = Spot;
    type Move = ();
    type Cost = T::Length;

    #[inline(always)]
    fn successors(&self, &spot: &Spot, mut emit: impl FnMut((), Spot, T::Length)) {
        self.terrain.passages(
            spot,
            self.keys,
            #[inline(always)]
            |to, length| emit((), to, length),
        );
    }
}

impl Survey for Floor<'_> {
    const SEARCHED: &'static str = "cells";
    const FLOODED_AN_EXPANSION: usize = 10;

    fn regions_and_doors(&self, meter: &mut Meter) -> Result<(Regions, Vec<Door>), Reason> {
        charge(2 * self.spot_count(), meter)?;
        let (maze, mut doorless) = (self.maze(), doorless_ways(self.maze()));
        let mut locked = ways_where(maze, |gate| gate != Gate::WALL);
        locked.iter_mut().zip(&doorless).for_each(|(locked, doorless)| *locked ^= doorless);
        let mut doors = Vec::new();
        for way in [Direction::Up, Direction::Left] {
            let cells = cells_where(&locked, |ways| ways & bit(way) != 0);
            meter.reserve(&mut doors, cells.len())?;
            doors.extend(cells.into_iter().map(|cell| {
                let keys = needs(maze.gate(cell, way)) | needs(maze.tile(cell));
                ([cell.0, maze.step(cell, way).0], keys)
            }));
        }
        // A solid cell joins the run before it, so that walls make no regions of their own.
        for (ways, &tile) in doorless.iter_mut().zip(maze.tiles()).skip(1) {
            *ways |= if tile == Gate::WALL { bit(Direction::Left) } else { 0 };
        }
        Ok((Regions::of_grid(&doorless, maze.columns() as usize, meter)?, doors))
    }

    fn flood<'t>(
        query: Query<Fixed<'t, Self>>,
        spots: usize,
    ) -> Search<impl Algorithm<State = Spot, Cost = u32>> {
        query.dense(spots, |spot| spot.index()).bfs()
    }

    fn distances_at_once(
        &self,
        sources: &[Vec<Spot>],
        keys: KeySet,
        limits: &Limits,
    ) -> Option<Vec<Vec<u32>>> {
        let maze = Some(self.maze()).filter(|maze| Transform::suits(maze, sources.len()))?;
        let (gates, mut meter) = (maze.gates().iter(), limits.meter());
        let ways = table(gates.map(|&gates| keys.open_ways(gates)), &mut meter).ok()?;
        let mut transform = Transform::new(maze, &ways, sources.len(), limits);
        let mut distances = Vec::with_capacity(sources.len());
        for sources in sources.chunks(LANES) {
            limits.check().ok()?;
            let cells = sources.iter().map(|spots| spots.iter().map(|&spot| self.cell(spot)));
            transform.measure(cells).then_some(())?;
            distances.extend((0..sources.len()).map(|lane| {
                maze.cells().map(|cell| transform.distance(lane, cell).unwrap_or(FAR)).collect()
            }));
        }
        Some(distances)
    }
}

impl Survey for Contraction<'_> {
    const SEARCHED: &'static str = "contracted";
    const FLOODED_AN_EXPANSION: usize = 2;

    fn contracted(&self) -> Option<&Contraction<'_>> {
        Some(self)
    }

    fn regions_and_doors(&self, meter: &mut Meter) -> Result<(Regions, Vec<Door>), Reason> {
        let edges = self.graph().raw_edges().iter().filter(|edge| edge.source() < edge.target());
        let passages =
            edges.map(|e| ([e.source(), e.target()].map(|end| end.index() as u32), e.weight.needs));
        let doorless =
            passages.clone().filter(|(_, keys)| keys.is_empty()).map(|(ends, _)| ends.into());
        let mut doors = Vec::new();
        for door in passages.filter(|(_, keys)| !keys.is_empty()) {
            meter.reserve(&mut doors, 1)?;
            doors.push(door);
        }
        Ok((Regions::new(self.spot_count(), doorless, meter)?, doors))
    }

    fn flood<'t>(
        query: Query<Fixed<'t, Self>>,
        spots: usize,
    ) -> Search<impl Algorithm<State = Spot, Cost = u32>> {
        query.dense(spots, |spot| spot.index()).dijkstra()
    }

    fn distances_at_once(
        &self,
        sources: &[Vec<Spot>],
        keys: KeySet,
        limits: &Limits,
    ) -> Option<Vec<Vec<u32>>> {
        // No distance is as great as the number of cells.
        if sources.len() == 1 || self.maze().cell_count() > UNREACHED as usize {
            return None;
        }
        let mut meter = limits.meter();
        charge(Rows::bytes(self.spot_count(), sources.len()), &mut meter).ok()?;
        let mut rows = Rows::new(self.spot_count(), sources.len());
        for (lane, spots) in sources.iter().enumerate() {
            spots.iter().for_each(|&spot| rows.end_at(spot, lane));
        }
        rows.settle(self.graph(), Lanes::Targets { keys }, limits).ok()?;
        let distance = |node, lane| match rows.get(Spot(node), lane) {
            UNREACHED => FAR,
            steps => steps as u32,
        };
        let from = |lane| (0..self.spot_count() as u32).map(|node| distance(node, lane)).collect();
        Some((0..sources.len()).map(from).collect())
    }
}

/// The key of a gate that is a door.
#[inline(always)]
pub(super) fn needs(gate: Gate) -> KeySet {
    gate.slot().map_or(KeySet::EMPTY, KeySet::from)
}
