//! A maze as one byte for each cell, with a bit for each direction. Passes over these vectorise.

use wide::u8x16;

use crate::{Cell, Direction, Gate, Maze};

/// The bit of a direction.
#[inline(always)]
pub(crate) fn bit(way: Direction) -> u8 {
    1 << way as u8
}

/// For each cell, the directions whose gate passes `test`.
#[inline(always)]
pub(crate) fn ways_where(maze: &Maze, test: impl Fn(Gate) -> bool) -> Vec<u8> {
    // The tests of four cells give sixteen bits, and those of eight are spread over eight bytes.
    let four = |gates: &[Gate; 16]| {
        u64::from(
            u8x16::from_array(gates.map(|gate| u8::from(test(gate)).wrapping_neg())).to_bitmask(),
        )
    };
    let eight = |gates: &[[Gate; 4]; 8]| {
        let halves = gates.as_flattened().as_chunks().0;
        let bits = four(&halves[0]) | four(&halves[1]) << 32;
        let bits = (bits | bits << 8) & 0x00ff_00ff_00ff_00ff;
        ((bits | bits << 4) & 0x0f0f_0f0f_0f0f_0f0f).to_le_bytes()
    };
    let ((chunks, rest), mut last) = (maze.gates().as_chunks(), [[Gate::WALL; 4]; 8]);
    last[..rest.len()].copy_from_slice(rest);
    let mut ways = Vec::with_capacity(chunks.len() + 1);
    ways.extend(chunks.iter().map(eight));
    ways.push(eight(&last));
    let mut ways = ways.into_flattened();
    ways.truncate(maze.cell_count());
    ways
}

/// For each cell, the directions that have no wall, and no door going or coming back.
pub(crate) fn doorless_ways(maze: &Maze) -> Vec<u8> {
    let mut ways = ways_where(maze, |gate| gate == Gate::OPEN);
    for (ways, &tile) in ways.iter_mut().zip(maze.tiles()) {
        *ways = if tile == Gate::OPEN { *ways } else { 0 };
    }
    ways
}

/// The number of gates that are doors.
pub(crate) fn door_count(maze: &Maze) -> usize {
    let doors = |gates: &[Gate]| gates.iter().map(|g| u8::from(g.slot().is_some())).sum::<u8>();
    maze.gates().as_flattened().chunks(128).map(|gates| usize::from(doors(gates))).sum()
}

/// The cells whose byte passes `test`, found eight at a time.
#[inline(always)]
pub(crate) fn cells_where(bytes: &[u8], test: impl Fn(u8) -> bool) -> Vec<Cell> {
    let mut cells = Vec::with_capacity(256);
    for (block, bytes) in bytes.chunks(64).enumerate() {
        let mut passed = [0; 64];
        passed.iter_mut().zip(bytes).for_each(|(passed, &byte)| *passed = u8::from(test(byte)));
        // The multiplication gathers the low bit of each of eight bytes into the top one.
        let gather =
            |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        let mut bits =
            passed.as_chunks().0.iter().rfold(0, |bits, eight| bits << 8 | gather(eight));
        while bits != 0 {
            cells.push(Cell((block * 64) as u32 + bits.trailing_zeros()));
            bits &= bits - 1;
        }
    }
    cells
}
