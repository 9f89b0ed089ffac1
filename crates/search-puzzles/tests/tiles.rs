//! Sliding tiles, held to rules that are written out again here on plain vectors.

use std::collections::{HashMap, VecDeque};

use search_core::{Heuristic, Query, StateSpace};
use search_puzzles::tiles::{self, Board, Eight, Fifteen, Goal, Slide, Tiles, TwentyFour, Word};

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

fn replay(board: &Board, moves: &[Slide]) -> Vec<u8> {
    moves.iter().fold(board.tiles().to_vec(), |tiles, slide| {
        let legal = neighbours(&tiles).into_iter().find(|(name, _)| *name == slide.to_string());
        legal.expect("the move is legal").1
    })
}

fn eight_puzzle_distances(goal: Goal) -> HashMap<Vec<u8>, u32> {
    let mut distances = HashMap::from([(solved(3, goal), 0)]);
    let mut queue = VecDeque::from([(solved(3, goal), 0)]);
    while let Some((tiles, distance)) = queue.pop_front() {
        for (_, next) in neighbours(&tiles) {
            distances.entry(next.clone()).or_insert_with(|| {
                queue.push_back((next, distance + 1));
                distance + 1
            });
        }
    }
    distances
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
fn parity_and_search_agree_with_a_plain_bfs() {
    let mut random = fastrand::Rng::with_seed(2);
    for goal in GOALS {
        let (puzzle, distances) = (Eight::new(goal), eight_puzzle_distances(goal));
        assert_eq!((distances.len(), distances.values().max()), (181_440, Some(&31)));
        let mut tiles = solved(3, goal);
        for _ in 0..200 {
            random.shuffle(&mut tiles);
            let board = Board::new(&tiles).unwrap();
            assert_eq!(board.can_reach(goal), distances.contains_key(&tiles));
            if board.can_reach(goal) {
                let query = Query::new(puzzle, Eight::pack(&board)).goal(puzzle.is_solved());
                let outcome = query.guided_by(puzzle.manhattan()).idastar().run().unwrap();
                let moves = outcome.path().unwrap().moves(&puzzle);
                assert_eq!(moves.len() as u32, distances[&tiles]);
                assert_eq!(replay(&board, &moves), solved(3, goal));
            }
        }
    }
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
        "\u{feff}\r\n 1\t2 3 \r\n4 0 6\r\n7 5 8\r\n\r\n\u{1a}",
        "# two moves\n[[1,2,3],[4,0,6],[7,5,8]]\n",
        &board.to_string(),
    ] {
        let boards: Result<Vec<_>, _> = tiles::read(text.as_bytes()).collect();
        assert_eq!(boards.unwrap(), [board], "{text:?}");
    }
}

#[test]
fn bad_text_is_refused_with_its_line_and_cause() {
    for (text, message) in [
        ("\n", "line 1: the input has no board"),
        ("0 1 2 3 4 5 6 7 8\n1 2 x", "line 2: \"x\" is not a tile"),
        ("1 2 3 4 5 6 7 0", "line 1: a line has 9, 16 or 25 numbers"),
        ("1 2 3\n4 5 6\n\n7 8 0", "line 3: row 3 of this 3x3 board has 0 numbers"),
        ("1 2 3 4 5 6 7 8 9", "line 1: tile 9 is not on this board"),
        ("1 2 3 4 5 6 7 7 0", "line 1: the board has 7 twice"),
    ] {
        let error = tiles::read(text.as_bytes()).last().unwrap().unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}
