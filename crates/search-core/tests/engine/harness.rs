//! One way to run any algorithm on any store, so that each test covers them all.

use search_core::{
    Dense, Heuristic, InvalidCost, Limits, Query, Reason, Scratch, Search, Searcher, Stats,
    StepCost, Unit, Verdict, ZeroOne, algorithm::Algorithm,
};

use crate::graph::{Fare, Graph, Name, Total};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Algo {
    /// BFS for unit steps, and 0-1 BFS for steps of zero or one.
    Special,
    Dijkstra,
    AStar,
    IdaStar,
    Bidirectional,
    WeightedAStar,
    Greedy,
    Dfs,
}

impl Algo {
    pub(crate) const ALL: [Self; 8] = [
        Self::Special,
        Self::Dijkstra,
        Self::AStar,
        Self::IdaStar,
        Self::Bidirectional,
        Self::WeightedAStar,
        Self::Greedy,
        Self::Dfs,
    ];

    pub(crate) fn is_exact(self) -> bool {
        !matches!(self, Self::WeightedAStar | Self::Greedy | Self::Dfs)
    }
}

/// The cost of a step, with the algorithm that only it allows.
pub(crate) trait Step: StepCost<Total: Total> + std::fmt::Debug + 'static {
    const HAS_SPECIAL: bool = false;
    /// Stores know nothing of costs, so most costs spare the compiler the second one.
    const TRIES_DENSE: bool = false;

    fn step(number: u64) -> Self;

    fn special<'a, S: Name, M: Scratch<&'a Graph<Self, S>> + 'a>(
        _query: Query<&'a Graph<Self, S>, impl FnMut(&S) -> bool + 'a, Estimates<'a>, M>,
    ) -> Box<dyn Run + 'a> {
        unreachable!("this cost has no algorithm of its own")
    }
}

macro_rules! steps {
    ($($cost:ty)*) => {$(
        impl Step for $cost {
            fn step(number: u64) -> Self {
                Total::of(number)
            }
        }
    )*};
}
steps!(u8 i64 f64 Fare);

impl Step for u32 {
    const TRIES_DENSE: bool = true;

    fn step(number: u64) -> Self {
        Total::of(number)
    }
}

impl Step for Unit {
    const TRIES_DENSE: bool = true;
    const HAS_SPECIAL: bool = true;

    fn step(_number: u64) -> Self {
        Self
    }

    fn special<'a, S: Name, M: Scratch<&'a Graph<Self, S>> + 'a>(
        query: Query<&'a Graph<Self, S>, impl FnMut(&S) -> bool + 'a, Estimates<'a>, M>,
    ) -> Box<dyn Run + 'a> {
        Box::new(query.bfs())
    }
}

impl Step for ZeroOne {
    const HAS_SPECIAL: bool = true;

    fn step(number: u64) -> Self {
        if number == 0 { Self::Zero } else { Self::One }
    }

    fn special<'a, S: Name, M: Scratch<&'a Graph<Self, S>> + 'a>(
        query: Query<&'a Graph<Self, S>, impl FnMut(&S) -> bool + 'a, Estimates<'a>, M>,
    ) -> Box<dyn Run + 'a> {
        Box::new(query.zero_one_bfs())
    }
}

/// An estimate for each node, where `None` is a dead end.
pub(crate) struct Estimates<'a>(pub(crate) &'a [Option<u64>]);

impl<C: Step, S: Name> Heuristic<&Graph<C, S>> for Estimates<'_> {
    fn estimate(&mut self, state: &S) -> Option<C::Total> {
        self.0[state.node()].map(Total::of)
    }
}

/// A verdict in plain numbers.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum End {
    Found { cost: u64, optimal: bool, path: Option<Vec<usize>> },
    NoPath,
    GaveUp { reason: Reason, lower_bound: u64, closest: Option<Vec<usize>> },
    Invalid(InvalidCost),
}

impl End {
    pub(crate) fn cost(&self) -> Option<u64> {
        if let Self::Found { cost, .. } = self { Some(*cost) } else { None }
    }

