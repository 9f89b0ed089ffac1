//! Advent of Code 2021 day 23. The example's answers are 12521 and 44169.

use benches::closures;
use criterion::Criterion;

/// Eleven hallway cells, then four rooms of four, top first. 0 is empty, 1 to 4 are A to D.
type Burrow = [u8; 27];
const ENERGY: [u32; 5] = [0, 1, 10, 100, 1000];

fn parse(rooms: [&str; 4]) -> Burrow {
    let mut burrow = [0; 27];
    for (r, room) in rooms.iter().enumerate() {
        for d in 0..4 {
            burrow[11 + r * 4 + d] = room.as_bytes().get(d).map_or(r as u8 + 1, |c| c - b'@');
        }
    }
    burrow
}

#[inline]
fn moves(b: &Burrow, mut emit: impl FnMut(Burrow, u32)) {
    let room = |r: usize| &b[11 + r * 4..15 + r * 4];
    let clean = |r: usize| room(r).iter().all(|&c| c == 0 || c == r as u8 + 1);
    let clear =
        |from: usize, to: usize| (from.min(to)..=from.max(to)).all(|x| x == from || b[x] == 0);
    let swapped = |i, j| {
        let mut next = *b;
        next.swap(i, j);
        next
    };
    for x in (0..11).filter(|&x| b[x] != 0) {
        let r = b[x] as usize - 1;
        if clean(r) && clear(x, 2 + 2 * r) {
            let d = room(r).iter().rposition(|&c| c == 0).unwrap();
            return emit(
                swapped(x, 11 + r * 4 + d),
                (x.abs_diff(2 + 2 * r) + d + 1) as u32 * ENERGY[r + 1],
            );
        }
    }
    for r in (0..4).filter(|&r| !clean(r)) {
        let d = room(r).iter().position(|&c| c != 0).unwrap();
        for x in [0, 1, 3, 5, 7, 9, 10].into_iter().filter(|&x| clear(2 + 2 * r, x)) {
            emit(
                swapped(x, 11 + r * 4 + d),
                (x.abs_diff(2 + 2 * r) + d + 1) as u32 * ENERGY[room(r)[d] as usize],
            );
        }
    }
}

fn estimate(b: &Burrow) -> u32 {
    let mut sum = 0;
    for x in (0..11).filter(|&x| b[x] != 0) {
        sum += x.abs_diff(2 * b[x] as usize) as u32 * ENERGY[b[x] as usize];
    }
    for r in 0..4 {
        let Some(last) = (0..4).rposition(|d| b[11 + r * 4 + d] != r as u8 + 1) else { continue };
        for d in 0..=last {
            let c = b[11 + r * 4 + d] as usize;
            sum += (d as u32 + 1) * ENERGY[r + 1]
                + (d + 1 + (2 * c).abs_diff(2 + 2 * r).max(2)) as u32 * ENERGY[c];
        }
    }
    sum
}

fn listed(b: &Burrow) -> Vec<(Burrow, u32)> {
    let mut out = Vec::with_capacity(28);
    moves(b, |next, cost| out.push((next, cost)));
    out
}

pub(crate) fn race(criterion: &mut Criterion) {
    let end = parse([""; 4]);
    let done = |b: &Burrow| *b == end;
    for (part, rooms) in [(1, ["BA", "CD", "BC", "DA"]), (2, ["BDDA", "CCBD", "BBAC", "DACA"])] {
        let (start, work) = (parse(rooms), format!("programs/amphipods {part}"));
        closures::dijkstra(criterion, &format!("{work}, Dijkstra"), start, listed, done);
        closures::astar(criterion, &format!("{work}, A*"), start, listed, estimate, done);
    }
}
