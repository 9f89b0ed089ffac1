//! The way from a case's start to its goal.

use std::any::Any;
use std::fmt::Display;

/// A solution in its puzzle's own type. A `Vec` of moves that can be printed is one.
pub trait Route: Any + Send {
    /// The route as JSON and the text commands show it.
    fn steps(&self) -> Steps<'_>;
}

impl dyn Route {
    /// The route as the type that its case made it from.
    pub fn get<R: Route>(&self) -> Option<&R> {
        (self as &dyn Any).downcast_ref()
    }

    /// The names of its moves, if it has such.
    pub fn moves(&self) -> Vec<String> {
        if let Steps::Moves(names) = self.steps() { names } else { Vec::new() }
    }
}

impl<M: Display + Send + 'static> Route for Vec<M> {
    fn steps(&self) -> Steps<'_> {
        Steps::Moves(self.iter().map(M::to_string).collect())
    }
}

/// The `[row, column]` cells that one walker visits, counted from 1, with the start.
pub type Cells<'a> = Box<dyn Iterator<Item = [u32; 2]> + 'a>;

/// A route in terms that every puzzle shares.
#[non_exhaustive]
pub enum Steps<'a> {
    /// The name of each move.
    Moves(Vec<String>),
    /// The cells of each walker.
    Paths(Vec<Cells<'a>>),
    /// The ids of a graph's nodes, with the start.
    Nodes(Vec<String>),
}
