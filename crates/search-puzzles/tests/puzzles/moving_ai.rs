use std::{
    collections::{BTreeSet, VecDeque},
    f64::consts::SQRT_2,
};

use search_core::{Limits, Reason};
use search_core::{Verdict, solver::Strategy};
use search_puzzles::{
    Plan,
    moving_ai::{Leg, Map, Point, Solver, read_scenarios},
};

use crate::{check, is_exact, plan, plans};

type Cell = (i32, i32);

struct Grid(Vec<Vec<u8>>);

impl Grid {
    /// Open ground, with blocks and ponds.
    fn random(random: &mut fastrand::Rng) -> Self {
        let (width, height, largest) =
            (random.usize(1..36), random.usize(1..36), random.usize(1..6));
        let mut rows = vec![vec![b'.'; width]; height];
        for _ in 0..random.usize(..=width * height / largest.pow(2) / 2) {
            let (x, y, symbol) =
                (random.usize(..width), random.usize(..height), random.choice(*b"@@OTTWWGS"));
            let (wide, high) = (random.usize(1..=largest), random.usize(1..=largest));
            for row in rows.iter_mut().skip(y).take(high) {
                row[x..width.min(x + wide)].fill(symbol.unwrap());
            }
        }
        Self(rows)
    }

    fn solver(&self) -> Solver {
        let header =
            format!("type octile\nheight {}\nwidth {}\nmap\n", self.0.len(), self.0[0].len());
        Solver::new(Map::read(&[header.into_bytes(), self.0.join(&b'\n')].concat()[..]).unwrap())
    }

    /// Whether the cell is water, unless it is blocked.
    fn kind(&self, (x, y): Cell) -> Option<bool> {
        let symbol = self.0.get(y as usize)?.get(x as usize)?;
        b".GSW".contains(symbol).then_some(*symbol == b'W')
    }

    fn step(&self, (x, y): Cell, (dx, dy): Cell) -> Option<(Cell, f64)> {
        let kind = Some(self.kind((x, y))?);
        let open =
            [(x + dx, y), (x, y + dy), (x + dx, y + dy)].iter().all(|&c| self.kind(c) == kind);
        open.then_some(((x + dx, y + dy), if dx * dy == 0 { 1.0 } else { SQRT_2 }))
    }

    /// By row and column, the lengths from `start`, by relaxing until nothing changes.
    fn lengths(&self, start: Cell) -> Vec<Vec<Option<f64>>> {
        let mut lengths = vec![vec![None; self.0[0].len()]; self.0.len()];
        let mut queue = VecDeque::from_iter(self.kind(start).map(|_| (start, 0.0)));
        while let Some((cell, length)) = queue.pop_front() {
            let known = &mut lengths[cell.1 as usize][cell.0 as usize];
            if known.is_none_or(|known| length < known - 1e-9) {
                *known = Some(length);
                let steps = (0..9).filter_map(|way| self.step(cell, (way % 3 - 1, way / 3 - 1)));
                queue.extend(steps.map(|(next, step)| (next, length + step)));
            }
        }
        lengths
    }

    /// Walks `legs` by their names, and gives their length.
    fn replay(&self, start: Cell, goal: Cell, legs: &[Leg]) -> f64 {
        let (mut cell, mut length) = (start, 0.0);
        for name in legs.iter().map(Leg::to_string) {
            let sign =
                |plus, minus| i32::from(name.contains(plus)) - i32::from(name.contains(minus));
            for _ in 0..name.split_once(' ').unwrap().1.parse().unwrap() {
                let step = self.step(cell, (sign("right", "left"), sign("down", "up")));
                let (next, step) = step.expect("the move is legal");
                (cell, length) = (next, length + step);
            }
        }
        assert_eq!(cell, goal);
        length
    }
}

fn point((x, y): Cell) -> Point {
    Point::new(x as u16, y as u16)
}

#[test]
fn every_plan_agrees_with_plain_relaxation() {
    let (mut random, mut searched) = (fastrand::Rng::with_seed(1), BTreeSet::new());
    for _ in 0..300 {
        let grid = Grid::random(&mut random);
        let solver = grid.solver();
        let mut cell =
            || (random.i32(0..grid.0[0].len() as i32), random.i32(0..grid.0.len() as i32));
        for _ in 0..6 {
            let start = cell();
            let lengths = grid.lengths(start);
            for plan in (0..40).map(|_| Plan::default()).chain(plans(&[Strategy::Bidirectional])) {
                let (goal, exact) = (cell(), is_exact(&plan));
                let answer = solver.solve(point(start), point(goal), plan).unwrap();
                let least = lengths[goal.1 as usize][goal.0 as usize];
                check(&answer, exact, least, |legs| grid.replay(start, goal, legs));
                searched.insert(answer.searched);
            }
        }
    }
    assert_eq!(Vec::from_iter(searched), ["cells", "corners", "none"]);
}

