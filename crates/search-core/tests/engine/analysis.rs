//! Distances, all shortest paths, the heuristic checker and petgraph, against brute force.

use search_core::{Flaw, Halt, Heuristic, Limits, Query, Reason, Uncountable, Unit};

use crate::{
    graph::Graph,
    harness::{Case, Estimates},
    random::Dice,
};

fn random_cases() -> impl Iterator<Item = Case<u32>> {
    let mut dice = Dice::new(4);
    (0..3000).map(move |round| dice.case(1 + round % 8, 3))
}

fn query(case: &Case<u32>) -> Query<&Graph<u32>> {
    Query::from_starts(&case.graph, case.starts.clone())
}

fn guided(case: &Case<u32>) -> Query<&Graph<u32>, impl FnMut(&usize) -> bool, Estimates<'_>> {
    query(case).goal(|node| case.goals.contains(node)).guided_by(Estimates(&case.estimates))
}

#[test]
fn distances_list_each_reachable_state_once() {
    fn check(expected: Vec<Option<u64>>, listed: impl Iterator<Item = Result<(usize, u32), Halt>>) {
        let mut distances = vec![None; expected.len()];
        for (node, distance) in listed.map(Result::unwrap) {
            assert_eq!(distances[node].replace(u64::from(distance)), None);
        }
        assert_eq!(distances, expected);
    }
    for case in random_cases() {
        check(case.graph.bellman_ford(&case.starts), query(&case).dijkstra().distances());
    }
    let Case { graph, starts, .. } = Dice::new(5).case::<Unit, usize>(5000, 1);
    let flood = Query::from_starts(&graph, starts.clone()).dense(5000, |&node| node);
    check(graph.bellman_ford(&starts), flood.keep_path(false).bfs().distances());
}

#[test]
fn a_tentative_cost_is_not_handed_out() {
    let graph: Graph<u32> = Graph::new(3, [(0, 1, 1), (1, 2, 1), (0, 2, 10)]);
    let search = || Query::new(&graph, 0).limits(Limits::default().max_expansions(1)).dijkstra();
    let listed: Vec<_> = search().distances().collect();
    assert_eq!(listed, [Ok((0, 0)), Err(Halt::GaveUp(Reason::Expansions))]);

    let mut search = search();
    search.run().unwrap();
    assert_eq!((search.distance_to(&2), search.path_to(&2)), (None, None));
}

/// Adds each way on from `path` to a goal that costs `left` and has at most `longest` states.
fn walks(case: &Case<u32>, path: Vec<usize>, left: u32, longest: usize, all: &mut Vec<Vec<usize>>) {
    let last = path[path.len() - 1];
    if case.goals.contains(&last) {
        all.extend((left == 0).then_some(path));
    } else if path.len() < longest {
        for &(next, step) in case.graph.edges[last].iter().filter(|&&(_, step)| step <= left) {
            // A second visit shows a cycle, and a third would show nothing more.
            if path.iter().filter(|&&node| node == next).count() < 2 {
                walks(case, [&path[..], &[next]].concat(), left - step, longest, all);
            }
        }
    }
}

#[test]
fn all_shortest_paths_are_those_of_brute_force() {
    let (mut cyclic, mut several) = (0, 0);
    for case in random_cases() {
        let (paths, mut expected) = (guided(&case).all_shortest_paths().unwrap(), Vec::new());
        assert_eq!(paths.cost().map(u64::from), case.shortest());
        for &start in &case.starts {
            walks(&case, vec![start], paths.cost().unwrap_or(0), 16, &mut expected);
        }
        expected.sort();
        expected.dedup();
        let all = expected.len();
        expected.retain(|path| (1..path.len()).all(|at| !path[..at].contains(&path[at])));
        let count =
            if all > expected.len() { Err(Uncountable::ZeroCostCycle) } else { Ok(all as u128) };
        assert_eq!(paths.count(), count, "{case:?}");
        let mut listed: Vec<_> = paths.iter().map(|path| path.into_states()).collect();
        listed.sort();
        assert_eq!(listed, expected, "{case:?}");
        cyclic += usize::from(count.is_err());
        several += usize::from(listed.len() > 1);
    }
    assert!(cyclic > 10 && several > 10, "the cases are too easy: {cyclic}, {several}");
}

