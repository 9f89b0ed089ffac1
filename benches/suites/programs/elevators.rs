//! Advent of Code 2016 day 11, seven pairs. Pairs are interchangeable, so states are sorted.

use benches::closures;
use criterion::Criterion;

const N: usize = 7;
/// The lift's floor, and each pair's (generator, chip) floors.
type State = (u8, [[u8; 2]; N]);

fn next(&(lift, items): &State) -> Vec<State> {
    let mut out = Vec::new();
    let here = |i: &usize| items[i / 2][i % 2] == lift;
    for to in [lift.wrapping_sub(1), lift + 1].into_iter().filter(|&f| f < 4) {
        for i in (0..2 * N).filter(here) {
            for j in (i..2 * N).filter(here) {
                let mut moved = items;
                (moved[i / 2][i % 2], moved[j / 2][j % 2]) = (to, to);
                let generators = moved.iter().fold(0, |set, p| set | 1 << p[0]);
                if moved.iter().all(|p| p[0] == p[1] || generators >> p[1] & 1 == 0) {
                    out.push((to, moved));
                }
            }
        }
    }
    out
}

fn canonical((lift, mut items): State) -> State {
    items.sort_unstable();
    (lift, items)
}

pub(crate) fn race(criterion: &mut Criterion) {
    let start = canonical((0, [[0, 0], [0, 0], [0, 0], [1, 2], [1, 2], [1, 2], [1, 2]]));
    let end = (3, [[3, 3]; N]);
    let folded = |s: &State| next(s).into_iter().map(canonical);
    closures::bfs(criterion, "programs/elevators, BFS", start, folded, |s| *s == end);
    closures::bidirectional(criterion, "programs/elevators, from both ends", [start, end], folded);
}
