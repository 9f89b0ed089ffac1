//! Every petgraph graph type, bare and under each adapter.

use std::hash::Hash;

use petgraph::{
    Directed,
    csr::Csr,
    graph::{DiGraph, UnGraph},
    graphmap::{DiGraphMap, UnGraphMap},
    matrix_graph::{DiMatrix, UnMatrix},
    stable_graph::{StableDiGraph, StableUnGraph},
    visit::{EdgeRef, IntoEdges, IntoEdgesDirected, NodeIndexable, Reversed, UndirectedAdaptor},
};
use search_core::Query;

const EDGES: [(u16, u16, u32); 6] =
    [(0, 1, 1), (0, 4, 9), (1, 2, 1), (2, 2, 1), (2, 3, 1), (3, 4, 1)];

fn cost<G>(graph: G, from: G::NodeId, to: G::NodeId) -> Option<u32>
where
    G: IntoEdges<NodeId: Eq + Hash, EdgeWeight = u32>,
{
    let query = Query::graph(graph, from, |edge| *edge.weight());
    query.goal(|&node| node == to).dijkstra().run().unwrap().cost()
}

/// `back` is the cost from the last node to the first.
fn check<G>(graph: G, [first, last]: [G::NodeId; 2], back: Option<u32>)
where
    G: IntoEdgesDirected<NodeId: Eq + Hash, EdgeWeight = u32>,
{
    assert_eq!([cost(graph, first, last), cost(graph, last, first)], [Some(4), back]);
    let reversed = Reversed(graph);
    assert_eq!([cost(reversed, last, first), cost(reversed, first, last)], [Some(4), back]);
    let undirected = UndirectedAdaptor(graph);
    assert_eq!([cost(undirected, first, last), cost(undirected, last, first)], [Some(4); 2]);
    assert_eq!(cost(UndirectedAdaptor(reversed), first, last), Some(4));

    let backward = Query::graph(reversed, last, |edge| *edge.weight());
    let mut search = Query::graph(graph, first, |edge| *edge.weight()).bidirectional(backward);
    assert_eq!(search.run().unwrap().cost(), Some(4));
}

fn ends<G: NodeIndexable>(graph: G) -> [G::NodeId; 2] {
    [0, 4].map(|index| graph.from_index(index))
}

#[test]
fn an_edge_leads_to_its_other_end_in_every_graph_type() {
    let graph = DiGraph::<(), u32, u16>::from_edges(EDGES);
    check(&graph, ends(&graph), None);
    let graph = UnGraph::<(), u32, u16>::from_edges(EDGES);
    check(&graph, ends(&graph), Some(4));
    let graph = StableDiGraph::<(), u32, u16>::from_edges(EDGES);
    check(&graph, ends(&graph), None);
    let graph = StableUnGraph::<(), u32, u16>::from_edges(EDGES);
    check(&graph, ends(&graph), Some(4));
    check(&DiGraphMap::<u16, u32>::from_edges(EDGES), [0, 4], None);
    check(&UnGraphMap::<u16, u32>::from_edges(EDGES), [0, 4], Some(4));
    let graph = DiMatrix::<(), u32>::from_edges(EDGES);
    check(&graph, ends(&graph), None);

    // These two list no incoming edges, so they take no adapter.
    let graph = UnMatrix::<(), u32>::from_edges(EDGES);
    assert_eq!(cost(&graph, 4.into(), 0.into()), Some(4));
    let graph = Csr::<(), u32, Directed, u16>::from_sorted_edges(&EDGES).unwrap();
    assert_eq!([cost(&graph, 0, 4), cost(&graph, 4, 0)], [Some(4), None]);
}
