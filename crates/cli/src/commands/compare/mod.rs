//! `compare`: the strategies side by side.

mod plot;
mod records;
mod replay;

use std::path::PathBuf;

use anstyle::Style;
use clap::{Args, value_parser};
use puzzle_io::draw::{Picture, animation, printable, side_by_side};
use search_core::solver::{Compare, Comparison, Method, Strategy, Summary};

use super::study::{PictureArgs, StudyArgs};
use crate::args::{InputArgs, StrategyParser, unfit, weight};
use crate::failure::{self, Failure, Status};
use crate::input::Item;
use crate::output::{self, OutFile, SCREEN, Ticker, with_progress};
use crate::puzzle::{Case, Format};
use crate::run::Allowance;
use crate::system::interrupt;
use plot::Plot;
use records::{CASE_COLUMNS, CaseRecord, SummaryRecord, json_line};
use replay::Replay;

#[derive(Args)]
#[command(after_help = "\
Without --timeout, every strategy has 2 seconds.
Exact strategies that disagree are an error, with status 4.

Examples:
  statespace compare maze.txt
  statespace compare maze.txt --algo bfs,astar --svg heat.svg
  statespace compare maze.txt --algo astar --weight 2 --markdown
  statespace compare maze.txt --algo bfs,astar,greedy --animate race.svg
  statespace generate vault --keys 0-8 --count 40 | statespace compare --summary --plot keys.svg")]
pub(crate) struct CompareArgs {
    /// Write one table for all the cases
    #[arg(long)]
    summary: bool,
    /// Write one JSON object a case
    #[arg(long, group = "notation")]
    json: bool,
    /// Write a header, and a row for each case and strategy
    #[arg(long, group = "notation")]
    csv: bool,
    /// Write the tables in Markdown
    #[arg(long, group = "notation")]
    markdown: bool,
    /// Also draw where each strategy searched in the first case; - is standard output
    #[arg(long, value_name = "OUT")]
    svg: Option<PathBuf>,
    /// Also draw the searches of the first case in motion, as SVG
    #[arg(long, value_name = "OUT")]
    animate: Option<PathBuf>,
    /// Also plot time and expansions against the cases' size or keys, as SVG
    #[arg(long, value_name = "OUT")]
    plot: Option<PathBuf>,
    /// Time each strategy N times [default: as often as fits in a tenth of a second, up to 25]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    runs: Option<u32>,
    #[command(flatten)]
    picture: PictureArgs,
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
    let [heat, motion, growth] =
        OutFile::several([&args.svg, &args.animate, &args.plot].map(Option::as_deref))?;
    let files = || [heat, motion, growth].into_iter().flatten();
    let prints_text = !files().any(OutFile::is_stdout);
    let (mut summary, mut plot) = (Summary::default(), Plot::default());
    let (mut cases, mut ticker) = (0, Ticker::new());

    // Nothing is left to do after the first case if its picture is all that is printed.
    let only_picture = files().find(|file| file.is_stdout()).filter(|_| growth.is_none());
    let lineup = |format: &_| args.lineup.choose(format);
    let between = if args.json || args.csv || args.summary || !prints_text { "" } else { "\n" };
    args.study.each_case_sparing(input, &Vec::from_iter(files()), between, lineup, |item| {
        cases += 1;
        if cases == 2 && heat.or(motion).is_some() {
            output::note("the picture holds only the first case; choose another with --case");
        }
        if cases > 1 && only_picture.is_some() {
            return Ok(None);
        }
        let comparison = args.compare(item, &allowance)?;
        if !interrupt::happened() {
            summary.add(&comparison);
            growth.inspect(|_| plot.add(item.case.size(), &comparison));
        }
        let (mut text, mut drawn) = Default::default();
        if cases == 1 && heat.or(motion).is_some() {
            drawn = args.pictures(&*item.case, &comparison, &allowance, [heat, motion])?;
        }
        if prints_text && !args.summary {
            text = args.case_text(item, &comparison, cases == 1);
        } else {
            ticker.count_cases(cases);
        }
        Ok(Some((text, drawn)))
    })?;
    drop(ticker);

