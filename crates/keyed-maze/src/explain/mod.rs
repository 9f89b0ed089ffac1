//! Why a maze's answer is what it is: which keys matter, or what stands in the way.
//!
//! ```
//! use keyed_maze::explain::{Explanation, Role};
//! use keyed_maze::format::{GridOptions, GridReader};
//! use keyed_maze::{Label, Solver};
//!
//! let maze = GridReader::new("b.a@A^".as_bytes(), GridOptions::default()).next().unwrap()?;
//! let explanation = Explanation::new(&maze, &mut Solver::new());
//! assert_eq!(explanation.roles(), [(Label(1), Role::Mandatory), (Label(2), Role::Unused)]);
//! println!("{explanation}");
//! # Ok::<(), keyed_maze::format::ReadError>(())
//! ```

mod graph;
mod obstacles;
mod text;

use std::collections::{BTreeMap, HashSet};

use search_core::{Limits, Reason};

pub use graph::{Milestone, Unlocks};
pub use obstacles::{Door, Obstacle};

pub use crate::itinerary::Pickup;
use crate::preprocess::reachability::{Locks, Scenarios};
use crate::{Answer, Goal, KeySet, Label, Maze, Slot, Solver, Walk, itinerary};

/// Up to this many cells the keys are examined even when time is up, since that takes a moment.
const SMALL: usize = 1 << 16;

/// What a kind of key means for meeting the goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// No walk meets the goal without it.
    Mandatory,
    /// The goal can be met without it, but then takes this many steps.
    Shortens {
        /// The fewest steps without it.
        without: u32,
    },
    /// The walk opens a door with it, but another as short does without.
    Replaceable,
    /// The goal can be met without it, and it is not known in how many steps.
    Optional,
    /// The walk opens no door with it.
    Unused,
    /// It can be had, in a maze whose goal cannot be met.
    WithinReach,
    /// No walker can get to it.
    OutOfReach,
}

impl Role {
    /// Its name in lower case, as in `out-of-reach`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Mandatory => "mandatory",
            Self::Shortens { .. } => "shortens",
            Self::Replaceable => "replaceable",
            Self::Optional => "optional",
            Self::Unused => "unused",
            Self::WithinReach => "within-reach",
            Self::OutOfReach => "out-of-reach",
        }
    }
}

/// The account of one maze. It displays as prose.
#[derive(Clone, Debug)]
pub struct Explanation<'m> {
    maze: &'m Maze,
    answer: Answer,
    /// The limit that kept the keys from being examined. All below is then empty or false, but
    /// for the pick-ups.
    cut_short: Option<Reason>,
    solvable: bool,
    /// Whether meeting the goal takes any key.
    goal_is_locked: bool,
    pickups: Vec<Pickup>,
    roles: Vec<(Label, Role)>,
    obstacles: Vec<Obstacle>,
    /// For each slot whose key can be had: the other slots without which it cannot, and whether
    /// it takes any key at all.
    waits: BTreeMap<Slot, (Scenarios, bool)>,
}

impl<'m> Explanation<'m> {
    /// Solves `maze`, and once more for each key that the walk uses but could do without.
    /// What the solver's limits or settings leave open is reported as open.
    pub fn new(maze: &'m Maze, solver: &mut Solver) -> Self {
        let answer = solver.solve(maze);
        let pickups = found_walk(&answer).map(|walk| itinerary::pickups(maze, walk));
        let mut explanation = Self {
            maze,
            answer,
            cut_short: None,
            solvable: false,
            goal_is_locked: false,
            pickups: pickups.unwrap_or_default(),
            roles: Vec::new(),
            obstacles: Vec::new(),
            waits: BTreeMap::new(),
        };
        explanation.cut_short = explanation.examine(solver).err();
        explanation
    }

