//! A whole program: its command line, and its exit status.

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{ArgMatches, Args, FromArgMatches, Subcommand};

use crate::args::InputArgs;
use crate::commands::{self, Command, SolveArgs};
use crate::failure::{self, Failure};
use crate::output;
use crate::puzzle::Format;
use crate::system::interrupt;

const OUTPUT: &str = "Prints one line a case: the cost, -1 if there is no solution, or ? if a limit ended the search.";

const STATUSES: &str = "\
Exit status:
    0  every case was answered, -1 included
    1  a file could not be read or written, or a cluster peer was lost
    2  bad usage or bad input
    3  a limit ended a case, which is printed as ?
    4  compare found strategies that disagree
    5  check found a softlock, or a case that cannot be solved
  130  Ctrl-C ended the run";

/// A command-line program for some formats.
#[derive(Clone, Copy)]
#[must_use]
pub struct App<'a> {
    name: &'static str,
    about: &'static str,
    version: Option<&'static str>,
    examples: &'static str,
    formats: &'a [&'static Format],
    commands: &'a [ExtraCommand],
}

/// A command of one's own, beside those that every [`App`] has. Ctrl-C ends it at once.
#[derive(Clone, Copy)]
pub struct ExtraCommand {
    /// Its name, help and arguments.
    pub define: fn() -> clap::Command,
    /// Runs it.
    pub run: fn(&ArgMatches) -> Result<(), Failure>,
}

impl<'a> App<'a> {
    /// The program `name`. The first of its `formats` is the default.
    ///
    /// # Panics
    /// If there is no format.
    pub const fn new(
        name: &'static str,
        about: &'static str,
        formats: &'a [&'static Format],
    ) -> Self {
        assert!(!formats.is_empty(), "a program needs a format");
        Self { name, about, version: None, examples: "", formats, commands: &[] }
    }

    /// Adds `--version`.
    pub const fn version(self, version: &'static str) -> Self {
        Self { version: Some(version), ..self }
    }

    /// Ends `--help` with this text.
    pub const fn examples(self, examples: &'static str) -> Self {
        Self { examples, ..self }
    }

    /// Adds commands.
    pub const fn commands(self, commands: &'a [ExtraCommand]) -> Self {
        Self { commands, ..self }
    }

    /// Does what this process's arguments ask for. Call it once, from `main`: it handles Ctrl-C,
    /// tunes the allocator, and may end the process.
    pub fn run(&self) -> ExitCode {
        let mut definition = self.define();
        let matches = definition.try_get_matches_from_mut(std::env::args_os());
        let done = self.dispatch(&definition, &matches.unwrap_or_else(|message| leave(&message)));
        done.unwrap_or_else(output::report);
        output::flush();
        interrupt::end_if_happened();
        failure::exit_code().into()
    }

    fn define(&self) -> clap::Command {
        let with_input = |command| InputArgs::augment(command, self.formats);
        let solve = SolveArgs::augment_args(with_input(clap::Command::new(self.name)));
        let own = self.commands.iter().map(|command| (command.define)());
        Command::augment_subcommands(solve)
            .mut_subcommands(|command| {
                if commands::reads_input(command.get_name()) {
                    with_input(command)
                } else {
                    command
                }
            })
            .subcommands(own)
            .version(self.version)
            .about(self.about)
            .long_about(format!("{}.\n\n{OUTPUT}", self.about))
            .after_help(format!("{}\n\n{STATUSES}", self.examples).trim_start().to_owned())
            .max_term_width(100)
            .args_conflicts_with_subcommands(true)
            .args_override_self(true)
    }

    fn dispatch(&self, definition: &clap::Command, matches: &ArgMatches) -> Result<(), Failure> {
        let input = |matches| InputArgs::new(matches, self.formats, definition);
        let Some((name, own_matches)) = matches.subcommand() else {
            interrupt::install();
            let args = SolveArgs::from_arg_matches(matches).unwrap_or_else(|error| leave(&error));
            return commands::solve(&args, &input(matches));
        };
        if let Some(extra) = self.commands.iter().find(|own| (own.define)().get_name() == name) {
            return (extra.run)(own_matches);
        }
        interrupt::install();
        let command = Command::from_arg_matches(matches).unwrap_or_else(|error| leave(&error));
        command.run(|| input(own_matches), || self.define())
    }
}

/// Prints a usage error, or the help or version that was asked for, and ends the process.
fn leave(message: &clap::Error) -> ! {
    if message.use_stderr() {
        message.exit();
    }
    output::exit_on_failure(message.print().and_then(|()| io::stdout().flush()));
    std::process::exit(0)
}
