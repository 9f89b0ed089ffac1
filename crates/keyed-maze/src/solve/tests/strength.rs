//! A bound of zero is never wrong, so the bounds are also held to how much they know.

use search_core::{Limits, solver::Plan};

use super::{
    super::{
        bounds::{Bounds, Surveyor},
        job::Job,
        locks::Locks,
        rivals::Rivalry,
        space::{Contraction, Floor, Relay, Stance, Team, Walkers},
    },
    oracle::fewest_steps,
};
use crate::{
    Maze, Solver,
    format::{GridOptions, GridReader},
    generate::{Family, Generator},
};

fn grid(rows: &[&str]) -> Maze {
    GridReader::new(rows.join("\n").as_bytes(), GridOptions::default()).next().unwrap().unwrap()
}

/// The strongest open-door bound at the start.
fn first_bound(maze: &Maze) -> Option<u32> {
    let (limits, mut plan) = (Limits::default(), Plan::default());
    let job = &mut Job::new(&mut plan);
    let terrain = Contraction::new(maze, &limits).unwrap();
    let locks = Locks::new(&terrain, &Limits::default()).unwrap();
    let surveyor = Surveyor::new(&terrain, &locks)?;
    let mut bounds = surveyor.quick_bounds(job).unwrap();
    surveyor.strengthen(&mut bounds, job).unwrap();
    bounds.estimate(&Walkers::<_, Relay>::new(&terrain)?.start())
}

#[test]
fn each_bound_is_exact_where_open_doors_shorten_no_leg() {
    let mazes: [(&str, &[&str]); 8] = [
        ("the order that doors force", &["b.A...@..a.B.^"]),
        ("either of two keys", &["a....@.b", "##A###B#", "##.....^"]),
        ("the better copy", &["a..@....a.A^"]),
        ("a farther exit of the other parity", &["^B.@.a.A^"]),
        ("lines crossed again and again", &["mLkJiHgFeDcB.a.@.AbCdEfGhIjKl"]),
        ("a tour round a loop", &["abcdefg", ".#####.", "@#####.", "nmlkjih"]),
        ("robots who cannot meet", &["a..@.b#c@...d"]),
        ("robots who can", &["b.a.@.......@..c"]),
    ];
    for (name, rows) in mazes {
        let maze = grid(rows);
        assert_eq!(first_bound(&maze), fewest_steps(&maze), "{name}");
    }
}

#[test]
fn a_small_graph_with_few_kinds_can_have_true_distances() {
    let maze = grid(&["a.@.A.^"]);
    let terrain = Contraction::new(&maze, &Limits::default()).unwrap();
    assert!(
        Surveyor::new(&terrain, &Locks::new(&terrain, &Limits::default()).unwrap())
            .unwrap()
            .perfect_price()
            .is_some()
    );
}

#[test]
fn robots_who_take_turns_have_fewer_states() {
    fn states<S: Stance>(floor: &Floor) -> u64 {
        Walkers::<_, S>::new(floor).unwrap().query().bfs().run().unwrap().stats.expanded
    }
    let maze = grid(&["@.........a#@.........b#@.........c"]);
    let floor = Floor::new(&maze);
    assert!(3 * states::<Relay>(&floor) < states::<Team>(&floor));
}

#[test]
fn the_manhattan_distance_leads_straight_across_an_empty_floor() {
    let floors: [&[&str]; 2] =
        [&[".....", "..@..", ".....", "....^"], &["....a", "..@..", "....."]];
    for maze in floors.map(grid) {
        let answer =
            Solver::with_plan(Plan::default().heuristic("manhattan")).unwrap().solve(&maze);
        assert_eq!(answer.cost().map(u64::from), Some(answer.stats.expanded));
    }
}

/// The allowances leave each family some room, and are far below what weaker bounds would take.
#[test]
fn the_default_strategy_expands_few_states_on_every_family() {
    use Family::{Doors, Dungeon, Either, Open, Quadrants, Rooms, Shortcuts, Vault};
    for (family, side, kinds, copies, allowance) in [
        (Open, 50, 10, 1, 1200),
        (Vault, 50, 10, 5, 90),
        (Vault, 50, 24, 1, 300),
        (Vault, 50, 14, 2, 10_000),
        (Dungeon, 50, 10, 1, 1300),
        (Dungeon, 100, 20, 1, 110_000),
        (Doors, 50, 10, 1, 650),
        (Shortcuts, 50, 10, 5, 6000),
        (Either, 50, 10, 5, 420),
        (Rooms, 200, 16, 1, 4800),
        (Quadrants, 81, 26, 1, 3400),
    ] {
        let mut generator = Generator::new(family, side, side).kinds(kinds).copies(copies);
        let mut solve = |_| Solver::new().solve(&generator.generate().unwrap()).stats.expanded;
        let expanded: u64 = (0..4).map(&mut solve).sum();
        assert!(expanded <= allowance, "{family:?} with {kinds} kinds: {expanded}");
    }
}

#[test]
fn rivals_keep_keys_on_the_way_from_multiplying_the_states() {
    // Each of ten keys can be taken or passed at no cost, and the search has no bound to go by.
    let maze = grid(&[
        "@a.b.c.d.e.f.g.h.i.j.....",
        ".....................####",
        "JIHGFEDCBA##############^",
    ]);
    let (floor, mut bounds) = (Floor::new(&maze), Bounds::default());
    let walkers = Walkers::<_, Team>::new(&floor).unwrap();
    let all = walkers.query().astar().run().unwrap();
    let rivalry = Rivalry::new(&mut bounds, maze.cell_count(), Limits::default().meter());
    let spared = walkers.query().guided_by(rivalry).astar().run().unwrap();
    assert_eq!(spared.verdict, all.verdict);
    assert!(10 * spared.stats.expanded < all.stats.expanded, "{spared:?} against {all:?}");
}
