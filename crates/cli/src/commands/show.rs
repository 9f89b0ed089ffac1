//! `show`: a puzzle and its solution, drawn.

use std::path::PathBuf;

use clap::Args;
use puzzle_io::draw::{Boards, moves_as_text, printable};
use search_core::solver::Plan;

use super::study::{Page, PictureArgs, StudyArgs};
use crate::args::{InputArgs, MethodArgs};
use crate::failure::{self, Failure, Status};
use crate::output::{SCREEN, with_progress};
use crate::puzzle::{Case, Route, moves};
use crate::run::Allowance;

#[derive(Args)]
#[command(after_help = "\
Examples:
  statespace show maze.txt
  statespace show mazes.txt --case 3 --svg third.svg
  statespace show maze.txt --algo dfs
  statespace show maze.txt --no-solution --coordinates --title 'Exercise 1' --svg sheet.svg")]
pub(crate) struct ShowArgs {
    /// Also write the first case as an SVG picture; - is standard output
    #[arg(long, value_name = "OUT")]
    svg: Option<PathBuf>,
    /// Draw the puzzle alone, and do not solve it
    #[arg(long)]
    no_solution: bool,
    #[command(flatten)]
    picture: PictureArgs,
    #[command(flatten)]
    study: StudyArgs,
    #[command(flatten)]
    method: MethodArgs,
}

pub(super) fn run(args: &ShowArgs, input: &InputArgs) -> Result<(), Failure> {
    let allowance = Allowance::new(args.study.limits);
    let choose = |format: &_| args.method.choose(format);
    args.study.each_case(input, args.svg.as_deref(), "\n", choose, |item, wants_svg| {
        let limits = allowance.start();
        let plan = Plan::from(item.choice).limits(limits.clone());
        let solve = || with_progress(plan, |plan| item.case.solve(plan));
        let answer = (!args.no_solution).then(solve).transpose()?;
        if answer.as_ref().is_some_and(|answer| answer.gave_up().is_some()) {
            failure::raise(Status::GaveUp);
        }
        let mut route = answer.as_ref().and_then(|answer| answer.route.as_deref());
        let mut caption = answer.as_ref().map(|it| it.verdict.to_string()).unwrap_or_default();
        let flaw = answer.as_ref().and_then(|answer| item.case.flaw(answer, limits));
        if let Some(flaw) = &flaw {
            route = flaw.route.as_deref();
            caption = flaw.reason.as_ref().map_or(caption, |_| printable(&flaw.headline()));
        }
        let origin = item.origin.to_string();
        let title = printable(args.picture.title_or(&origin));
        let colon = if title.is_empty() || caption.is_empty() { "" } else { ": " };
        let (case, coordinates) = (&*item.case, args.picture.coordinates);
        let heading = format!("{title}{colon}{caption}");
        let drawn = || format!("{heading}\n{}", text(case, route, coordinates));
        let text = case.dot(route, &heading).unwrap_or_else(drawn);
        let title = args.picture.title_or(&title);
        let file = wants_svg.then(|| svg(case, route, [title, &caption], coordinates));
        Ok(Page { text, file: file.transpose()? })
    })
}

fn text(case: &dyn Case, route: Option<&dyn Route>, coordinates: bool) -> String {
    match coordinates.then(|| case.picture(route)).flatten() {
        Some(picture) => {
            picture.coordinates(true).text(*SCREEN) + &moves_as_text(&moves(route), *SCREEN)
        }
        None => case.text(route, *SCREEN),
    }
}

fn svg(
    case: &dyn Case,
    route: Option<&dyn Route>,
    [title, caption]: [&str; 2],
    coordinates: bool,
) -> Result<String, Failure> {
    if let Some((start, after)) = case.boards(route).split_first() {
        return Ok(Boards { start, moves: &moves(route), after }.svg(title, caption));
    }
    let none = || match case.dot(route, "") {
        Some(_) => Failure::usage("a graph has no picture for --svg: pipe its DOT into dot -Tsvg"),
        None => Failure::usage("this puzzle has no picture for --svg"),
    };
    let picture = case.picture(route).ok_or_else(none)?;
    Ok(picture.title(title).caption(caption).coordinates(coordinates).svg())
}
