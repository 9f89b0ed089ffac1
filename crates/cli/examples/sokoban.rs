//! Sokoban with the fewest pushes: a puzzle whose states live on the heap.
//!
//! `cargo run --release --example sokoban < levels.xsb` prints each level's pushes. The program is
//! an [`App`], so it also has `compare`, `explore`, `--json` and the limits: see `-- --help`.

use std::{io, mem::replace, process::ExitCode};

use cli::{Answer, App, Case, Census, Failure, Finding, Format, Moves};
use puzzle_io::Lines;
use search_core::{
    Limits, Query, Reason, StateSpace, Unit, Unweighted, solver::Named, solver::Plan,
};

/// The expansions after which a level is given up, unless `--max-states` says otherwise.
const PATIENCE: u64 = 1_000_000;

/// Those of a level and the wall round it.
const MOST_CELLS: usize = i16::MAX as usize;

/// The boxes in order, and the first cell that the player can walk to, since walking is free.
type Position = (Box<[u16]>, u16);

struct Level {
    /// What a step up, left, right or down adds to a cell's number.
    steps: [i16; 4],
    walls: Vec<bool>,
    /// By cell, the pushes that take a lone box to the nearest goal, if any do.
    pushes: Vec<Option<u32>>,
    start: Position,
}

impl Level {
    /// The level in `rows`, unless it is too large or has not just one player.
    fn new(rows: &[String]) -> Option<Self> {
        // Two rings of wall spare every check of bounds.
        let width = rows.iter().map(|row| row.len()).max()? + 2;
        let padded = ["", ""].into_iter().chain(rows.iter().map(String::as_str)).chain(["", ""]);
        let map = String::from_iter(padded.map(|row| format!("{row:#<width$}"))).into_bytes();
        let (cells, width) = (i16::try_from(map.len()).ok()? as u16, width as i16);
        let all = |of: &[u8]| Vec::from_iter((0..cells).filter(|&c| of.contains(&map[c as usize])));
        let (steps, walls) =
            ([-width, -1, 1, width], Vec::from_iter(map.iter().map(|&s| s == b'#')));

        // Pull a box away from the goals. Wherever it cannot get to, it is lost.
        let pulls = Unweighted::new(|&cell: &u16| {
            let ways = steps.map(|step| [step, 2 * step].map(|by| cell.wrapping_add_signed(by)));
            ways.into_iter().filter(|way| way.iter().all(|&c| !walls[c as usize])).map(|[to, _]| to)
        });
        let mut pushes = vec![None; map.len()];
        let mut record = |&cell: &u16, distance| pushes[cell as usize] = Some(distance);
        Query::from_starts(pulls, all(b".*+")).bfs().run_observed(&mut record).ok()?;

        let level = Self { steps, walls, pushes, start: Position::default() };
        let [player] = all(b"@+")[..] else { return None };
        Some(Self { start: level.position(all(b"$*").into(), player), ..level })
    }

    /// The cells that the player can walk to.
    fn walk(&self, boxes: &[u16], player: u16) -> Vec<u16> {
        let (mut closed, mut reached, mut next) = (self.walls.clone(), vec![player], 0);
        boxes.iter().chain([&player]).for_each(|&cell| closed[cell as usize] = true);
        while let Some(&cell) = reached.get(next) {
            let ahead = self.steps.iter().map(|&step| cell.wrapping_add_signed(step));
            reached.extend(ahead.filter(|&cell| !replace(&mut closed[cell as usize], true)));
            next += 1;
        }
        reached
    }

    fn position(&self, mut boxes: Box<[u16]>, player: u16) -> Position {
        boxes.sort_unstable();
        let first = self.walk(&boxes, player).into_iter().fold(player, u16::min);
        (boxes, first)
    }

    /// The sum of the pushes that each box would need alone, if each can get to a goal.
    fn estimate(&self, (boxes, _): &Position) -> Option<u32> {
        boxes.iter().map(|&cell| self.pushes[cell as usize]).sum()
    }

