//! The readers, the writers and the generator, held to each other and to known faults.

use std::io::{self, Read};

use keyed_maze::format::{
    Cause, EdgesReader, GridOptions, GridReader, ParseError, ReadError, WriteError,
    looks_like_grid, write_edges, write_grid,
};
use keyed_maze::generate::{Family, GenerateError, Generator};
use keyed_maze::{BuildError, Cell, Direction, Gate, Goal, Label, Layout, Maze, MazeBuilder};
use proptest::prelude::*;

/// Hands out one byte at a time, so that every token and line straddles a refill.
struct Trickle<'a>(&'a [u8]);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(&mut buffer[..1])
    }
}

type Reading = Result<Vec<Maze>, ParseError>;

fn all(mazes: impl Iterator<Item = Result<Maze, ReadError>>) -> Reading {
    mazes.collect::<Result<_, _>>().map_err(|error| match error {
        ReadError::Parse(error) => *error,
        other => panic!("{other}"),
    })
}

fn same_however_it_arrives(whole: Reading, trickled: Reading) -> Reading {
    let gist = |reading: &Reading| reading.clone().map_err(|error| (error.line, error.cause));
    match gist(&whole) {
        // A reader that does not wait for the second part finds fault with one part alone.
        Err((_, Cause::BlankLineInside)) => assert!(trickled.is_err()),
        whole => assert_eq!(whole, gist(&trickled)),
    }
    whole
}

fn edges(text: impl AsRef<[u8]>) -> Reading {
    let text = text.as_ref();
    same_however_it_arrives(all(EdgesReader::new(text)), all(EdgesReader::new(Trickle(text))))
}

fn grid_with(text: impl AsRef<[u8]>, set: impl FnOnce(&mut GridOptions)) -> Reading {
    let (text, mut options) = (text.as_ref(), GridOptions::default());
    set(&mut options);
    let whole = all(GridReader::new(text, options.clone()));
    same_however_it_arrives(whole, all(GridReader::new(Trickle(text), options)))
}

fn grid(text: impl AsRef<[u8]>) -> Reading {
    grid_with(text, |_| {})
}

fn with_legend(legend: &str, text: &str) -> Reading {
    grid_with(text, |options| options.legend = legend.parse().unwrap())
}

fn gates_of(maze: &Maze, cell: Cell) -> [Gate; 4] {
    Direction::ALL.map(|way| maze.gate(cell, way))
}

fn written(write: impl FnOnce(&mut Vec<u8>) -> Result<(), WriteError>) -> String {
    let mut text = Vec::new();
    write(&mut text).unwrap();
    String::from_utf8(text).unwrap()
}

#[test]
fn edges_are_gates_both_ways_and_only_keys_with_doors_get_slots() {
    let maze = &edges("2 2 1  2  1 2 1 1 900  1 2 2 2 0  3  2 1 900  2 1 900  1 1 5").unwrap()[0];
    let door = maze.gate(Cell(0), Direction::Right);
    assert_eq!(maze.label(door.slot().unwrap()), Label(900));
    assert_eq!(gates_of(maze, Cell(1)), [Gate::WALL, Gate::WALL, door, Gate::WALL]);
    assert_eq!((maze.slot_count(), maze.keys().len()), (1, 1));
    assert_eq!(maze.labelled_keys(), [(Cell(0), Label(5)), (Cell(2), Label(900))]);
}

#[test]
fn a_grid_door_guards_the_way_in_and_a_wall_both_ways() {
    let maze = &grid("@A\na#").unwrap()[0];
    let (wall, open, door) = (Gate::WALL, Gate::OPEN, maze.tile(Cell(1)));
    let gates =
        [[wall, open, wall, door], [wall, wall, open, wall], [open, wall, wall, wall], [wall; 4]];
    assert_eq!(maze.cells().map(|cell| gates_of(maze, cell)).collect::<Vec<_>>(), gates);
    assert_eq!(maze.goal(), Goal::Keys);
}

#[test]
fn edges_faults_name_line_cause_and_text() {
    let padding = " ".repeat(40);
    for (text, line, cause, offending) in [
        ("2 2 0\n2\n1 1 1 2 1\n1 2 1 1 0\n0", 4, "is repeated", "1 2 1 1 0"),
        ("2 2 0\n1\n1 2 2 1 0\n0", 3, "(1,2) and (2,1) are not adjacent", "1 2 2 1 0"),
        ("2 2 0\r\n0\r\n1\r\n0 1 1\r\n", 4, "cell (0,1) is off the 2x2 grid", "0 1 1"),
        ("2 2 0\n0\n1\n1 1 0", 4, "kind 0", "1 1 0"),
        ("2 2 0\n1\n1 1 1 2 3x\n0", 3, "not a whole number", "3x"),
        ("2 2 0\n1\n1 1 1 2 4294967296\n0", 3, "not a whole number", "4294967296"),
        ("2 2 0\n2\n1 1 1 2 1\n1 1\n\n\n", 4, "cut short", "1 1"),
        ("\n0 5 1", 2, "at least one row", "0 5"),
        ("10001 10000 1", 1, "100 million", "10001 10000"),
        ("\n\n", 1, "no maze", ""),
    ] {
        let error = edges(format!("{text}{padding}")).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
        assert_eq!((error.line, error.text()), (line, offending), "{error}");
    }
}

