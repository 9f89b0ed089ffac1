//! Grids written as an array of strings or of arrays of cells, as in JSON or in a program's source.
//!
//! The array is scanned line by line, so that a faulty row is reported with its own line.

use puzzle_io::{Line, is_grapheme, trim};

use super::alphabet::Alphabet;
use super::error::{Cause, ReadError};

/// How far into a line its array may begin, in bytes.
const LONGEST_NAME: usize = 1024;
/// What ends an array, and the statement round it.
const CLOSERS: &[u8] = b"}]),; ";

/// What follows the bracket or brace that opens an array of rows, perhaps after the likes of
/// `grid =`, `array(`, `new String[]` or `{"grid":`.
#[inline]
pub(super) fn opening(line: &[u8]) -> Option<&[u8]> {
    line.first().filter(|first| first.is_ascii_alphabetic() || b"[{\"".contains(first))?;
    memchr::memchr2_iter(b'[', b'{', &line[..line.len().min(LONGEST_NAME)]).find_map(|at| {
        let (name, rest) = (trim(&line[..at]), trim(&line[at + 1..]));
        let is_named = match line[at] {
            b'[' => matches!(name, [] | [.., b'=' | b':' | b'(' | b'!']),
            _ if rest.is_empty() => matches!(name, [.., b'=' | b']']),
            _ => !matches!(name, [.., b'[' | b'{' | b',']),
        };
        let has_rows = matches!(rest, [] | [b']'] | [b'"' | b'\'' | b'[' | b'{', ..]);
        (is_named && has_rows && !is_member(rest)).then_some(rest)
    })
}

/// Whether `text` begins with a member of a JSON object, as in `"name":` or `{"name":`.
fn is_member(text: &[u8]) -> bool {
    let name = trim(text.strip_prefix(b"{").unwrap_or(text)).strip_prefix(b"\"");
    let after = name.and_then(|name| Some(&name[memchr::memchr(b'"', name)? + 1..]));
    after.is_some_and(|after| trim(after).starts_with(b":"))
}

/// Whether `text` is only a brace, closing brackets or an object's other members.
#[inline]
pub(super) fn is_wrapping(text: &[u8]) -> bool {
    match text {
        [b'{'] => true,
        [b'}' | b']' | b')', ..] => text.iter().all(|byte| CLOSERS.contains(byte)),
        [b'{' | b'"', ..] => is_member(text) && opening(text).is_none(),
        _ => false,
    }
}

/// The row inside a `line` such as `"#@.a#",` or `"#@.a#\n" +`. Any other line stays as it is.
#[inline]
pub(super) fn unquoted<'a>(line: &'a [u8], alphabet: &Alphabet) -> &'a [u8] {
    let [quote @ (b'"' | b'\''), rest @ ..] = line.trim_ascii_start() else { return line };
    let Some(end) = memchr::memchr(*quote, rest) else { return line };
    let row = rest[..end].strip_suffix(br"\n").unwrap_or(&rest[..end]);
    let is_whole = matches!(trim(&rest[end + 1..]), [] | [b',' | b';' | b'+']);
    let is_cell = || alphabet.meaning(&String::from_utf8_lossy(row)).is_some();
    if is_whole && alphabet.byte(*quote).is_none() && !is_cell() { row } else { line }
}

/// The cells of a line such as `['#', '@']` or `[1 0 1]`, with tabs between.
#[inline]
pub(super) fn list(line: Line<'_>, alphabet: &Alphabet) -> Option<Vec<u8>> {
    let [b'[' | b'{', rest @ ..] = line.text else { return None };
    // The first cell ends soon, so an array of long rows is not scanned twice.
    rest.iter().take(32).find(|byte| b", ".contains(byte) && !alphabet.spells(line.text))?;
    let (mut array, mut rows) = (Array { cells: Some(Vec::new()), closed: false }, Vec::new());
    array.scan(line, rest, |row| rows.push(row.text.to_vec())).ok()?;
    let row = rows.pop().filter(|row| rows.is_empty() && row.contains(&b'\t'))?;
    let is_cell = |cell| is_grapheme(cell) || alphabet.meaning(cell).is_some();
    (!array.closed && str::from_utf8(&row).ok()?.split('\t').all(is_cell)).then_some(row)
}

/// An array whose opening bracket has been read.
#[derive(Default)]
pub(super) struct Array {
    /// The cells of the inner array that is open, each with a tab after it.
    cells: Option<Vec<u8>>,
    closed: bool,
}

impl Array {
    pub(super) fn is_closed(&self) -> bool {
        self.closed
    }

    /// Hands each row in `rest`, the end of `line`, to `row`. An inner array's has tabs between its cells.
    pub(super) fn scan(
        &mut self,
        line: Line<'_>,
        mut rest: &[u8],
        mut row: impl FnMut(Line<'_>),
    ) -> Result<(), ReadError> {
        let fault = |rest: &[u8], expected| line.fault_in(rest, Cause::BadJson { expected });
        let mut text = Vec::new();
        loop {
            rest = trim(rest);
            rest = match (rest, &mut self.cells) {
                ([] | [b'/', b'/', ..], _) | ([b'#', ..], None) => return Ok(()),
                ([b',', after @ ..], _) => after,
                ([b'[' | b'{', after @ ..], None) => {
                    self.cells = Some(Vec::new());
                    after
                }
                ([b']' | b'}', after @ ..], Some(cells)) => {
                    cells.pop();
                    row(Line { text: cells, ..line });
                    self.cells = None;
                    after
                }
                ([b']' | b'}', after @ ..], None) => {
                    let closers = after.iter().take_while(|byte| CLOSERS.contains(byte)).count();
                    let tail = trim(&after[closers..]);
                    self.closed = matches!(tail, [] | [b'#', b' ', ..] | [b'/', b'/', ..])
                        || tail.starts_with(b"dtype=")
                        || is_wrapping(tail);
                    let more = || fault(after, "nothing after the closing bracket");
                    return self.closed.then_some(()).ok_or_else(more);
                }
                ([quote @ (b'"' | b'\''), after @ ..], cells) => {
                    text.clear();
                    let after = string(after, *quote, &mut text)
                        .ok_or_else(|| fault(rest, "a whole string"))?;
                    match cells {
                        Some(cells) => cells.extend(text.iter().chain(b"\t")),
                        None => row(Line { text: &text, ..line }),
                    }
                    after
                }
                ([first, ..], Some(cells)) if !b"[{:".contains(first) => {
                    let length = rest.iter().take_while(|byte| !b",]} \t".contains(byte)).count();
                    cells.extend(rest[..length].iter().chain(b"\t"));
                    &rest[length..]
                }
                (_, Some(_)) => return Err(fault(rest, "a cell or `]`")),
                (_, None) => return Err(fault(rest, "a string or `]`")),
            };
        }
    }
}

/// Unescapes a string into `text`, and gives what follows its closing quote.
fn string<'a>(mut rest: &'a [u8], quote: u8, text: &mut Vec<u8>) -> Option<&'a [u8]> {
    loop {
        let (plain, special) = rest.split_at(memchr::memchr2(quote, b'\\', rest)?);
        text.extend_from_slice(plain);
        rest = match special {
            [b'\\', b'u', ..] => {
                let unit = |escape: &[u8]| {
                    let hex = escape.strip_prefix(b"\\u")?.get(..4)?;
                    u16::from_str_radix(str::from_utf8(hex).ok()?, 16).ok()
                };
                let units = special.chunks(6).map_while(unit);
                let character =
                    char::decode_utf16(units).next()?.ok().filter(|c| !c.is_control())?;
                let after = &special[6 * character.len_utf16()..];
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
