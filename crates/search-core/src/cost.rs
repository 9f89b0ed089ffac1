//! What a step and a path can cost.

use std::{error, fmt, time::Duration};

/// The cost of a path: an integer, a float, a [`Duration`], a tuple of those, or a type of your own.
///
/// Adding a cost that is not negative must never make a sum smaller.
///
/// ```
/// use search_core::{Cost, Query};
///
/// /// The fewest changes of train, and among those the fewest minutes.
/// #[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
/// struct Trip(u8, u32);
///
/// impl Cost for Trip {
///     const ZERO: Self = Trip(0, 0);
///
///     fn checked_add(self, other: Self) -> Option<Self> {
///         Some(Trip(self.0.checked_add(other.0)?, self.1.checked_add(other.1)?))
///     }
/// }
///
/// let query = Query::weighted(0, |&n: &u32| [((n + 1) % 9, Trip(0, 9)), (3, Trip(1, 2))]);
/// assert_eq!(query.goal(|&n| n == 3).dijkstra().run()?.cost(), Some(Trip(0, 27)));
/// # Ok::<(), search_core::InvalidCost>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be the cost of a path",
    note = "a cost is an integer, a plain `f32` or `f64`, a `Duration`, a tuple of costs, or a type that implements `Cost`"
)]
pub trait Cost: Copy + PartialOrd {
    /// The cost of going nowhere.
    const ZERO: Self;

    /// Whether every cost that is not negative has a whole number. It saves compiling a heap.
    #[doc(hidden)]
    const IS_INTEGER_KEY: bool = false;

    /// The sum, or `None` where the type cannot hold it.
    fn checked_add(self, other: Self) -> Option<Self>;

    /// Whether this means "never": a step that is barred, or a goal that is out of reach.
    #[inline]
    fn is_infinite(self) -> bool {
        false
    }

    /// Whether this is greater than `other` by more than rounding can explain.
    #[inline]
    fn exceeds(self, other: Self) -> bool {
        self > other
    }

    /// Whether two sums of about `terms` steps each are equal but for rounding.
    #[inline]
    fn ties_with(self, other: Self, _terms: usize) -> bool {
        self == other
    }

    /// A whole number that stands for the cost, and is larger for a larger one. With
    /// [`from_integer`](Self::from_integer) as its inverse, this lets the engine sort states into
    /// buckets, which is faster than a heap.
    #[inline]
    fn to_integer(self) -> Option<u64> {
        None
    }

    /// The inverse of [`to_integer`](Self::to_integer).
    #[inline]
    fn from_integer(_integer: u64) -> Option<Self> {
        None
    }
}

/// A cost that weighted A* can multiply.
#[diagnostic::on_unimplemented(message = "weighted A* cannot multiply a `{Self}` by its weight")]
pub trait Scalable: Cost {
    /// `self + weight * other`, rounded down, and no more than the type holds.
    fn plus_scaled(self, weight: f64, other: Self) -> Self;
}

macro_rules! integer_costs {
    ($($integer:ty)*) => {$(
        impl Cost for $integer {
            const ZERO: Self = 0;
            const IS_INTEGER_KEY: bool = Self::BITS <= u64::BITS;

            #[inline]
            fn checked_add(self, other: Self) -> Option<Self> {
                <$integer>::checked_add(self, other)
            }

            #[inline]
            fn to_integer(self) -> Option<u64> {
                self.try_into().ok()
            }

            #[inline]
            fn from_integer(integer: u64) -> Option<Self> {
                integer.try_into().ok()
            }
        }

        impl Scalable for $integer {
            #[inline]
            fn plus_scaled(self, weight: f64, other: Self) -> Self {
                self.saturating_add((weight * other as f64) as Self)
            }
        }
    )*};
}
integer_costs!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

macro_rules! float_costs {
    ($($float:ty)*) => {$(
        impl Cost for $float {
            const ZERO: Self = 0.0;
            const IS_INTEGER_KEY: bool = true;

            #[inline]
            fn checked_add(self, other: Self) -> Option<Self> {
                Some(self + other).filter(|sum| *sum < Self::INFINITY)
            }

            #[inline]
            fn is_infinite(self) -> bool {
                self == Self::INFINITY
            }

            #[inline]
            fn exceeds(self, other: Self) -> bool {
                self - other > other.abs() * (256.0 * Self::EPSILON)
            }

            #[inline]
            fn ties_with(self, other: Self, terms: usize) -> bool {
                // Whole numbers add up exactly, so two that differ are no tie.
                let is_exact = |sum: Self| sum.fract() == 0.0 && sum * Self::EPSILON < 2.0;
                let rounding = self.max(other) * Self::EPSILON * terms as Self;
                self == other || !(is_exact(self) && is_exact(other)) && (self - other).abs() <= rounding
            }

            #[inline]
            fn to_integer(self) -> Option<u64> {
                // Keys are never negative, but -0.0 has the sign bit.
                Some(self.abs().to_bits().into())
            }

            #[inline]
            fn from_integer(integer: u64) -> Option<Self> {
                integer.try_into().ok().map(Self::from_bits)
            }
        }

        impl Scalable for $float {
            #[inline]
            fn plus_scaled(self, weight: f64, other: Self) -> Self {
                (self + weight as Self * other).min(Self::MAX)
            }
        }
    )*};
}
float_costs!(f32 f64);

