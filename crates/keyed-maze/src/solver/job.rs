//! Running the searches of one maze, and turning their paths into walks.

use search_core::{
    BoxedSearch, Path, Reason,
    solver::{self, Plan, View},
};

use super::{Answer, Walk};
use crate::{
    preprocess::AnyGraph,
    resources::Resources,
    space::{MazeGraph, MazeState},
};

/// An answer, or `None` if a budget ran out first. An error is one of the plan's own limits.
pub(crate) type Attempt = Result<Option<Answer>, Reason>;

/// A plan, with the tables and the best known walk of the maze in hand.
pub(crate) struct Job<'j, 'p> {
    pub(super) plan: &'j mut Plan<'p>,
    pub(super) resources: Resources,
    /// The steps of the shortest walk that is known, and that walk if the plan keeps it.
    pub(crate) incumbent: Option<(u32, Option<Walk>)>,
}

impl<'j, 'p> Job<'j, 'p> {
    pub(crate) fn new(plan: &'j mut Plan<'p>) -> Self {
        Self { resources: Resources::new(plan.preprocessing_limits()), plan, incumbent: None }
    }

    /// Makes the walk along `path` the incumbent, if it is shorter.
    pub(super) fn offer<S: MazeState>(
        &mut self,
        graph: AnyGraph,
        path: &[S],
    ) -> Result<(), Reason> {
        let leg = |[before, after]: &[S; 2]| {
            let mut least = u32::MAX;
            for walker in after.walkers().filter(|&w| before.node(w) != after.node(w)) {
                graph.passages(before.node(walker), before.keys(), |to, length| {
                    least = if to == after.node(walker) { least.min(length) } else { least };
                });
            }
            least
        };
        let steps = path.array_windows().map(leg).fold(0, u32::saturating_add);
        if steps < self.incumbent.as_ref().map_or(u32::MAX, |best| best.0) {
            let walk = self.plan.keep_path.then(|| self.walk(graph, steps, path)).transpose()?;
            self.incumbent = Some((steps, walk));
        }
        Ok(())
    }

    /// Whether the incumbent meets the lower bound.
    pub(super) fn is_incumbent_optimal(&self) -> bool {
        self.incumbent.as_ref().is_some_and(|&(steps, _)| steps <= self.plan.lower_bound())
    }

    /// Advances `search`, whose states stand on `graph`, by at most `budget` expansions.
    pub(super) fn run<S: MazeState>(
        &mut self,
        graph: AnyGraph,
        search: &mut BoxedSearch<S, u32>,
        budget: u64,
    ) -> Attempt {
        self.advance(graph, search, budget).map(|answer| self.retrace(graph, answer)).transpose()
    }

    /// The same, with the search's own path.
    pub(super) fn advance<S: MazeState>(
        &mut self,
        graph: AnyGraph,
        search: &mut BoxedSearch<S, u32>,
        budget: u64,
    ) -> Option<solver::Answer<Vec<S>>> {
        let answer = self.plan.within(budget, |plan| plan.resume(search, &graph));
        answer.map(|answer| answer.expect("no step is negative").map_route(Path::into_states))
    }

    /// Turns a search's path into a walk, and its giving up into an error.
    pub(super) fn retrace<S: MazeState>(
        &mut self,
        graph: AnyGraph,
        answer: solver::Answer<Vec<S>>,
    ) -> Result<Answer, Reason> {
        answer.gave_up().map_or(Ok(()), Err)?;
        let found = answer.cost().zip(answer.route.as_ref());
        let walk = found.map(|(steps, path)| self.walk(graph, steps, path)).transpose()?;
        Ok(answer.map_route(|_| walk.expect("each path has its walk")))
    }

    /// The walk of `steps` along `path`, if there is memory for it.
    fn walk<S: MazeState>(
        &mut self,
        graph: AnyGraph,
        steps: u32,
        path: &[S],
    ) -> Result<Walk, Reason> {
        self.resources.charge(steps as usize * Walk::BYTES_A_STEP)?;
        Walk::retrace(&graph, path)
    }

    pub(super) fn answer(self, result: Result<Answer, Reason>) -> Answer {
        let mut answer = result.unwrap_or_else(|reason| self.plan.gave_up(reason));
        answer.stats.peak_bytes += self.resources.peak_bytes();
        match self.incumbent {
            Some((steps, walk)) => answer.with_known_solution(steps, walk),
            None => answer,
        }
    }
}

impl<S: MazeState> View<S, u32> for AnyGraph<'_> {
    type Cost = u32;

    fn space(&self) -> &'static str {
        match self {
            Self::Cells(_) => "cells",
            Self::Contracted(_) => "contracted",
        }
    }

    fn cost(&self, steps: u32) -> u32 {
        steps
    }

    fn cells(&self, state: &S, emit: &mut dyn FnMut(u32)) {
        state.nodes().for_each(|node| emit(self.cell(node).0));
    }

    fn describe(&self, state: &S) -> Option<String> {
        let maze = self.maze();
        let places =
            Vec::from_iter(state.nodes().map(|it| maze.position(self.cell(it)).to_string()));
        let mut held = Vec::from_iter(state.keys().iter().map(|slot| maze.label(slot)));
        held.sort_unstable();
        let held = Vec::from_iter(held.into_iter().map(|label| maze.key_name(label))).join(",");
        Some(places.join(" ") + if held.is_empty() { "" } else { " with " } + &held)
    }
}
