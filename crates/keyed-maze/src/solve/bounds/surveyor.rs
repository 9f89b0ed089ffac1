//! Choosing the bounds that suit a maze, and taking the measures that they need.

use search_core::Reason;

use super::{
    Bounds, Errands, Landmark, Share,
    cuts::Cuts,
    exact::Exact,
    key_order::KeyOrder,
    subsets::{MOST_LANDMARKS, MOST_SLOTS, Subsets},
    tour::Tour,
};
use crate::{
    Goal, KeySet, Slot,
    solve::{job::Job, locks::Locks, space::Spot, survey::Survey, tables::table},
};

/// The most expansions' worth of time to spend on what each key set reaches. A maze with so many
/// doors that it would take more gains little from knowing.
const MOST_LOCKS_PRICE: usize = 1 << 20;

/// A solvable maze on some terrain, with the means to measure it.
pub(in crate::solve) struct Surveyor<'s, T> {
    pub(in crate::solve) terrain: &'s T,
    pub(super) locks: &'s Locks,
    /// The keys that can be had. A door of any other is a wall.
    pub(super) obtainable: KeySet,
    /// Whether an exit can be reached with no key. The keys then tell the bounds nothing.
    pub(in crate::solve) is_keyless: bool,
}

impl<'s, T: Survey> Surveyor<'s, T> {
    /// `None` says that the maze has no solution.
    pub(in crate::solve) fn new(terrain: &'s T, locks: &'s Locks) -> Option<Self> {
        let reach = locks.taking_all();
        (reach.goal() != 0).then(|| {
            let surveyor = Self { terrain, locks, obtainable: reach.held(), is_keyless: false };
            Self { is_keyless: surveyor.reaches_exit(KeySet::EMPTY), ..surveyor }
        })
    }

    /// The same maze on another terrain.
    pub(in crate::solve) fn on<'t, U>(&self, terrain: &'t U) -> Surveyor<'t, U>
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
    pub(in crate::solve) fn reaches_exit(&self, keys: KeySet) -> bool {
        self.terrain.maze().goal() == Goal::Exit && self.locks.each_walker(keys).goal() != 0
    }

    /// The distance to an exit, for one flood.
    pub(in crate::solve) fn quick_bounds(&self, job: &mut Job) -> Result<Bounds, Reason> {
        let maze = self.terrain.maze();
        let mut bounds = Bounds::default();
        if maze.goal() == Goal::Exit {
            let (exits, mut meter) = (maze.exits().iter(), job.new_meter());
            let exits = table(exits.map(|&exit| self.terrain.spot(exit)), &mut meter)?;
            bounds.has_parity = exits.len() == 1;
            let flood = |job: &mut Job| Ok(self.distances(&[exits], job)?.remove(0));
            (bounds.to_exit, bounds.meters[0]) = job.metered(flood)?;
        }
        Ok(bounds)
    }

    /// About how many expansions of A* take as long as [`strengthen`](Self::strengthen) does.
    pub(in crate::solve) fn price(&self) -> usize {
        let (sets, keys) = (self.subset_count().unwrap_or(0), self.terrain.maze().keys().len());
        let is_each_key = sets > 0 && keys <= MOST_LANDMARKS;
        let floods = 1 + if is_each_key { keys } else { self.obtainable.len() };
        let measuring = floods * (self.terrain.spot_count() / T::FLOODED_AN_EXPANSION + sets / 16);
        measuring + self.locks.price(sets) + 100
    }

    /// Adds what the keys tell, for about one flood each.
    pub(in crate::solve) fn strengthen(
        &self,
        bounds: &mut Bounds,
        job: &mut Job,
    ) -> Result<(), Reason> {
        (bounds.errands, bounds.meters[1]) = job.metered(|job| match self.subset_count() {
            Some(sets) => {
                Subsets::new(self, sets, &bounds.to_exit, job).map(Box::new).map(Errands::Subsets)
            }
            None => self.shares(&bounds.to_exit, job).map(Errands::Shares),
        })?;
        Ok(())
    }

    /// About how many expansions take as long as [`perfect`](Self::perfect), if that can be done.
    pub(in crate::solve) fn perfect_price(&self) -> Option<usize> {
        Exact::price(self.terrain.contracted()?, self.set_count()?)
    }

    /// Replaces the bounds by the true distances, if they have a [price](Self::perfect_price).
    pub(in crate::solve) fn perfect(
        &self,
        bounds: &mut Bounds,
        job: &mut Job,
    ) -> Result<(), Reason> {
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

    /// The same, if the best order of the keys is worth that table. Once a kind's copies count as
    /// one place, it is not where all are to be collected: a tour knows of the farthest kind.
    fn subset_count(&self) -> Option<usize> {
        let maze = self.terrain.maze();
        self.set_count()
            .filter(|_| maze.goal() == Goal::Exit || maze.keys().len() <= MOST_LANDMARKS)
    }

    /// A bound for each crew, which is the walkers who can get to each other.
    fn shares(&self, to_exit: &[u32], job: &mut Job) -> Result<Vec<Share>, Reason> {
        let maze = self.terrain.maze();
        job.check()?;
        let leaving_each = self.locks.leaving_each();
        let mandatory = KeySet(!leaving_each.goal()) & self.obtainable;
        let order = KeyOrder::new(maze, &leaving_each, mandatory);
        job.check()?;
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
                && job.can_afford(self.lines_bytes())
                && let Some(cuts) = Cuts::new(self, walker, kinds, &order)
            {
                job.charge(self.terrain.spot_count() * size_of::<u128>())?;
                shares.push(Share::Cuts(cuts));
                continue;
            }
            job.charge(maze.keys().len() * size_of::<Spot>())?;
            let spots = kinds.iter().map(|slot| job.check().map(|()| self.copies(slot)));
            let spots = spots.collect::<Result<_, _>>()?;
            let landmarks = self.landmarks(kinds.iter(), spots, job)?;
            let meter = job.new_meter();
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
    pub(super) fn landmarks(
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
        // A flood copies its starts, and then gives each a place and a parent.
        let (most_starts, mut starts) = (sources.iter().map(Vec::len).max(), job.new_meter());
        starts.charge(most_starts.unwrap_or(0) * (size_of::<Spot>() + 3 * size_of::<u64>()))?;
        let flood = |spots: &Vec<Spot>| terrain.distances(spots.iter().copied(), keys, &limits);
        terrain
            .distances_at_once(sources, keys, &limits)
            .map_or_else(|| sources.iter().map(flood).collect(), Ok)
    }
}
