//! `compare`: the strategies side by side.

use std::path::PathBuf;

use anstyle::Style;
use clap::{Args, value_parser};
use puzzle_io::draw::printable;
use search_core::solver::units::grouped;
use search_core::solver::{Compare, Comparison, Method, Plan, Row, Strategy};
use search_core::{Limits, Reason};
use serde::Serialize;

use super::study::{Page, StudyArgs};
use crate::args::{InputArgs, StrategyParser, unfit, weight};
use crate::failure::{self, Failure, Status};
use crate::output::json::{self, Record};
use crate::output::{self, SCREEN, with_progress};
use crate::puzzle::{Answer, Case, Format, Origin, View};
use crate::run::Allowance;

#[derive(Args)]
#[command(after_help = "\
Without --timeout, every strategy has 2 seconds.
Exact strategies that disagree are an error, with status 4.

Examples:
  statespace compare maze.txt
  statespace compare maze.txt --algo bfs,astar --svg heat.svg
  statespace compare maze.txt --algo astar --weight 2 --markdown")]
pub(crate) struct CompareArgs {
    /// Write one JSON object a case
    #[arg(long, conflicts_with = "markdown")]
    json: bool,
    /// Write the tables in Markdown
    #[arg(long)]
    markdown: bool,
    /// Also draw where each strategy searched in the first case; - is standard output
    #[arg(long, value_name = "OUT")]
    svg: Option<PathBuf>,
    /// Time each strategy N times [default: as often as fits in a tenth of a second, up to 25]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    runs: Option<u32>,
    #[command(flatten)]
    study: StudyArgs,
    #[command(flatten)]
    lineup: LineupArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Strategy")]
struct LineupArgs {
    /// The algorithms, separated by commas [default: all that fit the puzzle]
    #[arg(long, value_delimiter = ',', value_name = "A,B", value_parser = StrategyParser)]
    algo: Vec<Strategy>,
    /// The heuristics, separated by commas [default: best, and for astar all but none]
    #[arg(long, value_delimiter = ',', value_name = "A,B")]
    heuristic: Vec<String>,
    /// Add a weighted A*, with f = g + W * h
    #[arg(long, value_name = "W", value_parser = weight, allow_negative_numbers = true)]
    weight: Option<Strategy>,
}

impl LineupArgs {
    fn choose(&self, format: &Format) -> Result<Vec<Method>, Failure> {
        let named = if self.algo.is_empty() { format.methods.strategies } else { &self.algo };
        let strategies = Vec::from_iter(named.iter().copied().chain(self.weight));
        let heuristics = Vec::from_iter(self.heuristic.iter().map(String::as_str));
        format.methods.lineup(&strategies, &heuristics).map_err(|error| unfit(error, format))
    }
}

pub(super) fn run(args: &CompareArgs, input: &InputArgs) -> Result<(), Failure> {
    let allowance = Allowance::new(args.study.limits);
    let timeout = args.study.limits.timeout.unwrap_or(Compare::TIMEOUT);
    let (lineup, between) =
        (|format: &_| args.lineup.choose(format), if args.json { "" } else { "\n" });
    args.study.each_case(input, args.svg.as_deref(), between, lineup, |item, wants_svg| {
        let compare = Compare::new(item.choice.clone()).limits(allowance.start()).timeout(timeout);
        let compare = args.runs.into_iter().fold(compare, |all, runs| all.runs(runs as usize));
        let comparison = compare.run(|plan| with_progress(plan, |plan| item.case.solve(plan)))?;
        if comparison.rows.iter().all(|row| row.answer.gave_up().is_some()) {
            failure::raise(Status::GaveUp);
        }
        let disagreement = comparison.disagreement();
        let text = if args.json {
            json(item.origin, &comparison, disagreement.is_none())
        } else {
            table(item.origin, &comparison, args.markdown)
        };
        if let Some(disagreement) = disagreement {
            let cause = format!("THE STRATEGIES DISAGREE on {}: {disagreement}", item.origin);
            let help = "this is a fault in the solver; please report it, with the puzzle";
            output::report(Failure::new(Status::Disagreement, cause).help(help));
        }
        let picture = || heat_maps(&*item.case, &comparison, &allowance);
        Ok(Page { text, file: wants_svg.then(picture).transpose()? })
    })
}

fn table(origin: Origin, comparison: &Comparison, markdown: bool) -> String {
    let title = printable(&origin.to_string());
    if markdown {
        return format!("`{}`\n\n{}", title.replace('`', "'"), comparison.markdown());
    }
    let bold = if SCREEN.colour { Style::new().bold() } else { Style::new() };
    format!("{title}\n{bold}{}", comparison.to_string().replacen('\n', &format!("{bold:#}\n"), 1))
}

fn json(origin: Origin, comparison: &Comparison, agree: bool) -> String {
    #[derive(Serialize)]
    struct Line<'a> {
        #[serde(flatten)]
        origin: Origin,
        agree: bool,
        strategies: Vec<Entry<'a>>,
    }
    #[derive(Serialize)]
    struct Entry<'a> {
        #[serde(flatten)]
        record: Record<'a>,
        runs: usize,
        ratio: Option<f64>,
        excess: Option<f64>,
    }
    let entries = comparison.rows.iter().map(|row| Entry {
        record: Record::new((origin, row.method, row.median()), &row.answer, None),
        runs: row.times.len(),
        ratio: comparison.ratio(row),
        excess: comparison.excess(row),
    });
    let line = Line { origin, agree, strategies: entries.collect() };
    String::from_utf8_lossy(&json::write_line(Vec::new(), &line)).into_owned()
}

