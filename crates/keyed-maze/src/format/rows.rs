//! The rows of one maze, without the text round them.
//!
//! The *core* runs from the first line that is surely a row to the last. From there outwards each
//! line is a row, or text, or could be both, which is an error.

use std::ops::Range;

use puzzle_io::{Cutter, KeptLine, Line, Separator, parse, trim, trim_except, words};

use super::alphabet::Alphabet;
use super::block::{Block, Entry, Kind};
use super::census::Census;
use super::error::{Cause, ReadError};
use super::headings::{Size, is_number};
use super::labels::is_ruler;
use super::legend::Symbol;
use super::prose::{has_comment_mark, is_prose};
use super::separator::{is_closed, is_solid};

pub(super) struct Rows<'a> {
    block: &'a Block,
    entries: Vec<Entry>,
    alphabet: &'a Alphabet,
    pub(super) cutter: Cutter,
    pub(super) size: Option<(Size, KeptLine)>,
    /// The first line that was left out.
    pub(super) heading: Option<Line<'a>>,
}

impl<'a> Rows<'a> {
    pub(super) fn new(
        block: &'a Block,
        entries: Vec<Entry>,
        alphabet: &'a Alphabet,
        cutter: Cutter,
        size: Option<(Size, KeptLine)>,
    ) -> Self {
        Self { block, entries, alphabet, cutter, size, heading: None }
    }

    pub(super) fn len(&self) -> usize {
        self.entries.len()
    }

    /// The bytes of all rows and of what lies between them.
    pub(super) fn bytes(&self) -> usize {
        self.entries.first().zip(self.entries.last()).map_or(0, |(a, b)| (b.end - a.start) as usize)
    }

