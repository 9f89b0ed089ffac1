//! What the suites share. A suite is a program that holds some [`Race`]s:
//!
//! ```no_run
//! let mut criterion = benches::criterion();
//! benches::Race::new(&mut criterion, "sums/a thousand numbers")
//!     .ours("formula", || 1000 * 999 / 2)
//!     .peer("loop", || (0..1000).sum());
//! ```
//!
//! `cargo xtask bench` sets each of our contenders beside each peer of the same race.

pub mod closures;

use std::{fmt::Debug, time::Duration};

use criterion::{BenchmarkGroup, Criterion, SamplingMode, measurement::WallTime};

/// Criterion with short measurements, which the command line can lengthen.
pub fn criterion() -> Criterion {
    Criterion::default()
        .sample_size(10)
        .nresamples(2000)
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_millis(500))
        .configure_from_args()
}

/// One piece of work, and the contenders that do it. They must all give the same answer.
pub struct Race<'a, T> {
    group: BenchmarkGroup<'a, WallTime>,
    answer: Option<T>,
}

impl<'a, T: PartialEq + Debug> Race<'a, T> {
    /// A race called `work`, which by custom starts with its suite's name and a slash.
    pub fn new(criterion: &'a mut Criterion, work: impl Into<String>) -> Self {
        let mut group = criterion.benchmark_group(work);
        group.sampling_mode(SamplingMode::Flat);
        Self { group, answer: None }
    }

    /// Times one of this project's contenders.
    pub fn ours(&mut self, name: &str, mut run: impl FnMut() -> T) -> &mut Self {
        self.group.bench_function(name, |bencher| {
            let mut last = None;
            bencher.iter(|| last = Some(std::hint::black_box(run())));
            if let Some(answer) = last {
                match &self.answer {
                    Some(expected) => assert_eq!(answer, *expected, "{name} disagrees"),
                    None => self.answer = Some(answer),
                }
            }
        });
        self
    }

    /// Whether the command line let any contender run.
    pub fn has_run(&self) -> bool {
        self.answer.is_some()
    }

    /// Times the part of the work that every contender must do. The table lists it as a peer.
    pub fn floor(&mut self, mut run: impl FnMut()) {
        self.group.bench_function("peer successors alone", |bencher| bencher.iter(&mut run));
    }

    /// Times a peer. Its id starts with `peer `, by which the table knows it.
    pub fn peer(&mut self, name: &str, run: impl FnMut() -> T) -> &mut Self {
        self.ours(&format!("peer {name}"), run)
    }
}

/// Mixes the bits of `seed`, for inputs that look random and need no table.
#[inline]
pub fn scramble(seed: u64) -> u64 {
    let mixed = (seed ^ seed >> 31).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    (mixed ^ mixed >> 29).wrapping_mul(0x94d0_49bb_1331_11eb) >> 32
}

/// The guide's code is tested here, where criterion and `pathfinding` are at hand.
#[cfg(doctest)]
#[doc = include_str!("../../docs/your-own-puzzle.md")]
struct Guide;
