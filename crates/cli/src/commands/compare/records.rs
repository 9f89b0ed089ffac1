//! Comparisons as JSON and as CSV, which has the same fields.

use search_core::solver::{Comparison, Summary, Total};
use serde::Serialize;
use serde_json::Value;

use crate::output::json::{self, Record};
use crate::puzzle::{Origin, Size};

pub(super) const CASE_COLUMNS: &str = "file,case,rows,columns,size,keys,strategy,algo,heuristic,\
weight,status,reason,cost,optimal,excess,space,expanded,generated,peak_frontier,peak_bytes,seconds,\
spread,runs,ratio";
const SUMMARY_COLUMNS: &str = "strategy,algo,heuristic,weight,cases,solved,expanded,seconds,spread,\
ratio,worst_ratio,worst_excess";

/// All strategies on one case.
#[derive(Serialize)]
pub(super) struct CaseRecord<'a> {
    #[serde(flatten)]
    origin: Origin,
    #[serde(flatten)]
    size: SizeFields,
    agree: bool,
    strategies: Vec<Entry<'a>>,
}

#[derive(Clone, Copy, Serialize)]
struct SizeFields {
    rows: Option<u32>,
    columns: Option<u32>,
    size: Option<u64>,
    keys: Option<u32>,
}

#[derive(Serialize)]
struct Entry<'a> {
    strategy: String,
    #[serde(flatten)]
    record: Record<'a>,
    #[serde(flatten)]
    size: SizeFields,
    runs: usize,
    spread: Option<f64>,
    ratio: Option<f64>,
    excess: Option<f64>,
}

impl<'a> CaseRecord<'a> {
    pub(super) fn new(origin: Origin, size: Size, comparison: &'a Comparison) -> Self {
        let [rows, columns] = [0, 1].map(|axis| size.sides.map(|sides| sides[axis]));
        let size = SizeFields { rows, columns, size: size.count, keys: size.keys };
        let entries = comparison.rows.iter().map(|row| Entry {
            strategy: row.method.to_string(),
            record: Record::new((origin, row.method, row.median()), &row.answer, None),
            size,
            runs: row.times.len(),
            spread: row.spread(),
            ratio: comparison.ratio(row),
            excess: comparison.excess(row),
        });
        let agree = comparison.disagreement().is_none();
        Self { origin, size, agree, strategies: entries.collect() }
    }

    /// A row for each strategy, without the header.
    pub(super) fn csv(&self) -> String {
        self.strategies.iter().map(|entry| csv_row(CASE_COLUMNS, entry)).collect()
    }
}

/// All strategies on all cases.
#[derive(Serialize)]
pub(super) struct SummaryRecord {
    strategies: Vec<TotalEntry>,
}

#[derive(Serialize)]
struct TotalEntry {
    strategy: String,
    algo: &'static str,
    heuristic: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    weight: Option<f64>,
    cases: u64,
    solved: u64,
    expanded: f64,
    seconds: f64,
    spread: Option<f64>,
    ratio: Option<f64>,
    worst_ratio: Option<f64>,
    worst_excess: Option<f64>,
}

impl SummaryRecord {
    pub(super) fn new(summary: &Summary) -> Self {
        let entry = |total: &Total| TotalEntry {
            strategy: total.method.to_string(),
            algo: total.method.strategy.name(),
            heuristic: total.method.heuristic,
            weight: total.method.strategy.weight(),
            cases: total.cases,
            solved: total.solved,
            expanded: total.expanded(),
            seconds: total.time().as_secs_f64(),
            spread: total.spread(),
            ratio: total.ratio(),
            worst_ratio: total.worst_ratio,
            worst_excess: total.worst_excess,
        };
        Self { strategies: summary.totals().iter().map(entry).collect() }
    }

    pub(super) fn csv(&self) -> String {
        let rows = self.strategies.iter().map(|entry| csv_row(SUMMARY_COLUMNS, entry));
        format!("{SUMMARY_COLUMNS}\n{}", rows.collect::<String>())
    }
}

pub(super) fn json_line(record: &impl Serialize) -> String {
    String::from_utf8_lossy(&json::write_line(Vec::new(), record)).into_owned()
}

/// The fields of `record` that the header `columns` names.
fn csv_row(columns: &str, record: &impl Serialize) -> String {
    let record = serde_json::to_value(record).expect("every key of a record is a string");
    let cell = |column| match &record[column] {
        Value::Null => String::new(),
        Value::String(file) if column == "file" => quoted(&file_as_text(file)),
        Value::String(text) => quoted(text),
        other => other.to_string(),
    };
    columns.split(',').map(cell).collect::<Vec<_>>().join(",") + "\n"
}

/// A name for the same file that a spreadsheet takes for no formula, number or date.
fn file_as_text(file: &str) -> String {
    let is_formula = file.trim_start().starts_with(['=', '+', '-', '@']);
    let is_number = !file.contains(|c: char| c.is_alphabetic() && !"eE".contains(c));
    match file {
        "-" => "<stdin>".to_owned(),
        _ if (is_formula || is_number) && !file.starts_with('/') => format!("./{file}"),
        _ => file.to_owned(),
    }
}

/// As in RFC 4180. Semicolons and tabs are quoted too, since some spreadsheets split at them.
fn quoted(text: &str) -> String {
    match text.contains([',', ';', '\t', '"', '\r', '\n']) {
        true => format!("\"{}\"", text.replace('"', "\"\"")),
        false => text.to_owned(),
    }
}
