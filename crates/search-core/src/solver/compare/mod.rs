//! Timing several methods on one case, and checking their answers against each other.

mod summary;
mod table;

use web_time::{Duration, Instant};

use super::{Answer, Method, Number, Numeric, Plan, SolveError, Strategy, StrategyCost};
use crate::{Goal, Heuristic, Limits, Query, Reason, Scratch, StateSpace, Verdict};

pub use summary::{Summary, Total};

/// Unless the number of runs is set, a method runs until it has had this time or this many runs.
const ENOUGH: (Duration, usize) = (Duration::from_millis(100), 25);
/// What a time of zero counts as in a ratio.
const TICK: Duration = Duration::from_nanos(1);
/// The relative error that adding up real costs in another order can make.
const ROUNDING: f64 = 1e-6;

/// Compares Dijkstra, A\*, IDA\*, greedy search, DFS and, if the step costs allow it, BFS or 0-1 BFS,
/// with the defaults of [`Compare`].
///
/// ```
/// use search_core::{Query, solver::compare};
///
/// let steps = |&n: &u32| [n + 1, n * 2].into_iter().filter(|&next| next <= 100);
/// let comparison = compare(|| Query::unweighted(1, steps).goal(|&n| n == 100))?;
/// assert_eq!(comparison.disagreement(), None);
/// println!("{comparison}");
/// # Ok::<(), search_core::solver::SolveError>(())
/// ```
///
/// # Errors
/// If a search meets a negative or NaN cost.
pub fn compare<P, G, H, M>(
    mut query: impl FnMut() -> Query<P, G, H, M>,
) -> Result<Comparison, SolveError>
where
    P: StateSpace<Cost: StrategyCost<Total: Numeric>>,
    G: Goal<P::State>,
    H: Heuristic<P>,
    M: Scratch<P>,
{
    use Strategy::{AStar, Dfs, Dijkstra, Greedy, IdaStar};
    let specialised = P::Cost::SPECIALISED.first().copied();
    let strategies = specialised.into_iter().chain([Dijkstra, AStar, IdaStar, Greedy, Dfs]);
    Compare::new(strategies).run(|mut plan| plan.solve(query()))
}

/// The settings of a comparison. Every method gets the same limits, and one thread.
///
/// ```
/// use search_core::Query;
/// use search_core::solver::{Compare, Strategy};
///
/// let query = || Query::weighted(0, |&n: &u32| [(n + 1, 2), (n + 3, 5)]).goal(|&n| n == 9);
/// let compare = Compare::new([Strategy::Dijkstra, Strategy::AStar]).runs(3);
/// let comparison = compare.run(|mut plan| plan.solve(query()))?;
/// assert!(comparison.rows.iter().all(|row| row.times.len() == 3));
/// # Ok::<(), search_core::solver::SolveError>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Compare {
    methods: Vec<Method>,
    limits: Limits,
    timeout: Duration,
    runs: Option<usize>,
}

impl Compare {
    /// How long each run may take, unless [`timeout`](Self::timeout) says otherwise.
    pub const TIMEOUT: Duration = Duration::from_secs(2);

    /// A comparison of `methods`, which may be plain [`Strategy`]s.
    pub fn new(methods: impl IntoIterator<Item: Into<Method>>) -> Self {
        let methods = methods.into_iter().map(Into::into).collect();
        Self { methods, limits: Limits::default(), timeout: Self::TIMEOUT, runs: None }
    }

    /// Gives each run these limits on expansions and memory, and this cancel flag.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Gives each run this long.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// Times each method this often. The default is as often as fits in 0.1 s, up to 25 times.
    pub fn runs(self, runs: usize) -> Self {
        Self { runs: Some(runs), ..self }
    }

