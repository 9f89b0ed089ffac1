//! IDA* on stacks of 32 pancakes with the gap heuristic.

use benches::{Race, closures};
use criterion::Criterion;
use pathfinding::prelude as pf;
use search_core::{Children, Heuristic, Query, StateSpace, Unit};

use crate::Rng;

const N: usize = 32;
/// The last entry is the plate.
type Stack = [u8; N + 1];

fn flipped(stack: &Stack, count: usize) -> Stack {
    let mut next = *stack;
    next[..count].reverse();
    next
}
fn gap(a: u8, b: u8) -> u32 {
    u32::from(a.abs_diff(b) > 1)
}
fn gaps(stack: &Stack) -> u32 {
    stack.windows(2).map(|w| gap(w[0], w[1])).sum()
}

struct Pancakes;
impl StateSpace for Pancakes {
    type State = Stack;
    type Move = usize;
    type Cost = Unit;
    #[inline]
    fn successors(&self, stack: &Stack, mut emit: impl FnMut(usize, Stack, Unit)) {
        (2..N + 1).for_each(|count| emit(count, flipped(stack, count), Unit));
    }
}

struct Gaps;
impl Heuristic<Pancakes> for Gaps {
    fn estimate(&mut self, stack: &Stack) -> Option<u32> {
        Some(gaps(stack))
    }

    #[inline(always)]
    fn expand(&mut self, _: &Pancakes, s: &Stack, h: u32, to: &mut impl Children<Pancakes>) {
        for count in 2..N + 1 {
            let after = h + gap(s[0], s[count]) - gap(s[count - 1], s[count]);
            to.offer(Unit, after, || flipped(s, count));
        }
    }
}

/// Flips in place, and only once the new estimate is known to fit.
fn by_hand(s: &mut Stack, h: u32, left: u32, last: usize) -> bool {
    h == 0
        || (2..N + 1).any(|count| {
            let after = h + gap(s[0], s[count]) - gap(s[count - 1], s[count]);
            after < left && count != last && {
                s[..count].reverse();
                let found = by_hand(s, after, left - 1, count);
                s[..count].reverse();
                found
            }
        })
}

pub(crate) fn race(criterion: &mut Criterion) {
    let mut rng = Rng(20);
    let stacks: Vec<Stack> = (0..6)
        .map(|_| {
            let mut s = std::array::from_fn(|i| i as u8);
            (1..N).rev().for_each(|i| s.swap(i, rng.below(i + 1)));
            s
        })
        .collect();
    let all = |solve: &dyn Fn(Stack) -> Option<u32>| {
        stacks.iter().map(|&s| solve(s)).sum::<Option<u32>>()
    };
    let next = |&s: &Stack| (2..N + 1).map(move |count| flipped(&s, count));
    let closures = |s| Query::unweighted(s, next).goal(|s| s.is_sorted()).heuristic(gaps).idastar();
    let peer = |s| pf::idastar(&s, |s| next(s).map(|s| (s, 1)), gaps, |s| s.is_sorted());
    let mut race = Race::new(criterion, "programs/pancakes");
    race.ours("search-core", || closures(stacks[0]).run().unwrap().cost())
        .peer("pathfinding", || peer(stacks[0]).map(|found| found.1));
    closures::floor(&mut race, closures(stacks[0]), next);
    drop(race);

    let query = |s| Query::new(Pancakes, s).goal(|s| s.is_sorted()).guided_by(Gaps);
    Race::new(criterion, "programs/pancakes, pruned before they are built")
        .ours("search-core", || all(&|s| query(s).idastar().run().unwrap().cost()))
        .peer("by hand", || {
            all(&|mut s| {
                let h = gaps(&s);
                (h..).find(|&bound| by_hand(&mut s, h, bound, 0))
            })
        });
}
