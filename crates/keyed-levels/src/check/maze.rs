//! The check of a plain keyed maze.
//!
//! Every step in a maze can be undone and no key is ever lost, so it has no softlock. What remains
//! is whether the goal can be reached, and one flood that waits at each locked door tells that.

use keyed_maze::{Cell, Goal, KeySet, Maze, Slot};
use search_core::{Limits, Reason, Soundness};

/// What [`check_maze`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MazeReport {
    /// [`Soundness::Ok`] or [`Soundness::Unsolvable`].
    pub soundness: Soundness,
    /// For each cell, whether a walker can get to it.
    pub reached: Vec<bool>,
    /// The kinds of key that can be had.
    pub keys: KeySet,
}

/// Finds out whether `maze` can be solved, in time linear in its size.
///
/// # Errors
/// If it meets a limit on time or memory, or is cancelled.
pub fn check_maze(maze: &Maze, limits: &Limits) -> Result<MazeReport, Reason> {
    let (mut meter, mut reached) = (limits.meter(), Vec::new());
    meter.reserve(&mut reached, maze.cell_count())?;
    reached.resize(maze.cell_count(), false);
    let is_exit =
        |cell: Cell| maze.goal() == Goal::Exit && maze.exits().binary_search(&cell).is_ok();
    let (mut keys, mut behind_doors) = (KeySet::EMPTY, vec![Vec::new(); Slot::LIMIT]);
    let mut waiting = Vec::<Cell>::new();
    meter.reserve(&mut waiting, maze.starts().len())?;
    waiting.extend(maze.starts());
    while let Some(cell) = waiting.pop() {
        if std::mem::replace(&mut reached[cell.index()], true) || is_exit(cell) {
            continue;
        } else if cell.0 % 0x1_0000 == 0 {
            limits.check()?;
        }
        for slot in maze.keys_at(cell).iter() {
            keys = keys.with(slot);
            meter.reserve(&mut waiting, behind_doors[slot.index()].len())?;
            waiting.append(&mut behind_doors[slot.index()]);
        }
        for (next, gate) in maze.neighbours(cell).filter(|(next, _)| !reached[next.index()]) {
            let list = match gate.slot() {
                Some(slot) if !keys.contains(slot) => &mut behind_doors[slot.index()],
                _ => &mut waiting,
            };
            meter.reserve(list, 1)?;
            list.push(next);
        }
    }
    let is_solvable = match maze.goal() {
        Goal::Exit => maze.exits().iter().any(|exit| reached[exit.index()]),
        _ => keys.contains_all(maze.all_keys()),
    };
    let soundness = if is_solvable { Soundness::Ok } else { Soundness::Unsolvable };
    Ok(MazeReport { soundness, reached, keys })
}
