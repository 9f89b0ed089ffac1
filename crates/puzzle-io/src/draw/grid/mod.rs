//! The picture of a grid: what is in it, apart from how a terminal or an SVG shows it.
//!
//! A picture asks for its cells and its route through closures, and keeps only as many markers as
//! can be shown, so its memory does not grow with the grid. A grid that is too large is drawn in
//! blocks of cells.

mod animation;
mod blocks;
mod canvas;
mod layers;
mod marker;
mod recording;
mod route;
mod svg;
mod terminal;

use std::marker::PhantomData;

pub use animation::animation;
use marker::Group;
pub use marker::{Colour, Marker, Shape};
pub use recording::Recording;
pub use svg::side_by_side;

/// Something that holds or not for each cell.
type Cells<'a> = Box<dyn Fn(u32) -> bool + 'a>;

/// Steps that can be listed many times. A boxed closure would make a picture invariant in `'a`.
trait Route {
    fn steps(&self) -> Box<dyn Iterator<Item = Step> + '_>;
}

impl<F: Fn() -> I, I: Iterator<Item = Step>> Route for (F, PhantomData<I>) {
    fn steps(&self) -> Box<dyn Iterator<Item = Step> + '_> {
        Box::new(self.0())
    }
}

/// One move of a route, to any of the eight neighbours of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    /// The cell that it leaves.
    pub from: u32,
    /// The cell that it enters.
    pub to: u32,
    /// Who moves, counted from 0.
    pub walker: usize,
    /// The colour of the line, if it has one of its own.
    pub colour: Option<Colour>,
}

impl Step {
    /// A step of a lone walker, without a colour.
    pub const fn new(from: u32, to: u32) -> Self {
        Self { from, to, walker: 0, colour: None }
    }
}

/// How a set of cells is shown, such as a kind of terrain or all that is within reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Area<'a> {
    /// Its entry in the legend.
    pub meaning: &'a str,
    /// What fills it in a terminal: a character that is one column wide.
    pub character: char,
    /// Its tint.
    pub colour: Colour,
}

/// A grid and what is drawn on it. Cells are numbered row by row, from 0.
#[must_use]
pub struct Picture<'a> {
    rows: usize,
    columns: usize,
    is_wall: Cells<'a>,
    /// Whether there is a wall under a cell, and whether there is one to its right.
    fences: Option<[Cells<'a>; 2]>,
    areas: Vec<(Area<'a>, Cells<'a>)>,
    groups: Vec<Group<'a>>,
    route: Box<dyn Route + 'a>,
    /// A heading, and markers with a note on each.
    order: (&'a str, Vec<(Marker, String)>),
    recording: Option<&'a Recording>,
    title: &'a str,
    caption: &'a str,
    first_number: usize,
    has_coordinates: bool,
}

impl<'a> Picture<'a> {
    /// A grid of floor and solid walls.
    ///
    /// # Panics
    /// If it has no cells.
    pub fn new(rows: u32, columns: u32, is_wall: impl Fn(u32) -> bool + 'a) -> Self {
        assert!(rows > 0 && columns > 0, "a picture needs a cell");
        Self {
            rows: rows as usize,
            columns: columns as usize,
            is_wall: Box::new(is_wall),
            fences: None,
            areas: Vec::new(),
            groups: Vec::new(),
            route: Box::new((std::iter::empty, PhantomData)),
            order: Default::default(),
            recording: None,
            title: "",
            caption: "",
            first_number: 1,
            has_coordinates: false,
        }
    }

    /// Its rows and columns.
    pub fn sides(&self) -> [u32; 2] {
        [self.rows as u32, self.columns as u32]
    }

    /// Adds a border, and thin walls: `below` a cell, and to the `right` of one.
    pub fn fences(
        self,
        below: impl Fn(u32) -> bool + 'a,
        right: impl Fn(u32) -> bool + 'a,
    ) -> Self {
        Self { fences: Some([Box::new(below), Box::new(right)]), ..self }
    }

    /// Shades the cells that `area` contains, over any earlier area.
    pub fn area(mut self, area: Area<'a>, contains: impl Fn(u32) -> bool + 'a) -> Self {
        self.areas.push((area, Box::new(contains)));
        self
    }

    /// Adds one kind of thing, with its `meaning` for the legend. Both lists may repeat markers.
    ///
    /// Those that the route has `used` come first where room is short. The `others` are faint
    /// beside a route, and are all left out if they are too many. Neither list is read further than
    /// can be shown.
    pub fn markers(
        mut self,
        meaning: &'a str,
        used: impl IntoIterator<Item = Marker>,
        others: impl IntoIterator<Item = Marker>,
    ) -> Self {
        let cells = self.rows * self.columns;
        self.groups.extend(Group::new(meaning, used.into_iter(), others.into_iter(), cells));
        self
    }

    /// Adds the route that `steps` lists, each time that it is called.
    /// Drawing panics if a step leaves the grid.
    pub fn route<I: Iterator<Item = Step> + 'a>(self, steps: impl Fn() -> I + 'a) -> Self {
        Self { route: Box::new((steps, PhantomData)), ..self }
    }

    /// Numbers these markers from 1, and lists them under `heading`. A terminal adds their notes.
    pub fn order(self, heading: &'a str, markers: Vec<(Marker, String)>) -> Self {
        Self { order: (heading, markers), ..self }
    }

    /// Adds a search that was recorded on this grid. An SVG shows it as a heat map, or in motion.
    pub fn expansions(self, recording: &'a Recording) -> Self {
        Self { recording: Some(recording), ..self }
    }

    /// Sets the title of an SVG.
    pub fn title(self, title: &'a str) -> Self {
        Self { title, ..self }
    }

    /// Sets the line under the title.
    pub fn caption(self, caption: &'a str) -> Self {
        Self { caption, ..self }
    }

    /// Whether to number the rows and columns.
    pub fn coordinates(self, has_coordinates: bool) -> Self {
        Self { has_coordinates, ..self }
    }

    /// Makes the coordinates count from 0, and not from 1.
    pub fn counted_from_zero(self) -> Self {
        Self { first_number: 0, ..self }
    }
}
