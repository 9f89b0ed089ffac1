//! Choosing the heuristic that suits a maze, and measuring the distances that it needs.

use search_core::Reason;

use super::{
    KeyBound, Landmark, MazeHeuristic, Required, Share,
    cuts::Cuts,
    key_order::KeyOrder,
    key_sequence::{KeySequence, MOST_LANDMARKS, MOST_SLOTS},
    perfect::Perfect,
    relaxation::Relaxation,
    tour::Tour,
};
use crate::{
    Goal, KeySet, Maze, Slot,
    preprocess::{
        AnyGraph, FAR, OnWork,
        reachability::{Locks, Solvable},
    },
    resources::{Resources, table},
    space::{MazeGraph, MazeState, Node, Team},
};

/// The highest price to pay for what each key set reaches. A maze with so many doors that it would
/// take more gains little from knowing.
const MOST_LOCKS_PRICE: usize = 1 << 20;
/// The most keys to measure from for a [`Relaxation`].
const MOST_RELAXED_KEYS: usize = 256;
/// Each later pattern begins with the kinds that the one before it leaves out.
const PATTERNS: usize = 2;

/// The keys that one walker is to fetch, in order.
pub(crate) type Route = Vec<(Node, Slot)>;

/// Builds heuristics for a solvable maze on one of its graphs.
pub(crate) struct Builder<'b> {
    pub(super) graph: AnyGraph<'b>,
    pub(super) locks: &'b Locks,
    pub(crate) obtainable: KeySet,
    can_go_in_turn: bool,
}

impl<'b> Builder<'b> {
    pub(crate) fn new(graph: AnyGraph<'b>, solvable: &'b Solvable) -> Self {
        let &Solvable { ref locks, obtainable, can_go_in_turn, .. } = solvable;
        Self { graph, locks, obtainable, can_go_in_turn }
    }

    /// The value of `heuristic` for the walkers on their starts.
    pub(crate) fn at_start(&self, heuristic: &mut MazeHeuristic) -> u32 {
        heuristic.estimate(&self.start()).unwrap_or(0)
    }

    fn start(&self) -> Team {
        let starts = self.graph.maze().starts().iter();
        let nodes: Vec<_> = starts.map(|&start| self.graph.node(start)).collect();
        Team::new(&nodes, nodes.iter().fold(KeySet::EMPTY, |keys, &n| keys | self.graph.keys_at(n)))
    }

    /// The distance to an exit, for one flood.
    pub(crate) fn exit_distance(&self, resources: &mut Resources) -> Result<MazeHeuristic, Reason> {
        let (maze, mut heuristic) = (self.graph.maze(), MazeHeuristic::default());
        if maze.goal() == Goal::Exit {
            heuristic.has_parity = maze.exits().len() == 1;
            let flood = |resources: &mut _| self.to_exit(self.obtainable, resources);
            (heuristic.to_exit, heuristic.meters[0]) = resources.metered(flood)?;
        }
        Ok(heuristic)
    }

    /// The price of [`add_key_bound`](Self::add_key_bound).
    pub(crate) fn key_bound_price(&self) -> usize {
        let (sets, keys) = (self.sequence_sets().unwrap_or(0), self.graph.maze().keys().len());
        let is_each_key = sets > 0 && keys <= MOST_LANDMARKS;
        let floods = 1 + if is_each_key { keys } else { self.obtainable.len() };
        floods * (self.graph.flood_price() + sets / 16) + self.doors_price() + 100
    }

    /// The part of that price that goes into what each key set reaches.
    pub(crate) fn doors_price(&self) -> usize {
        self.locks.price(self.sequence_sets().unwrap_or(0))
    }

    /// Adds what the keys tell, for about one flood each.
    pub(crate) fn add_key_bound(
        &self,
        heuristic: &mut MazeHeuristic,
        resources: &mut Resources,
    ) -> Result<(), Reason> {
        let to_exit = &heuristic.to_exit;
        (heuristic.key_bound, heuristic.meters[1]) = resources.metered(|resources| {
            Ok(match self.sequence_sets() {
                Some(sets) => {
                    KeyBound::KeySequence(KeySequence::new(self, sets, to_exit, resources)?.into())
                }
                None => {
                    KeyBound::Required(self.required(KeySet::EMPTY, to_exit, resources)?.into())
                }
            })
        })?;
        Ok(())
    }

