//! The k shortest paths, counts of paths, and paths after BFS, against brute force.

use search_core::{Halt, Limits, Query, Reason, Uncountable, Unit};

use crate::{
    graph::Graph,
    harness::{Case, Estimates},
    random::Dice,
};

/// Every loopless path that begins with `path` and ends at its first goal.
fn loopless(case: &Case<u32>, path: &[usize]) -> Vec<Vec<usize>> {
    let last = path[path.len() - 1];
    if case.goals.contains(&last) {
        return vec![path.to_vec()];
    }
    let next = case.graph.edges[last].iter().map(|edge| edge.0).filter(|to| !path.contains(to));
    next.flat_map(|to| loopless(case, &[path, &[to]].concat())).collect()
}

#[test]
fn the_k_shortest_paths_are_the_first_of_all_loopless_ones() {
    let (mut dice, mut most) = (Dice::new(21), 0);
    for round in 0..3000 {
        let case: Case<u32> = dice.case(2 + round % 9, 9);
        let (k, max_cost) = (dice.below(12), if round % 4 == 0 { 6 } else { u32::MAX });
        let mut all: Vec<_> =
            case.starts.iter().flat_map(|&start| loopless(&case, &[start])).collect();
        all.retain(|path| case.graph.cost_of(path) <= max_cost.into());
        all.sort_by_key(|path| (case.graph.cost_of(path), path.clone()));
        all.dedup();

        let query = Query::from_starts(&case.graph, case.starts.clone()).max_cost(max_cost);
        let query =
            query.goal(|node| case.goals.contains(node)).guided_by(Estimates(&case.estimates));
        let found = query.k_shortest_paths(k).unwrap();
        let costs = Vec::from_iter(all.iter().take(k).map(|path| case.graph.cost_of(path)));
        assert_eq!(
            Vec::from_iter(found.iter().map(|found| u64::from(found.cost))),
            costs,
            "{case:?}"
        );
        most = most.max(found.len());
        for solution in found {
            let path = solution.path.unwrap().into_states();
            assert_eq!(case.graph.cost_of(&path), solution.cost.into());
            assert_eq!(solution.optimal, costs[0] == solution.cost.into());
            all.remove(all.iter().position(|other| *other == path).expect("a new loopless path"));
        }
    }
    assert!(most >= 8, "{most}");
}

#[test]
fn the_searches_for_k_paths_share_their_limits() {
    let query = || Query::weighted(0, |&n: &u8| [(n + 1, 100_u8), (n + 2, 99)]).goal(|&n| n == 3);
    assert_eq!(query().k_shortest_paths(2).unwrap().len(), 2);
    assert_eq!(query().k_shortest_paths(3), Err(Halt::GaveUp(Reason::CostOverflow)));
    let limits = Limits::default().max_expansions(query().dijkstra().run().unwrap().stats.expanded);
    assert_eq!(query().limits(limits).k_shortest_paths(2), Err(Halt::GaveUp(Reason::Expansions)));
}

#[test]
fn paths_are_counted_unless_a_cycle_leads_to_a_goal() {
    let (mut dice, mut cyclic) = (Dice::new(22), 0);
    for round in 0..3000 {
        let nodes = 1 + round % 8;
        let case: Case<u32> = dice.case(nodes, 9);
        // Walks of at most `steps` moves. With no cycle on the way, none is longer than `nodes`.
        let walks = |steps: usize| {
            let mut counts = vec![0_u128; nodes];
            for _ in 0..=steps {
                let onward =
                    |node: usize| case.graph.edges[node].iter().map(|edge| counts[edge.0]).sum();
                counts = (0..nodes)
                    .map(|node| if case.goals.contains(&node) { 1 } else { onward(node) })
                    .collect();
            }
            case.starts
                .iter()
                .collect::<std::collections::BTreeSet<_>>()
                .iter()
                .map(|&&start| counts[start])
                .sum()
        };
        let expected = if walks(nodes) == walks(2 * nodes) {
            Ok(walks(nodes))
        } else {
            Err(Uncountable::Cycle)
        };
        cyclic += usize::from(expected.is_err());
        let query = Query::from_starts(&case.graph, case.starts.clone());
        assert_eq!(
            query.goal(|node| case.goals.contains(node)).count_paths(),
            expected,
            "{case:?}"
        );
    }
    assert!(cyclic > 100);

    let doubling = |goal| Query::unweighted(0, |&n: &u32| [n + 1; 2]).goal(move |&n| n == goal);
    assert_eq!(doubling(127).count_paths(), Ok(1 << 127));
    assert_eq!(doubling(128).count_paths(), Err(Uncountable::TooMany));
    let limits = Limits::default().max_memory(1 << 20);
    assert_eq!(doubling(u32::MAX).limits(limits).count_paths(), Err(Reason::Memory.into()));
}

#[test]
fn bfs_has_the_distance_and_path_of_each_state_that_it_has_seen() {
    let mut dice = Dice::new(23);
    for round in 0..200 {
        let nodes = if round == 0 { 30_000 } else { 1 + dice.below(200) };
        let Case::<Unit> { graph, starts, .. } = dice.case(nodes, 1);
        let (graph, distances): (&Graph<Unit>, _) = (&graph, graph.bellman_ford(&starts));
        let query = || Query::from_starts(graph, starts.clone());
        let (mut hashed, mut dense) = (query().bfs(), query().dense(nodes, |&node| node).bfs());
        let mut pathless = query().keep_path(false).bfs();
        for slice in [0, 3, u64::MAX] {
            let ends = [hashed.advance(slice), dense.advance(slice), pathless.advance(slice)];
            for (node, &distance) in distances.iter().enumerate() {
                let found = [
                    hashed.distance_to(&node),
                    dense.distance_to(&node),
                    pathless.distance_to(&node),
                ];
                for (found, end) in found.into_iter().zip(&ends) {
                    assert!(
                        found.map(u64::from) == distance || found.is_none() && *end == Ok(None)
                    );
                }
                for (path, found) in
                    [hashed.path_to(&node), dense.path_to(&node)].into_iter().zip(found)
                {
                    assert!(
                        path.iter()
                            .all(|path| starts.contains(&path[0]) && path.last() == Some(&node))
                    );
                    assert_eq!(path.map(|path| graph.cost_of(&path)), found.map(u64::from));
                }
            }
        }
    }
}
