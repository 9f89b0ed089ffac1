//! The layers of one SVG panel: heat, walls, and the things that stand in the maze.

use std::collections::HashMap;
use std::fmt::Write;

use super::scene::{self, Blocks, Mark, Thing};
use super::svg_route;
use crate::itinerary::{Pickup, Steps};
use crate::{Cell, Direction, Gate, Label, Layout, Maze};

/// Mid tones, which stand out from both grounds and carry white lettering.
const COLOURS: [&str; 10] = [
    "#dc2626", "#2563eb", "#16913f", "#9d46e8", "#c2610a", "#0b8ba8", "#d6277f", "#6f8c0b",
    "#6366f1", "#a16a4b",
];
pub(super) const HEAT_LEVELS: usize = 8;
/// The most keys, doors or exits that a small scale has room for.
const MOST_MARKS: usize = 100;
/// In pixels, the least and the most that a block's side may be.
const PITCH: [f64; 2] = [4.0, 36.0];

pub(super) fn colour(label: Label) -> &'static str {
    COLOURS[(label.0 as usize - 1) % COLOURS.len()]
}

pub(super) fn heat_opacity(level: usize) -> f64 {
    0.1 + 0.8 * level as f64 / HEAT_LEVELS as f64
}

/// A maze at a scale.
pub(super) struct Map<'m> {
    pub(super) blocks: Blocks<'m>,
    /// The side of a block in pixels.
    pitch: f64,
}

impl<'m> Map<'m> {
    /// The finest scale at which neither side is longer than `pixels`.
    pub(super) fn new(maze: &'m Maze, pixels: f64) -> Self {
        let side =
            (maze.rows().max(maze.columns()) as usize).div_ceil((pixels / PITCH[0]) as usize);
        let blocks = Blocks::new(maze, [side; 2]);
        let pitch = (pixels / blocks.rows.max(blocks.columns) as f64).floor().min(PITCH[1]);
        Self { blocks, pitch }
    }

    /// Width and height in pixels.
    pub(super) fn size(&self) -> [f64; 2] {
        [self.blocks.columns, self.blocks.rows].map(|count| count as f64 * self.pitch)
    }

    pub(super) fn walls(&self) -> String {
        let Blocks { maze, rows, columns, .. } = self.blocks;
        if maze.layout() == Layout::Tiles || !self.blocks.are_cells() {
            let levels: Vec<_> =
                self.blocks.walls().iter().map(|walls| (walls * 4.0).ceil() as usize).collect();
            return self.shading("wall", &levels, |level| level as f64 / 4.0);
        }
        let mut path = format!("M0 0H{columns}V{rows}H0z");
        for (cell, way) in
            maze.inner_edges().filter(|&(cell, way)| maze.gate(cell, way) == Gate::WALL)
        {
            let [row, column] = self.blocks.of(cell);
            _ = match way {
                Direction::Down => write!(path, "M{column} {}h1", row + 1),
                _ => write!(path, "M{} {row}v1", column + 1),
            };
        }
        let (pitch, width) = (self.pitch, (1.2 / self.pitch).max(0.1));
        format!(
            "<path class=\"fence\" transform=\"scale({pitch})\" stroke-width=\"{width:.2}\" d=\"{path}\"/>"
        )
    }

    pub(super) fn water(&self, water: &[bool]) -> String {
        let levels: Vec<_> = self.blocks.flooded(water).map(usize::from).collect();
        if levels.contains(&1) { self.shading("water", &levels, |_| 1.0) } else { String::new() }
    }

    /// The counts of `heat` on a logarithmic scale that ends at `hottest`.
    pub(super) fn heat(&self, heat: &[u32], hottest: u32) -> String {
        let counts = self.blocks.means(heat, |&count| count);
        let level = |&count: &f64| {
            let log = |count: u32| u64::from(count.max(1)).pow(2).ilog2() as usize;
            let above_one = (log(count as u32) * (HEAT_LEVELS - 1)).div_ceil(log(hottest.max(2)));
            if count > 0.0 { 1 + above_one } else { 0 }
        };
        let levels: Vec<_> = counts.iter().map(level).collect();
        let mut svg = self.shading("heat", &levels, heat_opacity);

        // A search of the contracted maze is hot only under keys and doors, so give those a halo.
        let columns = self.blocks.columns;
        let is_cold = |index: usize| levels.get(index).is_none_or(|&level| level == 0);
        let is_lone = |&index: &usize| {
            let near =
                [index.wrapping_sub(columns), index.wrapping_sub(1), index + 1, index + columns];
            !is_cold(index) && near.into_iter().all(is_cold)
        };
        for index in (0..levels.len()).filter(is_lone).take(MOST_MARKS) {
            let [x, y] =
                [index % columns, index / columns].map(|at| (at as f64 + 0.5) * self.pitch);
            let (r, opacity) = ((0.7 * self.pitch).max(11.0), heat_opacity(levels[index]));
            _ = write!(
                svg,
                "<circle class=\"heat\" cx=\"{x}\" cy=\"{y}\" r=\"{r:.0}\" opacity=\"{opacity:.2}\"/>"
            );
        }
        svg
    }

    /// Fills each block by its level, where 0 is clear, with one path for each level.
    fn shading(&self, class: &str, levels: &[usize], opacity: impl Fn(usize) -> f64) -> String {
        let mut paths = vec![String::new(); levels.iter().max().map_or(0, |most| most + 1)];
        for (row, levels) in levels.chunks(self.blocks.columns).enumerate() {
            let mut column = 0;
            for run in levels.chunk_by(|a, b| a == b) {
                _ = write!(paths[run[0]], "M{column} {row}h{0}v1h-{0}z", run.len());
                column += run.len();
            }
        }
        let mut svg = format!("<g class=\"{class}\" transform=\"scale({})\">", self.pitch);
        for (level, path) in paths.iter().enumerate().skip(1).filter(|(_, path)| !path.is_empty()) {
            _ = write!(svg, "<path opacity=\"{:.2}\" d=\"{path}\"/>", opacity(level));
        }
        svg + "</g>"
    }

