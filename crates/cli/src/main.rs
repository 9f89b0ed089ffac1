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
mod source;
mod strategy;
mod units;

use std::process::ExitCode;

use args::Cli;

fn main() -> ExitCode {
    keep_heap();
    let cli = Cli::read();
    interrupt::install();
    if let Err(failure) = commands::run(&cli) {
        failure.report();
    }
    output::flush();
    failure::exit_code()
}

/// glibc hands freed memory back to the kernel, so each case would fault the same pages in again.
/// Once it has seen a block freed, it keeps up to twice that size. The block is never touched.
fn keep_heap() {
    if cfg!(target_env = "gnu") {
        std::hint::black_box(Vec::<u8>::with_capacity(4 << 20));
    }
}
