//! Turns an answer into the line that is printed for it, and the note that goes with it.

use std::io::{BufWriter, Write};
use std::time::Duration;

use search_core::Reason;

use crate::answer::{Answer, Route, Steps, Verdict};
use crate::failure::{self, Status};
use crate::input::Origin;
use crate::interrupt;
use crate::json::{self, Record};
use crate::output::{self, Stdout};
use crate::strategy::Strategy;

/// The JSON of a longer walk is never held whole, since it is several times the walk's size.
const LONGEST_HELD_WALK: usize = 1 << 16;

/// An answer that is ready to print. Making it is kept apart from printing, which goes in order.
pub(crate) struct Report {
    line: Line,
    note: Option<String>,
    pub(crate) gave_up: Option<Reason>,
}

enum Line {
    Text(Vec<u8>),
    /// What a [`Record`] is made of, to be written as it is printed.
    Deferred(Box<(Origin, Strategy, Answer, Duration)>),
}

impl Report {
    /// The cost, `-1` or `?`.
    pub(crate) fn plain(origin: Origin, answer: &Answer) -> Self {
        let mut line = Vec::with_capacity(16);
        match &answer.verdict {
            Verdict::Found { route, .. } => _ = write!(line, "{}", route.cost),
            Verdict::NoPath => line.extend(b"-1"),
            Verdict::GaveUp { .. } => line.push(b'?'),
        }
        line.push(b'\n');
        Self { line: Line::Text(line), note: note(origin, answer), gave_up: answer.gave_up() }
    }

    pub(crate) fn json(origin: Origin, strategy: Strategy, answer: Answer, time: Duration) -> Self {
        let (note, gave_up) = (note(origin, &answer), answer.gave_up());
        let line = match answer.steps() {
            Some(Steps::Walk { walk, .. }) if walk.steps().len() > LONGEST_HELD_WALK => {
                Line::Deferred(Box::new((origin, strategy, answer, time)))
            }
            _ => {
                let record = Record::new(origin, strategy, &answer, time);
                Line::Text(json::write_line(Vec::with_capacity(512), &record))
            }
        };
        Self { line, note, gave_up }
    }

    pub(crate) fn print(self) {
        match self.line {
            Line::Text(line) => output::write(&line),
            Line::Deferred(parts) => {
                let (origin, strategy, answer, time) = *parts;
                let record = Record::new(origin, strategy, &answer, time);
                json::write_line(BufWriter::new(Stdout), &record);
            }
        }
        if let Some(note) = &self.note {
            failure::raise(Status::GaveUp);
            output::note(note);
        }
    }
}

fn note(origin: Origin, answer: &Answer) -> Option<String> {
    answer.gave_up().map(|_| format!("{origin}: {}", summary(answer)))
}

/// Why a search gave up, as a clause.
pub(crate) fn cause(reason: Reason) -> String {
    match reason {
        Reason::Cancelled if !interrupt::happened() => {
            "another process of the cluster was interrupted".to_owned()
        }
        _ => reason.to_string(),
    }
}

/// The verdict in words.
pub(crate) fn summary(answer: &Answer) -> String {
    match &answer.verdict {
        Verdict::Found { route, optimal: true } => {
            format!("the shortest solution costs {}", route.cost)
        }
        Verdict::Found { route, optimal: false } => {
            format!("a solution costs {}, which is not proven shortest", route.cost)
        }
        Verdict::NoPath => "there is no solution".to_owned(),
        Verdict::GaveUp { reason, lower_bound, best_known: Some(Route { cost, .. }) }
            if cost == lower_bound =>
        {
            let found = format!("a solution of cost {cost} was found past the limit");
            format!("gave up, as {}; {found}, and none is shorter", cause(*reason))
        }
        Verdict::GaveUp { reason, lower_bound, best_known } => {
            let best = best_known.as_ref().map(|route| {
                format!("; the best solution known costs {} and is not proven shortest", route.cost)
            });
            let bound = (f64::from(*lower_bound) > 0.0)
                .then(|| format!("; any solution costs at least {lower_bound}"));
            let [bound, best] = [bound, best].map(Option::unwrap_or_default);
            format!("gave up, as {}{bound}{best}", cause(*reason))
        }
    }
}

/// One word for a reason to give up.
pub(crate) fn reason_name(reason: Reason) -> &'static str {
    match reason {
        Reason::Expansions => "states",
        Reason::Memory | Reason::StateIds => "memory",
        Reason::Time => "time",
        Reason::Cancelled => "interrupted",
        _ => "cost",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_give_up_says_only_what_it_knows() {
        for (bound, best, words) in [
            (0_u32, None, ""),
            (5, None, "; any solution costs at least 5"),
            (0, Some(7_u32), "; the best solution known costs 7 and is not proven shortest"),
            (7, Some(7), "; a solution of cost 7 was found past the limit, and none is shorter"),
        ] {
            let (reason, lower_bound) = (Reason::Time, bound.into());
            let best_known = best.map(|cost| Route { cost: cost.into(), steps: None });
            let verdict = Verdict::GaveUp { reason, lower_bound, best_known };
            let answer = Answer { verdict, stats: search_core::Stats::default(), searched: "none" };
            assert_eq!(summary(&answer), format!("gave up, as {reason}{words}"));
        }
    }
}
