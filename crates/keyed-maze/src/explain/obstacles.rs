//! What keeps the walkers from the goal.

use std::collections::BTreeMap;

use search_core::{Limits, Meter, Query, Reason, StateSpace, Verdict, ZeroOne};

use crate::itinerary::Stride;
use crate::{Cell, Gate, Goal, KeySet, Label, Layout, Maze, Position};

/// A door, as a user would point to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Door {
    /// Its kind.
    pub label: Label,
    /// The cell that it leads into, or that it fills.
    pub at: Position,
    /// The cell before it, if it stands between two.
    pub from: Option<Position>,
}

/// One link in the chain of causes that makes a maze unsolvable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Obstacle {
    /// The goal is an exit, and the maze has none.
    NoExit,
    /// Walls alone part every start from the exits (`None`), or from the keys of this kind.
    WalledOff(Option<Label>),
    /// The way to the exits (`None`), or to the keys of this kind, that has the fewest doors which
    /// stay locked meets this one first.
    Behind(Option<Label>, Door),
    /// The maze has no key for this door.
    NoKey(Door),
    /// The key for this door is out of reach, for a cause that comes earlier in the list.
    KeyOutOfReach(Door),
}

/// The cells of a maze for someone who holds fixed keys. A door that stays locked costs one or,
/// unless `forcing`, cannot be passed.
struct Flood<'m> {
    maze: &'m Maze,
    held: KeySet,
    forcing: bool,
}

impl StateSpace for Flood<'_> {
    type State = Cell;
    type Move = ();
    type Cost = ZeroOne;

    fn successors(&self, &cell: &Cell, mut emit: impl FnMut((), Cell, ZeroOne)) {
        for (next, gate) in self.maze.neighbours(cell) {
            if self.held.opens(gate) {
                emit((), next, ZeroOne::Zero);
            } else if self.forcing {
                emit((), next, ZeroOne::One);
            }
        }
    }
}

impl Flood<'_> {
    /// The cheapest way to a cell that `is_goal` accepts, which is kept only if `forcing`.
    /// It is asked about each cell on the way.
    fn way_to(
        self,
        is_goal: &mut dyn FnMut(Cell) -> bool,
        limits: &Limits,
    ) -> Result<Option<Vec<Cell>>, Reason> {
        let (maze, forcing) = (self.maze, self.forcing);
        let query = Query::from_starts(self, maze.starts().iter().copied());
        let query = query.dense(maze.cell_count(), |cell| cell.index()).goal(|&cell| is_goal(cell));
        let outcome = query.keep_path(forcing).limits(limits.clone()).zero_one_bfs().run();
        match outcome.expect("no step costs less than 0").verdict {
            Verdict::Found(found) => Ok(found.path.map(|path| path.to_vec())),
            Verdict::NoPath => Ok(None),
            Verdict::GaveUp(gave_up) => Err(gave_up.reason),
        }
    }
}

/// For each kind of key that has no slot, whether walkers who hold `held` can get to one.
pub(super) fn spare_kinds(
    maze: &Maze,
    held: KeySet,
    limits: &Limits,
    meter: &mut Meter,
) -> Result<BTreeMap<Label, bool>, Reason> {
    /// An entry in a half-full node of the map, and the role that is made from it.
    const BYTES_A_KIND: usize = 48;
    let mut kinds = BTreeMap::new();
    for keys in maze.spare_keys().chunks(1 << 14) {
        let known = kinds.len();
        kinds.extend(keys.iter().map(|&(_, label)| (label, false)));
        limits.check().and_then(|()| meter.charge((kinds.len() - known) * BYTES_A_KIND))?;
    }
    let mut missing = kinds.len();
    if missing > 0 {
        let is_last = &mut |cell| {
            let new = |&label: &Label| kinds.insert(label, true) == Some(false);
            missing -= maze.spare_keys_at(cell).filter(new).count();
            missing == 0
        };
        Flood { maze, held, forcing: false }.way_to(is_last, limits)?;
    }
    Ok(kinds)
}

/// Follows each thing that the goal lacks back through the doors before it and their keys.
/// `held` is every key that can be had.
pub(super) fn find(maze: &Maze, held: KeySet, limits: &Limits) -> Result<Vec<Obstacle>, Reason> {
    let lacking = match maze.goal() {
        Goal::Exit if maze.exits().is_empty() => return Ok(vec![Obstacle::NoExit]),
        Goal::Exit => vec![None],
        Goal::Keys => (maze.all_keys() - held).iter().map(Some).collect(),
    };
    let (mut obstacles, mut explained) = (Vec::new(), KeySet::EMPTY);
    for mut wanted in lacking {
        while wanted.is_none_or(|slot| !explained.contains(slot)) {
            explained = wanted.map_or(explained, |slot| explained.with(slot));
            let label = wanted.map(|slot| maze.label(slot));
            let is_target = &mut |cell| match wanted {
                Some(slot) => maze.keys_at(cell).contains(slot),
                None => maze.exits().binary_search(&cell).is_ok(),
            };
            let way = Flood { maze, held, forcing: true }.way_to(is_target, limits)?;
            let Some(door) = way.and_then(|way| first_locked(maze, &way, held)) else {
                obstacles.push(Obstacle::WalledOff(label));
                break;
            };
            obstacles.push(Obstacle::Behind(label, door));
            match maze.slot(door.label).filter(|&slot| maze.all_keys().contains(slot)) {
                None => obstacles.push(Obstacle::NoKey(door)),
                Some(slot) if wanted == Some(slot) => {}
                Some(slot) if explained.contains(slot) => {
                    obstacles.push(Obstacle::KeyOutOfReach(door));
                }
                next => {
                    wanted = next;
                    continue;
                }
            }
            break;
        }
    }
    Ok(obstacles)
}

fn first_locked(maze: &Maze, way: &[Cell], held: KeySet) -> Option<Door> {
    way.array_windows().find_map(|&[from, to]| {
        let label = Stride { walker: 0, from, to }.door(maze)?;
        let from = (maze.layout() == Layout::Edges).then(|| maze.position(from));
        let locked = !held.opens(Gate::door(maze.slot(label)?));
        locked.then(|| Door { label, at: maze.position(to), from })
    })
}
