//! A game's pathing: A* queries on a 256x256 weighted grid.

use std::{hint::black_box, rc::Rc};

use benches::Race;
use criterion::Criterion;
use pathfinding::prelude as pf;
use search_core::{Query, Searcher, StateSpace};

use crate::Rng;

const W: u32 = 256;
/// The cost of entering each cell; 0 is a wall, as the whole border is.
struct Map(Rc<[u8]>);

impl Map {
    #[inline]
    fn next(&self, at: u32) -> impl Iterator<Item = (u32, u32)> {
        [at - 1, at + 1, at - W, at + W]
            .into_iter()
            .map(|to| (to, self.0[to as usize].into()))
            .filter(|s| s.1 != 0)
    }
}

impl StateSpace for Map {
    type State = u32;
    type Move = ();
    type Cost = u32;
    #[inline]
    fn successors(&self, &at: &u32, mut emit: impl FnMut((), u32, u32)) {
        self.next(at).for_each(|(to, cost)| emit((), to, cost));
    }
}

fn manhattan(a: u32, b: u32) -> u32 {
    (a % W).abs_diff(b % W) + (a / W).abs_diff(b / W)
}

/// Flat arrays with a stamp for each query, and a ring of buckets.
struct ByHand {
    nodes: Vec<(u32, u16, u16)>,
    buckets: [Vec<u32>; 16],
    stamp: u16,
}

impl ByHand {
    fn find(&mut self, map: &Map, from: u32, to: u32) -> Option<(Vec<u32>, u32)> {
        self.stamp = self.stamp.wrapping_add(1);
        if self.stamp == 0 {
            self.nodes.fill((0, 0, 0));
            self.stamp = 1;
        }
        self.buckets.iter_mut().for_each(Vec::clear);
        let (mut f, mut waiting) = (manhattan(from, to), 1);
        self.nodes[from as usize] = (0, from as u16, self.stamp);
        self.buckets[f as usize % 16].push(from);
        while waiting > 0 {
            let Some(at) = self.buckets[f as usize % 16].pop() else {
                f += 1;
                continue;
            };
            waiting -= 1;
            let g = self.nodes[at as usize].0;
            if g + manhattan(at, to) != f {
                continue;
            }
            if at == to {
                let mut path: Vec<_> = std::iter::successors(Some(to), |&c| {
                    (c != from).then(|| self.nodes[c as usize].1.into())
                })
                .collect();
                path.reverse();
                return Some((path, g));
            }
            for (next, cost) in map.next(at) {
                let node = &mut self.nodes[next as usize];
                if node.2 != self.stamp || g + cost < node.0 {
                    *node = (g + cost, at as u16, self.stamp);
                    self.buckets[(g + cost + manhattan(next, to)) as usize % 16].push(next);
                    waiting += 1;
                }
            }
        }
        None
    }
}

fn total(pairs: &[(u32, u32)], mut find: impl FnMut(u32, u32) -> Option<u32>) -> u32 {
    pairs.iter().filter_map(|&(from, to)| find(from, to)).sum()
}

pub(crate) fn race(criterion: &mut Criterion) {
    let mut rng = Rng(256);
    let patches: Vec<u8> = (0..32 * 32).map(|_| [1, 1, 1, 2, 3, 5, 9][rng.below(7)]).collect();
    let inside = |n| (1..W - 1).contains(&n);
    let map = Map((0..W * W)
        .map(|i| {
            if inside(i % W) && inside(i / W) && rng.below(100) >= 15 {
                patches[(i / W / 8 * 32 + i % W / 8) as usize]
            } else {
                0
            }
        })
        .collect());
    let open: Vec<u32> = (0..W * W).filter(|&i| map.0[i as usize] != 0).collect();
    let pairs: Vec<_> =
        (0..100).map(|_| (open[rng.below(open.len())], open[rng.below(open.len())])).collect();
    let near: Vec<_> = (0..20_000)
        .map(|_| open[rng.below(open.len() - 2000)])
        .map(|from| (from, from + 3 * W))
        .filter(|&(from, to)| {
            (0..4).all(|i| map.0[(from + i * W) as usize] == 1) && map.0[to as usize] != 0
        })
        .collect();
    let query = |from, to| {
        Query::new(&map, from).goal(move |&at| at == to).heuristic(move |&at| manhattan(at, to))
    };
    let mut dense = Searcher::dense((W * W) as usize, |&at: &u32| at as usize);
    let mut by_hand =
        ByHand { nodes: vec![(0, 0, 0); (W * W) as usize], buckets: Default::default(), stamp: 0 };
    for (work, pairs) in [("long", pairs), ("three-step", near)] {
        let closures = |from, to| {
            let query = Query::weighted(from, |&at| map.next(at)).goal(move |&at| at == to);
            query.heuristic(move |&at| manhattan(at, to)).astar()
        };
        let peer = |from, to| {
            pf::astar(&from, |&at| map.next(at), |&at| manhattan(at, to), |&at| at == to)
        };
        let mut race = Race::new(criterion, format!("programs/game, {work} queries"));
        race.ours("search-core", || {
            total(&pairs, |from, to| closures(from, to).run().unwrap().cost())
        })
        .peer("pathfinding", || total(&pairs, |from, to| peer(from, to).map(|found| found.1)));
        let mut expanded = Vec::new();
        for &(from, to) in pairs.iter().filter(|_| race.has_run()) {
            closures(from, to).run_observed(&mut |&at: &u32, _| expanded.push(at)).unwrap();
        }
        race.floor(|| {
            expanded.iter().flat_map(|&at| map.next(at)).for_each(|next| _ = black_box(next));
        });
        drop(race);
        Race::new(criterion, format!("programs/game, {work} queries, dense"))
            .ours("search-core", || {
                total(&pairs, |from, to| {
                    query(from, to).using(&mut dense).astar().run().unwrap().cost()
                })
            })
            .peer("by hand", || {
                total(&pairs, |from, to| by_hand.find(&map, from, to).map(|found| found.1))
            });
    }
}
