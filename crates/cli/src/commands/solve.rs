//! The default command: one answer a case.

use std::sync::Once;

use search_core::Limits;

use crate::args::SolveArgs;
use crate::failure::Failure;
use crate::input::{self, Item};
use crate::limits::Allowance;
use crate::output;
use crate::puzzle::{Keep, Run};
use crate::report::Report;
use crate::strategy::Strategy;

pub(crate) fn run(args: &SolveArgs) -> Result<(), Failure> {
    let allowance = Allowance::new(args.limits);
    let caution = Once::new();
    let cases = input::cases(&args.input, |puzzle| {
        let strategy = Strategy::choose(args.strategy, puzzle)?;
        if !strategy.is_exact() && !args.json {
            let note = format!("the results of {strategy} are not proven shortest");
            caution.call_once(|| output::note(&note));
        }
        Ok(strategy)
    });
    for item in cases {
        match item {
            Ok(item) => solve(&item, allowance.start(), args.json).print(),
            Err(failure) => failure.report(),
        }
    }
    Ok(())
}

fn solve(item: &Item<Strategy>, limits: Limits, json: bool) -> Report {
    let mut run = Run::new(limits, if json { Keep::Steps } else { Keep::Cost });
    let answer = item.case.solve(item.plan, &mut run);
    if json {
        Report::json(&item.origin, item.plan, &answer, run.ticker.elapsed())
    } else {
        Report::plain(&item.origin, &answer)
    }
}
