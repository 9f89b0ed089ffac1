//! Answers as JSON.

use std::cell::RefCell;
use std::io::Write;
use std::time::Duration;

use search_core::Verdict;
use search_core::solver::{Answer, Method, Number};
use serde::{Serialize, Serializer};

use crate::puzzle::{Cells, Origin, Route, Steps};

/// Writes `record` as one line to memory or to [`Stdout`](super::Stdout), which never fail.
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
    algo: &'static str,
    heuristic: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    weight: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    width: Option<usize>,
    space: &'static str,
    stages: &'a [&'static str],
    expanded: u64,
    generated: u64,
    peak_frontier: usize,
    peak_bytes: usize,
    seconds: f64,
    #[serde(flatten)]
    gave_up: Option<GaveUp<'a>>,
    #[serde(flatten)]
    route: Option<RouteField<'a>>,
}

#[derive(Serialize)]
struct GaveUp<'a> {
    reason: &'static str,
    lower_bound: Cost,
    best_known: Option<BestKnown<'a>>,
}

#[derive(Serialize)]
struct BestKnown<'a> {
    cost: Cost,
    optimal: bool,
    #[serde(flatten)]
    route: Option<RouteField<'a>>,
}

impl<'a> Record<'a> {
    /// The record of `answer`, with `route` in place of its own.
    pub(crate) fn new<R>(
        (origin, method, time): (Origin, Method, Duration),
        answer: &'a Answer<R, Number>,
        route: Option<&'a dyn Route>,
    ) -> Self {
        let route = route.map(RouteField::new);
        let (status, gave_up, route) = match &answer.verdict {
            Verdict::Found(_) => ("found", None, route),
            Verdict::NoPath => ("no-path", None, None),
            Verdict::GaveUp(gave_up) => {
                let best = gave_up.best_known.as_ref();
                let gave_up = GaveUp {
                    reason: gave_up.reason.name(),
                    lower_bound: Cost(gave_up.lower_bound),
                    best_known: best.map(|best| BestKnown {
                        cost: Cost(best.cost),
                        optimal: false,
                        route,
                    }),
                };
                ("gave-up", Some(gave_up), None)
            }
        };
        Self {
            origin,
            status,
            cost: answer.cost().map(Cost),
            optimal: answer.verdict.solution().is_some_and(|found| found.optimal),
            algo: method.strategy.name(),
            heuristic: method.heuristic,
            weight: method.strategy.weight(),
            width: method.strategy.width(),
            space: answer.searched,
            stages: &answer.stages,
            expanded: answer.stats.expanded,
            generated: answer.stats.generated,
            peak_frontier: answer.stats.peak_frontier,
            peak_bytes: answer.stats.peak_bytes,
            seconds: time.as_secs_f64(),
            gave_up,
            route,
        }
    }
}

pub(crate) struct Cost(pub(crate) Number);

impl Serialize for Cost {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Number::Integer(integer) => serializer.serialize_u64(integer),
            Number::Real(real) => serializer.serialize_f64(real),
        }
    }
}

/// A route as the field `moves`, `path` or `paths`.
#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum RouteField<'a> {
    Moves(Vec<String>),
    Path(Streamed<'a>),
    Paths(Vec<Streamed<'a>>),
    #[serde(rename = "path")]
    Nodes(Vec<String>),
}

impl<'a> RouteField<'a> {
    pub(crate) fn new(route: &'a dyn Route) -> Self {
        let streamed = |cells| Streamed(RefCell::new(cells));
        match route.steps() {
            Steps::Moves(names) => Self::Moves(names),
            Steps::Nodes(ids) => Self::Nodes(ids),
            Steps::Paths(mut paths) if paths.len() == 1 => Self::Path(streamed(paths.remove(0))),
            Steps::Paths(paths) => Self::Paths(paths.into_iter().map(streamed).collect()),
        }
    }
}

/// Cells that are written once, and never held as a list.
pub(crate) struct Streamed<'a>(RefCell<Cells<'a>>);

impl Serialize for Streamed<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(&mut *self.0.borrow_mut())
    }
}
