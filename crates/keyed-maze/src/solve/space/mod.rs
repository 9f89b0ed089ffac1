//! A maze as state spaces for the engine.
//!
//! [`Walkers`] move over a [`Terrain`], which says where one can stand and go, in a [`Stance`],
//! which says how a state is stored. The terrains are [`Floor`] and [`Contraction`], and the
//! stances [`Solo`] and [`Team`].

mod floor;
mod relay;
mod stance;
mod terrain;
mod walkers;

pub use floor::Floor;
pub(super) use relay::Relay;
pub use stance::{Solo, Stance, Team};
pub use terrain::{Spot, Terrain};
pub use walkers::{Pickers, Stride, Walkers};

pub use super::contraction::{Contraction, Passage, Place};

mod sealed {
    use super::{Contraction, Floor, Relay, Solo, Team};

    /// Keeps the lists of terrains and stances closed, so that their traits can grow.
    pub trait Sealed {}

    impl Sealed for Floor<'_> {}
    impl Sealed for Contraction<'_> {}
    impl Sealed for Solo {}
    impl Sealed for Team {}
    impl Sealed for Relay {}
}
