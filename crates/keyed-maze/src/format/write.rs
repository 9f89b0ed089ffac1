//! Writes a maze so that reading it back gives one with the same answer.

use std::io::{self, Write};

use crate::{Cell, Direction, Gate, Goal, Label, Layout, Maze};

/// Why a maze was not written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WriteError {
    /// The output failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The format cannot hold the maze, for this reason. Nothing was written.
    #[error("{0}")]
    DoesNotFit(&'static str),
}

/// Writes `maze` in the `edges` format. `out` should be buffered.
///
/// # Errors
/// Unless the maze leads from its first cell to its last and has no two doors on one edge.
pub fn write_edges(maze: &Maze, out: impl Write) -> Result<(), WriteError> {
    write_lists(maze, obstacles(maze), maze.labelled_keys(), out)
}

/// As [`write_edges`], but with the edges and the keys in an order that `seed` decides, and half of
/// the edges written backwards. It tests what other readers assume.
///
/// # Errors
/// As for [`write_edges`].
pub fn write_edges_shuffled(maze: &Maze, seed: u64, out: impl Write) -> Result<(), WriteError> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut edges = obstacles(maze).collect::<Result<Vec<_>, _>>()?;
    let mut keys = maze.labelled_keys();
    // `Rng::shuffle` would give another order on a 32-bit platform.
    edges.sort_by_cached_key(|_| rng.u32(..));
    keys.sort_by_cached_key(|_| rng.u32(..));
    let turn = |(a, b, kind)| Ok(if rng.bool() { (b, a, kind) } else { (a, b, kind) });
    write_lists(maze, edges.into_iter().map(turn), keys, out)
}

fn write_lists(
    maze: &Maze,
    edges: impl Iterator<Item = Result<(Cell, Cell, u32), WriteError>>,
    keys: Vec<(Cell, Label)>,
    mut out: impl Write,
) -> Result<(), WriteError> {
    let ends = [Cell(0), Cell(maze.cell_count() as u32 - 1)];
    if maze.goal() != Goal::Exit || maze.starts() != &ends[..1] || maze.exits() != &ends[1..] {
        return Err(WriteError::DoesNotFit(
            "the edges format holds only mazes that lead from the first cell to the last",
        ));
    }
    let count = obstacles(maze).try_fold(0, |count, edge| edge.map(|_| count + 1))?;
    let doors = (0..maze.slot_count()).map(|slot| maze.label(crate::Slot::new(slot)));
    let kinds = keys.iter().map(|&(_, label)| label).chain(doors).max().map_or(0, |label| label.0);
    let from_one = |cell| {
        let position = maze.position(cell);
        (position.row + 1, position.column + 1)
    };

    writeln!(out, "{} {} {kinds}\n{count}", maze.rows(), maze.columns())?;
    for edge in edges {
        let (a, b, kind) = edge?;
        let ((x1, y1), (x2, y2)) = (from_one(a), from_one(b));
        writeln!(out, "{x1} {y1} {x2} {y2} {kind}")?;
    }
    writeln!(out, "{}", keys.len())?;
    for (cell, Label(kind)) in keys {
        let (x, y) = from_one(cell);
        writeln!(out, "{x} {y} {kind}")?;
    }
    Ok(())
}

/// Each inner edge that is not open, with its kind. A door in a cell becomes one on each of its
/// sides, which is the same: whoever leaves the cell has had the key to enter it.
fn obstacles(maze: &Maze) -> impl Iterator<Item = Result<(Cell, Cell, u32), WriteError>> {
    maze.inner_edges().filter_map(|(a, way)| {
        let b = maze.step(a, way);
        let gate = match (maze.gate(a, way), maze.gate(b, Direction::opposite(way))) {
            (Gate::OPEN, Gate::OPEN) => return None,
            (gate, Gate::OPEN) | (Gate::OPEN, gate) => gate,
            (there, back) if there == back => there,
            _ => {
                let reason = "the edges format cannot hold two different doors side by side";
                return Some(Err(WriteError::DoesNotFit(reason)));
            }
        };
        Some(Ok((a, b, gate.slot().map_or(0, |slot| maze.label(slot).0))))
    })
}

/// Writes `maze` in the `grid` format. `out` should be buffered.
///
/// # Errors
/// If the maze has walls or doors between cells (see [`Maze::to_tiles`]), a label above 26, two
/// things in one cell, or a goal that its map would not imply.
pub fn write_grid(maze: &Maze, mut out: impl Write) -> Result<(), WriteError> {
    let unfit = |reason| Err(WriteError::DoesNotFit(reason));
    if maze.layout() == Layout::Edges && obstacles(maze).next().is_some() {
        return unfit("the grid format cannot hold walls and doors between cells");
    }
    let exits = match maze.goal() {
        Goal::Exit if !maze.exits().is_empty() => maze.exits(),
        Goal::Keys if !maze.keys().is_empty() => &[],
        _ => return unfit("the grid format cannot hold a goal with no exit or key to show it"),
    };
    let letter = |label: Label| match label.letter() {
        Some(letter) => Ok(letter as u8),
        None => Err(WriteError::DoesNotFit("the grid format holds only the kinds 1 to 26")),
    };
    let symbol = |cell| match (maze.tile(cell), maze.tile(cell).slot()) {
        (_, Some(slot)) => letter(maze.label(slot)).map(|key| key.to_ascii_uppercase()),
        (tile, None) => Ok(if tile == Gate::WALL { b'#' } else { b'.' }),
    };
    let mut map = maze.cells().map(symbol).collect::<Result<Vec<u8>, _>>()?;

    let starts = maze.starts().iter().map(|&cell| (cell, Ok(b'@')));
    let exits = exits.iter().map(|&cell| (cell, Ok(b'^')));
    let keys = maze.labelled_keys().into_iter().map(|(cell, label)| (cell, letter(label)));
    for (cell, symbol) in starts.chain(exits).chain(keys) {
        if std::mem::replace(&mut map[cell.index()], symbol?) != b'.' {
            return unfit("the grid format holds only one start, exit or key in a cell");
        }
    }
    for row in map.chunks(maze.columns() as usize) {
        out.write_all(row)?;
        out.write_all(b"\n")?;
    }
    Ok(())
}
