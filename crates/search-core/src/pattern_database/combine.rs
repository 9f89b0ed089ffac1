//! Several heuristics as one.

use crate::{Cost, Heuristic, PathCost, StateSpace};

/// The sum of some heuristics: a pair, an array or a `Vec`. It is admissible if each is, and no
/// move's cost is counted by two of them.
#[derive(Clone, Debug)]
pub struct Sum<T>(pub T);

/// The greatest of some heuristics: a pair, an array or a `Vec`. It is admissible if each is.
#[derive(Clone, Debug)]
pub struct Max<T>(pub T);

/// A sum that the type cannot hold is replaced by a part of it, which is still a lower bound.
#[inline]
fn add<C: Cost>(a: C, b: C) -> C {
    a.checked_add(b).unwrap_or(a)
}

#[inline]
fn max<C: Cost>(a: C, b: C) -> C {
    if b > a { b } else { a }
}

macro_rules! combine {
    ($name:ident, $join:ident) => {
        combine!($name, $join, [H; N], const N: usize);
        combine!($name, $join, Vec<H>);

        impl<P: StateSpace, A: Heuristic<P>, B: Heuristic<P>> Heuristic<P> for $name<(A, B)> {
            #[inline]
            fn estimate(&mut self, state: &P::State) -> Option<PathCost<P>> {
                Some($join(self.0.0.estimate(state)?, self.0.1.estimate(state)?))
            }
        }
    };
    ($name:ident, $join:ident, $list:ty $(, const $length:ident: usize)?) => {
        impl<P: StateSpace, H: Heuristic<P> $(, const $length: usize)?> Heuristic<P> for $name<$list> {
            #[inline]
            fn estimate(&mut self, state: &P::State) -> Option<PathCost<P>> {
                self.0.iter_mut().try_fold(Cost::ZERO, |all, one| Some($join(all, one.estimate(state)?)))
            }
        }
    };
}
combine!(Sum, add);
combine!(Max, max);
