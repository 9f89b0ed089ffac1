//! What a search needs of a network.

use super::tally::Tally;
use crate::Reason;

/// The processes that share a search. The `search-cluster` crate provides them.
pub trait Peers<S> {
    /// This process's place among them.
    fn seat(&self) -> Seat;

    /// Sends `parcels[i]` to process `i`, this one included, and does not wait.
    fn send(&mut self, parcels: Vec<Parcel<S>>);

    /// Waits for the next parcel of each process, and returns them in the processes' order.
    ///
    /// # Errors
    /// If a peer is lost. The search gives up for the reason returned.
    fn receive(&mut self) -> Result<Vec<Parcel<S>>, Reason>;
}

/// One process's place among its [`Peers`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seat {
    /// Which one it is, from 0.
    pub process: usize,
    /// How many there are.
    pub processes: usize,
    /// The threads that each one runs: the same number for all, and at least 1.
    pub threads: usize,
}

/// What one process sends another in a round. Only the search reads it.
#[derive(Debug)]
pub struct Parcel<S> {
    /// How the sender is getting on.
    pub figures: [u64; Tally::FIGURES],
    /// States for the receiver.
    pub batches: Vec<Vec<S>>,
}
