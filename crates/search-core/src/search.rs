//! The one driver of every algorithm: it hands out slices of work and watches the limits.

use std::{fmt, time::Duration};

use web_time::Instant;

use crate::{
    GaveUp, Halt, InvalidCost, Limits, Observer, Outcome, Path, Progress, Reason, Solution, Stats,
    Verdict,
    algorithm::{Advanced, Algorithm, Work},
};

/// How long a slice should take while something may interrupt the search.
const SLICE_TIME: Duration = Duration::from_millis(1);
/// A short first slice, since one expansion may take any time.
const FIRST_SLICE: u64 = 4;

type Solved<A> = Solution<<A as Algorithm>::State, <A as Algorithm>::Cost>;
type Ended<A> = Outcome<<A as Algorithm>::State, <A as Algorithm>::Cost>;

/// A search that is ready, under way or over. A [`Query`](crate::Query) makes one.
///
/// One that gave up on expansions, memory, time or its flag goes on from where it stopped once
/// it has [new limits](Self::set_limits), and ends as an unbroken search would.
#[must_use = "a search does nothing until it is run"]
pub struct Search<A> {
    pub(crate) algorithm: A,
    pub(crate) work: Work,
    limits: Limits,
    slice: u64,
    invalid: Option<InvalidCost>,
}

impl<A: Algorithm> fmt::Debug for Search<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut search = f.debug_struct("Search");
        search.field("stats", &self.stats()).field("limits", &self.limits).finish_non_exhaustive()
    }
}

impl<A: Algorithm> Search<A> {
    #[inline]
    pub(crate) fn new(algorithm: A, limits: Limits) -> Self {
        let mut work = Work { stats: Stats::default(), meter: limits.meter(), stop: 0 };
        work.meter.adopt(algorithm.inherited_bytes());
        Self { algorithm, work, limits, slice: FIRST_SLICE, invalid: None }
    }

    /// The same search, which returns `error`, if there is one, and does nothing.
    #[inline]
    pub(crate) fn failing(mut self, error: Option<InvalidCost>) -> Self {
        self.invalid = error;
        self
    }

    /// The same search with its algorithm wrapped.
    pub(crate) fn map<B>(self, wrap: impl FnOnce(A) -> B) -> Search<B> {
        let Self { algorithm, work, limits, slice, invalid } = self;
        Search { algorithm: wrap(algorithm), work, limits, slice, invalid }
    }

    /// Runs to a solution, or to `None` if it is proven that there is no path.
    ///
    /// ```
    /// use search_core::{Halt, Limits, Query, Reason};
    ///
    /// let to = |goal| Query::unweighted(0, |&n: &u32| [(n + 2) % 100]).goal(move |&n| n == goal);
    /// assert_eq!(to(10).bfs().solve()?.unwrap().cost, 5);
    /// assert_eq!(to(11).bfs().solve()?, None);
    /// let hurried = to(10).limits(Limits::default().max_expansions(3));
    /// assert_eq!(hurried.bfs().solve(), Err(Halt::GaveUp(Reason::Expansions)));
    /// # Ok::<(), Halt>(())
    /// ```
    ///
    /// # Errors
    /// If the search reaches a limit, after which it can [go on](Self::set_limits), or meets a
    /// negative or NaN cost.
    pub fn solve(&mut self) -> Result<Option<Solved<A>>, Halt> {
        Ok(self.run()?.into_result()?)
    }

    /// As [`solve`](Self::solve), but the outcome also has the work done and, if the search gave
    /// up, what it knew.
    ///
    /// ```
    /// use search_core::{Query, Verdict};
    ///
    /// let query = Query::unweighted(0, |&n: &u32| [(n + 2) % 10]).goal(|&n| n == 5);
    /// match query.bfs().run()?.verdict {
    ///     Verdict::Found(solution) => unreachable!("5 is odd, yet {} steps away", solution.cost),
    ///     Verdict::NoPath => println!("no even number is 5"),
    ///     Verdict::GaveUp(gave_up) => unreachable!("there is no limit, yet {}", gave_up.reason),
    /// }
    /// # Ok::<(), search_core::InvalidCost>(())
    /// ```
    ///
    /// # Errors
    /// If the search meets a negative or NaN cost.
    pub fn run(&mut self) -> Result<Ended<A>, InvalidCost> {
        self.run_observed(&mut ())
    }

    /// As [`run`](Self::run), in sight of `observer`.
    ///
    /// ```
    /// # use search_core::Query;
    /// let mut expanded = Vec::new();
    /// let mut search = Query::unweighted(0, |&n: &u32| [n + 5]).goal(|&n| n == 15).bfs();
    /// search.run_observed(&mut |&n: &u32, depth| expanded.push((n, depth)))?;
    /// assert_eq!(expanded, [(0, 0), (5, 1), (10, 2)]);
    /// # Ok::<(), search_core::InvalidCost>(())
    /// ```
    ///
    /// # Errors
    /// If the search meets a negative or NaN cost.
    pub fn run_observed(
        &mut self,
        observer: &mut impl Observer<A::State, A::Cost>,
    ) -> Result<Ended<A>, InvalidCost> {
        loop {
            if let Some(outcome) = self.advance_observed(u64::MAX, observer)? {
                return Ok(outcome);
            }
        }
    }

