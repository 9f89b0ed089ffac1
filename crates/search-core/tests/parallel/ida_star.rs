//! IDA* with margins, a transposition table, dominance and threads.

use std::{
    cell::Cell,
    collections::HashSet,
    sync::Mutex,
    thread::{self, ThreadId},
    time::Duration,
};

use search_core::{Children, Heuristic, Limits, Query, Reason, StateSpace, Unit, Verdict};

use crate::graph::{Dice, Graph};

/// Graphs with many paths and some cycles, whose costs are few or many.
fn graphs(count: usize, nodes: u32) -> impl Iterator<Item = Graph> {
    let mut dice = Dice(nodes.into());
    let target = |dice: &mut Dice, from: u32| match dice.below(12) {
        0 => from.saturating_sub(dice.below(4)),
        _ => from + 1 + dice.below(3),
    };
    let dearest = [1, 3, 9, 100_000].into_iter().cycle().take(count);
    dearest.map(move |dearest| Graph::random(&mut dice, nodes, dearest, target))
}

#[test]
fn every_setting_agrees_with_bellman_ford() {
    let (mut plain, mut pruned) = (0, [0; 3]);
    for graph in graphs(400, 9).chain(graphs(200, 22)) {
        let outcomes = [
            graph.query().idastar().run(),
            graph.query().idastar().transposition_table(5).run(),
            graph.query().idastar().transposition_table(usize::MAX).run(),
            graph.query().guided_by(graph.with_dominance()).idastar().run(),
        ];
        for (outcome, total) in
            outcomes.into_iter().zip([&mut plain].into_iter().chain(&mut pruned))
        {
            assert_eq!(graph.check(outcome.as_ref().unwrap()), None);
            *total += outcome.unwrap().stats.expanded;
        }
    }
    assert!(pruned.iter().all(|&expanded| expanded < plain), "{pruned:?} against {plain}");
}

#[test]
fn any_number_of_threads_agrees_with_bellman_ford() {
    let mut shared = 0;
    for graph in graphs(40, 44) {
        let query = || graph.query().limits(Limits::default().max_expansions(1_000_000));
        let alone = query().idastar().run().unwrap();
        if graph.check(&alone).is_some() || alone.stats.expanded < 50_000 {
            continue;
        }
        shared += 1;
        for (threads, table) in [(2, 0), (5, 0), (3, 2)] {
            let mut search = graph.query().idastar().transposition_table(table).threads(threads);
            assert_eq!(graph.check(&search.run().unwrap()), None);
        }
    }
    assert!(shared >= 8, "only {shared} searches were large enough for threads");
}

#[test]
fn threads_and_tables_agree_with_bellman_ford_on_large_graphs() {
    let mut dice = Dice(5);
    for dearest in [2, 9, 100_000] {
        let graph = Graph::random(&mut dice, 30_000, dearest, |dice, _| dice.below(30_000));
        let mut with_table = graph.query().idastar().transposition_table(1 << 20).threads(3);
        assert_eq!(graph.check(&with_table.run().unwrap()), None);
        let mut with_dominance =
            graph.query().guided_by(graph.with_dominance()).idastar().threads(3);
        assert_eq!(graph.check(&with_dominance.run().unwrap()), None);
    }
}

#[test]
fn a_search_on_threads_stops_at_each_limit_and_resumes() {
    for graph in graphs(12, 44) {
        let mut search = graph.query().idastar().threads(3);
        for limit in (0..60).map(|step| step * step * 211) {
            search.set_limits(Limits::default().max_expansions(limit).max_memory(0));
            graph.check(&search.run().unwrap());
            search.set_limits(Limits::default().max_expansions(limit));
            let outcome = search.run().unwrap();
            let Some(reason) = graph.check(&outcome) else { break };
            assert_eq!((reason, outcome.stats.expanded), (Reason::Expansions, limit));
        }
    }
}

#[test]
fn a_margin_never_passes_the_limit_on_cost() {
    for graph in graphs(100, 22) {
        let Some(cost @ 1..) = graph.remaining[0] else { continue };
        let within = |max| graph.check(&graph.query().max_cost(max).idastar().run().unwrap());
        assert_eq!((within(cost), within(cost - 1)), (None, Some(Reason::Cost)));
    }
}

#[test]
fn a_table_copes_with_many_routes_to_one_state() {
    let steps = |&(x, y): &(i32, i32)| {
        let is_open =
            |&(x, y): &_| (0..20).contains(&x) && (0..20).contains(&y) && (x != 10 || y >= 12);
        [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)].into_iter().filter(is_open)
    };
    let query = || {
        let query = Query::unweighted((0, 0), steps).goal(|&at| at == (19, 0));
        query.heuristic(|&(x, y)| x.abs_diff(19) + y.unsigned_abs())
    };
    let budget = 100 * query().astar().run().unwrap().stats.expanded;
    let search = query().limits(Limits::default().max_expansions(budget)).idastar();
    assert_eq!(search.transposition_table(400).run().unwrap().cost(), Some(43));
}

