//! Solving many cases on several threads, and printing them in order.
//!
//! Each thread reads one case, solves it, and prints the results whose turn has come. No thread
//! reads ahead, so a program at the other end of a pipe can wait for each answer.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, Scope};

use search_core::Meter;

/// The most results that may wait to be printed behind a slow case.
const MOST_AHEAD: usize = 1024;
/// More threads than this for each core gain nothing, and each holds a case and a heap.
const MOST_THREADS_A_CORE: usize = 4;
/// As much as the main thread usually has.
const STACK_BYTES: usize = 8 << 20;
/// A thread that lacks this much address space gets no heap of its own from glibc, and crawls.
const ADDRESS_SPACE: usize = 256 << 20;

/// Calls `solve` with each of `cases` on up to `threads` threads, or with 0 on one a core, and
/// `print` with the results in order.
pub(crate) fn run<C, R: Send>(
    cases: impl Iterator<Item = C> + Send,
    threads: usize,
    solve: impl Fn(C) -> R + Sync,
    print: impl Fn(R) + Sync,
) {
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    let threads = if threads == 0 { cores } else { threads.min(MOST_THREADS_A_CORE * cores) };
    let mut numbered = cases.fuse().enumerate();
    let batch = Batch {
        unread: Mutex::new(&mut numbered),
        printer: Mutex::new(Printer { next: 0, early: BTreeMap::new() }),
        printed: Condvar::new(),
        solve: &solve,
        print: &print,
    };
    thread::scope(|scope| batch.work(scope, threads - 1));
}

struct Batch<'a, C, R> {
    /// The cases, each with its place in the output.
    unread: Mutex<&'a mut (dyn Iterator<Item = (usize, C)> + Send)>,
    printer: Mutex<Printer<R>>,
    printed: Condvar,
    solve: &'a (dyn Fn(C) -> R + Sync),
    print: &'a (dyn Fn(R) + Sync),
}

struct Printer<R> {
    next: usize,
    /// Results that came before their turn, by their place.
    early: BTreeMap<usize, R>,
}

impl<C, R: Send> Batch<'_, C, R> {
    /// Solves cases until none is left. Once it has one, it starts the next of `more` threads.
    fn work<'s>(&'s self, scope: &'s Scope<'s, '_>, more: usize) {
        let _fuse = ExitOnPanic;
        let mut after_next = more.checked_sub(1);
        let read = || lock(&self.unread).next();
        while let Some((place, case)) = read() {
            if let Some(more) = after_next.take()
                && Meter::default().probe_allocation(ADDRESS_SPACE).is_ok()
            {
                // A thread that the system refuses costs only time.
                let builder = thread::Builder::new().stack_size(STACK_BYTES);
                _ = builder.spawn_scoped(scope, move || self.work(scope, more));
            }
            self.deliver(place, (self.solve)(case));
        }
    }

    /// Prints all results whose turn has come, and waits if too many are early.
    fn deliver(&self, place: usize, result: R) {
        let is_full = |printer: &mut Printer<R>| printer.early.len() >= MOST_AHEAD;
        let mut printer = lock(&self.printer);
        let was_full = is_full(&mut printer);
        let Printer { next, early } = &mut *printer;
        let mut due = if place == *next { Some(result) } else { early.insert(place, result) };
        while let Some(result) = due.take().or_else(|| early.remove(next)) {
            *next += 1;
            (self.print)(result);
        }
        if was_full {
            self.printed.notify_all();
        }
        drop(self.printed.wait_while(printer, is_full));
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
    use std::sync::{Barrier, mpsc};
    use std::time::Duration;

    use super::*;

    #[test]
    fn results_keep_their_order_whatever_the_cases_take() {
        for threads in [1, 2, 5] {
            let printed = Mutex::new(Vec::new());
            let solve = |case: u32| {
                if case % 4001 == 7 {
                    thread::sleep(Duration::from_millis(10));
                }
                case
            };
            run(0..20_000, threads, solve, |case| lock(&printed).push(case));
            assert!(lock(&printed).iter().copied().eq(0..20_000));
        }
    }

    #[test]
    fn long_cases_run_side_by_side_even_behind_tiny_ones() {
        let (all, printed) = (Barrier::new(3), Mutex::new(0));
        let solve = |case: u32| _ = (case >= 100).then(|| all.wait());
        run(0..103, 3, solve, |()| *lock(&printed) += 1);
        assert_eq!(*lock(&printed), 103);
    }

    #[test]
    fn a_case_may_wait_for_the_answer_before_it() {
        let ((answer, cases), last) = (mpsc::channel(), Mutex::new(0));
        answer.send(0).unwrap();
        let print = |next: u32| {
            *lock(&last) = next;
            _ = answer.send(next);
        };
        run(cases.into_iter().take(50), 2, |case| case + 1, print);
        assert_eq!(*lock(&last), 50);
    }
}
