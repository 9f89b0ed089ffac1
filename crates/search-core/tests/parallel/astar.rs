//! Sharded A* against Bellman-Ford, on graphs wide enough to be split.

use std::{
    sync::{Arc, atomic::AtomicBool},
    time::Duration,
};

use search_core::{
    Blind, InvalidCost, Limits, Query, Reason, StateSpace, Verdict,
    solver::{Plan, Strategy},
};

use crate::graph::{Dice, Graph};

/// A graph whose goal is far: no edge from the first nodes leads to the last ones.
fn wide_graph(dice: &mut Dice, dearest: u32) -> Graph {
    const BAND: u32 = 30_000;
    Graph::random(dice, 4 * BAND, dearest, |dice, from| dice.below((from / BAND + 2).min(4) * BAND))
}

#[test]
fn small_graphs_agree_with_bellman_ford() {
    let mut dice = Dice(1);
    for (nodes, dearest) in (1..600).zip([1, 9, 100_000].into_iter().cycle()) {
        let graph = Graph::random(&mut dice, nodes, dearest, |dice, _| dice.below(nodes));
        assert_eq!(graph.check(&graph.query().layered_astar().run().unwrap()), None);
        let Some(cost @ 1..) = graph.remaining[0] else { continue };
        let within = |max| graph.check(&graph.query().max_cost(max).layered_astar().run().unwrap());
        assert_eq!((within(cost), within(cost - 1)), (None, Some(Reason::Cost)));
    }
}

#[test]
fn any_number_of_threads_agrees_with_bellman_ford() {
    let (mut dice, mut split) = (Dice(2), 0);
    for dearest in [1, 2, 9, 300, 100_000].repeat(4) {
        let graph = wide_graph(&mut dice, dearest);
        for threads in [1, 2, 3] {
            let outcome = graph.query().layered_astar().threads(threads).run().unwrap();
            assert_eq!(graph.check(&outcome), None);
            split += usize::from(outcome.stats.expanded > 40_000);
        }
        let search = graph.query().guided_by(graph.with_dominance()).layered_astar().threads(2);
        assert_eq!(graph.check(&search.run().unwrap()), None);
    }
    assert!(split >= 15, "only {split} searches were large enough to split");
}

#[test]
fn it_stops_at_each_limit_and_resumes() {
    let (mut dice, none) = (Dice(3), Limits::default);
    for dearest in [2, 9, 100_000].repeat(2) {
        let graph = wide_graph(&mut dice, dearest);
        let mut search = graph.query().layered_astar().threads(2).search();
        let mut end_under = |limits| {
            search.set_limits(limits);
            let outcome = search.run().unwrap();
            graph.check(&outcome).map(|reason| (reason, outcome.stats))
        };
        for step in 0.. {
            let (bytes, expansions) = (step * 150_000, step as u64 * 3001);
            end_under(none().max_expansions(expansions).max_memory(bytes));
            end_under(none().timeout(Duration::ZERO));
            end_under(none().cancel_on(Arc::new(AtomicBool::new(true))));
            let Some((reason, stats)) = end_under(none().max_expansions(expansions)) else { break };
            assert_eq!((reason, stats.expanded), (Reason::Expansions, expansions));
        }
    }
}

#[test]
fn it_goes_on_each_time_that_memory_is_raised() {
    let graph = wide_graph(&mut Dice(2), 9);
    let query = || graph.query().goal(|_| false).guided_by(Blind);
    let mut search = query().layered_astar().threads(2).search();
    let end = (0..).find_map(|step| {
        search.set_limits(Limits::default().max_memory(step * 40_000));
        let outcome = search.run().unwrap();
        let is_short = matches!(&outcome.verdict, Verdict::GaveUp(e) if e.reason == Reason::Memory);
        (!is_short).then_some((outcome, step))
    });
    let (outcome, refusals) = end.unwrap();
    let plain = query().astar().run().unwrap();
    assert!(refusals > 20, "{refusals} refusals");
    assert_eq!(outcome.verdict, Verdict::NoPath);
    assert!(outcome.stats.expanded >= plain.stats.expanded);
}

/// A binary tree whose edges into one state have a cost of their own.
struct Tree(u32, f32);

impl StateSpace for Tree {
    type State = Box<u32>;
    type Move = ();
    type Cost = f32;

    fn successors(&self, n: &Box<u32>, mut emit: impl FnMut((), Box<u32>, f32)) {
        for child in [2 * **n, 2 * **n + 1].into_iter().filter(|&child| child < 1 << 18) {
            emit((), Box::new(child), if child == self.0 { self.1 } else { 1.0 });
        }
    }

    fn heap_bytes(&self, _: &Box<u32>) -> usize {
        size_of::<u32>()
    }
}

#[test]
fn a_bad_cost_is_an_error_before_and_after_the_split() {
    for at in [5, 200_000] {
        let run = |cost| {
            let query = Query::new(Tree(at, cost), Box::new(1)).goal(|n| **n == 200_000);
            query.layered_astar().threads(2).run().map(|outcome| outcome.cost())
        };
        assert_eq!(run(-1.0), Err(InvalidCost::NegativeStep));
        assert_eq!(run(f32::NAN), Err(InvalidCost::NanStep));
        assert_eq!(run(f32::INFINITY), Ok((at == 5).then_some(17.0)));
    }
}

#[test]
fn a_heuristic_without_a_goal_is_an_error() {
    let query = Query::new(Tree(0, 1.0), Box::new(1)).heuristic(|_| 0.0);
    assert_eq!(query.layered_astar().run(), Err(InvalidCost::NoGoal));
}

#[test]
fn a_sum_that_overflows_is_no_answer() {
    let line = Query::weighted(0, |&n: &u8| (n < 2).then_some((n + 1, 200_u8))).goal(|&n| n == 2);
    let verdict = line.layered_astar().run().unwrap().verdict;
    assert!(matches!(verdict, Verdict::GaveUp(end) if end.reason == Reason::CostOverflow));
}

#[test]
fn a_plan_gives_the_same_cost_on_threads() {
    let graph = Graph::random(&mut Dice(4), 30, 9, |dice, from| from + 1 + dice.below(3));
    for strategy in [Strategy::AStar, Strategy::IdaStar, Strategy::Dijkstra] {
        let mut plan = Plan::default().strategy(strategy);
        plan.threads = 2;
        assert_eq!(plan.solve_parallel(graph.query()).unwrap().cost(), graph.remaining[0]);
    }
}
