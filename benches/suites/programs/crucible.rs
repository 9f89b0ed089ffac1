//! Advent of Code 2023 day 17 on a random 141x141 map. A state is a cell and the axis last moved on.

use benches::{Race, closures};
use criterion::Criterion;
use search_core::{Query, StateSpace};

use crate::Rng;

const W: usize = 141;
struct City {
    loss: Vec<u8>,
    least: usize,
    most: usize,
}

impl StateSpace for City {
    type State = u32;
    type Move = ();
    type Cost = u32;
    #[inline]
    fn successors(&self, &s: &u32, mut emit: impl FnMut((), u32, u32)) {
        let (cell, axis) = (s as usize / 2, s & 1);
        let (at, stride) = if axis == 0 { (cell % W, 1) } else { (cell / W, W as isize) };
        for (room, stride) in [(W - 1 - at, stride), (at, -stride)] {
            let (mut to, mut cost) = (cell, 0);
            for run in 1..room.min(self.most) + 1 {
                to = to.wrapping_add_signed(stride);
                cost += u32::from(self.loss[to]);
                if run >= self.least {
                    emit((), to as u32 * 2 + (axis ^ 1), cost);
                }
            }
        }
    }
}

fn done(&s: &u32) -> bool {
    s as usize / 2 == W * W - 1
}

/// Dial's algorithm on a flat array.
fn by_hand(city: &City) -> u32 {
    let mut best = vec![u16::MAX; W * W * 2];
    let mut buckets: Vec<Vec<u32>> = (0..128).map(|_| Vec::with_capacity(512)).collect();
    (best[0], best[1]) = (0, 0);
    buckets[0].extend([0, 1]);
    for cost in 0.. {
        while let Some(s) = buckets[cost % 128].pop() {
            if best[s as usize] as usize != cost {
                continue;
            }
            if done(&s) {
                return cost as u32;
            }
            city.successors(&s, |(), to, step| {
                let total = cost + step as usize;
                if (total as u16) < best[to as usize] {
                    best[to as usize] = total as u16;
                    buckets[total % 128].push(to);
                }
            });
        }
    }
    unreachable!()
}

pub(crate) fn race(criterion: &mut Criterion) {
    let mut rng = Rng(17);
    let loss: Vec<u8> = (0..W * W).map(|_| 1 + rng.below(9) as u8).collect();
    for (part, least, most) in [(1, 1, 3), (2, 4, 10)] {
        let city = City { loss: loss.clone(), least, most };
        let listed = |s: &u32| {
            let mut out = Vec::with_capacity(14);
            city.successors(s, |(), to, c| out.push((to, c)));
            out
        };
        let query = || Query::from_starts(&city, [0, 1]).goal(done);
        // pathfinding has one start, so a made-up state leads to both.
        let rooted = |&s: &u32| if s == u32::MAX { vec![(0, 0), (1, 0)] } else { listed(&s) };
        closures::dijkstra(criterion, &format!("programs/crucible {part}"), u32::MAX, rooted, done);
        let dense = || query().dense(W * W * 2, |&s| s as usize).keep_path(false).dijkstra();
        Race::new(criterion, format!("programs/crucible {part}, dense"))
            .ours("search-core", || dense().run().unwrap().cost())
            .peer("by hand", || Some(by_hand(&city)));
    }
}
