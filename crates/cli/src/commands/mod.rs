//! One module a command. None knows one puzzle from another.

mod compare;
mod explain;
mod explore;
mod generate;
mod manual;
mod show;
mod solve;
mod study;

use clap::{CommandFactory, Subcommand};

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
    // Generating has no answers to keep, so Ctrl-C ends it the usual way.
    if !matches!(cli.command, Some(Command::Generate(_))) {
        crate::interrupt::install();
    }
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

/// Advice for a `word` that names no file, if it seems to have been meant as a command.
pub(crate) fn hint(word: &str) -> Option<String> {
    let cli = Cli::command();
    let names = cli.get_subcommands().map(clap::Command::get_name).chain(["solve"]);
    let distance = |name| (strsim::osa_distance(name, &word.to_lowercase()), name);
    let (_, name) = names.map(distance).filter(|(edits, name)| 3 * edits <= name.len()).min()?;
    Some(match name {
        "solve" => "solving takes no command: statespace FILE".to_owned(),
        _ if name == word => "a command comes before its options".to_owned(),
        _ => format!("did you mean the command {name}?"),
    })
}
