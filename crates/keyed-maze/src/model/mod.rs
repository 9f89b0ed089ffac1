//! The one model that every format is read into and every strategy works on.

mod builder;
mod error;
mod geometry;
mod keys;
mod property;

use std::fmt;

pub use builder::MazeBuilder;
pub use error::BuildError;
pub use geometry::{Cell, Direction, Position};
pub use keys::{Gate, KeySet, Label, Slot};
pub(crate) use property::Property;

/// What ends a walk.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Goal {
    /// Reach any exit. There is then exactly one start.
    Exit,
    /// Hold one key of each kind that lies in the maze.
    Keys,
}

impl fmt::Display for Goal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Exit => "reach an exit",
            Self::Keys => "collect one key of each kind",
        })
    }
}

/// Where a maze's walls and doors stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Layout {
    /// Between cells. A gate is the same both ways.
    Edges,
    /// In cells. A door is a gate on every step into its cell, and a solid cell is walled both ways.
    Tiles,
}

/// A key that opens a door or that the goal asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Key {
    /// Where it lies.
    pub cell: Cell,
    /// Its kind.
    pub slot: Slot,
}

/// A checked maze: a rectangle of cells with gates between them, keys, starts and a goal.
///
/// A key is picked up by standing on it and is never used up. Several starts are robots that share
/// their keys, move one at a time and do not block each other.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Maze {
    rows: u32,
    columns: u32,
    gates: Vec<[Gate; 4]>,
    /// What fills each cell. Empty in the layout [`Layout::Edges`].
    tiles: Vec<Gate>,
    labels: Vec<Label>,
    keys: Vec<Key>,
    spare_keys: Vec<(Cell, Label)>,
    starts: Vec<Cell>,
    exits: Vec<Cell>,
    goal: Goal,
}

impl Maze {
    /// The most cells that a maze can have.
    pub const MAX_CELLS: usize = 100_000_000;
    /// The most starts that a maze can have.
    pub const MAX_STARTS: usize = 4;

    /// The number of rows.
    #[inline]
    pub fn rows(&self) -> u32 {
        self.rows
    }

    /// The number of columns.
    #[inline]
    pub fn columns(&self) -> u32 {
        self.columns
    }

    /// The number of cells, solid ones included.
    #[inline]
    pub fn cell_count(&self) -> usize {
        self.gates.len()
    }

    /// Every cell, row by row.
    pub fn cells(&self) -> impl DoubleEndedIterator<Item = Cell> + Clone + use<> {
        (0..self.rows * self.columns).map(Cell)
    }

    /// The cell at a position, if that is on the grid.
    #[inline]
    pub fn cell(&self, position: impl Into<Position>) -> Option<Cell> {
        let Position { row, column } = position.into();
        (row < self.rows && column < self.columns).then(|| Cell(row * self.columns + column))
    }

    /// The row and column of a cell.
    #[inline]
    pub fn position(&self, cell: Cell) -> Position {
        Position { row: cell.0 / self.columns, column: cell.0 % self.columns }
    }

    /// For each cell, the gate for leaving it in each [`Direction`]. The border is all walls.
    #[inline]
    pub(crate) fn gates(&self) -> &[[Gate; 4]] {
        &self.gates
    }

    /// The gate for leaving `cell` in `direction`.
    #[inline]
    pub fn gate(&self, cell: Cell, direction: Direction) -> Gate {
        self.gates[cell.index()][direction as usize]
    }

    /// The cell one step away. It is meaningless across the border, where the gate is a wall.
    #[inline]
    pub fn step(&self, cell: Cell, direction: Direction) -> Cell {
        let offsets = [self.columns.wrapping_neg(), self.columns, u32::MAX, 1];
        Cell(cell.0.wrapping_add(offsets[direction as usize]))
    }

    /// The cells next to `cell` that no wall parts from it, each with the gate on the way there.
    #[inline]
    pub fn neighbours(&self, cell: Cell) -> impl Iterator<Item = (Cell, Gate)> {
        let steps = Direction::ALL.map(|way| (self.step(cell, way), self.gate(cell, way)));
        steps.into_iter().filter(|&(_, gate)| gate != Gate::WALL)
    }

    /// Each pair of adjacent cells once, as the upper or left one and the way to the other.
    pub fn inner_edges(&self) -> impl Iterator<Item = (Cell, Direction)> + use<> {
        let (rows, columns) = (self.rows, self.columns);
        (0..rows).flat_map(move |row| {
            (0..columns).flat_map(move |column| {
                let cell = Cell(row * columns + column);
                let down = (row + 1 < rows).then_some((cell, Direction::Down));
                down.into_iter().chain((column + 1 < columns).then_some((cell, Direction::Right)))
            })
        })
    }

    /// Where the walls and doors stand.
    #[inline]
    pub fn layout(&self) -> Layout {
        if self.tiles.is_empty() { Layout::Edges } else { Layout::Tiles }
    }

    /// What fills a cell: a wall, a door, or nothing, as always in the layout [`Layout::Edges`].
    #[inline]
    pub fn tile(&self, cell: Cell) -> Gate {
        self.tiles.get(cell.index()).copied().unwrap_or(Gate::OPEN)
    }

    /// What fills each cell, or nothing in the layout [`Layout::Edges`].
    #[inline]
    pub(crate) fn tiles(&self) -> &[Gate] {
        &self.tiles
    }

    /// The number of slots: one for each kind of door and, if the goal is [`Goal::Keys`], of key.
    #[inline]
    pub fn slot_count(&self) -> usize {
        self.labels.len()
    }

