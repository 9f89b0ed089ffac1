//! The puzzle in which only a pattern's tiles count, solved for every position.
//!
//! The other tiles move for free, so a position is an [`Outline`] and an order of the tiles in it.
//! Its number is the outline's times `ORDERS`, plus the order's.

use std::{
    collections::BTreeSet,
    iter,
    num::NonZero,
    sync::{Mutex, OnceLock},
    thread,
};

use search_core::pattern_database::ParityDatabase;
use search_core::{Halt, Limits, Meter, Query, Reason, StateSpace, Unit};

use super::{
    Shape,
    order::{self, CHANGES, ORDERS, Orders, TILES},
    outline::Outline,
    shape::WAYS,
};

/// With fewer tiles, most numbers are no position, and scanning them is the main cost.
const FEWEST_TILES_TO_SCAN: usize = 5;

/// The steps from one outline.
#[derive(Clone, Copy, Default)]
struct Steps {
    /// The set of the slots that hold one.
    open: u32,
    /// By a tile's place and then by way: the next outline times `ORDERS`, plus the change of order.
    slots: [u32; TILES * WAYS],
}

/// The moves between positions.
struct Rules {
    /// By outline.
    steps: Vec<Steps>,
    orders: Box<Orders>,
}

impl Rules {
    #[inline(always)]
    fn step(&self, position: u32, slot: usize) -> u32 {
        let (outline, order) = (position as usize / ORDERS, position as usize % ORDERS);
        let step = self.steps[outline].slots[slot] as usize;
        let order = self.orders.changed[order][step % CHANGES];
        (step - step % CHANGES) as u32 + u32::from(order)
    }
}

impl StateSpace for Rules {
    type State = u32;
    type Move = ();
    type Cost = Unit;

    #[inline(always)]
    fn successors(&self, &position: &u32, mut emit: impl FnMut((), u32, Unit)) {
        let mut open = self.steps[position as usize / ORDERS].open;
        while open != 0 {
            emit((), self.step(position, open.trailing_zeros() as usize), Unit);
            open &= open - 1;
        }
    }
}

/// For each position of each pattern, the fewest moves of its tiles that bring them home.
pub(super) struct Tables {
    shape: Shape,
    rules: Rules,
    /// Sorted, so that a search finds an outline's number.
    outlines: Vec<Outline>,
    goals: Vec<Outline>,
    /// One for each goal. With one bit a position, most stay in the cache.
    databases: Vec<ParityDatabase>,
    _meter: Meter,
}

/// Where `position` is in its table. Most moves keep the order, and so stay close by.
#[inline(always)]
fn index(position: u32, outlines: usize) -> usize {
    position as usize % ORDERS * outlines + position as usize / ORDERS
}

impl Tables {
    /// The tables of the patterns whose tiles, numbered row by row, belong in `goals`.
    pub(super) fn build(
        shape: Shape,
        goals: Vec<Outline>,
        limits: &Limits,
        threads: usize,
    ) -> Result<Self, Reason> {
        let sizes: BTreeSet<_> = goals.iter().map(|goal| goal.tiles()).collect();
        let (mut meter, mut outlines) = (limits.meter(), Vec::new());
        for outline in sizes.iter().flat_map(|&tiles| Outline::all(shape, tiles)) {
            meter.reserve(&mut outlines, 1)?;
            outlines.push(outline);
        }
        assert!(outlines.len() * ORDERS <= 1 << 30, "an entry has 30 bits for its position");
        outlines.sort_unstable();
        let most_tiles = sizes.last().copied().unwrap_or(0);
        let mut steps = Vec::new();
        meter.reserve(&mut steps, outlines.len())?;
        let rules = Rules { steps, orders: Orders::new(most_tiles) };
        let mut tables =
            Self { shape, rules, outlines, goals, databases: Vec::new(), _meter: meter };
        for outline in 0..tables.outlines.len() {
            if outline % 1024 == 0 {
                limits.check()?;
            }
            tables.rules.steps.push(tables.steps_from(tables.outlines[outline]));
        }
        tables.databases = tables.fill_all(limits, threads)?;
        Ok(tables)
    }

