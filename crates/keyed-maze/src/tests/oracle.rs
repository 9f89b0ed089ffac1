//! The rules of a maze, written again with no help from the engine.

use std::collections::{HashSet, VecDeque};

use crate::{Cell, Direction, Goal, KeySet, Maze, Walk};

fn meets_goal(maze: &Maze, cells: &[Cell], keys: KeySet) -> bool {
    match maze.goal() {
        Goal::Exit => maze.exits().contains(&cells[0]),
        Goal::Keys => keys == maze.all_keys(),
    }
}

fn keys_on_starts(maze: &Maze) -> KeySet {
    maze.starts().iter().fold(KeySet::EMPTY, |keys, &start| keys | maze.keys_at(start))
}

fn steps_from(maze: &Maze, cell: Cell, keys: KeySet) -> impl Iterator<Item = Cell> {
    let open = Direction::ALL.into_iter().filter(move |&way| keys.opens(maze.gate(cell, way)));
    open.map(move |way| maze.step(cell, way))
}

/// The fewest steps, by plain breadth-first search.
pub(super) fn fewest_steps(maze: &Maze) -> Option<u32> {
    let mut cells = [Cell(0); Maze::MAX_STARTS];
    cells[..maze.starts().len()].copy_from_slice(maze.starts());
    let start = (cells, keys_on_starts(maze));
    let (mut seen, mut queue) = (HashSet::from([start]), VecDeque::from([(start, 0)]));
    while let Some(((cells, keys), steps)) = queue.pop_front() {
        if meets_goal(maze, &cells, keys) {
            return Some(steps);
        }
        for walker in 0..maze.starts().len() {
            for to in steps_from(maze, cells[walker], keys) {
                let mut next = (cells, keys | maze.keys_at(to));
                next.0[walker] = to;
                if seen.insert(next) {
                    queue.push_back((next, steps + 1));
                }
            }
        }
    }
    None
}

/// The steps of `walk`, if each is allowed and the last meets the goal.
pub(super) fn replay(maze: &Maze, walk: &Walk) -> Option<u32> {
    let (mut cells, mut keys) = (maze.starts().to_vec(), keys_on_starts(maze));
    for (walker, to) in walk.steps() {
        cells[walker] = steps_from(maze, cells[walker], keys).find(|&next| next == to)?;
        keys |= maze.keys_at(to);
    }
    meets_goal(maze, &cells, keys).then_some(walk.steps().len() as u32)
}
