//! The default command: one answer a case.

use std::iter;
use std::sync::Once;
use std::time::Instant;

use clap::Args;
use search_cluster::Agreed;
use search_core::Limits;
use search_core::solver::{Method, Plan, Strategy};

use crate::args::{InputArgs, LimitArgs, MethodArgs, ParallelArgs};
use crate::failure::Failure;
use crate::input::{self, Item};
use crate::output::{self, Report, with_progress};
use crate::run::{Allowance, batch, cluster};

#[derive(Args)]
pub(crate) struct SolveArgs {
    /// Write one JSON object a case, with its path and statistics
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    method: MethodArgs,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    parallel: ParallelArgs,
}

pub(crate) fn run(args: &SolveArgs, input: &InputArgs) -> Result<(), Failure> {
    let (hosts, mut wanted) = (args.parallel.hosts.as_deref(), args.method.clone());
    if hosts.is_some() {
        let algo = wanted.weight.unwrap_or(*wanted.algo.get_or_insert(Strategy::Bfs));
        if !matches!(algo, Strategy::Bfs | Strategy::AStar) {
            return Err(Failure::usage("a cluster searches only with --algo bfs or --algo astar"));
        }
    }
    let (allowance, caution) = (Allowance::new(args.limits), Once::new());
    let mut cases = input::cases(input, None, |format| {
        let mut method = wanted.choose(format)?;
        if hosts.is_some() && method.heuristic == Some("best") {
            // Tables are built as one process's memory and time allow, so peers could differ.
            let plain = format.methods.heuristics.iter().find(|&&name| name == "manhattan");
            method.heuristic = plain.copied().or(method.heuristic);
        }
        if !method.strategy.is_exact() && !args.json {
            let note = format!("the results of {method} are not proven shortest");
            caution.call_once(|| output::note(&note));
        }
        Ok(method)
    });

    if let Some(hosts) = hosts {
        let options =
            (("solve", args.json, wanted.algo.map(Strategy::name), &wanted.heuristic), args.limits);
        let solve = |item: &_, peers: Agreed| solve(args, item, allowance.start(), Some(peers));
        return cluster::run((hosts, &args.parallel), options, cases, solve, Report::print);
    }
    let solve = |item: Result<Item<_>, Failure>| {
        let item = item?;
        let lacked_memory =
            |report: &Result<Report, _>| report.as_ref().is_ok_and(Report::lacked_memory);
        allowance.share(|limits| solve(args, &item, limits, None), lacked_memory)
    };
    let print = |report: Result<Report, _>| report.map_or_else(output::report, Report::print);
    let read = || {
        allowance.wait_for_room();
        cases.next()
    };
    batch::run(iter::from_fn(read), args.parallel.threads(), solve, print);
    Ok(())
}

fn solve(
    args: &SolveArgs,
    Item { origin, case, choice: method }: &Item<Method>,
    limits: Limits,
    peers: Option<Agreed>,
) -> Result<Report, Failure> {
    let (mut plan, started) = (Plan::from(*method).limits(limits), args.json.then(Instant::now));
    (plan.keep_path, plan.threads) = (args.json, args.parallel.threads());
    let answer = with_progress(plan, |plan| match peers {
        Some(peers) => case.solve_in_cluster(plan, peers),
        None => case.solve(plan),
    });
    let answer = answer.map_err(|failure| failure.in_file(origin))?;
    Ok(match started {
        Some(started) => Report::json((*origin, *method, started.elapsed()), answer),
        None => Report::plain(*origin, &answer),
    })
}
