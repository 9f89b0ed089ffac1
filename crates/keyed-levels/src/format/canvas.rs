//! Lays the things of a map editor, which are measured in pixels, onto the cells of a level.

use std::ops::Range;

use crate::{
    Level, Place, Rules,
    model::{Builder, Fault, Mark, Role, RuleId},
};

/// All things together may cover this many cells. A polygon's count once for each corner.
const MOST_COVERED: usize = 16 * Level::MAX_PLACES;

/// A rectangle, measured in cells from the map's origin.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rectangle {
    pub(super) left: f64,
    pub(super) top: f64,
    pub(super) right: f64,
    pub(super) bottom: f64,
}

impl Rectangle {
    pub(super) fn new([left, top]: [f64; 2], [width, height]: [f64; 2]) -> Self {
        Self { left, top, right: left + width, bottom: top + height }
    }

    /// The smallest rectangle that holds both.
    pub(super) fn union(self, other: Self) -> Self {
        let (left, top) = (self.left.min(other.left), self.top.min(other.top));
        Self {
            left,
            top,
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    /// The columns and the rows of the cells whose centres it covers. Where it is too thin to
    /// cover any, those that hold its own centre.
    pub(super) fn cells(self) -> [Range<i64>; 2] {
        [(self.left, self.right), (self.top, self.bottom)].map(|(from, to)| {
            let (first, last) = ((from - 0.5).ceil() as i32, (to - 0.5).floor() as i32);
            let centre = from.midpoint(to).floor() as i32;
            let (first, last) = if first <= last { (first, last) } else { (centre, centre) };
            i64::from(first)..i64::from(last) + 1
        })
    }
}

pub(super) struct Canvas<'r> {
    pub(super) builder: Builder<'r>,
    /// The columns and the rows of the level.
    bounds: [Range<i64>; 2],
    things: u32,
    covered: usize,
}

impl<'r> Canvas<'r> {
    /// A level of the cells in `bounds`, which are wall until [`floor`](Self::floor) is laid.
    pub(super) fn new(rules: &'r Rules, bounds: Rectangle) -> Result<Self, Fault> {
        let bounds = bounds.cells();
        let [columns, rows] = bounds.clone().map(|range| (range.end - range.start) as u64);
        Ok(Self { builder: Builder::grid(rules, rows, columns)?, bounds, things: 0, covered: 0 })
    }

    /// The level's cells under `area`, each with its centre.
    fn cover(
        &mut self,
        area: Rectangle,
        corners: usize,
    ) -> Result<impl Iterator<Item = (Place, [f64; 2])> + use<>, Fault> {
        let ([xs, ys], [columns, rows]) = (area.cells(), self.bounds.clone());
        let xs = xs.start.max(columns.start)..xs.end.min(columns.end);
        let ys = ys.start.max(rows.start)..ys.end.min(rows.end);
        self.covered += xs.clone().count() * ys.clone().count() * corners.max(1);
        if self.covered > MOST_COVERED {
            return Err(format!("all things together cover more than {MOST_COVERED} cells").into());
        }
        Ok(ys.flat_map(move |y| {
            let first = (y - rows.start) * (columns.end - columns.start) - columns.start;
            xs.clone().map(move |x| ((first + x) as Place, [x as f64 + 0.5, y as f64 + 0.5]))
        }))
    }

    pub(super) fn floor(&mut self, area: Rectangle) -> Result<(), Fault> {
        self.cover(area, 0)?
            .for_each(|(place, _)| self.builder.places[place as usize] = Builder::EMPTY);
        Ok(())
    }

    /// Lays a tile, which joins its like in the next cells into one door.
    pub(super) fn tile(&mut self, rules: &[RuleId], area: Rectangle) -> Result<(), Fault> {
        self.lay(rules, area, &[], false)
    }

    /// Lays one thing over the cells of `area` whose centres lie in its `outline`, if it has one.
    pub(super) fn thing(
        &mut self,
        rules: &[RuleId],
        area: Rectangle,
        outline: &[[f64; 2]],
    ) -> Result<(), Fault> {
        self.lay(rules, area, outline, true)
    }

    fn lay(
        &mut self,
        rules: &[RuleId],
        area: Rectangle,
        outline: &[[f64; 2]],
        is_thing: bool,
    ) -> Result<(), Fault> {
        for &rule in rules {
            let meaning = &self.builder.rules.list[rule];
            let is_large = area.right - area.left > 1.0 || area.bottom - area.top > 1.0;
            self.things += 1;
            let thing = (is_thing || is_large && !meaning.gives.is_empty()).then_some(self.things);
            let mut area = area;
            if meaning.role == Role::Start {
                // There is one start, so a tall player stands where their feet are.
                let [columns, rows] = area.cells();
                let feet = [(columns.start + columns.end - 1).div_euclid(2), rows.end - 1];
                area = Rectangle::new(feet.map(|at| at as f64), [1.0; 2]);
            }
            for (place, centre) in self.cover(area, outline.len())? {
                if meaning.role == Role::Start || outline.is_empty() || contains(outline, centre) {
                    let below = self.builder.places[place as usize];
                    self.builder.places[place as usize] =
                        self.builder.push(below, Mark { rule, thing })?;
                }
            }
        }
        Ok(())
    }
}

/// Whether the polygon with these corners holds a point, by the even-odd rule.
fn contains(outline: &[[f64; 2]], [x, y]: [f64; 2]) -> bool {
    let sides = outline.iter().zip(outline.iter().cycle().skip(1));
    let crosses = |&(&[ax, ay], &[bx, by]): &(&[f64; 2], &[f64; 2])| {
        (ay > y) != (by > y) && x < ax + (y - ay) / (by - ay) * (bx - ax)
    };
    sides.filter(crosses).count() % 2 == 1
}
