//! All the shortest paths, as the graph that they make.

use std::{error, fmt, iter, ops::Range};

use super::edges::{EdgeList, Incoming};
use crate::{
    Cost, Goal, Halt, Heuristic, Meter, Observer, Path, PathCost, Query, Reason, Scratch, Search,
    StateSpace, Verdict,
    algorithm::{Advanced, Algorithm, BestFirst, Work, order::AStar},
    store::{Id, NO_ID},
};

/// A* that goes on past its first goal, until nothing is left that could tie with it.
struct AllGoals<P: StateSpace, G, H, M> {
    search: BestFirst<P, G, H, M, AStar>,
    goals: Vec<Id>,
    /// The number of states on the path to the first goal, which bounds the rounding of a sum.
    terms: usize,
}

impl<P: StateSpace, G: Goal<P::State>, H: Heuristic<P>, M: Scratch<P>> Algorithm
    for AllGoals<P, G, H, M>
{
    type State = P::State;
    type Cost = PathCost<P>;

    fn advance(
        &mut self,
        until: u64,
        work: &mut Work,
        observer: &mut impl Observer<P::State, PathCost<P>>,
    ) -> Advanced<Self> {
        let Self { search, goals, terms } = self;
        while let Some(id) = search.peek(work)? {
            let least = goals.first().map(|&goal| search.graph.g(goal));
            let bound = search.lower_bound;
            if least.is_some_and(|least| bound.exceeds(least) && !bound.ties_with(least, *terms)) {
                break;
            }
            if search.goal.is_goal(search.graph.state(id)) {
                work.meter.reserve(goals, 1)?;
                if goals.is_empty() {
                    *terms = search.graph.path_to(id).len();
                }
                goals.push(id);
                search.skip();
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
    /// first goal. Float sums tie if they differ by no more than rounding can explain: the path's
    /// length times the type's epsilon, relative to the sum. On long paths prefer `f64` to `f32`.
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
        self.missing_goal().map_or(Ok(()), Err)?;
        let Self { problem, goal, heuristic, scratch, limits } = self;
        let search = BestFirst::new(problem, goal, heuristic, scratch, AStar).unbatched();
        let mut search = Search::new(AllGoals { search, goals: Vec::new(), terms: 0 }, limits);
        if let Verdict::GaveUp(gave_up) = search.run()?.verdict {
            return Err(gave_up.reason.into());
        }
        let (AllGoals { search: explored, goals, terms }, meter) =
            (&mut search.algorithm, &mut search.work.meter);
        let (graph, nodes) = (&explored.graph, explored.graph.nodes());
        goals.sort_unstable();
        goals.dedup();

        let mut tight = EdgeList::new(meter);
        for (from, node) in (0..).zip(nodes) {
            if !goals.is_empty() && node.is_closed() && goals.binary_search(&from).is_err() {
                explored.edges(from, |_, to, step| {
                    if node.g.checked_add(step).is_some_and(|g| g.ties_with(graph.g(to), *terms)) {
                        tight.add(from, to, ());
                    }
                })?;
            }
        }
        let tight = tight.finish(nodes.len())?;
        let costs = goals.iter().map(|&goal| graph.g(goal));
        let cost = costs.reduce(|least, cost| if cost < least { cost } else { least });
        goals.retain(|&goal| cost.is_some_and(|cost| graph.g(goal).ties_with(cost, *terms)));

        let mut paths =
            ShortestPaths { cost, goals: goals.len(), vertices: Vec::new(), links: Vec::new() };
        let describe = |id: Id| (graph.state(id).clone(), nodes[id as usize].parent().is_none());
        paths.trace(goals, &tight, nodes.len(), describe, meter)?;
        Ok(paths)
    }
}

/// A state on some shortest path.
#[derive(Clone, Debug)]
struct Vertex<S> {
    state: S,
    is_start: bool,
    /// Where in the links the vertices just before it are.
    before: Range<usize>,
}

/// Every shortest path of a query. [`Query::all_shortest_paths`] makes it.
#[derive(Clone, Debug)]
pub struct ShortestPaths<S, C> {
    cost: Option<C>,
    /// The first of `vertices` are goals, and this is their number.
    goals: usize,
    vertices: Vec<Vertex<S>>,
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
        let mut vertex_of = Vec::new();
        meter.reserve(&mut vertex_of, states)?;
        vertex_of.resize(states, NO_ID);
        (0..).zip(&*ids).for_each(|(vertex, &id)| vertex_of[id as usize] = vertex);
        while let Some(&id) = ids.get(self.vertices.len()) {
            let first = self.links.len();
            for (from, ()) in tight.of(id) {
                let vertex = &mut vertex_of[from as usize];
                if *vertex == NO_ID {
                    *vertex = ids.len() as Id;
                    meter.reserve(ids, 1)?;
                    ids.push(from);
                }
                if self.links[first..].last() != Some(vertex) {
                    meter.reserve(&mut self.links, 1)?;
                    self.links.push(*vertex);
                }
            }
            let (state, is_start) = describe(id);
            meter.reserve(&mut self.vertices, 1)?;
            self.vertices.push(Vertex { state, is_start, before: first..self.links.len() });
        }
        Ok(())
    }

    fn before(&self, vertex: usize) -> impl Iterator<Item = usize> + use<'_, S, C> {
        self.links[self.vertices[vertex].before.clone()].iter().map(|&link| link as usize)
    }

    /// What each path costs, or `None` if there is no path.
    pub fn cost(&self) -> Option<C> {
        self.cost
    }

    /// Each state that is on some shortest path, once.
    pub fn states(&self) -> impl ExactSizeIterator<Item = &S> {
        self.vertices.iter().map(|vertex| &vertex.state)
    }

    /// The number of paths, in time that follows the number of their states.
    ///
    /// # Errors
    /// If they are endless, or more than a `u128` holds.
    pub fn count(&self) -> Result<u128, Uncountable> {
        // A vertex's ways to a goal are known once those of all that follow it are.
        let mut unknown = vec![0_u32; self.vertices.len()];
        self.links.iter().for_each(|&vertex| unknown[vertex as usize] += 1);
        let mut ways = vec![Some(0_u128); self.vertices.len()];
        ways[..self.goals].fill(Some(1));
        let sum = |a: Option<u128>, b: Option<u128>| a?.checked_add(b?);
        let mut known: Vec<_> = (0..self.goals).collect();
        while let Some(vertex) = known.pop() {
            for earlier in self.before(vertex) {
                ways[earlier] = sum(ways[earlier], ways[vertex]);
                unknown[earlier] -= 1;
                known.extend((unknown[earlier] == 0).then_some(earlier));
            }
        }
        if unknown.iter().any(|&count| count > 0) {
            return Err(Uncountable::ZeroCostCycle);
        }
        let from_starts =
            ways.into_iter().zip(&self.vertices).filter(|(_, vertex)| vertex.is_start);
        from_starts.map(|(ways, _)| ways).fold(Some(0), sum).ok_or(Uncountable::TooMany)
    }

    /// The paths, one at a time. None visits a state twice, so they end even with a free cycle.
    pub fn iter(&self) -> impl Iterator<Item = Path<S>> {
        let mut goals = 0..self.goals;
        let mut walked = vec![false; self.vertices.len()];
        // From a goal backward: each vertex, with the vertices before it that are yet to be tried.
        let mut stack: Vec<(usize, _)> = Vec::new();
        iter::from_fn(move || {
            loop {
                let next = match stack.last_mut() {
                    Some((_, untried)) => {
                        Iterator::find(untried, |&vertex: &usize| !walked[vertex])
                    }
                    None => goals.next(),
                };
                let Some(vertex) = next else {
                    walked[stack.pop()?.0] = false;
                    continue;
                };
                walked[vertex] = true;
                stack.push((vertex, self.before(vertex)));
                if self.vertices[vertex].is_start {
                    let states =
                        stack.iter().rev().map(|&(vertex, _)| self.vertices[vertex].state.clone());
                    return Some(Path(states.collect()));
                }
            }
        })
    }
}

impl<'a, S: Clone, C: Cost> IntoIterator for &'a ShortestPaths<S, C> {
    type Item = Path<S>;
    type IntoIter = Box<dyn Iterator<Item = Path<S>> + 'a>;

    fn into_iter(self) -> Self::IntoIter {
        Box::new(self.iter())
    }
}

/// Why paths have no count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Uncountable {
    /// They can go round a cycle that costs nothing, any number of times.
    ZeroCostCycle,
    /// There are 2¹²⁸ or more.
    TooMany,
    /// A path to a goal can go round a cycle any number of times.
    Cycle,
    /// Counting reached a limit, or met an invalid cost.
    Halted(Halt),
}

impl fmt::Display for Uncountable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::ZeroCostCycle => "a shortest path can go round a cycle that costs nothing",
            Self::Cycle => "a path to a goal can go round a cycle",
            Self::Halted(halt) => return halt.fmt(f),
            Self::TooMany => "there are more paths than 128 bits can count",
        })
    }
}

impl error::Error for Uncountable {}

impl From<Reason> for Uncountable {
    fn from(reason: Reason) -> Self {
        Self::Halted(reason.into())
    }
}
