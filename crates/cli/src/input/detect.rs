//! Telling a file's format, and whether the options fit it.

use std::ffi::OsStr;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use crate::args::InputArgs;
use crate::failure::Failure;
use crate::puzzle::{Detection, Format};

/// The least and the most text that is asked for to tell the format.
pub(super) const HEAD_STEP: usize = 4096;
const LONGEST_HEAD: usize = 1 << 20;

/// The format that a file's name or the options imply. Later formats come first.
pub(super) fn implied(path: Option<&Path>, args: &InputArgs) -> Option<&'static Format> {
    let extension = path.and_then(Path::extension).unwrap_or(OsStr::new(""));
    let is_implied = |format: &&Format| {
        let mut implying = format.options.iter().filter(|option| option.implies_format);
        format.extensions.iter().any(|own| extension.eq_ignore_ascii_case(own))
            || implying.any(|option| args.options.get(option.name).is_some())
    };
    args.formats.iter().copied().rfind(is_implied)
}

/// Reads until the first bytes are in and the format shows, if none is `named`.
pub(super) fn read_head(
    text: &mut impl Read,
    named: Option<&'static Format>,
    formats: &[&'static Format],
) -> io::Result<(Arc<[u8]>, &'static Format)> {
    let mut head = Vec::new();
    loop {
        let known = head.len();
        head.resize(known + known.max(HEAD_STEP), 0);
        let count = text.read(&mut head[known..])?;
        head.truncate(known + count);
        let is_last = count == 0 || head.len() >= LONGEST_HEAD;
        if (is_last || head.len() > 3)
            && let Some(format) = named.or_else(|| detected(&head, is_last, formats))
        {
            return Ok((head.into(), format));
        }
    }
}

fn detected(head: &[u8], is_last: bool, formats: &[&'static Format]) -> Option<&'static Format> {
    for &format in formats.iter().rev() {
        match (format.detect)(head, is_last) {
            Detection::Yes => return Some(format),
            Detection::Undecided if !is_last => return None,
            Detection::Undecided | Detection::No => {}
        }
    }
    formats.first().copied()
}

/// Refuses options that `format` would ignore, and values that it does not take.
pub(super) fn check_options(format: &Format, args: &InputArgs) -> Result<(), Failure> {
    let refusal = |given: String| {
        Failure::usage(format!("--{given} does not fit the format {}", format.name))
    };
    args.options.0.iter().try_for_each(|(name, value)| {
        let Some(option) = format.option(name) else {
            let owners = args.formats.iter().filter(|other| other.option(name).is_some());
            let owners = Vec::from_iter(owners.map(|owner| owner.name)).join(" or ");
            return Err(refusal((*name).to_owned()).help(format!("it is for --format {owners}")));
        };
        (option.check)(value).map_err(|help| refusal(format!("{name} {value}")).help(help))
    })
}
