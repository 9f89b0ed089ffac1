//! The `grid` format: finds where each map begins and ends.

use std::io::Read;

use super::error::{Cause, Line, ReadError};
use super::json_rows;
use super::legend::Legend;
use super::map::{Alphabet, Map};
use super::source::{Source, leading_blank, trim, trim_except};
use crate::{Goal, Maze};

/// How to read a grid.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct GridOptions {
    /// Other characters for the start, exit, wall and floor.
    pub legend: Legend,
    /// The goal. By default it is an exit if the map has one or the legend names one, else the keys.
    pub goal: Option<Goal>,
    /// Turns the one start and its eight open neighbours into four starts with walls between them.
    pub split_start: bool,
}

/// Reads the mazes of a `grid` input, one at a time.
///
/// `#` is a wall, `.` floor, `@` a start, `^` an exit, `a` to `z` are keys and `A` to `Z` their doors.
/// A blank line or a size line, `ROWS COLS`, starts the next maze, and `0 0` ends the input. A maze
/// may be indented, or be a JSON array of strings.
pub struct GridReader<R> {
    lines: Lines<R>,
    alphabet: Alphabet,
    options: GridOptions,
    any_case: bool,
    stopped: bool,
}

impl<R: Read> GridReader<R> {
    /// A reader of `input`, which needs no buffer of its own.
    pub fn new(input: R, options: GridOptions) -> Self {
        let lines = Lines { source: Source::new(input), number: 0, length: 0, after_return: false };
        let alphabet = Alphabet::new(&options.legend);
        Self { lines, alphabet, options, any_case: false, stopped: false }
    }

    fn read(&mut self) -> Result<Option<Maze>, ReadError> {
        match self.read_map()? {
            Some(map) => {
                self.any_case = true;
                map.finish(&self.alphabet, &self.options).map(Some)
            }
            None if self.any_case => Ok(None),
            None => Err(Line { number: 1, text: b"" }.fault(Cause::NoCase)),
        }
    }

    fn read_map(&mut self) -> Result<Option<Map>, ReadError> {
        let alphabet = &self.alphabet;
        let is_cell = |character: char| alphabet.meaning(character).is_some();
        let spaces_are_cells = alphabet.space().is_some();
        let mut map = Map::default();
        // Lines of spaces above a map, which are rows only if they turn out to be as wide as it.
        let mut spaces_above = Vec::new();

        while let Some(line) = self.lines.next()? {
            let bare = trim(line.text);
            let text = trim_except(line.text, |blank| spaces_are_cells && blank == b" ");
            let row = Line { text, ..line };
            let owed = spaces_are_cells && map.lacks_rows();
            let all_cells = || text.iter().all(|&byte| is_cell(byte.into()));

            if bare.is_empty() {
                let full = map.columns().is_some_and(|columns| text.len() >= columns);
                if owed && (full || map.has_rows()) || full && !map.is_sized() {
                    map.push_row(row, alphabet)?;
                } else if map.has_rows() {
                    break;
                } else if text.is_empty() || map.is_sized() {
                    spaces_above.clear();
                } else {
                    spaces_above.push(text.len());
                }
            } else if let Some(size) = size_line(bare).filter(|_| !(owed && all_cells())) {
                if map.has_rows() || map.is_sized() {
                    self.lines.unread();
                    break;
                } else if size == [0, 0] {
                    return Ok(None);
                }
                map = Map::sized(size, Line { text: bare, ..line })?;
                spaces_above.clear();
            } else if let Some(rest) = json_rows::opening(bare).filter(|_| !all_cells()) {
                if map.has_rows() {
                    self.lines.unread();
                    break;
                }
                let mut push = |row: Line<'_>| map.push_row(row, alphabet);
                let opening = line.number;
                let mut closed = json_rows::scan(Line { text: bare, ..line }, rest, &mut push)?;
                while !closed {
                    let Some(line) = self.lines.next()? else {
                        let cause = Cause::BadJson { expected: "a closing `]`" };
                        return Err(Line { number: opening, text: b"[" }.fault(cause));
                    };
                    let text = trim(line.text);
                    closed = json_rows::scan(Line { text, ..line }, text, &mut push)?;
                }
                if !map.has_rows() {
                    let cause = Cause::BadJson { expected: "at least one row" };
                    return Err(Line { number: opening, text: b"[]" }.fault(cause));
                }
                break;
            } else if is_caption(bare) && !all_cells() {
                if map.has_rows() {
                    break;
                }
            } else if !json_rows::is_preamble(bare) {
                if !spaces_above.is_empty() {
                    let width = String::from_utf8_lossy(text).chars().count();
                    for _ in spaces_above.drain(..).rev().take_while(|&spaces| spaces >= width) {
                        map.push_row(Line { text: &vec![b' '; width], ..line }, alphabet)?;
                    }
                }
                map.push_row(row, alphabet)?;
            }
        }
        Ok((map.has_rows() || map.is_sized()).then_some(map))
    }
}

