//! A maze as state spaces for the engine.
//!
//! [`Walkers`] move over a [`MazeGraph`], which is a [`CellGraph`] or a [`Contraction`]. Their
//! states are encoded as a [`MazeState`], which is a [`Solo`] or a [`Team`].

mod cell_graph;
mod graph;
mod state;
mod walkers;

pub use cell_graph::CellGraph;
pub use graph::{MazeGraph, Node};
pub use state::{MazeState, Solo, Team};
pub use walkers::{Move, Pickers, Walkers};

pub use crate::heuristics::Manhattan;
pub use crate::preprocess::contraction::{Contraction, Passage, Place};

mod sealed {
    use super::{CellGraph, Contraction, Solo, Team};
    use crate::{preprocess::AnyGraph, pruning::Reduced};

    /// Keeps the lists of graphs and states closed, so that their traits can grow.
    pub trait Sealed {}

    impl Sealed for CellGraph<'_> {}
    impl Sealed for Contraction<'_> {}
    impl Sealed for AnyGraph<'_> {}
    impl Sealed for Solo {}
    impl Sealed for Team {}
    impl Sealed for Reduced {}
}
