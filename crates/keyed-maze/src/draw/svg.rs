//! The page of an SVG picture: panels side by side, their titles, and the legend.

use std::fmt::Write;

use super::scene::{self, Thing};
use super::svg_map::{self, HEAT_LEVELS, Map};
use crate::Maze;
use crate::itinerary::{self, Pickup, Steps};

/// The picture has a ground of its own, so it reads on any page, and a dark one for dark themes.
const STYLE: &str = "text{font-family:system-ui,Helvetica,Arial,sans-serif;fill:#1f2328}\
.ground{fill:#fff;stroke:#d0d7de}.floor{fill:#f3f4f6}.wall{fill:#57606a}\
.fence{fill:none;stroke:#32383f;stroke-linecap:square}.ink{fill:#1f2328}.paper{fill:#fff}\
.rim{stroke:#fff}.soft{fill:#59636e}.tag{fill:#fff}.tag,.mid{text-anchor:middle;font-weight:700}\
.route{fill:none;stroke-linejoin:round;stroke-linecap:round}.plain{stroke:#0a7d73}\
.heat{fill:#f97316}.water{fill:#a5d8ff}\
@media(prefers-color-scheme:dark){text,.ink{fill:#e6edf3}.ground{fill:#0d1117;stroke:#30363d}\
.floor{fill:#161b22}.wall{fill:#484f58}.fence{stroke:#8b949e}.paper{fill:#0d1117}\
.rim{stroke:#0d1117}.soft{fill:#9198a1}.plain{stroke:#2dd4bf}.water{fill:#14406b}}";

const MARGIN: f64 = 18.0;
const LINE: f64 = 24.0;
/// The most pick-ups that the legend lists.
const MOST_LISTED: usize = 128;

/// One view of a maze in a picture.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Panel<'a> {
    title: &'a str,
    caption: &'a str,
    steps: Steps<'a>,
    water: &'a [bool],
    heat: &'a [u32],
}

impl<'a> Panel<'a> {
    /// The bare maze under a title.
    pub fn new(title: &'a str) -> Self {
        Self { title, caption: "", steps: Steps::default(), water: &[], heat: &[] }
    }

    /// Adds a line under the title.
    pub fn caption(self, caption: &'a str) -> Self {
        Self { caption, ..self }
    }

    /// Adds the walk of these steps.
    pub fn walk(self, steps: impl Into<Steps<'a>>) -> Self {
        Self { steps: steps.into(), ..self }
    }

    /// Paints as water the cells, by index, for which `water` holds.
    pub fn water(self, water: &'a [bool]) -> Self {
        Self { water, ..self }
    }

    /// Adds a heat map of the states expanded in each cell, by the cell's index.
    /// All panels of a picture share one scale.
    pub fn heat(self, heat: &'a [u32]) -> Self {
        Self { heat, ..self }
    }
}

