//! The maze solver's property tests, on far more mazes than CI has time for.

use anyhow::{Result, ensure};

use crate::cargo;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Random mazes for each property
    #[arg(long, default_value_t = 1_000_000)]
    mazes: u32,
    /// Picks the mazes
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let status = cargo::command()
        .args(["test", "--release", "--package=keyed-maze", "--lib", "tests::"])
        .env("PROPTEST_CASES", args.mazes.to_string())
        .env("PROPTEST_RNG_SEED", args.seed.to_string())
        .status()?;
    ensure!(status.success(), "a strategy disagrees with plain BFS");
    Ok(())
}
