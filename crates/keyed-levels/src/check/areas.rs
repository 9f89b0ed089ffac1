//! The state space that `check` searches.
//!
//! The player's *area* is all the nodes among which they can go back and forth without changing a
//! fact. It does not matter where in it they stand, so a state is the area's lowest node and the
//! facts, and a move is an arc that changes a fact or leaves the area. All goals are one state.
//!
//! The space comes in two [`Mode`]s, which differ in how the player treats pickups. Optional things
//! of one class in one area are interchangeable, so the lowest are the ones that count as used.

use std::cell::{Cell, RefCell};

use search_core::StateSpace;

use super::{
    regions::{Arc, Node, Optional, Regions},
    stranding,
};
use crate::{
    Level, State,
    model::{Effect, Facts},
};

/// The node of the state in which play has ended.
const WON: Node = Node::MAX;
/// Players who hold this much or more are all alike to [`Areas::poorest_first`].
const MOST_WEALTH: i64 = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mode {
    /// For monotone levels: the player takes every pickup in the area at once. A state is then
    /// winnable just if the plain one is. What is missed is a player who leaves pickups behind for
    /// good, and [`Areas::may_miss_states`] tells whether one could.
    Eager,
    /// Each pickup is a move.
    Exact,
}

/// A set of nodes that can be grown and then cut back.
#[derive(Default)]
pub(super) struct Area {
    contains: Vec<bool>,
    pub(super) nodes: Vec<Node>,
    /// The indices of arcs from it that were not followed.
    boundary: Vec<usize>,
}

impl Area {
    pub(super) fn new(regions: &Regions) -> Self {
        Self { contains: vec![false; regions.places.len()], ..Self::default() }
    }

    pub(super) fn contains(&self, node: Node) -> bool {
        self.contains[node as usize]
    }

    pub(super) fn add(&mut self, node: Node) {
        if !std::mem::replace(&mut self.contains[node as usize], true) {
            self.nodes.push(node);
        }
    }

    pub(super) fn truncate(&mut self, nodes: usize, boundary: usize) {
        self.nodes.drain(nodes..).for_each(|node| self.contains[node as usize] = false);
        self.boundary.truncate(boundary);
    }
}

pub(super) struct Areas<'a> {
    pub(super) level: &'a Level,
    pub(super) regions: &'a Regions,
    pub(super) mode: Mode,
    /// Whether optional doors count only by their number.
    counts_doors: bool,
    is_poorest_first: bool,
    has_conditions: bool,
    /// For each node, whether a one-way arc ends in it. Empty unless stranding is watched for.
    landings: Vec<bool>,
    may_miss_states: Cell<bool>,
    /// The area that is being expanded, and one for a successor that is not in it.
    scratch: RefCell<[Area; 2]>,
}

impl<'a> Areas<'a> {
    fn new(level: &'a Level, regions: &'a Regions, mode: Mode) -> Self {
        let mut effects = level.entries.iter().flat_map(|entry| &entry.effects);
        let has_conditions = effects.any(|effect| matches!(effect, Effect::Needs(_)));
        let scratch = RefCell::new([Area::new(regions), Area::new(regions)]);
        Self {
            level,
            regions,
            mode,
            counts_doors: true,
            is_poorest_first: false,
            has_conditions,
            landings: Vec::new(),
            may_miss_states: Cell::new(false),
            scratch,
        }
    }

    /// The space that has a dead end just if the level has.
    pub(super) fn exact(level: &'a Level, regions: &'a Regions) -> Self {
        Self::new(level, regions, Mode::Exact)
    }

    /// The eager space of a monotone level, with a watch for the states that it may miss.
    pub(super) fn eager(level: &'a Level, regions: &'a Regions) -> Self {
        let mut landings = vec![false; regions.places.len()];
        regions.arcs.iter().for_each(|arc| landings[arc.to as usize] |= !arc.is_two_way);
        Self { landings, ..Self::new(level, regions, Mode::Eager) }
    }

    /// The smallest space that tells which states are winnable.
    pub(super) fn smallest(level: &'a Level, regions: &'a Regions) -> Self {
        Self::new(level, regions, if level.is_monotone { Mode::Eager } else { Mode::Exact })
    }

    /// The same space with like doors told apart, so that it also tells where the player can get.
    pub(super) fn with_each_door(self) -> Self {
        Self { counts_doors: false, ..self }
    }

    /// The same space, in which a move costs more the more the player holds. A search then comes
    /// sooner to the players who are likely to be stuck.
    pub(super) fn poorest_first(self) -> Self {
        Self { is_poorest_first: true, ..self }
    }