    /// Expands at most `expansions` more states. `None` says that there is more to do.
    ///
    /// ```
    /// # use search_core::Query;
    /// let mut search = Query::unweighted(0, |&n: &u32| [n + 1]).goal(|&n| n == 250).bfs();
    /// let mut frames = 1;
    /// while search.advance(100)?.is_none() {
    ///     frames += 1;
    /// }
    /// assert_eq!((frames, search.progress().lower_bound), (3, 250));
    /// # Ok::<(), search_core::InvalidCost>(())
    /// ```
    ///
    /// # Errors
    /// If the search meets a negative or NaN cost.
    pub fn advance(&mut self, expansions: u64) -> Result<Option<Ended<A>>, InvalidCost> {
        self.advance_observed(expansions, &mut ())
    }

    /// As [`advance`](Self::advance), in sight of `observer`.
    ///
    /// # Errors
    /// If the search meets a negative or NaN cost.
    pub fn advance_observed<O: Observer<A::State, A::Cost>>(
        &mut self,
        expansions: u64,
        observer: &mut O,
    ) -> Result<Option<Ended<A>>, InvalidCost> {
        self.invalid.map_or(Ok(()), Err)?;
        let verdict = match self.drive(expansions, observer) {
            Ok(None) => return Ok(None),
            Ok(Some(verdict)) => verdict,
            Err(Halt::GaveUp(reason)) => Verdict::GaveUp(GaveUp {
                reason,
                lower_bound: self.algorithm.lower_bound(),
                closest: self.algorithm.closest(),
                best_known: self.algorithm.best_known().cloned(),
            }),
            Err(Halt::Invalid(invalid)) => return Err(*self.invalid.insert(invalid)),
        };
        Ok(Some(Outcome { verdict, stats: self.stats() }))
    }

    /// Replaces the limits. The one on expansions counts from the search's beginning.
    ///
    /// ```
    /// use search_core::{Limits, Query};
    ///
    /// let query = Query::unweighted(0, |&n: &u32| [n + 1]).goal(|&n| n == 250);
    /// let mut search = query.limits(Limits::default().max_expansions(100)).bfs();
    /// assert_eq!(search.run()?.cost(), None);
    /// search.set_limits(Limits::default());
    /// assert_eq!(search.run()?.cost(), Some(250));
    /// # Ok::<(), search_core::InvalidCost>(())
    /// ```
    pub fn set_limits(&mut self, limits: Limits) {
        self.work.meter.set_limits(&limits);
        self.limits = limits;
    }

    /// The work so far, and the lower bound that it has proven.
    pub fn progress(&self) -> Progress<A::Cost> {
        let upper_bound = self.best_known().map(|best| best.cost);
        Progress { stats: self.stats(), lower_bound: self.algorithm.lower_bound(), upper_bound }
    }

    /// The cheapest solution that an [anytime search](crate::Query::anytime) has found so far.
    pub fn best_known(&self) -> Option<&Solved<A>> {
        self.algorithm.best_known()
    }

    /// A path to the state with the lowest estimate so far or, with no heuristic, to one of the
    /// last expanded. After "no path" it leads as near to the goal as one can get. `None` if the
    /// query keeps no path.
    ///
    /// ```
    /// # use search_core::Query;
    /// let dead_end = Query::unweighted(0, |&n: &u32| (n < 2).then_some(n + 1));
    /// let mut search = dead_end.goal(|&n| n == 9).heuristic(|&n| 9 - n).astar();
    /// assert_eq!(search.solve()?, None);
    /// assert_eq!(*search.closest().unwrap(), [0, 1, 2]);
    /// # Ok::<(), search_core::Halt>(())
    /// ```
    pub fn closest(&self) -> Option<Path<A::State>> {
        self.algorithm.closest()
    }

    fn stats(&self) -> Stats {
        // A search on threads has more meters, and puts their total in its statistics.
        let Work { stats, meter, .. } = &self.work;
        Stats { peak_bytes: meter.peak().max(stats.peak_bytes), ..*stats }
    }

    fn drive<O: Observer<A::State, A::Cost>>(
        &mut self,
        expansions: u64,
        observer: &mut O,
    ) -> Advanced<A> {
        let pause = self.work.stats.expanded.saturating_add(expansions);
        let limit = self.limits.expansions.unwrap_or(u64::MAX);
        self.work.stop = pause.min(limit);
        let mut clock = (O::WANTS_PROGRESS || self.limits.can_interrupt()).then(Instant::now);
        loop {
            // An interrupted search still gets an empty slice, in which it may find that it is over.
            let interrupted = self.limits.check();
            let slice = match (interrupted, clock) {
                (Err(_), _) => 0,
                (Ok(()), Some(_)) => self.slice,
                (Ok(()), None) => u64::MAX,
            };
            let until = self.work.stats.expanded.saturating_add(slice).min(pause).min(limit);
            if let Some(verdict) = self.algorithm.advance(until, &mut self.work, observer)? {
                return Ok(Some(verdict));
            }
            interrupted?;
            if self.work.stats.expanded >= limit {
                return Err(Reason::Expansions.into());
            }
            if O::WANTS_PROGRESS {
                observer.progress(&self.progress());
            }
            if self.work.stats.expanded >= pause {
                return Ok(None);
            }
            if let Some(clock) = &mut clock {
                let now = Instant::now();
                let fit = SLICE_TIME.div_duration_f64(now - *clock).min(8.0);
                self.slice = ((self.slice as f64 * fit) as u64).max(1);
                *clock = now;
            }
        }
    }
}
