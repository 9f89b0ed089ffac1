//! For few kinds of key: the best order to fetch them in, from every set, by dynamic programming.
//!
//! A real walk takes new keys one after another, each in reach of those before it, until the goal
//! is in reach. The table has the best such sequence when every leg is measured with doors open.
//! So it knows which keys are needed, which stand in for each other, and which copy to take.

use search_core::Reason;
use wide::f32x8;

use super::{Landmark, Surveyor};
use crate::{
    KeySet,
    solve::{
        job::Job,
        space::Spot,
        survey::{FAR, Survey},
    },
};

/// The most sums that filling the table may take.
const MOST_SUMS: usize = 1 << 24;
/// With more keys than this, the copies of a kind count as one landmark.
const MOST_COPIES: usize = 128;
const MOST_SLOTS: u32 = 12;
/// Floats have the quickest minimum, and are exact for whole numbers up to this.
const EXACT: f32 = (1 << f32::MANTISSA_DIGITS) as f32;
const LANES: usize = 8;

pub(super) struct Subsets {
    /// Vectors in a row, which has a lane for each landmark.
    width: usize,
    /// For each spot, a row of its distances.
    near: Vec<f32x8>,
    /// For each key set, a row of the steps that remain once each landmark's key is added.
    onward: Vec<f32x8>,
    /// For each key set, whether it brings the goal in reach.
    suffices: Vec<bool>,
}

impl Subsets {
    /// The table for one walker, unless it would be too large.
    pub(super) fn new(
        surveyor: &Surveyor<impl Survey>,
        to_exit: &[u32],
        job: &mut Job,
    ) -> Result<Option<Self>, Reason> {
        let Surveyor { terrain, locks, obtainable } = *surveyor;
        let slots = u64::BITS - obtainable.0.leading_zeros();
        if slots > MOST_SLOTS {
            return Ok(None);
        }
        let (keys, sets, reach) = (terrain.maze().keys(), 1 << slots, locks.taking_all());
        let mut groups: Vec<_> =
            (0..keys.len()).filter(|&key| reach.key(key) != 0).map(|key| vec![key]).collect();
        if groups.len() > MOST_COPIES || sets * groups.len().pow(2) > MOST_SUMS {
            let copies = |slot| (0..keys.len()).filter(|&key| keys[key].slot == slot).collect();
            groups = obtainable.iter().map(copies).collect();
        }

        let width = groups.len().div_ceil(LANES);
        job.meter.charge((terrain.spot_count() + sets) * width * size_of::<f32x8>())?;
        let mut landmarks = Vec::new();
        for group in &groups {
            let spots = group.iter().map(|&key| terrain.spot(keys[key].cell)).collect();
            landmarks.push(surveyor.landmark(keys[group[0]].slot, spots, job)?);
        }
        let count = landmarks.len();
        let near = table(terrain.spot_count(), count, |spot, to| landmarks[to].distances[spot]);
        let between =
            table(count, count, |from, to| landmarks[from].nearest(&landmarks[to].distances));
        let last_leg =
            |at: &Landmark| if to_exit.is_empty() { 0.0 } else { at.nearest(to_exit) as f32 };
        let last_legs: Vec<_> = landmarks.iter().map(last_leg).collect();

        let mut onward = vec![f32x8::splat(f32::INFINITY); sets * width];
        let mut suffices = vec![false; sets];
        for first in (0..sets).step_by(64).rev() {
            job.check()?;
            let holders =
                |slot: usize| (0..64).fold(0, |all, i| all | ((first + i) as u64 >> slot & 1) << i);
            let reach = locks.holding(std::array::from_fn(|slot| {
                if slot < slots as usize { holders(slot) } else { 0 }
            }));
            let in_reach =
                |group: &Vec<usize>| group.iter().fold(0, |any, &key| any | reach.key(key));
            let (in_reach, goal): (Vec<_>, _) =
                (groups.iter().map(in_reach).collect(), reach.goal());
            for set in (first..sets.min(first + 64)).rev() {
                suffices[set] = goal >> (set - first) & 1 != 0;
                for (next, landmark) in landmarks.iter().enumerate() {
                    let larger = set | 1 << landmark.slot.index();
                    if larger != set && in_reach[next] >> (set - first) & 1 != 0 {
                        let more =
                            least_sum(&between[next * width..][..width], &onward[larger * width..]);
                        let steps = if suffices[larger] { more.min(last_legs[next]) } else { more };
                        onward[set * width + next / LANES].as_mut_array()[next % LANES] = steps;
                    }
                }
            }
        }
        Ok(Some(Self { width, near, onward, suffices }))
    }

    #[inline]
    pub(super) fn estimate(&self, spot: Spot, keys: KeySet, to_exit: u32) -> u32 {
        // No leg is shorter than the way to the exit, so another key cannot lower that.
        if self.suffices[keys.0 as usize] {
            return to_exit;
        }
        let near = &self.near[spot.index() * self.width..][..self.width];
        least_sum(near, &self.onward[keys.0 as usize * self.width..]).min(EXACT) as u32
    }
}

/// `rows` rows of `lanes` distances.
fn table(rows: usize, lanes: usize, distance: impl Fn(usize, usize) -> u32) -> Vec<f32x8> {
    let mut table = Vec::with_capacity(rows * lanes.div_ceil(LANES));
    for row in 0..rows {
        let lane = |lane| (if lane < lanes { distance(row, lane) } else { FAR }) as i32 as f32;
        let vector = |first| f32x8::from_array(std::array::from_fn(|offset| lane(first + offset)));
        table.extend((0..lanes).step_by(LANES).map(vector));
    }
    table
}

#[inline(always)]
fn least_sum(a: &[f32x8], b: &[f32x8]) -> f32 {
    let least =
        a.iter().zip(b).fold(f32x8::splat(f32::INFINITY), |least, (&a, &b)| least.fast_min(a + b));
    let lesser = |a: f32, b: f32| if a < b { a } else { b };
    let lanes = least.to_array();
    let four: [f32; 4] = std::array::from_fn(|lane| lesser(lanes[lane], lanes[lane + 4]));
    lesser(lesser(four[0], four[2]), lesser(four[1], four[3]))
}
