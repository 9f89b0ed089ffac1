//! The rounds of a sharded search. Every process of a cluster goes through the same ones.
//!
//! Each round ends in one total [`Report`], and every decision follows from the totals alone. So
//! processes never need a leader. What only one of them knows, such as a lack of memory, it puts in
//! its next report.
//!
//! Until the search is split, each process does the same work alone and hears nothing. All then
//! confer once: before they split, or when the search ends, or when a limit stops one of them.

use std::{mem::swap, ops::ControlFlow};

use super::{
    Seat, Sharded, Spread,
    exchange::Exchange,
    pace::Pace,
    report::Report,
    shard::{CostOf, Orders, Shard, Slot, StateOf},
    trace::trace,
};
use crate::{
    Cost, Halt, Meter, Observer, Path, Reason, Solution, Verdict,
    algorithm::{Advanced, Algorithm, Work},
    memory::bytes_of,
    query::Problem,
    threads,
};

/// So many open states repay threads and a network.
const WIDE_FRONTIER: u64 = 1 << 13;
/// A* splits only once it has expanded this many states, since its rounds are a part of those.
const ASTAR_SPLITS_AFTER: u64 = 1 << 15;
/// So many states are shared out even if the frontier is narrow, for the memory's sake.
const MANY_STATES: usize = 1 << 26;
/// The fewest shards of a split search. Even one thread gains: a small table is rebuilt in the
/// cache, and never needs room for a second copy of all states.
const MIN_SHARDS: usize = 16;
/// A* keeps a shard's number in 16 bits.
const MAX_SHARDS: usize = 1 << 16;
/// The successors of a round: of a single shard, and of each of many.
const SMALL_ROUND: u64 = 1 << 8;
const LARGE_ROUND: u64 = 1 << 14;
/// The successors that one shard should have for another in a round, however many there are.
const BATCH: u64 = 128;
/// A round's batches are charged only once they are full. So a process generates no more than this
/// many successors in a round, or one for every `STORED_RATIO` states that it holds.
const LARGEST_ROUND: u64 = 1 << 18;
const STORED_RATIO: u64 = 32;
/// A round with fewer states than this to absorb or expand stays on the calling thread.
const MIN_SHARED_ROUND: u64 = 1 << 9;
/// The rounds that a process may run ahead of its peers in a wide breadth-first layer, which hides
/// the network's delay. It takes as many again to see that a layer is over.
const LEAD: usize = 3;
const LEAD_FROM_WIDTH: u64 = 1 << 16;

/// Is told the f and the size of each layer as it begins.
pub(super) type OnLayer<'a, K> = Option<&'a mut dyn FnMut(CostOf<K>, u64) -> ControlFlow<()>>;

/// What the rounds have led to.
#[derive(Clone, Copy)]
enum Event<C> {
    Split,
    Found(C),
    NoPath,
    /// The paths that are left cost more than the query or the type allows.
    TooCostly(Reason),
}

pub(super) struct Rounds<'a, K: Shard> {
    problem: Problem<K::Space>,
    seat: Seat,
    spread: Option<Spread<'a, K>>,
    exchange: Option<Exchange<'a, K>>,
    on_layer: OnLayer<'a, K>,
    /// This process's shards.
    slots: Vec<Slot<K>>,
    is_split: bool,
    /// The f of the current layer. No solution costs less.
    layer: CostOf<K>,
    /// The count of expansions at which a wide breadth-first layer will end.
    wide_layer_end: Option<u64>,
    pace: Pace<CostOf<K>>,
    last: Report<CostOf<K>>,
    round: u64,
    /// What the batches have been charged.
    batch_bytes: usize,
    /// What has stopped this process, until all have heard of it.
    halt: Option<Halt>,
    /// Stays until it has been acted on, so that a limit cannot lose it.
    event: Option<Event<CostOf<K>>>,
}

impl<'a, K: Shard> Rounds<'a, K> {
    pub(super) fn new(search: Sharded<'a, K>, on_layer: OnLayer<'a, K>) -> Self {
        let Sharded { problem, shard, threads, spread, peers, .. } = search;
        let alone = Seat { process: 0, processes: 1, threads };
        let seat = peers.as_ref().map_or(alone, |peers| peers.seat());
        let mut slot = Slot::new(shard, 0, 1, Meter::default());
        slot.batches[0].extend(problem.starts.iter().map(|start| (start.clone(), K::START)));
        Self {
            problem,
            seat,
            spread,
            exchange: peers.filter(|_| seat.processes > 1).map(Exchange::new),
            on_layer,
            slots: vec![slot],
            is_split: false,
            layer: Cost::ZERO,
            wide_layer_end: None,
            pace: Pace::START,
            last: Report::EMPTY,
            round: 0,
            batch_bytes: 0,
            halt: None,
            event: None,
        }
    }