    /// Times `solve` under a plan for each method. Once cancelled, it starts no further method.
    ///
    /// # Errors
    /// Those of `solve`.
    pub fn run<R, C: Numeric, E>(
        &self,
        mut solve: impl FnMut(Plan) -> Result<Answer<R, C>, E>,
    ) -> Result<Comparison, E> {
        let mut once = |method| {
            let mut plan = Plan::from(method).limits(self.limits.clone().timeout(self.timeout));
            (plan.keep_path, plan.from_scratch) = (false, true);
            let started = Instant::now();
            let answer = solve(plan)?;
            Ok((started.elapsed(), answer.map_route(drop).map_cost(C::to_number)))
        };
        let mut rows = Vec::new();
        for &method in &self.methods {
            if self.limits.check() == Err(Reason::Cancelled) {
                break;
            }
            let (time, answer) = once(method)?;
            let mut times = vec![time];
            while answer.gave_up().is_none() && self.wants_more(&times) {
                let (time, again) = once(method)?;
                if again.gave_up().is_some() {
                    break;
                }
                times.push(time);
            }
            times.sort_unstable();
            rows.push(Row { method, answer, times });
        }
        Ok(Comparison { rows })
    }

    fn wants_more(&self, times: &[Duration]) -> bool {
        match self.runs {
            Some(runs) => times.len() < runs,
            None => times.len() < ENOUGH.1 && times.iter().sum::<Duration>() < ENOUGH.0,
        }
    }
}

/// How one method did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Row {
    /// The method.
    pub method: Method,
    /// The answer of its first run.
    pub answer: Answer<(), Number>,
    /// The time of each run, with set-up, shortest first. There is at least one.
    pub times: Vec<Duration>,
}

impl Row {
    /// The median time.
    pub fn median(&self) -> Duration {
        self.times[self.times.len() / 2]
    }

    /// Half the interquartile range of its times, over their median. One run has none.
    pub fn spread(&self) -> Option<f64> {
        let (count, quarter) = (self.times.len(), self.times.len() / 4);
        let range = self.times[count - 1 - quarter] - self.times[quarter];
        (count > 1).then(|| range.div_duration_f64(2 * self.median().max(TICK)))
    }

    /// The interval in which its answer puts the optimal cost.
    fn claim(&self) -> [f64; 2] {
        match &self.answer.verdict {
            Verdict::Found(found) if found.optimal => [found.cost.into(); 2],
            Verdict::Found(found) => [0.0, found.cost.into()],
            Verdict::NoPath => [f64::INFINITY; 2],
            Verdict::GaveUp(gave_up) => [
                gave_up.lower_bound.into(),
                gave_up.best_known.as_ref().map_or(f64::INFINITY, |best| best.cost.into()),
            ],
        }
    }
}

/// How each method did on one case. It prints as a table.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Comparison {
    /// One for each method, in order.
    pub rows: Vec<Row>,
}

impl Comparison {
    /// The time of `row` over that of the fastest, unless it gave up.
    pub fn ratio(&self, row: &Row) -> Option<f64> {
        self.over_fastest(row).filter(|_| row.answer.gave_up().is_none())
    }

    fn over_fastest(&self, row: &Row) -> Option<f64> {
        let finished = self.rows.iter().filter(|row| row.answer.gave_up().is_none());
        Some(row.median().div_duration_f64(finished.map(Row::median).min()?.max(TICK)))
    }

    /// For an inexact solution, cost / optimal cost − 1, if another row proves the optimal cost.
    pub fn excess(&self, row: &Row) -> Option<f64> {
        let cost = f64::from(row.answer.verdict.solution().filter(|found| !found.optimal)?.cost);
        let mut solutions = self.rows.iter().filter_map(|row| row.answer.verdict.solution());
        let optimal = f64::from(solutions.find(|found| found.optimal)?.cost);
        Some(if cost > optimal { cost / optimal - 1.0 } else { 0.0 })
    }

    /// Describes two answers that cannot both be true: exact costs that differ, or a lower bound
    /// above a cost. The usual cause is a heuristic that is not admissible.
    pub fn disagreement(&self) -> Option<String> {
        let is_real = |row: &Row| matches!(row.answer.cost(), Some(Number::Real(_)));
        let slack = if self.rows.iter().any(is_real) { 1.0 + ROUNDING } else { 1.0 };
        let mut pairs = self.rows.iter().flat_map(|a| self.rows.iter().map(move |b| [a, b]));
        let says = |row: &Row| format!("{} says \"{}\"", row.method, row.answer.verdict);
        let clash = pairs.find(|[a, b]| a.claim()[0] > b.claim()[1] * slack)?;
        Some(clash.map(says).join(", but "))
    }
}
