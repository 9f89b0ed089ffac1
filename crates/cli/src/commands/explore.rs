//! `explore`: the number of states at each depth.

use std::cell::Cell;
use std::io::BufWriter;

use clap::Args;
use search_cluster::Agreed;
use search_core::Reason;
use search_core::solver::Strategy;
use serde::Serialize;

use crate::args::{InputArgs, LimitArgs, ParallelArgs};
use crate::failure::Failure;
use crate::input::{self, Item};
use crate::output::{self, Ticker, json};
use crate::puzzle::{Census, Origin};
use crate::run::{Allowance, cluster};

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

pub(crate) fn run(args: &ExploreArgs, input: &InputArgs) -> Result<(), Failure> {
    let cases = input::cases(input, None, |format| {
        let cause = format!("explore needs moves that all cost one, which {} lacks", format.name);
        format
            .methods
            .strategies
            .contains(&Strategy::Bfs)
            .then_some(())
            .ok_or(Failure::usage(cause))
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
        let mut ticker = Ticker::new();
        let (threads, max_depth) = (args.parallel.threads(), args.max_depth.unwrap_or(u32::MAX));
        let on_progress = &mut |now: &_| ticker.tick(now);
        let census = Census { limits, threads, peers, max_depth, on_layer, on_progress };
        let unfit = || Failure::usage("this puzzle cannot be explored").in_file(item.origin);
        let explored = item.case.explore(census).ok_or_else(unfit)?;
        Ok(Count { origin: item.origin, depths, layers, gave_up: recorded.and(explored).err() })
    };
    let print = |count: Count| count.print(args);

    if let Some(hosts) = args.parallel.hosts.as_deref() {
        let options = (("explore", args.max_depth, args.json), args.limits);
        let count = |item: &Item<()>, peers: Agreed| count(item, Some(peers));
        return cluster::run((hosts, &args.parallel), options, cases, count, print);
    }
    for item in cases {
        item.and_then(|item| count(&item, None)).map_or_else(output::report, print);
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
            let (reason, states) = (gave_up.map(Reason::name), layers.iter().sum());
            let record = Record { origin, status, reason, states, layers: &layers };
            json::write_line(BufWriter::new(output::Stdout), &record);
        }
        if let Some(reason) = gave_up {
            let missing = format!("states from depth {depths} on are not counted");
            output::note_give_up(reason, &format!("{origin}: gave up, as {reason}; {missing}"));
        }
    }
}
