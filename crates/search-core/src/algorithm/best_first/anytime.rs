//! Anytime search: restarting weighted A*, in turns with plain A*.
//!
//! A weighted turn runs until it finds a solution that is cheaper than the *incumbent*, the best one
//! known, and the next one has a lower weight. An A* turn raises the lower bound, for as many
//! expansions as all turns before it took. Every turn starts afresh in the same tables, and prunes
//! nodes with f ≥ the incumbent's cost. Once the weights are used up, or one finds nothing cheaper,
//! A* runs to the end. The incumbent is optimal when the lower bound reaches its cost.

use super::BestFirst;
use crate::{
    Cost, Goal, Halt, Heuristic, Meter, Observer, Path, PathCost, Query, Reason, Scalable, Scratch,
    Search, Solution, StateSpace, Verdict,
    algorithm::{
        Advanced, Algorithm, Inspection, Order, Work,
        order::{AStar, Inexact, Rule},
    },
    memory::bytes_of,
    query::Problem,
};

const WEIGHTS: &[f64] = &[5.0, 3.0, 2.0, 1.5, 1.25, 1.1];
/// The expansions of the first A* turn, which gives the first lower bound.
const FIRST_TURN: u64 = 64;

enum Turn<P: StateSpace, G, H, M> {
    /// With the count of expansions at which it ends.
    Exact(BestFirst<P, G, H, M, AStar>, u64),
    Weighted(BestFirst<P, G, H, M, Inexact<PathCost<P>>>),
}

/// Anytime search. See [`Query::anytime`].
pub struct Anytime<P: StateSpace, G, H, M> {
    /// `None` only while one turn becomes the next.
    turn: Option<Turn<P, G, H, M>>,
    starts: Vec<P::State>,
    weights: &'static [f64],
    incumbent: Option<Solution<P::State, PathCost<P>>>,
    lower_bound: PathCost<P>,
}

impl<P, G, H, M> Query<P, G, H, M>
where
    P: StateSpace,
    PathCost<P>: Scalable,
    G: Goal<P::State>,
    H: Heuristic<P>,
    M: Scratch<P>,
{
    /// Anytime search: a first path soon, cheaper ones as the limits allow, and in the end a shortest
    /// one, if the heuristic is admissible.
    ///
    /// [`Search::progress`] has both bounds at every moment, [`Search::best_known`] the path so far,
    /// and a search that gives up has it in [`GaveUp::best_known`](crate::GaveUp::best_known).
    ///
    /// ```
    /// use search_core::Query;
    ///
    /// let steps = |&(x, y): &(u32, u32)| [((x + 1, y), 2 + (x * 7 + y * 3) % 5), ((x, y + 1), 3)];
    /// let query = Query::weighted((0, 0), |at| steps(at).into_iter().filter(|((x, y), _)| *x.max(y) <= 40));
    /// let query = query.goal(|&at| at == (40, 40)).heuristic(|&(x, y)| 2 * (80 - x - y));
    /// let mut search = query.anytime();
    /// assert_eq!(search.advance(200)?, None);
    /// let so_far = search.best_known().unwrap().cost;
    /// assert!(search.progress().lower_bound < so_far);
    /// assert!(search.run()?.solution().is_some_and(|best| best.optimal && best.cost <= so_far));
    /// # Ok::<(), search_core::InvalidCost>(())
    /// ```
    pub fn anytime(self) -> Search<Anytime<P, G, H, M>> {
        self.in_turns(WEIGHTS, None)
    }

    /// A*, pruned by a solution of `cost` that is known already. That solution is the result unless
    /// there is a cheaper one. Its `path` is taken as it is given.
    ///
    /// ```
    /// # use search_core::Query;
    /// let query = || Query::unweighted(1, |&n: &u32| [n + 1, n * 2]).goal(|&n| n == 10);
    /// assert_eq!(query().improve(9, Some((1..=10).collect())).run()?.cost(), Some(4));
    /// assert!(query().improve(4, None).run()?.solution().unwrap().optimal);
    /// # Ok::<(), search_core::InvalidCost>(())
    /// ```
    pub fn improve(
        self,
        cost: PathCost<P>,
        path: Option<Vec<P::State>>,
    ) -> Search<Anytime<P, G, H, M>> {
        let known = Solution { cost, optimal: false, path: path.map(Path) };
        let known = self.problem.allows(cost).then_some(known);
        self.in_turns(&[], known)
    }

    fn in_turns(
        self,
        weights: &'static [f64],
        incumbent: Option<Solution<P::State, PathCost<P>>>,
    ) -> Search<Anytime<P, G, H, M>> {
        let mistake = self.missing_goal();
        let Self { mut problem, goal, heuristic, scratch, limits } = self;
        let starts = problem.starts.clone();
        problem.max_cost = incumbent.as_ref().map(|known| below(known.cost)).or(problem.max_cost);
        let end = if weights.is_empty() { u64::MAX } else { FIRST_TURN };
        let turn = Some(Turn::Exact(BestFirst::new(problem, goal, heuristic, scratch, AStar), end));
        Search::new(Anytime { turn, starts, weights, incumbent, lower_bound: Cost::ZERO }, limits)
            .failing(mistake)
    }
}

