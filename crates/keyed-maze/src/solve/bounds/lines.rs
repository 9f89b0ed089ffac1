//! Lines that part a terrain, such that no step crosses two.
//!
//! A passage that is the only way into a branch is one. What remains when the branches are peeled
//! off are loops. There, each gap between two rows or two columns is one, where a branch counts as
//! lying at the spot that it hangs from.

use search_core::StepCost;

use super::Surveyor;
use crate::{
    Position,
    solve::{space::Spot, survey::Survey},
};

const MOST_LINES: usize = u128::BITS as usize;
const MOST_SPOTS: usize = 4096;
/// Two sets of lines, and the tables that peel the terrain.
const BYTES_A_SPOT: usize = 2 * size_of::<u128>() + 48;
/// The lines miss most of a loop's length, so loops may be no more than this part of the branches'.
const LOOP_SHARE: u64 = 16;

pub(super) struct Lines {
    /// The steps that it takes to cross each line.
    pub(super) widths: Vec<u32>,
    /// For each spot, a bit for each line that it is inside of.
    pub(super) inside: Vec<u128>,
}

/// A spot, and the one passage by which it hangs from the rest.
struct Stem {
    spot: Spot,
    parent: Spot,
    length: u32,
}

impl<T: Survey> Surveyor<'_, T> {
    /// The most memory that [`lines`](Self::lines) takes.
    pub(super) fn lines_bytes(&self) -> usize {
        let count = self.terrain.spot_count();
        if count <= MOST_SPOTS { count * BYTES_A_SPOT } else { 0 }
    }

    /// The lines round `landmarks`, if the terrain is nearly a tree.
    pub(super) fn lines(&self, landmarks: impl Iterator<Item = Spot>) -> Option<Lines> {
        let count = self.terrain.spot_count();
        let stems = (count <= MOST_SPOTS).then(|| self.peel())??;
        // Whether a spot has a landmark on it or hanging from it.
        let mut matters = vec![false; count];
        landmarks.for_each(|spot| matters[spot.index()] = true);
        let mut roots = vec![true; count];
        for stem in &stems {
            matters[stem.parent.index()] |= matters[stem.spot.index()];
            roots[stem.spot.index()] = false;
        }

        let mut lines = Lines { widths: Vec::new(), inside: vec![0; count] };
        let mut stem_lines = vec![0; count];
        for stem in stems.iter().filter(|stem| matters[stem.spot.index()]) {
            stem_lines[stem.spot.index()] = lines.add(stem.length);
        }
        let position = |spot| self.terrain.maze().position(self.terrain.cell(Spot(spot as u32)));
        let roots: Vec<_> =
            (0..count).filter(|&spot| roots[spot]).map(|spot| (spot, position(spot))).collect();
        let axes: [fn(Position) -> u32; 2] = [|at| at.row, |at| at.column];
        for axis in axes {
            let marks = roots.iter().filter(|root| matters[root.0]).map(|root| axis(root.1));
            let span = marks.clone().min().unwrap_or(0)..marks.max().unwrap_or(0);
            for gap in span.take(MOST_LINES) {
                let line = lines.add(1);
                roots
                    .iter()
                    .filter(|root| axis(root.1) > gap)
                    .for_each(|root| lines.inside[root.0] |= line);
            }
        }
        for Stem { spot, parent, .. } in stems.iter().rev() {
            lines.inside[spot.index()] = lines.inside[parent.index()] | stem_lines[spot.index()];
        }
        Some(lines)
    }

    /// Takes leaves off until only loops are left, and one spot of each tree that has none.
    fn peel(&self) -> Option<Vec<Stem>> {
        let (terrain, keys) = (self.terrain, self.obtainable);
        let spots = || (0..terrain.spot_count() as u32).map(Spot);
        let (mut degrees, mut both_ways) = (vec![0; terrain.spot_count()], 0);
        // A door that fills a cell and never opens has ways out, but none in.
        for spot in spots().filter(|&spot| keys.opens(terrain.maze().tile(terrain.cell(spot)))) {
            terrain.passages(spot, keys, |_, length| {
                degrees[spot.index()] += 1;
                both_ways += u64::from(length.total());
            });
        }
        let (mut stems, mut branches) = (Vec::with_capacity(degrees.len()), 0);
        for mut spot in spots() {
            while degrees[spot.index()] == 1 {
                let mut stem = None;
                terrain.passages(spot, keys, |parent, length| {
                    if degrees[parent.index()] > 0 {
                        stem = Some(Stem { spot, parent, length: length.total() });
                    }
                });
                let stem = stem?;
                degrees[spot.index()] = 0;
                degrees[stem.parent.index()] -= 1;
                branches += u64::from(stem.length);
                spot = stem.parent;
                stems.push(stem);
            }
        }
        ((both_ways / 2 - branches) * LOOP_SHARE <= branches).then_some(stems)
    }
}

impl Lines {
    /// The bit of a new line, or no bit if there are too many. Leaving one out only weakens a bound.
    fn add(&mut self, width: u32) -> u128 {
        if self.widths.len() == MOST_LINES {
            return 0;
        }
        self.widths.push(width);
        1 << (self.widths.len() - 1)
    }
}