impl Cost for Duration {
    const ZERO: Self = Duration::ZERO;

    #[inline]
    fn checked_add(self, other: Self) -> Option<Self> {
        Duration::checked_add(self, other)
    }

    #[inline]
    fn to_integer(self) -> Option<u64> {
        self.as_nanos().try_into().ok()
    }

    #[inline]
    fn from_integer(integer: u64) -> Option<Self> {
        Some(Duration::from_nanos(integer))
    }
}

/// Tuples compare field by field: the first field decides, and later ones break its ties.
macro_rules! tuple_costs {
    ($(($($name:ident $field:tt),*))*) => {$(
        impl<$($name: Cost),*> Cost for ($($name,)*) {
            const ZERO: Self = ($($name::ZERO,)*);

            #[inline]
            fn checked_add(self, other: Self) -> Option<Self> {
                Some(($(self.$field.checked_add(other.$field)?,)*))
            }

            #[inline]
            fn is_infinite(self) -> bool {
                $(self.$field.is_infinite())||*
            }

            #[inline]
            fn ties_with(self, other: Self, terms: usize) -> bool {
                $(self.$field.ties_with(other.$field, terms))&&*
            }
        }
    )*};
}
tuple_costs!((A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3));

/// The cost of one step: any [`Cost`], or [`Unit`] or [`ZeroOne`], which promise more.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be the cost of a step",
    note = "a cost is an integer, a plain `f32` or `f64`, a `Duration`, a tuple of costs, or a type that implements `Cost`"
)]
pub trait StepCost: Copy {
    /// The type in which steps add up.
    type Total: Cost;

    /// Whether every step costs one.
    #[doc(hidden)]
    const IS_UNIT: bool = false;

    /// What this step adds to a path.
    fn total(self) -> Self::Total;
}

#[diagnostic::do_not_recommend]
impl<C: Cost> StepCost for C {
    type Total = C;

    #[inline]
    fn total(self) -> C {
        self
    }
}

/// Every step costs one. Breadth-first search compiles only for spaces that say so.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Unit;

impl StepCost for Unit {
    type Total = u32;
    const IS_UNIT: bool = true;

    #[inline]
    fn total(self) -> u32 {
        1
    }
}

/// The step cost that BFS needs. It exists for its error message.
#[diagnostic::on_unimplemented(
    message = "BFS needs steps that all cost one, but these cost a `{Self}`",
    note = "use `dijkstra`, or else `Query::unweighted` or `type Cost = Unit`"
)]
pub trait UnitCost {}

impl UnitCost for Unit {}

/// The step cost that 0-1 BFS needs.
#[diagnostic::on_unimplemented(
    message = "0-1 BFS needs steps that cost a `ZeroOne`, but these cost a `{Self}`",
    note = "use `dijkstra`, or return `ZeroOne::Zero` or `ZeroOne::One` as each step's cost"
)]
pub trait ZeroOneCost {}

impl ZeroOneCost for ZeroOne {}

/// A step is free or costs one. 0-1 BFS compiles only for spaces that say so.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ZeroOne {
    /// The step is free.
    Zero,
    /// The step costs one.
    One,
}

impl StepCost for ZeroOne {
    type Total = u32;

    #[inline]
    fn total(self) -> u32 {
        self as u32
    }
}

/// The search met a cost with which "shortest" means nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum InvalidCost {
    /// A step costs less than zero.
    NegativeStep,
    /// A step's cost is NaN.
    NanStep,
    /// The heuristic returned NaN.
    NanEstimate,
    /// The query has a heuristic but no goal, so its estimates are costs to nowhere.
    NoGoal,
}

impl fmt::Display for InvalidCost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NegativeStep => "a step has a negative cost",
            Self::NanStep => "a step's cost is not a number",
            Self::NanEstimate => "the heuristic's estimate is not a number",
            Self::NoGoal => "the query has a heuristic but no goal; call `goal` on it",
        })
    }
}

impl error::Error for InvalidCost {}

/// What `step` adds to a path, or `None` for a step that is barred.
#[inline]
pub(crate) fn checked_step<C: StepCost>(step: C) -> Result<Option<C::Total>, InvalidCost> {
    match step.total() {
        step if step >= Cost::ZERO => Ok((!step.is_infinite()).then_some(step)),
        step if step < Cost::ZERO => Err(InvalidCost::NegativeStep),
        _ => Err(InvalidCost::NanStep),
    }
}

/// A heuristic's estimate as the loops use it: never negative, and `None` for a dead end.
#[inline]
pub(crate) fn checked_estimate<C: Cost>(estimate: Option<C>) -> Result<Option<C>, InvalidCost> {
    match estimate {
        None => Ok(None),
        Some(estimate) if estimate >= C::ZERO => Ok((!estimate.is_infinite()).then_some(estimate)),
        Some(estimate) if estimate < C::ZERO => Ok(Some(C::ZERO)),
        Some(_) => Err(InvalidCost::NanEstimate),
    }
}

/// Lowers `least` to `cost`, where `None` stands above every cost.
#[inline]
pub(crate) fn keep_least<C: Cost>(least: &mut Option<C>, cost: C) {
    if least.is_none_or(|least| cost < least) {
        *least = Some(cost);
    }
}