    /// [`Algorithm::advance`]. A round is not cut short for `until`, but only for `work.stop`.
    fn search(&mut self, until: u64, work: &mut Work) -> Advanced<Self> {
        self.slots.iter_mut().for_each(|slot| slot.meter.set_limits(work.meter.limits()));
        self.halt = self.halt.or(work.meter.check().err().map(Halt::from));
        loop {
            let mut parts = Vec::new();
            let event = match self.event.map_or_else(|| self.run(until, work), |e| Ok(Some(e))) {
                Ok(None) => return Ok(None),
                Ok(Some(Event::Split)) => self.deal(&mut parts, &work.meter).map(|()| Event::Split),
                Ok(Some(event)) => Ok(event),
                Err(halt) => Err(halt),
            };
            if let Some(exchange) = self.exchange.as_mut().filter(|_| !self.is_split) {
                let agreed = exchange.agree_to_go_on(event.err());
                agreed.inspect_err(|_| self.halt = None)?;
            }
            match event.inspect_err(|_| self.halt = None)? {
                Event::Split => (self.slots, self.is_split, self.event) = (parts, true, None),
                Event::Found(cost) => return Ok(Some(Verdict::Found(self.solution(cost)?))),
                Event::NoPath => return Ok(Some(Verdict::NoPath)),
                Event::TooCostly(reason) => return Err(reason.into()),
            }
        }
    }

    /// Runs rounds until there is an event, or it is time to pause.
    fn run(&mut self, until: u64, work: &mut Work) -> Result<Option<Event<CostOf<K>>>, Halt> {
        let limit = work.meter.limits().expansions.unwrap_or(u64::MAX);
        loop {
            let allowance = work.stop.saturating_sub(work.stats.expanded);
            let mut total = self.step(allowance, &mut work.meter);
            if let Some(exchange) = self.exchange.as_mut().filter(|_| self.is_split) {
                // A process that is ahead cannot count expansions exactly.
                let may_lead = self.wide_layer_end.is_some_and(|end| end < work.stop);
                let lead = if may_lead { LEAD } else { 0 };
                let Some(of_all) = exchange.trade(&mut self.slots, total, lead, self.layer)? else {
                    continue;
                };
                total = of_all;
            }
            self.record(total, work);
            self.event = self.decide(total, work.stats.expanded)?;
            if self.event.is_some() {
                return Ok(self.event);
            } else if work.stats.expanded < limit {
                if work.stats.expanded >= until && self.halt.is_none() {
                    return Ok(None);
                }
            } else if allowance == 0 {
                return Err(Reason::Expansions.into());
            }
        }
    }

    /// Steps every shard, and delivers the batches that stay in this process.
    fn step(&mut self, allowance: u64, meter: &mut Meter) -> Report<CostOf<K>> {
        let orders = self.orders(allowance);
        let (space, slots) = (&self.problem.space, &mut self.slots[..]);
        let size = self.last.generated.max(self.last.open.min(orders.expansions));
        match &mut self.spread {
            Some(spread) if self.is_split && size >= MIN_SHARED_ROUND => {
                spread(self.seat.threads, space, slots, &orders);
            }
            _ => slots.iter_mut().for_each(|slot| slot.step(space, &orders)),
        }
        let mut report = slots.iter().fold(Report::EMPTY, |sum, slot| sum.plus(slot.report));

        let bytes: usize = slots.iter().flat_map(|slot| &slot.batches).map(bytes_of).sum();
        match meter.charge(bytes.saturating_sub(self.batch_bytes)) {
            Ok(()) => self.batch_bytes = self.batch_bytes.max(bytes),
            Err(reason) => report.halt = report.halt.or(Some(reason.into())),
        }
        (self.halt, self.round) = (report.halt, self.round + 1);

        let first = slots[0].index;
        for to in 1..slots.len() {
            let (senders, receivers) = slots.split_at_mut(to);
            for (from, sender) in senders.iter_mut().enumerate() {
                swap(&mut sender.batches[first + to], &mut receivers[0].batches[first + from]);
            }
        }
        report
    }

    fn orders(&self, allowance: u64) -> Orders<CostOf<K>> {
        let mut orders = Orders {
            layer: self.layer,
            max_f: self.problem.max_cost,
            solution: self.last.solution,
            expansions: allowance,
            successors: SMALL_ROUND,
            most_stored: self.slots[0].shard.stored(),
            round: self.round,
            halt: self.halt,
        };
        if self.is_split {
            let (local, shards) = (self.slots.len() as u64, self.slots[0].batches.len() as u64);
            let stored: u64 = self.slots.iter().map(|slot| slot.shard.stored() as u64).sum();
            let most = LARGEST_ROUND.max(stored / STORED_RATIO) / local;
            orders.successors = LARGE_ROUND.max(shards * BATCH).min(most);
        }
        if self.is_split && !K::IS_BREADTH_FIRST {
            let incoming = |slot: &Slot<K>| slot.batches.iter().map(Vec::len).sum::<usize>();
            let sizes = self.slots.iter().map(|slot| slot.shard.stored() + incoming(slot));
            orders.most_stored = sizes.max().unwrap_or(0);
            orders.expansions = allowance.min(self.pace.expansions);
            if !self.pace.looks_ahead {
                orders.max_f = Some(self.layer);
            }
        }
        orders
    }

