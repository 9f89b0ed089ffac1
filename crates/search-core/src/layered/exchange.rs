//! How batches and reports pass between the processes of a cluster.

use std::mem::take;

use super::{
    report::{Figures, Report},
    shard::{Batch, CostOf, Shard, Slot},
};
use crate::{Halt, Reason};

/// The processes that share a search, and send each other parcels `T`. The `search-cluster` crate
/// provides them.
pub trait Peers<T> {
    /// This process's place among them.
    fn seat(&self) -> Seat;

    /// Sends `parcels[i]` to process `i`, this one included, and does not wait.
    fn send(&mut self, parcels: Vec<T>);

    /// Waits for the next parcel of each process, and returns them in the processes' order.
    ///
    /// # Errors
    /// If a peer is lost. The search gives up for the reason returned.
    fn receive(&mut self) -> Result<Vec<T>, Reason>;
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

/// What one process sends another in a round: a report, and states. Only the search reads it. It
/// has serde's traits if the states and the costs do.
pub type Parcel<K> = (Figures<CostOf<K>>, Vec<Batch<K>>);

/// The other processes of a search.
pub(super) struct Exchange<'a, K: Shard> {
    pub(super) peers: Box<dyn Peers<Parcel<K>> + 'a>,
    /// The rounds whose parcels are sent and not yet received.
    in_flight: usize,
}

impl<'a, K: Shard> Exchange<'a, K> {
    pub(super) fn new(peers: Box<dyn Peers<Parcel<K>> + 'a>) -> Self {
        Self { peers, in_flight: 0 }
    }

    /// Sends this round's batches and `report`. Once more than `lead` rounds are in flight, it
    /// receives the oldest and returns its total. If that ends `layer` or the search, it receives
    /// all the others too, so that no batch is still on its way.
    pub(super) fn trade(
        &mut self,
        slots: &mut [Slot<K>],
        report: Report<CostOf<K>>,
        lead: usize,
        layer: CostOf<K>,
    ) -> Result<Option<Report<CostOf<K>>>, Reason> {
        self.send(slots, report);
        if self.in_flight <= lead {
            return Ok(None);
        }
        let mut total = self.receive(slots)?;
        let ends =
            total.least_f() != Some(layer) || total.solution.is_some() || total.halt.is_some();
        while ends && self.in_flight > 0 {
            total = total.then(self.receive(slots)?);
        }
        Ok(Some(total))
    }

    /// Fails if this process or any other has a `halt`.
    pub(super) fn agree_to_go_on(&mut self, halt: Option<Halt>) -> Result<(), Halt> {
        self.send(&mut [], Report { halt, ..Report::EMPTY });
        self.receive(&mut [])?.halt.map_or(Ok(()), Err)
    }

    fn send(&mut self, slots: &mut [Slot<K>], report: Report<CostOf<K>>) {
        let (seat, local) = (self.peers.seat(), slots.len());
        let parcel = |process: usize| {
            let pairs = if process == seat.process { 0 } else { local * local };
            let batch =
                |at: usize| take(&mut slots[at / local].batches[process * local + at % local]);
            (report.figures(), (0..pairs).map(batch).collect())
        };
        self.peers.send((0..seat.processes).map(parcel).collect());
        self.in_flight += 1;
    }

    fn receive(&mut self, slots: &mut [Slot<K>]) -> Result<Report<CostOf<K>>, Reason> {
        let (local, mut total) = (slots.len(), Report::EMPTY);
        self.in_flight -= 1;
        for (process, (figures, batches)) in self.peers.receive()?.into_iter().enumerate() {
            total = total.plus(Report::from_figures(figures));
            for (at, batch) in batches.into_iter().enumerate().take(local * local) {
                slots[at % local].deliver(process * local + at / local, batch);
            }
        }
        Ok(total)
    }
}
