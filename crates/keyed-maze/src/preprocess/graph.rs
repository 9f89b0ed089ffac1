//! Either graph of a maze behind one type, and what is measured on it with the keys held fixed.

use search_core::{
    Limits, Meter, Query, Reason, Search, StateSpace, StepCost, Unit, Verdict, algorithm::Algorithm,
};

use super::{
    distance_rows::{DistanceRows, LaneMeaning},
    distance_transform::{DistanceTransform, LANES, UNREACHED},
    regions::Regions,
    ways::{bit, cells_where, doorless_ways, ways_where},
};
use crate::{
    Cell, Direction, Gate, KeySet, Maze,
    resources::{charge, table},
    space::{CellGraph, Contraction, MazeGraph, Node},
};

/// The distance to a node that cannot be reached. Two of them add up without overflow.
pub(crate) const FAR: u32 = 1 << 29;
/// A flood visits about this many cells in the time that A* takes for one expansion.
pub(crate) const CELLS_AN_EXPANSION: usize = 10;

/// The sources that a flood takes in with one expansion.
const BATCH: usize = 16;

/// The two ends of a passage, and the keys that it takes.
type Door = ([u32; 2], KeySet);

/// The graph that the default strategy works on. With one type for both, the heuristics and the
/// A* loop are compiled once.
#[derive(Clone, Copy)]
pub(crate) enum AnyGraph<'g> {
    Cells(&'g CellGraph<'g>),
    Contracted(&'g Contraction<'g>),
}

/// Evaluates `$body` with `$graph` bound to whichever graph `$any` holds.
macro_rules! either {
    ($any:expr, $graph:ident => $body:expr) => {
        match *$any {
            AnyGraph::Cells($graph) => $body,
            AnyGraph::Contracted($graph) => $body,
        }
    };
}

impl MazeGraph for AnyGraph<'_> {
    type Length = u32;

    #[inline]
    fn maze(&self) -> &Maze {
        either!(self, graph => graph.maze())
    }

    #[inline]
    fn node_count(&self) -> usize {
        either!(self, graph => graph.node_count())
    }

    #[inline]
    fn cell(&self, node: Node) -> Cell {
        either!(self, graph => graph.cell(node))
    }

    #[inline]
    fn node(&self, cell: Cell) -> Node {
        either!(self, graph => graph.node(cell))
    }

    #[inline(always)]
    fn keys_at(&self, node: Node) -> KeySet {
        either!(self, graph => graph.keys_at(node))
    }

    #[inline(always)]
    fn passages(&self, node: Node, keys: KeySet, mut emit: impl FnMut(Node, u32)) {
        either!(self, graph => graph.passages(node, keys, |to, length| emit(to, length.total())));
    }

    fn retrace(
        &self,
        from: Node,
        to: Node,
        keys: KeySet,
        cells: &mut Vec<Cell>,
    ) -> Result<(), Reason> {
        either!(self, graph => graph.retrace(from, to, keys, cells))
    }
}

impl AnyGraph<'_> {
    /// The price of one flood.
    pub(crate) fn flood_price(self) -> usize {
        match self {
            Self::Cells(graph) => graph.node_count() / CELLS_AN_EXPANSION,
            Self::Contracted(graph) => graph.node_count() / 2,
        }
    }

    /// As [`passages`](MazeGraph::passages), with the keys that each takes.
    #[inline]
    pub(crate) fn doors_and_passages(
        self,
        node: Node,
        keys: KeySet,
        mut emit: impl FnMut(Node, u32, KeySet),
    ) {
        match self {
            Self::Cells(graph) => {
                let ways = graph.maze().neighbours(graph.cell(node));
                for (to, gate) in ways.filter(|way| keys.opens(way.1)) {
                    emit(graph.node(to), 1, needs(gate));
                }
            }
            Self::Contracted(graph) => {
                for (to, passage) in
                    graph.passages_from(node).filter(|it| keys.contains_all(it.1.needs))
                {
                    emit(to, passage.length, passage.needs);
                }
            }
        }
    }

    /// The regions that passages without a door make, and each other passage once, with the keys
    /// that it takes to go there and back.
    pub(super) fn regions_and_doors(
        self,
        meter: &mut Meter,
    ) -> Result<(Regions, Vec<Door>), Reason> {
        match self {
            Self::Cells(graph) => regions_of_cells(graph, meter),
            Self::Contracted(graph) => regions_of_contraction(graph, meter),
        }
    }

    /// The distance of each node from the nearest of `sources`, for someone who holds `keys`.
    pub(crate) fn distances(
        self,
        sources: &[Node],
        keys: KeySet,
        limits: &Limits,
    ) -> Result<Vec<u32>, Reason> {
        let mut distances = vec![FAR; self.node_count()];
        let visit = |node: &Node, steps: u32| {
            if let Some(distance) = distances.get_mut(node.index()) {
                *distance = steps - 1;
            }
        };
        let (count, number) =
            (self.node_count() + sources.len().div_ceil(BATCH), |node: &Node| node.index());
        match self {
            Self::Cells(graph) => {
                let space = FromSources { inner: FixedKeys { graph, keys }, sources, step: Unit };
                run_flood(space.query(limits).dense(count, number).bfs(), visit)
            }
            Self::Contracted(graph) => {
                let space = FromSources { inner: FixedKeys { graph, keys }, sources, step: 1 };
                run_flood(space.query(limits).dense(count, number).dijkstra(), visit)
            }
        }?;
        Ok(distances)
    }

    /// The same for each of many `sources`, if there is a quicker way than a flood for each.
    pub(crate) fn distances_at_once(
        self,
        sources: &[Vec<Node>],
        keys: KeySet,
        limits: &Limits,
    ) -> Option<Vec<Vec<u32>>> {
        match self {
            Self::Cells(graph) => distances_by_transform(graph, sources, keys, limits),
            Self::Contracted(graph) => distances_by_rows(graph, sources, keys, limits),
        }
    }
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

