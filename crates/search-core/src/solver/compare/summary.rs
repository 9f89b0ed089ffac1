//! Comparisons of many cases as one table.

use std::{fmt, time::Duration};

use super::table::Table;
use super::{Comparison, Row};
use crate::solver::Method;
use crate::solver::units::{grouped, time};

const HEADS: [&str; 8] =
    ["strategy", "solved", "expanded", "time", "spread", "ratio", "worst ratio", "worst excess"];

/// How each method did over many cases. It prints as a table, and its size does not grow with them.
///
/// Means are geometric, so that each case weighs the same however hard it is. A run that gave up is
/// not solved, and counts with the work that it had done. Its method's means and ratios are then
/// lower bounds, which the table marks with `>`.
///
/// ```
/// use search_core::Query;
/// use search_core::solver::{Compare, Strategy, Summary};
///
/// let compare = Compare::new([Strategy::Bfs, Strategy::Dijkstra]).runs(1);
/// let mut summary = Summary::default();
/// for target in [10, 100, 1000] {
///     let query = || Query::unweighted(1, |&n: &u32| [n + 1, n * 2]).goal(move |&n| n == target);
///     summary.add(&compare.run(|mut plan| plan.solve(query()))?);
/// }
/// assert!(summary.totals().iter().all(|total| total.solved == 3));
/// println!("{summary}");
/// # Ok::<(), search_core::solver::SolveError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Summary {
    totals: Vec<Total>,
}

/// How one method did over many cases.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Total {
    /// The method.
    pub method: Method,
    /// The cases that it ran on.
    pub cases: u64,
    /// Those in which it found a solution, or proved that there is none.
    pub solved: u64,
    /// The most that its time was over the fastest answer's to the same case.
    pub worst_ratio: Option<f64>,
    /// The greatest [`Comparison::excess`].
    pub worst_excess: Option<f64>,
    log_seconds: Mean,
    log_expanded: Mean,
    log_ratio: Mean,
    log_spread: Mean,
}

impl Total {
    /// The geometric mean of its median times.
    pub fn time(&self) -> Duration {
        Duration::from_secs_f64(self.log_seconds.get().map_or(0.0, f64::exp))
    }

    /// The geometric mean of its expansions, in which none count as one.
    pub fn expanded(&self) -> f64 {
        self.log_expanded.get().map_or(0.0, f64::exp)
    }

    /// The geometric mean of its time over the fastest answer's, in the cases that got an answer.
    pub fn ratio(&self) -> Option<f64> {
        self.log_ratio.get().map(f64::exp)
    }

    /// The geometric mean of [`Row::spread`], which counts as at least 0.1%.
    pub fn spread(&self) -> Option<f64> {
        self.log_spread.get().map(f64::exp)
    }

    fn add(&mut self, row: &Row, comparison: &Comparison) {
        self.cases += 1;
        self.solved += u64::from(row.answer.gave_up().is_none());
        self.log_seconds.add(Some(row.median().as_secs_f64().max(1e-9).ln()));
        self.log_expanded.add(Some((row.answer.stats.expanded.max(1) as f64).ln()));
        self.log_spread.add(row.spread().map(|spread| spread.max(1e-3).ln()));
        // A method that gave up early was not faster than one that answered.
        let ratio = comparison.over_fastest(row).map(|ratio| ratio.max(1.0));
        self.log_ratio.add(ratio.map(f64::ln));
        let worse = |old: Option<f64>, new| old.into_iter().chain(new).reduce(f64::max);
        self.worst_ratio = worse(self.worst_ratio, ratio);
        self.worst_excess = worse(self.worst_excess, comparison.excess(row));
    }

