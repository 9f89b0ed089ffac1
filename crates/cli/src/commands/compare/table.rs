//! The standings as a table, plain or in Markdown.

use std::fmt::Write;

use anstyle::Style;

use super::trial::{Standings, Trial};
use crate::answer::{Answer, Verdict};
use crate::report::reason_name;
use crate::units::{bytes, grouped, time};

const HEADS: [&str; 9] =
    ["strategy", "cost", "space", "expanded", "generated", "frontier", "memory", "time", "ratio"];
/// The columns before this one hold words, and are set flush left.
const FIRST_NUMBER: usize = 3;

pub(super) fn write(title: &str, standings: &Standings, markdown: bool) -> String {
    let mut rows = vec![HEADS.map(String::from)];
    rows.extend(standings.trials.iter().map(|trial| row(trial, standings)));
    let widths: [usize; 9] = std::array::from_fn(|column| {
        rows.iter().map(|row| row[column].chars().count()).fold(0, usize::max)
    });
    let aligned = |row: &[String; 9]| -> [String; 9] {
        std::array::from_fn(|column| match (&row[column], widths[column]) {
            (cell, width) if column < FIRST_NUMBER => format!("{cell:<width$}"),
            (cell, width) => format!("{cell:>width$}"),
        })
    };

    let mut text = String::new();
    if markdown {
        let rule =
            |column| "-".repeat(widths[column] - 1) + if column < FIRST_NUMBER { "-" } else { ":" };
        rows.insert(1, std::array::from_fn(rule));
        _ = writeln!(text, "`{}`\n", title.replace('`', "'"));
        rows.iter().for_each(|row| _ = writeln!(text, "| {} |", aligned(row).join(" | ")));
    } else {
        let bold = if crate::output::SCREEN.colour { Style::new().bold() } else { Style::new() };
        _ = writeln!(text, "{title}\n{bold}{}{bold:#}", aligned(&rows[0]).join("  "));
        rows[1..].iter().for_each(|row| _ = writeln!(text, "{}", aligned(row).join("  ")));
    }
    text
}

fn row(trial: &Trial, standings: &Standings) -> [String; 9] {
    let Answer { verdict, stats, searched } = &trial.answer;
    let cost = match (verdict, standings.excess(trial)) {
        (Verdict::Found { route, .. }, Some(excess)) => {
            format!("{} (+{:.1}%)", route.cost, 100.0 * excess)
        }
        _ => cost(verdict),
    };
    [
        trial.strategy.to_string(),
        cost,
        (*searched).to_owned(),
        grouped(stats.expanded),
        grouped(stats.generated),
        grouped(stats.peak_frontier as u64),
        bytes(stats.peak_bytes),
        time(trial.median),
        standings.ratio(trial).map_or("-".to_owned(), |ratio| format!("{ratio:.1}x")),
    ]
}

fn cost(verdict: &Verdict) -> String {
    match verdict {
        Verdict::Found { route, optimal: true } => route.cost.to_string(),
        Verdict::Found { route, optimal: false } => format!("{} (inexact)", route.cost),
        Verdict::NoPath => "no path".to_owned(),
        Verdict::GaveUp { reason, .. } => format!("gave up ({})", reason_name(*reason)),
    }
}

/// The gist of a row, to stand under a heat map.
pub(super) fn caption(answer: &Answer) -> String {
    let lead = if answer.route().is_some() { "cost " } else { "" };
    let states = if answer.stats.expanded == 1 { "state" } else { "states" };
    let space = if answer.searched == "contracted" { " of the contracted maze" } else { "" };
    format!(
        "{lead}{}; expanded {} {states}{space}",
        cost(&answer.verdict),
        grouped(answer.stats.expanded)
    )
}
