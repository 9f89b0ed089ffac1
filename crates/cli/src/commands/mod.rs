//! One module a command. None knows one puzzle from another.

mod compare;
mod explain;
mod explore;
mod generate;
mod manual;
mod show;
mod solve;
mod study;

use clap::Subcommand;

use crate::args::Cli;
use crate::failure::Failure;

// Deferred, so that a run pays only for the arguments of its own command.
#[derive(Subcommand)]
#[command(defer = true)]
pub(crate) enum Command {
    /// Run the strategies side by side
    Compare(compare::CompareArgs),
    /// Draw a puzzle and its solution
    Show(show::ShowArgs),
    /// Say what the goal is and which keys matter, or why there is no solution
    Explain(explain::ExplainArgs),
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
        Some(Command::Compare(args)) => compare::run(args),
        Some(Command::Show(args)) => show::run(args),
        Some(Command::Explain(args)) => explain::run(args),
        Some(Command::Explore(args)) => explore::run(args),
        Some(Command::Generate(args)) => generate::run(args),
        Some(Command::Completions(args)) => manual::completions(args),
        Some(Command::Man) => manual::man(),
    }
}
