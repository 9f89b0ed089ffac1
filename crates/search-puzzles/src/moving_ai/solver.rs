//! Answering many queries on one map, with the tables that they repay.

use std::cell::Cell;

use search_core::solver::{Methods, Preprocessing, Strategy, Unfit, View};
use search_core::{BoxedSearch, Dense, Query, Searcher, Verdict};
use thread_local::ThreadLocal;

use super::{
    Leg, Map, Point,
    corners::Corners,
    landmarks::{LANDMARKS, Landmarks},
    map::{Cells, Terrain},
    octile::{Scale, route},
};
use crate::{Answer, Plan, VALID_COSTS};

type Solved = Result<Answer<Leg, f64>, Unfit>;

type Tables<F> = Searcher<u32, u64, Dense<u32, F>>;

/// Answers queries in two searchers of its own, whose type has no name.
type Worker = Box<dyn FnMut(&Solver, [Point; 2], &mut Plan) -> Solved + Send>;

/// Finds shortest ways on one map. The fastest strategy is A*.
///
/// Under the heuristic `best` it starts on the cells. As its queries repay them, it builds the graph
/// of the obstacles' corners, and then distances from landmarks. Keep one solver for many queries.
pub struct Solver {
    map: Map,
    price_of_corners: u64,
    corners: Preprocessing<Corners>,
    landmarks: Preprocessing<Landmarks>,
    /// Each is taken out while in use, so that a callback may call this solver too.
    workers: ThreadLocal<Cell<Option<Worker>>>,
}

impl Solver {
    /// What it offers. Moves differ in length, which rules out BFS, and hardly two ways are as
    /// long, which makes IDA* slow. The heuristic `manhattan` is the octile distance.
    pub const METHODS: Methods = {
        use Strategy::{AStar, Bidirectional, Dfs, Dijkstra, Greedy};
        let heuristics = &["best", "manhattan", "none"];
        Methods { strategies: &[AStar, Dijkstra, Bidirectional, Greedy, Dfs], heuristics }
    };

    /// A solver for `map`. It builds nothing yet.
    pub fn new(map: Map) -> Self {
        let (corners, landmarks, workers) = Default::default();
        Self { price_of_corners: Corners::price(&map), map, corners, landmarks, workers }
    }

    /// Its map.
    pub fn map(&self) -> &Map {
        &self.map
    }

    /// A way from `start` to `goal`, and its length: the least, if the plan's strategy is exact.
    /// There is none from or to a point that is blocked or off the map.
    ///
    /// # Errors
    /// If the plan asks for what is not among the [`METHODS`](Self::METHODS).
    pub fn solve(&self, start: Point, goal: Point, mut plan: Plan) -> Solved {
        let kept = self.workers.get_or_default();
        let mut worker =
            kept.take().filter(|_| !plan.from_scratch).unwrap_or_else(|| self.worker());
        let answer = worker(self, [start, goal], &mut plan);
        kept.set(Some(worker));
        answer
    }

    fn worker(&self) -> Worker {
        // A trip has a state for each corner and two more. The second searcher costs nothing
        // until a bidirectional search needs it.
        let searcher = || Searcher::dense(self.map.open().len() + 2, |&state: &u32| state as usize);
        let (mut searcher, mut backward) = (searcher(), searcher());
        Box::new(move |solver, ends, plan| {
            let method = plan.method(&Self::METHODS)?;
            let [from, to] = ends.map(|end| solver.map.terrain(end));
            if from == Terrain::Blocked || from != to {
                Ok(plan.no_path())
            } else if method.heuristic == Some("best") {
                solver.by_corners(ends, method.strategy, plan, [&mut searcher, &mut backward])
            } else {
                solver.by_cells(ends, method.strategy, plan, [&mut searcher, &mut backward])
            }
        })
    }

    fn by_corners<F: Fn(&u32) -> usize>(
        &self,
        ends: [Point; 2],
        strategy: Strategy,
        plan: &mut Plan,
        [searcher, backward]: [&mut Tables<F>; 2],
    ) -> Solved {
        let ([start, goal], map) = (ends, &self.map);
        if map.is_clear(start, goal) {
            let (legs, length) = route(ends.into_iter());
            return Ok(plan.found(length, true, Some(legs)));
        }
        let build = |limits: &_| Corners::build(map, limits);
        self.corners.solve(self.price_of_corners, plan, build, |corners, plan| {
            let Some(corners) = corners else {
                return self.by_cells(ends, strategy, plan, [searcher, backward]);
            };
            let Some(trip) = &corners.trip(map, start, goal) else { return Ok(plan.no_path()) };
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
                let search = query.heuristic(estimate).using(&mut *searcher).informed(strategy)?;
                let point = &|state| trip.point(state);
                Ok(OnMap { space: "corners", map, scale: Scale::FINE, point }.run(search, plan))
            })
        })
    }

    fn by_cells<F: Fn(&u32) -> usize>(
        &self,
        [start, goal]: [Point; 2],
        strategy: Strategy,
        plan: &mut Plan,
        [searcher, backward]: [&mut Tables<F>; 2],
    ) -> Solved {
        let (map, guided) = (&self.map, u64::from(plan.heuristic != Some("none")));
        let mut search = |scale: Scale| {
            let (cells, target) = (Cells { map, scale }, map.cell(goal));
            let query = Query::new(cells, map.cell(start)).using(&mut *searcher);
            let search = if strategy == Strategy::Bidirectional {
                query.bidirectional(Query::new(cells, target).using(&mut *backward)).boxed()
            } else {
                let estimate =
                    move |&cell: &u32| guided * scale.cost(map.point(cell).span_to(goal));
                query.goal(move |&cell| cell == target).heuristic(estimate).search(strategy)?
            };
            Ok(OnMap { space: "cells", map, scale, point: &|cell| map.point(cell) }
                .run(search, plan))
        };
        let answer = search(Scale::COARSE)?;
        match answer.verdict.solution() {
            Some(found) if found.optimal && !Scale::COARSE.settles(found.cost) => {
                search(Scale::FINE)
            }
            _ => Ok(answer),
        }
    }
}

/// What a space's states and costs mean on the map.
struct OnMap<'m> {
    space: &'static str,
    map: &'m Map,
    scale: Scale,
    point: &'m dyn Fn(u32) -> Point,
}

impl OnMap<'_> {
    /// Runs `search`. The length of a solution is summed from its moves, not from rounded costs.
    fn run(&self, search: BoxedSearch<u32, u64>, plan: &mut Plan) -> Answer<Leg, f64> {
        let mut length = 0.0;
        let mut answer = plan.run(search, self).expect(VALID_COSTS).map_route(|path| {
            let legs;
            (legs, length) = route(path.iter().map(|&state| (self.point)(state)));
            legs
        });
        match &mut answer.verdict {
            Verdict::Found(found) => found.cost = length,
            Verdict::GaveUp(gave_up) => {
                gave_up.best_known.iter_mut().for_each(|best| best.cost = length);
            }
            Verdict::NoPath => {}
        }
        answer
    }
}

impl View<u32, u64> for OnMap<'_> {
    type Cost = f64;

    fn space(&self) -> &'static str {
        self.space
    }

    fn cost(&self, cost: u64) -> f64 {
        self.scale.least_length(cost)
    }

    fn cells(&self, &state: &u32, emit: &mut dyn FnMut(u32)) {
        emit(self.map.cell((self.point)(state)));
    }

    fn describe(&self, &state: &u32) -> Option<String> {
        let Point { x, y } = (self.point)(state);
        Some(format!("x {x}, y {y}"))
    }
}
