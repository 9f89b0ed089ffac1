//! The rounds of a layered search. Every process of a cluster goes through them in step.

use std::{
    mem::{swap, take},
    num::NonZero,
    ops::ControlFlow,
    thread::available_parallelism,
};

use super::{
    Layered, Parcel, Seat,
    shard::{Keep, Origin, Shard, Step},
    tally::Tally,
};
use crate::{Goal, Meter, Progress, Reason, StateSpace, Stats, Unit, memory::bytes_of};

/// A layer this wide repays threads and a network.
const WIDE_LAYER: u64 = 1 << 13;
/// So many states are shared out even if their layers are narrow, for the memory's sake.
const MANY_STATES: usize = 1 << 26;
/// The fewest shards of a split search. Even one thread gains: a small table is rebuilt in the
/// cache, and never needs room for a second copy of all states.
const SHARDS: usize = 16;
/// The successors of a round: of a single shard, and of each of many.
const SMALL_ROUND: u64 = 1 << 8;
const LARGE_ROUND: u64 = 1 << 14;
/// A round's batches are charged only once they are full. So a process generates no more than this
/// many successors in a round, or one for every `STATES_A_SUCCESSOR` states that it holds.
const LARGEST_ROUND: u64 = 1 << 18;
const STATES_A_SUCCESSOR: u64 = 32;
/// The batches between a process's shards grow with the square of their number.
const MOST_THREADS: usize = 256;
/// The successors that one shard should have for another in a round, however many there are.
const BATCH: u64 = 128;
/// The rounds that a process may run ahead of its peers, which hides the network's delay and their
/// pauses. It takes as many again to see that a layer is over, so narrower ones go in step.
const LEAD: usize = 3;
const LEAD_FROM_WIDTH: u64 = 1 << 16;
/// The expansions between reports of progress.
const REPORT_EVERY: u64 = 1 << 14;

/// A state on the path, and where its parent is if that is known.
type Clue<S> = (S, Option<Origin>);

pub(super) struct Sweep<'a, P: StateSpace, G> {
    search: Layered<'a, P, G>,
    seat: Seat,
    /// This process's. While there is one, it holds every state and each process works alone.
    shards: Vec<Shard<P::State, G>>,
    split: bool,
    /// Pays for the batches, which pass from shard to shard.
    meter: Meter,
    batch_bytes: usize,
    /// What stopped this process between rounds. The next round tells the others.
    halt: Option<Reason>,
    /// The depth of the layer that is being generated. No goal is nearer.
    depth: u32,
    rounds: u64,
    /// The rounds whose parcels are sent and not yet received, and how many may be in this layer.
    in_flight: usize,
    lead: usize,
    stats: Stats,
}

impl<'a, P: StateSpace<Cost = Unit>, G: Goal<P::State> + Clone> Sweep<'a, P, G> {
    pub(super) fn new(mut search: Layered<'a, P, G>) -> Self {
        let alone = Seat { process: 0, processes: 1, threads: search.threads };
        let mut sweep = Self {
            seat: search.peers.as_ref().map_or(alone, |peers| peers.seat()),
            shards: Vec::new(),
            split: false,
            meter: search.limits.meter(),
            batch_bytes: 0,
            halt: None,
            depth: 0,
            rounds: 0,
            in_flight: 0,
            lead: 0,
            stats: Stats::default(),
            search: {
                search.peers.take_if(|peers| peers.seat().processes == 1);
                search
            },
        };
        let mut shard = sweep.shard((0, 1, 1));
        let Layered { problem, goal, .. } = &mut sweep.search;
        let origin = Origin { shard: 0, first_parent: 0 };
        shard.found = problem.starts.iter().find(|s| goal.is_goal(s)).map(|s| (s.clone(), origin));
        shard.batches[0] = take(&mut problem.starts);
        sweep.shards.push(shard);
        sweep
    }

    pub(super) fn depth(&self) -> u32 {
        self.depth
    }

    pub(super) fn stats(&self) -> Stats {
        self.stats
    }

    /// Shows `each` the layers up to the first goal, and returns the path there if there is one.
    /// It is empty if none is kept.
    pub(super) fn run(
        &mut self,
        each: impl FnMut(u32, u64) -> ControlFlow<()>,
    ) -> Result<Option<Vec<P::State>>, Reason> {
        let found = self.layers(each);
        if !self.split && self.search.peers.is_some() {
            // The peers have heard nothing so far, and one may have been stopped on the way.
            let halt =
                found.err().filter(|reason| !matches!(reason, Reason::Cost | Reason::Expansions));
            self.send(Tally { halt, ..Tally::default() });
            self.receive()?.halt.map_or(Ok(()), Err)?;
        }
        found?.then(|| self.trace()).transpose()
    }

