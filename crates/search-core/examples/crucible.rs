//! Push a crucible across a city with the least loss of heat, where it must turn after three
//! blocks at most, as in day 17 of Advent of Code 2023. A move is a whole straight run, so a state
//! needs only a block and the axis of the next run.

use search_core::{InvalidCost, Query, Weighted};

/// The heat lost on entering each block.
const CITY: [&[u8]; 6] =
    [b"11111199", b"92939119", b"38472915", b"59163811", b"27481391", b"64925111"];
const ROWS: usize = CITY.len();
const COLUMNS: usize = CITY[0].len();

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Crucible {
    row: usize,
    column: usize,
    goes_across: bool,
}

fn runs(&from: &Crucible) -> impl Iterator<Item = (Crucible, u32)> + use<> {
    [-1, 1].into_iter().flat_map(move |way| {
        (1..=3).scan(0, move |loss, blocks| {
            let (down, across) =
                if from.goes_across { (0, way * blocks) } else { (way * blocks, 0) };
            let row = from.row.checked_add_signed(down)?;
            let column = from.column.checked_add_signed(across)?;
            *loss += u32::from(CITY.get(row)?.get(column)? - b'0');
            Some((Crucible { row, column, goes_across: !from.goes_across }, *loss))
        })
    })
}

fn main() -> Result<(), InvalidCost> {
    let starts = [true, false].map(|goes_across| Crucible { row: 0, column: 0, goes_across });
    let blocks_left = |at: &Crucible| (ROWS - 1 - at.row + COLUMNS - 1 - at.column) as u32;
    let outcome = Query::from_starts(Weighted::new(runs), starts)
        .goal(|at| blocks_left(at) == 0)
        .heuristic(blocks_left)
        .dense(2 * ROWS * COLUMNS, |at| {
            2 * (at.row * COLUMNS + at.column) + usize::from(at.goes_across)
        })
        .astar()
        .run()?;
    let solution = outcome.solution().expect("nothing blocks the way");
    let turns: Vec<_> =
        solution.path.iter().flat_map(|path| path.iter()).map(|at| (at.row, at.column)).collect();
    println!("{} heat lost, turning at {turns:?}", solution.cost);
    Ok(())
}
