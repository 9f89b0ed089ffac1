//! The picture of a map and a path across it.

use puzzle_io::draw::{Area, Colour, Marker, Picture, Shape, Step};

use super::octile::WAYS;
use super::{Leg, Map, Point};

const WATER: Area = Area { meaning: "water", character: '~', colour: Colour::BLUE };

impl Map {
    /// The map with the two ends of a journey, and the path that `legs` take from `start`.
    /// Its coordinates count from 0, as a scenario's do.
    pub fn picture<'a>(&'a self, start: Point, goal: Point, legs: &'a [Leg]) -> Picture<'a> {
        let is_inside = |point: &Point| point.x < self.width() && point.y < self.height();
        let end =
            |shape, at| Some(at).filter(is_inside).map(|at| Marker::new(shape, self.cell(at)));
        let ways = |leg: &Leg| {
            let way = WAYS.iter().position(|&(direction, ..)| direction == leg.direction);
            std::iter::repeat_n(way.expect("every direction is a way"), leg.moves.into())
        };
        let steps = move || {
            legs.iter().flat_map(ways).scan(self.cell(start), |cell, way| {
                let from = std::mem::replace(cell, self.ahead(*cell, way, 1));
                Some(Step::new(from, *cell))
            })
        };
        let is_wall = |cell| self.is_blocked(self.point(cell));
        Picture::new(self.height().into(), self.width().into(), is_wall)
            .area(WATER, |cell| self.is_water(self.point(cell)))
            .markers("start", end(Shape::Start, start), [])
            .markers("exit", end(Shape::Exit, goal), [])
            .route(steps)
            .counted_from_zero()
    }
}
