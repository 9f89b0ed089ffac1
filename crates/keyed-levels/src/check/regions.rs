//! A level reduced to the graph that decides where a player can get, costs aside.
//!
//! Places without effects that can all be reached from each other are one *node*, a region. Every
//! other place is a node of its own. An *arc* stands for all the moves between two nodes through
//! one kind of passage.

use foldhash::HashMap;
use petgraph::{algo::kosaraju_scc, graph::DiGraph};
use search_core::{Limits, Meter, Reason};

use crate::{
    Level, Place,
    model::{Effect, EntryId, Fact, PLAIN, Way},
};

pub(super) type Node = u32;

/// The node of a wall.
const NONE: Node = Node::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Arc {
    pub(super) from: Node,
    pub(super) to: Node,
    pub(super) passage: EntryId,
    /// Whether whoever can take it can also come back.
    pub(super) is_two_way: bool,
}

/// A pickup or a door that no walk needs to cross. The player can take or open it at will from its
/// `host`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Optional {
    pub(super) node: Node,
    pub(super) host: Node,
    pub(super) fact: Fact,
    pub(super) is_door: bool,
    /// An index into [`Regions::classes`].
    pub(super) class: usize,
}

pub(super) struct Regions {
    nodes: Vec<Node>,
    /// One place of each node.
    pub(super) places: Vec<Place>,
    /// The cells that only lead on into a region, such as ledges. They count as part of it.
    pub(super) chutes: Vec<bool>,
    /// Sorted.
    pub(super) arcs: Vec<Arc>,
    /// Where each node's arcs begin, and where the last node's end.
    firsts: Vec<usize>,
    /// The optional things, in classes that give or cost the same.
    pub(super) classes: Vec<Vec<Optional>>,
    /// For each node, the optional thing that it is.
    pub(super) optional: Vec<Option<Optional>>,
    meter: Meter,
}

impl Regions {
    pub(super) fn new(level: &Level, limits: &Limits) -> Result<Self, Reason> {
        let mut meter = limits.meter();
        meter.charge(level.place_count() * (size_of::<Node>() + size_of::<bool>()))?;
        let (nodes, chutes) = (vec![NONE; level.place_count()], vec![false; level.place_count()]);
        let (places, arcs, firsts, optional, classes) = Default::default();
        let mut regions = Self { nodes, places, chutes, arcs, firsts, optional, classes, meter };
        regions.flood_floors(level);
        regions.find_arcs(level, limits)?;
        regions.merge_cycles(level);
        limits.check()?;
        regions.merge_chutes(level);
        if level.is_monotone {
            regions.merge_side_rooms(level);
        }

        // With `restart`, the player can walk again from the start to wherever they have been,
        // unless the way may have crossed an exit before the goal's condition held.
        let may_cross_exit = level.has_exit && level.rules.goal.is_some();
        let can_retrace = level.rules.restart && level.is_monotone && !may_cross_exit;
        for index in 0..regions.arcs.len() {
            let Arc { from, to, passage, .. } = regions.arcs[index];
            regions.arcs[index].is_two_way = can_retrace || regions.has_arc(to, from, passage);
        }
        regions.find_optional(level);
        Ok(regions)
    }

    /// The node of a place that is no wall.
    #[inline]
    pub(super) fn node(&self, place: Place) -> Node {
        self.nodes[place as usize]
    }

    /// The indices of the arcs from `node`.
    #[inline]
    pub(super) fn arcs_from(&self, node: Node) -> std::ops::Range<usize> {
        self.firsts[node as usize]..self.firsts[node as usize + 1]
    }

    pub(super) fn find_arc(&self, from: Node, to: Node, passage: EntryId) -> Option<usize> {
        let key = |arc: &Arc| (arc.from, arc.to, arc.passage);
        self.arcs.binary_search_by_key(&(from, to, passage), key).ok()
    }

    fn has_arc(&self, from: Node, to: Node, passage: EntryId) -> bool {
        self.find_arc(from, to, passage).is_some()
    }

    fn is_region(&self, level: &Level, node: Node) -> bool {
        is_plain(level, self.places[node as usize])
    }