    /// The walk and the marks. If `by_leg`, each stretch has the colour of the key that it leads to.
    pub(super) fn contents(&self, steps: Steps, pickups: &[Pickup], by_leg: bool) -> String {
        let (maze, pitch) = (self.blocks.maze, self.pitch);
        let mut svg =
            svg_route::route(self.blocks, pitch, steps, if by_leg { pickups } else { &[] });
        // Symbols stay legible, so on a small scale they cover their neighbours and must be few.
        let radius = (0.42 * pitch).clamp(if by_leg { 7.0 } else { 5.5 }, 11.0);
        let room = if self.blocks.are_cells() && pitch >= 14.0 { usize::MAX } else { MOST_MARKS };
        let walked = steps.iter().next().is_some();
        let marks = scene::marks(maze, steps, pickups, room);
        // For each place, how many marks are drawn there so far, and how many it has.
        let mut crowds: HashMap<[Cell; 2], (usize, usize)> = HashMap::new();
        marks.iter().for_each(|mark| crowds.entry(mark.cells).or_default().1 += 1);
        for Mark { thing, cells, used, turn } in marks {
            let [a, b] = cells.map(|cell| self.blocks.of(cell));
            let [x, y] = [1, 0].map(|axis| (a[axis] + b[axis] + 1) as f64 / 2.0 * pitch);
            let mut drawn = String::new();
            let (placed, crowd) = crowds.entry(cells).or_default();
            let ([x, y], mut radius) = self.seat([x, y], radius, *placed, *crowd);
            *placed += 1;
            if let Thing::Door(label) = thing
                && a != b
            {
                let [dx, dy] = if a[0] == b[0] { [0.0, pitch] } else { [pitch, 0.0] };
                let (from, width) = ([x - dx / 2.0, y - dy / 2.0], (0.16 * pitch).max(1.5));
                _ = write!(
                    drawn,
                    "<path stroke=\"{}\" stroke-width=\"{width:.1}\" d=\"M{} {}l{dx} {dy}\"/>",
                    colour(label),
                    from[0],
                    from[1],
                );
                radius = (0.8 * radius).max(5.0);
            }
            drawn += &symbol(maze, thing, [x, y], radius, turn.filter(|_| by_leg));
            if walked && !used {
                drawn = format!("<g opacity=\".5\">{drawn}</g>");
            }
            _ = writeln!(svg, "{drawn}");
        }
        svg
    }

    /// The centre and the radius of mark `index` of the `crowd` that share the place at `centre`.
    /// They stand side by side in a square.
    fn seat(&self, centre: [f64; 2], radius: f64, index: usize, crowd: usize) -> ([f64; 2], f64) {
        let across = (crowd - 1).isqrt() + 1;
        let radius = (self.pitch / 2.0 / across as f64).max(7.0).min(radius);
        let shift = |at: usize, of: usize| (2.0 * at as f64 + 1.0 - of as f64) * radius;
        let [dx, dy] =
            [shift(index % across, across), shift(index / across, crowd.div_ceil(across))];
        ([centre[0] + dx, centre[1] + dy], radius)
    }
}

/// A key is round and a door square, and both bear their label. `turn` adds a numbered badge.
pub(super) fn symbol(
    maze: &Maze,
    thing: Thing,
    [x, y]: [f64; 2],
    r: f64,
    turn: Option<usize>,
) -> String {
    let disc = |[x, y]: [f64; 2], r: f64, paint: &str| {
        format!("<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"{r:.1}\" {paint}/>")
    };
    let lettering = |[x, y]: [f64; 2], r: f64, class: &str, text: String| {
        let size = r * (2.5 / text.len() as f64).min(1.45);
        let y = y + 0.33 * size;
        format!(
            "<text x=\"{x:.1}\" y=\"{y:.1}\" font-size=\"{size:.1}\" class=\"{class}\">{text}</text>"
        )
    };
    let (at, ink, paper) = ([x, y], "class=\"ink rim\"", "class=\"paper\"");
    let mut svg = match thing {
        Thing::Start => {
            let (left, top) = (x - 0.35 * r, y - 0.55 * r);
            let sides = format!("l{:.1} {1:.1}l-{0:.1} {1:.1}z", 0.95 * r, 0.55 * r);
            format!("{}<path {paper} d=\"M{left:.1} {top:.1}{sides}\"/>", disc(at, r, ink))
        }
        Thing::Exit => disc(at, r, ink) + &disc(at, 0.68 * r, paper) + &disc(at, 0.42 * r, ink),
        Thing::Key(label) => {
            let paint = format!("class=\"rim\" fill=\"{}\"", colour(label));
            disc(at, r, &paint) + &lettering(at, r, "tag", maze.key_name(label))
        }
        Thing::Door(label) => format!(
            "<rect x=\"{:.1}\" y=\"{:.1}\" width=\"{side:.1}\" height=\"{side:.1}\" rx=\"1.5\" fill=\"{}\"/>{}",
            x - r,
            y - r,
            colour(label),
            lettering(at, r, "tag", maze.door_name(label)),
            side = 2.0 * r,
        ),
    };
    if let Some(turn) = turn {
        let (badge, r) = ([x + r, y - r], (0.6 * r).max(6.0));
        svg += &(disc(badge, r, ink) + &lettering(badge, r, "mid paper", turn.to_string()));
    }
    svg
}
