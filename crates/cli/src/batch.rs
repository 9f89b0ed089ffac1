//! Solving many cases on several threads, and printing them in order.
//!
//! The calling thread starts alone. A thread that has had a few milliseconds of work recruits
//! another, so a small run starts none and never asks how many cores there are. A recruit whose
//! turns prove too short leaves again.

use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread::{self, Scope};
use std::time::{Duration, Instant};

use search_core::Meter;

/// The solving that repays starting a thread.
const WORTH_A_THREAD: Duration = Duration::from_millis(2);
/// Threads that come back for more work sooner than this only get in each other's way.
const SHORTEST_TURN: Duration = Duration::from_micros(20);
/// The time that a handful of cases should take.
const TURN: Duration = Duration::from_micros(500);
/// The most handfuls that may wait to be printed behind a slow case.
const MOST_AHEAD: usize = 1024;
/// As much as the main thread usually has.
const STACK_BYTES: usize = 8 << 20;
/// A thread that lacks this much address space gets no heap of its own from glibc, and crawls.
const ADDRESS_SPACE: usize = 256 << 20;

/// Calls `solve` with each of `cases` on up to `threads` threads, or with 0 on one a core, and
/// `print` with the results in order.
///
/// `solve` also gets a function to call when its case proves long. If the next case may wait for
/// this one's answer, the cases are `interactive`, and no thread reads a case before it is free.
pub(crate) fn run<C: Send, R: Send>(
    cases: impl Iterator<Item = C> + Send,
    interactive: bool,
    threads: usize,
    solve: impl Fn(C, &dyn Fn()) -> R + Sync,
    print: impl Fn(R) + Sync,
) {
    let mut numbered = (0..).zip(cases.fuse());
    let batch = Batch {
        unread: Mutex::new(&mut numbered),
        returned: Mutex::default(),
        printer: Mutex::new(Printer { next: 0, early: BTreeMap::new() }),
        printed: Condvar::new(),
        interactive,
        threads: NonZero::new(threads).map_or_else(OnceLock::new, OnceLock::from),
        workers: AtomicUsize::new(1),
        solve: &solve,
        print: &print,
    };
    thread::scope(|scope| batch.work(scope, false));
}

type Solve<'a, C, R> = dyn Fn(C, &dyn Fn()) -> R + Sync + 'a;

struct Batch<'a, C, R> {
    /// The cases, each with its place in the output.
    unread: Mutex<&'a mut (dyn Iterator<Item = (usize, C)> + Send)>,
    /// Cases that were stuck behind a long one.
    returned: Mutex<BTreeMap<usize, C>>,
    printer: Mutex<Printer<R>>,
    printed: Condvar,
    interactive: bool,
    threads: OnceLock<NonZero<usize>>,
    workers: AtomicUsize,
    solve: &'a Solve<'a, C, R>,
    print: &'a (dyn Fn(R) + Sync),
}

struct Printer<R> {
    next: usize,
    /// Runs of results that came before their turn, by the place of the first.
    early: BTreeMap<usize, Vec<R>>,
}

/// Consecutive cases that one thread has taken, since a lock costs as much as a tiny case.
struct Handful<C, R> {
    unsolved: VecDeque<(usize, C)>,
    solved: Vec<R>,
    /// The place of the first of `solved`.
    first: usize,
}

