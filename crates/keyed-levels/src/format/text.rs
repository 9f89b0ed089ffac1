//! Maps as rows of symbols: plain text, or cells between commas, semicolons, tabs or spaces.

use foldhash::HashMap;
use puzzle_io::{Cutter, KeptLine, Line, Lines, Separator, is_grapheme, trim, trim_except};

use super::{
    ReadError,
    legend::{Legend, Table},
    source::MAX_BYTES,
};
use crate::{
    Level, Rules,
    model::{Builder, Fault, Mark, Stack},
};

/// The most rows of a text map.
const MAX_ROWS: usize = 1 << 20;

/// Where the rows come from.
#[derive(Clone, Copy)]
pub(super) enum Origin {
    File,
    /// A string that begins on `line`. Without `has_lines`, its line breaks are escapes.
    Toml {
        line: u64,
        has_lines: bool,
    },
}

pub(super) fn read(text: &str, rules: &Rules, origin: Origin) -> Result<Level, ReadError> {
    let kept = rows(text, origin)?;
    let mut legend = Legend::new(rules);
    let rows = unpadded(&kept, |blank| is_named(&legend, blank));
    let first = rows.first().copied().unwrap_or(Line { number: 1, text: b"" });
    let mut cutter = Cutter::new(separator(&rows, &legend, rules, origin));
    let shape = Shape::of(&rows, &mut cutter, &legend);
    let located = |fault: Fault| {
        let row = fault.place.map_or(first, |place| rows[place as usize / shape.columns]);
        fault.located(|cause| row.fault_at(0..0, cause))
    };
    let mut builder =
        Builder::grid(rules, shape.rows as u64, shape.columns as u64).map_err(located)?;

    let mut stack_of =
        |symbol: &str, blame: &dyn Fn(String) -> ReadError, builder: &mut Builder| {
            let is_empty = symbol.is_empty() && legend.named(Table::Legend, "").is_none();
            let rules =
                if is_empty { Vec::new() } else { legend.rules(Table::Legend, &[symbol], blame) };
            let mut marks = rules.into_iter().map(|rule| Mark { rule, thing: None });
            marks.try_fold(Builder::EMPTY, |stack, mark| builder.push(stack, mark)).map_err(located)
        };
    let (mut ascii, mut others) = ([None::<Stack>; 256], HashMap::default());
    for (index, row) in rows.iter().take(shape.rows).enumerate() {
        let first_cell = index * shape.columns;
        if cutter.separator() == Separator::None && row.text.is_ascii() {
            let mut places = std::mem::take(&mut builder.places);
            for (column, (place, &byte)) in
                places[first_cell..].iter_mut().zip(row.text).enumerate()
            {
                *place = match ascii[usize::from(byte)] {
                    Some(stack) => stack,
                    None => {
                        let blame = |cause| row.fault_at(column..column + 1, cause);
                        let stack = stack_of(&char::from(byte).to_string(), &blame, &mut builder)?;
                        *ascii[usize::from(byte)].insert(stack)
                    }
                };
            }
            builder.places = places;
            continue;
        }
        if shape.is_blank(row, &mut cutter) {
            continue;
        }
        for (column, cell) in cutter.cells(row.text).into_iter().take(shape.columns).enumerate() {
            builder.places[first_cell + column] = match others.get(&cell.text) {
                Some(&stack) => stack,
                None => {
                    let blame = |cause| row.fault_at(cell.span.clone(), cause);
                    let stack = stack_of(&cell.text, &blame, &mut builder)?;
                    *others.entry(cell.text).or_insert(stack)
                }
            };
        }
    }
    legend.finish()?;
    let mut level = builder.build(None).map_err(located)?;
    if level.entries.iter().all(|entry| entry.leads_to.is_empty()) {
        let blanks = rows[..shape.rows].iter().map(|row| (row, shape.is_blank(row, &mut cutter)));
        level.note = blanks.skip_while(|row| row.1).find(|row| row.1).map(|(row, _)| {
            format!(
                "line {} is blank and starts another floor, but nothing leads there",
                row.number
            )
        });
    }
    Ok(level)
}

fn is_named(legend: &Legend, symbol: &[u8]) -> bool {
    str::from_utf8(symbol).is_ok_and(|symbol| legend.named(Table::Legend, symbol).is_some())
}

