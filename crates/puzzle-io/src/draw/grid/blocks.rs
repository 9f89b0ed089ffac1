//! A grid's cells gathered into blocks, so that no picture grows without bound.

use super::{Area, Picture, Step};

/// A move to one of the eight neighbours, as the change in row and in column.
pub(super) type Way = [isize; 2];

/// A number below 9 for each way.
pub(super) fn number([down, right]: Way) -> usize {
    (3 * down + right + 4) as usize
}

#[derive(Clone, Copy)]
pub(super) struct Blocks<'p> {
    pub(super) picture: &'p Picture<'p>,
    /// The rows and the columns of cells in a block.
    pub(super) size: [usize; 2],
    pub(super) rows: usize,
    pub(super) columns: usize,
}

impl<'p> Blocks<'p> {
    pub(super) fn new(picture: &'p Picture<'p>, size: [usize; 2]) -> Self {
        let (rows, columns) = (picture.rows.div_ceil(size[0]), picture.columns.div_ceil(size[1]));
        Self { picture, size, rows, columns }
    }

    /// Whether each block is one cell.
    pub(super) fn are_cells(self) -> bool {
        self.size == [1, 1]
    }

    /// The row and column of the block that holds `cell`.
    pub(super) fn of(self, cell: u32) -> [usize; 2] {
        let (cell, columns) = (cell as usize, self.picture.columns);
        [cell / columns / self.size[0], cell % columns / self.size[1]]
    }

    /// The route's steps that leave a block, each with that block and the way out.
    pub(super) fn route(self) -> impl Iterator<Item = (Step, [usize; 2], Way)> {
        self.picture.route.steps().filter_map(move |step| {
            let (from, to) = (self.of(step.from), self.of(step.to));
            (from != to).then(|| (step, from, [0, 1].map(|i| to[i].cmp(&from[i]) as isize)))
        })
    }

    /// For each block, row by row, the mean of `value` over its cells.
    pub(super) fn means(self, value: impl Fn(u32) -> u32) -> Vec<f64> {
        let Picture { rows, columns, .. } = *self.picture;
        let span = |at: usize, size: usize, end: usize| at * size..end.min((at + 1) * size);
        let mean = |block: usize| {
            let down = span(block / self.columns, self.size[0], rows);
            let across = span(block % self.columns, self.size[1], columns);
            let count = down.len() * across.len();
            let cells = down.flat_map(|row| across.clone().map(move |at| row * columns + at));
            cells.map(|cell| u64::from(value(cell as u32))).sum::<u64>() as f64 / count as f64
        };
        (0..self.rows * self.columns).map(mean).collect()
    }

    /// How much of each block is wall, from 0 to 4. In a block of several cells, a thin wall counts
    /// as a quarter of a solid one.
    pub(super) fn walls(self) -> Vec<f64> {
        let fences = self.picture.fences.as_ref().filter(|_| !self.are_cells());
        self.means(|cell| match fences {
            _ if (self.picture.is_wall)(cell) => 4,
            Some([below, right]) => u32::from(below(cell)) + u32::from(right(cell)),
            None => 0,
        })
    }

    /// The areas that show, each with whether it covers at least half of each block.
    pub(super) fn areas(self) -> impl Iterator<Item = (Area<'p>, Vec<bool>)> {
        self.picture.areas.iter().filter_map(move |(area, contains)| {
            let shares = self.means(|cell| contains(cell).into());
            let covered: Vec<_> = shares.into_iter().map(|share| share >= 0.5).collect();
            covered.contains(&true).then_some((*area, covered))
        })
    }

    /// The coordinates to write along the rows (`axis` 0) or the columns, each with its block.
    /// They are the first and then round numbers, at least `gap` blocks apart.
    pub(super) fn ticks(self, axis: usize, gap: usize) -> impl Iterator<Item = (usize, usize)> {
        let Picture { rows, columns, first_number: first, .. } = *self.picture;
        let (size, count) = (self.size[axis], [rows, columns][axis]);
        let mut round = (0..).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_usize.pow(power)));
        let every = round.find(|&every| every >= gap * size).unwrap_or(1);
        let later = (every..first + count).step_by(every).filter(move |n| n - first >= gap * size);
        [first].into_iter().chain(later).map(move |number| (number, (number - first) / size))
    }

    /// A line that says what a block is, unless it is a cell.
    pub(super) fn scale_note(self) -> Option<String> {
        let rows = self.size[0].min(self.picture.rows);
        let columns = self.size[1].min(self.picture.columns);
        (!self.are_cells())
            .then(|| format!("Each block is {rows}x{columns} cells, shaded by its walls."))
    }
}
