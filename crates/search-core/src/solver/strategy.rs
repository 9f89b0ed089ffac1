//! An algorithm chosen at run time. This is the one list of them.

use std::{error, fmt, str::FromStr};

use super::Unfit;
use crate::{
    Blind, BoxedSearch, Goal, Heuristic, InvalidCost, NoGoal, Outcome, PathCost, Query, Scalable,
    Scratch, StateSpace, StepCost, Unit, ZeroOne,
};

/// One of the engine's algorithms. The method of [`Query`] with the same name describes each.
///
/// It parses from and prints as its name on the command line. Weighted A* is `astar:WEIGHT`, and a
/// beam of another width than the default is `beam:WIDTH`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Strategy {
    /// Breadth-first search.
    Bfs,
    /// 0-1 BFS.
    ZeroOneBfs,
    /// Dijkstra's algorithm.
    Dijkstra,
    /// A*.
    AStar,
    /// Iterative-deepening A*.
    IdaStar,
    /// Bidirectional Dijkstra.
    Bidirectional,
    /// A* with f = g + weight × h, where the weight is finite and at least 1.
    WeightedAStar(f64),
    /// Anytime search: weighted A* with falling weights, in turns with A*.
    Anytime,
    /// Beam search of this width. The name `beam` alone means 1,000.
    Beam(usize),
    /// Greedy best-first search.
    Greedy,
    /// Depth-first search.
    Dfs,
}

impl Strategy {
    /// The width of `beam`.
    const BEAM_WIDTH: usize = 1000;

    /// Every strategy that has a name of its own.
    pub const ALL: &[Self] = &[
        Self::Bfs,
        Self::ZeroOneBfs,
        Self::Dijkstra,
        Self::AStar,
        Self::IdaStar,
        Self::Bidirectional,
        Self::Anytime,
        Self::Beam(Self::BEAM_WIDTH),
        Self::Greedy,
        Self::Dfs,
    ];

    /// Weighted A*, or plain A* for a weight of 1. `None` unless `weight` is finite and at least 1.
    pub fn weighted(weight: f64) -> Option<Self> {
        let strategy = if weight == 1.0 { Self::AStar } else { Self::WeightedAStar(weight) };
        (1.0..f64::INFINITY).contains(&weight).then_some(strategy)
    }

    /// The weight of weighted A*.
    pub fn weight(self) -> Option<f64> {
        if let Self::WeightedAStar(weight) = self { Some(weight) } else { None }
    }

    /// The width of beam search.
    pub fn width(self) -> Option<usize> {
        if let Self::Beam(width) = self { Some(width) } else { None }
    }

    /// The strategy that this is a variant of: A* for weighted A*, anytime and beam search.
    pub fn family(self) -> Self {
        match self {
            Self::WeightedAStar(_) | Self::Anytime | Self::Beam(_) => Self::AStar,
            other => other,
        }
    }

    /// Its name, without a weight or a width.
    pub fn name(self) -> &'static str {
        self.words().0
    }

    /// A line about it, for a help text.
    pub fn description(self) -> &'static str {
        self.words().1
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Bfs => ("bfs", "Breadth-first search"),
            Self::ZeroOneBfs => ("zero-one-bfs", "0-1 BFS. In a maze, picking up a key costs 0"),
            Self::Dijkstra => ("dijkstra", "Dijkstra's algorithm"),
            Self::AStar | Self::WeightedAStar(_) => ("astar", "A*"),
            Self::IdaStar => ("idastar", "Iterative-deepening A*"),
            Self::Bidirectional => ("bidirectional", "From the start and the goal at once"),
            Self::Anytime => {
                ("anytime", "A first solution soon, then cheaper ones up to the shortest")
            }
            Self::Beam(_) => ("beam", "Beam search of width 1000, or beam:WIDTH; not exact"),
            Self::Greedy => ("greedy", "Greedy best-first search; not exact"),
            Self::Dfs => ("dfs", "Depth-first search; not exact"),
        }
    }

    /// Whether it uses a heuristic.
    pub fn is_informed(self) -> bool {
        matches!(self.family(), Self::AStar | Self::IdaStar | Self::Greedy)
    }

    /// Whether a path that it finds is a shortest one, given an admissible heuristic.
    pub fn is_exact(self) -> bool {
        !matches!(self, Self::WeightedAStar(_) | Self::Beam(_) | Self::Greedy | Self::Dfs)
    }
}

impl fmt::Display for Strategy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::WeightedAStar(weight) => f.pad(&format!("astar:{weight}")),
            Self::Beam(width) if width != Self::BEAM_WIDTH => f.pad(&format!("beam:{width}")),
            _ => f.pad(self.name()),
        }
    }
}

impl FromStr for Strategy {
    type Err = UnknownStrategy;

    fn from_str(text: &str) -> Result<Self, UnknownStrategy> {
        let strategy = match text.split_once(':') {
            Some(("astar", weight)) => weight.parse().ok().and_then(Self::weighted),
            Some(("beam", width)) => width.parse().ok().filter(|&width| width > 0).map(Self::Beam),
            _ => Self::ALL.iter().copied().find(|strategy| strategy.name() == text),
        };
        strategy.ok_or_else(|| UnknownStrategy(text.to_owned()))
    }
}

/// A text that names no [`Strategy`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownStrategy(String);

impl fmt::Display for UnknownStrategy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = Vec::from_iter(Strategy::ALL.iter().map(|strategy| strategy.name())).join(", ");
        write!(f, "{:?} is no strategy; these are: {names}, astar:WEIGHT and beam:WIDTH", self.0)
    }
}

