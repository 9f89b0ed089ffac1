//! Explanations and pictures.

use std::time::Duration;

use keyed_maze::draw::{Screen, picture};
use keyed_maze::explain::{Explanation, Role};
use keyed_maze::format::{EdgesReader, GridOptions, GridReader};
use keyed_maze::generate::{Family, Generator};
use keyed_maze::{Label, Maze, MazeBuilder, Solver, Walk};
use proptest::prelude::*;
use search_core::solver::{Plan, Strategy};
use search_core::{Limits, Reason};

fn grid(text: &str) -> Maze {
    GridReader::new(text.as_bytes(), GridOptions::default()).next().unwrap().unwrap()
}

fn walk(maze: &Maze) -> Option<Walk> {
    Solver::new().solve(maze).route
}

fn explained(maze: &Maze) -> Explanation<'_> {
    Explanation::new(maze, &mut Solver::new())
}

#[test]
fn each_key_gets_its_role() {
    let maze = grid("@abB.A^\n.###.##\nc....#d");
    let roles = [Role::Mandatory, Role::Shortens { without: 12 }, Role::Unused, Role::OutOfReach];
    assert_eq!(explained(&maze).roles(), (1..).map(Label).zip(roles).collect::<Vec<_>>());
    let order: Vec<_> =
        explained(&maze).pickups().iter().map(|key| (key.label.0, key.after)).collect();
    assert_eq!(order, [(1, 1), (2, 2)]);
}

#[test]
fn causes_are_followed_to_their_root() {
    for (map, cause) in [
        ("@Aa^", "door A at (1,2) needs key a, which lies behind door A at (1,2)"),
        ("bA@C^c", "door C at (1,4) needs key c"),
        ("aB@A^#b", "door B at (1,2) needs key b, which is walled off"),
        ("aB@Ab", "door B at (1,2) needs key b, which is out of reach, as said above"),
        ("@Z^", "door Z at (1,2) needs key z, and the maze has none"),
        ("@#^", "the exit is walled off"),
    ] {
        let text = explained(&grid(map)).to_string();
        assert!(text.contains(cause), "{map}: {text}");
    }
}

#[test]
fn the_graph_leaves_out_what_follows() {
    let dot = explained(&grid("@aAbBcC^")).dot();
    let mut edges: Vec<_> =
        dot.lines().filter(|line| line.contains("->")).map(|l| &l.trim()[..6]).collect();
    edges.sort_unstable();
    assert_eq!(edges, ["0 -> 2", "2 -> 3", "3 -> 4", "4 -> 1"], "{dot}");
}

#[test]
fn a_terminal_shows_a_walk_that_doubles_back() {
    let maze = EdgesReader::new("1 4 1  1  1 3 1 4 7  2  1 1 9  1 3 7".as_bytes())
        .next()
        .unwrap()
        .unwrap();
    let text = picture(&maze, walk(&maze).as_ref()).text(Screen::plain(80));
    assert_eq!(text.lines().nth(1), Some("██k9@──────k7D7^ ██"));
    let maze = grid("a..@.A^");
    let text = picture(&maze, walk(&maze).as_ref()).text(Screen::plain(80));
    assert_eq!(text.lines().next(), Some("a═════@───A─^"));
    assert!(
        !text.contains('\x1b')
            && picture(&maze, None).text(Screen { width: 80, colour: true }).contains('\x1b')
    );
}

#[test]
fn large_mazes_give_bounded_pictures() {
    for (family, rows, columns) in [(Family::Dungeon, 700, 700), (Family::Doors, 1, 200_000)] {
        let maze = Generator::new(family, rows, columns).kinds(4).generate().unwrap();
        let walk = walk(&maze);
        let text = picture(&maze, walk.as_ref()).text(Screen::plain(100));
        assert!(text.lines().count() < 70 && text.lines().all(|line| line.chars().count() <= 100));
        assert!(picture(&maze, walk.as_ref()).svg().len() < 2 << 20);
    }
}

