//! The `statespace` command: arguments in, text and an exit status out.

#![cfg_attr(all(target_os = "linux", target_env = "gnu", not(test)), no_main)]

mod answer;
mod args;
mod batch;
mod breadth;
mod cluster;
mod commands;
#[cfg(all(target_os = "linux", target_env = "gnu", not(test)))]
mod entry;
mod failure;
mod input;
mod interrupt;
mod json;
mod limits;
mod output;
mod picture;
mod progress;
mod puzzle;
mod puzzles;
mod report;
mod save;
mod source;
mod strategy;
mod units;

#[cfg(not(all(target_os = "linux", target_env = "gnu", not(test))))]
fn main() -> std::process::ExitCode {
    run().into()
}

fn run() -> u8 {
    let cli = args::Cli::read();
    if let Err(failure) = commands::run(&cli) {
        failure.report();
    }
    output::flush();
    failure::exit_code()
}
