//! Graph contraction: a maze as a graph of its starts, keys, exits and forks.
//!
//! | Step | Module | Result |
//! |---|---|---|
//! | Fill dead ends | `links` | The ways out of each cell that a shortest walk may use |
//! | Find rooms | `rooms` | Open regions with no door inside, and their portals |
//! | Follow corridors | `links` | An edge for each, with its length and the keys of its doors |
//! | Cross rooms | `crossings` | Edges between portals, with their distances |
//!
//! The first two take linear time and make a [`Draft`], which tells whether the rest would pay.

mod crossings;
mod links;
mod rooms;

use links::Links;
use petgraph::{
    graph::{DiGraph, Edge, NodeIndex},
    visit::EdgeRef,
};
use rooms::{FORKS_A_PORTAL, Rooms};
use search_core::{Limits, Reason};

use super::{OnWork, ways::bit};
use crate::{
    Cell, Direction, Goal, KeySet, Maze,
    resources::{charge, table},
    space::{MazeGraph, Node},
};

/// A contraction is worth having if it has this many times fewer nodes than the maze has cells.
const SHRINKAGE: usize = 4;
const NODE_BYTES: usize = size_of::<petgraph::graph::Node<Place>>();
const EDGE_BYTES: usize = size_of::<Edge<Passage>>();
/// A node slows the search about as much as a flood of this many cells.
const CELLS_A_NODE: usize = 256;
/// Below this many cell visits, kept to between 4 and 12 floods, it is not worth looking for a
/// cheaper way to measure the rooms.
const SMALL_PRICE: usize = 1 << 19;

/// A node of a [`Contraction`]: a start, a key, an exit, a fork, or the edge of an open room.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// Where it is.
    pub cell: Cell,
    /// The keys that lie there, less those that open no passage and that the goal does not ask for.
    pub keys: KeySet,
}

/// An edge of a [`Contraction`]. Each has a twin that leads back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Passage {
    /// Its steps.
    pub length: u32,
    /// The keys of all its doors.
    pub needs: KeySet,
    /// The first step of a corridor, or `None` for the way across a room.
    first_step: Option<Direction>,
}

/// A maze with its dead ends filled, each corridor made one edge, and each open room replaced by
/// the distances across it. It is a [`MazeGraph`] with the same shortest walks as the maze itself.
#[derive(Debug)]
pub struct Contraction<'m> {
    /// Nodes are in the order of their cells.
    graph: DiGraph<Place, Passage>,
    links: Links<'m>,
    rooms: Option<Rooms>,
}

/// The first, linear-time half of a contraction, which tells what the rest would cost and gain.
pub(crate) struct Draft<'m> {
    links: Links<'m>,
    rooms: Option<Rooms>,
    node_count: usize,
}

impl<'m> Draft<'m> {
    /// A draft that contracts corridors only.
    pub(crate) fn new(maze: &'m Maze) -> Self {
        let links = Links::new(maze);
        Self { node_count: links.junction_count(), links, rooms: None }
    }

    /// The nodes that the graph would have.
    pub(crate) fn node_count(&self) -> usize {
        self.node_count
    }

    /// Whether the graph would be much smaller than the maze.
    pub(crate) fn shrinks(&self) -> bool {
        self.node_count * SHRINKAGE <= self.links.maze.cell_count()
    }

    /// Whether there are enough forks, for the keys and `doors`, that rooms are worth looking for.
    pub(crate) fn may_have_rooms(&self, doors: usize) -> bool {
        let maze = self.links.maze;
        let landmarks = maze.keys().len() + maze.exits().len() + maze.starts().len();
        self.node_count > FORKS_A_PORTAL * (doors + landmarks)
    }

    /// Contracts open rooms as well, in whichever way is cheaper, unless `limits` come first.
    pub(crate) fn with_rooms(self, limits: &Limits) -> Self {
        let effort = |draft: &Self| draft.price() + CELLS_A_NODE * draft.node_count;
        let mut draft = self.with_rooms_ending(false, limits);
        let (whole, cells) = (effort(&draft), draft.links.maze.cell_count());
        if draft.price() > SMALL_PRICE.clamp(4 * cells, 12 * cells) {
            let (rooms, node_count) = (draft.rooms.take(), draft.node_count);
            draft = draft.with_rooms_ending(true, limits);
            if draft.rooms.is_none() || effort(&draft) > whole {
                (draft.rooms, draft.node_count) = (rooms, node_count);
            }
        }
        draft
    }

    /// Contracts open rooms that end at doors and, if `at_doorways`, at gaps one cell wide.
    pub(crate) fn with_rooms_ending(self, at_doorways: bool, limits: &Limits) -> Self {
        let Ok(rooms) = Rooms::find(&self.links, at_doorways, limits) else { return self };
        Self { node_count: rooms.node_count(), rooms: Some(rooms), ..self }
    }

    /// About how many cells [`build`](Self::build) has to flood.
    pub(crate) fn price(&self) -> usize {
        self.rooms.as_ref().map_or(0, Rooms::price)
    }

