//! What went wrong, how it is shown, and the exit status that it leads to.

use std::fmt::{Display, Write};
use std::io;
use std::ops::Range;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use anstyle::{AnsiColor, Style};
use puzzle_io::draw::printable;
use puzzle_io::{ParseError, ReadError};
use search_core::solver::{SolveError, Unfit};
use unicode_width::UnicodeWidthStr;

/// The exit statuses above 0. The lowest one that occurs wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// A file could not be read or written, or a cluster lost a peer.
    Io = 1,
    /// Bad usage or bad input.
    BadInput = 2,
    /// A limit ended a case.
    GaveUp = 3,
    /// `compare` found strategies that disagree.
    Disagreement = 4,
    /// `check` found a softlock, or a case that cannot be solved.
    Unsound = 5,
}

static STATUS: AtomicU8 = AtomicU8::new(u8::MAX);

pub(crate) fn raise(status: Status) {
    STATUS.fetch_min(status as u8, Relaxed);
}

pub(crate) fn exit_code() -> u8 {
    match STATUS.load(Relaxed) {
        u8::MAX => 0,
        status => status,
    }
}

/// An error to show to the user.
#[derive(Debug)]
#[must_use]
pub struct Failure(Box<Details>);

#[derive(Debug)]
struct Details {
    status: Status,
    cause: String,
    file: Option<String>,
    line: Option<u64>,
    excerpt: Option<(String, Range<usize>)>,
    help: Option<String>,
}

impl Failure {
    /// A failure that leads to `status`.
    pub fn new(status: Status, cause: impl Display) -> Self {
        let cause = cause.to_string();
        Self(Box::new(Details { status, cause, file: None, line: None, excerpt: None, help: None }))
    }

    /// The options make no sense, by themselves or for this puzzle.
    pub fn usage(cause: impl Display) -> Self {
        Self::new(Status::BadInput, cause)
    }

    /// A line of the input is at fault.
    pub fn at_line(line: u64, cause: impl Display) -> Self {
        Self::usage(cause).on_line(line)
    }

    /// Names the line of the input that led to it.
    pub fn on_line(mut self, line: u64) -> Self {
        self.0.line = Some(line);
        self
    }

    /// Names the file, unless another one is named already.
    pub fn in_file(mut self, file: impl Display) -> Self {
        self.0.file.get_or_insert_with(|| file.to_string());
        self
    }

    /// Quotes the line, and points at the bytes `span` of it.
    pub fn quoting(mut self, text: String, span: Range<usize>) -> Self {
        self.0.excerpt = Some((text, span)).filter(|(text, _)| !text.is_empty());
        self
    }

    /// Says what to try instead.
    pub fn help(mut self, help: impl Display) -> Self {
        self.0.help = Some(help.to_string());
        self
    }

    pub(crate) fn status(&self) -> Status {
        self.0.status
    }

    pub(crate) fn line(&self) -> Option<u64> {
        self.0.line
    }

    /// The message, with styles for a terminal.
    pub(crate) fn styled(self) -> String {
        const RED: Style = AnsiColor::Red.on_default().bold();
        const BLUE: Style = AnsiColor::BrightBlue.on_default().bold();
        const BOLD: Style = Style::new().bold();
        let Details { cause, file, line, excerpt, help, .. } = *self.0;

        let number = line.map(|line| line.to_string()).unwrap_or_default();
        let place = match (file, line) {
            (Some(file), Some(line)) => format!("{file}:{line}: "),
            (Some(file), None) => format!("{file}: "),
            (None, _) => String::new(),
        };
        let mut text =
            format!("{RED}error{RED:#}: {BOLD}{}{BOLD:#}\n", printable(&(place + &cause)));
        let gutter = " ".repeat(number.len());
        if let Some((line, span)) = excerpt {
            let width = |part: Option<&str>| printable(part.unwrap_or_default()).width();
            let indent = " ".repeat(width(line.get(..span.start)));
            let carets = "^".repeat(width(line.get(span)).max(1));
            _ = writeln!(text, "{BLUE} {number} |{BLUE:#} {}", printable(&line));
            _ = writeln!(text, "{BLUE} {gutter} |{BLUE:#} {indent}{RED}{carets}{RED:#}");
        }
        if let Some(help) = help {
            let help = Vec::from_iter(help.split('\n').map(printable)).join("\n    ");
            _ = writeln!(text, "{BLUE} {gutter} ={BLUE:#} {BOLD}help{BOLD:#}: {help}");
        }
        text
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::new(Status::Io, error)
    }
}

impl From<SolveError> for Failure {
    fn from(error: SolveError) -> Self {
        Self::usage(error)
    }
}

impl From<Unfit> for Failure {
    fn from(error: Unfit) -> Self {
        Self::usage(error)
    }
}

impl<C: Display> From<ReadError<C>> for Failure {
    fn from(error: ReadError<C>) -> Self {
        match error {
            ReadError::Io(error) => error.into(),
            ReadError::LongLine { line } => {
                Self::at_line(line, "the line is longer than any that the format has")
            }
            ReadError::Parse(error) => {
                let ParseError { line, cause, excerpt, span, help, .. } = *error;
                let mut failure = Self::at_line(line, cause).quoting(excerpt, span);
                failure.0.help = help;
                failure
            }
            other => Self::usage(other),
        }
    }
}
