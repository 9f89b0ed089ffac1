//! Open rooms full of keys, whose layers are wide, and a plain search of them to compare with.

use std::collections::HashSet;

/// A square room with the start in a corner, and a key on every second cell as far as they go.
#[derive(Clone, Copy)]
pub(crate) struct Room {
    pub(crate) side: usize,
    pub(crate) keys: usize,
}

pub(crate) const TINY: Room = Room { side: 3, keys: 2 };
/// Too many keys for a bit set, and wide enough to be dealt out.
pub(crate) const WIDE: Room = Room { side: 6, keys: 15 };
/// More than any test can finish.
pub(crate) const VAST: Room = Room { side: 8, keys: 26 };

impl Room {
    /// The key on `cell`, as a bit, or 0.
    fn key(self, cell: usize) -> u32 {
        if cell % 2 == 1 && cell / 2 < self.keys { 1 << (cell / 2) } else { 0 }
    }

    /// The maze, with a blank line after it.
    pub(crate) fn grid(self) -> String {
        let symbol = |cell| match (cell, self.key(cell)) {
            (0, _) => '@',
            (_, 0) => '.',
            (_, key) => (b'a' + key.ilog2() as u8).into(),
        };
        let row = |row| (row * self.side..(row + 1) * self.side).map(symbol).chain(['\n']);
        (0..self.side).flat_map(row).chain(['\n']).collect()
    }

    /// What `explore` should print, and the fewest steps that collect every key.
    pub(crate) fn answers(self) -> (String, usize) {
        let (mut seen, mut layer) = (HashSet::from([(0, 0)]), vec![(0_usize, 0_u32)]);
        let (mut lines, mut steps, mut depth) = (String::new(), None, 0);
        while !layer.is_empty() {
            lines += &format!("{depth} {}\n", layer.len());
            if layer.iter().any(|&(_, keys)| keys.count_ones() as usize == self.keys) {
                steps.get_or_insert(depth);
            }
            let moves = layer.iter().flat_map(|&(cell, keys)| {
                let (row, column) = (cell / self.side, cell % self.side);
                let before = [(row.wrapping_sub(1), column), (row, column.wrapping_sub(1))];
                let near = before.into_iter().chain([(row + 1, column), (row, column + 1)]);
                let inside = near.filter(|&(row, column)| row.max(column) < self.side);
                let cells = inside.map(|(row, column)| row * self.side + column);
                cells.map(move |to| (to, keys | self.key(to)))
            });
            layer = moves.filter(|&state| seen.insert(state)).collect();
            depth += 1;
        }
        (lines, steps.unwrap())
    }

    /// Checks that a line of JSON holds a walk of `steps` that collects every key.
    pub(crate) fn check_walk(self, json: &str, steps: usize) {
        let record: serde_json::Value = serde_json::from_str(json).unwrap();
        let path: Vec<[usize; 2]> = serde_json::from_value(record["path"].clone()).unwrap();
        assert_eq!((&record["cost"], path.len(), path[0]), (&steps.into(), steps + 1, [1, 1]));
        assert!(path.array_windows().all(|[a, b]| a[0].abs_diff(b[0]) + a[1].abs_diff(b[1]) == 1));
        let keys = path.iter().map(|[row, column]| self.key((row - 1) * self.side + column - 1));
        assert_eq!(keys.fold(0, |held, key| held | key).count_ones() as usize, self.keys);
    }
}
