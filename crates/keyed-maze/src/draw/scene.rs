//! What every kind of picture shows: the things that stand in a maze, and its cells in blocks.

use std::collections::{HashMap, HashSet};

use crate::itinerary::{self, Pickup};
use crate::{Cell, Direction, Gate, Goal, Label, Layout, Maze};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Thing {
    Start,
    Exit,
    Key(Label),
    Door(Label),
}

#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub(super) thing: Thing,
    /// Its cell twice or, for a door between cells, those two with the upper or left one first.
    pub(super) cells: [Cell; 2],
    /// Whether the walk starts on it, ends on it, takes it or opens it.
    pub(super) used: bool,
    /// For a key that the walk takes, its turn, from 1.
    pub(super) turn: Option<usize>,
}

/// Everything that stands in the maze, with the most important last so that it is drawn on top.
/// Of what the walk does not use, all is left out if there is more than `room` for.
pub(super) fn marks(
    maze: &Maze,
    steps: &[(usize, Cell)],
    pickups: &[Pickup],
    room: usize,
) -> Vec<Mark> {
    let mark = |thing, cells, used| Mark { thing, cells, used, turn: None };
    let opened: HashSet<[Cell; 2]> = itinerary::strides(maze, steps)
        .filter(|stride| stride.door(maze).is_some())
        .map(|step| match maze.layout() {
            Layout::Edges => [step.from.min(step.to), step.from.max(step.to)],
            Layout::Tiles => [step.to; 2],
        })
        .collect();
    let doors = itinerary::doors(maze)
        .map(|(label, cells)| mark(Thing::Door(label), cells, opened.contains(&cells)));
    let turns: HashMap<_, _> = pickups.iter().map(|key| (key.cell, key.label)).zip(1..).collect();
    let keys = maze.labelled_keys().into_iter().map(|(cell, label)| {
        let turn = turns.get(&(cell, label)).copied();
        Mark { turn, ..mark(Thing::Key(label), [cell; 2], turn.is_some()) }
    });
    let end = steps.last().map_or(maze.starts()[0], |&(_, cell)| cell);
    let exits = maze.exits().iter().filter(|_| maze.goal() == Goal::Exit);
    let exits = exits.map(|&cell| mark(Thing::Exit, [cell; 2], cell == end));

    let mut marks = Vec::new();
    for mut group in [doors.collect(), exits.collect(), keys.collect::<Vec<_>>()] {
        if group.len() > room {
            group.retain(|mark| mark.used);
            group.truncate(room);
        }
        marks.append(&mut group);
    }
    marks.sort_by_key(|mark| mark.used);
    // Under the keys, since a key on a start would otherwise never show.
    let keys_from = marks.iter().position(|mark| mark.turn.is_some()).unwrap_or(marks.len());
    let starts = maze.starts().iter().map(|&cell| mark(Thing::Start, [cell; 2], true));
    marks.splice(keys_from..keys_from, starts);
    marks
}

/// A maze's cells, gathered into blocks.
#[derive(Clone, Copy)]
pub(super) struct Blocks<'m> {
    pub(super) maze: &'m Maze,
    /// The rows and the columns of cells in a block.
    pub(super) size: [usize; 2],
    pub(super) rows: usize,
    pub(super) columns: usize,
}

impl<'m> Blocks<'m> {
    pub(super) fn new(maze: &'m Maze, size: [usize; 2]) -> Self {
        let rows = (maze.rows() as usize).div_ceil(size[0]);
        Self { maze, size, rows, columns: (maze.columns() as usize).div_ceil(size[1]) }
    }

    /// Whether each block is one cell.
    pub(super) fn are_cells(self) -> bool {
        self.size == [1, 1]
    }

    /// The row and column of the block that holds `cell`.
    pub(super) fn of(self, cell: Cell) -> [usize; 2] {
        let at = self.maze.position(cell);
        [at.row as usize / self.size[0], at.column as usize / self.size[1]]
    }

    /// The mean of `value` over each block's cells, row by row.
    pub(super) fn means(self, value: impl Fn(Cell) -> f64) -> Vec<f64> {
        let mut sums = vec![(0.0, 0.0); self.rows * self.columns];
        for cell in self.maze.cells() {
            let [row, column] = self.of(cell);
            let (sum, count) = &mut sums[row * self.columns + column];
            *sum += value(cell);
            *count += 1.0;
        }
        sums.into_iter().map(|(sum, count)| sum / count).collect()
    }

    /// How much of each block is wall, from 0 to 1.
    pub(super) fn walls(self) -> Vec<f64> {
        let maze = self.maze;
        let walled = |cell, way| f64::from(maze.gate(cell, way) == Gate::WALL);
        self.means(|cell| match maze.layout() {
            Layout::Tiles => f64::from(maze.tile(cell) == Gate::WALL),
            Layout::Edges => (walled(cell, Direction::Down) + walled(cell, Direction::Right)) / 4.0,
        })
    }

    /// A line that says what a block is, unless it is a cell.
    pub(super) fn scale_note(self) -> Option<String> {
        let [rows, columns] = self.size;
        let rows = rows.min(self.maze.rows() as usize);
        let columns = columns.min(self.maze.columns() as usize);
        (!self.are_cells())
            .then(|| format!("Each block is {rows}x{columns} cells, shaded by its walls."))
    }
}

/// The way from one point of a lattice to the next, or `None` if they are the same.
pub(super) fn heading(from: [usize; 2], to: [usize; 2]) -> Option<Direction> {
    use std::cmp::Ordering::{Equal, Greater, Less};
    match (to[0].cmp(&from[0]), to[1].cmp(&from[1])) {
        (Less, _) => Some(Direction::Up),
        (Greater, _) => Some(Direction::Down),
        (Equal, Less) => Some(Direction::Left),
        (Equal, Greater) => Some(Direction::Right),
        (Equal, Equal) => None,
    }
}
