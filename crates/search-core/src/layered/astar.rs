//! The shard of A*.
//!
//! A state travels with its g and its parent's id. Its owner computes h, and only if the path is
//! the best so far. Shards expand states at the same time, so one may be reached again more cheaply
//! after its expansion, even under a consistent heuristic. It is then reopened.
//!
//! A goal is noted when it arrives, and is never expanded. It is optimal once no shard has an open
//! state of lower f.

use super::{
    report::Report,
    shard::{
        Batch, CHECK_EVERY, LOOKAHEAD, Link, Orders, Origin, Shard, Slot, locate_ahead, owner,
    },
};
use crate::{
    Cost, Goal, Halt, Hashed, Heuristic, InvalidCost, Meter, PathCost, Reason, StateSpace,
    algorithm::Node,
    cost::{checked_estimate, checked_step, keep_least},
    hardware::prefetch,
    open_list::OpenList,
    store::{Id, NO_ID, Store},
};

/// The states of a [`LayeredAStar`](super::LayeredAStar) search whose hash falls to one shard.
pub struct AStarShard<P: StateSpace, G, H> {
    goal: G,
    heuristic: H,
    /// Its number among the shards of all processes.
    index: usize,
    nodes: Vec<Node<P::State, PathCost<P>>>,
    /// The shard in which each node's parent is.
    parent_shards: Vec<u16>,
    store: Hashed<P::State>,
    open: OpenList<PathCost<P>>,
    /// The cheapest goal.
    found: Option<Id>,
    overflowed: bool,
}

impl<P: StateSpace, G: Goal<P::State> + Clone, H: Heuristic<P> + Clone> AStarShard<P, G, H> {
    pub(super) fn new(goal: G, heuristic: H) -> Self {
        Self {
            goal,
            heuristic,
            index: 0,
            nodes: Vec::new(),
            parent_shards: Vec::new(),
            store: Hashed::new(),
            open: OpenList::new(),
            found: None,
            overflowed: false,
        }
    }

    #[inline(never)]
    fn make_room(&mut self, more: usize, meter: &mut Meter) -> Result<(), Reason> {
        let index = |nodes: &[_], meter: &mut _| self.store.reserve(nodes, more, meter);
        meter.reserve_indexed(&mut self.nodes, more, index)?;
        meter.reserve(&mut self.parent_shards, more)?;
        self.open.reserve(more, meter).map(drop)
    }

    /// Enters a path to `state`, and returns the state's id if it is the best so far.
    #[inline(always)]
    fn relax(&mut self, place: u64, state: P::State, g: PathCost<P>, parent: Origin) -> Option<Id> {
        let Some(id) = self.store.intern(&self.nodes, place, &state) else {
            self.nodes.push(Node::open(state, g, parent.id));
            self.parent_shards.push(parent.shard as u16);
            return Some(self.nodes.len() as Id - 1);
        };
        let node = &mut self.nodes[id as usize];
        (g < node.g).then(|| {
            node.reopen(g, parent.id);
            self.parent_shards[id as usize] = parent.shard as u16;
            id
        })
    }

    /// Puts a node on the open list, unless it is a goal or a dead end.
    #[inline(always)]
    fn enqueue(&mut self, id: Id) -> Result<(), InvalidCost> {
        let Node { ref state, g, .. } = self.nodes[id as usize];
        let Some(h) = checked_estimate(self.heuristic.estimate(state))? else { return Ok(()) };
        if self.goal.is_goal(state) {
            if self.solution_cost().is_none_or(|best| g < best) {
                self.found = Some(id);
            }
        } else if let Some(f) = g.checked_add(h) {
            if self.open.len() == 0 {
                self.open.break_ties_below(h);
            }
            self.open.push(f, h, id);
        } else {
            self.overflowed = true;
        }
        Ok(())
    }

    /// Takes the best entries of the open list whose f is `wanted`, and returns how many of `ids` they fill.
    #[inline]
    fn take_best(&mut self, ids: &mut [Id], wanted: impl Fn(PathCost<P>) -> bool) -> usize {
        let mut count = 0;
        while count < ids.len()
            && let Some((_, id)) = self.open.peek().filter(|&(f, _)| wanted(f))
        {
            self.open.pop();
            prefetch(&self.nodes, id as usize);
            ids[count] = id;
            count += 1;
        }
        count
    }

    fn link(&self, id: Id) -> Link<P::State> {
        let (node, shard) = (&self.nodes[id as usize], self.parent_shards[id as usize].into());
        (node.state.clone(), node.parent().map(|id| Origin { shard, id }))
    }
}

