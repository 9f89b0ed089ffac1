//! Anytime and beam search, symmetry, pattern databases and move pruning, against Bellman-Ford.

use std::collections::{HashMap, HashSet};

use search_core::pattern_database::{Max, ParityDatabase, PatternDatabase, Sum};
use search_core::solver::Strategy;
use search_core::{
    Halt, History, Limits, MovePruning, Query, Reason, StateSpace, Unit, Unweighted, Verdict,
    Weighted,
};

use crate::{
    graph::{Graph, Total},
    harness::{Algo, Case, Estimates, Log, Run, Step},
    random::Dice,
};

type Asked<'a, C> = Query<&'a Graph<C, usize>, Box<dyn FnMut(&usize) -> bool + 'a>, Estimates<'a>>;

fn query<C: Step>(case: &Case<C>) -> Asked<'_, C> {
    let is_goal: Box<dyn FnMut(&usize) -> bool> = Box::new(|node| case.goals.contains(node));
    let query = Query::from_starts(&case.graph, case.starts.clone()).keep_path(case.keep_path);
    query.goal(is_goal).guided_by(Estimates(&case.estimates))
}

fn cases<C: Step>(seed: u8) -> impl Iterator<Item = Case<C>> {
    let mut dice = Dice::new(seed);
    (0..240).map(move |round| dice.case([3, 8, 60, 700][round % 4], [5, 900][round / 4 % 2]))
}

#[test]
fn anytime_search_brackets_the_optimum_at_every_moment_and_ends_on_it() {
    let mut improvements = 0;
    for case in cases::<u32>(1) {
        let (shortest, mut search) = (case.shortest(), query(&case).anytime());
        let (mut lower, mut upper) = (0, u32::MAX);
        while search.advance(7).unwrap().is_none() {
            let now = search.progress();
            assert!(
                now.lower_bound >= lower && shortest.is_none_or(|c| c >= now.lower_bound.into())
            );
            lower = now.lower_bound;
            if let Some(best) = search.best_known() {
                assert!(best.cost <= upper && !best.optimal && now.upper_bound == Some(best.cost));
                assert!(best.path.iter().all(|path| case.graph.cost_of(path) == best.cost.into()));
                improvements += u32::from(best.cost < upper && upper < u32::MAX);
                upper = best.cost;
            }
        }
        let end = search.end();
        case.check((Algo::AStar, false), &end, shortest);
        assert_eq!((end.cost(), &end), (shortest, &query(&case).anytime().end()));
    }
    assert!(improvements > 0);
}

#[test]
fn anytime_search_gives_up_with_its_best_solution_and_resumes() {
    let mut offered = 0;
    for case in cases::<f64>(2) {
        let mut search = query(&case).limits(Limits::default().max_expansions(150)).anytime();
        if let Verdict::GaveUp(gave_up) = search.run().unwrap().verdict {
            assert_eq!(gave_up.best_known.as_ref(), search.best_known());
            offered += usize::from(gave_up.best_known.is_some());
        }
        search.set_limits(Limits::default());
        assert_eq!(search.end().cost(), case.shortest());
    }
    assert!(offered > 0);
}

#[test]
fn a_known_solution_prunes_and_is_bettered() {
    for case in cases::<u32>(3) {
        let Some(shortest) = case.shortest().map(u32::of) else { continue };
        let plain = query(&case).astar().run().unwrap().stats;
        for known in [shortest, shortest + 1, shortest + 500] {
            let outcome = query(&case).improve(known, None).run().unwrap();
            assert!(
                outcome.solution().is_some_and(|found| found.optimal && found.cost == shortest)
            );
            assert!(outcome.stats.peak_frontier <= plain.peak_frontier);
        }
    }
}

#[test]
fn a_beam_claims_only_what_is_true_and_keeps_to_its_width() {
    let mut pruned = 0;
    for case in cases::<Unit>(4) {
        for width in [1, 3, 1000] {
            let (mut search, mut log) = (query(&case).beam(width), Log::new());
            let end =
                std::iter::repeat_with(|| search.slice(5, &mut log)).flatten().next().unwrap();
            case.check((Algo::Greedy, false), &end, case.shortest());
            assert!(log.chunk_by(|a, b| a.1 == b.1).all(|layer| layer.len() <= width));
            assert!(width < 1000 || end.cost() == case.shortest());
            assert_eq!(end, query(&case).beam(width).end());
            pruned += usize::from(end.reason() == Some(Reason::Pruned));
        }
    }
    assert!(pruned > 0);
}

