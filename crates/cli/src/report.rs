//! Turns an answer into the line that is printed for it, and the note that goes with it.

use std::io::Write;
use std::time::Duration;

use search_core::Reason;
use serde::Serialize;

use crate::answer::{Answer, Cost, Route, Steps, Verdict};
use crate::failure::{self, Status};
use crate::input::Origin;
use crate::output;
use crate::strategy::{Strategy, name};

/// An answer that is ready to print. Making it is kept apart from printing, which goes in order.
pub(crate) struct Report {
    line: Vec<u8>,
    note: Option<String>,
    pub(crate) gave_up: Option<Reason>,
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
        Self::new(line, origin, answer)
    }

    pub(crate) fn json(
        origin: &Origin,
        strategy: Strategy,
        answer: &Answer,
        time: Duration,
    ) -> Self {
        Self::new(to_json(&Record::new(origin, strategy, answer, time)), origin, answer)
    }

    fn new(mut line: Vec<u8>, origin: &Origin, answer: &Answer) -> Self {
        line.push(b'\n');
        let gave_up = answer.gave_up();
        Self { line, note: gave_up.map(|_| format!("{origin}: {}", summary(answer))), gave_up }
    }

    pub(crate) fn print(self) {
        output::write(&self.line);
        if let Some(note) = &self.note {
            failure::raise(Status::GaveUp);
            output::note(note);
        }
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
        Verdict::GaveUp { reason, lower_bound, best_known } => {
            let best = best_known.as_ref().map(|route| {
                format!("; the best one known costs {} and is not proven shortest", route.cost)
            });
            let best = best.unwrap_or_default();
            format!("gave up, as {reason}; any solution costs at least {lower_bound}{best}")
        }
    }
}

pub(crate) fn to_json(record: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(record).expect("every key of a record is a string")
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
    Path(Vec<[u32; 2]>),
    Paths(Vec<Vec<[u32; 2]>>),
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
            Steps::Walk { columns, starts, steps } => {
                let from_one = |cell: u32| [cell / columns + 1, cell % columns + 1];
                let mut paths: Vec<_> = starts.iter().map(|&start| vec![from_one(start)]).collect();
                steps.iter().for_each(|&(walker, cell)| paths[walker].push(from_one(cell)));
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
