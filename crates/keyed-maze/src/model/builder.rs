//! Making a maze in code. The readers and the generator go through the same checks.

use super::{BuildError, Cell, Direction, Gate, Goal, Key, Label, Layout, Maze, Position, Slot};

/// Makes a [`Maze`] from an open floor. Positions are `(row, column)`, counted from 0.
///
/// ```
/// use keyed_maze::{Goal, MazeBuilder};
///
/// let mut builder = MazeBuilder::new(2, 3)?;
/// builder.start((0, 0))?.exit((1, 2))?.key((1, 0), 7)?;
/// builder.wall((0, 2), (1, 2))?.door((1, 1), (1, 2), 7)?;
/// let maze = builder.build()?;
/// assert_eq!((maze.goal(), maze.slot_count()), (Goal::Exit, 1));
/// # Ok::<(), keyed_maze::BuildError>(())
/// ```
#[derive(Clone, Debug)]
pub struct MazeBuilder {
    /// At most one of its `gates` and `tiles` is filled, and which one is the layout.
    maze: Maze,
    /// The gate for each small label, or `OPEN` while it has none. Label 0 is the wall.
    known_gates: [Gate; 256],
    goal: Option<Goal>,
}

impl MazeBuilder {
    /// An open floor of this size.
    ///
    /// # Errors
    /// If it has no cell, or more than [`Maze::MAX_CELLS`].
    pub fn new(rows: u32, columns: u32) -> Result<Self, BuildError> {
        match u64::from(rows) * u64::from(columns) {
            0 => return Err(BuildError::Empty),
            cells if cells > Maze::MAX_CELLS as u64 => {
                return Err(BuildError::TooLarge { rows, columns });
            }
            _ => {}
        }
        let maze = Maze {
            rows,
            columns,
            gates: Vec::new(),
            tiles: Vec::new(),
            labels: Vec::new(),
            keys: Vec::new(),
            spare_keys: Vec::new(),
            starts: Vec::new(),
            exits: Vec::new(),
            goal: Goal::Exit,
        };
        let mut known_gates = [Gate::OPEN; 256];
        known_gates[0] = Gate::WALL;
        Ok(Self { maze, known_gates, goal: None })
    }

    /// A floor of this size, with wall in each cell whose row-major index `is_wall` accepts. It is
    /// much faster than a call of [`wall_tile`](Self::wall_tile) for each.
    ///
    /// # Errors
    /// As for [`new`](Self::new).
    pub fn with_walls(
        rows: u32,
        columns: u32,
        is_wall: impl Fn(usize) -> bool,
    ) -> Result<Self, BuildError> {
        let builder = Self::new(rows, columns)?;
        let tile = |cell| if is_wall(cell) { Gate::WALL } else { Gate::OPEN };
        let tiles = (0..builder.cell_count()).map(tile).collect();
        Ok(builder.with_tiles(tiles))
    }

    /// Puts a wall between two adjacent cells.
    ///
    /// # Errors
    /// If they are not adjacent cells, a door is there already, or the layout is [`Layout::Tiles`].
    pub fn wall(
        &mut self,
        a: impl Into<Position>,
        b: impl Into<Position>,
    ) -> Result<&mut Self, BuildError> {
        self.edge(a.into(), b.into(), 0).map(|()| self)
    }

    /// Puts a door between two adjacent cells. It is locked both ways.
    ///
    /// # Errors
    /// As for [`wall`](Self::wall), and for label 0 or a 65th kind of door.
    pub fn door(
        &mut self,
        a: impl Into<Position>,
        b: impl Into<Position>,
        label: impl Into<Label>,
    ) -> Result<&mut Self, BuildError> {
        self.edge(a.into(), b.into(), checked(label)?.0).map(|()| self)
    }

    /// Fills a cell with wall.
    ///
    /// # Errors
    /// If it is off the grid or a door, or walls or doors were put between cells.
    pub fn wall_tile(&mut self, at: impl Into<Position>) -> Result<&mut Self, BuildError> {
        self.tile(at.into(), 0).map(|()| self)
    }

    /// Fills a cell with a door, which takes its key to enter.
    ///
    /// # Errors
    /// As for [`wall_tile`](Self::wall_tile), and for label 0 or a 65th kind of door.
    pub fn door_tile(
        &mut self,
        at: impl Into<Position>,
        label: impl Into<Label>,
    ) -> Result<&mut Self, BuildError> {
        self.tile(at.into(), checked(label)?.0).map(|()| self)
    }

    /// Lays a key in a cell, which may hold several.
    ///
    /// # Errors
    /// If the cell is off the grid, the label is 0, or memory runs out.
    pub fn key(
        &mut self,
        at: impl Into<Position>,
        label: impl Into<Label>,
    ) -> Result<&mut Self, BuildError> {
        let key = (self.cell(at.into())?, checked(label)?);
        self.maze.spare_keys.try_reserve(1).map_err(|_| BuildError::OutOfMemory)?;
        self.maze.spare_keys.push(key);
        Ok(self)
    }

