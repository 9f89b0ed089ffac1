//! Running the [stages](super::stages) of the default strategy, and the searches that they share.

use std::{cell::OnceCell, convert::identity, time::Duration};

use search_core::{BoxedSearch, Instant, Query, Reason};

use super::{
    Answer,
    job::{Attempt, Job},
    race::Race,
    stages::{GREEDY_WALK, STAGES, Stage},
};
use crate::{
    Maze,
    heuristics::{Builder, MazeHeuristic},
    preprocess::{AnyGraph, contraction::Draft, reachability::Solvable},
    pruning::{Beam, DominanceTable, Pruned, Reduced},
    space::{CellGraph, Contraction, MazeGraph, MazeState, Solo, Team, Walkers},
};

/// How long the greedy walk may take once the deadline has passed.
const GRACE: Duration = Duration::from_millis(20);
/// The fewest expansions of A* between two turns of BFS.
const SMALLEST_SLICE: u64 = 2048;

/// The forms of one maze that searches borrow. Each is made when it is first needed.
pub(super) struct Graphs<'g> {
    pub(super) maze: &'g Maze,
    cells: OnceCell<CellGraph<'g>>,
    pub(super) contraction: OnceCell<Contraction<'g>>,
    pub(super) solo: OnceCell<Option<Walkers<'g, CellGraph<'g>, Solo>>>,
    pub(super) team: OnceCell<Walkers<'g, CellGraph<'g>, Team>>,
}

impl<'g> Graphs<'g> {
    pub(super) fn cells(&self) -> &CellGraph<'g> {
        self.cells.get_or_init(|| CellGraph::new(self.maze))
    }
}

/// What the stages have found out so far.
pub(super) struct Pipeline<'g, 'j, 'p> {
    pub(super) maze: &'g Maze,
    pub(super) graphs: &'g Graphs<'g>,
    pub(super) job: &'g mut Job<'j, 'p>,
    pub(super) race: Race<'g>,
    /// The contraction to be, until it is built.
    pub(super) draft: Option<Draft<'g>>,
    pub(super) may_have_rooms: bool,
    pub(super) solvable: Option<Solvable>,
    /// For states on [`graph`](Self::graph).
    pub(super) heuristic: MazeHeuristic,
    /// The budget of A* in this round of improvement.
    pub(super) round_budget: usize,
    /// The limit that last ended a stage, but not the whole run.
    pub(super) setback: Option<Reason>,
}

/// Solves `maze` by the default strategy.
pub(super) fn solve(maze: &Maze, job: &mut Job) -> Result<Answer, Reason> {
    // The draft and the cell graph each have a byte for every cell.
    job.resources.charge(2 * maze.cell_count())?;
    let (cells, contraction, solo, team) = Default::default();
    let graphs = &Graphs { maze, cells, contraction, solo, team };
    let (race, draft, may_have_rooms, solvable, heuristic, round_budget, setback) =
        Default::default();
    let mut pipeline = Pipeline {
        maze,
        graphs,
        job,
        race,
        draft,
        may_have_rooms,
        solvable,
        heuristic,
        round_budget,
        setback,
    };
    let reason = match pipeline.run(STAGES) {
        Ok(Some(answer)) => return Ok(answer),
        Ok(None) => pipeline.setback.unwrap_or(Reason::Memory),
        Err(reason) => reason,
    };
    pipeline.race = Race::default();
    let deadline = &mut pipeline.job.resources.limits.deadline;
    *deadline = deadline.map(|deadline| deadline.max(Instant::now() + GRACE));
    pipeline.run(&[GREEDY_WALK]).ok().flatten().ok_or(reason)
}

impl<'g> Pipeline<'g, '_, '_> {
    /// Runs those of `stages` that apply, until one has the answer.
    ///
    /// A stage that lacks memory or expansions is passed over: a later one may need less, and even
    /// if none does, their tables guide the greedy walk.
    pub(super) fn run(&mut self, stages: &[Stage]) -> Attempt {
        for stage in stages {
            let is_sound = stage.relies_on.iter().all(|&property| self.maze.has(property));
            if !is_sound || !(stage.applies)(self) {
                continue;
            }
            match self.run_stage(stage) {
                Ok(None) => {}
                Err(reason @ (Reason::Memory | Reason::Expansions)) => self.setback = Some(reason),
                ended => return ended,
            }
        }
        Ok(None)
    }

    fn run_stage(&mut self, stage: &Stage) -> Attempt {
        self.job.resources.check()?;
        if let price @ 1.. = (stage.price)(self)
            && self.setback != Some(Reason::Expansions)
            && let Some(answer) = self.race.keep_up(price as u64, self.graphs, self.job)?
        {
            return Ok(Some(answer));
        }
        self.job.plan.begin_stage(stage.name);
        (stage.run)(self, (stage.budget)(self))
    }

