//! Which tiles make up each pattern, for any shape and goal.
//!
//! A drawing gives each cell the letter of a pattern, for a goal whose blank is in the first cell.
//! Any drawing is admissible. Compact patterns are the strongest, since their tiles meet most.

use std::mem;

use super::{Board, Shape, order::TILES, outline::Outline, shape::Symmetry};

/// A drawing is laid over the goal in two ways, and the greater of the two sums counts.
pub(super) const VIEWS: usize = 2;

const FIFTEEN: [&str; 2] = [".abb aabb ccdd ccdd", ".abb aabb ccbb cccc"];
const TWENTY_FOUR: [&str; 3] = [
    ".aabb aaebb eeeff ccfdd ccfdd",
    ".aabb aabbb ccedd ccedd ceeed",
    ".aabb aaabb ccabb ccddd ccddd",
];

/// The patterns of one goal, and the tables that they need.
#[derive(Clone)]
pub(super) struct Partition {
    pub(super) views: [Vec<Pattern>; VIEWS],
    /// By table, where its tiles belong. Patterns that a symmetry maps to each other share one.
    pub(super) tables: Vec<Outline>,
}

/// Some tiles, and how they lie in their table.
#[derive(Clone)]
pub(super) struct Pattern {
    /// In the table's order.
    pub(super) tiles: Vec<usize>,
    pub(super) table: usize,
    pub(super) symmetry: Symmetry,
}

impl Partition {
    /// The partitions for `goal`, from weak to strong.
    pub(super) fn all(goal: &Board) -> Vec<Self> {
        let shape = goal.shape();
        let letters = |drawing: &str| drawing.replace(' ', "").into_bytes();
        let mut drawings = match (shape.rows(), shape.columns()) {
            // In a line the Manhattan distance is exact.
            _ if shape.is_line() => Vec::new(),
            (4, 4) => FIFTEEN.map(letters).into(),
            (5, 5) => TWENTY_FOUR.map(letters).into(),
            _ => (4..=TILES).map(|tiles| stripes(shape, tiles)).collect(),
        };
        drawings.dedup();
        drawings.iter().map(|drawing| Self::new(goal, drawing)).collect()
    }

    fn new(goal: &Board, drawing: &[u8]) -> Self {
        let (shape, homes) = (goal.shape(), goal.cells());
        let mut symmetries: Vec<_> = shape.symmetries().collect();
        symmetries.sort_by_key(|symmetry| shape.steps_between(0, symmetry.cell(homes[0])));
        let mut tables = Vec::new();
        let views = [symmetries[0], symmetries[1]].map(|view| {
            let drawing = with_blank_in(view.cell(homes[0]), shape, drawing);
            let letter_of = |tile: usize| drawing[view.cell(homes[tile])];
            (b'a'..)
                .map(|letter| {
                    (1..shape.cells()).filter(|&tile| letter_of(tile) == letter).collect()
                })
                .take_while(|tiles: &Vec<_>| !tiles.is_empty())
                .map(|tiles| Pattern::new(tiles, goal, &mut tables))
                .collect()
        });
        Self { views, tables }
    }

    /// The longest sequences of moves to compare for move pruning. Each two more take six times
    /// as long to learn, and beyond 12 they save too little to pay for a machine that misses the cache.
    pub(super) fn pruning_depth(&self, shape: Shape) -> u32 {
        if self.price(shape) < 3_000_000 { 8 } else { 12 }
    }

    /// About how many expansions take as long as building the tables.
    pub(super) fn price(&self, shape: Shape) -> u64 {
        const SET_UP: usize = 100_000;
        let price = |table: &Outline| {
            let placements: usize =
                (0..table.tiles()).map(|placed| shape.cells() - placed).product();
            // The expansions before a larger table are slower, so a placement costs fewer of them.
            placements * (TILES + 1 - table.tiles()) / 2
        };
        (SET_UP + self.tables.iter().map(price).sum::<usize>()) as u64
    }
}

impl Pattern {
    /// The pattern of `tiles`. Its table is added to `tables` unless some symmetry finds it there.
    fn new(mut tiles: Vec<usize>, goal: &Board, tables: &mut Vec<Outline>) -> Self {
        let (shape, homes) = (goal.shape(), goal.cells());
        let image = |symmetry: Symmetry| {
            let cells: Vec<_> = tiles.iter().map(|&tile| symmetry.cell(homes[tile])).collect();
            (Outline::new(shape, &cells, symmetry.cell(homes[0])), symmetry)
        };
        let least = shape.symmetries().map(image).min_by_key(|&(outline, _)| outline);
        let (outline, symmetry) = least.expect("the identity is a symmetry");
        let table = tables.iter().position(|&known| known == outline).unwrap_or_else(|| {
            tables.push(outline);
            tables.len() - 1
        });
        tiles.sort_unstable_by_key(|&tile| symmetry.cell(homes[tile]));
        Self { tiles, table, symmetry }
    }
}

/// Cuts a walk to and fro across the short side into even patterns of at most so many `tiles`.
fn stripes(shape: Shape, tiles: usize) -> Vec<u8> {
    let (cells, short) = (shape.cells(), shape.rows().min(shape.columns()));
    let patterns = (cells - 1).div_ceil(tiles);
    let mut drawing = vec![b'.'; cells];
    for step in 1..cells {
        let along = step / short;
        let across = if along % 2 == 0 { step % short } else { short - 1 - step % short };
        let (row, column) = if short == shape.rows() { (across, along) } else { (along, across) };
        let from_end = (cells - 1 - step) * patterns / (cells - 1);
        drawing[row * shape.columns() + column] = b'a' + from_end as u8;
    }
    drawing
}

/// Slides the drawing's blank from the first cell to `cell`, which keeps its patterns compact.
fn with_blank_in(mut cell: usize, shape: Shape, drawing: &[u8]) -> Vec<u8> {
    let mut drawing = drawing.to_vec();
    let mut displaced = mem::replace(&mut drawing[cell], b'.');
    while cell != 0 {
        cell -= if cell >= shape.columns() { shape.columns() } else { 1 };
        mem::swap(&mut drawing[cell], &mut displaced);
    }
    drawing
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tiles::Goal;

    #[test]
    fn every_view_has_each_tile_in_one_pattern_that_fits() {
        let shapes = (2..=12).flat_map(|rows| (2..=12).filter_map(move |n| Shape::new(rows, n)));
        for shape in shapes {
            let mut tiles = Goal::BlankFirst.board(shape).unwrap().tiles().to_vec();
            for _ in 0..shape.cells() {
                tiles.rotate_right(1);
                let partitions = Partition::all(&Board::with_shape(shape, &tiles).unwrap());
                for view in partitions.iter().flat_map(|partition| &partition.views) {
                    assert!(view.len() <= if shape.cells() <= 16 { 4 } else { 6 });
                    assert!(view.iter().all(|pattern| pattern.tiles.len() <= TILES));
                    let mut all: Vec<_> = view.iter().flat_map(|p| p.tiles.clone()).collect();
                    all.sort_unstable();
                    assert_eq!(all, Vec::from_iter(1..shape.cells()), "{shape}");
                }
            }
        }
    }
}
