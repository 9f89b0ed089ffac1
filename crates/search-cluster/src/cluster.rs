//! A cluster as its searches see it.

use std::{
    hash::{BuildHasher, Hash},
    num::NonZero,
    thread::available_parallelism,
    time::Duration,
};

use foldhash::fast::FixedState;
use search_core::{
    Reason,
    layered::{Parcel, Peers, Seat},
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
/// [`Layered::across`](search_core::layered::Layered::across).
pub struct Agreed<'a>(&'a mut Cluster);

impl Cluster {
    /// Joins as number `process` of `hosts`, listening on that address alone, and only until all
    /// have joined. They may start in any order.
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
            .map_err(|error| Error::Start(hosts.peer(process), error.to_string()))?;
        let threads = NonZero::new(settings.threads).or_else(|| available_parallelism().ok());
        let seat = Seat { process, processes, threads: threads.map_or(1, NonZero::get) };
        let mut cluster = Self { hosts: hosts.clone(), seat, post, failure: None, bytes_sent: 0 };
        let mut offers = vec![seat.threads; processes];
        cluster.trade(&mut offers)?;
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
        let mut fingerprints = vec![own; self.seat.processes];
        self.trade(&mut fingerprints)?;
        if let Some(process) = fingerprints.iter().position(|&other| other != own) {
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

    /// Sends `items[i]` to each peer `i`, and replaces it by what that peer sent.
    fn trade<T: Serialize + DeserializeOwned>(&mut self, items: &mut [T]) -> Result<(), Error> {
        self.check()?;
        self.try_trade(items).map_err(|error| self.failure.insert(error).clone())
    }

    fn try_trade<T: Serialize + DeserializeOwned>(&mut self, items: &mut [T]) -> Result<(), Error> {
        let Self { hosts, seat, post, bytes_sent, .. } = self;
        let peers = || (0..seat.processes).filter(|&peer| peer != seat.process);
        let lost = |process, cause: String| Error::Lost(hosts.peer(process), cause);
        let mut letters = Vec::new();
        for peer in peers() {
            let bytes = bincode::serialize(&items[peer]).map_err(|e| lost(peer, e.to_string()))?;
            *bytes_sent += bytes.len() as u64;
            letters.push((peer, bytes));
        }
        let letters = post.trade(letters).map_err(|(peer, cause)| lost(peer, cause))?;
        if let Some(peer) = peers().find(|&peer| letters.iter().all(|&(from, _)| from != peer)) {
            return Err(lost(peer, "it left early".to_owned()));
        }
        for (peer, bytes) in letters {
            let item = bincode::deserialize(&bytes);
            items[peer] = item.map_err(|_| Error::Disagreement(hosts.peer(peer)))?;
        }
        Ok(())
    }
}

impl<S: Serialize + DeserializeOwned> Peers<S> for Agreed<'_> {
    fn seat(&self) -> Seat {
        self.0.seat
    }

    fn exchange(&mut self, parcels: &mut [Parcel<S>]) -> Result<(), Reason> {
        let open = |parcel: &mut Parcel<S>| (parcel.figures, std::mem::take(&mut parcel.batches));
        let mut contents: Vec<_> = parcels.iter_mut().map(open).collect();
        self.0.trade(&mut contents).map_err(|_| Reason::Cancelled)?;
        for (parcel, (figures, batches)) in parcels.iter_mut().zip(contents) {
            *parcel = Parcel { figures, batches };
        }
        Ok(())
    }
}