    /// Makes a node of each stretch of plain floor, and of each other place.
    fn flood_floors(&mut self, level: &Level) {
        let is_floor = |place| is_plain(level, place) && !level.entry(place).is_one_way();
        for first in level.all_places().filter(|&place| !level.entry(place).is_wall) {
            if self.node(first) == NONE {
                let node = self.places.len() as Node;
                self.places.push(first);
                level.layout.flood(first, |place| {
                    let joins = place == first || is_floor(first) && is_floor(place);
                    joins && std::mem::replace(&mut self.nodes[place as usize], node) == NONE
                });
            }
        }
    }

    fn find_arcs(&mut self, level: &Level, limits: &Limits) -> Result<(), Reason> {
        let mut found = Vec::new();
        for place in level.all_places().filter(|&place| !level.entry(place).is_wall) {
            let from = self.node(place);
            level.moves(place, |step| {
                let (to, passage) = (self.node(step.to), step.passage);
                // One restart stands for those of a whole region.
                let is_repeat = step.way == Way::Restart && place != self.places[from as usize];
                if !is_repeat && (from != to || passage != PLAIN || !is_plain(level, place)) {
                    found.push(Arc { from, to, passage, is_two_way: false });
                }
            });
            self.meter.reserve(&mut self.arcs, found.len())?;
            self.arcs.append(&mut found);
            if place % 0x1_0000 == 0 {
                limits.check()?;
            }
        }
        // The graph of `merge_cycles`, and the tables by node.
        self.meter.charge(16 * self.arcs.len() + 64 * self.places.len())
    }

    /// Merges the regions that lead to each other by plain moves.
    fn merge_cycles(&mut self, level: &Level) {
        let is_plain = |arc: &&Arc| {
            arc.passage == PLAIN && self.is_region(level, arc.from) && self.is_region(level, arc.to)
        };
        let plain = self.arcs.iter().filter(is_plain).map(|arc| (arc.from, arc.to));
        let mut leaders = Vec::from_iter(0..self.places.len() as Node);
        for component in kosaraju_scc(&DiGraph::<(), ()>::from_edges(plain)) {
            component.iter().for_each(|node| leaders[node.index()] = component[0].index() as Node);
        }
        self.merge(level, &leaders);
    }

    /// Merges each one-way cell into the region that it leads to, so that a ledge is one arc.
    fn merge_chutes(&mut self, level: &Level) {
        let mut sizes = vec![0; self.places.len()];
        self.nodes.iter().filter(|&&node| node != NONE).for_each(|&node| sizes[node as usize] += 1);
        let mut leaders = Vec::from_iter(0..self.places.len() as Node);
        for (node, &place) in (0..).zip(&self.places) {
            if let [Arc { to, .. }] = self.arcs[self.arcs_from(node)]
                && level.entry(place).is_one_way()
                && level.size().is_some()
                && sizes[node as usize] == 1
                && place != level.start
                && self.is_region(level, node)
                && self.is_region(level, to)
            {
                leaders[node as usize] = to;
                self.chutes[place as usize] = true;
            }
        }
        // The regions have no cycles left, so every chain of chutes ends.
        for first in 0..leaders.len() {
            let mut chain = vec![first];
            while let Some(&last) = chain.last().filter(|&&last| leaders[last] as usize != last) {
                chain.push(leaders[last] as usize);
            }
            let end = chain[chain.len() - 1] as Node;
            chain.into_iter().for_each(|node| leaders[node] = end);
        }
        self.merge(level, &leaders);
    }

    /// Merges each region into the one door or pickup that leads in and out of it. In a monotone
    /// level that node can always be entered again.
    fn merge_side_rooms(&mut self, level: &Level) {
        let only_neighbour = |node| match self.arcs[self.arcs_from(node)] {
            [Arc { to, .. }] if self.is_region(level, node) && self.has_arc(to, node, PLAIN) => {
                let is_exit = level.entry(self.places[to as usize]).is_exit;
                if is_exit || self.is_region(level, to) { node } else { to }
            }
            _ => node,
        };
        let mut leaders = Vec::from_iter((0..self.places.len() as Node).map(only_neighbour));
        leaders[self.node(level.start) as usize] = self.node(level.start);
        for &Arc { from, to, passage, .. } in &self.arcs {
            for (node, other) in [(from, to), (to, from)] {
                if passage != PLAIN || leaders[node as usize] != other {
                    leaders[node as usize] = node;
                }
            }
        }
        self.merge(level, &leaders);
    }

