//! A memory limit must hold for the memory that the solver really takes.

use std::alloc::System;

use cap::Cap;
use keyed_maze::{
    Solver,
    generate::{Family, Generator},
};
use search_core::{Limits, solver::Plan};

#[global_allocator]
static ALLOCATOR: Cap<System> = Cap::new(System, usize::MAX);

/// What is too small to be worth accounting for.
const PETTY_BYTES: usize = 64 << 10;

#[test]
fn the_solver_keeps_to_its_limit_or_gives_up_gently() {
    let (mut solved, mut given_up) = (0, 0);
    for &family in Family::ALL {
        for (kinds, copies) in [(10, 1), (10, 5), (14, 1), (10, 40)] {
            let maze = Generator::new(family, 121, 121).kinds(kinds).copies(copies).generate();
            let (maze, mut steps) = (maze.unwrap(), None);
            for bytes in [100, 150, 200, 300, 500, 800, 1300, 2100].map(|kibibytes| kibibytes << 10)
            {
                let plan = Plan::default().limits(Limits::default().max_memory(bytes));
                let mut solver = Solver::with_plan(plan).unwrap();
                println!("{family:?}, {kinds} kinds, {copies} copies, {bytes} bytes");
                // An allocation that was not accounted for aborts the test.
                ALLOCATOR.set_limit(ALLOCATOR.allocated() + bytes + PETTY_BYTES).unwrap();
                let answer = solver.solve(&maze);
                ALLOCATOR.set_limit(usize::MAX).unwrap();
                if answer.gave_up().is_some() {
                    given_up += 1;
                } else {
                    assert_eq!(answer.cost(), *steps.get_or_insert(answer.cost()));
                    solved += 1;
                }
            }
        }
    }
    assert!(solved > 50 && given_up > 50, "{solved} solved and {given_up} given up");
}
