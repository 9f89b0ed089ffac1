//! Searches from closures, as a user of `pathfinding` writes them, on hashed states.

use benches::{Race, closures, scramble};
use criterion::Criterion;
use ordered_float::OrderedFloat;
use pathfinding::prelude::dijkstra;
use search_core::Query;

type Cell = (i32, i32);

/// A square of cells, each with its own cost to enter, to be crossed from corner to corner.
struct Terrain {
    side: i32,
    costs: Vec<u32>,
}

impl Terrain {
    fn new(side: i32, dearest: u64) -> Self {
        let cost = |cell| (scramble(cell as u64) % dearest) as u32 + 1;
        Self { side, costs: (0..side * side).map(cost).collect() }
    }

    fn neighbours(&self, &(x, y): &Cell) -> impl Iterator<Item = (Cell, u32)> + use<'_> {
        [(x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)]
            .into_iter()
            .filter(|(x, y)| (0..self.side).contains(x) && (0..self.side).contains(y))
            .map(|(x, y)| ((x, y), self.costs[(x * self.side + y) as usize]))
    }

    fn steps_left(&self, &(x, y): &Cell) -> u32 {
        (2 * (self.side - 1) - x - y) as u32
    }
}

fn grids(criterion: &mut Criterion, side: i32) {
    let size = format!("{} cells", side * side);
    let is_goal = |&cell: &Cell| cell == (side - 1, side - 1);
    for dearest in [9, 1000, 1_000_000] {
        let terrain = Terrain::new(side, dearest);
        let work = format!("{size}, steps 1 to {dearest}");
        let next = |cell: &Cell| terrain.neighbours(cell);
        let estimate = |cell: &Cell| terrain.steps_left(cell);
        closures::dijkstra(criterion, &format!("closures/dijkstra, {work}"), (0, 0), next, is_goal);
        closures::astar(
            criterion,
            &format!("closures/astar, {work}"),
            (0, 0),
            next,
            estimate,
            is_goal,
        );
    }

    let terrain = Terrain::new(side, 1 << 20);
    closures::bfs(
        criterion,
        &format!("closures/bfs, {size}"),
        (0, 0),
        |at| terrain.neighbours(at).map(|(to, _)| to),
        is_goal,
    );

    let next =
        |at: &Cell| terrain.neighbours(at).map(|(to, cost)| (to, 1.0 + f64::from(cost) / 1e5));
    Race::new(criterion, format!("closures/dijkstra, {size}, float steps"))
        .ours("search-core", || {
            Query::weighted((0, 0), next).goal(is_goal).dijkstra().run().unwrap().cost()
        })
        .peer("pathfinding", || {
            let next = |at: &Cell| next(at).map(|(to, cost)| (to, OrderedFloat(cost)));
            dijkstra(&(0, 0), next, is_goal).map(|(_, cost)| cost.0)
        });
}

/// Graphs with no locality: each node has five edges to anywhere.
fn random_graphs(criterion: &mut Criterion, nodes: u64) {
    for dearest in [9, 1000] {
        let next = |&node: &u64| {
            [1, 2, 3, 4, 5].map(|edge| {
                let bits = scramble(node * 5 + edge);
                ((bits * nodes) >> 32, (((bits & 0xffff) * dearest) >> 16) as u32 + 1)
            })
        };
        let work = format!("{nodes} nodes, steps 1 to {dearest}");
        closures::dijkstra(criterion, &format!("closures/dijkstra, {work}"), 0, next, |_| false);
    }
}

/// States that own memory: the wheels of a combination lock, and a stack of pancakes.
fn owned_states(criterion: &mut Criterion, wheels: usize, pancakes: u8) {
    let turns = |code: &String| {
        let turn = |(wheel, by): (usize, u8)| {
            let mut digits = code.clone().into_bytes();
            digits[wheel] = b'0' + (digits[wheel] - b'0' + by) % 10;
            String::from_utf8(digits).unwrap()
        };
        (0..wheels).flat_map(|wheel| [(wheel, 1), (wheel, 9)]).map(turn).collect::<Vec<_>>()
    };
    let work = format!("{} String states", 10_usize.pow(wheels as u32));
    let open = "5".repeat(wheels);
    closures::bfs(criterion, &format!("closures/bfs, {work}"), "0".repeat(wheels), turns, |code| {
        *code == open
    });

    let flips = |stack: &Vec<u8>| {
        let flip = |count: usize| {
            let mut flipped = stack.clone();
            flipped[..count].reverse();
            (flipped, count as u32)
        };
        (2..=stack.len()).map(flip).collect::<Vec<_>>()
    };
    let work = format!("{} Vec states", (1..=u32::from(pancakes)).product::<u32>());
    closures::dijkstra(
        criterion,
        &format!("closures/dijkstra, {work}"),
        (0..pancakes).collect(),
        flips,
        |_| false,
    );
}

/// One line of states, where nothing can be batched and a plain hash of whole numbers does best.
fn corridors(criterion: &mut Criterion, length: u32) {
    let (next, is_goal) = (|&at: &u32| [at.saturating_sub(1), at + 1], |&at: &u32| at == length);
    let work = format!("corridor of {length}");
    closures::bfs(criterion, &format!("closures/bfs, {work}"), 0, next, is_goal);
    closures::dijkstra(
        criterion,
        &format!("closures/dijkstra, {work}"),
        0,
        |at| next(at).map(|to| (to, 1)),
        is_goal,
    );
}

fn main() {
    let mut criterion = benches::criterion();
    for side in [10, 100, 1000] {
        grids(&mut criterion, side);
        random_graphs(&mut criterion, (side * side) as u64);
    }
    for length in [10, 100_000, 1_000_000] {
        corridors(&mut criterion, length);
    }
    for (wheels, pancakes) in [(2, 5), (4, 7), (5, 9)] {
        owned_states(&mut criterion, wheels, pancakes);
    }
}
