//! Following the path back from a goal, from shard to shard.

use super::{
    exchange::{Parcel, Peers},
    shard::{CostOf, Shard, Slot, StateOf},
};
use crate::{Path, Reason, StateSpace, query::Problem, store::Id};

/// Where a state's parent is. In a breadth-first search, it is at `id` or later.
#[derive(Clone, Copy)]
pub struct Origin {
    pub(super) shard: u32,
    pub(super) id: Id,
}

/// A state of the path, and where its parent is if that is known.
pub(super) type Link<S> = (S, Option<Origin>);

/// The path to a goal of this `cost`. With `peers`, all of them must call this, and all get it.
pub(super) fn trace<K: Shard>(
    problem: &Problem<K::Space>,
    slots: &[Slot<K>],
    mut peers: Option<&mut (dyn Peers<Parcel<K>> + '_)>,
    cost: CostOf<K>,
) -> Result<Path<StateOf<K>>, Reason> {
    let shards = || slots.iter().map(|slot| &slot.shard);
    let goal = shards().filter_map(K::solution).find(|goal| goal.0 == cost);
    let (mut offer, mut path) = (goal.map(|(_, link)| link), Vec::new());
    loop {
        if let Some(peers) = &mut peers {
            offer = first_offer::<K>(*peers, offer)?;
        }
        let Some(link) = offer else { break };
        offer = shards().find_map(|shard| shard.parent(&problem.space, &link, path.len() + 1));
        path.push(link.0);
    }
    let is_whole = path.last().is_some_and(|first| problem.starts.contains(first));
    assert!(is_whole, "a state has the same successors each time that it is expanded");
    path.reverse();
    problem.space.unfold(&mut path);
    Ok(Path(path))
}

/// The offer of the first process that has one.
fn first_offer<K: Shard>(
    peers: &mut dyn Peers<Parcel<K>>,
    offer: Option<Link<StateOf<K>>>,
) -> Result<Option<Link<StateOf<K>>>, Reason> {
    let numbers = match offer {
        Some((_, Some(Origin { shard, id }))) => [1, shard.into(), id.into(), 0, 0],
        _ => [0; _],
    };
    let batches = Vec::from_iter(offer.map(|(state, _)| vec![(state, K::START)]));
    peers.send(vec![((numbers, [None; _]), batches); peers.seat().processes]);
    Ok(peers.receive()?.into_iter().find_map(|(([has_origin, shard, id, ..], _), mut batches)| {
        let origin = (has_origin == 1).then_some(Origin { shard: shard as u32, id: id as Id });
        Some((batches.pop()?.pop()?.0, origin))
    }))
}
