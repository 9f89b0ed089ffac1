//! The families whose walls and doors fill cells.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::keys::Placement;
use super::tree::{Edge, Tree, edges, positions};
use super::{Draft, GenerateError, Generator, require};
use crate::{Goal, MazeBuilder, Position};

impl Generator {
    /// A lattice of rooms. A spanning tree joins them all, and is locked along the way to the exit.
    pub(super) fn rooms(&mut self, mut maze: MazeBuilder) -> Draft {
        let wanted = 4 * (self.kinds + 1);
        let pitch = (self.rows * self.columns / wanted).isqrt().max(4);
        let [tall, wide] = [self.rows, self.columns].map(|cells| room_spans(cells, pitch));
        let (rows, columns) = (tall.len() as u32, wide.len() as u32);
        require(rows * columns > 1, "seven rows or columns")?;

        let tree = Tree::dig(rows, columns, self);
        let route = tree.route(Position { row: rows - 1, column: columns - 1 });
        let mut steps = self.sample((route.len() / 4..route.len()).collect(), self.kinds as usize);
        steps.sort_unstable();
        let locks: HashMap<Edge, u32> = steps.iter().map(|&step| route[step]).zip(1..).collect();

        let mut gaps = HashSet::new();
        for edge @ (a, b) in edges(rows, columns) {
            let (tall, wide) = (&tall[a.row as usize], &wide[a.column as usize]);
            let gap = Position::from(if a.row == b.row {
                (self.rng.u32(tall.clone()), wide.end)
            } else {
                (tall.end, self.rng.u32(wide.clone()))
            });
            if let Some(&kind) = locks.get(&edge) {
                maze.door_tile(gap, kind)?;
            } else if !tree.has(edge) {
                if self.kinds == 0 || self.rng.u32(..3) > 0 {
                    continue;
                }
                maze.door_tile(gap, self.any_kind())?;
            }
            gaps.insert(gap);
        }
        let [wall_rows, wall_columns] = [tall, wide]
            .map(|spans| spans[1..].iter().map(|span| span.start - 1).collect::<Vec<_>>());
        let across = wall_rows.iter().flat_map(|&row| (0..self.columns).map(move |c| (row, c)));
        let down = wall_columns.iter().flat_map(|&column| (0..self.rows).map(move |r| (r, column)));
        for at in across.chain(down).map(Position::from).filter(|at| !gaps.contains(at)) {
            maze.wall_tile(at)?;
        }
        self.furnish(maze, Placement::InOrder)
    }

    /// Four trees of tunnels that meet only in the open 3x3 centre. The goal is to collect the keys,
    /// which can be done whether or not the start is split.
    pub(super) fn quadrants(&mut self, mut maze: MazeBuilder) -> Draft {
        if self.kinds == 0 {
            return Err(GenerateError::NoKeys);
        }
        require(self.rows >= 5 && self.columns >= 5, "5x5 cells")?;
        let centre = Position { row: (self.rows - 1) / 4 * 2, column: (self.columns - 1) / 4 * 2 };
        let mut floor = vec![false; (self.rows * self.columns) as usize];
        let columns = self.columns;
        let mut dig = |at: Position| floor[(at.row * columns + at.column) as usize] = true;
        for at in positions(3, 3) {
            dig(Position { row: centre.row + at.row - 1, column: centre.column + at.column - 1 });
        }

        let mut quadrants = Vec::new();
        let (mut dead_ends, mut other_nodes) = (Vec::new(), Vec::new());
        for (index, outward) in [[-1, -1], [-1, 1], [1, -1], [1, 1]].into_iter().enumerate() {
            let nodes =
                |centre: u32, all: u32, way| if way < 0 { centre } else { all - 1 - centre } / 2;
            let rows = nodes(centre.row, self.rows, outward[0]);
            let columns = nodes(centre.column, self.columns, outward[1]);
            let quadrant = Quadrant { centre, outward, tree: Tree::dig(rows, columns, self) };
            let mut degrees = vec![0; (rows * columns) as usize];
            for (a, b) in edges(rows, columns).filter(|&edge| quadrant.tree.has(edge)) {
                dig(quadrant.cell((a, b)));
                for end in [a, b] {
                    dig(quadrant.cell((end, end)));
                    degrees[(end.row * columns + end.column) as usize] += 1;
                }
            }
            for (node, degree) in positions(rows, columns).zip(degrees).skip(1) {
                if degree == 1 { &mut dead_ends } else { &mut other_nodes }.push((index, node));
            }
            quadrants.push(quadrant);
        }
        for (at, _) in positions(self.rows, self.columns).zip(floor).filter(|&(_, floor)| !floor) {
            maze.wall_tile(at)?;
        }

        // Most keys lie in dead ends. The first `kinds` spots are the order that is sure to work.
        let count = self.kinds as usize * self.copies as usize;
        require(count <= dead_ends.len() + other_nodes.len(), "a free cell for each key")?;
        let in_dead_ends = (count * 2 / 3).max(count.saturating_sub(other_nodes.len()));
        let mut spots = self.sample(dead_ends, in_dead_ends);
        spots.extend(self.sample(other_nodes, count - spots.len()));
        let spots = self.sample(spots, count);
        let labels = self.sample((1..=self.kinds).collect(), self.kinds as usize);
        for (&(index, node), &label) in spots.iter().zip(labels.iter().cycle()) {
            maze.key(quadrants[index].cell((node, node)), label)?;
        }

        // A door stands on the way to a later key, and not on the way to its own or an earlier one.
        let routes: Vec<Vec<Position>> = (spots.iter().take(labels.len()))
            .map(|&(index, node)| quadrants[index].route(node))
            .collect();
        let mut kept_clear = HashSet::new();
        for (turn, (route, &label)) in routes.iter().zip(&labels).enumerate() {
            kept_clear.extend(route.iter().copied());
            let later = self.sample(routes[turn + 1..].iter().collect(), routes.len());
            let free = |route: &Vec<Position>| -> Vec<Position> {
                route.iter().copied().filter(|at| !kept_clear.contains(at)).collect()
            };
            if let Some(free) = later.into_iter().map(free).find(|free| !free.is_empty()) {
                let door = free[self.index(free.len())];
                maze.door_tile(door, label)?;
                kept_clear.insert(door);
            }
        }
        maze.start(centre)?.goal(Goal::Keys);
        Ok(maze)
    }
}

/// Cuts a side into rooms of about `pitch` cells, with one cell of wall between each two.
fn room_spans(cells: u32, pitch: u32) -> Vec<Range<u32>> {
    let rooms = u64::from(((cells + 1) / pitch).max(1));
    let start = |room: u64| (room * u64::from(cells + 1) / rooms) as u32;
    (0..rooms).map(|room| start(room)..start(room + 1) - 1).collect()
}

/// A tree whose root is a corner of the centre, with a node in every second cell outward from there.
struct Quadrant {
    centre: Position,
    outward: [i32; 2],
    tree: Tree,
}

impl Quadrant {
    /// The cell halfway between two nodes.
    fn cell(&self, (a, b): Edge) -> Position {
        let out =
            |centre: u32, way: i32, sum: u32| centre.wrapping_add_signed(way * (sum as i32 + 1));
        Position {
            row: out(self.centre.row, self.outward[0], a.row + b.row),
            column: out(self.centre.column, self.outward[1], a.column + b.column),
        }
    }

    /// The cells between the nodes on the way to `node`.
    fn route(&self, node: Position) -> Vec<Position> {
        self.tree.route(node).into_iter().map(|edge| self.cell(edge)).collect()
    }
}
