//! A maze and its walk in block and box-drawing characters.

use anstyle::{AnsiColor, Style};

use super::scene::{self, Blocks, Mark, Thing};
use crate::itinerary::{self, Pickup, Steps};
use crate::{Cell, Direction, Gate, Label, Layout, Maze};

const MOST_ROWS: usize = 201;
pub(super) const OVERVIEW_WIDTH: usize = 120;
const SHADES: [char; 5] = [' ', '░', '▒', '▓', '█'];
/// By the ways in which the walk leaves a spot: bit 0 is up, then down, left and right.
const LINES: [&str; 2] = [" ╵╷│╴┘┐┤╶└┌├─┴┬┼", " ║║║═╝╗╣═╚╔╠═╩╦╬"];
const ARROWS: [char; 4] = ['↑', '↓', '←', '→'];
const WALL: Style = AnsiColor::BrightBlack.on_default();
const WATER: Style = AnsiColor::Blue.on_default();
/// Those that read on both light and dark backgrounds.
const COLOURS: [AnsiColor; 6] = {
    use AnsiColor::{Blue, Cyan, Green, Magenta, Red, Yellow};
    [Red, Green, Blue, Magenta, Cyan, Yellow]
};

pub(super) fn name(maze: &Maze, thing: Thing) -> (String, Style) {
    let colour = |label: Label| COLOURS[(label.0 as usize - 1) % COLOURS.len()].on_default().bold();
    let prefixed = |prefix: &str, name: String| match name.starts_with(char::is_alphabetic) {
        true => name,
        false => format!("{prefix}{name}"),
    };
    match thing {
        Thing::Start => ("@".to_owned(), Style::new().bold().invert()),
        Thing::Exit => ("^".to_owned(), Style::new().bold().invert()),
        Thing::Key(label) => (prefixed("k", maze.key_name(label)), colour(label)),
        Thing::Door(label) => (prefixed("D", maze.door_name(label)), colour(label).invert()),
    }
}

/// One place of the picture: a cell, an edge between two, or a block of cells.
#[derive(Clone, Default)]
pub(super) struct Spot {
    shade: usize,
    pub(super) water: bool,
    /// A bit for each direction in which the walk leads from here.
    ways: usize,
    /// Those of `ways` that are walked more than once.
    pub(super) twice: usize,
    arrow: Option<Direction>,
    label: Option<(String, Style)>,
}

impl Spot {
    /// What stands in it, and what fills the rest of its width.
    pub(super) fn pieces(&self, width: usize) -> [(Style, String); 2] {
        let line = |ways: usize, twice: usize| LINES[twice.min(1)].chars().nth(ways).unwrap_or(' ');
        let ground = match self.shade {
            _ if self.water => (WATER, '~'),
            0 => (Style::new(), ' '),
            shade => (WALL, SHADES[shade]),
        };
        let (style, first) = match (&self.label, self.arrow) {
            (Some((label, style)), _) => (*style, label.clone()),
            _ if self.ways == 0 => (ground.0, ground.1.into()),
            (_, Some(way)) if self.twice == 0 && matches!(self.ways, 0b0011 | 0b1100) => {
                (Style::new(), ARROWS[way as usize].into())
            }
            _ => (Style::new(), line(self.ways, self.twice).into()),
        };
        let (fill_style, fill) = if self.ways & 0b1000 != 0 {
            (Style::new(), line(0b1100, self.twice & 0b1000))
        } else {
            ground
        };
        let rest = std::iter::repeat_n(fill, width.saturating_sub(first.chars().count())).collect();
        [(style, first), (fill_style, rest)]
    }
}

pub(super) struct Canvas<'m> {
    pub(super) blocks: Blocks<'m>,
    /// Whether the edges between cells, and the border, have spots of their own.
    has_edges: bool,
    pub(super) columns: usize,
    pub(super) spots: Vec<Spot>,
}

impl<'m> Canvas<'m> {
    /// A spot for every cell and edge, unless that is sure not to fit.
    pub(super) fn in_full(maze: &'m Maze, width: usize) -> Option<Self> {
        let (blocks, has_edges) = (Blocks::new(maze, [1, 1]), maze.layout() == Layout::Edges);
        let [rows, columns] =
            [blocks.rows, blocks.columns].map(|n| if has_edges { 2 * n + 1 } else { n });
        if rows > MOST_ROWS || columns > width {
            return None;
        }
        let mut canvas =
            Self { blocks, has_edges, columns, spots: vec![Spot::default(); rows * columns] };
        for cell in maze.cells() {
            let centre = canvas.index([cell; 2]);
            let walls: &[usize] = &match maze.tile(cell) {
                Gate::WALL => vec![centre],
                _ if has_edges => (Direction::ALL.into_iter())
                    .filter(|&way| maze.gate(cell, way) == Gate::WALL)
                    .flat_map(|way| {
                        let side = canvas.next(centre, way);
                        let along = if way < Direction::Left { 1 } else { columns };
                        [side - along, side, side + along]
                    })
                    .collect(),
                _ => Vec::new(),
            };
            walls.iter().for_each(|&wall| canvas.spots[wall].shade = SHADES.len() - 1);
        }
        Some(canvas)
    }

