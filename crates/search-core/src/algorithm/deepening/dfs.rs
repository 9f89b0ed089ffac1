//! Depth-first search below a bound on f: the inner loop of IDA*.
//!
//! The stack holds the nodes that are within the bound and wait for their turn. Expanding the top
//! one replaces it by its children.
//!
//! A move straight back to the parent is always pruned. Longer cycles are rare in most spaces, and
//! one that goes unseen only wastes work, so they are checked for less often the rarer they prove.
//! A transposition table and dominance are part of that check, and make it run for every node. The
//! loop therefore pays one comparison for all three.

use std::hint::{cold_path, select_unpredictable};

use super::{Iteration, TranspositionTable, current_path::CurrentPath};
use crate::{
    Children, Cost, Goal, Halt, Heuristic, InvalidCost, Meter, Path, PathCost, Reason, StateSpace,
    Stats,
    algorithm::Inspection,
    cost::{checked_estimate, checked_step, keep_least},
};

/// After n expansions without a cycle, the next check comes n / `CHECK_RATIO` expansions later.
const CHECK_RATIO: u64 = 32;
/// The most expansions between two checks.
const MAX_UNCHECKED: u64 = 512;

pub(super) type OnExpansion<'a, 'f, P> =
    &'a mut Option<&'f mut dyn FnMut(&<P as StateSpace>::State, PathCost<P>)>;

/// A state within the bound that waits for its turn.
#[derive(Clone)]
pub(super) struct Node<S, C> {
    state: S,
    cost: C,
    /// As the heuristic gave it, for the heuristic to update.
    estimate: C,
    depth: u32,
}

pub(super) type NodeOf<P> = Node<<P as StateSpace>::State, PathCost<P>>;

/// What an iteration has met and not followed.
#[derive(Clone, Copy)]
pub(super) struct Cutoff<C> {
    /// The least f above the bound. Only a successor of a path without a cycle makes it `Some`, or
    /// a cycle would raise the bound for ever.
    pub(super) least: Option<C>,
    pub(super) overflowed: bool,
    invalid: Option<InvalidCost>,
}

impl<C> Cutoff<C> {
    const NOTHING: Self = Self { least: None, overflowed: false, invalid: None };
}

/// One thread's part of an iteration.
pub struct BoundedDfs<P: StateSpace, G, H> {
    goal: G,
    heuristic: H,
    pub(super) table: TranspositionTable<P>,
    uses_dominance: bool,
    pub(super) cutoff: Cutoff<PathCost<P>>,
    /// The first `waiting` count. The rest are there to be overwritten.
    stack: Vec<NodeOf<P>>,
    waiting: usize,
    path: CurrentPath<P::State>,
    /// The estimate at the end of the path that `path` has saved.
    least_estimate: Option<PathCost<P>>,
    expanded: u64,
    /// About how many expansions have passed since the path last had a cycle.
    since_cycle: u64,
    /// The value of `expanded` at which to check again.
    next_check: u64,
}

impl<P: StateSpace, G: Goal<P::State>, H: Heuristic<P>> BoundedDfs<P, G, H> {
    pub(super) fn new(goal: G, heuristic: H) -> Self {
        Self {
            goal,
            heuristic,
            table: TranspositionTable::new(0),
            uses_dominance: false,
            cutoff: Cutoff::NOTHING,
            stack: Vec::new(),
            waiting: 0,
            path: CurrentPath::new(),
            least_estimate: None,
            expanded: 0,
            since_cycle: 0,
            next_check: 0,
        }
    }

    pub(super) fn is_idle(&self) -> bool {
        self.waiting == 0
    }

    /// The path to the state with the lowest estimate so far.
    pub(super) fn closest(&self) -> Option<&[P::State]> {
        self.least_estimate.map(|_| self.path.saved())
    }