    /// Whether a state was met in which a player with fewer pickups might be stranded.
    pub(super) fn may_miss_states(&self) -> bool {
        self.may_miss_states.get()
    }

    /// The optional thing that `node` is, if this space only counts its class.
    pub(super) fn counted(&self, node: Node) -> Option<Optional> {
        let counts = |thing: &Optional| match thing.is_door {
            true => self.counts_doors,
            false => self.mode == Mode::Exact,
        };
        self.regions.optional[node as usize].filter(counts)
    }

    pub(super) fn is_won(state: &State) -> bool {
        state.place == WON
    }

    /// The state that stands for a plain one.
    pub(super) fn reduce(&self, state: &State) -> State {
        let (node, mut facts) = (self.regions.node(state.place), state.facts.clone());
        if self.ends_play(node, &facts) {
            return Self::won();
        }
        let area = &mut self.scratch.borrow_mut()[0];
        self.flood(area, node, &mut facts);
        self.canonical(area, &area.nodes, facts)
    }

    /// Makes `area` that of a player at `node`. An eager player adds its pickups to `facts`.
    pub(super) fn flood(&self, area: &mut Area, node: Node, facts: &mut Facts) {
        area.truncate(0, 0);
        area.add(node);
        if self.can_stay(node, facts) {
            self.grow(area, 0, facts);
        } else {
            area.boundary.extend(self.regions.arcs_from(node));
        }
    }

    /// What taking `arc` does, in order.
    pub(super) fn effects_of(&self, arc: Arc) -> impl Iterator<Item = Effect> {
        self.level.effects(arc.passage).iter().chain(self.effects(arc.to)).copied()
    }

    /// Whether `arc` has a door that is not open.
    pub(super) fn is_shut(&self, arc: Arc, facts: &Facts) -> bool {
        let is_open = |door| self.level.ledger.is_open(door, facts);
        self.effects_of(arc).any(|effect| matches!(effect, Effect::Spends(door) if !is_open(door)))
    }

    fn won() -> State {
        State { place: WON, facts: Facts::default() }
    }

