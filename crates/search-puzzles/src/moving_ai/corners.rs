//! The graph of the cells at which a shortest way can have to bend round an obstacle.
//!
//! This is the simple subgoal graph of Uras, Koenig and Hernández. Two corners are joined if every
//! shortest way between them on an empty map is open, and passes no other corner.

use search_core::{Limits, Meter, Reason, StateSpace};

use super::{
    Map, Point,
    octile::{STRAIGHT_WAYS, Scale, Span, WAYS, flanks},
};

const NO_CORNER: u32 = u32::MAX;

/// Whether a cell with these `open` ways is diagonal to an obstacle that it can pass on both sides.
fn is_corner(open: u8) -> bool {
    let (straight, diagonal) = (open & 15, open >> STRAIGHT_WAYS);
    straight & (straight >> 1 | straight << 3) & !diagonal != 0
}

/// A map's corners. A state is a corner's number.
pub(super) struct Corners {
    points: Vec<Point>,
    /// By cell, its corner's number.
    numbers: Vec<u32>,
    /// By cell and straight way, the moves to the next corner or else to the last open cell.
    clearances: Vec<[u16; STRAIGHT_WAYS]>,
    /// Where each corner's edges start, and where the last one's end.
    firsts: Vec<usize>,
    edges: Vec<(u32, Span)>,
    /// By corner, the first of those that can be reached from it.
    regions: Vec<u32>,
    meter: Meter,
}

impl Corners {
    /// The expansions that take about as long as building those of `map`.
    pub(super) fn price(map: &Map) -> u64 {
        (map.open().len() / 16 + map.open().iter().filter(|&&open| is_corner(open)).count()) as u64
    }

    pub(super) fn build(map: &Map, limits: &Limits) -> Result<Self, Reason> {
        let mut corners = Self {
            points: Vec::new(),
            numbers: Vec::new(),
            clearances: Vec::new(),
            firsts: Vec::new(),
            edges: Vec::new(),
            regions: Vec::new(),
            meter: limits.meter(),
        };
        corners.number(map)?;
        corners.measure_clearances(map, limits)?;
        corners.join(map, limits)?;
        corners.find_regions()?;
        Ok(corners)
    }

    fn number(&mut self, map: &Map) -> Result<(), Reason> {
        self.meter.reserve(&mut self.numbers, map.open().len())?;
        self.numbers.resize(map.open().len(), NO_CORNER);
        for (cell, _) in map.open().iter().enumerate().filter(|&(_, &open)| is_corner(open)) {
            self.meter.reserve(&mut self.points, 1)?;
            self.numbers[cell] = self.points.len() as u32;
            self.points.push(map.point(cell as u32));
        }
        Ok(())
    }

    fn measure_clearances(&mut self, map: &Map, limits: &Limits) -> Result<(), Reason> {
        self.meter.reserve(&mut self.clearances, map.open().len())?;
        self.clearances.resize(map.open().len(), [0; STRAIGHT_WAYS]);
        let mut measure = |cell: u32, ways: [usize; 2]| {
            for way in ways.into_iter().filter(|&way| map.allows(cell, way)) {
                let next = map.ahead(cell, way, 1) as usize;
                let beyond =
                    if self.numbers[next] == NO_CORNER { self.clearances[next][way] } else { 0 };
                self.clearances[cell as usize][way] = beyond + 1;
            }
        };
        // Up and left depend on earlier cells, right and down on later ones.
        let cells = 0..map.open().len() as u32;
        cells.clone().for_each(|cell| measure(cell, [0, 3]));
        limits.check()?;
        cells.rev().for_each(|cell| measure(cell, [1, 2]));
        Ok(())
    }

    fn join(&mut self, map: &Map, limits: &Limits) -> Result<(), Reason> {
        self.meter.reserve(&mut self.firsts, self.points.len() + 1)?;
        self.firsts.push(0);
        let mut edges = Vec::new();
        for corner in 0..self.len() {
            if corner % 1024 == 0 {
                limits.check()?;
            }
            self.find_edges(map, self.points[corner], &mut edges);
            self.meter.reserve(&mut self.edges, edges.len())?;
            self.edges.append(&mut edges);
            self.firsts.push(self.edges.len());
        }
        Ok(())
    }

    /// Union-find, in which a corner's parent is never a later one.
    fn find_regions(&mut self) -> Result<(), Reason> {
        let Self { firsts, edges, regions, meter, .. } = self;
        meter.reserve(regions, firsts.len() - 1)?;
        regions.extend(0..firsts.len() as u32 - 1);
        for (corner, &[first, end]) in (0..).zip(firsts.array_windows()) {
            for &(other, _) in &edges[first..end] {
                let [a, b] = [corner, other].map(|mut at: u32| {
                    while regions[at as usize] != at {
                        regions[at as usize] = regions[regions[at as usize] as usize];
                        at = regions[at as usize];
                    }
                    at
                });
                regions[a.max(b) as usize] = a.min(b);
            }
        }
        (0..regions.len()).for_each(|corner| regions[corner] = regions[regions[corner] as usize]);
        Ok(())
    }

