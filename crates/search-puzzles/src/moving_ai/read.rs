//! The `.map` and `.scen` formats.

use std::io::{self, Read};

use puzzle_io::{Line, Lines};

use super::{Map, Point, map::Terrain};
use crate::{ReadError, cases::cases};

/// What can be wrong with a map or a list of scenarios.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FormatError {
    /// A map does not start as it should.
    #[error("a map starts with `type octile`, `height N`, `width N` and `map`")]
    Header,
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
         and a length"
    )]
    Scenario,
    /// A scenario's start or goal is outside its own width and height.
    #[error("({}, {}) is off the map, whose cells are counted from 0", .0.x, .0.y)]
    OffMap(Point),
}

impl Map {
    /// Reads a `.map` file.
    ///
    /// # Errors
    /// If the source fails, or is not a map.
    pub fn read(source: impl Read) -> Result<Self, ReadError<FormatError>> {
        let mut lines = Lines::new(source);
        let (width, height) = read_header(&mut lines)?;
        let (mut terrain, mut open) = (Vec::new(), Vec::new());
        let cells = usize::from(width) * usize::from(height);
        terrain
            .try_reserve_exact(cells)
            .and(open.try_reserve_exact(cells))
            .map_err(io::Error::from)?;
        for _ in 0..height {
            let Some(row) = next_line(&mut lines, |_| false)? else {
                return Err(lines.current().fault(FormatError::Height(height)));
            };
            let kind = |&symbol: &u8| TERRAIN[usize::from(symbol)];
            if let Some(bad) = row.text.iter().position(|symbol| kind(symbol).is_none()) {
                let symbol =
                    String::from_utf8_lossy(&row.text[bad..]).chars().next().unwrap_or('?');
                return Err(row.fault_at(bad..bad + symbol.len_utf8(), FormatError::Symbol(symbol)));
            }
            if row.text.len() != usize::from(width) {
                return Err(row.fault(FormatError::Width { width, found: row.text.len() }));
            }
            terrain.extend(row.text.iter().map(|symbol| kind(symbol).unwrap_or(Terrain::Blocked)));
        }
        if let Some(extra) = next_line(&mut lines, is_comment)? {
            return Err(extra.fault(FormatError::Height(height)));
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

fn is_comment(text: &[u8]) -> bool {
    text.starts_with(b"#")
}

/// The next line that is neither blank nor `skipped`, without the blanks round it.
fn next_line(
    lines: &mut Lines<impl Read>,
    skipped: impl Fn(&[u8]) -> bool,
) -> Result<Option<Line<'_>>, ReadError<FormatError>> {
    while let Some(line) = lines.next_line()?.map(Line::trimmed) {
        if !line.text.is_empty() && !skipped(line.text) {
            return Ok(Some(lines.current().trimmed()));
        }
    }
    Ok(None)
}

/// Reads up to the line `map`, and gives the width and the height.
fn read_header(lines: &mut Lines<impl Read>) -> Result<(u16, u16), ReadError<FormatError>> {
    let (mut width, mut height) = (None, None);
    loop {
        next_line(lines, is_comment)?;
        let line = lines.current();
        let side =
            |word| puzzle_io::parse::<u16>(word).ok_or_else(|| line.fault(FormatError::Size));
        let lower = line.text.to_ascii_lowercase();
        match (&Vec::from_iter(puzzle_io::words(&lower))[..], width, height) {
            ([b"type", b"octile"], ..) => {}
            ([b"width", word], None, _) => width = Some(side(word)?),
            ([b"height", word], _, None) => height = Some(side(word)?),
            ([b"map"], Some(width), Some(height)) => {
                let cells = usize::from(width) * usize::from(height);
                let fits = (1..=Map::MAX_CELLS).contains(&cells);
                return if fits { Ok((width, height)) } else { Err(line.fault(FormatError::Size)) };
            }
            _ => return Err(line.fault(FormatError::Header)),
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
    source: impl Read,
) -> impl Iterator<Item = Result<Scenario, ReadError<FormatError>>> {
    // Files that were joined end to end have several version lines.
    let is_skipped = |text: &[u8]| {
        is_comment(text)
            || text.first_chunk::<7>().is_some_and(|w| w.eq_ignore_ascii_case(b"version"))
    };
    let mut lines = Lines::new(source);
    cases(FormatError::Empty, move || {
        let Some(line) = next_line(&mut lines, is_skipped)? else { return Ok(None) };
        if line.text.starts_with(b"type") {
            return Err(line.fault(FormatError::NotScenarios));
        }
        let scenario = scenario(&String::from_utf8_lossy(line.text), line.number as usize)
            .ok_or_else(|| line.fault(FormatError::Scenario))?;
        let is_off = |point: &Point| point.x >= scenario.width || point.y >= scenario.height;
        match [scenario.start, scenario.goal].into_iter().find(is_off) {
            Some(point) => Err(line.fault(FormatError::OffMap(point))),
            None => Ok(Some(scenario)),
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
