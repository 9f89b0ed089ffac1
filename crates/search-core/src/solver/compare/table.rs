//! A comparison as a table, plain or in Markdown.

use std::fmt;

use super::{Comparison, Row};
use crate::{
    Verdict,
    solver::units::{bytes, grouped, time},
};

const HEADS: [&str; 9] =
    ["strategy", "cost", "space", "expanded", "generated", "frontier", "memory", "time", "ratio"];
/// The columns before this one hold words, and are aligned left.
const FIRST_NUMBER: usize = 3;

impl Comparison {
    /// The table in Markdown.
    pub fn markdown(&self) -> String {
        let mut lines = self.aligned();
        let rule = |column: usize| {
            let end = if column < FIRST_NUMBER { "-" } else { ":" };
            "-".repeat(lines[0][column].len() - 1) + end
        };
        lines.insert(1, std::array::from_fn(rule));
        lines.iter().map(|line| format!("| {} |\n", line.join(" | "))).collect()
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

    /// The heads and the rows, with each cell padded to its column's width.
    fn aligned(&self) -> Vec<[String; 9]> {
        let mut lines = vec![HEADS.map(String::from)];
        lines.extend(self.rows.iter().map(|row| self.cells(row)));
        for column in 0..HEADS.len() {
            let width = lines.iter().map(|line| line[column].chars().count()).fold(0, usize::max);
            for cell in lines.iter_mut().map(|line| &mut line[column]) {
                *cell = match column {
                    ..FIRST_NUMBER => format!("{cell:<width$}"),
                    _ => format!("{cell:>width$}"),
                };
            }
        }
        lines
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.aligned().iter().try_for_each(|line| writeln!(f, "{}", line.join("  ")))
    }
}
