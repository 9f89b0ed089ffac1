//! The rounds of a sharded search. Every process of a cluster goes through the same ones.
//!
//! Each round ends in one total [`Report`], and every decision follows from the totals alone. So
//! processes never need a leader. What only one of them knows, such as a lack of memory, it puts in
//! its next report.
//!
//! Until the search is split, each process does the same work alone and hears nothing. All then
//! confer once: before they split, or when the search ends, or when a limit stops one of them.
//!
//! Nothing here depends on the space, so it is compiled once for each type of cost.

use std::ops::ControlFlow;

use super::{Seat, pace::Pace, report::Report, shard::Orders};
use crate::{Cost, Halt, Limits, Reason, algorithm::Work, threads};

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
pub(super) type OnLayer<'a, C> = Option<&'a mut dyn FnMut(C, u64) -> ControlFlow<()>>;

/// This process's shards.
pub(super) trait Shards<C> {
    fn set_limits(&mut self, limits: &Limits);

    fn sizes(&self) -> Sizes;

    /// Steps every shard, and delivers the batches that stay in this process.
    fn step(&mut self, orders: &Orders<C>, threads: usize) -> Report<C>;

    /// Makes `local` of `all` parts of the single shard, from number `first` on.
    fn deal(&mut self, first: usize, local: usize, all: usize) -> Result<(), Halt>;

    /// Replaces the single shard by the parts, or drops them.
    fn end_split(&mut self, is_agreed: bool);

    /// Sends `report` to all processes, and does not wait.
    fn send(&mut self, report: Report<C>, with_batches: bool);

    /// Receives the oldest round that was sent, and returns its total.
    fn receive(&mut self) -> Result<Report<C>, Reason>;
}

/// Of this process's shards.
#[derive(Clone, Copy, Default)]
pub(super) struct Sizes {
    pub(super) stored: usize,
    /// The most states that any of them can have once it has absorbed its batches.
    pub(super) most_stored: usize,
    pub(super) table_bytes: usize,
    pub(super) batch_bytes: usize,
}

/// What the rounds have led to.
#[derive(Clone, Copy)]
enum Event<C> {
    Split,
    Found(C),
    NoPath,
    /// The paths that are left cost more than the query or the type allows.
    TooCostly(Reason),
}

pub(super) struct Rounds<'a, C> {
    seat: Seat,
    is_breadth_first: bool,
    max_cost: Option<C>,
    on_layer: OnLayer<'a, C>,
    /// The number of shards in this process, once the search is split.
    local: Option<usize>,
    /// The f of the current layer. No solution costs less.
    pub(super) layer: C,
    /// The count of expansions at which a wide breadth-first layer will end.
    wide_layer_end: Option<u64>,
    pace: Pace<C>,
    /// After the last round.
    last: Report<C>,
    sizes: Sizes,
    round: u64,
    /// The rounds that are sent and not yet received.
    in_flight: usize,
    /// What has stopped this process, until all have heard of it.
    halt: Option<Halt>,
    /// Stays until it has been acted on, so that a limit cannot lose it.
    event: Option<Event<C>>,
}

impl<'a, C: Cost> Rounds<'a, C> {
    pub(super) fn new(
        seat: Seat,
        is_breadth_first: bool,
        max_cost: Option<C>,
        on_layer: OnLayer<'a, C>,
    ) -> Self {
        Self {
            seat,
            is_breadth_first,
            max_cost,
            on_layer,
            local: None,
            layer: C::ZERO,
            wide_layer_end: None,
            pace: Pace::START,
            last: Report::EMPTY,
            sizes: Sizes::default(),
            round: 0,
            in_flight: 0,
            halt: None,
            event: None,
        }
    }

    /// Runs whole rounds until `until` states have been expanded, and never past `work.stop`. If
    /// the search ends, it returns the least cost, or `Some(None)` if there is no path.
    #[inline(never)]
    pub(super) fn advance(
        &mut self,
        shards: &mut dyn Shards<C>,
        until: u64,
        work: &mut Work,
    ) -> Result<Option<Option<C>>, Halt> {
        shards.set_limits(work.meter.limits());
        self.halt = self.halt.or(work.meter.check().err().map(Halt::from));
        loop {
            let event = self.event.map(Ok).or_else(|| self.run(shards, until, work).transpose());
            let Some(mut event) = event else { return Ok(None) };
            let mut local = None;
            if let Ok(Event::Split) = event {
                event = self.deal(shards, &mut local).and(event);
            }
            if !self.is_split() {
                event = self.confer(shards, event.err()).and(event);
                shards.end_split(matches!(event, Ok(Event::Split)));
            }
            match event.inspect_err(|_| self.halt = None)? {
                Event::Split => {
                    (self.local, self.sizes, self.event) = (local, shards.sizes(), None);
                }
                Event::Found(cost) => return Ok(Some(Some(cost))),
                Event::NoPath => return Ok(Some(None)),
                Event::TooCostly(reason) => return Err(reason.into()),
            }
        }
    }

    fn is_split(&self) -> bool {
        self.local.is_some()
    }