    /// The price of [`make_perfect`](Self::make_perfect), if that can be done.
    pub(crate) fn perfect_price(&self) -> Option<usize> {
        let AnyGraph::Contracted(contraction) = self.graph else { return None };
        Perfect::price(contraction, self.set_count()?)
    }

    /// Replaces the key bound by the true distances, if they have a [price](Self::perfect_price).
    pub(crate) fn make_perfect(
        &self,
        heuristic: &mut MazeHeuristic,
        resources: &mut Resources,
        on_work: OnWork,
    ) -> Result<(), Reason> {
        if let (AnyGraph::Contracted(contraction), Some(sets)) = (self.graph, self.set_count()) {
            let build = |resources: &mut _| {
                Perfect::new(contraction, sets, resources, on_work).map(KeyBound::Perfect)
            };
            (heuristic.key_bound, heuristic.meters[1]) = resources.metered(build)?;
        }
        Ok(())
    }

    /// For a maze with an exit: treats optional kinds as required, if that raises the heuristic.
    ///
    /// A walk takes all of some kinds, or is no shorter than the way out with the doors of one of
    /// them shut. More kinds raise the first bound and lower the second, so bisection finds the best.
    pub(crate) fn branch_on_keys(
        &self,
        heuristic: &mut MazeHeuristic,
        resources: &mut Resources,
    ) -> Result<(), Reason> {
        let (start, mut best) = (self.start(), self.at_start(heuristic));
        let optional = KeySet(self.locks.leaving_each().goal()) & self.obtainable;
        let mut bypasses: Vec<(u32, Slot, Vec<u32>)> = Vec::new();
        let ((), _meter) = resources.metered(|resources| {
            for slot in optional.iter() {
                let (to_exit, _meter) =
                    resources.metered(|r| self.to_exit(self.obtainable.without(slot), r))?;
                if to_exit[start.node(0).index()] > best {
                    resources.charge(size_of_val(&to_exit[..]))?;
                    let length = to_exit[start.node(0).index()];
                    let place = bypasses.partition_point(|bypass| bypass.0 < length);
                    bypasses.insert(place, (length, slot, to_exit));
                }
            }
            Ok(())
        })?;
        let mut lengths: Vec<_> = bypasses.iter().map(|bypass| bypass.0).collect();
        lengths.dedup();
        let mut lengths = &lengths[..];
        while let (shorter, [length, longer @ ..]) = lengths.split_at(lengths.len() / 2) {
            let chosen = &bypasses[bypasses.partition_point(|bypass| bypass.0 < *length)..];
            let ((required, tour), meter) = resources.metered(|resources| {
                let kinds = chosen.iter().map(|bypass| bypass.1).collect();
                let mut required = self.required(kinds, &heuristic.to_exit, resources)?;
                let tour = required.estimate(&start);
                let least = |node| chosen.iter().fold(FAR, |least, by| least.min(by.2[node]));
                required.bypass =
                    table((0..self.graph.node_count()).map(least), &mut resources.meter)?;
                Ok((required, tour))
            })?;
            if tour.min(*length) > best {
                best = tour.min(*length);
                heuristic.revision += 1;
                (heuristic.key_bound, heuristic.meters[1]) =
                    (KeyBound::Required(required.into()), meter);
            }
            lengths = if tour < *length { shorter } else { longer };
        }
        Ok(())
    }

    /// Whether [`add_patterns`](Self::add_patterns) may strengthen `heuristic`.
    pub(crate) fn suits_patterns(&self, heuristic: &MazeHeuristic) -> bool {
        let KeyBound::Required(required) = &heuristic.key_bound else { return false };
        // Robots among doors must borrow keys to go in turn, which pays only where the tours are weak.
        let has_copies = self.graph.maze().keys().len() > self.obtainable.len();
        (self.can_go_in_turn || has_copies)
            && !required.kinds.is_empty()
            && !required.wants_no_patterns
    }

