//! Why a cluster cannot work.

use std::{fmt, io, net::IpAddr, time::Duration};

/// A process of the cluster.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Peer {
    /// Its number, from 0.
    pub process: usize,
    /// Its `host:port`.
    pub address: String,
}

impl fmt::Display for Peer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "process {} ({})", self.process, self.address)
    }
}

/// Why a cluster cannot work.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The hosts have no process of this number.
    #[error("there is no process {process}: the hosts are numbered 0 to {}", processes - 1)]
    NoSuchProcess {
        /// The number asked for.
        process: usize,
        /// How many hosts there are.
        processes: usize,
    },
    /// The system refused this process its address, a socket or a thread.
    #[error("{0} cannot start: {1}")]
    Start(Peer, String),
    /// This process's host name has only a loopback address, and a peer is on another machine.
    #[error("{0} resolves to the loopback address {1}, which other machines cannot reach")]
    Loopback(Peer, IpAddr),
    /// This process may open no more sockets.
    #[error("{0} has run out of file descriptors")]
    Descriptors(Peer),
    /// A peer did not come in time, and a call from an address that no peer has was refused.
    #[error("{0} did not join within {1:?}, and a call from the unlisted address {2} was refused")]
    Unlisted(Peer, Duration, IpAddr),
    /// A peer's host name has no address.
    #[error("{0} cannot be found: {1}")]
    Unknown(Peer, String),
    /// A peer did not come in time.
    #[error("{0} did not join within {1:?}")]
    Absent(Peer, Duration),
    /// A peer's connection broke, or it fell silent or left.
    #[error("{0} was lost: {1}")]
    Lost(Peer, String),
    /// A peer has another list of hosts, or another version of the protocol.
    #[error("a process was started with another list of hosts, or is of another version")]
    Stranger,
    /// A state's `Serialize` failed.
    #[error("a state cannot be sent: {0}")]
    Unsendable(String),
    /// A peer is about to run another search.
    #[error("{0} was given a different puzzle or options, or is a different build")]
    Disagreement(Peer),
}

impl Error {
    /// The system refused `own`, this process, what it needs to start.
    pub(crate) fn at_start(own: Peer, error: &io::Error) -> Self {
        if lacks_descriptors(error) {
            Self::Descriptors(own)
        } else {
            Self::Start(own, error.to_string())
        }
    }
}

/// Whether `error` says that the process or the system has too many open files.
pub(crate) fn lacks_descriptors(error: &io::Error) -> bool {
    // `ENFILE` and `EMFILE` on every Unix, and `WSAEMFILE`. They have no stable `ErrorKind`.
    let codes: &[i32] = if cfg!(windows) { &[10024] } else { &[23, 24] };
    error.raw_os_error().is_some_and(|code| codes.contains(&code))
}
