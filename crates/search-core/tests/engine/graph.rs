//! Explicit graphs as spaces, and the plain algorithm that the engine is held to.

use std::{fmt::Debug, hash::Hash, marker::PhantomData};

use search_core::{Cost, Scalable, StateSpace, StepCost};

/// A path cost whose values the tests can hold as whole numbers.
pub(crate) trait Total: Scalable + Debug + 'static {
    fn of(number: u64) -> Self;
    fn number(self) -> u64;
}

macro_rules! totals {
    ($($cost:ty)*) => {$(
        impl Total for $cost {
            fn of(number: u64) -> Self {
                number.try_into().unwrap_or(Self::MAX)
            }

            fn number(self) -> u64 {
                self.try_into().unwrap()
            }
        }
    )*};
}
totals!(u8 u32 i64);

/// Eighths, which floats add without rounding.
impl Total for f64 {
    fn of(number: u64) -> Self {
        number as f64 / 8.0
    }

    fn number(self) -> u64 {
        (self * 8.0) as u64
    }
}

/// A user's own cost, which has no whole number and so goes through the heap.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(crate) struct Fare(u64);

impl Cost for Fare {
    const ZERO: Self = Self(0);

    fn checked_add(self, other: Self) -> Option<Self> {
        self.0.checked_add(other.0).map(Self)
    }
}

impl Scalable for Fare {
    fn plus_scaled(self, weight: f64, other: Self) -> Self {
        Self(self.0.plus_scaled(weight, other.0))
    }
}

impl Total for Fare {
    fn of(number: u64) -> Self {
        Self(number)
    }

    fn number(self) -> u64 {
        self.0
    }
}

/// A node as a state: a number, bytes, or one that owns memory.
pub(crate) trait Name: Clone + Eq + Hash + Debug + 'static {
    fn of(node: usize) -> Self;
    fn node(&self) -> usize;
}

impl Name for usize {
    fn of(node: usize) -> Self {
        node
    }

    fn node(&self) -> usize {
        *self
    }
}

/// Bytes, which are buffered before they are hashed.
impl Name for [u8; 9] {
    fn of(node: usize) -> Self {
        std::array::from_fn(|byte| node.unbounded_shr(8 * byte as u32) as u8)
    }

    fn node(&self) -> usize {
        self.iter().rev().fold(0, |node, &byte| node << 8 | usize::from(byte))
    }
}

impl Name for Box<usize> {
    fn of(node: usize) -> Self {
        Self::new(node)
    }

    fn node(&self) -> usize {
        **self
    }
}

/// A move is the place of its edge in its node's list.
#[derive(Debug)]
pub(crate) struct Graph<C, S = usize> {
    pub(crate) edges: Vec<Vec<(usize, C)>>,
    state: PhantomData<S>,
}

impl<C: StepCost, S> Graph<C, S> {
    pub(crate) fn new(nodes: usize, list: impl IntoIterator<Item = (usize, usize, C)>) -> Self {
        let mut edges = vec![Vec::new(); nodes];
        list.into_iter().for_each(|(from, to, cost)| edges[from].push((to, cost)));
        Self { edges, state: PhantomData }
    }

    pub(crate) fn list(&self) -> impl Iterator<Item = (usize, usize, C)> {
        let lists = self.edges.iter().enumerate();
        lists.flat_map(|(from, edges)| edges.iter().map(move |&(to, cost)| (from, to, cost)))
    }

    pub(crate) fn reversed(&self) -> Self {
        Self::new(self.edges.len(), self.list().map(|(from, to, cost)| (to, from, cost)))
    }
}

impl<C: StepCost<Total: Total>, S> Graph<C, S> {
    /// The distance of each node from the nearest start.
    pub(crate) fn bellman_ford(&self, starts: &[usize]) -> Vec<Option<u64>> {
        let mut distances = vec![None; self.edges.len()];
        starts.iter().for_each(|&start| distances[start] = Some(0));
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for (from, to, cost) in self.list() {
                let through = distances[from].map(|so_far| so_far + cost.total().number());
                if through.is_some_and(|new| distances[to].is_none_or(|old| new < old)) {
                    (distances[to], changed) = (through, true);
                }
            }
        }
        distances
    }

    /// The cost of walking `path` by the cheapest edges, which must exist.
    pub(crate) fn cost_of(&self, path: &[usize]) -> u64 {
        let step = |pair: &[usize]| {
            let edges = self.edges[pair[0]].iter().filter(|&&(to, _)| to == pair[1]);
            edges.map(|(_, cost)| cost.total().number()).min().expect("the path follows edges")
        };
        path.windows(2).map(step).sum()
    }
}

impl<C: StepCost, S: Name> StateSpace for Graph<C, S> {
    type State = S;
    type Move = usize;
    type Cost = C;

    fn successors(&self, state: &S, mut emit: impl FnMut(usize, S, C)) {
        for (place, &(to, cost)) in self.edges[state.node()].iter().enumerate() {
            emit(place, S::of(to), cost);
        }
    }

    /// Two nodes in three have them, unless they have a loop, which would not count as generated.
    fn padded_successors(&self, state: &S) -> Option<impl AsRef<[S]>> {
        let (node, edges) = (state.node(), &self.edges[state.node()]);
        let padded = edges.iter().flat_map(|&(to, _)| [node, to]).map(S::of);
        (node % 3 > 0 && edges.iter().all(|&(to, _)| to != node)).then(|| Vec::from_iter(padded))
    }

    fn heap_bytes(&self, _state: &S) -> usize {
        if std::mem::needs_drop::<S>() { size_of::<usize>() } else { 0 }
    }
}
