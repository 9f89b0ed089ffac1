//! Levels against a plain search, and the readers against files with known answers.

#[cfg(all(feature = "ldtk", feature = "tiled"))]
mod editors;
mod formats;
mod oracle;
mod random;
mod words;

use keyed_levels::{Level, Rules, check, format::Format, solve};
use search_core::{Limits, solver::Plan};

fn toml(text: &str) -> Level {
    Level::from_toml(text, &Rules::default()).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

/// The least cost and the verdict, as in `4 softlock` or `- unsolvable`.
fn judged(level: &Level) -> String {
    let cost = solve(level, Plan::default()).unwrap().cost();
    let cost = cost.map_or("-".to_owned(), |cost| cost.to_string());
    format!("{cost} {}", check(level, &Limits::default()).soundness.name())
}

/// What each level of `text` is [`judged`] to be, or the error.
fn read(format: Format, rules: &str, text: &str) -> String {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/levels").as_ref();
    match Rules::parse(rules).and_then(|rules| format.parse(text, &rules, folder)) {
        Ok(levels) => Vec::from_iter(levels.iter().map(judged)).join(", "),
        Err(error) => error.to_string(),
    }
}
