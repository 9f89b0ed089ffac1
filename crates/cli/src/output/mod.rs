//! What the commands write: answers, JSON, messages, the progress line and files.

pub(crate) mod json;
mod progress;
mod report;
mod save;
mod status_line;
mod streams;

pub(crate) use progress::{Ticker, with_progress};
pub(crate) use report::{Report, note_give_up};
pub(crate) use save::OutFile;
pub use streams::Stdout;
pub(crate) use streams::{
    SCREEN, exit_on_failure, flush, mute, note, print, report, waiting, write,
};
