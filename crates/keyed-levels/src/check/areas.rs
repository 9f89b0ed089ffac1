//! The state space that `check` searches.
//!
//! The player's *area* is all the nodes among which they can go back and forth without changing a
//! fact. It does not matter where in it they stand, so a state is the area's lowest node and the
//! facts, and a move is an arc that changes a fact or leaves the area. All goals are one state.
//!
//! The space comes in two [`Mode`]s, which differ in how the player treats pickups.

use std::cell::{Cell, RefCell};

use search_core::{StateSpace, Unit};

use super::regions::{Arc, Node, Regions};
use crate::{
    Level, State,
    model::{Effect, Facts},
};

/// The node of the state in which play has ended.
const WON: Node = Node::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mode {
    /// For monotone levels: the player takes every pickup in the area at once. A state is then
    /// winnable just if the plain one is. What is missed is a player who leaves pickups behind for
    /// good, and [`Areas::may_miss_states`] tells whether one could.
    Eager,
    /// Each pickup is a move. Optional pickups of one class in one area are interchangeable, so the
    /// lowest are the ones that count as taken.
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

    fn add(&mut self, node: Node) {
        if !std::mem::replace(&mut self.contains[node as usize], true) {
            self.nodes.push(node);
        }
    }

    fn truncate(&mut self, nodes: usize, boundary: usize) {
        self.nodes.drain(nodes..).for_each(|node| self.contains[node as usize] = false);
        self.boundary.truncate(boundary);
    }
}

pub(super) struct Areas<'a> {
    pub(super) level: &'a Level,
    pub(super) regions: &'a Regions,
    pub(super) mode: Mode,
    has_conditions: bool,
    may_miss_states: Cell<bool>,
    /// The area that is being expanded, and one for a successor that is not in it.
    scratch: RefCell<[Area; 2]>,
}

impl<'a> Areas<'a> {
    pub(super) fn new(level: &'a Level, regions: &'a Regions, mode: Mode) -> Self {
        let mut effects = level.entries.iter().flat_map(|entry| &entry.effects);
        let has_conditions = effects.any(|effect| matches!(effect, Effect::Needs(_)));
        let scratch = RefCell::new([Area::new(regions), Area::new(regions)]);
        Self { level, regions, mode, has_conditions, may_miss_states: Cell::new(false), scratch }
    }

    /// The smallest space that tells which states are winnable.
    pub(super) fn smallest(level: &'a Level, regions: &'a Regions) -> Self {
        Self::new(level, regions, if level.is_monotone { Mode::Eager } else { Mode::Exact })
    }

    /// Whether a move was made that a player with fewer pickups might not be able to undo.
    pub(super) fn may_miss_states(&self) -> bool {
        self.mode == Mode::Eager && self.may_miss_states.get()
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

    /// Whether the arc of this `index` does nothing but give, and can be walked back.
    pub(super) fn is_pickup(&self, index: usize) -> bool {
        let Arc { to, passage, is_two_way, .. } = self.regions.arcs[index];
        let mut effects = self.level.effects(passage).iter().chain(self.effects(to));
        is_two_way && effects.all(|effect| matches!(effect, Effect::Gives(_) | Effect::Sets(_)))
    }

    fn won() -> State {
        State { place: WON, facts: Facts::default() }
    }

    fn effects(&self, node: Node) -> &'a [Effect] {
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
            let is_shut = |effect: &Effect| matches!(*effect, Effect::Spends(door) if !level.ledger.is_open(door, facts));
            if self.mode == Mode::Exact
                || passage.iter().chain(self.effects(arc.to)).any(is_shut)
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

    /// The state of a player in `area`, whose lowest node is among `nodes`.
    fn canonical(&self, area: &Area, nodes: &[Node], mut facts: Facts) -> State {
        for class in self.regions.optional.iter().filter(|_| self.mode == Mode::Exact) {
            let at_hand = || class.iter().filter(|pickup| area.contains(pickup.region));
            let taken = at_hand().filter(|pickup| facts.has(pickup.fact)).count();
            at_hand().enumerate().for_each(|(rank, pickup)| facts.set(pickup.fact, rank < taken));
        }
        State { place: *nodes.iter().min().expect("an area has a node"), facts }
    }
}

impl StateSpace for Areas<'_> {
    type State = State;
    /// The index of the arc.
    type Move = usize;
    type Cost = Unit;

    fn successors(&self, state: &State, mut emit: impl FnMut(usize, State, Unit)) {
        if Self::is_won(state) {
            return;
        }
        let (level, [area, elsewhere]) = (self.level, &mut *self.scratch.borrow_mut());
        let mut facts = state.facts.clone();
        self.flood(area, state.place, &mut facts);
        if self.plays_past_goal()
            && level.goal_holds(&facts)
            && (!level.has_exit || area.nodes.iter().any(|&node| self.is_exit(node)))
        {
            emit(usize::MAX, Self::won(), Unit);
        }
        // In a monotone level an area never shrinks, so a successor's can be grown from this one.
        let can_grow = level.is_monotone && self.can_stay(state.place, &facts);
        let (nodes, boundary) = (area.nodes.len(), area.boundary.len());
        let mut classes_taken = Vec::new();
        for position in 0..boundary {
            let index = area.boundary[position];
            let arc = self.regions.arcs[index];
            if let Some((class, region)) = self.regions.classes[arc.to as usize]
                && area.contains(region)
                && !level.is_free(self.effects(arc.to), &facts)
            {
                if classes_taken.contains(&class) {
                    continue;
                }
                classes_taken.push(class);
            }
            let Some(mut next) = self.after(arc, &facts) else { continue };
            if self.ends_play(arc.to, &next) {
                emit(index, Self::won(), Unit);
                continue;
            }
            let is_idle = next == facts && area.contains(arc.to);
            // A shortcut within the area strands nobody, unless the way back has a condition.
            if !arc.is_two_way && (!is_idle || self.has_conditions) {
                self.may_miss_states.set(true);
            }
            if is_idle {
                continue;
            } else if can_grow && arc.is_two_way && self.can_stay(arc.to, &next) {
                area.add(arc.to);
                self.grow(area, nodes, &mut next);
                let mut successor = self.canonical(area, &area.nodes[nodes - 1..], next);
                successor.place = successor.place.min(state.place);
                area.truncate(nodes, boundary);
                emit(index, successor, Unit);
            } else {
                self.flood(elsewhere, arc.to, &mut next);
                emit(index, self.canonical(elsewhere, &elsewhere.nodes, next), Unit);
            }
        }
    }

    #[inline]
    fn heap_bytes(&self, state: &State) -> usize {
        state.facts.heap_bytes()
    }
}