impl error::Error for UnknownStrategy {}

type Chosen<'a, P> = Result<BoxedSearch<'a, <P as StateSpace>::State, PathCost<P>>, Unfit>;

/// The step costs for which a strategy can be chosen at run time: [`Unit`], [`ZeroOne`] and every
/// [`Scalable`] cost.
pub trait StrategyCost: StepCost<Total: Scalable> {
    /// The strategies that only this kind of step allows. The first is the fastest blind one.
    #[doc(hidden)]
    const SPECIALISED: &[Strategy] = &[];

    /// The search that `SPECIALISED` names.
    #[doc(hidden)]
    fn specialised<'a, P, G, H, M>(query: Query<P, G, H, M>) -> Chosen<'a, P>
    where
        P: StateSpace<Cost = Self> + 'a,
        G: Goal<P::State> + 'a,
        H: Heuristic<P> + 'a,
        M: Scratch<P> + 'a,
    {
        Ok(query.dijkstra().boxed())
    }

    /// Shows `visit` each state that `query` reaches, with its distance, by the fastest blind search.
    #[doc(hidden)]
    fn visit_all<P: StateSpace<Cost = Self>, M: Scratch<P>>(
        query: Query<P, NoGoal, Blind, M>,
        visit: &mut impl FnMut(&P::State, Self::Total),
    ) -> Result<Outcome<P::State, Self::Total>, InvalidCost> {
        query.dijkstra().run_observed(visit)
    }
}

impl<C: Scalable> StrategyCost for C {}

impl StrategyCost for Unit {
    // With no free step, 0-1 BFS is BFS.
    const SPECIALISED: &[Strategy] = &[Strategy::Bfs, Strategy::ZeroOneBfs];

    fn specialised<'a, P, G, H, M>(query: Query<P, G, H, M>) -> Chosen<'a, P>
    where
        P: StateSpace<Cost = Self> + 'a,
        G: Goal<P::State> + 'a,
        H: Heuristic<P> + 'a,
        M: Scratch<P> + 'a,
    {
        Ok(query.bfs().boxed())
    }

    fn visit_all<P: StateSpace<Cost = Self>, M: Scratch<P>>(
        query: Query<P, NoGoal, Blind, M>,
        visit: &mut impl FnMut(&P::State, u32),
    ) -> Result<Outcome<P::State, u32>, InvalidCost> {
        query.bfs().run_observed(visit)
    }
}

impl StrategyCost for ZeroOne {
    const SPECIALISED: &[Strategy] = &[Strategy::ZeroOneBfs];

    fn specialised<'a, P, G, H, M>(query: Query<P, G, H, M>) -> Chosen<'a, P>
    where
        P: StateSpace<Cost = Self> + 'a,
        G: Goal<P::State> + 'a,
        H: Heuristic<P> + 'a,
        M: Scratch<P> + 'a,
    {
        Ok(query.zero_one_bfs().boxed())
    }
}

/// Algorithms chosen at run time.
///
/// Each call compiles every loop that it can choose, so a solver that needs only some of them
/// builds sooner with the narrower calls.
impl<'a, P, G, H, M> Query<P, G, H, M>
where
    P: StateSpace<Cost: StrategyCost> + 'a,
    G: Goal<P::State> + 'a,
    H: Heuristic<P> + 'a,
    M: Scratch<P> + 'a,
{
    /// The search by `strategy`.
    ///
    /// ```
    /// use search_core::Query;
    ///
    /// for name in ["bfs", "dijkstra", "astar:1.5"] {
    ///     let query = Query::unweighted(1, |&n: &u32| [n + 1, n * 2]).goal(|&n| n == 100);
    ///     assert_eq!(query.search(name.parse()?)?.run()?.cost(), Some(8));
    /// }
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// For BFS or 0-1 BFS if the space's step cost does not allow it, for a weight below 1, and
    /// for bidirectional search, which needs a [second query](Query::bidirectional).
    pub fn search(self, strategy: Strategy) -> Chosen<'a, P> {
        if strategy.is_informed() { self.informed(strategy) } else { self.blind(strategy) }
    }

    /// [`search`](Self::search) for the strategies that use no heuristic.
    ///
    /// # Errors
    /// The same, and for any other strategy.
    pub fn blind(self, strategy: Strategy) -> Chosen<'a, P> {
        match strategy {
            Strategy::Dijkstra => Ok(self.dijkstra().boxed()),
            Strategy::Dfs => Ok(self.dfs().boxed()),
            _ if P::Cost::SPECIALISED.contains(&strategy) => P::Cost::specialised(self),
            _ => Err(Unfit::Strategy(strategy)),
        }
    }

    /// [`search`](Self::search) for the strategies that use the heuristic.
    ///
    /// # Errors
    /// The same, and for any other strategy.
    pub fn informed(self, strategy: Strategy) -> Chosen<'a, P> {
        match strategy {
            Strategy::AStar => Ok(self.astar().boxed()),
            Strategy::IdaStar => Ok(self.idastar().boxed()),
            Strategy::Anytime => Ok(self.anytime().boxed()),
            Strategy::Beam(width) => Ok(self.beam(width).boxed()),
            Strategy::Greedy => Ok(self.greedy().boxed()),
            Strategy::WeightedAStar(weight) if Strategy::weighted(weight).is_some() => {
                Ok(self.weighted_astar(weight).boxed())
            }
            _ => Err(Unfit::Strategy(strategy)),
        }
    }
}
