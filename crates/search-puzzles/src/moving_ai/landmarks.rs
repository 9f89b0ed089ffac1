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

/// Each region of the map has landmarks of its own.
pub(super) struct Landmarks {
    /// By corner.
    distances: Vec<Distances>,
    _meter: Meter,
}

impl Landmarks {
    /// Places each as far as can be from those before it.
    pub(super) fn build(corners: &Corners, limits: &Limits) -> Result<Self, Reason> {
        let (mut meter, mut distances) = (limits.meter(), Vec::new());
        meter.reserve(&mut distances, corners.len())?;
        distances.resize(corners.len(), [0; LANDMARKS]);
        let mut searcher = Searcher::dense(corners.len(), |&corner: &u32| corner as usize);
        for mut farthest in corners.regions() {
            // The first round only finds the rim, and the second overwrites it.
            for landmark in std::iter::once(0).chain(0..LANDMARKS) {
                let mut best = (None, farthest);
                let mut record = |&corner: &u32, distance| {
                    let distances = &mut distances[corner as usize];
                    distances[landmark] = distance;
                    best = best.max((distances[..=landmark].iter().min().copied(), corner));
                };
                let query = Query::new(corners, farthest).using(&mut searcher);
                let outcome = query.limits(limits.clone()).dijkstra().run_observed(&mut record);
                if let Verdict::GaveUp(gave_up) = outcome.expect("no edge is negative").verdict {
                    return Err(gave_up.reason);
                }
                farthest = best.1;
            }
        }
        Ok(Self { distances, _meter: meter })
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
