//! Answering many queries on one map, with the tables that they repay.

use std::cell::Cell;

use search_core::{Dense, Outcome, Query, Searcher};
use thread_local::ThreadLocal;

use super::{
    Leg, Map, Point,
    corners::Corners,
    landmarks::{LANDMARKS, Landmarks},
    map::{Cells, Terrain},
    octile::{Scale, route},
};
use crate::{Algorithm, Answer, Guide, Plan, Unfit, Verdict, investment::Investment, plan::View};

type Route = Answer<Leg, f64>;

type Tables<F> = Searcher<u32, u64, Dense<u32, F>>;

/// Answers queries in two searchers of its own, whose type has no name.
type Worker = Box<dyn FnMut(&Solver, [Point; 2], &mut Plan) -> Route + Send>;

/// Finds shortest ways on one map. The fastest algorithm is A*.
///
/// Under [`Guide::Best`] it starts on the cells. As its queries repay them, it builds the graph of
/// the obstacles' corners, and then distances from landmarks. Keep one solver for many queries.
pub struct Solver {
    map: Map,
    price_of_corners: u64,
    corners: Investment<Corners>,
    landmarks: Investment<Landmarks>,
    /// Each is taken out while in use, so that a watcher may call this solver too.
    workers: ThreadLocal<Cell<Option<Worker>>>,
}

impl Solver {
    /// A solver for `map`. It builds nothing yet.
    pub fn new(map: Map) -> Self {
        Self {
            price_of_corners: Corners::price(&map),
            map,
            corners: Investment::default(),
            landmarks: Investment::default(),
            workers: ThreadLocal::new(),
        }
    }

    /// Its map.
    pub fn map(&self) -> &Map {
        &self.map
    }

    /// A way from `start` to `goal`, and its length: the least, if the plan's algorithm is exact.
    /// There is none from or to a point that is blocked or off the map.
    ///
    /// # Errors
    /// For BFS, since moves differ in length, and for IDA*, since hardly two ways are as long.
    pub fn solve(&self, start: Point, goal: Point, mut plan: Plan) -> Result<Route, Unfit> {
        if let Some(unfit @ (Algorithm::Bfs | Algorithm::IdaStar)) = plan.algorithm {
            return Err(Unfit(unfit));
        }
        let terrain = self.map.terrain(start);
        if terrain == Terrain::Blocked || terrain != self.map.terrain(goal) {
            return Ok(Answer::at_once(Verdict::NoPath));
        }
        let shelf = self.workers.get_or_default();
        let mut worker = shelf.take().unwrap_or_else(|| self.worker());
        let route = worker(self, [start, goal], &mut plan);
        shelf.set(Some(worker));
        Ok(route)
    }

    fn worker(&self) -> Worker {
        // A trip has a state for each corner and two more. The second searcher costs nothing
        // until a bidirectional search needs it.
        let searcher = || Searcher::dense(self.map.open().len() + 2, |&state: &u32| state as usize);
        let (mut searcher, mut backward) = (searcher(), searcher());
        Box::new(move |solver, ends, plan| {
            if plan.guide == Guide::Best && algorithm(plan).is_informed() {
                solver.by_shortcuts(ends, plan, [&mut searcher, &mut backward])
            } else {
                solver.by_cells(ends, plan, [&mut searcher, &mut backward])
            }
        })
    }

    fn by_shortcuts<F: Fn(&u32) -> usize>(
        &self,
        ends: [Point; 2],
        plan: &mut Plan,
        searchers: [&mut Tables<F>; 2],
    ) -> Route {
        let ([start, goal], [searcher, backward], map) = (ends, searchers, &self.map);
        if map.is_clear(start, goal) {
            let (moves, cost) = route(ends.into_iter());
            return Answer::at_once(Verdict::Found { cost, optimal: true, moves });
        }
        let build = |limits: &_| Corners::build(map, limits);
        self.corners.solve(self.price_of_corners, plan, build, |corners, plan| {
            let Some(corners) = corners else {
                return self.by_cells(ends, plan, [searcher, backward]);
            };
            let Some(trip) = &corners.trip(map, start, goal) else {
                return Answer::at_once(Verdict::NoPath);
            };
            // Twice their work, since they only shorten searches.
            let price = (2 * LANDMARKS * corners.len()) as u64;
            let build = |limits: &_| Landmarks::build(corners, limits);
            self.landmarks.solve(price, plan, build, |landmarks, plan| {
                let bound = landmarks.map(|landmarks| landmarks.bound(trip));
                let estimate = |&state: &u32| {
                    let direct = Scale::FINE.cost(trip.point(state).span_to(goal));
                    bound.as_ref().map_or(direct, |bound| direct.max(bound(state)))
                };
                let query = Query::new(trip, trip.start()).goal(|&state| state == trip.goal());
                let query = query.heuristic(estimate).using(&mut *searcher);
                let chart = Chart { map, scale: Scale::FINE, point: |state| trip.point(state) };
                chart.answer(plan.run_best_first(algorithm(plan), query, &chart), "corners")
            })
        })
    }

    fn by_cells<F: Fn(&u32) -> usize>(
        &self,
        [start, goal]: [Point; 2],
        plan: &mut Plan,
        searchers: [&mut Tables<F>; 2],
    ) -> Route {
        let ([searcher, backward], map) = (searchers, &self.map);
        let mut search = |scale: Scale, plan: &mut Plan| {
            let (cells, target) = (Cells { map, scale }, map.cell(goal));
            let chart = Chart { map, scale, point: |cell| map.point(cell) };
            let query = Query::new(cells, map.cell(start)).using(&mut *searcher);
            let is_goal = |&cell: &u32| cell == target;
            let outcome = match algorithm(plan) {
                Algorithm::Dijkstra => plan.run(query.goal(is_goal).dijkstra(), &chart),
                Algorithm::Dfs => plan.run(query.goal(is_goal).dfs(), &chart),
                Algorithm::Bidirectional => {
                    let back = Query::new(cells, target).using(&mut *backward);
                    plan.run(query.bidirectional(back), &chart)
                }
                informed => {
                    let guided = u64::from(plan.guide != Guide::None);
                    let estimate = |&cell: &u32| guided * scale.cost(map.point(cell).span_to(goal));
                    plan.run_best_first(informed, query.goal(is_goal).heuristic(estimate), &chart)
                }
            };
            chart.answer(outcome, "cells")
        };
        let answer = search(Scale::COARSE, plan);
        match answer.verdict {
            Verdict::Found { cost, optimal: true, .. } if !Scale::COARSE.settles(cost) => {
                plan.retry(answer, |plan| search(Scale::FINE, plan))
            }
            _ => answer,
        }
    }
}

fn algorithm(plan: &Plan) -> Algorithm {
    plan.algorithm.unwrap_or(Algorithm::AStar)
}

/// What a space's states and costs mean on the map.
struct Chart<'m, F> {
    map: &'m Map,
    scale: Scale,
    point: F,
}

impl<F: Fn(u32) -> Point> Chart<'_, F> {
    fn answer(&self, outcome: Outcome<u32, u64>, searched: &'static str) -> Route {
        Answer::new(
            outcome,
            searched,
            |path| route(path.iter().map(|&state| (self.point)(state))),
            |bound| self.scale.least_length(bound),
        )
    }
}

impl<F: Fn(u32) -> Point> View<u32, u64> for &Chart<'_, F> {
    fn cost(&self, cost: u64) -> f64 {
        self.scale.least_length(cost)
    }

    fn cell(&self, &state: &u32) -> Option<u32> {
        Some(self.map.cell((self.point)(state)))
    }
}
