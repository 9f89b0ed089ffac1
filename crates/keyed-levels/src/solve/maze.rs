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
    let walls = Vec::from_iter(tiles.iter().map(|tile| matches!(tile, Tile::Wall)));
    let is_wall = |cell: usize| walls[level.places[cell] as usize];
    let mut maze = MazeBuilder::with_walls(rows, columns, is_wall).ok()?;
    let is_special = |entry: &Entry| entry.is_exit || !entry.effects.is_empty();
    let (special, label) =
        (Vec::from_iter(level.entries.iter().map(is_special)), |fact| fact as u32 + 1);
    for (place, &entry) in (0..).zip(&level.places).filter(|&(_, &entry)| special[entry as usize]) {
        let at = (place / columns, place % columns);
        match &tiles[entry as usize] {
            Tile::Wall => {}
            Tile::Door(key) => _ = maze.door_tile(at, label(*key)).ok()?,
            Tile::Floor(keys) => {
                for &key in keys {
                    maze.key(at, label(key)).ok()?;
                }
                if level.entries[entry as usize].is_exit {
                    maze.exit(at).ok()?;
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
