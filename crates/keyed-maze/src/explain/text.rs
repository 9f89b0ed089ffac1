//! An explanation in prose.

use std::fmt::{self, Formatter};

use search_core::{GaveUp, Verdict};

use super::{Door, Explanation, Obstacle, Role};
use crate::{Cell, Goal, Label};

/// The most things that one sentence lists.
const MOST_LISTED: usize = 64;

impl Role {
    pub(super) fn word(self) -> &'static str {
        match self {
            Self::Mandatory => "mandatory",
            Self::Shortens { .. } => "only shortens the way",
            Self::Replaceable => "used, but another way is as short",
            Self::Optional => "not mandatory",
            Self::Unused => "unused",
            Self::WithinReach => "within reach",
            Self::OutOfReach => "out of reach",
        }
    }
}

impl fmt::Display for Explanation<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.goal(f)?;
        writeln!(f, "A key opens every door of its kind, and is never used up.\n")?;
        match &self.answer.verdict {
            _ if !self.solvable && self.cut_short.is_none() => self.causes(f)?,
            Verdict::Found(found) if found.optimal => {
                writeln!(f, "The shortest walk takes {}.", steps(found.cost as usize))?;
            }
            Verdict::Found(found) => {
                writeln!(f, "A walk, not proven shortest, takes {}.", steps(found.cost as usize))?;
            }
            Verdict::GaveUp(GaveUp { reason, lower_bound, best_known, .. }) => {
                let known = self.solvable || best_known.is_some();
                let lead = if known { "The goal can be met, but the" } else { "The" };
                writeln!(f, "{lead} search gave up, as {reason}.")?;
                if *lower_bound > 0 {
                    writeln!(f, "Any walk takes at least {}.", steps(*lower_bound as usize))?;
                }
                if let Some(best) = best_known.as_ref().map(|best| steps(best.cost as usize)) {
                    writeln!(f, "The best walk known, not proven shortest, takes {best}.")?;
                }
            }
            Verdict::NoPath => writeln!(f, "There is no solution.")?,
        }
        self.order(f)?;
        match self.cut_short {
            Some(reason) => writeln!(f, "\nThe keys and doors were not examined, as {reason}."),
            None => self.keys(f),
        }
    }
}

impl Explanation<'_> {
    fn goal(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let maze = self.maze;
        let places =
            |cells: &[Cell]| list(cells.iter().map(|&cell| maze.position(cell).to_string()), 8);
        write!(f, "Goal: ")?;
        match (maze.goal(), maze.exits()) {
            (goal @ Goal::Exit, []) => write!(f, "{goal}")?,
            (Goal::Exit, exit @ [_]) => write!(f, "reach the exit at {}", places(exit))?,
            (Goal::Exit, exits) => write!(f, "reach any of the exits at {}", places(exits))?,
            (goal @ Goal::Keys, _) => write!(f, "{goal} ({} in all)", maze.all_keys().len())?,
        }
        write!(f, ", from {}", places(maze.starts()))?;
        writeln!(f, ", in a maze of {}x{} cells.", maze.rows(), maze.columns())?;
        if maze.starts().len() > 1 {
            writeln!(f, "The robots share their keys, and their steps are added up.")?;
        }
        Ok(())
    }

    fn causes(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let maze = self.maze;
        let thing = |wanted: Option<Label>| match wanted {
            Some(label) => format!("key {}", maze.key_name(label)),
            None if maze.exits().len() > 1 => "the nearest exit".to_owned(),
            None => "the exit".to_owned(),
        };
        let door = |Door { label, at, from }: Door| {
            let from = from.map(|from| format!("{from}-")).unwrap_or_default();
            format!("door {} at {from}{at}", maze.door_name(label))
        };
        writeln!(f, "There is no solution:")?;
        // The door that the line before named, whose key is the matter in hand.
        let mut blocking: Option<Door> = None;
        for &obstacle in &self.obstacles {
            let before = blocking.take();
            let subject = |wanted| match before.filter(|door| Some(door.label) == wanted) {
                Some(before) => format!("{} needs {}, which", door(before), thing(wanted)),
                None => thing(wanted),
            };
            match obstacle {
                Obstacle::NoExit => writeln!(f, "  the maze has no exit")?,
                Obstacle::WalledOff(None) if maze.exits().len() > 1 => {
                    writeln!(f, "  every exit is walled off, whatever doors are open")?;
                }
                Obstacle::WalledOff(wanted) => {
                    writeln!(f, "  {} is walled off, whatever doors are open", subject(wanted))?;
                }
                Obstacle::Behind(wanted, next) => {
                    writeln!(f, "  {} lies behind {}", subject(wanted), door(next))?;
                    blocking = Some(next);
                }
                Obstacle::KeyOutOfReach(locked) => {
                    writeln!(
                        f,
                        "  {} is out of reach, as said above",
                        subject(Some(locked.label))
                    )?;
                }
                Obstacle::NoKey(locked) => {
                    let key = thing(Some(locked.label));
                    writeln!(f, "  {} needs {key}, and the maze has none", door(locked))?;
                }
            }
        }
        Ok(())
    }

    fn order(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let maze = self.maze;
        if !self.pickups.is_empty() {
            writeln!(f, "It takes these keys, in this order:")?;
        }
        for (turn, key) in (1..).zip(&self.pickups) {
            let (name, at) = (maze.key_name(key.label), maze.position(key.cell));
            write!(f, "{turn:4}. key {name} at {at}, after {}", steps(key.after))?;
            if maze.starts().len() > 1 {
                write!(f, ", by the robot from {}", maze.position(maze.starts()[key.walker]))?;
            }
            writeln!(f)?;
        }
        Ok(())
    }

    fn keys(&self, f: &mut Formatter<'_>) -> fmt::Result {
        use Role::{Mandatory, Optional, OutOfReach, Replaceable, Shortens, Unused, WithinReach};
        if self.roles.is_empty() {
            return writeln!(f, "\nThe maze has no keys.");
        }
        writeln!(f, "\nKeys:")?;
        let any_shortcut = Shortens { without: 0 };
        for group in
            [Mandatory, any_shortcut, Replaceable, Optional, Unused, WithinReach, OutOfReach]
        {
            let members = self.roles.iter().filter(|(_, role)| role.word() == group.word());
            let names = members.map(|&(label, role)| match (self.maze.key_name(label), role) {
                (name, Shortens { without }) => {
                    format!("{name} ({} without it)", steps(without as usize))
                }
                (name, _) => name,
            });
            match list(names, MOST_LISTED).as_str() {
                "" => {}
                names => writeln!(f, "  {}: {names}", group.word())?,
            }
        }
        Ok(())
    }
}

fn steps(count: usize) -> String {
    format!("{count} step{}", if count == 1 { "" } else { "s" })
}

fn list(mut items: impl Iterator<Item = String>, most: usize) -> String {
    let listed = items.by_ref().take(most).collect::<Vec<_>>().join(", ");
    match items.count() {
        0 => listed,
        more => format!("{listed} and {more} more"),
    }
}
