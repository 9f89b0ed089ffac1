//! Races in which `search-core` and `pathfinding` get the very same closures.
//!
//! Each also times its floor: the successors of the states that we expand, with no search at all.

use std::{hash::Hash, hint::black_box};

use criterion::Criterion;
use pathfinding::prelude as peer;
use search_core::{Query, Search, algorithm::Algorithm};

use crate::Race;

/// Times `next` on each state that the search expands.
pub fn floor<T: PartialEq + std::fmt::Debug, A: Algorithm<State: Clone>, I: IntoIterator>(
    race: &mut Race<T>,
    mut search: Search<A>,
    next: impl Fn(&A::State) -> I,
) {
    if race.has_run() {
        let mut states = Vec::new();
        search.run_observed(&mut |state: &A::State, _| states.push(state.clone())).unwrap();
        race.floor(|| states.iter().flat_map(&next).for_each(|next| drop(black_box(next))));
    }
}

/// Breadth-first search from `start`.
pub fn bfs<S: Clone + Eq + Hash, I: IntoIterator<Item = S>>(
    criterion: &mut Criterion,
    work: &str,
    start: S,
    next: impl Fn(&S) -> I + Copy,
    is_goal: impl Fn(&S) -> bool + Copy,
) {
    let search = || Query::unweighted(start.clone(), next).goal(is_goal).bfs();
    let mut race = Race::new(criterion, work);
    race.ours("search-core", || search().run().unwrap().path().map(|path| path.len()))
        .peer("pathfinding", || peer::bfs(&start, next, is_goal).map(|path| path.len()));
    floor(&mut race, search(), next);
}

/// Breadth-first search from both ends, where every move can be undone.
pub fn bidirectional<S: Clone + Eq + Hash, I: IntoIterator<Item = S>>(
    criterion: &mut Criterion,
    work: &str,
    [start, end]: [S; 2],
    next: impl Fn(&S) -> I + Copy,
) {
    let from = |state: &S| Query::unweighted(state.clone(), next);
    let search = || from(&start).bidirectional(from(&end));
    let mut race = Race::new(criterion, work);
    race.ours("search-core", || search().run().unwrap().path().map(|path| path.len()))
        .peer("pathfinding", || {
            peer::bfs_bidirectional(&start, &end, next, next).map(|path| path.len())
        });
    floor(&mut race, search(), next);
}

/// Dijkstra's algorithm from `start`.
pub fn dijkstra<S: Clone + Eq + Hash, I: IntoIterator<Item = (S, u32)>>(
    criterion: &mut Criterion,
    work: &str,
    start: S,
    next: impl Fn(&S) -> I + Copy,
    is_goal: impl Fn(&S) -> bool + Copy,
) {
    let search = || Query::weighted(start.clone(), next).goal(is_goal).dijkstra();
    let mut race = Race::new(criterion, work);
    race.ours("search-core", || search().run().unwrap().cost())
        .peer("pathfinding", || peer::dijkstra(&start, next, is_goal).map(|(_, cost)| cost));
    floor(&mut race, search(), next);
}

/// A* from `start`.
pub fn astar<S: Clone + Eq + Hash, I: IntoIterator<Item = (S, u32)>>(
    criterion: &mut Criterion,
    work: &str,
    start: S,
    next: impl Fn(&S) -> I + Copy,
    estimate: impl Fn(&S) -> u32 + Copy,
    is_goal: impl Fn(&S) -> bool + Copy,
) {
    let search = || Query::weighted(start.clone(), next).goal(is_goal).heuristic(estimate).astar();
    let mut race = Race::new(criterion, work);
    race.ours("search-core", || search().run().unwrap().cost())
        .peer("pathfinding", || peer::astar(&start, next, estimate, is_goal).map(|(_, cost)| cost));
    floor(&mut race, search(), next);
}