    /// Builds pattern databases for about `price`. With several walkers, they hold only for states
    /// in which the walkers go in turn.
    ///
    /// Borrowing multiplies the states that doors keep few. So robots begin it only for patterns
    /// that match the bound which has been `proved` without.
    pub(crate) fn add_patterns(
        &self,
        heuristic: &mut MazeHeuristic,
        price: usize,
        proved: u32,
        resources: &mut Resources,
    ) -> Result<(), Reason> {
        let KeyBound::Required(required) = &mut heuristic.key_bound else { return Ok(()) };
        let start = self.start();
        let kinds = required.kinds - start.keys();
        let (relaxation, _meter) =
            resources.metered(|r| self.relaxation(kinds, price, &heuristic.to_exit, r))?;
        let (patterns, meter) = resources.metered(|resources| {
            let (mut patterns, mut left_out) = (Vec::new(), kinds);
            while patterns.len() < PATTERNS
                && !left_out.is_empty()
                && let Some(database) =
                    relaxation.database(left_out, price / PATTERNS, resources)?
            {
                left_out = kinds - database.pattern;
                patterns.push(database);
            }
            Ok(patterns)
        })?;
        let least = if self.can_go_in_turn || !required.patterns.is_empty() { 0 } else { proved };
        let has_copies = relaxation.copies.len() > relaxation.kinds.len();
        heuristic.revision +=
            u32::from(required.adopt_patterns(patterns, meter, &start, has_copies, least));
        Ok(())
    }

    /// Short routes through the kinds that `heuristic` requires, by local search for about `price`.
    /// They ignore doors. There are none if the keys are too many.
    pub(crate) fn short_routes(
        &self,
        heuristic: &MazeHeuristic,
        price: usize,
        resources: &mut Resources,
    ) -> Result<Option<Vec<Route>>, Reason> {
        let kinds = heuristic.required() - self.start().keys();
        let (relaxation, _meter) =
            resources.metered(|r| self.relaxation(kinds, price, &heuristic.to_exit, r))?;
        if relaxation.kinds != kinds {
            return Ok(None);
        }
        let stop =
            |&copy: &usize| (relaxation.copies[copy].0.nodes[0], relaxation.copies[copy].0.slot);
        let routes = relaxation.local_search(price, &resources.limits)?;
        Ok(Some(routes.iter().map(|route| route.iter().map(stop).collect()).collect()))
    }

