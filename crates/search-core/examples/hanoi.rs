//! The Towers of Hanoi with four pegs, by additive pattern databases.
//!
//! `cargo run --release -p search-core --example hanoi -- 14` prints the fewest moves for 14 discs.

use search_core::pattern_database::{Max, PatternDatabase, Sum};
use search_core::{Halt, Query, StateSpace, Unit};

/// So many discs. A state has two bits for each disc's peg, smallest first, and the goal is 0.
struct Hanoi(u32);

impl StateSpace for Hanoi {
    type State = u32;
    type Move = ();
    type Cost = Unit;

    fn successors(&self, &pegs: &u32, mut emit: impl FnMut((), u32, Unit)) {
        // A disc can go to any peg that holds no smaller one.
        let mut free = 0b1111;
        for shift in (0..self.0).map(|disc| 2 * disc) {
            let from = pegs >> shift & 3;
            if free >> from & 1 == 1 {
                free ^= 1 << from;
                for to in (0..4).filter(|to| free >> to & 1 == 1) {
                    emit((), pegs ^ (from ^ to) << shift, Unit);
                }
            }
        }
    }
}

fn fewest_moves(discs: u32) -> Result<Option<u32>, Halt> {
    // Any group of discs is a smaller Hanoi, so one table serves every group that fits it.
    let (most, rest) = (discs - discs / 4, discs / 4);
    let (backward, count) = (Query::new(Hanoi(most), 0), 1 << (2 * most));
    let table: PatternDatabase = PatternDatabase::scan(backward, count, count, |&n| n as usize)?;
    let group = |first: u32, count: u32| {
        table.lookup(move |&pegs: &u32| (pegs as usize >> (2 * first)) % (1 << (2 * count)))
    };
    // A move shifts one disc, so the distances of disjoint groups add up.
    let split = |small| Sum([group(0, small), group(small, discs - small)]);
    let query = Query::new(Hanoi(discs), u32::MAX >> (32 - 2 * discs)).goal(|&pegs| pegs == 0);
    Ok(query.guided_by(Max([split(rest), split(most)])).astar().run()?.cost())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let discs = std::env::args().nth(1).map_or(Ok(12), |discs| discs.parse())?;
    let discs = Some(discs).filter(|discs| (1..=15).contains(discs)).ok_or("give 1 to 15 discs")?;
    println!("{}", fewest_moves(discs)?.ok_or("the search ran out of memory")?);
    Ok(())
}

#[test]
fn the_databases_agree_with_plain_bfs() {
    for discs in 1..=8 {
        let plain = Query::new(Hanoi(discs), (1 << (2 * discs)) - 1).goal(|&pegs| pegs == 0);
        assert_eq!(fewest_moves(discs), Ok(plain.bfs().run().unwrap().cost()));
    }
    assert_eq!(fewest_moves(10), Ok(Some(49)));
}
