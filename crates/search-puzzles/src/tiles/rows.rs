//! Turns lines into rows of numbers, without comments, labels or punctuation.

use std::{collections::VecDeque, io::Read, sync::Arc};

use puzzle_io::{KeptLine, Line, Lines};

use super::{FormatError, shape::MAX_CELLS};
use crate::ReadError;

pub(super) type Result<T> = std::result::Result<T, ReadError<FormatError>>;

/// What people write for the blank besides 0, in lower case.
const BLANKS: [&str; 19] = [
    "x", "xx", "_", "__", "-", "--", ".", "..", "*", "**", "?", "b", "-1", "□", "·", "blank",
    "empty", "none", "null",
];
/// What may end a row within a line.
const ROW_ENDS: [char; 6] = [']', ')', '}', ';', '/', '|'];

/// Numbers that stand together, with 0 for any blank.
#[derive(Clone)]
pub(super) struct Row {
    pub(super) numbers: Vec<u32>,
    /// The place of its only empty field, which is the blank if the row is one short.
    pub(super) gap: Option<usize>,
    /// Whether it was one word with a digit for each tile.
    pub(super) run_together: bool,
    /// Whether it is the only row of a nested array.
    pub(super) is_matrix: bool,
    /// The sides that a title before it names, as in `2x8`.
    pub(super) titled: Option<[u32; 2]>,
    /// Whether a blank line, a title or the end of a nested array comes before it.
    pub(super) after_break: bool,
    line: Arc<KeptLine>,
}

impl Row {
    pub(super) fn len(&self) -> usize {
        self.numbers.len()
    }

    pub(super) fn fault(&self, cause: impl Into<FormatError>) -> ReadError<FormatError> {
        self.line.line().fault(cause)
    }
}

/// The rows of an input. It reads no line before it is asked for.
pub(super) struct Rows<R> {
    lines: Lines<R>,
    ahead: VecDeque<Row>,
    /// What the next row that is read gets.
    after_break: bool,
    titled: Option<[u32; 2]>,
    /// Whether the last row is part of an array that has one number a line.
    is_open: bool,
}

impl<R: Read> Rows<R> {
    pub(super) fn new(source: R) -> Self {
        let (ahead, after_break, titled, is_open) = Default::default();
        Self { lines: Lines::new(source), ahead, after_break, titled, is_open }
    }

    pub(super) fn next(&mut self) -> Result<Option<Row>> {
        self.peek(0)?;
        Ok(self.ahead.pop_front())
    }

    /// The row after the next `skipped`.
    pub(super) fn peek(&mut self, skipped: usize) -> Result<Option<&Row>> {
        while (self.ahead.len() <= skipped || self.is_open) && self.read_line()? {}
        Ok(self.ahead.get(skipped))
    }

    /// The next row, unless a break comes first.
    pub(super) fn adjacent(&mut self) -> Result<Option<&Row>> {
        while (self.ahead.is_empty() && !self.after_break || self.is_open) && self.read_line()? {}
        Ok(self.ahead.front().filter(|row| !row.after_break))
    }

