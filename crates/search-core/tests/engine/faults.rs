//! Small graphs on which search libraries have gone wrong. The goal is the last node.

use search_core::{Halt, InvalidCost, Limits, Query, Reason, Unit, ZeroOne, try_search};

use crate::{
    graph::Graph,
    harness::{Algo, Case, End, Log, Step},
};

fn case<C: Step>(edges: &[(usize, usize, C)]) -> Case<C> {
    let last = edges.iter().map(|&(from, to, _)| from.max(to)).max().unwrap_or(0);
    Case::new(Graph::new(last + 1, edges.iter().copied()))
}

/// Exact algorithms must find `cost`, and the others some true path.
fn assert_costs<C: Step>(case: &Case<C>, cost: u64) {
    for way in case.ways() {
        let end = case.solve(way);
        assert!(end.cost().is_some(), "{way:?}: {end:?}");
        case.check(way, &end, Some(cost));
    }
}

#[test]
fn a_sum_does_not_wrap() {
    assert_costs(&case::<u8>(&[(0, 1, 200), (1, 2, 100), (0, 2, 250)]), 250);
}

#[test]
fn a_wrapped_sum_makes_no_parent_cycle() {
    assert_costs(&case::<u8>(&[(0, 1, 1), (1, 2, 200), (2, 1, 55), (2, 3, 1)]), 202);
}

#[test]
fn a_route_that_the_type_cannot_hold_is_neither_wrong_nor_absent() {
    let bytes = case::<u8>(&[(0, 1, 200), (1, 2, 100)]);
    let floats = case(&[(0, 1, f64::MAX), (1, 2, f64::MAX)]);
    for way in bytes.ways() {
        assert_eq!(bytes.solve(way).reason(), Some(Reason::CostOverflow), "{way:?}");
        assert_eq!(floats.solve(way).reason(), Some(Reason::CostOverflow), "{way:?}");
    }
}

#[test]
fn an_overflow_toward_a_state_that_is_reached_anyway_hides_no_proof() {
    let case = case::<u8>(&[(0, 1, 10), (1, 3, 250), (0, 2, 20), (2, 3, 1), (4, 4, 1)]);
    for way in case.ways().into_iter().filter(|way| way.0 != Algo::IdaStar) {
        assert_eq!(case.solve(way), End::NoPath, "{way:?}");
    }
}

#[test]
fn the_largest_cost_is_a_cost() {
    assert_costs(&case::<u8>(&[(0, 1, 200), (1, 2, 55)]), 255);
    assert_costs(&case(&[(0, 1, i64::MAX - 1), (1, 2, 1)]), i64::MAX as u64);
}

#[test]
fn cost_plus_estimate_does_not_wrap() {
    let mut case = case::<u8>(&[(0, 1, 200), (1, 2, 100), (0, 2, 250)]);
    case.estimates[1] = Some(100);
    assert_costs(&case, 250);
}

#[test]
fn negative_and_nan_steps_are_errors() {
    let negative = case(&[(0, 1, -1_i64)]);
    for way in negative.ways() {
        assert_eq!(negative.solve(way), End::Invalid(InvalidCost::NegativeStep), "{way:?}");
        for (step, error) in [(-1.0, InvalidCost::NegativeStep), (f64::NAN, InvalidCost::NanStep)] {
            let case = case(&[(0, 1, step)]);
            let mut tables = case.tables();
            let mut search = case.search(way, &mut tables);
            assert_eq!([search.end(), search.end()], [error; 2].map(End::Invalid), "{way:?}");
        }
    }
}

#[test]
fn a_nan_estimate_is_an_error() {
    for bad in [0, 1] {
        let query = || {
            let estimate = move |&n: &u32| if n == bad { f64::NAN } else { 0.0 };
            Query::weighted(0, |&n: &u32| [(n + 1, 1.0)]).goal(|&n| n == 1).heuristic(estimate)
        };
        assert_eq!(query().astar().run(), Err(InvalidCost::NanEstimate));
        assert_eq!(query().idastar().run(), Err(InvalidCost::NanEstimate));
        assert_eq!(query().greedy().run(), Err(InvalidCost::NanEstimate));
    }
}

