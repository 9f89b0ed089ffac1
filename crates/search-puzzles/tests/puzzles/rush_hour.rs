use search_core::solver::{Strategy, Unfit};
use search_puzzles::{
    Plan,
    rush_hour::{self, RushHour, Solver},
};

use crate::{check, distances, is_exact, plan, plans, replay};

type Cells = [u8; 36];

/// Each move's name, and the board that it leaves.
fn moves(cells: &Cells) -> Vec<(String, Cells)> {
    let mut moves = Vec::new();
    for letter in (b'A'..=b'Z').filter(|letter| cells.contains(letter)) {
        let own: Vec<i32> = (0..36).filter(|&cell| cells[cell as usize] == letter).collect();
        let across = own[1] - own[0] == 1;
        for (name, step) in
            if across { [("left", -1), ("right", 1)] } else { [("up", -6), ("down", 6)] }
        {
            for distance in 1.. {
                let mut next = cells.map(|cell| if cell == letter { b'.' } else { cell });
                let moved: Vec<_> = own.iter().map(|cell| cell + step * distance).collect();
                let on_board =
                    |cell: &i32| (0..36).contains(cell) && (!across || cell / 6 == own[0] / 6);
                if !moved.iter().all(|cell| on_board(cell) && next[*cell as usize] == b'.') {
                    break;
                }
                moved.iter().for_each(|&cell| next[cell as usize] = letter);
                moves.push((format!("{} {name} {distance}", letter as char), next));
            }
        }
    }
    moves
}

fn is_solved(cells: &Cells) -> bool {
    cells.chunks(6).any(|row| row[5] == b'A')
}

fn random_board(random: &mut fastrand::Rng) -> Cells {
    let mut cells = [b'.'; 36];
    cells[random.usize(..6) * 6 + random.usize(..2)..][..2].fill(b'A');
    for letter in (b'B'..=b'Z').filter(|letter| !b"RX".contains(letter)).chain([b'x'; 3]) {
        let length = if letter == b'x' { 1 } else { [2, 2, 2, 2, 3, 3, 4][random.usize(..7)] };
        let (lane, first, across) = (random.usize(..6), random.usize(..=6 - length), random.bool());
        let own =
            (first..first + length).map(|at| if across { lane * 6 + at } else { at * 6 + lane });
        if own.clone().all(|cell| cells[cell] == b'.') {
            own.for_each(|cell| cells[cell] = letter);
        }
    }
    cells
}

#[test]
fn every_plan_agrees_with_a_plain_bfs() {
    let (mut random, solver, mut solvable) = (fastrand::Rng::with_seed(1), Solver::default(), 0);
    for _ in 0..120 {
        let cells = random_board(&mut random);
        let text = str::from_utf8(&cells).unwrap();
        let board: RushHour = text.parse().unwrap();
        assert_eq!(board.draw(board.start()).replace('\n', ""), text);
        let reachable = distances(cells, moves);
        let least = reachable.iter().filter(|(cells, _)| is_solved(cells)).map(|(_, &d)| d).min();
        solvable += usize::from(least.is_some());
        for plan in plans(&[Strategy::Bfs]) {
            let exact = is_exact(&plan);
            let answer = solver.solve(&board, plan).unwrap();
            check(&answer, exact, least.map(f64::from), |played| {
                assert!(is_solved(&replay(cells, played, moves)), "{text}");
                played.len() as f64
            });
            assert!(least.is_some() || answer.stats.expanded >= reachable.len() as u64);
        }
    }
    assert!((10..110).contains(&solvable), "{solvable}");
}

#[test]
fn an_strategy_that_does_not_fit_is_refused() {
    let board = format!("AA{}", ".".repeat(34)).parse().unwrap();
    let refusal = Solver::default().solve(&board, plan(Strategy::IdaStar, "best"));
    assert_eq!(refusal, Err(Unfit::Strategy(Strategy::IdaStar)));
}

