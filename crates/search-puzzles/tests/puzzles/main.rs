//! Each puzzle, held to rules that are written out again here in the plainest way.

mod moving_ai;
mod rush_hour;
mod tiles;
mod tiles_text;

use std::{
    collections::{HashMap, VecDeque},
    hash::Hash,
};

use search_core::{Verdict, solver::Strategy};
use search_puzzles::{Answer, Plan};

fn plan(strategy: Strategy, heuristic: &'static str) -> Plan<'static> {
    Plan::default().strategy(strategy).heuristic(heuristic)
}

/// Each strategy that fits every puzzle, and those of `more`, with each heuristic.
fn plans(more: &[Strategy]) -> impl Iterator<Item = Plan<'static>> {
    use Strategy::{AStar, Dfs, Dijkstra, Greedy, WeightedAStar};
    let informed = [AStar, WeightedAStar(2.0), Greedy].into_iter();
    let heuristics = ["best", "manhattan", "none"];
    let others = [Dijkstra, Dfs].into_iter().chain(more.iter().copied());
    let guided =
        informed.flat_map(move |strategy| heuristics.map(|heuristic| plan(strategy, heuristic)));
    guided.chain(others.map(|strategy| plan(strategy, "best")))
}

fn is_exact(plan: &Plan) -> bool {
    plan.strategy.is_none_or(Strategy::is_exact)
}

/// Holds `answer` to the `least` cost. `replay` checks its moves, and gives what they cost.
fn check<M, C: Copy + Into<f64>>(
    answer: &Answer<M, C>,
    exact: bool,
    least: Option<f64>,
    replay: impl FnOnce(&[M]) -> f64,
) {
    match (&answer.verdict, least) {
        (Verdict::NoPath, None) => {}
        (Verdict::Found(found), Some(least)) => {
            let (cost, optimal, moves) =
                (found.cost.into(), found.optimal, answer.moves().unwrap());
            assert!((replay(moves) - cost).abs() < 1e-6);
            assert!(optimal || !exact);
            assert!(cost > least - 1e-6 && (!optimal || cost < least + 1e-6), "{cost} for {least}");
        }
        _ => panic!("the wrong verdict, where the least cost is {least:?}"),
    }
}

/// A plain BFS over all that `start` leads to.
fn distances<S: Clone + Eq + Hash>(
    start: S,
    moves: impl Fn(&S) -> Vec<(String, S)>,
) -> HashMap<S, u32> {
    let mut distances = HashMap::from([(start.clone(), 0)]);
    let mut queue = VecDeque::from([(start, 0)]);
    while let Some((state, distance)) = queue.pop_front() {
        for (_, next) in moves(&state) {
            distances.entry(next.clone()).or_insert_with(|| {
                queue.push_back((next, distance + 1));
                distance + 1
            });
        }
    }
    distances
}

/// The state after `played`, each of which must be among the named `moves` of its turn.
fn replay<S>(start: S, played: &[impl ToString], moves: impl Fn(&S) -> Vec<(String, S)>) -> S {
    played.iter().fold(start, |state, played| {
        let played = played.to_string();
        moves(&state).into_iter().find(|(name, _)| *name == played).expect("the move is legal").1
    })
}
