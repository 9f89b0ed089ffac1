//! From file names to cases: telling the format, and reading by it.

use std::fmt;
use std::io::{self, Cursor, Read};
use std::num::NonZero;
use std::path::Path;
use std::sync::Arc;

use serde::Serialize;

use crate::args::InputArgs;
use crate::failure::{Failure, Status};
use crate::puzzle::{Case, Cases, Puzzle, Source};
use crate::puzzles::{self, PUZZLES};
use crate::{commands, interrupt, output, source};

/// The least and the most text that is asked for to tell the format.
const HEAD_STEP: usize = 4096;
const LONGEST_HEAD: usize = 1 << 20;

/// Where a case comes from.
#[derive(Clone, Copy, Serialize)]
pub(crate) struct Origin {
    /// As it was given; `-` for standard input.
    pub(crate) file: &'static str,
    /// Counted from 1 in each file.
    pub(crate) case: u64,
}

impl Origin {
    fn file_name(self) -> &'static str {
        if self.file == "-" { "<stdin>" } else { self.file }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, case {}", self.file_name(), self.case)
    }
}

/// A case, with what a command needs to know about it.
pub(crate) struct Item<T> {
    pub(crate) origin: Origin,
    pub(crate) case: Box<dyn Case>,
    /// What the command chose for this file's puzzle, such as a strategy.
    pub(crate) plan: T,
}

/// The cases of all files, in order. After a failure it goes on with the next file.
///
/// `plan` is asked once a file, before any case is read, and may refuse the puzzle.
pub(crate) fn cases<T: Clone + Send>(
    args: &InputArgs,
    plan: impl Fn(&Puzzle) -> Result<T, Failure> + Send,
) -> impl Iterator<Item = Result<Item<T>, Failure>> + Send {
    chosen_cases(args, None, plan)
}

/// The same or, if a case is `chosen`, that one of each file, which is then read no further.
pub(crate) fn chosen_cases<T: Clone + Send>(
    args: &InputArgs,
    chosen: Option<NonZero<u64>>,
    plan: impl Fn(&Puzzle) -> Result<T, Failure> + Send,
) -> impl Iterator<Item = Result<Item<T>, Failure>> + Send {
    let mut paths = source::paths(args);
    let mut current = None;
    std::iter::from_fn(move || {
        while !interrupt::happened() {
            let file = match &mut current {
                Some(file) => file,
                None => match OpenFile::new(paths.next()?, args, &plan) {
                    Ok(file) => current.insert(file),
                    Err(failure) => return Some(Err(failure)),
                },
            };
            let item = match (file.next(args), chosen) {
                (Some(Ok(_)), Some(chosen)) if file.origin.case < chosen.get() => continue,
                (None, Some(chosen)) => {
                    let last = file.origin.case - 1;
                    let cause = format!("there is no case {chosen}: the file has only {last}");
                    Some(Err(Failure::usage(cause).in_file(file.origin.file_name())))
                }
                (item, _) => item,
            };
            if chosen.is_some() || !matches!(item, Some(Ok(_))) {
                current = None;
            }
            if item.is_some() {
                return item;
            }
        }
        None
    })
}

struct OpenFile<'a, T> {
    origin: Origin,
    path: Option<&'a Path>,
    puzzle: &'static Puzzle,
    /// The first of its text, for a hint if the format proves wrong.
    head: Arc<[u8]>,
    cases: Cases,
    plan: T,
}

impl<'a, T: Clone> OpenFile<'a, T> {
    fn new(
        path: &'a Path,
        args: &InputArgs,
        plan: impl Fn(&Puzzle) -> Result<T, Failure>,
    ) -> Result<Self, Failure> {
        let origin = Origin { file: path.display().to_string().leak(), case: 0 };
        let path = Some(path).filter(|&path| path != "-");
        let open = || {
            let named = args.format.or_else(|| puzzles::implied(path, args));
            // Options that are wrong for a named format are refused before any input is awaited.
            if let Some(puzzle) = named {
                check_options(puzzle, args)?;
                plan(puzzle)?;
            }
            let mut text = source::open_text(path)?;
            let (head, puzzle) = read_head(&mut text, named)?;
            check_options(puzzle, args)?;
            let plan = plan(puzzle)?;
            let text = Box::new(Cursor::new(Arc::clone(&head)).chain(text));
            let note = Box::new(move |note: &str| {
                output::note(&format!("{}: {note}", origin.file_name()));
            });
            let cases = (puzzle.read)(Source { text, path, note }, args)?;
            Ok(Self { origin, path, puzzle, head, cases, plan })
        };
        open().map_err(|failure: Failure| {
            let failure = failure.in_file(origin.file_name());
            match (failure.status() == Status::Io).then(|| commands::hint(origin.file)).flatten() {
                Some(hint) => failure.help(hint),
                None => failure,
            }
        })
    }

