//! Turns a path through [`Areas`] into a walk through the level.

use search_core::{Limits, Reason};

use super::{
    areas::{Area, Areas, Mode},
    regions::Optional,
};
use crate::{Move, State, Walk, paths::Paths};

/// Each state of a path but the last, with the index of the arc that leaves it.
pub(super) type Trail = Vec<(State, usize)>;

/// A walk from `start` that makes the moves of `path`. For an eager path it fetches only the
/// pickups that it needs. It stops short where that has left it without the means to go on, and
/// before a move that would end play.
pub(super) fn retrace(
    areas: &Areas,
    path: Trail,
    start: &State,
    limits: &Limits,
) -> Result<Walk, Reason> {
    let (level, regions) = (areas.level, areas.regions);
    let (mut paths, mut area) = (Paths::in_level(level, limits), Area::new(regions));
    let (mut walk, mut state) = (Walk { start: start.place, moves: Vec::new() }, start.clone());

    for (reduced, index) in path {
        let (arc, mut richest) = (regions.arcs[index], reduced.facts);
        // The path counts like doors, and the walk has opened particular ones.
        for door in regions.classes.iter().flatten().filter(|thing| thing.is_door) {
            richest.set(door.fact, state.facts.has(door.fact));
        }
        areas.flood(&mut area, reduced.place, &mut richest);
        loop {
            let facts = &state.facts;
            let after = |step: Move| level.after(step.passage, step.to, facts);
            let is_open = |_, step: Move| {
                let free_of = if areas.mode == Mode::Eager { &richest } else { facts };
                let stays =
                    area.contains(regions.node(step.to)) || regions.chutes[step.to as usize];
                (stays || areas.mode == Mode::Exact)
                    && level.is_free(level.effects(step.passage), free_of)
                    && level.is_free(&level.entry(step.to).effects, free_of)
                    && after(step).is_some_and(|facts| !level.ends_play(step.to, &facts))
            };
            let is_arc = |_, step: Move| {
                let node = regions.node(step.to);
                let fits = match (areas.counted(arc.to), areas.counted(node)) {
                    (Some(wanted), Some(Optional { class, host, fact, .. })) => {
                        class == wanted.class && area.contains(host) && !facts.has(fact)
                    }
                    (Some(_), None) => false,
                    (None, _) => node == arc.to && step.passage == arc.passage,
                };
                fits && !regions.chutes[step.to as usize] && after(step).is_some()
            };
            let is_pickup = |from, step| is_open(from, step) && after(step).as_ref() != Some(facts);

            let onward = paths.walk(level, state.place, &is_open, &is_arc)?;
            let is_done = onward.is_some();
            let leg = match onward {
                None => paths.walk(level, state.place, &is_open, &is_pickup)?,
                onward => onward,
            };
            let Some(leg) = leg else { return Ok(walk) };
            for step in leg {
                match level.make(step, &state) {
                    Some(next) if !level.is_goal(&next) => state = next,
                    _ => return Ok(walk),
                }
                walk.moves.push(step);
            }
            if is_done {
                break;
            }
        }
    }
    Ok(walk)
}
