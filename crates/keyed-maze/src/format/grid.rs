//! The `grid` format: finds where each map begins and ends.

use std::io::Read;
use std::mem::discriminant;

use puzzle_io::{KeptLine, Line, Lines, parse, trim};

use super::alphabet::Alphabet;
use super::arrays::{self, Array};
use super::block::{Block, Kind};
use super::error::{Cause, Note, ReadError};
use super::headings::{Size, is_caption, is_number, is_rule, numbers};
use super::legend::{Legend, Symbol};
use super::map::Map;
use super::prose::{is_prose, without_remark};
use crate::{BuildError, Goal, Maze, Position};

/// Enough for the largest maze as a JSON array of one-cell rows.
const MOST_BYTES: usize = 5 * Maze::MAX_CELLS;

/// How to read a grid.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct GridOptions {
    /// Other symbols for the start, exit, wall and floor.
    pub legend: Legend,
    /// The goal. By default it is an exit if the map has one or the legend names one, else the keys.
    pub goal: Option<Goal>,
    /// Turns the one start and its eight open neighbours into four starts with walls between them.
    pub split_start: bool,
    /// The start, for maps that mark none.
    pub start: Option<Position>,
    /// The exit, for maps that mark none.
    pub exit: Option<Position>,
}

/// Reads the mazes of a `grid` input, one at a time.
///
/// `#` is a wall, `.` floor, `@` a start, `^` an exit, `a` to `z` are keys and `A` to `Z` their doors.
/// A blank line or a size line, `ROWS COLS`, starts the next maze, and `0 0` ends the input. A maze
/// may be indented, have text round it and separators between its cells, or be a JSON array.
pub struct GridReader<R> {
    lines: Lines<R>,
    alphabet: Alphabet,
    options: GridOptions,
    block: Block,
    /// The first line, if it is no part of a maze.
    heading: Option<KeptLine>,
    /// The number of cases, if the heading gives it.
    promised: Option<usize>,
    cases: usize,
    has_size_lines: bool,
    /// The last line such as `---`.
    rule: KeptLine,
    /// What follows the last maze, if that had to be read to see where it ends.
    ahead: Option<Result<Option<Map>, ReadError>>,
    notes: Vec<Note>,
    notes_given: usize,
    stopped: bool,
}

impl<R: Read> GridReader<R> {
    /// A reader of `input`, which needs no buffer of its own.
    pub fn new(input: R, options: GridOptions) -> Self {
        Self {
            lines: Lines::new(input).longest(MOST_BYTES),
            alphabet: Alphabet::new(&options.legend),
            options,
            block: Block::default(),
            heading: None,
            promised: None,
            cases: 0,
            has_size_lines: false,
            rule: KeptLine::default(),
            ahead: None,
            notes: Vec::new(),
            notes_given: 0,
            stopped: false,
        }
    }

    /// The notes that have come up since the last call. An input gets one of each kind at most.
    pub fn new_notes(&mut self) -> &[Note] {
        &self.notes[std::mem::replace(&mut self.notes_given, self.notes.len())..]
    }

    fn read(&mut self) -> Result<Option<Maze>, ReadError> {
        let Some(map) = self.ahead.take().unwrap_or_else(|| self.next_map())? else {
            return Ok(None);
        };
        if self.block.is_used_up() && map.may_go_on(self.lines.has_more_at_hand()) {
            let ahead = self.next_map();
            if let Ok(Some(next)) = &ahead {
                map.check_apart_from(next, self.options.start.is_some())?;
            }
            self.ahead = Some(ahead);
        }
        let note = |note| {
            if self.notes.iter().all(|known| discriminant(known) != discriminant(&note)) {
                self.notes.push(note);
            }
        };
        map.finish(&self.options, note).map(Some)
    }

    fn next_map(&mut self) -> Result<Option<Map>, ReadError> {
        loop {
            if self.block.is_used_up() && !self.gather()? {
                let heading =
                    self.heading.as_ref().map_or(Line { number: 1, text: b"" }, KeptLine::line);
                return match self.promised {
                    _ if self.cases == 0 => Err(heading.fault(Cause::NoCase)),
                    Some(count) if count > self.cases => Err(heading.fault(Cause::CaseCount)),
                    _ => Ok(None),
                };
            }
            let rows = self.block.take(&self.alphabet, self.options.start.is_some())?;
            if self.cases == 0
                && self.heading.is_none()
                && let Some(heading) = rows.heading
            {
                self.promised = parse(trim(heading.text));
                self.heading = Some(heading.into());
            }
            if rows.len() == 0 && rows.size.is_none() {
                continue;
            }
            // Where 0 is a symbol, the closing `0 0` has passed for a row.
            if rows.len() == 1
                && rows.size.is_none()
                && self.has_size_lines
                && Size::of(rows.get(0).text).is_some_and(Size::is_end)
            {
                return Ok(None);
            }
            self.has_size_lines |= rows.size.is_some();
            let map = Map::read(rows, &self.alphabet)?;
            map.check_rule(self.rule.line())?;
            if self.block.is_used_up() {
                self.block.clear();
            }
            self.cases += 1;
            // A number above the first maze may as well be one of its sides.
            self.promised.take_if(|count| self.cases == 1 && map.sides().contains(count));
            return Ok(Some(map));
        }
    }

