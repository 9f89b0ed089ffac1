//! Lower bounds on the steps that remain. Each solves an easier maze, in which doors stand open.

mod cuts;
mod exact;
mod key_order;
mod lines;
mod manhattan;
mod spanning;
mod subsets;
mod tour;

use cuts::Cuts;
use exact::Exact;
use key_order::KeyOrder;
use manhattan::Manhattan;
use search_core::{Heuristic, Meter, Reason, StateSpace, StepCost};
use subsets::{MOST_LANDMARKS, MOST_SLOTS, Subsets};
use tour::Tour;

use super::{
    job::Job,
    locks::Locks,
    space::{Spot, Stance, Team},
    survey::{FAR, Survey},
};
use crate::{Goal, KeySet, Maze, Slot};

/// Among more doors than this pays for, what each key set reaches says little about distances.
const MOST_LOCKS_PRICE: usize = 1 << 20;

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
    /// Whether an exit can be reached with no key. The keys then tell the bounds nothing.
    pub(super) is_keyless: bool,
}

/// The strongest bound that was worth preparing. The default is zero everywhere.
#[derive(Default)]
pub(super) struct Bounds {
    /// The distance of each spot from an exit. Empty if the goal is to collect keys.
    to_exit: Vec<u32>,
    /// Whether there is one exit. On a grid, the walks between two cells are all even or all odd.
    has_parity: bool,
    errands: Errands,
    /// They pay for the tables for as long as those last.
    meters: [Meter; 2],
}

/// What is known of the keys that are still to be fetched.
#[derive(Default)]
enum Errands {
    #[default]
    Nothing,
    Manhattan(Manhattan),
    Subsets(Box<Subsets>),
    Exact(Exact),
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
        (reach.goal() != 0).then(|| {
            let surveyor = Self { terrain, locks, obtainable: reach.held(), is_keyless: false };
            Self { is_keyless: surveyor.reaches_exit(KeySet::EMPTY), ..surveyor }
        })
    }

    /// The same maze on another terrain.
    pub(super) fn on<'t, U>(&self, terrain: &'t U) -> Surveyor<'t, U>
    where
        's: 't,
    {
        Surveyor {
            terrain,
            locks: self.locks,
            obtainable: self.obtainable,
            is_keyless: self.is_keyless,
        }
    }

    /// Whether `keys` are enough to get to an exit.
    pub(super) fn reaches_exit(&self, keys: KeySet) -> bool {
        self.terrain.maze().goal() == Goal::Exit && self.locks.each_walker(keys).goal() != 0
    }

    /// The distance to an exit, for one flood.
    pub(super) fn quick_bounds(&self, job: &mut Job) -> Result<Bounds, Reason> {
        let maze = self.terrain.maze();
        let exits: Vec<_> = maze.exits().iter().map(|&exit| self.terrain.spot(exit)).collect();
        let mut bounds = Bounds::default();
        if maze.goal() == Goal::Exit {
            bounds.has_parity = exits.len() == 1;
            let flood = |job: &mut Job| Ok(self.distances(&[exits], job)?.remove(0));
            (bounds.to_exit, bounds.meters[0]) = job.metered(flood)?;
        }
        Ok(bounds)
    }

    /// About how many expansions of A* take as long as [`strengthen`](Self::strengthen) does.
    pub(super) fn price(&self) -> usize {
        let sets = self.set_count().unwrap_or(0);
        let floods = self.terrain.maze().keys().len().min(MOST_LANDMARKS) + 1;
        let measuring = floods * (self.terrain.spot_count() / T::FLOODED_AN_EXPANSION + sets / 16);
        measuring + self.locks.price(sets) + 100
    }

    /// Adds what the keys tell, for about one flood each.
    pub(super) fn strengthen(&self, bounds: &mut Bounds, job: &mut Job) -> Result<(), Reason> {
        (bounds.errands, bounds.meters[1]) = job.metered(|job| match self.set_count() {
            Some(sets) => {
                Subsets::new(self, sets, &bounds.to_exit, job).map(Box::new).map(Errands::Subsets)
            }
            None => self.shares(&bounds.to_exit, job).map(Errands::Shares),
        })?;
        Ok(())
    }

    /// About how many expansions take as long as [`perfect`](Self::perfect), if that can be done.
    pub(super) fn perfect_price(&self) -> Option<usize> {
        Exact::price(self.terrain.contracted()?, self.set_count()?)
    }

    /// Replaces the bounds by the true distances, if they have a [price](Self::perfect_price).
    pub(super) fn perfect(&self, bounds: &mut Bounds, job: &mut Job) -> Result<(), Reason> {
        if let Some((terrain, sets)) = self.terrain.contracted().zip(self.set_count()) {
            let exact = |job: &mut Job| Exact::new(terrain, sets, job).map(Errands::Exact);
            (bounds.errands, bounds.meters[1]) = job.metered(exact)?;
        }
        Ok(())
    }

    /// The key sets of a table over all of them, for one walker with few enough kinds and doors.
    fn set_count(&self) -> Option<usize> {
        let (slots, walkers) = (self.obtainable.span(), self.terrain.maze().starts().len());
        let sets = (slots <= MOST_SLOTS && walkers == 1).then(|| 1 << slots)?;
        (self.locks.price(sets) <= MOST_LOCKS_PRICE).then_some(sets)
    }

    /// A bound for each crew, which is the walkers who can get to each other.
    fn shares(&self, to_exit: &[u32], job: &mut Job) -> Result<Vec<Share>, Reason> {
        let maze = self.terrain.maze();
        let leaving_each = self.locks.leaving_each();
        let mandatory = KeySet(!leaving_each.goal()) & self.obtainable;
        let order = KeyOrder::new(maze, &leaving_each, mandatory);
        let each_walker = self.locks.each_walker(self.obtainable);
        let mut fetchers = [0; Slot::LIMIT];
        for (number, key) in maze.keys().iter().enumerate() {
            fetchers[key.slot.index()] |= each_walker.key(number);
        }

        let mut shares = Vec::new();
        for walker in 0..maze.starts().len() {
            let crew = each_walker.start(walker);
            let kinds: KeySet = mandatory.iter().filter(|s| fetchers[s.index()] == crew).collect();
            if kinds.is_empty() || crew.trailing_zeros() as usize != walker {
                continue;
            }
            if crew.is_power_of_two()
                && let Some(cuts) = Cuts::new(self, walker, kinds, &order)
            {
                shares.push(Share::Cuts(cuts));
                continue;
            }
            let spots = kinds.iter().map(|slot| self.copies(slot)).collect();
            let landmarks = self.landmarks(kinds.iter(), spots, job)?;
            let meter = job.flood_limits().meter();
            let tour = Tour::new(landmarks, crew, to_exit, order.before_any(kinds), meter);
            shares.push(Share::Tour(Box::new(tour)));
        }
        Ok(shares)
    }

    fn copies(&self, slot: Slot) -> Vec<Spot> {
        let keys = self.terrain.maze().keys().iter().filter(|key| key.slot == slot);
        keys.map(|key| self.terrain.spot(key.cell)).collect()
    }

    /// A landmark for each of `slots`, at the `spots` that go with it.
    fn landmarks(
        &self,
        slots: impl Iterator<Item = Slot>,
        spots: Vec<Vec<Spot>>,
        job: &mut Job,
    ) -> Result<Vec<Landmark>, Reason> {
        let landmark = |((slot, spots), distances)| Landmark { slot, spots, distances };
        let distances = self.distances(&spots, job)?;
        Ok(slots.zip(spots).zip(distances).map(landmark).collect())
    }

    fn distances(&self, sources: &[Vec<Spot>], job: &mut Job) -> Result<Vec<Vec<u32>>, Reason> {
        let (terrain, keys, limits) = (self.terrain, self.obtainable, job.flood_limits());
        job.charge(sources.len() * terrain.spot_count() * size_of::<u32>())?;
        let flood = |spots: &Vec<Spot>| terrain.distances(spots.iter().copied(), keys, &limits);
        terrain
            .distances_at_once(sources, keys, &limits)
            .map_or_else(|| sources.iter().map(flood).collect(), Ok)
    }
}

