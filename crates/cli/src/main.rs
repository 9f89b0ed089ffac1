//! The `statespace` command: arguments in, text and an exit status out.

mod answer;
mod args;
mod batch;
mod breadth;
mod cluster;
mod commands;
mod failure;
mod input;
mod interrupt;
mod limits;
mod output;
mod progress;
mod puzzle;
mod puzzles;
mod report;
mod strategy;

use std::process::ExitCode;

use clap::Parser;

use args::Cli;

fn main() -> ExitCode {
    let cli = Cli::parse();
    interrupt::install();
    if let Err(failure) = commands::run(&cli) {
        failure.report();
    }
    output::flush();
    failure::exit_code()
}
