//! Whether a player can get stuck in a case.

use search_core::{Goal, Halt, Path, Query, Scratch, Soundness, StateSpace, Stats};

use super::Route;
use crate::failure::Failure;

/// What [`Case::check`](super::Case::check) found.
#[non_exhaustive]
pub struct Finding {
    /// The verdict.
    pub soundness: Soundness,
    /// Why a case is a softlock or unsolvable, as a phrase.
    pub reason: Option<String>,
    /// For a softlock, a walk whose last move is the fatal one. For any other verdict it is only
    /// handed back to the case, to be drawn.
    pub route: Option<Box<dyn Route>>,
    /// What the player does on that walk, as phrases.
    pub events: Vec<String>,
    /// What can never be reached or opened, if that is known.
    pub unreachable: Option<Vec<String>>,
    /// The work that it took.
    pub stats: Stats,
}

impl Finding {
    /// A verdict with no details.
    pub fn new(soundness: Soundness) -> Self {
        let (reason, route, events, unreachable, stats) = Default::default();
        Self { soundness, reason, route, events, unreachable, stats }
    }

    /// Checks any puzzle by [`Query::dead_ends`]. `route` names the walk into a softlock. The
    /// space must have every move that a player can make, even those that a solver would prune.
    ///
    /// # Errors
    /// If a step has a negative or NaN cost.
    pub fn search<P: StateSpace, R: Route>(
        query: Query<P, impl Goal<P::State>, impl Sized, impl Scratch<P>>,
        route: impl FnOnce(Path<P::State>) -> R,
    ) -> Result<Self, Failure> {
        let found = match query.dead_ends() {
            Ok(found) => found,
            Err(Halt::GaveUp(reason)) => return Ok(Self::new(Soundness::GaveUp(reason))),
            Err(invalid) => return Err(Failure::usage(invalid)),
        };
        let walk = found.walk.filter(|_| found.soundness == Soundness::Softlock);
        let route = walk.map(|walk| Box::new(route(walk)) as Box<dyn Route>);
        let events = route.as_deref().map(<dyn Route>::moves).unwrap_or_default();
        Ok(Self { route, events, stats: found.stats, ..Self::new(found.soundness) })
    }

    /// As in `softlock: ...`.
    pub(crate) fn headline(&self) -> String {
        match (self.soundness, &self.reason) {
            (Soundness::GaveUp(limit), _) => format!("gave up, as {limit}"),
            (verdict, Some(reason)) => format!("{}: {reason}", verdict.name()),
            (verdict, None) => verdict.name().to_owned(),
        }
    }
}