    fn next(&mut self, args: &InputArgs) -> Option<Result<Item<T>, Failure>> {
        self.origin.case += 1;
        Some(match self.cases.next()? {
            Ok(case) => Ok(Item { origin: self.origin, case, plan: self.plan.clone() }),
            Err(failure) => {
                let failure = failure.in_file(self.origin.file_name());
                let doubtful = self.origin.case == 1
                    && failure.status() == Status::BadInput
                    && args.grid_option().is_none();
                match doubtful.then(|| self.other_format(args)).flatten() {
                    Some(format) => Err(failure.help(format!("this reads as --format {format}"))),
                    None => Err(failure),
                }
            }
        })
    }

    /// Another format whose reader accepts the head, as far as that goes.
    fn other_format(&self, args: &InputArgs) -> Option<&'static str> {
        let lines = self.head.split(|&byte| byte == b'\n').count() as u64;
        let is_cut = |failure: Failure| {
            self.head.len() > HEAD_STEP / 2
                && failure.line().is_some_and(|line| line + 1 >= lines.max(4))
        };
        let accepts = |puzzle: &Puzzle| {
            let goal = puzzle.goals.first().filter(|_| !puzzle.has_legend).map(|&goal| goal.into());
            let args = InputArgs { goal, split_start: false, ..args.clone() };
            let text = Box::new(Cursor::new(Arc::clone(&self.head)));
            let first =
                (puzzle.read)(Source { text, path: self.path, note: Box::new(|_| ()) }, &args)
                    .ok()?
                    .next()?;
            // A reader that goes on to look for another file has understood this one.
            let understood = |failure: Failure| failure.status() == Status::Io || is_cut(failure);
            Some(first.map_or_else(understood, |_| true))
        };
        let mut others = PUZZLES.iter().filter(|other| other.format != self.puzzle.format);
        others.find(|other| accepts(other) == Some(true)).map(|other| other.format)
    }
}

/// Refuses options that `puzzle` would otherwise ignore.
fn check_options(puzzle: &Puzzle, args: &InputArgs) -> Result<(), Failure> {
    let refuse = |option: &str, fits: &dyn Fn(&Puzzle) -> bool| {
        let formats: Vec<_> = PUZZLES.iter().filter(|p| fits(p)).map(|p| p.format).collect();
        let cause = format!("{option} does not fit the format {}", puzzle.format);
        Err(Failure::usage(cause).help(format!("it is for --format {}", formats.join(" or "))))
    };
    let is_board = |goal: &str| puzzle.goals.contains(&"BOARD") && goal.contains(char::is_numeric);
    match args.goal.as_deref() {
        Some(_) if puzzle.goals.is_empty() => refuse("--goal", &|other| !other.goals.is_empty()),
        Some(goal) if !puzzle.goals.contains(&goal) && !is_board(goal) => {
            let (format, goals) = (puzzle.format, puzzle.goals.join(" or "));
            let cause = format!("--goal {goal} does not fit the format {format}");
            Err(Failure::usage(cause).help(format!("{format} takes --goal {goals}")))
        }
        _ if puzzle.has_legend => Ok(()),
        _ if let Some(option) = args.grid_option() => refuse(option, &|other| other.has_legend),
        _ if args.split_start => refuse("--split-start", &|other| other.has_legend),
        _ => Ok(()),
    }
}

/// Reads until the first line is in and the format shows.
fn read_head(
    text: &mut impl Read,
    named: Option<&'static Puzzle>,
) -> io::Result<(Arc<[u8]>, &'static Puzzle)> {
    let mut head = Vec::new();
    loop {
        let known = head.len();
        head.resize(known + known.max(HEAD_STEP), 0);
        let count = text.read(&mut head[known..])?;
        head.truncate(known + count);
        let last = count == 0 || head.len() >= LONGEST_HEAD;
        if (last || head.len() > 3)
            && let Some(puzzle) = named.or_else(|| puzzles::detected(&head, last))
        {
            return Ok((head.into(), puzzle));
        }
    }
}
