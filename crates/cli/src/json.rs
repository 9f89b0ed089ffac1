//! Answers as JSON.

use std::io::Write;
use std::time::Duration;

use keyed_maze::{Cell, Walk};
use serde::{Serialize, Serializer};

use crate::answer::{Answer, Cost, Route, Steps, Verdict};
use crate::input::Origin;
use crate::report::reason_name;
use crate::strategy::{Strategy, name};

/// Writes `record` as one line to memory or to [`Stdout`](crate::output::Stdout), which never fail.
pub(crate) fn write_line<W: Write>(mut out: W, record: &impl Serialize) -> W {
    serde_json::to_writer(&mut out, record).expect("every key of a record is a string");
    _ = out.write_all(b"\n");
    out
}

/// The JSON object of one answer.
#[derive(Serialize)]
pub(crate) struct Record<'a> {
    #[serde(flatten)]
    origin: Origin,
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
        origin: Origin,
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
            origin,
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
