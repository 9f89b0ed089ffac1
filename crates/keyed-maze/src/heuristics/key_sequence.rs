//! For few kinds of key: the best order to fetch them in, from every set, by dynamic programming.
//!
//! A real walk takes new keys one after another, each in reach of those before it, until the goal
//! is in reach. The table has the best such sequence when every leg is measured with doors open.
//! So it knows which keys are needed, which stand in for each other, and which copy to take.

use search_core::Reason;
use wide::f32x8;

use super::{Builder, Landmark, ones};
use crate::{
    KeySet, Slot,
    preprocess::reachability::{Locks, Scenarios},
    resources::Resources,
    space::{MazeGraph, Node},
};

pub(super) const MOST_SLOTS: usize = 12;
/// With more keys than this, the copies of a kind count as one landmark.
pub(super) const MOST_LANDMARKS: usize = u128::BITS as usize;
/// Floats have the quickest minimum, and are exact for whole numbers up to this.
const EXACT: f32 = (1 << f32::MANTISSA_DIGITS) as f32;
const LANES: usize = 8;
const NEVER: f32x8 = f32x8::from_array([f32::INFINITY; LANES]);

/// What a walker who holds some key set can do next.
#[derive(Clone, Copy, PartialEq)]
enum Prospect {
    /// No walk holds just these keys, or none needs to.
    Unseen,
    /// Go to the goal. Another key cannot help, since no leg is shorter than the way there.
    Finish,
    /// Take a new key from one of these landmarks.
    Fetch(u128),
}

/// Keys of one kind, by their numbers in the maze.
type Group = (Slot, Vec<usize>);

pub(super) struct KeySequence {
    landmarks: Vec<Landmark>,
    /// For each group that is ever fetched, its landmark, which is its lane in a row, and its key.
    lane_and_key: [(u8, u16); MOST_LANDMARKS],
    prospects: Vec<Prospect>,
    /// For each key set, where its row of `remaining` begins. Those that finish share the first.
    row_of_set: Vec<u32>,
    /// Rows of the steps that remain to a walker who stands at each landmark.
    remaining: Vec<f32x8>,
}

impl KeySequence {
    /// The table for one walker, over `sets` key sets.
    pub(super) fn new(
        builder: &Builder,
        sets: usize,
        to_exit: &[u32],
        resources: &mut Resources,
    ) -> Result<Self, Reason> {
        let (graph, keys) = (builder.graph, builder.graph.maze().keys());
        let copies = |slot| (0..keys.len()).filter(move |&key| keys[key].slot == slot);
        let groups: Vec<Group> = if keys.len() <= MOST_LANDMARKS {
            let numbers = builder.obtainable.iter().flat_map(copies);
            numbers.map(|number| (keys[number].slot, vec![number])).collect()
        } else {
            // Each key has a number here, and a node in its landmark.
            resources.charge(keys.len() * (size_of::<usize>() + size_of::<Node>()))?;
            let group = |slot| resources.check().map(|()| (slot, copies(slot).collect()));
            builder.obtainable.iter().map(group).collect::<Result<_, _>>()?
        };
        let prospects = prospects(builder.locks, &groups, sets, resources)?;
        let fetched = prospects.iter().fold(0, |all, prospect| match prospect {
            Prospect::Fetch(next) => all | next,
            Prospect::Unseen | Prospect::Finish => all,
        });
        let mut lane_and_key = [(0, 0); MOST_LANDMARKS];
        for (group, lane) in ones(fetched).zip(0..) {
            lane_and_key[group] = (lane, 1 << groups[group].0.index());
        }
        let nodes =
            |group: usize| groups[group].1.iter().map(|&key| graph.node(keys[key].cell)).collect();
        let slots = ones(fetched).map(|group| groups[group].0);
        let landmarks = builder.landmarks(slots, ones(fetched).map(nodes).collect(), resources)?;

        let width = landmarks.len().div_ceil(LANES);
        let to_each = |distances| row(&landmarks, move |landmark| landmark.nearest(distances));
        let between: Vec<_> = landmarks.iter().flat_map(|from| to_each(&from.distances)).collect();
        let rows = 1 + prospects.iter().filter(|p| matches!(p, Prospect::Fetch(_))).count();
        let mut remaining = Vec::new();
        resources.meter.reserve(&mut remaining, rows * width)?;
        match to_exit {
            [] => remaining.resize(width, f32x8::ZERO),
            _ => remaining.extend(to_each(to_exit)),
        }

        let keys_of =
            |chunk: &[Landmark]| chunk.iter().fold(0, |keys, at| keys | 1 << at.slot.index());
        let keys_of_vector: Vec<usize> = landmarks.chunks(LANES).map(keys_of).collect();
        let mut table =
            Self { landmarks, lane_and_key, prospects, row_of_set: vec![0; sets], remaining };
        let mut choices = Vec::with_capacity(table.landmarks.len());
        for set in (0..sets).rev() {
            choices.clear();
            table.choices(set, |lane, steps| {
                choices.push((&between[lane * width..][..width], steps));
            });
            if matches!(table.prospects[set], Prospect::Fetch(_)) {
                table.row_of_set[set] = table.remaining.len() as u32;
                table.remaining.extend(keys_of_vector.iter().enumerate().map(|(vector, keys)| {
                    // A walker stands only at keys that they hold.
                    let choices = if keys & set == 0 { &[] } else { choices.as_slice() };
                    let totals = choices.iter().map(|&(legs, steps)| legs[vector] + steps);
                    totals.fold(NEVER, f32x8::fast_min)
                }));
            }
        }
        Ok(table)
    }

