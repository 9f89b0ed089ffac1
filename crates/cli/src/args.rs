//! The command line.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser};
use keyed_maze::Position;
use keyed_maze::format::Legend;

use crate::commands::Command;
use crate::output;
use crate::puzzle::Puzzle;
use crate::puzzles::PUZZLES;
use crate::strategy::{Algorithm, Heuristic};

const EXAMPLES: &str = "\
Examples:
  statespace maze.txt                          The fewest steps, or -1 if there is no way
  statespace --json --timeout 2s mazes/*.txt   With paths and counts, two seconds a case
  statespace --legend start=S,exit=E map.txt   A map with other symbols
  statespace show maze.txt --svg route.svg     Draw the route
  statespace compare maze.txt                  Race the strategies
  statespace explain maze.txt                  Which keys matter, or why there is no way

Exit status:
    0  every case was answered, -1 included
    1  a file could not be read or written, or a cluster peer was lost
    2  bad usage or bad input
    3  a limit ended a case, which is printed as ?
    4  compare found strategies that disagree
  130  Ctrl-C ended the run";

/// Finds shortest solutions to keyed mazes and other puzzles.
///
/// Prints one line a case: the cost, -1 if there is no solution, or ? if a limit ended the search.
#[derive(Parser, Default)]
#[command(name = "statespace", version, after_help = EXAMPLES, max_term_width = 100)]
#[command(args_conflicts_with_subcommands = true, args_override_self = true)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Option<Command>,
    #[command(flatten)]
    pub(crate) solve: SolveArgs,
}

impl Cli {
    /// This process's command line. A judge gives no arguments, which takes no parser to read.
    pub(crate) fn read() -> Self {
        if std::env::args_os().len() > 1 {
            Self::try_parse().unwrap_or_else(|error| leave(&error))
        } else {
            Self::default()
        }
    }
}

/// Prints a fault of usage, or the help or version that was asked for, and ends the process.
fn leave(message: &clap::Error) -> ! {
    if message.use_stderr() {
        message.exit();
    }
    output::exit_on_failure(message.print().and_then(|()| io::stdout().flush()));
    std::process::exit(0)
}

#[derive(Args, Default)]
pub(crate) struct SolveArgs {
    /// Write one JSON object a case, with its path and statistics
    #[arg(long)]
    pub(crate) json: bool,
    #[command(flatten)]
    pub(crate) input: InputArgs,
    #[command(flatten)]
    pub(crate) strategy: StrategyArgs,
    #[command(flatten)]
    pub(crate) limits: LimitArgs,
    #[command(flatten)]
    pub(crate) parallel: ParallelArgs,
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Input")]
pub(crate) struct InputArgs {
    /// Files of puzzles. With none, or for -, standard input is read
    #[arg(value_name = "FILE", help_heading = None)]
    pub(crate) files: Vec<PathBuf>,
    /// The format of the files [default: edges or grid by the first line, movingai for .scen]
    #[arg(long, value_parser = formats())]
    pub(crate) format: Option<&'static Puzzle>,
    /// What counts as solved: exit for edges, exit or keys for a grid; blank-first, blank-last, snail or a board for tiles
    #[arg(long)]
    pub(crate) goal: Option<String>,
    /// Other symbols for a grid's start, exit, wall and floor, as in start=A,exit=B,floor=space
    #[arg(long, value_name = "ROLE=SYMBOL,...")]
    pub(crate) legend: Vec<Legend>,
    /// The start of a grid that marks none, counted from 1
    #[arg(long, value_name = "ROW,COLUMN", value_parser = position)]
    pub(crate) start: Option<Position>,
    /// The exit of a grid that marks none, counted from 1
    #[arg(long, value_name = "ROW,COLUMN", value_parser = position)]
    pub(crate) exit: Option<Position>,
    /// Turn a grid's start and the eight cells round it into four walled-off starts
    #[arg(long)]
    pub(crate) split_start: bool,
}

impl InputArgs {
    /// An option that is given and says what a grid's cells are.
    pub(crate) fn grid_option(&self) -> Option<&'static str> {
        let given = [
            ("--legend", !self.legend.is_empty()),
            ("--start", self.start.is_some()),
            ("--exit", self.exit.is_some()),
        ];
        given.into_iter().find_map(|(option, is_given)| is_given.then_some(option))
    }
}

#[derive(Args, Clone, Copy, Default)]
#[command(next_help_heading = "Strategy")]
pub(crate) struct StrategyArgs {
    /// The search algorithm [default: the fastest exact one for the puzzle]
    #[arg(long)]
    pub(crate) algo: Option<Algorithm>,
    #[command(flatten)]
    pub(crate) guide: GuideArgs,
}

#[derive(Args, Clone, Copy, Default)]
#[command(next_help_heading = "Strategy")]
pub(crate) struct GuideArgs {
    /// What guides astar, idastar and greedy [default: best]
    #[arg(long)]
    pub(crate) heuristic: Option<Heuristic>,
    /// Multiply the estimates of astar by W, at least 1. Above 1 the result need not be shortest
    #[arg(long, value_name = "W", value_parser = weight, allow_negative_numbers = true)]
    pub(crate) weight: Option<f64>,
}

#[derive(Args, Clone, Copy, Default)]
#[command(next_help_heading = "Limits for each case")]
pub(crate) struct LimitArgs {
    /// Give up after expanding N states
    #[arg(long, value_name = "N")]
    pub(crate) max_states: Option<u64>,
    /// Give up at this much memory, as in 512MiB [default: most of what is free]
    #[arg(long, value_name = "SIZE", value_parser = |text: &str| parse_size::parse_size(text))]
    pub(crate) max_memory: Option<u64>,
    /// Give up after this long, as in 1.5s, 200ms or 2m
    #[arg(long, value_name = "TIME", value_parser = duration)]
    pub(crate) timeout: Option<Duration>,
}

#[derive(Args, Default)]
#[command(next_help_heading = "Threads and clusters")]
pub(crate) struct ParallelArgs {
    /// Work on up to N threads [default: one for each core that the process may use]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Search breadth-first with the processes in FILE, one host:port a line, on a trusted network
    #[arg(long, value_name = "FILE", requires = "process")]
    pub(crate) hosts: Option<PathBuf>,
    /// Which of the hosts this process is, from 0. Process 0 prints
    #[arg(long, value_name = "I", requires = "hosts")]
    pub(crate) process: Option<usize>,
    /// Give up a peer that has not joined, or has been silent, for this long [default: 15s]
    #[arg(long, value_name = "TIME", value_parser = duration, requires = "hosts")]
    pub(crate) peer_timeout: Option<Duration>,
}

impl ParallelArgs {
    /// The most threads, or 0 for one a core.
    pub(crate) fn threads(&self) -> usize {
        self.threads.map_or(0, usize::from)
    }
}

fn formats() -> impl TypedValueParser<Value = &'static Puzzle> {
    let names = PUZZLES.iter().map(|puzzle| PossibleValue::new(puzzle.format).help(puzzle.about));
    PossibleValuesParser::new(names).try_map(|name| {
        PUZZLES.iter().copied().find(|puzzle| puzzle.format == name).ok_or("no such format")
    })
}

fn position(text: &str) -> Result<Position, &'static str> {
    let index = |number: &str| number.trim().parse::<u32>().ok()?.checked_sub(1);
    let position = text.split_once(',').and_then(|(row, column)| index(row).zip(index(column)));
    position.map(Position::from).ok_or("a position is a row and a column from 1, as in 3,4")
}

fn weight(text: &str) -> Result<f64, &'static str> {
    let weight = text.parse().ok().filter(|weight| (1.0..f64::INFINITY).contains(weight));
    weight.ok_or("a weight is a number of at least 1")
}

/// A bare number is seconds, as for `timeout` and `sleep`.
fn duration(text: &str) -> Result<Duration, &'static str> {
    const LONGEST: Duration = Duration::from_hours(100 * 366 * 24);
    let time = match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(text).ok(),
    };
    time.filter(|&time| time <= LONGEST)
        .ok_or("a time is from 0 to 100 years, as in 1.5s, 200ms or 2m")
}
