//! Mazes that each show one thing.

use search_core::{
    GaveUp, Limits, Reason, Solution, Verdict,
    solver::{Plan, Strategy},
};

use super::{
    DEFAULT, check, check_distances_at_once, check_graph,
    oracle::{fewest_steps, replay},
};
use crate::{
    KeySet, Maze, MazeBuilder, Solver,
    generate::{Family, Generator},
    preprocess::AnyGraph,
    space::{CellGraph, Contraction},
};

#[test]
fn a_known_walk_that_meets_the_lower_bound_is_the_answer() {
    let mut plan = MazeBuilder::new(1, 30).unwrap();
    plan.start((0, 3)).unwrap().exit((0, 20)).unwrap();
    plan.key((0, 2), 1).unwrap().key((0, 9), 2).unwrap();
    plan.door((0, 25), (0, 26), 1).unwrap().key((0, 28), 2).unwrap();
    plan.door((0, 27), (0, 28), 2).unwrap();
    let maze = plan.build().unwrap();
    let verdict = check(&maze, Some(17), DEFAULT, Limits::default().max_expansions(0));
    assert!(matches!(verdict.solution(), Some(Solution { cost: 17, optimal: true, .. })));
}

#[test]
fn a_give_up_before_any_search_still_has_a_bound() {
    let maze = Generator::new(Family::Open, 40, 30).kinds(3).generate().unwrap();
    for strategy in [DEFAULT, Strategy::Dfs.into()] {
        let verdict =
            check(&maze, fewest_steps(&maze), strategy, Limits::default().max_memory(100));
        let Verdict::GaveUp(GaveUp { reason, lower_bound, best_known, .. }) = verdict else {
            panic!("{verdict:?}")
        };
        assert_eq!((reason, lower_bound, best_known), (Reason::Memory, 39 + 29, None));
    }
}

#[test]
fn a_walk_counts_against_the_memory_limit() {
    // Each key lies past the last one's door, at alternate ends of a corridor.
    let mut plan = MazeBuilder::new(1, 10_000).unwrap();
    plan.start((0, 5000)).unwrap();
    for kind in 1..=40 {
        let (key, door) =
            if kind % 2 == 0 { (50 - kind, 51 - kind) } else { (9950 + kind, 9949 + kind) };
        plan.key((0, key), kind).unwrap();
        if kind > 1 {
            plan.door((0, key), (0, door), kind - 1).unwrap();
        }
    }
    let maze = plan.build().unwrap();
    let solve = |keep_path| {
        let mut plan = Plan::default().limits(Limits::default().max_memory(1 << 20));
        plan.keep_path = keep_path;
        Solver::with_plan(plan).unwrap().solve(&maze)
    };
    let steps = solve(false).cost().unwrap();
    assert_eq!(Some(steps), fewest_steps(&maze));
    let Verdict::GaveUp(GaveUp { reason, lower_bound, best_known, .. }) = solve(true).verdict
    else {
        panic!("the walk cannot fit")
    };
    assert_eq!((reason, lower_bound, best_known), (Reason::Memory, steps, None));
}

#[test]
fn the_way_across_a_winding_room_is_retraced() {
    let mut plan = MazeBuilder::new(300, 300).unwrap();
    for (fold, row) in (9..299).step_by(10).enumerate() {
        for column in if fold % 2 == 0 { 0..290 } else { 10..300 } {
            plan.wall((row, column), (row + 1, column)).unwrap();
        }
    }
    plan.start((0, 0)).unwrap().key((299, 0), 1).unwrap();
    let maze = plan.build().unwrap();
    let verdict = check(&maze, fewest_steps(&maze), DEFAULT, Limits::default());
    assert!(matches!(verdict, Verdict::Found { .. }));
}

#[test]
fn shortcuts_that_are_not_worth_their_keys_are_not_all_tried() {
    let mut plan = MazeBuilder::new(30, 30).unwrap();
    for column in 0..29 {
        plan.wall((27, column), (28, column)).unwrap();
        if column < 28 {
            plan.wall((28, column + 1), (29, column + 1)).unwrap();
        }
    }
    plan.door((28, 29), (29, 29), 1).unwrap().key((29, 28), 1).unwrap();
    for kind in 2..=10 {
        plan.door((2 * kind, kind), (2 * kind, kind + 1), kind).unwrap();
        plan.key((kind * 7 % 25, kind * 11 % 30), kind).unwrap();
    }
    plan.start((0, 0)).unwrap().exit((29, 29)).unwrap();
    let maze = plan.build().unwrap();
    let verdict =
        check(&maze, fewest_steps(&maze), DEFAULT, Limits::default().max_expansions(10_000));
    assert!(matches!(verdict, Verdict::Found { .. }));
}

#[test]
fn an_unsolvable_maze_needs_no_search() {
    let maze = Generator::new(Family::Sealed, 50, 50).kinds(40).generate().unwrap();
    let answer = Solver::new().solve(&maze);
    assert_eq!(answer.verdict, Verdict::NoPath);
    assert_eq!((answer.stats.expanded, answer.searched), (0, "none"));
}

