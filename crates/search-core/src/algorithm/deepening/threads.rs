//! IDA* on several threads.
//!
//! The *agenda* lists what is left of an iteration, in the order in which one thread would search
//! it: subtrees that wait, and a placeholder for each that a thread is searching. An idle thread
//! takes the first that waits. A thread whose subtree proves large, or that finds none waiting,
//! puts its whole stack in the place of its placeholder, and takes the first again.
//!
//! So all threads stay near the place where one thread would be, and the last iteration speeds up
//! as evenly as the others. An optimal solution cancels only the work that comes after it, so the
//! path is normally the one that one thread finds.

use std::sync::{
    Arc, Mutex,
    atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
};

use super::{BoundedDfs, Deepening, Helpers, Iteration, OnExpansion, dfs::NodeOf};
use crate::{
    Goal, Halt, Heuristic, Meter, PathCost, Search, StateSpace, Stats,
    algorithm::Work,
    threads::{Pool, lock},
};

/// A search starts its threads after this many expansions.
const START_AFTER: u64 = 1 << 15;
/// The expansions after which a thread splits its subtree.
const SPLIT_AFTER: u64 = 1 << 15;
/// The most expansions of a round, for each thread. A thread with no work waits for the next.
const ROUND: u64 = 1 << 16;
/// The most expansions that a thread makes between two looks at the others.
const CHUNK: u64 = 1 << 9;

type OnThreads<P, G, H> = Deepening<P, G, H, Threads<P, G, H>>;

/// The helper threads of an IDA* search. See [`Search::threads`].
pub struct Threads<P: StateSpace, G, H> {
    wanted: usize,
    pool: Option<Arc<Pool>>,
    helpers: Vec<Helper<P, G, H>>,
    /// The first in the search's order is last.
    agenda: Vec<Task<P>>,
    /// The iteration that the agenda and the helpers belong to.
    iteration: u64,
    own: Worker<P::State>,
}

/// The alignment keeps threads off each other's cache lines.
#[repr(align(128))]
struct Helper<P: StateSpace, G, H> {
    dfs: BoundedDfs<P, G, H>,
    worker: Worker<P::State>,
    meter: Meter,
}

enum Task<P: StateSpace> {
    /// The root of a subtree, and a path that begins with its ancestors.
    Waiting(NodeOf<P>, Arc<[P::State]>),
    /// The placeholder of the worker with this number.
    Taken(usize),
}

/// What a thread keeps beside its depth-first search.
struct Worker<S> {
    /// The caller's is 0.
    number: usize,
    /// The path of its last task. Later tasks with the same one lie no deeper, and need no copy.
    path: Option<Arc<[S]>>,
    /// The expansions in its subtree.
    spent: u64,
    /// The work of the last round, and whether it ended at a goal.
    stats: Stats,
    at_goal: Result<bool, Halt>,
}

/// What the threads of a round share.
struct Round<'a, P: StateSpace> {
    space: &'a P,
    bound: PathCost<P>,
    agenda: Mutex<&'a mut Vec<Task<P>>>,
    /// Whether a task waits, to be read without the lock.
    has_waiting: AtomicBool,
    expansions_left: AtomicU64,
    chunk: u64,
    is_over: AtomicBool,
}

impl<P: StateSpace, G: Goal<P::State>, H: Heuristic<P>> Search<Deepening<P, G, H>> {
    /// Works on `threads` threads, or with 0 on one for each core. The cost is the same for any
    /// number. They start only after 32,768 expansions, each with a clone of the goal and of the
    /// heuristic. An observer sees only the expansions of the calling thread.
    ///
    /// ```
    /// use search_core::{Query, StateSpace, Unit};
    ///
    /// struct Calculator;
    /// impl StateSpace for Calculator {
    ///     type State = u64;
    ///     type Move = ();
    ///     type Cost = Unit;
    ///     fn successors(&self, n: &u64, mut emit: impl FnMut((), u64, Unit)) {
    ///         [n + 1, n * 2].into_iter().for_each(|next| emit((), next, Unit));
    ///     }
    /// }
    ///
    /// let query = Query::new(Calculator, 1).goal(|&n| n == 1023);
    /// assert_eq!(query.idastar().threads(0).run()?.cost(), Some(18));
    /// # Ok::<(), search_core::InvalidCost>(())
    /// ```
    pub fn threads(self, threads: usize) -> Search<OnThreads<P, G, H>>
    where
        P: StateSpace<State: Send + Sync> + Sync,
        PathCost<P>: Send + Sync,
        G: Clone + Send,
        H: Clone + Send,
    {
        let (pool, helpers, agenda, iteration) = Default::default();
        let helpers =
            Threads { wanted: threads, pool, helpers, agenda, iteration, own: Worker::new(0) };
        self.map(|Deepening { problem, iteration, phase, dfs, helpers: () }| Deepening {
            problem,
            iteration,
            phase,
            dfs,
            helpers,
        })
    }
}

