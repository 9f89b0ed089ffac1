//! Layered search against a plain breadth-first search, on graphs wide enough to be split.

use std::{
    collections::HashSet,
    ops::ControlFlow,
    sync::{Arc, Mutex, atomic::AtomicBool},
    thread,
    time::Duration,
};

use proptest::{prelude::*, test_runner::RngSeed};
use search_core::{Heuristic, Limits, Query, Reason, StateSpace, Unit, Verdict, solver::Plan};

const THREADS: [usize; 3] = [1, 2, 3];

/// A graph that looks random, with loops and parallel edges.
#[derive(Clone, Debug)]
struct Graph {
    bits: u32,
    seeds: Vec<u32>,
    reversible: bool,
}

impl StateSpace for Graph {
    type State = u32;
    type Move = ();
    type Cost = Unit;

    fn successors(&self, &node: &u32, mut emit: impl FnMut((), u32, Unit)) {
        let mask = (1 << self.bits) - 1;
        for &seed in &self.seeds {
            if self.reversible {
                let turn = |node: u32, by: u32| (node << by | node >> (self.bits - by)) & mask;
                emit((), turn(node, 1).wrapping_add(seed) & mask, Unit);
                emit((), turn(node.wrapping_sub(seed) & mask, self.bits - 1), Unit);
            } else {
                emit((), (node ^ seed).wrapping_mul(0x9e37_79b9) >> 7 & mask, Unit);
            }
        }
    }
}

fn wide_graph() -> Graph {
    Graph { bits: 17, seeds: vec![12_345, 98_765], reversible: true }
}

fn plain_layers(graph: &Graph, starts: &[u32]) -> Vec<Vec<u32>> {
    let (mut seen, mut layers, mut next) = (HashSet::new(), Vec::new(), starts.to_vec());
    loop {
        let layer: Vec<_> = next.drain(..).filter(|&node| seen.insert(node)).collect();
        if layer.is_empty() {
            return layers;
        }
        layer.iter().for_each(|node| graph.successors(node, |(), to, Unit| next.push(to)));
        layers.push(layer);
    }
}

fn sizes(layers: &[Vec<u32>]) -> Vec<u64> {
    layers.iter().map(|layer| layer.len() as u64).collect()
}

fn count<P>(query: Query<P>, reversible: bool, threads: usize) -> (Vec<u64>, Option<Reason>)
where
    P: StateSpace<Cost = Unit, State: Send> + Sync,
{
    let mut layers = Vec::new();
    let ended = query.layered().reversible(reversible).threads(threads).count(|depth, states| {
        assert_eq!(depth as usize, layers.len());
        layers.push(states);
        ControlFlow::Continue(())
    });
    (layers, ended.err())
}

