//! Lower bounds on the steps that remain. Each solves an easier maze, in which doors stand open.

mod cuts;
mod exact;
mod key_order;
mod lines;
mod manhattan;
mod spanning;
mod subsets;
mod surveyor;
mod tour;

use cuts::Cuts;
use exact::Exact;
use key_order::KeyOrder;
use manhattan::Manhattan;
use search_core::{Heuristic, Meter, StateSpace, StepCost};
use subsets::Subsets;
pub(super) use surveyor::Surveyor;
use tour::Tour;

use super::{
    space::{Spot, Stance, Team},
    survey::FAR,
};
use crate::{KeySet, Maze, Slot};

/// Some keys of one kind, and how far each spot is from the nearest of them.
struct Landmark {
    slot: Slot,
    spots: Vec<Spot>,
    distances: Vec<u32>,
}

impl Landmark {
    /// The least of `distances` at these keys.
    fn nearest(&self, distances: &[u32]) -> u32 {
        self.spots.iter().map(|spot| distances[spot.index()]).min().unwrap_or(FAR)
    }
}

/// The strongest bound that was worth preparing. The default is zero everywhere.
#[derive(Default)]
pub(super) struct Bounds {
    /// The distance of each spot from an exit. Empty if the goal is to collect keys.
    to_exit: Vec<u32>,
    /// Whether there is one exit. On a grid, the walks between two cells are all even or all odd.
    has_parity: bool,
    errands: Errands,
    /// They pay for the tables for as long as those last.
    meters: [Meter; 2],
}

/// What is known of the keys that are still to be fetched.
#[derive(Default)]
enum Errands {
    #[default]
    Nothing,
    Manhattan(Manhattan),
    Subsets(Box<Subsets>),
    Exact(Exact),
    /// The shares of walkers who can never meet, which add up.
    Shares(Vec<Share>),
}

enum Share {
    Cuts(Cuts),
    Tour(Box<Tour>),
}

impl Bounds {
    /// The distance of each spot from an exit, if that is the goal.
    pub(super) fn to_exit(&self) -> &[u32] {
        &self.to_exit
    }

    /// The bound that sees no walls, for states whose spots are cells.
    pub(super) fn manhattan(maze: &Maze) -> Self {
        Self { errands: Errands::Manhattan(Manhattan::new(maze)), ..Self::default() }
    }

    /// That bound, for the walkers on their starts.
    pub(super) fn at_first_sight(maze: &Maze) -> u32 {
        let spots: Vec<_> = maze.starts().iter().map(|start| Spot(start.0)).collect();
        Manhattan::new(maze).estimate(&Team::new(&spots, KeySet::EMPTY))
    }

    /// No walk from `state` to the goal has fewer steps. `None` says that there is no such walk.
    #[inline]
    pub(super) fn estimate(&mut self, state: &impl Stance) -> Option<u32> {
        let to_exit = self.to_exit.get(state.spot(0).index()).copied().unwrap_or(0);
        let errands = match &mut self.errands {
            Errands::Nothing => 0,
            Errands::Manhattan(manhattan) => manhattan.estimate(state),
            Errands::Subsets(subsets) => subsets.estimate(state.spot(0), state.keys()),
            Errands::Exact(exact) => exact.estimate(state.spot(0), state.keys()),
            Errands::Shares(shares) => shares.iter_mut().fold(0, |sum: u32, share| {
                sum.saturating_add(match share {
                    Share::Cuts(cuts) => cuts.estimate(state),
                    Share::Tour(tour) => tour.estimate(state),
                })
            }),
        };
        let odd_one_out = u32::from(self.has_parity) & (errands ^ to_exit);
        (to_exit < FAR).then_some(to_exit.max(errands.saturating_add(odd_one_out)))
    }
}

impl<P> Heuristic<P> for Bounds
where
    P: StateSpace<State: Stance, Cost: StepCost<Total = u32>>,
{
    #[inline]
    fn estimate(&mut self, state: &P::State) -> Option<u32> {
        Bounds::estimate(self, state)
    }
}
