//! The rules, on a board whose twelve lanes are packed into one integer.

use std::fmt;

use search_core::{StateSpace, Unit};

use super::{
    FormatError,
    lane::{LAYOUTS, LINKS, RULES, SIDE, covered, vehicles},
};
use crate::Direction;

pub(super) const CELLS: usize = SIDE * SIDE;
/// The rows, then the columns.
const LANES: usize = 2 * SIDE;
/// The row that has the exit on the toy.
const EXIT_ROW: usize = 2;

/// A move: one vehicle slides any distance. It displays as, for instance, `C down 3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Slide {
    /// The vehicle's letter.
    pub vehicle: char,
    /// Where it goes.
    pub direction: Direction,
    /// How many cells.
    pub distance: u8,
}

impl fmt::Display for Slide {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {}", self.vehicle, self.direction, self.distance)
    }
}

/// A board. It parses from 36 characters, row by row: a capital for each vehicle, `x` for a wall,
/// and `o` or `.` for an empty cell. The red car is `X` if there is one, and otherwise `A`.
///
/// A state is a plain `u64`. Every move can be undone.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RushHour {
    start: u64,
    /// As the rows see them, and as the columns do: `SIDE` bits a lane.
    walls: [u64; 2],
    /// By lane, the letters of its vehicles in order. There is room for a mask to be the index.
    letters: [[u8; 4]; LANES],
    red_car: u8,
    red_row: usize,
    /// The link that the red car holds at the edge. None, if a vehicle of its row is in the way.
    exit: u64,
}

#[inline(always)]
fn layout(state: u64, lane: usize) -> usize {
    (state >> (lane * LINKS)) as usize % LAYOUTS
}

/// The number, counted row by row, of the cell at `place` along `lane`.
fn cell(lane: usize, place: usize) -> usize {
    if lane < SIDE { lane * SIDE + place } else { place * SIDE + lane - SIDE }
}

impl RushHour {
    /// The board of `cells`, in which all but capitals and `x` are empty.
    pub(super) fn new(cells: &[u8; CELLS]) -> Result<Self, FormatError> {
        let (mut start, mut walls, mut letters) = (0, [0; 2], [[0; 4]; LANES]);
        let (red_car, mut red_row) = (if cells.contains(&b'X') { b'X' } else { b'A' }, None);
        // The cells of each letter that no vehicle has accounted for.
        let mut strays = [0; 256];
        cells.iter().for_each(|&symbol| strays[usize::from(symbol)] += 1);
        for lane in 0..LANES {
            let at = |place| cells[cell(lane, place)];
            let is_link = |&link: &usize| at(link).is_ascii_uppercase() && at(link) == at(link + 1);
            let layout: usize = (0..LINKS).filter(is_link).map(|link| 1 << link).sum();
            start |= (layout as u64) << (lane * LINKS);
            for place in (0..SIDE).filter(|&place| at(place) == b'x') {
                walls[lane / SIDE] |= 1 << (lane % SIDE * SIDE + place);
            }
            for (links, letter) in vehicles(layout).zip(&mut letters[lane]) {
                *letter = at(links.trailing_zeros() as usize);
                if std::mem::take(&mut strays[usize::from(*letter)]) != links.count_ones() + 1 {
                    return Err(FormatError::Shape(char::from(*letter)));
                }
                red_row = red_row.or((*letter == red_car && lane < SIDE).then_some(lane));
            }
        }
        if let Some(letter) = ('A'..='Z').find(|&letter| strays[letter as usize] > 0) {
            return Err(FormatError::Shape(letter));
        }
        let red_row = red_row.ok_or(FormatError::RedCar)?;
        // Other notations call the red car R, and have an A as well.
        let is_car_r =
            |&letter: &u8| letter == b'R' && cells.iter().filter(|&&c| c == letter).count() == 2;
        if red_car == b'A' && red_row != EXIT_ROW && letters[EXIT_ROW].iter().any(is_car_r) {
            return Err(FormatError::TwoRedCars);
        }
        let leads = letters[red_row].iter().rfind(|&&letter| letter != 0) == Some(&red_car);
        let exit = u64::from(leads) << (red_row * LINKS + LINKS - 1);
        Ok(Self { start, walls, letters, red_car, red_row, exit })
    }

    /// The red car's letter.
    pub fn red_car(&self) -> char {
        self.red_car.into()
    }

    /// The state of the board as it was given.
    pub fn start(&self) -> u64 {
        self.start
    }

    /// The test for the red car at the edge, to give to [`Query::goal`](search_core::Query::goal).
    pub fn is_solved(&self) -> impl Fn(&u64) -> bool + Copy + use<> {
        let exit = self.exit;
        move |state| state & exit != 0
    }

    /// A heuristic: the red car has to move, and so has each vehicle that stands across its way.
    #[inline]
    pub fn blockers(&self, state: u64) -> u32 {
        let ahead = covered(layout(state, self.red_row)).checked_ilog2().unwrap_or(0) as usize + 1;
        let crosses = |column| (covered(layout(state, SIDE + column)) >> self.red_row) as u32 & 1;
        u32::from(ahead < SIDE) + (ahead..SIDE).map(crosses).sum::<u32>()
    }

    /// The board in `state`, as six lines that parse back.
    pub fn draw(&self, state: u64) -> String {
        let mut cells: [char; CELLS] =
            std::array::from_fn(|cell| if self.walls[0] >> cell & 1 == 1 { 'x' } else { '.' });
        for (lane, letters) in self.letters.iter().enumerate() {
            for (links, &letter) in vehicles(layout(state, lane)).zip(letters) {
                for place in (0..SIDE).filter(|place| covered(links) >> place & 1 == 1) {
                    cells[cell(lane, place)] = letter.into();
                }
            }
        }
        cells.chunks(SIDE).map(String::from_iter).collect::<Vec<_>>().join("\n")
    }
}

impl StateSpace for RushHour {
    type State = u64;
    type Move = Slide;
    type Cost = Unit;

    #[inline(always)]
    fn successors(&self, &state: &u64, mut emit: impl FnMut(Slide, u64, Unit)) {
        let rules = &*RULES;
        let mut crossed = self.walls;
        for lane in 0..LANES {
            crossed[1 - lane / SIDE] |= rules.crossings[layout(state, lane)] << (lane % SIDE);
        }
        // All the slides go into one set, so that a state costs one loop of unknown length.
        let mut open = 0;
        for lane in 0..LANES {
            let cells = (crossed[lane / SIDE] >> (lane % SIDE * SIDE)) as usize % (1 << SIDE);
            open |= u64::from(rules.open[layout(state, lane)][cells]) << (lane * LINKS);
        }
        while open != 0 {
            let bit = open.trailing_zeros() as usize;
            open &= open - 1;
            let lane = bit / LINKS;
            let shift = rules.shifts[layout(state, lane)][bit % LINKS];
            let slide = Slide {
                vehicle: self.letters[lane % LANES][usize::from(shift.vehicle) % 4].into(),
                direction: match (lane < SIDE, shift.cells < 0) {
                    (true, true) => Direction::Left,
                    (true, false) => Direction::Right,
                    (false, true) => Direction::Up,
                    (false, false) => Direction::Down,
                },
                distance: shift.cells.unsigned_abs(),
            };
            emit(slide, state ^ u64::from(shift.flips) << (lane * LINKS), Unit);
        }
    }
}