    fn read_line(&mut self) -> Result<bool> {
        let Some(line) = self.lines.next_line()? else { return Ok(false) };
        let kept = Arc::new(KeptLine::from(line));
        let line = kept.line();
        let whole = String::from_utf8_lossy(line.text);
        let text = without_comment(&whole);
        refuse_other_meanings(line, text)?;
        let body = without_labels(text);
        let was_open = std::mem::take(&mut self.is_open);
        if is_title(text, body) {
            self.titled = sides(text).or(self.titled);
            self.after_break = true;
            return Ok(true);
        }
        let groups = groups(line, body)?;
        let is_nested = body.matches('[').count() > 1;
        let is_matrix = is_nested && groups.len() == 1 && body.matches(']').count() > 1;
        let is_lone = matches!(&groups[..], [group] if group.numbers.len() == 1);
        let gap = if groups.len() == 1 && !is_lone { gap(body) } else { None };
        let named_sides = sides(text);
        for Group { numbers, run_together, ends_array } in groups {
            match self.ahead.back_mut() {
                Some(row) if was_open && is_lone => row.numbers.extend(numbers),
                _ => self.ahead.push_back(Row {
                    numbers,
                    gap,
                    run_together,
                    is_matrix,
                    titled: named_sides.or(self.titled.take()),
                    after_break: self.after_break,
                    line: Arc::clone(&kept),
                }),
            }
            self.after_break = ends_array;
        }
        let has_room = self.ahead.back().is_some_and(|row| row.len() <= MAX_CELLS);
        self.is_open =
            is_lone && has_room && body.trim().ends_with(',') && !body.contains(ROW_ENDS);
        self.after_break |= words(&whole).next().is_none() && !whole.contains(['[', ']', '|']);
        Ok(true)
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let parts = text.split(|c: char| ROW_ENDS.contains(&c) || ",[({\"'`:=│".contains(c));
    parts.flat_map(|part| puzzle_io::words(part.as_bytes())).flat_map(str::from_utf8)
}

fn number(word: &str) -> Option<u32> {
    let is_blank = || BLANKS.iter().any(|blank| blank.eq_ignore_ascii_case(word));
    // Numeric libraries write 1 as `1.`, `1.0` or `1.0e+00`.
    let decimal = || {
        let value: f64 = word.parse().ok().filter(|_| word.ends_with(['0', '1', '.']))?;
        Some(value as u8).filter(|&whole| f64::from(whole) == value).map(u32::from)
    };
    word.parse().ok().or_else(decimal).or_else(|| is_blank().then_some(0))
}

fn numbers_in(text: &str) -> usize {
    words(text).filter_map(number).count()
}

/// Whether `word` is prose, and so no slip of the finger.
fn is_name(word: &str) -> bool {
    let letters = word.chars().filter(|c| c.is_alphabetic()).count();
    (letters >= 3 || letters > 0 && !word.is_ascii())
        && number(word).is_none()
        && digits(word).is_none()
}

fn without_comment(text: &str) -> &str {
    let text = text.split("//").next().unwrap_or(text);
    let is_case_number = |before: &str, after: &str| {
        words(before).last().is_some_and(is_name) && after.starts_with(|c: char| c.is_ascii_digit())
    };
    let mut marks = text.match_indices('#').map(|(at, _)| at).take(2);
    marks.find(|&at| !is_case_number(&text[..at], &text[at + 1..])).map_or(text, |at| &text[..at])
}

/// A goal would be answered as one more board, and places would be taken for tiles.
fn refuse_other_meanings(line: Line, text: &str) -> Result<()> {
    let is_label = words(text).count() <= 2 && numbers_in(text) == 0;
    for word in words(text).filter(|word| is_name(word)) {
        let lower = word.to_lowercase();
        let is_last = is_label && ["final", "desired", "solved"].contains(&lower.as_str());
        let is_end = is_label && lower == "end" && text.contains(':');
        if lower.starts_with("goal") || lower.starts_with("target") || is_last || is_end {
            let help = "give the goal as an option, and take it out of the file or put # before it";
            return Err(line.fault_in(word, FormatError::OwnGoal).help(help));
        }
        if lower == "positions" {
            let help = "list the tile in each cell, row by row";
            return Err(line.fault_in(word, FormatError::Positions).help(help));
        }
    }
    Ok(())
}

/// Drops the likes of `Case 1:`, `int b[3][3] =`, `array(`, `1.` and `1)` from the start.
fn without_labels(mut text: &str) -> &str {
    let is_label = |(label, _): &(&str, _)| words(label).flat_map(str::parse::<u32>).count() <= 2;
    while let Some((_, rest)) = text.split_once([':', '=']).filter(is_label) {
        text = rest;
    }
    if let Some((name, rest)) = text.split_once('(')
        && rest.starts_with('[')
        && numbers_in(name) == 0
    {
        text = rest;
    }
    match text.trim_start().split_once(['.', ')']) {
        Some((index, rest))
            if index.parse::<u32>().is_ok()
                && rest.starts_with([' ', '\t'])
                && numbers_in(rest) > 0 =>
        {
            rest
        }
        _ => text,
    }
}

/// Whether the line is prose, a rule or a size such as `4x4`. `body` is it without its labels.
fn is_title(text: &str, body: &str) -> bool {
    let is_rule =
        |word: &str| word.len() > 2 && word.chars().all(|c| "+-_*~─┼┌┐└┘├┤┬┴".contains(c));
    let whole_board = |word| digits(word).map(|digits| digits.len()).filter(|&tiles| tiles >= 9);
    let spelt = |word| whole_board(word).or(number(word).map(|_| 1));
    let tiles: usize = words(body).filter_map(spelt).sum();
    if words(text).any(is_name) {
        let is_row = tiles >= 2 && words(body).all(|word| spelt(word).is_some());
        let starts_as_row = tiles >= 2 && words(body).next().and_then(number).is_some();
        tiles < 4 && !is_row && !starts_as_row
    } else {
        let is_other = |word| is_rule(word) || sides(word).is_some() && digits(word).is_none();
        words(text).next().is_some() && words(body).all(is_other)
    }
}

/// The two sides in the likes of `2x8` and `size 2 8`.
fn sides(text: &str) -> Option<[u32; 2]> {
    let product = words(text).find_map(|word| {
        let (a, b) = word.split_once(['x', 'X', '×']).filter(|(a, b)| a.len() + b.len() <= 3)?;
        Some([a.parse().ok()?, b.parse().ok()?])
    });
    let names_sides = |word: &str| {
        ["size", "rows", "width", "height"].iter().any(|name| name.eq_ignore_ascii_case(word))
    };
    product.or_else(|| {
        words(text).find(|word| names_sides(word))?;
        Vec::from_iter(words(text).filter_map(number)).try_into().ok()
    })
}

/// The tiles of a word that has a digit for each, which is hexadecimal if there are 16.
fn digits(word: &str) -> Option<Vec<u32>> {
    let radix = if word.len() == 16 { 16 } else { 10 };
    let digit = |c: char| c.to_digit(radix).or_else(|| number(c.encode_utf8(&mut [0; 4])));
    let digits: Vec<_> = word.chars().map(digit).collect::<Option<_>>()?;
    let repeats = (1..digits.len()).any(|place| digits[..place].contains(&digits[place]));
    // A shorter word with a repeat is a count or an index, and a longer one a faulty board.
    (digits.len() >= 3 && !repeats || digits.len() >= 8).then_some(digits)
}

struct Group {
    numbers: Vec<u32>,
    run_together: bool,
    ends_array: bool,
}

/// The rows of a line: its parts between brackets and the like if they are equally long, or else
/// the whole.
fn groups(line: Line, body: &str) -> Result<Vec<Group>> {
    let all_digits = words(body).all(|word| digits(word).is_some());
    let (is_short, is_nested) = (words(body).nth(3).is_none(), body.contains("]]"));
    let (mut groups, mut count) = (Vec::<Group>::new(), 0);
    'line: for part in body.split(ROW_ENDS) {
        let mut numbers = Vec::new();
        for word in words(part) {
            match (digits(word), number(word)) {
                (Some(digits), _) if all_digits => {
                    groups.push(Group { numbers: digits, run_together: true, ends_array: false });
                }
                (Some(digits), _) if is_short && digits.len() >= 9 => numbers.extend(digits),
                (_, Some(number)) => numbers.push(number),
                // A name may stand before a board, and a remark after a whole one.
                _ if is_name(word) && count + numbers.len() == 0 => {}
                _ if is_name(word) && count + numbers.len() >= 9 => {
                    groups.push(Group { numbers, run_together: false, ends_array: true });
                    break 'line;
                }
                _ => {
                    let help = "number the tiles from 1, and write the blank as 0, x or _";
                    return Err(line.fault_in(word, FormatError::Word).help(help));
                }
            }
        }
        count += numbers.len();
        let ends_array = part.trim().is_empty() && is_nested;
        match groups.last_mut() {
            Some(last) if numbers.is_empty() => last.ends_array |= ends_array,
            _ => groups.push(Group { numbers, run_together: false, ends_array: false }),
        }
    }
    groups.retain(|group| !group.numbers.is_empty());
    let is_row = |group: &Group| group.numbers.len() == groups[0].numbers.len();
    let is_column = groups.first().is_some_and(|group| group.numbers.len() == 1);
    if groups.len() > 1 && (is_column || !groups.iter().all(is_row) && !is_nested) {
        let numbers = groups.into_iter().flat_map(|group| group.numbers).collect();
        return Ok(vec![Group { numbers, run_together: false, ends_array: false }]);
    }
    Ok(groups)
}

/// The place of the only empty field, as a spreadsheet saves the blank.
fn gap(body: &str) -> Option<usize> {
    let inner = body.trim().strip_prefix('|').and_then(|rest| rest.strip_suffix('|'));
    let fields = inner.unwrap_or(body).split([',', ';', '\t', '|']).enumerate();
    let mut empty = fields.filter(|(_, field)| words(field).next().is_none());
    empty.next().filter(|_| empty.next().is_none()).map(|(place, _)| place)
}