    /// A push as in `3,4 left`: the box's row and column from 1, and its way.
    fn name(&self, (from, to): (u16, u16)) -> String {
        let (width, step) = (self.steps[3] as u16, to.wrapping_sub(from) as i16);
        let way = ["up", "left", "right", "down"][self.steps.partition_point(|&by| by < step)];
        format!("{},{} {way}", from / width - 1, from % width + 1)
    }
}

impl StateSpace for Level {
    type State = Position;
    /// A box's cell, and the cell that it is pushed to.
    type Move = (u16, u16);
    type Cost = Unit;

    fn successors(
        &self,
        (boxes, player): &Position,
        mut emit: impl FnMut((u16, u16), Position, Unit),
    ) {
        let reached = self.walk(boxes, *player);
        for (number, &from) in boxes.iter().enumerate() {
            for [to, behind] in self.steps.map(|s| [s, -s].map(|by| from.wrapping_add_signed(by))) {
                let is_free = self.pushes[to as usize].is_some() && !boxes.contains(&to);
                if is_free && reached.contains(&behind) {
                    let mut boxes = boxes.clone();
                    boxes[number] = to;
                    emit((from, to), self.position(boxes, from), Unit);
                }
            }
        }
    }

    fn heap_bytes(&self, (boxes, _): &Position) -> usize {
        size_of_val(&**boxes)
    }
}

/// Undoes run-length encoding, in which `3#` is `###` and `2(#-)` is `#-#-`.
fn decode(line: &str) -> Option<String> {
    // The text so far, and for each open bracket where it starts and how often it repeats.
    let (mut text, mut open, mut count) = (String::new(), Vec::new(), None::<usize>);
    for symbol in line.chars() {
        if let Some(digit) = symbol.to_digit(10) {
            count = Some(count.unwrap_or(0).checked_mul(10)?.checked_add(digit as usize)?);
            continue;
        }
        if symbol != ')' {
            open.push((text.len(), count.take().unwrap_or(1)));
        }
        if symbol != '(' {
            text.extend((symbol != ')').then_some(symbol));
            let (start, times) = open.pop()?;
            let run = text.split_off(start);
            run.len().checked_mul(times).filter(|&bytes| bytes < MOST_CELLS - start)?;
            text += &run.repeat(times);
        }
    }
    (open.is_empty() && count.is_none()).then_some(text)
}

/// The rows that `line` holds, with `|` between them, unless it is a title or a comment.
fn rows(line: &str) -> Option<Vec<String>> {
    let text = decode(line.split(';').next()?.trim_end())?.replace('\u{a0}', " ");
    // A box on its goal may stand in for a wall.
    let is_rows = text.contains(['#', '*']) && text.chars().all(|c| "#@+$*.-_ |".contains(c));
    is_rows.then(|| text.split_terminator('|').map(str::to_owned).collect())
}

/// Every level is checked before any is solved, so that half of a broken one gets no answer.
fn read(input: impl io::Read) -> Result<Vec<Level>, Failure> {
    let (mut lines, mut levels, mut level) = (Lines::new(input), Vec::new(), Vec::new());
    loop {
        let more = lines.advance::<&str>()?;
        let line = lines.current();
        if let Some(rows) = rows(String::from_utf8_lossy(line.text).trim_start_matches('\u{feff}'))
        {
            level.extend(rows);
            continue;
        }
        // One row without a player is a rule between levels.
        if level.len() > 1 || level.iter().any(|row| row.contains(['@', '+'])) {
            let cause = format!("the level above needs one player, and at most {MOST_CELLS} cells");
            let fault = || Failure::at_line(line.number, cause);
            levels.push(Level::new(&level).ok_or_else(fault)?);
        }
        level.clear();
        if !more {
            return Ok(levels);
        }
    }
}

impl Case for Level {
    fn solve(&self, mut plan: Plan) -> Result<Answer, Failure> {
        plan.limits.expansions.get_or_insert(PATIENCE);
        let start = self.estimate(&self.start).map(|_| self.start.clone());
        let query = Query::from_starts(self, start).goal(|now| self.estimate(now) == Some(0));
        let view = Named("states", |(boxes, at): &Position| format!("at {at}, boxes at {boxes:?}"));
        let answer =
            plan.solve_as(query.heuristic(|now| self.estimate(now).unwrap_or(0)), &view)?;
        let names = |pushes: Vec<_>| Vec::from_iter(pushes.into_iter().map(|push| self.name(push)));
        Ok(cli::erase(answer.map_route(|path| names(path.moves(self)))))
    }