#[test]
fn an_infinite_step_is_barred_and_minus_zero_is_zero() {
    let barred = case(&[(0, 1, f64::INFINITY)]);
    barred.ways().into_iter().for_each(|way| assert_eq!(barred.solve(way), End::NoPath));
    assert_costs(&case(&[(0, 2, 1.0), (0, 1, -0.0), (1, 2, -0.0)]), 0);
}

#[test]
fn a_start_may_be_a_goal() {
    fn check<C: Step>() {
        let case = case::<C>(&[]);
        for way in case.ways() {
            let found = End::Found { cost: 0, optimal: way.0.is_exact(), path: Some(vec![0]) };
            assert_eq!(case.solve(way), found, "{way:?}");
        }
    }
    check::<Unit>();
    check::<ZeroOne>();
    check::<f64>();
}

#[test]
fn a_limit_turns_no_guess_into_an_answer() {
    let mut case = case::<u32>(&[(0, 1, 1), (1, 2, 1), (0, 2, 10)]);
    for limit in 0..12 {
        for way in case.ways() {
            case.max_cost = None;
            let mut tables = case.tables();
            let mut search = case.search(way, &mut tables);
            search.limit(Limits::default().max_expansions(limit));
            let end = search.end();
            assert!(search.stats().expanded <= limit);
            assert!(end.cost().is_some() || end.reason() == Some(Reason::Expansions));
            case.check(way, &end, Some(2));
            drop(search);

            case.max_cost = Some(limit);
            let end = case.solve(way);
            assert_eq!(end.reason(), (limit < 2).then_some(Reason::Cost), "{way:?} at {limit}");
            case.check(way, &end, Some(2));
        }
    }
}

#[test]
fn a_free_cycle_ends() {
    let graphs: [&[_]; 2] = [
        &[(0, 1, 1), (1, 1, 0), (1, 2, 1)],
        &[(0, 1, 1), (1, 2, 0), (2, 3, 0), (3, 1, 0), (3, 4, 1)],
    ];
    for edges in graphs {
        assert_costs(&case::<u32>(edges), 2);
        let steps = edges.iter().map(|&(from, to, cost)| (from, to, ZeroOne::step(cost.into())));
        assert_costs(&case(&steps.collect::<Vec<_>>()), 2);
    }
}

#[test]
fn a_stale_entry_is_not_expanded() {
    use ZeroOne::{One, Zero};
    let case = case(&[(0, 2, One), (0, 1, Zero), (1, 2, Zero), (2, 3, One)]);
    assert_costs(&case, 1);
    for way in case.ways().into_iter().filter(|way| way.0 != Algo::IdaStar) {
        let mut log = Log::new();
        case.search(way, &mut case.tables()).finish(&mut log);
        assert!(log.iter().filter(|&&(node, _)| node == 2).count() <= 1, "{way:?}: {log:?}");
    }
}

#[test]
fn keys_may_fall_under_an_inconsistent_heuristic() {
    let mut case = case::<u32>(&[(0, 1, 3), (1, 2, 3), (2, 3, 3), (0, 2, 8), (0, 3, 10)]);
    case.estimates = [9, 6, 0, 0].map(Some).to_vec();
    assert_costs(&case, 9);
}

#[test]
fn two_searches_go_on_past_their_first_meeting() {
    assert_costs(&case::<u32>(&[(0, 1, 3), (1, 2, 3), (0, 2, 5)]), 5);
    assert_costs(&case::<u32>(&[(0, 1, 1), (1, 2, 1), (0, 2, 10)]), 2);
}

