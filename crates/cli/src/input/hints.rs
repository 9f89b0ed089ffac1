//! Guesses at what was meant, for input that failed.

use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;

use super::detect::HEAD_STEP;
use crate::failure::{Failure, Status};
use crate::puzzle::{Format, Options, Source};

/// Whether the reader of `format` accepts the `head` of a file, as far as that goes.
pub(super) fn accepts(format: &Format, head: &Arc<[u8]>, path: Option<&Path>) -> bool {
    let needed = format.options.iter().filter_map(|own| Some((own.name, own.placeholder?.into())));
    let options = &Options(needed.collect());
    let (text, note) = (Box::new(Cursor::new(Arc::clone(head))), Box::new(|_: &str| ()));
    let cases = (format.read)(Source { text, path, options, note });
    let Some(first) = cases.ok().and_then(|mut cases| cases.next()) else { return false };

    let lines = head.split(|&byte| byte == b'\n').count() as u64;
    let is_cut = |line: u64| head.len() > HEAD_STEP / 2 && line + 1 >= lines.max(4);
    // A reader that goes on to look for another file has understood this one.
    let is_understood =
        |failure: Failure| failure.status() == Status::Io || failure.line().is_some_and(is_cut);
    first.map_or_else(is_understood, |_| true)
}

/// Advice for a `word` that names no file, if it seems to have been meant as one of the `commands`.
pub(super) fn command(word: &str, commands: &[String]) -> Option<String> {
    let names = commands.iter().map(String::as_str).chain(["solve"]);
    let distance = |name| (strsim::osa_distance(name, &word.to_lowercase()), name);
    let (_, name) = names.map(distance).filter(|(edits, name)| 3 * edits <= name.len()).min()?;
    Some(match name {
        "solve" => "solving takes no command: give the files alone".to_owned(),
        _ if name == word => "a command comes before its options".to_owned(),
        _ => format!("did you mean the command {name}?"),
    })
}
