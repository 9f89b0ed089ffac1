//! A solution, cell by cell.

use search_core::Reason;

use crate::{
    Cell,
    space::{MazeGraph, MazeState},
};

/// The steps of every walker, in an order in which they can be taken.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Walk {
    starts: Vec<Cell>,
    /// The cell that each step ends on, and who takes it.
    cells: Vec<Cell>,
    walkers: Vec<u8>,
}

impl Walk {
    /// With room for the vectors to grow.
    pub(super) const BYTES_A_STEP: usize = 2 * (size_of::<Cell>() + size_of::<u8>());

    /// Expands a path of [`Walkers`](crate::space::Walkers) or [`Pickers`](crate::space::Pickers)
    /// over `graph`.
    ///
    /// # Errors
    /// If the way across a room takes a search, and the allocator refuses its tables.
    pub fn retrace<S: MazeState>(graph: &impl MazeGraph, path: &[S]) -> Result<Self, Reason> {
        let (mut cells, mut walkers) = (Vec::new(), Vec::new());
        for [before, after] in path.array_windows() {
            if let Some(walker) = after.walkers().find(|&w| before.node(w) != after.node(w)) {
                graph.retrace(
                    before.node(walker),
                    after.node(walker),
                    before.keys(),
                    &mut cells,
                )?;
                walkers.resize(cells.len(), walker as u8);
            }
        }
        Ok(Self { starts: graph.maze().starts().to_vec(), cells, walkers })
    }

    /// Each step in turn: the number of the walker, and the cell that they step onto.
    pub fn steps(&self) -> impl ExactSizeIterator<Item = (usize, Cell)> + Clone {
        self.walkers.iter().zip(&self.cells).map(|(&walker, &cell)| (walker.into(), cell))
    }

    /// For each walker, the cells walked, from their start on.
    pub fn paths(&self) -> Vec<Vec<Cell>> {
        let mut paths: Vec<_> = self.starts.iter().map(|&start| vec![start]).collect();
        self.steps().for_each(|(walker, cell)| paths[walker].push(cell));
        paths
    }
}
