//! Every strategy and every shortcut, held to a plain BFS on random mazes.
//!
//! `PROPTEST_CASES` and `PROPTEST_RNG_SEED` choose how many mazes, and which.

mod cases;
mod mazes;
mod oracle;
mod stages;
mod strength;

use std::cell::RefCell;

use mazes::{random_maze, robots_among_doors, with_decoys};
use oracle::{fewest_steps, replay};
use proptest::{prelude::*, test_runner::RngSeed};
use search_core::{
    Limits, Query, Reason, Verdict,
    solver::{Method, Plan, Strategy},
};

use crate::{
    Goal, KeySet, METHODS, Maze, Solver, Walk,
    generate::{Family, Generator},
    heuristics::{Arrivals, Builder},
    preprocess::{AnyGraph, contraction::Draft, reachability::Solvable},
    pruning::{Beam, DominanceTable, Pruned, Reduced, Robots},
    resources::Resources,
    solver::{DEFAULT, follow::follow, job::Job, no_detour::without_detour, regression::regress},
    space::{CellGraph, Contraction, MazeGraph, MazeState, Node, Solo, Walkers},
};

fn config() -> ProptestConfig {
    let mut config =
        ProptestConfig { failure_persistence: None, max_shrink_iters: 0, ..<_>::default() };
    if std::env::var_os("PROPTEST_CASES").is_none() {
        (config.cases, config.rng_seed) = (1500, RngSeed::Fixed(1));
    }
    config
}

/// Checks all that an answer claims, whether it is a verdict or a bound.
fn check(maze: &Maze, fewest: Option<u32>, method: Method, limits: Limits) -> Verdict<(), u32> {
    let answer = Solver::with_plan(Plan::from(method).limits(limits.clone())).unwrap().solve(maze);
    assert!(answer.stats.expanded <= limits.expansions.unwrap_or(u64::MAX));
    let solution = match &answer.verdict {
        Verdict::Found(found) => Some(found),
        Verdict::NoPath => {
            assert_eq!(fewest, None, "{method}");
            None
        }
        Verdict::GaveUp(gave_up) => {
            assert!(limits.expansions.is_some() || limits.memory.is_some(), "{method}");
            assert!(fewest.is_none_or(|fewest| gave_up.lower_bound <= fewest), "{method}");
            gave_up.best_known.as_ref()
        }
    };
    if let Some(found) = solution {
        assert!(
            !found.optimal || Some(found.cost) == fewest,
            "{method}: {found:?}, not {fewest:?}"
        );
        assert_eq!(replay(maze, answer.route.as_ref().unwrap()), Some(found.cost), "{method}");
    }
    answer.verdict
}

