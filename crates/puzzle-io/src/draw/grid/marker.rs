//! The things that stand on a grid, and which of them a crowded picture shows.

use std::collections::BTreeSet;
use std::fmt;

use anstyle::{AnsiColor, Style};

use crate::draw::printable;

/// The most markers of one kind that a picture shows at a small scale.
pub(super) const FEW: usize = 100;
/// No grid with more cells than this is drawn at a scale that has room for every marker.
const MOST_CELLS_IN_FULL: usize = 1 << 16;

/// A colour by its place in the palette, which repeats after ten, or six in a terminal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Colour(pub u32);

impl Colour {
    /// The first of the palette.
    pub const RED: Self = Self(0);
    /// The second.
    pub const BLUE: Self = Self(1);
    /// The third.
    pub const GREEN: Self = Self(2);

    /// A mid tone, which stands out from both backgrounds and carries white lettering.
    pub fn rgb(self) -> [u8; 3] {
        const PALETTE: [u32; 10] = [
            0xdc2626, 0x2563eb, 0x16913f, 0x9d46e8, 0xc2610a, 0x0b8ba8, 0xd6277f, 0x6f8c0b,
            0x6366f1, 0xa16a4b,
        ];
        let [_, rgb @ ..] = PALETTE[self.0 as usize % PALETTE.len()].to_be_bytes();
        rgb
    }

    pub(super) fn style(self) -> Style {
        use AnsiColor::{Blue, Cyan, Green, Magenta, Red, Yellow};
        [Red, Blue, Green, Magenta, Yellow, Cyan][self.0 as usize % 6].on_default()
    }
}

/// As SVG writes it, such as `#dc2626`.
impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.rgb();
        write!(f, "#{red:02x}{green:02x}{blue:02x}")
    }
}

/// What a marker looks like. Where several share a cell, the later shape is on top.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Shape {
    /// A square. A terminal writes `D` before a label that starts with a digit.
    Door,
    /// A target, or `^`.
    Exit,
    /// A disc with a triangle, or `@`.
    Start,
    /// A disc. A terminal writes `k` before a label that starts with a digit.
    Key,
    /// A diamond, or the bare label: for all else, such as a switch, an arrow or a warning.
    Sign,
}

/// A labelled shape in a cell or between two.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[must_use]
pub struct Marker {
    pub(super) shape: Shape,
    pub(super) colour: Option<Colour>,
    pub(super) label: String,
    /// Its cell twice, or the two cells with the lower number first.
    pub(super) cells: [u32; 2],
}

impl Marker {
    /// A shape in a cell, without a label or a colour.
    pub const fn new(shape: Shape, cell: u32) -> Self {
        Self { shape, colour: None, label: String::new(), cells: [cell; 2] }
    }

    /// Gives it a colour, and a label of a few characters.
    pub fn labelled(self, label: &str, colour: Colour) -> Self {
        Self { label: printable(label), colour: Some(colour), ..self }
    }

    /// Moves it onto the edge between its cell and this neighbour.
    pub fn toward(self, neighbour: u32) -> Self {
        let [cell, _] = self.cells;
        Self { cells: [cell.min(neighbour), cell.max(neighbour)], ..self }
    }

    /// How a terminal shows it.
    pub(super) fn name(&self) -> (String, Style) {
        let is_symbol = self.label.starts_with(|c: char| !c.is_ascii_digit());
        let style = self.colour.map_or(Style::new(), Colour::style).bold();
        let (prefix, style) = match self.shape {
            Shape::Start => ("@", style.invert()),
            Shape::Exit => ("^", style.invert()),
            Shape::Key => (if is_symbol { "" } else { "k" }, style),
            Shape::Door => (if is_symbol { "" } else { "D" }, style.invert()),
            Shape::Sign => ("", style),
        };
        (format!("{prefix}{}", self.label), style)
    }
}

/// The markers of one kind.
pub(super) struct Group<'a> {
    pub(super) meaning: &'a str,
    /// The one that stands for all in the legend.
    pub(super) example: Marker,
    used: BTreeSet<Marker>,
    unused: BTreeSet<Marker>,
}

impl<'a> Group<'a> {
    /// `None` if there are no markers. The grid has so many `cells`.
    pub(super) fn new(
        meaning: &'a str,
        mut used: impl Iterator<Item = Marker>,
        others: impl Iterator<Item = Marker>,
        cells: usize,
    ) -> Option<Self> {
        let room = if cells <= MOST_CELLS_IN_FULL { MOST_CELLS_IN_FULL } else { FEW };
        let mut kept = BTreeSet::new();
        while kept.len() < room
            && let Some(marker) = used.next()
        {
            kept.insert(marker);
        }
        let mut unused: BTreeSet<_> =
            others.filter(|marker| !kept.contains(marker)).take(room + 1).collect();
        let example = kept.first().into_iter().chain(unused.first()).min()?.clone();
        if unused.len() > room {
            unused.clear();
        }
        Some(Self { meaning, example, used: kept, unused })
    }
}

/// At most `room` markers of each group in drawing order, each with whether the route uses it.
pub(super) fn shown<'g>(groups: &'g [Group], room: usize) -> Vec<(&'g Marker, bool)> {
    let mut markers = Vec::new();
    for Group { used, unused, .. } in groups {
        markers.extend(used.iter().take(room).map(|marker| (marker, true)));
        if used.len() + unused.len() <= room {
            markers.extend(unused.iter().map(|marker| (marker, false)));
        }
    }
    markers.sort_by_key(|&(marker, used)| (used, marker.shape));
    markers
}
