//! One module a command. None knows one puzzle from another.

mod check;
mod compare;
mod explain;
mod explore;
mod manual;
mod show;
mod solve;
mod study;
mod trace;

use clap::Subcommand;
pub(crate) use solve::{SolveArgs, run as solve};

use crate::args::InputArgs;
use crate::failure::Failure;

// Deferred, so that a run pays only for the arguments of its own command.
#[derive(Subcommand)]
#[command(defer = true)]
pub(crate) enum Command {
    /// Find softlocks: states from which the goal can no longer be reached
    Check(check::CheckArgs),
    /// Run the strategies side by side
    Compare(compare::CompareArgs),
    /// List each expansion of a search, with its g, h, f and open list
    Trace(trace::TraceArgs),
    /// Draw a puzzle and its solution
    Show(show::ShowArgs),
    /// Say what the goal is and which keys matter, or why there is no solution
    Explain(explain::ExplainArgs),
    /// Count the states at each depth, as lines of DEPTH COUNT
    Explore(explore::ExploreArgs),
    /// Write completions for a shell
    Completions(manual::CompletionsArgs),
    /// Write the manual page, in roff
    Man,
}

/// Whether the command of this `name` takes files and the formats' options.
pub(crate) fn reads_input(name: &str) -> bool {
    !matches!(name, "completions" | "man")
}

impl Command {
    /// `app` defines the whole command line.
    pub(crate) fn run(
        &self,
        input: impl FnOnce() -> InputArgs,
        app: impl FnOnce() -> clap::Command,
    ) -> Result<(), Failure> {
        match self {
            Self::Check(args) => check::run(args, &input()),
            Self::Compare(args) => compare::run(args, &input()),
            Self::Trace(args) => trace::run(args, &input()),
            Self::Show(args) => show::run(args, &input()),
            Self::Explain(args) => explain::run(args, &input()),
            Self::Explore(args) => explore::run(args, &input()),
            Self::Completions(args) => manual::completions(args, app()),
            Self::Man => manual::man(app()),
        }
    }
}