    /// A row, without the blanks round it that are no cells.
    #[inline]
    pub(super) fn get(&self, index: usize) -> Line<'a> {
        let line = self.block.line(&self.entries[index]);
        let kept: &[u8] = match self.cutter.separator() {
            Separator::None if self.alphabet.space().is_some() => b" ",
            Separator::Delimiter(b'\t') => b"\t",
            _ => b"",
        };
        Line { text: trim_except(line.text, |blank| blank == kept), ..line }
    }

    fn symbols(&mut self, index: usize) -> Vec<Option<Symbol>> {
        self.alphabet.symbols(self.get(index).text, &mut self.cutter)
    }

    /// Whether short rows are filled up, so that the width of a line tells nothing.
    fn is_padded(&self) -> bool {
        self.cutter.separator() == Separator::None && self.alphabet.space().is_some()
    }

    pub(super) fn leave_out_text(&mut self) -> Result<(), ReadError> {
        if self.size.as_ref().is_some_and(|(size, _)| size.rows == self.len()) || self.len() == 0 {
            return Ok(());
        }
        let first_line = self.get(0);
        let mut kept = match self.core()? {
            Some(_) if self.is_lone_word() => 0..0,
            Some(core) => self.widen(core)?,
            None if self.is_all_text() => 0..0,
            None => 0..self.len(),
        };
        if kept.len() > 1 && self.is_title(kept.start, kept.start + 1..kept.end)? {
            kept.start += 1;
        }
        if kept.len() > 1 && self.is_title(kept.end - 1, kept.start..kept.end - 1)? {
            kept.end -= 1;
        }
        if kept.start > 0 || kept.is_empty() {
            self.heading = Some(first_line);
        }
        self.entries.truncate(kept.end);
        self.entries.drain(..kept.start);
        self.leave_out_comments()
    }

    /// Whether all there is, is one line of letters with a capital, such as `LVL`.
    fn is_lone_word(&mut self) -> bool {
        let is_word = |text: &[u8]| {
            text.len() > 1
                && text[0].is_ascii_uppercase()
                && text.iter().all(u8::is_ascii_alphabetic)
        };
        self.len() == 1
            && self.size.is_none()
            && is_word(trim(self.get(0).text))
            && !has_terrain(&self.symbols(0))
    }

    /// From the first line that is surely a row to the last.
    fn core(&mut self) -> Result<Option<Range<usize>>, ReadError> {
        let Some(last) = (0..self.len()).rfind(|&index| self.is_surely_row(index)) else {
            return Ok(None);
        };
        let mut first = (0..last).find(|&index| self.is_surely_row(index)).unwrap_or(last);
        while first < last && self.is_header(first, first + 1..last + 1)? {
            self.entries[first].kind = Kind::Heading;
            first += 1;
        }
        Ok(Some(first..last + 1))
    }

    fn is_surely_row(&mut self, index: usize) -> bool {
        let is_row = self.entries[index].kind == Kind::Row;
        if is_row
            && self.cutter.separator() == Separator::None
            && self.alphabet.spells(self.get(index).text)
        {
            return true;
        }
        is_row && {
            let (text, symbols) = (trim(self.get(index).text), self.symbols(index));
            let is_numbering = text.len() <= 4 && text.iter().any(u8::is_ascii_digit);
            !symbols.contains(&None) || has_terrain(&symbols) && !is_numbering
        }
    }

    /// Whether a line that is spelt like a row gives the size of the `rest`, or names its columns.
    fn is_header(&mut self, index: usize, rest: Range<usize>) -> Result<bool, ReadError> {
        let line = self.get(index).trimmed();
        if !matches!(line.text, [b'0'..=b'9' | b'A' | b'"', ..]) {
            return Ok(false);
        }
        let (symbols, width) = (self.symbols(index), self.symbols(rest.start).len());
        let is_separated = self.cutter.separator() != Separator::None;
        let is_other_width = symbols.len() != width;
        if is_number(line.text) {
            return Ok(is_other_width && (is_separated || parse(line.text) == Some(rest.len())));
        }
        let fits = |size: &Size| (size.rows, size.columns) == (rest.len(), width);
        let size = Size::of(line.text).filter(|size| self.size.is_none() && fits(size));
        let cells = self.cutter.cells(line.text);
        let is_ruler = is_separated && cells.len() > 2 && is_ruler(&cells);
        if size.is_none() && !is_ruler {
            return Ok(false);
        }
        if is_other_width || symbols.contains(&None) || self.is_closed(rest.clone()) {
            self.size = self.size.take().or(size.map(|size| (size, line.into())));
            return Ok(true);
        }
        // A row holds what the rest needs: its start, or doors for its keys.
        let below: Vec<_> = rest.flat_map(|row| self.symbols(row)).flatten().collect();
        let is_needed = symbols.iter().flatten().any(|symbol| match *symbol {
            Symbol::Door(label) => below.contains(&Symbol::Key(label)),
            Symbol::Start | Symbol::Exit => !below.contains(symbol),
            _ => false,
        });
        if is_needed { Ok(false) } else { Err(line.fault(Cause::TextOrRow)) }
    }

    /// Judges a line of nothing but letters, such as `Bad`, `LVL` or `x,y,z`, that is as wide as
    /// the `rest` and next to it. It is a row if its keys and doors fit those of the rest.
    fn is_title(&mut self, index: usize, rest: Range<usize>) -> Result<bool, ReadError> {
        let line = self.get(index).trimmed();
        if !line.text.first().is_some_and(|&first| first.is_ascii_alphabetic() || first == b'"')
            || self.size.as_ref().is_some_and(|(size, _)| size.rows > rest.len())
        {
            return Ok(false);
        }
        let own = self.symbols(index);
        let is_one_letter = own.iter().all(|symbol| *symbol == own[0]);
        if own.len() < 3 || is_one_letter || own.contains(&None) || has_terrain(&own) {
            return Ok(false);
        }
        let is_word = self.entries[index].kind == Kind::Prose;
        let others = Census::of(rest.clone().flat_map(|row| self.symbols(row)).flatten());
        if !others.doubts(&own.into_iter().flatten().collect::<Vec<_>>(), is_word) {
            Ok(false)
        } else if self.size.is_some() || self.is_closed(rest) {
            Ok(true)
        } else {
            Err(line.fault(Cause::TextOrRow))
        }
    }

    fn is_closed(&mut self, rows: Range<usize>) -> bool {
        is_closed(
            rows.map(|index| self.alphabet.symbols(trim(self.get(index).text), &mut self.cutter)),
        )
    }

    /// Whether lines with no sure row among them are text, and not a map in unknown symbols.
    fn is_all_text(&self) -> bool {
        let count = |kind| self.entries.iter().filter(|entry| entry.kind == kind).count();
        let is_rule_or_number = |entry: &Entry| {
            let text = trim(self.block.line(entry).text);
            entry.kind != Kind::Row
                || text.iter().all(|byte| b"-=_~* ".contains(byte))
                || text.len() <= 4 && text.iter().any(u8::is_ascii_digit)
        };
        count(Kind::Row) <= count(Kind::Prose) || self.entries.iter().all(is_rule_or_number)
    }

    /// Adds the lines on either side of `core` for as long as they are rows.
    fn widen(&mut self, core: Range<usize>) -> Result<Range<usize>, ReadError> {
        let mut kept = core.clone();
        let wanted = self.size.as_ref().map_or(usize::MAX, |(size, _)| size.rows);
        if kept.len() == self.len() {
            return Ok(kept);
        }
        let around = Surroundings {
            width: self.symbols(core.start).len(),
            closed: self.is_closed(core.clone()),
            letters: Letters::of(self),
        };
        while kept.len() < wanted
            && kept.start > 0
            && self.is_row(kept.start - 1, kept.start, &around)?
        {
            kept.start -= 1;
        }
        while kept.len() < wanted
            && kept.end < self.len()
            && self.is_row(kept.end, kept.end - 1, &around)?
        {
            kept.end += 1;
        }
        Ok(kept)
    }

    /// Judges the line `index`, which lies just outside the row `edge`.
    fn is_row(
        &mut self,
        index: usize,
        edge: usize,
        around: &Surroundings,
    ) -> Result<bool, ReadError> {
        let (line, symbols) = (self.get(index), self.symbols(index));
        let is_separated = self.cutter.separator() != Separator::None;
        let as_wide = symbols.len() == around.width;
        let sealed = is_solid(&self.alphabet.symbols(trim(self.get(edge).text), &mut self.cutter));
        let kind = self.entries[index].kind;
        Ok(match kind {
            Kind::Empty if self.is_padded() => index > edge || symbols.len() >= around.width,
            Kind::Empty => is_separated && as_wide,
            Kind::Heading => false,
            // A row with a fault is kept, so that the fault is reported. Editors turn `...` into `…`.
            Kind::Row if line.text.starts_with("…".as_bytes()) => !sealed,
            Kind::Row => !sealed && (as_wide || self.is_padded() && has_terrain(&symbols)),
            Kind::Prose if index < edge && self.holds_row(line, around.width) => {
                return Err(line.trimmed().fault(Cause::TextOrRow));
            }
            Kind::Prose if symbols.contains(&None) => {
                let first_word = words(line.text).next().unwrap_or_default();
                let first_word = self.alphabet.symbols(first_word, &mut self.cutter);
                let cells = if is_separated { &symbols } else { &first_word };
                let marks = |cell: &puzzle_io::Cell<'_>| {
                    !cell.text.is_empty() && has_terrain(&[self.alphabet.meaning(&cell.text)])
                };
                let has_marks = match is_separated {
                    true => self.cutter.cells(line.text).iter().any(marks),
                    false => has_terrain(cells),
                };
                has_marks && cells.len() == around.width && !sealed && !has_comment_mark(line.text)
            }
            Kind::Prose if around.closed => false,
            Kind::Prose if as_wide && around.letters.has_only_end(line.text, self.alphabet) => true,
            // A word such as `EASY` would bring a second start.
            Kind::Prose
                if as_wide
                    && !sealed
                    && symbols.contains(&Some(Symbol::Start))
                    && line.text.iter().all(u8::is_ascii_alphabetic) =>
            {
                return Err(line.fault(Cause::TextOrRow));
            }
            Kind::Prose if !around.letters.are_stray(line.text, self.alphabet) => true,
            Kind::Prose if as_wide && !sealed && around.letters.mingle(line.text, &symbols) => true,
            Kind::Prose if sealed || !as_wide && !self.is_padded() => false,
            Kind::Prose => return Err(line.trimmed().fault(Cause::TextOrRow)),
        })
    }

    /// Whether a label such as `Maze:` or `grid = ("` is followed by a row of this `width` that is
    /// more than a wall.
    fn holds_row(&mut self, line: Line<'_>, width: usize) -> bool {
        let parts = line.text.split(|byte| b":=\"'`\\".contains(byte)).skip(1);
        parts.filter(|part| part.iter().any(|byte| !b",;\t".contains(byte))).any(|part| {
            let row = self.alphabet.symbols(trim(part), &mut self.cutter);
            row.len() == width && !row.contains(&None) && has_terrain(&row) && !is_solid(&row)
        })
    }

    /// Drops the comments between rows, and refuses words that would pass for cells.
    fn leave_out_comments(&mut self) -> Result<(), ReadError> {
        let mut letters = None;
        let mut comments = Vec::new();
        for index in 0..self.len() {
            if self.entries[index].kind != Kind::Prose {
                continue;
            }
            let line = self.get(index).trimmed();
            if self.symbols(index).contains(&None) {
                comments.extend(has_comment_mark(line.text).then_some(self.entries[index].offset));
            } else if self.is_padded() {
                let tail =
                    line.text.rsplit(|&b| self.alphabet.byte(b) == Some(Symbol::Wall)).next();
                let tail = trim(tail.unwrap_or_default());
                let letters = letters.get_or_insert_with(|| Letters::of(self));
                if is_prose(tail, self.alphabet) && letters.are_stray(tail, self.alphabet) {
                    return Err(line.fault_in(tail, Cause::TextOrRow));
                }
            }
        }
        if !comments.is_empty() {
            self.entries.retain(|entry| comments.binary_search(&entry.offset).is_err());
        }
        Ok(())
    }
}

