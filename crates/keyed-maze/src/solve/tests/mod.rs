//! Every strategy and every shortcut, held to a plain BFS on random mazes.
//!
//! `PROPTEST_CASES` and `PROPTEST_RNG_SEED` choose how many mazes, and which.

mod cases;
mod mazes;
mod oracle;
mod strength;

use mazes::{random_maze, with_decoys};
use oracle::{fewest_steps, replay};
use proptest::{prelude::*, test_runner::RngSeed};
use search_core::{
    Limits, Query, Reason, Verdict,
    solver::{Method, Plan, Strategy},
};

use super::{
    DEFAULT,
    bounds::Surveyor,
    contraction::Draft,
    job::Job,
    locks::Locks,
    space::{Contraction, Floor, Relay, Spot, Walkers},
    straight::without_detour,
    survey::Survey,
};
use crate::{
    Goal, KeySet, METHODS, Maze, Solver, Walk,
    generate::{Family, Generator},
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

/// Searches `terrain` with no bound, and holds its strongest bounds to that search's distances,
/// along the shortest walk and a random one.
fn check_terrain(terrain: &impl Survey, fewest: Option<u32>, seed: u64) {
    let walkers = Walkers::<_, Relay>::new(terrain).unwrap();
    let solve =
        |from| Query::new(&walkers, from).goal(|s| walkers.is_goal(s)).dijkstra().run().unwrap();
    let outcome = solve(walkers.start());
    assert_eq!(outcome.cost(), fewest);
    let locks = Locks::new(terrain, &Limits::default()).unwrap();
    let surveyor = Surveyor::new(terrain, &locks);
    assert_eq!(surveyor.is_some(), fewest.is_some());
    let Some((surveyor, path)) = surveyor.zip(outcome.path()) else { return };
    assert_eq!(replay(terrain.maze(), &Walk::retrace(terrain, path).unwrap()), fewest);

    let mut plan = Plan::default();
    let job = &mut Job::new(&mut plan);
    let mut bounds = surveyor.quick_bounds(job).unwrap();
    surveyor.strengthen(&mut bounds, job).unwrap();
    for (taken, state) in path.iter().enumerate() {
        let left =
            fewest.unwrap() - Walk::retrace(terrain, &path[..=taken]).unwrap().steps().len() as u32;
        assert!(bounds.estimate(state).unwrap() <= left, "{state:?} is {left} from the goal");
    }
    if surveyor.perfect_price().is_some() {
        let mut perfect = surveyor.quick_bounds(job).unwrap();
        surveyor.perfect(&mut perfect, job).unwrap();
        for state in [path[0], path[path.len() / 2]] {
            assert_eq!(perfect.estimate(&state), solve(state).cost(), "{state:?}");
        }
    }
    let (mut rng, mut state) = (fastrand::Rng::with_seed(seed), walkers.start());
    for step in 1..=40 {
        let mut next = Vec::new();
        search_core::StateSpace::successors(&walkers, &state, |_, to, _| next.push(to));
        state = rng.choice(next).unwrap_or(state);
        let estimate = bounds.estimate(&state).unwrap();
        if step % 20 == 0
            && let Some(left) = solve(state).cost()
        {
            assert!(estimate <= left, "{state:?} is {left} from the goal");
        }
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
    fn each_terrain_keeps_the_distances_and_no_bound_exceeds_them(seed: u64) {
        let maze = random_maze(seed);
        let (fewest, limits) = (fewest_steps(&maze), Limits::default());
        check_terrain(&Floor::new(&maze), fewest, seed);
        check_terrain(&Draft::new(&maze).build(&limits).unwrap(), fewest, seed);
        for at_doorways in [false, true] {
            let draft = Draft::new(&maze).with_rooms_ending(at_doorways, &limits);
            check_terrain(&draft.build(&limits).unwrap(), fewest, seed);
        }
    }

    #[test]
    fn a_walk_without_a_detour_is_found_if_there_is_one(seed: u64) {
        let maze = random_maze(seed);
        let (floor, mut plan) = (Floor::new(&maze), Plan::default());
        let (locks, job) = (Locks::new(&floor, &Limits::default()).unwrap(), &mut Job::new(&mut plan));
        if let Some(surveyor) = Surveyor::new(&floor, &locks).filter(|_| maze.goal() == Goal::Exit) {
            let bounds = surveyor.quick_bounds(job).unwrap();
            let found = without_detour::<Relay>(&floor, bounds.to_exit(), usize::MAX, job);
            let found = found.and_then(|answer| replay(&maze, &answer.route.unwrap()));
            let least = bounds.to_exit()[maze.starts()[0].index()];
            prop_assert_eq!(found, fewest_steps(&maze).filter(|&fewest| fewest == least));
        }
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
        check_terrain(&contraction, fewest_steps(&maze), seed);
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
fn check_distances_at_once(terrain: &impl Survey, held: KeySet) -> bool {
    let (maze, limits) = (terrain.maze(), Limits::default());
    let keys: Vec<_> = maze.keys().iter().map(|key| terrain.spot(key.cell)).collect();
    let sources: Vec<_> = keys.chunks(1).chain(keys.chunks(5)).map(<[_]>::to_vec).collect();
    let Some(all) = terrain.distances_at_once(&sources, held, &limits) else { return false };
    for (spots, at_once) in sources.iter().zip(all) {
        let flooded = terrain.distances(spots.clone(), held, &limits).unwrap();
        for (spot, (at_once, flooded)) in (0..).map(Spot).zip(at_once.into_iter().zip(flooded)) {
            // A door that fills a cell and stays shut has a way out, but none in.
            assert!(at_once == flooded || !held.opens(maze.tile(terrain.cell(spot))), "{spot:?}");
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
                answers.push(check_distances_at_once(&Floor::new(&maze), held));
                assert!(check_distances_at_once(&contraction, held));
            }
        }
    }
    assert!(answers.contains(&true) && answers.contains(&false));
}