#[test]
fn a_searcher_remembers_nothing_of_70_000_queries() {
    let ring = || Graph::new(6, (0..6).map(|node| (node, (node + 1) % 6, Unit)));
    let cases: [Case<Unit>; 2] =
        [Case::new(ring()), Case { starts: vec![4], goals: vec![1], ..Case::new(ring()) }];
    for way in [Algo::Special, Algo::AStar].into_iter().flat_map(|a| [(a, false), (a, true)]) {
        let (fresh, mut tables) = (cases.each_ref().map(|case| case.solve(way)), cases[0].tables());
        for query in 0..70_000 {
            let mut search = cases[query % 2].search(way, &mut tables);
            if query % 7 == 0 {
                search.limit(Limits::default().max_expansions(2));
                assert_eq!(search.end().reason(), Some(Reason::Expansions));
            } else {
                assert_eq!(search.end(), fresh[query % 2], "{way:?}, query {query}");
            }
        }
    }
}

#[test]
fn a_cycle_without_a_goal_ends() {
    let case = case(&[(0, 1, Unit), (1, 2, Unit), (2, 0, Unit), (3, 3, Unit)]);
    case.ways().into_iter().for_each(|way| assert_eq!(case.solve(way), End::NoPath, "{way:?}"));
}

#[test]
fn no_start_means_no_path() {
    let case = Case { starts: Vec::new(), ..case(&[(0, 1, Unit)]) };
    case.ways().into_iter().for_each(|way| assert_eq!(case.solve(way), End::NoPath, "{way:?}"));
}

#[test]
fn the_moves_of_a_path_are_the_cheapest_parallel_edges() {
    let graph = case::<u32>(&[(0, 1, 5), (0, 1, 2), (0, 1, 3), (1, 2, 1)]).graph;
    let outcome = Query::new(&graph, 0).goal(|&node| node == 2).dijkstra().run().unwrap();
    assert_eq!(outcome.path().unwrap().moves(&graph), [1, 0]);
}

#[test]
fn a_cycle_ends_that_comes_after_a_long_time_without() {
    // A binary tree, with a ring of three on every thousandth leaf and the goal past the last ring.
    const LEAVES: u32 = 1 << 14;
    for (ring_cost, goal) in [(0, 0), (1, 0), (0, u32::MAX), (1, u32::MAX)] {
        let next = |&(node, turn): &(u32, u8)| match node {
            0 => vec![],
            1..LEAVES => vec![((2 * node, 0), 1), ((2 * node + 1, 0), 1)],
            32_000 if turn == 2 => vec![((0, 0), 1), ((node, 0), ring_cost)],
            _ if node % 1000 == 0 => vec![((node, (turn + 1) % 3), ring_cost)],
            _ => vec![],
        };
        let query = || Query::weighted((1, 0), next).goal(|&(node, _)| node == goal);
        let limits = Limits::default().max_expansions(1_000_000);
        let deepened = query().limits(limits).idastar().run().unwrap();
        assert_eq!(deepened.verdict, query().dijkstra().run().unwrap().verdict);
    }
}

#[test]
fn a_way_near_an_unreachable_goal_can_be_had() {
    let line = |&n: &u32| (n < 2).then_some(n + 1);
    for name in ["bfs", "dijkstra", "astar", "astar:2", "idastar", "greedy", "dfs"] {
        let query = Query::unweighted(0, line).goal(|&n| n == 9).heuristic(|&n| 9 - n);
        let mut search = query.search(name.parse().unwrap()).unwrap();
        assert_eq!(search.solve(), Ok(None), "{name}");
        assert_eq!(*search.closest().unwrap(), [0, 1, 2], "{name}");
    }
}

#[test]
fn a_radius_is_no_failure() {
    let line = || Query::unweighted(0, |&n: &u32| [n + 1]).max_cost(50);
    let within: Vec<_> = (0..=50).map(|n| Ok((n, n))).collect();
    assert_eq!(Vec::from_iter(line().bfs().distances()), within);
    assert_eq!(Vec::from_iter(line().dijkstra().distances()), within);
}