    pub(super) fn effects(&self, node: Node) -> &'a [Effect] {
        &self.level.entry(self.regions.places[node as usize]).effects
    }

    /// An eager player may meet a goal's condition sooner than others, so for them play goes on.
    fn plays_past_goal(&self) -> bool {
        self.mode == Mode::Eager && self.level.rules.goal.is_some()
    }

    fn ends_play(&self, node: Node, facts: &Facts) -> bool {
        !self.plays_past_goal() && self.level.ends_play(self.regions.places[node as usize], facts)
    }

    fn is_exit(&self, node: Node) -> bool {
        self.level.entry(self.regions.places[node as usize]).is_exit
    }

    /// Whether `node` can be part of an area of several nodes.
    fn can_stay(&self, node: Node, facts: &Facts) -> bool {
        (!self.is_exit(node) || self.plays_past_goal())
            && self.level.is_free(self.effects(node), facts)
    }

    /// Follows the arcs from the area's nodes, from the index `next` on.
    fn grow(&self, area: &mut Area, mut next: usize, facts: &mut Facts) {
        loop {
            while let Some(&node) = area.nodes.get(next) {
                for index in self.regions.arcs_from(node) {
                    if !self.follow(area, self.regions.arcs[index], facts) {
                        area.boundary.push(index);
                    }
                }
                next += 1;
            }
            if !self.has_conditions {
                return;
            }
            // A pickup may have met the condition of an arc that was barred.
            let before = facts.clone();
            for index in 0..area.boundary.len() {
                self.follow(area, self.regions.arcs[area.boundary[index]], facts);
            }
            if next == area.nodes.len() && before == *facts {
                return;
            }
        }
    }

    /// Adds the end of `arc` to the area if it belongs there, and tells whether it does.
    #[inline]
    fn follow(&self, area: &mut Area, arc: Arc, facts: &mut Facts) -> bool {
        let (level, passage) = (self.level, self.level.effects(arc.passage));
        if !arc.is_two_way {
            return false;
        }
        let is_free = level.is_free(passage, facts)
            && (area.contains(arc.to) || self.can_stay(arc.to, facts));
        if !is_free {
            if self.mode == Mode::Exact
                || self.is_shut(arc, facts)
                || self.is_exit(arc.to) && !self.plays_past_goal()
            {
                return false;
            }
            let Some(richer) = self.after(arc, facts) else { return false };
            *facts = richer;
        }
        area.add(arc.to);
        true
    }

    pub(super) fn after(&self, arc: Arc, facts: &Facts) -> Option<Facts> {
        self.level.after(arc.passage, self.regions.places[arc.to as usize], facts)
    }

    /// The state of a player in `area`. Its place is the lowest of `nodes` that is not optional.
    fn canonical(&self, area: &Area, nodes: &[Node], mut facts: Facts) -> State {
        let regions = self.regions;
        for class in regions.classes.iter().filter(|class| self.counted(class[0].node).is_some()) {
            let at_hand = || class.iter().filter(|thing| area.contains(thing.host));
            let used = at_hand().filter(|thing| facts.has(thing.fact)).count();
            at_hand().enumerate().for_each(|(rank, thing)| facts.set(thing.fact, rank < used));
        }
        let fixed = nodes.iter().copied().filter(|&node| regions.optional[node as usize].is_none());
        State { place: fixed.min().unwrap_or(Node::MAX), facts }
    }

    /// Notes whether a player who came into `area` by a one-way arc might be stranded there.
    fn watch(&self, area: &Area, scratch: &mut Area, facts: &Facts) {
        // Without conditions, every node of an area leads to every other for any player.
        let is_home = !self.has_conditions && area.contains(self.regions.node(self.level.start));
        if !self.landings.is_empty() && !is_home && !self.may_miss_states() {
            let landings = area.nodes.iter().filter(|&&node| self.landings[node as usize]);
            let mut landings = landings.take(if self.has_conditions { usize::MAX } else { 1 });
            let may_strand = |&node: &Node| stranding::is_possible(self, node, facts, scratch);
            self.may_miss_states.set(landings.any(may_strand));
        }
    }

    /// Calls `emit` with each arc that leads on from `state`, and the state that it leads to.
    pub(super) fn expand(&self, state: &State, emit: &mut dyn FnMut(usize, State)) {
        if Self::is_won(state) {
            return;
        }
        let (level, [area, elsewhere]) = (self.level, &mut *self.scratch.borrow_mut());
        let mut facts = state.facts.clone();
        self.flood(area, state.place, &mut facts);
        self.watch(area, elsewhere, &facts);
        if self.plays_past_goal()
            && level.goal_holds(&facts)
            && (!level.has_exit || area.nodes.iter().any(|&node| self.is_exit(node)))
        {
            emit(usize::MAX, Self::won());
        }
        // In a monotone level an area never shrinks, so a successor's can be grown from this one.
        let can_grow = level.is_monotone && self.can_stay(state.place, &facts);
        let (nodes, boundary) = (area.nodes.len(), area.boundary.len());
        let mut classes_taken = Vec::new();
        for position in 0..boundary {
            let index = area.boundary[position];
            let arc = self.regions.arcs[index];
            if let Some(Optional { class, host, fact, .. }) = self.counted(arc.to) {
                // From beside the host's area, the way through the host comes to the same.
                if !area.contains(host) || !facts.has(fact) && classes_taken.contains(&class) {
                    continue;
                }
                classes_taken.extend((!facts.has(fact)).then_some(class));
            }
            let Some(mut next) = self.after(arc, &facts) else { continue };
            if self.ends_play(arc.to, &next) {
                emit(index, Self::won());
                continue;
            }
            if next == facts && area.contains(arc.to) {
                continue;
            } else if can_grow && arc.is_two_way && self.can_stay(arc.to, &next) {
                area.add(arc.to);
                self.grow(area, nodes, &mut next);
                let mut successor = self.canonical(area, &area.nodes[nodes..], next);
                successor.place = successor.place.min(state.place);
                area.truncate(nodes, boundary);
                emit(index, successor);
            } else {
                self.flood(elsewhere, arc.to, &mut next);
                emit(index, self.canonical(elsewhere, &elsewhere.nodes, next));
            }
        }
    }
}

impl StateSpace for Areas<'_> {
    type State = State;
    /// The index of the arc.
    type Move = usize;
    type Cost = u64;

    fn successors(&self, state: &State, mut emit: impl FnMut(usize, State, u64)) {
        let (ledger, names) = (&self.level.ledger, 0..self.level.rules.names.len());
        let wealth = names.filter(|_| self.is_poorest_first && !Self::is_won(state));
        let wealth: i64 = wealth.map(|name| ledger.count(name, &state.facts)).sum();
        self.expand(state, &mut |arc, next| emit(arc, next, 1 + wealth.min(MOST_WEALTH) as u64));
    }

    #[inline]
    fn heap_bytes(&self, state: &State) -> usize {
        state.facts.heap_bytes()
    }
}