impl<R: Read> Iterator for GridReader<R> {
    type Item = Result<Maze, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        let next = if self.stopped { None } else { self.read().transpose() };
        self.stopped = !matches!(next, Some(Ok(_)));
        next
    }
}

/// Tells from the head of an input whether it is a `grid` and not `edges`: whether its first line,
/// after any size line, is more than numbers, even mistyped ones. `None` if `head` ends before that shows.
pub fn looks_like_grid(head: &[u8]) -> Option<bool> {
    let mut lines = head.split_inclusive(|byte| matches!(byte, b'\n' | b'\r'));
    let mut next_line = || lines.find(|line| !trim(line).is_empty() && !is_caption(trim(line)));
    let mut line = next_line()?;
    if size_line(trim(line)).is_some() {
        line = next_line()?;
    }
    let complete = matches!(line.last(), Some(b'\n' | b'\r'));
    // A sign or a decimal point among numbers is a faulty number, which `edges` explains best.
    let is_numeric = |word: &[u8]| {
        word.iter().any(u8::is_ascii_digit) && word.iter().all(|b| b"0123456789+-.".contains(b))
    };
    let is_number = |word: &[u8]| word.iter().all(u8::is_ascii_digit);
    let numbers = |line| {
        let fields = words(line).flat_map(|word| word.split(|byte| b",;".contains(byte)));
        fields.take(3).filter(|field| is_numeric(field)).count()
    };
    match numbers(line) {
        3 => Some(false),
        _ if !complete => None,
        2 => Some(false),
        // No grid goes on with three numbers, so that is `edges` under a heading.
        _ => Some(!words(line).all(is_number) && next_line().is_none_or(|next| numbers(next) < 3)),
    }
}

/// Whether a line is one of those that come along when a maze is copied from Markdown or a judge.
fn is_caption(line: &[u8]) -> bool {
    ["```", "Example ", "Output:", "Explanation:"]
        .iter()
        .any(|start| line.starts_with(start.as_bytes()))
}

fn words(mut text: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        text = trim(text);
        let length = (0..text.len()).take_while(|&i| leading_blank(&text[i..]).is_none()).count();
        text.split_off(..length).filter(|word| !word.is_empty())
    })
}

/// The rows and columns of a line that holds two numbers and nothing else.
fn size_line(line: &[u8]) -> Option<[u32; 2]> {
    line.first().filter(|first| first.is_ascii_digit())?;
    let mut numbers = words(line).map(|word| str::from_utf8(word).ok()?.parse().ok());
    let size = [numbers.next()??, numbers.next()??];
    numbers.next().is_none().then_some(size)
}

/// The lines of the input, which end in LF, CRLF or CR.
struct Lines<R> {
    source: Source<R>,
    number: u64,
    /// The bytes of the last line, with its end.
    length: usize,
    after_return: bool,
}

impl<R: Read> Lines<R> {
    /// Enough for the largest maze on one line, as a JSON array of one-cell rows.
    const LONGEST: usize = 5 * Maze::MAX_CELLS;

    fn next(&mut self) -> Result<Option<Line<'_>>, ReadError> {
        let mut searched = 0;
        let end = loop {
            let unread = self.source.unread();
            if self.after_return && !unread.is_empty() {
                self.after_return = false;
                self.source.at += usize::from(unread[0] == b'\n');
                continue;
            }
            // No text holds a NUL, so one ends the line, as its fault, before a binary file is all read.
            if let Some(found) = memchr::memchr3(b'\n', b'\r', 0, &unread[searched..]) {
                let last = unread[searched + found];
                self.after_return = last == b'\r';
                self.length = searched + found + 1;
                break self.length - usize::from(last != 0);
            }
            searched = unread.len();
            if searched > Self::LONGEST {
                return Err(
                    Line { number: self.number + 1, text: unread }.fault(Cause::LineTooLong)
                );
            }
            if !self.source.refill(self.source.at)? {
                if searched == 0 {
                    return Ok(None);
                }
                self.length = searched;
                break searched;
            }
        };
        let start = self.source.at;
        self.source.at += self.length;
        self.number += 1;
        Ok(Some(Line { number: self.number, text: &self.source.bytes()[start..start + end] }))
    }

    /// Has the last line read again.
    fn unread(&mut self) {
        self.source.at -= self.length;
        self.number -= 1;
        self.after_return = false;
    }
}
