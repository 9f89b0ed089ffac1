//! Turning routes that were planned with all doors open into a real walk.

use std::collections::VecDeque;

use search_core::{Query, Reason};

use super::job::Job;
use crate::{
    Goal, KeySet,
    heuristics::Route,
    preprocess::{AnyGraph, FixedKeys},
    space::{MazeGraph, MazeState, Node, Team, Walkers},
};

/// Walks each walker's route of keys by shortest ways, and offers the result as the incumbent.
/// A key that is still locked away waits. If all that are left must wait, there is no result.
pub(crate) fn follow(graph: AnyGraph, routes: Vec<Route>, job: &mut Job) -> Result<(), Reason> {
    let walkers = Walkers::<_, Team>::new(&graph).expect("a team fits any maze");
    let stops = routes.into_iter().enumerate().flat_map(|(walker, route)| {
        route.into_iter().map(move |(node, slot)| (walker, node, slot))
    });
    let (mut stops, mut path) = (stops.collect::<VecDeque<_>>(), vec![walkers.start()]);
    let go = |path: &mut Vec<Team>, walker, is_there: &dyn Fn(Node) -> bool| {
        let mut state = path[path.len() - 1];
        let query = Query::new(FixedKeys { graph: &graph, keys: state.keys() }, state.node(walker));
        let query = query.goal(|&node| is_there(node)).limits(job.resources.limits.clone());
        let leg = query.dijkstra().run().expect("no step is negative");
        for &node in &leg.path()?[1..] {
            state = state.moved(walker, node, graph.keys_at(node));
            path.push(state);
        }
        Some(state.keys())
    };
    while !stops.is_empty() {
        let mut legs =
            stops.iter().map(|&(walker, to, _)| go(&mut path, walker, &|node| node == to));
        let Some(held) = legs.find_map(|held| held) else { return Ok(()) };
        let before = stops.len();
        stops.retain(|stop| !held.contains(stop.2));
        // A contraction drops the keys that open none of its edges.
        if stops.len() == before {
            return Ok(());
        }
    }
    if graph.maze().goal() == Goal::Exit {
        go(&mut path, 0, &|node| walkers.is_goal(&Team::new(&[node], KeySet::EMPTY)));
    }
    if let Some(end) = path.iter().position(|state| walkers.is_goal(state)) {
        job.offer(graph, &path[..=end])?;
    }
    Ok(())
}