impl<C: Send, R: Send> Batch<'_, C, R> {
    fn work<'s>(&'s self, scope: &'s Scope<'s, '_>, is_recruit: bool) {
        let _fuse = ExitOnPanic;
        let hand = Handful { unsolved: VecDeque::new(), solved: Vec::new(), first: 0 };
        let hand = RefCell::new(hand);
        let share = || {
            let hand = &mut *hand.borrow_mut();
            self.deliver(hand);
            lock(&self.returned).extend(hand.unsolved.drain(..));
            self.recruit(scope);
        };
        let (mut size, mut turns, mut solving) = (1, 0_u32, Duration::ZERO);
        let take = |size| self.take(size, &mut hand.borrow_mut());
        while let Some(reading) = take(size) {
            if solving >= WORTH_A_THREAD {
                if solving >= SHORTEST_TURN * turns {
                    self.recruit(scope);
                }
                (turns, solving) = (0, Duration::ZERO);
            }
            let started = Instant::now();
            let next = || hand.borrow_mut().unsolved.pop_front();
            while let Some((_, case)) = next() {
                let result = (self.solve)(case, &share);
                hand.borrow_mut().solved.push(result);
            }
            self.deliver(&mut hand.borrow_mut());
            let took = started.elapsed();
            (turns, solving) = (turns.saturating_add(1), solving + took);
            if is_recruit && (WORTH_A_THREAD..SHORTEST_TURN * turns).contains(&solving) {
                break;
            }
            size = match reading + took {
                _ if self.interactive => 1,
                turn if turn < TURN => (size * 2).min(1 << 10),
                turn if turn < 4 * TURN => size,
                _ => 1,
            };
        }
        self.workers.fetch_sub(1, SeqCst);
        // Whoever returned a case just now took this thread for one that would see it.
        if !lock(&self.returned).is_empty() {
            self.recruit(scope);
        }
    }

    /// Fills `hand` with up to `size` cases, if any are left, and tells how long they took to read.
    fn take(&self, size: usize, hand: &mut Handful<C, R>) -> Option<Duration> {
        let mut reading = Duration::ZERO;
        hand.unsolved.extend(lock(&self.returned).pop_first());
        if hand.unsolved.is_empty() {
            drop(self.printed.wait_while(lock(&self.printer), |p| p.early.len() >= MOST_AHEAD));
            let (mut unread, started) = (lock(&self.unread), Instant::now());
            while hand.unsolved.len() < size && reading < TURN {
                let Some(case) = unread.next() else { break };
                hand.unsolved.push_back(case);
                reading = started.elapsed();
            }
        }
        hand.first = hand.unsolved.front()?.0;
        Some(reading)
    }

    /// Hands over what `hand` has solved, and prints all whose turn has come.
    fn deliver(&self, hand: &mut Handful<C, R>) {
        if hand.solved.is_empty() {
            return;
        }
        let Printer { next, early } = &mut *lock(&self.printer);
        let (first, crowded) = (hand.first, early.len() >= MOST_AHEAD);
        hand.first += hand.solved.len();
        early.insert(first, std::mem::take(&mut hand.solved));
        while let Some(results) = early.remove(next) {
            *next += results.len();
            results.into_iter().for_each(self.print);
        }
        if crowded {
            self.printed.notify_all();
        }
    }

    /// Starts one more thread, if there is a core for it.
    fn recruit<'s>(&'s self, scope: &'s Scope<'s, '_>) {
        let cores = || thread::available_parallelism().unwrap_or(NonZero::<usize>::MIN);
        let most = self.threads.get_or_init(cores).get();
        if self.workers.fetch_update(SeqCst, SeqCst, |now| (now < most).then_some(now + 1)).is_ok()
            && Meter::default().vouch_for(ADDRESS_SPACE).is_ok()
        {
            // A thread that the system refuses stays counted, so it is not asked for again.
            let builder = thread::Builder::new().stack_size(STACK_BYTES);
            _ = builder.spawn_scoped(scope, move || self.work(scope, true));
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The other threads would wait for ever for the result of one that has panicked.
struct ExitOnPanic;

impl Drop for ExitOnPanic {
    fn drop(&mut self) {
        if thread::panicking() {
            std::process::exit(101);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;
    use std::sync::{Barrier, mpsc};

    use super::*;

    #[test]
    fn results_keep_their_order_whatever_the_cases_take() {
        for (threads, interactive) in [(1, false), (2, false), (5, false), (3, true)] {
            let (printed, solvers) = (Mutex::new(Vec::new()), Mutex::new(HashSet::new()));
            let solve = |case: u32, proves_long: &dyn Fn()| {
                lock(&solvers).insert(thread::current().id());
                if case % 4001 == 7 {
                    proves_long();
                    thread::sleep(Duration::from_millis(10));
                }
                case
            };
            run(0..20_000, interactive, threads, solve, |case| lock(&printed).push(case));
            assert!(lock(&printed).iter().copied().eq(0..20_000));
            assert!(threads > 1 || lock(&solvers).len() == 1);
        }
    }

    #[test]
    fn long_cases_run_side_by_side_even_behind_tiny_ones() {
        let (both, printed) = (Barrier::new(2), AtomicUsize::new(0));
        let solve = |case: u32, proves_long: &dyn Fn()| {
            if case >= 100 {
                proves_long();
                both.wait();
            }
        };
        run(0..102, false, 2, solve, |()| _ = printed.fetch_add(1, SeqCst));
        assert_eq!(printed.into_inner(), 102);
    }

    #[test]
    fn an_interactive_case_may_wait_for_the_answer_before_it() {
        let (answer, cases) = mpsc::channel();
        answer.send(0).unwrap();
        let solve = |case: u32, proves_long: &dyn Fn()| {
            proves_long();
            case + 1
        };
        let last = AtomicUsize::new(0);
        run(cases.into_iter().take(50), true, 2, solve, |next| {
            last.store(next as usize, SeqCst);
            _ = answer.send(next);
        });
        assert_eq!(last.into_inner(), 50);
    }
}
