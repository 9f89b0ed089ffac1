//! `show`: a puzzle and its solution, drawn.

use std::path::PathBuf;

use clap::Args;

use super::study::{Page, StudyArgs};
use crate::args::StrategyArgs;
use crate::failure::{self, Failure, Status};
use crate::limits::Allowance;
use crate::output::{SCREEN, printable};
use crate::picture::View;
use crate::puzzle::{Keep, Run};
use crate::report::summary;
use crate::strategy::Strategy;

#[derive(Args)]
#[command(after_help = "\
Examples:
  statespace show maze.txt
  statespace show mazes.txt --case 3 --svg third.svg
  statespace show maze.txt --algo dfs")]
pub(crate) struct ShowArgs {
    /// Also write the first case as an SVG picture; - is standard output
    #[arg(long, value_name = "OUT")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    study: StudyArgs,
    #[command(flatten)]
    strategy: StrategyArgs,
}

pub(super) fn run(args: &ShowArgs) -> Result<(), Failure> {
    let allowance = Allowance::new(args.study.limits);
    let plan = |puzzle: &_| Strategy::choose(args.strategy, puzzle);
    args.study.each_case(args.svg.as_deref(), "\n", plan, |item, wants_svg| {
        let answer = item.case.solve(item.plan, &mut Run::new(allowance.start(), Keep::Boards));
        if answer.gave_up().is_some() {
            failure::raise(Status::GaveUp);
        }
        let (title, caption) = (printable(&item.origin.to_string()), summary(&answer));
        let text = format!("{title}: {caption}\n{}", item.case.text(&answer, *SCREEN));
        let view = View { title, caption, answer: &answer, heat: None };
        let none = || Failure::usage("this puzzle has no picture for --svg");
        let file = wants_svg.then(|| item.case.svg(&[view]).ok_or_else(none)).transpose()?;
        Ok(Page { text, file })
    })
}
