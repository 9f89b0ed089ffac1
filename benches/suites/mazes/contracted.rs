//! The peer for large mazes, as people write it: flood from each start, key, door and exit to its
//! neighbours, then `pathfinding::dijkstra` over those places with a key mask.

use keyed_maze::{Cell, Gate, Goal, KeySet, Maze};

struct Edge {
    to: u32,
    steps: u32,
    gate: Gate,
}

pub(crate) fn dijkstra(maze: &Maze) -> Option<u32> {
    let mut places: Vec<Cell> = maze.keys().iter().map(|key| key.cell).collect();
    places.extend(maze.starts().iter().chain(maze.exits()));
    for cell in maze.cells() {
        places.extend(maze.neighbours(cell).filter(|&(_, gate)| gate != Gate::OPEN).map(|_| cell));
    }
    places.extend(maze.cells().filter(|&cell| maze.tile(cell).slot().is_some()));
    places.sort_unstable();
    places.dedup();
    let mut numbers = vec![u32::MAX; maze.cell_count()];
    places.iter().zip(0..).for_each(|(cell, number)| numbers[cell.index()] = number);

    let (mut seen_by, mut queue) = (vec![u32::MAX; maze.cell_count()], Vec::new());
    let mut flood = |(&from, number): (&Cell, u32)| {
        let (mut edges, mut next) = (Vec::new(), 0);
        queue.clear();
        queue.push((from, 1));
        seen_by[from.index()] = number;
        while let Some(&(cell, steps)) = queue.get(next) {
            next += 1;
            for (to, gate) in maze.neighbours(cell) {
                if gate == Gate::OPEN
                    && std::mem::replace(&mut seen_by[to.index()], number) == number
                {
                    continue;
                }
                match numbers[to.index()] {
                    u32::MAX => queue.push((to, steps + 1)),
                    to => edges.push(Edge { to, steps, gate }),
                }
            }
        }
        edges
    };
    let edges: Vec<_> = places.iter().zip(0..).map(&mut flood).collect();
    let keys_at: &Vec<_> = &places.iter().map(|&cell| maze.keys_at(cell)).collect();

    let (start, all_keys) = (numbers[maze.starts()[0].index()], maze.all_keys());
    let successors = |&(place, keys): &(u32, KeySet)| {
        let open = edges[place as usize].iter().filter(move |edge| keys.opens(edge.gate));
        open.map(move |edge| ((edge.to, keys | keys_at[edge.to as usize]), edge.steps))
    };
    let is_goal = |&(place, keys): &(u32, KeySet)| match maze.goal() {
        Goal::Exit => maze.exits().contains(&places[place as usize]),
        _ => keys == all_keys,
    };
    let found =
        pathfinding::prelude::dijkstra(&(start, keys_at[start as usize]), successors, is_goal);
    found.map(|(_, steps)| steps)
}