/// What a line beside the core is held against.
struct Surroundings {
    width: usize,
    /// Whether the core has walls all round.
    closed: bool,
    letters: Letters,
}

/// How often each byte occurs in the lines of a maze.
struct Letters {
    counts: [usize; 256],
    /// The fraction of the sure rows' cells that are letters.
    density: f64,
}

impl Letters {
    fn of(rows: &Rows<'_>) -> Self {
        let mut counts = [0; 256];
        let (mut letters, mut cells) = (0, 0);
        for entry in &rows.entries {
            let text = rows.block.line(entry).text;
            text.iter().for_each(|&byte| counts[usize::from(byte)] += 1);
            if entry.kind == Kind::Row {
                let is_lock = |&&b: &&u8| {
                    matches!(rows.alphabet.byte(b), Some(Symbol::Key(_) | Symbol::Door(_)))
                };
                (letters, cells) =
                    (letters + text.iter().filter(is_lock).count(), cells + text.len());
            }
        }
        Self { counts, density: letters as f64 / cells.max(1) as f64 }
    }

    /// Whether `line` has a letter past `f` that is not the one key or door to another line's.
    fn are_stray(&self, line: &[u8], alphabet: &Alphabet) -> bool {
        let mut elsewhere = self.counts;
        line.iter().for_each(|&byte| elsewhere[usize::from(byte)] -= 1);
        let is_stray = |&byte: &u8| {
            matches!(alphabet.byte(byte), Some(Symbol::Key(_) | Symbol::Door(_)))
                && byte.to_ascii_lowercase() > b'f'
                && (elsewhere[usize::from(byte)] > 0 || elsewhere[usize::from(byte ^ 0x20)] == 0)
        };
        // Where most cells are letters, words mean nothing.
        self.density <= 0.5 && line.iter().any(is_stray)
    }

    /// Whether `line` has the only start or the only exit, where the legend makes them letters.
    fn has_only_end(&self, line: &[u8], alphabet: &Alphabet) -> bool {
        let is_end = |byte| matches!(alphabet.byte(byte), Some(Symbol::Start | Symbol::Exit));
        line.iter().any(|&byte| is_end(byte) && self.counts[usize::from(byte)] == 1)
    }

    /// Whether an unbroken `line` mixes letters and terrain as a row does: it has terrain between
    /// two letters, or anywhere in a maze with many letters.
    fn mingle(&self, line: &[u8], symbols: &[Option<Symbol>]) -> bool {
        let runs = symbols.split(|&symbol| has_terrain(&[symbol])).filter(|run| !run.is_empty());
        words(line).count() == 1 && has_terrain(symbols) && (runs.count() > 1 || self.density > 0.2)
    }
}

fn has_terrain(symbols: &[Option<Symbol>]) -> bool {
    symbols.iter().flatten().any(|symbol| !matches!(symbol, Symbol::Key(_) | Symbol::Door(_)))
}
