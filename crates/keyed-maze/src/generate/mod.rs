//! Seeded random mazes of several families.
//!
//! ```
//! use keyed_maze::generate::{Family, Generator};
//!
//! let mut mazes = Generator::new(Family::Dungeon, 50, 50).kinds(10).copies(5).seed(7);
//! assert_eq!(mazes.generate()?.slot_count(), 10);
//! # Ok::<(), keyed_maze::generate::GenerateError>(())
//! ```

mod edge_families;
mod keys;
mod mixed;
mod tile_families;
mod tree;

use std::fmt;
use std::ops::RangeInclusive;

use fastrand::Rng;
use search_core::Meter;

use crate::{BuildError, Layout, Maze, MazeBuilder, Slot};

/// The most memory that making a maze takes.
const BYTES_A_CELL: usize = 32;

/// A shape of maze.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs, reason = "`Family::description` says what each one is")]
pub enum Family {
    Open,
    Vault,
    Sealed,
    Dungeon,
    Doors,
    Shortcuts,
    Either,
    Rooms,
    Quadrants,
    Mixed,
}

impl Family {
    /// Every family.
    pub const ALL: &[Self] = &[
        Self::Open,
        Self::Vault,
        Self::Sealed,
        Self::Dungeon,
        Self::Doors,
        Self::Shortcuts,
        Self::Either,
        Self::Rooms,
        Self::Quadrants,
        Self::Mixed,
    ];

    const fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Open => ("open", "Few walls and doors, so that keys rarely matter"),
            Self::Vault => ("vault", "An open floor, with the exit behind one door of every kind"),
            Self::Sealed => ("sealed", "An open floor, with the exit walled in"),
            Self::Dungeon => {
                ("dungeon", "Winding corridors with a few loops, locked along the way")
            }
            Self::Doors => ("doors", "A third of all passages are doors"),
            Self::Shortcuts => ("shortcuts", "Winding corridors in which keys only open shortcuts"),
            Self::Either => ("either", "Walls before the exit, each passed by either of two keys"),
            Self::Rooms => ("rooms", "Open rooms joined by doors, drawn as a grid"),
            Self::Quadrants => {
                ("quadrants", "Four quadrants of tunnels round an open centre, drawn as a grid")
            }
            Self::Mixed => ("mixed", "All that the edges format allows, for testing other solvers"),
        }
    }

    /// The name, in lower case.
    pub const fn name(self) -> &'static str {
        self.words().0
    }

    /// What its mazes are like, in a line.
    pub const fn description(self) -> &'static str {
        self.words().1
    }

    /// Where its mazes have their walls and doors.
    pub const fn layout(self) -> Layout {
        match self {
            Self::Rooms | Self::Quadrants => Layout::Tiles,
            _ => Layout::Edges,
        }
    }
}

impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Why no maze of a family could be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GenerateError {
    /// The size or the number of kinds is past a limit of all mazes.
    #[error(transparent)]
    Maze(#[from] BuildError),
    /// The family needs what this says.
    #[error("the maze is too small: this family needs {0}")]
    TooSmall(&'static str),
    /// The family's goal is to collect keys, and there are none.
    #[error("this family needs at least one kind of key, since its goal is to collect them")]
    NoKeys,
}

/// An endless supply of mazes of one family. The same settings give the same mazes.
#[derive(Clone, Debug)]
pub struct Generator {
    family: Family,
    /// What the rows, columns and kinds of each maze are drawn from.
    ranges: [RangeInclusive<u32>; 3],
    rows: u32,
    columns: u32,
    kinds: u32,
    copies: u32,
    rng: Rng,
}

impl Generator {
    /// Mazes with no keys yet, one copy of each, and the seed 1.
    pub fn new(family: Family, rows: u32, columns: u32) -> Self {
        let ranges = [rows..=rows, columns..=columns, 0..=0];
        Self { family, ranges, rows, columns, kinds: 0, copies: 1, rng: Rng::with_seed(1) }
    }

    /// Sets the number of kinds of key, up to 64.
    #[must_use]
    pub fn kinds(self, kinds: u32) -> Self {
        self.kinds_between(kinds..=kinds)
    }

    /// Draws the number of kinds anew for each maze. An empty range means its start.
    #[must_use]
    pub fn kinds_between(mut self, kinds: RangeInclusive<u32>) -> Self {
        self.ranges[2] = kinds;
        self
    }

    /// Draws the rows and the columns anew for each maze. An empty range means its start.
    #[must_use]
    pub fn size_between(mut self, rows: RangeInclusive<u32>, columns: RangeInclusive<u32>) -> Self {
        (self.ranges[0], self.ranges[1]) = (rows, columns);
        self
    }

    /// Sets the number of keys of each kind.
    #[must_use]
    pub fn copies(self, copies: u32) -> Self {
        Self { copies, ..self }
    }

    /// Sets the seed.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { rng: Rng::with_seed(seed), ..self }
    }

    /// Makes the next maze.
    ///
    /// # Errors
    /// If the size or the number of kinds is past a limit, the keys and doors do not fit, or the
    /// memory is lacking.
    pub fn generate(&mut self) -> Result<Maze, GenerateError> {
        // A range that passes a limit is refused at once, and not when that end is drawn.
        let [rows, columns, kinds] = &self.ranges;
        MazeBuilder::new(*rows.start(), *columns.start())?;
        MazeBuilder::new(*rows.end().max(rows.start()), *columns.end().max(columns.start()))?;
        if *kinds.end().max(kinds.start()) as usize > Slot::LIMIT {
            return Err(BuildError::TooManyDoorKinds.into());
        }
        [self.rows, self.columns, self.kinds] = self.ranges.clone().map(|range| {
            if range.start() < range.end() { self.rng.u32(range) } else { *range.start() }
        });
        let maze = MazeBuilder::new(self.rows, self.columns)?;
        require(
            self.kinds == 0 || self.copies <= self.rows * self.columns,
            "more cells than copies",
        )?;
        let bytes = BYTES_A_CELL * (self.rows * self.columns) as usize;
        Meter::default().probe_allocation(bytes).or(Err(BuildError::OutOfMemory))?;
        let maze = match self.family {
            Family::Open => self.scattered(maze, 0.08, 0.02),
            Family::Doors => self.scattered(maze, 0.12, 0.33),
            Family::Sealed => self.sealed(maze),
            Family::Vault => self.vault(maze),
            Family::Dungeon => self.dungeon(maze),
            Family::Shortcuts => self.shortcuts(maze),
            Family::Either => self.either(maze),
            Family::Rooms => self.rooms(maze),
            Family::Quadrants => self.quadrants(maze),
            Family::Mixed => self.mixed(maze),
        };
        Ok(maze?.build()?)
    }

    /// A random index into `length` things, the same on every platform.
    fn index(&mut self, length: usize) -> usize {
        self.rng.u32(..length as u32) as usize
    }

    /// Up to `count` of `items`, in random order.
    fn sample<T>(&mut self, mut items: Vec<T>, count: usize) -> Vec<T> {
        (0..count.min(items.len())).map(|_| items.swap_remove(self.index(items.len()))).collect()
    }

    /// A random kind of door or, where there are no kinds, 0 for a wall.
    fn any_kind(&mut self) -> u32 {
        self.rng.u32(self.kinds.min(1)..=self.kinds)
    }
}

/// A maze that is ready to build, or the reason why there is none.
type Draft = Result<MazeBuilder, GenerateError>;

fn require(met: bool, need: &'static str) -> Result<(), GenerateError> {
    if met { Ok(()) } else { Err(GenerateError::TooSmall(need)) }
}