/// Draws where each row searched.
fn heat_maps(
    case: &dyn Case,
    comparison: &Comparison,
    allowance: &Allowance,
) -> Result<String, Failure> {
    let replays = comparison.rows.iter().map(|row| replay(case, row, allowance.start()));
    let replays = replays.collect::<Result<Vec<_>, _>>()?;
    let views = comparison.rows.iter().zip(&replays).map(|(row, (answer, heat))| {
        let lead = if row.answer.cost().is_some() { "cost " } else { "" };
        let (result, expanded) = (comparison.result(row), row.answer.stats.expanded);
        let states = if expanded == 1 { "state" } else { "states" };
        let space = if answer.searched == "contracted" { " of the contracted maze" } else { "" };
        let caption = format!("{lead}{result}; expanded {} {states}{space}", grouped(expanded));
        let route = answer.route.as_deref();
        View { title: row.method.to_string(), caption, route, heat: Some(heat) }
    });
    let no_map = || Failure::usage("--svg draws heat maps, and this puzzle has no map");
    case.svg(&views.collect::<Vec<_>>()).ok_or_else(no_map)
}

/// Runs the method of `row` once more, untimed, and counts its expansions in each cell. A run that
/// gave up is repeated for as many expansions, so that the picture shows what the table counts.
fn replay(case: &dyn Case, row: &Row, mut limits: Limits) -> Result<(Answer, Vec<u32>), Failure> {
    if row.answer.gave_up().is_some() {
        limits.expansions = Some(row.answer.stats.expanded);
    }
    if row.answer.gave_up() != Some(Reason::Time) || row.answer.stats.expanded > 0 {
        limits.deadline = None;
    }
    let (mut heat, mut meter, mut fits) = (Vec::<u32>::new(), limits.meter(), true);
    let mut count = |cell: u32| {
        let (cell, known) = (cell as usize, heat.len());
        fits = fits && meter.reserve(&mut heat, (cell + 1).saturating_sub(known)).is_ok();
        if fits {
            heat.resize(known.max(cell + 1), 0);
            heat[cell] = heat[cell].saturating_add(1);
        }
    };
    let mut plan = Plan::from(row.method).limits(limits);
    plan.from_scratch = true;
    plan.on_expansion = Some(&mut count);
    let answer = with_progress(plan, |plan| case.solve(plan))?;
    let too_large = || Failure::new(Status::Io, "there is not enough memory for the heat maps");
    fits.then_some((answer, heat)).ok_or_else(too_large)
}