impl<P, G, H> Helpers<P, G, H> for Threads<P, G, H>
where
    P: StateSpace<State: Send + Sync> + Sync,
    PathCost<P>: Send + Sync,
    G: Goal<P::State> + Clone + Send,
    H: Heuristic<P> + Clone + Send,
{
    fn search(
        &mut self,
        dfs: &mut BoundedDfs<P, G, H>,
        space: &P,
        iteration: &mut Iteration<P::State, PathCost<P>>,
        until: u64,
        work: &mut Work,
        on_expansion: OnExpansion<P>,
    ) -> Result<bool, Halt> {
        if self.wanted == 1 || work.stats.expanded < START_AFTER {
            let until = if self.wanted == 1 { until } else { until.min(START_AFTER) };
            return ().search(dfs, space, iteration, until, work, on_expansion);
        }
        let Self { wanted, pool, helpers, agenda, own, .. } = self;
        let share = pool.get_or_insert_with(|| Pool::shared(*wanted)).share();
        if std::mem::replace(&mut self.iteration, iteration.number) != iteration.number {
            helpers.iter_mut().for_each(|helper| helper.dfs.restart());
            (*agenda, own.path) = (vec![Task::Taken(0)], None);
        }
        for number in helpers.len() + 1..=share.helpers {
            let (mut dfs, worker) = (dfs.helper(), Worker::new(number));
            dfs.restart();
            helpers.push(Helper { dfs, worker, meter: Meter::default() });
        }
        let (active, resting) = helpers.split_at_mut(share.helpers);
        resting.iter_mut().for_each(|helper| helper.worker.give_back(&mut helper.dfs, agenda));
        active.iter_mut().for_each(|helper| helper.meter.set_limits(work.meter.limits()));

        let threads = share.helpers as u64 + 1;
        let expansions = until.saturating_sub(work.stats.expanded).min(ROUND * threads);
        let round = Round {
            space,
            bound: iteration.bound,
            has_waiting: AtomicBool::new(has_waiting(agenda)),
            agenda: Mutex::new(agenda),
            expansions_left: AtomicU64::new(expansions),
            chunk: (expansions / (32 * threads)).clamp(1, CHUNK),
            is_over: AtomicBool::new(false),
        };
        let unassigned = Mutex::new(active.iter_mut());
        share.run(&mut || own.work(dfs, &round, &mut work.meter, on_expansion), &|| {
            let helper = lock(&unassigned).next();
            if let Some(Helper { dfs, worker, meter }) = helper {
                worker.work(dfs, &round, meter, &mut None);
            }
        });

        let mut result = own.report(dfs, space, agenda, iteration, &mut work.stats);
        for Helper { dfs: other, worker, .. } in helpers.iter_mut() {
            result = result.and(worker.report(other, space, agenda, iteration, &mut work.stats));
            dfs.learn_from(other);
        }
        // A solution cancels the tasks that come after it.
        let others = helpers.iter_mut().map(|helper| (&mut helper.dfs, helper.worker.number));
        for (dfs, number) in others.chain([(dfs, 0)]) {
            if place_of(number, agenda).is_none() {
                dfs.drop_work();
            }
        }
        let held: usize = helpers.iter().map(|helper| helper.meter.held()).sum();
        work.stats.peak_bytes = work.stats.peak_bytes.max(work.meter.held() + held);
        result.map(|()| agenda.is_empty())
    }
}

impl<S: Clone> Worker<S> {
    fn new(number: usize) -> Self {
        Self { number, path: None, spent: 0, stats: Stats::default(), at_goal: Ok(false) }
    }

