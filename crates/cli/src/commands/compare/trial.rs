//! Timing each strategy, and holding their answers to each other.

use std::time::Duration;

use search_core::Limits;

use crate::answer::{Answer, Verdict};
use crate::puzzle::{Case, Keep, Run};
use crate::report::summary;
use crate::strategy::Strategy;

/// Unless told how often, a strategy is run again until it has had this time or this many runs.
const ENOUGH: (Duration, usize) = (Duration::from_millis(100), 25);
/// The relative error that adding up lengths in another order can make.
const ROUNDING: f64 = 1e-9;

/// How one strategy did on one case.
pub(super) struct Trial {
    pub(super) strategy: Strategy,
    pub(super) answer: Answer,
    pub(super) median: Duration,
    pub(super) runs: usize,
}

impl Trial {
    pub(super) fn hold(
        case: &dyn Case,
        strategy: Strategy,
        runs: Option<u32>,
        limits: impl Fn() -> Limits,
    ) -> Self {
        let once = || {
            let mut run = Run::new(limits(), Keep::Cost);
            run.from_scratch = true;
            (case.solve(strategy, &mut run), run.ticker.elapsed())
        };
        let (answer, mut spent) = once();
        let mut times = vec![spent];
        let wants_more = |done: usize, spent| match runs {
            Some(runs) => done < runs as usize,
            None => spent < ENOUGH.0 && done < ENOUGH.1,
        };
        while answer.gave_up().is_none() && wants_more(times.len(), spent) {
            let (again, time) = once();
            if again.gave_up().is_some() {
                break;
            }
            times.push(time);
            spent += time;
        }
        times.sort_unstable();
        Self { strategy, answer, median: times[times.len() / 2], runs: times.len() }
    }

    /// What its answer says of the least cost: that it is at least this, and at most that.
    fn claim(&self) -> [f64; 2] {
        match &self.answer.verdict {
            Verdict::Found { route, optimal: true } => [route.cost.into(); 2],
            Verdict::Found { route, optimal: false } => [0.0, route.cost.into()],
            Verdict::NoPath => [f64::INFINITY; 2],
            Verdict::GaveUp { lower_bound, best_known, .. } => [
                (*lower_bound).into(),
                best_known.as_ref().map_or(f64::INFINITY, |best| best.cost.into()),
            ],
        }
    }
}

/// All trials of one case.
pub(super) struct Standings {
    pub(super) trials: Vec<Trial>,
    fastest: Option<Duration>,
    shortest: Option<f64>,
}

impl Standings {
    pub(super) fn new(trials: Vec<Trial>) -> Self {
        let finished = trials.iter().filter(|trial| trial.answer.gave_up().is_none());
        let proven = |trial: &Trial| match &trial.answer.verdict {
            Verdict::Found { route, optimal: true } => Some(route.cost.into()),
            _ => None,
        };
        let fastest = finished.map(|trial| trial.median).min();
        Self { fastest, shortest: trials.iter().find_map(proven), trials }
    }

    /// Its time over that of the fastest, if it finished.
    pub(super) fn ratio(&self, trial: &Trial) -> Option<f64> {
        let fastest = self.fastest.filter(|_| trial.answer.gave_up().is_none())?;
        Some(trial.median.div_duration_f64(fastest.max(Duration::from_nanos(1))))
    }

    /// For an inexact strategy, how much longer than the shortest its route is, as a fraction.
    pub(super) fn excess(&self, trial: &Trial) -> Option<f64> {
        let Verdict::Found { route, optimal: false } = &trial.answer.verdict else { return None };
        let (cost, shortest) = (f64::from(route.cost), self.shortest?);
        Some(if cost > shortest { cost / shortest - 1.0 } else { 0.0 })
    }

    /// Two answers that cannot both be true.
    pub(super) fn disagreement(&self) -> Option<String> {
        let pairs = self.trials.iter().flat_map(|a| self.trials.iter().map(move |b| [a, b]));
        let says =
            |trial: &Trial| format!("{} says \"{}\"", trial.strategy, summary(&trial.answer));
        let mut clashes = pairs.filter(|[a, b]| a.claim()[0] > b.claim()[1] * (1.0 + ROUNDING));
        clashes.next().map(|clash| clash.map(says).join(", but "))
    }
}

#[cfg(test)]
mod tests {
    use search_core::{Reason, Stats};

    use super::*;
    use crate::answer::Route;
    use crate::strategy::{Algorithm, Heuristic};

    fn agree(verdicts: [Verdict; 2]) -> bool {
        let strategy =
            Strategy { algorithm: Algorithm::Bfs, heuristic: Heuristic::Best, weight: None };
        let trial = |verdict| Trial {
            strategy,
            answer: Answer { verdict, stats: Stats::default(), searched: "none" },
            median: Duration::ZERO,
            runs: 1,
        };
        Standings::new(verdicts.map(trial).into()).disagreement().is_none()
    }

    #[test]
    fn only_answers_that_cannot_both_be_true_disagree() {
        let found = |cost: u32, optimal| Verdict::Found {
            route: Route { cost: cost.into(), steps: None },
            optimal,
        };
        let at_least = |cost: u32| Verdict::GaveUp {
            reason: Reason::Time,
            lower_bound: cost.into(),
            best_known: None,
        };
        assert!(agree([found(5, true), found(5, true)]));
        assert!(agree([found(5, true), found(9, false)]));
        assert!(agree([found(5, true), at_least(5)]));
        assert!(agree([Verdict::NoPath, at_least(5)]));
        assert!(agree([Verdict::NoPath, Verdict::NoPath]));
        assert!(!agree([found(5, true), found(6, true)]));
        assert!(!agree([found(5, true), found(4, false)]));
        assert!(!agree([found(5, true), at_least(6)]));
        assert!(!agree([found(5, false), Verdict::NoPath]));
    }
}
