//! Seeded dungeons whose keys are used up.
//!
//! ```
//! use keyed_levels::{Level, Rules, generate::Dungeon};
//!
//! let dungeon = Dungeon::new(4, 3, 1, 7)?;
//! assert_eq!(Level::from_toml(&dungeon.to_toml(), &Rules::default())?.size(), Some((33, 33)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::fmt::{self, Write};

use fastrand::Rng;

/// The cells from one room's wall to the next.
const PITCH: usize = 8;

/// The rules for [`Dungeon::to_dot`].
pub const GRAPH_RULES: &str = r#"[legend]
s = "start"
t = "exit"
k = { gives = "key" }

[passages]
k = { spends = "key" }
"#;

const MAP_RULES: &str = r#"[legend]
k = { gives = "key" }
D = { spends = "key" }
">" = { one_way = "right" }
"<" = { one_way = "left" }
v = { one_way = "down" }
A = { one_way = "up" }
"#;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Open,
    Locked,
    Ledge,
}

/// A square of rooms that a random tree of passages joins, with the start in the first.
///
/// Each locked door has a key in a room that joined the tree before it, so the dungeon can be
/// solved. One-way ledges join rooms that the tree does not. The exit is behind the most doors.
#[derive(Clone, Debug)]
pub struct Dungeon {
    side: usize,
    passages: Vec<(usize, usize, Kind)>,
    has_key: Vec<bool>,
    exit: usize,
}

/// A dungeon that cannot be made, and why.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BadDungeon(String);

impl fmt::Display for BadDungeon {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for BadDungeon {}

impl Dungeon {
    /// The most rooms along a side.
    pub const MAX_SIDE: usize = 500;

    /// `side` x `side` rooms with so many `locks` and `ledges`. The same `seed` gives the same.
    ///
    /// # Errors
    /// If the side is not from 2 to [`MAX_SIDE`](Self::MAX_SIDE), or the rest does not fit.
    pub fn new(side: usize, locks: usize, ledges: usize, seed: u64) -> Result<Self, BadDungeon> {
        if !(2..=Self::MAX_SIDE).contains(&side) {
            return Err(BadDungeon(format!("a dungeon has 2 to {} rooms a side", Self::MAX_SIDE)));
        }
        let rooms = side * side;
        let (most_locks, most_ledges) = (3 * (rooms - 1) / 5, (side - 1).pow(2));
        if locks > most_locks || ledges > most_ledges {
            let most = format!("at most {most_locks} locks and {most_ledges} ledges");
            return Err(BadDungeon(format!("{side}x{side} rooms have space for {most}")));
        }
        let mut rng = Rng::with_seed(seed);
        let (tree, mut spare) = grow_tree(side, &mut rng);
        let mut passages = Vec::from_iter(tree.iter().map(|&(from, to)| (from, to, Kind::Open)));

        // No door stands among the first rooms, so that the player has keys to choose with.
        let mut locked = Vec::from_iter(2 * locks / 3..tree.len());
        shuffle(&mut locked, &mut rng);
        locked[..locks].iter().for_each(|&index| passages[index].2 = Kind::Locked);
        let (mut has_key, mut keyless, mut depths) =
            (vec![false; rooms], vec![0], vec![(0, 0); rooms]);
        for &(from, to, kind) in &passages {
            if kind == Kind::Locked {
                has_key[keyless.swap_remove(below(keyless.len(), &mut rng))] = true;
            }
            keyless.push(to);
            depths[to] = (depths[from].0 + usize::from(kind == Kind::Locked), depths[from].1 + 1);
        }
        shuffle(&mut spare, &mut rng);
        for &(a, b) in &spare[..ledges] {
            passages.push(if rng.bool() { (a, b, Kind::Ledge) } else { (b, a, Kind::Ledge) });
        }
        let exit = (0..rooms).max_by_key(|&room| depths[room]).unwrap_or(0);
        Ok(Self { side, passages, has_key, exit })
    }

    /// The dungeon as a room graph, for [`GRAPH_RULES`].
    pub fn to_dot(&self) -> String {
        let mut dot = "digraph {\n".to_owned();
        for (room, &has_key) in self.has_key.iter().enumerate() {
            let words = [("s", room == 0), ("k", has_key), ("t", room == self.exit)];
            let words = Vec::from_iter(words.iter().filter(|word| word.1).map(|word| word.0));
            _ = writeln!(dot, "{room} [label=\"{}\"]", words.join(","));
        }
        for &(a, b, kind) in &self.passages {
            let label = if kind == Kind::Locked { " [label=\"k\"]" } else { "" };
            _ = writeln!(dot, "{a} -> {b}{label}");
            if kind != Kind::Ledge {
                _ = writeln!(dot, "{b} -> {a}{label}");
            }
        }
        dot + "}\n"
    }

    /// The dungeon as a TOML level, with rooms of 7x7 cells.
    pub fn to_toml(&self) -> String {
        let size = self.side * PITCH + 1;
        let tile = |row, column| if row % PITCH == 0 || column % PITCH == 0 { '#' } else { '.' };
        let mut cells = Vec::from_iter((0..size * size).map(|at| tile(at / size, at % size)));
        let centre =
            |room| (room / self.side * size + room % self.side) * PITCH + (size + 1) * PITCH / 2;
        for &(a, b, kind) in &self.passages {
            cells[usize::midpoint(centre(a), centre(b))] = match kind {
                Kind::Open => '.',
                Kind::Locked => 'D',
                Kind::Ledge if b == a + 1 => '>',
                Kind::Ledge if a == b + 1 => '<',
                Kind::Ledge if b > a => 'v',
                Kind::Ledge => 'A',
            };
        }
        (cells[centre(0)], cells[centre(self.exit)]) = ('@', '^');
        for room in (0..self.has_key.len()).filter(|&room| self.has_key[room]) {
            cells[centre(room) - 2 * (size + 1)] = 'k';
        }
        let rows = String::from_iter(cells.chunks(size).flat_map(|row| row.iter().chain(&['\n'])));
        format!("map = '''\n{rows}'''\n\n{MAP_RULES}")
    }
}

type Pairs = Vec<(usize, usize)>;

/// The passages of a random tree in the order of its growth, and the other pairs of adjacent rooms.
fn grow_tree(side: usize, rng: &mut Rng) -> (Pairs, Pairs) {
    let (mut tree, mut spare, mut frontier) = (Vec::new(), Vec::new(), Vec::new());
    let (mut is_joined, mut room) = (vec![false; side * side], Some(0));
    while let Some(from) = room.take() {
        is_joined[from] = true;
        let (row, column) = (from / side, from % side);
        let neighbours = [
            (row > 0).then(|| from - side),
            (column > 0).then(|| from - 1),
            (column + 1 < side).then_some(from + 1),
            (row + 1 < side).then_some(from + side),
        ];
        frontier.extend(
            neighbours.into_iter().flatten().filter(|&to| !is_joined[to]).map(|to| (from, to)),
        );
        while room.is_none() && !frontier.is_empty() {
            let pair = frontier.swap_remove(below(frontier.len(), rng));
            room = Some(pair.1).filter(|&to| !is_joined[to]);
            if room.is_some() { &mut tree } else { &mut spare }.push(pair);
        }
    }
    (tree, spare)
}

/// A draw that is the same on 32-bit and 64-bit machines.
fn below(count: usize, rng: &mut Rng) -> usize {
    rng.u32(..count as u32) as usize
}

fn shuffle<T>(items: &mut [T], rng: &mut Rng) {
    (1..items.len()).for_each(|last| items.swap(last, below(last + 1, rng)));
}