fn graphs() -> impl Strategy<Value = (Graph, Vec<u32>)> {
    let bits = prop_oneof![2..10_u32, 16..18_u32];
    let words = |count| prop::collection::vec(any::<u32>(), count);
    (bits, words(1..4), any::<bool>(), words(1..4)).prop_map(|(bits, seeds, reversible, starts)| {
        let starts = starts.iter().map(|start| start % (1 << bits)).collect();
        (Graph { bits, seeds, reversible }, starts)
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 40,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn counts_match((graph, starts) in graphs()) {
        let expected = (sizes(&plain_layers(&graph, &starts)), None);
        for threads in THREADS {
            let query = Query::from_starts(&graph, starts.clone());
            prop_assert_eq!(&count(query, graph.reversible, threads), &expected);
        }
    }

    #[test]
    fn paths_are_shortest((graph, starts) in graphs(), goal: u32) {
        let goal = goal % (1 << graph.bits);
        let depth = plain_layers(&graph, &starts).iter().position(|layer| layer.contains(&goal));
        for threads in THREADS {
            let query = Query::from_starts(&graph, starts.clone()).goal(|&node| node == goal);
            let outcome = query.layered().reversible(graph.reversible).threads(threads).run();
            let Some(depth) = depth else {
                prop_assert_eq!(outcome.verdict, Verdict::NoPath);
                continue;
            };
            let path = outcome.path().unwrap();
            prop_assert_eq!(outcome.cost(), Some(depth as u32));
            prop_assert!(starts.contains(&path[0]) && path[depth] == goal);
            prop_assert_eq!(path.moves(&graph).len(), depth);
        }
    }
}

#[test]
fn a_limit_on_expansions_is_exact_and_cuts_no_layer_short() {
    let all = sizes(&plain_layers(&wide_graph(), &[0]));
    let states: u64 = all.iter().sum();
    for (limit, threads) in [(0, 1), (1, 1), (700, 2), (50_001, 2), (states - 1, 3)] {
        let query = || Query::new(wide_graph(), 0).limits(Limits::default().max_expansions(limit));
        let (layers, reason) = count(query(), true, threads);
        assert_eq!(reason, Some(Reason::Expansions));
        assert!(all.starts_with(&layers) && layers.iter().sum::<u64>() > limit);
        assert_eq!(query().layered().threads(threads).run().stats.expanded, limit);
    }
    let enough = Query::new(wide_graph(), 0).limits(Limits::default().max_expansions(states));
    assert_eq!(count(enough, true, 2), (all, None));
}

#[test]
fn other_limits_cut_no_layer_short() {
    let all = sizes(&plain_layers(&wide_graph(), &[0]));
    let none = Limits::default;
    let memory =
        [0, 20_000, 300_000, 700_000].map(|bytes| (none().max_memory(bytes), Reason::Memory));
    let time = (none().timeout(Duration::ZERO), Reason::Time);
    let cancel = (none().cancel_on(Arc::new(AtomicBool::new(true))), Reason::Cancelled);
    for (limits, expected) in memory.into_iter().chain([time, cancel]) {
        let (layers, reason) = count(Query::new(wide_graph(), 0).limits(limits), false, 2);
        assert_eq!(reason, Some(expected));
        assert!(all.starts_with(&layers));
    }
}

#[test]
fn a_limit_on_cost_ends_a_count_well_and_a_search_not() {
    let layers = plain_layers(&wide_graph(), &[0]);
    for depth in [0, 3, layers.len() - 1] {
        let query = |max| Query::new(wide_graph(), 0).max_cost(max as u32);
        assert_eq!(count(query(depth), true, 2), (sizes(&layers[..=depth]), None));
        let search = |max| query(max).goal(|&node| node == layers[depth][0]).layered().run();
        assert_eq!(search(depth).cost(), Some(depth as u32));
        if depth > 0 {
            let Verdict::GaveUp(end) = search(depth - 1).verdict else { panic!("no give-up") };
            assert_eq!((end.reason, end.lower_bound), (Reason::Cost, depth as u32));
        }
    }
}

#[test]
fn memory_follows_the_frontier_where_moves_can_be_undone() {
    let peak = |reversible| {
        let plane = |&(x, y): &(i32, i32)| [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)];
        let search = Query::unweighted((0, 0), plane).max_cost(500).layered();
        let stats = search.reversible(reversible).count(|depth, states| {
            assert_eq!(states, u64::from(4 * depth).max(1));
            ControlFlow::Continue(())
        });
        stats.unwrap().peak_bytes
    };
    assert!(peak(true) * 10 < peak(false));
}

/// Notes the threads that expand its states.
struct Watched(Graph, Mutex<HashSet<thread::ThreadId>>);

impl StateSpace for Watched {
    type State = Box<u32>;
    type Move = ();
    type Cost = Unit;

    fn successors(&self, node: &Box<u32>, mut emit: impl FnMut((), Box<u32>, Unit)) {
        self.1.lock().unwrap().insert(thread::current().id());
        self.0.successors(node, |(), next, Unit| emit((), Box::new(next), Unit));
    }

    fn heap_bytes(&self, _: &Box<u32>) -> usize {
        size_of::<u32>()
    }
}

#[test]
fn only_a_wide_search_leaves_the_calling_thread() {
    for (bits, threads, leaves) in [(12, 4, false), (17, 1, false), (17, 8, true)] {
        let space = Watched(Graph { bits, ..wide_graph() }, Mutex::default());
        let (layers, _) = count(Query::new(&space, Box::new(0)), true, threads);
        assert_eq!(layers, sizes(&plain_layers(&space.0, &[0])));
        assert_eq!(space.1.lock().unwrap().len() > 1, leaves);
    }
}

#[test]
fn a_search_that_memory_stops_resumes_and_loses_nothing() {
    let (graph, layers) = (wide_graph(), plain_layers(&wide_graph(), &[0]));
    for (goal, keep_path) in [(layers[layers.len() - 1][0], true), (u32::MAX, false)] {
        let query = Query::new(&graph, 0).goal(|&node| node == goal).keep_path(keep_path);
        let mut search = query.layered().reversible(true).threads(2).search();
        let (outcome, refusals) = (0..)
            .find_map(|step| {
                search.set_limits(Limits::default().max_memory(step * 20_000));
                let outcome = search.run().unwrap();
                (!matches!(outcome.verdict, Verdict::GaveUp(_))).then_some((outcome, step))
            })
            .unwrap();
        assert!(refusals > 20);
        match outcome.path() {
            Some(path) => assert_eq!(path.moves(&graph).len(), layers.len() - 1),
            None => assert_eq!(outcome.stats.expanded, sizes(&layers).iter().sum()),
        }
        assert_eq!(outcome.cost().is_some(), keep_path);
    }
}

#[test]
fn a_pause_is_exact() {
    let mut search = Query::new(wide_graph(), 0).layered().threads(2).search();
    for pauses in 1..=10 {
        assert_eq!(search.advance(7001), Ok(None));
        assert_eq!(search.progress().stats.expanded, pauses * 7001);
    }
}

#[test]
fn a_dominated_state_is_not_expanded() {
    #[derive(Clone)]
    struct OddOnes;
    impl<P: StateSpace<State = u32, Cost = Unit>> Heuristic<P> for OddOnes {
        fn estimate(&mut self, _: &u32) -> Option<u32> {
            Some(0)
        }

        fn is_dominated(&mut self, &n: &u32, depth: u32) -> bool {
            assert_eq!(depth, n / 2);
            n % 2 == 1
        }
    }
    let ladder = Query::unweighted(0, |&n: &u32| [n / 2 * 2 + 2, n / 2 * 2 + 3]).goal(|&n| n == 20);
    let outcome = ladder.guided_by(OddOnes).layered().run();
    assert_eq!((outcome.cost(), outcome.stats.expanded), (Some(10), 10));
}

#[test]
fn a_plan_runs_it_on_threads() {
    let layers = plain_layers(&wide_graph(), &[0]);
    let (space, goal) = (Watched(wide_graph(), Mutex::default()), layers[layers.len() - 1][0]);
    let mut plan = Plan::default().strategy("bfs".parse().unwrap());
    // No other test shares a pool of this size.
    plan.threads = 6;
    let answer = plan.solve_parallel(Query::new(&space, Box::new(0)).goal(|node| **node == goal));
    assert_eq!(answer.unwrap().cost(), Some(layers.len() as u32 - 1));
    assert!(space.1.lock().unwrap().len() > 1);
}
