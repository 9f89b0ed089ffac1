//! All the shortest paths, as the graph that they make.

use std::{error, fmt, iter, ops::Range};

use super::edges::{Gatherer, Incoming};
use crate::{
    Cost, Goal, Halt, Heuristic, Meter, Observer, Path, PathCost, Query, Reason, Scratch, Search,
    StateSpace, Verdict,
    algorithm::{Advanced, Algorithm, BestFirst, Work, order::AStar},
    store::{Id, NO_ID},
};

/// A* that goes on past its first goal, until nothing is left that could tie with it.
struct Thorough<P: StateSpace, G, H, M> {
    search: BestFirst<P, G, H, M, AStar>,
    goals: Vec<Id>,
}

impl<P: StateSpace, G: Goal<P::State>, H: Heuristic<P>, M: Scratch<P>> Algorithm
    for Thorough<P, G, H, M>
{
    type State = P::State;
    type Cost = PathCost<P>;

    fn advance(
        &mut self,
        until: u64,
        work: &mut Work,
        observer: &mut impl Observer<P::State, PathCost<P>>,
    ) -> Advanced<Self> {
        let Self { search, goals } = self;
        while let Some(id) = search.peek(work)? {
            let least = goals.first().map(|&goal| search.frontier.cost(goal));
            if least.is_some_and(|least| search.lower_bound.exceeds(least)) {
                break;
            }
            if search.goal.is_goal(search.frontier.state(id)) {
                work.meter.reserve(goals, 1)?;
                goals.push(id);
                search.pass();
            } else if work.stats.expanded < until {
                search.expand(id, work, observer)?;
            } else {
                return Ok(None);
            }
        }
        match goals.first() {
            Some(&goal) => Ok(Some(search.solution(goal))),
            None => Ok(search.exhausted().map(|()| Some(Verdict::NoPath))?),
        }
    }

    fn lower_bound(&self) -> PathCost<P> {
        self.search.lower_bound
    }

    fn closest(&self) -> Option<Path<P::State>> {
        None
    }

    fn inherited_bytes(&self) -> usize {
        self.search.inherited_bytes()
    }
}

impl<P: StateSpace, G: Goal<P::State>, H: Heuristic<P>, M: Scratch<P>> Query<P, G, H, M> {
    /// Finds every shortest path, by A* if there is a heuristic and by Dijkstra if not.
    ///
    /// A path is a sequence of states, so parallel moves make no second one, and it ends at its
    /// first goal. Float costs tie only where their sums are exactly equal.
    ///
    /// ```
    /// use search_core::Query;
    ///
    /// let blocks = Query::unweighted((0, 0), |&(x, y): &(u8, u8)| [(x + 1, y), (x, y + 1)]);
    /// let paths = blocks.goal(|&corner| corner == (20, 20)).all_shortest_paths()?;
    /// assert_eq!((paths.cost(), paths.count()), (Some(40), Ok(137_846_528_820)));
    /// assert!(paths.iter().take(3).all(|path| path.len() == 41));
    /// # Ok::<(), search_core::Halt>(())
    /// ```
    ///
    /// # Errors
    /// If the search reaches a limit, or meets a negative or NaN cost.
    pub fn all_shortest_paths(self) -> Result<ShortestPaths<P::State, PathCost<P>>, Halt> {
        let Self { problem, goal, heuristic, scratch, limits } = self;
        let search = BestFirst::new(problem, goal, heuristic, scratch, AStar).unbatched();
        let mut search = Search::new(Thorough { search, goals: Vec::new() }, limits);
        if let Verdict::GaveUp(gave_up) = search.run()?.verdict {
            return Err(gave_up.reason.into());
        }
        let (Thorough { search: explored, goals }, meter) =
            (&mut search.algorithm, &mut search.work.meter);
        let (frontier, nodes) = (&explored.frontier, explored.frontier.nodes());
        goals.sort_unstable();
        goals.dedup();

        let mut tight = Gatherer::new(meter);
        for (from, node) in (0..).zip(nodes) {
            if !goals.is_empty() && node.is_closed() && goals.binary_search(&from).is_err() {
                explored.edges(from, |_, to, step| {
                    if node.cost.checked_add(step) == Some(frontier.cost(to)) {
                        tight.add(from, to, ());
                    }
                })?;
            }
        }
        let tight = tight.finish(nodes.len())?;
        // Rounding can let in a goal that is a hair dearer than the best.
        let costs = goals.iter().map(|&goal| frontier.cost(goal));
        let cost = costs.reduce(|least, cost| if cost < least { cost } else { least });
        goals.retain(|&goal| Some(frontier.cost(goal)) == cost);

        let mut paths =
            ShortestPaths { cost, goals: goals.len(), stops: Vec::new(), links: Vec::new() };
        let describe = |id: Id| (frontier.state(id).clone(), nodes[id as usize].parent().is_none());
        paths.trace(goals, &tight, nodes.len(), describe, meter)?;
        Ok(paths)
    }
}

