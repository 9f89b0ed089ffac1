//! The puzzles that the commands know. A new one takes a module and a line in [`PUZZLES`].

mod classic;
mod maze;
mod moving_ai;
mod rush_hour;
mod tiles;

use std::path::Path;

use keyed_maze::format::looks_like_grid;

use crate::args::InputArgs;
use crate::puzzle::Puzzle;

pub(crate) static PUZZLES: &[&Puzzle] =
    &[&maze::EDGES, &maze::GRID, &tiles::TILES, &rush_hour::RUSH_HOUR, &moving_ai::MOVING_AI];

/// The format that a file's name or the options imply.
pub(crate) fn implied(path: Option<&Path>, args: &InputArgs) -> Option<&'static Puzzle> {
    let extension = path.and_then(Path::extension);
    let owns = |puzzle: &&Puzzle| {
        puzzle.extension.zip(extension).is_some_and(|(own, given)| given.eq_ignore_ascii_case(own))
    };
    PUZZLES.iter().copied().find(owns).or(args.grid_option().map(|_| &maze::GRID))
}

/// The format that the head of a file shows. It always shows one if this is the `last` look.
pub(crate) fn detected(head: &[u8], last: bool) -> Option<&'static Puzzle> {
    if head.starts_with(b"type octile") {
        return Some(&moving_ai::MOVING_AI);
    }
    let at_last = || looks_like_grid(&[head, b"\n"].concat()).unwrap_or(false);
    let is_grid = looks_like_grid(head).or_else(|| last.then(at_last))?;
    Some(if is_grid { &maze::GRID } else { &maze::EDGES })
}
