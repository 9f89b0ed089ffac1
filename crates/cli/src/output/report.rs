//! The line that is printed for an answer, and the note that goes with it.

use std::io::{BufWriter, Write};
use std::time::Duration;

use search_core::solver::Method;
use search_core::{Reason, Verdict};

use super::json::{self, Record};
use super::streams::{self, Stdout};
use crate::failure::{self, Status};
use crate::puzzle::{Answer, Origin};
use crate::system::interrupt;

/// The JSON of a costlier route is never held whole, since it can be several times the route's size.
const MOST_HELD_COST: f64 = 65_536.0;

/// An answer that is ready to print. Making it is kept apart from printing, which goes in order.
pub(crate) struct Report {
    line: Line,
    gave_up: Option<(Reason, String)>,
}

enum Line {
    Text(Vec<u8>),
    /// What a [`Record`] is made of, to be written as it is printed.
    Deferred(Box<((Origin, Method, Duration), Answer)>),
}

impl Report {
    /// The cost, `-1` or `?`.
    pub(crate) fn plain(origin: Origin, answer: &Answer) -> Self {
        let mut line = Vec::with_capacity(16);
        match &answer.verdict {
            Verdict::Found(found) => _ = write!(line, "{}", found.cost),
            Verdict::NoPath => line.extend(b"-1"),
            Verdict::GaveUp(_) => line.push(b'?'),
        }
        line.push(b'\n');
        Self { line: Line::Text(line), gave_up: gave_up(origin, answer) }
    }

    pub(crate) fn json(run: (Origin, Method, Duration), answer: Answer) -> Self {
        let gave_up = gave_up(run.0, &answer);
        let line = if answer.cost().is_some_and(|cost| f64::from(cost) <= MOST_HELD_COST) {
            let record = Record::new(run, &answer, answer.route.as_deref());
            Line::Text(json::write_line(Vec::with_capacity(512), &record))
        } else {
            Line::Deferred(Box::new((run, answer)))
        };
        Self { line, gave_up }
    }

    pub(crate) fn lacked_memory(&self) -> bool {
        matches!(self.gave_up, Some((Reason::Memory, _)))
    }

    pub(crate) fn print(self) {
        match self.line {
            Line::Text(line) => streams::write(&line),
            Line::Deferred(parts) => {
                let (run, answer) = *parts;
                let record = Record::new(run, &answer, answer.route.as_deref());
                json::write_line(BufWriter::new(Stdout), &record);
            }
        }
        if let Some((reason, note)) = self.gave_up {
            note_give_up(reason, &note);
        }
    }
}

fn gave_up(origin: Origin, answer: &Answer) -> Option<(Reason, String)> {
    Some((answer.gave_up()?, format!("{origin}: {}", answer.verdict)))
}

/// Prints the `note` of a case that gave up, and sets the exit status.
pub(crate) fn note_give_up(reason: Reason, note: &str) {
    failure::raise(Status::GaveUp);
    if reason == Reason::Cancelled && !interrupt::happened() {
        streams::note(&format!("{note}; another process of the cluster was interrupted"));
    } else {
        streams::note(note);
    }
}
