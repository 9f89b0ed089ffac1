//! A walk as SVG lines. It keeps to the right like traffic, and moves over a lane each time that it
//! goes the same way again, so that a walk that doubles back can still be followed.

use std::fmt::Write;

use super::scene::{self, Blocks};
use super::svg_map::colour;
use crate::itinerary::{self, Pickup, Steps};
use crate::{Direction, Label};

/// Passes beyond these are not drawn, which also bounds the picture's size.
const LANES: u8 = 3;

/// A straight piece of one walker's way, between the centres of two blocks.
struct Stretch {
    from: [usize; 2],
    to: [usize; 2],
    way: Direction,
    lane: u8,
    /// The key that the walk takes next.
    toward: Option<Label>,
}

/// The lines of a walk, coloured by the next of `pickups`.
pub(super) fn route(blocks: Blocks, pitch: f64, steps: Steps, pickups: &[Pickup]) -> String {
    let lanes = if blocks.are_cells() && pitch >= 8.0 { LANES } else { 1 };
    let walkers = stretches(blocks, steps, pickups, lanes);
    let lanes_used = walkers.iter().flatten().map(|stretch| stretch.lane + 1).max().unwrap_or(1);
    let spacing = pitch * (0.44 / f64::from(lanes_used)).min(0.26);
    let width = (0.5 * spacing).clamp(1.5, 3.0);
    let shift = |stretch: &Stretch| {
        let ([dx, dy], by) = (unit(stretch.way), spacing * (f64::from(stretch.lane) + 0.5));
        [-dy * by, dx * by]
    };
    let point = |[row, column]: [usize; 2], [dx, dy]: [f64; 2]| {
        [(column as f64 + 0.5) * pitch + dx, (row as f64 + 0.5) * pitch + dy]
    };
    // Where one stretch hands over to the next: at a turn, where their two lanes cross.
    let corner = |own: &Stretch, other: Option<&Stretch>, at| {
        let turns = |other: &&Stretch| (other.way < Direction::Left) != (own.way < Direction::Left);
        let ([x, y], [dx, dy]) = (shift(own), other.filter(turns).map_or([0.0; 2], shift));
        point(at, [x + dx, y + dy])
    };

    let mut svg = format!("<g class=\"route\" stroke-width=\"{width:.1}\">");
    for joined in walkers.iter().flat_map(|stretches| stretches.chunk_by(|a, b| a.to == b.from)) {
        let mut index: usize = 0;
        for leg in joined.chunk_by(|a, b| a.toward == b.toward) {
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
                if pitch >= 8.0 && (end[0] - start[0]).abs() + (end[1] - start[1]).abs() > 40.0 {
                    arrow(
                        &mut arrows,
                        [0, 1].map(|i| start[i].midpoint(end[i])),
                        stretch.way,
                        1.7 * width,
                    );
                }
                index += 1;
            }
            let paint = (leg[0].toward)
                .map_or("class=\"plain\"".to_owned(), |key| format!("stroke=\"{}\"", colour(key)));
            _ = write!(svg, "<path {paint} d=\"M{}{arrows}\"/>", line.trim_start());
        }
    }
    svg + "</g>\n"
}

/// The way of each walker.
fn stretches(blocks: Blocks, steps: Steps, pickups: &[Pickup], lanes: u8) -> Vec<Vec<Stretch>> {
    let mut walkers: Vec<Vec<Stretch>> = blocks.maze.starts().iter().map(|_| Vec::new()).collect();
    let mut passes = vec![[0u8; 4]; blocks.rows * blocks.columns];
    for (done, stride) in itinerary::strides(blocks.maze, steps).enumerate() {
        let (from, to) = (blocks.of(stride.from), blocks.of(stride.to));
        let Some(way) = scene::heading(from, to) else { continue };
        let passed = &mut passes[from[0] * blocks.columns + from[1]][way as usize];
        let lane = *passed;
        if lane == lanes {
            continue;
        }
        *passed += 1;
        let toward =
            pickups.get(pickups.partition_point(|key| key.after <= done)).map(|key| key.label);
        match walkers[stride.walker].last_mut() {
            Some(last)
                if (last.to, last.way, last.lane, last.toward) == (from, way, lane, toward) =>
            {
                last.to = to;
            }
            _ => walkers[stride.walker].push(Stretch { from, to, way, lane, toward }),
        }
    }
    walkers
}

/// One step in this direction, as x and y.
fn unit(way: Direction) -> [f64; 2] {
    [[0.0, -1.0], [0.0, 1.0], [-1.0, 0.0], [1.0, 0.0]][way as usize]
}

fn arrow(path: &mut String, [x, y]: [f64; 2], way: Direction, size: f64) {
    let [dx, dy] = unit(way).map(|part| part * size);
    let [left, right] = [[x - dx + dy, y - dy - dx], [x - dx - dy, y - dy + dx]];
    _ = write!(
        path,
        "M{:.1} {:.1} {x:.1} {y:.1} {:.1} {:.1}",
        left[0], left[1], right[0], right[1]
    );
}