/// A graph as seen with keys that never change.
struct FixedKeys<'t, T> {
    graph: &'t T,
    keys: KeySet,
}

impl<T: MazeGraph> StateSpace for FixedKeys<'_, T> {
    type State = Node;
    type Move = ();
    type Cost = T::Length;

    #[inline(always)]
    fn successors(&self, &node: &Node, mut emit: impl FnMut((), Node, T::Length)) {
        self.graph.passages(
            node,
            self.keys,
            #[inline(always)]
            |to, length| emit((), to, length),
        );
    }
}

/// A graph with an extra node for each batch of `sources`, one step before them. A search takes in
/// its starts all at once, but reads the clock between expansions, so millions of sources come in
/// this way.
struct FromSources<'s, T: MazeGraph> {
    inner: FixedKeys<'s, T>,
    sources: &'s [Node],
    step: T::Length,
}

impl<T: MazeGraph> FromSources<'_, T> {
    fn query(self, limits: &Limits) -> Query<Self> {
        let first = self.inner.graph.node_count();
        let batches = (first..first + self.sources.len().div_ceil(BATCH)).map(|n| Node(n as u32));
        Query::from_starts(self, batches).keep_path(false).limits(limits.clone())
    }
}

impl<T: MazeGraph> StateSpace for FromSources<'_, T> {
    type State = Node;
    type Move = ();
    type Cost = T::Length;

    #[inline(always)]
    fn successors(&self, node: &Node, mut emit: impl FnMut((), Node, T::Length)) {
        let Some(batch) = node.index().checked_sub(self.inner.graph.node_count()) else {
            return self.inner.successors(node, emit);
        };
        std::hint::cold_path();
        self.sources[batch * BATCH..]
            .iter()
            .take(BATCH)
            .for_each(|&source| emit((), source, self.step));
    }
}

fn regions_of_cells(graph: &CellGraph, meter: &mut Meter) -> Result<(Regions, Vec<Door>), Reason> {
    charge(2 * graph.node_count(), meter)?;
    let (maze, mut doorless) = (graph.maze(), doorless_ways(graph.maze()));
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

fn regions_of_contraction(
    contraction: &Contraction,
    meter: &mut Meter,
) -> Result<(Regions, Vec<Door>), Reason> {
    let edges = contraction.graph().raw_edges().iter().filter(|edge| edge.source() < edge.target());
    let passages =
        edges.map(|e| ([e.source(), e.target()].map(|end| end.index() as u32), e.weight.needs));
    let doorless =
        passages.clone().filter(|(_, keys)| keys.is_empty()).map(|(ends, _)| ends.into());
    let mut doors = Vec::new();
    for door in passages.filter(|(_, keys)| !keys.is_empty()) {
        meter.reserve(&mut doors, 1)?;
        doors.push(door);
    }
    Ok((Regions::new(contraction.node_count(), doorless, meter)?, doors))
}

fn distances_by_transform(
    graph: &CellGraph,
    sources: &[Vec<Node>],
    keys: KeySet,
    limits: &Limits,
) -> Option<Vec<Vec<u32>>> {
    let maze = Some(graph.maze())
        .filter(|maze| DistanceTransform::suits(maze.cell_count(), sources.len()))?;
    let (gates, mut meter) = (maze.gates().iter(), limits.meter());
    let ways = table(gates.map(|&gates| keys.open_ways(gates)), &mut meter).ok()?;
    let mut transform = DistanceTransform::new(maze, sources.len(), limits);
    let mut distances = Vec::with_capacity(sources.len());
    for sources in sources.chunks(LANES) {
        limits.check().ok()?;
        let cells = sources.iter().map(|nodes| nodes.iter().map(|&node| graph.cell(node)));
        transform.measure(&ways, cells, &mut |_| limits.check()).then_some(())?;
        for lane in 0..sources.len() {
            limits.check().ok()?;
            distances.push(
                maze.cells().map(|cell| transform.distance(lane, cell).unwrap_or(FAR)).collect(),
            );
        }
    }
    Some(distances)
}

fn distances_by_rows(
    contraction: &Contraction,
    sources: &[Vec<Node>],
    keys: KeySet,
    limits: &Limits,
) -> Option<Vec<Vec<u32>>> {
    // No distance is as great as the number of cells.
    if sources.len() == 1 || contraction.maze().cell_count() > UNREACHED as usize {
        return None;
    }
    let mut meter = limits.meter();
    charge(DistanceRows::bytes(contraction.node_count(), sources.len()), &mut meter).ok()?;
    let mut rows = DistanceRows::new(contraction.node_count(), sources.len());
    for (lane, nodes) in sources.iter().enumerate() {
        nodes.iter().for_each(|&node| rows.end_at(node, lane));
    }
    rows.settle(contraction.graph(), LaneMeaning::Targets { keys }, &mut |_| limits.check())
        .ok()?;
    let distance = |node, lane| match rows.get(Node(node), lane) {
        UNREACHED => FAR,
        steps => steps as u32,
    };
    let from =
        |lane| (0..contraction.node_count() as u32).map(|node| distance(node, lane)).collect();
    Some((0..sources.len()).map(from).collect())
}

/// The key of a gate that is a door.
#[inline(always)]
pub(crate) fn needs(gate: Gate) -> KeySet {
    gate.slot().map_or(KeySet::EMPTY, KeySet::from)
}
