//! Rush Hour, in the format `rush-hour`.

use std::iter;
use std::sync::Arc;

use puzzle_io::draw::{Board, Boards};
use search_cluster::Agreed;
use search_core::solver::Plan;
use search_core::{Query, Reason, StateSpace};
use search_puzzles::rush_hour::{self, RushHour, Slide, Solver};

use crate::{Answer, Case, Census, Failure, Format, Moves, Route};

/// Rush Hour boards.
pub static RUSH_HOUR: Format = Format {
    methods: Solver::METHODS,
    ..Format::new(
        "rush-hour",
        "Rush Hour: 36 cells a line, with X or else A the red car, o or . empty and x a wall",
        |source| {
            let solver = Arc::new(Solver::default());
            let jam = move |board| Jam { board, solver: Arc::clone(&solver) };
            Ok(crate::cases(rush_hour::read(source.text).map(move |board| board.map(&jam))))
        },
    )
};

struct Jam {
    board: RushHour,
    solver: Arc<Solver>,
}

impl Jam {
    fn picture(&self, state: u64) -> Board {
        let drawing = self.board.draw(state);
        let name = |cell| match cell {
            '.' => String::new(),
            'x' => "#".to_owned(),
            letter => String::from(letter),
        };
        let cells = drawing.lines().flat_map(str::chars).map(name).collect();
        let red = Some(if self.board.red_car() == 'X' { "X" } else { "A" });
        Board { columns: drawing.lines().count(), cells, red }
    }
}

impl Case for Jam {
    fn solve(&self, plan: Plan) -> Result<Answer, Failure> {
        Ok(crate::erase(self.solver.solve(&self.board, plan)?))
    }

    fn goal(&self) -> String {
        format!("slide the red car, {}, to the right edge", self.board.red_car())
    }

    fn explore(&self, census: Census) -> Option<Result<(), Reason>> {
        Some(census.count(&self.board, self.board.start(), Moves::Reversible))
    }

    fn fingerprint(&self) -> Option<u64> {
        Some(crate::fingerprint(&self.board))
    }

    fn solve_in_cluster(&self, plan: Plan, peers: Agreed) -> Result<Answer, Failure> {
        let board = &self.board;
        let query = Query::new(board, board.start()).goal(board.is_solved());
        let query = query.heuristic(Solver::heuristic(board, plan.heuristic));
        let answer = crate::across(plan, peers, query, ("boards", Moves::Reversible));
        Ok(crate::erase(answer.map_route(|path| path.moves(board))))
    }

    fn boards(&self, route: Option<&dyn Route>) -> Vec<Board> {
        let (start, slides) = (self.board.start(), route.and_then(<dyn Route>::get::<Vec<Slide>>));
        let play = |state: &mut u64, slide: &Slide| {
            self.board.successors(&{ *state }, |possible, next, _| {
                if possible == *slide {
                    *state = next;
                }
            });
            Some(*state)
        };
        let states = iter::once(start).chain(slides.into_iter().flatten().scan(start, play));
        states.take(1 + Boards::MOST).map(|state| self.picture(state)).collect()
    }
}
