//! `trace`: a search, one expansion a line.

use clap::Args;
use puzzle_io::draw::printable;
use search_core::solver::{Expansion, Number, Plan};
use serde::Serialize;

use super::study::{Page, StudyArgs};
use crate::args::{InputArgs, MethodArgs};
use crate::failure::{self, Failure, Status};
use crate::output::json::{self, Cost};
use crate::output::{self, with_progress};
use crate::puzzle::Origin;
use crate::run::Allowance;

#[derive(Args)]
#[command(after_help = "\
A search ends at a goal without expanding it. The default strategy of a maze takes shortcuts,
so name an algorithm or a heuristic to watch a plain search.

Examples:
  statespace trace maze.txt --heuristic manhattan
  statespace trace maze.txt --algo zero-one-bfs --max-states 50
  statespace trace maze.txt --algo bfs --json | head")]
pub(crate) struct TraceArgs {
    /// Write one JSON object for each expansion
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    study: StudyArgs,
    #[command(flatten)]
    method: MethodArgs,
}

pub(super) fn run(args: &TraceArgs, input: &InputArgs) -> Result<(), Failure> {
    let allowance = Allowance::new(args.study.limits);
    let (choose, mut gap) = (|format: &_| args.method.choose(format), "");
    args.study.each_case(input, None, "", choose, |item, _| {
        if !args.json {
            let (gap, title) =
                (std::mem::replace(&mut gap, "\n"), printable(&item.origin.to_string()));
            output::print(format_args!("{gap}{title}: {}\n", item.choice));
        }
        let (mut step, mut space) = (0, "");
        let mut print = |now: &Expansion| {
            step += 1;
            if args.json {
                return output::write(&json::write_line(
                    Vec::new(),
                    &Line::new(item.origin, step, now),
                ));
            }
            if std::mem::replace(&mut space, now.space) != now.space {
                print_row(["step", "g", "h", "f", "open"], &format!("state ({space})"));
            }
            let [g, h, f] = [Some(now.g), now.h, Some(now.f)].map(short);
            let state = printable(now.state.as_deref().unwrap_or("-"));
            let state = state + if now.is_free_move { "  (free move)" } else { "" };
            print_row([&step.to_string(), &g, &h, &f, &now.open.to_string()], &state);
        };
        let mut plan = Plan::from(item.choice).limits(allowance.start());
        plan.from_scratch = true;
        plan.on_trace = Some(&mut print);
        let answer = with_progress(plan, |plan| item.case.solve(plan))?;
        if answer.gave_up().is_some() {
            failure::raise(Status::GaveUp);
        }
        if step == 0 {
            output::note(&format!("{}: no state was expanded", item.origin));
        }
        let text = if args.json { String::new() } else { format!("{}\n", answer.verdict) };
        Ok(Page { text, file: None })
    })
}

/// Rows are written as they come, so the columns have fixed widths.
fn print_row([step, g, h, f, open]: [&str; 5], state: &str) {
    output::print(format_args!("{step:>7} {g:>7} {h:>7} {f:>7} {open:>7}  {state}\n"));
}

fn short(number: Option<Number>) -> String {
    match number {
        Some(Number::Real(real)) => format!("{real:.2}"),
        Some(integer) => integer.to_string(),
        None => "-".to_owned(),
    }
}

#[derive(Serialize)]
struct Line<'a> {
    #[serde(flatten)]
    origin: Origin,
    step: u64,
    space: &'static str,
    state: Option<&'a str>,
    g: Cost,
    #[serde(skip_serializing_if = "Option::is_none")]
    h: Option<Cost>,
    f: Cost,
    open: usize,
    free: bool,
}

impl<'a> Line<'a> {
    fn new(origin: Origin, step: u64, now: &'a Expansion) -> Self {
        let Expansion { space, open, is_free_move: free, .. } = *now;
        let (state, g, h, f) = (now.state.as_deref(), Cost(now.g), now.h.map(Cost), Cost(now.f));
        Self { origin, step, space, state, g, h, f, open, free }
    }
}
