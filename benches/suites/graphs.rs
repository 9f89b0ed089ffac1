//! Searches in a petgraph graph, beside petgraph's own.

use benches::{Race, scramble};
use petgraph::{
    algo::{astar, dijkstra},
    graph::{NodeIndex, UnGraph},
};
use search_core::Query;

/// A square grid of roads that each cost 1 to 100.
fn roads(side: u32) -> UnGraph<(), u32> {
    let east = (0..side * side).filter(|node| node % side + 1 < side).map(|node| (node, node + 1));
    let south = (0..side * (side - 1)).map(|node| (node, node + side));
    let cost = |road| (scramble(road) % 100) as u32 + 1;
    UnGraph::from_edges(east.chain(south).zip(0..).map(|((a, b), road)| (a, b, cost(road))))
}

fn main() {
    let mut criterion = benches::criterion();
    for (side, corner) in [(10, 10), (100, 100), (1000, 10), (1000, 1000)] {
        let graph = roads(side);
        let (start, goal) = (NodeIndex::new(0), NodeIndex::from((corner - 1) * (side + 1)));
        let steps_left = |node: NodeIndex| {
            let (x, y) = (node.index() as u32 % side, node.index() as u32 / side);
            x.abs_diff(corner - 1) + y.abs_diff(corner - 1)
        };
        let query = || Query::graph(&graph, start, |road| *road.weight()).goal(|&at| at == goal);
        let work = format!("across {} of {} nodes", corner * corner, side * side);
        Race::new(&mut criterion, format!("graphs/dijkstra, {work}"))
            .ours("search-core", || query().dijkstra().run().unwrap().cost())
            .peer("petgraph", || {
                dijkstra(&graph, start, Some(goal), |road| *road.weight()).get(&goal).copied()
            });
        Race::new(&mut criterion, format!("graphs/astar, {work}"))
            .ours("search-core", || {
                query().heuristic(|&at| steps_left(at)).astar().run().unwrap().cost()
            })
            .peer("petgraph", || {
                astar(&graph, start, |at| at == goal, |road| *road.weight(), steps_left)
                    .map(|(cost, _)| cost)
            });
    }
}
