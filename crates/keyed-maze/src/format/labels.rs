//! The header row and the index column that pandas, R and spreadsheets write round a table.

use std::ops::Range;

use puzzle_io::{Cell, Cutter, Line, Separator, parse, trim};

use super::alphabet::Alphabet;
use super::block::{Block, Entry, Kind};

/// Whether there are several `names`, and they count from 0, 1 or A.
pub(super) fn is_ruler(names: &[Cell]) -> bool {
    let counts_from = |first: u8| {
        let name = |i: usize| match first {
            b'A' => char::from(first + (i % 26) as u8).to_string(),
            _ => (usize::from(first) + i).to_string(),
        };
        names.iter().enumerate().all(|(i, cell)| cell.text.ends_with(&name(i)))
    };
    names.len() > 1 && [0, 1, b'A'].into_iter().any(counts_from)
}

/// Takes the labels out of `entries`, where they cannot be cells.
pub(super) fn strip(
    block: &Block,
    entries: &mut Vec<Entry>,
    cutter: &mut Cutter,
    alphabet: &Alphabet,
) {
    let separator = cutter.separator();
    if matches!(separator, Separator::None | Separator::OneSpace) {
        return;
    }
    let mut cells = |entry: &Entry| cutter.cells(block.line(entry).text);
    let is_unknown = |cell: &Cell| alphabet.meaning(&cell.text).is_none();
    let rows = numbered(entries, |entry| parse(cells(entry).first()?.text.as_bytes()));
    let Some(rows) = rows.filter(|rows| cells(&entries[rows.start]).len() > 1) else {
        let first = entries.first().map(&mut cells).unwrap_or_default();
        if is_ruler(&first) && first.iter().any(is_unknown) && entries.len() > 1 {
            entries.remove(0);
        }
        return;
    };

    let width = cells(&entries[rows.start]).len();
    let above = rows.start.checked_sub(1).map(|index| cells(&entries[index])).unwrap_or_default();
    let names = match above.split_first() {
        Some((corner, names)) if above.len() == width && corner.text.is_empty() => Some(names),
        Some((corner, names)) if above.len() == width && is_unknown(corner) => Some(names),
        _ => Some(&above[..]).filter(|names| names.len() + 1 == width),
    };
    // Where digits are symbols, only a header shows that the first column is an index.
    let is_index = match alphabet.legend.has_numeric_terrain() {
        true => names.is_some_and(is_ruler),
        false => entries[rows.clone()].iter().any(|entry| is_unknown(&cells(entry)[0])),
    };
    if !is_index || names.is_none() && rows.len() < 2 {
        return;
    }
    for entry in &mut entries[rows.clone()] {
        let Line { text, .. } = block.line(entry);
        let end = match separator {
            Separator::Delimiter(byte) => memchr::memchr(byte, text).map_or(0, |at| at + 1),
            _ => cells(entry)[0].span.end,
        };
        entry.start += end as u32;
        entry.kind = if trim(&text[end..]).is_empty() { Kind::Empty } else { Kind::Row };
    }
    entries.drain(..rows.start);
}

/// The last rows, if their `index` counts up from 0 or 1 and at most one row is above them.
fn numbered(
    entries: &[Entry],
    mut index: impl FnMut(&Entry) -> Option<usize>,
) -> Option<Range<usize>> {
    let end = 1 + entries.iter().rposition(|entry| entry.kind == Kind::Row)?;
    let last = index(&entries[end - 1])?;
    let counted = entries[..end].iter().rev().zip((0..=last).rev());
    let count = counted.take_while(|&(entry, number)| index(entry) == Some(number)).count();
    let rows_above = entries[..end - count].iter().filter(|entry| entry.kind == Kind::Row).count();
    (count >= last && rows_above <= 1).then_some(end - count..end)
}
