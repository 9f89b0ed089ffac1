//! Lower bounds on the steps that remain. Each solves an easier maze, in which doors stand open.

mod cuts;
mod key_order;
mod lines;
mod manhattan;
mod subsets;
mod tour;

use cuts::Cuts;
use key_order::KeyOrder;
use manhattan::Manhattan;
use search_core::{Heuristic, Reason, StateSpace, StepCost};
use subsets::Subsets;
use tour::Tour;

use super::{
    job::Job,
    locks::Locks,
    space::{Spot, Stance},
    survey::{FAR, Survey},
};
use crate::{Goal, KeySet, Maze, Slot};

/// Some keys of one kind, and how far each spot is from the nearest of them.
struct Landmark {
    slot: Slot,
    spots: Vec<Spot>,
    distances: Vec<u32>,
}

impl Landmark {
    /// The least of `distances` at these keys.
    fn nearest(&self, distances: &[u32]) -> u32 {
        self.spots.iter().map(|spot| distances[spot.index()]).min().unwrap_or(FAR)
    }
}

/// A solvable maze on some terrain, with the means to measure it.
pub(super) struct Surveyor<'s, T> {
    pub(super) terrain: &'s T,
    locks: &'s Locks,
    /// The keys that can be had. A door of any other is a wall.
    obtainable: KeySet,
}

/// The strongest bound that was worth preparing. The default is zero everywhere.
#[derive(Default)]
pub(super) struct Bounds {
    /// The distance of each spot from an exit. Empty if the goal is to collect keys.
    to_exit: Vec<u32>,
    errands: Errands,
}

/// What is known of the keys that are still to be fetched.
#[derive(Default)]
enum Errands {
    #[default]
    Nothing,
    Manhattan(Manhattan),
    Subsets(Subsets),
    /// The shares of walkers who can never meet, which add up.
    Shares(Vec<Share>),
}

enum Share {
    Cuts(Cuts),
    Tour(Box<Tour>),
}

impl<'s, T: Survey> Surveyor<'s, T> {
    /// `None` says that the maze has no solution.
    pub(super) fn new(terrain: &'s T, locks: &'s Locks) -> Option<Self> {
        let reach = locks.taking_all();
        (reach.goal() != 0).then(|| Self { terrain, locks, obtainable: reach.held() })
    }

    /// The same maze on another terrain.
    pub(super) fn on<'t, U>(&self, terrain: &'t U) -> Surveyor<'t, U>
    where
        's: 't,
    {
        Surveyor { terrain, locks: self.locks, obtainable: self.obtainable }
    }

    /// The distance to an exit, for one flood.
    pub(super) fn quick_bounds(&self, job: &mut Job) -> Result<Bounds, Reason> {
        let maze = self.terrain.maze();
        let exits: Vec<_> = maze.exits().iter().map(|&exit| self.terrain.spot(exit)).collect();
        let to_exit = match maze.goal() {
            Goal::Exit => self.distances(&exits, job)?,
            Goal::Keys => Vec::new(),
        };
        Ok(Bounds { to_exit, errands: Errands::Nothing })
    }

    /// Adds what the keys tell, for about one flood each.
    pub(super) fn strengthen(&self, bounds: &mut Bounds, job: &mut Job) -> Result<(), Reason> {
        let maze = self.terrain.maze();
        let walkers = maze.starts().len();
        let leaving_each = self.locks.leaving_each();
        let mandatory = KeySet(!leaving_each.goal()) & self.obtainable;
        let each_walker = self.locks.each_walker(self.obtainable);
        let order = KeyOrder::new(maze, &leaving_each, mandatory);
        let mut fetchers = [0; Slot::LIMIT];
        for (number, key) in maze.keys().iter().enumerate() {
            fetchers[key.slot.index()] |= each_walker.key(number);
        }

        // A crew is the walkers who can get to each other. Its first walker stands for it.
        let crews = (0..walkers).map(|walker| (walker, each_walker.start(walker)));
        let mut shares = Vec::new();
        for (walker, crew) in
            crews.filter(|&(walker, crew)| crew.trailing_zeros() as usize == walker)
        {
            let kinds: KeySet = mandatory.iter().filter(|s| fetchers[s.index()] == crew).collect();
            if crew.is_power_of_two()
                && let Some(cuts) = Cuts::new(self, walker, kinds, &order)
            {
                shares.push(Share::Cuts(cuts));
            } else if walkers == 1
                && let Some(subsets) = Subsets::new(self, &bounds.to_exit, job)?
            {
                bounds.errands = Errands::Subsets(subsets);
                return Ok(());
            } else if !kinds.is_empty() {
                let landmarks =
                    kinds.iter().map(|slot| self.landmark(slot, self.copies(slot), job));
                let landmarks = landmarks.collect::<Result<_, _>>()?;
                let has_one_exit = maze.goal() == Goal::Exit && maze.exits().len() == 1;
                let never_last = order.before_any(kinds);
                let tour =
                    Tour::new(landmarks, crew, &bounds.to_exit, never_last, has_one_exit, job);
                shares.push(Share::Tour(Box::new(tour)));
            }
        }
        bounds.errands = Errands::Shares(shares);
        Ok(())
    }

    fn copies(&self, slot: Slot) -> Vec<Spot> {
        let keys = self.terrain.maze().keys().iter().filter(|key| key.slot == slot);
        keys.map(|key| self.terrain.spot(key.cell)).collect()
    }

    fn landmark(&self, slot: Slot, spots: Vec<Spot>, job: &mut Job) -> Result<Landmark, Reason> {
        Ok(Landmark { slot, distances: self.distances(&spots, job)?, spots })
    }

    fn distances(&self, sources: &[Spot], job: &mut Job) -> Result<Vec<u32>, Reason> {
        job.meter.charge(self.terrain.spot_count() * size_of::<u32>())?;
        self.terrain.distances(sources.iter().copied(), self.obtainable, &job.flood_limits())
    }
}

impl Bounds {
    /// The bound that sees no walls, for states whose spots are cells.
    pub(super) fn manhattan(maze: &Maze) -> Self {
        Self { to_exit: Vec::new(), errands: Errands::Manhattan(Manhattan::new(maze)) }
    }

    /// No walk from `state` to the goal has fewer steps. `None` says that there is no such walk.
    #[inline]
    pub(super) fn estimate(&mut self, state: &impl Stance) -> Option<u32> {
        let to_exit = self.to_exit.get(state.spot(0).index()).copied().unwrap_or(0);
        let errands = match &mut self.errands {
            Errands::Nothing => 0,
            Errands::Manhattan(manhattan) => manhattan.estimate(state),
            Errands::Subsets(subsets) => subsets.estimate(state.spot(0), state.keys(), to_exit),
            Errands::Shares(shares) => shares.iter_mut().fold(0, |sum: u32, share| {
                sum.saturating_add(match share {
                    Share::Cuts(cuts) => cuts.estimate(state),
                    Share::Tour(tour) => tour.estimate(state, to_exit),
                })
            }),
        };
        (to_exit < FAR).then_some(to_exit.max(errands))
    }
}

impl<P> Heuristic<P> for Bounds
where
    P: StateSpace<State: Stance, Cost: StepCost<Total = u32>>,
{
    #[inline]
    fn estimate(&mut self, state: &P::State) -> Option<u32> {
        Bounds::estimate(self, state)
    }
}