impl Bounds {
    /// The distance of each spot from an exit, if that is the goal.
    pub(super) fn to_exit(&self) -> &[u32] {
        &self.to_exit
    }

    /// The bound that sees no walls, for states whose spots are cells.
    pub(super) fn manhattan(maze: &Maze) -> Self {
        Self { errands: Errands::Manhattan(Manhattan::new(maze)), ..Self::default() }
    }

    /// That bound, for the walkers on their starts.
    pub(super) fn at_first_sight(maze: &Maze) -> u32 {
        let spots: Vec<_> = maze.starts().iter().map(|start| Spot(start.0)).collect();
        Manhattan::new(maze).estimate(&Team::new(&spots, KeySet::EMPTY))
    }

    /// No walk from `state` to the goal has fewer steps. `None` says that there is no such walk.
    #[inline]
    pub(super) fn estimate(&mut self, state: &impl Stance) -> Option<u32> {
        let to_exit = self.to_exit.get(state.spot(0).index()).copied().unwrap_or(0);
        let errands = match &mut self.errands {
            Errands::Nothing => 0,
            Errands::Manhattan(manhattan) => manhattan.estimate(state),
            Errands::Subsets(subsets) => subsets.estimate(state.spot(0), state.keys()),
            Errands::Exact(exact) => exact.estimate(state.spot(0), state.keys()),
            Errands::Shares(shares) => shares.iter_mut().fold(0, |sum: u32, share| {
                sum.saturating_add(match share {
                    Share::Cuts(cuts) => cuts.estimate(state),
                    Share::Tour(tour) => tour.estimate(state),
                })
            }),
        };
        let odd_one_out = u32::from(self.has_parity) & (errands ^ to_exit);
        (to_exit < FAR).then_some(to_exit.max(errands.saturating_add(odd_one_out)))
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
