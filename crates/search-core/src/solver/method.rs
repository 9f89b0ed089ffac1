//! What a solver offers, and what is chosen from it.

use std::{error, fmt};

use super::Strategy;

/// One way to solve: a strategy and, if that is informed, one of the solver's heuristics.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Method {
    /// The algorithm.
    pub strategy: Strategy,
    /// The heuristic's name. `None` for a blind strategy, and where the solver names none.
    pub heuristic: Option<&'static str>,
}

impl From<Strategy> for Method {
    fn from(strategy: Strategy) -> Self {
        Self { strategy, heuristic: None }
    }
}

/// As in `bfs`, `astar (best)` or `astar (best, weight 2)`.
impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let weight = self.strategy.weight().map(|weight| match weight {
            1e6.. => format!("weight {weight:e}"),
            _ => format!("weight {weight}"),
        });
        let parameter = weight.or(self.strategy.width().map(|width| format!("width {width}")));
        let details = Vec::from_iter(self.heuristic.into_iter().chain(parameter.as_deref()));
        f.write_str(self.strategy.name())?;
        if details.is_empty() { Ok(()) } else { write!(f, " ({})", details.join(", ")) }
    }
}

/// The strategies and the heuristics that a solver offers.
#[derive(Clone, Copy, Debug)]
pub struct Methods {
    /// The first is the default, and should be the fastest exact one. A* includes its whole
    /// [family](Strategy::family), which [`Query::search`](crate::Query::search) runs.
    pub strategies: &'static [Strategy],
    /// The heuristics' names. The first is the default. `none` should be h = 0.
    pub heuristics: &'static [&'static str],
}

impl Methods {
    /// The method that a user asks for, with defaults for what is left open. Naming another
    /// heuristic than the default implies A* where the default strategy is blind.
    ///
    /// # Errors
    /// If the strategy is not offered, or the heuristic is not.
    pub fn choose(
        &self,
        strategy: Option<Strategy>,
        heuristic: Option<&str>,
    ) -> Result<Method, Unfit> {
        let default = self.heuristics.first().copied();
        let needs_heuristic = heuristic.is_some() && heuristic != default;
        let fastest = self.strategies.first().filter(|s| s.is_informed() || !needs_heuristic);
        let strategy = strategy.or(fastest.copied()).unwrap_or(Strategy::AStar);
        let is_valid = strategy.weight().is_none_or(|weight| Strategy::weighted(weight).is_some());
        if !is_valid || !self.strategies.contains(&strategy.family()) {
            return Err(Unfit::Strategy(strategy));
        }
        let heuristic = match heuristic {
            None => default,
            Some(name) => {
                let offered = self.heuristics.iter().find(|&&offered| offered == name);
                Some(*offered.ok_or_else(|| Unfit::Heuristic(name.to_owned()))?)
            }
        };
        Ok(Method { strategy, heuristic: heuristic.filter(|_| strategy.is_informed()) })
    }

    /// The methods to compare: each of `strategies`, or all if it is empty, with each of
    /// `heuristics`. If that is empty, A* gets every heuristic but `none`, and the others the
    /// default.
    ///
    /// # Errors
    /// As for [`choose`](Self::choose).
    pub fn lineup(
        &self,
        strategies: &[Strategy],
        heuristics: &[&str],
    ) -> Result<Vec<Method>, Unfit> {
        let for_astar = Vec::from_iter(self.heuristics.iter().copied().filter(|&h| h != "none"));
        let mut lineup = Vec::new();
        for &strategy in if strategies.is_empty() { self.strategies } else { strategies } {
            let names = match strategy {
                Strategy::AStar if heuristics.is_empty() => &for_astar,
                _ => heuristics,
            };
            for name in names.iter().copied().map(Some).chain(names.is_empty().then_some(None)) {
                let method = self.choose(Some(strategy), name)?;
                if !lineup.contains(&method) {
                    lineup.push(method);
                }
            }
        }
        Ok(lineup)
    }
}

/// A choice that the puzzle does not offer.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Unfit {
    /// The strategy.
    Strategy(Strategy),
    /// The heuristic of this name.
    Heuristic(String),
}

impl fmt::Display for Unfit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Strategy(strategy) => {
                write!(f, "the strategy {strategy} does not fit this puzzle")
            }
            Self::Heuristic(name) => write!(f, "this puzzle has no heuristic {name:?}"),
        }
    }
}

impl error::Error for Unfit {}
