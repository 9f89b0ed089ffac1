//! Grids written as an array of strings, as in JSON or in a program's source.
//!
//! The array is scanned line by line, so that a faulty row is reported with its own line.

use puzzle_io::{Line, trim};

use super::error::{Cause, ReadError};

/// What follows the `[` of a line that opens an array, perhaps after `grid =` or `Input: grid =`.
#[inline]
pub(super) fn opening(line: &[u8]) -> Option<&[u8]> {
    let mut rest = trim(line);
    rest = rest.strip_prefix(b"Input:").map_or(rest, trim);
    if let Some(named) = rest.strip_prefix(b"grid") {
        rest = trim(trim(named).strip_prefix(b"=")?);
    }
    rest.strip_prefix(b"[")
}

/// Whether a line is only the `Input:` or `grid =` of an array that opens on a later one.
pub(super) fn is_preamble(line: &[u8]) -> bool {
    matches!(line.last(), Some(b':' | b'=')) && opening(&[line, b"["].concat()) == Some(b"")
}

/// Hands each string in `rest`, the end of `line`, to `row`. True if the array closes here.
pub(super) fn scan(
    line: Line<'_>,
    mut rest: &[u8],
    mut row: impl FnMut(Line<'_>) -> Result<(), ReadError>,
) -> Result<bool, ReadError> {
    let fault = |rest: &[u8], expected| {
        let end = line.text.len();
        line.fault_at(end.saturating_sub(rest.len())..end, Cause::BadJson { expected })
    };
    let mut text = Vec::new();
    loop {
        rest = trim(rest);
        match rest {
            [] => return Ok(false),
            [b']'] | [b']', b';' | b','] => return Ok(true),
            [b']', after @ ..] => return Err(fault(after, "nothing after the closing `]`")),
            [b',', after @ ..] => rest = after,
            [quote @ (b'"' | b'\''), after @ ..] => {
                text.clear();
                rest = string(after, *quote, &mut text)
                    .ok_or_else(|| fault(rest, "a whole string"))?;
                row(Line { text: &text, ..line })?;
            }
            _ => return Err(fault(rest, "a string or `]`")),
        }
    }
}

/// Unescapes a string into `text`, and gives what follows its closing quote.
fn string<'a>(mut rest: &'a [u8], quote: u8, text: &mut Vec<u8>) -> Option<&'a [u8]> {
    loop {
        let (plain, special) = rest.split_at(memchr::memchr2(quote, b'\\', rest)?);
        text.extend_from_slice(plain);
        rest = match special {
            [b'\\', b'u', after @ ..] => {
                let (hex, after) = after.split_at_checked(4)?;
                let code = u32::from_str_radix(str::from_utf8(hex).ok()?, 16).ok()?;
                let character = char::from_u32(code).filter(|c| !c.is_control())?;
                text.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
                after
            }
            [b'\\', escaped @ (b'"' | b'\'' | b'\\' | b'/'), after @ ..] => {
                text.push(*escaped);
                after
            }
            [b'\\', ..] => return None,
            _ => return Some(&special[1..]),
        };
    }
}
