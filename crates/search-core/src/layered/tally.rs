//! What shards and processes report of a round.

use crate::Reason;

/// What can stop one shard while the others could go on.
const HALTS: [Reason; 4] = [Reason::Cancelled, Reason::Time, Reason::StateIds, Reason::Memory];

/// The sum of some shards' reports. Every process sees the same total, so all take the same turn.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    /// States that waited for expansion as the round began. With none, the layer is over.
    pub(super) waiting: u64,
    /// States in the layer that is being generated, so far.
    pub(super) fresh: u64,
    pub(super) expanded: u64,
    pub(super) generated: u64,
    pub(super) found: bool,
    pub(super) halt: Option<Reason>,
}

impl Tally {
    pub(super) const FIGURES: usize = 6;

    #[inline]
    pub(super) fn plus(self, other: Self) -> Self {
        Self {
            waiting: self.waiting + other.waiting,
            fresh: self.fresh + other.fresh,
            expanded: self.expanded + other.expanded,
            generated: self.generated + other.generated,
            found: self.found || other.found,
            halt: self.halt.or(other.halt),
        }
    }

    /// This round's report and the `next` one's, as one.
    pub(super) fn then(self, next: Self) -> Self {
        Self { waiting: next.waiting, fresh: next.fresh, ..self.plus(next) }
    }

    pub(super) fn figures(self) -> [u64; Self::FIGURES] {
        let position = |halt| HALTS.iter().position(|&known| known == halt).unwrap_or(0) as u64;
        let halt = self.halt.map_or(u64::MAX, position);
        [self.waiting, self.fresh, self.expanded, self.generated, self.found.into(), halt]
    }

    pub(super) fn from_figures(figures: [u64; Self::FIGURES]) -> Self {
        let [waiting, fresh, expanded, generated, found, halt] = figures;
        let halt = HALTS.get(halt as usize).copied();
        Self { waiting, fresh, expanded, generated, found: found != 0, halt }
    }
}