    /// Runs rounds until there is an event, or it is time to pause.
    fn run(
        &mut self,
        shards: &mut dyn Shards<C>,
        until: u64,
        work: &mut Work,
    ) -> Result<Option<Event<C>>, Halt> {
        let limit = work.meter.limits().expansions.unwrap_or(u64::MAX);
        loop {
            let allowance = work.stop.saturating_sub(work.stats.expanded);
            let mut total = self.step(shards, allowance, work);
            if self.is_split() && self.seat.processes > 1 {
                let Some(of_all) = self.trade(shards, total, work.stop)? else { continue };
                (total, self.sizes) = (of_all, shards.sizes());
            }
            let stats = &mut work.stats;
            stats.expanded += total.expanded;
            stats.generated += total.generated;
            stats.peak_frontier = stats.peak_frontier.max(total.open as usize);
            self.last = total;
            self.event = self.decide(total, stats.expanded)?;
            if self.event.is_some() {
                return Ok(self.event);
            } else if stats.expanded < limit {
                if stats.expanded >= until && self.halt.is_none() {
                    return Ok(None);
                }
            } else if allowance == 0 {
                return Err(Reason::Expansions.into());
            }
        }
    }

    /// This process's part of a round. The search's own meter pays for the batches.
    fn step(&mut self, shards: &mut dyn Shards<C>, allowance: u64, work: &mut Work) -> Report<C> {
        let orders = self.orders(allowance);
        let size = self.last.generated.max(self.last.open.min(orders.expansions));
        let is_shared = self.is_split() && size >= MIN_SHARED_ROUND;
        let mut report = shards.step(&orders, if is_shared { self.seat.threads } else { 1 });
        self.sizes = shards.sizes();
        let Work { stats, meter, .. } = work;
        let paid = meter.charge(self.sizes.batch_bytes.saturating_sub(meter.held()));
        stats.peak_bytes = stats.peak_bytes.max(self.sizes.table_bytes + meter.held());
        report.halt = report.halt.or(paid.err().map(Halt::from));
        (self.halt, self.round) = (report.halt, self.round + 1);
        report
    }

    fn orders(&self, allowance: u64) -> Orders<C> {
        let mut orders = Orders {
            layer: self.layer,
            max_f: self.max_cost,
            solution: self.last.solution,
            expansions: allowance,
            successors: SMALL_ROUND,
            most_stored: self.sizes.most_stored,
            round: self.round,
            halt: self.halt,
        };
        let Some(local) = self.local else { return orders };
        let most = LARGEST_ROUND.max(self.sizes.stored as u64 / STORED_RATIO) / local as u64;
        orders.successors = LARGE_ROUND.max((local * self.seat.processes) as u64 * BATCH).min(most);
        if !self.is_breadth_first {
            orders.expansions = allowance.min(self.pace.expansions);
            if !self.pace.looks_ahead {
                orders.max_f = Some(self.layer);
            }
        }
        orders
    }

    /// Sends this round, and returns the total of the oldest one unless this process may run ahead.
    /// If that ends the layer or the search, it receives all others too, so that no batch is still
    /// on its way.
    fn trade(
        &mut self,
        shards: &mut dyn Shards<C>,
        report: Report<C>,
        stop: u64,
    ) -> Result<Option<Report<C>>, Reason> {
        shards.send(report, true);
        // A process that is ahead cannot count expansions exactly.
        if self.in_flight < LEAD && self.wide_layer_end.is_some_and(|end| end < stop) {
            self.in_flight += 1;
            return Ok(None);
        }
        let mut total = shards.receive()?;
        if total.least_f() != Some(self.layer) || total.solution.is_some() || total.halt.is_some() {
            for _ in 0..std::mem::take(&mut self.in_flight) {
                total = total.then(shards.receive()?);
            }
        }
        Ok(Some(total))
    }

    /// Acts on the `total` of a round.
    fn decide(&mut self, total: Report<C>, expanded: u64) -> Result<Option<Event<C>>, Halt> {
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
            let is_wide = self.is_breadth_first && total.open >= LEAD_FROM_WIDTH;
            self.wide_layer_end = is_wide.then_some(expanded + total.open);
            if self.on_layer.as_mut().is_some_and(|tell| tell(least, total.open).is_break()) {
                self.halt = Some(Reason::Cancelled.into());
            }
        }
        if self.max_cost.is_some_and(|max| self.layer > max) {
            return Ok(Some(Event::TooCostly(Reason::Cost)));
        } else if let Some(cost) = solution {
            return Ok(Some(Event::Found(cost)));
        } else if self.is_split() {
            self.pace.update(&total, is_new_layer, expanded);
            return Ok(None);
        }
        let is_ready =
            if self.is_breadth_first { is_new_layer } else { expanded >= ASTAR_SPLITS_AFTER };
        let is_large = total.open >= WIDE_FRONTIER || self.sizes.stored >= MANY_STATES;
        Ok((is_ready && is_large).then_some(Event::Split))
    }

    /// Makes this process's parts of the single shard, and notes their number in `local`.
    fn deal(&mut self, shards: &mut dyn Shards<C>, local: &mut Option<usize>) -> Result<(), Halt> {
        let Seat { process, processes, threads } = &mut self.seat;
        *threads = threads::count(*threads);
        let wanted = MIN_SHARDS.div_ceil(*processes).next_multiple_of(*threads);
        let local = *local.insert(wanted.min(MAX_SHARDS / *processes).max(1));
        shards.deal(*process * local, local, *processes * local)
    }

    /// Fails if another process has a halt, or this one does and has peers to tell.
    fn confer(&self, shards: &mut dyn Shards<C>, halt: Option<Halt>) -> Result<(), Halt> {
        shards.send(Report { halt, ..Report::EMPTY }, false);
        shards.receive()?.halt.map_or(Ok(()), Err)
    }
}
