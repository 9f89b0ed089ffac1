//! Cuts the rows of a map into cells, as text editors, spreadsheets and map editors save them.

use std::borrow::Cow;
use std::ops::Range;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};
use unicode_segmentation::UnicodeSegmentation;

use crate::{parse, trim, words};

/// What parts the cells of a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Separator {
    /// Nothing: each grapheme is a cell.
    None,
    /// Any run of blanks.
    Blanks,
    /// One space after each grapheme, so that a space in a cell's place is an empty cell.
    OneSpace,
    /// A tab, semicolon or comma, with the quoting of CSV. A cell may be empty.
    Delimiter(u8),
}

impl Separator {
    /// What the first of a map's `rows` show. It is never [`Separator::OneSpace`].
    ///
    /// A separator that `is_symbol` accepts is found only if it parts symbols in every row. The
    /// map can then be read in two ways, and the caller has to choose or to refuse it.
    pub fn detect<'a>(
        rows: impl IntoIterator<Item = &'a [u8]>,
        is_symbol: impl Fn(&str) -> bool,
    ) -> Self {
        let rows: Vec<_> = rows.into_iter().take(64).collect();
        let parts_cells = |&delimiter: &u8| {
            let has = |row: &[u8]| memchr::memchr(delimiter, row).is_some();
            if is_symbol(char::from(delimiter).encode_utf8(&mut [0; 4])) {
                let is_cell =
                    |cell| str::from_utf8(cell).is_ok_and(|c| c.is_empty() || is_symbol(c));
                rows.iter().all(|row| has(row) && row.split(|&b| b == delimiter).all(is_cell))
            } else {
                // Tabs that are only round the rows are indentation.
                2 * rows.iter().filter(|row| has(row)).count() >= rows.len()
                    && rows.iter().any(|row| has(trim(row)))
            }
        };
        if let Some(delimiter) = (*b";,\t").into_iter().find(parts_cells) {
            return Self::Delimiter(delimiter);
        }

        let is_number = |word: &[u8]| parse::<f64>(word).is_some();
        let is_parted = |row: &&[u8]| words(row).nth(1).is_some();
        if !rows.iter().all(|row| is_parted(row) || is_number(trim(row))) {
            return Self::None;
        }
        let (mut cells, mut others) = (0, 0);
        for word in rows.iter().copied().filter(is_parted).flat_map(words) {
            let text = unquoted(word);
            let is_cell = is_symbol(&text) || is_grapheme(&text) || is_number(word);
            *(if is_cell { &mut cells } else { &mut others }) += 1;
        }
        // A few words that are no cells are mistyped ones, unless spaces may be cells themselves.
        let allowed = if is_symbol(" ") { 0 } else { cells / 4 };
        if cells > 0 && others <= allowed { Self::Blanks } else { Self::None }
    }
}

/// Whether a person sees `text` as one character.
pub fn is_grapheme(text: &str) -> bool {
    text.graphemes(true).take(2).count() == 1
}

/// `symbol` without the variation selectors that keyboards add to an emoji or leave out.
pub fn canonical(symbol: &str) -> Cow<'_, str> {
    const SELECTORS: [char; 2] = ['\u{fe0e}', '\u{fe0f}'];
    if symbol.contains(SELECTORS) { symbol.replace(SELECTORS, "").into() } else { symbol.into() }
}

/// One cell of a row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cell<'a> {
    /// Its symbol, without quotes or padding.
    pub text: Cow<'a, str>,
    /// Its bytes in the row.
    pub span: Range<usize>,
}

/// Cuts rows at one [`Separator`].
///
/// ```
/// use puzzle_io::{Cutter, Separator};
///
/// let row = br#"10, "a",,-1"#;
/// let mut cutter = Cutter::new(Separator::detect([&row[..]], |symbol| symbol == "a"));
/// let symbols: Vec<_> = cutter.cells(row).into_iter().map(|cell| cell.text).collect();
/// assert_eq!(symbols, ["10", "a", "", "-1"]);
/// ```
pub struct Cutter {
    separator: Separator,
    csv: Option<Box<Reader>>,
}

impl Cutter {
    /// A cutter for any number of rows.
    pub fn new(separator: Separator) -> Self {
        let csv = match separator {
            Separator::Delimiter(byte) => {
                Some(Box::new(ReaderBuilder::new().delimiter(byte).build()))
            }
            _ => None,
        };
        Self { separator, csv }
    }

    /// What it cuts at.
    pub fn separator(&self) -> Separator {
        self.separator
    }

    /// The cells of `row`. Bytes that are not UTF-8 become U+FFFD.
    pub fn cells<'a>(&mut self, row: &'a [u8]) -> Vec<Cell<'a>> {
        let span = |part: &[u8]| {
            let start = part.as_ptr().addr() - row.as_ptr().addr();
            start..start + part.len()
        };
        if let Some(csv) = &mut self.csv {
            return fields(csv, row);
        } else if self.separator == Separator::Blanks {
            return words(row)
                .map(|word| Cell { text: unquoted(word), span: span(word) })
                .collect();
        }
        let graphemes = row.utf8_chunks().flat_map(|chunk| {
            let invalid = Some(chunk.invalid()).filter(|bytes| !bytes.is_empty());
            chunk.valid().graphemes(true).map(str::as_bytes).chain(invalid)
        });
        let cell = |text, part| Cell { text: String::from_utf8_lossy(text), span: span(part) };
        match self.separator {
            Separator::OneSpace => {
                graphemes.step_by(2).map(|part| cell(trim(part), part)).collect()
            }
            _ => graphemes.map(|part| cell(part, part)).collect(),
        }
    }
}

fn fields<'a>(csv: &mut Reader, row: &'a [u8]) -> Vec<Cell<'a>> {
    csv.reset();
    let (mut cells, mut field, mut start) = (Vec::new(), vec![0; row.len() + 1], 0);
    loop {
        let (result, read, written) = csv.read_field(&row[start..], &mut field);
        let is_last = result != ReadFieldResult::Field { record_end: false };
        let span = start..start + read - usize::from(!is_last);
        let (raw, field) = (&row[span.clone()], &field[..written]);
        let text = if raw == field { unquoted(raw) } else { unquoted(field).into_owned().into() };
        cells.push(Cell { text, span });
        if is_last {
            return cells;
        }
        start += read;
    }
}

/// Takes off the padding, and the quotes that CSV leaves on: single ones, and those after padding.
fn unquoted(cell: &[u8]) -> Cow<'_, str> {
    String::from_utf8_lossy(match trim(cell) {
        [b'"', inner @ .., b'"'] | [b'\'', inner @ .., b'\''] => trim(inner),
        bare => bare,
    })
}
