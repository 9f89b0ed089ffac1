//! Move pruning by a finite-state machine (Taylor and Korf, 1993).
//!
//! Order the sequences of moves by length, and then as `successors` lists them. A sequence is
//! *redundant* if an earlier one has the same effect. The first path to any state has no redundant
//! part, or replacing that part would give an earlier path. So a search may skip them all.
//!
//! A breadth-first search from one sample of each context finds the short ones. The sequences that
//! it keeps form a trie with suffix links, which is an Aho-Corasick automaton. The machine keeps
//! only those nodes that begin a redundant sequence, so it is small.

use crate::{Hashed, Limits, Meter, Reason, StateSpace, Unit, memory::bytes_of, store::Store};

const PRUNED: u32 = u32::MAX;

/// A machine that tells a tree search, such as IDA\*, which moves only repeat the work of others.
///
/// It suits a puzzle in which a small part of the state, its *context*, decides which moves are
/// legal, in what order they are listed, and which sequences have the same effect. For sliding
/// tiles that is the blank's cell, and a cube or a stack of pancakes has just one context.
///
/// Keep a [`History`] in each state. It must not be used with a transposition table or dominance,
/// which prune by another order.
///
/// ```
/// use search_core::{Limits, MovePruning, Query, StateSpace, Unit};
///
/// /// Eight switches. A move flips one, so the order of moves never matters.
/// struct Switches;
///
/// impl StateSpace for Switches {
///     type State = u8;
///     type Move = usize;
///     type Cost = Unit;
///
///     fn successors(&self, &on: &u8, mut emit: impl FnMut(usize, u8, Unit)) {
///         (0..8).for_each(|switch| emit(switch, on ^ 1 << switch, Unit));
///     }
/// }
///
/// let pruning = &MovePruning::learn(&Switches, &[0], |_| 0, 8, |&n| n, 2, &Limits::default())?;
/// let moves = |&(on, history): &(u8, _)| {
///     (0..8).filter_map(move |switch| Some((on ^ 1 << switch, pruning.after(history, switch)?)))
/// };
/// let query = Query::unweighted((0, pruning.start(0)), moves).goal(|&(on, _)| on == u8::MAX);
/// let outcome = query.idastar().run().unwrap();
/// assert_eq!(outcome.cost(), Some(8));
/// // Without it, the last iteration but one would try more than 7! orders.
/// assert!(outcome.stats.expanded < 2000);
/// # Ok::<(), search_core::Reason>(())
/// ```
#[derive(Debug)]
pub struct MovePruning {
    /// For each history, the next one after each move. A history is the place of its row.
    next: Vec<u32>,
    moves: usize,
    _meter: Meter,
}

/// What a [`MovePruning`] remembers of the moves so far. The default one never prunes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct History(u32);

/// A sequence that is not redundant.
#[derive(Clone, Copy)]
struct Sequence {
    /// It without its last move.
    prefix: u32,
    /// It without its first move.
    suffix: u32,
    /// Whether it begins a redundant sequence, or is empty.
    is_needed: bool,
}

