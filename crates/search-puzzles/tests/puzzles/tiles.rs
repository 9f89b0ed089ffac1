use std::{collections::BTreeSet, io::BufReader, time::Duration};

use search_core::{Heuristic, Limits, Reason, StateSpace};
use search_puzzles::{
    Algorithm, Answer, Guide, Plan, Verdict,
    tiles::{self, Board, Eight, Fifteen, Goal, Slide, Solver, Tiles, TwentyFour, Word},
};

use crate::{check, distances, is_exact, plan, plans, replay};

const GOALS: [Goal; 2] = [Goal::BlankFirst, Goal::BlankLast];

fn solved(side: usize, goal: Goal) -> Vec<u8> {
    let mut tiles: Vec<u8> = (0..(side * side) as u8).collect();
    tiles.rotate_left(usize::from(goal == Goal::BlankLast));
    tiles
}

/// Each move's name, and the board that it leaves.
fn neighbours(tiles: &[u8]) -> Vec<(String, Vec<u8>)> {
    let side = tiles.len().isqrt() as i32;
    let blank = tiles.iter().position(|&tile| tile == 0).unwrap() as i32;
    [("down", -1, 0), ("right", 0, -1), ("left", 0, 1), ("up", 1, 0)]
        .into_iter()
        .map(|(name, down, across)| (name, blank / side + down, blank % side + across))
        .filter(|(_, row, column)| (0..side).contains(row) && (0..side).contains(column))
        .map(|(name, row, column)| {
            let mut next = tiles.to_vec();
            next.swap(blank as usize, (row * side + column) as usize);
            (format!("{} {name}", next[blank as usize]), next)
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
        let end = replay(board.tiles().to_vec(), moves, |tiles| neighbours(tiles));
        assert_eq!(end, solved(board.side(), goal));
        moves.len() as f64
    });
}

/// The board after a random walk that never steps straight back.
fn scrambled(side: usize, goal: Goal, moves: usize, random: &mut fastrand::Rng) -> Board {
    let (mut last, mut tiles) = (Vec::new(), solved(side, goal));
    for _ in 0..moves {
        let onward: Vec<_> =
            neighbours(&tiles).into_iter().filter(|(_, next)| *next != last).collect();
        last = std::mem::replace(&mut tiles, random.choice(onward).unwrap().1);
    }
    Board::new(&tiles).unwrap()
}

fn walk_and_compare<const SIDE: usize, W: Word>(puzzle: Tiles<SIDE, W>, goal: Goal) {
    let (mut random, mut manhattan) = (fastrand::Rng::with_seed(1), puzzle.manhattan());
    let (mut state, target) = (puzzle.solved(), solved(SIDE, goal));
    assert_eq!(Tiles::<SIDE, W>::unpack(state).tiles(), target);
    for _ in 0..3000 {
        let board = Tiles::<SIDE, W>::unpack(state);
        assert!(board.can_reach(goal));
        let distance = (0..SIDE * SIDE).filter(|&cell| board.tiles()[cell] != 0).map(|cell| {
            let home = target.iter().position(|&tile| tile == board.tiles()[cell]).unwrap();
            ((cell / SIDE).abs_diff(home / SIDE) + (cell % SIDE).abs_diff(home % SIDE)) as u32
        });
        let distance = distance.sum();
        assert_eq!(manhattan.distance(state), distance);
        let mut found = Vec::new();
        puzzle.successors(&state, |slide, next, _| {
            assert_eq!(
                manhattan.estimate_after(distance, &slide, &next),
                manhattan.estimate(&next)
            );
            found.push((slide.to_string(), Tiles::<SIDE, W>::unpack(next).tiles().to_vec()));
        });
        assert_eq!(found, neighbours(board.tiles()));
        state = Tiles::<SIDE, W>::pack(&Board::new(&random.choice(found).unwrap().1).unwrap());
    }
}

#[test]
fn packed_moves_and_distances_match_the_plain_rules() {
    for goal in GOALS {
        walk_and_compare(Eight::new(goal), goal);
        walk_and_compare(Fifteen::new(goal), goal);
        walk_and_compare(TwentyFour::new(goal), goal);
    }
}