    fn check(&self, mut limits: Limits) -> Result<Finding, Failure> {
        limits.expansions.get_or_insert(PATIENCE);
        // Solving leaves out the pushes that lose a box, and those are what a check looks for.
        let pushes = self.walls.iter().map(|&is_wall| (!is_wall).then_some(0)).collect();
        let all = &Self { pushes, walls: self.walls.clone(), start: self.start.clone(), ..*self };
        let query = Query::new(all, self.start.clone()).goal(|now| self.estimate(now) == Some(0));
        Finding::search(query.limits(limits), |path| {
            Vec::from_iter(path.moves(all).into_iter().map(|push| self.name(push)))
        })
    }

    fn explore(&self, census: Census) -> Option<Result<(), Reason>> {
        Some(census.count(self, self.start.clone(), Moves::OneWay))
    }
}

static XSB: Format = Format::new("xsb", "Sokoban levels in XSB text", |source| {
    Ok(cli::cases(read(source.text)?.into_iter().map(Ok::<_, Failure>)))
});

fn main() -> ExitCode {
    App::new("sokoban", "Solves Sokoban levels with the fewest pushes", &[&XSB]).run()
}

#[test]
fn pushes_are_fewest_and_can_be_played() {
    let rows = ["#######", "#     #", "# $#. #", "#@$ . #", "#     #", "#######"];
    let level = Level::new(&rows.map(String::from)).unwrap();
    let (mut boxes, mut player) = level.start.clone();
    let pushes = level.solve(Plan::default()).unwrap().route.unwrap().moves();
    assert_eq!(pushes.len(), 6);
    for push in pushes {
        let possible =
            boxes.iter().flat_map(|&at| level.steps.map(|by| (at, at.wrapping_add_signed(by))));
        let (from, to) = { possible }.find(|&one| level.name(one) == push).unwrap();
        assert!(level.walk(&boxes, player).contains(&(2 * from - to)));
        assert!(!level.walls[to as usize] && !boxes.contains(&to));
        *boxes.iter_mut().find(|cell| **cell == from).unwrap() = to;
        player = from;
    }
    assert!(boxes.iter().all(|&cell| level.pushes[cell as usize] == Some(0)));

    let solve = |text: &str| read(text.as_bytes()).unwrap()[0].solve(Plan::default()).unwrap();
    assert_eq!(solve("5#|#@$.#|5#").route.unwrap().moves(), ["2,3 right"]);
    assert_eq!(solve("5#|#$@.#|5#").verdict, search_core::Verdict::NoPath);
}

#[test]
fn a_level_is_read_whole_or_not_at_all() {
    let pushes = |text: &str| {
        let solve =
            |level: Level| level.solve(Plan::default()).unwrap().route.unwrap().moves().len();
        read(text.as_bytes()).ok().map(|levels| Vec::from_iter(levels.into_iter().map(solve)))
    };
    let plain = "#####\n#@$.#\n#   #\n# $ #\n# . #\n#####\n";
    for text in [
        plain.replace("#   #", "*   *"),
        plain.replace("#   #", "#3-#").replace('\n', "\r"),
        "\u{feff}; 1\n5#|#@$.#|#3-#|#-$-#|#-.-#|2(2#)#|\nTitle: #1\n\n*****\n".to_owned(),
    ] {
        assert_eq!(pushes(&format!("{text}\n\n{plain}")), Some(vec![2, 2]), "{text}");
    }
    assert_eq!(pushes(&plain.replace("#   #", "# ? #")), None);
}

#[test]
fn a_box_pushed_against_the_wall_is_a_softlock() {
    let rows = ["######", "#    #", "#@$. #", "#    #", "######"];
    let finding = Level::new(&rows.map(String::from)).unwrap().check(Limits::default()).unwrap();
    assert_eq!((finding.soundness.name(), finding.events.len()), ("softlock", 1));
}
