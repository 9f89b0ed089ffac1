//! The k shortest loopless paths: Yen's algorithm, with Lawler's improvement.
//!
//! The paths that are yet to be found are split into classes. A class has a fixed prefix, and some
//! banned states that may not follow it. One A* search gives its best path, a *candidate*. The
//! cheapest candidate is the next result, and the rest of its class splits again: one class for each
//! place beyond the prefix at which a path can leave it.
//!
//! Each search walks its prefix from the start. The prefix's states then have the lowest g that they
//! can get, so no path returns to them, and no successor has to be tested for a loop. Once there
//! are enough candidates, the cost of the last one that is needed bounds each search.
//!
//! The states that the first search stored are searched backward once. That gives each a lower bound
//! on its distance to a goal, so the later searches go almost straight there.

use foldhash::HashMap;

use super::edges::EdgeList;
use crate::{
    Cost, Goal, Halt, Heuristic, InvalidCost, Limits, Meter, Path, PathCost, Query, Reason,
    Scratch, Searcher, Solution, StateSpace, Verdict, Weighted,
    cost::checked_step,
    store::{Id, Store},
};

/// The best path of a class.
struct Candidate<S, C> {
    cost: C,
    path: Vec<S>,
    prefix_len: usize,
    banned: Vec<S>,
}

/// The space `P`, cut down to the paths of one class.
struct Class<'a, P: StateSpace> {
    space: &'a P,
    prefix: &'a [P::State],
    /// The place of each state in a path that begins with the prefix.
    places: &'a HashMap<P::State, usize>,
    banned: &'a [P::State],
}

impl<P: StateSpace> StateSpace for Class<'_, P> {
    type State = P::State;
    type Move = P::Move;
    type Cost = P::Cost;

    #[inline]
    fn successors(&self, state: &P::State, mut emit: impl FnMut(P::Move, P::State, P::Cost)) {
        let place = self.places.get(state).filter(|&&place| place < self.prefix.len());
        self.space.successors(state, |name, next, cost| {
            let is_allowed = place.is_none_or(|place| match self.prefix.get(place + 1) {
                Some(forced) => next == *forced,
                None => !self.banned.contains(&next),
            });
            if is_allowed {
                emit(name, next, cost);
            }
        });
    }

    #[inline]
    fn heap_bytes(&self, state: &P::State) -> usize {
        self.space.heap_bytes(state)
    }
}

/// The estimates of `H` without its dominance, which would skip the longer paths that are wanted.
struct Estimates<'a, H, B>(&'a mut H, &'a B);

impl<P: StateSpace, H: Heuristic<P>> Heuristic<Class<'_, P>> for Estimates<'_, H, Bounds<P>> {
    #[inline]
    fn estimate(&mut self, state: &P::State) -> Option<PathCost<P>> {
        let (estimate, bound) = (self.0.estimate(state)?, self.1.get(state).copied());
        let bound = bound.unwrap_or(Some(Cost::ZERO))?;
        Some(if bound > estimate { bound } else { estimate })
    }
}

/// Lower bounds on the distance to a goal, where `None` is a dead end.
type Bounds<P> = HashMap<<P as StateSpace>::State, Option<PathCost<P>>>;

/// For each stored state, the least cost of reaching a goal or leaving the stored states.
fn bounds<P: StateSpace>(
    space: &P,
    goal: &mut impl Goal<P::State>,
    scratch: &impl Scratch<P>,
    meter: &mut Meter,
) -> Result<Bounds<P>, Halt> {
    let Searcher { store, nodes, .. } = scratch.searcher();
    let (outside, mut edges, mut valid) = (nodes.len() as Id, EdgeList::new(meter), Ok(()));
    for (from, node) in (0..).zip(nodes) {
        if goal.is_goal(&node.state) {
            edges.add(from, outside, Cost::ZERO);
            continue;
        }
        space.successors(&node.state, |_, next, step| match checked_step(step) {
            Ok(Some(step)) => edges.add(from, store.find(nodes, &next).unwrap_or(outside), step),
            barred => valid = valid.and(barred.map(drop)),
        });
    }
    valid?;
    let edges = edges.finish(nodes.len() + 1)?;
    let backward = Query::new(Weighted::new(|&id: &Id| edges.of(id)), outside);
    let mut backward = backward.dense(nodes.len() + 1, |&id| id as usize).dijkstra();
    if backward.solve().is_err() {
        return Ok(HashMap::default());
    }
    // A hash map may be less than half full.
    let owned: usize = nodes.iter().map(|node| space.heap_bytes(&node.state)).sum();
    meter.charge(owned + 3 * nodes.len() * size_of::<(P::State, Option<PathCost<P>>)>())?;
    Ok((0..).zip(nodes).map(|(id, node)| (node.state.clone(), backward.distance_to(&id))).collect())
}

