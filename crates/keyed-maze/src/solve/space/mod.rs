//! A maze as state spaces for the engine.
//!
//! [`Walkers`] move over a [`Terrain`], which says where one can stand and go, in a [`Stance`],
//! which says how a state is stored.

mod floor;
mod relay;
mod stance;
mod terrain;
mod walkers;

pub use floor::Floor;
pub use relay::Relay;
pub use stance::{Solo, Stance, Team};
pub use terrain::{Spot, Terrain};
pub use walkers::{Pickers, Stride, Walkers};
