//! The lines that stand above a maze, and what they tell of its format.

use puzzle_io::{parse, trim, words};

use super::alphabet::Alphabet;
use super::arrays;
use super::legend::Legend;
use super::prose::{has_comment_mark, is_prose, without_remark};
use crate::{BuildError, MazeBuilder};

/// Tells from the head of an input whether it is a `grid` and not `edges`: whether a row of cells
/// comes before the five numbers of the smallest `edges` case. `None` if `head` ends before that shows.
pub fn looks_like_grid(head: &[u8]) -> Option<bool> {
    let mut count = 0;
    let mut alphabet = None;
    for whole in head.split_inclusive(|byte| matches!(byte, b'\n' | b'\r')) {
        let line = trim(whole);
        // A sign or a decimal point makes a faulty number, which `edges` explains best.
        let is_numeric =
            |word: &&[u8]| parse::<f64>(word).is_some() && !word[0].is_ascii_alphabetic();
        let leading = numbers(line).take(5).take_while(is_numeric).count();
        let is_ruler = (0..).zip(numbers(line)).take(5).all(|(n, word)| parse(word) == Some(n));
        if count == 0
            && leading > 1
            && (is_ruler || line.starts_with(b",") || line.starts_with(b";"))
        {
            // The header of a table.
        } else if count + leading >= 5 {
            return Some(false);
        } else if !matches!(whole.last(), Some(b'\n' | b'\r')) {
            return None;
        } else if leading == numbers(line).count() {
            count += leading;
        } else if leading >= 2 {
            return Some(false);
        } else if starts_map(
            line,
            alphabet.get_or_insert_with(|| Alphabet::new(&Legend::default())),
        ) {
            return Some(count < 3 || line.iter().any(|byte| b"#.@^[".contains(byte)));
        }
    }
    None
}

fn starts_map(line: &[u8], alphabet: &Alphabet) -> bool {
    arrays::opening(line).is_some()
        || !is_caption(line) && !is_prose(without_remark(line, alphabet), alphabet)
}

/// Whether a line is one of those that come along with a maze from Markdown, a judge or a program.
#[inline]
pub(super) fn is_caption(line: &[u8]) -> bool {
    let starts = ["```", "Example ", "Output:", "Explanation:"];
    starts.iter().any(|start| line.starts_with(start.as_bytes()))
        || is_rule(line)
        || arrays::is_wrapping(line)
}

/// Whether a line only underlines a title or parts two cases.
pub(super) fn is_rule(line: &[u8]) -> bool {
    line.len() > 2 && line.iter().all(|byte| b"-=*_".contains(byte))
}

/// Whether the `rest` of a line of `edges` is text that holds none of the numbers. Inside a case,
/// that takes a comment mark, or a final colon after no digit. A title may be `between_cases`.
pub(super) fn is_remark(rest: &[u8], between_cases: bool) -> bool {
    let has_two_numbers =
        numbers(rest).zip(numbers(rest).skip(1)).any(|(a, b)| is_number(a) && is_number(b));
    let has_word = String::from_utf8_lossy(rest)
        .split(|c: char| !c.is_alphabetic())
        .any(|word| word.len() >= 3);
    let is_label = rest.ends_with(b":") && !rest.iter().any(u8::is_ascii_digit);
    let is_title = !rest.first().is_some_and(u8::is_ascii_digit) && !has_two_numbers;
    has_comment_mark(rest)
        || has_word && is_label
        || between_cases && (is_rule(rest) || has_word && is_title)
}

pub(super) fn is_number(word: &[u8]) -> bool {
    !word.is_empty() && word.iter().all(u8::is_ascii_digit)
}

/// The fields of a line of numbers.
pub(super) fn numbers(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    words(line).flat_map(|word| word.split(|byte| b",;".contains(byte))).filter(|w| !w.is_empty())
}

/// What a size line says.
#[derive(Clone, Copy)]
pub(super) struct Size {
    pub(super) rows: usize,
    pub(super) columns: usize,
    /// Judges add a time limit or a count of keys.
    pub(super) has_third: bool,
}

impl Size {
    /// The size in a trimmed line that holds two or three numbers and nothing else.
    #[inline]
    pub(super) fn of(line: &[u8]) -> Option<Self> {
        line.first().filter(|first| first.is_ascii_digit())?;
        let mut numbers = numbers(line).map(parse::<u32>);
        let (rows, columns) = (numbers.next()?? as usize, numbers.next()?? as usize);
        let has_third = numbers.next().map_or(Some(false), |third| third.map(|_| true))?;
        numbers.next().is_none().then_some(Self { rows, columns, has_third })
    }

    /// Whether it is the `0 0` that ends an input.
    pub(super) fn is_end(self) -> bool {
        (self.rows, self.columns) == (0, 0)
    }

    pub(super) fn check(self) -> Result<(), BuildError> {
        MazeBuilder::new(self.rows as u32, self.columns as u32).map(drop)
    }
}
