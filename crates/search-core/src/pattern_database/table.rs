//! Packed entries, and the backward search that fills them.

use std::sync::Arc;

use super::scan;
use crate::{
    Halt, Limits, Meter, PathCost, Query, Reason, StateSpace, Unit, Verdict, solver::StrategyCost,
};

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
        let (mut words, meter) = Self::zeros(count, &backward.limits)?;
        let mut record = |state: &_, distance| Self::set(&mut words, index(state), entry(distance));
        let query = backward.dense(count, index).keep_path(false);
        match A::Cost::visit_all(query, &mut record)?.verdict {
            Verdict::GaveUp(gave_up) => Err(gave_up.reason.into()),
            Verdict::Found(_) | Verdict::NoPath => Ok(Self { words: Arc::new((words, meter)) }),
        }
    }

    /// The same by a [`scan`] of the numbers below `states`.
    pub(super) fn scan<A: StateSpace<State = u32, Cost = Unit>>(
        backward: Query<A>,
        states: usize,
        count: usize,
        index: impl Fn(&u32) -> usize,
        entry: impl Fn(u32) -> u32,
    ) -> Result<Self, Reason> {
        let (mut words, meter) = Self::zeros(count, &backward.limits)?;
        let record = |state: &_, distance| Self::set(&mut words, index(state), entry(distance));
        scan::visit_all(backward, states, record)?;
        Ok(Self { words: Arc::new((words, meter)) })
    }

    fn zeros(count: usize, limits: &Limits) -> Result<(Vec<u32>, Meter), Reason> {
        const { assert!(BITS.is_power_of_two() && BITS < WORD, "an entry has 1, 2, 4, 8 or 16 bits") };
        let (mut words, mut meter) = (Vec::new(), limits.meter());
        let length = count.div_ceil(WORD / BITS);
        meter.set_capacity(&mut words, length)?;
        words.resize(length, 0);
        Ok((words, meter))
    }

    #[inline(always)]
    fn set(words: &mut [u32], index: usize, entry: u32) {
        // Skipping a zero spares a cache miss.
        if entry > 0 {
            let (word, shift) = Self::place(index);
            words[word] |= entry << shift;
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
