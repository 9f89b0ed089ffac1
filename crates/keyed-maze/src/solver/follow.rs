//! Turning routes that were planned with all doors open into a real walk.

use std::iter::successors;

use search_core::{Limits, Reason};

use super::job::Job;
use crate::{
    Goal,
    heuristics::Route,
    preprocess::{AnyGraph, FAR},
    resources::charge,
    space::{MazeGraph, MazeState, Node, Team, Walkers},
};

/// Walks each walker's route of keys by shortest ways, and offers the result as the incumbent.
/// A key that is still locked away waits. If all that are left must wait, there is no result.
pub(crate) fn follow(graph: AnyGraph, mut routes: Vec<Route>, job: &mut Job) -> Result<(), Reason> {
    let walkers = Walkers::<_, Team>::new(&graph).expect("a team fits any maze");
    let (limits, mut path) = (&job.resources.limits, vec![walkers.start()]);
    let mut walker = 0;
    while routes.iter().any(|route| !route.is_empty()) {
        let held = path[path.len() - 1].keys();
        for _ in 0..routes.len() {
            let (stops, before) = (&routes[walker], path.len());
            let first_in_reach =
                |steps: &[u32]| stops.iter().map(|stop| stop.0).find(|to| steps[to.index()] < FAR);
            if !stops.is_empty() {
                go(graph, &mut path, walker, &first_in_reach, limits)?;
            }
            if path.len() > before {
                break;
            }
            walker = (walker + 1) % routes.len();
        }
        let now = path[path.len() - 1].keys();
        // All must wait, or a contraction has dropped a key that opens none of its edges.
        if now == held {
            return Ok(());
        }
        routes.iter_mut().for_each(|route| route.retain(|stop| !now.contains(stop.1)));
    }
    if graph.maze().goal() == Goal::Exit {
        let exits = graph.maze().exits().iter().map(|&exit| graph.node(exit));
        let nearest = |steps: &[u32]| exits.clone().min_by_key(|exit| steps[exit.index()]);
        go(graph, &mut path, 0, &nearest, limits)?;
    }
    if let Some(end) = path.iter().position(|state| walkers.is_goal(state)) {
        job.offer(graph, &path[..=end])?;
    }
    Ok(())
}

/// Extends `path` by a shortest way of `walker` to the node that `choose` picks by the steps to
/// each, if that is in reach.
fn go(
    graph: AnyGraph,
    path: &mut Vec<Team>,
    walker: usize,
    choose: &dyn Fn(&[u32]) -> Option<Node>,
    limits: &Limits,
) -> Result<(), Reason> {
    let mut state = path[path.len() - 1];
    let (keys, mut meter) = (state.keys(), limits.meter());
    charge(graph.node_count() * size_of::<u32>(), &mut meter)?;
    let steps = graph.distances(&[state.node(walker)], keys, limits)?;
    let nearer = |node: &Node| {
        let mut nearer = None;
        graph.passages(*node, keys, |to, length| {
            if steps[to.index()] + length == steps[node.index()] {
                nearer = Some(to);
            }
        });
        nearer
    };
    let end = choose(&steps).filter(|end| steps[end.index()] < FAR);
    for node in Vec::from_iter(successors(end, nearer)).into_iter().rev().skip(1) {
        state = state.moved(walker, node, graph.keys_at(node));
        path.push(state);
    }
    Ok(())
}
