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
mod system;
mod units;

fn main() -> std::process::ExitCode {
    let cli = args::Cli::read();
    if let Err(failure) = commands::run(&cli) {
        failure.report();
    }
    output::flush();
    interrupt::end_if_happened();
    failure::exit_code().into()
}
