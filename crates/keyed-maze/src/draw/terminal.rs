//! The page of a picture for a terminal: the canvas that fits, its colours, and the legend.

use std::fmt::Write;

use anstyle::Style;

use super::canvas::{Canvas, OVERVIEW_WIDTH, name};
use super::scene::{self, Thing};
use crate::Maze;
use crate::itinerary::{self, Pickup, Steps};

/// Draws for a terminal of some width.
#[derive(Clone, Copy, Debug)]
pub struct Terminal<'a> {
    water: &'a [bool],
    width: usize,
    colour: bool,
}

impl<'a> Terminal<'a> {
    /// For a terminal of `width` columns, without colour.
    pub fn new(width: usize) -> Self {
        Self { width: width.max(20), colour: false, water: &[] }
    }

    /// Whether to add ANSI colours. Nothing is told by colour alone.
    #[must_use]
    pub fn colour(self, colour: bool) -> Self {
        Self { colour, ..self }
    }

    /// Draws as water the cells, by index, for which `water` holds.
    #[must_use]
    pub fn water(self, water: &'a [bool]) -> Self {
        Self { water, ..self }
    }

    /// The maze with the walk of these `steps`, if any, and the keys in the order taken.
    ///
    /// # Panics
    /// If the steps are not those of a walk in this maze.
    pub fn draw<'s>(self, maze: &Maze, steps: impl Into<Steps<'s>>) -> String {
        let steps = steps.into();
        let pickups = itinerary::pickups(maze, steps);
        let fitting = Canvas::in_full(maze, self.width).and_then(|mut canvas| {
            canvas.paint(steps, &pickups, usize::MAX);
            let widths = [2, 1].map(|least| canvas.widths(least));
            let widths =
                widths.into_iter().find(|widths| widths.iter().sum::<usize>() <= self.width)?;
            Some((canvas, widths))
        });
        let (mut canvas, widths) = fitting.unwrap_or_else(|| {
            let mut canvas = Canvas::in_blocks(maze, self.width.min(OVERVIEW_WIDTH));
            canvas.paint(steps, &pickups, 64);
            canvas.spread_labels();
            let widths = vec![1; canvas.columns];
            (canvas, widths)
        });
        canvas.flood(self.water);

        let mut text = String::new();
        for row in canvas.spots.chunks(canvas.columns) {
            let mut pieces: Vec<(Style, String)> = Vec::new();
            for (style, piece) in
                row.iter().zip(&widths).flat_map(|(spot, &width)| spot.pieces(width))
            {
                match pieces.last_mut() {
                    Some((last, run)) if *last == style => run.push_str(&piece),
                    _ => pieces.push((style, piece)),
                }
            }
            text.extend(pieces.iter().map(|(style, run)| self.styled(*style, run)));
            text.truncate(text.trim_end_matches(' ').len());
            text.push('\n');
        }
        self.explain(&canvas, &pickups, &mut text);
        text
    }

    fn explain(self, canvas: &Canvas, pickups: &[Pickup], text: &mut String) {
        let maze = canvas.blocks.maze;
        let entry = |(thing, word)| format!("{} {word}", name(maze, thing).0);
        let mut legend = scene::legend(maze).map(entry).collect::<Vec<_>>().join("   ");
        if canvas.spots.iter().any(|spot| spot.water) {
            legend.push_str("   ~ water");
        }
        if canvas.spots.iter().any(|spot| spot.twice != 0) {
            legend.push_str("   ═ walked more than once");
        }
        for line in [Some(legend), canvas.blocks.scale_note()].into_iter().flatten() {
            _ = writeln!(text, "{line}");
        }
        if pickups.is_empty() {
            return;
        }
        let heading = "Keys in the order taken:";
        let mut used = heading.len();
        text.push_str(heading);
        for (turn, key) in (1..).zip(pickups) {
            let (name, style) = name(maze, Thing::Key(key.label));
            let (turn, at) = (format!("  {turn}. "), format!(" {}", maze.position(key.cell)));
            let length = turn.len() + name.len() + at.len();
            if used + length > self.width {
                text.push('\n');
                used = 0;
            }
            used += length;
            _ = write!(text, "{turn}{}{at}", self.styled(style, &name));
        }
        text.push('\n');
    }

    fn styled(self, style: Style, text: &str) -> String {
        if self.colour { format!("{style}{text}{style:#}") } else { text.to_owned() }
    }
}
