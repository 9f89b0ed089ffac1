//! Rush Hour, in the format `rush-hour`.

use std::sync::Arc;

use search_core::{Query, Reason, StateSpace};
use search_puzzles::rush_hour::{self, RushHour, Slide, Solver};

use super::classic;
use crate::answer::{Answer, Board};
use crate::breadth::{self, Breadth, Census, Moves};
use crate::puzzle::{Case, Puzzle, Run};
use crate::strategy::{Algorithm, Heuristic, Strategy};

pub(super) static RUSH_HOUR: Puzzle = Puzzle {
    format: "rush-hour",
    about: "Rush Hour: 36 cells a line, with X or else A the red car, o or . empty and x a wall",
    extension: None,
    goals: &[],
    has_legend: false,
    algorithms: {
        use Algorithm::{Astar, Bfs, Dfs, Dijkstra, Greedy};
        &[Bfs, Astar, Dijkstra, Greedy, Dfs]
    },
    heuristics: &[Heuristic::Best, Heuristic::Manhattan, Heuristic::None],
    read: |source, _| {
        let solver = Arc::new(Solver::default());
        Ok(Box::new(rush_hour::read(source.text).map(move |board| {
            Ok(Box::new(Jam { board: board?, solver: Arc::clone(&solver) }) as _)
        })))
    },
};

struct Jam {
    board: RushHour,
    solver: Arc<Solver>,
}

impl Jam {
    /// Plays moves from the start, and gives the board after each.
    fn player(&self) -> impl FnMut(&Slide) -> Option<Board> {
        let mut state = self.board.start();
        move |slide| {
            self.board.successors(&{ state }, |possible, next, _| {
                if possible == *slide {
                    state = next;
                }
            });
            Some(self.picture(state))
        }
    }

    fn picture(&self, state: u64) -> Board {
        let drawing = self.board.draw(state);
        let name = |cell| match cell {
            '.' => String::new(),
            'x' => "#".to_owned(),
            letter => String::from(letter),
        };
        let cells = drawing.lines().flat_map(str::chars).map(name).collect();
        Board {
            columns: drawing.lines().count(),
            cells,
            red: Some(if self.board.red_car() == 'X' { "X" } else { "A" }),
        }
    }
}

impl Case for Jam {
    fn solve(&self, strategy: Strategy, run: &mut Run) -> Answer {
        let board = &self.board;
        // No board has enough states to repay threads, so only a cluster searches by layers.
        if run.peers.is_some() {
            let query = Query::new(board, board.start()).goal(board.is_solved());
            return Answer::new(run.bfs(query, Moves::Reversible), "boards", |path| {
                classic::steps(run.keep, &path.moves(board), self.player())
            });
        }
        let answer = classic::with_plan(strategy, run, classic::count, |plan| {
            self.solver.solve(board, plan)
        });
        classic::erase(
            answer.expect("only algorithms that fit are offered"),
            run.keep,
            self.player(),
        )
    }

    fn goal(&self) -> String {
        format!("slide the red car, {}, to the right edge", self.board.red_car())
    }

    fn breadth(&self) -> Option<&dyn Breadth> {
        Some(self)
    }

    fn board(&self) -> Option<Board> {
        Some(self.picture(self.board.start()))
    }
}

impl Breadth for Jam {
    fn fingerprint(&self) -> u64 {
        breadth::fingerprint(&self.board)
    }

    fn explore(&self, census: Census) -> Result<(), Reason> {
        census.count(&self.board, self.board.start(), Moves::Reversible)
    }
}
