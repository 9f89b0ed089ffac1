//! Tells a count of cases at the head of an `edges` input from the first maze's number of rows.
//!
//! Line breaks may fall anywhere, so a number alone on the first line can be either. Only the whole
//! input tells which: its numbers must add up to whole cases.

use std::io::Read;

use puzzle_io::{parse, trim, words};

use super::error::{Cause, ReadError};
use super::headings::is_remark;
use super::numbers::Numbers;

/// How many bytes are searched for the first two lines of numbers, again after each read.
const LONGEST_HEAD: usize = 1 << 20;

/// Skips the count, if the input begins with one.
pub(super) fn skip(numbers: &mut Numbers<impl Read>) -> Result<(), ReadError> {
    let is_suspect = loop {
        let counts = lines(numbers.ahead())
            .map(|line| (data(line).take(2).count(), matches!(line.last(), Some(b'\n' | b'\r'))));
        let mut counts = counts.filter(|&(count, _)| count > 0);
        let verdict = match counts.next() {
            Some((2, _)) => Some(false),
            _ => counts
                .next()
                .filter(|&(count, ended)| count == 2 || ended)
                .map(|(count, _)| count == 2),
        };
        drop(counts);
        match verdict {
            Some(verdict) => break verdict,
            None if numbers.ahead().len() > LONGEST_HEAD => {
                break words(numbers.ahead()).next().and_then(parse::<u32>).is_some();
            }
            None if !numbers.look_further()? => break false,
            None => {}
        }
    };
    if !is_suspect {
        return Ok(());
    }
    while numbers.look_further()? {}
    let all = || lines(numbers.ahead()).flat_map(data);
    let as_it_stands = whole_cases(all()).is_some();
    let count = all().next().and_then(parse);
    let as_count = count.is_some() && whole_cases(all().skip(1)) == count;
    if as_it_stands && !as_count {
        return Ok(());
    }
    numbers.record(&["the number of cases"])?;
    if as_count && !as_it_stands { Ok(()) } else { Err(numbers.blame(1, Cause::CaseCount)) }
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(|byte| matches!(byte, b'\n' | b'\r'))
}

/// The words of a line, up to any Markdown fence, title or comment.
fn data(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    words(line).take_while(|word| {
        let rest = || trim(&line[word.as_ptr().addr() - line.as_ptr().addr()..]);
        word[0].is_ascii_digit() || word[0] != b'`' && !is_remark(rest(), true)
    })
}

/// How many cases the words make, unless the last is cut short or one has no cells.
fn whole_cases<'a>(words: impl Iterator<Item = &'a [u8]>) -> Option<usize> {
    let (mut numbers, mut cases) = (words.map(parse::<u32>), 0);
    while let Some(rows) = numbers.next() {
        let (rows, columns) = (rows?, numbers.next()??);
        let edges = numbers.nth(1)?? as usize;
        let keys = numbers.nth(edges.checked_mul(5)?)?? as usize;
        if keys > 0 {
            numbers.nth(keys.checked_mul(3)? - 1)?;
        }
        cases += (rows > 0 && columns > 0).then_some(1)?;
    }
    Some(cases)
}
