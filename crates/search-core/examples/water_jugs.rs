//! Measure four litres with jugs of three and five. A `StateSpace` gives the moves names.

use search_core::{InvalidCost, Query, StateSpace, Unit};

/// The capacities of the jugs.
struct Jugs([u32; 2]);

enum Move {
    Fill(usize),
    Empty(usize),
    Pour { from: usize, to: usize },
}

impl StateSpace for Jugs {
    type State = [u32; 2];
    type Move = Move;
    type Cost = Unit;

    fn successors(&self, &litres: &[u32; 2], mut emit: impl FnMut(Move, [u32; 2], Unit)) {
        for (jug, other) in [(0, 1), (1, 0)] {
            let leaving =
                |in_jug, in_other| if jug == 0 { [in_jug, in_other] } else { [in_other, in_jug] };
            let (here, there) = (litres[jug], litres[other]);
            let poured = here.min(self.0[other] - there);
            emit(Move::Fill(jug), leaving(self.0[jug], there), Unit);
            emit(Move::Empty(jug), leaving(0, there), Unit);
            emit(Move::Pour { from: jug, to: other }, leaving(here - poured, there + poured), Unit);
        }
    }
}

fn main() -> Result<(), InvalidCost> {
    let jugs = Jugs([3, 5]);
    let outcome = Query::new(&jugs, [0, 0]).goal(|litres| litres.contains(&4)).bfs().run()?;
    let path = outcome.path().expect("3 and 5 are coprime");
    for (step, litres) in path.moves(&jugs).into_iter().zip(&path[1..]) {
        match step {
            Move::Fill(jug) => println!("{litres:?} fill the {}", jugs.0[jug]),
            Move::Empty(jug) => println!("{litres:?} empty the {}", jugs.0[jug]),
            Move::Pour { from, to } => {
                println!("{litres:?} pour the {} into the {}", jugs.0[from], jugs.0[to]);
            }
        }
    }
    Ok(())
}