#[test]
fn float_ties_are_kept() {
    macro_rules! count_on_an_open_grid {
        ($float:ty, $goal:expr) => {{
            let steps = |&(x, y): &(i32, i32)| {
                let moves = (0..9).map(|n| (n / 3 - 1, n % 3 - 1)).filter(|&step| step != (0, 0));
                moves.map(move |(dx, dy)| ((x + dx, y + dy), <$float>::hypot(dx as _, dy as _)))
            };
            let octile = |&(x, y): &(i32, i32)| {
                let (dx, dy) = (x.abs_diff($goal.0), y.abs_diff($goal.1));
                dx.abs_diff(dy) as $float + dx.min(dy) as $float * <$float>::sqrt(2.0)
            };
            let query = || Query::weighted((0, 0), steps).goal(|&at| at == $goal);
            [query().all_shortest_paths(), query().heuristic(octile).all_shortest_paths()]
                .map(|paths| paths.unwrap().count().unwrap())
        }};
    }
    assert_eq!(count_on_an_open_grid!(f64, (9, 4)), [126; 2]);
    assert_eq!(count_on_an_open_grid!(f32, (9, 4)), [126; 2]);
    assert_eq!(count_on_an_open_grid!(f64, (60, 30)), [118_264_581_564_861_424; 2]);

    fn count<C: search_core::Cost>(first: C, second: C, direct: C) -> u128 {
        let edges = [vec![(1, first), (2, direct)], vec![(2, second)], vec![]];
        let query = Query::weighted(0, |&n: &usize| edges[n].clone()).goal(|&n| n == 2);
        query.all_shortest_paths().unwrap().count().unwrap()
    }
    assert_eq!([count(1.1, 2.2, 3.3), count(1.1_f32, 2.2, 3.3)], [2; 2]);
    assert_eq!([count(1.1, 2.2, 3.300_000_001), count(8e6_f32, 1.0, 8e6)], [1; 2]);
}

#[test]
fn a_failing_successor_ends_the_search_with_its_error() {
    for name in ["bfs", "dijkstra", "astar", "idastar", "greedy", "dfs"] {
        let mut expanded = Vec::new();
        // State 2 fails, and the goal could still be reached through state 1 or 3.
        let next = |&n: &u32| {
            expanded.push(n);
            match n {
                0 => Ok(vec![1, 2, 3]),
                2 | 4 => Err(n),
                _ => Ok(vec![4]),
            }
        };
        let result = try_search(next, |next| {
            Query::unweighted(0, next)
                .goal(|&n| n == 5)
                .search(name.parse().unwrap())
                .unwrap()
                .solve()
        });
        assert_eq!(result, Err(*expanded.last().unwrap()), "{name}");
        assert_eq!(expanded.iter().filter(|&&n| n == 2 || n == 4).count(), 1, "{name}");
    }
}

#[cfg(debug_assertions)]
#[test]
fn two_states_with_one_dense_index_are_named() {
    for name in ["bfs", "dijkstra", "dfs"] {
        let search = || {
            let next = |&(x, y): &(usize, usize)| {
                [(x + 1, y), (x, y + 1)].into_iter().filter(|&(x, y)| x < 9 && y < 5)
            };
            let query = Query::unweighted((0, 0), next).dense(45, |&(x, y)| y * 5 + x);
            query.goal(|_| false).search(name.parse().unwrap()).unwrap().solve()
        };
        let message = *std::panic::catch_unwind(search).unwrap_err().downcast::<String>().unwrap();
        let numbers = message.split(|c: char| !c.is_ascii_digit()).flat_map(str::parse);
        let [x0, y0, x1, y1, index]: [usize; 5] = Vec::from_iter(numbers).try_into().unwrap();
        assert!(x0 != x1 && [y0 * 5 + x0, y1 * 5 + x1] == [index; 2], "{message}");
    }
}

#[test]
fn a_forgotten_goal_is_an_error() {
    let query = || Query::unweighted(0, |&n: &u32| [(n + 1) % 9]).heuristic(|&n| 8 - n);
    let forgotten = Halt::Invalid(InvalidCost::NoGoal);
    for name in ["astar", "astar:2", "idastar", "greedy"] {
        assert_eq!(
            query().search(name.parse().unwrap()).unwrap().solve(),
            Err(forgotten),
            "{name}"
        );
    }
    assert_eq!(query().all_shortest_paths().err(), Some(forgotten));
    assert_eq!(query().k_shortest_paths(2), Err(forgotten));
}
