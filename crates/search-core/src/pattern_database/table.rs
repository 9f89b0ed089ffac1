//! Packed entries, and the backward search that fills them.

use std::sync::Arc;

use crate::{Halt, Meter, PathCost, Query, StateSpace, Verdict, solver::StrategyCost};

const WORD: usize = u32::BITS as usize;

/// An entry of `BITS` bits for each numbered state.
#[derive(Clone, Debug)]
pub(super) struct Table<const BITS: usize> {
    /// With the meter that pays for them.
    words: Arc<(Vec<u32>, Meter)>,
}

impl<const BITS: usize> Table<BITS> {
    /// Stores `entry(distance)` for each state that `backward` reaches, and zero for the others.
    pub(super) fn build<A: StateSpace<Cost: StrategyCost>>(
        backward: Query<A>,
        count: usize,
        index: impl Fn(&A::State) -> usize + Copy,
        entry: impl Fn(PathCost<A>) -> u32,
    ) -> Result<Self, Halt> {
        const { assert!(BITS.is_power_of_two() && BITS < WORD, "an entry has 1, 2, 4, 8 or 16 bits") };
        let (mut words, mut meter) = (Vec::new(), backward.limits.meter());
        let length = count.div_ceil(WORD / BITS);
        meter.set_capacity(&mut words, length)?;
        words.resize(length, 0);
        let mut record = |state: &A::State, distance| {
            // Skipping a zero spares a cache miss.
            if let entry @ 1.. = entry(distance) {
                let (word, shift) = Self::place(index(state));
                words[word] |= entry << shift;
            }
        };
        let query = backward.dense(count, index).keep_path(false);
        match A::Cost::visit_all(query, &mut record)?.verdict {
            Verdict::GaveUp(gave_up) => Err(gave_up.reason.into()),
            Verdict::Found(_) | Verdict::NoPath => Ok(Self { words: Arc::new((words, meter)) }),
        }
    }

    #[inline(always)]
    pub(super) fn get(&self, index: usize) -> u32 {
        let (word, shift) = Self::place(index);
        self.words.0[word] >> shift & ((1 << BITS) - 1)
    }

    #[inline(always)]
    fn place(index: usize) -> (usize, usize) {
        (index / (WORD / BITS), index % (WORD / BITS) * BITS)
    }
}