    /// Adds a start, and with it a walker.
    ///
    /// # Errors
    /// If the cell is off the grid, or there are [`Maze::MAX_STARTS`] already.
    pub fn start(&mut self, at: impl Into<Position>) -> Result<&mut Self, BuildError> {
        if self.maze.starts.len() == Maze::MAX_STARTS {
            return Err(BuildError::TooManyStarts);
        }
        let cell = self.cell(at.into())?;
        self.maze.starts.push(cell);
        Ok(self)
    }

    /// Adds an exit.
    ///
    /// # Errors
    /// If the cell is off the grid, or memory runs out.
    pub fn exit(&mut self, at: impl Into<Position>) -> Result<&mut Self, BuildError> {
        let cell = self.cell(at.into())?;
        self.maze.exits.try_reserve(1).map_err(|_| BuildError::OutOfMemory)?;
        self.maze.exits.push(cell);
        Ok(self)
    }

    /// Settles the goal. By default it is to reach an exit or, without one, to collect the keys.
    pub fn goal(&mut self, goal: Goal) -> &mut Self {
        self.goal = Some(goal);
        self
    }

    /// Checks the maze as a whole.
    ///
    /// # Errors
    /// If it has no start or no goal, several robots and the goal [`Goal::Exit`], too many kinds,
    /// or a key, start or exit in a cell that is not floor.
    pub fn build(mut self) -> Result<Maze, BuildError> {
        self.maze.goal = self.checked_goal()?;
        self.check_floors()?;
        self.sort_keys()?;
        self.maze.exits.sort_unstable();
        self.maze.exits.dedup();
        match self.maze.layout() {
            Layout::Tiles => {
                self.maze.gates = gates_round_tiles(&self.maze.tiles, self.maze.columns as usize);
            }
            Layout::Edges if self.maze.gates.is_empty() => self.lay_open_floor()?,
            Layout::Edges => {}
        }
        Ok(self.maze)
    }

    /// Puts a wall (`kind` 0) or a door between two cells. It has no branch that depends on the
    /// edge's direction or kind, which a reader meets in no predictable order.
    #[inline(always)]
    pub(crate) fn edge(&mut self, a: Position, b: Position, kind: u32) -> Result<(), BuildError> {
        let (from, to) = (self.cell(a)?, self.cell(b)?);
        let apart = |a: u32, b: u32| (i64::from(a) - i64::from(b)).pow(2);
        if apart(a.row, b.row) + apart(a.column, b.column) != 1 {
            return Err(BuildError::NotAdjacent(a, b));
        }
        if self.maze.gates.is_empty() {
            self.lay_open_floor()?;
        }
        let gate = self.gate(kind)?;
        let way = usize::from(a.row == b.row) << 1 | usize::from(from < to);
        let gates = self.maze.gates.as_mut_slice();
        let there = &mut gates[from.index()][way];
        if *there != Gate::OPEN && *there != gate {
            return Err(BuildError::ConflictingEdge(a, b));
        }
        *there = gate;
        gates[to.index()][way ^ 1] = gate;
        Ok(())
    }

    /// Takes wall or open for every cell at once.
    pub(crate) fn with_tiles(mut self, tiles: Vec<Gate>) -> Self {
        debug_assert_eq!(tiles.len(), self.cell_count());
        self.maze.tiles = tiles;
        self
    }

    fn tile(&mut self, at: Position, kind: u32) -> Result<(), BuildError> {
        let cell = self.cell(at)?;
        if !self.maze.gates.is_empty() {
            return Err(BuildError::MixedLayout);
        }
        self.maze.tiles.resize(self.cell_count(), Gate::OPEN);
        let gate = self.gate(kind)?;
        let there = &mut self.maze.tiles[cell.index()];
        if *there != Gate::OPEN && *there != gate {
            return Err(BuildError::ConflictingTile(at));
        }
        *there = gate;
        Ok(())
    }

    #[inline]
    fn cell(&self, position: Position) -> Result<Cell, BuildError> {
        let Maze { rows, columns, .. } = self.maze;
        self.maze.cell(position).ok_or(BuildError::OffGrid { position, rows, columns })
    }

    fn cell_count(&self) -> usize {
        self.maze.rows as usize * self.maze.columns as usize
    }

    #[inline]
    fn gate(&mut self, kind: u32) -> Result<Gate, BuildError> {
        match self.known_gates.get(kind as usize) {
            Some(&gate) if gate != Gate::OPEN => Ok(gate),
            _ => self.claim_slot(Label(kind)).map(Gate::door).ok_or(BuildError::TooManyDoorKinds),
        }
    }

    fn find_slot(&self, label: Label) -> Option<Slot> {
        match self.known_gates.get(label.0 as usize) {
            Some(gate) => gate.slot(),
            None => self.maze.slot(label),
        }
    }