    if summary.totals().is_empty() {
        return Ok(());
    }
    let saved = growth.map_or(Ok(()), |file| file.write(&plot.svg(args.picture.title_or(""))));
    if prints_text && args.summary {
        output::write(args.summary_text(&summary).as_bytes());
    }
    saved
}

impl CompareArgs {
    /// Times the strategies on one case, and sets the exit status by their answers.
    fn compare(
        &self,
        item: &Item<Vec<Method>>,
        allowance: &Allowance,
    ) -> Result<Comparison, Failure> {
        let timeout = self.study.limits.timeout.unwrap_or(Compare::TIMEOUT);
        let mut lineup = item.choice.clone();
        if lineup.iter().any(|&method| item.case.offers(method)) {
            lineup.retain(|&method| item.case.offers(method));
        }
        let compare = Compare::new(lineup).limits(allowance.start()).timeout(timeout);
        let compare = self.runs.into_iter().fold(compare, |all, runs| all.runs(runs as usize));
        let comparison = compare.run(|plan| with_progress(plan, |plan| item.case.solve(plan)))?;
        if comparison.rows.iter().all(|row| row.answer.gave_up().is_some()) {
            failure::raise(Status::GaveUp);
        }
        if let Some(disagreement) = comparison.disagreement() {
            let cause = format!("THE STRATEGIES DISAGREE on {}: {disagreement}", item.origin);
            let help = "this is a fault in the solver; please report it, with the puzzle";
            output::report(Failure::new(Status::Disagreement, cause).help(help));
        }
        Ok(comparison)
    }

    /// The heat maps and the animation, for those of the two `files` that are wanted.
    fn pictures<'a>(
        &self,
        case: &dyn Case,
        comparison: &Comparison,
        allowance: &Allowance,
        files: [Option<OutFile<'a>>; 2],
    ) -> Result<Vec<(OutFile<'a>, String)>, Failure> {
        let replay = |row| Replay::new(case, comparison, row, allowance.start());
        let replays = comparison.rows.iter().map(replay).collect::<Result<Vec<_>, _>>()?;
        let pictures = replays.iter().filter_map(|replay| replay.picture(case));
        let pictures = Vec::from_iter(pictures.map(|it| it.coordinates(self.picture.coordinates)));
        let painters: [fn(&str, &[Picture]) -> String; 2] = [side_by_side, animation];
        let title = self.picture.title_or("");
        let wanted = files.into_iter().zip(painters);
        Ok(wanted.filter_map(|(file, paint)| Some((file?, paint(title, &pictures)))).collect())
    }

    fn case_text(
        &self,
        item: &Item<Vec<Method>>,
        comparison: &Comparison,
        is_first: bool,
    ) -> String {
        let record = || CaseRecord::new(item.origin, item.case.size(), comparison);
        let title = printable(&item.origin.to_string());
        match self {
            Self { json: true, .. } => json_line(&record()),
            Self { csv: true, .. } if is_first => format!("{CASE_COLUMNS}\n{}", record().csv()),
            Self { csv: true, .. } => record().csv(),
            Self { markdown: true, .. } => {
                format!("`{}`\n\n{}", title.replace('`', "'"), comparison.markdown())
            }
            _ => format!("{title}\n{}", with_bold_head(comparison.to_string())),
        }
    }

    fn summary_text(&self, summary: &Summary) -> String {
        match self {
            Self { json: true, .. } => json_line(&SummaryRecord::new(summary)),
            Self { csv: true, .. } => SummaryRecord::new(summary).csv(),
            Self { markdown: true, .. } => summary.markdown(),
            _ => with_bold_head(summary.to_string()),
        }
    }
}

fn with_bold_head(table: String) -> String {
    let bold = if SCREEN.colour { Style::new().bold() } else { Style::new() };
    format!("{bold}{}", table.replacen('\n', &format!("{bold:#}\n"), 1))
}
