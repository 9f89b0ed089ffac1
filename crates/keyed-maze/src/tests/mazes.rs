//! Random mazes of every kind that the model allows, small enough for plain BFS.

use fastrand::Rng;
use petgraph::unionfind::UnionFind;

use crate::{
    Gate, Goal, Maze, MazeBuilder,
    format::{GridOptions, GridReader},
};

type At = (u32, u32);

/// The maze of `seed`: from open floors to trees, with doors between cells or in them.
pub(super) fn random_maze(seed: u64) -> Maze {
    let mut rng = Rng::with_seed(seed);
    let walkers = [1, 1, 1, 1, 2, 3, 4][rng.usize(..7)];
    let side = [16, 7, 5, 4][walkers - 1];
    let (rows, columns) = (rng.u32(1..=side), rng.u32(1..=side));
    let kinds = rng.u32(1..=if walkers == 1 { 7 } else { 4 });
    let mut plan = MazeBuilder::new(rows, columns).unwrap();
    let (open, ring) = ([0.0, 0.0, 0.0, 0.03, 0.3, 0.7, 0.9, 1.0][rng.usize(..8)], rng.u32(..4));
    let hall = (rng.u32(..rows), rng.u32(..columns));
    let doors = [0.01, 0.05, 0.3][rng.usize(..3)];
    // Doors with no key take the first slots, which calls for other bounds and wider states.
    let mut decoys = (100..100 + [0, 0, 13, 33][rng.usize(..4)]).collect::<Vec<u32>>();
    let mut floor: Vec<At> =
        (0..rows * columns).map(|cell| (cell / columns, cell % columns)).collect();
    rng.shuffle(&mut floor);

    let mut locked = Vec::new();
    if rng.bool() {
        let mut edges: Vec<_> =
            floor.iter().flat_map(|&(r, c)| [((r, c), (r + 1, c)), ((r, c), (r, c + 1))]).collect();
        edges.retain(|&(_, (row, column))| row < rows && column < columns);
        rng.shuffle(&mut edges);
        // The hall is joined up first, so that its loops stay within it.
        let is_in_hall = |&(a, b): &(At, At)| {
            [a, b].iter().all(|at| at.0.wrapping_sub(hall.0).max(at.1.wrapping_sub(hall.1)) < ring)
        };
        edges.sort_by_key(|edge| !is_in_hall(edge));
        let mut tree = UnionFind::new(floor.len());
        for (a, b) in edges {
            let is_branch = tree.union(a.0 * columns + a.1, b.0 * columns + b.1);
            if !(is_branch && rng.f32() > 0.01 || is_in_hall(&(a, b)) || rng.f32() < open) {
                match decoys.pop() {
                    Some(decoy) => plan.door(a, b, decoy).unwrap(),
                    None => plan.wall(a, b).unwrap(),
                };
            } else if rng.f32() < doors {
                locked.push((a, Some(b)));
            }
        }
    } else {
        let is_solid = |rng: &mut Rng, (row, column): At| match open {
            0.0 => (row % 2 + column % 2) as f32 * 0.5 > rng.f32() + 0.1,
            0.3 => (row % 5 == 4 || column % 5 == 4) && rng.f32() < 0.75,
            _ => rng.f32() < 0.35 * (1.0 - open),
        };
        for at in floor.split_off(1) {
            if is_solid(&mut rng, at) {
                match decoys.pop() {
                    Some(decoy) => plan.door_tile(at, decoy).unwrap(),
                    None => plan.wall_tile(at).unwrap(),
                };
            } else if rng.f32() < doors {
                locked.push((at, None));
            } else {
                floor.push(at);
            }
        }
    }
    for (at, other) in locked {
        match other {
            Some(other) => plan.door(at, other, rng.u32(1..=kinds)).unwrap(),
            None => plan.door_tile(at, rng.u32(1..=kinds)).unwrap(),
        };
    }

    let most_copies = [1, 1, 1, 3, 3, 60][rng.usize(..6)];
    for kind in 1..=kinds {
        for _ in 0..rng.u32(1..=most_copies) {
            plan.key(floor[rng.usize(..floor.len())], kind).unwrap();
        }
    }
    for _ in 0..walkers {
        plan.start(floor[rng.usize(..floor.len())]).unwrap();
    }
    for _ in 0..[0, 1, 1, 1, 3][rng.usize(..5)] {
        plan.exit(floor[rng.usize(..floor.len())]).unwrap();
    }
    plan.goal(if walkers == 1 && rng.bool() { Goal::Exit } else { Goal::Keys });
    plan.build().unwrap()
}

