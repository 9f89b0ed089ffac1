//! Boards that a random walk has scrambled.

use benches::Race;
use criterion::Criterion;
use search_core::solver::Strategy;
use search_puzzles::{
    Plan,
    tiles::{Eight, Fifteen, Goal, Solver, Square, Tiles, TwentyFour, Word},
};

use crate::{dice, listed, plan};

const GOAL: Goal = Goal::BlankLast;

pub(crate) fn race(criterion: &mut Criterion) {
    race_one(criterion, Eight::new(GOAL), 1000, 100);
    race_one(criterion, Fifteen::new(GOAL), 1, 20);
    race_one(criterion, Fifteen::new(GOAL), 20, 44);
    race_one(criterion, TwentyFour::new(GOAL), 10, 42);
}

fn race_one<const SIDE: usize, W: Word>(
    criterion: &mut Criterion,
    puzzle: Tiles<W, Square<SIDE>>,
    count: usize,
    moves: usize,
) {
    let mut roll = dice(1);
    let mut scramble = || {
        let (mut last, mut state) = (puzzle.solved(), puzzle.solved());
        for _ in 0..moves {
            let onward: Vec<_> =
                listed::<4, _>(&puzzle, &state).filter(|&next| next != last).collect();
            (last, state) = (state, onward[roll(onward.len())]);
        }
        state
    };
    let starts: Vec<_> = (0..count).map(|_| scramble()).collect();
    let ours = |plan: fn() -> Plan<'static>| -> Vec<_> {
        let solver = Solver::new(GOAL);
        starts.iter().map(|&start| solver.solve(&puzzle.board(start), plan()).cost()).collect()
    };
    let manhattan = puzzle.manhattan();
    let peer = |start| {
        let next = |state: &W| listed::<4, _>(&puzzle, state).map(|next| (next, 1));
        let estimate = |&state: &W| manhattan.distance(state);
        pathfinding::prelude::astar(start, next, estimate, puzzle.is_solved()).map(|(_, cost)| cost)
    };
    Race::new(
        criterion,
        format!("puzzles/tiles {SIDE}x{SIDE}, {count} scrambled by {moves} moves"),
    )
    .ours("default", || ours(Plan::default))
    .ours("idastar manhattan", || ours(|| plan(Strategy::IdaStar, "manhattan")))
    .peer("pathfinding astar", || starts.iter().map(peer).collect());
}
