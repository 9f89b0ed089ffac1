//! Running the [stages](super::stages) of the default strategy.

use std::{
    cell::{OnceCell, RefCell},
    time::Duration,
};

use search_core::{Instant, Reason};

use super::{
    Answer,
    job::{Attempt, Job},
    race::Race,
    stages::{GREEDY_WALK, STAGES, Stage},
};
use crate::{
    Maze,
    heuristics::{Builder, MazeHeuristic},
    preprocess::{
        AnyGraph, CELLS_AN_EXPANSION, OnWork, contraction::Draft, reachability::Solvable,
    },
    resources::Resources,
    space::{CellGraph, Contraction, Solo, Team, Walkers},
};

/// How long the greedy walk may take once the deadline has passed.
const GRACE: Duration = Duration::from_millis(20);
/// The price of A* before the first round, and its growth from round to round.
const FIRST_ROUND: usize = 1 << 16;
const ROUND_GROWTH: usize = 4;
/// Cut crossings know the detours that doors force, so the stages of a round seldom beat them.
const FIRST_ROUND_IN_TUNNELS: usize = 1 << 20;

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
    /// The number of gates that are doors.
    pub(super) doors: usize,
    pub(super) may_have_rooms: bool,
    pub(super) solvable: Option<Solvable>,
    /// For states on [`graph`](Self::graph). A paused A* shares it with the stages of a round.
    pub(super) heuristic: &'g RefCell<MazeHeuristic>,
    /// The rounds that are over.
    pub(super) round: u32,
    /// The times that a round has made A* start again.
    pub(super) restarts: u32,
    /// The expansions that A* had made when this round began.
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
    let (race, draft, doors, may_have_rooms, solvable, round, restarts, round_budget, setback) =
        Default::default();
    let heuristic = &RefCell::default();
    let mut pipeline = Pipeline {
        maze,
        graphs,
        job,
        race,
        draft,
        doors,
        may_have_rooms,
        solvable,
        heuristic,
        round,
        restarts,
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
    pipeline.run(&[Stage { budget: |_| usize::MAX, ..GREEDY_WALK }]).ok().flatten().ok_or(reason)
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

    /// Runs `build`, and gives BFS its share of the work that goes beyond `price`. Unless BFS then
    /// has the answer, it goes on with `then`.
    pub(super) fn racing<T>(
        &mut self,
        price: usize,
        build: impl FnOnce(Option<Builder>, &mut Resources, OnWork) -> T,
        then: impl FnOnce(&mut Self, T) -> Attempt,
    ) -> Attempt {
        let (mut paid, mut attempt) = (price * CELLS_AN_EXPANSION, Ok(None));
        let limits = self.job.resources.limits.clone();
        let (graph, mut resources) = (self.graph(), Resources::new(limits.clone()));
        let builder = self.solvable.as_ref().map(|solvable| Builder::new(graph, solvable));
        let built = build(builder, &mut resources, &mut |cells| {
            let unpaid = cells.saturating_sub(paid) / CELLS_AN_EXPANSION;
            paid = paid.saturating_sub(cells);
            if unpaid > 0 && matches!(attempt, Ok(None)) {
                attempt = self.race.keep_up(unpaid as u64, self.graphs, self.job);
            }
            if matches!(attempt, Ok(Some(_))) { Err(Reason::Cancelled) } else { limits.check() }
        });
        self.job.resources.note_peak(resources.peak_bytes());
        // What ended BFS without an answer will end the next search too.
        attempt.ok().flatten().map_or_else(|| then(self, built), |answer| Ok(Some(answer)))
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
            let (builder, heuristic) =
                (Builder::new(self.graph(), solvable), &mut self.heuristic.borrow_mut());
            let (revision, had_patterns) = (heuristic.revision(), heuristic.has_patterns());
            build(&builder, heuristic, self.job)?;
            let bound = builder.at_start(heuristic);
            // A search that has got well past the new bound is worth more than a fresh one.
            let is_a_gain = f64::from(bound) >= 0.9 * self.job.plan.lower_bound::<f64>();
            let has_new_states =
                !solvable.can_go_in_turn && had_patterns != heuristic.has_patterns();
            self.restarts +=
                u32::from(revision != heuristic.revision() && is_a_gain || has_new_states);
            self.job.plan.raise_lower_bound(bound);
        }
        Ok(None)
    }

    /// About the price of A* from its start until the next round.
    pub(super) fn round_price(&self) -> usize {
        let key_bound = self.builder().map_or(0, |builder| builder.key_bound_price());
        let knows_order = self.heuristic.borrow().knows_order();
        let first = if knows_order { FIRST_ROUND_IN_TUNNELS } else { FIRST_ROUND };
        first.max(4 * key_bound).saturating_mul(ROUND_GROWTH.saturating_pow(self.round))
    }
}