/// Rows of `width` that are joined at alternate ends.
fn serpent(width: usize, rows: usize) -> Grid {
    let mut grid = vec![vec![b'.'; width]; 2 * rows - 1];
    for wall in 0..rows - 1 {
        grid[2 * wall + 1][wall % 2..][..width - 1].fill(b'@');
    }
    Grid(grid)
}

#[test]
fn a_way_too_long_for_the_coarse_costs_is_exact() {
    let solver = serpent(1000, 11).solver();
    for heuristic in ["manhattan", "best"] {
        let answer =
            solver.solve(point((0, 0)), point((999, 20)), plan(Strategy::AStar, heuristic));
        assert_eq!(answer.unwrap().cost(), Some(11.0 * 999.0 + 20.0));
    }
}

#[test]
fn many_queries_between_parted_regions_soon_take_no_search() {
    let mut grid = serpent(40, 21);
    grid.0[19].fill(b'@');
    let solver = grid.solver();
    let solve = |start, goal| solver.solve(point(start), point(goal), Plan::default()).unwrap();
    (0..100).for_each(|_| assert_eq!(solve((0, 0), (0, 40)).verdict, Verdict::NoPath));
    assert_eq!(solve((0, 0), (0, 40)).stats.expanded, 0);
    assert_eq!(solve((0, 20), (0, 40)).cost(), grid.lengths((0, 20))[40][0]);
}

#[test]
fn a_search_that_gives_up_has_a_true_lower_bound() {
    let mut plan = Plan::default();
    plan.limits = Limits::default().max_expansions(50);
    let answer = serpent(100, 21).solver().solve(point((0, 0)), point((99, 40)), plan).unwrap();
    let Verdict::GaveUp(search_core::GaveUp { reason, lower_bound, .. }) = answer.verdict else {
        panic!("it is too long")
    };
    assert_eq!((reason, answer.stats.expanded), (Reason::Expansions, 50));
    assert!((115.0..2119.0).contains(&lower_bound));
}

#[test]
fn files_read_the_same_however_they_are_saved() {
    let read = |text: &str| Map::read(text.as_bytes()).unwrap();
    assert_eq!(
        read(
            "\u{feff}\r\nType  Octile\r\nwidth\t3\r\nheight 2 \r\nmap\r\n .T. \r\n\r\nGSW\r\n\u{1a}"
        ),
        read("type octile\nheight 2\nwidth 3\nmap\n.@.\n..W\n"),
    );
    for text in [
        "version 1\n0\tmy maps/a.map\t3\t2\t0\t1\t2\t0\t3\n",
        "\r\n0 my maps/a.map  3 2 0 1 2 0 3,0",
    ] {
        let scenarios: Vec<_> = read_scenarios(text.as_bytes()).map(Result::unwrap).collect();
        let fields: Vec<_> =
            scenarios.iter().map(|s| (s.line, &*s.map, s.width, s.start, s.goal)).collect();
        assert_eq!(fields, [(2, "my maps/a.map", 3, point((0, 1)), point((2, 0)))]);
    }
}

#[test]
fn bad_text_is_refused_with_its_line_and_cause() {
    for (text, message) in [
        ("type hex", "line 1: a map starts with"),
        ("height 1\nmap", "line 2: a map starts with"),
        ("height 9000\nwidth 9000\nmap", "line 3: a map has 1 to 65535"),
        ("height 0\nwidth 1\nmap", "line 3: a map has 1 to 65535"),
        ("height 1\nwidth 2\nmap\n.é", "line 4: 'é' is not a cell"),
        ("height 1\nwidth 2\nmap\n...", "line 4: the map's width is 2, but this row is 3 wide"),
        ("height 2\nwidth 1\nmap\n.", "line 4: the map's height is 2"),
        ("height 1\nwidth 1\nmap\n.\n.", "line 5: the map's height is 1"),
        (&".".repeat(1 << 21), "line 1 is longer"),
    ] {
        let error = Map::read(text.as_bytes()).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
    for (text, message) in [
        ("version 1\n", "line 1: the input has no scenario"),
        ("0 a.map 3 2 0 1 2 0", "line 1: a scenario is a bucket"),
        ("0 a.map 3 2 0 1 3 0 3", "line 1: (3, 0) is off the map"),
    ] {
        let error = read_scenarios(text.as_bytes()).next().unwrap().unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}
