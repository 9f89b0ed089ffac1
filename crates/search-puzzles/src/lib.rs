//! Classic puzzles, each written on the public API of [`search_core`] alone.

mod text;
pub mod tiles;

pub use text::ReadError;