    pub(super) fn landmark_count(&self) -> usize {
        self.landmarks.len()
    }

    /// Calls `emit` with each landmark to go to next from `set`, and the steps that remain there.
    #[inline(always)]
    fn choices(&self, set: usize, mut emit: impl FnMut(usize, f32)) {
        let Prospect::Fetch(next) = self.prospects[set] else { return };
        for group in ones(next) {
            let (lane, key) = self.lane_and_key[group];
            let (lane, row) = (usize::from(lane), self.row_of_set[set | usize::from(key)] as usize);
            emit(lane, self.remaining[row + lane / LANES].as_array()[lane % LANES]);
        }
    }

    /// The estimate, or zero if the goal is in reach.
    #[inline]
    pub(super) fn estimate(&self, node: Node, keys: KeySet) -> u32 {
        let mut least = None;
        self.choices(keys.0 as usize, |lane, steps| {
            let total = self.landmarks[lane].distances[node.index()] + steps.min(EXACT) as u32;
            least = Some(least.map_or(total, |least: u32| least.min(total)));
        });
        least.unwrap_or(0)
    }
}

/// The prospect of each key set, found 64 sets at a time from the empty one up.
fn prospects(
    locks: &Locks,
    groups: &[Group],
    sets: usize,
    resources: &Resources,
) -> Result<Vec<Prospect>, Reason> {
    const BLOCK: usize = Scenarios::BITS as usize;
    let mut prospects = vec![Prospect::Unseen; sets];
    let mut is_seen = vec![0; sets.div_ceil(BLOCK)];
    is_seen[0] = 1_u64;
    for block in 0..is_seen.len() {
        if is_seen[block] == 0 {
            continue;
        }
        resources.check()?;
        let block_sets = block * BLOCK..sets.min((block + 1) * BLOCK);
        let mut held = [0; Slot::LIMIT];
        for (slot, held) in held.iter_mut().enumerate().take(sets.ilog2() as usize) {
            *held = block_sets.clone().rfold(0, |all, set| all << 1 | (set >> slot & 1) as u64);
        }
        let reach = locks.holding(held);
        let (goal, mut next) = (reach.goal(), [0_u128; BLOCK]);
        let mut takers = [0; MOST_SLOTS];
        for (group, (slot, keys)) in groups.iter().enumerate() {
            let takes =
                keys.iter().fold(0, |any, &key| any | reach.key(key)) & !held[slot.index()] & !goal;
            takers[slot.index()] |= takes;
            ones(takes.into()).for_each(|scenario| next[scenario] |= 1 << group);
        }
        for (scenario, set) in block_sets.enumerate() {
            if is_seen[block] >> scenario & 1 != 0 {
                let is_goal = goal >> scenario & 1 != 0;
                prospects[set] =
                    if is_goal { Prospect::Finish } else { Prospect::Fetch(next[scenario]) };
                for (slot, takers) in takers.iter().enumerate().take(sets.ilog2() as usize) {
                    let larger = set | 1 << slot;
                    is_seen[larger / BLOCK] |= (takers >> scenario & 1) << (larger % BLOCK);
                }
            }
        }
    }
    Ok(prospects)
}

/// A lane for each landmark, with its `distance`.
#[inline(always)]
fn row(landmarks: &[Landmark], distance: impl Fn(&Landmark) -> u32) -> impl Iterator<Item = f32x8> {
    landmarks.chunks(LANES).map(move |chunk| {
        let lanes = std::array::from_fn(|lane| chunk.get(lane).map_or(0, &distance) as i32);
        wide::i32x8::from_array(lanes).round_float()
    })
}