/// Searches `graph` with no heuristic. Then it holds each heuristic to the true distances along the
/// shortest walk and a random one, and each pruning rule to the fewest steps.
fn check_graph(graph: AnyGraph, fewest: Option<u32>, seed: u64) {
    let walkers = Walkers::<_, Reduced>::new(&graph).unwrap();
    let query = |from| Query::new(&walkers, from).goal(|s| walkers.is_goal(s));
    let solve = |from| query(from).dijkstra().run().unwrap();
    let resources = &mut Resources::new(Limits::default());
    let solvable = Solvable::new(graph, resources).unwrap();
    let in_turn = solvable.as_ref().is_some_and(|solvable| solvable.can_go_in_turn);
    let start = if in_turn { walkers.start().in_turn() } else { walkers.start() };
    let outcome = solve(start);
    assert_eq!((outcome.cost(), solvable.is_some()), (fewest, fewest.is_some()));
    let Some((solvable, path)) = solvable.zip(outcome.path()) else { return };
    let walk = |path: &[_]| Walk::retrace(&graph, path).unwrap();
    assert_eq!(replay(graph.maze(), &walk(path)), fewest);

    let left = |taken| Some(fewest.unwrap() - walk(&path[..=taken]).steps().len() as u32);
    let mut samples: Vec<_> = (0..path.len()).map(|taken| (path[taken], left(taken))).collect();
    let (mut rng, mut state) = (fastrand::Rng::with_seed(seed), start);
    for step in 1..=40 {
        let mut next = Vec::new();
        search_core::StateSpace::successors(&walkers, &state, |_, to, _| next.push(to));
        state = rng.choice(next).unwrap_or(state);
        samples.push((state, (step % 20 == 0).then(|| solve(state).cost()).flatten()));
    }

    let builder = Builder::new(graph, &solvable);
    let heuristic = &mut builder.exit_distance(resources).unwrap();
    for improvement in 0..3 {
        match improvement {
            0 => builder.add_key_bound(heuristic, resources),
            1 if graph.maze().goal() == Goal::Exit => builder.branch_on_keys(heuristic, resources),
            2 if in_turn && builder.suits_patterns(heuristic) => {
                builder.add_patterns(heuristic, rng.usize(20..2000), 0, resources)
            }
            _ => continue,
        }
        .unwrap();
        for (state, left) in &samples {
            let estimate = heuristic.estimate(state).unwrap();
            assert!(
                left.is_none_or(|left| estimate <= left),
                "{state:?} is {left:?} from the goal"
            );
        }
    }
    if !heuristic.required().is_empty() {
        let mut plan = Plan::default();
        let job = &mut Job::new(&mut plan);
        let routes = builder.short_routes(heuristic, 8 * graph.flood_price() + 8, resources);
        routes.unwrap().map_or(Ok(()), |routes| follow(graph, routes, job)).unwrap();
        if let Some((steps, walk)) = &job.incumbent {
            assert_eq!(replay(graph.maze(), walk.as_ref().unwrap()), Some(*steps));
        }
    }
    let shared = &RefCell::new(std::mem::take(heuristic));
    for width in [None, Some(rng.usize(1..4))] {
        let mut dominance = DominanceTable::new(graph.node_count(), resources.new_meter());
        dominance.delay = 1;
        let pruned =
            Pruned { heuristic: shared, dominance: Some(dominance), beam: width.map(Beam::new) };
        let found = query(start).guided_by(pruned).astar().run().unwrap();
        assert_eq!(replay(graph.maze(), &walk(found.path().unwrap())), found.cost());
        assert!(width.is_some() || found.cost() == fewest);
    }
    if builder.perfect_price().is_some() {
        let heuristic = &mut shared.take();
        builder.make_perfect(heuristic, resources, &mut |_| Ok(())).unwrap();
        for (state, left) in samples.iter().filter(|sample| sample.1.is_some()) {
            assert_eq!(heuristic.estimate(state), *left, "{state:?}");
        }
    }
}