/// Two tokens that move through one graph, one at a time, to any two goals.
fn pairs(graph: &Graph<u32, usize>) -> impl Fn(&[usize; 2]) -> Vec<([usize; 2], u32)> + Copy {
    |&[a, b]| {
        let first = graph.edges[a].iter().map(|&(a, cost)| ([a, b], cost));
        first.chain(graph.edges[b].iter().map(|&(b, cost)| ([a, b], cost))).collect()
    }
}

#[test]
fn symmetry_keeps_the_cost_and_gives_real_moves() {
    let mut dice = Dice::new(5);
    for _ in 0..150 {
        let case: Case<u32> = dice.case(6, 9);
        let (moves, start) = (pairs(&case.graph), [dice.below(6), dice.below(6)]);
        let remaining = case.reversed.bellman_ford(&case.goals);
        let shortest = start.map(|node| remaining[node]).into_iter().sum::<Option<u64>>();
        let sorted = |&[a, b]: &[usize; 2]| [a.min(b), a.max(b)];
        let is_goal = |both: &[usize; 2]| both.iter().all(|node| case.goals.contains(node));
        for strategy in [Strategy::Dijkstra, Strategy::Anytime, Strategy::IdaStar] {
            if strategy == Strategy::IdaStar && shortest.is_none_or(|cost| cost > 4) {
                continue;
            }
            let query = Query::weighted(start, moves).goal(is_goal).symmetry(sorted);
            let outcome = query.search(strategy).unwrap().run().unwrap();
            assert_eq!(outcome.cost().map(u64::from), shortest);
            let Some(path) = outcome.path() else { continue };
            let step = |pair: &[[usize; 2]]| {
                moves(&pair[0]).iter().filter(|(next, _)| *next == pair[1]).map(|next| next.1).min()
            };
            assert_eq!((path[0], path.windows(2).map(step).sum()), (start, outcome.cost()));
        }
    }
}

#[test]
fn a_database_holds_each_distance_as_far_as_its_bits_go() {
    fn check<const BITS: usize>(case: &Case<u32>) -> PatternDatabase<BITS> {
        let backward = Query::from_starts(&case.reversed, case.goals.clone());
        let table = PatternDatabase::build(backward, case.graph.edges.len(), |&node| node).unwrap();
        for (node, distance) in case.reversed.bellman_ford(&case.goals).into_iter().enumerate() {
            assert_eq!(table.distance(node), distance.map(|d| d.min((1 << BITS) - 2) as u32));
        }
        table
    }
    for case in cases::<u32>(6).filter(|case| case.graph.edges.len() <= 60) {
        let (_, coarse, _, exact) =
            (check::<2>(&case), check::<4>(&case), check::<8>(&case), check::<16>(&case));
        let start = [case.starts[0], 0];
        let is_goal = |both: &[usize; 2]| both.iter().all(|node| case.goals.contains(node));
        let sum = Sum([0, 1].map(|i| coarse.lookup(move |both: &[usize; 2]| both[i])));
        let query = Query::new(Weighted::new(pairs(&case.graph)), start).goal(is_goal);
        let query = query.guided_by(Max((sum, exact.lookup(|both: &[usize; 2]| both[0]))));
        let shortest = start.map(|node| exact.distance(node)).into_iter().sum();
        assert_eq!(query.astar().run().unwrap().cost(), shortest);
    }
}

#[test]
fn one_bit_an_entry_gives_every_distance_of_a_bipartite_graph() {
    let mut dice = Dice::new(7);
    for _ in 0..40 {
        let pairs = Vec::from_iter((0..70).map(|_| (2 * dice.below(30), 2 * dice.below(30) + 1)));
        let graph: Graph<Unit, usize> = Graph::new(
            60,
            pairs.iter().flat_map(|&(a, b)| [(a, b, Unit), (b, a, Unit)]).collect::<Vec<_>>(),
        );
        let table = ParityDatabase::build(Query::new(&graph, 0), 60, |&node| node).unwrap();
        let distances = graph.bellman_ford(&[0]);
        for (node, distance) in (0..60).filter_map(|node| Some((node, distances[node]? as u32))) {
            assert_eq!(table.distance(&graph, node, node % 2 == 1, |&node| node), distance);
            for &(next, Unit) in &graph.edges[node] {
                assert_eq!(Some(table.after(distance, next).into()), distances[next]);
            }
        }
    }
}