    /// Forgets the last iteration.
    pub(super) fn restart(&mut self) {
        (self.waiting, self.next_check, self.cutoff) = (0, 0, Cutoff::NOTHING);
        self.uses_dominance = self.heuristic.reset_dominance();
        self.table.next_epoch();
    }

    pub(super) fn push_starts(
        &mut self,
        starts: &[P::State],
        bound: PathCost<P>,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        for state in starts.iter().rev() {
            let Some(estimate) = self.heuristic.estimate(state) else { continue };
            match checked_estimate(Some(estimate))? {
                Some(f) if f <= bound => {
                    let start = Node { state: state.clone(), cost: Cost::ZERO, estimate, depth: 0 };
                    self.push(start, meter)?;
                }
                Some(f) => keep_least(&mut self.cutoff.least, f),
                None => {}
            }
        }
        Ok(())
    }

    /// Searches until the stack is empty, or its top is a goal, or for at most `expansions`.
    /// `true` says that it is a goal, for [`report_goal`](Self::report_goal).
    #[inline(never)]
    pub(super) fn run(
        &mut self,
        space: &P,
        bound: PathCost<P>,
        expansions: u64,
        stats: &mut Stats,
        meter: &mut Meter,
        on_expansion: OnExpansion<P>,
    ) -> Result<bool, Halt> {
        let (before, until) = (self.expanded, self.expanded.saturating_add(expansions));
        // A copy can live in registers.
        let mut counts = *stats;
        let at_goal = self.descend(space, bound, until, &mut counts, meter, on_expansion);
        *stats = Stats { expanded: counts.expanded + (self.expanded - before), ..counts };
        if at_goal.is_err() {
            // The top node may be in the table already, and must not prune itself later.
            self.table.next_epoch();
        }
        if at_goal == Err(Reason::Memory.into()) && self.table.shrink(space, meter) {
            return Ok(false);
        }
        at_goal
    }

