use std::{collections::BTreeSet, time::Duration};

use search_core::{Heuristic, Limits, Reason, StateSpace};
use search_core::{Verdict, solver::Strategy};
use search_puzzles::{
    Answer, Plan,
    tiles::{Board, Eight, Fifteen, Goal, Shape, Size, Slide, Solver, Tiles, TwentyFour, Word},
};

use crate::{check, distances, is_exact, plan, plans, replay};

fn shape(rows: usize, columns: usize) -> Shape {
    Shape::new(rows, columns).unwrap()
}

fn shapes() -> impl Iterator<Item = Shape> {
    (1..=25).flat_map(|rows| (1..=25).filter_map(move |columns| Shape::new(rows, columns)))
}

fn shuffled(shape: Shape, random: &mut fastrand::Rng) -> Board {
    let mut tiles: Vec<u8> = (0..shape.cells() as u8).collect();
    random.shuffle(&mut tiles);
    Board::with_shape(shape, &tiles).unwrap()
}

/// Each move's name, and the board that it leaves.
fn neighbours(board: &Board) -> Vec<(String, Board)> {
    let (rows, columns) = (board.shape().rows() as i32, board.shape().columns() as i32);
    let blank = board.tiles().iter().position(|&tile| tile == 0).unwrap() as i32;
    [("down", -1, 0), ("right", 0, -1), ("left", 0, 1), ("up", 1, 0)]
        .into_iter()
        .map(|(name, down, across)| (name, blank / columns + down, blank % columns + across))
        .filter(|(_, row, column)| (0..rows).contains(row) && (0..columns).contains(column))
        .map(|(name, row, column)| {
            let mut next = board.tiles().to_vec();
            next.swap(blank as usize, (row * columns + column) as usize);
            let name = format!("{} {name}", next[blank as usize]);
            (name, Board::with_shape(board.shape(), &next).unwrap())
        })
        .collect()
}

fn check_solution(
    answer: &Answer<Slide>,
    exact: bool,
    least: Option<u32>,
    board: &Board,
    goal: Goal,
) {
    check(answer, exact, least.map(f64::from), |moves| {
        assert_eq!(Some(replay(*board, moves, neighbours)), goal.board(board.shape()));
        moves.len() as f64
    });
}

/// The board after a random walk that never steps straight back.
fn scrambled(mut board: Board, moves: usize, random: &mut fastrand::Rng) -> Board {
    let mut last = board;
    for _ in 0..moves {
        let onward: Vec<_> =
            neighbours(&board).into_iter().filter(|(_, next)| *next != last).collect();
        last = std::mem::replace(&mut board, random.choice(onward).unwrap().1);
    }
    board
}

fn walk_and_compare<W: Word, S: Size>(puzzle: Tiles<W, S>, goal: Goal) {
    let (mut random, mut manhattan) = (fastrand::Rng::with_seed(1), puzzle.manhattan());
    let (mut state, target) = (puzzle.solved(), goal.board(puzzle.shape()).unwrap());
    let columns = puzzle.shape().columns();
    assert_eq!(puzzle.board(state), target);
    for _ in 0..300 {
        let board = puzzle.board(state);
        assert!(board.can_reach(goal));
        let tiles = board.tiles().iter().enumerate().filter(|&(_, &tile)| tile != 0);
        let distance = tiles.map(|(cell, tile)| {
            let home = target.tiles().iter().position(|other| other == tile).unwrap();
            (cell / columns).abs_diff(home / columns) + (cell % columns).abs_diff(home % columns)
        });
        let distance = distance.sum::<usize>() as u32;
        assert_eq!(manhattan.distance(state), distance);
        let mut found = Vec::new();
        puzzle.successors(&state, |slide, next, _| {
            assert_eq!(
                manhattan.estimate_after(distance, &slide, &next),
                manhattan.estimate(&next)
            );
            found.push((slide.to_string(), puzzle.board(next)));
        });
        assert_eq!(found, neighbours(&board));
        state = puzzle.state(&random.choice(found).unwrap().1);
    }
}

#[test]
fn packed_moves_and_distances_match_the_plain_rules() {
    for goal in [Goal::BlankFirst, Goal::BlankLast, Goal::Snail] {
        walk_and_compare(Eight::new(goal), goal);
        walk_and_compare(Fifteen::new(goal), goal);
        walk_and_compare(TwentyFour::new(goal), goal);
    }
    let mut random = fastrand::Rng::with_seed(6);
    for goal in shapes().map(|shape| shuffled(shape, &mut random)) {
        walk_and_compare(Tiles::<u128>::towards(&goal), Goal::Board(goal));
        if goal.shape().cells() <= u64::CELLS {
            walk_and_compare(Tiles::<u64>::towards(&goal), Goal::Board(goal));
        }
    }
}

