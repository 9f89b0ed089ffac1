//! A search, one expansion at a time.
//!
//! A traced search is paused after each expansion and then asked about it. The loops have no code
//! for tracing, so it costs other searches nothing.

use super::{Number, Numeric, Strategy, View};
use crate::{BoxedSearch, Cost, InvalidCost, Outcome};

/// One expansion, in the puzzle's terms. See [`Plan::on_trace`](super::Plan::on_trace).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Expansion {
    /// The name of the space that is being searched.
    pub space: &'static str,
    /// The state, if the solver's [`View`] describes it.
    pub state: Option<String>,
    /// The cost of the path to it.
    pub g: Number,
    /// The heuristic's estimate, if the search has one.
    pub h: Option<Number>,
    /// g + h, with h weighted under weighted A*. It is h under greedy search, and g without an h.
    pub f: Number,
    /// The entries on the open list afterwards. A state that was reached again more cheaply may
    /// still have its older entry.
    pub open: usize,
    /// Whether the move to it cost nothing. IDA* and bidirectional search do not tell.
    pub is_free_move: bool,
}

/// A view that keeps the costs as they are: the name of a space, and how to write its states.
///
/// ```
/// use search_core::Query;
/// use search_core::solver::{Expansion, Named, Plan};
///
/// let mut lines = Vec::new();
/// let mut print = |now: &Expansion| lines.push(format!("{:?} f={}", now.state, now.f));
/// let mut plan = Plan::default();
/// plan.on_trace = Some(&mut print);
/// let query = Query::unweighted(0, |&n: &u32| [n + 1]).goal(|&n| n == 2).heuristic(|&n| 2 - n);
/// plan.solve_as(query, &Named("numbers", |n: &u32| n.to_string()))?;
/// assert_eq!(lines, [r#"Some("0") f=2"#, r#"Some("1") f=2"#]);
/// # Ok::<(), search_core::solver::SolveError>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Named<F>(pub &'static str, pub F);

impl<S, C: Numeric, F: Fn(&S) -> String> View<S, C> for Named<F> {
    type Cost = C;

    fn space(&self) -> &'static str {
        self.0
    }

    fn cost(&self, cost: C) -> C {
        cost
    }

    fn describe(&self, state: &S) -> Option<String> {
        Some(self.1(state))
    }
}

/// Runs `search` to its end, and hands each expansion to `emit`.
pub(super) fn run<S: Clone, C: Cost, T: Numeric>(
    search: &mut BoxedSearch<S, C>,
    strategy: Option<Strategy>,
    view: &dyn View<S, C, Cost = T>,
    emit: &mut dyn FnMut(&Expansion),
) -> Result<Outcome<S, C>, InvalidCost> {
    let number = |cost| view.cost(cost).to_number();
    loop {
        let mut expanded = None;
        let mut keep = |state: &S, g| expanded = Some((state.clone(), g));
        let outcome = search.advance_observed(1, &mut keep)?;
        if let Some((state, g)) = expanded {
            let found = search.algorithm.inspect(&state);
            let (g, h) = (number(g), found.h.map(number));
            emit(&Expansion {
                space: view.space(),
                state: view.describe(&state),
                g,
                h,
                f: h.map_or(g, |h| f(g, h, strategy)),
                open: found.open,
                is_free_move: found.is_free_move,
            });
        }
        if let Some(outcome) = outcome {
            return Ok(outcome);
        }
    }
}

fn f(g: Number, h: Number, strategy: Option<Strategy>) -> Number {
    match (g, h, strategy.and_then(Strategy::weight)) {
        _ if strategy == Some(Strategy::Greedy) => h,
        (Number::Integer(g), Number::Integer(h), None) => Number::Integer(g.saturating_add(h)),
        (.., weight) => Number::Real(f64::from(g) + weight.unwrap_or(1.0) * f64::from(h)),
    }
}
