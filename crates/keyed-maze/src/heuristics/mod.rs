//! Admissible heuristics. All but the perfect one solve a relaxation in which doors stand open.
//!
//! h = max(distance to an exit, key bound), where the key bound is one of these:
//!
//! | Module | For | Bound |
//! |---|---|---|
//! | `perfect` | Few kinds on a small graph | The true distance |
//! | `key_sequence` | Few kinds | The best sequence of keys that reaches the goal |
//! | `cuts` | Many kinds in tunnels | How often each cut must be crossed |
//! | `tour` | Many kinds elsewhere | The Held-Karp bound on a tour of the required keys |
//! | `pattern_database` | The same, with copies or a forced order | The best tour of some of them |
//!
//! The [`Builder`] chooses among them. A search from the exits has [`Arrivals`] instead.
//! `docs/mazes.md` argues that each is admissible.

mod arrivals;
mod builder;
mod cut_set;
mod cuts;
mod held_karp;
mod key_order;
mod key_sequence;
mod manhattan;
mod pattern_database;
mod perfect;
mod relaxation;
mod tour;

pub(crate) use arrivals::Arrivals;
pub(crate) use builder::{Builder, Route};
use cuts::Cuts;
use key_order::KeyOrder;
use key_sequence::KeySequence;
pub use manhattan::Manhattan;
use pattern_database::PatternDatabase;
use perfect::Perfect;
use search_core::{Heuristic, Meter, StateSpace, StepCost};
use tour::Tour;

use crate::{
    KeySet, Maze, Slot,
    preprocess::FAR,
    space::{MazeState, Node, Team},
};

/// Some keys of one kind, and how far each node is from the nearest of them.
struct Landmark {
    slot: Slot,
    nodes: Vec<Node>,
    distances: Vec<u32>,
}

impl Landmark {
    /// The least of `distances` at these keys.
    fn nearest(&self, distances: &[u32]) -> u32 {
        self.nodes.iter().map(|node| distances[node.index()]).min().unwrap_or(FAR)
    }
}

/// The strongest heuristic that was worth building. The default is h = 0.
#[derive(Default)]
pub(crate) struct MazeHeuristic {
    /// The distance of each node from an exit. Empty if the goal is to collect keys.
    to_exit: Vec<u32>,
    /// Whether there is one exit. On a grid, the walks between two cells are all even or all odd.
    has_parity: bool,
    key_bound: KeyBound,
    /// They pay for `to_exit` and for `key_bound`.
    meters: [Meter; 2],
    revision: u32,
}

/// A bound from the keys that are still missing.
#[derive(Default)]
enum KeyBound {
    #[default]
    Zero,
    Manhattan(Manhattan),
    KeySequence(Box<KeySequence>),
    Perfect(Perfect),
    Required(Box<Required>),
}

/// h = min(bypass, max(sum of the shares, each pattern)), for walks that take all of `kinds`.
#[derive(Default)]
struct Required {
    kinds: KeySet,
    /// One for each group of walkers who can meet.
    shares: Vec<Share>,
    patterns: Vec<PatternDatabase>,
    patterns_meter: Meter,
    /// Whether the last patterns were no gain: far weaker than the shares, or no larger than before.
    wants_no_patterns: bool,
    /// For each node, a bound on the walks that leave out one of `kinds`. Empty if none can.
    bypass: Vec<u32>,
}

enum Share {
    Cuts(Cuts),
    Tour(Box<Tour>),
}

impl Required {
    /// Takes `patterns` if they are larger than those in use and reach `least`, and tells whether it
    /// did. Evaluating a bound takes time, so the patterns or the shares are dropped if they are far the weaker.
    fn adopt_patterns(
        &mut self,
        patterns: Vec<PatternDatabase>,
        meter: Meter,
        start: &Team,
        has_copies: bool,
        least: u32,
    ) -> bool {
        let new = patterns.iter().map(|pattern| pattern.estimate(start)).max().unwrap_or(0);
        let (new, shares) = (f64::from(new), f64::from(self.shares_at(start)));
        // Without copies, equal values say that both have solved the relaxation.
        let is_promising = new >= 0.9 * shares.max(least.into())
            && (has_copies || new != shares)
            && entries(&patterns) > entries(&self.patterns);
        self.wants_no_patterns = !is_promising;
        let is_better = is_promising && new >= least.into();
        if is_better {
            (self.patterns, self.patterns_meter) = (patterns, meter);
            if shares < 0.8 * new {
                self.shares.clear();
            }
        }
        is_better
    }

