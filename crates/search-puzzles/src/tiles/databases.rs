//! Additive pattern databases, and the space whose states carry their entries in them.

use std::{
    array,
    hash::{Hash, Hasher},
};

use search_core::{Limits, Reason, StateSpace, Unit};

use super::{
    Goal, Slide, Tiles, Word,
    outline::{Outline, WAYS},
    pattern::{Entry, Tables},
    symmetry::{Symmetry, way},
};

/// A partition is laid over the board as it is drawn, and mirrored in the main diagonal.
const VIEWS: usize = 2;
/// More than any tile, and a power of two, so that a mask is the bounds check.
const SPAN: usize = 32;

/// One pattern of one view, and how it lies in its table. Patterns of one shape share a table.
struct Part {
    /// In the table's order.
    tiles: Vec<usize>,
    table: usize,
    symmetry: Symmetry,
}

/// What the moves of one tile change in one view.
#[derive(Clone, Copy)]
struct Role<const PARTS: usize> {
    part: u8,
    /// All ones at `part`, so that a state's entries change as one vector.
    mask: [u32; PARTS],
    /// The tile, and each way, as the table knows them.
    tile: u8,
    ways: [u8; WAYS],
}

/// The puzzle with tables for a partition of its tiles into `PARTS` patterns or fewer.
///
/// A move shifts a tile of one pattern only, so the sum of their distances never overestimates.
pub(super) struct Databases<const SIDE: usize, W, const PARTS: usize> {
    puzzle: Tiles<SIDE, W>,
    tables: Tables<SIDE>,
    views: [Vec<Part>; VIEWS],
    /// By tile.
    roles: [[Role<PARTS>; VIEWS]; SPAN],
}

/// A board with its entry for every pattern. Only the board tells two of them apart.
#[derive(Clone, Copy)]
pub(super) struct Tracked<W, const PARTS: usize> {
    entries: [[u32; PARTS]; VIEWS],
    pub(super) board: W,
    sums: [u16; VIEWS],
    /// The tile that moved last. Moving it again would lead back to a state that is expanded
    /// already, and the estimate is consistent, so no search has a use for that.
    last_tile: u32,
}

impl<W, const PARTS: usize> Tracked<W, PARTS> {
    #[inline(always)]
    pub(super) fn estimate(&self) -> u32 {
        self.sums[0].max(self.sums[1]).into()
    }
}

impl<W: Word, const PARTS: usize> PartialEq for Tracked<W, PARTS> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.board == other.board
    }
}

impl<W: Word, const PARTS: usize> Eq for Tracked<W, PARTS> {}

impl<W: Word, const PARTS: usize> Hash for Tracked<W, PARTS> {
    #[inline(always)]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.board.hash(hasher);
    }
}

impl Part {
    /// The pattern of `tiles`. Its shape is added to `shapes` unless some symmetry finds it there.
    fn new<const SIDE: usize>(
        mut tiles: Vec<usize>,
        goal: Goal,
        shapes: &mut Vec<Outline<SIDE>>,
    ) -> Self {
        let home = |symmetry: Symmetry, tile| symmetry.cell::<SIDE>(goal.home(tile, SIDE * SIDE));
        let shape = |symmetry| {
            let cells: Vec<_> = tiles.iter().map(|&tile| home(symmetry, tile)).collect();
            (Outline::new(&cells, home(symmetry, 0)), symmetry)
        };
        let (shape, symmetry) =
            Symmetry::ALL.map(shape).into_iter().min().expect("there are eight");
        let table = shapes.iter().position(|&known| known == shape).unwrap_or_else(|| {
            shapes.push(shape);
            shapes.len() - 1
        });
        tiles.sort_unstable_by_key(|&tile| home(symmetry, tile));
        Self { tiles, table, symmetry }
    }
}

