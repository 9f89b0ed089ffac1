//! `compare`: the strategies side by side.

mod table;
mod trial;

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, value_parser};
use serde::Serialize;

use super::study::{Page, StudyArgs};
use crate::args::{GuideArgs, StrategyArgs};
use crate::failure::{self, Failure, Status};
use crate::input::{Item, Origin};
use crate::interrupt;
use crate::json::{self, Record};
use crate::limits::Allowance;
use crate::output::printable;
use crate::picture::View;
use crate::puzzle::{Keep, Puzzle, Run};
use crate::strategy::{Algorithm, Heuristic, Strategy};
use trial::{Standings, Trial};

/// Without `--timeout`, how long the first strategy may take, and how long each other one.
const PATIENCE: [Duration; 2] = [Duration::from_secs(10), Duration::from_secs(1)];

#[derive(Args)]
#[command(after_help = "\
Without --timeout, the first strategy has 10 seconds and each other one has 1.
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
    /// The algorithms, with commas between [default: all that fit the puzzle]
    #[arg(long, value_delimiter = ',', value_name = "A,B", help_heading = "Strategy")]
    algo: Vec<Algorithm>,
    #[command(flatten)]
    guide: GuideArgs,
}

pub(super) fn run(args: &CompareArgs) -> Result<(), Failure> {
    let allowance = Allowance::new(args.study.limits);
    let limits = |place: usize| match args.study.limits.timeout {
        Some(_) => allowance.start(),
        None => allowance.start().timeout(PATIENCE[place.min(1)]),
    };
    let (plan, between) = (|puzzle: &_| lineup(args, puzzle), if args.json { "" } else { "\n" });
    args.study.each_case(args.svg.as_deref(), between, plan, |item, wants_svg| {
        let entrants = item.plan.iter().enumerate().take_while(|_| !interrupt::happened());
        let trial =
            |(place, &strategy)| Trial::hold(&*item.case, strategy, args.runs, || limits(place));
        let standings = Standings::new(entrants.map(trial).collect());
        let disagreement = standings.disagreement();
        if standings.trials.iter().all(|trial| trial.answer.gave_up().is_some()) {
            failure::raise(Status::GaveUp);
        }
        let text = if args.json {
            json(item.origin, &standings, disagreement.is_none())
        } else {
            table::write(&printable(&item.origin.to_string()), &standings, args.markdown)
        };
        if let Some(disagreement) = disagreement {
            let cause = format!("THE STRATEGIES DISAGREE on {}: {disagreement}", item.origin);
            let help = "this is a fault in statespace; please report it, with the puzzle";
            Failure::new(Status::Disagreement, cause).help(help).report();
        }
        Ok(Page { text, file: wants_svg.then(|| heat_maps(item, limits)).transpose()? })
    })
}

/// The strategies to compare. A* enters under each heuristic but `none`, unless one is named, and
/// `--weight` adds a weighted A* to the exact ones.
fn lineup(args: &CompareArgs, puzzle: &Puzzle) -> Result<Vec<Strategy>, Failure> {
    let algorithms = if args.algo.is_empty() { puzzle.algorithms } else { &args.algo };
    let GuideArgs { heuristic, weight } = args.guide;
    let mut wanted = Vec::new();
    for &algorithm in algorithms {
        wanted.push((algorithm, heuristic, None));
        let has_manhattan = puzzle.heuristics.contains(&Heuristic::Manhattan);
        if algorithm == Algorithm::Astar && heuristic.is_none() && has_manhattan {
            wanted.push((algorithm, Some(Heuristic::Manhattan), None));
        }
    }
    wanted.extend(weight.map(|_| (Algorithm::Astar, heuristic, weight)));

    let mut lineup = Vec::new();
    for (algorithm, heuristic, weight) in wanted {
        let args = StrategyArgs { algo: Some(algorithm), guide: GuideArgs { heuristic, weight } };
        let strategy = Strategy::choose(args, puzzle)?;
        if !lineup.contains(&strategy) {
            lineup.push(strategy);
        }
    }
    Ok(lineup)
}

fn json(origin: Origin, standings: &Standings, agree: bool) -> String {
    #[derive(Serialize)]
    struct Comparison<'a> {
        #[serde(flatten)]
        origin: Origin,
        agree: bool,
        strategies: Vec<Row<'a>>,
    }
    #[derive(Serialize)]
    struct Row<'a> {
        #[serde(flatten)]
        record: Record<'a>,
        runs: usize,
        ratio: Option<f64>,
        excess: Option<f64>,
    }
    let rows = standings.trials.iter().map(|trial| Row {
        record: Record::new(origin, trial.strategy, &trial.answer, trial.median),
        runs: trial.runs,
        ratio: standings.ratio(trial),
        excess: standings.excess(trial),
    });
    let comparison = Comparison { origin, agree, strategies: rows.collect() };
    String::from_utf8_lossy(&json::write_line(Vec::new(), &comparison)).into_owned()
}

/// Runs each strategy once more, apart from the timed runs, and counts where it expands.
fn heat_maps(
    item: &Item<Vec<Strategy>>,
    limits: impl Fn(usize) -> search_core::Limits,
) -> Result<String, Failure> {
    let mut runs = Vec::new();
    for (place, &strategy) in item.plan.iter().enumerate() {
        let (mut heat, mut fits) = (Vec::<u32>::new(), true);
        let mut count = |cell: u32| {
            let cell = cell as usize;
            fits = fits && heat.try_reserve((cell + 1).saturating_sub(heat.len())).is_ok();
            if fits {
                heat.resize(heat.len().max(cell + 1), 0);
                heat[cell] = heat[cell].saturating_add(1);
            }
        };
        let mut run = Run::new(limits(place), Keep::Boards);
        run.on_expansion = Some(&mut count);
        run.from_scratch = true;
        let answer = item.case.solve(strategy, &mut run);
        drop(run);
        if !fits {
            return Err(Failure::new(Status::Io, "there is not enough memory for the heat maps"));
        }
        runs.push((strategy, answer, heat));
    }
    let views: Vec<_> = (runs.iter_mut())
        .map(|(strategy, answer, heat)| View {
            title: strategy.to_string(),
            caption: table::caption(answer),
            answer,
            heat: Some(std::mem::take(heat)),
        })
        .collect();
    item.case
        .svg(&views)
        .ok_or_else(|| Failure::usage("--svg draws heat maps, and this puzzle has no map"))
}
