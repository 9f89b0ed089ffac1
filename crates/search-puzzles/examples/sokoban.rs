//! Sokoban with the fewest pushes: a puzzle whose states live on the heap.
//!
//! `cargo run --release --example sokoban < levels.xsb` prints each level's pushes, `-1` where
//! there is no solution, or `?` where the search gave up.

use std::{error::Error, io};

use search_core::{Heuristic, Limits, Query, StateSpace, Unit, Verdict};

type Cell = u16;

/// The boxes in order, and the first cell that the player can walk to, since walking is free.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Position {
    boxes: Box<[Cell]>,
    player: Cell,
}

struct Level {
    /// What a step up, left, right or down adds to a cell's number.
    steps: [i16; 4],
    walls: Vec<bool>,
    /// By cell, the pushes that take a lone box to the nearest goal, if any do.
    pushes: Vec<Option<u32>>,
}

impl Level {
    /// The level in `rows` and its start, unless it lacks a player or is too large.
    fn new(rows: &[&str]) -> Option<(Self, Position)> {
        // Two rings of wall spare every check of bounds.
        let width = rows.iter().map(|row| row.len()).max()? + 2;
        let mut map = vec![b'#'; width * (rows.len() + 4) + 2];
        for (y, row) in rows.iter().enumerate() {
            map[(y + 2) * width + 2..][..row.len()].copy_from_slice(row.as_bytes());
        }
        let (cells, width) = (i16::try_from(map.len()).ok()? as Cell, width as i16);
        let all = |of: &[u8]| Vec::from_iter((0..cells).filter(|&c| of.contains(&map[c as usize])));
        let walls = map.iter().map(|&symbol| symbol == b'#').collect();
        let mut level =
            Self { steps: [-width, -1, 1, width], walls, pushes: vec![None; map.len()] };

        // Pull a box away from the goals. Wherever it cannot get to, it is lost.
        let Self { steps, walls, pushes } = &mut level;
        let pulls = search_core::Unweighted::new(|&cell: &Cell| {
            let has_room =
                |&step: &i16| [step, 2 * step].iter().all(|&s| !walls[go(cell, s) as usize]);
            Vec::from_iter(steps.iter().copied().filter(has_room).map(|step| go(cell, step)))
        });
        let mut record = |&cell: &Cell, distance| pushes[cell as usize] = Some(distance);
        Query::from_starts(pulls, all(b".*+")).bfs().run_observed(&mut record).ok()?;
        let start = level.position(all(b"$*").into(), *all(b"@+").first()?);
        Some((level, start))
    }

    /// The cells that the player can walk to.
    fn walk(&self, boxes: &[Cell], player: Cell) -> Vec<Cell> {
        let (mut closed, mut reached, mut next) = (self.walls.clone(), vec![player], 0);
        boxes.iter().chain([&player]).for_each(|&cell| closed[cell as usize] = true);
        while let Some(&cell) = reached.get(next) {
            let ahead = self.steps.iter().map(|&step| go(cell, step));
            reached
                .extend(ahead.filter(|&cell| !std::mem::replace(&mut closed[cell as usize], true)));
            next += 1;
        }
        reached
    }

    fn position(&self, mut boxes: Box<[Cell]>, player: Cell) -> Position {
        boxes.sort_unstable();
        Position { player: self.walk(&boxes, player).into_iter().fold(player, Cell::min), boxes }
    }
}

fn go(cell: Cell, step: i16) -> Cell {
    cell.wrapping_add_signed(step)
}

impl StateSpace for Level {
    type State = Position;
    /// A box's cell, and the cell that it is pushed to.
    type Move = (Cell, Cell);
    type Cost = Unit;

    fn successors(&self, now: &Position, mut emit: impl FnMut(Self::Move, Position, Unit)) {
        let reached = self.walk(&now.boxes, now.player);
        for (number, &from) in now.boxes.iter().enumerate() {
            for step in self.steps {
                let to = go(from, step);
                let is_free = self.pushes[to as usize].is_some() && !now.boxes.contains(&to);
                if is_free && reached.contains(&go(from, -step)) {
                    let mut boxes = now.boxes.clone();
                    boxes[number] = to;
                    emit((from, to), self.position(boxes, from), Unit);
                }
            }
        }
    }

    fn heap_bytes(&self, position: &Position) -> usize {
        size_of_val(&*position.boxes)
    }
}

/// Each box needs the pushes that it would need alone.
impl<'l> Heuristic<&'l Level> for &'l Level {
    fn estimate(&mut self, position: &Position) -> Option<u32> {
        position.boxes.iter().map(|&cell| self.pushes[cell as usize]).sum()
    }
}

fn solve(level: &Level, start: Position) -> Result<Verdict<Position, u32>, Box<dyn Error>> {
    let is_solved = |now: &Position| now.boxes.iter().all(|&c| level.pushes[c as usize] == Some(0));
    let query = Query::new(level, start).goal(is_solved).guided_by(level);
    Ok(query.limits(Limits::default().max_expansions(1_000_000)).astar().run()?.verdict)
}

fn main() -> Result<(), Box<dyn Error>> {
    let text = io::read_to_string(io::stdin())?;
    let lines: Vec<_> = text.trim_start_matches('\u{feff}').lines().collect();
    let is_row = |line: &str| line.contains('#') && line.chars().all(|c| "#@+$*.-_ ".contains(c));
    for rows in lines.split(|line| !is_row(line.trim_end())).filter(|rows| !rows.is_empty()) {
        let (level, start) = Level::new(rows).ok_or("a level has no player, or is too large")?;
        match solve(&level, start)? {
            Verdict::Found(solution) => println!("{}", solution.cost),
            Verdict::NoPath => println!("-1"),
            Verdict::GaveUp(_) => println!("?"),
        }
    }
    Ok(())
}

#[test]
fn pushes_are_fewest_and_can_be_played() {
    let rows = ["#######", "#     #", "# $#. #", "#@$ . #", "#     #", "#######"];
    let (level, start) = Level::new(&rows).unwrap();
    let Verdict::Found(found) = solve(&level, start.clone()).unwrap() else { panic!("unsolved") };
    assert_eq!(found.cost, 6);
    let (mut boxes, mut player) = (start.boxes, start.player);
    for (from, to) in found.path.unwrap().moves(&level) {
        assert!(level.walk(&boxes, player).contains(&(2 * from - to)));
        assert!(!level.walls[to as usize] && !boxes.contains(&to));
        *boxes.iter_mut().find(|cell| **cell == from).unwrap() = to;
        player = from;
    }
    assert!(boxes.iter().all(|&cell| level.pushes[cell as usize] == Some(0)));

    let (level, cornered) = Level::new(&["#####", "#$@.#", "#####"]).unwrap();
    assert!(matches!(solve(&level, cornered).unwrap(), Verdict::NoPath));
}