    /// Reads the next block. False at the end of the input.
    fn gather(&mut self) -> Result<bool, ReadError> {
        let (alphabet, block) = (&self.alphabet, &mut self.block);
        block.clear();
        // The lines that look like rows, the width of the first, and whether tabs separate their cells.
        let (mut rows, mut width, mut tabbed) = (0, None, false);

        while let Some(line) = self.lines.next_line()? {
            let text = arrays::unquoted(without_remark(line.text, alphabet), alphabet);
            let line = Line { text, ..line };
            let bare = trim(line.text);
            let size = block.size.as_ref().map(|&(size, _)| size);
            let owed = size.is_some_and(|size| rows < size.rows);
            let has_begun = rows > 0 || size.is_none() && block.last().is_some();
            let mut kind = Kind::Row;

            if bare.is_empty() {
                let spaces = line.text.iter().filter(|&&byte| byte == b' ').count();
                let full = size.map(|size| size.columns).or(width).map(|columns| spaces >= columns);
                let is_row = match (alphabet.space(), size) {
                    _ if line.text.contains(&b'\t') && (tabbed || rows == 0 && size.is_none()) => {
                        true
                    }
                    (None, _) => false,
                    (Some(_), Some(_)) => owed && (full == Some(true) || rows > 0),
                    (Some(_), None) => full.unwrap_or(spaces > 0),
                };
                if !is_row && has_begun {
                    break;
                } else if !is_row {
                    continue;
                }
                kind = Kind::Empty;
            } else if let Some(heading) = size_line(bare, block, rows, alphabet) {
                if rows == 1
                    && size.is_none()
                    && block.last().is_some_and(|last| is_number(trim(last)))
                {
                    // That was the number of cases, even if its digits are symbols.
                    block.disown_last();
                }
                if block.last().is_some() || size.is_some() {
                    self.lines.unread();
                    break;
                } else if heading.is_end() {
                    self.heading.get_or_insert_with(|| line.into());
                    return Ok(false);
                }
                heading.check().map_err(|error| line.trimmed().fault(error))?;
                block.size = Some((heading, line.trimmed().into()));
                continue;
            } else if is_number(bare)
                && rows > 0
                && !owed
                && !alphabet.spells(bare)
                && block.last().is_some_and(|last| trim(last).len() != bare.len())
            {
                self.lines.unread();
                break;
            } else if let Some(cells) = arrays::list(line.trimmed(), alphabet) {
                if block.last().is_some() {
                    self.lines.unread();
                } else {
                    let (number, is_quoted) =
                        (line.number, bare.contains(&b'"') || bare.contains(&b'\''));
                    self.gather_lists(Line { number, text: &cells }, is_quoted)?;
                }
                break;
            } else if let Some(rest) = arrays::opening(bare).filter(|_| !alphabet.spells(bare)) {
                if block.last().is_some() {
                    self.lines.unread();
                } else {
                    let (opening, mut array) = (line.number, Array::default());
                    array.scan(line.trimmed(), rest, |row| block.push_listed(row))?;
                    self.finish_array(opening, array)?;
                }
                break;
            } else if is_caption(bare) && !alphabet.spells(bare) {
                if is_rule(bare) {
                    self.rule = line.trimmed().into();
                }
                if has_begun {
                    break;
                }
                continue;
            } else if is_prose(bare, alphabet) {
                kind = Kind::Prose;
            } else if bare.iter().all(|&b| b",;\"\t ".contains(&b)) && !alphabet.spells(bare) {
                kind = Kind::Empty;
            }

            block.reserve(line.text.len())?;
            block.push(line, kind);
            if kind == Kind::Row && width.is_none() && alphabet.space().is_some() {
                width = Some(String::from_utf8_lossy(line.text).chars().count());
            }
            if kind == Kind::Row || kind == Kind::Empty && (size.is_some() || rows > 0) {
                rows += 1;
                tabbed = tabbed || rows <= 2 && bare.contains(&b'\t');
            }
            let is_over = |columns| kind == Kind::Row && rows * columns > Maze::MAX_CELLS;
            if is_over(bare.len()) && is_over(least_cells(bare)) || block.bytes() > MOST_BYTES {
                let (rows, columns) = (rows as u32, least_cells(bare) as u32);
                return Err(line.fault(BuildError::TooLarge { rows, columns }));
            } else if bare.ends_with(&[0]) {
                let cause = Cause::UnknownSymbol { symbol: '\0', column: bare.len() };
                return Err(line.fault_in(&bare[bare.len() - 1..], cause));
            }
        }
        Ok(!self.block.is_used_up())
    }

