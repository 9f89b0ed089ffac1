//! Where a search expanded states, and when, in a fixed amount of memory.

use super::Picture;

/// The most blocks along a side.
const MOST_BLOCKS: usize = 120;
const FRAMES: u64 = u64::BITS as u64;

/// The expansions of one search on a grid, for a heat map or an animation.
///
/// The cells of a large grid are counted in blocks, and time in at most 64 frames of equally many
/// expansions. So a recording takes at most 230 kB, however long the search.
#[derive(Clone, Debug)]
pub struct Recording {
    columns: usize,
    /// The cells along the side of a block.
    pub(super) side: usize,
    /// For each block, the expansions in it.
    counts: Vec<u64>,
    /// For each block, bit `n` is set if it has an expansion in frame `n`.
    pub(super) frames: Vec<u64>,
    pub(super) total: u64,
    /// The expansions in a frame: a power of two.
    pub(super) frame_length: u64,
}

impl Recording {
    /// An empty recording for the grid of `picture`.
    pub fn new(picture: &Picture) -> Self {
        let Picture { rows, columns, .. } = *picture;
        let side = rows.max(columns).div_ceil(MOST_BLOCKS);
        let zeros = vec![0; rows.div_ceil(side) * columns.div_ceil(side)];
        Self { columns, side, counts: zeros.clone(), frames: zeros, total: 0, frame_length: 1 }
    }

    /// For each block, the mean expansions of a cell, rounded up.
    pub(super) fn heat(&self) -> impl Iterator<Item = u64> {
        self.counts.iter().map(|count| count.div_ceil(self.side.pow(2) as u64))
    }

    /// Adds the next expansion. One off the grid takes time, but is not drawn.
    pub fn expand(&mut self, cell: u32) {
        if self.total == FRAMES * self.frame_length {
            self.frame_length *= 2;
            for frames in &mut self.frames {
                let pair = |n: u64| u64::from(*frames >> (2 * n) & 0b11 != 0) << n;
                *frames = (0..FRAMES / 2).map(pair).sum();
            }
        }
        let [row, column] = [cell as usize / self.columns, cell as usize % self.columns];
        let block = row / self.side * self.columns.div_ceil(self.side) + column / self.side;
        if block < self.counts.len() {
            self.counts[block] += 1;
            self.frames[block] |= 1 << (self.total / self.frame_length);
        }
        self.total += 1;
    }
}