type Solutions<P> = Vec<Solution<<P as StateSpace>::State, PathCost<P>>>;

impl<P: StateSpace, G: Goal<P::State>, H: Heuristic<P>, M: Scratch<P>> Query<P, G, H, M> {
    /// The `k` cheapest paths that visit no state twice, cheapest first, or all of them if there are
    /// fewer. This is Yen's algorithm, and a heuristic speeds it up.
    ///
    /// A path is a sequence of states, so parallel moves make no second one, and it ends at its
    /// first goal. Paths beyond [`max_cost`](Self::max_cost) are left out. In an endless space it
    /// needs that or another limit, since it may look for a path that does not exist.
    ///
    /// ```
    /// use search_core::Query;
    ///
    /// let roads = [vec![(1, 2), (2, 5)], vec![(2, 1), (3, 7)], vec![(3, 1)], vec![]];
    /// let query = Query::weighted(0, |&town: &usize| roads[town].clone()).goal(|&town| town == 3);
    /// let costs: Vec<_> = query.k_shortest_paths(5)?.iter().map(|path| path.cost).collect();
    /// assert_eq!(costs, [4, 6, 9]);
    /// # Ok::<(), search_core::Halt>(())
    /// ```
    ///
    /// # Errors
    /// If its searches together reach a limit, or one meets a negative or NaN cost.
    pub fn k_shortest_paths(self, k: usize) -> Result<Solutions<P>, Halt> {
        let Self { problem, mut goal, mut heuristic, mut scratch, mut limits } = self;
        if goal.is_absent() {
            return Err(InvalidCost::NoGoal.into());
        }
        let (mut found, mut meter, mut overflowed) = (Solutions::<P>::new(), limits.meter(), false);
        // The dearest comes first, and there are never more than the results still need.
        let mut candidates: Vec<Candidate<P::State, PathCost<P>>> = Vec::new();
        let (mut path, mut prefix_lens, mut banned) = (Vec::new(), 0..1, Vec::new());
        let mut to_goal = Bounds::<P>::default();
        while found.len() < k {
            if found.len() == 1 {
                to_goal = bounds(&problem.space, &mut goal, &scratch, &mut meter)?;
            }
            let places: HashMap<_, _> = path.iter().cloned().zip(0..).collect();
            for prefix_len in prefix_lens {
                let mut banned = std::mem::take(&mut banned);
                banned.extend(path.get(prefix_len).cloned());
                let prefix = &path[..prefix_len];
                let starts = prefix.first().map_or(&problem.starts[..], std::slice::from_ref);
                let starts =
                    starts.iter().filter(|start| prefix_len > 0 || !banned.contains(start));
                let class =
                    Class { space: &problem.space, prefix, places: &places, banned: &banned };
                let mut query = Query::from_starts(class, starts.cloned())
                    .goal(|state| goal.is_goal(state))
                    .guided_by(Estimates(&mut heuristic, &to_goal))
                    .using(scratch.searcher_mut())
                    .limits(limits.clone());
                let is_full = candidates.len() == k - found.len();
                query.problem.max_cost =
                    if is_full { Some(candidates[0].cost) } else { problem.max_cost };
                let outcome = query.astar().run()?;
                let expansions = limits.expansions.map(|most| most - outcome.stats.expanded);
                limits = Limits { expansions, ..limits };
                match outcome.verdict {
                    Verdict::Found(Solution { cost, path: Some(Path(path)), .. }) => {
                        meter.charge(size_of_val(&path[..]) + problem.heap_bytes(&path))?;
                        let place = candidates.partition_point(|other| other.cost > cost);
                        candidates.insert(place, Candidate { cost, path, prefix_len, banned });
                        if is_full {
                            let Candidate { path, .. } = candidates.remove(0);
                            meter.release(size_of_val(&path[..]) + problem.heap_bytes(&path));
                        }
                    }
                    Verdict::GaveUp(gave_up) => match gave_up.reason {
                        Reason::Cost => {}
                        Reason::CostOverflow => overflowed |= problem.max_cost.is_none(),
                        reason => return Err(reason.into()),
                    },
                    Verdict::Found(_) | Verdict::NoPath => {}
                }
            }
            let Some(best) = candidates.pop() else {
                return if overflowed { Err(Reason::CostOverflow.into()) } else { Ok(found) };
            };
            let optimal = found.first().is_none_or(|first| first.cost == best.cost);
            let kept = problem.path(|| Path(best.path.clone()));
            found.push(Solution { cost: best.cost, optimal, path: kept });
            (prefix_lens, path, banned) =
                (best.prefix_len..best.path.len(), best.path, best.banned);
        }
        Ok(found)
    }
}
