//! The two formulations of a keyed maze: keys picked up on arrival, or by a move of their own.

use std::marker::PhantomData;

use search_core::{Query, StateSpace, Unit, ZeroOne};

use super::{Solo, Spot, Stance, Terrain};
use crate::{Goal, KeySet};

/// With more key sets than this, too few of a dense table's entries are ever used.
const MOST_NUMBERED_KEY_SETS: usize = 1 << 14;

/// A move of one walker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stride {
    /// Who moves.
    pub walker: usize,
    /// Where to. A walker who picks up keys stays where they are.
    pub to: Spot,
}

/// The space in which walkers cross terrain `T`, and pick up keys as they arrive.
///
/// ```
/// use keyed_maze::{MazeBuilder, space::{Floor, Solo, Walkers}};
///
/// let mut plan = MazeBuilder::new(1, 4)?;
/// plan.start((0, 1))?.key((0, 0), 1)?.door((0, 2), (0, 3), 1)?.exit((0, 3))?;
/// let maze = plan.build()?;
/// let floor = Floor::new(&maze);
/// let walkers = Walkers::<_, Solo>::new(&floor).expect("one walker, few keys");
/// assert_eq!(walkers.query().bfs().run()?.cost(), Some(4));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Walkers<'t, T, S> {
    terrain: &'t T,
    wanted: KeySet,
    /// The spots where a walk can end, sorted, or `None` if it can end anywhere.
    ends: Option<Vec<Spot>>,
    /// The first of them, and the distance in numbers to the last: a test that is nearly enough.
    span: (u32, u32),
    stance: PhantomData<S>,
}

impl<'t, T: Terrain, S: Stance> Walkers<'t, T, S> {
    /// The space, if `S` [fits](Stance::fits) the maze.
    pub fn new(terrain: &'t T) -> Option<Self> {
        let maze = terrain.maze();
        let (wanted, mut ends) = match maze.goal() {
            Goal::Keys => (maze.all_keys(), None),
            Goal::Exit => {
                let exits = maze.exits().iter().map(|&exit| terrain.spot(exit));
                (KeySet::EMPTY, Some(exits.collect::<Vec<_>>()))
            }
        };
        ends.iter_mut().for_each(|ends| ends.sort_unstable());
        let span = match ends.as_deref() {
            Some(ends @ [first, ..]) => (first.0, ends[ends.len() - 1].0 - first.0),
            _ => (0, u32::MAX),
        };
        S::fits(maze).then_some(Self { terrain, wanted, ends, span, stance: PhantomData })
    }

    /// The terrain that is walked.
    pub fn terrain(&self) -> &'t T {
        self.terrain
    }

    /// The walkers on their starts, with the keys that lie there.
    pub fn start(&self) -> S {
        let starts = self.terrain.maze().starts().iter();
        let spots: Vec<_> = starts.map(|&start| self.terrain.spot(start)).collect();
        let keys =
            spots.iter().fold(KeySet::EMPTY, |keys, &spot| keys | self.terrain.keys_at(spot));
        S::new(&spots, keys)
    }

    /// The question that the maze asks: the way from the start to the goal.
    pub fn query(&self) -> Query<&Self, impl FnMut(&S) -> bool + Copy> {
        Query::new(self, self.start()).goal(|state| self.is_goal(state))
    }

    /// Whether the maze's goal is met in `state`.
    #[inline(always)]
    pub fn is_goal(&self, state: &S) -> bool {
        let spot = state.spot(0);
        spot.0.wrapping_sub(self.span.0) <= self.span.1
            && state.keys().contains_all(self.wanted)
            && self.ends.as_ref().is_none_or(|ends| ends.binary_search(&spot).is_ok())
    }
}

impl<T: Terrain> Walkers<'_, T, Solo> {
    /// How many numbers a dense store needs, and the function that gives each state its own.
    /// `None` says that there are too many kinds of key for such a store to pay.
    pub fn numbering(&self) -> Option<(usize, impl Fn(&Solo) -> usize + Copy + use<T>)> {
        let (spots, all_keys) = (self.terrain.spot_count(), self.terrain.maze().all_keys());
        let key_sets = usize::try_from(all_keys.0 + 1).ok()?;
        let count = key_sets.checked_mul(spots).filter(|_| key_sets <= MOST_NUMBERED_KEY_SETS)?;
        Some((count, move |state: &Solo| state.keys().0 as usize * spots + state.spot(0).index()))
    }
}

impl<T: Terrain, S: Stance> StateSpace for Walkers<'_, T, S> {
    type State = S;
    type Move = Stride;
    type Cost = T::Length;

    #[inline(always)]
    fn successors(&self, state: &S, mut emit: impl FnMut(Stride, S, T::Length)) {
        for walker in state.movers() {
            self.terrain.passages(
                state.spot(walker),
                state.keys(),
                #[inline(always)]
                |to, length| {
                    let next = state.moved(walker, to, self.terrain.keys_at(to));
                    emit(Stride { walker, to }, next, length);
                },
            );
        }
    }
}

/// The space in which picking up keys is a move that costs nothing, for 0-1 BFS.
#[derive(Debug)]
pub struct Pickers<'w, T, S>(&'w Walkers<'w, T, S>);

impl<'w, T: Terrain<Length = Unit>, S: Stance> Pickers<'w, T, S> {
    /// The space with the terrain of `walkers`.
    pub fn new(walkers: &'w Walkers<'w, T, S>) -> Self {
        Self(walkers)
    }

    /// The question that the maze asks: the way from the start to the goal.
    pub fn query(&self) -> Query<&Self, impl FnMut(&S) -> bool + Copy> {
        Query::new(self, self.0.start()).goal(|state| self.0.is_goal(state))
    }
}

impl<T: Terrain<Length = Unit>, S: Stance> StateSpace for Pickers<'_, T, S> {
    type State = S;
    type Move = Stride;
    type Cost = ZeroOne;

    #[inline(always)]
    fn successors(&self, state: &S, mut emit: impl FnMut(Stride, S, ZeroOne)) {
        let terrain = self.0.terrain;
        for walker in state.movers() {
            let here = state.spot(walker);
            let found = terrain.keys_at(here);
            if !state.keys().contains_all(found) {
                emit(Stride { walker, to: here }, state.moved(walker, here, found), ZeroOne::Zero);
            }
            terrain.passages(here, state.keys(), |to, Unit| {
                emit(Stride { walker, to }, state.moved(walker, to, KeySet::EMPTY), ZeroOne::One);
            });
        }
    }
}
