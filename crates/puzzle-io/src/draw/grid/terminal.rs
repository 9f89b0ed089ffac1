//! A picture for a terminal: the canvas, its coordinates and the legend.

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use super::Picture;
use super::canvas::Canvas;
use crate::draw::screen::{Screen, measured, printable};

const LEAST_WIDTH: usize = 20;

impl Picture<'_> {
    /// The picture in characters, with its legend. It has no title and no heat.
    pub fn text(&self, screen: Screen) -> String {
        let digits = |count: usize| (count - 1 + self.first_number).to_string().len();
        let margin = if self.has_coordinates { digits(self.rows) + 1 } else { 0 };
        let canvas = Canvas::fitting(self, screen.width.max(LEAST_WIDTH) - margin);

        let mut text = String::new();
        let mut margins = vec![" ".repeat(margin); canvas.spots.len() / canvas.widths.len()];
        if self.has_coordinates {
            for (number, row) in
                canvas.blocks.ticks(0, if canvas.blocks.are_cells() { 1 } else { 2 })
            {
                margins[canvas.line(row)] = format!("{:>margin$}", format!("{number} "));
            }
            let least =
                canvas.widths.iter().min().unwrap_or(&1) * (canvas.line(1) - canvas.line(0));
            for (number, column) in
                canvas.blocks.ticks(1, (digits(self.columns) + 1).div_ceil(least))
            {
                let at = margin + canvas.widths[..canvas.line(column)].iter().sum::<usize>();
                if at + digits(self.columns) <= screen.width {
                    text = format!("{text:at$}{number}");
                }
            }
            text.push('\n');
        }
        for (row, margin) in canvas.spots.chunks(canvas.widths.len()).zip(margins) {
            let mut runs = vec![(Style::new(), margin)];
            let spots = row.iter().zip(&canvas.widths);
            for (style, piece) in spots.flat_map(|(spot, &width)| spot.pieces(width)) {
                match runs.last_mut() {
                    Some((last, run)) if *last == style || piece.is_empty() => run.push_str(&piece),
                    _ => runs.push((style, piece)),
                }
            }
            text.extend(runs.iter().map(|(style, run)| screen.styled(*style, run)));
            text.truncate(text.trim_end_matches(' ').len());
            text.push('\n');
        }
        text + &self.legend(&canvas, screen)
    }

    fn legend(&self, canvas: &Canvas, screen: Screen) -> String {
        let markers = self.groups.iter().map(|group| (group.example.name().0, group.meaning));
        let areas = canvas.areas.iter().map(|area| (area.character.into(), area.meaning));
        let doubles = canvas.spots.iter().any(|spot| spot.twice != 0);
        let doubles = doubles.then(|| ("═".to_owned(), "walked more than once"));
        let entries = markers.chain(areas).chain(doubles);
        let entries = entries.map(|(sign, meaning)| format!("{sign} {}", printable(meaning)));
        let mut text = screen.wrap("   ", entries.map(measured));
        text.extend(canvas.blocks.scale_note().map(|note| note + "\n"));

        let (heading, order) = &self.order;
        let heading = order.first().map(|_| measured(format!("{heading}:")));
        let entries = (1..).zip(order).map(|(turn, (marker, note))| {
            let ((name, style), note) = (marker.name(), printable(note));
            let width = format!("{turn}. {name} {note}").width();
            (format!("{turn}. {} {note}", screen.styled(style, &name)), width)
        });
        text + &screen.wrap("  ", heading.into_iter().chain(entries))
    }
}