    /// The database of each goal, filled on up to `threads` threads.
    fn fill_all(&self, limits: &Limits, threads: usize) -> Result<Vec<ParityDatabase>, Reason> {
        let filled = Vec::from_iter(self.goals.iter().map(|_| OnceLock::new()));
        let unfilled = Mutex::new(self.goals.iter().zip(&filled));
        let work = || {
            iter::from_fn(|| unfilled.lock().ok()?.next()).try_for_each(|(&goal, place)| {
                self.fill(goal, limits).map(|all| _ = place.set(all))
            })
        };
        let threads = NonZero::new(threads).or_else(|| thread::available_parallelism().ok());
        thread::scope(|scope| {
            let helpers: Vec<_> = (1..threads.map_or(1, NonZero::get).min(self.goals.len()))
                .map_while(|_| thread::Builder::new().spawn_scoped(scope, work).ok())
                .collect();
            work()?;
            helpers.into_iter().try_for_each(|helper| helper.join().expect("a traversal ends"))
        })?;
        Ok(filled.into_iter().filter_map(OnceLock::into_inner).collect())
    }

    fn steps_from(&self, outline: Outline) -> Steps {
        let mut steps = Steps::default();
        for step in outline.steps(self.shape) {
            let slot = step.places[0] * WAYS + step.way;
            steps.open |= 1 << slot;
            steps.slots[slot] = self.first_position(step.next) + order::change(step.places) as u32;
        }
        steps
    }

    fn fill(&self, goal: Outline, limits: &Limits) -> Result<ParityDatabase, Reason> {
        let backward = Query::new(&self.rules, self.first_position(goal)).limits(limits.clone());
        let outlines = self.outlines.len();
        let count = order::count(goal.tiles()) * outlines;
        let index = |&position: &u32| index(position, outlines);
        if goal.tiles() >= FEWEST_TILES_TO_SCAN {
            return ParityDatabase::scan(backward, outlines * ORDERS, count, index);
        }
        ParityDatabase::build(backward, count, index).map_err(|halt| match halt {
            Halt::GaveUp(reason) => reason,
            invalid => unreachable!("every move costs one, yet {invalid}"),
        })
    }

    fn first_position(&self, outline: Outline) -> u32 {
        (self.outlines.partition_point(|&other| other < outline) * ORDERS) as u32
    }

    /// The entry in `table` with each tile in its cell of `cells` and the blank in `blank`,
    /// and its whole distance.
    pub(super) fn look_up(&self, table: usize, cells: &[usize], blank: usize) -> (Entry, u16) {
        let (outline, mut tiles) = (Outline::new(self.shape, cells, blank), [0; TILES]);
        (0..cells.len()).for_each(|tile| tiles[outline.place(cells[tile])] = tile);
        let order = order::number(&tiles[..cells.len()]) as u32;
        let parity = outline.parity(self.shape) ^ self.goals[table].parity(self.shape);
        let (database, position) = (&self.databases[table], self.first_position(outline) + order);
        let number = |&position: &u32| index(position, self.outlines.len());
        let distance = database.distance(&self.rules, position, parity == 1, number);
        (self.entry(database, position, parity == 1), distance as u16)
    }

    pub(super) fn database(&self, table: usize) -> &ParityDatabase {
        &self.databases[table]
    }

    /// The entry in `database` once the pattern's `tile` has gone `way`.
    #[inline(always)]
    pub(super) fn after(
        &self,
        database: &ParityDatabase,
        entry: Entry,
        tile: u8,
        way: u8,
    ) -> Entry {
        let places = &self.rules.orders.places[entry.position() as usize % ORDERS];
        let slot = usize::from(places[usize::from(tile) % places.len()]) * WAYS + usize::from(way);
        self.entry(database, self.rules.step(entry.position(), slot), entry.0.is_multiple_of(2))
    }

    #[inline(always)]
    fn entry(&self, database: &ParityDatabase, position: u32, is_odd: bool) -> Entry {
        Entry(position << 2 | database.residue(index(position, self.outlines.len()), is_odd))
    }
}

/// A position, followed by the two lowest bits of its distance.
#[derive(Clone, Copy, Default)]
pub(super) struct Entry(pub(super) u32);

impl Entry {
    #[inline(always)]
    fn position(self) -> u32 {
        self.0 >> 2
    }

    /// How much farther from the goal this is than `neighbour`: 1 or -1.
    #[inline(always)]
    pub(super) fn rise_from(self, neighbour: Self) -> i16 {
        2 - (self.0.wrapping_sub(neighbour.0) % 4) as i16
    }
}
