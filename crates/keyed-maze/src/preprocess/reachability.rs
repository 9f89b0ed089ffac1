//! Which keys lead where, whatever the distance.
//!
//! Keys are never lost and every passage leads back, so what can be reached does not depend on the
//! order of a walk. That makes it a fixed point over the regions between doors, and a word
//! carries 64 such questions at once.

use std::{cell::OnceCell, collections::VecDeque, iter::repeat_n, mem::replace};

use search_core::{Limits, Meter, Reason};

use super::AnyGraph;
use crate::{
    Goal, KeySet, Slot,
    resources::{Resources, charge, table},
    space::{CellGraph, MazeGraph},
};

/// One bit for each of 64 scenarios.
pub(crate) type Scenarios = u64;
/// For each slot, the scenarios in which something holds of it.
type BySlot = [Scenarios; Slot::LIMIT];

/// The doors between the regions of a maze, and where its keys, starts and exits lie.
pub(crate) struct Locks {
    /// The doors of region `r` are `doors[first_door[r]..first_door[r + 1]]`.
    first_door: Vec<u32>,
    doors: Vec<(u32, KeySet)>,
    /// The region of each of the maze's keys, in the maze's order.
    keys: Vec<(u32, Slot)>,
    starts: Vec<u32>,
    /// The regions of the exits, or `None` if the goal is to hold `wanted`.
    exits: Option<Vec<u32>>,
    wanted: KeySet,
    /// The keys of all doors, even those within one region.
    door_keys: KeySet,
    /// The most memory that making them took.
    peak_bytes: usize,
    /// Pays for these tables, and for those of one [`Reach`].
    _meter: Meter,
}

/// What each scenario can get to.
pub(crate) struct Reach<'l> {
    locks: &'l Locks,
    regions: Vec<Scenarios>,
    held: BySlot,
}

/// A maze that has a solution, and what reachability tells of it.
pub(crate) struct Solvable {
    pub(crate) locks: Locks,
    /// The keys that can be had. A door of any other is a wall.
    pub(crate) obtainable: KeySet,
    /// Whether an exit can be reached with no key.
    pub(crate) is_keyless: bool,
    /// Whether the walkers can go one after another: there is one, or they can all meet and no
    /// door ever opens.
    pub(crate) can_go_in_turn: bool,
    mandatory: OnceCell<KeySet>,
}

impl Solvable {
    /// `None` says that the maze has no solution.
    pub(crate) fn new(graph: AnyGraph, resources: &mut Resources) -> Result<Option<Self>, Reason> {
        let (maze, locks) = (graph.maze(), Locks::new(graph, &resources.limits)?);
        resources.note_peak(locks.peak_bytes);
        resources.check()?;
        let reach = locks.taking_all();
        let (is_solvable, obtainable) = (reach.goal() != 0, reach.held());
        drop(reach);
        if !is_solvable {
            return Ok(None);
        }
        resources.check()?;
        let is_keyless = maze.goal() == Goal::Exit && locks.holding([0; _]).goal() != 0;
        let can_go_in_turn = locks.starts.iter().all(|&start| start == locks.starts[0])
            && (locks.starts.len() == 1 || (locks.door_keys & obtainable).is_empty());
        Ok(Some(Self { locks, obtainable, is_keyless, can_go_in_turn, mandatory: OnceCell::new() }))
    }

    /// The kinds that can be had and have a door.
    pub(crate) fn door_keys(&self) -> KeySet {
        self.locks.door_keys & self.obtainable
    }

    /// The kinds without which the goal cannot be reached.
    pub(crate) fn mandatory(&self) -> KeySet {
        *self.mandatory.get_or_init(|| KeySet(!self.locks.leaving_each().goal()) & self.obtainable)
    }
}

impl Locks {
    /// The locks of `maze`, within `limits`.
    pub(crate) fn of(maze: &crate::Maze, limits: &Limits) -> Result<Self, Reason> {
        let mut cells = limits.meter();
        charge(maze.cell_count(), &mut cells)?;
        Self::new(AnyGraph::Cells(&CellGraph::new(maze)), limits)
    }

    fn new(graph: AnyGraph, limits: &Limits) -> Result<Self, Reason> {
        /// A region's scenarios in a `Reach`, its flag, and its place in two queues.
        const REACH_BYTES_A_REGION: usize = size_of::<Scenarios>() + 1 + 2 * size_of::<u32>();
        let (mut meter, mut scratch) = (limits.meter(), limits.meter());
        let (regions, mut doors) = graph.regions_and_doors(&mut scratch)?;
        limits.check()?;
        let door_keys = doors.iter().fold(KeySet::EMPTY, |all, door| all | door.1);
        // Whether a door separates two regions is hard to predict, so this takes no branch.
        let mut separating = 0;
        for door in 0..doors.len() {
            let ends = doors[door].0.map(|node| regions.of[node as usize]);
            doors[separating] = (ends, doors[door].1);
            separating += usize::from(ends[0] != ends[1]);
        }
        doors.truncate(separating);
        let both_ways = || doors.iter().flat_map(|&([a, b], needs)| [(a, b, needs), (b, a, needs)]);
        let mut first_door = table(repeat_n(0, regions.count + 1), &mut meter)?;
        both_ways().for_each(|(from, ..)| first_door[from as usize] += 1);
        (0..regions.count).for_each(|region| first_door[region + 1] += first_door[region]);
        let mut by_region = table(repeat_n((0, KeySet::EMPTY), 2 * doors.len()), &mut meter)?;
        limits.check()?;
        both_ways().for_each(|(from, to, needs)| {
            first_door[from as usize] -= 1;
            by_region[first_door[from as usize] as usize] = (to, needs);
        });

        let maze = graph.maze();
        let region = |&cell: &_| regions.of[graph.node(cell).index()];
        let keys = table(maze.keys().iter().map(|key| (region(&key.cell), key.slot)), &mut meter)?;
        let exits = (maze.goal() == Goal::Exit)
            .then(|| table(maze.exits().iter().map(region), &mut meter))
            .transpose()?;
        charge(regions.count * REACH_BYTES_A_REGION, &mut meter)?;
        Ok(Self {
            first_door,
            doors: by_region,
            keys,
            starts: maze.starts().iter().map(region).collect(),
            exits,
            wanted: maze.all_keys(),
            door_keys,
            peak_bytes: meter.peak() + scratch.peak(),
            _meter: meter,
        })
    }

