//! Each corner's distances from a few far-flung ones, which bound all others by the triangle
//! inequality.

use search_core::{Limits, Meter, Query, Reason, Searcher, Verdict};

use super::{
    corners::{Corners, Trip},
    octile::{Scale, Span},
};

pub(super) const LANDMARKS: usize = 8;

/// By landmark.
type Distances = [u64; LANDMARKS];

const NO_REGION: u32 = u32::MAX;

/// Each region of the map has landmarks of its own.
pub(super) struct Landmarks {
    /// By corner, a number that it shares with just those that can be reached from it.
    regions: Vec<u32>,
    /// By corner.
    distances: Vec<Distances>,
    _meter: Meter,
}

impl Landmarks {
    /// Places each as far as can be from those before it.
    pub(super) fn build(corners: &Corners, limits: &Limits) -> Result<Self, Reason> {
        let (mut meter, mut regions, mut distances) = (limits.meter(), Vec::new(), Vec::new());
        meter.reserve(&mut regions, corners.len())?;
        meter.reserve(&mut distances, corners.len())?;
        regions.resize(corners.len(), NO_REGION);
        distances.resize(corners.len(), [0; LANDMARKS]);
        let mut searcher = Searcher::dense(corners.len(), |&corner: &u32| corner as usize);
        let mut sweep = |start, mut visit: &mut dyn FnMut(&u32, u64)| {
            let query = Query::new(corners, start).using(&mut searcher).limits(limits.clone());
            match query.dijkstra().run_observed(&mut visit).expect("no edge is negative").verdict {
                Verdict::GaveUp(gave_up) => Err(gave_up.reason),
                Verdict::Found(_) | Verdict::NoPath => Ok(()),
            }
        };
        for first in 0..corners.len() as u32 {
            if regions[first as usize] != NO_REGION {
                continue;
            }
            let mut farthest = first;
            sweep(first, &mut |&corner, _| (regions[corner as usize], farthest) = (first, corner))?;
            for landmark in 0..LANDMARKS {
                let mut best = (None, farthest);
                sweep(farthest, &mut |&corner, distance| {
                    let distances = &mut distances[corner as usize];
                    distances[landmark] = distance;
                    best = best.max((distances[..=landmark].iter().min().copied(), corner));
                })?;
                farthest = best.1;
            }
        }
        Ok(Self { regions, distances, _meter: meter })
    }

    /// Whether the start and the goal of `trip` are in different regions.
    pub(super) fn separate(&self, trip: &Trip) -> bool {
        let region = |edges: &[(u32, Span)]| Some(self.regions[edges.first()?.0 as usize]);
        region(&trip.entries) != region(&trip.exits)
    }

    /// A bound on the cost from each state of `trip` to its goal.
    pub(super) fn bound(&self, trip: &Trip) -> impl Fn(u32) -> u64 {
        let by_exit = |landmark: usize, &(corner, span): &(u32, Span)| {
            self.distances[corner as usize][landmark] + Scale::FINE.cost(span)
        };
        let from =
            |landmark| trip.exits.iter().map(|exit| by_exit(landmark, exit)).min().unwrap_or(0);
        let goal: Distances = std::array::from_fn(from);
        move |state| {
            let Some(distances) = self.distances.get(state as usize) else { return 0 };
            distances.iter().zip(goal).map(|(here, goal)| here.abs_diff(goal)).fold(0, u64::max)
        }
    }
}