    /// Works out what the keys and doors do, or changes nothing if a limit comes first.
    fn examine(&mut self, solver: &mut Solver) -> Result<(), Reason> {
        let (maze, limits) = (self.maze, &flood_limits(self.maze, solver));
        limits.check()?;
        let locks = Locks::of(maze, limits)?;
        // The locks pay for one `Reach` at a time.
        let (solvable, held) = {
            let all = locks.taking_all();
            (all.goal() != 0, all.held())
        };
        limits.check()?;
        let each = locks.leaving_each();
        let (dispensable, mut needs) = (each.goal(), [!0; Slot::LIMIT]);
        for (index, key) in maze.keys().iter().enumerate() {
            needs[key.slot.index()] &= !each.key(index) & !(1 << key.slot.index());
        }
        drop(each);
        limits.check()?;
        let keyless = locks.holding([0; _]);
        let goal_is_locked = keyless.goal() == 0;
        let in_the_open = maze.keys().iter().enumerate().filter(|&(at, _)| keyless.key(at) != 0);
        let in_the_open: KeySet = in_the_open.map(|(_, key)| key.slot).collect();
        let wait = |slot: Slot| (slot, (needs[slot.index()], !in_the_open.contains(slot)));
        let waits = held.iter().map(wait).collect();
        drop(keyless);
        drop(locks);

        let obstacles = if solvable { Vec::new() } else { obstacles::find(maze, held, limits)? };
        // The locks know only the keys that have a slot.
        let mut meter = limits.meter();
        let mut can_be_had = obstacles::spare_kinds(maze, held, limits, &mut meter)?;
        can_be_had.extend(maze.all_keys().iter().map(|s| (maze.label(s), held.contains(s))));

        let walk = found_walk(&self.answer);
        let opened: HashSet<_> = walk
            .into_iter()
            .flat_map(|walk| itinerary::strides(maze, walk))
            .filter_map(|s| s.door(maze))
            .collect();
        let proven = shortest(&self.answer).filter(|_| walk.is_some());
        let mandatory = |slot: Slot| dispensable >> slot.index() & 1 == 0;
        let role = |(label, can_be_had): (Label, bool)| {
            let role = match (maze.slot(label), proven) {
                _ if !can_be_had => Role::OutOfReach,
                _ if !solvable => Role::WithinReach,
                (Some(slot), _) if mandatory(slot) => Role::Mandatory,
                (Some(_), None) => Role::Optional,
                (Some(slot), Some(steps)) if opened.contains(&label) => {
                    match shortest_without(maze, slot, solver) {
                        Some(without) if without > steps => Role::Shortens { without },
                        Some(_) => Role::Replaceable,
                        None => Role::Optional,
                    }
                }
                _ => Role::Unused,
            };
            (label, role)
        };
        self.roles = can_be_had.into_iter().map(role).collect();
        (self.solvable, self.goal_is_locked) = (solvable, goal_is_locked);
        (self.obstacles, self.waits) = (obstacles, waits);
        Ok(())
    }

    /// The limit that was reached before the keys could be examined, if one was. There are then
    /// no roles and no obstacles.
    pub fn cut_short(&self) -> Option<Reason> {
        self.cut_short
    }

    /// What the solver found.
    pub fn answer(&self) -> &Answer {
        &self.answer
    }

    /// The keys that the walk takes, in order.
    pub fn pickups(&self) -> &[Pickup] {
        &self.pickups
    }

    /// The role of every kind of key that lies in the maze, by label.
    pub fn roles(&self) -> &[(Label, Role)] {
        &self.roles
    }

    /// Why the goal cannot be met, as chains of causes from the goal back. Empty if it can.
    pub fn obstacles(&self) -> &[Obstacle] {
        &self.obstacles
    }

    fn goal_name(&self) -> &'static str {
        match self.maze.goal() {
            Goal::Exit => "exit",
            Goal::Keys => "all keys",
        }
    }
}

/// The walk of the solution, as opposed to the best known one of an answer that gave up.
fn found_walk(answer: &Answer) -> Option<&Walk> {
    answer.verdict.solution().and(answer.route.as_ref())
}

fn shortest(answer: &Answer) -> Option<u32> {
    answer.verdict.solution().filter(|found| found.optimal).map(|found| found.cost)
}

/// The fewest steps without the keys of `slot`, unless a limit comes first.
fn shortest_without(maze: &Maze, slot: Slot, solver: &mut Solver) -> Option<u32> {
    let limits = solver.limits();
    let mut copy = limits.meter();
    limits.check().and_then(|()| copy.probe_allocation(maze.heap_bytes())).ok()?;
    shortest(&solver.solve(&maze.without_keys(slot)))
}

/// The solver's limits, for work that visits cells and expands no (cell, keys) state.
fn flood_limits(maze: &Maze, solver: &Solver) -> Limits {
    let mut limits = solver.limits().clone();
    limits.expansions = None;
    if maze.cell_count() <= SMALL {
        (limits.deadline, limits.cancel) = (None, None);
    }
    limits
}