/// The greatest cost below `cost`, or `cost` itself if the type cannot tell.
fn below<C: Cost>(cost: C) -> C {
    cost.to_integer().and_then(|integer| C::from_integer(integer.checked_sub(1)?)).unwrap_or(cost)
}

impl<P, G, H, M> Anytime<P, G, H, M>
where
    P: StateSpace,
    PathCost<P>: Scalable,
    G: Goal<P::State>,
    H: Heuristic<P>,
    M: Scratch<P>,
{
    fn next_turn(&mut self, Work { stats, meter, .. }: &mut Work) {
        self.turn = self.turn.take().map(|turn| match turn {
            Turn::Exact(search, _) => {
                let order = Inexact(Rule::Weighted(self.weights[0], Scalable::plus_scaled));
                self.weights = &self.weights[1..];
                Turn::Weighted(self.restart(search, order, meter))
            }
            Turn::Weighted(search) => {
                let end = if self.weights.is_empty() { u64::MAX } else { 2 * stats.expanded };
                Turn::Exact(self.restart(search, AStar, meter), end)
            }
        });
    }

    fn restart<O: Order<PathCost<P>>, N: Order<PathCost<P>>>(
        &self,
        old: BestFirst<P, G, H, M, O>,
        order: N,
        meter: &mut Meter,
    ) -> BestFirst<P, G, H, M, N> {
        let BestFirst { problem, goal, graph, pending, ties, .. } = old;
        meter.release(
            pending.bytes()
                + bytes_of(&ties)
                + problem.heap_bytes(graph.nodes().iter().map(|node| &node.state)),
        );
        let max_cost = self.incumbent.as_ref().map(|best| below(best.cost)).or(problem.max_cost);
        let problem = Problem { starts: self.starts.clone(), max_cost, ..problem };
        let mut new = BestFirst::new(problem, goal, graph.heuristic, graph.scratch, order);
        new.graph.prunes_by_f = true;
        meter.adopt(new.pending.bytes());
        new
    }
}

impl<P, G, H, M> Algorithm for Anytime<P, G, H, M>
where
    P: StateSpace,
    PathCost<P>: Scalable,
    G: Goal<P::State>,
    H: Heuristic<P>,
    M: Scratch<P>,
{
    type State = P::State;
    type Cost = PathCost<P>;

    fn advance(
        &mut self,
        until: u64,
        work: &mut Work,
        observer: &mut impl Observer<P::State, PathCost<P>>,
    ) -> Advanced<Self> {
        loop {
            if let Some(best) = self.incumbent.as_ref().filter(|best| best.cost <= self.lower_bound)
            {
                return Ok(Some(Verdict::Found(Solution { optimal: true, ..best.clone() })));
            }
            match self.turn.as_mut().expect("there is a turn between two calls") {
                Turn::Exact(search, end) => {
                    let result = search.advance(until.min(*end), work, observer);
                    if search.lower_bound > self.lower_bound {
                        self.lower_bound = search.lower_bound;
                    }
                    let is_exhausted = matches!(
                        result,
                        Ok(Some(Verdict::NoPath))
                            | Err(Halt::GaveUp(Reason::Cost | Reason::CostOverflow))
                    );
                    match &self.incumbent {
                        Some(best) if is_exhausted || best.cost <= self.lower_bound => {
                            self.lower_bound = best.cost;
                        }
                        _ if matches!(result, Ok(None)) && work.stats.expanded >= *end => {
                            self.next_turn(work);
                        }
                        _ => return result,
                    }
                }
                Turn::Weighted(search) => {
                    match search.advance(until, work, observer) {
                        Ok(Some(Verdict::Found(found))) => self.incumbent = Some(found),
                        Ok(Some(_)) | Err(Halt::GaveUp(Reason::Cost | Reason::CostOverflow)) => {
                            self.weights = &[];
                        }
                        unfinished => return unfinished,
                    }
                    self.next_turn(work);
                }
            }
        }
    }

    fn lower_bound(&self) -> PathCost<P> {
        self.lower_bound
    }

    fn best_known(&self) -> Option<&Solution<P::State, PathCost<P>>> {
        self.incumbent.as_ref()
    }

    fn closest(&self) -> Option<Path<P::State>> {
        match self.turn.as_ref()? {
            Turn::Exact(search, _) => search.closest(),
            Turn::Weighted(search) => search.closest(),
        }
    }

    fn inspect(&mut self, state: &P::State) -> Inspection<PathCost<P>> {
        match &mut self.turn {
            Some(Turn::Exact(search, _)) => search.inspect(state),
            Some(Turn::Weighted(search)) => search.inspect(state),
            None => Inspection::blind(0),
        }
    }

    fn inherited_bytes(&self) -> usize {
        match &self.turn {
            Some(Turn::Exact(search, _)) => search.inherited_bytes(),
            _ => 0,
        }
    }
}
