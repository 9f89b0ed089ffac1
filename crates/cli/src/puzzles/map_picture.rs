//! Draws a grid map as a maze without keys.

use keyed_maze::{BuildError, Cell, Goal, Maze, MazeBuilder};
use search_puzzles::Direction;
use search_puzzles::moving_ai::{Leg, Map, Point};

/// The map's obstacles as walls. The two ends are kept clear, so that they show even if blocked.
pub(super) fn as_maze(map: &Map, start: Point, goal: Point) -> Result<Maze, BuildError> {
    let position = |point: Point| (u32::from(point.y), u32::from(point.x));
    let mut maze = MazeBuilder::new(map.height().into(), map.width().into())?;
    for point in
        points(map).filter(|&point| map.is_blocked(point) && point != start && point != goal)
    {
        maze.wall_tile(position(point))?;
    }
    maze.start(position(start))?.exit(position(goal))?.goal(Goal::Exit);
    maze.build()
}

/// Whether each row-major cell is water.
pub(super) fn water(map: &Map) -> Vec<bool> {
    points(map).map(|point| map.is_water(point)).collect()
}

fn points(map: &Map) -> impl Iterator<Item = Point> {
    (0..map.height()).flat_map(|y| (0..map.width()).map(move |x| Point::new(x, y)))
}

/// The row-major cells that `legs` step onto. A diagonal move cuts no corner, so it can be drawn as
/// two straight ones.
pub(super) fn trail(map: &Map, start: Point, legs: &[Leg]) -> Vec<Cell> {
    let down = i32::from(map.width());
    let offsets = |leg: &Leg| match leg.direction {
        Direction::Up => [-down, 0],
        Direction::Down => [down, 0],
        Direction::Left => [0, -1],
        Direction::Right => [0, 1],
        Direction::UpLeft => [-down, -1],
        Direction::UpRight => [-down, 1],
        Direction::DownLeft => [down, -1],
        Direction::DownRight => [down, 1],
    };
    let steps = legs.iter().flat_map(|leg| std::iter::repeat_n(offsets(leg), leg.moves.into()));
    let mut cell = u32::from(start.y) * u32::from(map.width()) + u32::from(start.x);
    let step = |offset| {
        cell = cell.wrapping_add_signed(offset);
        Cell(cell)
    };
    steps.flatten().filter(|&offset| offset != 0).map(step).collect()
}
