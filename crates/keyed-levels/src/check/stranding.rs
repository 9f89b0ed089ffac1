//! Whether a player who has left pickups behind might be stuck where an eager one is not.
//!
//! A lost player can play on until they have every pickup that they can get to, and can pay for no
//! shut door. Call all that they can then get to their *trap*. If it holds the start, they have left
//! nothing behind, and the eager search finds them. If not, they came in by a one-way move. Nothing
//! leads out, so they have never left it, and its pickups have paid for none but its own doors. That
//! bounds their inventory from below, whatever they did before.

use super::{
    areas::{Area, Areas},
    regions::Node,
};
use crate::model::{Effect, Facts, PLAIN};

/// Whether a trap round `landing` may hold a player who has opened the same doors as one with `facts`.
pub(super) fn is_possible(areas: &Areas, landing: Node, facts: &Facts, trap: &mut Area) -> bool {
    let (level, regions, ledger) = (areas.level, areas.regions, &areas.level.ledger);
    let place = |node: Node| regions.places[node as usize];
    let arcs_from = |node: Node| regions.arcs[regions.arcs_from(node)].iter().copied();
    let doors = || (0..ledger.meanings.len()).filter(|&fact| ledger.is_door(fact));

    let mut poorest = Facts::none_of(ledger.meanings.len());
    doors().for_each(|door| poorest.set(door, facts.has(door)));
    let Some(mut poorest) = level.after(PLAIN, place(landing), &poorest) else { return true };
    trap.truncate(0, 0);
    trap.add(landing);
    let has_gate = loop {
        let (before, mut has_gate, mut next) = (poorest.clone(), false, 0);
        while let Some(&node) = trap.nodes.get(next) {
            if node == regions.node(level.start) {
                return false;
            }
            for arc in arcs_from(node).filter(|&arc| !areas.is_shut(arc, facts)) {
                let richer = areas.after(arc, &poorest);
                has_gate |= richer.is_none();
                if let Some(richer) = richer {
                    poorest = richer;
                    trap.add(arc.to);
                }
            }
            next += 1;
        }
        if !has_gate || before == poorest {
            break has_gate;
        }
    };
    if trap.nodes.iter().any(|&node| level.ends_play(place(node), &poorest)) {
        return false;
    } else if has_gate {
        // A richer player's trap goes on behind it.
        return true;
    }

    // The doors outside were paid for with pickups outside, unless the first inventory helped.
    let mut prices = doors().flat_map(|door| &ledger.meanings[door].amounts);
    if prices.all(|&(name, _)| ledger.initial[name] == 0) {
        doors().for_each(|door| poorest.set(door, false));
    }
    let arcs = || trap.nodes.iter().flat_map(|&node| arcs_from(node));
    for effect in arcs().flat_map(|arc| areas.effects_of(arc)) {
        if let Effect::Spends(door) = effect {
            let prices = ledger.meanings[door].twins.iter().chain([&door]);
            prices.for_each(|&door| poorest.set(door, facts.has(door)));
        }
    }
    // A pickup that also covers a place outside may have been used there.
    let outside = (0..regions.places.len() as Node).filter(|&node| !trap.contains(node));
    for effect in outside.flat_map(|node| areas.effects(node)) {
        if let Effect::Gives(fact) = *effect {
            poorest.set(fact, false);
        }
    }
    !arcs().any(|arc| areas.is_shut(arc, facts) && areas.after(arc, &poorest).is_some())
}