    /// Makes each node part of its leader, which leads itself.
    fn merge(&mut self, level: &Level, leaders: &[Node]) {
        let (mut numbers, mut places) = (vec![NONE; leaders.len()], Vec::new());
        for (node, &place) in self.places.iter().enumerate() {
            if leaders[node] as usize == node {
                numbers[node] = places.len() as Node;
                places.push(place);
            }
        }
        let renumber = |node: &mut Node| *node = numbers[leaders[*node as usize] as usize];
        self.nodes.iter_mut().filter(|node| **node != NONE).for_each(renumber);
        self.arcs.iter_mut().flat_map(|arc| [&mut arc.from, &mut arc.to]).for_each(renumber);
        self.arcs.retain(|arc| {
            arc.from != arc.to || arc.passage != PLAIN || !is_plain(level, places[arc.to as usize])
        });
        self.arcs.sort_unstable();
        self.arcs.dedup();
        let first = |node| self.arcs.partition_point(|arc| arc.from < node);
        self.firsts = (0..=places.len() as Node).map(first).collect();
        self.places = places;
    }

    /// The one pickup or door that entering `node` can take or open, and the passage that has it.
    fn only_effect(&self, level: &Level, node: Node) -> Option<(Effect, EntryId)> {
        let entry = level.entry(self.places[node as usize]);
        let first = self.arcs[self.arcs_from(node)].first()?;
        let passage = if entry.effects.is_empty() { first.passage } else { PLAIN };
        let effect = match (&entry.effects[..], level.effects(passage)) {
            (&[effect @ Effect::Gives(_)], _) => effect,
            (&[effect @ Effect::Spends(door)], _) | ([], &[effect @ Effect::Spends(door)])
                if level.is_monotone
                    && level.ledger.meanings[door].twins.is_empty()
                    && node != self.node(level.start) =>
            {
                effect
            }
            _ => return None,
        };
        (!entry.is_exit).then_some((effect, passage))
    }

    /// A pickup or a door is optional if it lies beside a region, and so do all its other
    /// neighbours. So is a door with nothing behind it.
    fn find_optional(&mut self, level: &Level) {
        let mut uses = vec![0; level.ledger.meanings.len()];
        for effect in self.places.iter().flat_map(|&place| &level.entry(place).effects) {
            if let Effect::Gives(fact) | Effect::Spends(fact) = *effect {
                uses[fact] += 1;
            }
        }
        let are_joined = |a, b, passage| self.has_arc(a, b, passage) && self.has_arc(b, a, passage);
        let mut found = Vec::from_iter((0..self.places.len() as Node).map(|node| {
            let (effect, passage) = self.only_effect(level, node)?;
            let (Effect::Gives(fact) | Effect::Spends(fact)) = effect else { return None };
            let is_door = effect == Effect::Spends(fact);
            let is_exit = |to: Node| level.entry(self.places[to as usize]).is_exit;
            let hosts = (self.arcs[self.arcs_from(node)].iter().map(|arc| arc.to))
                .filter(|&to| to != node && are_joined(node, to, passage))
                .filter(|&to| self.is_region(level, to) || is_door && !is_exit(to));
            let host = hosts.min_by_key(|&to| !self.is_region(level, to))?;
            (uses[fact] <= 1).then_some((Optional { node, host, fact, is_door, class: 0 }, passage))
        }));
        for arc in &self.arcs {
            for (node, other) in [(arc.from, arc.to), (arc.to, arc.from)] {
                found[node as usize].take_if(|&mut (Optional { host, .. }, passage)| {
                    let has_bypass = || {
                        passage == PLAIN
                            && self.is_region(level, host)
                            && are_joined(other, host, PLAIN)
                    };
                    arc.passage != passage || other != host && other != node && !has_bypass()
                });
            }
        }
        let mut numbers = HashMap::default();
        for thing in found {
            self.optional.push(thing.map(|(thing, _)| {
                // Only in a monotone level do regions stay joined once they are.
                let amounts = &level.ledger.meanings[thing.fact].amounts;
                let key = (amounts, (!level.is_monotone).then_some(thing.host));
                let class = *numbers.entry(key).or_insert(self.classes.len());
                self.classes.resize(numbers.len(), Vec::new());
                self.classes[class].push(Optional { class, ..thing });
                Optional { class, ..thing }
            }));
        }
    }
}

/// Whether entering `place` is always allowed, and neither changes anything nor ends play.
fn is_plain(level: &Level, place: Place) -> bool {
    let entry = level.entry(place);
    !entry.is_wall && !entry.is_exit && entry.effects.is_empty()
}
