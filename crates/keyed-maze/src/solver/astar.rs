//! The one A* of the default strategy, which its stages run with different budgets and heuristics.

use search_core::{BoxedSearch, Meter, Query, Reason, StateSpace};

use super::{job::Attempt, pipeline::Pipeline, stages::Stage};
use crate::{
    KeySet,
    preprocess::AnyGraph,
    pruning::{Beam, DominanceTable, Pruned, Reduced, Robots},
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

/// A space that the default strategy searches.
trait Space: StateSpace<State: MazeState, Cost = u32> {
    /// Pays for the memory that the space itself has grown by.
    fn pay(&self, _meter: &mut Meter) -> Result<(), Reason> {
        Ok(())
    }

    /// The states of a walk that makes the moves of `path`.
    fn in_order(&self, path: Vec<Self::State>) -> Vec<Self::State> {
        path
    }
}

impl Space for Walkers<'_, AnyGraph<'_>, Solo> {}

impl Space for Robots<'_> {
    fn pay(&self, meter: &mut Meter) -> Result<(), Reason> {
        self.pay(meter)
    }

    fn in_order(&self, path: Vec<Reduced>) -> Vec<Reduced> {
        self.interleave(path)
    }
}

impl Pipeline<'_, '_, '_> {
    /// Runs A* for at most `budget` expansions. It looks only for walks that are shorter than the
    /// incumbent, and starts again whenever a round asks for that.
    pub(super) fn astar(&mut self, budget: usize, mode: Mode) -> Attempt {
        while !self.job.is_incumbent_optimal() {
            let (restarts, graph) = (self.restarts, self.graph());
            let answer = match Walkers::<_, Solo>::new(&graph) {
                Some(solo) => self.astar_in(&solo, &solo, solo.start(), true, budget as u64, mode),
                None => self.astar_for_robots(budget as u64, mode),
            }?;
            if answer.is_some() || restarts == self.restarts && !self.job.is_incumbent_optimal() {
                return Ok(answer);
            }
        }
        Ok(self.job.incumbent.take().map(|(steps, walk)| self.job.plan.found(steps, true, walk)))
    }

    fn astar_for_robots(&mut self, budget: u64, mode: Mode) -> Attempt {
        // Borrowing can lead to a dead end, and the greedy walk must not fail.
        let may_borrow = self.heuristic.borrow().has_patterns() && !matches!(mode, Mode::Beam(1));
        let (in_turn, lent) = match &self.solvable {
            Some(solvable) if solvable.can_go_in_turn => (true, KeySet::EMPTY),
            Some(solvable) if may_borrow => (true, solvable.door_keys()),
            _ => (false, KeySet::EMPTY),
        };
        let graph = self.graph();
        let walkers = Walkers::<_, Reduced>::new(&graph).expect("a team fits any maze");
        let start = if in_turn { walkers.start().in_turn() } else { walkers.start() };
        // Dominance does not compare debts.
        self.astar_in(&Robots::new(&walkers, lent), &walkers, start, lent.is_empty(), budget, mode)
    }

    fn astar_in<P: Space>(
        &mut self,
        space: &P,
        walkers: &Walkers<AnyGraph, P::State>,
        start: P::State,
        has_dominance: bool,
        budget: u64,
        mode: Mode,
    ) -> Attempt {
        let (nodes, resources) = (walkers.graph().node_count(), &self.job.resources);
        let pruned = Pruned {
            heuristic: self.heuristic,
            dominance: has_dominance.then(|| DominanceTable::new(nodes, resources.new_meter())),
            beam: if let Mode::Beam(width) = mode { Some(Beam::new(width)) } else { None },
        };
        let query = Query::new(space, start).goal(|state| walkers.is_goal(state));
        let mut query = query.guided_by(pruned).keep_path(self.job.plan.keep_path);
        if let Some((steps, _)) = self.job.incumbent {
            query = query.max_cost(steps - 1);
        }
        let search = query.limits(resources.limits.clone().max_expansions(budget)).astar().boxed();
        match mode {
            Mode::Plain => self.run_exact(space, search, budget, &[]),
            Mode::Rounds(round) => self.run_exact(space, search, budget, round),
            Mode::Beam(_) => self.run_inexact(space, search),
        }
    }

    /// Advances `search` in slices, between which BFS and the stages of a `round` get their turns.
    fn run_exact<P: Space>(
        &mut self,
        space: &P,
        mut search: BoxedSearch<P::State, u32>,
        budget: u64,
        round: &[Stage],
    ) -> Attempt {
        let (restarts, mut spent, mut meter) = (self.restarts, 0, self.job.resources.new_meter());
        // Trees that earlier stages computed are paid for.
        self.heuristic.borrow_mut().take_price(0);
        loop {
            let before = search.progress().stats;
            let slice = (SMALLEST_SLICE + before.expanded / 8).min(budget - before.expanded);
            let (graph, job) = (self.graph(), &mut *self.job);
            let attempt = space.pay(&mut meter).and_then(|()| {
                let ended = job.advance(graph, &mut search, slice);
                ended
                    .map(|it| job.retrace(graph, it.map_route(|path| space.in_order(path))))
                    .transpose()
            });
            match attempt {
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
            let is_outdated = restarts != self.restarts;
            if answer.is_some() || is_outdated || self.job.is_incumbent_optimal() {
                return Ok(answer);
            }
        }
    }

    fn run_inexact<P: Space>(
        &mut self,
        space: &P,
        mut search: BoxedSearch<P::State, u32>,
    ) -> Attempt {
        let (graph, outcome) = (self.graph(), search.run().expect("no step is negative"));
        drop(search);
        match (outcome.path(), outcome.cost()) {
            (Some(path), _) => self.job.offer(graph, &space.in_order(path.to_vec()))?,
            (None, Some(steps)) => self.job.incumbent = Some((steps, None)),
            (None, None) => {}
        }
        Ok(None)
    }
}
