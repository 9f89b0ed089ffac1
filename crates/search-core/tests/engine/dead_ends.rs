//! Dead ends, against reachability worked out from each state.

use search_core::{Limits, Query, Reason, Soundness};

use crate::{harness::Case, random::Dice};

/// The states that can be reached from `starts` without leaving a goal.
fn reachable(case: &Case<u32>, starts: &[usize]) -> Vec<usize> {
    let (mut seen, mut stack) = (Vec::new(), starts.to_vec());
    while let Some(node) = stack.pop() {
        if !seen.contains(&node) {
            seen.push(node);
            if !case.goals.contains(&node) {
                stack.extend(case.graph.edges[node].iter().map(|&(next, _)| next));
            }
        }
    }
    seen.sort_unstable();
    seen
}

#[test]
fn dead_ends_are_exact_and_a_limit_never_makes_them_wrong() {
    let (mut dice, mut verdicts) = (Dice::new(16), Vec::new());
    for round in 0..3000 {
        let case: Case<u32> = dice.case(1 + round % 8, 3);
        let wins = |node| reachable(&case, &[node]).iter().any(|node| case.goals.contains(node));
        let mut dead = reachable(&case, &case.starts);
        dead.retain(|&node| !wins(node));
        let expected = match (case.starts.iter().any(|&start| wins(start)), dead.is_empty()) {
            (false, _) => Soundness::Unsolvable,
            (true, false) => Soundness::Softlock,
            (true, true) => Soundness::Ok,
        };
        verdicts.push(expected);

        for limits in [Limits::default(), Limits::default().max_expansions(round as u64 % 5)] {
            let is_limited = limits.expansions.is_some();
            let query = Query::from_starts(&case.graph, case.starts.clone()).limits(limits);
            let mut found = query.goal(|node| case.goals.contains(node)).dead_ends().unwrap();
            found.states.sort_unstable();
            assert!(found.states.iter().all(|node| dead.contains(node)));
            if found.is_complete {
                assert_eq!((found.soundness, &found.states), (expected, &dead));
            } else {
                assert!(is_limited && found.soundness != Soundness::Ok);
                assert!(
                    [expected, Soundness::GaveUp(Reason::Expansions)].contains(&found.soundness)
                );
            }
            if found.soundness == Soundness::Softlock {
                let walk = found.walk.unwrap();
                let (last, before) = walk.split_last().unwrap();
                assert!(case.starts.contains(&walk[0]) && !wins(*last));
                assert!(before.iter().all(|&node| wins(node) && !case.goals.contains(&node)));
                assert_eq!(walk.moves(&&case.graph).len(), before.len());
            }
        }
    }
    for verdict in [Soundness::Ok, Soundness::Softlock, Soundness::Unsolvable] {
        assert!(verdicts.contains(&verdict));
    }
}

#[test]
fn the_first_dead_end_of_an_endless_space_is_found() {
    let moves = |&n: &i64| match n {
        ..0 => vec![],
        500 => vec![501, -1],
        _ => vec![n + 1, -2],
    };
    let found = Query::unweighted(0, moves).goal(|&n| n == -2).first_dead_end().unwrap();
    assert_eq!((found.soundness, found.is_complete), (Soundness::Softlock, false));
    assert_eq!(found.walk.unwrap()[500..], [500, -1]);
}