    fn cells(&self) -> [String; 8] {
        let bound = if self.solved < self.cases { ">" } else { "" };
        let or_dash = |text: Option<String>| text.unwrap_or_else(|| "-".to_owned());
        let ratio = |ratio: Option<f64>| or_dash(ratio.map(|ratio| format!("{bound}{ratio:.1}x")));
        [
            self.method.to_string(),
            format!("{}/{}", self.solved, self.cases),
            format!("{bound}{}", grouped(self.expanded().round() as u64)),
            format!("{bound}{}", time(self.time())),
            or_dash(self.spread().map(|spread| format!("±{:.1}%", 100.0 * spread))),
            ratio(self.ratio()),
            ratio(self.worst_ratio),
            or_dash(self.worst_excess.map(|excess| format!("+{:.1}%", 100.0 * excess))),
        ]
    }
}

impl Summary {
    /// Adds one case.
    pub fn add(&mut self, comparison: &Comparison) {
        for row in &comparison.rows {
            let known = self.totals.iter().position(|total| total.method == row.method);
            let index = known.unwrap_or(self.totals.len());
            self.totals.extend(known.is_none().then(|| Total {
                method: row.method,
                cases: 0,
                solved: 0,
                worst_ratio: None,
                worst_excess: None,
                log_seconds: Mean::default(),
                log_expanded: Mean::default(),
                log_ratio: Mean::default(),
                log_spread: Mean::default(),
            }));
            self.totals[index].add(row, comparison);
        }
    }

    /// One for each method, in the order of their first case.
    pub fn totals(&self) -> &[Total] {
        &self.totals
    }

    /// The table in Markdown.
    pub fn markdown(&self) -> String {
        format!("{}\n{}", self.table().markdown(), self.notes())
    }

    fn table(&self) -> Table<8> {
        Table::new(HEADS, 1, self.totals.iter().map(Total::cells))
    }

    fn notes(&self) -> String {
        let mut notes =
            "Means are geometric. A ratio is to the fastest time on the same case.\n".to_owned();
        if self.totals.iter().any(|total| total.solved < total.cases) {
            notes += "A run that gave up counts with the work that it had done, so > marks a lower bound.\n";
        }
        notes
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.table(), self.notes())
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Mean {
    sum: f64,
    count: u64,
}

impl Mean {
    fn add(&mut self, value: Option<f64>) {
        self.sum += value.unwrap_or(0.0);
        self.count += u64::from(value.is_some());
    }

    fn get(self) -> Option<f64> {
        (self.count > 0).then(|| self.sum / self.count as f64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::solver::{Number, Plan, Strategy};
    use crate::{Limits, Query};

    /// A row with these times in milliseconds, which gives up if it may not expand `expanded` states.
    fn row(strategy: Strategy, expanded: u64, gives_up: bool, times: &[u64]) -> Row {
        let limits = Limits::default().max_expansions(if gives_up { 1 } else { 100 });
        let query = Query::unweighted(0, |&n: &u32| [n + 1]).goal(|&n| n == 9);
        let answer = Plan::default().strategy(strategy).limits(limits).solve(query).unwrap();
        let mut answer = answer.map_route(drop).map_cost(|cost| Number::Integer(cost.into()));
        answer.stats.expanded = expanded;
        let times = times.iter().copied().map(Duration::from_millis).collect();
        Row { method: strategy.into(), answer, times }
    }

    #[test]
    fn means_are_geometric_and_giving_up_makes_them_lower_bounds() {
        use Strategy::{Bfs, Dijkstra};
        let mut summary = Summary::default();
        for rows in [
            vec![row(Bfs, 10, false, &[9, 10, 11]), row(Dijkstra, 0, false, &[20])],
            vec![row(Bfs, 1000, false, &[40]), row(Dijkstra, 400, true, &[320])],
        ] {
            summary.add(&Comparison { rows });
        }
        let text = summary.to_string();
        let lines: Vec<Vec<_>> =
            text.lines().map(|line| line.split_whitespace().collect()).collect();
        assert_eq!(lines[1].join(" "), "bfs 2/2 100 20.0 ms ±10.0% 1.0x 1.0x -");
        assert_eq!(lines[2].join(" "), "dijkstra 1/2 >20 >80.0 ms - >4.0x >8.0x -");
        assert!(text.contains("lower bound"));
    }
}
