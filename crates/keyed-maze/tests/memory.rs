//! The memory that the solver accounts for must cover the memory that it takes.

use std::alloc::System;

use cap::Cap;
use keyed_maze::{
    Solver,
    generate::{Family, Generator},
};

#[global_allocator]
static ALLOCATOR: Cap<System> = Cap::new(System, usize::MAX);

/// What is too small to be worth accounting for.
const PETTY_BYTES: usize = 64 << 10;

#[test]
fn a_maze_is_solved_within_the_memory_that_it_was_charged() {
    for &family in Family::ALL {
        for (side, kinds, copies) in [(301, 10, 1), (151, 10, 5), (151, 14, 1), (151, 10, 40)] {
            let maze = Generator::new(family, side, side).kinds(kinds).copies(copies).generate();
            let maze = maze.unwrap();
            let unhindered = Solver::new().solve(&maze);
            let allowed = unhindered.stats.peak_bytes + PETTY_BYTES;
            println!("{family:?}, {kinds} kinds, {copies} copies: {allowed} bytes");
            ALLOCATOR.set_limit(ALLOCATOR.allocated() + allowed).unwrap();
            let capped = Solver::new().solve(&maze);
            ALLOCATOR.set_limit(usize::MAX).unwrap();
            assert_eq!(capped.steps(), unhindered.steps());
        }
    }
}
