//! The layers of one grid in SVG: areas, heat, walls, markers and coordinates.

use std::collections::HashMap;
use std::fmt::Write;

use unicode_width::UnicodeWidthStr;

use super::blocks::Blocks;
use super::marker::{self, FEW};
use super::{Area, Marker, Picture, Recording, Shape};
use crate::draw::page::label;

pub(super) const HEAT_LEVELS: usize = 8;
/// In pixels, the least and the most that a block's side may be.
const PITCH: [f64; 2] = [4.0, 36.0];

pub(super) fn heat_opacity(level: usize) -> f64 {
    0.1 + 0.8 * level as f64 / HEAT_LEVELS as f64
}

pub(super) fn tint(area: Area) -> String {
    format!("fill=\"{}\" fill-opacity=\".3\"", area.colour)
}

/// A picture at a scale.
#[derive(Clone, Copy)]
pub(super) struct Layers<'p> {
    pub(super) blocks: Blocks<'p>,
    /// The side of a block in pixels.
    pub(super) pitch: f64,
}

impl<'p> Layers<'p> {
    /// The finest scale at which neither side is longer than `pixels`.
    pub(super) fn new(picture: &'p Picture<'p>, pixels: f64) -> Self {
        let side = picture.rows.max(picture.columns).div_ceil((pixels / PITCH[0]) as usize);
        let blocks = Blocks::new(picture, [picture.recording.map_or(side, |it| it.side); 2]);
        let pitch = (pixels / blocks.rows.max(blocks.columns) as f64).floor().min(PITCH[1]);
        Self { blocks, pitch }
    }

    /// Width and height in pixels.
    pub(super) fn size(self) -> [f64; 2] {
        [self.blocks.columns, self.blocks.rows].map(|count| count as f64 * self.pitch)
    }

    pub(super) fn walls(self) -> String {
        let Self { blocks: Blocks { picture, rows, columns, .. }, pitch } = self;
        let levels: Vec<_> = self.blocks.walls().iter().map(|it| it.ceil() as usize).collect();
        let svg = self.shading("class=\"wall\"", &levels, |level| level as f64 / 4.0);
        let Some([below, right]) = picture.fences.as_ref().filter(|_| self.blocks.are_cells())
        else {
            return svg;
        };
        let mut path = format!("M0 0H{columns}V{rows}H0z");
        for cell in 0..(rows * columns) as u32 {
            let [row, column] = self.blocks.of(cell);
            if row + 1 < rows && below(cell) {
                _ = write!(path, "M{column} {}h1", row + 1);
            }
            if column + 1 < columns && right(cell) {
                _ = write!(path, "M{} {row}v1", column + 1);
            }
        }
        let width = (1.2 / pitch).max(0.1);
        format!(
            "{svg}<path class=\"fence\" transform=\"scale({pitch})\" stroke-width=\"{width:.2}\" \
             d=\"{path}\"/>"
        )
    }

    pub(super) fn area(self, area: Area, covered: Vec<bool>) -> String {
        let levels: Vec<_> = covered.into_iter().map(usize::from).collect();
        self.shading(&tint(area), &levels, |_| 1.0)
    }

    /// The expansions in a cell, on a logarithmic scale that ends at `hottest`.
    pub(super) fn heat(self, recording: &Recording, hottest: u64) -> String {
        let log = |count: u64| u128::from(count).pow(2).ilog2() as usize;
        let level = |count| match count {
            0 => 0,
            _ => 1 + (log(count) * (HEAT_LEVELS - 1)).div_ceil(log(hottest.max(2))),
        };
        let levels: Vec<_> = recording.heat().map(level).collect();
        let mut svg = self.shading("class=\"heat\"", &levels, heat_opacity);
        for block in self.lone(|block| levels[block] > 0) {
            let opacity = heat_opacity(levels[block]);
            _ = write!(svg, "<g class=\"heat\" opacity=\"{opacity:.2}\">{}</g>", self.halo(block));
        }
        svg
    }

