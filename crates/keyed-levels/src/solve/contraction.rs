//! A level reduced to its *stops*: the start, the exits and the places where rules act.
//!
//! Between two stops nothing changes, so a cheapest walk takes the cheapest way from each to the
//! next. That way is one *link*. A state of this space has a stop in place of a place.

use search_core::{Limits, Meter, Reason, StateSpace};

use crate::{
    Level, Move, Place, State, Walk,
    model::{Effect, EntryId, PLAIN},
    paths::Paths,
};

type Stop = u32;

/// Finding the links may expand each place this many times. Past that, every place is a stop.
const MOST_VISITS: usize = 64;
/// A stop with more links than this is not tested for being useless.
const MOST_LINKS: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Link {
    to: Stop,
    /// The passage of its last move. The others are plain.
    passage: EntryId,
    cost: u64,
}

pub(super) struct Contraction<'a> {
    level: &'a Level,
    /// The place of each stop, in order.
    places: Vec<Place>,
    /// The stop in each place.
    stops: Vec<Option<Stop>>,
    links: Vec<Vec<Link>>,
    /// The least cost from each stop to an exit if every door were open.
    to_exit: Vec<Option<u64>>,
    meter: Meter,
}

impl<'a> Contraction<'a> {
    pub(super) fn new(level: &'a Level, limits: &Limits) -> Result<Self, Reason> {
        let acts = |place| level.entry(place).is_exit || !level.entry(place).effects.is_empty();
        let mut is_stop = Vec::from_iter(level.all_places().map(acts));
        is_stop[level.start as usize] = true;
        for room in level.all_places().filter(|_| level.size().is_none()) {
            level.moves(room, |step| is_stop[step.to as usize] |= step.passage != PLAIN);
        }
        let mut contraction = Self::with_stops(level, |place| is_stop[place as usize], limits)?;
        if !contraction.link(limits)? {
            drop(contraction);
            contraction = Self::with_stops(level, |place| !level.entry(place).is_wall, limits)?;
            contraction.link(limits)?;
        }
        let mut sources = contraction.sources()?;
        if level.is_monotone {
            contraction.drop_useless_stops(&mut sources);
        }
        contraction.measure_to_exit(&sources, limits)?;
        Ok(contraction)
    }

    fn with_stops(
        level: &'a Level,
        is_stop: impl Fn(Place) -> bool,
        limits: &Limits,
    ) -> Result<Self, Reason> {
        let mut meter = limits.meter();
        let (mut places, mut stops, mut links) = Default::default();
        meter.reserve(&mut stops, level.place_count())?;
        for place in level.all_places() {
            stops.push(is_stop(place).then_some(Vec::len(&places) as Stop));
            if is_stop(place) {
                meter.reserve(&mut places, 1)?;
                places.push(place);
            }
        }
        meter.reserve(&mut links, places.len())?;
        Ok(Self { level, places, stops, links, to_exit: Vec::new(), meter })
    }

    pub(super) fn start(&self) -> Stop {
        self.stops[self.level.start as usize].expect("the start is a stop")
    }

    pub(super) fn place(&self, stop: Stop) -> Place {
        self.places[stop as usize]
    }

    pub(super) fn is_goal(&self, state: &State) -> bool {
        self.level.ends_play(self.place(state.place), &state.facts)
    }

    /// The least cost to an exit if every door were open.
    pub(super) fn estimate(&self, state: &State) -> Option<u64> {
        self.to_exit[state.place as usize]
    }

    fn is_between_stops(&self, step: Move) -> bool {
        self.stops[step.to as usize].is_none()
    }

    /// Finds the links of each stop, and tells whether that stayed within its budget.
    fn link(&mut self, limits: &Limits) -> Result<bool, Reason> {
        let (level, mut paths) = (self.level, Paths::in_level(self.level, limits));
        let (mut visits, mut found) = (0, Vec::new());
        for &place in &self.places {
            let edges = |from, emit: &mut dyn FnMut(u32, u64)| {
                level.moves(from, |step| {
                    if self.is_between_stops(step) {
                        emit(step.to, step.cost.into());
                    }
                });
            };
            paths.search(&edges, &[place], &|_| false, &mut |from, distance| {
                visits += 1;
                level.moves(from, |Move { to, passage, cost, .. }| {
                    let link = |to| Link { to, passage, cost: distance + u64::from(cost) };
                    found.extend(self.stops[to as usize].map(link));
                });
            })?;
            if visits > MOST_VISITS * level.place_count() {
                return Ok(false);
            }
            found.sort_unstable();
            found.dedup_by_key(|link| (link.to, link.passage));
            self.meter.charge(size_of_val(&found[..]))?;
            self.links.push(found.to_vec());
            found.clear();
        }
        Ok(true)
    }

