//! Whether a player can get stuck in a level.
//!
//! 1. [`regions`] reduces the level to a small graph, and [`areas`] is the state space on it.
//! 2. The engine looks for a dead end. For a monotone level it first does so in the eager space,
//!    which is far smaller and settles the matter unless [`stranding`] is possible. The exact space
//!    settles the rest, after a [`playtest`] has tried to spare the search.
//! 3. [`retrace`] turns the path into a walk, and a binary search finds the walk's fatal move.
//! 4. [`reach`] finds what can be got to, and [`cause`] puts the softlock into words.

mod areas;
mod cause;
mod maze;
mod playtest;
mod reach;
mod regions;
mod retrace;
mod stranding;

use areas::Areas;
pub use maze::{MazeReport, check_maze};
pub(crate) use reach::Reach;
use regions::Regions;
use retrace::Trail;
use search_core::{Limits, Query, Reason, Soundness, Stats};

use crate::{Level, Place, State, Walk, narrate, paths::reason};

/// A search that only adds detail to a verdict may expand this many states, or as many as the
/// verdict took.
const DETAIL_BUDGET: u64 = 50_000;

/// A space gets this many expansions before random play is tried.
const SHORT_SEARCH: u64 = 500;
/// The eager search pauses once more after this many, to see whether play is worth trying.
const LONGER_SEARCH: u64 = 20_000;

/// A verdict, and for a softlock its walk.
type Decision = (Soundness, Option<Walk>);

/// What [`check`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// The verdict.
    pub soundness: Soundness,
    /// For a softlock or an unsolvable level, why, in a designer's words.
    pub reason: Option<String>,
    /// For a softlock, a walk before whose last move the level can be won, and after it not.
    pub walk: Option<Walk>,
    /// What can never be reached or opened, in words. `None` if finding out would take too long.
    pub unreachable: Option<Vec<String>>,
    /// The work of all searches.
    pub stats: Stats,
    /// What can be reached from the start or, after a softlock, from there.
    pub(crate) reach: Option<Reach>,
}

impl Report {
    /// Whether the player can get to `place` from the start or, for a softlock, from the end of its
    /// walk. `None` if that is not known.
    pub fn can_reach(&self, place: Place) -> Option<bool> {
        self.reach.as_ref()?.places.get(place as usize).copied()
    }
}

/// Finds out whether the goal can be reached from every state that the player can get into.
pub fn check(level: &Level, limits: &Limits) -> Report {
    let (reason, walk, unreachable, reach, stats) = Default::default();
    let mut report =
        Report { soundness: Soundness::Unsolvable, reason, walk, unreachable, stats, reach };
    let Some(start) = level.start() else {
        report.reason = Some("the start's own rule keeps the player out".to_owned());
        return report;
    };
    let result = Regions::new(level, limits).and_then(|regions| {
        let mut checker =
            Checker { level, regions: &regions, limits, stats, detail_budget: DETAIL_BUDGET };
        let result = checker.fill_in(&mut report, &start);
        report.stats = checker.stats;
        result
    });
    report.soundness = result.unwrap_or_else(Soundness::GaveUp);
    report
}

struct Checker<'a> {
    level: &'a Level,
    regions: &'a Regions,
    limits: &'a Limits,
    stats: Stats,
    detail_budget: u64,
}

