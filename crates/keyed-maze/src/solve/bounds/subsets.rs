//! For few kinds of key: the best order to fetch them in, from every set, by dynamic programming.
//!
//! A real walk takes new keys one after another, each in reach of those before it, until the goal
//! is in reach. The table has the best such sequence when every leg is measured with doors open.
//! So it knows which keys are needed, which stand in for each other, and which copy to take.

use search_core::Reason;
use wide::f32x8;

use super::{Landmark, Surveyor};
use crate::{
    KeySet, Slot,
    solve::{
        job::Job,
        locks::{Locks, Scenarios},
        space::Spot,
        survey::Survey,
    },
};

const MOST_SLOTS: usize = 12;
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

pub(super) struct Subsets {
    landmarks: Vec<Landmark>,
    /// Vectors in a row, which has a lane for each landmark.
    width: usize,
    /// For each key set that must fetch more, the number of its row in `onward`.
    row_of_set: Vec<Option<u16>>,
    /// The steps that remain once each landmark's key is added.
    onward: Vec<f32x8>,
}

impl Subsets {
    /// The sets in the table for a maze, if it has few enough kinds of key.
    pub(super) fn set_count(obtainable: KeySet) -> Option<usize> {
        (obtainable.span() <= MOST_SLOTS).then(|| 1 << obtainable.span())
    }

    /// The table for one walker, over `sets` key sets.
    pub(super) fn new(
        surveyor: &Surveyor<impl Survey>,
        sets: usize,
        to_exit: &[u32],
        job: &mut Job,
    ) -> Result<Self, Reason> {
        let (terrain, keys) = (surveyor.terrain, surveyor.terrain.maze().keys());
        let groups: Vec<Group> = if keys.len() <= MOST_LANDMARKS {
            keys.iter().enumerate().map(|(number, key)| (key.slot, vec![number])).collect()
        } else {
            let copies = |slot| (0..keys.len()).filter(|&key| keys[key].slot == slot).collect();
            surveyor.obtainable.iter().map(|slot| (slot, copies(slot))).collect()
        };
        let prospects = prospects(surveyor.locks, &groups, sets, job)?;
        let fetched = prospects.iter().fold(0, |all, prospect| match prospect {
            Prospect::Fetch(next) => all | next,
            Prospect::Unseen | Prospect::Finish => all,
        });
        let mut lane_of_group = [0; MOST_LANDMARKS];
        ones(fetched).enumerate().for_each(|(lane, group)| lane_of_group[group] = lane);
        let spots = |group: usize| {
            groups[group].1.iter().map(|&key| terrain.spot(keys[key].cell)).collect()
        };
        let slots = ones(fetched).map(|group| groups[group].0);
        let landmarks = surveyor.landmarks(slots, ones(fetched).map(spots).collect(), job)?;

        let width = landmarks.len().div_ceil(LANES);
        let to_each = |distances| row(&landmarks, move |landmark| landmark.nearest(distances));
        let between: Vec<_> = landmarks.iter().flat_map(|from| to_each(&from.distances)).collect();
        let last_legs: Vec<_> =
            if to_exit.is_empty() { vec![f32x8::ZERO; width] } else { to_each(to_exit).collect() };
        let rows = prospects.iter().filter(|p| matches!(p, Prospect::Fetch(_))).count();
        job.meter.charge(2 * rows * width * size_of::<f32x8>())?;
        let (mut row_of_set, mut onward) = (vec![None; sets], vec![NEVER; rows * width]);
        // The steps that remain to someone who holds a set and stands at each landmark.
        let mut standing = vec![NEVER; rows * width];
        let (mut rows, mut choices) = (0, Vec::with_capacity(landmarks.len()));
        for set in (0..sets).rev() {
            let Prospect::Fetch(next) = prospects[set] else { continue };
            let here = usize::from(rows) * width;
            choices.clear();
            ones(next).for_each(|group| {
                let lane = lane_of_group[group];
                let after = match row_of_set[set | 1 << groups[group].0.index()] {
                    Some(larger) => &standing[usize::from(larger) * width + lane / LANES],
                    None => &last_legs[lane / LANES],
                };
                let steps = after.as_array()[lane % LANES];
                onward[here + lane / LANES].as_mut_array()[lane % LANES] = steps;
                choices.push((&between[lane * width..][..width], f32x8::splat(steps)));
            });
            for (vector, least) in standing[here..][..width].iter_mut().enumerate() {
                let totals = choices.iter().map(|&(legs, steps)| legs[vector] + steps);
                *least = totals.fold(NEVER, f32x8::fast_min);
            }
            row_of_set[set] = Some(rows);
            rows += 1;
        }
        Ok(Self { landmarks, width, row_of_set, onward })
    }

    /// The estimate, or zero if the goal is in reach.
    #[inline]
    pub(super) fn estimate(&self, spot: Spot, keys: KeySet) -> u32 {
        let Some(number) = self.row_of_set[keys.0 as usize] else { return 0 };
        let near = row(&self.landmarks, |landmark| landmark.distances[spot.index()]);
        let onward = &self.onward[usize::from(number) * self.width..];
        let least =
            near.zip(onward).fold(NEVER, |least, (near, &onward)| least.fast_min(near + onward));
        least.to_array().into_iter().fold(EXACT, |a, b| if b < a { b } else { a }) as u32
    }
}

/// The prospect of each key set, found 64 sets at a time from the empty one up.
fn prospects(
    locks: &Locks,
    groups: &[Group],
    sets: usize,
    job: &Job,
) -> Result<Vec<Prospect>, Reason> {
    const BLOCK: usize = Scenarios::BITS as usize;
    let mut prospects = vec![Prospect::Unseen; sets];
    let mut is_seen = vec![0; sets.div_ceil(BLOCK)];
    is_seen[0] = 1_u64;
    for block in 0..is_seen.len() {
        if is_seen[block] == 0 {
            continue;
        }
        job.check()?;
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
            // Only a set that no walk holds can reach a key that cannot be had.
            if 1 << slot.index() < sets as u64 {
                takers[slot.index()] |= takes;
                ones(takes.into()).for_each(|scenario| next[scenario] |= 1 << group);
            }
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

/// The numbers of the bits that are set.
#[inline(always)]
fn ones(bits: u128) -> impl Iterator<Item = usize> {
    let half = |bits: u64, first| KeySet(bits).iter().map(move |bit| first + bit.index());
    half(bits as u64, 0).chain(half((bits >> 64) as u64, 64))
}