    #[inline]
    fn shares_at(&mut self, state: &impl MazeState) -> u32 {
        self.shares.iter_mut().fold(0, |sum: u32, share| {
            sum.saturating_add(match share {
                Share::Cuts(cuts) => cuts.estimate(state),
                Share::Tour(tour) => tour.estimate(state),
            })
        })
    }

    #[inline(never)]
    fn estimate(&mut self, state: &impl MazeState) -> u32 {
        let shares = self.shares_at(state);
        let most = self.patterns.iter().fold(shares, |most, p| most.max(p.estimate(state)));
        self.bypass.get(state.node(0).index()).map_or(most, |&bypass| most.min(bypass))
    }
}

impl MazeHeuristic {
    /// The distance of each node from an exit, if that is the goal and has been measured.
    pub(crate) fn to_exit(&self) -> &[u32] {
        &self.to_exit
    }

    /// The heuristic that sees no walls, for states whose nodes are cells.
    pub(crate) fn manhattan(maze: &Maze) -> Self {
        Self { key_bound: KeyBound::Manhattan(Manhattan::new(maze)), ..Self::default() }
    }

    /// Its value for the walkers on their starts.
    pub(crate) fn manhattan_at_start(maze: &Maze) -> u32 {
        let nodes: Vec<_> = maze.starts().iter().map(|start| Node(start.0)).collect();
        Manhattan::new(maze).estimate(&Team::new(&nodes, KeySet::EMPTY))
    }

    /// The price of generating so many `states`, and of the trees computed since the last call.
    pub(crate) fn take_price(&mut self, states: u64) -> u64 {
        /// The table entries that are read in the time of one expansion.
        const ENTRIES_AN_EXPANSION: u64 = 40;
        let entries = match &mut self.key_bound {
            KeyBound::Zero | KeyBound::Manhattan(_) | KeyBound::Perfect(_) => 0,
            KeyBound::KeySequence(sequence) => states * sequence.landmark_count() as u64,
            KeyBound::Required(required) => {
                let tree_edges = required.shares.iter_mut().map(|share| match share {
                    Share::Cuts(_) => 0,
                    Share::Tour(tour) => std::mem::take(&mut tour.tree_edges),
                });
                states * required.kinds.len() as u64 + 2 * tree_edges.sum::<u64>()
            }
        };
        states / 2 + entries / ENTRIES_AN_EXPANSION
    }

    /// The kinds that its tours visit. Empty for the other key bounds.
    pub(crate) fn required(&self) -> KeySet {
        if let KeyBound::Required(required) = &self.key_bound {
            required.kinds
        } else {
            KeySet::EMPTY
        }
    }

    /// Whether it counts the crossings of cuts, and so knows the order that doors force.
    pub(crate) fn knows_order(&self) -> bool {
        matches!(&self.key_bound, KeyBound::Required(required)
            if matches!(required.shares[..], [Share::Cuts(_), ..]))
    }

    /// Whether it has pattern databases, which hold only for walkers who go in turn.
    pub(crate) fn has_patterns(&self) -> bool {
        matches!(&self.key_bound, KeyBound::Required(required) if !required.patterns.is_empty())
    }

    /// The number of times that it was improved while a search may have been using it.
    pub(crate) fn revision(&self) -> u32 {
        self.revision
    }

    /// No walk from `state` to the goal has fewer steps. `None` says that there is no such walk.
    #[inline(never)]
    pub(crate) fn estimate(&mut self, state: &impl MazeState) -> Option<u32> {
        let to_exit = self.to_exit.get(state.node(0).index()).copied().unwrap_or(0);
        let keys = match &mut self.key_bound {
            KeyBound::Zero => 0,
            KeyBound::Manhattan(manhattan) => Manhattan::estimate(manhattan, state),
            KeyBound::KeySequence(sequence) => sequence.estimate(state.node(0), state.keys()),
            KeyBound::Perfect(perfect) => perfect.estimate(state.node(0), state.keys()),
            KeyBound::Required(required) => required.estimate(state),
        };
        let parity_gap = u32::from(self.has_parity) & (keys ^ to_exit);
        (to_exit < FAR).then_some(to_exit.max(keys.saturating_add(parity_gap)))
    }
}

impl<P> Heuristic<P> for MazeHeuristic
where
    P: StateSpace<State: MazeState, Cost: StepCost<Total = u32>>,
{
    #[inline]
    fn estimate(&mut self, state: &P::State) -> Option<u32> {
        MazeHeuristic::estimate(self, state)
    }
}

fn entries(patterns: &[PatternDatabase]) -> usize {
    patterns.iter().map(PatternDatabase::entries).sum()
}

/// The numbers of the bits that are set.
#[inline(always)]
fn ones(mut bits: u128) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize % 128)?;
        bits &= bits - 1;
        Some(lowest)
    })
}