    /// A few of the hot blocks that have no hot neighbour. A search that jumps from marker to
    /// marker is hot only under them, where it takes a halo to show.
    pub(super) fn lone(self, is_hot: impl Fn(usize) -> bool) -> impl Iterator<Item = usize> {
        let (columns, count) = (self.blocks.columns, self.blocks.rows * self.blocks.columns);
        let is_lone = move |&at: &usize| {
            let rows = [at.wrapping_sub(columns), at, at + columns].into_iter();
            let mut near = rows.flat_map(|at| [at.wrapping_sub(1), at, at.wrapping_add(1)]);
            is_hot(at) && !near.any(|near| near != at && near < count && is_hot(near))
        };
        (0..count).filter(is_lone).take(FEW)
    }

    pub(super) fn halo(self, block: usize) -> String {
        let (columns, r) = (self.blocks.columns, (0.7 * self.pitch).max(11.0));
        let [x, y] = [block % columns, block / columns].map(|at| (at as f64 + 0.5) * self.pitch);
        format!("<circle cx=\"{x}\" cy=\"{y}\" r=\"{r:.0}\"/>")
    }

    /// Fills each block by its level, where 0 is clear, with one path for each level.
    fn shading(self, paint: &str, levels: &[usize], opacity: impl Fn(usize) -> f64) -> String {
        let mut svg = String::new();
        for (level, path) in self.paths(levels) {
            let (opacity, pitch) = (opacity(level), self.pitch);
            _ = write!(
                svg,
                "<path {paint} opacity=\"{opacity:.2}\" transform=\"scale({pitch})\" d=\"{path}\"/>"
            );
        }
        svg
    }

    /// Each level above 0 that a block has, with the outline of all such, in units of a block.
    pub(super) fn paths(self, levels: &[usize]) -> impl Iterator<Item = (usize, String)> + use<> {
        let mut paths = vec![String::new(); levels.iter().max().map_or(0, |most| most + 1)];
        for (row, levels) in levels.chunks(self.blocks.columns).enumerate() {
            let mut column = 0;
            for run in levels.chunk_by(|a, b| a == b) {
                _ = write!(paths[run[0]], "M{column} {row}h{0}v1h-{0}z", run.len());
                column += run.len();
            }
        }
        paths.into_iter().enumerate().skip(1).filter(|(_, path)| !path.is_empty())
    }

    /// The markers. With a picture to themselves, they are larger and show their turn.
    pub(super) fn markers(self, is_alone: bool) -> String {
        let Self { blocks, pitch } = self;
        // Markers stay legible, so on a small scale they cover their neighbours and must be few.
        let radius = (0.42 * pitch).clamp(if is_alone { 7.0 } else { 5.5 }, 11.0);
        let most = if is_alone { usize::MAX } else { 2 * FEW };
        let room = if blocks.are_cells() && pitch >= 12.0 { most } else { FEW };
        let markers = marker::shown(&blocks.picture.groups, room);
        let has_route = blocks.picture.route.steps().next().is_some();
        let order = blocks.picture.order.1.iter().filter(|_| is_alone);
        let turns: HashMap<_, _> = order.map(|(marker, _)| marker).zip(1..).collect();
        // For each place, how many markers are drawn there so far, and how many it has.
        let mut crowds: HashMap<[u32; 2], (usize, usize)> = HashMap::new();
        markers.iter().for_each(|(marker, _)| crowds.entry(marker.cells).or_default().1 += 1);

        let mut svg = String::new();
        for (marker, used) in markers {
            let [a, b] = marker.cells.map(|cell| blocks.of(cell));
            let centre = [1, 0].map(|axis| (a[axis] + b[axis] + 1) as f64 / 2.0 * pitch);
            let (placed, crowd) = crowds.entry(marker.cells).or_default();
            let ([x, y], mut radius) = self.seat(centre, radius, *placed, *crowd);
            *placed += 1;
            let mut drawn = String::new();
            if let Some(colour) = marker.colour.filter(|_| a != b) {
                let [dx, dy] = if a[0] == b[0] { [0.0, pitch] } else { [pitch, 0.0] };
                let (x, y, width) = (x - dx / 2.0, y - dy / 2.0, (0.16 * pitch).max(1.5));
                drawn = format!(
                    "<path stroke=\"{colour}\" stroke-width=\"{width:.1}\" d=\"M{x} {y}l{dx} {dy}\"/>",
                );
                radius = (0.8 * radius).max(5.0);
            }
            drawn += &symbol(marker, [x, y], radius, turns.get(marker).copied());
            if has_route && !used {
                drawn = format!("<g opacity=\".5\">{drawn}</g>");
            }
            _ = writeln!(svg, "{drawn}");
        }
        svg
    }

