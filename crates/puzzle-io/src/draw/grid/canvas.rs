//! A grid and its route in block and box-drawing characters.

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::blocks::{Blocks, Way, number};
use super::{Area, Colour, Picture, marker};

const MOST_ROWS: usize = 201;
const OVERVIEW_WIDTH: usize = 120;
const SHADES: [char; 5] = [' ', '░', '▒', '▓', '█'];
const WALL: Style = AnsiColor::BrightBlack.on_default();
/// By the straight ways in which the route leaves a spot: bit 0 is up, then down, left and right.
const LINES: [&str; 2] = [" ╵╷│╴┘┐┤╶└┌├─┴┬┼", " ║║║═╝╗╣═╚╔╠═╩╦╬"];
/// By the way's number: its arrow, and its bit. Bits 4 and 5 are the two diagonals.
const ARROWS: [char; 9] = ['↖', '↑', '↗', '←', ' ', '→', '↙', '↓', '↘'];
const BITS: [usize; 9] = [16, 1, 32, 4, 0, 8, 32, 2, 16];
const RIGHT: usize = 8;

/// One place of the picture: a cell, an edge between two, or a block of cells.
#[derive(Clone, Default)]
pub(super) struct Spot {
    ground: Option<(Style, char)>,
    /// A bit for each way in which the route leads from here.
    ways: usize,
    /// Those of the straight `ways` that are walked more than once.
    pub(super) twice: usize,
    colour: Option<Colour>,
    arrow: Option<char>,
    label: Option<(String, Style)>,
}

impl Spot {
    /// What stands in it, and what fills the rest of its width.
    pub(super) fn pieces(&self, width: usize) -> [(Style, String); 2] {
        let line = |ways: usize, twice: usize| {
            let straight = LINES[twice.min(1)].chars().nth(ways & 15).unwrap_or(' ');
            let style = self.colour.map_or(Style::new(), Colour::style);
            (style, [straight, '╲', '╱', '╳'][ways >> 4])
        };
        let ground = self.ground.unwrap_or((Style::new(), ' '));
        let (style, character) = if self.ways == 0 { ground } else { line(self.ways, self.twice) };
        let character = self.arrow.filter(|_| "│─╲╱".contains(character)).unwrap_or(character);
        let (first, style) = self.label.clone().unwrap_or((character.into(), style));
        let (fill_style, fill) =
            if self.ways & RIGHT != 0 { line(0b1100, self.twice & RIGHT) } else { ground };
        // An empty label is the tail of one that stands further left.
        let rest = std::iter::repeat_n(fill, width.saturating_sub(first.width().max(1))).collect();
        [(style, first), (fill_style, rest)]
    }
}

pub(super) struct Canvas<'p> {
    pub(super) blocks: Blocks<'p>,
    /// Whether the edges between cells, and the border, have spots of their own.
    has_edges: bool,
    pub(super) spots: Vec<Spot>,
    /// The width of each column of spots.
    pub(super) widths: Vec<usize>,
    /// Those that show.
    pub(super) areas: Vec<Area<'p>>,
}

impl<'p> Canvas<'p> {
    /// The most detailed drawing that is at most `width` characters wide.
    pub(super) fn fitting(picture: &'p Picture<'p>, width: usize) -> Self {
        let has_edges = picture.fences.is_some();
        let spots = |cells: usize| if has_edges { 2 * cells + 1 } else { cells };
        if spots(picture.rows) <= MOST_ROWS && spots(picture.columns) <= width {
            let mut canvas = Self::new(Blocks::new(picture, [1, 1]), has_edges, usize::MAX);
            for least in [2, 1] {
                canvas.widen(least);
                if canvas.widths.iter().sum::<usize>() <= width {
                    return canvas;
                }
            }
        }
        // A block is twice as tall as wide, as a character is.
        let wide = (picture.columns.div_ceil(width.min(OVERVIEW_WIDTH)))
            .max(picture.rows.div_ceil(OVERVIEW_WIDTH));
        let mut canvas = Self::new(Blocks::new(picture, [2 * wide, wide]), false, 64);
        canvas.spread_labels();
        canvas
    }