    /// The slot of `label`, which gets the next free one if it has none.
    #[cold]
    fn claim_slot(&mut self, label: Label) -> Option<Slot> {
        self.find_slot(label).or_else(|| {
            let next = self.maze.labels.len();
            let slot = (next < Slot::LIMIT).then(|| Slot::new(next))?;
            self.maze.labels.push(label);
            if let Some(known) = self.known_gates.get_mut(label.0 as usize) {
                *known = Gate::door(slot);
            }
            Some(slot)
        })
    }

    #[cold]
    fn lay_open_floor(&mut self) -> Result<(), BuildError> {
        if !self.maze.tiles.is_empty() {
            return Err(BuildError::MixedLayout);
        }
        // A header of a few bytes can ask for this much.
        let cells = self.cell_count();
        self.maze.gates.try_reserve_exact(cells).map_err(|_| BuildError::OutOfMemory)?;
        self.maze.gates.resize(cells, [Gate::OPEN; 4]);
        wall_border(&mut self.maze.gates, self.maze.columns as usize);
        Ok(())
    }

    fn checked_goal(&self) -> Result<Goal, BuildError> {
        let Maze { starts, exits, spare_keys, .. } = &self.maze;
        let implied = match (exits.is_empty(), spare_keys.is_empty()) {
            (false, _) => Some(Goal::Exit),
            (true, false) => Some(Goal::Keys),
            (true, true) => None,
        };
        match (starts.len(), self.goal.or(implied)) {
            (0, _) => Err(BuildError::NoStart),
            (_, None) => Err(BuildError::NoGoal),
            (2.., Some(Goal::Exit)) => Err(BuildError::SeveralRobotsToExit),
            (_, Some(goal)) => Ok(goal),
        }
    }

    fn check_floors(&self) -> Result<(), BuildError> {
        let maze = &self.maze;
        let keys = maze.spare_keys.iter().map(|(cell, _)| cell);
        let mut used = keys.chain(&maze.starts).chain(&maze.exits);
        match used.find(|&&cell| maze.tile(cell) != Gate::OPEN) {
            Some(&cell) => Err(BuildError::NotFloor(maze.position(cell))),
            None => Ok(()),
        }
    }

    /// Every key is laid as a spare one. This moves those that matter to `keys`.
    fn sort_keys(&mut self) -> Result<(), BuildError> {
        // There may be a key in every cell, so the list that was laid is reused and not copied.
        let mut laid = std::mem::take(&mut self.maze.spare_keys);
        if self.maze.goal == Goal::Keys {
            for &(_, label) in &laid {
                self.claim_slot(label).ok_or(BuildError::TooManyKeyKinds)?;
            }
        }
        let spare = laid.iter().filter(|&&(_, label)| self.find_slot(label).is_none()).count();
        let key = |(cell, label)| Some(Key { cell, slot: self.find_slot(label)? });
        (self.maze.keys, self.maze.spare_keys) = if spare > laid.len() / 2 {
            let keys = laid.extract_if(.., |laid| key(*laid).is_some()).filter_map(key).collect();
            (keys, laid)
        } else {
            let spare = laid.extract_if(.., |laid| key(*laid).is_none()).collect();
            (laid.into_iter().filter_map(key).collect(), spare)
        };
        self.maze.keys.shrink_to_fit();
        self.maze.spare_keys.shrink_to_fit();
        self.maze.keys.sort_unstable();
        self.maze.keys.dedup();
        self.maze.spare_keys.sort_unstable();
        self.maze.spare_keys.dedup();
        Ok(())
    }
}

fn checked(label: impl Into<Label>) -> Result<Label, BuildError> {
    Some(label.into()).filter(|label| label.0 != 0).ok_or(BuildError::KindZero)
}

/// The gates of a maze whose walls and doors fill cells.
fn gates_round_tiles(tiles: &[Gate], columns: usize) -> Vec<[Gate; 4]> {
    // With a row of wall above and below, each direction is one slice and the loop vectorises.
    let border = vec![Gate::WALL; columns];
    let padded = [&border, tiles, &border].concat();
    let [up, down, left, right] =
        [0, 2 * columns, columns - 1, columns + 1].map(|from| &padded[from..][..tiles.len()]);
    let around = up.iter().zip(down).zip(left.iter().zip(right));
    let mut gates: Vec<_> = (tiles.iter().zip(around))
        .map(|(&own, ((up, down), (left, right)))| {
            let solid = if own == Gate::WALL { u32::MAX } else { 0 };
            (u32::from_le_bytes([up.0, down.0, left.0, right.0]) | solid).to_le_bytes().map(Gate)
        })
        .collect();
    wall_border(&mut gates, columns);
    gates
}

fn wall_border(gates: &mut [[Gate; 4]], columns: usize) {
    let last_row = gates.len() - columns;
    for column in 0..columns {
        gates[column][Direction::Up as usize] = Gate::WALL;
        gates[last_row + column][Direction::Down as usize] = Gate::WALL;
    }
    for row in gates.chunks_exact_mut(columns) {
        row[0][Direction::Left as usize] = Gate::WALL;
        row[columns - 1][Direction::Right as usize] = Gate::WALL;
    }
}