    /// The contraction once it is built, and until then the cells.
    pub(super) fn graph(&self) -> AnyGraph<'g> {
        let contraction = self.graphs.contraction.get();
        contraction.map_or_else(|| AnyGraph::Cells(self.graphs.cells()), AnyGraph::Contracted)
    }

    /// The builder of heuristics, once the maze is known to be solvable.
    pub(super) fn builder(&self) -> Option<Builder<'_>> {
        Some(Builder::new(self.graph(), self.solvable.as_ref()?))
    }

    /// Changes the heuristic by `build`, and notes the lower bound that it then gives.
    pub(super) fn build_heuristic(
        &mut self,
        build: impl FnOnce(&Builder, &mut MazeHeuristic, &mut Job) -> Result<(), Reason>,
    ) -> Attempt {
        if let Some(solvable) = &self.solvable {
            let builder = Builder::new(self.graph(), solvable);
            build(&builder, &mut self.heuristic, self.job)?;
            self.job.plan.raise_lower_bound(builder.at_start(&mut self.heuristic));
        }
        Ok(None)
    }

    /// Runs A* for at most `budget` expansions, or to the end within a `beam`. It looks only for
    /// walks that are shorter than the incumbent.
    pub(super) fn astar(&mut self, budget: usize, beam: Option<Beam>) -> Attempt {
        let in_turn = self.solvable.as_ref().is_some_and(|solvable| solvable.can_go_in_turn);
        match (Solo::fits(self.maze), in_turn) {
            (true, _) => self.astar_as::<Solo>(identity, budget as u64, beam)?,
            (false, true) => self.astar_as(Reduced::in_turn, budget as u64, beam)?,
            (false, false) => self.astar_as::<Reduced>(identity, budget as u64, beam)?,
        }
        .map_or_else(|| Ok(self.proven_incumbent()), |answer| Ok(Some(answer)))
    }

    fn astar_as<S: MazeState>(
        &mut self,
        begin: fn(S) -> S,
        budget: u64,
        beam: Option<Beam>,
    ) -> Attempt {
        let (graph, is_exact) = (self.graph(), beam.is_none());
        let Self { job, race, graphs, heuristic, .. } = self;
        let upper_bound = job.incumbent.as_ref().map(|&(steps, _)| steps);
        if upper_bound.is_some_and(|steps| steps <= job.plan.lower_bound()) {
            return Ok(None);
        }
        let walkers = Walkers::<_, S>::new(&graph).expect("the state was chosen to fit");
        let dominance = DominanceTable::new(graph.node_count(), job.resources.new_meter());
        let successor_price = heuristic.price();
        let query = Query::new(&walkers, begin(walkers.start())).goal(|s| walkers.is_goal(s));
        let mut query = query.guided_by(Pruned { heuristic, dominance, beam });
        if let Some(steps) = upper_bound {
            query = query.max_cost(steps - 1);
        }
        let query = query.keep_path(job.plan.keep_path).limits(job.resources.limits.clone());
        let mut search = query.astar().boxed();
        if !is_exact {
            return offer(graph, search, job);
        }
        let mut generated = 0;
        loop {
            let done = search.progress().stats.expanded;
            let slice = (SMALLEST_SLICE + done / 8).min(budget - done);
            match job.run(graph, &mut search, slice) {
                Ok(None) if done + slice == budget => return Ok(None),
                Ok(None) => {}
                // No walk is shorter than the incumbent, as the lower bound now says.
                Err(Reason::Cost) => return Ok(None),
                Err(Reason::Memory) if race.drop_if_hashed() => {}
                ended => return ended,
            }
            let before = std::mem::replace(&mut generated, search.progress().stats.generated);
            let price = (successor_price * (generated - before) as f64) as u64;
            if let Some(answer) = race.keep_up(price, graphs, job)? {
                return Ok(Some(answer));
            }
        }
    }

    /// The incumbent as the answer, if it meets the lower bound.
    fn proven_incumbent(&mut self) -> Option<Answer> {
        let Job { plan, incumbent, .. } = self.job;
        let (steps, walk) = incumbent.take_if(|(steps, _)| *steps <= plan.lower_bound())?;
        Some(plan.found(steps, true, walk))
    }
}

/// Runs an inexact `search`, and makes its walk the incumbent. It proves no lower bound, so it runs
/// outside the plan and counts as preprocessing.
fn offer<S: MazeState>(graph: AnyGraph, mut search: BoxedSearch<S, u32>, job: &mut Job) -> Attempt {
    let outcome = search.run().expect("no step is negative");
    drop(search);
    if let Some(steps) = outcome.cost() {
        let walk = outcome.path().map(|path| job.walk(graph, steps, path)).transpose()?;
        job.incumbent = Some((steps, walk));
    }
    Ok(None)
}
