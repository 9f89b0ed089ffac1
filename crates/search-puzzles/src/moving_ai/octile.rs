//! Points, straight and diagonal runs between them, and their lengths as whole numbers.

use std::{f64::consts::SQRT_2, fmt};

use crate::Direction;

/// The eight ways, straight ones first. Diagonal `4 + i` lies between ways `i` and `(i + 1) % 4`.
pub(super) const WAYS: [(Direction, i32, i32); 8] = [
    (Direction::Up, 0, -1),
    (Direction::Right, 1, 0),
    (Direction::Down, 0, 1),
    (Direction::Left, -1, 0),
    (Direction::UpRight, 1, -1),
    (Direction::DownRight, 1, 1),
    (Direction::DownLeft, -1, 1),
    (Direction::UpLeft, -1, -1),
];
pub(super) const STRAIGHT_WAYS: usize = 4;

/// The straight ways on either side of diagonal way `way`.
pub(super) fn flanks(way: usize) -> [usize; 2] {
    [way % STRAIGHT_WAYS, (way + 1) % STRAIGHT_WAYS]
}

/// A cell, counted from the top left corner at (0, 0).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Point {
    /// The column.
    pub x: u16,
    /// The row.
    pub y: u16,
}

impl Point {
    /// The cell in column `x` of row `y`.
    pub fn new(x: u16, y: u16) -> Self {
        Self { x, y }
    }

    /// The moves of a shortest way to `other` where nothing blocks.
    #[inline(always)]
    pub(super) fn span_to(self, other: Self) -> Span {
        let (across, down) = (self.x.abs_diff(other.x), self.y.abs_diff(other.y));
        Span { straight: across.abs_diff(down), diagonal: across.min(down) }
    }

    /// That way, with its diagonal part first: none, one or two runs, each a way and its moves.
    pub(super) fn runs_to(self, other: Self) -> impl Iterator<Item = (usize, u16)> {
        let (x, y) =
            (i32::from(other.x) - i32::from(self.x), i32::from(other.y) - i32::from(self.y));
        let Span { straight, diagonal } = self.span_to(other);
        let rest = if x.abs() > y.abs() { (x.signum(), 0) } else { (0, y.signum()) };
        let runs = [((x.signum(), y.signum()), diagonal), (rest, straight)];
        runs.into_iter().filter(|&(_, moves)| moves > 0).filter_map(|(step, moves)| {
            Some((WAYS.iter().position(|&(_, x, y)| (x, y) == step)?, moves))
        })
    }
}

/// So many moves of each kind.
#[derive(Clone, Copy)]
pub(super) struct Span {
    straight: u16,
    diagonal: u16,
}

/// Some moves in one direction. It displays as, for instance, `down-right 3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Leg {
    /// Where they go.
    pub direction: Direction,
    /// How many they are.
    pub moves: u16,
}

impl fmt::Display for Leg {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.direction, self.moves)
    }
}

/// The legs through `points`, and their length.
pub(super) fn route(points: impl Iterator<Item = Point>) -> (Vec<Leg>, f64) {
    let (mut legs, mut totals, mut last) = (Vec::<Leg>::new(), [0_u32; 2], None);
    for point in points {
        for (way, moves) in last.replace(point).unwrap_or(point).runs_to(point) {
            let direction = WAYS[way].0;
            totals[way / STRAIGHT_WAYS] += u32::from(moves);
            match legs.last_mut() {
                Some(leg) if leg.direction == direction => leg.moves += moves,
                _ => legs.push(Leg { direction, moves }),
            }
        }
    }
    (legs, f64::from(totals[0]) + f64::from(totals[1]) * SQRT_2)
}

/// Whole-number costs, whose ratio is a convergent of √2.
///
/// No fraction with a smaller denominator lies between the two. So these costs rank any two ways
/// as their true lengths do, as long as each has fewer than `straight` diagonal moves.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    straight: u64,
    diagonal: u64,
}

impl Scale {
    /// Small enough for the engine's bucket queue.
    pub(super) const COARSE: Self = Self { straight: 5741, diagonal: 8119 };
    /// Exact on every map, since none has this many cells.
    pub(super) const FINE: Self = Self { straight: 93_222_358, diagonal: 131_836_323 };

    /// Whether a way of `length` that is cheapest by this scale is sure to be shortest.
    pub(super) fn settles(self, length: f64) -> bool {
        length < (self.diagonal - 1) as f64
    }

    #[inline(always)]
    pub(super) fn step(self, way: usize) -> u64 {
        if way < STRAIGHT_WAYS { self.straight } else { self.diagonal }
    }

    #[inline(always)]
    pub(super) fn cost(self, span: Span) -> u64 {
        u64::from(span.straight) * self.straight + u64::from(span.diagonal) * self.diagonal
    }

    /// No way of this `cost` is shorter than the result.
    pub(super) fn least_length(self, cost: u64) -> f64 {
        cost as f64 / (self.straight as f64).max(self.diagonal as f64 / SQRT_2)
    }
}
