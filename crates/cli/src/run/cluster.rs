//! Going through the cases in step with the other processes of a cluster.

use std::hash::Hash;
use std::io::Read;
use std::path::Path;

use search_cluster::{Agreed, Cluster, Error, Hosts, HostsError, Settings};

use crate::args::{LimitArgs, ParallelArgs};
use crate::failure::{Failure, Status};
use crate::input::{Item, open_text};
use crate::output;
use crate::system::interrupt;

/// What the processes must have in common at each step.
#[derive(Hash)]
enum Turn {
    Case(u64),
    BadInput,
    End,
}

/// Joins the cluster of `hosts`, and takes each case through `search` and then `print`.
///
/// All must have the same cases, `options` and limits, but for the one on memory. A result is not
/// printed if a peer was lost on the way to it, and only process 0 writes to standard output.
pub(crate) fn run<T, R>(
    (hosts, args): (&Path, &ParallelArgs),
    (options, limits): (impl Hash, LimitArgs),
    cases: impl Iterator<Item = Result<Item<T>, Failure>>,
    mut search: impl FnMut(&Item<T>, Agreed) -> Result<R, Failure>,
    mut print: impl FnMut(R),
) -> Result<(), Failure> {
    let hosts = read_hosts(hosts).map_err(|failure| failure.in_file(hosts.display()))?;
    let mut settings = Settings::default();
    settings.threads = args.threads();
    settings.patience = args.peer_timeout.unwrap_or(settings.patience);
    let process = args.process.unwrap_or_default();
    let mut cluster = output::waiting(|| Cluster::join(&hosts, process, settings))?;
    if process > 0 {
        output::mute();
    }
    let terms = (options, limits.max_states, limits.timeout);
    for item in cases {
        match item {
            Ok(item) => {
                let unfit = || Failure::usage("this puzzle cannot be searched by a cluster");
                let turn = Turn::Case(item.case.fingerprint().ok_or_else(unfit)?);
                let result = search(&item, cluster.agree(&(&terms, turn))?);
                cluster.check()?;
                print(result?);
            }
            Err(failure) => {
                output::report(failure);
                cluster.agree(&(&terms, Turn::BadInput))?;
            }
        }
    }
    if !interrupt::happened() {
        cluster.agree(&(&terms, Turn::End))?;
    }
    output::flush();
    Ok(())
}

fn read_hosts(path: &Path) -> Result<Hosts, Failure> {
    let mut bytes = Vec::new();
    open_text(Some(path))?.read_to_end(&mut bytes)?;
    let fault = |error: HostsError| Failure::at_line(error.line as u64, error);
    String::from_utf8_lossy(&bytes).parse().map_err(fault)
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::NoSuchProcess { .. } | Error::Stranger | Error::Disagreement(_) => {
                Self::usage(error)
            }
            Error::Absent(..) => Self::new(Status::Io, error)
                .help("start one process for each host; --peer-timeout allows more time"),
            Error::Unlisted(..) => Self::new(Status::Io, error)
                .help("give all processes the same hosts, with the addresses that they dial from"),
            Error::Loopback(..) => Self::new(Status::Io, error)
                .help("list this machine by its IP address, or correct its name in /etc/hosts"),
            Error::Descriptors(_) => Self::new(Status::Io, error)
                .help("raise ulimit -n: each peer takes four descriptors"),
            _ => Self::new(Status::Io, error),
        }
    }
}
