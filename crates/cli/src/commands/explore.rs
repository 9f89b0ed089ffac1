//! `explore`: the number of states at each depth.

use std::cell::Cell;
use std::io::BufWriter;

use clap::Args;
use search_cluster::Agreed;
use search_core::Reason;
use serde::Serialize;

use crate::args::{InputArgs, LimitArgs, ParallelArgs};
use crate::breadth::Census;
use crate::failure::{self, Failure, Status};
use crate::input::{self, Item, Origin};
use crate::limits::Allowance;
use crate::puzzle::{Keep, Run};
use crate::report::{cause, reason_name};
use crate::strategy::Algorithm;
use crate::{cluster, json, output};

const EXAMPLES: &str = "\
Examples:
  statespace explore maze.txt
  statespace explore --format tiles --goal blank-first --max-depth 20 board.txt
  statespace explore --hosts hosts.txt --process 0 maze.txt";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct ExploreArgs {
    /// Stop after the states that are N moves from the start
    #[arg(long, value_name = "N")]
    max_depth: Option<u32>,
    /// Write one JSON object a case, with all its layers
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    parallel: ParallelArgs,
}

/// How the count of one case ended.
struct Count {
    origin: Origin,
    /// The number of whole layers.
    depths: u64,
    /// Their sizes, if they have yet to be printed.
    layers: Vec<u64>,
    gave_up: Option<Reason>,
}

#[derive(Serialize)]
struct Record<'a> {
    #[serde(flatten)]
    origin: Origin,
    status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'static str>,
    states: u64,
    layers: &'a [u64],
}

pub(crate) fn run(args: &ExploreArgs) -> Result<(), Failure> {
    let cases = input::cases(&args.input, |puzzle| {
        let cause = format!("explore needs moves that all cost one, which {} lacks", puzzle.format);
        puzzle.algorithms.contains(&Algorithm::Bfs).then_some(()).ok_or(Failure::usage(cause))
    });
    let (allowance, is_first) = (Allowance::new(args.limits), Cell::new(true));
    let count = |item: &Item<()>, peers: Option<Agreed>| {
        if !is_first.replace(false) && !args.json {
            output::write(b"\n");
        }
        let limits = allowance.start();
        let (mut depths, mut layers, mut meter) = (0, Vec::new(), limits.meter());
        let mut recorded = Ok(());
        let on_layer = &mut |depth, states| {
            if args.json {
                recorded = recorded.and_then(|()| meter.reserve(&mut layers, 1));
                layers.extend(recorded.is_ok().then_some(states));
            } else {
                output::print(format_args!("{depth} {states}\n"));
            }
            depths += u64::from(recorded.is_ok());
        };
        let mut run = Run::new(limits, Keep::Cost);
        (run.threads, run.peers) = (args.parallel.threads(), peers);
        let breadth = item.case.breadth().expect("a puzzle that offers bfs has breadth");
        let explored = breadth.explore(Census { run, max_depth: args.max_depth, on_layer });
        Count { origin: item.origin, depths, layers, gave_up: recorded.and(explored).err() }
    };
    let print = |count: Count| count.print(args);

    if let Some(hosts) = args.parallel.hosts.as_deref() {
        let options = (("explore", args.max_depth, args.json), args.limits);
        let count = |item: &Item<()>, peers: Agreed| count(item, Some(peers));
        return cluster::run((hosts, &args.parallel), options, cases, count, print);
    }
    for item in cases {
        item.map_or_else(Failure::report, |item| print(count(&item, None)));
    }
    Ok(())
}

impl Count {
    fn print(self, args: &ExploreArgs) {
        let Self { origin, depths, layers, gave_up } = self;
        if args.json {
            let status = match (gave_up, args.max_depth) {
                (Some(_), _) => "gave-up",
                (None, Some(depth)) if depths > depth.into() => "max-depth",
                (None, _) => "complete",
            };
            let (reason, states) = (gave_up.map(reason_name), layers.iter().sum());
            let record = Record { origin, status, reason, states, layers: &layers };
            json::write_line(BufWriter::new(output::Stdout), &record);
        }
        if let Some(reason) = gave_up {
            failure::raise(Status::GaveUp);
            output::note(&format!(
                "{origin}: gave up, as {}; states from depth {depths} on are not counted",
                cause(reason)
            ));
        }
    }
}