    pub(crate) fn build(self, limits: &Limits) -> Result<Contraction<'m>, Reason> {
        self.build_reporting(limits, &mut |_| limits.check())
    }

    /// Builds the graph. The rooms may take far more work than their [price](Self::price).
    pub(crate) fn build_reporting(
        self,
        limits: &Limits,
        on_work: OnWork,
    ) -> Result<Contraction<'m>, Reason> {
        let Self { mut links, rooms, node_count } = self;
        let (maze, mut meter) = (links.maze, limits.meter());
        charge(node_count * (NODE_BYTES + 2 * size_of::<Cell>()), &mut meter)?;
        rooms.iter().for_each(|rooms| rooms.hollow_out(&mut links));
        let cells = links.junctions();
        let node = |cell| NodeIndex::new(cells.partition_point(|&other| other < cell));
        let inner = |cell| rooms.as_ref().map_or(0, |rooms| rooms.inner_ways(cell));
        let mut unfollowed = table(cells.iter().map(|&c| links.ways(c) & !inner(c)), &mut meter)?;
        let corridor_ends: usize = unfollowed.iter().map(|ways| ways.count_ones() as usize).sum();
        charge(corridor_ends * EDGE_BYTES, &mut meter)?;
        let mut graph = DiGraph::with_capacity(cells.len(), corridor_ends);
        for &cell in &cells {
            graph.add_node(Place { cell, keys: KeySet::EMPTY });
        }

        let mut useful = if maze.goal() == Goal::Keys { KeySet::ALL } else { KeySet::EMPTY };
        for (from, &cell) in graph.node_indices().zip(&cells) {
            if from.index() % 1024 == 1023 {
                limits.check()?;
            }
            for way in Direction::ALL {
                if unfollowed[from.index()] & bit(way) == 0 {
                    continue;
                }
                let corridor = links.follow(cell, way, |_| ());
                let (to, length, needs) = (node(corridor.end), corridor.length, corridor.needs);
                unfollowed[to.index()] &= !bit(corridor.way_back);
                if from != to {
                    graph.add_edge(from, to, Passage { length, needs, first_step: Some(way) });
                    let first_step = Some(corridor.way_back);
                    graph.add_edge(to, from, Passage { length, needs, first_step });
                    useful |= needs;
                }
            }
        }
        if let Some(rooms) = &rooms {
            rooms.crossings(maze, limits, on_work, |a, b, length| {
                if graph.capacity().1 < graph.edge_count() + 2 {
                    let more = graph.edge_count() / 2 + 64;
                    charge(more * EDGE_BYTES, &mut meter)?;
                    graph.reserve_exact_edges(more);
                }
                let passage = Passage { length, needs: KeySet::EMPTY, first_step: None };
                let (a, b) = (node(a), node(b));
                graph.add_edge(a, b, passage);
                graph.add_edge(b, a, passage);
                Ok(())
            })?;
        }
        for key in maze.keys().iter().filter(|key| useful.contains(key.slot)) {
            graph[node(key.cell)].keys |= key.slot.into();
        }
        Ok(Contraction { graph, links, rooms })
    }
}

impl<'m> Contraction<'m> {
    /// Contracts `maze`. An open room takes one flood for each of its keys and ways out.
    ///
    /// # Errors
    /// If `limits` end those floods.
    pub fn new(maze: &'m Maze, limits: &Limits) -> Result<Self, Reason> {
        Draft::new(maze).with_rooms(limits).build(limits)
    }

    /// Its memory, with that for retracing a walk across it if the solver `keeps_walk`.
    pub(crate) fn bytes(&self, keeps_walk: bool) -> usize {
        let (nodes, edges) = self.graph.capacity();
        let retraced = self.rooms.as_ref().filter(|_| keeps_walk);
        nodes * NODE_BYTES + edges * EDGE_BYTES + retraced.map_or(0, Rooms::retrace_bytes)
    }

    /// The graph. Node `i` is [`Node`] `i`.
    pub fn graph(&self) -> &DiGraph<Place, Passage> {
        &self.graph
    }

    #[inline(always)]
    pub(crate) fn passages_from(&self, node: Node) -> impl Iterator<Item = (Node, &Passage)> {
        let edges = self.graph.edges(NodeIndex::new(node.index()));
        edges.map(|edge| (Node(edge.target().index() as u32), edge.weight()))
    }
}

impl MazeGraph for Contraction<'_> {
    type Length = u32;

    #[inline]
    fn maze(&self) -> &Maze {
        self.links.maze
    }

    #[inline]
    fn node_count(&self) -> usize {
        self.graph.node_count()
    }

    #[inline]
    fn cell(&self, node: Node) -> Cell {
        self.graph.raw_nodes()[node.index()].weight.cell
    }

    fn node(&self, cell: Cell) -> Node {
        Node(self.graph.raw_nodes().partition_point(|node| node.weight.cell < cell) as u32)
    }

    #[inline]
    fn keys_at(&self, node: Node) -> KeySet {
        self.graph.raw_nodes()[node.index()].weight.keys
    }

    #[inline(always)]
    fn passages(&self, node: Node, keys: KeySet, mut emit: impl FnMut(Node, u32)) {
        for (to, passage) in self.passages_from(node) {
            if keys.contains_all(passage.needs) {
                emit(to, passage.length);
            }
        }
    }

    fn retrace(
        &self,
        from: Node,
        to: Node,
        keys: KeySet,
        cells: &mut Vec<Cell>,
    ) -> Result<(), Reason> {
        let open =
            self.passages_from(from).filter(|&(end, p)| end == to && keys.contains_all(p.needs));
        let (_, passage) = open.min_by_key(|(_, p)| p.length).expect("a passage joins the nodes");
        match (passage.first_step, &self.rooms) {
            (Some(way), _) => _ = self.links.follow(self.cell(from), way, |cell| cells.push(cell)),
            (None, Some(rooms)) => {
                rooms.retrace(self.maze(), self.cell(from), self.cell(to), cells)?;
            }
            (None, None) => unreachable!("only a room has a passage that is no corridor"),
        }
        Ok(())
    }
}
