//! Standard output and standard error.
//!
//! Answers are gathered, since a write can cost more than a small case does. They are flushed
//! before anything that may take long: a wait for input, a long search, a message.

use std::fmt;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anstyle::Style;
use puzzle_io::draw::{Screen, printable};

use super::status_line;
use crate::failure::{self, Failure, Status};
use crate::system::interrupt;

const MOST_BYTES: usize = 32 * 1024;
const LONGEST_DELAY: Duration = Duration::from_millis(20);

struct Pending {
    bytes: Vec<u8>,
    since: Option<Instant>,
}

static PENDING: Mutex<Pending> = Mutex::new(Pending { bytes: Vec::new(), since: None });

static MUTED: AtomicBool = AtomicBool::new(false);

/// Drops all that is written to standard output from now on.
pub(crate) fn mute() {
    MUTED.store(true, Relaxed);
}

fn pending() -> MutexGuard<'static, Pending> {
    PENDING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Writes to standard output, soon. If that fails, the process ends: quietly for a closed pipe.
pub(crate) fn write(bytes: &[u8]) {
    append(|pending| pending.extend_from_slice(bytes));
}

/// The same for formatted text.
pub(crate) fn print(text: fmt::Arguments) {
    append(|pending| _ = pending.write_fmt(text));
}

fn append(write: impl FnOnce(&mut Vec<u8>)) {
    if !MUTED.load(Relaxed) {
        let mut pending = pending();
        write(&mut pending.bytes);
        pending.since.get_or_insert_with(Instant::now);
        send_if_due(pending);
    }
}

/// Standard output, in order with the answers. It never fails: an error ends the process.
#[derive(Debug)]
pub struct Stdout;

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        write(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        flush();
        Ok(())
    }
}

/// Flushes what is large or has waited long.
pub(crate) fn flush_if_due() {
    send_if_due(pending());
}

fn send_if_due(pending: MutexGuard<'_, Pending>) {
    let late = pending.since.is_some_and(|since| since.elapsed() >= LONGEST_DELAY);
    if late || interrupt::is_waiting() || pending.bytes.len() >= MOST_BYTES {
        send(pending);
    }
}

pub(crate) fn flush() {
    send(pending());
}

fn send(mut pending: MutexGuard<'_, Pending>) {
    if pending.since.take().is_none() {
        return;
    }
    status_line::erase();
    let mut stdout = io::stdout().lock();
    let sent = stdout.write_all(&pending.bytes).and_then(|()| stdout.flush());
    pending.bytes.clear();
    drop((stdout, pending));
    exit_on_failure(sent);
}

/// Ends the process if a write to standard output has failed: quietly for a closed pipe.
pub(crate) fn exit_on_failure(sent: io::Result<()>) {
    match sent {
        Ok(()) => {}
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
            interrupt::end_if_happened();
            std::process::exit(failure::exit_code().into());
        }
        Err(error) => {
            report(Failure::from(error).in_file("standard output"));
            interrupt::end_if_happened();
            std::process::exit(Status::Io as i32);
        }
    }
}

/// What standard output can show. A pipe or a file gets no colour, and room for wide pictures.
pub(crate) static SCREEN: LazyLock<Screen> = LazyLock::new(|| Screen {
    width: terminal_size::terminal_size_of(io::stdout()).map_or(250, |(width, _)| width.0.into()),
    colour: anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never,
});

/// Writes styled text to standard error, after the answers so far. Colour goes only to a terminal.
fn to_stderr(text: &str) {
    flush();
    status_line::erase();
    // There is nowhere left to report a failure of standard error.
    _ = anstream::stderr().write_all(text.as_bytes());
}

/// Prints `failure`, and sets the exit status.
pub(crate) fn report(failure: Failure) {
    failure::raise(failure.status());
    to_stderr(&failure.styled());
}

/// Does something that may block and cannot see Ctrl-C, with the answers so far flushed.
pub(crate) fn waiting<T>(wait: impl FnOnce() -> T) -> T {
    // Twice: Ctrl-C may end the process from here on, and other threads may print in between.
    flush();
    interrupt::set_waiting(true);
    flush();
    let result = wait();
    interrupt::set_waiting(false);
    result
}

/// Tells the user something that is not an error.
pub(crate) fn note(text: &str) {
    const BOLD: Style = Style::new().bold();
    to_stderr(&format!("{BOLD}note{BOLD:#}: {}\n", printable(text)));
}
