//! A cost with its type erased.

use std::{cmp::Ordering, fmt, time::Duration};

use crate::Cost;

/// The value of a cost of any numeric type. A real prints with six decimals.
#[derive(Clone, Copy, Debug)]
pub enum Number {
    /// A count, such as of moves.
    Integer(u64),
    /// A length, or a time in seconds.
    Real(f64),
}

impl From<Number> for f64 {
    fn from(number: Number) -> Self {
        match number {
            Number::Integer(integer) => integer as Self,
            Number::Real(real) => real,
        }
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        self.partial_cmp(other) == Some(Ordering::Equal)
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Integer(a), Self::Integer(b)) => a.partial_cmp(b),
            _ => f64::from(*self).partial_cmp(&f64::from(*other)),
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(integer) => integer.fmt(f),
            Self::Real(real) => write!(f, "{real:.6}"),
        }
    }
}

/// A cost that can be reported as a [`Number`].
pub trait Numeric: Copy + PartialOrd {
    /// Its value.
    fn to_number(self) -> Number;

    /// The inverse of [`to_number`](Self::to_number).
    fn from_number(number: Number) -> Self;
}

impl Numeric for Number {
    fn to_number(self) -> Number {
        self
    }

    fn from_number(number: Number) -> Self {
        number
    }
}

macro_rules! numeric {
    ($variant:ident as $wide:ty: $($cost:ty)*) => {$(
        impl Numeric for $cost {
            fn to_number(self) -> Number {
                Number::$variant(self as $wide)
            }

            fn from_number(number: Number) -> Self {
                match number {
                    Number::Integer(integer) => integer as Self,
                    Number::Real(real) => real as Self,
                }
            }
        }
    )*};
}
numeric!(Integer as u64: u8 u16 u32 u64 usize i8 i16 i32 i64 isize);
numeric!(Real as f64: f32 f64);

impl Numeric for Duration {
    fn to_number(self) -> Number {
        Number::Real(self.as_secs_f64())
    }

    fn from_number(number: Number) -> Self {
        Self::try_from_secs_f64(number.into()).unwrap_or(Cost::ZERO)
    }
}