#[test]
fn sixty_four_keys_in_a_row_are_fetched_from_the_nearer_end_first() {
    let mut plan = MazeBuilder::new(3, 200).unwrap();
    for kind in 1..=64 {
        plan.key((1, 3 * kind), kind).unwrap();
    }
    plan.start((1, 61)).unwrap();
    let maze = plan.build().unwrap();
    let steps = (61 - 3) + (192 - 3);
    assert!(matches!(check(&maze, Some(steps), DEFAULT, Limits::default()), Verdict::Found { .. }));
}

#[test]
fn a_corridor_contracts_to_one_passage_with_all_its_doors() {
    let mut plan = MazeBuilder::new(1, 30).unwrap();
    plan.start((0, 3)).unwrap().exit((0, 20)).unwrap();
    plan.door((0, 5), (0, 6), 1).unwrap().door((0, 9), (0, 10), 2).unwrap();
    let maze = plan.build().unwrap();
    let contraction = Contraction::new(&maze, &Limits::default()).unwrap();
    let passages: Vec<_> =
        contraction.graph().edge_weights().map(|p| (p.length, p.needs.len())).collect();
    assert_eq!((contraction.graph().node_count(), passages), (2, vec![(17, 2); 2]));
}

/// The steps and the expansions of the default strategy, whose walk must be a true one.
fn steps_and_expansions(maze: &Maze) -> (Option<u32>, u64) {
    let answer = Solver::new().solve(maze);
    assert_eq!(answer.route.as_ref().and_then(|walk| replay(maze, walk)), answer.cost());
    (answer.cost(), answer.stats.expanded)
}

#[test]
fn keys_with_many_copies_are_picked_up_on_the_way() {
    for copies in [30, 100, 1000] {
        let maze = Generator::new(Family::Vault, 200, 200).kinds(10).copies(copies).generate();
        let (steps, expanded) = steps_and_expansions(&maze.unwrap());
        assert_eq!(steps, Some(199 + 199));
        assert!(expanded < 200 * 200, "{expanded} expansions with {copies} copies");
    }
}

#[test]
fn a_goal_near_the_start_of_a_large_maze_is_found_on_the_cells() {
    // A comb, which would otherwise be contracted at once.
    let mut plan = MazeBuilder::new(200, 200).unwrap();
    for (row, column) in (1..200).flat_map(|row| (0..199).map(move |column| (row, column))) {
        plan.wall((row, column), (row, column + 1)).unwrap();
    }
    plan.start((0, 100)).unwrap().key((3, 98), 1).unwrap().key((4, 103), 2).unwrap();
    let answer = Solver::new().solve(&plan.build().unwrap());
    assert_eq!((answer.cost(), answer.searched), (Some(5 + 3 + 5 + 4), "cells"));
}

#[test]
fn a_flood_from_many_sources_measures_from_the_nearest() {
    let mut builder = MazeBuilder::new(3, 100).unwrap();
    builder.start((0, 0)).unwrap().exit((0, 1)).unwrap();
    let maze = builder.build().unwrap();
    let (cells, top_row) =
        (CellGraph::new(&maze), Vec::from_iter((0..100).map(crate::space::Node)));
    let distances = AnyGraph::Cells(&cells).distances(&top_row, KeySet::EMPTY, &Limits::default());
    assert_eq!(distances.unwrap(), Vec::from_iter((0..300).map(|cell| cell / 100)));
}

#[test]
fn distances_that_outgrow_a_lane_are_exact() {
    // One corridor, two cells wide, that folds back and forth for over 2¹⁵ steps.
    let (rows, columns) = (200, 400);
    let mut plan = MazeBuilder::new(rows, columns).unwrap();
    for (fold, row) in (1..rows - 1).step_by(2).enumerate() {
        for column in if fold % 2 == 0 { 0..columns - 2 } else { 2..columns } {
            plan.wall((row, column), (row + 1, column)).unwrap();
        }
    }
    for kind in 1..=40 {
        plan.key((5 * kind - 1, 7 * kind), kind % 2 + 1).unwrap();
    }
    plan.start((0, 0)).unwrap().exit((rows - 1, 0)).unwrap();
    plan.wall((rows - 2, 0), (rows - 1, 0)).unwrap().door((rows - 1, 0), (rows - 1, 1), 1).unwrap();
    let maze = plan.build().unwrap();
    let fewest = fewest_steps(&maze);
    assert!(fewest > Some(1 << 15));
    let contraction = Contraction::new(&maze, &Limits::default()).unwrap();
    check_graph(AnyGraph::Contracted(&contraction), fewest, 1);
    assert!(!check_distances_at_once(AnyGraph::Contracted(&contraction), KeySet::ALL));
    assert!(!check_distances_at_once(AnyGraph::Cells(&CellGraph::new(&maze)), KeySet::ALL));
}