/// Robots who go in turn and borrow keys need the fewest steps, with pattern databases or without.
fn check_borrowing(graph: AnyGraph, fewest: Option<u32>, price: usize) {
    let resources = &mut Resources::new(Limits::default());
    let Some(solvable) = Solvable::new(graph, resources).unwrap() else { return };
    let walkers = Walkers::<_, Reduced>::new(&graph).unwrap();
    let robots = Robots::new(&walkers, solvable.door_keys());
    let (builder, mut heuristic) = (Builder::new(graph, &solvable), Default::default());
    builder.add_key_bound(&mut heuristic, resources).unwrap();
    if !heuristic.required().is_empty() {
        builder.add_patterns(&mut heuristic, price, 0, resources).unwrap();
    }
    for heuristic in [heuristic, Default::default()] {
        let query = Query::new(&robots, walkers.start().in_turn()).goal(|s| walkers.is_goal(s));
        let found = query.guided_by(heuristic).astar().run().unwrap();
        let path = robots.interleave(found.path().unwrap().to_vec());
        let walk = Walk::retrace(&graph, &path).unwrap();
        assert_eq!((found.cost(), replay(graph.maze(), &walk)), (fewest, fewest));
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn every_strategy_agrees_with_plain_bfs(seed: u64) {
        let maze = random_maze(seed);
        let fewest = fewest_steps(&maze);
        let blind = [Strategy::Bfs, Strategy::ZeroOneBfs, Strategy::Dijkstra, Strategy::AStar];
        for method in METHODS.lineup(&blind, METHODS.heuristics).unwrap() {
            let verdict = check(&maze, fewest, method, Limits::default());
            prop_assert!(verdict.solution().is_none_or(|found| found.optimal));
        }
        let heuristic = Some(METHODS.heuristics[seed as usize % 3]);
        for strategy in [Strategy::Dfs, Strategy::Greedy, Strategy::WeightedAStar(2.5)] {
            check(&maze, fewest, Method { strategy, heuristic }, Limits::default());
        }
        // IDA* tries at most 4^d walks of d steps in an iteration for each walker.
        let is_easy = fewest.is_some_and(|steps| steps <= 4) && maze.starts().len() == 1;
        let method = Method { strategy: Strategy::IdaStar, heuristic };
        let verdict = check(&maze, fewest, method, Limits::default().max_expansions(2000));
        prop_assert!(!is_easy || verdict.solution().is_some_and(|found| found.optimal));
    }

    #[test]
    fn each_graph_keeps_the_distances_and_no_heuristic_exceeds_them(seed: u64) {
        let maze = random_maze(seed);
        let (fewest, limits) = (fewest_steps(&maze), Limits::default());
        check_graph(AnyGraph::Cells(&CellGraph::new(&maze)), fewest, seed);
        check_graph(AnyGraph::Contracted(&Draft::new(&maze).build(&limits).unwrap()), fewest, seed);
        for at_doorways in [false, true] {
            let draft = Draft::new(&maze).with_rooms_ending(at_doorways, &limits);
            check_graph(AnyGraph::Contracted(&draft.build(&limits).unwrap()), fewest, seed);
        }
    }

    #[test]
    fn a_walk_without_a_detour_is_found_if_there_is_one(seed: u64) {
        let maze = random_maze(seed);
        let (cells, mut plan) = (CellGraph::new(&maze), Plan::default());
        let (graph, resources) = (AnyGraph::Cells(&cells), &mut Resources::new(Limits::default()));
        let solvable = Solvable::new(graph, resources).unwrap();
        if let Some(solvable) = solvable.filter(|_| maze.goal() == Goal::Exit) {
            let heuristic = Builder::new(graph, &solvable).exit_distance(resources).unwrap();
            let job = &mut Job::new(&mut plan);
            let found = without_detour(&cells, heuristic.to_exit(), u64::MAX, job).unwrap();
            let found = found.and_then(|answer| replay(&maze, &answer.route.unwrap()));
            let least = heuristic.to_exit()[maze.starts()[0].index()];
            prop_assert_eq!(found, fewest_steps(&maze).filter(|&fewest| fewest == least));
        }
    }

    #[test]
    fn regression_finds_a_shortest_walk(seed: u64) {
        let maze = random_maze(seed);
        let (cells, mut plan) = (CellGraph::new(&maze), Plan::default());
        let resources = &mut Resources::new(Limits::default());
        let solvable = Solvable::new(AnyGraph::Cells(&cells), resources).unwrap();
        if let Some(solvable) = solvable.filter(|_| maze.goal() == Goal::Exit && Solo::fits(&maze)) {
            let job = &mut Job::new(&mut plan);
            // The table gives up on the most winding mazes.
            let arrivals = Arrivals::new(&cells, solvable.obtainable, &resources.limits, &mut |_| Ok(()));
            if let Some(arrivals) = arrivals {
                let answer = regress(&cells, arrivals, u64::MAX, job).unwrap().unwrap();
                let fewest = fewest_steps(&maze);
                prop_assert_eq!(answer.cost(), fewest);
                prop_assert_eq!(replay(&maze, &answer.route.unwrap()), fewest);
            }
        }
    }

    #[test]
    fn borrowing_keys_keeps_the_fewest_steps(seed: u64, price in 20..2000_usize) {
        let maze = robots_among_doors(seed);
        let (fewest, limits) = (fewest_steps(&maze), Limits::default());
        check_borrowing(AnyGraph::Cells(&CellGraph::new(&maze)), fewest, price);
        check_borrowing(AnyGraph::Contracted(&Contraction::new(&maze, &limits).unwrap()), fewest, price);
    }

    #[test]
    fn a_limit_never_makes_an_answer_wrong(seed: u64, expansions in 0..60_u64, bytes in 0..40_000_usize) {
        let maze = random_maze(seed);
        let fewest = fewest_steps(&maze);
        for strategy in [DEFAULT, Strategy::Bfs.into(), Strategy::ZeroOneBfs.into()] {
            check(&maze, fewest, strategy, Limits::default().max_memory(bytes));
            let verdict = check(&maze, fewest, strategy, Limits::default().max_expansions(expansions));
            if let Verdict::GaveUp(search_core::GaveUp { reason, best_known, .. }) = verdict {
                prop_assert_eq!(reason, Reason::Expansions);
                prop_assert_eq!(best_known.is_some(), strategy == DEFAULT);
            }
        }
    }
}

/// Tunnels with loops only round the centre, where a few keys take the bounds of many.
#[test]
fn the_bounds_for_many_keys_hold_in_tunnels_round_a_hall() {
    for seed in 0..40 {
        let tunnels = Generator::new(Family::Quadrants, 21, 21).kinds(6).seed(seed).generate();
        let maze = with_decoys(&tunnels.unwrap());
        let contraction = Contraction::new(&maze, &Limits::default()).unwrap();
        check_graph(AnyGraph::Contracted(&contraction), fewest_steps(&maze), seed);
    }
}

#[test]
fn the_default_strategy_agrees_with_plain_bfs_on_every_family() {
    for &family in Family::ALL {
        for (side, kinds, copies) in [(21, 6, 1), (33, 5, 4), (15, 13, 1)] {
            let mut generator = Generator::new(family, side, side).kinds(kinds).copies(copies);
            for _ in 0..if kinds > 8 { 1 } else { 6 } {
                let maze = generator.generate().unwrap();
                check(&maze, fewest_steps(&maze), DEFAULT, Limits::default());
            }
        }
    }
}

/// Holds the distances from all keys at once to floods, and tells whether there were any.
fn check_distances_at_once(graph: AnyGraph, held: KeySet) -> bool {
    let (maze, limits) = (graph.maze(), Limits::default());
    let keys: Vec<_> = maze.keys().iter().map(|key| graph.node(key.cell)).collect();
    let sources: Vec<_> = keys.chunks(1).chain(keys.chunks(5)).map(<[_]>::to_vec).collect();
    let Some(all) = graph.distances_at_once(&sources, held, &limits) else { return false };
    for (nodes, at_once) in sources.iter().zip(all) {
        let flooded = graph.distances(nodes, held, &limits).unwrap();
        for (node, (at_once, flooded)) in (0..).map(Node).zip(at_once.into_iter().zip(flooded)) {
            // A door that fills a cell and stays shut has a way out, but none in.
            assert!(at_once == flooded || !held.opens(maze.tile(graph.cell(node))), "{node:?}");
        }
    }
    true
}

#[test]
fn distances_at_once_agree_with_floods_or_decline() {
    let mut answers = Vec::new();
    for &family in Family::ALL {
        for side in [21, 49, 113] {
            let maze = Generator::new(family, side, side).kinds(9).copies(4).generate().unwrap();
            let contraction = Contraction::new(&maze, &Limits::default()).unwrap();
            for held in [KeySet::ALL, KeySet(0b10101)] {
                answers
                    .push(check_distances_at_once(AnyGraph::Cells(&CellGraph::new(&maze)), held));
                assert!(check_distances_at_once(AnyGraph::Contracted(&contraction), held));
            }
        }
    }
    assert!(answers.contains(&true) && answers.contains(&false));
}
