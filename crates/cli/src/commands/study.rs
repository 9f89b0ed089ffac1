//! What `compare`, `show` and `explain` share: going through cases, and writing a file of one.

use std::num::NonZero;
use std::path::Path;

use clap::Args;

use crate::args::{InputArgs, LimitArgs};
use crate::failure::Failure;
use crate::input::{self, Item};
use crate::output::{self, is_stdout, save};
use crate::puzzle::Format;
use crate::system::interrupt;

#[derive(Args)]
pub(super) struct StudyArgs {
    /// Take only case N of each file, counted from 1
    #[arg(long, value_name = "N")]
    case: Option<NonZero<u64>>,
    #[command(flatten)]
    pub(super) limits: LimitArgs,
}

/// What a command has to say about one case.
pub(super) struct Page {
    pub(super) text: String,
    /// What goes into the command's file, if that was asked for.
    pub(super) file: Option<String>,
}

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
        let at_stake = out.filter(|&out| out != "-" && out.is_file());
        let spare = |is_input: &dyn Fn(&Path) -> bool| match at_stake.filter(|out| is_input(out)) {
            Some(out) => Err(Failure::usage("this is an input, which the output would overwrite")
                .in_file(out.display())
                .help("name another file for the output")),
            None => Ok(()),
        };
        spare(&|out| input::includes(input, out))?;
        let (to_stdout, mut studied) = (out.is_some_and(is_stdout), 0);
        for item in input::cases(input, self.case, choose) {
            let item = match item {
                Ok(item) => item,
                Err(failure) => {
                    output::report(failure);
                    continue;
                }
            };
            studied += 1;
            if studied == 1 {
                spare(&|out| item.case.is_companion(out))?;
            }
            if out.is_some() && studied == 2 {
                output::note("the file holds only the first case; choose another with --case");
                if to_stdout {
                    break;
                }
            }
            let page = study(&item, out.is_some() && studied == 1)?;
            // The file comes first, since a closed pipe ends the run.
            let saved = match out.zip(page.file) {
                Some((_, file)) if to_stdout => {
                    output::write(file.as_bytes());
                    continue;
                }
                Some((out, file)) if !interrupt::happened() => {
                    save(out, &file).map_err(|error| Failure::from(error).in_file(out.display()))
                }
                _ => Ok(()),
            };
            output::print(format_args!("{}{}", if studied > 1 { between } else { "" }, page.text));
            saved?;
        }
        Ok(())
    }
}
