//! Turns an answer into the line that is printed for it, and the note that goes with it.

use std::io::{BufWriter, Write};
use std::time::Duration;

use keyed_maze::{Cell, Walk};
use search_core::Reason;
use serde::{Serialize, Serializer};

use crate::answer::{Answer, Cost, Route, Steps, Verdict};
use crate::failure::{self, Status};
use crate::input::Origin;
use crate::interrupt;
use crate::output::{self, Stdout};
use crate::strategy::{Strategy, name};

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
    pub(crate) fn plain(origin: &Origin, answer: &Answer) -> Self {
        let mut line = Vec::with_capacity(16);
        match &answer.verdict {
            Verdict::Found { route, .. } => _ = write!(line, "{}", route.cost),
            Verdict::NoPath => line.extend(b"-1"),
            Verdict::GaveUp { .. } => line.push(b'?'),
        }
        line.push(b'\n');
        Self { line: Line::Text(line), note: note(origin, answer), gave_up: answer.gave_up() }
    }

    pub(crate) fn json(
        origin: &Origin,
        strategy: Strategy,
        answer: Answer,
        time: Duration,
    ) -> Self {
        let (note, gave_up) = (note(origin, &answer), answer.gave_up());
        let line = match answer.steps() {
            Some(Steps::Walk { walk, .. }) if walk.steps().len() > LONGEST_HELD_WALK => {
                Line::Deferred(Box::new((origin.clone(), strategy, answer, time)))
            }
            _ => {
                let mut line = to_json(&Record::new(origin, strategy, &answer, time));
                line.push(b'\n');
                Line::Text(line)
            }
        };
        Self { line, note, gave_up }
    }

    pub(crate) fn print(self) {
        match self.line {
            Line::Text(line) => output::write(&line),
            Line::Deferred(parts) => {
                let (origin, strategy, answer, time) = *parts;
                let record = Record::new(&origin, strategy, &answer, time);
                serde_json::to_writer(BufWriter::new(Stdout), &record).expect(STRING_KEYS);
                output::write(b"\n");
            }
        }
        if let Some(note) = &self.note {
            failure::raise(Status::GaveUp);
            output::note(note);
        }
    }
}

fn note(origin: &Origin, answer: &Answer) -> Option<String> {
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

const STRING_KEYS: &str = "every key of a record is a string";

pub(crate) fn to_json(record: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(record).expect(STRING_KEYS)
}

/// The JSON object of one answer.
#[derive(Serialize)]
pub(crate) struct Record<'a> {
    file: &'a str,
    case: u64,
    status: &'static str,
    cost: Option<Cost>,
    optimal: bool,
    algo: String,
    heuristic: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    weight: Option<f64>,
    space: &'static str,
    expanded: u64,
    generated: u64,
    peak_frontier: usize,
    peak_bytes: usize,
    seconds: f64,
    #[serde(flatten)]
    gave_up: Option<GaveUpRecord<'a>>,
    #[serde(flatten)]
    steps: Option<StepsRecord<'a>>,
}

#[derive(Serialize)]
struct GaveUpRecord<'a> {
    reason: &'static str,
    lower_bound: Cost,
    best_known: Option<BestKnownRecord<'a>>,
}

#[derive(Serialize)]
struct BestKnownRecord<'a> {
    cost: Cost,
    optimal: bool,
    #[serde(flatten)]
    steps: Option<StepsRecord<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum StepsRecord<'a> {
    Moves(&'a [String]),
    Path(PathRecord<'a>),
    Paths(Vec<PathRecord<'a>>),
}

/// One walker's part of a walk, as `[row, column]` pairs from 1.
struct PathRecord<'a> {
    walk: &'a Walk,
    walker: usize,
    start: Cell,
    columns: u32,
}

impl Serialize for PathRecord<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let own = self.walk.steps().filter(|&(walker, _)| walker == self.walker);
        let cells = [self.start].into_iter().chain(own.map(|(_, cell)| cell));
        serializer.collect_seq(cells.map(|Cell(at)| [at / self.columns + 1, at % self.columns + 1]))
    }
}

impl<'a> Record<'a> {
    pub(crate) fn new(
        origin: &'a Origin,
        strategy: Strategy,
        answer: &'a Answer,
        time: Duration,
    ) -> Self {
        let (status, gave_up) = match &answer.verdict {
            Verdict::Found { .. } => ("found", None),
            Verdict::NoPath => ("no-path", None),
            Verdict::GaveUp { reason, lower_bound, best_known } => {
                let best_known = best_known.as_ref().map(|route| BestKnownRecord {
                    cost: route.cost,
                    optimal: false,
                    steps: StepsRecord::new(route),
                });
                let (reason, lower_bound) = (reason_name(*reason), *lower_bound);
                ("gave-up", Some(GaveUpRecord { reason, lower_bound, best_known }))
            }
        };
        Self {
            file: &origin.file,
            case: origin.case,
            status,
            cost: answer.route().map(|route| route.cost),
            optimal: matches!(answer.verdict, Verdict::Found { optimal: true, .. }),
            algo: name(&strategy.algorithm),
            heuristic: strategy.algorithm.is_informed().then(|| name(&strategy.heuristic)),
            weight: strategy.weight,
            space: answer.searched,
            expanded: answer.stats.expanded,
            generated: answer.stats.generated,
            peak_frontier: answer.stats.peak_frontier,
            peak_bytes: answer.stats.peak_bytes,
            seconds: time.as_secs_f64(),
            gave_up,
            steps: answer.route().and_then(StepsRecord::new),
        }
    }
}

impl<'a> StepsRecord<'a> {
    fn new(route: &'a Route) -> Option<Self> {
        Some(match route.steps.as_ref()? {
            Steps::Moves { names, .. } => Self::Moves(names),
            &Steps::Walk { columns, ref starts, ref walk } => {
                let path = |(walker, &start)| PathRecord { walk, walker, start, columns };
                let mut paths: Vec<_> = starts.iter().enumerate().map(path).collect();
                if paths.len() == 1 { Self::Path(paths.remove(0)) } else { Self::Paths(paths) }
            }
        })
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
