//! A bound of zero is never wrong, so the bounds are also held to how much they know.

use search_core::{Limits, Reason, solver::Plan};

use super::{
    mazes::{ROBOT_ROOM, bypassed_vault, folded_floor, grid},
    oracle::fewest_steps,
};
use crate::{
    Maze, Solver,
    generate::{Family, Generator},
    heuristics::{Builder, MazeHeuristic},
    preprocess::{AnyGraph, reachability::Solvable},
    pruning::{DominanceTable, Pruned, Reduced},
    resources::Resources,
    space::{CellGraph, Contraction, MazeState, Team, Walkers},
};

type Improve = fn(&Builder, &mut MazeHeuristic, &mut Resources) -> Result<(), Reason>;

/// The value at the start of the key bound, after `improve`.
fn at_start(maze: &Maze, improve: Improve) -> Option<u32> {
    let contraction = Contraction::new(maze, &Limits::default()).unwrap();
    let (graph, resources) =
        (AnyGraph::Contracted(&contraction), &mut Resources::new(Limits::default()));
    let solvable = Solvable::new(graph, resources).unwrap()?;
    let builder = Builder::new(graph, &solvable);
    let mut heuristic = builder.exit_distance(resources).unwrap();
    builder.add_key_bound(&mut heuristic, resources).unwrap();
    improve(&builder, &mut heuristic, resources).unwrap();
    Some(builder.at_start(&mut heuristic))
}

fn first_bound(maze: &Maze) -> Option<u32> {
    at_start(maze, |_, _, _| Ok(()))
}

#[test]
fn penalties_close_the_gap_for_robots_who_share_a_room() {
    assert_eq!(first_bound(&grid(ROBOT_ROOM)), Some(36));
}

#[test]
fn branching_on_optional_keys_sees_past_a_long_way_round() {
    let maze = bypassed_vault();
    assert_eq!(first_bound(&maze), Some(34));
    assert_eq!(at_start(&maze, |with, h, resources| with.branch_on_keys(h, resources)), Some(58));
}

#[test]
fn a_pattern_of_all_kinds_is_exact_without_doors() {
    let maze = grid(&["ab.......bc.......cd", ".....@........@.....", "ed.......fe.......af"]);
    let exact = at_start(&maze, |with, h, resources| with.add_patterns(h, 1 << 20, 0, resources));
    assert_eq!(exact, fewest_steps(&maze));
    assert!(first_bound(&maze) < exact);
}

#[test]
fn each_bound_is_exact_where_open_doors_shorten_no_leg() {
    let mazes: [(&str, &[&str]); 8] = [
        ("the order that doors force", &["b.A...@..a.B.^"]),
        ("either of two keys", &["a....@.b", "##A###B#", "##.....^"]),
        ("the better copy", &["a..@....a.A^"]),
        ("a farther exit of the other parity", &["^B.@.a.A^"]),
        ("lines crossed again and again", &["mLkJiHgFeDcB.a.@.AbCdEfGhIjKl"]),
        ("a tour round a loop", &["abcdefg", ".#####.", "@#####.", "nmlkjih"]),
        ("robots who cannot meet", &["a..@.b#c@...d"]),
        ("robots who can", &["b.a.@.......@..c"]),
    ];
    for (name, rows) in mazes {
        let maze = grid(rows);
        assert_eq!(first_bound(&maze), fewest_steps(&maze), "{name}");
    }
}

#[test]
fn a_small_graph_with_few_kinds_can_have_true_distances() {
    // The key opens a shortcut, but is not worth its detour.
    let maze = grid(&["a....@A^", "#####.#.", "#####..."]);
    assert_eq!(first_bound(&maze), Some(2));
    assert_eq!(
        at_start(&maze, |with, h, resources| with.make_perfect(h, resources, &mut |_| Ok(()))),
        Some(6)
    );
}

#[test]
fn robots_who_take_turns_have_fewer_states() {
    fn states<S: MazeState>(floor: &CellGraph) -> u64 {
        Walkers::<_, S>::new(floor).unwrap().query().bfs().run().unwrap().stats.expanded
    }
    let maze = grid(&["@.........a#@.........b#@.........c"]);
    let floor = CellGraph::new(&maze);
    assert!(3 * states::<Reduced>(&floor) < states::<Team>(&floor));
}

#[test]
fn the_manhattan_distance_leads_straight_across_an_empty_floor() {
    let floors: [&[&str]; 2] =
        [&[".....", "..@..", ".....", "....^"], &["....a", "..@..", "....."]];
    for maze in floors.map(grid) {
        let answer =
            Solver::with_plan(Plan::default().heuristic("manhattan")).unwrap().solve(&maze);
        assert_eq!(answer.cost().map(u64::from), Some(answer.stats.expanded));
    }
}

/// The allowances leave each family some room, and are far below what weaker bounds would take.
#[test]
fn the_default_strategy_expands_few_states_on_every_family() {
    use Family::{Doors, Dungeon, Either, Open, Quadrants, Rooms, Shortcuts, Vault};
    for (family, side, kinds, copies, allowance) in [
        (Open, 50, 10, 1, 1200),
        (Vault, 50, 10, 5, 320),
        (Vault, 50, 24, 1, 420),
        (Vault, 50, 14, 2, 160_000),
        (Dungeon, 50, 10, 1, 1300),
        (Dungeon, 100, 20, 1, 110_000),
        (Doors, 50, 10, 1, 650),
        (Shortcuts, 50, 10, 5, 6000),
        (Either, 50, 10, 5, 650),
        (Rooms, 200, 16, 1, 24_000),
        (Quadrants, 81, 26, 1, 3400),
    ] {
        let mut generator = Generator::new(family, side, side).kinds(kinds).copies(copies);
        let mut solve = |_| Solver::new().solve(&generator.generate().unwrap()).stats.expanded;
        let expanded: u64 = (0..4).map(&mut solve).sum();
        assert!(expanded <= allowance, "{family:?} with {kinds} kinds: {expanded}");
    }
}

#[test]
fn regression_crosses_a_folded_floor_in_few_states() {
    let mut expanded = 0;
    for maze in (0..4).map(folded_floor) {
        let answer = Solver::new().solve(&maze);
        assert_eq!(answer.cost(), fewest_steps(&maze));
        assert_eq!(answer.stages.last(), Some(&"regression"));
        expanded += answer.stats.expanded;
    }
    assert!(expanded <= 5000, "{expanded}");
}

#[test]
fn dominance_keeps_keys_on_the_way_from_multiplying_the_states() {
    // Each of ten keys can be taken or passed at no cost, and the search has no bound to go by.
    let maze = grid(&[
        "@a.b.c.d.e.f.g.h.i.j.....",
        ".....................####",
        "JIHGFEDCBA##############^",
    ]);
    let (floor, zero) = (CellGraph::new(&maze), Default::default());
    let walkers = Walkers::<_, Team>::new(&floor).unwrap();
    let all = walkers.query().astar().run().unwrap();
    let mut dominance = DominanceTable::new(maze.cell_count(), Limits::default().meter());
    dominance.delay = 1;
    let pruned = Pruned { heuristic: &zero, dominance: Some(dominance), beam: None };
    let spared = walkers.query().guided_by(pruned).astar().run().unwrap();
    assert_eq!(spared.verdict, all.verdict);
    assert!(10 * spared.stats.expanded < all.stats.expanded, "{spared:?} against {all:?}");
}
