//! A comparison as a table, plain or in Markdown.

use std::fmt;

use super::{Comparison, Row};
use crate::{
    Verdict,
    solver::units::{bytes, grouped, time},
};

const HEADS: [&str; 9] =
    ["strategy", "cost", "space", "expanded", "generated", "frontier", "memory", "time", "ratio"];

impl Comparison {
    /// The table in Markdown.
    pub fn markdown(&self) -> String {
        self.table().markdown()
    }

    /// The verdict of `row` in a few words, such as `72`, `84 (+16.7%)` or `gave up (time)`.
    pub fn result(&self, row: &Row) -> String {
        match (&row.answer.verdict, self.excess(row)) {
            (Verdict::Found(found), _) if found.optimal => found.cost.to_string(),
            (Verdict::Found(found), None) => format!("{} (inexact)", found.cost),
            (Verdict::Found(found), Some(excess)) => {
                format!("{} (+{:.1}%)", found.cost, 100.0 * excess)
            }
            (Verdict::NoPath, _) => "no path".to_owned(),
            (Verdict::GaveUp(gave_up), _) => format!("gave up ({})", gave_up.reason.name()),
        }
    }

    fn cells(&self, row: &Row) -> [String; 9] {
        let stats = row.answer.stats;
        [
            row.method.to_string(),
            self.result(row),
            row.answer.searched.to_owned(),
            grouped(stats.expanded),
            grouped(stats.generated),
            grouped(stats.peak_frontier as u64),
            bytes(stats.peak_bytes),
            time(row.median()),
            self.ratio(row).map_or("-".to_owned(), |ratio| format!("{ratio:.1}x")),
        ]
    }

    fn table(&self) -> Table<9> {
        Table::new(HEADS, 3, self.rows.iter().map(|row| self.cells(row)))
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.table().fmt(f)
    }
}

/// Heads and rows, with each cell padded to its column's width.
pub(super) struct Table<const COLUMNS: usize> {
    lines: Vec<[String; COLUMNS]>,
    /// The columns before this one hold words, and are aligned left.
    first_number: usize,
}

impl<const COLUMNS: usize> Table<COLUMNS> {
    pub(super) fn new(
        heads: [&str; COLUMNS],
        first_number: usize,
        rows: impl Iterator<Item = [String; COLUMNS]>,
    ) -> Self {
        let mut lines: Vec<_> = [heads.map(String::from)].into_iter().chain(rows).collect();
        for column in 0..COLUMNS {
            let width = lines.iter().map(|line| line[column].chars().count()).fold(0, usize::max);
            for cell in lines.iter_mut().map(|line| &mut line[column]) {
                *cell = match column < first_number {
                    true => format!("{cell:<width$}"),
                    false => format!("{cell:>width$}"),
                };
            }
        }
        Self { lines, first_number }
    }

    pub(super) fn markdown(mut self) -> String {
        let rule = std::array::from_fn(|column| {
            let end = if column < self.first_number { "-" } else { ":" };
            "-".repeat(self.lines[0][column].len() - 1) + end
        });
        self.lines.insert(1, rule);
        self.lines.iter().map(|line| format!("| {} |\n", line.join(" | "))).collect()
    }
}

impl<const COLUMNS: usize> fmt::Display for Table<COLUMNS> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.lines.iter().try_for_each(|line| writeln!(f, "{}", line.join("  ")))
    }
}