    /// Runs rounds, and tells whether they met a goal.
    fn layers(
        &mut self,
        mut each: impl FnMut(u32, u64) -> ControlFlow<()>,
    ) -> Result<bool, Reason> {
        let limit = self.search.limits.expansions.unwrap_or(u64::MAX);
        let mut width = 0;
        loop {
            let allowance = limit - self.stats.expanded;
            let mut total = self.round(allowance, width);
            if self.split && self.search.peers.is_some() {
                let Some(of_all) = self.exchange(total)? else { continue };
                total = of_all;
            }
            self.record(total);
            total.halt.map_or(Ok(()), Err)?;
            if total.found {
                return Ok(true);
            } else if total.waiting > 0 && allowance == 0 {
                return Err(Reason::Expansions);
            } else if total.waiting > 0 {
                continue;
            } else if total.fresh == 0 {
                return Ok(false);
            }
            width = total.fresh;
            let flow = each(self.depth, width);
            self.depth = self.depth.checked_add(1).ok_or(Reason::CostOverflow)?;
            if !self.search.problem.allows(self.depth) {
                return Err(Reason::Cost);
            }
            // A process that is ahead cannot count expansions exactly, and one that fails to split
            // answers only the first round.
            let may_lead = self.split && width >= LEAD_FROM_WIDTH && width < allowance;
            self.lead = if may_lead { LEAD } else { 0 };
            self.halt = match flow {
                ControlFlow::Continue(()) => self.next_layer(width).err(),
                ControlFlow::Break(()) => Some(Reason::Cancelled),
            };
        }
    }

    /// Steps every shard in a layer of `width` states, and delivers the batches that stay here.
    fn round(&mut self, allowance: u64, width: u64) -> Tally {
        let Layered { problem, limits, spread, .. } = &mut self.search;
        let shards = (self.shards.len() * self.seat.processes) as u64;
        let successors = if self.split {
            let held = self.shards.iter().map(|shard| shard.len() as u64).sum::<u64>();
            let most = LARGEST_ROUND.max(held / STATES_A_SUCCESSOR) / self.shards.len() as u64;
            LARGE_ROUND.max(shards * BATCH).min(most)
        } else {
            SMALL_ROUND
        };
        let step = Step { limits, successors, allowance, round: self.rounds };
        self.rounds += 1;
        let mut tally = Tally { halt: self.halt, ..Tally::default() };
        if self.halt.is_none() {
            match spread {
                Some(spread) if self.split && self.seat.threads > 1 && width >= WIDE_LAYER / 4 => {
                    spread(self.seat.threads, &problem.space, &mut self.shards, &step);
                }
                _ => self.shards.iter_mut().for_each(|shard| shard.step(&problem.space, &step)),
            }
            tally = self.shards.iter().fold(tally, |sum, shard| sum.plus(shard.tally));
            tally.halt = tally.halt.or(self.pay_for_batches().err());
            self.halt = tally.halt;
        }
        let first = self.seat.process * self.shards.len();
        for to in 1..self.shards.len() {
            let (senders, receivers) = self.shards.split_at_mut(to);
            for (from, sender) in senders.iter_mut().enumerate() {
                swap(&mut sender.batches[first + to], &mut receivers[0].batches[first + from]);
            }
        }
        tally
    }

    /// A round's batches are bounded, so they can be paid for afterwards.
    fn pay_for_batches(&mut self) -> Result<(), Reason> {
        let bytes: usize = self.shards.iter().flat_map(|shard| &shard.batches).map(bytes_of).sum();
        if bytes > self.batch_bytes {
            self.meter.charge(bytes - self.batch_bytes)?;
            self.batch_bytes = bytes;
        }
        Ok(())
    }

    /// Trades batches with the peers. Returns the total of an earlier round, if one is due.
    fn exchange(&mut self, tally: Tally) -> Result<Option<Tally>, Reason> {
        self.send(tally);
        if self.in_flight <= self.lead {
            return Ok(None);
        }
        let mut total = self.receive()?;
        // Where a layer or the search ends, no batch that matters is still on its way.
        while self.in_flight > 0 && (total.waiting == 0 || total.found || total.halt.is_some()) {
            total = total.then(self.receive()?);
        }
        Ok(Some(total))
    }

    fn send(&mut self, tally: Tally) {
        let Some(peers) = &mut self.search.peers else { return };
        let (local, shards) = (self.shards.len(), &mut self.shards);
        let parcel = |process: usize| {
            let pairs = if self.split && process != self.seat.process { local * local } else { 0 };
            let batch =
                |at: usize| take(&mut shards[at / local].batches[process * local + at % local]);
            Parcel { figures: tally.figures(), batches: (0..pairs).map(batch).collect() }
        };
        peers.send((0..self.seat.processes).map(parcel).collect());
        self.in_flight += 1;
    }

