//! How batches and reports pass between the processes of a cluster.

use std::mem::take;

use super::{
    report::{Figures, Report},
    shard::{Batch, CostOf, Link, Origin, Shard, Slot, StateOf},
};
use crate::{Reason, store::Id};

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

/// [`Peers`] as a search uses them. Only a search that has peers compiles this.
pub(super) trait Exchange<K: Shard> {
    /// Sends `report`, and the batches of `slots` that are for other processes.
    fn send_round(&mut self, slots: &mut [Slot<K>], report: Report<CostOf<K>>);

    /// Delivers the oldest round's batches to `slots`, and returns its total.
    fn receive_round(&mut self, slots: &mut [Slot<K>]) -> Result<Report<CostOf<K>>, Reason>;

    /// The offer of the first process that has one.
    fn first_offer(&mut self, own: Offer<K>) -> Result<Offer<K>, Reason>;
}

type Offer<K> = Option<Link<StateOf<K>>>;

impl<K: Shard, T: Peers<Parcel<K>>> Exchange<K> for T {
    fn send_round(&mut self, slots: &mut [Slot<K>], report: Report<CostOf<K>>) {
        let (seat, local) = (self.seat(), slots.len());
        let mut parcels = Vec::new();
        for process in 0..seat.processes {
            let mut batches = Vec::new();
            for slot in slots.iter_mut().filter(|_| process != seat.process) {
                batches.extend(slot.batches[process * local..][..local].iter_mut().map(take));
            }
            parcels.push((report.figures(), batches));
        }
        self.send(parcels);
    }

    fn receive_round(&mut self, slots: &mut [Slot<K>]) -> Result<Report<CostOf<K>>, Reason> {
        let (local, mut total) = (slots.len(), Report::EMPTY);
        for (process, (figures, batches)) in self.receive()?.into_iter().enumerate() {
            total = total.plus(Report::from_figures(figures));
            for (at, batch) in batches.into_iter().enumerate().take(local * local) {
                slots[at % local].deliver(process * local + at / local, batch);
            }
        }
        Ok(total)
    }

    fn first_offer(&mut self, own: Offer<K>) -> Result<Offer<K>, Reason> {
        let numbers = match own {
            Some((_, Some(Origin { shard, id }))) => [1, shard.into(), id.into(), 0, 0],
            _ => [0; _],
        };
        let batches = Vec::from_iter(own.map(|(state, _)| vec![(state, K::START)]));
        self.send(vec![((numbers, [None; _]), batches); self.seat().processes]);
        Ok(self.receive()?.into_iter().find_map(
            |(([has_origin, shard, id, ..], _), mut batches)| {
                let origin =
                    (has_origin == 1).then_some(Origin { shard: shard as u32, id: id as Id });
                Some((batches.pop()?.pop()?.0, origin))
            },
        ))
    }
}
