//! The built-in puzzles, on this crate's public API alone. A new one takes a module and a place in
//! [`STATESPACE`].

mod generate;
mod level;
mod maze;
mod moving_ai;
mod rush_hour;
mod tiles;

pub use level::LEVEL;
pub use maze::{EDGES, GRID};
pub use moving_ai::MOVING_AI;
pub use rush_hour::RUSH_HOUR;
pub use tiles::TILES;

use crate::App;

const ABOUT: &str = "Finds shortest solutions to keyed mazes and other puzzles";

const EXAMPLES: &str = "\
Examples:
  statespace maze.txt                          The fewest steps, or -1 if there is no way
  statespace --json --timeout 2s mazes/*.txt   With paths and counts, two seconds a case
  statespace --legend start=S,exit=E map.txt   A map with other symbols
  statespace show maze.txt --svg route.svg     Draw the route
  statespace check levels/*.toml               Can a player get stuck?
  statespace compare maze.txt                  Race the strategies
  statespace explain maze.txt                  Which keys matter, or why there is no way";

/// The `statespace` command.
pub static STATESPACE: App =
    App::new("statespace", ABOUT, &[&EDGES, &GRID, &TILES, &RUSH_HOUR, &MOVING_AI, &LEVEL])
        .version(env!("CARGO_PKG_VERSION"))
        .examples(EXAMPLES)
        .commands(&[generate::GENERATE]);
