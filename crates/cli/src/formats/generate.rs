//! `generate`: seeded random mazes and levels.

use std::io::{BufWriter, Write};
use std::ops::RangeInclusive;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, Command, FromArgMatches, ValueEnum, value_parser};
use keyed_levels::generate::Dungeon;
use keyed_maze::format::{WriteError, write_edges, write_edges_shuffled, write_grid};
use keyed_maze::generate::{Family, Generator};
use keyed_maze::{Layout, MazeBuilder};

use crate::{ExtraCommand, Failure, Stdout};

pub(super) const GENERATE: ExtraCommand = ExtraCommand {
    define: || {
        Command::new("generate")
            .about("Write seeded random mazes and levels")
            .defer(GenerateArgs::augment_args)
    },
    run: |matches| run(&GenerateArgs::from_arg_matches(matches).map_err(Failure::usage)?),
};

#[derive(Args)]
#[command(after_help = "\
Examples:
  statespace generate dungeon --size 50x50 --keys 10 --count 20 | statespace
  statespace generate quadrants --size 81x81 --keys 26 | statespace --split-start
  statespace generate rooms --size 15x47 --keys 4 --seed 2 | statespace show
  statespace generate mixed --size 2-8x2-8 --keys 0-4 --count 1000 > tests.txt
  statespace generate level --size 8x8 --keys 12 --ledges 4 | statespace check")]
struct GenerateArgs {
    /// The shape of the mazes
    #[arg(value_parser = families())]
    family: Kind,
    /// Rows and columns. A range, as in 10-50x10-50, is drawn anew for each maze
    #[arg(long, value_name = "ROWSxCOLS", value_parser = size, default_value = "21x21")]
    size: [RangeInclusive<u32>; 2],
    /// Kinds of key: up to 64, or 26 in a grid. It may be a range, as in 0-4
    #[arg(long, value_name = "N", value_parser = range, default_value = "4")]
    keys: RangeInclusive<u32>,
    /// Keys of each kind
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..))]
    copies: u32,
    /// One-way passages in a level
    #[arg(long, value_name = "N", default_value_t = 0)]
    ledges: usize,
    /// The same seed gives the same mazes
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// How many mazes to write
    #[arg(long, value_name = "N", default_value_t = 1)]
    count: u64,
    /// How to write them [default: edges, unless the family is drawn as a grid]
    #[arg(long)]
    format: Option<Format>,
}

#[derive(Clone, Copy)]
enum Kind {
    Maze(Family),
    Level,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    /// Numbers
    Edges,
    /// An ASCII map. Walls between cells become cells, which doubles the size and the answer
    Grid,
    /// A level as TOML, with rooms of 7x7 cells
    Level,
    /// A level as a room graph, where s is the start, t the exit, and k a key or a door
    Dot,
}

fn run(args: &GenerateArgs) -> Result<(), Failure> {
    let is_for_levels = matches!(args.format, Some(Format::Level | Format::Dot));
    match args.family {
        Kind::Level if is_for_levels || args.format.is_none() => levels(args),
        Kind::Level => Err(Failure::usage("a level is written as --format level or dot")),
        Kind::Maze(family) if !is_for_levels && args.ledges == 0 => mazes(family, args),
        Kind::Maze(_) => Err(Failure::usage("--ledges and --format level or dot are for levels")),
    }
}

fn levels(args: &GenerateArgs) -> Result<(), Failure> {
    let ([rows, columns], keys) = (&args.size, &args.keys);
    let is_graph = args.format == Some(Format::Dot);
    if rows != columns
        || rows.start() != rows.end()
        || keys.start() != keys.end()
        || args.copies > 1
    {
        return Err(Failure::usage("a level is a square of rooms, with no ranges and no --copies"));
    } else if args.count > 1 && !is_graph {
        return Err(Failure::usage("a TOML file holds one level").help("add --format dot"));
    }
    for seed in (0..args.count).map(|index| args.seed.wrapping_add(index)) {
        let dungeon = Dungeon::new(*rows.end() as usize, *keys.end() as usize, args.ledges, seed);
        let dungeon = dungeon.map_err(Failure::usage)?;
        Stdout.write_all(if is_graph { dungeon.to_dot() } else { dungeon.to_toml() }.as_bytes())?;
    }
    Ok(Stdout.flush()?)
}

fn mazes(family: Family, args: &GenerateArgs) -> Result<(), Failure> {
    let GenerateArgs {
        size: [ref rows, ref columns], ref keys, copies, seed, count, format, ..
    } = *args;
    let natural = if family.layout() == Layout::Tiles { Format::Grid } else { Format::Edges };
    if (natural, format) == (Format::Edges, Some(Format::Grid)) {
        let doubled = |cells: u32| cells.saturating_mul(2).saturating_sub(1);
        MazeBuilder::new(doubled(*rows.end()), doubled(*columns.end())).map_err(Failure::usage)?;
    }
    if (family, format) == (Family::Mixed, Some(Format::Grid)) {
        return Err(Failure::usage("mixed puts several keys in a cell, which a grid cannot hold"));
    }
    let mazes = Generator::new(family, 1, 1).size_between(rows.clone(), columns.clone());
    let mut mazes = mazes.kinds_between(keys.clone()).copies(copies).seed(seed);
    let mut out = BufWriter::new(Stdout);
    for index in 0..count {
        let maze = mazes.generate().map_err(Failure::usage)?;
        let written = match format.unwrap_or(natural) {
            Format::Edges if family == Family::Mixed => {
                write_edges_shuffled(&maze, seed.rotate_left(32) ^ index, &mut out)
            }
            Format::Edges => write_edges(&maze, &mut out),
            _ => {
                if index > 0 {
                    writeln!(out)?;
                }
                write_grid(&maze.to_tiles().map_err(Failure::usage)?, &mut out)
            }
        };
        written.map_err(|error| match error {
            WriteError::Io(error) => error.into(),
            unfit => Failure::usage(unfit),
        })?;
    }
    Ok(out.flush()?)
}

fn families() -> impl TypedValueParser<Value = Kind> {
    let named = |family: &Family| PossibleValue::new(family.name()).help(family.description());
    let level = PossibleValue::new("level")
        .help("A square of rooms with --keys locked doors, each of which uses up a key");
    PossibleValuesParser::new(Family::ALL.iter().map(named).chain([level])).map(|name| {
        Family::ALL
            .iter()
            .copied()
            .find(|family| family.name() == name)
            .map_or(Kind::Level, Kind::Maze)
    })
}

fn size(text: &str) -> Result<[RangeInclusive<u32>; 2], &'static str> {
    let sides = text.split_once(['x', 'X', '×']);
    let size = sides.and_then(|(rows, columns)| Some([range(rows).ok()?, range(columns).ok()?]));
    size.ok_or("a size is ROWSxCOLS, as in 50x50 or, from low to high, 2-8x2-8")
}

fn range(text: &str) -> Result<RangeInclusive<u32>, &'static str> {
    let (low, high) = text.split_once('-').unwrap_or((text, text));
    let ends = low.trim().parse().ok().zip(high.trim().parse().ok());
    let range = ends.map(|(low, high)| low..=high).filter(|range| !range.is_empty());
    range.ok_or("this is a number or a range from low to high, as in 4 or 0-4")
}