impl<P: StateSpace, G: Goal<P::State> + Clone, H: Heuristic<P> + Clone> Shard
    for AStarShard<P, G, H>
{
    type Space = P;
    /// The g, and the parent's id in the shard that sends it.
    type Label = (PathCost<P>, Id);

    const START: Self::Label = (Cost::ZERO, NO_ID);
    const IS_BREADTH_FIRST: bool = false;

    fn stored(&self) -> usize {
        self.nodes.len()
    }

    fn begin(&mut self, orders: &Orders<PathCost<P>>, meter: &mut Meter) -> Result<(), Reason> {
        if self.open.needs_tuning() {
            self.open.tune(meter)?;
        }
        // All tables grow in the same round, or the other threads would wait for each in turn.
        let more = orders.most_stored.saturating_sub(self.nodes.len());
        match self.store.reserve(&self.nodes, more, meter) {
            Ok(_) | Err(Reason::Memory) => Ok(()),
            Err(reason) => Err(reason),
        }
    }

    #[inline(never)]
    fn absorb(
        &mut self,
        space: &P,
        source: usize,
        batch: &mut Batch<Self>,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        self.make_room(batch.len(), meter)?;
        let owned = batch.iter().map(|(state, _)| space.heap_bytes(state)).sum();
        meter.charge(owned)?;
        let (first, mut arrivals, mut places) = (self.nodes.len(), batch.drain(..), [0; LOOKAHEAD]);
        while arrivals.len() > 0 {
            let places = locate_ahead(&self.store, &self.nodes, arrivals.as_slice(), &mut places);
            for (&place, (state, (g, id))) in places.iter().zip(&mut arrivals) {
                if let Some(id) = self.relax(place, state, g, Origin { shard: source as u32, id }) {
                    self.enqueue(id)?;
                }
            }
        }
        let kept = self.nodes[first..].iter().map(|node| space.heap_bytes(&node.state)).sum();
        meter.release(owned.saturating_sub(kept));
        Ok(())
    }

    fn survey(&mut self, report: &mut Report<PathCost<P>>) {
        while self.open.peek().is_some_and(|(_, id)| self.nodes[id as usize].is_closed()) {
            self.open.pop();
        }
        report.best = self.open.peek().map(|(f, id)| (f, self.nodes[id as usize].g));
        (report.open, report.overflowed) = (self.open.len() as u64, self.overflowed);
    }

    fn expand(
        &mut self,
        space: &P,
        orders: &Orders<PathCost<P>>,
        quota: u64,
        batches: &mut [Batch<Self>],
        report: &mut Report<PathCost<P>>,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        let (shards, mut ids, mut valid) = (batches.len(), [NO_ID; CHECK_EVERY], Ok(()));
        // A single shard absorbs after each expansion, and so is plain A*.
        let at_once = if shards == 1 { 1 } else { CHECK_EVERY as u64 };
        meter.check()?;
        while report.expanded < quota && report.generated < orders.successors {
            let mut solution = orders.solution;
            self.solution_cost().into_iter().for_each(|own| keep_least(&mut solution, own));
            let is_wanted =
                |f| orders.max_f.is_none_or(|max| f <= max) && solution.is_none_or(|cost| f < cost);
            let ids = &mut ids[..at_once.min(quota - report.expanded) as usize];
            let count @ 1.. = self.take_best(ids, is_wanted) else { break };
            for &id in &ids[..count] {
                let node = &mut self.nodes[id as usize];
                if !node.close() || self.heuristic.is_dominated(&node.state, node.g) {
                    continue;
                }
                let (so_far, mut generated) = (node.g, 0);
                space.successors(
                    &node.state,
                    #[inline(always)]
                    |_, child, step| {
                        generated += 1;
                        match checked_step(step).map(|step| step.map(|c| so_far.checked_add(c))) {
                            Ok(Some(Some(g))) => {
                                batches[owner(&child, shards)].push((child, (g, id)));
                            }
                            Ok(Some(None)) => self.overflowed = true,
                            Ok(None) => {}
                            Err(invalid) => valid = Err(invalid),
                        }
                    },
                );
                report.expanded += 1;
                report.generated += generated;
            }
            valid?;
            if shards == 1 {
                self.absorb(space, 0, &mut batches[0], meter)?;
            } else {
                meter.check()?;
            }
        }
        Ok(())
    }

    fn part(&self, index: usize, local: usize) -> Self {
        let empty = Self::new(self.goal.clone(), self.heuristic.clone());
        Self { index, store: Hashed::part_of(local), overflowed: self.overflowed, ..empty }
    }

    fn deal(&self, space: &P, parts: &mut [Slot<Self>]) -> Result<(), Halt> {
        let (first, shards) = (parts[0].index, parts[0].batches.len());
        // Where each node goes. Its new id is the number of nodes that go there before it.
        let (mut places, mut counts) = (Vec::new(), vec![0; shards]);
        let mut scratch_meter = parts[0].meter.limits().meter();
        scratch_meter.reserve(&mut places, self.nodes.len())?;
        places.extend(self.nodes.iter().map(|node| {
            let shard = owner(&node.state, shards);
            counts[shard] += 1;
            Origin { shard: shard as u32, id: counts[shard] - 1 }
        }));
        for (node, place) in self.nodes.iter().zip(&places) {
            let Some(part) = parts.get_mut((place.shard as usize).wrapping_sub(first)) else {
                continue;
            };
            let Slot { shard, meter, .. } = part;
            shard.make_room(1, meter)?;
            meter.charge(space.heap_bytes(&node.state))?;
            let parent = node.parent().map(|id| places[id as usize]);
            let parent = parent.unwrap_or(Origin { shard: 0, id: NO_ID });
            shard.relax(shard.store.locate(&node.state), node.state.clone(), node.g, parent);
            if node.is_closed() {
                shard.nodes[place.id as usize].close();
            } else {
                shard.enqueue(place.id)?;
            }
        }
        Ok(())
    }

    fn solution_cost(&self) -> Option<PathCost<P>> {
        self.found.map(|id| self.nodes[id as usize].g)
    }

    fn goal(&self) -> Option<Link<P::State>> {
        self.found.map(|id| self.link(id))
    }

    fn parent(&self, _: &P, (_, origin): &Link<P::State>, _: usize) -> Option<Link<P::State>> {
        origin.filter(|origin| origin.shard as usize == self.index).map(|o| self.link(o.id))
    }
}