    /// The links into each stop, reversed.
    fn sources(&mut self) -> Result<Vec<Vec<Link>>, Reason> {
        let bytes = |links: &Vec<Link>| size_of_val(links) + 2 * size_of_val(&links[..]);
        self.meter.charge(self.links.iter().map(bytes).sum())?;
        let mut sources = vec![Vec::new(); self.links.len()];
        for (from, links) in (0..).zip(&self.links) {
            links
                .iter()
                .for_each(|&link| sources[link.to as usize].push(Link { to: from, ..link }));
        }
        Ok(sources)
    }

    /// Unlinks each door or gate that shortens no way, such as one into an empty room. In a
    /// monotone level a walk loses nothing by leaving it out.
    fn drop_useless_stops(&mut self, sources: &mut [Vec<Link>]) {
        let mut waiting = Vec::from_iter(0..self.places.len() as Stop);
        while let Some(stop) = waiting.pop() {
            if self.is_useless(stop, &sources[stop as usize]) {
                for Link { to: from, .. } in std::mem::take(&mut sources[stop as usize]) {
                    self.links[from as usize].retain(|link| link.to != stop);
                    waiting.push(from);
                }
                for Link { to, .. } in std::mem::take(&mut self.links[stop as usize]) {
                    sources[to as usize].retain(|link| link.to != stop);
                    waiting.push(to);
                }
            }
        }
    }

    fn is_useless(&self, stop: Stop, sources: &[Link]) -> bool {
        let (level, place, links) = (self.level, self.place(stop), &self.links[stop as usize]);
        let only_bars = |effects: &[Effect]| {
            effects.iter().all(|&effect| match effect {
                Effect::Needs(_) => true,
                // A door with two prices may be worth opening from its cheap side.
                Effect::Spends(door) => level.ledger.meanings[door].twins.is_empty(),
                _ => false,
            })
        };
        let has_bypass = |inward: &Link, outward: &Link| {
            let is_bypass = |link: &Link| {
                (link.to, link.passage) == (outward.to, PLAIN)
                    && link.cost <= inward.cost + outward.cost
            };
            [stop, outward.to].contains(&inward.to)
                || outward.to == stop
                || self.links[inward.to as usize].iter().any(is_bypass)
        };
        place != level.start
            && !level.entry(place).is_exit
            && links.len().max(sources.len()) <= MOST_LINKS
            && only_bars(&level.entry(place).effects)
            && sources.iter().chain(links).all(|link| only_bars(level.effects(link.passage)))
            && sources.iter().all(|inward| links.iter().all(|outward| has_bypass(inward, outward)))
    }

    fn measure_to_exit(&mut self, sources: &[Vec<Link>], limits: &Limits) -> Result<(), Reason> {
        let level = self.level;
        self.meter.reserve(&mut self.to_exit, self.places.len())?;
        self.to_exit.resize(self.places.len(), (!level.has_exit).then_some(0));
        let exits = (0..).zip(&self.places).filter(|&(_, &place)| level.entry(place).is_exit);
        let exits = Vec::from_iter(exits.map(|(stop, _)| stop));
        let edges = |stop, emit: &mut dyn FnMut(u32, u64)| {
            sources[stop as usize].iter().for_each(|link| emit(link.to, link.cost));
        };
        let mut settled = |stop, distance| self.to_exit[stop as usize] = Some(distance);
        Paths::new(sources.len(), limits).search(&edges, &exits, &|_| false, &mut settled).map(drop)
    }

    /// The moves of a path of this space.
    pub(super) fn retrace(
        &self,
        path: &search_core::Path<State>,
        limits: &Limits,
    ) -> Result<Walk, Reason> {
        let (mut paths, mut moves) = (Paths::in_level(self.level, limits), Vec::new());
        for (state, link) in path.iter().zip(path.moves(self)) {
            let end = (self.place(link.to), link.passage);
            let is_last = |_, step: Move| (step.to, step.passage) == end;
            let is_open = |_, step| self.is_between_stops(step);
            let leg = paths.walk(self.level, self.place(state.place), &is_open, &is_last)?;
            moves.extend(leg.expect("a link stands for a walk"));
        }
        Ok(Walk { start: self.level.start, moves })
    }
}

impl StateSpace for Contraction<'_> {
    type State = State;
    type Move = Link;
    type Cost = u64;

    #[inline]
    fn successors(&self, state: &State, mut emit: impl FnMut(Link, State, u64)) {
        if self.is_goal(state) {
            return;
        }
        for &link in &self.links[state.place as usize] {
            if let Some(facts) = self.level.after(link.passage, self.place(link.to), &state.facts) {
                emit(link, State { place: link.to, facts }, link.cost);
            }
        }
    }

    #[inline]
    fn heap_bytes(&self, state: &State) -> usize {
        state.facts.heap_bytes()
    }
}
