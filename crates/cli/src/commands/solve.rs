//! The default command: one answer a case.

use std::iter;
use std::sync::Once;

use search_cluster::Agreed;
use search_core::{Limits, Reason};

use crate::args::SolveArgs;
use crate::failure::Failure;
use crate::input::{self, Item};
use crate::limits::Allowance;
use crate::puzzle::{Keep, Run};
use crate::report::Report;
use crate::strategy::{Algorithm, Strategy};
use crate::{batch, cluster, output};

pub(crate) fn run(args: &SolveArgs) -> Result<(), Failure> {
    let (hosts, mut wanted) = (args.parallel.hosts.as_deref(), args.strategy);
    if hosts.is_some() && *wanted.algo.get_or_insert(Algorithm::Bfs) != Algorithm::Bfs {
        return Err(Failure::usage("a cluster searches only with --algo bfs"));
    }
    let allowance = Allowance::new(args.limits);
    let caution = Once::new();
    let mut cases = input::cases(&args.input, |puzzle| {
        let strategy = Strategy::choose(wanted, puzzle)?;
        if !strategy.is_exact() && !args.json {
            let note = format!("the results of {strategy} are not proven shortest");
            caution.call_once(|| output::note(&note));
        }
        Ok(strategy)
    });
    let threads = args.parallel.threads();
    let solve = |item: &Item<Strategy>, limits: Limits, peers: Option<Agreed>| {
        let mut run = Run::new(limits, if args.json { Keep::Steps } else { Keep::Cost });
        (run.threads, run.peers) = (threads, peers);
        let answer = item.case.solve(item.plan, &mut run);
        if args.json {
            Report::json(item.origin, item.plan, answer, run.ticker.elapsed())
        } else {
            Report::plain(item.origin, &answer)
        }
    };

    if let Some(hosts) = hosts {
        let options = (("solve", args.json), args.limits);
        let solve = |item: &Item<_>, peers: Agreed| solve(item, allowance.start(), Some(peers));
        return cluster::run((hosts, &args.parallel), options, cases, solve, Report::print);
    }
    let solve = |item: Result<Item<_>, Failure>| {
        let lacked_memory = |report: &Report| report.gave_up == Some(Reason::Memory);
        item.map(|item| allowance.share(|limits| solve(&item, limits, None), lacked_memory))
    };
    let print = |report: Result<Report, _>| report.map_or_else(Failure::report, Report::print);
    let read = || {
        allowance.wait_for_room();
        cases.next()
    };
    batch::run(iter::from_fn(read), threads, solve, print);
    Ok(())
}
