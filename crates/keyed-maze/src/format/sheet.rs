//! Finds the map among the empty cells that a spreadsheet or map editor saves round it.

use std::ops::Range;

use puzzle_io::Separator;

use super::alphabet::Alphabet;
use super::error::{Cause, ReadError};
use super::legend::Symbol;
use super::rows::Rows;

/// The rows and columns that hold the map.
///
/// Where floor has a symbol, empty rows and columns at the edges are margins. Elsewhere they are
/// floor, but for a last column that only some rows have: that is a delimiter at the end of a line.
pub(super) fn extent(
    rows: &mut Rows<'_>,
    alphabet: &Alphabet,
) -> Result<[Range<usize>; 2], ReadError> {
    if !matches!(rows.cutter.separator(), Separator::Delimiter(_)) {
        return Ok([0..rows.len(), 0..usize::MAX]);
    }
    let (mut top, mut bottom, mut left, mut right) = (usize::MAX, 0, usize::MAX, 0);
    let (mut writes_floor, mut narrowest, mut last_cells) = (false, usize::MAX, Vec::new());
    for index in 0..rows.len() {
        let row = rows.get(index);
        let cells = rows.cutter.cells(row.text);
        narrowest = narrowest.min(cells.len());
        let mut last = None;
        for (column, cell) in cells.iter().enumerate().filter(|(_, cell)| !cell.text.is_empty()) {
            (top, bottom) = (top.min(index), index + 1);
            (left, right) = (left.min(column), right.max(column + 1));
            last = Some((column + 1, alphabet.meaning(&cell.text)));
            writes_floor |= matches!(last, Some((_, Some(Symbol::Floor))));
        }
        last_cells.push(last);
    }
    if writes_floor {
        return Ok([top..bottom, left..right]);
    }
    if narrowest > right && rows.size.is_none() {
        // Floor beyond the last column matters only as a way round something in that column.
        let edge = last_cells.iter().map(|last| last.filter(|&(end, _)| end == right)?.1);
        let open: Vec<_> = edge.enumerate().filter(|&(_, s)| s != Some(Symbol::Wall)).collect();
        let has_door = open.iter().any(|(_, symbol)| matches!(symbol, Some(Symbol::Door(_))));
        if open.windows(2).any(|pair| has_door || pair[1].0 > pair[0].0 + 1) {
            let row = rows.get(0);
            return Err(row.fault_at(row.text.len() - 1..row.text.len(), Cause::MarginOrFloor));
        }
    }
    let columns = rows.size.as_ref().map_or(0, |(size, _)| size.columns);
    Ok([0..rows.len(), 0..right.max(columns)])
}