    /// Hands the goal on top of the stack to `iteration`. If it is optimal, this search is over.
    pub(super) fn report_goal(
        &mut self,
        space: &P,
        iteration: &mut Iteration<P::State, PathCost<P>>,
    ) -> bool {
        self.waiting -= 1;
        let Node { cost, depth, .. } = self.stack[self.waiting];
        let is_optimal = iteration.offer(cost, || {
            let mut states = self.path.states()[..=depth as usize].to_vec();
            space.unfold(&mut states);
            Path(states)
        });
        if is_optimal {
            self.waiting = 0;
        }
        is_optimal
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn descend(
        &mut self,
        space: &P,
        bound: PathCost<P>,
        until: u64,
        stats: &mut Stats,
        meter: &mut Meter,
        on_expansion: OnExpansion<P>,
    ) -> Result<bool, Halt> {
        let (mut waiting, mut expanded) = (self.waiting, self.expanded);
        while let Some(last) = waiting.checked_sub(1) {
            let node = self.stack[last].clone();
            let (depth, is_goal) = (node.depth as usize, self.goal.is_goal(&node.state));
            if !is_goal && expanded >= until {
                break;
            }
            self.path.step(depth, &node.state, meter)?;
            if (is_goal || expanded >= self.next_check) && self.prune(space, is_goal, meter)? {
                waiting = self.waiting;
                continue;
            }
            if is_goal {
                return Ok(true);
            }
            if self.least_estimate.is_none_or(|least| node.estimate < least) {
                self.least_estimate = Some(node.estimate);
                self.path.save(depth + 1);
            }
            let mut children = Expansion::<P> {
                parent: &self.path.states()[depth.saturating_sub(1)],
                cost: node.cost,
                depth: node.depth + 1,
                bound,
                least: self.cutoff.least,
                cutoff: &mut self.cutoff,
                stack: &mut self.stack,
                top: last,
                generated: 0,
            };
            self.heuristic.expand(space, &node.state, node.estimate, &mut children);
            let Expansion { least, top, generated, .. } = children;
            self.cutoff.least = least;
            self.cutoff.invalid.map_or(Ok(()), Err)?;
            if top > self.stack.len() {
                self.stack[last] = node;
                self.grow(top, self.stack[last].clone(), meter)?;
                continue;
            }
            if let Some(on_expansion) = on_expansion {
                cold_path();
                on_expansion(&self.path.states()[depth], node.cost);
            }
            expanded += 1;
            (waiting, self.waiting, self.expanded) = (top, top, expanded);
            stats.generated += generated;
            stats.peak_frontier = stats.peak_frontier.max(top);
        }
        Ok(false)
    }

    pub(super) fn inspect(&mut self, state: &P::State) -> Inspection<PathCost<P>> {
        Inspection { h: self.heuristic.estimate(state), ..Inspection::blind(self.waiting) }
    }

    /// Drops the top node if it is needless, and with it every node that lies past a cycle.
    #[inline(never)]
    fn prune(&mut self, space: &P, is_goal: bool, meter: &mut Meter) -> Result<bool, Reason> {
        let others = self.waiting - 1;
        let Node { ref state, cost, depth, .. } = self.stack[others];
        if let Some(repeat) = self.path.first_repeat(depth as usize + 1) {
            self.since_cycle /= 2;
            self.waiting = self.stack[..others].partition_point(|n| n.depth as usize <= repeat);
            return Ok(true);
        }
        if is_goal {
            return Ok(false);
        }
        let has_table = self.table.capacity > 0;
        if has_table && self.table.prunes(space, state, cost, meter)?
            || self.uses_dominance && self.heuristic.is_dominated(state, cost)
        {
            self.waiting = others;
            return Ok(true);
        }
        // A node that may prune others must be searched in full, so it must not lie past a cycle.
        let checks_all = has_table || self.uses_dominance || self.cutoff.least.is_none();
        let unchecked = if checks_all { 0 } else { self.since_cycle / CHECK_RATIO };
        self.since_cycle = (self.since_cycle + unchecked + 1).min(MAX_UNCHECKED * CHECK_RATIO);
        self.next_check = self.expanded + 1 + unchecked;
        Ok(false)
    }

    fn push(&mut self, node: NodeOf<P>, meter: &mut Meter) -> Result<(), Reason> {
        match self.stack.get_mut(self.waiting) {
            Some(place) => *place = node,
            None => self.grow(self.waiting, node, meter)?,
        }
        self.waiting += 1;
        Ok(())
    }

    /// Lengthens the stack past `len`, with `filler` in every new place.
    #[cold]
    fn grow(&mut self, len: usize, filler: NodeOf<P>, meter: &mut Meter) -> Result<(), Reason> {
        meter.set_capacity(&mut self.stack, 2 * len + 16)?;
        self.stack.resize(2 * len + 16, filler);
        Ok(())
    }
}

/// What moves work between threads.
#[cfg(feature = "rayon")]
impl<P: StateSpace, G: Goal<P::State> + Clone, H: Heuristic<P> + Clone> BoundedDfs<P, G, H> {
    /// An idle search with the same settings.
    pub(super) fn helper(&self) -> Self {
        let table = TranspositionTable::new(self.table.capacity);
        Self { table, ..Self::new(self.goal.clone(), self.heuristic.clone()) }
    }

    /// The waiting nodes, the next one last, and the path that holds the ancestors of them all.
    pub(super) fn work_left(&self) -> (&[NodeOf<P>], &[P::State]) {
        let nodes = &self.stack[..self.waiting];
        (nodes, &self.path.states()[..nodes.last().map_or(0, |top| top.depth as usize)])
    }

    pub(super) fn drop_work(&mut self) {
        self.waiting = 0;
    }

    /// Takes on `node`, whose ancestors are in `path` unless they are on this search's already.
    pub(super) fn take_on(
        &mut self,
        node: &NodeOf<P>,
        path: &[P::State],
        meter: &mut Meter,
    ) -> Result<(), Reason> {
        for (depth, state) in path.iter().enumerate().take(node.depth as usize) {
            self.path.step(depth, state, meter)?;
        }
        self.push(node.clone(), meter)
    }

