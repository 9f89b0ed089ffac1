//! Grid puzzles in the style of Advent of Code, whose states are tuples, structs and arrays.

use benches::closures;
use criterion::Criterion;

use crate::Rng;

const SIDE: usize = 141;
const END: Cell = (SIDE - 1, SIDE - 1);

type Cell = (usize, usize);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Facing {
    East,
    South,
    West,
    North,
}

const FACINGS: [Facing; 4] = [Facing::East, Facing::South, Facing::West, Facing::North];

fn step((x, y): Cell, facing: Facing) -> Option<Cell> {
    let (dx, dy) = [(1, 0), (0, 1), (-1, 0), (0, -1)][facing as usize];
    let (x, y) = (x.wrapping_add_signed(dx), y.wrapping_add_signed(dy));
    (x < SIDE && y < SIDE).then_some((x, y))
}

/// 2022 day 12: a step may climb by one at most.
fn hills(criterion: &mut Criterion, noise: &[[usize; SIDE]]) {
    let height = |(x, y): Cell| (x + y) / 12 + 3 * usize::from(noise[x][y] < 20);
    let next = |&at: &Cell| {
        let around = FACINGS.into_iter().filter_map(|facing| step(at, facing));
        around.filter(|&to| height(to) <= height(at) + 1).collect::<Vec<_>>()
    };
    closures::bfs(criterion, "programs/hills", (0, 0), next, |&at| at == END);
}

/// 2024 day 16: a step costs 1 and a turn 1,000.
fn reindeer(criterion: &mut Criterion, noise: &[[usize; SIDE]]) {
    let next = |&(at, facing): &(Cell, Facing)| {
        let ahead = step(at, facing).filter(|&(x, y)| noise[x][y] >= 25);
        let turns = [1, 3].map(|by| ((at, FACINGS[(facing as usize + by) % 4]), 1000));
        turns.into_iter().chain(ahead.map(|to| ((to, facing), 1)))
    };
    closures::dijkstra(criterion, "programs/reindeer", ((0, 0), Facing::East), next, |state| {
        state.0 == END
    });
}

/// 2022 day 24: the obstacles drift, so a state includes the time.
fn blizzards(criterion: &mut Criterion, noise: &[[usize; SIDE]]) {
    let next = |&(at, time): &(Cell, usize)| {
        let time = (time + 1) % SIDE;
        let is_clear = |&(x, y): &Cell| {
            noise[(x + time) % SIDE][y] >= 35 && noise[x][(y + SIDE - time) % SIDE] < 65
        };
        let around = FACINGS.into_iter().filter_map(|facing| step(at, facing)).chain([at]);
        around
            .filter(|to| *to == (0, 0) || is_clear(to))
            .map(|to| ((to, time), 1))
            .collect::<Vec<_>>()
    };
    let estimate = |&((x, y), _): &(Cell, usize)| (END.0 - x + END.1 - y) as u32;
    closures::astar(criterion, "programs/blizzards", ((0, 0), 0), next, estimate, |state| {
        state.0 == END
    });
}

fn eight_puzzle(criterion: &mut Criterion) {
    let next = |&board: &[u8; 9]| {
        let blank = board.iter().position(|&tile| tile == 0).unwrap();
        let moves = [(blank % 3 > 0, -1), (blank % 3 < 2, 1), (blank > 2, -3), (blank < 6, 3)];
        moves.into_iter().filter(|&(is_legal, _)| is_legal).map(move |(_, by)| {
            let mut moved = board;
            moved.swap(blank, blank.wrapping_add_signed(by));
            moved
        })
    };
    let (start, end) = ([8, 6, 7, 2, 5, 4, 3, 0, 1], [1, 2, 3, 4, 5, 6, 7, 8, 0]);
    closures::bfs(criterion, "programs/eight puzzle, BFS", start, next, |&board| board == end);
    closures::bidirectional(criterion, "programs/eight puzzle, from both ends", [start, end], next);
}

pub(crate) fn race(criterion: &mut Criterion) {
    let mut rng = Rng(24);
    let mut noise: Vec<[usize; SIDE]> =
        (0..SIDE).map(|_| std::array::from_fn(|_| rng.below(100))).collect();
    // The corners are open in every puzzle.
    for corner in [0, SIDE - 3] {
        noise[corner..corner + 3].iter_mut().for_each(|row| row[corner..corner + 3].fill(50));
    }
    hills(criterion, &noise);
    reindeer(criterion, &noise);
    blizzards(criterion, &noise);
    eight_puzzle(criterion);
}
