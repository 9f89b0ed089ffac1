//! `explain`: the goal, and what the solution needs or why there is none.

use std::path::PathBuf;

use clap::Args;

use super::study::{Page, StudyArgs};
use crate::args::StrategyArgs;
use crate::failure::{self, Failure, Status};
use crate::limits::Allowance;
use crate::output::printable;
use crate::puzzle::{Keep, Run};
use crate::strategy::Strategy;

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

pub(super) fn run(args: &ExplainArgs) -> Result<(), Failure> {
    let allowance = Allowance::new(args.study.limits);
    let plan = |puzzle: &_| Strategy::choose(StrategyArgs::default(), puzzle);
    args.study.each_case(args.dot.as_deref(), "\n", plan, |item, wants_dot| {
        let mut run = Run::new(allowance.start(), Keep::Steps);
        let account = item.case.explain(item.plan, &mut run, wants_dot);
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
