//! A cluster as its searches see it.

use std::{
    hash::{BuildHasher, Hash},
    iter::repeat_n,
    num::NonZero,
    thread::available_parallelism,
    time::Duration,
};

use foldhash::fast::FixedState;
use search_core::{
    Reason,
    layered::{Peers, Seat},
};
use serde::{Serialize, de::DeserializeOwned};

use crate::{Error, Hosts, connect::connect, dataflow::Post};

/// Below this, a peer would be given up between two of its heartbeats.
const LEAST_PATIENCE: Duration = Duration::from_secs(1);

/// What a process brings to a cluster.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// The threads that it offers, or 0 for one a core. All processes run the lowest offer.
    pub threads: usize,
    /// How long it waits for a peer to join, and for a word from one that has. The default is 15
    /// seconds, and the least is one.
    pub patience: Duration,
}

impl Default for Settings {
    fn default() -> Self {
        Self { threads: 0, patience: Duration::from_secs(15) }
    }
}

/// This process's connections to the others. Dropping it leaves the cluster.
///
/// A failure is final, and leaves a few idle threads behind, since timely cannot end them.
pub struct Cluster {
    hosts: Hosts,
    seat: Seat,
    post: Post,
    failure: Option<Error>,
    bytes_sent: u64,
}

/// A cluster whose processes are about to run the same search: pass it to
/// [`Sharded::across`](search_core::layered::Sharded::across).
pub struct Agreed<'a>(&'a mut Cluster);

impl Cluster {
    /// Joins as number `process` of `hosts`, listening on that address alone, and only until all
    /// have joined. It dials from that address, and accepts a peer only from the peer's own.
    /// They may start in any order.
    ///
    /// # Errors
    /// If the address cannot be had, or a peer does not come in time or has other hosts.
    pub fn join(hosts: &Hosts, process: usize, settings: Settings) -> Result<Self, Error> {
        let processes = hosts.count();
        if process >= processes {
            return Err(Error::NoSuchProcess { process, processes });
        }
        let patience = settings.patience.max(LEAST_PATIENCE);
        let post = Post::open(connect(hosts, process, patience)?, process, patience)
            .map_err(|error| Error::at_start(hosts.peer(process), &error))?;
        let threads = NonZero::new(settings.threads).or_else(|| available_parallelism().ok());
        let seat = Seat { process, processes, threads: threads.map_or(1, NonZero::get) };
        let mut cluster = Self { hosts: hosts.clone(), seat, post, failure: None, bytes_sent: 0 };
        cluster.send(repeat_n(seat.threads, processes));
        let offers = cluster.receive::<usize>()?;
        cluster.seat.threads = offers.into_iter().fold(seat.threads, usize::min);
        Ok(cluster)
    }

    /// This process's place, and the number of threads that all have agreed on.
    pub fn seat(&self) -> Seat {
        self.seat
    }

    /// Makes sure that every process has the same `search`: a value that covers the puzzle, the
    /// starts, the goal and the limits on cost and expansions.
    ///
    /// # Errors
    /// If a peer has another, or is lost.
    pub fn agree(&mut self, search: &impl Hash) -> Result<Agreed<'_>, Error> {
        // States are dealt by the same hash function, so builds that hash apart are refused too.
        let own = FixedState::default().hash_one((env!("CARGO_PKG_VERSION"), search));
        self.send(repeat_n(own, self.seat.processes));
        if let Some(process) = self.receive::<u64>()?.iter().position(|&other| other != own) {
            return Err(self.failure.insert(Error::Disagreement(self.hosts.peer(process))).clone());
        }
        Ok(Agreed(self))
    }

    /// Tells whether the cluster still works. A search that loses a peer gives up as
    /// [cancelled](Reason::Cancelled), and this says why.
    ///
    /// # Errors
    /// The first failure.
    pub fn check(&self) -> Result<(), Error> {
        self.failure.clone().map_or(Ok(()), Err)
    }

    /// The bytes that this process has sent, without the headers of timely and of TCP.
    pub fn bytes_sent(&self) -> u64 {
        self.bytes_sent
    }

    /// Sends an item to each process in turn. A failure shows at the next `receive`.
    fn send<T: Serialize>(&mut self, items: impl Iterator<Item = T>) {
        match items.map(|item| bincode::serialize(&item)).collect::<Result<Vec<_>, _>>() {
            Ok(letters) => {
                let all: usize = letters.iter().map(Vec::len).sum();
                self.bytes_sent += (all - letters[self.seat.process].len()) as u64;
                self.post.send(letters.into_iter().enumerate().collect());
            }
            Err(error) => _ = self.failure.get_or_insert(Error::Unsendable(error.to_string())),
        }
    }

    /// The next item from each process.
    fn receive<T: DeserializeOwned>(&mut self) -> Result<Vec<T>, Error> {
        self.check()?;
        let lost = |process, cause| Error::Lost(self.hosts.peer(process), cause);
        let letters = self.post.receive().map_err(|(process, cause)| lost(process, cause));
        let items = letters.and_then(|letters| {
            let open = |process| {
                let Some((_, bytes)) = letters.iter().find(|&&(from, _)| from == process) else {
                    return Err(lost(process, "it left early".to_owned()));
                };
                bincode::deserialize(bytes)
                    .map_err(|_| Error::Disagreement(self.hosts.peer(process)))
            };
            (0..self.seat.processes).map(open).collect()
        });
        items.map_err(|error| self.failure.insert(error).clone())
    }
}

impl<T: Serialize + DeserializeOwned> Peers<T> for Agreed<'_> {
    fn seat(&self) -> Seat {
        self.0.seat
    }

    fn send(&mut self, parcels: Vec<T>) {
        self.0.send(parcels.into_iter());
    }

    fn receive(&mut self) -> Result<Vec<T>, Reason> {
        self.0.receive().or(Err(Reason::Cancelled))
    }
}
