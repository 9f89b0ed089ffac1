//! Maze strategies by family, beside `pathfinding`.

mod contracted;
mod plain;

use benches::Race;
use criterion::Criterion;
use keyed_maze::{
    Maze, Solver,
    generate::{Family, Generator},
};
use search_core::solver::{Plan, Strategy};

fn mazes(family: Family, side: u32, kinds: u32, copies: u32, count: usize) -> Vec<Maze> {
    let mut generator = Generator::new(family, side, side).kinds(kinds).copies(copies);
    (0..count).map(|_| generator.generate().expect("the family fits the size")).collect()
}

fn each(mazes: &[Maze], solve: impl Fn(&Maze) -> Option<u32>) -> Vec<Option<u32>> {
    mazes.iter().map(solve).collect()
}

/// Every contender finds the walk as well as its length, as `pathfinding` does.
fn ours(mazes: &[Maze], plan: Plan) -> Vec<Option<u32>> {
    let mut solver = Solver::with_plan(plan).expect("mazes offer the method");
    mazes.iter().map(|maze| solver.solve(maze).cost()).collect()
}

/// Mazes of the judges' size, on which a search of the plain states is feasible.
fn strategies(criterion: &mut Criterion) {
    use Family::{Doors, Dungeon, Either, Open, Sealed, Shortcuts, Vault};
    for family in [Open, Vault, Sealed, Dungeon, Doors, Shortcuts, Either] {
        for copies in [1, 5] {
            let mazes = mazes(family, 50, 10, copies, 3);
            Race::new(criterion, format!("mazes/{} 50x50, 10 kinds x{copies}", family.name()))
                .ours("default", || ours(&mazes, Plan::default()))
                .ours("bfs", || ours(&mazes, Plan::default().strategy(Strategy::Bfs)))
                .ours("zero-one-bfs", || {
                    ours(&mazes, Plan::default().strategy(Strategy::ZeroOneBfs))
                })
                .ours("astar manhattan", || ours(&mazes, Plan::default().heuristic("manhattan")))
                .peer("pathfinding bfs", || each(&mazes, plain::bfs));
        }
    }
}

/// Mazes that only a search of the contracted graph can solve.
fn contraction(criterion: &mut Criterion) {
    for (family, side, kinds, count) in [
        (Family::Quadrants, 81, 26, 3),
        (Family::Vault, 100, 14, 1),
        (Family::Dungeon, 300, 16, 1),
        (Family::Dungeon, 1000, 16, 1),
        (Family::Rooms, 1000, 16, 1),
    ] {
        let mazes = mazes(family, side, kinds, 1, count);
        Race::new(criterion, format!("mazes/{} {side}x{side}, {kinds} kinds", family.name()))
            .ours("default", || ours(&mazes, Plan::default()))
            .peer("pathfinding contracted", || each(&mazes, contracted::dijkstra));
    }
    for kinds in [32, 64] {
        let mazes = mazes(Family::Vault, 100, kinds, 1, 3);
        Race::new(criterion, format!("mazes/vault 100x100, {kinds} kinds"))
            .ours("default", || ours(&mazes, Plan::default()));
    }
}

fn main() {
    let mut criterion = benches::criterion();
    strategies(&mut criterion);
    contraction(&mut criterion);
}