#[test]
fn a_legend_lists_only_what_the_maze_has() {
    for (map, legend) in [("@.b", "@ start   b key"), ("@C^", "@ start   ^ exit   C door")] {
        assert_eq!(picture(&grid(map), None).text(Screen::plain(80)).lines().nth(1), Some(legend));
    }
}

#[test]
fn marks_in_one_cell_stand_side_by_side() {
    let maze = EdgesReader::new("1 2 0  0  1  1 1 7".as_bytes()).next().unwrap().unwrap();
    let picture = picture(&maze, None).svg();
    for x in [9, 27] {
        assert!(picture.contains(&format!(r#"cx="{x}.0" cy="18.0" r="9.0""#)), "{picture}");
    }
}

#[test]
fn an_explanation_keeps_to_the_limits() {
    let large = Generator::new(Family::Dungeon, 300, 300).kinds(3).generate().unwrap();
    let late = Limits::default().timeout(Duration::ZERO);
    for (limits, reason) in
        [(Limits::default().max_memory(1 << 16), Reason::Memory), (late.clone(), Reason::Time)]
    {
        let explanation = Explanation::new(
            &large,
            &mut Solver::with_plan(Plan::default().limits(limits)).unwrap(),
        );
        assert_eq!((explanation.cut_short(), explanation.roles()), (Some(reason), &[][..]));
        let text = explanation.to_string();
        assert!(text.contains("not examined") && !text.contains("no solution"), "{text}");
        assert!(!explanation.dot().contains("->"));
    }
    let small = grid("@aA^");
    let explanation =
        Explanation::new(&small, &mut Solver::with_plan(Plan::default().limits(late)).unwrap());
    assert_eq!(explanation.roles(), [(Label(1), Role::Mandatory)]);
}

#[test]
fn titles_stay_text() {
    let picture = picture(&grid("@^"), None).title("<a>&\x07").svg();
    assert!(picture.contains("&lt;a&gt;&amp;\u{fffd}"));
}

/// The fewest steps by plain BFS, once the keys of `label` are taken away.
fn steps_without(maze: &Maze, label: Label) -> Option<u32> {
    let mut copy = MazeBuilder::new(maze.rows(), maze.columns()).unwrap();
    for (cell, way) in maze.inner_edges() {
        let (a, b, gate) =
            (maze.position(cell), maze.position(maze.step(cell, way)), maze.gate(cell, way));
        match gate.slot() {
            Some(slot) => _ = copy.door(a, b, maze.label(slot)).unwrap(),
            None if gate == keyed_maze::Gate::WALL => _ = copy.wall(a, b).unwrap(),
            None => {}
        }
    }
    for (cell, kept) in maze.labelled_keys().into_iter().filter(|&(_, kept)| kept != label) {
        copy.key(maze.position(cell), kept).unwrap();
    }
    copy.start((0, 0)).unwrap().exit(maze.position(maze.exits()[0])).unwrap();
    let mut bfs = Solver::with_plan(Plan::default().strategy(Strategy::Bfs)).unwrap();
    bfs.solve(&copy.build().unwrap()).cost()
}

proptest! {
    #[test]
    fn roles_hold_and_everything_draws(
        family in prop::sample::select(&Family::ALL[..7]), rows in 2..9u32, kinds in 0..5u32, seed: u64,
    ) {
        let maze = Generator::new(family, rows, 8).kinds(kinds).seed(seed).generate().unwrap();
        let explanation = explained(&maze);
        let shortest = explanation.answer().cost();
        prop_assert_eq!(explanation.obstacles().is_empty(), shortest.is_some());
        for &(label, role) in explanation.roles() {
            let expected = match role {
                Role::Mandatory => None,
                Role::Shortens { without } => Some(without),
                _ => shortest,
            };
            prop_assert_eq!(steps_without(&maze, label), expected, "{:?}", role);
        }
        prop_assert!(explanation.dot().starts_with("digraph"));
        let walk = walk(&maze);
        for width in [20, 80] {
            prop_assert!(picture(&maze, walk.as_ref()).text(Screen::plain(width)).contains('@'));
        }
        prop_assert!(!picture(&maze, walk.as_ref()).svg().contains("NaN"));
    }
}
