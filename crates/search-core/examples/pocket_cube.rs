//! The 2x2x2 cube in quarter turns, by symmetry reduction.
//!
//! `cargo run --release -p search-core --example pocket_cube -- "R U F' D L"` undoes that scramble.

use std::{array, error::Error};

use search_core::{Query, StateSpace, Unit};

/// For each of the 24 places of a sticker, the place in which its sticker belongs. Place
/// `3 * corner + axis` faces along that axis, and bit `axis` of a corner is its side.
type Cube = [u8; 24];

const FACES: [&str; 6] = ["L", "R", "D", "U", "B", "F"];
const SOLVED: Cube = {
    let (mut cube, mut place) = ([0; 24], 0);
    while place < 24 {
        cube[place] = place as u8;
        place += 1;
    }
    cube
};

fn then(cube: &Cube, turn: &Cube) -> Cube {
    turn.map(|from| cube[usize::from(from)])
}

/// A clockwise quarter turn of a face.
fn turn(face: usize) -> Cube {
    let (axis, side) = (face / 2, face % 2);
    let [a, b] = [(axis + 1 + side) % 3, (axis + 2 - side) % 3];
    array::from_fn(|place| {
        let (corner, facing) = (place / 3, place % 3);
        let from = side << axis | (corner >> b & 1) << a | (!corner >> a & 1) << b;
        let facing = if facing == axis { axis } else { a + b - facing };
        (if corner >> axis & 1 == side { 3 * from + facing } else { place }) as u8
    })
}

/// The twelve quarter turns, by name.
struct Turns(Vec<(String, Cube)>);

impl Turns {
    fn new() -> Self {
        let both = |(face, name): (usize, &str)| {
            let once = turn(face);
            [(name.to_owned(), once), (format!("{name}'"), then(&then(&once, &once), &once))]
        };
        Self(FACES.into_iter().enumerate().flat_map(both).collect())
    }

    fn play<'a>(&self, cube: Cube, names: impl IntoIterator<Item = &'a str>) -> Option<Cube> {
        let turn = |name| self.0.iter().find(|(known, _)| known == name).map(|(_, turn)| turn);
        names.into_iter().try_fold(cube, |cube, name| Some(then(&cube, turn(name)?)))
    }

    /// A cube is as solved however it is held, so its canonical form has sticker 0 in place 0.
    fn canonical(&self) -> impl Fn(&Cube) -> Cube + Copy + use<> {
        let whole =
            [["L", "R'"], ["D", "U'"]].map(|names| self.play(SOLVED, names).expect("turns"));
        let mut rotations = [SOLVED; 24];
        let mut record = |rotation: &Cube, _| rotations[usize::from(rotation[0])] = *rotation;
        let all = Query::unweighted(SOLVED, |cube| whole.map(|turn| then(cube, &turn)));
        all.bfs().run_observed(&mut record).expect("a unit cost is valid");
        move |cube| then(cube, &rotations[cube.iter().position(|&home| home == 0).unwrap_or(0)])
    }

    fn solve(&self, cube: Cube) -> Result<Vec<&str>, Box<dyn Error>> {
        let [forward, backward] = [cube, SOLVED].map(|end| Query::new(self, end));
        let forward = forward.symmetry(self.canonical());
        let outcome = forward.bidirectional(backward.symmetry(self.canonical())).run()?;
        Ok(outcome.path().ok_or("it cannot be solved")?.moves(&self))
    }
}

impl<'t> StateSpace for &'t Turns {
    type State = Cube;
    type Move = &'t str;
    type Cost = Unit;

    fn successors(&self, cube: &Cube, mut emit: impl FnMut(&'t str, Cube, Unit)) {
        self.0.iter().for_each(|(name, turn)| emit(name, then(cube, turn), Unit));
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let (turns, scramble) = (Turns::new(), std::env::args().nth(1).unwrap_or("R U F' D L".into()));
    let cube = turns.play(SOLVED, scramble.split_whitespace());
    println!(
        "{}",
        turns.solve(cube.ok_or("a turn is L, R, D, U, B or F, perhaps with '")?)?.join(" ")
    );
    Ok(())
}

#[test]
fn solutions_are_real_turns_and_as_short_as_plain_bfs_finds() {
    let turns = &Turns::new();
    let is_solved = |cube: &Cube| turns.canonical()(cube) == SOLVED;
    let canonical = turns.canonical();
    for scramble in ["", "R L'", "R U", "R U R' U'", "F D' B L U", "R R U U F"] {
        let cube = turns.play(SOLVED, scramble.split_whitespace()).unwrap();
        let plain = Query::new(turns, cube).goal(|cube| canonical(cube) == SOLVED).bfs().run();
        let solution = turns.solve(cube).unwrap();
        assert_eq!(plain.unwrap().cost(), Some(solution.len() as u32), "{scramble}");
        assert!(is_solved(&turns.play(cube, solution).unwrap()));
    }
    // The known sizes of the first layers in the quarter-turn metric.
    let (mut layers, near) = ([0; 6], Query::new(turns, SOLVED).symmetry(canonical).max_cost(5));
    near.bfs().run_observed(&mut |_: &Cube, depth| layers[depth as usize] += 1).unwrap();
    assert_eq!(layers, [1, 6, 27, 120, 534, 2256]);
}
