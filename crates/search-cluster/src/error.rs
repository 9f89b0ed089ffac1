//! Why a cluster cannot work.

use std::{fmt, time::Duration};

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
