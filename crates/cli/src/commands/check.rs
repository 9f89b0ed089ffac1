//! `check`: whether a player can get stuck.

use std::collections::HashMap;
use std::fmt::Write;
use std::time::Instant;

use clap::Args;
use puzzle_io::draw::printable;
use search_core::Soundness;
use serde::Serialize;

use crate::args::{InputArgs, LimitArgs};
use crate::failure::{self, Failure, Status};
use crate::input;
use crate::output::json::{self, RouteField};
use crate::output::{self, Stdout};
use crate::puzzle::{Finding, Origin};
use crate::run::Allowance;

/// The most entries of a list that the text shows. JSON has them all.
const MOST_LISTED: usize = 12;

#[derive(Args)]
#[command(after_help = "\
Verdicts:
  ok          the goal can be reached from every state that the player can get into
  softlock    it can be reached from the start, but not from some such state: status 5
  unsolvable  it cannot be reached: status 5
  gave-up     a limit ended the search before it knew: status 3

Examples:
  statespace check levels/*.toml
  statespace check --rules rules.toml world.ldtk --json")]
pub(crate) struct CheckArgs {
    /// Write one JSON object a case, with the walk into a softlock, and no summary
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: LimitArgs,
}

pub(super) fn run(args: &CheckArgs, input: &InputArgs) -> Result<(), Failure> {
    let (allowance, mut counts) = (Allowance::new(args.limits), HashMap::new());
    for item in input::cases(input, None, |_| Ok(())) {
        output::flush();
        let started = Instant::now();
        let checked = item.and_then(|item| match item.case.check(allowance.start()) {
            Ok(finding) => Ok((item.origin, item.case.name(), finding)),
            Err(failure) => Err(failure.in_file(item.origin)),
        });
        let verdict = checked.as_ref().map_or(FAILED, |(.., finding)| finding.soundness.name());
        *counts.entry(verdict).or_insert(0) += 1;
        let (origin, name, finding) = match checked {
            Ok(checked) => checked,
            Err(failure) => {
                output::report(failure);
                continue;
            }
        };
        match finding.soundness {
            Soundness::Ok => {}
            Soundness::Softlock | Soundness::Unsolvable => failure::raise(Status::Unsound),
            Soundness::GaveUp(_) => failure::raise(Status::GaveUp),
        }
        if args.json {
            json::write_line(Stdout, &Record::new(origin, name, &finding, started));
        } else {
            output::write(text(origin, name, &finding).as_bytes());
        }
    }
    if !args.json && counts.keys().any(|&verdict| verdict != FAILED) {
        output::print(format_args!("{}\n", summary(&counts)));
    }
    Ok(())
}

/// What the summary calls a case that got an error in place of a verdict.
const FAILED: &str = "not checked";

fn summary(counts: &HashMap<&str, usize>) -> String {
    let total: usize = counts.values().sum();
    let parts = ["ok", "softlock", "unsolvable", "gave-up", FAILED]
        .into_iter()
        .filter_map(|verdict| Some(format!("{} {verdict}", counts.get(verdict)?)));
    format!(
        "{total} case{}: {}",
        if total == 1 { "" } else { "s" },
        Vec::from_iter(parts).join(", ")
    )
}

fn text(origin: Origin, name: Option<String>, finding: &Finding) -> String {
    let name = name.map(|name| format!(" ({name})")).unwrap_or_default();
    let mut text = printable(&format!("{origin}{name}: {}", finding.headline())) + "\n";
    let never = finding.unreachable.as_deref().unwrap_or_default();
    let late = finding.events.len().saturating_sub(MOST_LISTED);
    if late > 0 {
        _ = writeln!(text, "  on the way: {late} things, and then");
    }
    for event in &finding.events[late..] {
        _ = writeln!(text, "  on the way: {}", printable(event));
    }
    for thing in never.iter().take(MOST_LISTED) {
        _ = writeln!(text, "  never reached: {}", printable(thing));
    }
    if never.len() > MOST_LISTED {
        _ = writeln!(text, "  never reached: {} more", never.len() - MOST_LISTED);
    }
    text
}

#[derive(Serialize)]
struct Record<'a> {
    #[serde(flatten)]
    origin: Origin,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    verdict: &'static str,
    reason: Option<&'a str>,
    unreachable: Option<&'a [String]>,
    expanded: u64,
    seconds: f64,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    events: &'a [String],
    #[serde(flatten)]
    route: Option<RouteField<'a>>,
}

impl<'a> Record<'a> {
    fn new(origin: Origin, name: Option<String>, finding: &'a Finding, started: Instant) -> Self {
        let walk = finding.route.as_deref().filter(|_| finding.soundness == Soundness::Softlock);
        Self {
            origin,
            name,
            verdict: finding.soundness.name(),
            reason: match finding.soundness {
                Soundness::GaveUp(limit) => Some(limit.name()),
                _ => finding.reason.as_deref(),
            },
            unreachable: finding.unreachable.as_deref(),
            expanded: finding.stats.expanded,
            seconds: started.elapsed().as_secs_f64(),
            events: &finding.events,
            route: walk.map(RouteField::new),
        }
    }
}
