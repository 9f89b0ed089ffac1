//! A route as SVG lines.
//!
//! Where the cells are large enough, a route that doubles back keeps to the right, and moves over
//! one lane each time that it goes the same way again. Elsewhere it is one line through the
//! centres. Passes beyond the last lane are not drawn, which also bounds the picture's size.

use std::fmt::Write;

use super::Colour;
use super::blocks::{Blocks, Way, number};

/// A straight piece of one walker's route, between the centres of two blocks.
struct Stretch {
    from: [usize; 2],
    to: [usize; 2],
    way: Way,
    lane: u8,
    colour: Option<Colour>,
}

impl Stretch {
    /// Its direction as x and y, of length 1.
    fn unit(&self) -> [f64; 2] {
        let [y, x] = self.way.map(|by| by as f64);
        [x / x.hypot(y), y / x.hypot(y)]
    }
}

/// The lines of the route, where a block is `pitch` pixels wide.
pub(super) fn lines(blocks: Blocks, pitch: f64, is_coloured: bool) -> String {
    // Each lane takes 8 pixels of a cell, counting both directions.
    let lanes = if blocks.are_cells() && pitch >= 16.0 { (pitch as u8 / 8).min(3) } else { 0 };
    let (walkers, doubles_back) = stretches(blocks, lanes, is_coloured);
    let lanes_used = walkers.iter().flatten().map(|stretch| stretch.lane + 1).max().unwrap_or(1);
    let spacing = pitch * (0.4 / f64::from(lanes_used)).min(0.26);
    let width = (0.6 * spacing).clamp(1.5, 3.0);
    let spacing = if doubles_back && lanes > 0 { spacing } else { 0.0 };
    let offset = |stretch: &Stretch| spacing * (f64::from(stretch.lane) + 0.5);
    // Where one stretch hands over to another: at a turn, where their two lanes cross.
    let corner = |own: &Stretch, other: Option<&Stretch>, [row, column]: [usize; 2]| {
        let other = other.unwrap_or(own);
        let ([x, y], [other_x, other_y]) = (own.unit(), other.unit());
        let (sine, cosine) = (x * other_y - y * other_x, x * other_x + y * other_y);
        let ahead =
            if sine.abs() < 0.1 { 0.0 } else { (offset(own) * cosine - offset(other)) / sine };
        let [centre_x, centre_y] = [column, row].map(|at| (at as f64 + 0.5) * pitch);
        [centre_x + ahead * x - offset(own) * y, centre_y + ahead * y + offset(own) * x]
    };

    let mut svg = format!("<g class=\"route\" stroke-width=\"{width:.1}\">");
    for joined in walkers.iter().flat_map(|stretches| stretches.chunk_by(|a, b| a.to == b.from)) {
        let mut index: usize = 0;
        for leg in joined.chunk_by(|a, b| a.colour == b.colour) {
            let (mut line, mut arrows) = (String::new(), String::new());
            for stretch in leg {
                let start = corner(stretch, joined.get(index.wrapping_sub(1)), stretch.from);
                let end = corner(stretch, joined.get(index + 1), stretch.to);
                for [x, y] in [start, end] {
                    let next = format!(" {x:.1} {y:.1}");
                    if !line.ends_with(&next) {
                        line += &next;
                    }
                }
                let is_long = (end[0] - start[0]).hypot(end[1] - start[1]) > 40.0;
                if is_long && pitch >= 8.0 && (lanes > 0 || !doubles_back) {
                    let middle = [0, 1].map(|axis| start[axis].midpoint(end[axis]));
                    arrows += &arrow(middle, stretch.unit().map(|part| 1.6 * width * part));
                }
                index += 1;
            }
            _ = write!(svg, "<path {} d=\"M{}{arrows}\"/>", stroke(leg[0].colour), &line[1..]);
        }
    }
    svg + "</g>\n"
}

pub(super) fn stroke(colour: Option<Colour>) -> String {
    colour.map_or("class=\"plain\"".to_owned(), |colour| format!("stroke=\"{colour}\""))
}

/// The stretches of each walker, and whether any edge is walked twice. With no `lanes`, an edge is
/// drawn once for both directions.
fn stretches(blocks: Blocks, lanes: u8, is_coloured: bool) -> (Vec<Vec<Stretch>>, bool) {
    let (mut walkers, mut doubles_back) = (Vec::<Vec<Stretch>>::new(), false);
    let mut passes = vec![[0_u8; 9]; blocks.rows * blocks.columns];
    let index = |[row, column]: [usize; 2]| row * blocks.columns + column;
    for (step, from, way) in blocks.route() {
        let (to, colour) = (blocks.of(step.to), step.colour.filter(|_| is_coloured));
        let lane = passes[index(from)][number(way)];
        let is_walked = lane > 0 || passes[index(to)][number(way.map(|by| -by))] > 0;
        doubles_back |= is_walked;
        if is_walked && lane >= lanes {
            continue;
        }
        passes[index(from)][number(way)] += 1;
        walkers.resize_with(walkers.len().max(step.walker + 1), Vec::new);
        match walkers[step.walker].last_mut() {
            Some(last)
                if (last.to, last.way, last.lane, last.colour) == (from, way, lane, colour) =>
            {
                last.to = to;
            }
            _ => walkers[step.walker].push(Stretch { from, to, way, lane, colour }),
        }
    }
    (walkers, doubles_back)
}

/// An arrowhead with its tip at a point.
fn arrow([x, y]: [f64; 2], [dx, dy]: [f64; 2]) -> String {
    let [left, right] = [[x - dx + dy, y - dy - dx], [x - dx - dy, y - dy + dx]];
    format!("M{:.1} {:.1} {x:.1} {y:.1} {:.1} {:.1}", left[0], left[1], right[0], right[1])
}
