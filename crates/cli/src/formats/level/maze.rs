//! `check` for a plain maze, which can be unsolvable but has no softlock.

use keyed_levels::{MazeReport, draw::WITHIN_REACH};
use keyed_maze::Maze;
use puzzle_io::draw::Picture;
use search_core::{Limits, Soundness};

use crate::{Finding, Route, Steps};

/// The most things that are listed as never reached.
const MOST_UNREACHABLE: usize = 1000;

/// The cells that can be reached, which a picture shades in place of a route.
pub(crate) struct Shading(MazeReport);

impl Shading {
    pub(crate) fn onto<'a>(&'a self, picture: Picture<'a>) -> Picture<'a> {
        picture.area(WITHIN_REACH, |cell| self.0.reached[cell as usize])
    }
}

impl Route for Shading {
    fn steps(&self) -> Steps<'_> {
        Steps::Moves(Vec::new())
    }
}

pub(crate) fn check_maze(maze: &Maze, limits: &Limits) -> Finding {
    let report = match keyed_levels::check_maze(maze, limits) {
        Ok(report) => report,
        Err(reason) => return Finding::new(Soundness::GaveUp(reason)),
    };
    let mut finding = Finding::new(report.soundness);
    finding.unreachable = Some(report.unreachable(maze).take(MOST_UNREACHABLE).collect());
    finding.route = Some(Box::new(Shading(report)));
    finding
}