    fn record(&mut self, total: Report<CostOf<K>>, Work { stats, meter, .. }: &mut Work) {
        let held: usize = self.slots.iter().map(|slot| slot.meter.held()).sum();
        stats.expanded += total.expanded;
        stats.generated += total.generated;
        stats.peak_frontier = stats.peak_frontier.max(total.open as usize);
        stats.peak_bytes = stats.peak_bytes.max(held + meter.held());
        self.last = total;
    }

    /// Acts on the `total` of a round.
    fn decide(
        &mut self,
        total: Report<CostOf<K>>,
        expanded: u64,
    ) -> Result<Option<Event<CostOf<K>>>, Halt> {
        match (total.halt, total.solution) {
            (Some(invalid @ Halt::Invalid(_)), _) => return Err(invalid),
            (_, Some(cost)) if cost <= self.layer => return Ok(Some(Event::Found(cost))),
            (Some(halt), _) => return Err(halt),
            (None, _) => {}
        }
        let solution = total.solution.filter(|&cost| total.least_f().is_none_or(|f| cost <= f));
        let Some(least) = solution.or(total.least_f()) else {
            let overflow = Event::TooCostly(Reason::CostOverflow);
            return Ok(Some(if total.overflowed { overflow } else { Event::NoPath }));
        };
        let is_new_layer = least > self.layer;
        if is_new_layer {
            self.layer = least;
            let is_wide = K::IS_BREADTH_FIRST && total.open >= LEAD_FROM_WIDTH;
            self.wide_layer_end = is_wide.then_some(expanded + total.open);
            if self.on_layer.as_mut().is_some_and(|tell| tell(least, total.open).is_break()) {
                self.halt = Some(Reason::Cancelled.into());
            }
        }
        if !self.problem.allows(self.layer) {
            return Ok(Some(Event::TooCostly(Reason::Cost)));
        } else if let Some(cost) = solution {
            return Ok(Some(Event::Found(cost)));
        } else if self.is_split {
            self.pace.update(&total, is_new_layer, expanded);
            return Ok(None);
        }
        let is_ready =
            if K::IS_BREADTH_FIRST { is_new_layer } else { expanded >= ASTAR_SPLITS_AFTER };
        let is_large = total.open >= WIDE_FRONTIER || self.slots[0].shard.stored() >= MANY_STATES;
        Ok((is_ready && is_large).then_some(Event::Split))
    }

    /// Makes this process's `parts` of the single shard.
    fn deal(&mut self, parts: &mut Vec<Slot<K>>, meter: &Meter) -> Result<(), Halt> {
        let Seat { process, processes, threads } = &mut self.seat;
        *threads = threads::count(*threads);
        let local = MIN_SHARDS.div_ceil(*processes).next_multiple_of(*threads);
        let local = local.min(MAX_SHARDS / *processes).max(1);
        let whole = &self.slots[0].shard;
        parts.extend((*process * local..).take(local).map(|index| {
            Slot::new(whole.part(index, local), index, *processes * local, meter.limits().meter())
        }));
        whole.deal(&self.problem.space, parts)
    }

    fn solution(&mut self, cost: CostOf<K>) -> Result<Solution<StateOf<K>, CostOf<K>>, Reason> {
        let exchange = self.exchange.as_mut().filter(|_| self.is_split);
        let peers = exchange.map(|exchange| &mut *exchange.peers);
        let path = self.problem.keep_path.then(|| trace(&self.problem, &self.slots, peers, cost));
        Ok(Solution { cost, optimal: true, path: path.transpose()? })
    }
}

impl<K: Shard> Algorithm for Rounds<'_, K> {
    type State = StateOf<K>;
    type Cost = CostOf<K>;

    fn advance(
        &mut self,
        until: u64,
        work: &mut Work,
        _: &mut impl Observer<Self::State, Self::Cost>,
    ) -> Advanced<Self> {
        self.search(until, work)
    }

    fn lower_bound(&self) -> Self::Cost {
        self.layer
    }

    fn closest(&self) -> Option<Path<Self::State>> {
        None
    }

    fn inherited_bytes(&self) -> usize {
        0
    }
}