    pub(crate) fn reason(&self) -> Option<Reason> {
        if let Self::GaveUp { reason, .. } = self { Some(*reason) } else { None }
    }
}

/// The nodes that a search expanded, with their costs.
pub(crate) type Log = Vec<(usize, u64)>;

/// A search of any type.
pub(crate) trait Run {
    fn slice(&mut self, expansions: u64, log: &mut Log) -> Option<End>;
    fn limit(&mut self, limits: Limits);
    fn stats(&self) -> Stats;
    fn lower_bound(&self) -> u64;

    fn finish(&mut self, log: &mut Log) -> End {
        self.slice(u64::MAX, log).expect("an endless slice ends the search")
    }

    fn end(&mut self) -> End {
        self.finish(&mut Log::new())
    }
}

impl<A: Algorithm<State: Name, Cost: Total>> Run for Search<A> {
    fn slice(&mut self, expansions: u64, log: &mut Log) -> Option<End> {
        let mut observer =
            |state: &A::State, cost: A::Cost| log.push((state.node(), cost.number()));
        let nodes = |path: search_core::Path<A::State>| path.iter().map(Name::node).collect();
        Some(
            match self.advance_observed(expansions, &mut observer).transpose()?.map(|o| o.verdict) {
                Ok(Verdict::Found(found)) => End::Found {
                    cost: found.cost.number(),
                    optimal: found.optimal,
                    path: found.path.map(nodes),
                },
                Ok(Verdict::NoPath) => End::NoPath,
                Ok(Verdict::GaveUp(gave_up)) => End::GaveUp {
                    reason: gave_up.reason,
                    lower_bound: gave_up.lower_bound.number(),
                    closest: gave_up.closest.map(nodes),
                },
                Err(invalid) => End::Invalid(invalid),
            },
        )
    }

    fn limit(&mut self, limits: Limits) {
        self.set_limits(limits);
    }

    fn stats(&self) -> Stats {
        self.progress().stats
    }

    fn lower_bound(&self) -> u64 {
        self.progress().lower_bound.number()
    }
}

/// A graph and a question about it.
#[derive(Debug)]
pub(crate) struct Case<C, S = usize> {
    pub(crate) graph: Graph<C, S>,
    pub(crate) reversed: Graph<C, S>,
    pub(crate) starts: Vec<usize>,
    pub(crate) goals: Vec<usize>,
    pub(crate) estimates: Vec<Option<u64>>,
    pub(crate) max_cost: Option<u64>,
    pub(crate) keep_path: bool,
}

type DenseSearcher<S, C> = Searcher<S, C, Dense<S, fn(&S) -> usize>>;

/// The searchers that a case runs in.
pub(crate) struct Tables<S, C> {
    hashed: Searcher<S, C>,
    dense: DenseSearcher<S, C>,
}

impl<S: Name, C: Total> Tables<S, C> {
    pub(crate) fn new(nodes: usize) -> Self {
        // A wide range of numbers makes a large graph's dense store take batches too.
        let index: fn(&S) -> usize = |state| state.node() * 16;
        Self { hashed: Searcher::new(), dense: Searcher::dense(nodes * 16, index) }
    }
}

/// An algorithm, and whether its store is the dense one.
pub(crate) type Way = (Algo, bool);

impl<C: Step, S: Name> Case<C, S> {
    /// From the first node to the last, with no estimates.
    pub(crate) fn new(graph: Graph<C, S>) -> Self {
        let (reversed, nodes) = (graph.reversed(), graph.edges.len());
        let (starts, goals, estimates) = (vec![0], vec![nodes - 1], vec![Some(0); nodes]);
        Self { graph, reversed, starts, goals, estimates, max_cost: None, keep_path: true }
    }

