//! A level as a plain keyed maze, where it is one.
//!
//! The maze solver's shortcuts rely on unit steps on a grid, moves that can be undone, and keys
//! that are never lost. Each fact of the level becomes a kind of key.

use keyed_maze::{Goal, Maze, MazeBuilder, Slot};

use crate::{
    Level, Move, Walk,
    model::{Condition, Effect, Entry, Fact, Facts, PLAIN, Way},
};

/// What an entry is in a maze.
enum Tile {
    Wall,
    Door(Fact),
    /// With these keys.
    Floor(Vec<Fact>),
}

fn tile(level: &Level, entry: &Entry) -> Option<Tile> {
    if entry.is_wall {
        return Some(Tile::Wall);
    } else if entry.cost != 1 || entry.is_one_way() || !entry.leads_to.is_empty() {
        return None;
    }
    if let [Effect::Needs(rule)] = entry.effects[..]
        && let Some((Condition::AtLeast(name, 1), _)) = level.rules.list[rule].needs
        && level.ledger.initial[name] == 0
        && !entry.is_exit
    {
        let meanings = (0..).zip(&level.ledger.meanings);
        let mut keys = meanings.filter(|(_, fact)| fact.amounts.iter().any(|&(n, _)| n == name));
        return match (keys.next(), keys.next()) {
            (None, _) => Some(Tile::Wall),
            (Some((key, _)), None) => Some(Tile::Door(key)),
            _ => None,
        };
    }
    let key = |&effect: &Effect| match effect {
        Effect::Gives(fact) | Effect::Sets(fact) => Some(fact),
        _ => None,
    };
    entry.effects.iter().map(key).collect::<Option<_>>().map(Tile::Floor)
}

fn goal(level: &Level) -> Option<Goal> {
    let count = level.ledger.meanings.len();
    let wins_without = |missing| {
        let mut facts = Facts::none_of(count);
        (0..count).for_each(|fact| facts.set(fact, fact != missing));
        level.goal_holds(&facts)
    };
    match level.has_exit {
        true => level.rules.goal.is_none().then_some(Goal::Exit),
        false => {
            let takes_all = count > 0 && wins_without(count) && !(0..count).any(wins_without);
            takes_all.then_some(Goal::Keys)
        }
    }
}

/// The tile of each entry, and the goal.
fn translate(level: &Level) -> Option<(Vec<Tile>, Goal)> {
    level.size()?;
    if !level.is_monotone || level.rules.restart || level.ledger.meanings.len() > Slot::LIMIT {
        return None;
    }
    let tiles = level.entries.iter().map(|entry| tile(level, entry)).collect::<Option<_>>()?;
    matches!(tile(level, level.entry(level.start))?, Tile::Floor(_))
        .then_some((tiles, goal(level)?))
}

pub(super) fn is_maze(level: &Level) -> bool {
    translate(level).is_some()
}

pub(super) fn to_maze(level: &Level) -> Option<Maze> {
    let ((tiles, goal), (rows, columns)) = (translate(level)?, level.size()?);
    let mut maze = MazeBuilder::new(rows, columns).ok()?;
    let label = |fact: Fact| fact as u32 + 1;
    let is_bare = |tile: &Tile| matches!(tile, Tile::Floor(keys) if keys.is_empty());
    let matters =
        tiles.iter().zip(&level.entries).map(|(tile, entry)| !is_bare(tile) || entry.is_exit);
    let matters = Vec::from_iter(matters);
    for (row, entries) in (0..).zip(level.places.chunks(columns as usize)) {
        for column in each_marked(entries, &matters) {
            let entry = entries[column as usize];
            match &tiles[entry as usize] {
                Tile::Wall => _ = maze.wall_tile((row, column)).ok()?,
                Tile::Door(key) => _ = maze.door_tile((row, column), label(*key)).ok()?,
                Tile::Floor(keys) => {
                    for &key in keys {
                        maze.key((row, column), label(key)).ok()?;
                    }
                    if level.entries[entry as usize].is_exit {
                        maze.exit((row, column)).ok()?;
                    }
                }
            }
        }
    }
    maze.start((level.start / columns, level.start % columns)).ok()?.goal(goal);
    maze.build().ok()
}

pub(super) fn to_walk(level: &Level, walk: &keyed_maze::Walk) -> Walk {
    let step = |to| Move { to, cost: 1, passage: PLAIN, way: Way::Step };
    Walk { start: level.start, moves: walk.steps().map(|(_, cell)| step(cell.0)).collect() }
}

/// The indices of the `kinds` that are `marked`. It tests 64 at a time without a branch, since
/// walls follow no pattern that a processor could predict.
fn each_marked(kinds: &[u32], marked: &[bool]) -> impl Iterator<Item = u32> {
    (0..).step_by(64).zip(kinds.chunks(64)).flat_map(|(first, chunk): (u32, _)| {
        let mut bits =
            chunk.iter().rfold(0, |bits, &kind| bits << 1 | u64::from(marked[kind as usize]));
        std::iter::from_fn(move || {
            let index = (bits != 0).then(|| first + bits.trailing_zeros());
            bits &= bits.wrapping_sub(1);
            index
        })
    })
}
