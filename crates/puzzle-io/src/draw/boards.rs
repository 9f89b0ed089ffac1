//! A puzzle on a small board, drawn after each move.

use std::fmt::Write;

use unicode_width::UnicodeWidthStr;

use super::page::{Page, Panel, label};
use super::{Screen, moves_as_text, printable};

/// In pixels, the side of a cell.
const CELL: usize = 24;

/// One position of a puzzle whose pieces are rectangles of cells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    /// The number of cells in a row.
    pub columns: usize,
    /// Row by row: the name of the piece in each cell, nothing if it is free, or `#` for a wall.
    pub cells: Vec<String>,
    /// The red piece, which is to leave by the right edge.
    pub red: Option<&'static str>,
}

/// A solution as a series of boards.
#[derive(Clone, Copy, Debug)]
pub struct Boards<'a> {
    /// The position before the first move.
    pub start: &'a Board,
    /// The name of each move.
    pub moves: &'a [String],
    /// The position after each move.
    pub after: &'a [Board],
}

impl Boards<'_> {
    /// The most moves whose boards are drawn.
    pub const MOST: usize = 200;

    fn frames(&self) -> Vec<(String, &Board)> {
        let titles = (1..).zip(self.moves).map(|(number, name)| format!("{number}. {name}"));
        let later = titles.zip(self.after).take(Self::MOST);
        [("start".to_owned(), self.start)].into_iter().chain(later).collect()
    }

    /// The boards in rows that fit the screen, and then all the moves.
    pub fn text(&self, screen: Screen) -> String {
        let lines = |(title, board): (String, &Board)| {
            let width = board.cells.iter().map(|cell| cell.width()).fold(1, usize::max);
            let cell =
                |cell: &String| format!("{:>width$}", if cell.is_empty() { "." } else { cell });
            let rows = board.cells.chunks(board.columns);
            let rows = rows.map(|row| row.iter().map(cell).collect::<Vec<_>>().join(" "));
            [title].into_iter().chain(rows).map(|line| printable(&line)).collect::<Vec<_>>()
        };
        let frames: Vec<_> = self.frames().into_iter().map(lines).collect();
        let width = frames.iter().flatten().map(|line| line.width()).max().unwrap_or(0) + 4;
        let mut text = String::new();
        for row in frames.chunks((screen.width / width).max(1)) {
            for line in 0..row[0].len() {
                let line: String = row.iter().map(|it| format!("{:width$}", it[line])).collect();
                _ = writeln!(text, "{}", line.trim_end());
            }
            text.push('\n');
        }
        text + &moves_as_text(self.moves, screen)
    }

    /// The boards as SVG, with the piece that each move slid picked out.
    pub fn svg(&self, title: &str, caption: &str) -> String {
        let frames = self.frames();
        let panels = frames.iter().enumerate().map(|(index, (caption, board))| {
            let svg = board.pieces(frames[index.saturating_sub(1)].1);
            Panel { title: "", caption, svg }
        });
        let mut page = Page::new(title, caption);
        page.panels(&panels.collect::<Vec<_>>(), self.start.size().map(|side| side as f64));
        page.finish()
    }
}

impl Board {
    fn size(&self) -> [usize; 2] {
        [self.columns * CELL, self.cells.len() / self.columns * CELL]
    }

    /// The floor, each piece as one shape, and the red one's way out.
    fn pieces(&self, before: &Self) -> String {
        let (Self { columns, cells, red }, [width, height]) = (self, self.size());
        let mut svg = format!(
            "<rect class=\"floor\" width=\"{width}\" height=\"{height}\" stroke=\"#8c959f\"/>"
        );
        for (first, piece) in cells.iter().enumerate().filter(|(_, piece)| !piece.is_empty()) {
            let is_wall = piece == "#";
            if !is_wall && cells[..first].contains(piece) {
                continue;
            }
            let last =
                cells.iter().rposition(|cell| cell == piece).filter(|_| !is_wall).unwrap_or(first);
            let (x, y) = (first % columns * CELL + 2, first / columns * CELL + 2);
            let sides =
                [(last % columns).abs_diff(first % columns), last / columns - first / columns];
            let [wide, high] = sides.map(|more| (more + 1) * CELL - 4);
            let moved = [first, last].iter().any(|&at| before.cells.get(at) != Some(piece));
            let is_red = *red == Some(piece);
            let (paint, ink) = match (is_wall, is_red, moved) {
                (true, ..) => ("class=\"wall\"", ""),
                (_, true, _) => ("fill=\"#dc2626\"", "white"),
                (.., true) => ("class=\"moved\"", ""),
                _ => ("class=\"piece\"", ""),
            };
            let stroke = if moved { "#8c959f" } else { "none" };
            _ = write!(
                svg,
                "<rect x=\"{x}\" y=\"{y}\" width=\"{wide}\" height=\"{high}\" rx=\"4\" {paint} \
                 stroke=\"{stroke}\"/>"
            );
            let centre = [x + wide / 2, y + high / 2].map(|at| at as f64);
            svg += &label(centre, 13.0, ink, piece.trim_matches('#'));
            if is_red {
                _ = write!(
                    svg,
                    "<path {paint} d=\"M{} {}l9 7-9 7z\"><title>exit</title></path>",
                    width + 2,
                    y + 3
                );
            }
        }
        svg
    }
}
