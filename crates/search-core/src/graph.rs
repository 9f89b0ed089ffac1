//! petgraph's graphs as spaces, and spaces as graphs.

use std::{cell::RefCell, fmt, hash::Hash};

use petgraph::{
    graph::{DiGraph, NodeIndex},
    visit::{EdgeRef, IntoEdges},
};

use crate::{
    Goal, Heuristic, InvalidCost, PathCost, Query, Scratch, Search, StateSpace, StepCost,
    algorithm::{BestFirst, Order},
};

/// The space of a petgraph graph. Its states are node ids, and its moves edge ids.
#[derive(Clone)]
pub struct GraphSpace<G, F> {
    graph: G,
    cost: RefCell<F>,
}

impl<G, F> fmt::Debug for GraphSpace<G, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GraphSpace").finish_non_exhaustive()
    }
}

impl<G: IntoEdges, C: StepCost, F: FnMut(G::EdgeRef) -> C> GraphSpace<G, F> {
    /// The space of `graph`, which is a reference or one of petgraph's adapters.
    ///
    /// ```
    /// use petgraph::{graph::DiGraph, visit::{EdgeRef, Reversed}};
    /// use search_core::{GraphSpace, Query};
    ///
    /// let roads = DiGraph::<(), u32>::from_edges([(0, 1, 3), (1, 2, 3), (0, 2, 7)]);
    /// let space = GraphSpace::new(&roads, |road| *road.weight());
    /// let backward = Query::graph(Reversed(&roads), 2.into(), |road| *road.weight());
    /// let outcome = Query::new(&space, 0.into()).bidirectional(backward).run()?;
    /// assert_eq!(outcome.path().unwrap().moves(&space), [0.into(), 1.into()]);
    /// # Ok::<(), search_core::InvalidCost>(())
    /// ```
    pub fn new(graph: G, cost: F) -> Self {
        Self { graph, cost: RefCell::new(cost) }
    }
}

impl<G, C, F> StateSpace for GraphSpace<G, F>
where
    G: IntoEdges<NodeId: Eq + Hash>,
    C: StepCost,
    F: FnMut(G::EdgeRef) -> C,
{
    type State = G::NodeId;
    type Move = G::EdgeId;
    type Cost = C;

    #[inline(always)]
    fn successors(&self, &node: &G::NodeId, mut emit: impl FnMut(G::EdgeId, G::NodeId, C)) {
        let mut cost = self.cost.borrow_mut();
        for edge in self.graph.edges(node) {
            // Under an adapter, a `MatrixGraph` lists its incoming edges with their ends swapped.
            let next = if edge.target() == node { edge.source() } else { edge.target() };
            emit(edge.id(), next, cost(edge));
        }
    }
}

impl<G, C, F> Query<GraphSpace<G, F>>
where
    G: IntoEdges<NodeId: Eq + Hash>,
    C: StepCost,
    F: FnMut(G::EdgeRef) -> C,
{
    /// A query from `start` in any petgraph graph, where a closure tells what an edge costs.
    /// Let it return [`Unit`](crate::Unit) for BFS.
    ///
    /// ```
    /// use petgraph::graph::UnGraph;
    /// use search_core::Query;
    ///
    /// let roads = UnGraph::<(), f64>::from_edges([(0, 1, 1.5), (2, 1, 1.0), (0, 2, 3.0)]);
    /// let query = Query::graph(&roads, 0.into(), |road| *road.weight());
    /// assert_eq!(query.goal(|town| town.index() == 2).dijkstra().run()?.cost(), Some(2.5));
    /// # Ok::<(), search_core::InvalidCost>(())
    /// ```
    pub fn graph(graph: G, start: G::NodeId, cost: F) -> Self {
        Self::new(GraphSpace::new(graph, cost), start)
    }
}

impl<P, G, H, M, O> Search<BestFirst<P, G, H, M, O>>
where
    P: StateSpace,
    G: Goal<P::State>,
    H: Heuristic<P>,
    M: Scratch<P>,
    O: Order<PathCost<P>>,
{
    /// The states that this search has stored, starts first, and every move between two of them.
    /// `weigh` makes an edge's weight from its move and cost.
    ///
    /// Run [`dijkstra`](Query::dijkstra) with no goal to get a whole space.
    ///
    /// ```
    /// use petgraph::{algo::is_cyclic_directed, dot::Dot};
    /// use search_core::Query;
    ///
    /// let mut search = Query::unweighted(1, |&n: &u32| [n * 2 % 7]).dijkstra();
    /// search.run()?;
    /// let graph = search.to_graph(|(), cost| cost)?;
    /// assert!(graph.node_count() == 3 && is_cyclic_directed(&graph));
    /// println!("{}", Dot::new(&graph));
    /// # Ok::<(), search_core::InvalidCost>(())
    /// ```
    ///
    /// # Errors
    /// If one of the states has a move whose cost is negative or NaN.
    pub fn to_graph<E>(
        &self,
        mut weigh: impl FnMut(P::Move, PathCost<P>) -> E,
    ) -> Result<DiGraph<P::State, E>, InvalidCost> {
        let nodes = self.algorithm.graph.nodes();
        let mut graph = DiGraph::with_capacity(nodes.len(), nodes.len());
        for node in nodes {
            graph.add_node(node.state.clone());
        }
        for from in 0..nodes.len() as u32 {
            self.algorithm.edges(from, |name, to, cost| {
                graph.add_edge(NodeIndex::from(from), NodeIndex::from(to), weigh(name, cost));
            })?;
        }
        Ok(graph)
    }
}