    /// The price of working through `scenarios`.
    pub(crate) fn price(&self, scenarios: usize) -> usize {
        self.doors.len() * scenarios.div_ceil(4 * Scenarios::BITS as usize).max(1)
    }

    /// What walkers who take every key that they can get to reach, the same in all scenarios.
    pub(crate) fn taking_all(&self) -> Reach<'_> {
        self.spread(|_| !0, [0; _], [!0; _])
    }

    /// The same, where scenario `i` must leave the keys of slot `i` alone.
    pub(crate) fn leaving_each(&self) -> Reach<'_> {
        self.spread(|_| !0, [0; _], std::array::from_fn(|slot| !(1 << slot)))
    }

    /// What can be reached with no other keys than those `held` from the outset.
    pub(crate) fn holding(&self, held: BySlot) -> Reach<'_> {
        self.spread(|_| !0, held, [0; _])
    }

    /// What walker `i` alone can reach in scenario `i`, holding `keys`.
    pub(crate) fn each_walker(&self, keys: KeySet) -> Reach<'_> {
        let held = std::array::from_fn(|slot| if keys.contains(Slot::new(slot)) { !0 } else { 0 });
        self.spread(|walker| 1 << walker, held, [0; _])
    }

    fn spread(
        &self,
        starts_in: fn(usize) -> Scenarios,
        held: BySlot,
        may_take: BySlot,
    ) -> Reach<'_> {
        let mut reach = Reach { locks: self, regions: vec![0; self.first_door.len() - 1], held };
        for (walker, &start) in self.starts.iter().enumerate() {
            reach.regions[start as usize] |= starts_in(walker);
        }
        // The regions whose doors want another look: now, and once there are more keys.
        let (mut changed, mut locked_in) = (VecDeque::new(), self.starts.clone());
        let mut is_queued = vec![false; reach.regions.len()];
        reach.take_keys(&may_take);
        loop {
            let unqueued = |&region: &u32| !replace(&mut is_queued[region as usize], true);
            changed.extend(locked_in.drain(..).filter(unqueued));
            while let Some(region) = changed.pop_front() {
                let (from, mut kept_out) = (region as usize, 0);
                is_queued[from] = false;
                let doors = self.first_door[from] as usize..self.first_door[from + 1] as usize;
                for &(to, needs) in &self.doors[doors] {
                    let knocking = reach.regions[from] & !reach.regions[to as usize];
                    let let_in = knocking & reach.holds_all(needs);
                    kept_out |= knocking ^ let_in;
                    if let_in != 0 {
                        reach.regions[to as usize] |= let_in;
                        if !replace(&mut is_queued[to as usize], true) {
                            changed.push_back(to);
                        }
                    }
                }
                locked_in.extend((kept_out != 0).then_some(region));
            }
            if !reach.take_keys(&may_take) {
                return reach;
            }
        }
    }
}

impl Reach<'_> {
    /// The scenarios in which the goal is met.
    pub(crate) fn goal(&self) -> Scenarios {
        match &self.locks.exits {
            Some(exits) => exits.iter().fold(0, |met, &exit| met | self.regions[exit as usize]),
            None => self.holds_all(self.locks.wanted),
        }
    }

    /// The scenarios that get to the maze's key number `key`.
    pub(crate) fn key(&self, key: usize) -> Scenarios {
        self.regions[self.locks.keys[key].0 as usize]
    }

    /// The scenarios that get to the start of `walker`.
    pub(crate) fn start(&self, walker: usize) -> Scenarios {
        self.regions[self.locks.starts[walker] as usize]
    }

    /// The keys that some scenario ends up with.
    pub(crate) fn held(&self) -> KeySet {
        (self.locks.wanted.iter()).filter(|slot| self.held[slot.index()] != 0).collect()
    }

    #[inline]
    fn holds_all(&self, keys: KeySet) -> Scenarios {
        keys.iter().fold(!0, |all, slot| all & self.held[slot.index()])
    }

    /// Tells whether any key was new.
    fn take_keys(&mut self, may_take: &BySlot) -> bool {
        let mut new = 0;
        for &(region, slot) in &self.locks.keys {
            let taken = self.regions[region as usize] & may_take[slot.index()];
            new |= taken & !self.held[slot.index()];
            self.held[slot.index()] |= taken;
        }
        new != 0
    }
}
