//! The one A* of the default strategy, which its stages run with different budgets and heuristics.

use std::convert::identity;

use search_core::{BoxedSearch, Query, Reason};

use super::{job::Attempt, pipeline::Pipeline, stages::Stage};
use crate::{
    pruning::{Beam, DominanceTable, Pruned, Reduced},
    space::{MazeGraph, MazeState, Solo, Walkers},
};

/// The fewest expansions of A* between two turns of BFS.
const SMALLEST_SLICE: u64 = 512;

/// How A* runs.
#[derive(Clone, Copy)]
pub(super) enum Mode {
    /// Exactly.
    Plain,
    /// Exactly, with a pause for these stages each time it has spent the round's price.
    Rounds(&'static [Stage]),
    /// Within a beam of this width, for a better incumbent. That proves no lower bound, so it runs
    /// outside the plan and counts as preprocessing.
    Beam(usize),
}

impl Pipeline<'_, '_, '_> {
    /// Runs A* for at most `budget` expansions. It looks only for walks that are shorter than the
    /// incumbent, and starts again whenever a round changes the heuristic.
    pub(super) fn astar(&mut self, budget: usize, mode: Mode) -> Attempt {
        let in_turn = self.solvable.as_ref().is_some_and(|solvable| solvable.can_go_in_turn);
        while !self.job.is_incumbent_optimal() {
            let revision = self.heuristic.borrow().revision();
            let answer = match (Solo::fits(self.maze), in_turn) {
                (true, _) => self.astar_as::<Solo>(identity, budget as u64, mode),
                (false, true) => self.astar_as(Reduced::in_turn, budget as u64, mode),
                (false, false) => self.astar_as::<Reduced>(identity, budget as u64, mode),
            }?;
            let is_same = revision == self.heuristic.borrow().revision();
            if answer.is_some() || is_same && !self.job.is_incumbent_optimal() {
                return Ok(answer);
            }
        }
        Ok(self.job.incumbent.take().map(|(steps, walk)| self.job.plan.found(steps, true, walk)))
    }

    fn astar_as<S: MazeState>(&mut self, begin: fn(S) -> S, budget: u64, mode: Mode) -> Attempt {
        let (graph, resources) = (self.graph(), &self.job.resources);
        let walkers = Walkers::<_, S>::new(&graph).expect("the state was chosen to fit");
        let pruned = Pruned {
            heuristic: self.heuristic,
            dominance: DominanceTable::new(graph.node_count(), resources.new_meter()),
            beam: if let Mode::Beam(width) = mode { Some(Beam::new(width)) } else { None },
        };
        let query = Query::new(&walkers, begin(walkers.start())).goal(|s| walkers.is_goal(s));
        let mut query = query.guided_by(pruned).keep_path(self.job.plan.keep_path);
        if let Some((steps, _)) = self.job.incumbent {
            query = query.max_cost(steps - 1);
        }
        let search = query.limits(resources.limits.clone().max_expansions(budget)).astar().boxed();
        match mode {
            Mode::Plain => self.run_exact(search, budget, &[]),
            Mode::Rounds(round) => self.run_exact(search, budget, round),
            Mode::Beam(_) => self.run_inexact(search),
        }
    }

    /// Advances `search` in slices, between which BFS and the stages of a `round` get their turns.
    fn run_exact<S: MazeState>(
        &mut self,
        mut search: BoxedSearch<S, u32>,
        budget: u64,
        round: &[Stage],
    ) -> Attempt {
        let (revision, mut spent) = (self.heuristic.borrow().revision(), 0);
        // Trees that earlier stages computed are paid for.
        self.heuristic.borrow_mut().take_price(0);
        loop {
            let before = search.progress().stats;
            let slice = (SMALLEST_SLICE + before.expanded / 8).min(budget - before.expanded);
            match self.job.run(self.graph(), &mut search, slice) {
                Ok(None) if before.expanded + slice < budget => {}
                // The limit on cost is the incumbent's, which the lower bound now meets.
                Ok(None) | Err(Reason::Cost) => return Ok(None),
                Err(Reason::Memory) if self.race.drop_if_hashed() => continue,
                ended => return ended,
            }
            let now = search.progress().stats;
            let price = self.heuristic.borrow_mut().take_price(now.generated - before.generated);
            spent += price;
            let mut answer = self.race.keep_up(price, self.graphs, self.job)?;
            if answer.is_none() && !round.is_empty() && spent >= self.round_price() as u64 {
                self.round_budget = now.expanded as usize;
                answer = self.run(round)?;
                self.round += 1;
            }
            let is_outdated = revision != self.heuristic.borrow().revision();
            if answer.is_some() || is_outdated || self.job.is_incumbent_optimal() {
                return Ok(answer);
            }
        }
    }

    fn run_inexact<S: MazeState>(&mut self, mut search: BoxedSearch<S, u32>) -> Attempt {
        let (graph, outcome) = (self.graph(), search.run().expect("no step is negative"));
        drop(search);
        if let Some(steps) = outcome.cost() {
            let walk = outcome.path().map(|path| self.job.walk(graph, steps, path)).transpose()?;
            self.job.incumbent = Some((steps, walk));
        }
        Ok(None)
    }
}
