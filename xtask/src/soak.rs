//! The property tests of mazes and levels, on far more of them than CI has time for.

use anyhow::{Result, ensure};

use crate::cargo;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Random mazes for each property, or 0 for none
    #[arg(long, default_value_t = 1_000_000)]
    mazes: u32,
    /// Random levels for each property, or 0 for none
    #[arg(long, default_value_t = 200_000)]
    levels: u32,
    /// Picks the mazes and the levels
    #[arg(long, default_value_t = 1)]
    seed: u32,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let mazes = ["--package=keyed-maze", "--lib", "tests::"];
    let levels = ["--package=keyed-levels", "--test=levels", "random::"];
    for (tests, count, [count_name, seed_name]) in [
        (mazes, args.mazes, ["PROPTEST_CASES", "PROPTEST_RNG_SEED"]),
        (levels, args.levels, ["LEVEL_ROUNDS", "LEVEL_SEED"]),
    ] {
        if count > 0 {
            let status = cargo::command()
                .args(["test", "--release"])
                .args(tests)
                .env(count_name, count.to_string())
                .env(seed_name, args.seed.to_string())
                .status()?;
            ensure!(status.success(), "a result differs from that of a plain search");
        }
    }
    Ok(())
}
