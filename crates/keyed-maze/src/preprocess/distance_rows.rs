//! Many distances at once over a small graph.
//!
//! Each node has a row with a lane for each question. Rows are relaxed along the edges, a vector of
//! lanes at a time, until none changes. A sum that a lane cannot hold stays at [`UNREACHED`].
//!
//! Nodes are in the order of their cells, so sweeping them forward and backward in turn carries
//! every lane a long way at once.

use std::{iter::once, mem};

use petgraph::{graph::DiGraph, visit::EdgeRef};
use search_core::Reason;
use wide::i16x16;

use super::{
    OnWork,
    distance_transform::{LANES, UNREACHED},
};
use crate::{
    KeySet,
    space::{Node, Passage, Place},
};

/// Work is reported after this many nodes.
const TURNS_A_REPORT: usize = 256;
/// An edge takes as long as a flood of this many cells, and of one more for every so many vectors.
const CELLS_AN_EDGE: usize = 2;
const VECTORS_A_CELL: usize = 6;

/// What the lanes of a row stand for.
#[derive(Clone, Copy)]
pub(crate) enum LaneMeaning {
    /// The places to go to, for someone whose keys never change.
    Targets { keys: KeySet },
    /// The key sets, by their bits, of someone who picks keys up on the way.
    KeySets,
}

/// For each node and lane, the steps to the nearest node at which that lane was set to zero.
pub(crate) struct DistanceRows {
    /// Vectors in a row.
    width: usize,
    vectors: Vec<i16x16>,
    /// A bit for each node whose row has changed since it was passed on.
    changed: Vec<u64>,
}

impl DistanceRows {
    pub(crate) fn bytes(nodes: usize, lanes: usize) -> usize {
        nodes * (lanes.div_ceil(LANES) * size_of::<i16x16>() + 1)
    }

    pub(crate) fn new(nodes: usize, lanes: usize) -> Self {
        let width = lanes.div_ceil(LANES);
        let vectors = vec![i16x16::splat(UNREACHED); nodes * width];
        Self { width, vectors, changed: vec![0; nodes.div_ceil(64)] }
    }

    #[inline]
    pub(crate) fn get(&self, node: Node, lane: usize) -> i16 {
        self.vectors[node.index() * self.width + lane / LANES].as_array()[lane % LANES]
    }

    /// Makes `node` an end for `lane`.
    #[inline]
    pub(crate) fn end_at(&mut self, node: Node, lane: usize) {
        self.vectors[node.index() * self.width + lane / LANES].as_mut_array()[lane % LANES] = 0;
        self.mark(node.index());
    }

    /// Works out all the steps over `graph`.
    pub(crate) fn settle(
        &mut self,
        graph: &DiGraph<Place, Passage>,
        lanes: LaneMeaning,
        on_work: OnWork,
    ) -> Result<(), Reason> {
        let (width, mut on_arrival) = (self.width, vec![i16x16::ZERO; self.width]);
        let mut cursor = Cursor { at: 0, is_forward: true };
        let mut edges = 0;
        for turn in 1_usize.. {
            let Some(node) = cursor.take_next(&mut self.changed) else { break };
            if turn % TURNS_A_REPORT == 0 {
                on_work(mem::take(&mut edges) * (CELLS_AN_EDGE + width / VECTORS_A_CELL))?;
            }
            let found = match lanes {
                LaneMeaning::Targets { .. } => 0,
                // A key that cannot be had lies where no walk goes.
                LaneMeaning::KeySets => {
                    graph.raw_nodes()[node].weight.keys.0 as usize % (width * LANES)
                }
            };
            for (vector, arriving) in on_arrival.iter_mut().enumerate() {
                let after = self.vectors[node * width + (vector | (found / LANES))];
                *arriving = match found % LANES {
                    0 => after,
                    low => {
                        std::array::from_fn(|lane| after.as_array()[(lane | low) % LANES]).into()
                    }
                };
            }
            // Each edge has a twin that leads here.
            for edge in graph.edges((node as u32).into()) {
                edges += 1;
                let (from, Passage { length, needs, .. }) = (edge.target().index(), *edge.weight());
                let needs = match lanes {
                    LaneMeaning::Targets { keys } if keys.contains_all(needs) => KeySet::EMPTY,
                    LaneMeaning::Targets { .. } => continue,
                    LaneMeaning::KeySets => needs,
                };
                let row = &mut self.vectors[from * width..][..width];
                if relax(row, &on_arrival, needs, length.try_into().unwrap_or(UNREACHED)) {
                    self.mark(from);
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn mark(&mut self, node: usize) {
        self.changed[node / 64] |= 1 << (node % 64);
    }
}

/// A position in a bit set, which moves from end to end and back.
struct Cursor {
    at: usize,
    is_forward: bool,
}

impl Cursor {
    /// Moves on to the next bit that is set, and clears it.
    #[inline]
    fn take_next(&mut self, bits: &mut [u64]) -> Option<usize> {
        for _turn in 0..2 {
            let (word, bit) = (self.at / 64, self.at % 64);
            let found = if self.is_forward {
                let rest = (word + 1..bits.len()).map(|word| (word, bits[word]));
                let mut words = once((word, bits[word] >> bit << bit)).chain(rest);
                words
                    .find(|w| w.1 != 0)
                    .map(|(word, ones)| word * 64 + ones.trailing_zeros() as usize)
            } else {
                let rest = (0..word).rev().map(|word| (word, bits[word]));
                let mut words = once((word, bits[word] & u64::MAX >> (63 - bit))).chain(rest);
                words.find(|w| w.1 != 0).map(|(word, ones)| word * 64 + ones.ilog2() as usize)
            };
            if let Some(at) = found {
                bits[at / 64] &= !(1 << (at % 64));
                self.at = at;
                return found;
            }
            self.is_forward = !self.is_forward;
        }
        None
    }
}

/// Offers `length` plus `onward` to the lanes of `row` whose numbers have all the bits of `needs`,
/// and tells whether any fell.
#[inline(always)]
fn relax(row: &mut [i16x16], onward: &[i16x16], needs: KeySet, length: i16) -> bool {
    let (high, low) = (needs.0 / LANES as u64, needs.0 as usize % LANES);
    let lengths = match low {
        0 => i16x16::splat(length),
        _ => std::array::from_fn(|lane| if lane & low == low { length } else { UNREACHED }).into(),
    };
    let mut fell = i16x16::ZERO;
    let mut offer = |(here, there): (&mut i16x16, &i16x16)| {
        let least = there.saturating_add(lengths).min(*here);
        fell |= least ^ std::mem::replace(here, least);
    };
    let pairs = row.iter_mut().zip(onward);
    if high == 0 {
        pairs.for_each(offer);
    } else {
        pairs
            .zip(0..)
            .filter(|(_, number)| number & high == high)
            .for_each(|(pair, _)| offer(pair));
    }
    fell != i16x16::ZERO
}