    /// One corner of each part of the map that no way leads out of.
    pub(super) fn regions(&self) -> impl Iterator<Item = u32> {
        (0..)
            .zip(&self.regions)
            .filter(|(corner, first)| corner == *first)
            .map(|(corner, _)| corner)
    }

    pub(super) fn len(&self) -> usize {
        self.points.len()
    }

    /// Appends the edges from `point`, which need not be a corner.
    fn find_edges(&self, map: &Map, point: Point, edges: &mut Vec<(u32, Span)>) {
        let mut join = |cell: u32| match self.numbers[cell as usize] {
            NO_CORNER => false,
            corner => {
                edges.push((corner, point.span_to(self.points[corner as usize])));
                true
            }
        };
        let origin = map.cell(point);
        // The moves that are free of corners and obstacles, if there are at most `most`.
        let reach = |cell: u32, way: usize, most: u16, join: &mut dyn FnMut(u32) -> bool| match self
            .clearances[cell as usize][way]
        {
            0 => 0,
            moves if moves > most => most,
            moves => moves - u16::from(join(map.ahead(cell, way, moves))),
        };
        let straight: [u16; STRAIGHT_WAYS] =
            std::array::from_fn(|way| reach(origin, way, u16::MAX, &mut join));
        for diagonal in STRAIGHT_WAYS..WAYS.len() {
            // Each row of the octant sees no farther than the one before it.
            let (mut cell, mut sides) = (origin, flanks(diagonal).map(|way| (way, straight[way])));
            while map.allows(cell, diagonal) {
                cell = map.ahead(cell, diagonal, 1);
                if join(cell) {
                    break;
                }
                for (way, most) in &mut sides {
                    *most = reach(cell, *way, *most, &mut join);
                }
            }
        }
    }

    /// The graph with `start` and `goal` joined to it, if a way through corners joins the two.
    pub(super) fn trip(&self, map: &Map, start: Point, goal: Point) -> Option<Trip<'_>> {
        let (mut entries, mut exits) = (Vec::with_capacity(32), Vec::with_capacity(32));
        self.find_edges(map, start, &mut entries);
        self.find_edges(map, goal, &mut exits);
        exits.sort_unstable_by_key(|&(corner, _)| corner);
        let region = |edges: &[(u32, Span)]| Some(self.regions[edges.first()?.0 as usize]);
        let joined = region(&entries)? == region(&exits)?;
        joined.then_some(Trip { corners: self, ends: [start, goal], entries, exits })
    }
}

#[inline(always)]
fn follow(edges: &[(u32, Span)], mut emit: impl FnMut((), u32, u64)) {
    edges.iter().for_each(|&(corner, span)| emit((), corner, Scale::FINE.cost(span)));
}

impl StateSpace for Corners {
    type State = u32;
    type Move = ();
    type Cost = u64;

    #[inline(always)]
    fn successors(&self, &corner: &u32, emit: impl FnMut((), u32, u64)) {
        follow(&self.edges[self.firsts[corner as usize]..self.firsts[corner as usize + 1]], emit);
    }
}

/// The corners, and after them two more states: a query's start and its goal.
pub(super) struct Trip<'c> {
    corners: &'c Corners,
    ends: [Point; 2],
    entries: Vec<(u32, Span)>,
    /// Sorted by corner.
    pub(super) exits: Vec<(u32, Span)>,
}

impl Trip<'_> {
    pub(super) fn start(&self) -> u32 {
        self.corners.len() as u32
    }

    pub(super) fn goal(&self) -> u32 {
        self.start() + 1
    }

    #[inline(always)]
    pub(super) fn point(&self, state: u32) -> Point {
        let end = || self.ends[(state - self.start()) as usize];
        self.corners.points.get(state as usize).copied().unwrap_or_else(end)
    }
}

impl StateSpace for Trip<'_> {
    type State = u32;
    type Move = ();
    type Cost = u64;

    #[inline(always)]
    fn successors(&self, &state: &u32, mut emit: impl FnMut((), u32, u64)) {
        if state >= self.start() {
            return follow(&self.entries, emit);
        }
        self.corners.successors(&state, &mut emit);
        if let Ok(exit) = self.exits.binary_search_by_key(&state, |&(corner, _)| corner) {
            emit((), self.goal(), Scale::FINE.cost(self.exits[exit].1));
        }
    }
}