    /// A spot for each block, which is twice as tall as wide, as a character is.
    pub(super) fn in_blocks(maze: &'m Maze, width: usize) -> Self {
        let wide = (maze.columns() as usize)
            .div_ceil(width)
            .max((maze.rows() as usize).div_ceil(OVERVIEW_WIDTH));
        let blocks = Blocks::new(maze, [2 * wide, wide]);
        let spot = |walls: f64| Spot { shade: (walls * 4.0).round() as usize, ..Spot::default() };
        let spots = blocks.walls().into_iter().map(spot).collect();
        Self { blocks, has_edges: false, columns: blocks.columns, spots }
    }

    /// The spot halfway between two cells.
    fn index(&self, cells: [Cell; 2]) -> usize {
        let [a, b] = cells.map(|cell| self.blocks.of(cell));
        let [row, column] = if self.has_edges { [a[0] + b[0] + 1, a[1] + b[1] + 1] } else { a };
        row * self.columns + column
    }

    fn next(&self, spot: usize, way: Direction) -> usize {
        let down = self.columns as isize;
        spot.wrapping_add_signed([-down, down, -1, 1][way as usize])
    }

    pub(super) fn flood(&mut self, water: &[bool]) {
        let Blocks { maze, size, columns, .. } = self.blocks;
        for (block, _) in self.blocks.flooded(water).enumerate().filter(|&(_, flooded)| flooded) {
            let corner =
                block / columns * size[0] * maze.columns() as usize + block % columns * size[1];
            let index = self.index([Cell(corner as u32); 2]);
            self.spots[index].water = true;
        }
    }

    pub(super) fn paint(&mut self, steps: Steps, pickups: &[Pickup], room: usize) {
        let maze = self.blocks.maze;
        for (count, stride) in itinerary::strides(maze, steps).enumerate() {
            let Some(way) = scene::heading(self.blocks.of(stride.from), self.blocks.of(stride.to))
            else {
                continue;
            };
            let mut here = self.index([stride.from; 2]);
            for _ in 0..1 + usize::from(self.has_edges) {
                let there = self.next(here, way);
                for (spot, way) in [(here, way), (there, way.opposite())] {
                    let spot = &mut self.spots[spot];
                    spot.twice |= spot.ways & usize::from(self.blocks.are_cells()) << way as usize;
                    spot.ways |= 1 << way as usize;
                }
                here = there;
            }
            self.spots[here].arrow = (count % 5 == 2 && self.blocks.are_cells()).then_some(way);
        }
        for Mark { thing, cells, .. } in scene::marks(maze, steps, pickups, room) {
            let (index, (mut name, style)) = (self.index(cells), name(maze, thing));
            if self.blocks.are_cells()
                && let Some((under, _)) = &self.spots[index].label
            {
                name.push_str(if under.len() < 5 { under } else { "+" });
            }
            self.spots[index].label = Some((name, style));
        }
    }

    /// The width of each column: `least`, or what its longest label takes.
    pub(super) fn widths(&self, least: usize) -> Vec<usize> {
        let mut widths = vec![least; self.columns];
        for (index, spot) in self.spots.iter().enumerate() {
            let width = &mut widths[index % self.columns];
            *width = spot.label.as_ref().map_or(0, |(label, _)| label.len()).max(*width);
        }
        widths
    }

    /// Lets each label run over the spots to its right, one character a spot. A label that would
    /// be cut short, and so read as another, is left out.
    pub(super) fn spread_labels(&mut self) {
        for row in self.spots.chunks_mut(self.columns) {
            for column in (0..row.len()).rev() {
                let Some((label, style)) = row[column].label.take() else { continue };
                let spots = row.get_mut(column..column + label.len());
                for spots in
                    spots.into_iter().filter(|spots| spots.iter().all(|s| s.label.is_none()))
                {
                    for (spot, character) in spots.iter_mut().zip(label.chars()) {
                        spot.label = Some((character.into(), style));
                    }
                }
            }
        }
    }
}
