//! Boards of tiles as people write them.

use search_puzzles::tiles::{self, Board, Goal, Shape};

/// The boards of `text`, each as its rows with `/` between them, or the first error.
fn read_for(text: &str, goal: &str) -> Result<Vec<String>, String> {
    let rows = |board: Board| {
        let text = board.to_string().replace('\n', " / ");
        Vec::from_iter(text.split_whitespace()).join(" ")
    };
    let boards = tiles::read_for(text.as_bytes(), goal.parse().unwrap());
    boards.map(|board| board.map(rows).map_err(|error| error.to_string())).collect()
}

fn read(text: &str) -> Result<Vec<String>, String> {
    read_for(text, "blank-last")
}

#[test]
fn a_board_reads_the_same_however_it_is_typed() {
    for text in [
        "1 2 3 4 0 6 7 5 8",
        "1 2 3\r4 0 6\r7 5 8\r",
        "\u{feff}\r\n 1\t2 3 \r\n4 0 6\r\n7 5 8\r\n\r\n\u{1a}",
        "1 2 3\n\n4 0 6\n\n7 5 8",
        "# two moves\n[[1,2,3],[4,0,6],[7,5,8]]",
        "board = [[1, 2, 3],\n [4, None, 6],\n [7, 5, 8]]",
        "{\"id\": 7, \"tiles\": [1,2,3,4,0,6,7,5,8], \"moves\": 2}",
        "[1 2 3; 4 0 6; 7 5 8]",
        "3\n1 2 3\n4 0 6\n7 5 8",
        "3 3\n1 2 3 4 0 6 7 5 8",
        "3x3\n1 2 3\n4 -1 6\n7 5 8",
        "# solvable\n3 # side\n1 2 3#a\n# b\n4 0 6 // c\n7 5 8",
        "8-puzzle, level 12\n---------\n1 2 3\n4 _ 6\n7 5 8",
        "Case #1: 1 2 3 4 x 6 7 5 8",
        "12 1 2 3 4 0 6 7 5 8",
        "120 1 2 3 4 0 6 7 5 8 2",
        "9. 1 2 3 4 0 6 7 5 8",
        "easy 1 2 3 4 b 6 7 5 8",
        "123406758",
        "1234.6758 2",
        "123\n4*6\n758",
        "123 406 758",
        "120\n123406758",
        "1,2,3\n4,,6\n7,5,8",
        "1.0,2.0,3.0\n4.0,,6.0\n7.0,5.0,8.00e+00",
        ",0,1,2\n0,1,2,3\n1,4,,6\n2,7,5,8",
        "   0  1  2\n0  1  2  3\n1  4  0  6\n2  7  5  8",
        "array([[1, 2, 3],\n       [4, 0, 6],\n       [7, 5, 8]])",
        "[[1. 2. 3.]\n [4. 0. 6.]\n [7. 5. 8.]]",
        "int b[3][3] = {{1,2,3},{4,0,6},{7,5,8}};",
        "1;2;3;4;;6;7;5;8",
        "+---+---+---+\n| 1 | 2 | 3 |\n+---+---+---+\n| 4 |   | 6 |\n| 7 | 5 | 8 |",
        "1\n2\n3\n4\n0\n6\n7\n5\n8\n",
    ] {
        let board = "1 2 3 / 4 0 6 / 7 5 8".to_owned();
        assert_eq!(read(text), Ok(vec![board.clone()]), "{text:?}");
        assert_eq!(read(&format!("{text}\n{text}")), Ok(vec![board; 2]), "{text:?}");
    }
}

#[test]
fn every_rectangle_is_read_whole_even_if_its_first_rows_are_a_board() {
    let mut random = fastrand::Rng::with_seed(1);
    for shape in (1..=25).flat_map(|rows| (1..=25).filter_map(move |n| Shape::new(rows, n))) {
        let mut tiles = Goal::BlankFirst.board(shape).unwrap().tiles().to_vec();
        for _ in 0..20 {
            let board = Board::with_shape(shape, &tiles).unwrap();
            let (rows, columns) = (shape.rows(), shape.columns());
            let mut texts = vec![format!("{rows} {columns}\n{board}\n\n")];
            if rows > 1 && columns > 1 {
                let array = format!("{:?}", Vec::from_iter(tiles.chunks(columns)));
                let pretty = format!("{:#?}\n", Vec::from_iter(tiles.chunks(columns)));
                texts.extend([format!("{board}\n"), format!("{board}\n\n"), array + "\n", pretty]);
            }
            for text in texts {
                let found: Result<Vec<_>, _> = tiles::read(text.repeat(2).as_bytes()).collect();
                assert_eq!(found.map_err(|error| error.to_string()), Ok(vec![board; 2]), "{text}");
            }
            random.shuffle(&mut tiles);
        }
    }
}