/// A self-contained SVG picture of `maze`, once for each panel.
///
/// # Panics
/// If a panel's steps are not those of a walk in this maze.
pub fn svg(maze: &Maze, panels: &[Panel]) -> String {
    let map = Map::new(maze, if panels.len() > 1 { 420.0 } else { 880.0 });
    let [map_width, map_height] = map.size();
    let text_width =
        |panel: &Panel| (8.6 * panel.title.len() as f64).max(7.0 * panel.caption.len() as f64);
    let panel_width = panels.iter().map(text_width).fold(map_width.max(300.0), f64::max) + MARGIN;
    let panel_height = 2.0 * LINE + map_height + MARGIN;
    let across = panels.len().div_ceil(panels.len().div_ceil(4).max(1)).max(1);
    let width = MARGIN + across as f64 * panel_width;
    let hottest = panels.iter().flat_map(|panel| panel.heat).copied().max();

    let mut body = format!("<defs><g id=\"walls\">{}</g></defs>\n", map.walls());
    let mut pickups = Vec::new();
    for (index, panel) in panels.iter().enumerate() {
        let x = MARGIN + (index % across) as f64 * panel_width;
        let y = MARGIN + (index / across) as f64 * panel_height;
        pickups = itinerary::pickups(maze, panel.steps);
        let (title, caption) = (escaped(panel.title), escaped(panel.caption));
        _ = writeln!(
            body,
            "<g transform=\"translate({x:.0} {:.0})\">\
             <text y=\"-34\" font-size=\"15\" font-weight=\"700\">{title}</text>\
             <text y=\"-14\" font-size=\"13\" class=\"soft\">{caption}</text>\n\
             <rect class=\"floor\" width=\"{map_width:.1}\" height=\"{map_height:.1}\"/>{}{}\n\
             <use href=\"#walls\"/>\n{}</g>",
            y + 2.0 * LINE,
            map.water(panel.water),
            hottest.map(|hottest| map.heat(panel.heat, hottest)).unwrap_or_default(),
            map.contents(panel.steps, &pickups, hottest.is_none()),
        );
    }

    let top = MARGIN + panels.len().div_ceil(across) as f64 * panel_height + 6.0;
    let mut legend = Legend { svg: body, x: MARGIN, y: top, right: width - MARGIN };
    legend.symbols(maze);
    if panels.iter().any(|panel| panel.water.contains(&true)) {
        legend.water();
    }
    match hottest {
        Some(hottest) => legend.heat_scale(hottest),
        None if panels.len() == 1 => legend.order(maze, &pickups),
        None => {}
    }
    if let Some(note) = map.blocks.scale_note() {
        legend.next_line();
        legend.words(&note);
    }
    let height = legend.y + LINE;
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width:.0}\" height=\"{height:.0}\" \
         viewBox=\"0 0 {width:.0} {height:.0}\" role=\"img\">\n<title>A {}x{} maze</title>\n\
         <style>{STYLE}</style>\n\
         <rect class=\"ground\" x=\".5\" y=\".5\" width=\"{:.0}\" height=\"{:.0}\" rx=\"8\"/>\n{}</svg>\n",
        maze.rows(),
        maze.columns(),
        width - 1.0,
        height - 1.0,
        legend.svg,
    )
}

fn escaped(text: &str) -> String {
    let text =
        text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), "\u{fffd}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// Sets symbols and words in lines under the panels.
struct Legend {
    svg: String,
    x: f64,
    y: f64,
    right: f64,
}

impl Legend {
    fn next_line(&mut self) {
        (self.x, self.y) = (MARGIN, self.y + LINE + 4.0);
    }

    /// The left edge of a space of this width.
    fn take(&mut self, width: f64) -> f64 {
        if self.x + width > self.right && self.x > MARGIN {
            self.next_line();
        }
        self.x += width;
        self.x - width
    }

    fn words(&mut self, words: &str) {
        let (x, y) = (self.take(6.1 * words.len() as f64 + 14.0), self.y + 4.5);
        _ = writeln!(
            self.svg,
            "<text x=\"{x:.0}\" y=\"{y}\" font-size=\"13\" class=\"soft\">{words}</text>"
        );
    }

    fn symbol(&mut self, maze: &Maze, thing: Thing, turn: Option<usize>) {
        let x = self.take(if turn.is_some() { 32.0 } else { 23.0 }) + 9.0;
        self.svg.push_str(&svg_map::symbol(maze, thing, [x, self.y], 9.0, turn));
    }

    fn symbols(&mut self, maze: &Maze) {
        for (thing, word) in scene::legend(maze) {
            self.symbol(maze, thing, None);
            self.words(word);
        }
    }

    fn water(&mut self) {
        let (x, y) = (self.take(23.0), self.y - 9.0);
        _ = write!(self.svg, "<path class=\"water\" d=\"M{x:.0} {y:.0}h18v18h-18z\"/>");
        self.words("water");
    }

    fn order(&mut self, maze: &Maze, pickups: &[Pickup]) {
        if !pickups.is_empty() {
            self.next_line();
            self.words("Keys in the order taken:");
        }
        for (turn, key) in (1..=MOST_LISTED).zip(pickups) {
            self.symbol(maze, Thing::Key(key.label), Some(turn));
        }
        if pickups.len() > MOST_LISTED {
            self.words(&format!("and {} more", pickups.len() - MOST_LISTED));
        }
    }

    fn heat_scale(&mut self, hottest: u32) {
        self.words("States expanded in a cell, on a log scale: 1");
        for level in 1..=HEAT_LEVELS {
            let (x, y, opacity) =
                (self.take(16.0) - 4.0, self.y - 7.0, svg_map::heat_opacity(level));
            _ = write!(
                self.svg,
                "<path class=\"heat\" opacity=\"{opacity:.2}\" d=\"M{x:.0} {y:.0}h16v14h-16z\"/>"
            );
        }
        self.words(&hottest.max(1).to_string());
    }
}
