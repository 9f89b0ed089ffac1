//! The check of a plain keyed maze.
//!
//! Every step in a maze can be undone and no key is ever lost, so it has no softlock. What remains
//! is whether the goal can be reached, and one flood that waits at each locked door tells that.

use keyed_maze::{Cell, Goal, KeySet, Layout, Maze, Slot};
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

impl MazeReport {
    /// The exits, keys and doors of `maze` that can never be reached or opened, in words.
    pub fn unreachable(&self, maze: &Maze) -> impl Iterator<Item = String> {
        let is_reached = |cell: Cell| self.reached[cell.index()];
        let exits = maze.exits().iter().filter(|_| maze.goal() == Goal::Exit);
        let exits = exits.map(|&cell| ("exit", cell));
        let keys = maze.labelled_keys().into_iter().map(|(cell, _)| ("key", cell));
        let doors = maze.cells().filter(|&cell| maze.tile(cell).slot().is_some());
        let in_cells = (exits.chain(keys).chain(doors.map(|cell| ("door", cell))))
            .filter(move |&(_, cell)| !is_reached(cell))
            .map(|(thing, cell)| format!("the {thing} at {}", maze.position(cell)));
        let edges = maze.inner_edges().take_while(|_| maze.layout() == Layout::Edges);
        in_cells.chain(edges.filter_map(move |(cell, way)| {
            let (slot, next) = (maze.gate(cell, way).slot()?, maze.step(cell, way));
            let opens = self.keys.contains(slot) && is_reached(cell) && is_reached(next);
            let [from, to] = [cell, next].map(|end| maze.position(end));
            (!opens).then(|| format!("the door between {from} and {to}"))
        }))
    }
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