    /// The relaxation with as many of `kinds` as can be measured for `price`, rarest first.
    fn relaxation<'r>(
        &self,
        kinds: KeySet,
        price: usize,
        to_exit: &'r [u32],
        resources: &mut Resources,
    ) -> Result<Relaxation<'r>, Reason> {
        let most_keys = MOST_RELAXED_KEYS.min(price / self.graph.flood_price().max(1));
        let (keys, mut counts) = (self.graph.maze().keys(), [0; Slot::LIMIT]);
        keys.iter().for_each(|key| counts[key.slot.index()] += 1);
        let (mut left, mut kinds, mut total) = (kinds, KeySet::EMPTY, 0);
        while let Some(slot) = left.iter().min_by_key(|slot| counts[slot.index()])
            && total + counts[slot.index()] <= most_keys
        {
            (left, kinds) = (left.without(slot), kinds.with(slot));
            total += counts[slot.index()];
        }
        let numbers = || (0..keys.len()).filter(|&number| kinds.contains(keys[number].slot));
        let nodes = numbers().map(|number| vec![self.graph.node(keys[number].cell)]).collect();
        let landmarks =
            self.landmarks(numbers().map(|number| keys[number].slot), nodes, resources)?;
        // Robots who go in turn may take a key before one that it waits for.
        let order = (self.graph.maze().starts().len() == 1).then(|| self.locks.leaving_each());
        let waits_for = |key| order.as_ref().map_or(KeySet::EMPTY, |reach| KeySet(!reach.key(key)));
        let copies = landmarks.into_iter().zip(numbers().map(waits_for)).collect();
        resources.charge((total + Maze::MAX_STARTS).pow(2) * size_of::<u32>())?;
        Ok(Relaxation::new(copies, self.start().nodes().collect(), to_exit))
    }

    /// The key sets of a table over all of them, for one walker with few enough kinds and doors.
    fn set_count(&self) -> Option<usize> {
        let (slots, walkers) = (self.obtainable.span(), self.graph.maze().starts().len());
        let sets = (slots <= MOST_SLOTS && walkers == 1).then(|| 1 << slots)?;
        (self.locks.price(sets) <= MOST_LOCKS_PRICE).then_some(sets)
    }

    /// The same, if the best order of the keys is worth that table. Once a kind's copies count as
    /// one place, it is not where all are to be collected: a tour knows of the farthest kind.
    fn sequence_sets(&self) -> Option<usize> {
        let maze = self.graph.maze();
        self.set_count()
            .filter(|_| maze.goal() == Goal::Exit || maze.keys().len() <= MOST_LANDMARKS)
    }

    /// The bound on walks that take the mandatory kinds and the `optional` ones.
    fn required(
        &self,
        optional: KeySet,
        to_exit: &[u32],
        resources: &mut Resources,
    ) -> Result<Required, Reason> {
        let maze = self.graph.maze();
        resources.check()?;
        let leaving_each = self.locks.leaving_each();
        let required = KeySet(!leaving_each.goal()) & self.obtainable | optional;
        let order = KeyOrder::new(maze, &leaving_each, required);
        resources.check()?;
        let each_walker = self.locks.each_walker(self.obtainable);
        let mut fetchers = [0; Slot::LIMIT];
        for (number, key) in maze.keys().iter().enumerate() {
            fetchers[key.slot.index()] |= each_walker.key(number);
        }

        let mut shares = Vec::new();
        for walker in 0..maze.starts().len() {
            let group = each_walker.start(walker);
            let kinds: KeySet = required.iter().filter(|s| fetchers[s.index()] == group).collect();
            if kinds.is_empty() || group.trailing_zeros() as usize != walker {
                continue;
            }
            if group.is_power_of_two()
                && resources.can_afford(self.cut_set_bytes())
                && let Some(cuts) = Cuts::new(self, walker, kinds, &order)
            {
                resources.charge(self.graph.node_count() * size_of::<u128>())?;
                shares.push(Share::Cuts(cuts));
                continue;
            }
            resources.charge(maze.keys().len() * size_of::<Node>())?;
            let nodes = kinds.iter().map(|slot| resources.check().map(|()| self.copies(slot)));
            let nodes = nodes.collect::<Result<_, _>>()?;
            let landmarks = self.landmarks(kinds.iter(), nodes, resources)?;
            let meter = resources.new_meter();
            let tour = Tour::new(landmarks, group, to_exit, order.before_any(kinds), meter);
            shares.push(Share::Tour(Box::new(tour)));
        }
        Ok(Required { kinds: required, shares, ..Required::default() })
    }

    fn copies(&self, slot: Slot) -> Vec<Node> {
        let keys = self.graph.maze().keys().iter().filter(|key| key.slot == slot);
        keys.map(|key| self.graph.node(key.cell)).collect()
    }

    /// A landmark for each of `slots`, at the `nodes` that go with it.
    pub(super) fn landmarks(
        &self,
        slots: impl Iterator<Item = Slot>,
        nodes: Vec<Vec<Node>>,
        resources: &mut Resources,
    ) -> Result<Vec<Landmark>, Reason> {
        let landmark = |((slot, nodes), distances)| Landmark { slot, nodes, distances };
        let distances = self.distances(&nodes, self.obtainable, resources)?;
        Ok(slots.zip(nodes).zip(distances).map(landmark).collect())
    }

    /// The distance of each node from an exit, for someone who holds `keys`.
    fn to_exit(&self, keys: KeySet, resources: &mut Resources) -> Result<Vec<u32>, Reason> {
        let (exits, mut meter) = (self.graph.maze().exits().iter(), resources.new_meter());
        let exits = table(exits.map(|&exit| self.graph.node(exit)), &mut meter)?;
        Ok(self.distances(&[exits], keys, resources)?.remove(0))
    }

    fn distances(
        &self,
        sources: &[Vec<Node>],
        keys: KeySet,
        resources: &mut Resources,
    ) -> Result<Vec<Vec<u32>>, Reason> {
        let (graph, limits) = (self.graph, resources.limits.clone());
        resources.charge(sources.len() * graph.node_count() * size_of::<u32>())?;
        let flood = |nodes: &Vec<Node>| graph.distances(nodes, keys, &limits);
        graph
            .distances_at_once(sources, keys, &limits)
            .map_or_else(|| sources.iter().map(flood).collect(), Ok)
    }
}
