//! The options that several commands share, as plain data.

mod input;
mod method;

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
pub(crate) use input::InputArgs;
pub(crate) use method::{MethodArgs, StrategyParser, unfit, weight};

#[derive(Args, Clone, Copy)]
#[command(next_help_heading = "Limits for each case")]
pub(crate) struct LimitArgs {
    /// Give up after expanding N states
    #[arg(long, value_name = "N")]
    pub(crate) max_states: Option<u64>,
    /// Give up at this much memory, as in 512MiB [default: most of what is free]
    #[arg(long, value_name = "SIZE", value_parser = |text: &str| parse_size::parse_size(text))]
    pub(crate) max_memory: Option<u64>,
    /// Give up after this long, as in 1.5s, 200ms or 2m
    #[arg(long, value_name = "TIME", value_parser = duration)]
    pub(crate) timeout: Option<Duration>,
}

#[derive(Args)]
#[command(next_help_heading = "Threads and clusters")]
pub(crate) struct ParallelArgs {
    /// Work on up to N threads [default: one for each core that the process may use]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Search together with the processes in FILE, one host:port a line, on a trusted network
    #[arg(long, value_name = "FILE", requires = "process")]
    pub(crate) hosts: Option<PathBuf>,
    /// Which of the hosts this process is, from 0. Process 0 prints
    #[arg(long, value_name = "I", requires = "hosts")]
    pub(crate) process: Option<usize>,
    /// Give up a peer that has not joined, or has been silent, for this long [default: 15s]
    #[arg(long, value_name = "TIME", value_parser = duration, requires = "hosts")]
    pub(crate) peer_timeout: Option<Duration>,
}

impl ParallelArgs {
    /// The most threads, or 0 for one a core.
    pub(crate) fn threads(&self) -> usize {
        self.threads.map_or(0, usize::from)
    }
}

/// A bare number is seconds, as for `timeout` and `sleep`.
fn duration(text: &str) -> Result<Duration, &'static str> {
    const LONGEST: Duration = Duration::from_hours(100 * 366 * 24);
    let time = match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(text).ok(),
    };
    time.filter(|&time| time <= LONGEST)
        .ok_or("a time is from 0 to 100 years, as in 1.5s, 200ms or 2m")
}