impl<const SIDE: usize, W: Word, const PARTS: usize> Databases<SIDE, W, PARTS> {
    /// Builds the tables of `partition`, which draws the rows of the goal with the blank first,
    /// and gives each pattern a letter from `a` on.
    pub(super) fn build(
        goal: Goal,
        partition: &str,
        limits: &Limits,
        threads: usize,
    ) -> Result<Self, Reason> {
        let drawing = partition.replace(' ', "").into_bytes();
        let mut shapes = Vec::new();
        let views = Symmetry::bringing_blank_first(goal).map(|view| {
            let letter_of = |tile| drawing[view.cell::<SIDE>(goal.home(tile, SIDE * SIDE))];
            (b'a'..)
                .map(|letter| (1..SIDE * SIDE).filter(|&tile| letter_of(tile) == letter).collect())
                .take_while(|tiles: &Vec<_>| !tiles.is_empty())
                .map(|tiles| Part::new(tiles, goal, &mut shapes))
                .collect::<Vec<_>>()
        });
        let mut roles =
            [[Role { part: 0, mask: [0; PARTS], tile: 0, ways: [0; WAYS] }; VIEWS]; SPAN];
        for (view, parts) in views.iter().enumerate() {
            for (number, part) in parts.iter().enumerate() {
                for (place, &tile) in part.tiles.iter().enumerate() {
                    let role = &mut roles[tile][view];
                    (role.part, role.tile) = (number as u8, place as u8);
                    role.mask[number] = u32::MAX;
                    role.ways = part.symmetry.ways::<SIDE>();
                }
            }
        }
        Ok(Self {
            puzzle: Tiles::new(goal),
            tables: Tables::build(shapes, limits, threads)?,
            views,
            roles,
        })
    }

    /// Looks `board` up for every pattern.
    pub(super) fn track(&self, board: W) -> Tracked<W, PARTS> {
        let mut cells = [0; SPAN];
        (0..SIDE * SIDE).for_each(|cell| cells[Tiles::<SIDE, W>::tile_in(board, cell)] = cell);
        let mut state =
            Tracked { entries: [[0; PARTS]; VIEWS], board, sums: [0; VIEWS], last_tile: 0 };
        for (view, parts) in self.views.iter().enumerate() {
            for (number, part) in parts.iter().enumerate() {
                let image = |&tile: &usize| part.symmetry.cell::<SIDE>(cells[tile]);
                let images: Vec<_> = part.tiles.iter().map(image).collect();
                let (entry, distance) = self.tables.look_up(part.table, &images, image(&0));
                state.entries[view][number] = entry.0;
                state.sums[view] += distance;
            }
        }
        state
    }

    #[inline(always)]
    fn after(&self, before: &Tracked<W, PARTS>, slide: Slide, board: W) -> Tracked<W, PARTS> {
        let mut state = Tracked { board, last_tile: slide.tile.into(), ..*before };
        for (view, role) in self.roles[usize::from(slide.tile) % SPAN].iter().enumerate() {
            let entries = &before.entries[view];
            let old = Entry(entries[usize::from(role.part)]);
            let new = self.tables.after(old, role.tile, role.ways[way(slide.from, slide.to)]);
            state.entries[view] = array::from_fn(|i| entries[i] ^ (old.0 ^ new.0) & role.mask[i]);
            state.sums[view] = before.sums[view].wrapping_add_signed(new.rise_from(old));
        }
        state
    }
}

impl<const SIDE: usize, W: Word, const PARTS: usize> StateSpace for Databases<SIDE, W, PARTS> {
    type State = Tracked<W, PARTS>;
    type Move = Slide;
    type Cost = Unit;

    #[inline(always)]
    fn successors(&self, state: &Self::State, mut emit: impl FnMut(Slide, Self::State, Unit)) {
        self.puzzle.successors(
            &state.board,
            #[inline(always)]
            |slide, board, Unit| {
                if u32::from(slide.tile) != state.last_tile {
                    emit(slide, self.after(state, slide, board), Unit);
                }
            },
        );
    }
}

#[cfg(test)]
mod tests {
    use search_core::Query;

    use super::*;
    use crate::tiles::Eight;

    #[test]
    fn no_estimate_of_the_eight_puzzle_is_too_high_or_below_manhattan() {
        for (goal, partition) in
            [(Goal::BlankFirst, ".aa aab bbb"), (Goal::BlankLast, ".ab bbb abb")]
        {
            let databases = Databases::<3, u64, 2>::build(goal, partition, &Limits::default(), 2);
            let (databases, puzzle) = (databases.unwrap(), Eight::new(goal));
            let mut check = |state: &Tracked<u64, 2>, distance| {
                assert!(
                    (puzzle.manhattan().distance(state.board)..=distance)
                        .contains(&state.estimate())
                );
                if state.board.is_multiple_of(61) {
                    let afresh = databases.track(state.board);
                    assert_eq!((afresh.entries, afresh.sums), (state.entries, state.sums));
                }
            };
            let query = Query::new(&databases, databases.track(puzzle.solved()));
            assert_eq!(query.bfs().run_observed(&mut check).unwrap().stats.expanded, 181_440);
        }
    }
}
