//! Ordinary programs, written as a user would: Advent of Code puzzles, a game's pathing, pancakes.

mod amphipods;
mod crucible;
mod elevators;
mod game;
mod grids;
mod pancakes;
mod routes;

/// A seeded generator: `SplitMix64`.
struct Rng(u64);

impl Rng {
    fn below(&mut self, n: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let z = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let z = (z ^ z >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        ((z ^ z >> 31) % n as u64) as usize
    }
}

fn main() {
    let mut criterion = benches::criterion();
    let programs = [
        amphipods::race,
        crucible::race,
        elevators::race,
        game::race,
        grids::race,
        pancakes::race,
        routes::race,
    ];
    for race in programs {
        race(&mut criterion);
    }
}