    /// A canvas with `room` for so many markers of a kind.
    fn new(blocks: Blocks<'p>, has_edges: bool, room: usize) -> Self {
        let [rows, columns] =
            [blocks.rows, blocks.columns].map(|n| if has_edges { 2 * n + 1 } else { n });
        let (spots, widths) = (vec![Spot::default(); rows * columns], vec![1; columns]);
        let mut canvas = Self { blocks, has_edges, spots, widths, areas: Vec::new() };
        canvas.paint_ground();
        canvas.paint_route();
        for (marker, _) in marker::shown(&blocks.picture.groups, room) {
            let [a, b] = marker.cells.map(|cell| canvas.index(blocks.of(cell)));
            let spot = &mut canvas.spots[if has_edges { a.midpoint(b) } else { a }];
            let (mut name, style) = marker.name();
            if let Some((under, _)) = spot.label.as_ref().filter(|_| blocks.are_cells()) {
                name.push_str(if under.width() < 5 { under } else { "+" });
            }
            spot.label = Some((name, style));
        }
        canvas
    }

    /// The row or column of spots for this row or column of blocks.
    pub(super) fn line(&self, blocks: usize) -> usize {
        if self.has_edges { 2 * blocks + 1 } else { blocks }
    }

    fn index(&self, [row, column]: [usize; 2]) -> usize {
        self.line(row) * self.widths.len() + self.line(column)
    }

    fn next(&self, spot: usize, [down, right]: Way) -> usize {
        spot.wrapping_add_signed(down * self.widths.len() as isize + right)
    }

    fn paint_ground(&mut self) {
        let Blocks { picture, rows, columns, .. } = self.blocks;
        let centres = (0..rows * columns).map(|at| self.index([at / columns, at % columns]));
        let centres: Vec<_> = centres.collect();
        for (&centre, walls) in centres.iter().zip(self.blocks.walls()) {
            let shade = walls.round() as usize;
            self.spots[centre].ground = (shade > 0).then_some((WALL, SHADES[shade]));
        }
        for (area, covered) in self.blocks.areas() {
            for (&centre, _) in centres.iter().zip(covered).filter(|&(_, covered)| covered) {
                self.spots[centre].ground = Some((area.colour.style(), area.character));
            }
            self.areas.push(area);
        }
        let Some([below, right]) = picture.fences.as_ref().filter(|_| self.has_edges) else {
            return;
        };
        for (cell, &centre) in centres.iter().enumerate() {
            let (row, column) = (cell / columns, cell % columns);
            let sides = [
                ([-1, 0], row == 0),
                ([0, -1], column == 0),
                ([1, 0], row + 1 == rows || below(cell as u32)),
                ([0, 1], column + 1 == columns || right(cell as u32)),
            ];
            for ([down, across], _) in sides.into_iter().filter(|&(_, is_wall)| is_wall) {
                for along in -1..=1 {
                    let spot = self.next(centre, [down + along * across, across + along * down]);
                    self.spots[spot].ground = Some((WALL, SHADES[4]));
                }
            }
        }
    }

    fn paint_route(&mut self) {
        let are_cells = self.blocks.are_cells();
        for (count, (step, from, way)) in self.blocks.route().enumerate() {
            let mut here = self.index(from);
            for _ in 0..1 + usize::from(self.has_edges) {
                let there = self.next(here, way);
                for (spot, way) in [(here, way), (there, way.map(|by| -by))] {
                    let (spot, bit) = (&mut self.spots[spot], BITS[number(way)]);
                    spot.twice |= if are_cells { spot.ways & bit & 15 } else { 0 };
                    spot.ways |= bit;
                    spot.colour = spot.colour.or(step.colour);
                }
                here = there;
            }
            self.spots[here].arrow = (are_cells && count % 5 == 2).then_some(ARROWS[number(way)]);
        }
    }

    /// Makes each column `least` wide, or as wide as its longest label.
    fn widen(&mut self, least: usize) {
        self.widths.fill(least);
        for row in self.spots.chunks(self.widths.len()) {
            for (spot, width) in row.iter().zip(&mut self.widths) {
                *width = spot.label.as_ref().map_or(0, |(label, _)| label.width()).max(*width);
            }
        }
    }

    /// Lets each label run over the spots to its right. A label that would be cut short, and so
    /// read as another, is left out.
    fn spread_labels(&mut self) {
        for row in self.spots.chunks_mut(self.widths.len()) {
            for column in (0..row.len()).rev() {
                let Some((label, style)) = row[column].label.take() else { continue };
                let Some(spots) = row.get_mut(column..column + label.width()) else { continue };
                if spots.iter().all(|spot| spot.label.is_none()) {
                    let texts = [label].into_iter().chain(std::iter::repeat(String::new()));
                    spots
                        .iter_mut()
                        .zip(texts)
                        .for_each(|(it, text)| it.label = Some((text, style)));
                }
            }
        }
    }
}
