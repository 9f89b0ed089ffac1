//! The `statespace` command, as a user runs it.

#[cfg(target_os = "linux")]
mod benchmark;
mod levels;
mod mishaps;
mod puzzles;
#[cfg(unix)]
mod readme;
mod solve;
mod study;
mod trace;

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

/// What a run gave.
struct Ran {
    status: Option<i32>,
    out: String,
    err: String,
}

impl Ran {
    #[track_caller]
    fn gives(&self, status: i32, out: &str) -> &Self {
        assert_eq!((self.status, self.out.as_str()), (Some(status), out), "{}", self.err);
        self
    }

    #[track_caller]
    fn says(&self, words: &str) -> &Self {
        assert!(self.err.contains(words), "no {words:?} in: {}", self.err);
        self
    }

    fn json(&self) -> Vec<serde_json::Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

/// The binary with these space-separated arguments, in the workspace's root, with pipes all round.
fn statespace(args: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_statespace"));
    command.args(args.split_whitespace()).current_dir(ROOT).env_remove("CLICOLOR_FORCE");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn finish(command: &mut Command, input: impl AsRef<[u8]>) -> Ran {
    let mut child = command.spawn().unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref());
    let output = std::thread::scope(|scope| {
        // A run that refuses its options reads nothing.
        scope.spawn(move || _ = stdin.write_all(input));
        child.wait_with_output().unwrap()
    });
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Ran { status: output.status.code(), out, err }
}

/// A shell that runs `script`, in which `$0` is the binary.
#[cfg(target_os = "linux")]
fn shell(script: &str) -> Command {
    let mut shell = Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_statespace")]);
    shell.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    shell
}

fn run(args: &str, input: impl AsRef<[u8]>) -> Ran {
    finish(&mut statespace(args), input)
}

/// An empty folder for one test.
fn scratch(name: &str) -> PathBuf {
    let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name);
    _ = std::fs::remove_dir_all(&folder);
    std::fs::create_dir_all(&folder).unwrap();
    folder
}
