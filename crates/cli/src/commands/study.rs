//! What `compare`, `trace`, `show` and `explain` share: going through cases, and writing files.

use std::num::NonZero;
use std::path::Path;

use clap::Args;

use crate::args::{InputArgs, LimitArgs};
use crate::failure::Failure;
use crate::input::{self, Item};
use crate::output::{self, OutFile};
use crate::puzzle::Format;

#[derive(Args)]
pub(super) struct StudyArgs {
    /// Take only case N of each file, counted from 1
    #[arg(long, value_name = "N")]
    case: Option<NonZero<u64>>,
    #[command(flatten)]
    pub(super) limits: LimitArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Pictures")]
pub(super) struct PictureArgs {
    /// A title of your own
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// Number the rows and columns of a grid
    #[arg(long)]
    pub(super) coordinates: bool,
}

impl PictureArgs {
    pub(super) fn title_or<'a>(&'a self, default: &'a str) -> &'a str {
        self.title.as_deref().unwrap_or(default)
    }
}

/// What a command has to say about one case.
pub(super) struct Page {
    pub(super) text: String,
    /// What goes into the command's file, if that was asked for.
    pub(super) file: Option<String>,
}

/// The text about one case, and what it puts in each file.
type Written<'a> = (String, Vec<(OutFile<'a>, String)>);

impl StudyArgs {
    /// Prints the page of each case, with `between` between each two. The first case also fills
    /// the file `out`, which `study` is told. If that is `-`, it is all that is printed.
    pub(super) fn each_case<T: Clone + Send>(
        &self,
        input: &InputArgs,
        out: Option<&Path>,
        between: &str,
        choose: impl Fn(&Format) -> Result<T, Failure> + Send,
        mut study: impl FnMut(&Item<T>, bool) -> Result<Page, Failure>,
    ) -> Result<(), Failure> {
        let [out] = OutFile::several([out])?;
        let (to_stdout, mut studied) = (out.is_some_and(OutFile::is_stdout), 0);
        self.each_case_sparing(input, out.as_slice(), between, choose, |item| {
            studied += 1;
            if out.is_some() && studied == 2 {
                output::note("the file holds only the first case; choose another with --case");
                if to_stdout {
                    return Ok(None);
                }
            }
            let Page { text, file } = study(item, out.is_some() && studied == 1)?;
            Ok(Some((if to_stdout { String::new() } else { text }, Vec::from_iter(out.zip(file)))))
        })
    }

    /// Prints and saves what `study` gives for each case, until that is `None`. It fails at once if
    /// one of the `outs` is an input.
    pub(super) fn each_case_sparing<'a, T: Clone + Send>(
        &self,
        input: &InputArgs,
        outs: &[OutFile],
        between: &str,
        choose: impl Fn(&Format) -> Result<T, Failure> + Send,
        mut study: impl FnMut(&Item<T>) -> Result<Option<Written<'a>>, Failure>,
    ) -> Result<(), Failure> {
        outs.iter().try_for_each(|out| out.spare(|path| input::includes(input, path)))?;
        let mut is_first = true;
        for item in input::cases(input, self.case, choose) {
            let item = match item {
                Ok(item) => item,
                Err(failure) => {
                    output::report(failure);
                    continue;
                }
            };
            if is_first {
                outs.iter().try_for_each(|out| out.spare(|path| item.case.is_companion(path)))?;
            }
            let Some((text, files)) = study(&item)? else { break };
            // The files come first, since a closed pipe ends the run.
            let saved = files.iter().try_for_each(|(out, content)| out.write(content));
            let gap = if std::mem::take(&mut is_first) { "" } else { between };
            if !text.is_empty() {
                output::print(format_args!("{gap}{text}"));
            }
            saved?;
        }
        Ok(())
    }
}