    /// Every way to search this case, but for IDA* on a graph that is too large for it.
    pub(crate) fn ways(&self) -> Vec<Way> {
        let fits = |&(algo, dense): &Way| match algo {
            _ if dense && !C::TRIES_DENSE => false,
            Algo::Special => C::HAS_SPECIAL,
            Algo::IdaStar => !dense && self.graph.edges.len() <= 10,
            _ => true,
        };
        Algo::ALL.into_iter().flat_map(|algo| [(algo, false), (algo, true)]).filter(fits).collect()
    }

    pub(crate) fn tables(&self) -> Tables<S, C::Total> {
        Tables::new(self.graph.edges.len())
    }

    /// The true answer.
    pub(crate) fn shortest(&self) -> Option<u64> {
        let distances = self.graph.bellman_ford(&self.starts);
        self.goals.iter().filter_map(|&goal| distances[goal]).min()
    }

    pub(crate) fn solve(&self, way: Way) -> End {
        self.search(way, &mut self.tables()).end()
    }

    pub(crate) fn search<'a>(
        &'a self,
        (algo, dense): Way,
        tables: &'a mut Tables<S, C::Total>,
    ) -> Box<dyn Run + 'a> {
        if C::TRIES_DENSE && dense {
            return self.search_in(algo, &mut tables.dense);
        }
        self.search_in(algo, &mut tables.hashed)
    }

    fn search_in<'a>(
        &'a self,
        algo: Algo,
        searcher: impl Scratch<&'a Graph<C, S>> + 'a,
    ) -> Box<dyn Run + 'a> {
        let states = |nodes: &'a [usize]| nodes.iter().map(|&node| S::of(node));
        let mut query = Query::from_starts(&self.graph, states(&self.starts))
            .using(searcher)
            .keep_path(self.keep_path);
        if let Some(max) = self.max_cost {
            query = query.max_cost(Total::of(max));
        }
        if algo == Algo::Bidirectional {
            let backward = Query::from_starts(&self.reversed, states(&self.goals));
            return Box::new(query.bidirectional(backward));
        }
        let is_goal = |state: &S| self.goals.contains(&state.node());
        let query = query.goal(is_goal).guided_by(Estimates(&self.estimates));
        match algo {
            Algo::Special => C::special(query),
            Algo::Dijkstra | Algo::Bidirectional => Box::new(query.dijkstra()),
            Algo::AStar => Box::new(query.astar()),
            Algo::IdaStar => Box::new(query.idastar()),
            Algo::WeightedAStar => Box::new(query.weighted_astar(2.0)),
            Algo::Greedy => Box::new(query.greedy()),
            Algo::Dfs => Box::new(query.dfs()),
        }
    }

    /// Panics unless all that `end` claims is true, where the answer is `shortest`.
    pub(crate) fn check(&self, way: Way, end: &End, shortest: Option<u64>) {
        let walk = |path: &Option<Vec<usize>>| {
            let path = path.as_ref()?;
            assert!(self.keep_path && self.starts.contains(&path[0]), "{way:?}: {end:?}");
            Some((*path.last()?, self.graph.cost_of(path)))
        };
        match end {
            End::Found { cost, optimal, path } => {
                assert_eq!(*optimal, way.0.is_exact(), "{way:?}");
                assert!(self.max_cost.is_none_or(|max| *cost <= max), "{way:?}: {end:?}");
                let shortest = shortest.expect("there is a path");
                assert!(*cost == shortest || !optimal && *cost > shortest, "{way:?}: {end:?}");
                assert_eq!(path.is_some(), self.keep_path, "{way:?}");
                if let Some((last, walked)) = walk(path) {
                    assert!(self.goals.contains(&last), "{way:?}: {end:?}");
                    assert_eq!(walked, *cost, "{way:?}");
                }
            }
            End::NoPath => assert_eq!(shortest, None, "{way:?}"),
            End::GaveUp { lower_bound, closest, .. } => {
                assert!(shortest.is_none_or(|least| *lower_bound <= least), "{way:?}: {end:?}");
                walk(closest);
            }
            End::Invalid(invalid) => panic!("{way:?}: {invalid}"),
        }
    }
}
