//! `explain`: the goal, and what the solution needs or why there is none.

use std::path::PathBuf;

use clap::Args;
use puzzle_io::draw::printable;
use search_core::Verdict;
use search_core::solver::Plan;
use serde::Serialize;
use serde_json::{Map, Value};

use super::study::{Page, StudyArgs};
use crate::args::{InputArgs, MethodArgs};
use crate::failure::{self, Failure, Status};
use crate::output::json::{self, Cost, RouteField};
use crate::output::{SCREEN, with_progress};
use crate::puzzle::{Account, Origin};
use crate::run::Allowance;

#[derive(Args)]
#[command(after_help = "\
Examples:
  statespace explain maze.txt
  statespace explain maze.txt --dot - | dot -Tsvg > keys.svg")]
pub(crate) struct ExplainArgs {
    /// Write one JSON object a case
    #[arg(long)]
    json: bool,
    /// Also write the first case's keys and doors, or its room graph, for Graphviz; - is standard output
    #[arg(long, value_name = "OUT")]
    dot: Option<PathBuf>,
    #[command(flatten)]
    study: StudyArgs,
}

pub(super) fn run(args: &ExplainArgs, input: &InputArgs) -> Result<(), Failure> {
    let allowance = Allowance::new(args.study.limits);
    let choose = |format: &_| MethodArgs::default().choose(format);
    let between = if args.json { "" } else { "\n" };
    args.study.each_case(input, args.dot.as_deref(), between, choose, |item, wants_dot| {
        let plan = Plan::from(item.choice).limits(allowance.start());
        let mut account = with_progress(plan, |plan| item.case.explain(plan, *SCREEN, wants_dot))?;
        if account.gave_up {
            failure::raise(Status::GaveUp);
        }
        let none =
            || Failure::usage("--dot draws a maze's keys or a room graph, and this is neither");
        let file = wants_dot.then(|| account.dot.take().ok_or_else(none)).transpose()?;
        let text = match args.json {
            true => record(item.origin, item.case.goal(), &account),
            false => format!("{}\n{}", printable(&item.origin.to_string()), account.text),
        };
        Ok(Page { text, file })
    })
}

fn record(origin: Origin, goal: String, account: &Account) -> String {
    #[derive(Serialize)]
    struct Record<'a> {
        #[serde(flatten)]
        origin: Origin,
        goal: String,
        status: &'static str,
        cost: Option<Cost>,
        #[serde(flatten)]
        details: &'a Map<String, Value>,
        text: &'a str,
        #[serde(flatten)]
        route: Option<RouteField<'a>>,
    }
    let Account { text, answer, details, .. } = account;
    let (status, route) = match answer.verdict {
        Verdict::Found(_) => ("found", answer.route.as_deref().map(RouteField::new)),
        Verdict::NoPath => ("no-path", None),
        Verdict::GaveUp(_) => ("gave-up", None),
    };
    let record =
        Record { origin, goal, status, cost: answer.cost().map(Cost), details, text, route };
    String::from_utf8_lossy(&json::write_line(Vec::new(), &record)).into_owned()
}
