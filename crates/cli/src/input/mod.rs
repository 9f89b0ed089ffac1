//! From file names to cases.

mod detect;
mod hints;
mod source;

use std::io::{Cursor, Read};
use std::num::NonZero;
use std::path::Path;
use std::sync::Arc;

pub(crate) use source::includes;
pub use source::open_text;

use crate::args::InputArgs;
use crate::failure::{Failure, Status};
use crate::output;
use crate::puzzle::{Case, Cases, Format, Origin, Source};
use crate::system::interrupt;

/// A case, with what a command needs to know about it.
pub(crate) struct Item<T> {
    pub(crate) origin: Origin,
    pub(crate) case: Box<dyn Case>,
    /// What the command chose for this file's format, such as a method.
    pub(crate) choice: T,
}

/// The cases of all files, in order or, if one is `chosen`, that case of each file, which is then
/// read no further. After a failure it goes on with the next file.
///
/// `choose` is asked once a file, before any case is read, and may refuse the format.
pub(crate) fn cases<T: Clone + Send>(
    args: &InputArgs,
    chosen: Option<NonZero<u64>>,
    choose: impl Fn(&Format) -> Result<T, Failure> + Send,
) -> impl Iterator<Item = Result<Item<T>, Failure>> + Send {
    let mut paths = source::paths(args);
    let mut current = None;
    std::iter::from_fn(move || {
        while !interrupt::happened() {
            let file = match &mut current {
                Some(file) => file,
                None => match OpenFile::new(paths.next()?, args, &choose) {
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
    format: &'static Format,
    /// The start of its text, for a hint if the format proves wrong.
    head: Arc<[u8]>,
    cases: Cases,
    choice: T,
}

impl<'a, T: Clone> OpenFile<'a, T> {
    fn new(
        path: &'a Path,
        args: &InputArgs,
        choose: impl Fn(&Format) -> Result<T, Failure>,
    ) -> Result<Self, Failure> {
        let origin = Origin { file: path.display().to_string().leak(), case: 0 };
        let path = Some(path).filter(|&path| path != "-");
        let accept = |format| detect::check_options(format, args).and_then(|()| choose(format));
        let open = || {
            let named = args.format.or_else(|| detect::implied(path, args));
            // Options that are wrong for a named format are refused before any input is awaited.
            named.map(accept).transpose()?;
            let mut text = open_text(path)?;
            let (head, format) = detect::read_head(&mut text, named, &args.formats)?;
            let choice = accept(format)?;
            let text = Box::new(Cursor::new(Arc::clone(&head)).chain(text));
            let note = Box::new(move |note: &str| {
                output::note(&format!("{}: {note}", origin.file_name()));
            });
            let cases = (format.read)(Source { text, path, options: &args.options, note })?;
            Ok(Self { origin, path, format, head, cases, choice })
        };
        open().map_err(|failure: Failure| {
            let failure = failure.in_file(origin.file_name());
            let is_missing = failure.status() == Status::Io;
            match is_missing.then(|| hints::command(origin.file, &args.commands)).flatten() {
                Some(hint) => failure.help(hint),
                None => failure,
            }
        })
    }

    fn next(&mut self, args: &InputArgs) -> Option<Result<Item<T>, Failure>> {
        self.origin.case += 1;
        Some(match self.cases.next()? {
            Ok(case) => Ok(Item { origin: self.origin, case, choice: self.choice.clone() }),
            Err(failure) => {
                let failure = failure.in_file(self.origin.file_name());
                let is_doubtful = self.origin.case == 1
                    && failure.status() == Status::BadInput
                    && detect::implied(None, args).is_none();
                let accepts = |other: &&&Format| {
                    other.name != self.format.name && hints::accepts(other, &self.head, self.path)
                };
                match is_doubtful.then(|| args.formats.iter().find(accepts)).flatten() {
                    Some(other) => {
                        Err(failure.help(format!("this reads as --format {}", other.name)))
                    }
                    None => Err(failure),
                }
            }
        })
    }
}