    fn receive(&mut self) -> Result<Tally, Reason> {
        let (local, mut total) = (self.shards.len(), Tally::default());
        let Some(peers) = &mut self.search.peers else { return Ok(total) };
        self.in_flight -= 1;
        for (process, parcel) in peers.receive()?.into_iter().enumerate() {
            total = total.plus(Tally::from_figures(parcel.figures));
            for (at, batch) in parcel.batches.into_iter().enumerate().filter(|_| self.split) {
                self.shards[at % local].batches[process * local + at / local] = batch;
            }
        }
        Ok(total)
    }

    fn record(&mut self, total: Tally) {
        let stats = &mut self.stats;
        let reports = stats.expanded / REPORT_EVERY;
        stats.expanded += total.expanded;
        stats.generated += total.generated;
        stats.peak_frontier = stats.peak_frontier.max((total.waiting + total.fresh) as usize);
        let bytes = self.shards.iter().map(Shard::bytes).sum::<usize>() + self.batch_bytes;
        stats.peak_bytes = stats.peak_bytes.max(bytes);
        if let Some(watcher) = &mut self.search.watcher
            && stats.expanded / REPORT_EVERY > reports
        {
            watcher(&Progress { stats: *stats, lower_bound: self.depth, upper_bound: None });
        }
    }

    /// Turns to the layer of `width` states that was generated last.
    fn next_layer(&mut self, width: u64) -> Result<(), Reason> {
        self.shards.iter_mut().try_for_each(Shard::close_layer)?;
        if self.split || width < WIDE_LAYER && self.shards[0].len() < MANY_STATES {
            return Ok(());
        }
        let Seat { process, processes, threads } = &mut self.seat;
        if *threads == 0 {
            *threads = available_parallelism().map_or(1, NonZero::get);
        }
        *threads = MOST_THREADS.min(*threads);
        let local = SHARDS.div_ceil(*processes).next_multiple_of(*threads);
        let (first, all) = (*process * local, *processes * local);
        let mut parts: Vec<_> =
            (first..first + local).map(|i| self.shard((i, all, local))).collect();
        self.shards[0].split(&self.search.problem.space, &mut parts)?;
        (self.shards, self.split) = (parts, true);
        Ok(())
    }

    fn shard(&self, place: (usize, usize, usize)) -> Shard<P::State, G> {
        let keep = match (self.search.problem.keep_path, self.search.reversible) {
            (true, _) => Keep::Paths,
            (false, false) => Keep::States,
            (false, true) => Keep::LastLayers,
        };
        Shard::new(place, keep, self.search.goal.clone(), self.search.limits.meter())
    }

    /// Walks back from the goal, by finding each state's parent in the layer before it.
    fn trace(&mut self) -> Result<Vec<P::State>, Reason> {
        if !self.search.problem.keep_path {
            return Ok(Vec::new());
        }
        let goal = self.shards.iter_mut().find_map(|shard| shard.found.take());
        let mut clue = self.elect(goal.map(|(goal, origin)| (goal, Some(origin))))?;
        let mut path = Vec::with_capacity(self.depth as usize + 1);
        for depth in (0..self.depth as usize).rev() {
            let space = &self.search.problem.space;
            let parent = self.shards.iter().find_map(|shard| shard.parent_of(space, &clue, depth));
            path.push(clue.0);
            clue = self.elect(parent)?;
        }
        path.push(clue.0);
        path.reverse();
        Ok(path)
    }

    /// The offer of the first process that has one.
    fn elect(&mut self, mut offer: Option<Clue<P::State>>) -> Result<Clue<P::State>, Reason> {
        if let Some(peers) = self.search.peers.as_mut().filter(|_| self.split) {
            let mut figures = [0; Tally::FIGURES];
            if let Some((_, Some(origin))) = offer {
                figures[..3].copy_from_slice(&[1, origin.shard.into(), origin.first_parent.into()]);
            }
            let batches = Vec::from_iter(offer.map(|(state, _)| vec![state]));
            let parcel = |_| Parcel { figures, batches: batches.clone() };
            peers.send((0..self.seat.processes).map(parcel).collect());
            offer = peers.receive()?.into_iter().find_map(|mut parcel| {
                let [known, shard, first_parent] = [0, 1, 2].map(|at| parcel.figures[at] as u32);
                let origin = (known == 1).then_some(Origin { shard, first_parent });
                Some((parcel.batches.pop()?.pop()?, origin))
            });
        }
        Ok(offer.expect("a state has the same successors each time that it is expanded"))
    }
}
