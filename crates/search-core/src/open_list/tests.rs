//! The open list against a model: a map from each key to its ids.

use std::{
    collections::BTreeMap,
    sync::{Arc, atomic::AtomicBool},
};

use proptest::{prelude::*, test_runner::RngSeed};

use super::OpenList;
use crate::{Cost, Limits, Meter, Reason, store::Id};

/// Some pushes and then some pops. Keys are spread over `2^bits` numbers, from the last pop's key
/// less `fall`.
#[derive(Clone, Debug)]
struct Phase {
    pushes: Vec<u64>,
    pops: usize,
    bits: u32,
    fall: u64,
    memory: usize,
}

fn phases() -> impl Strategy<Value = Vec<Phase>> {
    let bits = prop_oneof![0..5_u32, 0..24_u32, 0..=64_u32];
    let fall = prop_oneof![Just(0), 0..50_u64, any::<u64>()];
    let parts =
        (prop::collection::vec(any::<u64>(), 0..300), 0..300_usize, bits, fall, 0..40_000_usize);
    let phase = parts.prop_map(|(pushes, pops, bits, fall, memory)| Phase {
        pushes,
        pops,
        bits,
        fall,
        memory,
    });
    prop::collection::vec(phase, 1..12)
}

fn check<C: Cost>(phases: &[Phase], has_ties: bool, cost: impl Fn(u64) -> C) {
    let (mut open, mut meter) = (OpenList::<C>::new(), Meter::default());
    let (mut numbers, mut model, mut last) = (Vec::new(), BTreeMap::<u64, Vec<Id>>::new(), 0_u64);
    if has_ties {
        open.break_ties_below(cost(100));
    }
    for phase in phases {
        for &random in &phase.pushes {
            let offset = random.unbounded_shr(64 - phase.bits);
            let (number, id) =
                (last.saturating_sub(phase.fall).saturating_add(offset), numbers.len() as Id);
            open.reserve(1, &mut meter).unwrap();
            open.push(cost(number), cost(if has_ties { random % 200 } else { 0 }), id);
            numbers.push(number);
            model.entry(number).or_default().push(id);
        }
        for _ in 0..phase.pops {
            if open.needs_tuning() {
                meter.set_limits(&Limits::default().max_memory(phase.memory));
                let attempt = open.tune(&mut meter);
                meter.set_limits(&Limits::default());
                attempt.or_else(|_| open.tune(&mut meter)).unwrap();
            }
            assert_eq!(open.len(), model.values().map(Vec::len).sum::<usize>());
            let (peeked, popped) = (open.peek(), open.pop());
            assert!(
                peeked == popped
                    && popped.map(|(key, _)| key) == model.keys().next().map(|&n| cost(n))
            );
            let Some((key, id)) = popped else { break };
            last = numbers[id as usize];
            assert!(key == cost(last));
            let ids = model.get_mut(&last).unwrap();
            ids.swap_remove(ids.iter().position(|&other| other == id).unwrap());
            if ids.is_empty() {
                model.remove(&last);
            }
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn each_entry_comes_out_once_and_least_first(phases in phases(), has_ties: bool) {
        check(&phases, has_ties, |n| n);
        check(&phases, has_ties, |n| n as f64 / 7.0);
        check(&phases, has_ties, |n| u128::from(n) << 50);
        check(&phases, has_ties, |n| (n >> 8, n as u8));
    }
}

/// Pushes `(key, h)` pairs, tunes, and lists the ids as they come out.
fn popped(
    entries: impl Iterator<Item = (u32, u32)>,
    mut tune: impl FnMut(&mut OpenList<u32>),
) -> Vec<Id> {
    let mut open = OpenList::new();
    open.break_ties_below(9);
    for ((key, h), id) in entries.zip(0..) {
        open.reserve(1, &mut Meter::default()).unwrap();
        open.push(key, h, id);
    }
    tune(&mut open);
    std::iter::from_fn(|| open.pop()).map(|(_, id)| id).collect()
}

#[test]
fn ties_go_to_the_lower_h_and_then_to_the_newest() {
    let entries = [(5, 2), (5, 1), (4, 9), (5, 2), (5, 1)].into_iter();
    assert_eq!(popped(entries.clone(), |_| ()), [2, 4, 1, 3, 0]);
    assert_eq!(popped(entries, |open| open.tune(&mut Meter::default()).unwrap()), [2, 4, 1, 3, 0]);
}

#[test]
fn tuning_stops_at_a_limit_and_resumes() {
    let entries = (0..100_000).map(|n| (n * 7919 % 5003, 0));
    let (mut meter, mut stops) =
        (Limits::default().cancel_on(Arc::new(AtomicBool::new(true))).meter(), 0);
    let resumed = popped(entries.clone(), |open| {
        while open.tune(&mut meter) == Err(Reason::Cancelled) {
            stops += 1;
        }
    });
    assert!(stops >= 10, "{stops}");
    assert_eq!(resumed, popped(entries, |open| open.tune(&mut Meter::default()).unwrap()));
}
