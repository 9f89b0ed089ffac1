//! Chores for contributors, run as `cargo xtask`.

mod bench;
mod cargo;
mod corpus;
mod soak;

use clap::Parser;

/// Chores for contributors.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Run the benchmarks, and print our ratios to the peers
    Bench(bench::Args),
    /// Check the release build against folders of puzzles with known answers
    Corpus(corpus::Args),
    /// Hold mazes and levels to a plain search, on over a million random ones
    Soak(soak::Args),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Bench(args) => bench::run(&args),
        Task::Corpus(args) => corpus::run(&args),
        Task::Soak(args) => soak::run(&args),
    }
}