    /// Takes in what `helper` has cut off, and its closest state.
    pub(super) fn learn_from(&mut self, helper: &Self) {
        helper.cutoff.least.into_iter().for_each(|f| keep_least(&mut self.cutoff.least, f));
        self.cutoff.overflowed |= helper.cutoff.overflowed;
        if helper.least_estimate.is_some_and(|h| self.least_estimate.is_none_or(|own| h < own)) {
            self.least_estimate = helper.least_estimate;
            self.path.save_other(helper.path.saved());
        }
    }
}

/// Stacks the children of one node that are within the bound.
struct Expansion<'a, P: StateSpace> {
    /// The node's own parent, which no child may be.
    parent: &'a P::State,
    cost: PathCost<P>,
    depth: u32,
    bound: PathCost<P>,
    /// Stands in for `cutoff.least`, so that it can live in a register.
    least: Option<PathCost<P>>,
    cutoff: &'a mut Cutoff<PathCost<P>>,
    stack: &'a mut [NodeOf<P>],
    /// Lies past the end of the stack if the children did not fit.
    top: usize,
    generated: u64,
}

impl<P: StateSpace> Expansion<'_, P> {
    #[inline(always)]
    fn valid<T>(&mut self, checked: Result<Option<T>, InvalidCost>) -> Option<T> {
        checked.map_err(|error| self.cutoff.invalid = Some(error)).ok()?
    }

    /// The g and the f of a child, unless it is a dead end or they overflow.
    #[inline(always)]
    fn costs(&mut self, step: PathCost<P>, h: PathCost<P>) -> Option<(PathCost<P>, PathCost<P>)> {
        let h = self.valid(checked_estimate(Some(h)))?;
        let costs = self.cost.checked_add(step).and_then(|g| Some((g, g.checked_add(h)?)));
        if costs.is_none() {
            cold_path();
            self.cutoff.overflowed = true;
        }
        costs
    }

    #[inline(always)]
    fn write(&mut self, state: P::State, cost: PathCost<P>, estimate: PathCost<P>) {
        if let Some(place) = self.stack.get_mut(self.top) {
            *place = Node { state, cost, estimate, depth: self.depth };
        }
    }
}

impl<P: StateSpace> Children<P> for Expansion<'_, P> {
    #[inline(always)]
    fn offer(&mut self, step: P::Cost, estimate: PathCost<P>, build: impl FnOnce() -> P::State) {
        self.generated += 1;
        let Some(step) = self.valid(checked_step(step)) else { return };
        let Some((g, f)) = self.costs(step, estimate) else { return };
        if self.least.is_some_and(|least| f >= least) {
            return;
        }
        if f > self.bound {
            cold_path();
            self.least = Some(f);
            return;
        }
        let state = build();
        if state != *self.parent {
            self.write(state, g, estimate);
            self.top += 1;
        }
    }

    #[inline(always)]
    fn offer_built(
        &mut self,
        step: P::Cost,
        state: P::State,
        estimate: impl FnOnce(&P::State) -> Option<PathCost<P>>,
    ) {
        self.generated += 1;
        let Some(step) = self.valid(checked_step(step)) else { return };
        if state == *self.parent {
            return;
        }
        let Some(estimate) = estimate(&state) else { return };
        let Some((g, f)) = self.costs(step, estimate) else { return };
        // Whether a child is within the bound is hard to predict, and its estimate may be slow to
        // load, so nothing that happens often may branch on it.
        let within = f <= self.bound;
        if let Some(least) = &mut self.least {
            let lesser = select_unpredictable(f < *least, f, *least);
            *least = select_unpredictable(within, *least, lesser);
        } else if !within {
            self.least = Some(f);
        }
        self.write(state, g, estimate);
        self.top += usize::from(within);
    }
}
