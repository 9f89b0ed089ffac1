//! Decides what separates the cells of a map, where spaces or commas could also be cells.

use puzzle_io::{Cutter, Line, Separator, trim, words};

use super::alphabet::Alphabet;
use super::block::Kind;
use super::error::{Cause, ReadError};
use super::headings::is_number;
use super::legend::Symbol;

/// The separator of a block's `lines`. `columns` is from its size line.
pub(super) fn separator<'a>(
    lines: impl Iterator<Item = (Line<'a>, Kind)> + Clone,
    columns: Option<usize>,
    listed: bool,
    alphabet: &Alphabet,
) -> Result<Separator, ReadError> {
    let rows = lines.clone().filter(|&(_, kind)| kind == Kind::Row).map(|(line, _)| line);
    let texts = rows.clone().map(|row| row.text);
    let Some(first) = rows.clone().next() else { return Ok(Separator::None) };
    let is_unbroken = |row: &[u8]| {
        alphabet.is_plainly_row(row)
            || row.iter().all(|&b| b.is_ascii_graphic() && b != b',' && b != b';')
                && !is_number(row)
    };
    if listed && first.text.contains(&b'\t') {
        return Ok(Separator::Delimiter(b'\t'));
    } else if texts.clone().take(3).all(is_unbroken) {
        return Ok(Separator::None);
    }
    let mut found = Separator::detect(texts.clone(), |text| alphabet.meaning(text).is_some());
    let is_also_symbol = match found {
        Separator::None => return Ok(found),
        _ if alphabet.legend.long_symbol().is_some() => return Ok(found),
        Separator::Delimiter(byte) => alphabet.byte(byte).is_some(),
        _ => alphabet.space().is_some(),
    };
    let cut = |separator| {
        let mut cutter = Cutter::new(separator);
        texts.clone().map(move |row| cutter.cells(trim(row)))
    };
    let closed = |separator| {
        let meanings =
            |row: Vec<puzzle_io::Cell>| row.iter().map(|c| alphabet.meaning(&c.text)).collect();
        let rows = || cut(separator).map(meanings);
        is_closed(rows()) || is_closed_but_for_ends(rows())
    };
    let width = |separator| cut(separator).next().map_or(0, |row| row.len());
    let is_even = |separator| {
        cut(separator).all({
            let width = width(separator);
            move |row| row.len() == width
        })
    };
    let is_floor = |text: &str| !text.is_empty() && alphabet.meaning(text) == Some(Symbol::Floor);
    let writes_floor = cut(found).flatten().any(|cell| is_floor(&cell.text));

    // Wider gaps are empty cells, or else floor between pillars.
    let has_gaps = found == Separator::Blanks
        && texts.clone().any(|row| trim(row).windows(2).any(|pair| pair == b"  "));
    if has_gaps && (is_also_symbol || !writes_floor) && !(is_even(found) && closed(found)) {
        let is_aligned = |row: &[u8]| {
            String::from_utf8_lossy(trim(row)).chars().skip(1).step_by(2).all(|c| c == ' ')
        };
        found = Separator::OneSpace;
        if !(texts.clone().all(is_aligned) && is_even(found) && closed(found)) {
            return Ok(Separator::None);
        }
    }
    if found == Separator::Blanks && !writes_floor && columns.is_none() && rows.clone().count() == 1
    {
        // One row shows no pattern.
        return Ok(Separator::None);
    } else if !is_also_symbol {
        return Ok(found);
    }

    let indent =
        |row: &[u8]| words(row).next().map(|word| word.as_ptr().addr() - row.as_ptr().addr());
    let is_table = is_even(found)
        && texts.clone().all(|row| indent(row) == indent(first.text))
        && (cut(found).flatten().all(|cell| !cell.text.is_empty()) || closed(found))
        && lines.clone().all(|(_, kind)| kind != Kind::Empty);
    match columns {
        Some(columns) if is_even(found) && columns == width(found) => Ok(found),
        None if is_table && width(found) > 2 && rows.count() > 1 => match writes_floor {
            true => Ok(found),
            false => Err(first.trimmed().fault(Cause::SeparatorOrSymbol)),
        },
        _ => Ok(Separator::None),
    }
}

/// Whether a row is all wall.
pub(super) fn is_solid(row: &[Option<Symbol>]) -> bool {
    row.len() > 1 && row.iter().all(|&symbol| symbol == Some(Symbol::Wall))
}

/// Whether `rows` have walls all round, with the start or the exit among them. Some row between the
/// first and the last must end in walls, or these could be two rows of pillars.
fn is_closed_but_for_ends(rows: impl Iterator<Item = Vec<Option<Symbol>>>) -> bool {
    let (wall, mut walled_rows) = (Some(Symbol::Wall), 0);
    let filled = rows.map(|row| {
        walled_rows += usize::from(row.first() == Some(&wall) && row.last() == Some(&wall));
        let fill =
            |cell| if matches!(cell, Some(Symbol::Start | Symbol::Exit)) { wall } else { cell };
        row.into_iter().map(fill).collect()
    });
    is_closed(filled) && walled_rows > 2
}

/// Whether `rows` have walls all round something.
pub(super) fn is_closed(mut rows: impl Iterator<Item = Vec<Option<Symbol>>>) -> bool {
    let wall = Some(&Some(Symbol::Wall));
    let (mut count, mut ends_solid) = (1, false);
    rows.next().is_some_and(|row| is_solid(&row))
        && rows.all(|row| {
            (count, ends_solid) = (count + 1, is_solid(&row));
            row.first() == wall && row.last() == wall
        })
        && ends_solid
        && count > 2
}