/// A few robots on a small floor where most ways are doors, so that they wait for one another.
pub(super) fn robots_among_doors(seed: u64) -> Maze {
    let mut rng = Rng::with_seed(seed);
    let (robots, kinds, columns) = (rng.u32(2..=4), rng.u32(2..=6), rng.u32(3..=6));
    let rows = (8 - robots) * 3 / columns;
    let mut builder = MazeBuilder::new(rows, columns).unwrap();
    for (row, column) in (0..rows * columns).map(|cell| (cell / columns, cell % columns)) {
        for next in [(row + 1, column), (row, column + 1)] {
            match rng.u32(..8) {
                _ if next.0 == rows || next.1 == columns => {}
                0 => _ = builder.wall((row, column), next).unwrap(),
                1..5 => _ = builder.door((row, column), next, rng.u32(1..=kinds)).unwrap(),
                _ => {}
            }
        }
    }
    for kind in (1..=kinds).cycle().take(rng.u32(kinds..=2 * kinds) as usize) {
        builder.key((rng.u32(..rows), rng.u32(..columns)), kind).unwrap();
    }
    for _ in 0..robots {
        builder.start((rng.u32(..rows), rng.u32(..columns))).unwrap();
    }
    builder.build().unwrap()
}

/// A copy of a maze of tiles, in which 13 walls are doors that have no key and take the first slots.
pub(super) fn with_decoys(maze: &Maze) -> Maze {
    let mut plan = MazeBuilder::new(maze.rows(), maze.columns()).unwrap();
    let mut decoys = 100..113;
    for cell in maze.cells().filter(|&cell| maze.tile(cell) == Gate::WALL) {
        match decoys.next() {
            Some(decoy) => plan.door_tile(maze.position(cell), decoy).unwrap(),
            None => plan.wall_tile(maze.position(cell)).unwrap(),
        };
    }
    for (cell, slot) in maze.cells().filter_map(|cell| Some((cell, maze.tile(cell).slot()?))) {
        plan.door_tile(maze.position(cell), maze.label(slot)).unwrap();
    }
    for (cell, label) in maze.labelled_keys() {
        plan.key(maze.position(cell), label).unwrap();
    }
    plan.start(maze.position(maze.starts()[0])).unwrap();
    plan.build().unwrap()
}

/// Four robots who share a room with 26 keys.
pub(super) const ROBOT_ROOM: &[&str] =
    &["srh@.@.", ".p.atwf", "u.d..c.", "..@.k.j", "n.yql..", ".v.exgo", "b.imz@."];

pub(super) fn grid(rows: &[&str]) -> Maze {
    GridReader::new(rows.join("\n").as_bytes(), GridOptions::default()).next().unwrap().unwrap()
}

/// A room of 24 keys before their doors, with a long way round that needs none.
pub(super) fn bypassed_vault() -> Maze {
    let room = ["nv.law", "kc@u..", "ipfgb.", "x.hq..", "ejo.mr", ".dt..s", "."];
    let mut rows: Vec<_> = room.iter().map(|row| format!("{row:#<27}")).collect();
    rows.push(".ABCDEFGHIJKLMNOPQRSTUVWX.^".into());
    for _ in 0..4 {
        rows.extend([format!("{:#<26}.", "."), format!("{:.>27}", "#.")]);
        rows.extend([format!("{:#>27}", ".#."), format!("{:.>27}", "#.")]);
    }
    rows[23] = ".".repeat(27);
    grid(&Vec::from_iter(rows.iter().map(String::as_str)))
}

/// A floor that nine long walls fold, with a door in every tenth place of them.
pub(super) fn folded_floor(seed: u64) -> Maze {
    let (mut rng, mut builder) = (Rng::with_seed(seed), MazeBuilder::new(50, 50).unwrap());
    for (fold, column) in (1..10).flat_map(|fold| (0..49).map(move |at| (fold, at + fold % 2))) {
        let (above, below) = ((5 * fold - 1, column), (5 * fold, column));
        match rng.u32(1..=100) {
            kind @ ..=10 => builder.door(above, below, kind).unwrap(),
            _ => builder.wall(above, below).unwrap(),
        };
    }
    for kind in 1..=10 {
        builder.key((rng.u32(..50), rng.u32(..50)), kind).unwrap();
    }
    builder.start((0, 0)).unwrap().exit((49, 49)).unwrap();
    builder.build().unwrap()
}

/// A square floor with a few pillars, on which `copies` of each of `kinds` are to be collected.
pub(super) fn floor_with_copies(seed: u64, side: u32, kinds: u32, copies: u32) -> Maze {
    let (mut rng, mut builder) = (Rng::with_seed(seed), MazeBuilder::new(side, side).unwrap());
    let mut cells: Vec<At> = (0..side * side).map(|cell| (cell / side, cell % side)).collect();
    rng.shuffle(&mut cells);
    builder.start(cells.pop().unwrap()).unwrap();
    for kind in (1..=kinds).cycle().take((kinds * copies) as usize) {
        builder.key(cells.pop().unwrap(), kind).unwrap();
    }
    for &at in &cells[..cells.len() / 10] {
        builder.wall_tile(at).unwrap();
    }
    builder.build().unwrap()
}
