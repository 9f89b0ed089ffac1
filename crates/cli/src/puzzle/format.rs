//! A kind of file, and how its cases are read.

use std::io::Read;
use std::path::Path;

use search_core::solver::{Methods, Strategy};

use super::Case;
use crate::failure::Failure;

/// A kind of puzzle in one file format. Start from [`Format::new`], and set other fields by
/// `Format { methods, ..Format::new(..) }`.
pub struct Format {
    /// Its name for `--format`.
    pub name: &'static str,
    /// Its line in `--help`.
    pub about: &'static str,
    /// Starts to read a file. What its cases share, such as a map or tables, the iterator keeps.
    pub read: fn(Source) -> Result<Cases, Failure>,
    /// What `--algo` and `--heuristic` may be.
    pub methods: Methods,
    /// Its own options. Those of other formats are refused.
    pub options: &'static [FormatOption],
    /// The file extensions that imply it.
    pub extensions: &'static [&'static str],
    /// Whether a file that starts with these bytes is in this format. Later formats of an
    /// [`App`](crate::App) are asked first. The flag says that no more bytes will be shown.
    pub detect: fn(&[u8], bool) -> Detection,
}

impl Format {
    /// A format with no options, whose moves cost one and whose cases have one heuristic.
    pub const fn new(
        name: &'static str,
        about: &'static str,
        read: fn(Source) -> Result<Cases, Failure>,
    ) -> Self {
        use Strategy::{AStar, Bfs, Dfs, Dijkstra, Greedy, IdaStar};
        let strategies = &[AStar, Bfs, Dijkstra, IdaStar, Greedy, Dfs];
        let methods = Methods { strategies, heuristics: &["best", "none"] };
        let detect = |_: &_, _| Detection::No;
        Self { name, about, read, methods, options: &[], extensions: &[], detect }
    }

    pub(crate) fn option(&self, name: &str) -> Option<&'static FormatOption> {
        self.options.iter().find(|option| option.name == name)
    }
}

/// Whether the start of a file shows its format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detection {
    /// It is in this format.
    Yes,
    /// Nothing says so.
    No,
    /// More of it is needed to tell.
    Undecided,
}

/// An option that belongs to a format. Several formats may have one of the same name.
#[derive(Clone, Copy)]
pub struct FormatOption {
    /// Its long name, without the dashes.
    pub name: &'static str,
    /// What its value is called in `--help`, or `None` for a flag.
    pub value_name: Option<&'static str>,
    /// Its line in `--help`. The lines of options that share a name are joined.
    pub help: &'static str,
    /// Refuses a value, before any input is read. The error says what would do.
    pub check: fn(&str) -> Result<(), String>,
    /// Whether to give it is to choose the format.
    pub implies_format: bool,
    /// For an option that the format needs: any valid value, with which a file that failed in
    /// another format is tried in this one, for a hint.
    pub placeholder: Option<&'static str>,
}

impl FormatOption {
    /// An option that takes any value, or a flag.
    pub const fn new(
        name: &'static str,
        value_name: Option<&'static str>,
        help: &'static str,
    ) -> Self {
        Self { name, value_name, help, check: |_| Ok(()), implies_format: false, placeholder: None }
    }
}

/// The formats' options that were given, each with its value, which is empty for a flag.
#[derive(Clone, Debug, Default)]
pub struct Options(pub(crate) Vec<(&'static str, String)>);

impl Options {
    /// The last value of the option `name`.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.all(name).last()
    }

    /// Every value of the option `name`, in order.
    pub fn all<'o>(&'o self, name: &str) -> impl Iterator<Item = &'o str> {
        self.0.iter().filter(move |(given, _)| *given == name).map(|(_, value)| value.as_str())
    }
}

/// One file to read.
#[non_exhaustive]
pub struct Source<'a> {
    /// UTF-8 without a byte-order mark, and not buffered.
    pub text: Box<dyn Read + Send>,
    /// `None` for standard input.
    pub path: Option<&'a Path>,
    /// The format's options, which have passed their checks.
    pub options: &'a Options,
    /// Tells the user something about the file that is no error.
    pub note: Box<dyn Fn(&str) + Send>,
}

/// The cases of one file. Reading stops at the first failure, which gets the file's name later.
pub type Cases = Box<dyn Iterator<Item = Result<Box<dyn Case>, Failure>> + Send>;

/// Boxes the cases of a file.
pub fn cases<C: Case + 'static, E: Into<Failure>>(
    cases: impl IntoIterator<Item = Result<C, E>, IntoIter: Send + 'static>,
) -> Cases {
    Box::new(cases.into_iter().map(|case| Ok(Box::new(case.map_err(E::into)?) as _)))
}
