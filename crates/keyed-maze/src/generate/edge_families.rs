//! The families whose walls and doors stand between cells.

use super::keys::Placement;
use super::tree::{Edge, Tree, edges};
use super::{Draft, GenerateError, Generator, require};
use crate::{MazeBuilder, Position};

impl Generator {
    pub(super) fn scattered(&mut self, mut maze: MazeBuilder, walls: f64, doors: f64) -> Draft {
        self.sprinkle(&mut maze, walls, doors, |_| true)?;
        self.furnish(maze, Placement::Anywhere)
    }

    pub(super) fn sealed(&mut self, maze: MazeBuilder) -> Draft {
        require(self.rows * self.columns > 1, "two cells")?;
        let mut maze = self.scattered(maze, 0.08, 0.02)?;
        let exit = self.last_cell();
        let above = exit.row.checked_sub(1).map(|row| Position { row, ..exit });
        let beside = exit.column.checked_sub(1).map(|column| Position { column, ..exit });
        for near in above.into_iter().chain(beside) {
            maze.wall(near, exit)?;
        }
        Ok(maze)
    }

    /// The last row ends in a corridor with one door of each kind.
    pub(super) fn vault(&mut self, mut maze: MazeBuilder) -> Draft {
        require(self.columns > self.kinds, "more columns than kinds of key")?;
        let (row, mouth) = (self.rows - 1, self.columns - 1 - self.kinds);
        self.sprinkle(&mut maze, 0.10, 0.0, |(_, b)| b.row < row || b.column < mouth)?;
        for kind in 1..=self.kinds {
            let column = mouth + kind;
            maze.door((row, column - 1), (row, column), kind)?;
            if row > 0 {
                maze.wall((row - 1, column), (row, column))?;
            }
        }
        self.furnish(maze, Placement::BeforeAllDoors)
    }

    /// The last columns are parted by walls, each with doors of two kinds.
    pub(super) fn either(&mut self, mut maze: MazeBuilder) -> Draft {
        let barriers = self.kinds.div_ceil(2);
        require(
            self.rows > 1 && self.columns > barriers,
            "two rows, and a column for each two kinds",
        )?;
        let last_open = self.columns - 1 - barriers;
        self.sprinkle(&mut maze, 0.10, 0.0, |(_, b)| b.column < last_open)?;
        for barrier in 0..barriers {
            let gaps = self.sample((0..self.rows).collect(), 2);
            let kinds = [2 * barrier + 1, self.kinds.min(2 * barrier + 2)];
            let column = last_open + barrier;
            for row in 0..self.rows {
                let kind = gaps.iter().position(|&gap| gap == row).map_or(0, |gap| kinds[gap]);
                maze.edge((row, column).into(), (row, column + 1).into(), kind)?;
            }
        }
        self.furnish(maze, Placement::BeforeAllDoors)
    }

    pub(super) fn dungeon(&mut self, mut maze: MazeBuilder) -> Draft {
        let kinds = self.kinds as usize;
        let tree = self.corridors(&mut maze, |walls| (walls / 50).min(5 * kinds))?;
        let route = tree.route(self.last_cell());
        require(route.len() >= kinds, "a way to the exit with a step for each kind of key")?;
        let far = (route.len() / 2).min(route.len() - kinds)..route.len();
        let mut steps = self.sample(far.collect(), kinds);
        steps.sort_unstable();
        for (kind, step) in (1..).zip(steps) {
            maze.edge(route[step].0, route[step].1, kind)?;
        }
        self.furnish(maze, Placement::InOrder)
    }

    pub(super) fn shortcuts(&mut self, mut maze: MazeBuilder) -> Draft {
        let kinds = self.kinds as usize;
        self.corridors(&mut maze, |walls| (walls / 10).max(kinds))?;
        self.furnish(maze, Placement::Anywhere)
    }

    /// Walls everything but a spanning tree, and makes doors of as many walls as `doors` says.
    fn corridors(
        &mut self,
        maze: &mut MazeBuilder,
        doors: impl FnOnce(usize) -> usize,
    ) -> Result<Tree, GenerateError> {
        let tree = Tree::dig(self.rows, self.columns, self);
        let mut walls = (self.rows as usize - 1) * (self.columns as usize - 1);
        let mut doors = doors(walls);
        for (a, b) in edges(self.rows, self.columns).filter(|&edge| !tree.has(edge)) {
            let is_door = self.index(walls) < doors;
            walls -= 1;
            doors -= usize::from(is_door);
            maze.edge(a, b, if is_door { self.any_kind() } else { 0 })?;
        }
        Ok(tree)
    }

    /// Makes these shares of the edges walls and doors, except at the start and the exit.
    fn sprinkle(
        &mut self,
        maze: &mut MazeBuilder,
        walls: f64,
        doors: f64,
        within: impl Fn(Edge) -> bool,
    ) -> Result<(), GenerateError> {
        let (start, exit) = (Position::default(), self.last_cell());
        for (a, b) in edges(self.rows, self.columns) {
            let roll = self.rng.f64();
            if a != start && b != exit && within((a, b)) && roll < walls + doors {
                maze.edge(a, b, if roll < walls { 0 } else { self.any_kind() })?;
            }
        }
        Ok(())
    }

    pub(super) fn last_cell(&self) -> Position {
        Position { row: self.rows - 1, column: self.columns - 1 }
    }
}
