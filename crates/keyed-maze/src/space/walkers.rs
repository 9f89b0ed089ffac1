//! The two formulations of a keyed maze: keys picked up on arrival, or by a move of their own.

use std::marker::PhantomData;

use search_core::{Query, StateSpace, Unit, ZeroOne};

use super::{MazeGraph, MazeState, Node, Solo};
use crate::{Goal, KeySet};

/// With more key sets than this, too few of a dense table's entries are ever used.
const MOST_NUMBERED_KEY_SETS: usize = 1 << 14;

/// A move of one walker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Move {
    /// Who moves.
    pub walker: usize,
    /// Where to. A walker who picks up keys stays where they are.
    pub to: Node,
}

/// The space in which walkers cross graph `T`, and pick up keys as they arrive.
///
/// ```
/// use keyed_maze::{MazeBuilder, space::{CellGraph, Solo, Walkers}};
///
/// let mut plan = MazeBuilder::new(1, 4)?;
/// plan.start((0, 1))?.key((0, 0), 1)?.door((0, 2), (0, 3), 1)?.exit((0, 3))?;
/// let maze = plan.build()?;
/// let floor = CellGraph::new(&maze);
/// let walkers = Walkers::<_, Solo>::new(&floor).expect("one walker, few keys");
/// assert_eq!(walkers.query().bfs().run()?.cost(), Some(4));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Walkers<'t, T, S> {
    graph: &'t T,
    wanted: KeySet,
    /// The nodes where a walk can end, sorted, or `None` if it can end anywhere.
    ends: Option<Vec<Node>>,
    /// The first of them, and the distance in numbers to the last: a test that is nearly enough.
    span: (u32, u32),
    encoding: PhantomData<S>,
}

impl<'t, T: MazeGraph, S: MazeState> Walkers<'t, T, S> {
    /// The space, if `S` [fits](MazeState::fits) the maze.
    pub fn new(graph: &'t T) -> Option<Self> {
        let maze = graph.maze();
        let (wanted, mut ends) = match maze.goal() {
            Goal::Keys => (maze.all_keys(), None),
            Goal::Exit => {
                let exits = maze.exits().iter().map(|&exit| graph.node(exit));
                (KeySet::EMPTY, Some(exits.collect::<Vec<_>>()))
            }
        };
        ends.iter_mut().for_each(|ends| ends.sort_unstable());
        let span = match ends.as_deref() {
            Some(ends @ [first, ..]) => (first.0, ends[ends.len() - 1].0 - first.0),
            _ => (0, u32::MAX),
        };
        S::fits(maze).then_some(Self { graph, wanted, ends, span, encoding: PhantomData })
    }

    /// The graph that is walked.
    pub fn graph(&self) -> &'t T {
        self.graph
    }

    /// The walkers on their starts, with the keys that lie there.
    pub fn start(&self) -> S {
        let starts = self.graph.maze().starts().iter();
        let nodes: Vec<_> = starts.map(|&start| self.graph.node(start)).collect();
        let keys = nodes.iter().fold(KeySet::EMPTY, |keys, &node| keys | self.graph.keys_at(node));
        S::new(&nodes, keys)
    }

    /// The question that the maze asks: the way from the start to the goal.
    pub fn query(&self) -> Query<&Self, impl FnMut(&S) -> bool + Copy> {
        Query::new(self, self.start()).goal(|state| self.is_goal(state))
    }

    /// Whether the maze's goal is met in `state`.
    #[inline(always)]
    pub fn is_goal(&self, state: &S) -> bool {
        let node = state.node(0);
        node.0.wrapping_sub(self.span.0) <= self.span.1
            && state.keys().contains_all(self.wanted)
            && self.ends.as_ref().is_none_or(|ends| ends.binary_search(&node).is_ok())
    }
}

impl<T: MazeGraph> Walkers<'_, T, Solo> {
    /// How many numbers a dense store needs, and the function that gives each state its own.
    /// `None` says that there are too many kinds of key for such a store to pay.
    pub fn numbering(&self) -> Option<(usize, impl Fn(&Solo) -> usize + Copy + use<T>)> {
        let (nodes, all_keys) = (self.graph.node_count(), self.graph.maze().all_keys());
        let key_sets = usize::try_from(all_keys.0 + 1).ok()?;
        let count = key_sets.checked_mul(nodes).filter(|_| key_sets <= MOST_NUMBERED_KEY_SETS)?;
        Some((count, move |state: &Solo| state.keys().0 as usize * nodes + state.node(0).index()))
    }
}

impl<T: MazeGraph, S: MazeState> StateSpace for Walkers<'_, T, S> {
    type State = S;
    type Move = Move;
    type Cost = T::Length;

    #[inline(always)]
    fn successors(&self, state: &S, mut emit: impl FnMut(Move, S, T::Length)) {
        for walker in state.movers() {
            self.graph.passages(
                state.node(walker),
                state.keys(),
                #[inline(always)]
                |to, length| {
                    let next = state.moved(walker, to, self.graph.keys_at(to));
                    emit(Move { walker, to }, next, length);
                },
            );
        }
    }

    #[inline(always)]
    fn padded_successors(&self, state: &S) -> Option<impl AsRef<[S]>> {
        let steps = self.graph.keyless_steps(state.node(0), state.keys())?;
        (state.walkers().len() == 1).then(|| steps.map(|to| state.moved(0, to, KeySet::EMPTY)))
    }
}

/// The space in which picking up keys is a move that costs nothing, for 0-1 BFS.
#[derive(Debug)]
pub struct Pickers<'w, T, S>(&'w Walkers<'w, T, S>);

impl<'w, T: MazeGraph<Length = Unit>, S: MazeState> Pickers<'w, T, S> {
    /// The space with the graph of `walkers`.
    pub fn new(walkers: &'w Walkers<'w, T, S>) -> Self {
        Self(walkers)
    }

    /// The question that the maze asks: the way from the start to the goal.
    pub fn query(&self) -> Query<&Self, impl FnMut(&S) -> bool + Copy> {
        Query::new(self, self.0.start()).goal(|state| self.0.is_goal(state))
    }
}

impl<T: MazeGraph<Length = Unit>, S: MazeState> StateSpace for Pickers<'_, T, S> {
    type State = S;
    type Move = Move;
    type Cost = ZeroOne;

    #[inline(always)]
    fn successors(&self, state: &S, mut emit: impl FnMut(Move, S, ZeroOne)) {
        let graph = self.0.graph;
        for walker in state.movers() {
            let here = state.node(walker);
            let found = graph.keys_at(here);
            if !state.keys().contains_all(found) {
                emit(Move { walker, to: here }, state.moved(walker, here, found), ZeroOne::Zero);
            }
            graph.passages(here, state.keys(), |to, Unit| {
                emit(Move { walker, to }, state.moved(walker, to, KeySet::EMPTY), ZeroOne::One);
            });
        }
    }
}