#[test]
fn sixty_four_kinds_of_door_are_the_limit() {
    let corridor = |kinds: u32| {
        let doors: String = (1..=kinds).map(|i| format!("1 {i} 1 {} {}\n", i + 1, i * 9)).collect();
        edges(format!("1 99 0\n{kinds}\n{doors}0"))
    };
    assert_eq!(corridor(64).unwrap()[0].slot_count(), 64);
    let error = corridor(65).unwrap_err();
    assert_eq!((error.line, error.cause), (67, BuildError::TooManyDoorKinds.into()));
}

#[test]
fn an_endless_number_is_refused() {
    let error = all(EdgesReader::new(io::repeat(b'1'))).unwrap_err();
    assert!(matches!(error.cause, Cause::NotANumber { .. }), "{error}");
}

#[test]
fn lines_are_counted_across_refills() {
    let text = format!("9 9 0\n50001\n{}1 1 3 3 0\n0\n", "1 1 1 2 0\n".repeat(50_000));
    assert_eq!(all(EdgesReader::new(text.as_bytes())).unwrap_err().line, 50_003);
}

#[test]
fn a_grid_reads_the_same_however_it_is_pasted() {
    let clean = grid("@.a\n#A^\n").unwrap();
    for text in [
        "\u{feff}@.a\r\n#A^\r\n\u{1a}",
        "@.a\r#A^",
        "\n\n\t @.a \n\u{a0} #A^\t\n \n",
        "2 3\n\n@.a\n#A^\n0 0\nanything",
        r##"["@.a","#A^"]"##,
        r##"Input: grid = ["\u0040.a", "#A^"]"##,
        "```text\n@.a\n#A^\n```\n",
        "Example 1:\n\nInput: grid = [\"@.a\",\"#A^\"]\nOutput: 3\nExplanation: Go right.",
        "grid =\n[\n  '@.a',\n\n  '#A^',\n];\n",
    ] {
        assert_eq!(grid(text).as_ref(), Ok(&clean), "{text:?}");
        assert_eq!(looks_like_grid(format!("{text}\n").as_bytes()), Some(true), "{text:?}");
    }
    assert_eq!(grid("@a\n\n@b\r\n1 2\r\n@c\n1 2\n@d\n[\"@e\"]\n[\"@f\"]").unwrap().len(), 6);
}

#[test]
fn numbers_look_like_edges() {
    for head in
        ["4 4 9 0 0", "\u{feff}\n4 4\n9\n0\n0", "4 4 x\n", "4 -4 9\n1\n1 1", "1 1 0 0 0 oops"]
    {
        assert_eq!(looks_like_grid(head.as_bytes()), Some(false), "{head:?}");
    }
    assert_eq!(looks_like_grid(b"1 7\n0...1\n"), Some(true));
    assert_eq!(looks_like_grid(b"4 4\n"), None);
}

#[test]
fn grid_faults_name_line_and_cause() {
    for (text, line, cause) in [
        ("@.a\n..\n", 2, Cause::RaggedRow { expected: 3, found: 2 }),
        ("@a\n\n@é", 3, Cause::UnknownSymbol { symbol: 'é', column: 2 }),
        ("@ a", 1, Cause::UnknownSymbol { symbol: ' ', column: 2 }),
        ("2 2\n@a\n", 1, Cause::WrongRows { expected: 2, found: 1 }),
        ("1 2\n@a\n..", 1, Cause::WrongRows { expected: 1, found: 2 }),
        ("1 3\n@a\n", 2, Cause::WrongColumns { expected: 3, found: 2 }),
        ("@.\n@^", 2, BuildError::SeveralRobotsToExit.into()),
        ("@.A", 1, BuildError::NoGoal.into()),
        ("[\"@a\",\n\"..\"", 1, Cause::BadJson { expected: "a closing `]`" }),
        ("0 0", 1, Cause::NoCase),
    ] {
        let error = grid(text).unwrap_err();
        assert_eq!((error.line, error.cause), (line, cause), "{text:?}");
    }
}