#[test]
fn named_goals_are_the_usual_boards() {
    for (goal, rows, tiles) in [
        (Goal::BlankFirst, 2, &[0, 1, 2, 3, 4, 5][..]),
        (Goal::BlankLast, 2, &[1, 2, 3, 4, 5, 0]),
        (Goal::Snail, 3, &[1, 2, 0]),
        (Goal::Snail, 2, &[1, 2, 3, 0, 5, 4]),
        (Goal::Snail, 3, &[1, 2, 3, 8, 0, 4, 7, 6, 5]),
        (Goal::Snail, 3, &[1, 2, 3, 4, 10, 11, 0, 5, 9, 8, 7, 6]),
        (Goal::Snail, 4, &[1, 2, 3, 4, 12, 13, 14, 5, 11, 0, 15, 6, 10, 9, 8, 7]),
    ] {
        assert_eq!(goal.board(shape(rows, tiles.len() / rows)).unwrap().tiles(), tiles);
    }
}

#[test]
fn every_plan_agrees_with_a_plain_bfs() {
    let mut random = fastrand::Rng::with_seed(2);
    let small = shapes().filter(|shape| shape.cells() <= 9);
    let mut goals: Vec<_> =
        small.map(|shape| (shape, Goal::Board(shuffled(shape, &mut random)))).collect();
    goals.extend([Goal::BlankLast, Goal::Snail].map(|goal| (shape(3, 3), goal)));
    for (shape, goal) in goals {
        let (solver, distances) =
            (Solver::new(goal), distances(goal.board(shape).unwrap(), neighbours));
        let defaults = (0..300).map(|_| Plan::default());
        let others = (0..2).flat_map(|_| plans(&[Strategy::Bfs, Strategy::Bidirectional]));
        let mut searched = BTreeSet::new();
        for plan in defaults.chain(others) {
            let (board, exact) = (shuffled(shape, &mut random), is_exact(&plan));
            let answer = solver.solve(&board, plan);
            check_solution(&answer, exact, distances.get(&board).copied(), &board, goal);
            searched.insert(answer.searched);
        }
        if distances.len() > 20_000 {
            assert_eq!(Vec::from_iter(searched), ["boards", "none", "patterns"]);
        }
    }
}

#[test]
fn pattern_databases_agree_with_manhattan_distance_on_any_thread() {
    let own = |shape| Goal::Board(shuffled(shape, &mut fastrand::Rng::with_seed(7)));
    for (shape, moves, goal) in [
        (shape(4, 4), 44, Goal::BlankFirst),
        (shape(4, 4), 44, Goal::Snail),
        (shape(5, 5), 42, Goal::BlankLast),
        (shape(5, 5), 42, own(shape(5, 5))),
        (shape(4, 3), 44, own(shape(4, 3))),
        (shape(3, 7), 42, Goal::Snail),
        (shape(2, 12), 46, Goal::BlankLast),
    ] {
        let solver = Solver::new(goal);
        let solve_some = |seed| {
            let (mut random, mut with_tables) = (fastrand::Rng::with_seed(seed), 0);
            while with_tables < 4 {
                let board = scrambled(goal.board(shape).unwrap(), moves, &mut random);
                let least = solver.solve(&board, plan(Strategy::IdaStar, "manhattan")).cost();
                let answer = solver.solve(&board, Plan::default());
                check_solution(&answer, true, least, &board, goal);
                with_tables += usize::from(answer.searched == "patterns");
            }
        };
        std::thread::scope(|scope| {
            scope.spawn(|| solve_some(3));
            solve_some(4);
        });
    }
}

#[test]
fn tables_are_built_only_if_they_are_repaid_and_fit_the_limits() {
    let (goal, mut random) = (Goal::BlankLast, fastrand::Rng::with_seed(5));
    let solve = |board, limits| {
        let mut plan = Plan::default();
        plan.limits = limits;
        Solver::new(goal).solve(board, plan)
    };
    let easy = scrambled(goal.board(shape(4, 4)).unwrap(), 20, &mut random);
    assert_eq!(solve(&easy, Limits::default()).searched, "boards");

    let hard = Board::new(&[12, 15, 5, 1, 11, 9, 2, 13, 0, 10, 8, 6, 14, 7, 4, 3]).unwrap();
    for (memory, searched) in [(1 << 30, "patterns"), (100 << 10, "boards")] {
        let answer = solve(&hard, Limits::default().max_expansions(300_000).max_memory(memory));
        assert_eq!((answer.searched, answer.stats.expanded), (searched, 300_000));
        let Verdict::GaveUp(search_core::GaveUp { reason, lower_bound, .. }) = answer.verdict
        else {
            panic!("it is too hard")
        };
        assert_eq!(reason, Reason::Expansions);
        assert!((40..=58).contains(&lower_bound));
    }
    let answer = solve(&hard, Limits::default().timeout(Duration::ZERO));
    assert_eq!(answer.gave_up(), Some(Reason::Time));
}

#[test]
fn swapping_two_tiles_makes_a_board_unsolvable() {
    for shape in shapes().filter(|shape| shape.cells() > 2) {
        let mut tiles = Goal::BlankFirst.board(shape).unwrap().tiles().to_vec();
        tiles.swap(1, 2);
        assert!(!Board::with_shape(shape, &tiles).unwrap().can_reach(Goal::BlankFirst));
    }
}