    /// Searches until the round is over or no task waits.
    fn work<P: StateSpace<State = S>>(
        &mut self,
        dfs: &mut BoundedDfs<P, impl Goal<S> + Clone, impl Heuristic<P> + Clone>,
        round: &Round<P>,
        meter: &mut Meter,
        on_expansion: OnExpansion<P>,
    ) {
        let mut credit = 0;
        while !round.is_over.load(Relaxed) {
            let (nodes, path) = dfs.work_left();
            // A split copies the path, so it takes as many expansions to pay for one.
            let is_wanted = !round.has_waiting.load(Relaxed) || self.spent >= SPLIT_AFTER;
            if nodes.is_empty() || is_wanted && nodes.len() > 1 && self.spent > path.len() as u64 {
                let mut agenda = lock(&round.agenda);
                self.give_back(dfs, &mut agenda);
                self.at_goal = self.take(dfs, &mut agenda, meter).map(|()| false);
                round.has_waiting.store(has_waiting(&agenda), Relaxed);
                if dfs.is_idle() {
                    break;
                }
            }
            if credit == 0 {
                let spend = |left: u64| Some(left.saturating_sub(round.chunk));
                let (Ok(left) | Err(left)) =
                    round.expansions_left.fetch_update(Relaxed, Relaxed, spend);
                credit = left.min(round.chunk);
            }
            let (before, stats) = (self.stats.expanded, &mut self.stats);
            self.at_goal = dfs.run(round.space, round.bound, credit, stats, meter, on_expansion);
            if self.at_goal != Ok(false) {
                round.is_over.store(true, Relaxed);
            } else if credit == 0 && !dfs.is_idle() {
                break;
            }
            let spent = self.stats.expanded - before;
            (credit, self.spent) = (credit - spent, self.spent + spent);
        }
    }

    /// Replaces this worker's placeholder by the nodes on its stack.
    fn give_back<P: StateSpace<State = S>>(
        &mut self,
        dfs: &mut BoundedDfs<P, impl Goal<S> + Clone, impl Heuristic<P> + Clone>,
        agenda: &mut Vec<Task<P>>,
    ) {
        let Some(place) = place_of(self.number, agenda) else { return };
        let (nodes, path) = dfs.work_left();
        if nodes.is_empty() {
            agenda.remove(place);
        } else {
            let path = self.path.insert(Arc::from(path));
            let tasks = nodes.iter().map(|node| Task::Waiting(node.clone(), Arc::clone(path)));
            agenda.splice(place..=place, Vec::from_iter(tasks));
            dfs.drop_work();
        }
    }

    /// Takes the first task that waits, if there is one.
    fn take<P: StateSpace<State = S>>(
        &mut self,
        dfs: &mut BoundedDfs<P, impl Goal<S> + Clone, impl Heuristic<P> + Clone>,
        agenda: &mut [Task<P>],
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        for task in agenda.iter_mut().rev() {
            if let Task::Waiting(node, path) = task {
                let is_known = self.path.take().is_some_and(|own| Arc::ptr_eq(&own, path));
                dfs.take_on(node, if is_known { &[] } else { path }, meter)?;
                (self.path, self.spent) = (Some(Arc::clone(path)), 0);
                *task = Task::Taken(self.number);
                break;
            }
        }
        Ok(())
    }

    /// Hands over the work and the result of the last round.
    fn report<P: StateSpace<State = S>>(
        &mut self,
        dfs: &mut BoundedDfs<P, impl Goal<S> + Clone, impl Heuristic<P> + Clone>,
        space: &P,
        agenda: &mut Vec<Task<P>>,
        iteration: &mut Iteration<S, PathCost<P>>,
        stats: &mut Stats,
    ) -> Result<(), Halt> {
        *stats = stats.then(std::mem::take(&mut self.stats));
        let at_goal = std::mem::replace(&mut self.at_goal, Ok(false))?;
        if let Some(place) = place_of(self.number, agenda) {
            if at_goal && dfs.report_goal(space, iteration) {
                agenda.drain(..=place);
            } else if dfs.is_idle() {
                agenda.remove(place);
            }
        }
        Ok(())
    }
}

fn place_of<P: StateSpace>(worker: usize, agenda: &[Task<P>]) -> Option<usize> {
    agenda.iter().rposition(|task| matches!(task, Task::Taken(number) if *number == worker))
}

fn has_waiting<P: StateSpace>(agenda: &[Task<P>]) -> bool {
    agenda.iter().any(|task| matches!(task, Task::Waiting(..)))
}
