//! What shards and processes report of a round.

use crate::{Cost, Halt, InvalidCost, Reason, cost::keep_least};

/// A halt travels as its place in this list.
const HALTS: [Halt; 10] = [
    Halt::GaveUp(Reason::Cancelled),
    Halt::GaveUp(Reason::Time),
    Halt::GaveUp(Reason::Memory),
    Halt::GaveUp(Reason::StateIds),
    Halt::GaveUp(Reason::Expansions),
    Halt::GaveUp(Reason::Cost),
    Halt::GaveUp(Reason::CostOverflow),
    Halt::Invalid(InvalidCost::NegativeStep),
    Halt::Invalid(InvalidCost::NanStep),
    Halt::Invalid(InvalidCost::NanEstimate),
];

/// A [`Report`] in types that any transport can send.
pub(super) type Figures<C> = ([u64; 5], [Option<C>; 3]);

/// The sum of some shards' reports. Every process sees the same total, so all decide alike.
#[derive(Clone, Copy)]
pub struct Report<C> {
    /// The f and the g of the best open state, once the last round's batches were absorbed. Unless
    /// a shard halted, every solution that is still to be found costs at least that f.
    pub(super) best: Option<(C, C)>,
    /// The number of open states at that time.
    pub(super) open: u64,
    /// The cost of the cheapest solution so far.
    pub(super) solution: Option<C>,
    pub(super) expanded: u64,
    pub(super) generated: u64,
    /// Whether some path was dropped because its cost overflowed.
    pub(super) overflowed: bool,
    pub(super) halt: Option<Halt>,
}

impl<C: Cost> Report<C> {
    pub(super) const EMPTY: Self = Self {
        best: None,
        open: 0,
        solution: None,
        expanded: 0,
        generated: 0,
        overflowed: false,
        halt: None,
    };

    pub(super) fn least_f(&self) -> Option<C> {
        self.best.map(|(f, _)| f)
    }

    pub(super) fn plus(mut self, other: Self) -> Self {
        if let Some((f, g)) = other.best
            && self.best.is_none_or(|(own_f, own_g)| f < own_f || f == own_f && g > own_g)
        {
            self.best = other.best;
        }
        other.solution.into_iter().for_each(|cost| keep_least(&mut self.solution, cost));
        Self {
            open: self.open + other.open,
            expanded: self.expanded + other.expanded,
            generated: self.generated + other.generated,
            overflowed: self.overflowed || other.overflowed,
            halt: self.halt.or(other.halt),
            ..self
        }
    }

    /// This round's report and the `next` one's, as one.
    pub(super) fn then(self, next: Self) -> Self {
        Self { best: next.best, open: next.open, ..self.plus(next) }
    }

    pub(super) fn figures(self) -> Figures<C> {
        let place = |halt| HALTS.iter().position(|&known| known == halt).unwrap_or(0) as u64;
        let (halt, (f, g)) = (self.halt.map_or(u64::MAX, place), self.best.unzip());
        let counts = [self.open, self.expanded, self.generated, self.overflowed.into(), halt];
        (counts, [f, g, self.solution])
    }

    pub(super) fn from_figures((counts, [f, g, solution]): Figures<C>) -> Self {
        let [open, expanded, generated, overflowed, halt] = counts;
        let (overflowed, halt) = (overflowed != 0, HALTS.get(halt as usize).copied());
        Self { best: f.zip(g), open, solution, expanded, generated, overflowed, halt }
    }
}
