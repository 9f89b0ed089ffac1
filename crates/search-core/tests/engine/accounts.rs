//! What a search says of its own work: its counts, its bound and its memory.

use search_core::{Limits, Query, Unit, Verdict};

use crate::{
    graph::Graph,
    harness::{Algo, Case, End, Log},
    random::Dice,
};

/// A binary tree with `depth` steps from its root to each leaf. The goal is the last leaf.
fn tree(depth: u32) -> Case<Unit> {
    let nodes = (2 << depth) - 1;
    Case::new(Graph::new(nodes, (1..nodes).map(|node| ((node - 1) / 2, node, Unit))))
}

#[test]
fn the_counts_are_those_of_the_states_that_were_expanded() {
    let mut dice = Dice::new(4);
    for case in [tree(2), dice.case(500, 1), dice.large_case(1)] {
        for way in case.ways().into_iter().filter(|way| way.0 != Algo::Bidirectional) {
            let (mut tables, mut log) = (case.tables(), Log::new());
            let mut search = case.search(way, &mut tables);
            search.finish(&mut log);
            let moves: usize = log.iter().map(|&(node, _)| case.graph.edges[node].len()).sum();
            let stats = search.stats();
            assert_eq!([stats.expanded, stats.generated], [log.len(), moves].map(|n| n as u64));
        }
    }
}

#[test]
fn the_frontier_peaks_at_the_leaves_or_along_one_path() {
    let case = Case { goals: Vec::new(), ..tree(2) };
    for (algo, peak) in
        [(Algo::Special, 4), (Algo::Dijkstra, 4), (Algo::IdaStar, 3), (Algo::Dfs, 3)]
    {
        let mut tables = case.tables();
        let mut search = case.search((algo, false), &mut tables);
        assert_eq!((search.end(), search.stats().peak_frontier), (End::NoPath, peak), "{algo:?}");
    }
}

#[test]
fn of_two_searches_the_one_with_fewer_states_waiting_goes_on() {
    let case = tree(10);
    let mut tables = case.tables();
    let mut search = case.search((Algo::Bidirectional, false), &mut tables);
    assert_eq!(search.end().cost(), Some(10));
    let stats = search.stats();
    assert_eq!((stats.expanded, stats.generated, stats.peak_frontier), (10, 2 + 9, 2 + 1));
}

#[test]
fn a_give_up_has_proved_the_depth_that_it_got_to_and_shows_a_path() {
    for (depth, expansions) in [(1, 2), (15, 50_000)] {
        let case = tree(depth as u32 + 1);
        for way in case.ways() {
            let mut tables = case.tables();
            let mut search = case.search(way, &mut tables);
            let is_level = matches!(way.0, Algo::Special | Algo::Dijkstra | Algo::AStar);
            search.limit(Limits::default().max_expansions(if is_level { expansions } else { 1 }));
            let End::GaveUp { lower_bound, closest, .. } = search.end() else { panic!("{way:?}") };
            assert!(closest.is_some_and(|path| path[0] == 0), "{way:?}");
            assert!(!is_level || lower_bound >= depth, "{way:?}: {lower_bound}");
        }
    }
}

#[test]
fn a_limit_on_cost_stops_bfs_at_that_depth() {
    let outcome = Query::unweighted(0, |&n: &u32| [n + 1]).max_cost(5).bfs().run().unwrap();
    let Verdict::GaveUp(gave_up) = outcome.verdict else { panic!("the line has no end") };
    assert_eq!((gave_up.lower_bound, outcome.stats.expanded), (6, 6));
}

#[test]
fn depth_first_search_goes_on_to_a_state_that_was_waiting() {
    let edges = [(0, 1), (0, 2), (0, 3), (3, 1), (1, 0)].map(|(from, to)| (from, to, Unit));
    let (case, mut log) = (Case::<Unit>::new(Graph::new(5, edges)), Log::new());
    case.search((Algo::Dfs, false), &mut case.tables()).finish(&mut log);
    assert_eq!(log, [(0, 0), (3, 1), (1, 1), (2, 1)]);
}

#[test]
fn the_tables_of_a_reused_searcher_count_as_memory() {
    let (large, small) = (Case { goals: Vec::new(), ..tree(12) }, tree(1));
    for way in large.ways() {
        let (mut tables, least) = (large.tables(), 8191 * size_of::<usize>());
        let filling = if way.0 == Algo::Bidirectional { (Algo::Dijkstra, way.1) } else { way };
        let mut search = large.search(filling, &mut tables);
        search.end();
        let peak = search.stats().peak_bytes;
        drop(search);
        let inherited = small.search(way, &mut tables).stats().peak_bytes;
        assert!(least <= inherited && inherited <= peak + 100, "{way:?}: {inherited} of {peak}");
    }
}

#[test]
fn a_dense_bfs_that_keeps_no_path_holds_only_its_last_layers() {
    const LAST: usize = 200_000;
    let query = Query::unweighted(0, |&n: &usize| [n + 1]).goal(|&n| n == LAST).keep_path(false);
    let outcome = query.dense(LAST + 1, |&n| n).bfs().run().unwrap();
    assert_eq!(outcome.cost(), Some(LAST as u32));
    assert!(outcome.stats.peak_bytes < LAST, "{} bytes", outcome.stats.peak_bytes);
}