impl Checker<'_> {
    fn fill_in(&mut self, report: &mut Report, start: &State) -> Result<Soundness, Reason> {
        let (soundness, walk) = self.decide(start)?;
        self.detail_budget = self.detail_budget.max(self.stats.expanded);
        report.reach = self.reach(start);
        let beyond = report.reach.as_ref().map(|reach| narrate::beyond(self.level, reach));
        report.unreachable = beyond.map(|all| all.into_iter().map(|it| it.text).collect());
        if let Some(walk) = walk {
            let (reason, reach) = self.explain_softlock(&walk);
            (report.reason, report.reach, report.walk) = (Some(reason), reach, Some(walk));
        } else if soundness == Soundness::Unsolvable {
            report.reason = Some(self.explain_unsolvable(start, report.reach.as_ref()));
        }
        Ok(soundness)
    }

    fn decide(&mut self, start: &State) -> Result<Decision, Reason> {
        if self.level.is_goal(start) {
            return Ok((Soundness::Ok, None));
        }
        let mut exact = Areas::exact(self.level, self.regions);
        if self.level.is_monotone {
            let eager = Areas::eager(self.level, self.regions);
            let mut has_probed = false;
            for budget in [Some(SHORT_SEARCH), Some(LONGER_SEARCH), None] {
                let mut decision = self.search(&eager, start, budget)?;
                // Once the eager space cannot prove the level sound, a softlock is likely.
                if decision.is_none() && eager.may_miss_states() && !has_probed {
                    (decision, has_probed) = (self.probe(&exact, start)?, true);
                }
                if let Some(decision) = decision {
                    return Ok(decision);
                }
            }
            exact = exact.poorest_first();
        }
        Ok(self.search(&exact, start, None)?.expect("a dead end of the exact space is real"))
    }

    /// A short search of the `exact` space, and then random play.
    fn probe(&mut self, exact: &Areas, start: &State) -> Result<Option<Decision>, Reason> {
        if let Some(decision) = self.search(exact, start, Some(SHORT_SEARCH))? {
            return Ok(Some(decision));
        }
        let trail = playtest::get_stuck(exact, start, &self.remaining(), &mut self.stats)?;
        trail.map_or(Ok(None), |trail| self.confirm(exact, trail, start))
    }

    /// Looks for a dead end in `areas`, perhaps within a `budget`. `None` leaves the matter open.
    fn search(
        &mut self,
        areas: &Areas,
        start: &State,
        budget: Option<u64>,
    ) -> Result<Option<Decision>, Reason> {
        let mut limits = self.remaining();
        let budget = budget.filter(|&budget| budget < limits.expansions.unwrap_or(u64::MAX));
        limits.expansions = budget.or(limits.expansions);
        let query = Query::new(areas, areas.reduce(start)).goal(Areas::is_won);
        let found = query.limits(limits).first_dead_end().map_err(reason)?;
        self.stats = self.stats.then(found.stats);
        match (found.soundness, found.walk) {
            (Soundness::Unsolvable, _) => Ok(Some((Soundness::Unsolvable, None))),
            (_, Some(path)) => {
                self.confirm(areas, path.iter().cloned().zip(path.moves(areas)).collect(), start)
            }
            (Soundness::GaveUp(Reason::Expansions), None) if budget.is_some() => Ok(None),
            (Soundness::GaveUp(reason), None) => Err(reason),
            (_, None) => Ok((!areas.may_miss_states()).then_some((Soundness::Ok, None))),
        }
    }

    /// What a `trail` into a dead end of `areas` shows, if a player can follow it into one.
    fn confirm(
        &mut self,
        areas: &Areas,
        trail: Trail,
        start: &State,
    ) -> Result<Option<Decision>, Reason> {
        if !self.can_win(start)? {
            return Ok(Some((Soundness::Unsolvable, None)));
        }
        let walk = self.cut_at_fatal_move(retrace::retrace(areas, trail, start, self.limits)?)?;
        Ok(walk.map(|walk| (Soundness::Softlock, Some(walk))))
    }

    /// `walk` up to its fatal move, if it has one. Its start must be winnable.
    fn cut_at_fatal_move(&mut self, mut walk: Walk) -> Result<Option<Walk>, Reason> {
        // A long walk's states are not kept, since each may take kilobytes.
        let level = self.level;
        let state = |index| walk.states(level).nth(index).expect("the walk can be played");
        let (mut alive, mut dead) = (0, walk.moves.len());
        if self.can_win(&state(dead))? {
            return Ok(None);
        }
        // It is usually the last move.
        let mut probe = dead - 1;
        while alive + 1 < dead {
            *(if self.can_win(&state(probe))? { &mut alive } else { &mut dead }) = probe;
            probe = alive.midpoint(dead);
        }
        walk.moves.truncate(dead);
        Ok(Some(walk))
    }

    fn can_win(&mut self, state: &State) -> Result<bool, Reason> {
        let (areas, limits) = (Areas::smallest(self.level, self.regions), self.remaining());
        reach::can_reach(&areas, state, &mut Areas::is_won, limits, &mut self.stats)
    }

    fn reach(&mut self, state: &State) -> Option<Reach> {
        let areas = Areas::smallest(self.level, self.regions).with_each_door();
        Reach::new(&areas, state, self.for_detail(), &mut self.stats).ok()
    }

    fn remaining(&self) -> Limits {
        let mut limits = self.limits.clone();
        limits.expansions = limits.expansions.map(|most| most.saturating_sub(self.stats.expanded));
        limits
    }

    fn for_detail(&self) -> Limits {
        let limits = self.remaining();
        let most = limits.expansions.unwrap_or(u64::MAX).min(self.detail_budget);
        limits.max_expansions(most)
    }
}
