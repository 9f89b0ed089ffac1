//! A table that the allocator refuses must end a search gently, and spoil nothing.

use std::alloc::System;

use cap::Cap;
use search_core::{Query, Reason, Search, Verdict, algorithm::Algorithm};

#[global_allocator]
static ALLOCATOR: Cap<System> = Cap::new(System, usize::MAX);

/// Runs `search` with ever more memory, until it finds its goal.
fn cost_after_refusals<A: Algorithm>(mut search: Search<A>) -> A::Cost {
    let before = ALLOCATOR.allocated();
    for refusals in 0.. {
        ALLOCATOR.set_limit(before + 1000 + 500 * refusals * refusals).unwrap();
        let outcome = search.run();
        ALLOCATOR.set_limit(usize::MAX).unwrap();
        match outcome.unwrap().verdict {
            Verdict::GaveUp(gave_up) => assert_eq!(gave_up.reason, Reason::Memory),
            Verdict::Found(solution) if refusals > 5 => return solution.cost,
            _ => break,
        }
    }
    panic!("the search must be refused, and then find its goal")
}

#[test]
fn every_search_survives_refusals() {
    const GOAL: u32 = 40_000;
    let line = || {
        let query = Query::unweighted(0, |&n: &u32| [n + 1]).keep_path(false);
        query.goal(|&n| n == GOAL).heuristic(|&n| GOAL - n)
    };
    assert_eq!(cost_after_refusals(line().bfs()), GOAL);
    assert_eq!(cost_after_refusals(line().astar()), GOAL);
    assert_eq!(cost_after_refusals(line().idastar()), GOAL);
    assert_eq!(cost_after_refusals(line().dense(1 << 20, |&n| n as usize).bfs()), GOAL);
    assert_eq!(cost_after_refusals(line().dense(1 << 16, |&n| n as usize).dfs()), GOAL);

    let star = || {
        let query = Query::unweighted(0, |&n: &u32| 1..if n == 0 { GOAL + 1 } else { 0 });
        query.keep_path(false).goal(|&n| n == GOAL)
    };
    assert_eq!(cost_after_refusals(star().bfs()), 1);
    assert_eq!(cost_after_refusals(star().dijkstra()), 1);
    assert_eq!(cost_after_refusals(star().idastar()), 1);

    let tree =
        || Query::weighted(1, |&n: &u32| [(2 * n, 1.0), (2 * n + 1, 0.7 + f64::from(n % 9) / 7.0)]);
    let cost = tree().goal(|&n| n == 1 << 10).dijkstra().run().unwrap().cost();
    let search = tree().goal(|&n| n == 1 << 10).keep_path(false).dijkstra();
    assert_eq!(Some(cost_after_refusals(search)), cost);
}
