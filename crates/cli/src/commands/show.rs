//! `show`: a puzzle and its solution, drawn.

use std::path::PathBuf;

use clap::Args;
use puzzle_io::draw::printable;
use search_core::solver::Plan;

use super::study::{Page, StudyArgs};
use crate::args::{InputArgs, MethodArgs};
use crate::failure::{self, Failure, Status};
use crate::output::{SCREEN, with_progress};
use crate::puzzle::View;
use crate::run::Allowance;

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
    method: MethodArgs,
}

pub(super) fn run(args: &ShowArgs, input: &InputArgs) -> Result<(), Failure> {
    let allowance = Allowance::new(args.study.limits);
    let choose = |format: &_| args.method.choose(format);
    args.study.each_case(input, args.svg.as_deref(), "\n", choose, |item, wants_svg| {
        let plan = Plan::from(item.choice).limits(allowance.start());
        let answer = with_progress(plan, |plan| item.case.solve(plan))?;
        if answer.gave_up().is_some() {
            failure::raise(Status::GaveUp);
        }
        let (title, caption) = (printable(&item.origin.to_string()), answer.verdict.to_string());
        let route = answer.route.as_deref();
        let text = format!("{title}: {caption}\n{}", item.case.text(route, *SCREEN));
        let view = View { title, caption, route, heat: None };
        let none = || Failure::usage("this puzzle has no picture for --svg");
        let file = wants_svg.then(|| item.case.svg(&[view]).ok_or_else(none)).transpose()?;
        Ok(Page { text, file })
    })
}
