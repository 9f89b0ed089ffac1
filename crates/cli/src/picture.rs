//! What the commands that draw hand to a puzzle, and how a puzzle on a small board is drawn.

use std::fmt::Write;

use unicode_width::UnicodeWidthStr;

use crate::answer::{Answer, Board, Steps};

/// What a terminal can show.
#[derive(Clone, Copy)]
pub(crate) struct Screen {
    pub(crate) width: usize,
    pub(crate) colour: bool,
}

/// One answer, to be drawn beside others.
pub(crate) struct View<'a> {
    pub(crate) title: String,
    pub(crate) caption: String,
    pub(crate) answer: &'a Answer,
    /// The states expanded in each row-major cell, up to the last that has any.
    pub(crate) heat: Option<Vec<u32>>,
}

/// The most boards in one picture. Of a longer solution, only the names of the moves go on.
const MOST_BOARDS: usize = 200;

/// In pixels, the side of a cell.
const CELL: usize = 24;

/// The start, and each move with the board after it.
fn frames<'a>(start: Option<&'a Board>, answer: &'a Answer) -> Vec<(String, &'a Board)> {
    let mut frames: Vec<_> = start.map(|board| ("start".to_owned(), board)).into_iter().collect();
    if let Some(Steps::Moves { names, boards, .. }) = answer.steps() {
        let titles = (1..).zip(names).map(|(number, name)| format!("{number}. {name}"));
        frames.extend(titles.zip(boards).take(MOST_BOARDS));
    }
    frames
}

/// The boards in rows that fit the screen, and then the moves.
pub(crate) fn boards_as_text(start: Option<&Board>, answer: &Answer, screen: Screen) -> String {
    let lines = |(title, board): (String, &Board)| {
        let width = board.cells.iter().map(|cell| cell.width()).fold(1, usize::max);
        let cell = |cell: &String| format!("{:>width$}", if cell.is_empty() { "." } else { cell });
        let rows = board.cells.chunks(board.columns);
        let rows = rows.map(|row| row.iter().map(cell).collect::<Vec<_>>().join(" "));
        [title].into_iter().chain(rows).collect::<Vec<_>>()
    };
    let frames: Vec<_> = frames(start, answer).into_iter().map(lines).collect();
    let width = frames.iter().flatten().map(|line| line.width()).max().unwrap_or(0) + 4;
    let mut text = String::new();
    for row in frames.chunks((screen.width / width).max(1)) {
        for line in 0..row[0].len() {
            let line: String = row.iter().map(|frame| format!("{:width$}", frame[line])).collect();
            _ = writeln!(text, "{}", line.trim_end());
        }
        text.push('\n');
    }
    text + &moves_as_text(answer, screen)
}

/// The names of the moves, if there are any, in lines that fit the screen.
pub(crate) fn moves_as_text(answer: &Answer, screen: Screen) -> String {
    let Some(Steps::Moves { names, .. }) = answer.steps() else { return String::new() };
    let (mut text, mut line) = (String::new(), "Moves:".to_owned());
    for (index, name) in names.iter().enumerate() {
        if line.width() + name.width() + 2 > screen.width {
            _ = writeln!(text, "{}", std::mem::replace(&mut line, " ".to_owned()));
        }
        _ = write!(line, " {name}{}", if index + 1 < names.len() { "," } else { "" });
    }
    if names.is_empty() { text } else { text + &line + "\n" }
}

/// The boards as a self-contained SVG picture, with the piece that each move slid picked out.
pub(crate) fn boards_as_svg(start: &Board, view: &View) -> String {
    const ACROSS: usize = 8;
    let frames = frames(Some(start), view.answer);
    let frame_width = start.columns.max(4) * CELL + 20;
    let frame_height = start.cells.len() / start.columns * CELL + 36;
    let width = 20 + frames.len().clamp(5, ACROSS) * frame_width;
    let height = 64 + frames.len().div_ceil(ACROSS) * frame_height;
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\" font-family=\"system-ui,Helvetica,Arial,sans-serif\" \
         font-size=\"13\" fill=\"#1f2328\">\n<rect width=\"100%\" height=\"100%\" rx=\"8\" fill=\"#fff\"/>\n\
         <text x=\"20\" y=\"28\" font-size=\"15\" font-weight=\"700\">{}</text>\
         <text x=\"20\" y=\"48\">{}</text>\n",
        escape(&view.title),
        escape(&view.caption),
    );
    for (index, (title, board)) in frames.iter().enumerate() {
        let (left, top) = (20 + index % ACROSS * frame_width, 82 + index / ACROSS * frame_height);
        _ = write!(svg, "<text x=\"{left}\" y=\"{}\">{}</text>", top - 6, escape(title));
        let pieces = pieces_as_svg(board, frames[index.saturating_sub(1)].1);
        _ = writeln!(svg, "<g transform=\"translate({left} {top})\">{pieces}</g>");
    }
    svg + "</svg>\n"
}

/// The floor, each piece as one shape, and the red one's way out.
fn pieces_as_svg(board: &Board, before: &Board) -> String {
    let Board { columns, cells, red } = board;
    let (width, height) = (columns * CELL, cells.len() / columns * CELL);
    let mut svg = format!(
        "<rect width=\"{width}\" height=\"{height}\" fill=\"#f3f4f6\" stroke=\"#8c959f\"/>"
    );
    for (first, piece) in cells.iter().enumerate().filter(|(_, piece)| !piece.is_empty()) {
        let is_wall = piece == "#";
        if !is_wall && cells[..first].contains(piece) {
            continue;
        }
        let last =
            cells.iter().rposition(|cell| cell == piece).filter(|_| !is_wall).unwrap_or(first);
        let (x, y) = (first % columns * CELL + 2, first / columns * CELL + 2);
        let [wide, high] = [last % columns - first % columns, last / columns - first / columns]
            .map(|more| (more + 1) * CELL - 4);
        let moved = [first, last].iter().any(|&at| before.cells[at] != *piece);
        let is_red = *red == Some(piece);
        let (fill, ink) = match (is_wall, is_red, moved) {
            (true, ..) => ("#57606a", "none"),
            (_, true, _) => ("#dc2626", "#fff"),
            (.., true) => ("#fdba74", "#1f2328"),
            _ => ("#bfdbfe", "#1f2328"),
        };
        _ = write!(
            svg,
            "<rect x=\"{x}\" y=\"{y}\" width=\"{wide}\" height=\"{high}\" rx=\"4\" fill=\"{fill}\" \
             stroke=\"{}\"/><text x=\"{}\" y=\"{}\" text-anchor=\"middle\" fill=\"{ink}\">{}</text>",
            if moved { "#1f2328" } else { "none" },
            x + wide / 2,
            y + high / 2 + 5,
            escape(piece.trim_matches('#')),
        );
        if is_red {
            _ = write!(
                svg,
                "<path fill=\"{fill}\" d=\"M{} {}l9 7-9 7z\"><title>exit</title></path>",
                width + 2,
                y + 3
            );
        }
    }
    svg
}

fn escape(text: &str) -> String {
    crate::output::printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