#[test]
fn every_plan_agrees_with_a_plain_bfs() {
    let mut random = fastrand::Rng::with_seed(2);
    for goal in GOALS {
        let (solver, distances) =
            (Solver::new(goal), distances(solved(3, goal), |t| neighbours(t)));
        assert_eq!((distances.len(), distances.values().max()), (181_440, Some(&31)));
        let defaults = (0..300).map(|_| Plan::default());
        let others = (0..3).flat_map(|_| plans(&[Algorithm::Bfs, Algorithm::Bidirectional]));
        let (mut tiles, mut searched) = (solved(3, goal), BTreeSet::new());
        for plan in defaults.chain(others) {
            random.shuffle(&mut tiles);
            let (board, exact) = (Board::new(&tiles).unwrap(), is_exact(&plan));
            let answer = solver.solve(&board, plan);
            check_solution(&answer, exact, distances.get(&tiles).copied(), &board, goal);
            searched.insert(answer.searched);
        }
        assert_eq!(Vec::from_iter(searched), ["boards", "none", "patterns"]);
    }
}

#[test]
fn pattern_databases_agree_with_manhattan_distance_on_any_thread() {
    for (side, moves, goal) in GOALS.into_iter().flat_map(|goal| [(4, 44, goal), (5, 42, goal)]) {
        let solver = Solver::new(goal);
        let solve_some = |seed| {
            let (mut random, mut with_tables) = (fastrand::Rng::with_seed(seed), 0);
            while with_tables < 4 {
                let board = scrambled(side, goal, moves, &mut random);
                let least = solver.solve(&board, plan(Algorithm::IdaStar, Guide::Manhattan)).cost();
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
    let easy = scrambled(4, goal, 20, &mut random);
    assert_eq!(solve(&easy, Limits::default()).searched, "boards");

    let hard = Board::new(&[12, 15, 5, 1, 11, 9, 2, 13, 0, 10, 8, 6, 14, 7, 4, 3]).unwrap();
    for (memory, searched) in [(1 << 30, "patterns"), (100 << 10, "boards")] {
        let answer = solve(&hard, Limits::default().max_expansions(500_000).max_memory(memory));
        assert_eq!((answer.searched, answer.stats.expanded), (searched, 500_000));
        let Verdict::GaveUp { reason, lower_bound, .. } = answer.verdict else {
            panic!("it is too hard")
        };
        assert_eq!(reason, Reason::Expansions);
        assert!((40..=58).contains(&lower_bound));
    }
    let answer = solve(&hard, Limits::default().timeout(Duration::ZERO));
    assert!(matches!(answer.verdict, Verdict::GaveUp { reason: Reason::Time, .. }));
}

#[test]
fn swapping_two_tiles_makes_a_board_unsolvable() {
    for (side, goal) in (3..=5).flat_map(|side| GOALS.map(|goal| (side, goal))) {
        let mut tiles = solved(side, goal);
        tiles.swap(1, 2);
        assert!(!Board::new(&tiles).unwrap().can_reach(goal));
    }
}

#[test]
fn a_board_reads_the_same_however_it_is_typed() {
    let board = Board::new(&[1, 2, 3, 4, 0, 6, 7, 5, 8]).unwrap();
    for text in [
        "1 2 3 4 0 6 7 5 8",
        "1 2 3\r4 0 6\r7 5 8\r",
        "\u{feff}\r\n 1\t2 3 \r\n4 0 6\r\n7 5 8\r\n\r\n\u{1a}",
        "# two moves\n[[1,2,3],[4,0,6],[7,5,8]]\n",
        &board.to_string(),
    ] {
        let boards: Result<Vec<_>, _> =
            tiles::read(BufReader::with_capacity(3, text.as_bytes())).collect();
        assert_eq!(boards.unwrap(), [board], "{text:?}");
    }
}

#[test]
fn bad_text_is_refused_with_its_line_and_cause() {
    for (text, message) in [
        ("\n", "line 1: the input has no board"),
        ("0 1 2 3 4 5 6 7 8\n1 2 x", "line 2: \"x\" is not a tile"),
        ("1 2 3 4 5 6 7 0", "line 1: a line has 9, 16 or 25 numbers"),
        ("1 2 3\n4 5 6\n\n7 8 0", "line 3: row 3 of this 3x3 board needs 3 numbers, but has 0"),
        ("1 2 3 4 5 6 7 8 9", "line 1: tile 9 is not on this board"),
        ("1 2 3 4 5 6 7 7 0", "line 1: the board has 7 twice"),
        (&"1,\n".repeat(1000), "line 26: a line has 9, 16 or 25 numbers"),
    ] {
        let error = tiles::read(text.as_bytes()).last().unwrap().unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}
