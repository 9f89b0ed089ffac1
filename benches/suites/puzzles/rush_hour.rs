//! Crowded boards that take ten moves or more.

use benches::Race;
use criterion::Criterion;
use search_core::solver::Strategy;
use search_puzzles::{
    Plan,
    rush_hour::{RushHour, Solver},
};

use crate::{dice, listed, plan};

const BOARDS: usize = 40;

fn random_board(roll: &mut impl FnMut(usize) -> usize) -> RushHour {
    let mut cells = ['.'; 36];
    cells[12..14].fill('A');
    // Other notations give the red car one of these letters.
    for letter in ('B'..='Z').filter(|letter| !['R', 'X'].contains(letter)) {
        let (length, lane, across) = (2 + roll(4) / 3, roll(6), roll(2) == 0);
        let first = roll(7 - length);
        let own =
            (first..first + length).map(|at| if across { lane * 6 + at } else { at * 6 + lane });
        if own.clone().all(|cell| cells[cell] == '.') && !(across && lane == 2) {
            own.for_each(|cell| cells[cell] = letter);
        }
    }
    String::from_iter(cells).parse().expect("the vehicles are straight")
}

pub(crate) fn race(criterion: &mut Criterion) {
    let (mut roll, sieve) = (dice(2), Solver::default());
    let boards: Vec<_> = std::iter::repeat_with(|| random_board(&mut roll))
        .filter(|board| sieve.solve(board, Plan::default()).unwrap().cost() >= Some(10))
        .take(BOARDS)
        .collect();
    let ours = |plan: fn() -> Plan<'static>| -> Vec<_> {
        let solver = Solver::default();
        boards.iter().map(|board| solver.solve(board, plan()).unwrap().cost()).collect()
    };
    let peer = |board: &RushHour| {
        let next = |state: &u64| listed::<32, _>(board, state);
        let path = pathfinding::prelude::bfs(&board.start(), next, board.is_solved());
        path.map(|path| path.len() as u32 - 1)
    };
    Race::new(criterion, format!("puzzles/rush hour, {BOARDS} boards"))
        .ours("default", || ours(Plan::default))
        .ours("astar", || ours(|| plan(Strategy::AStar, "best")))
        .peer("pathfinding bfs", || boards.iter().map(peer).collect());
}