    /// The centre and the radius of marker `index` of the `crowd` that share the place at `centre`.
    /// They stand side by side in a square.
    fn seat(self, centre: [f64; 2], radius: f64, index: usize, crowd: usize) -> ([f64; 2], f64) {
        let across = (crowd - 1).isqrt() + 1;
        let radius = (self.pitch / 2.0 / across as f64).max(7.0).min(radius);
        let shift = |at: usize, of: usize| (2.0 * at as f64 + 1.0 - of as f64) * radius;
        let [dx, dy] =
            [shift(index % across, across), shift(index / across, crowd.div_ceil(across))];
        ([centre[0] + dx, centre[1] + dy], radius)
    }

    /// The numbers of the rows and columns, if wanted, and the room that they take left and above.
    pub(super) fn coordinates(self) -> (String, [f64; 2]) {
        let Picture { rows, columns, has_coordinates, .. } = *self.blocks.picture;
        if !has_coordinates {
            return Default::default();
        }
        let width = |count: usize| 6.5 * count.to_string().len() as f64 + 5.0;
        let mut svg = String::new();
        for (axis, room) in [12.0, width(columns)].into_iter().enumerate() {
            for (number, block) in self.blocks.ticks(axis, (room / self.pitch).ceil() as usize) {
                let at = (block as f64 + 0.5) * self.pitch;
                let (x, y, anchor) = [(-5.0, at + 3.5, "end"), (at, -6.0, "middle")][axis];
                _ = write!(
                    svg,
                    "<text x=\"{x}\" y=\"{y}\" text-anchor=\"{anchor}\" class=\"soft tick\">{number}</text>"
                );
            }
        }
        (svg, [width(rows), 16.0])
    }
}

/// A marker of radius `r` round a point. `turn` adds a numbered badge.
pub(super) fn symbol(marker: &Marker, at: [f64; 2], r: f64, turn: Option<usize>) -> String {
    let disc = |[x, y]: [f64; 2], r: f64, paint: &str| {
        format!("<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"{r:.1}\" {paint}/>")
    };
    let lettering = |at, r: f64, class, text: &str| {
        label(at, r * (2.7 / text.width() as f64).min(1.55), class, text)
    };
    let ([x, y], ink, paper) = (at, "class=\"ink rim\"", "class=\"paper\"");
    let paint = marker.colour.map(|colour| format!("class=\"rim\" fill=\"{colour}\""));
    let paint = paint.as_deref().unwrap_or(ink);
    let outline = |path: String| format!("<path {paint} d=\"{path}z\"/>");
    let mut svg = match marker.shape {
        Shape::Start if marker.label.is_empty() => {
            let (left, top) = (x - 0.35 * r, y - 0.55 * r);
            let sides = format!("l{:.1} {1:.1}l-{0:.1} {1:.1}z", 0.95 * r, 0.55 * r);
            format!("{}<path {paper} d=\"M{left:.1} {top:.1}{sides}\"/>", disc(at, r, paint))
        }
        Shape::Start => disc(at, r + 2.0, ink) + &disc(at, r, paint),
        Shape::Exit => disc(at, r, paint) + &disc(at, 0.68 * r, paper) + &disc(at, 0.42 * r, paint),
        Shape::Key => disc(at, r, paint),
        Shape::Door => {
            outline(format!("M{:.1} {:.1}h{2:.1}v{2:.1}h-{2:.1}", x - r, y - r, 2.0 * r))
        }
        Shape::Sign => {
            let r = 1.3 * r;
            outline(format!("M{x:.1} {:.1}l{r:.1} {r:.1}-{r:.1} {r:.1}-{r:.1}-{r:.1}", y - r))
        }
    };
    if !marker.label.is_empty() {
        svg += &lettering(at, r, "white", &marker.label);
    }
    if let Some(turn) = turn {
        let (badge, r) = ([x + 1.1 * r, y - 1.1 * r], (0.6 * r).max(6.0));
        svg += &(disc(badge, r, ink) + &lettering(badge, r, "paper", &turn.to_string()));
    }
    svg
}