#[test]
fn a_table_keeps_within_the_memory_limit() {
    let tree = Query::unweighted(1, |&n: &u32| [2 * n, 2 * n + 1]).goal(|&n| n == 1 << 16);
    let search = tree.limits(Limits::default().max_memory(100_000)).idastar();
    let outcome = search.transposition_table(usize::MAX).run().unwrap();
    assert!(outcome.cost() == Some(16) && outcome.stats.peak_bytes <= 100_000);
}

#[test]
fn many_distinct_costs_do_not_square_the_work() {
    const NODES: u32 = 1_000_000;
    let random = |n: u32| f64::from(Dice(u64::from(n).pow(3)).below(1 << 30)) / f64::from(1 << 30);
    // A bushy tree, a binary one and a line.
    for (width, goal) in [(10, 54_321), (2, 777_777), (2, 4_321), (1, 30_000)] {
        let children = |&n: &u32| {
            let numbers = width * n + 1..NODES.min(width * (n + 1) + 1);
            numbers.map(|child| (child, random(child)))
        };
        let query = || Query::weighted(0, children).goal(|&n| n == goal);
        let astar = query().astar().run().unwrap();
        let limits = Limits::default().max_expansions(50 * astar.stats.expanded);
        assert_eq!(query().limits(limits).idastar().run().unwrap().verdict, astar.verdict);
    }
}

/// An endless binary tree, which notes the threads that expand it.
#[derive(Default)]
struct Tree(Mutex<HashSet<ThreadId>>);

impl StateSpace for Tree {
    type State = u64;
    type Move = ();
    type Cost = Unit;

    fn successors(&self, n: &u64, mut emit: impl FnMut((), u64, Unit)) {
        if n.is_multiple_of(64) {
            self.0.lock().unwrap().insert(thread::current().id());
        }
        [2 * n, 2 * n + 1].into_iter().for_each(|child| emit((), child, Unit));
    }
}

#[test]
fn only_a_large_search_leaves_the_calling_thread() {
    for (depth, leaves) in [(12, false), (22, true)] {
        let tree = Tree::default();
        // No other test shares a pool of this size.
        let mut search = Query::new(&tree, 1).goal(|&n| n == 1 << depth).idastar().threads(7);
        assert_eq!(search.run().unwrap().cost(), Some(depth));
        assert_eq!(tree.0.lock().unwrap().len() > 1, leaves);
    }
}

#[test]
fn threads_find_the_same_of_many_shortest_paths() {
    let tree = Tree::default();
    let query = || Query::new(&tree, 1).goal(|&n| n >> 19 == 1 && n % 70_001 == 0);
    let alone = query().idastar().run().unwrap().verdict;
    for threads in [2, 3, 4] {
        assert_eq!(query().idastar().threads(threads).run().unwrap().verdict, alone);
    }
}

#[test]
fn threads_meet_a_deadline() {
    let query = Query::new(Tree::default(), 1).goal(|&n| n == 0);
    let limits = Limits::default().timeout(Duration::from_millis(30));
    let verdict = query.limits(limits).idastar().threads(2).run().unwrap().verdict;
    assert!(matches!(verdict, Verdict::GaveUp(gave_up) if gave_up.reason == Reason::Time));
}

#[test]
fn a_child_beyond_the_bound_is_never_built() {
    /// The exact distance to 1 << 20, or more than any bound.
    struct Leftmost<'a>(&'a Cell<u32>);
    impl Heuristic<Tree> for Leftmost<'_> {
        fn estimate(&mut self, _: &u64) -> Option<u32> {
            Some(20)
        }

        fn expand(&mut self, _: &Tree, n: &u64, h: u32, to: &mut impl Children<Tree>) {
            for (child, estimate) in [(2 * n, h - 1), (2 * n + 1, 99)] {
                to.offer(Unit, estimate, || {
                    self.0.set(self.0.get() + 1);
                    child
                });
            }
        }
    }
    let built = Cell::new(0);
    let query = Query::new(Tree::default(), 1).goal(|&n| n == 1 << 20).guided_by(Leftmost(&built));
    let outcome = query.idastar().run().unwrap();
    assert_eq!((outcome.cost(), outcome.stats.generated, built.get()), (Some(20), 40, 20));
}

#[test]
fn the_checker_finds_a_wrong_or_missing_offer() {
    /// Offers the next number at this estimate, if it has one.
    struct Offering(Option<u32>);
    impl<P: StateSpace<State = u32, Cost = Unit>> Heuristic<P> for Offering {
        fn estimate(&mut self, _: &u32) -> Option<u32> {
            Some(0)
        }

        fn expand(&mut self, _: &P, n: &u32, _: u32, to: &mut impl Children<P>) {
            self.0.into_iter().for_each(|estimate| to.offer(Unit, estimate, || n + 1));
        }
    }
    for (offer, flaws) in [(Some(0), 0), (Some(1), 1), (None, 1)] {
        let line = Query::unweighted(0, |&n: &u32| (n < 3).then_some(n + 1)).goal(|&n| n == 3);
        assert_eq!(line.guided_by(Offering(offer)).check_heuristic().unwrap().flaws.len(), flaws);
    }
}