    /// Reads rows that were printed as one list each, after the `first`. Alone, a list of strings
    /// such as `['@', 'a']` is a maze of one column, so several that each have a start are refused.
    fn gather_lists(&mut self, first: Line<'_>, is_quoted: bool) -> Result<(), ReadError> {
        let alphabet = &self.alphabet;
        let has_start = |row: &[u8]| {
            let mut cells = row.split(|&byte| byte == b'\t').map(String::from_utf8_lossy);
            cells.any(|cell| alphabet.meaning(&cell) == Some(Symbol::Start))
        };
        let (mut rows, mut starts) = (1, usize::from(has_start(first.text)));
        self.block.push_listed(first);
        while let Some(line) = self.lines.next_line()?.map(Line::trimmed) {
            let Some(cells) = arrays::list(line, alphabet) else {
                self.lines.unread();
                break;
            };
            (rows, starts) = (rows + 1, starts + usize::from(has_start(&cells)));
            self.block.push_listed(Line { text: &cells, ..line });
            if starts == rows && is_quoted {
                return Err(
                    line.fault(Cause::BadJson { expected: "one `[` and `]` round all rows" })
                );
            } else if self.block.bytes() > MOST_BYTES {
                return Err(line.fault(Cause::BadJson { expected: "at most 100 million cells" }));
            }
        }
        if rows == 1 && is_quoted {
            let size = self.block.size.take();
            self.block.clear();
            self.block.size = size;
            for text in first.text.split(|&byte| byte == b'\t') {
                self.block.push_listed(Line { text, ..first });
            }
        }
        Ok(())
    }

    /// Reads on to the end of the array that opened on the line `opening`.
    fn finish_array(&mut self, opening: u64, mut array: Array) -> Result<(), ReadError> {
        let fault =
            |text, expected| Line { number: opening, text }.fault(Cause::BadJson { expected });
        while !array.is_closed() {
            let line =
                self.lines.next_line()?.ok_or_else(|| fault(b"[", "a closing `]`"))?.trimmed();
            array.scan(line, line.text, |row| self.block.push_listed(row))?;
            if self.block.bytes() > MOST_BYTES {
                return Err(fault(b"[", "at most 100 million cells"));
            }
        }
        self.block.last().map(drop).ok_or_else(|| fault(b"[]", "at least one row"))
    }
}

/// The fewest cells that `row` can have, whatever separates them.
fn least_cells(row: &[u8]) -> usize {
    match row.split(|byte| b",;\t ".contains(byte)).filter(|cell| !cell.is_empty()).count() {
        1 if row.iter().all(u8::is_ascii_graphic) => row.len(),
        cells => cells,
    }
}

/// The size that `line` gives, unless it may be the next row of `block`, which has `rows` so far.
fn size_line(line: &[u8], block: &Block, rows: usize, alphabet: &Alphabet) -> Option<Size> {
    // A table's header may count its columns from 0.
    let size = Size::of(line).filter(|size| (size.rows, size.columns) != (0, 1))?;
    let is_symbol = |word| str::from_utf8(word).is_ok_and(|word| alphabet.meaning(word).is_some());
    let count = numbers(line).count();
    let owed = block.size.as_ref().is_some_and(|(size, _)| rows < size.rows);
    let is_as_wide = match (&block.size, block.last()) {
        (Some((size, _)), _) => owed && size.columns == count,
        (None, Some(last)) if numbers(last).count() == count => true,
        // The lines so far may be headings, which are judged with the rest of the block.
        (None, Some(last)) => {
            let is_heading = Size::of(trim(last)).is_some() || is_number(trim(last));
            rows == 0 || rows <= 2 && is_heading && !size.is_end()
        }
        (None, None) => true,
    };
    let is_row =
        is_as_wide && numbers(line).all(is_symbol) && alphabet.legend.has_numeric_terrain();
    (!(is_row || owed && alphabet.spells(line))).then_some(size)
}

impl<R: Read> Iterator for GridReader<R> {
    type Item = Result<Maze, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        let next = if self.stopped { None } else { self.read().transpose() };
        self.stopped = !matches!(next, Some(Ok(_)));
        next
    }
}
