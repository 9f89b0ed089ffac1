//! Running the binary.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::Mutex;
use std::thread;

/// A child holds a copy of every open socket while it starts. So none may start while a test holds
/// ports that it means to set free.
pub(crate) static STARTING: Mutex<()> = Mutex::new(());

/// A `statespace` that is under way. It is killed if a test fails first.
pub(crate) struct Process {
    pub(crate) child: Child,
    stdout: BufReader<ChildStdout>,
}

#[derive(Debug)]
pub(crate) struct Ended {
    pub(crate) status: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Process {
    /// Starts it with `args`, which are split at spaces, and then `more` as they are.
    pub(crate) fn start(args: &str, more: &[&str]) -> (Self, ChildStdin) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_statespace"));
        command.args(args.split_whitespace()).args(more);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = STARTING.lock().map(|_alone| command.spawn()).unwrap().unwrap();
        let (stdin, stdout) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
        (Self { child, stdout: BufReader::new(stdout) }, stdin)
    }

    pub(crate) fn with_input(args: &str, more: &[&str], input: &str) -> Self {
        let ((process, mut stdin), input) = (Self::start(args, more), input.to_owned());
        // One that refuses its options reads nothing.
        thread::spawn(move || stdin.write_all(input.as_bytes()).ok());
        process
    }

    pub(crate) fn line(&mut self) -> String {
        let mut line = String::new();
        assert!(self.stdout.read_line(&mut line).unwrap() > 0, "the output ended");
        line
    }

    pub(crate) fn end(mut self) -> Ended {
        let (mut stdout, mut stderr) = (String::new(), String::new());
        self.stdout.read_to_string(&mut stdout).unwrap();
        self.child.stderr.take().unwrap().read_to_string(&mut stderr).unwrap();
        assert!(!stderr.contains("panic"), "{stderr}");
        Ended { status: self.child.wait().unwrap().code(), stdout, stderr }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

impl Ended {
    /// The output of a run that went well.
    #[track_caller]
    pub(crate) fn success(self) -> String {
        assert_eq!((self.status, &*self.stderr), (Some(0), ""));
        self.stdout
    }

    /// The output of a run that ended with `status` and said `words`.
    #[track_caller]
    pub(crate) fn failure(self, status: i32, words: &str) -> String {
        assert!(self.status == Some(status) && self.stderr.contains(words), "{self:?}");
        self.stdout
    }
}

pub(crate) fn run(args: &str, input: &str) -> Ended {
    Process::with_input(args, &[], input).end()
}

/// Writes `text` to a new file, and returns its path.
pub(crate) fn file(text: &str) -> String {
    let test = thread::current().name().unwrap_or_default().replace(':', "-");
    let path = format!("{}/{test}-{}", env!("CARGO_TARGET_TMPDIR"), text.len());
    std::fs::write(&path, text).unwrap();
    path
}