#[test]
fn counting_reports_a_free_cycle() {
    let graphs: [Graph<u32>; 2] = [
        Graph::new(3, [(0, 1, 1), (1, 1, 0), (1, 2, 1)]),
        Graph::new(5, [(0, 1, 1), (1, 2, 0), (2, 3, 0), (3, 1, 0), (3, 4, 1)]),
    ];
    for case in graphs.map(Case::new) {
        let paths = guided(&case).all_shortest_paths().unwrap();
        assert_eq!((paths.cost(), paths.count()), (Some(2), Err(Uncountable::ZeroCostCycle)));
    }
}

#[test]
fn a_count_neither_wraps_nor_ignores_a_limit() {
    let query = || {
        let blocks = Query::unweighted((0, 0), |&(x, y): &(u8, u8)| [(x + 1, y), (x, y + 1)]);
        blocks.goal(|&corner| corner == (70, 70))
    };
    let paths = query().all_shortest_paths().unwrap();
    assert_eq!((paths.count(), paths.states().len()), (Err(Uncountable::TooMany), 71 * 71));
    let limited = query().limits(Limits::default().max_expansions(100)).all_shortest_paths();
    assert_eq!(limited.err(), Some(Halt::GaveUp(Reason::Expansions)));
}

#[test]
fn the_checker_finds_exactly_the_flawed_heuristics() {
    let mut dice = Dice::new(6);
    for mut case in random_cases() {
        let spoiled = dice.below(case.estimates.len());
        case.estimates[spoiled] = Some(dice.below(5) as u64).filter(|&estimate| estimate < 4);
        let (reached, remaining) =
            (case.graph.bellman_ford(&case.starts), case.reversed.bellman_ford(&case.goals));
        let overestimates = |node: usize| {
            reached[node]
                .and(remaining[node])
                .is_some_and(|left| case.estimates[node].is_none_or(|estimate| estimate > left))
        };
        let falls = |(from, to, step): (usize, usize, u32)| {
            let estimates = reached[from].and(case.estimates[from].zip(case.estimates[to]));
            estimates.is_some_and(|(before, after)| before > after + u64::from(step))
        };
        let audit = guided(&case).check_heuristic().unwrap();
        let expected =
            usize::from(overestimates(spoiled)) + usize::from(case.graph.list().any(falls));
        assert_eq!((audit.flaws.len(), audit.unfinished), (expected, None), "{case:?}");
        for flaw in audit.flaws {
            match flaw {
                Flaw::Inadmissible { state, .. } => assert!(overestimates(state)),
                Flaw::Inconsistent { state, next, step, .. } => assert!(falls((state, next, step))),
                flaw => panic!("{flaw}"),
            }
        }
    }
}

#[test]
fn the_checker_finds_a_wrong_update() {
    struct Forgetful;
    impl Heuristic<&Graph<u32>> for Forgetful {
        fn estimate(&mut self, &node: &usize) -> Option<u32> {
            Some(1 - node as u32)
        }

        fn estimate_after(&mut self, before: u32, _: &usize, _: &usize) -> Option<u32> {
            Some(before)
        }
    }
    let graph: Graph<u32> = Graph::new(2, [(0, 1, 1)]);
    let audit = Query::new(&graph, 0).guided_by(Forgetful).check_heuristic().unwrap();
    assert_eq!(
        audit.flaws,
        [Flaw::Misupdated { state: 0, next: 1, updated: Some(1), fresh: Some(0) }]
    );
}

#[test]
fn the_checker_forgives_rounding_and_says_when_it_stopped_early() {
    let query = Query::weighted(0, |&n: &u32| [(n + 1, 0.1)]).goal(|&n| n == 50);
    let query = query.heuristic(|&n| f64::from(50_u32.saturating_sub(n)) * 0.1);
    let audit = query.limits(Limits::default().max_expansions(99)).check_heuristic().unwrap();
    assert_eq!((audit.flaws, audit.unfinished), (Vec::new(), Some(Reason::Expansions)));
}

#[cfg(feature = "petgraph")]
#[test]
fn a_space_exported_to_petgraph_has_the_same_distances() {
    for case in random_cases() {
        let mut search = Query::new(&case.graph, 0).dijkstra();
        search.run().unwrap();
        let graph = search.to_graph(|_, cost| cost).unwrap();
        let mut distances = vec![None; case.graph.edges.len()];
        for listed in Query::graph(&graph, 0.into(), |edge| *edge.weight()).dijkstra().distances() {
            let (index, distance) = listed.unwrap();
            distances[graph[index]] = Some(u64::from(distance));
        }
        assert_eq!(distances, case.graph.bellman_ford(&[0]));
        let edges = case.graph.list().filter(|&(from, ..)| distances[from].is_some());
        assert_eq!(graph.edge_count(), edges.count());
    }
}
