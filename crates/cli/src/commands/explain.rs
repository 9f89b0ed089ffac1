//! `explain`: the goal, and what the solution needs or why there is none.

use std::path::PathBuf;

use clap::Args;
use puzzle_io::draw::printable;
use search_core::solver::Plan;

use super::study::{Page, StudyArgs};
use crate::args::{InputArgs, MethodArgs};
use crate::failure::{self, Failure, Status};
use crate::output::{SCREEN, with_progress};
use crate::run::Allowance;

#[derive(Args)]
#[command(after_help = "\
Examples:
  statespace explain maze.txt
  statespace explain maze.txt --dot - | dot -Tsvg > keys.svg")]
pub(crate) struct ExplainArgs {
    /// Also write which key unlocks which in the first case, for Graphviz; - is standard output
    #[arg(long, value_name = "OUT")]
    dot: Option<PathBuf>,
    #[command(flatten)]
    study: StudyArgs,
}

pub(super) fn run(args: &ExplainArgs, input: &InputArgs) -> Result<(), Failure> {
    let allowance = Allowance::new(args.study.limits);
    let choose = |format: &_| MethodArgs::default().choose(format);
    args.study.each_case(input, args.dot.as_deref(), "\n", choose, |item, wants_dot| {
        let plan = Plan::from(item.choice).limits(allowance.start());
        let account = with_progress(plan, |plan| item.case.explain(plan, *SCREEN, wants_dot))?;
        if account.gave_up {
            failure::raise(Status::GaveUp);
        }
        let none = || Failure::usage("--dot draws keys and doors, and this puzzle has none");
        let file = wants_dot.then(|| account.dot.ok_or_else(none)).transpose()?;
        Ok(Page {
            text: format!("{}\n{}", printable(&item.origin.to_string()), account.text),
            file,
        })
    })
}
