//! Additive pattern databases, and the space whose states carry their entries in them.

use std::{
    array,
    hash::{Hash, Hasher},
};

use search_core::pattern_database::ParityDatabase;
use search_core::{History, Limits, MovePruning, Reason, StateSpace, Unit};

use super::{
    Board, Slide, Tiles, Word,
    partition::{Partition, VIEWS},
    pattern::{Entry, Tables},
    shape::{SPAN, WAYS},
};

/// What the moves of one tile change in one view.
#[derive(Clone)]
struct Role<const PARTS: usize> {
    part: u8,
    table: ParityDatabase,
    /// All ones at `part`, so that a state's entries change as one vector.
    mask: [u32; PARTS],
    /// The tile, and each way, as the table knows them.
    tile: u8,
    ways: [u8; WAYS],
}

/// The puzzle with tables for a partition of its tiles into `PARTS` patterns or fewer.
///
/// A move shifts a tile of one pattern only, so the sum of their distances never overestimates.
pub(super) struct Databases<W, const PARTS: usize> {
    puzzle: Tiles<W>,
    tables: Tables,
    pruning: MovePruning,
    partition: Partition,
    /// By tile.
    roles: [[Role<PARTS>; VIEWS]; SPAN],
}

/// A board with its entry for every pattern. Only the board tells two of them apart.
#[derive(Clone, Copy)]
pub(super) struct Tracked<W, const PARTS: usize> {
    entries: [[u32; PARTS]; VIEWS],
    pub(super) board: W,
    sums: [u16; VIEWS],
    history: History,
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

impl<W: Word, const PARTS: usize> Databases<W, PARTS> {
    /// Builds the tables of `partition`, which is one for the puzzle's goal.
    pub(super) fn build(
        puzzle: Tiles<W>,
        partition: &Partition,
        limits: &Limits,
        threads: usize,
    ) -> Result<Self, Reason> {
        let tables = Tables::build(puzzle.shape(), partition.tables.clone(), limits, threads)?;
        let table = tables.database(0).clone();
        let unused = Role { part: 0, table, mask: [0; PARTS], tile: 0, ways: [0; WAYS] };
        let mut roles: [[_; VIEWS]; SPAN] = array::from_fn(|_| array::from_fn(|_| unused.clone()));
        for (view, parts) in partition.views.iter().enumerate() {
            for (number, part) in parts.iter().enumerate() {
                for (place, &tile) in part.tiles.iter().enumerate() {
                    let role = &mut roles[tile][view];
                    (role.part, role.tile) = (number as u8, place as u8);
                    role.mask[number] = u32::MAX;
                    (role.table, role.ways) =
                        (tables.database(part.table).clone(), part.symmetry.ways());
                }
            }
        }
        let pruning = learn_pruning(puzzle, partition.pruning_depth(puzzle.shape()), limits)?;
        Ok(Self { puzzle, tables, pruning, partition: partition.clone(), roles })
    }

    /// Looks `board` up for every pattern.
    ///
    /// Only a tree search may prune moves. A graph search keeps one path to each state, which need
    /// not be the one that pruning spares.
    pub(super) fn track(&self, board: W, is_tree_search: bool) -> Tracked<W, PARTS> {
        let cells = self.puzzle.board(board).cells();
        let history =
            if is_tree_search { self.pruning.start(cells[0]) } else { History::default() };
        let mut state = Tracked { entries: [[0; PARTS]; VIEWS], board, sums: [0; VIEWS], history };
        for (view, parts) in self.partition.views.iter().enumerate() {
            for (number, part) in parts.iter().enumerate() {
                let image = |&tile: &usize| part.symmetry.cell(cells[tile]);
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
        let mut state = Tracked { board, ..*before };
        for (view, role) in self.roles[usize::from(slide.tile) % SPAN].iter().enumerate() {
            let entries = &before.entries[view];
            let old = Entry(entries[usize::from(role.part)]);
            let way = role.ways[slide.direction as usize % WAYS];
            let new = self.tables.after(&role.table, old, role.tile, way);
            state.entries[view] = array::from_fn(|i| entries[i] ^ (old.0 ^ new.0) & role.mask[i]);
            state.sums[view] = before.sums[view].wrapping_add_signed(new.rise_from(old));
        }
        state
    }
}

/// The cell of the blank decides which sequences of moves have the same effect.
fn learn_pruning<W: Word>(
    puzzle: Tiles<W>,
    depth: u32,
    limits: &Limits,
) -> Result<MovePruning, Reason> {
    let shape = puzzle.shape();
    let with_blank_in = |cell| {
        let mut tiles = Vec::from_iter(0..shape.cells() as u8);
        tiles.swap(0, cell);
        puzzle.state(&Board::with_shape(shape, &tiles).expect("each tile is there once"))
    };
    let samples = Vec::from_iter((0..shape.cells()).map(with_blank_in));
    let blank = |&state: &W| puzzle.board(state).cells()[0];
    MovePruning::learn(
        &puzzle,
        &samples,
        blank,
        WAYS,
        |slide| slide.direction as usize,
        depth,
        limits,
    )
}

impl<W: Word, const PARTS: usize> StateSpace for Databases<W, PARTS> {
    type State = Tracked<W, PARTS>;
    type Move = Slide;
    type Cost = Unit;

    #[inline(always)]
    fn successors(&self, state: &Self::State, mut emit: impl FnMut(Slide, Self::State, Unit)) {
        self.puzzle.successors(
            &state.board,
            #[inline(always)]
            |slide, board, Unit| {
                if let Some(history) = self.pruning.after(state.history, slide.direction as usize) {
                    emit(slide, Tracked { history, ..self.after(state, slide, board) }, Unit);
                }
            },
        );
    }
}

#[cfg(test)]
mod tests {
    use search_core::Query;

    use super::*;
    use crate::tiles::{Goal, Shape};

    #[test]
    fn no_estimate_is_too_high_or_below_manhattan() {
        let mut random = fastrand::Rng::with_seed(1);
        for (rows, columns, boards) in [(2, 2, 12), (3, 2, 360), (2, 4, 20_160), (3, 3, 181_440)] {
            let shape = Shape::new(rows, columns).unwrap();
            let mut tiles = Goal::Snail.board(shape).unwrap().tiles().to_vec();
            for _ in 0..3 {
                let goal = Board::with_shape(shape, &tiles).unwrap();
                let (puzzle, partition) = (Tiles::towards(&goal), Partition::all(&goal).remove(0));
                let databases =
                    Databases::build(puzzle, &partition, &Limits::default(), 2).unwrap();
                let manhattan = puzzle.manhattan();
                let mut check = |state: &Tracked<u64, 2>, distance| {
                    assert!(
                        (manhattan.distance(state.board)..=distance).contains(&state.estimate())
                    );
                    if state.board.is_multiple_of(61) {
                        let afresh = databases.track(state.board, true);
                        assert_eq!((afresh.entries, afresh.sums), (state.entries, state.sums));
                    }
                };
                let query = Query::new(&databases, databases.track(puzzle.solved(), false));
                let stats = query.bfs().run_observed(&mut check).unwrap().stats;
                let plain = Query::new(puzzle, puzzle.solved()).bfs().run().unwrap().stats;
                assert_eq!((stats.expanded, stats.generated), (boards, plain.generated));
                random.shuffle(&mut tiles);
            }
        }
    }
}
