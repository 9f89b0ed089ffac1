//! The peer for plain states: `pathfinding::bfs` over a cell and a key mask in one word.

use keyed_maze::{
    Cell, Direction, Maze,
    space::{CellGraph, MazeGraph, MazeState, Node, Solo, Walkers},
};

pub(crate) fn bfs(maze: &Maze) -> Option<u32> {
    let floor = &CellGraph::new(maze);
    let walkers = Walkers::<_, Solo>::new(floor).expect("one walker and few keys");
    let successors = |&state: &Solo| {
        let cell = Cell(state.node(0).0);
        let open =
            Direction::ALL.into_iter().filter(move |&way| state.keys().opens(maze.gate(cell, way)));
        open.map(move |way| Node(maze.step(cell, way).0))
            .map(move |to| state.moved(0, to, floor.keys_at(to)))
    };
    let path =
        pathfinding::prelude::bfs(&walkers.start(), successors, |state| walkers.is_goal(state));
    path.map(|path| path.len() as u32 - 1)
}
