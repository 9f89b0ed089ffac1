//! The `statespace` command.

fn main() -> std::process::ExitCode {
    cli::formats::STATESPACE.run()
}