#[test]
fn a_scan_fills_a_database_with_every_distance() {
    for case in cases::<Unit>(8) {
        let (edges, nodes) = (&case.graph.edges, case.graph.edges.len());
        let next = |&node: &u32| edges[node as usize].iter().map(|&(to, Unit)| to as u32);
        let starts = case.starts.iter().map(|&start| start as u32);
        let backward = Query::from_starts(Unweighted::new(next), starts);
        let index = |&node: &u32| nodes - 1 - node as usize;
        let table = PatternDatabase::<4>::scan(backward, nodes, nodes, index).unwrap();
        for (node, distance) in (0..).zip(case.graph.bellman_ford(&case.starts)) {
            assert_eq!(table.distance(index(&node)), distance.map(|d| d.min(14) as u32));
        }
    }
}

#[test]
fn a_scan_obeys_the_limits() {
    let scan = |limits| {
        let tree = Query::unweighted(1, |&n: &u32| [2 * n, 2 * n + 1].map(|to| to % 100_000));
        let table = PatternDatabase::<8>::scan(tree.limits(limits), 100_000, 100_000, |&n| n as _);
        table.map(|table| table.distance(2))
    };
    assert_eq!(scan(Limits::default().max_memory(140_000)), Ok(Some(1)));
    assert_eq!(scan(Limits::default().max_memory(130_000)), Err(Reason::Memory));
    assert_eq!(scan(Limits::default().max_expansions(9)), Err(Reason::Expansions));
}

/// A permutation puzzle: each context has some moves, which each shuffle five pieces and lead to
/// another context.
struct Shuffles(Vec<Vec<([usize; 5], usize)>>);

impl StateSpace for Shuffles {
    type State = (usize, [usize; 5]);
    type Move = usize;
    type Cost = Unit;

    fn successors(&self, state: &Self::State, mut emit: impl FnMut(usize, Self::State, Unit)) {
        // Numbers need not follow the order of the list.
        for (number, &(from, to)) in self.0[state.0].iter().enumerate().rev() {
            emit(number, (to, from.map(|place| state.1[place])), Unit);
        }
    }
}

#[test]
fn move_pruning_keeps_one_shortest_path_to_every_state() {
    let (mut dice, pieces) = (Dice::new(9), [0, 1, 2, 3, 4]);
    for round in 0..300 {
        let (contexts, depth) = (1 + dice.below(3), round % 7);
        let mut moves = vec![Vec::new(); contexts];
        for _ in 0..contexts + 3 {
            let mut from = pieces;
            (0..=dice.below(2)).for_each(|_| from.swap(dice.below(5), dice.below(5)));
            moves[dice.below(contexts)].push((from, dice.below(contexts)));
        }
        let (space, limits) = (Shuffles(moves), Limits::default());
        let samples = Vec::from_iter((0..contexts).map(|context| (context, pieces)));
        let pruning = MovePruning::learn(&space, &samples, |s| s.0, 6, |&n| n, depth, &limits);
        let (pruning, start) = (pruning.unwrap(), (dice.below(contexts), [3, 0, 4, 2, 1]));

        let mut distances = HashMap::new();
        let mut note = |&state: &_, distance| _ = distances.insert(state, distance);
        Query::new(&space, start).bfs().run_observed(&mut note).unwrap();
        let (mut paths, mut reached) = (vec![(start, pruning.start(start.0))], HashSet::new());
        for length in 0..=*distances.values().max().unwrap() {
            let mut longer = Vec::new();
            for (state, history) in paths {
                let is_shortest = distances[&state] == length;
                assert!(is_shortest && reached.insert(state) || length > depth);
                if is_shortest {
                    reached.insert(state);
                    space.successors(&state, |number, next, Unit| {
                        longer.extend(pruning.after(history, number).map(|after| (next, after)));
                        assert!(pruning.after(History::default(), number).is_some());
                    });
                }
            }
            paths = Vec::from_iter(HashSet::<_>::from_iter(longer));
        }
        assert_eq!(reached.len(), distances.len());
    }
}

#[test]
fn building_a_database_obeys_the_limits() {
    let build = |limits| {
        let line = Query::unweighted(0, |&n: &usize| [(n + 1).min(99_999)]).limits(limits);
        PatternDatabase::<8>::build(line, 100_000, |&n| n).map(|table| table.distance(99_999))
    };
    assert_eq!(build(Limits::default().max_memory(1 << 20)), Ok(Some(254)));
    assert_eq!(build(Limits::default().max_memory(50_000)), Err(Halt::GaveUp(Reason::Memory)));
    assert_eq!(build(Limits::default().max_expansions(9)), Err(Halt::GaveUp(Reason::Expansions)));
}
