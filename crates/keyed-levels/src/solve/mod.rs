//! The least cost of a level.
//!
//! A level with none of the rules that mazes lack goes to the maze solver. For any other, the
//! informed strategies search the [contracted](contraction) level, and the blind ones its plain
//! states, so that their counts can be compared.

mod contraction;
mod maze;

use contraction::Contraction;
use keyed_maze::Solver;
use search_core::{
    Query, Reason, StateSpace,
    solver::{Method, Methods, Plan, SolveError, Strategy, View},
};

use crate::{
    Level, Place, State, Steps, Walk, narrate,
    space::{AnySpace, Estimate},
};

/// What solving a level finds out.
pub type Answer = search_core::solver::Answer<Walk, u64>;

/// The strategies and heuristics that [`solve()`] offers for `level`. BFS needs unit costs.
pub fn methods(level: &Level) -> Methods {
    use Strategy::{AStar, Bfs, Dfs, Dijkstra, Greedy};
    let heuristics = &["best", "none"];
    match level.has_unit_costs() {
        _ if maze::is_maze(level) => keyed_maze::METHODS,
        true => Methods { strategies: &[AStar, Bfs, Dijkstra, Greedy, Dfs], heuristics },
        false => Methods { strategies: &[AStar, Dijkstra, Greedy, Dfs], heuristics },
    }
}

/// Finds a cheapest walk to the goal, or whichever walk an inexact strategy finds.
///
/// # Errors
/// If the plan's method is not among the level's [`methods`].
pub fn solve(level: &Level, mut plan: Plan) -> Result<Answer, SolveError> {
    if let Some(maze) = maze::to_maze(level) {
        let answer = Solver::with_plan(plan)?.solve(&maze);
        return Ok(answer.map_cost(u64::from).map_route(|walk| maze::to_walk(level, &walk)));
    }
    let method = plan.method(&methods(level))?;
    let Some(start) = level.start() else { return Ok(plan.no_path()) };
    if method.strategy.is_informed() {
        let answer = solve_contracted(level, start, method, &mut plan);
        return Ok(answer.unwrap_or_else(|reason| plan.gave_up(reason)));
    }
    let (mut is_goal, view) = (|state: &State| level.is_goal(state), Places(level, None));
    let answer = if method.strategy == Strategy::Bfs {
        let query = Query::new(Steps(level), start).goal(is_goal).keep_path(plan.keep_path);
        plan.run(query.bfs().boxed(), &view)?
    } else {
        let space = AnySpace {
            successors: &|state, emit| level.successors(state, |_, next, cost| emit(next, cost)),
            estimate: None,
        };
        plan.run(space.search(start, &mut is_goal, method.strategy, plan.keep_path), &view)?
    };
    Ok(answer.map_route(|path| Walk { start: level.start, moves: path.moves(level) }))
}

fn solve_contracted(
    level: &Level,
    start: State,
    method: Method,
    plan: &mut Plan,
) -> Result<Answer, Reason> {
    let limits = plan.preprocessing_limits();
    let stops = Contraction::new(level, &limits)?;
    let start = State { place: stops.start(), ..start };
    let (mut is_goal, estimate) =
        (|state: &State| stops.is_goal(state), |state: &State| stops.estimate(state));
    let space = AnySpace {
        successors: &|state, emit| stops.successors(state, |_, next, cost| emit(next, cost)),
        estimate: (method.heuristic != Some("none")).then_some(Estimate(&estimate)),
    };
    let search = space.search(start, &mut is_goal, method.strategy, plan.keep_path);
    let answer =
        plan.run(search, &Places(level, Some(&stops))).expect("a level's costs are unsigned");
    let walk = answer.route.as_ref().map(|path| stops.retrace(path, &limits)).transpose()?;
    let mut answer = answer.map_route(|_| Walk { start: level.start, moves: Vec::new() });
    answer.route = walk;
    Ok(answer)
}

/// A level, and its contraction if the states have stops for places.
struct Places<'a>(&'a Level, Option<&'a Contraction<'a>>);

impl Places<'_> {
    fn of(&self, state: &State) -> Place {
        self.1.map_or(state.place, |stops| stops.place(state.place))
    }
}

impl<C: Into<u64>> View<State, C> for Places<'_> {
    type Cost = u64;

    fn space(&self) -> &'static str {
        if self.1.is_some() { "contracted" } else { "states" }
    }

    fn cost(&self, cost: C) -> u64 {
        cost.into()
    }

    fn cells(&self, state: &State, emit: &mut dyn FnMut(u32)) {
        emit(self.of(state));
    }

    fn describe(&self, state: &State) -> Option<String> {
        Some(narrate::situation(self.0, self.of(state), &state.facts))
    }
}
