//! The lines between two blank lines, and which of them are rows.
//!
//! Letters are keys and doors, so a title can be a legal row, and no line can be judged alone. A
//! block is therefore gathered whole and judged in three steps:
//!
//! 1. What separates its cells? See [`separator`].
//! 2. Does text in its middle start another maze? Only if both sides have a start.
//! 3. Which lines at either end are text? See [`Rows`].

use puzzle_io::{Cutter, KeptLine, Line, Separator, trim};

use super::alphabet::Alphabet;
use super::error::ReadError;
use super::headings::Size;
use super::labels;
use super::legend::Symbol;
use super::prose::has_comment_mark;
use super::rows::Rows;
use super::separator::{is_solid, separator};

/// What a line looks like by itself.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Row,
    Prose,
    /// Nothing but blanks and delimiters.
    Empty,
    /// Spelt like a row, but found to be none.
    Heading,
}

#[derive(Clone, Copy)]
pub(super) struct Entry {
    /// Lines after the block's first.
    pub(super) offset: u32,
    pub(super) start: u32,
    pub(super) end: u32,
    pub(super) kind: Kind,
}

#[derive(Default)]
pub(super) struct Block {
    text: Vec<u8>,
    first_number: u64,
    entries: Vec<Entry>,
    /// The entries that earlier mazes have used up.
    taken: usize,
    separator: Option<Separator>,
    /// The size line above it.
    pub(super) size: Option<(Size, KeptLine)>,
    /// Whether the lines come from an array, and so are all rows.
    listed: bool,
}

impl Block {
    /// Empties it, and keeps the room of a small maze for the next.
    pub(super) fn clear(&mut self) {
        self.text.clear();
        self.text.shrink_to(1 << 20);
        self.entries.clear();
        self.entries.shrink_to(1 << 12);
        (self.taken, self.separator, self.size, self.listed) = (0, None, None, false);
    }

    /// Makes room for a line of so many `bytes`, so that too large an input is an error.
    #[inline]
    pub(super) fn reserve(&mut self, bytes: usize) -> std::io::Result<()> {
        Ok(self.text.try_reserve(bytes).and(self.entries.try_reserve(1))?)
    }

    #[inline]
    pub(super) fn push(&mut self, line: Line<'_>, kind: Kind) {
        if self.entries.is_empty() {
            self.first_number = line.number;
        }
        let (offset, start) = ((line.number - self.first_number) as u32, self.text.len() as u32);
        self.text.extend_from_slice(line.text);
        self.entries.push(Entry { offset, start, end: self.text.len() as u32, kind });
    }

    /// Adds a row of an array, which has tabs between its cells if it is an array itself.
    pub(super) fn push_listed(&mut self, row: Line<'_>) {
        self.listed = true;
        self.push(row, Kind::Row);
    }

    /// Makes text of the last line, whatever it looks like.
    pub(super) fn disown_last(&mut self) {
        if let Some(last) = self.entries.last_mut() {
            last.kind = Kind::Heading;
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.text.len()
    }

    pub(super) fn is_used_up(&self) -> bool {
        self.taken == self.entries.len() && self.size.is_none()
    }

    pub(super) fn last(&self) -> Option<&[u8]> {
        self.entries.last().map(|entry| self.line(entry).text)
    }

    pub(super) fn line(&self, entry: &Entry) -> Line<'_> {
        let text = &self.text[entry.start as usize..entry.end as usize];
        Line { number: self.first_number + u64::from(entry.offset), text }
    }

    /// The rows of the next maze, or none where there is only text.
    pub(super) fn take<'a>(
        &'a mut self,
        alphabet: &'a Alphabet,
        start_is_given: bool,
    ) -> Result<Rows<'a>, ReadError> {
        let size = self.size.take();
        let separator = match self.separator {
            Some(known) => known,
            None => {
                let lines = self.entries.iter().map(|entry| (self.line(entry), entry.kind));
                separator(
                    lines,
                    size.as_ref().map(|(size, _)| size.columns),
                    self.listed,
                    alphabet,
                )?
            }
        };
        self.separator = Some(separator);
        let mut cutter = Cutter::new(separator);
        let rest = &self.entries[self.taken..];
        let length = self.first_maze(rest, alphabet, &mut cutter, start_is_given);
        let mut entries = rest[..length].to_vec();
        self.taken += length + rest[length..].iter().take_while(|e| e.kind == Kind::Empty).count();

        if !self.listed {
            labels::strip(self, &mut entries, &mut cutter, alphabet);
        }
        let mut rows = Rows::new(self, entries, alphabet, cutter, size);
        if !self.listed {
            rows.leave_out_text()?;
        }
        Ok(rows)
    }

    /// How many of `entries` come before the text or the empty row that starts a second maze.
    fn first_maze(
        &self,
        entries: &[Entry],
        alphabet: &Alphabet,
        cutter: &mut Cutter,
        start_is_given: bool,
    ) -> usize {
        let is_row = |entry: &Entry| entry.kind == Kind::Row;
        if entries.iter().all(is_row) {
            return entries.len();
        }
        let runs = entries.chunk_by(|a, b| is_row(a) == is_row(b));
        let mut symbols = |entry: &Entry| alphabet.symbols(trim(self.line(entry).text), cutter);
        let (mut length, mut started) = (0, start_is_given);
        for ((above, between), below) in runs.clone().zip(runs.clone().skip(1)).zip(runs.skip(2)) {
            length += above.len();
            if !is_row(&above[0]) {
                continue;
            }
            let mut has_start =
                |run: &[Entry]| run.iter().any(|e| symbols(e).contains(&Some(Symbol::Start)));
            started = started || has_start(above);
            if !started || !(start_is_given || has_start(below)) {
                continue;
            }
            let [top, bottom, next] =
                [&above[0], &above[above.len() - 1], &below[0]].map(|e| is_solid(&symbols(e)));
            let is_text = between.iter().any(|entry| symbols(entry).contains(&None));
            let is_comment = has_comment_mark(trim(self.line(&between[0]).text));
            let both_walled = top && bottom && next && above.len() > 2;
            if both_walled || is_text && top == bottom && !(is_comment && start_is_given) {
                return length;
            }
        }
        entries.len()
    }
}
