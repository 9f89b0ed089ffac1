//! The family `mixed` must expose the classic bugs of other solvers.

use std::collections::{HashMap, HashSet, VecDeque};

use keyed_maze::Solver;
use keyed_maze::format::write_edges_shuffled;
use keyed_maze::generate::{Family, Generator};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Bug {
    OneKeyACell,
    NoKeyOnTheStart,
    EdgesOnlyAsSorted,
    EdgesOnlyAsWritten,
    VisitedWithoutKeys,
}

/// The usual BFS over cells and key sets, on one maze in the format `edges`.
fn solve(text: &str, bug: Option<Bug>) -> Option<u32> {
    let has = |wanted| bug == Some(wanted);
    let mut numbers = text.split_whitespace().map(|word| word.parse::<i32>().unwrap());
    let mut next = || numbers.next().unwrap();
    let (exit, _kinds) = ((next(), next()), next());
    let (mut gates, mut keys) = (HashMap::new(), HashMap::new());
    for _ in 0..next() {
        let (a, b, kind) = ((next(), next()), (next(), next()), next());
        if a < b || !has(Bug::EdgesOnlyAsSorted) {
            gates.insert((a, b), kind);
            gates.extend((!has(Bug::EdgesOnlyAsWritten)).then_some(((b, a), kind)));
        }
    }
    for _ in 0..next() {
        let held = keys.entry((next(), next())).or_insert(0);
        *held = if has(Bug::OneKeyACell) { 0 } else { *held } | 1 << next();
    }
    let keys_at = |cell| keys.get(&cell).copied().unwrap_or(0);
    let first = if has(Bug::NoKeyOnTheStart) { 0 } else { keys_at((1, 1)) };
    let (mut queue, mut seen) = (VecDeque::from([((1, 1), first, 0)]), HashSet::new());
    while let Some((cell @ (x, y), held, steps)) = queue.pop_front() {
        if cell == exit {
            return Some(steps);
        } else if !seen.insert((cell, if has(Bug::VisitedWithoutKeys) { 0 } else { held })) {
            continue;
        }
        for to in [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)] {
            let is_inside = (1..=exit.0).contains(&to.0) && (1..=exit.1).contains(&to.1);
            if is_inside && gates.get(&(cell, to)).is_none_or(|kind| held >> kind & 1 == 1) {
                queue.push_back((to, held | keys_at(to), steps + 1));
            }
        }
    }
    None
}

#[test]
fn a_hundred_mixed_mazes_catch_each_classic_bug() {
    use Bug::*;
    for seed in 1..=20 {
        let mazes = Generator::new(Family::Mixed, 2, 2).seed(seed);
        let mut mazes = mazes.size_between(2..=8, 2..=8).kinds_between(0..=4);
        let cases = (0..100).map(|index| {
            let (maze, mut text) = (mazes.generate().unwrap(), Vec::new());
            write_edges_shuffled(&maze, index, &mut text).unwrap();
            (String::from_utf8(text).unwrap(), Solver::new().solve(&maze).cost())
        });
        let cases: Vec<_> = cases.collect();
        let failures = |bug| cases.iter().filter(|(text, cost)| solve(text, bug) != *cost).count();
        assert_eq!(failures(None), 0);
        for bug in [
            OneKeyACell,
            NoKeyOnTheStart,
            EdgesOnlyAsSorted,
            EdgesOnlyAsWritten,
            VisitedWithoutKeys,
        ] {
            assert!(failures(Some(bug)) > 0, "{bug:?} passes with the seed {seed}");
        }
        let unsolvable = cases.iter().filter(|(_, cost)| cost.is_none()).count();
        assert!((5..65).contains(&unsolvable), "{unsolvable} have no solution");
    }
}