/// A state on some shortest path.
#[derive(Clone, Debug)]
struct Stop<S> {
    state: S,
    is_start: bool,
    /// Where in the links the stops just before it are.
    before: Range<usize>,
}

/// Every shortest path of a query. [`Query::all_shortest_paths`] makes it.
#[derive(Clone, Debug)]
pub struct ShortestPaths<S, C> {
    cost: Option<C>,
    /// The first of `stops` are goals, and this is their number.
    goals: usize,
    stops: Vec<Stop<S>>,
    links: Vec<Id>,
}

impl<S: Clone, C: Cost> ShortestPaths<S, C> {
    /// Adds the states from which `tight` edges lead to the goals, which `ids` holds at first.
    fn trace(
        &mut self,
        ids: &mut Vec<Id>,
        tight: &Incoming<()>,
        states: usize,
        describe: impl Fn(Id) -> (S, bool),
        meter: &mut Meter,
    ) -> Result<(), Reason> {
        let mut stop_of = Vec::new();
        meter.reserve(&mut stop_of, states)?;
        stop_of.resize(states, NO_ID);
        (0..).zip(&*ids).for_each(|(stop, &id)| stop_of[id as usize] = stop);
        while let Some(&id) = ids.get(self.stops.len()) {
            let first = self.links.len();
            for (from, ()) in tight.of(id) {
                let stop = &mut stop_of[from as usize];
                if *stop == NO_ID {
                    *stop = ids.len() as Id;
                    meter.reserve(ids, 1)?;
                    ids.push(from);
                }
                if self.links[first..].last() != Some(stop) {
                    meter.reserve(&mut self.links, 1)?;
                    self.links.push(*stop);
                }
            }
            let (state, is_start) = describe(id);
            meter.reserve(&mut self.stops, 1)?;
            self.stops.push(Stop { state, is_start, before: first..self.links.len() });
        }
        Ok(())
    }

    fn before(&self, stop: usize) -> impl Iterator<Item = usize> + use<'_, S, C> {
        self.links[self.stops[stop].before.clone()].iter().map(|&link| link as usize)
    }

    /// What each path costs, or `None` if there is no path.
    pub fn cost(&self) -> Option<C> {
        self.cost
    }

    /// Each state that is on some shortest path, once.
    pub fn states(&self) -> impl ExactSizeIterator<Item = &S> {
        self.stops.iter().map(|stop| &stop.state)
    }

    /// The number of paths, in time that follows the number of their states.
    ///
    /// # Errors
    /// If they are endless, or more than a `u128` holds.
    pub fn count(&self) -> Result<u128, Uncountable> {
        // A stop's ways to a goal are known once those of all that follow it are.
        let mut unknown = vec![0_u32; self.stops.len()];
        self.links.iter().for_each(|&stop| unknown[stop as usize] += 1);
        let mut ways = vec![Some(0_u128); self.stops.len()];
        ways[..self.goals].fill(Some(1));
        let sum = |a: Option<u128>, b: Option<u128>| a?.checked_add(b?);
        let mut known: Vec<_> = (0..self.goals).collect();
        while let Some(stop) = known.pop() {
            for earlier in self.before(stop) {
                ways[earlier] = sum(ways[earlier], ways[stop]);
                unknown[earlier] -= 1;
                known.extend((unknown[earlier] == 0).then_some(earlier));
            }
        }
        if unknown.iter().any(|&count| count > 0) {
            return Err(Uncountable::ZeroCostCycle);
        }
        let from_starts = ways.into_iter().zip(&self.stops).filter(|(_, stop)| stop.is_start);
        from_starts.map(|(ways, _)| ways).fold(Some(0), sum).ok_or(Uncountable::TooMany)
    }

    /// The paths, one at a time. None visits a state twice, so they end even with a free cycle.
    pub fn iter(&self) -> impl Iterator<Item = Path<S>> {
        let mut goals = 0..self.goals;
        let mut walked = vec![false; self.stops.len()];
        // From a goal backward: each stop, with the stops before it that are yet to be tried.
        let mut trail: Vec<(usize, _)> = Vec::new();
        iter::from_fn(move || {
            loop {
                let next = match trail.last_mut() {
                    Some((_, untried)) => Iterator::find(untried, |&stop: &usize| !walked[stop]),
                    None => goals.next(),
                };
                let Some(stop) = next else {
                    walked[trail.pop()?.0] = false;
                    continue;
                };
                walked[stop] = true;
                trail.push((stop, self.before(stop)));
                if self.stops[stop].is_start {
                    let states =
                        trail.iter().rev().map(|&(stop, _)| self.stops[stop].state.clone());
                    return Some(Path(states.collect()));
                }
            }
        })
    }
}

/// Why shortest paths have no count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Uncountable {
    /// They can go round a cycle that costs nothing, any number of times.
    ZeroCostCycle,
    /// There are 2¹²⁸ or more.
    TooMany,
}

impl fmt::Display for Uncountable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::ZeroCostCycle => "a shortest path can go round a cycle that costs nothing",
            Self::TooMany => "there are more shortest paths than 128 bits can count",
        })
    }
}

impl error::Error for Uncountable {}
