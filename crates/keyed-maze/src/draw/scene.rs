//! What every kind of picture shows: the things that stand in a maze, and its cells in blocks.

use std::collections::{BTreeMap, HashMap};

use crate::itinerary::{self, Pickup, Steps};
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
pub(super) fn marks(maze: &Maze, steps: Steps, pickups: &[Pickup], room: usize) -> Vec<Mark> {
    let mark = |thing, cells, used| Mark { thing, cells, used, turn: None };
    let mut opened = BTreeMap::<[Cell; 2], Label>::new();
    for step in itinerary::strides(maze, steps) {
        let cells = match maze.layout() {
            Layout::Edges => [step.from.min(step.to), step.from.max(step.to)],
            Layout::Tiles => [step.to; 2],
        };
        opened.extend(step.door(maze).map(|label| (cells, label)));
        if opened.len() > room {
            opened.pop_last();
        }
    }
    let mut doors: Vec<_> = itinerary::doors(maze).take(room.saturating_add(1)).collect();
    if doors.len() > room {
        doors = opened.iter().map(|(&cells, &label)| (label, cells)).collect();
    }
    let doors = (doors.into_iter())
        .map(|(label, cells)| mark(Thing::Door(label), cells, opened.contains_key(&cells)));
    let turns: HashMap<_, _> = pickups.iter().map(|key| (key.cell, key.label)).zip(1..).collect();
    let keys = if maze.keys().len() + maze.spare_keys().len() <= room {
        maze.labelled_keys()
    } else {
        let mut taken: Vec<_> = turns.keys().copied().collect();
        taken.sort_unstable();
        taken
    };
    let keys = keys.into_iter().take(room).map(|(cell, label)| {
        let turn = turns.get(&(cell, label)).copied();
        Mark { turn, ..mark(Thing::Key(label), [cell; 2], turn.is_some()) }
    });
    let end = steps.iter().last().map_or(maze.starts()[0], |(_, cell)| cell);
    let is_shown = |&&cell: &&Cell| cell == end || maze.exits().len() <= room;
    let exits = maze.exits().iter().filter(|_| maze.goal() == Goal::Exit).filter(is_shown);
    let exits = exits.map(|&cell| mark(Thing::Exit, [cell; 2], cell == end));

    let mut marks: Vec<_> = doors.chain(exits).chain(keys).collect();
    marks.sort_by_key(|mark| mark.used);
    // Under the keys, since a key on a start would otherwise never show.
    let keys_from = marks.iter().position(|mark| mark.turn.is_some()).unwrap_or(marks.len());
    let starts = maze.starts().iter().map(|&cell| mark(Thing::Start, [cell; 2], true));
    marks.splice(keys_from..keys_from, starts);
    marks
}

/// The kinds of thing that the maze has, each with an example and its word, for a legend.
pub(super) fn legend(maze: &Maze) -> impl Iterator<Item = (Thing, &'static str)> {
    const DOORS_SEEN: usize = 1000;
    let key = maze.each_labelled_key().map(|(_, label)| label).min();
    let door = itinerary::doors(maze).take(DOORS_SEEN).map(|(label, _)| label).min();
    let exit = (maze.goal() == Goal::Exit).then_some(Thing::Exit);
    let things = [Some(Thing::Start), exit, key.map(Thing::Key), door.map(Thing::Door)];
    things
        .into_iter()
        .zip(["start", "exit", "key", "door"])
        .filter_map(|(thing, word)| Some((thing?, word)))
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

    /// For each block, row by row, the mean of `value` over its cells' entries in `table`. Those
    /// past the table's end count as 0.
    pub(super) fn means<T>(self, table: &[T], value: impl Fn(&T) -> u32) -> Vec<f64> {
        let sides = [self.maze.rows(), self.maze.columns()].map(|cells| cells as usize);
        let mut sums = vec![0_u64; self.rows * self.columns];
        for (row, entries) in table.chunks(sides[1]).take(sides[0]).enumerate() {
            let sums = &mut sums[row / self.size[0] * self.columns..];
            for (sum, run) in sums.iter_mut().zip(entries.chunks(self.size[1])) {
                *sum += run.iter().map(|entry| u64::from(value(entry))).sum::<u64>();
            }
        }
        let side = |axis: usize, at: usize| self.size[axis].min(sides[axis] - at * self.size[axis]);
        let cells = |block| side(0, block / self.columns) * side(1, block % self.columns);
        sums.into_iter().enumerate().map(|(block, sum)| sum as f64 / cells(block) as f64).collect()
    }

    /// How much of each block is wall, from 0 to 1.
    pub(super) fn walls(self) -> Vec<f64> {
        let wall = |&gate: &Gate| u32::from(gate == Gate::WALL);
        if self.maze.layout() == Layout::Tiles {
            return self.means(self.maze.tiles(), wall);
        }
        let walls = |gates: &[Gate; 4]| {
            wall(&gates[Direction::Down as usize]) + wall(&gates[Direction::Right as usize])
        };
        self.means(self.maze.gates(), walls).into_iter().map(|walls| walls / 4.0).collect()
    }

    /// Whether each block is water for the most part, given whether each cell is.
    pub(super) fn flooded(self, water: &[bool]) -> impl Iterator<Item = bool> + use<> {
        self.means(water, |&wet| wet.into()).into_iter().map(|share| share >= 0.5)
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
