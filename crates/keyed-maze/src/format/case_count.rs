//! Tells a count of cases at the head of an `edges` input from the first maze's number of rows.
//!
//! Line breaks may fall anywhere, so a number alone on the first line can be either. Only the whole
//! input tells which: its numbers must add up to whole cases.

use std::io::Read;

use puzzle_io::{parse, words};

use super::error::{Cause, ReadError};
use super::numbers::Numbers;

/// Skips the count, if the input begins with one.
pub(super) fn skip(numbers: &mut Numbers<impl Read>) -> Result<(), ReadError> {
    let is_suspect = loop {
        let lines = numbers.ahead().split_inclusive(|byte| matches!(byte, b'\n' | b'\r'));
        let counts = lines
            .map(|line| (words(line).take(2).count(), matches!(line.last(), Some(b'\n' | b'\r'))));
        let mut counts = counts.filter(|&(count, _)| count > 0);
        let verdict = match counts.next() {
            Some((2, _)) => Some(false),
            _ => counts
                .next()
                .filter(|&(count, ended)| count == 2 || ended)
                .map(|(count, _)| count == 2),
        };
        match verdict {
            Some(verdict) => break verdict,
            None if !numbers.look_further()? => break false,
            None => {}
        }
    };
    if !is_suspect {
        return Ok(());
    }
    while numbers.look_further()? {}
    let all = || words(numbers.ahead()).filter(|word| word[0] != b'`');
    let as_it_stands = whole_cases(all()).is_some();
    let count = all().next().and_then(parse);
    let as_count = count.is_some() && whole_cases(all().skip(1)) == count;
    if as_it_stands && !as_count {
        return Ok(());
    }
    numbers.record(&["the number of cases"])?;
    if as_count && !as_it_stands { Ok(()) } else { Err(numbers.blame(1, Cause::CaseCount)) }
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
