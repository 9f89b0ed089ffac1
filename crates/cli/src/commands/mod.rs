//! One module a command. None knows one puzzle from another.

mod explore;
mod generate;
mod manual;
mod solve;

use clap::Subcommand;

use crate::args::Cli;
use crate::failure::Failure;

// Deferred, so that a run pays only for the arguments of its own command.
#[derive(Subcommand)]
#[command(defer = true)]
pub(crate) enum Command {
    /// Count the states at each depth, as lines of DEPTH COUNT
    Explore(explore::ExploreArgs),
    /// Write seeded random mazes
    Generate(generate::GenerateArgs),
    /// Write completions for a shell
    Completions(manual::CompletionsArgs),
    /// Write the manual page, in roff
    Man,
}

pub(crate) fn run(cli: &Cli) -> Result<(), Failure> {
    match &cli.command {
        None => solve::run(&cli.solve),
        Some(Command::Explore(args)) => explore::run(args),
        Some(Command::Generate(args)) => generate::run(args),
        Some(Command::Completions(args)) => manual::completions(args),
        Some(Command::Man) => manual::man(),
    }
}