impl MovePruning {
    /// Finds the redundant sequences of up to `depth` moves. `samples` has a state for each value
    /// of `context`, in order, and `number` gives each move of a state its own number below `moves`.
    ///
    /// # Errors
    /// If it reaches a limit on time or memory.
    ///
    /// # Panics
    /// If a context has no sample, or a number is too large.
    pub fn learn<P: StateSpace<Cost = Unit>>(
        space: &P,
        samples: &[P::State],
        context: impl Fn(&P::State) -> usize,
        moves: usize,
        number: impl Fn(&P::Move) -> usize,
        depth: u32,
        limits: &Limits,
    ) -> Result<Self, Reason> {
        let (mut trie, meter) = (Trie::new(moves), &mut limits.meter());
        // For each sequence, its first context and the state that it leads to from that sample.
        let (mut ends, mut store) = (Vec::new(), Hashed::new());
        let mut is_new = |ends: &mut Vec<_>, end: (usize, P::State), meter: &mut Meter| {
            meter.reserve_indexed(ends, 1, |ends, meter| store.reserve(ends, 1, meter))?;
            let is_new = store.mark(ends, store.locate(&end), &end);
            ends.extend(is_new.then_some(end));
            Ok::<_, Reason>(is_new)
        };
        for end in samples.iter().cloned().enumerate() {
            let root = end.0 as u32;
            is_new(&mut ends, end, meter)?;
            trie.push(Sequence { prefix: root, suffix: root, is_needed: true }, meter)?;
        }
        let (mut layer, mut successors) = (0..samples.len(), Vec::new());
        // An empty sequence has a row in the machine, so it needs its children.
        for length in 0..depth.max(1) {
            for node in layer.clone() {
                if node % 1024 == 0 {
                    limits.check()?;
                }
                let first_context = ends[node].0;
                space.successors(&ends[node].1, |name, to, Unit| {
                    successors.push((number(&name), to));
                });
                for (number, to) in successors.drain(..) {
                    let suffix = if length == 0 {
                        let root = context(&to);
                        assert!(root < samples.len(), "context {root} has no sample");
                        root as u32
                    } else {
                        trie.children(trie.sequences[node].suffix)[number]
                    };
                    if suffix == PRUNED {
                        continue;
                    }
                    if is_new(&mut ends, (first_context, to), meter)? {
                        trie.children(node as u32)[number] = trie.sequences.len() as u32;
                        trie.push(
                            Sequence { prefix: node as u32, suffix, is_needed: false },
                            meter,
                        )?;
                    } else {
                        trie.need(node);
                    }
                }
            }
            layer = layer.end..ends.len();
        }
        trie.machine(limits.meter())
    }

    /// The history of a start in `context`.
    pub fn start(&self, context: usize) -> History {
        History(((context + 1) * self.moves) as u32)
    }

    /// The history after the move `number`, or `None` if the search can skip that move.
    #[inline(always)]
    pub fn after(&self, history: History, number: usize) -> Option<History> {
        Some(self.next[history.0 as usize + number]).filter(|&next| next != PRUNED).map(History)
    }
}

/// The sequences that are not redundant, shortest first.
struct Trie {
    sequences: Vec<Sequence>,
    /// For each of them, the sequence that each move makes of it, or `PRUNED`.
    children: Vec<u32>,
    moves: usize,
}

impl Trie {
    fn new(moves: usize) -> Self {
        Self { sequences: Vec::new(), children: Vec::new(), moves }
    }

    fn children(&mut self, node: u32) -> &mut [u32] {
        &mut self.children[node as usize * self.moves..][..self.moves]
    }

    fn push(&mut self, sequence: Sequence, meter: &mut Meter) -> Result<(), Reason> {
        if self.children.len() + 2 * self.moves >= PRUNED as usize {
            return Err(Reason::StateIds);
        }
        meter.reserve(&mut self.sequences, 1)?;
        meter.reserve(&mut self.children, self.moves)?;
        self.sequences.push(sequence);
        self.children.resize(self.children.len() + self.moves, PRUNED);
        Ok(())
    }

    /// Marks `node` and its prefixes as needed.
    fn need(&mut self, mut node: usize) {
        while !std::mem::replace(&mut self.sequences[node].is_needed, true) {
            node = self.sequences[node].prefix as usize;
        }
    }

    /// Gives each needed sequence a row. Any other is known by its longest needed suffix.
    fn machine(self, mut meter: Meter) -> Result<MovePruning, Reason> {
        let Self { sequences, children, moves } = self;
        let (mut histories, mut end) = (Vec::new(), moves);
        meter.reserve(&mut histories, sequences.len())?;
        for sequence in &sequences {
            let own = sequence.is_needed.then_some(end as u32);
            histories.push(own.unwrap_or_else(|| histories[sequence.suffix as usize]));
            end += own.map_or(0, |_| moves);
        }
        let mut next = Vec::new();
        meter.reserve(&mut next, end)?;
        // The first row is the default history.
        next.resize(moves, 0);
        let rows = sequences.iter().zip(children.chunks(moves.max(1)));
        let needed = rows.filter(|(sequence, _)| sequence.is_needed).flat_map(|(_, row)| row);
        next.extend(needed.map(|&child| histories.get(child as usize).map_or(PRUNED, |&to| to)));
        meter.release(bytes_of(&histories));
        Ok(MovePruning { next, moves, _meter: meter })
    }
}