    /// What the maze's author calls the kind in `slot`.
    #[inline]
    pub fn label(&self, slot: Slot) -> Label {
        self.labels[slot.index()]
    }

    /// The slot of a kind, if it has one.
    pub fn slot(&self, label: Label) -> Option<Slot> {
        self.labels.iter().position(|&known| known == label).map(Slot::new)
    }

    /// A kind of key as the maze's format writes it: a letter among tiles, and else a number.
    pub fn key_name(&self, label: Label) -> String {
        let letter = label.letter().filter(|_| self.layout() == Layout::Tiles);
        letter.map_or_else(|| label.0.to_string(), String::from)
    }

    /// The same for a kind of door, whose letter is a capital.
    pub(crate) fn door_name(&self, label: Label) -> String {
        self.key_name(label).to_ascii_uppercase()
    }

    /// A copy in which no key of `slot` lies.
    pub(crate) fn without_keys(&self, slot: Slot) -> Self {
        let mut maze = self.clone();
        maze.keys.retain(|key| key.slot != slot);
        maze
    }

    /// The keys that have a slot, sorted by cell and then slot, without repeats.
    #[inline]
    pub fn keys(&self) -> &[Key] {
        &self.keys
    }

    /// The keys that lie in `cell`, by binary search.
    pub fn keys_at(&self, cell: Cell) -> KeySet {
        let from = self.keys.partition_point(|key| key.cell < cell);
        self.keys[from..].iter().take_while(|key| key.cell == cell).map(|key| key.slot).collect()
    }

    /// The slots that have a key somewhere, which is what [`Goal::Keys`] asks for.
    /// A door of any other slot never opens.
    pub fn all_keys(&self) -> KeySet {
        self.keys.iter().map(|key| key.slot).collect()
    }

    /// Every key with its label, sorted. Unlike [`Maze::keys`], it has those that serve no purpose.
    pub fn labelled_keys(&self) -> Vec<(Cell, Label)> {
        let mut keys: Vec<_> = self.each_labelled_key().collect();
        keys.sort_unstable();
        keys
    }

    /// The same in no order, and without a copy.
    pub(crate) fn each_labelled_key(&self) -> impl Iterator<Item = (Cell, Label)> {
        let keys = self.keys.iter().map(|key| (key.cell, self.label(key.slot)));
        keys.chain(self.spare_keys.iter().copied())
    }

    /// The number of kinds of key that lie in the maze, with those that open nothing.
    pub fn key_kinds(&self) -> usize {
        let labels = self.each_labelled_key().map(|(_, label)| label);
        labels.collect::<foldhash::HashSet<_>>().len()
    }

    /// The keys that have no slot, sorted.
    pub(crate) fn spare_keys(&self) -> &[(Cell, Label)] {
        &self.spare_keys
    }

    /// The kinds of the keys in `cell` that have no slot, by binary search.
    pub(crate) fn spare_keys_at(&self, cell: Cell) -> impl Iterator<Item = Label> {
        let from = self.spare_keys.partition_point(|key| key.0 < cell);
        self.spare_keys[from..].iter().take_while(move |key| key.0 == cell).map(|key| key.1)
    }

    /// The memory that the maze holds.
    pub fn heap_bytes(&self) -> usize {
        size_of_val(self.gates())
            + size_of_val(self.tiles())
            + size_of_val(self.keys())
            + size_of_val(self.spare_keys())
            + size_of_val(self.exits())
    }

    /// The cells where the walkers begin: from one to [`Maze::MAX_STARTS`].
    #[inline]
    pub fn starts(&self) -> &[Cell] {
        &self.starts
    }

    /// The exits, sorted and without repeats. They are plain floor unless the goal is [`Goal::Exit`].
    #[inline]
    pub fn exits(&self) -> &[Cell] {
        &self.exits
    }

    /// What ends a walk.
    #[inline]
    pub fn goal(&self) -> Goal {
        self.goal
    }

    /// The maze in the layout [`Layout::Tiles`], as the `grid` format needs it. Each edge becomes
    /// a cell of its own, so every walk takes twice the steps. A maze of tiles is just copied.
    ///
    /// # Errors
    /// If that makes more than [`Maze::MAX_CELLS`] cells.
    pub fn to_tiles(&self) -> Result<Self, BuildError> {
        if self.layout() == Layout::Tiles {
            return Ok(self.clone());
        }
        let between = |a: Cell, b: Cell| {
            let (a, b) = (self.position(a), self.position(b));
            (a.row + b.row, a.column + b.column)
        };
        let mut tiles = MazeBuilder::new(2 * self.rows - 1, 2 * self.columns - 1)?;
        for (cell, way) in self.inner_edges() {
            let (gate, at) = (self.gate(cell, way), between(cell, self.step(cell, way)));
            if let Some(slot) = gate.slot() {
                tiles.door_tile(at, self.label(slot))?;
            } else if gate == Gate::WALL {
                tiles.wall_tile(at)?;
            }
            if way == Direction::Down && at.1 > 0 {
                tiles.wall_tile((at.0, at.1 - 1))?;
            }
        }
        for (cell, label) in self.labelled_keys() {
            tiles.key(between(cell, cell), label)?;
        }
        for &cell in &self.starts {
            tiles.start(between(cell, cell))?;
        }
        for &cell in &self.exits {
            tiles.exit(between(cell, cell))?;
        }
        tiles.goal(self.goal);
        tiles.build()
    }
}
