//! Searches from closures, as a user of `pathfinding` writes them, on hashed states.

use benches::{Race, scramble};
use search_core::Query;

type Cell = (i32, i32);

/// The neighbours of a cell in a square grid, each of which costs 1 to `dearest` to enter.
fn neighbours(
    side: i32,
    dearest: u64,
    &(x, y): &Cell,
) -> impl Iterator<Item = (Cell, u32)> + use<> {
    [(x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)]
        .into_iter()
        .filter(move |(x, y)| (0..side).contains(x) && (0..side).contains(y))
        .map(move |(x, y)| ((x, y), ((scramble((x * side + y) as u64) * dearest) >> 32) as u32 + 1))
}

fn main() {
    let mut criterion = benches::criterion();
    for side in [10, 100, 1000] {
        let next = |cell: &Cell| neighbours(side, 9, cell);
        let is_goal = |&cell: &Cell| cell == (side - 1, side - 1);
        Race::new(&mut criterion, format!("closures/dijkstra, {} states", side * side))
            .ours("search-core", || {
                Query::weighted((0, 0), next).goal(is_goal).dijkstra().run().unwrap().cost()
            })
            .peer("pathfinding", || {
                pathfinding::prelude::dijkstra(&(0, 0), next, is_goal).map(|(_, cost)| cost)
            });
    }
}
