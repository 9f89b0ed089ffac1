//! This process's shards: all of a search that depends on the types of its space.

use std::mem::{swap, take};

use super::{
    Spread,
    exchange::Exchange,
    report::Report,
    rounds::{Rounds, Shards, Sizes},
    shard::{CostOf, Orders, Shard, Slot, StateOf},
};
use crate::{
    Halt, Limits, Meter, Observer, Path, Reason, Solution, StateSpace, Verdict,
    algorithm::{Advanced, Algorithm, Work},
    memory::bytes_of,
    query::Problem,
};

pub(super) struct Process<'a, K: Shard> {
    pub(super) problem: Problem<K::Space>,
    pub(super) spread: Option<Spread<'a, K>>,
    pub(super) exchange: Option<Box<dyn Exchange<K> + 'a>>,
    slots: Vec<Slot<K>>,
    /// The parts of the single shard, until all processes have made theirs.
    parts: Vec<Slot<K>>,
}

impl<K: Shard> Process<'_, K> {
    pub(super) fn new(problem: Problem<K::Space>, shard: K) -> Self {
        let mut slot = Slot::new(shard, 0, 1, Meter::default());
        slot.batches[0].extend(problem.starts.iter().map(|start| (start.clone(), K::START)));
        Self { problem, spread: None, exchange: None, slots: vec![slot], parts: Vec::new() }
    }

    /// The single shard, before the search has begun.
    pub(super) fn shard(&mut self) -> &mut K {
        &mut self.slots[0].shard
    }

    /// Follows the path back from a goal of this `cost`. In a cluster, all processes take part.
    fn trace(&mut self, cost: CostOf<K>) -> Result<Path<StateOf<K>>, Reason> {
        let Self { problem, exchange, slots, .. } = self;
        let mut exchange = exchange.as_mut().filter(|_| slots[0].batches.len() > 1);
        let goal = slots.iter().find(|slot| slot.shard.solution_cost() == Some(cost));
        let (mut offer, mut path) = (goal.and_then(|slot| slot.shard.goal()), Vec::new());
        loop {
            if let Some(exchange) = &mut exchange {
                offer = exchange.first_offer(offer)?;
            }
            let Some(link) = offer else { break };
            let steps = path.len() + 1;
            offer = slots.iter().find_map(|slot| slot.shard.parent(&problem.space, &link, steps));
            path.push(link.0);
        }
        let is_whole = path.last().is_some_and(|first| problem.starts.contains(first));
        assert!(is_whole, "a state has the same successors each time that it is expanded");
        path.reverse();
        problem.space.unfold(&mut path);
        Ok(Path(path))
    }
}

impl<K: Shard> Shards<CostOf<K>> for Process<'_, K> {
    fn set_limits(&mut self, limits: &Limits) {
        self.slots.iter_mut().for_each(|slot| slot.meter.set_limits(limits));
    }

    fn sizes(&self) -> Sizes {
        let mut sizes = Sizes::default();
        for Slot { shard, batches, meter, .. } in &self.slots {
            let incoming: usize = batches.iter().map(Vec::len).sum();
            sizes.stored += shard.stored();
            sizes.most_stored = sizes.most_stored.max(shard.stored() + incoming);
            sizes.table_bytes += meter.held();
            sizes.batch_bytes += batches.iter().map(bytes_of).sum::<usize>();
        }
        sizes
    }

    fn step(&mut self, orders: &Orders<CostOf<K>>, threads: usize) -> Report<CostOf<K>> {
        let (space, slots) = (&self.problem.space, &mut self.slots[..]);
        match &mut self.spread {
            Some(spread) if threads > 1 => spread(threads, space, slots, orders),
            _ => slots.iter_mut().for_each(|slot| slot.step(space, orders)),
        }
        let first = slots[0].index;
        for to in 1..slots.len() {
            let (senders, receivers) = slots.split_at_mut(to);
            for (from, sender) in senders.iter_mut().enumerate() {
                swap(&mut sender.batches[first + to], &mut receivers[0].batches[first + from]);
            }
        }
        slots[1..].iter().fold(slots[0].report, |sum, slot| sum.plus(slot.report))
    }

    fn deal(&mut self, first: usize, local: usize, all: usize) -> Result<(), Halt> {
        let Slot { shard: whole, meter, .. } = &self.slots[0];
        for index in first..first + local {
            self.parts.push(Slot::new(
                whole.part(index, local),
                index,
                all,
                meter.limits().meter(),
            ));
        }
        whole.deal(&self.problem.space, &mut self.parts)
    }

    fn end_split(&mut self, is_agreed: bool) {
        let parts = take(&mut self.parts);
        if is_agreed {
            self.slots = parts;
        }
    }

    fn send(&mut self, report: Report<CostOf<K>>, with_batches: bool) {
        let slots = if with_batches { &mut self.slots[..] } else { &mut [] };
        self.exchange.iter_mut().for_each(|exchange| exchange.send_round(slots, report));
    }

    fn receive(&mut self) -> Result<Report<CostOf<K>>, Reason> {
        let exchange = self.exchange.as_mut();
        exchange.map_or(Ok(Report::EMPTY), |exchange| exchange.receive_round(&mut self.slots))
    }
}

/// A sharded search, as the common driver sees it.
pub(super) struct ShardedLoop<'a, K: Shard> {
    pub(super) process: Process<'a, K>,
    pub(super) rounds: Rounds<'a, CostOf<K>>,
}

impl<K: Shard> Algorithm for ShardedLoop<'_, K> {
    type State = StateOf<K>;
    type Cost = CostOf<K>;

    fn advance(
        &mut self,
        until: u64,
        work: &mut Work,
        _: &mut impl Observer<Self::State, Self::Cost>,
    ) -> Advanced<Self> {
        let Some(end) = self.rounds.advance(&mut self.process, until, work)? else {
            return Ok(None);
        };
        let Some(cost) = end else { return Ok(Some(Verdict::NoPath)) };
        let path = self.process.problem.keep_path.then(|| self.process.trace(cost)).transpose()?;
        Ok(Some(Verdict::Found(Solution { cost, optimal: true, path })))
    }

    fn lower_bound(&self) -> Self::Cost {
        self.rounds.layer
    }

    fn closest(&self) -> Option<Path<Self::State>> {
        None
    }

    fn inherited_bytes(&self) -> usize {
        0
    }
}
