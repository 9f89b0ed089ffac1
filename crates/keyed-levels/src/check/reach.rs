//! All that a player can get to from one state, in any order of play.

use search_core::{Limits, Reason, Stats, Verdict, solver::Strategy};

use super::{
    areas::{Area, Areas},
    regions::Regions,
};
use crate::{Level, Move, Place, State, model::PLAIN, paths::reason, space::AnySpace};

/// Searches `areas` depth first for a state that `is_goal` accepts, and tells whether there is one.
pub(super) fn can_reach(
    areas: &Areas,
    from: &State,
    is_goal: &mut dyn FnMut(&State) -> bool,
    limits: Limits,
    stats: &mut Stats,
) -> Result<bool, Reason> {
    let space = AnySpace {
        successors: &|state, emit| areas.expand(state, &mut |_, next| emit(next, 1)),
        estimate: None,
    };
    let mut search = space.search(areas.reduce(from), is_goal, Strategy::Dfs, false);
    search.set_limits(limits);
    let outcome = search.run().map_err(|invalid| reason(invalid.into()))?;
    *stats = stats.then(outcome.stats);
    match outcome.verdict {
        Verdict::Found(_) => Ok(true),
        Verdict::NoPath => Ok(false),
        Verdict::GaveUp(gave_up) => Err(gave_up.reason),
    }
}

/// The places that can be entered, and the passages that can be taken.
#[derive(Clone, Debug)]
pub(crate) struct Reach {
    pub(crate) places: Vec<bool>,
    /// The moves from reachable rooms that can never be made, though their passage has rules.
    pub(crate) barred: Vec<(Place, Move)>,
}

impl Reach {
    pub(super) fn new(
        areas: &Areas,
        from: &State,
        limits: Limits,
        stats: &mut Stats,
    ) -> Result<Self, Reason> {
        let (level, regions) = (areas.level, areas.regions);
        let first = regions.node(from.place);
        let (mut taken, mut area) = (vec![false; regions.arcs.len()], Area::new(regions));
        let mut reached = vec![false; regions.places.len()];
        reached[first as usize] = true;

        // The search can stop once it has been everywhere that no wall keeps it from.
        let mut missing = most_to_find(level, regions, first);
        let mut visit = |state: &State| {
            if !Areas::is_won(state) {
                let mut facts = state.facts.clone();
                areas.flood(&mut area, state.place, &mut facts);
                for index in area.nodes.iter().flat_map(|&node| regions.arcs_from(node)) {
                    let arc = regions.arcs[index];
                    if !taken[index] && areas.after(arc, &facts).is_some() {
                        taken[index] = true;
                        missing -= usize::from(arc.passage != PLAIN);
                        missing -= usize::from(!reached[arc.to as usize]);
                        reached[arc.to as usize] = true;
                    }
                }
            }
            missing == 0
        };
        can_reach(areas, from, &mut visit, limits, stats)?;

        let is_reached = |place: Place| {
            let is_own_node = !level.entry(place).is_wall && !regions.chutes[place as usize];
            place == from.place || is_own_node && reached[regions.node(place) as usize]
        };
        let mut reach =
            Self { places: level.all_places().map(is_reached).collect(), barred: vec![] };
        let mut waiting = Vec::from_iter(level.all_places().filter(|&place| is_reached(place)));
        while let Some(place) = waiting.pop() {
            level.moves(place, |step| {
                let arc =
                    || regions.find_arc(regions.node(place), regions.node(step.to), step.passage);
                if ends_all_play(level, place) {
                } else if step.passage != PLAIN && arc().is_some_and(|index| !taken[index]) {
                    reach.barred.push((place, step));
                } else if regions.chutes[step.to as usize] && !reach.places[step.to as usize] {
                    reach.places[step.to as usize] = true;
                    waiting.push(step.to);
                }
            });
        }
        reach.barred.reverse();
        Ok(reach)
    }
}

fn ends_all_play(level: &Level, place: Place) -> bool {
    level.entry(place).is_exit && level.rules.goal.is_none()
}

/// How many nodes, and arcs with a passage, could be reached from `first` if every door were open.
fn most_to_find(level: &Level, regions: &Regions, first: u32) -> usize {
    let (mut seen, mut waiting, mut count) = (vec![false; regions.places.len()], vec![first], 0);
    seen[first as usize] = true;
    while let Some(node) = waiting.pop() {
        if !ends_all_play(level, regions.places[node as usize]) {
            for arc in &regions.arcs[regions.arcs_from(node)] {
                count += usize::from(arc.passage != PLAIN);
                if !std::mem::replace(&mut seen[arc.to as usize], true) {
                    count += 1;
                    waiting.push(arc.to);
                }
            }
        }
    }
    count
}
