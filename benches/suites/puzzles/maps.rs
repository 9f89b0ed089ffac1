//! Queries between random cells of three kinds of map.

use benches::{Race, scramble};
use criterion::Criterion;
use search_core::solver::Strategy;
use search_puzzles::{
    Plan,
    moving_ai::{Map, Point, Solver},
};

use crate::{dice, plan};

const SIDE: usize = 256;
const QUERIES: usize = 300;
/// The peer's costs: whole numbers, which it sorts faster than floats, and exact at this size.
const STRAIGHT: u32 = 80_782;
const DIAGONAL: u32 = 114_243;
const STEPS: [(isize, isize); 8] =
    [(0, -1), (1, 0), (0, 1), (-1, 0), (1, -1), (1, 1), (-1, 1), (-1, -1)];

fn noise(x: usize, y: usize) -> usize {
    scramble((y * SIDE + x) as u64) as usize
}

pub(crate) fn race(criterion: &mut Criterion) {
    race_one(criterion, "rubble", |x, y| noise(x, y).is_multiple_of(5));
    race_one(criterion, "boulders", |x, y| noise(x / 12, y / 12).is_multiple_of(4));
    race_one(criterion, "rooms", |x, y| {
        let door = 1 + noise(x / 16, y / 16) % 15;
        x % 16 == 0 && y % 16 != door || y % 16 == 0 && x % 16 != door
    });
}

fn race_one(criterion: &mut Criterion, name: &str, is_blocked: impl Fn(usize, usize) -> bool) {
    let is_open = |x, y| x < SIDE && y < SIDE && !is_blocked(x, y);
    let mut text = format!("type octile\nheight {SIDE}\nwidth {SIDE}\nmap\n");
    for y in 0..SIDE {
        text.extend((0..SIDE).map(|x| if is_open(x, y) { '.' } else { '@' }).chain(['\n']));
    }
    let map = Map::read(text.as_bytes()).expect("the text is a map");
    let mut roll = dice(3);
    let cells =
        std::iter::repeat_with(|| roll(SIDE * SIDE)).filter(|c| is_open(c % SIDE, c / SIDE));
    let ends: Vec<_> = cells.take(2 * QUERIES).collect();
    let queries = ends.as_chunks().0;

    let rounded = |length: f64| length.round() as u32;
    let ours = |plan: fn() -> Plan<'static>| -> Vec<_> {
        let (solver, point) =
            (Solver::new(map.clone()), |c| Point::new((c % SIDE) as u16, (c / SIDE) as u16));
        let solve = |&[start, goal]: &[usize; 2]| solver.solve(point(start), point(goal), plan());
        queries.iter().map(|ends| solve(ends).unwrap().cost().map(rounded)).collect()
    };

    // The peer gets each cell's open ways ready made, as ours has them.
    let ways_from = |cell: usize| {
        let (x, y) = (cell % SIDE, cell / SIDE);
        let ways = STEPS.iter().enumerate().map(|(way, &(dx, dy))| {
            let (to_x, to_y) = (x.wrapping_add_signed(dx), y.wrapping_add_signed(dy));
            u8::from(is_open(to_x, y) && is_open(x, to_y) && is_open(to_x, to_y)) << way
        });
        ways.sum()
    };
    let ways: Vec<u8> = (0..SIDE * SIDE).map(ways_from).collect();
    let next = |&cell: &usize| {
        let mut open = ways[cell];
        std::iter::from_fn(move || {
            let way = open.trailing_zeros() as usize;
            let (dx, dy) = STEPS.get(way)?;
            open &= open - 1;
            let cost = if way < 4 { STRAIGHT } else { DIAGONAL };
            Some((cell.wrapping_add_signed(dy * SIDE as isize + dx), cost))
        })
    };
    let peer = |&[start, goal]: &[usize; 2]| {
        let octile = |&cell: &usize| {
            let (x, y) = ((cell % SIDE).abs_diff(goal % SIDE), (cell / SIDE).abs_diff(goal / SIDE));
            x.abs_diff(y) as u32 * STRAIGHT + x.min(y) as u32 * DIAGONAL
        };
        let (_, cost) = pathfinding::prelude::astar(&start, next, octile, |&cell| cell == goal)?;
        Some(rounded(f64::from(cost) / f64::from(STRAIGHT)))
    };
    Race::new(criterion, format!("puzzles/map of {name}, {QUERIES} queries"))
        .ours("default", || ours(Plan::default))
        .ours("astar on cells", || ours(|| plan(Strategy::AStar, "manhattan")))
        .peer("pathfinding astar", || queries.iter().map(peer).collect());
}
