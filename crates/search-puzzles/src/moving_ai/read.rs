//! The `.map` and `.scen` formats.

use std::io::{self, BufRead};

use super::{Map, Point, map::Terrain};
use crate::{
    ReadError,
    text::{Lines, cases, excerpt},
};

/// What can be wrong with a map or a list of scenarios.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FormatError {
    /// A map does not start as it should.
    #[error("a map starts with `type octile`, `height N`, `width N` and `map`, not with {0:?}")]
    Header(String),
    /// A map is empty or too large.
    #[error("a map has 1 to 65535 rows and columns, and at most {} cells", Map::MAX_CELLS)]
    Size,
    /// A character of a map means nothing.
    #[error("{0:?} is not a cell: land is '.', 'G' or 'S', water 'W', and '@', 'O' and 'T' block")]
    Symbol(char),
    /// A row's length is not the map's width.
    #[error("the map's width is {width}, but this row is {found} wide")]
    Width {
        /// As the header has it.
        width: u16,
        /// The cells of the row.
        found: usize,
    },
    /// There are fewer rows than the header says, or more.
    #[error("the map's height is {0}, but it does not have that many rows")]
    Height(u16),
    /// A list has no scenario.
    #[error("the input has no scenario")]
    Empty,
    /// A map was given in place of a list.
    #[error("this is a map, which has no start or goal: give the .scen file that names it")]
    NotScenarios,
    /// A line is no scenario.
    #[error(
        "a scenario is a bucket, a map, its width and height, the start's x and y, the goal's, \
         and a length, not {0:?}"
    )]
    Scenario(String),
    /// A scenario's start or goal is outside its own width and height.
    #[error("({}, {}) is off the map, whose cells are counted from 0", .0.x, .0.y)]
    OffMap(Point),
}

impl Map {
    /// Reads a `.map` file.
    ///
    /// # Errors
    /// If the source fails, or is not a map.
    pub fn read(source: impl BufRead) -> Result<Self, ReadError<FormatError>> {
        let mut lines = Lines::new(source);
        let (width, height) = read_header(&mut lines)?;
        let (mut terrain, mut open) = (Vec::new(), Vec::new());
        let cells = usize::from(width) * usize::from(height);
        terrain
            .try_reserve_exact(cells)
            .and(open.try_reserve_exact(cells))
            .map_err(io::Error::from)?;
        for _ in 0..height {
            if !lines.advance_to_row()? {
                return Err(lines.invalid(FormatError::Height(height)));
            }
            let row = lines.current();
            let kind = |symbol| TERRAIN[usize::from(symbol)];
            if let Some(bad) = row.bytes().position(|symbol| kind(symbol).is_none()) {
                return Err(
                    lines.invalid(FormatError::Symbol(row[bad..].chars().next().unwrap_or('?')))
                );
            }
            if row.len() != usize::from(width) {
                return Err(lines.invalid(FormatError::Width { width, found: row.len() }));
            }
            terrain.extend(row.bytes().map(|symbol| kind(symbol).unwrap_or(Terrain::Blocked)));
        }
        if lines.advance_to_content()? {
            return Err(lines.invalid(FormatError::Height(height)));
        }
        Ok(Self::new(width, height, terrain, open))
    }
}

/// By character.
const TERRAIN: [Option<Terrain>; 256] = {
    let (mut table, mut symbol) = ([None; 256], 0);
    while symbol < table.len() {
        table[symbol] = match symbol as u8 {
            b'.' | b'G' | b'S' => Some(Terrain::Land),
            b'W' => Some(Terrain::Water),
            b'@' | b'O' | b'T' => Some(Terrain::Blocked),
            _ => None,
        };
        symbol += 1;
    }
    table
};

/// Reads up to the line `map`, and gives the width and the height.
fn read_header(lines: &mut Lines<impl BufRead>) -> Result<(u16, u16), ReadError<FormatError>> {
    let (mut width, mut height) = (None, None);
    loop {
        let line = if lines.advance_to_content()? { lines.current() } else { "" };
        let side = |word: &str| word.parse::<u16>().map_err(|_| lines.invalid(FormatError::Size));
        match (&line.to_ascii_lowercase().split_whitespace().collect::<Vec<_>>()[..], width, height)
        {
            (["type", "octile"], ..) => {}
            (["width", word], None, _) => width = Some(side(word)?),
            (["height", word], _, None) => height = Some(side(word)?),
            (["map"], Some(width), Some(height)) => {
                let fits =
                    (1..=Map::MAX_CELLS).contains(&(usize::from(width) * usize::from(height)));
                return if fits {
                    Ok((width, height))
                } else {
                    Err(lines.invalid(FormatError::Size))
                };
            }
            _ => return Err(lines.invalid(FormatError::Header(excerpt(line)))),
        }
    }
}

/// One line of a `.scen` file. The length that the line gives is not used.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Scenario {
    /// The line's number, from 1.
    pub line: usize,
    /// The map's file, as the line names it.
    pub map: String,
    /// The columns that the map should have.
    pub width: u16,
    /// The rows that the map should have.
    pub height: u16,
    /// Where the way starts.
    pub start: Point,
    /// Where it ends.
    pub goal: Point,
}

/// Reads the scenarios of a `.scen` file, up to the first error.
pub fn read_scenarios(
    source: impl BufRead,
) -> impl Iterator<Item = Result<Scenario, ReadError<FormatError>>> {
    // Files that were joined end to end have several version lines.
    let lines = Lines::new(source).skipping(|line| {
        line.get(.."version".len()).is_some_and(|word| word.eq_ignore_ascii_case("version"))
    });
    cases(lines, FormatError::Empty, |lines| {
        if lines.current().starts_with("type") {
            return Err(lines.invalid(FormatError::NotScenarios));
        }
        let scenario = scenario(lines.current(), lines.number())
            .ok_or_else(|| lines.invalid(FormatError::Scenario(excerpt(lines.current()))))?;
        let is_off = |point: &Point| point.x >= scenario.width || point.y >= scenario.height;
        match [scenario.start, scenario.goal].into_iter().find(is_off) {
            Some(point) => Err(lines.invalid(FormatError::OffMap(point))),
            None => Ok(scenario),
        }
    })
}

/// The fields are taken from both ends, since a map's name may have spaces.
fn scenario(text: &str, line: usize) -> Option<Scenario> {
    let (bucket, mut rest) = text.split_once(char::is_whitespace)?;
    bucket.parse::<u32>().ok()?;
    let mut last_word = || {
        let (before, word) = rest.trim_end().rsplit_once(char::is_whitespace)?;
        rest = before;
        Some(word)
    };
    last_word()?.replace(',', ".").parse::<f64>().ok()?;
    let mut numbers = [0; 6];
    for number in numbers.iter_mut().rev() {
        *number = last_word()?.parse().ok()?;
    }
    let [width, height, start_x, start_y, goal_x, goal_y] = numbers;
    let map = Some(rest.trim().trim_matches('"').to_owned()).filter(|map| !map.is_empty())?;
    let (start, goal) = (Point::new(start_x, start_y), Point::new(goal_x, goal_y));
    Some(Scenario { line, map, width, height, start, goal })
}