#[test]
fn a_board_reads_the_same_however_it_is_typed() {
    let board: RushHour = "..C..x..C...AAC.....BBB.............".parse().unwrap();
    for text in [
        "03 ooCooxooCoooAACoooooBBBooooooooooooo 47\n",
        "\u{feff}# easy\r\n\r\n\t3,ooCooxooCoooAACoooooBBBooooooooooooo,47 \r\n\u{1a}",
        &board.draw(board.start()),
        &format!("EXPERT\n------\n{}", board.draw(board.start())),
        &format!("No. 1\nLEVEL1\nBEGINNER 2\n6x6\n======\n{}\n---", board.draw(board.start())),
        "MASTER\n..C..x..C...AAC.....BBB............. EXPERT // L1",
        "..C..x/..C.../AAC.../..BBB./....../......",
        "Level 3: ..C..x..C...AAC.....BBB............. # easy",
        "Puzzle 1\n6 6\n+------+\n|__C__x|\n|__C___|\n|AAC___|\n\n|__BBB_|\n|______|\n|______|\n+------+",
        "[\n[\"..C..x\", \"..C...\", \"AAC...\", \"..BBB.\", \"......\", \"......\"]\n]",
    ] {
        let boards: Result<Vec<_>, _> = rush_hour::read(text.as_bytes()).collect();
        assert_eq!(boards.unwrap(), std::slice::from_ref(&board), "{text:?}");
    }
}

#[test]
fn seven_lines_of_dashes_are_no_board_and_a_rule() {
    let text = "------\n--C---\n--C---\nAAC---\nBBB---\n------\n------";
    assert!(rush_hour::read(text.as_bytes()).last().unwrap().is_err());
}

#[test]
fn the_red_car_is_x_wherever_there_is_one() {
    let solve = |text: &str| {
        let board: RushHour = text.parse()?;
        Ok(Solver::default().solve(&board, Plan::default()).unwrap().cost())
    };
    assert_eq!(solve("....AA ..B... XXB..C .....C ..DD.. ......"), Ok(Some(3)));
    assert_eq!(solve("...A.. ...A.. .XXA.. ...... ...BB. ......"), Ok(Some(3)));
    assert_eq!(
        solve("X..... X..... AA.... ...... ...... ......"),
        Err(rush_hour::FormatError::RedCar)
    );
    let rivals = "AA.... ...... RR.... ...... ...... ......";
    assert_eq!(solve(rivals), Err(rush_hour::FormatError::TwoRedCars));
}

#[test]
fn a_rule_of_six_dashes_is_no_row() {
    let rows = "..C...\n..C...\nXXC...\nBBB...\n......\n......\n";
    let text = format!("------\n{rows}------\n{rows}------\n");
    let boards: Result<Vec<_>, _> = rush_hour::read(text.as_bytes()).collect();
    assert_eq!(boards.unwrap(), [rows, rows].map(|rows| rows.replace('\n', "").parse().unwrap()));
}

#[test]
fn bad_text_is_refused_with_its_line_and_cause() {
    for (top, message) in [
        ("AA....", None),
        ("AA...", Some("a board has 36 cells, on one line or in six rows, but this has 35")),
        ("AA.b..", Some("'b' is not a cell")),
        ("BB....", Some("the board has no red car")),
        ("AA...X", Some("vehicle X is not one straight run")),
        ("AA.AA.", Some("vehicle A is not one straight run")),
        ("AA...B", Some("vehicle B is not one straight run")),
        ("AA.CC.", Some("vehicle C is not one straight run")),
    ] {
        let text = format!("\n{top}...C.....C{}", ".".repeat(20));
        let error = rush_hour::read(text.as_bytes()).next().unwrap().err().map(|e| e.to_string());
        assert_eq!(error.is_some(), message.is_some(), "{top}");
        assert!(
            error.zip(message).is_none_or(|(e, m)| e.starts_with(&format!("line 2: {m}"))),
            "{top}"
        );
    }
}

#[test]
fn a_watcher_may_call_the_solver_that_it_watches() {
    let board: RushHour = "ooooBoooooBoAAoECooooECooooFFooooooo".parse().unwrap();
    let (solver, mut inner) = (Solver::default(), None);
    let mut watcher = |_: &_| inner = solver.solve(&board, Plan::default()).unwrap().cost();
    let mut plan = Plan::default();
    plan.on_progress = Some(&mut watcher);
    assert_eq!(solver.solve(&board, plan).unwrap().cost(), Some(4));
    assert_eq!(inner, Some(4));
}