#[test]
fn a_line_takes_its_shape_from_its_count_its_neighbours_or_the_goal() {
    for (text, goal, last) in [
        ("1 2 0 3", "snail", "1 2 / 0 3"),
        ("[[1, 2, 0, 3]]", "snail", "1 2 0 3"),
        ("1x4\n1 2 0 3", "snail", "1 2 0 3"),
        ("1 2 0 3 4", "snail", "1 2 0 3 4"),
        ("1 2 3 4 0 5", "1 2/3 4/5 0", "1 2 / 3 4 / 0 5"),
        ("1 2 3\n4 0 5", "1 2 3 4 5 0", "1 2 3 / 4 0 5"),
        ("1 2 3\n4 0 5\n\n8 6 7\n2 5 4\n3 0 1", "snail", "8 6 7 / 2 5 4 / 3 0 1"),
        ("7 1 2 3 4 5 6 7 0 8\n9 1 2 3 4 5 6 7 8 0", "snail", "1 2 3 / 4 5 6 / 7 8 0"),
        ("123456789ABCDE0F", "snail", "1 2 3 4 / 5 6 7 8 / 9 10 11 12 / 13 14 0 15"),
    ] {
        assert_eq!(read_for(text, goal).unwrap().last().unwrap(), last, "{text:?}");
    }
}

#[test]
fn bad_or_ambiguous_text_gives_its_cause_and_no_board() {
    for (text, message) in [
        ("\n", "line 1: the input has no board"),
        ("1 2 3\n4 q 6", "line 2: this is not a tile: \"q\""),
        ("1 2 3 4 5 6 7 0", "line 1: a line of 8 tiles does not say how many rows"),
        ("2x8\n1 2 3 4 5 6 7 8 9 10 11 12 13 14 0 15", "line 2: a line of 16 tiles"),
        ("0 1 2\n3 4 5\n6 7", "line 3: row 3 of this board needs 3 numbers, but has 2"),
        ("0 1 2\n3 4 5\n6 7 5", "line 3: the board has 5 twice"),
        ("3\n1 2 3\n4 5 0", "line 1: this size or count does not fit the 2x3 board"),
        ("4 4\n1 2 3\n4 5 6\n7 8 0", "line 1: this size or count does not fit the 3x3 board"),
        ("1 2 3 4 5 6 7 8 9", "line 1: these 9 numbers have no blank"),
        ("1 2 3 4 5 6 7 9 0", "line 1: tile 9 is not on this board"),
        ("0,1,2\n1,2,3\n4,0,6\n7,5,8", "line 4: the board has 1 twice"),
        ("123456770", "line 1: the board has 7 twice"),
        ("9 1 2 3 4 5 6 7 8 0", "line 1: it is not clear which of these numbers are tiles"),
        ("Final state\n1 2 3\n4 5 6\n7 8 0", "line 1: the input names a goal"),
        ("End:\n1 2 3\n4 5 6\n7 8 0", "line 1: the input names a goal"),
        ("Goal state:\n1 2 3\n4 5 6\n7 8 0", "line 1: the input names a goal"),
        ("3 3\nstarting positions for each tile:\n1", "line 2: the input lists where each tile is"),
        (&"1,\n".repeat(26), "line 1: 26 numbers do not fill a board"),
    ] {
        let error = tiles::read(text.as_bytes()).next().unwrap().unwrap_err().to_string();
        assert!(error.starts_with(message), "{text:?}: {error}");
    }
    assert!(read_for("1 2\n3 0", "123456780").unwrap_err().contains("the goal does not fit"));
}
