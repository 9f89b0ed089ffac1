//! The picture of a maze and a walk through it, for a terminal and as SVG.
//!
//! ```
//! use keyed_maze::generate::{Family, Generator};
//! use keyed_maze::{Solver, draw};
//!
//! let maze = Generator::new(Family::Rooms, 9, 19).kinds(2).generate()?;
//! let answer = Solver::new().solve(&maze);
//! let picture = draw::picture(&maze, answer.route.as_ref()).title("Two keys");
//! print!("{}", picture.text(draw::Screen::plain(80)));
//! assert!(picture.svg().starts_with("<svg"));
//! # Ok::<(), keyed_maze::generate::GenerateError>(())
//! ```

use puzzle_io::draw::{Colour, Marker, Shape, Step};
pub use puzzle_io::draw::{Picture, Recording, Screen, animation, side_by_side};

use crate::itinerary::{self, Pickup, Stride};
use crate::{Cell, Direction, Gate, Goal, Label, Layout, Maze, Walk};

/// The maze, with the walk if there is one, and the keys in the order taken. A lone walker's route
/// has the colour of the key that it takes next. Robots are numbered, and each has its own colour.
///
/// # Panics
/// If the walk is not one in this maze.
pub fn picture<'a>(maze: &'a Maze, walk: Option<&'a Walk>) -> Picture<'a> {
    let is_solid = |cell| maze.tile(Cell(cell)) == Gate::WALL;
    let mut picture = Picture::new(maze.rows(), maze.columns(), is_solid);
    if maze.layout() == Layout::Edges {
        let fence = |way| move |cell| maze.gate(Cell(cell), way) == Gate::WALL;
        picture = picture.fences(fence(Direction::Down), fence(Direction::Right));
    }
    let has_robots = maze.starts().len() > 1;
    let pickups = walk.map_or_else(Vec::new, |walk| itinerary::pickups(maze, walk));
    let strides = move || walk.into_iter().flat_map(|walk| itinerary::strides(maze, walk));

    let starts = (0..).zip(maze.starts()).map(|(robot, cell)| {
        let start = Marker::new(Shape::Start, cell.0);
        if has_robots { start.labelled(&(robot + 1).to_string(), Colour(robot)) } else { start }
    });
    picture = picture.markers(if has_robots { "robot" } else { "start" }, starts, []);
    if maze.goal() == Goal::Exit {
        let exit = |cell: Cell| Marker::new(Shape::Exit, cell.0);
        let end = strides().last().map(|stride| exit(stride.to));
        picture = picture.markers("exit", end, maze.exits().iter().copied().map(exit));
    }

    let key = |(cell, label): (Cell, Label)| {
        Marker::new(Shape::Key, cell.0).labelled(&maze.key_name(label), colour(label))
    };
    let door = |(label, [a, b]): (Label, [Cell; 2])| {
        Marker::new(Shape::Door, a.0).toward(b.0).labelled(&maze.door_name(label), colour(label))
    };
    let opened = strides().filter_map(|stride| {
        let near_side = if maze.layout() == Layout::Edges { stride.from } else { stride.to };
        Some(door((stride.door(maze)?, [near_side, stride.to])))
    });
    let taken = pickups.iter().map(|pickup| key((pickup.cell, pickup.label)));
    let note = |&Pickup { cell, walker, .. }: &Pickup| match has_robots {
        true => format!("{} by @{}", maze.position(cell), walker + 1),
        false => maze.position(cell).to_string(),
    };
    let order = taken.clone().zip(pickups.iter().map(note)).collect();
    picture = (picture.markers("key", taken, maze.each_labelled_key().map(key)))
        .markers("door", opened, itinerary::doors(maze).map(door))
        .order("Keys in the order taken", order);

    picture.route(move || {
        let mut ahead = pickups.clone().into_iter().peekable();
        strides().enumerate().map(move |(done, Stride { walker, from, to })| {
            while ahead.next_if(|pickup| pickup.after <= done).is_some() {}
            let next_key = ahead.peek().map(|pickup| colour(pickup.label));
            let colour = if has_robots { Some(Colour(walker as u32)) } else { next_key };
            Step { from: from.0, to: to.0, walker, colour }
        })
    })
}

fn colour(label: Label) -> Colour {
    Colour(label.0 - 1)
}