fn rows(text: &str, origin: Origin) -> Result<Vec<KeptLine>, ReadError> {
    let (mut lines, mut rows) = (Lines::new(text.as_bytes()).longest(MAX_BYTES), Vec::new());
    while let Some(row) = lines.next_line()? {
        if row.number == 1 && matches!(row.text, [b's', b'e', b'p', b'=', b',' | b';' | b'\t']) {
            // A hint for Excel.
            continue;
        }
        let number = match origin {
            Origin::File => row.number,
            Origin::Toml { line, has_lines } => line + (row.number - 1) * u64::from(has_lines),
        };
        if rows.len() == MAX_ROWS {
            return Err(Line { number, ..row }
                .fault_at(0..0, format!("the map has more than {MAX_ROWS} rows")));
        }
        rows.push(Line { number, ..row }.into());
    }
    Ok(rows)
}

/// The rows without trailing blanks and the indentation that they share, unless those are symbols.
fn unpadded(rows: &[KeptLine], is_symbol: impl Fn(&[u8]) -> bool) -> Vec<Line<'_>> {
    // The tabs of a spreadsheet's row stand for empty cells.
    let has_tabs = rows.iter().any(|row| trim(row.line().text).contains(&b'\t'));
    let keeps = |blank: &[u8]| is_symbol(blank) || has_tabs && blank == b"\t";
    let spans = Vec::from_iter(rows.iter().map(|row| {
        let (text, kept) = (row.line().text, trim_except(row.line().text, keeps));
        let start = kept.as_ptr().addr() - text.as_ptr().addr();
        if kept.is_empty() { 0..0 } else { start..start + kept.len() }
    }));
    let indent = spans.iter().filter(|span| !span.is_empty()).map(|span| span.start).min();
    let rows = rows.iter().map(KeptLine::line).zip(spans.iter().map(|span| span.end));
    rows.map(|(row, end)| Line { text: &row.text[indent.unwrap_or(0).min(end)..end], ..row })
        .collect()
}

fn separator(rows: &[Line], legend: &Legend, rules: &Rules, origin: Origin) -> Separator {
    let is_word = |symbol: &str| symbol.chars().all(|c| c.is_alphanumeric() || "-_ \"".contains(c));
    let is_symbol = |symbol: &str| {
        is_named(legend, symbol.as_bytes())
            || rules.unknown.is_some() && (is_grapheme(symbol) || is_word(symbol))
    };
    let rows = rows.iter().map(|row| row.text).filter(|row| !row.is_empty());
    let has_spaces =
        is_named(legend, b" ") || rules.unknown.is_some() && !matches!(origin, Origin::File);
    match Separator::detect(rows, is_symbol) {
        Separator::Delimiter(byte) if is_named(legend, &[byte]) => Separator::None,
        Separator::Blanks if has_spaces => Separator::None,
        separator => separator,
    }
}

/// The size of a map, without the empty rows and columns that a spreadsheet leaves after it.
struct Shape {
    rows: usize,
    columns: usize,
    /// Whether empty cells stand for floor. If not, a row of them is a blank line.
    has_empty_cells: bool,
}

impl Shape {
    fn of(rows: &[Line], cutter: &mut Cutter, legend: &Legend) -> Self {
        let mut shape = Self { rows: 0, columns: 0, has_empty_cells: is_named(legend, b"") };
        let mut first_empty = usize::MAX;
        for (index, row) in rows.iter().enumerate() {
            let mut width = row.text.len();
            if cutter.separator() != Separator::None || !row.text.is_ascii() {
                let cells = cutter.cells(row.text);
                width = cells.iter().rposition(|cell| !cell.text.is_empty()).map_or(0, |at| at + 1);
                let empty = cells.iter().position(|cell| cell.text.is_empty());
                first_empty = first_empty.min(empty.filter(|_| width > 0).unwrap_or(usize::MAX));
            }
            if width > 0 {
                (shape.rows, shape.columns) = (index + 1, shape.columns.max(width));
            }
            if shape.rows * shape.columns > Level::MAX_PLACES {
                break;
            }
        }
        shape.has_empty_cells |= first_empty < shape.columns;
        shape
    }

    fn is_blank(&self, row: &Line, cutter: &mut Cutter) -> bool {
        row.text.is_empty()
            || !self.has_empty_cells
                && cutter.separator() != Separator::None
                && cutter.cells(row.text).iter().all(|cell| cell.text.is_empty())
    }
}
