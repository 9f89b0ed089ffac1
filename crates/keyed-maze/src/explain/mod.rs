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

pub use graph::{Milestone, Unlocks};
pub use obstacles::{Door, Obstacle};

pub use crate::itinerary::Pickup;
use crate::solve::locks::{Locks, Scenarios};
use crate::{Answer, Goal, Label, Maze, Slot, Solver, Verdict, itinerary};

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

/// The account of one maze. It displays as prose.
#[derive(Clone, Debug)]
pub struct Explanation<'m> {
    maze: &'m Maze,
    answer: Answer,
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
        let steps: Vec<_> = answer.walk().into_iter().flat_map(|walk| walk.steps()).collect();
        let opened: HashSet<_> =
            itinerary::strides(maze, &steps).filter_map(|s| s.door(maze)).collect();
        let proven = shortest(&answer).filter(|_| answer.walk().is_some());

        let locks = Locks::of(maze);
        let (all, each, keyless) =
            (locks.taking_all(), locks.leaving_each(), locks.holding([0; _]));
        let solvable = all.goal() != 0;
        let reached = obstacles::reached(maze, all.held());

        let mut can_be_had = BTreeMap::new();
        for (cell, label) in maze.labelled_keys() {
            *can_be_had.entry(label).or_default() |= reached.contains(cell.index());
        }
        let mandatory = |slot: Slot| each.goal() >> slot.index() & 1 == 0;
        let role = |(label, can_be_had): (Label, bool)| {
            let role = match (maze.slot(label), proven) {
                _ if !can_be_had => Role::OutOfReach,
                _ if !solvable => Role::WithinReach,
                (Some(slot), _) if mandatory(slot) => Role::Mandatory,
                (Some(_), None) => Role::Optional,
                (Some(slot), Some(steps)) if opened.contains(&label) => {
                    match shortest(&solver.solve(&maze.without_keys(slot))) {
                        Some(without) if without > steps => Role::Shortens { without },
                        Some(_) => Role::Replaceable,
                        None => Role::Optional,
                    }
                }
                _ => Role::Unused,
            };
            (label, role)
        };
        let roles = can_be_had.into_iter().map(role).collect();

        let mut waits: BTreeMap<_, _> = all.held().iter().map(|slot| (slot, (!0, true))).collect();
        for (index, key) in maze.keys().iter().enumerate() {
            if let Some((needs, locked)) = waits.get_mut(&key.slot) {
                *needs &= !each.key(index) & !(1 << key.slot.index());
                *locked &= keyless.key(index) == 0;
            }
        }
        Self {
            maze,
            solvable,
            goal_is_locked: keyless.goal() == 0,
            pickups: if answer.walk().is_some() {
                itinerary::pickups(maze, &steps)
            } else {
                Vec::new()
            },
            answer,
            roles,
            obstacles: if solvable { Vec::new() } else { obstacles::find(maze, all.held()) },
            waits,
        }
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

fn shortest(answer: &Answer) -> Option<u32> {
    answer.steps().filter(|_| matches!(answer.verdict, Verdict::Found { optimal: true, .. }))
}