#[test]
fn a_legend_renames_and_spaces_can_be_cells() {
    let legend = "start=A,exit=B,floor=space,wall=█";
    let clean = grid("....\n.@#^\n....\na#..").unwrap();
    assert_eq!(with_legend(legend, "\n    \n A█B\n    \na█\n \n").unwrap(), clean);
    assert_eq!(with_legend(legend, "4 4\n    \n A█B  \n\na█\n").unwrap(), clean);
    let replaced = with_legend(legend, "A@B").unwrap_err();
    assert_eq!(replaced.cause, Cause::UnknownSymbol { symbol: '@', column: 2 });
    assert_eq!(with_legend("exit=E", "@.a").unwrap()[0].goal(), Goal::Exit);
}

#[test]
fn a_start_splits_into_four() {
    let split = |text| grid_with(text, |options| options.split_start = true);
    assert_eq!(split("...a\n.@..\n....").unwrap(), grid("@#@a\n###.\n@#@.").unwrap());
    for blocked in ["..a\n.@.\n...", "#..a\n.@..\n....", "@..a\n....\n...."] {
        assert_eq!(split(blocked).unwrap_err().cause, Cause::SplitBlocked);
    }
}

#[test]
fn edges_become_tiles_at_twice_the_scale() {
    let maze = &edges("2 3 1  2  1 1 1 2 0  2 2 2 3 1  1  2 1 1").unwrap()[0];
    assert!(matches!(write_grid(maze, io::sink()), Err(WriteError::DoesNotFit(_))));
    assert_eq!(written(|out| write_grid(&maze.to_tiles().unwrap(), out)), "@#...\n.#.#.\na..A^\n");
}

#[test]
fn the_builder_refuses_two_layouts() {
    let mut builder = MazeBuilder::new(2, 2).unwrap();
    builder.wall((0, 0), (0, 1)).unwrap();
    assert_eq!(builder.wall_tile((1, 1)).unwrap_err(), BuildError::MixedLayout);
}

#[test]
fn generated_mazes_repeat_by_seed_and_survive_writing() {
    for &family in Family::ALL {
        let generator = Generator::new(family, 21, 30).kinds(6).copies(2);
        let maze = generator.clone().generate().unwrap();
        assert_eq!(maze, generator.clone().generate().unwrap());
        assert_ne!(maze, generator.seed(2).generate().unwrap());
        assert!(maze.labelled_keys().len() == 12 || family == Family::Mixed, "{family}");
        let write = |maze: &Maze| match family.layout() {
            Layout::Edges => written(|out| write_edges(maze, out)),
            Layout::Tiles => written(|out| write_grid(maze, out)),
        };
        let text = write(&maze);
        let read = if family.layout() == Layout::Edges { edges(&text) } else { grid(&text) };
        assert_eq!(write(&read.unwrap()[0]), text, "{family}");
    }
}

proptest! {
    #[test]
    fn generating_at_any_size_gives_a_maze_or_says_it_is_too_small(
        family in prop::sample::select(Family::ALL), rows in 1..14u32, columns in 1..14u32,
        kinds in 0..8u32, copies in 0..3u32, seed: u64,
    ) {
        match Generator::new(family, rows, columns).kinds(kinds).copies(copies).seed(seed).generate() {
            Ok(maze) => prop_assert_eq!((maze.rows(), maze.columns()), (rows, columns)),
            Err(GenerateError::NoKeys) => prop_assert_eq!((family, kinds), (Family::Quadrants, 0)),
            Err(error) => prop_assert!(error.to_string().contains("too small"), "{}", error),
        }
    }

    /// Only whole input takes the quick path, so `edges` holds that path to the plain one.
    #[test]
    fn numbers_of_any_length_and_spacing_are_read_exactly(
        kinds in prop::collection::vec(
            (prop_oneof![60 => "[1-9][0-9]{0,3}", 4 => "[1-9][0-9]{4,7}", 1 => "0{0,2}[1-9][0-9]{0,8}"], "[ \t\r\n]{1,3}"),
            1..400,
        ),
    ) {
        let keys: String = kinds.iter().map(|(kind, gap)| format!("1{gap}1 {kind}{gap}")).collect();
        let maze = &edges(format!("1 1 0 0 {} {keys}", kinds.len())).unwrap()[0];
        let mut expected: Vec<_> =
            kinds.iter().map(|(kind, _)| (Cell(0), Label(kind.parse().unwrap()))).collect();
        expected.sort();
        expected.dedup();
        prop_assert_eq!(maze.labelled_keys(), expected);
    }

    #[test]
    fn noise_reads_the_same_whole_and_trickled(
        numbers in "([0-3][ \n]){0,40}[x\u{a0}é-]?([0-3][ \n]){0,40}",
        map in r#"[@#.aA^ \r\n\[\]",12\\]{0,30}"#,
    ) {
        _ = edges(format!("3 3 0 9 {numbers}"));
        _ = grid(&map);
        _ = with_legend("floor=space", &map);
    }
}
