//! The names of the ways to search, and which of them a puzzle offers.

use std::fmt;

use clap::ValueEnum;

use crate::args::StrategyArgs;
use crate::failure::Failure;
use crate::puzzle::Puzzle;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum Algorithm {
    /// Breadth-first search
    Bfs,
    /// 0-1 BFS, in which picking up a key is a move of cost 0
    ZeroOneBfs,
    /// Dijkstra's algorithm
    Dijkstra,
    /// A*
    Astar,
    /// Iterative-deepening A*
    Idastar,
    /// From the start and the goal at once
    Bidirectional,
    /// Depth-first search; the result need not be shortest
    Dfs,
    /// Greedy best-first search; the result need not be shortest
    Greedy,
}

impl Algorithm {
    /// Whether a heuristic guides it.
    pub(crate) fn is_informed(self) -> bool {
        matches!(self, Self::Astar | Self::Idastar | Self::Greedy)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub(crate) enum Heuristic {
    /// The strongest exact bound that the puzzle has, with all its shortcuts
    #[default]
    Best,
    /// The distance as if nothing were in the way
    Manhattan,
    /// Zero everywhere
    None,
}

/// One way to search that a puzzle offers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Strategy {
    pub(crate) algorithm: Algorithm,
    /// It matters only if the algorithm is informed.
    pub(crate) heuristic: Heuristic,
    /// Above 1, and only with [`Algorithm::Astar`].
    pub(crate) weight: Option<f64>,
}

impl Strategy {
    /// What the options ask of `puzzle`, if it offers that.
    pub(crate) fn choose(args: StrategyArgs, puzzle: &Puzzle) -> Result<Self, Failure> {
        let StrategyArgs { algo, guide } = args;
        let heuristic = guide.heuristic.unwrap_or_default();
        let fastest = puzzle.algorithms[0];
        let needs_astar =
            guide.weight.is_some() || heuristic != Heuristic::Best && !fastest.is_informed();
        let algorithm = algo.unwrap_or(if needs_astar { Algorithm::Astar } else { fastest });

        offered("--algo", algorithm, puzzle.algorithms, puzzle)?;
        if algorithm.is_informed() {
            offered("--heuristic", heuristic, puzzle.heuristics, puzzle)?;
        }
        if guide.weight.is_some() && algorithm != Algorithm::Astar {
            return Err(Failure::usage(format!("--weight is for astar, not {}", name(&algorithm))));
        }
        Ok(Self { algorithm, heuristic, weight: guide.weight.filter(|&weight| weight > 1.0) })
    }

    /// Whether what it finds is sure to be shortest.
    pub(crate) fn is_exact(self) -> bool {
        self.weight.is_none() && !matches!(self.algorithm, Algorithm::Dfs | Algorithm::Greedy)
    }
}

impl fmt::Display for Strategy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&name(&self.algorithm))?;
        match self.weight {
            Some(weight @ 1e6..) => write!(f, " ({}, weight {weight:e})", name(&self.heuristic)),
            Some(weight) => write!(f, " ({}, weight {weight})", name(&self.heuristic)),
            None if self.algorithm.is_informed() => write!(f, " ({})", name(&self.heuristic)),
            None => Ok(()),
        }
    }
}

/// What a value is called on the command line.
pub(crate) fn name(value: &impl ValueEnum) -> String {
    value.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}

fn offered<T>(option: &str, wanted: T, offers: &[T], puzzle: &Puzzle) -> Result<(), Failure>
where
    T: ValueEnum + PartialEq,
{
    if offers.contains(&wanted) {
        return Ok(());
    }
    let (wanted, offers) = (name(&wanted), offers.iter().map(name).collect::<Vec<_>>().join(", "));
    let format = puzzle.format;
    Err(Failure::usage(format!("{option} {wanted} does not fit {format}; these do: {offers}")))
}
