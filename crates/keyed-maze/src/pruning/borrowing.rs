//! Robots who go in turn among doors, by borrowing keys from those whose turn comes later.
//!
//! With all robots on the move at once, a state has a position for each. In turn it has only one,
//! and [pattern databases](crate::heuristics) apply. But a door may then come before its key. So a
//! robot passes it on credit, and *waits* for that kind from there on, as does every key that the
//! robot goes on to take. No robot may take a kind that it waits for. Waiting thus has no cycle,
//! which is just when the robots' paths can be interleaved into a real walk.

use std::{
    cell::{Cell, RefCell},
    iter::successors,
    rc::Rc,
};

use foldhash::HashMap;
use search_core::{Meter, Reason, StateSpace};

use super::Reduced;
use crate::{
    KeySet, Maze, Slot,
    preprocess::AnyGraph,
    space::{MazeGraph, MazeState, Move, Node, Walkers},
};

/// The memory of one [`Debts`] in the ledger's growing tables, less its list of keys.
const ENTRY_BYTES: usize = 144;

/// The kinds, none of them taken yet, that something waits for.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Debts {
    /// For the robot whose turn it is.
    robot: KeySet,
    /// For each key held that waits and has a door, in the order of their slots.
    keys: Vec<(Slot, KeySet)>,
}

impl Debts {
    /// What a robot waits for once it has passed doors that take `needs`.
    fn of_doors(&self, needs: KeySet, held: KeySet) -> KeySet {
        let used = self.keys.iter().filter(|key| needs.contains(key.0));
        used.fold(needs - held, |all, key| all | key.1)
    }

    /// The debts once a robot who waits for `robot` has `taken` new keys.
    fn after(&self, robot: KeySet, taken: KeySet, with_doors: KeySet) -> Self {
        let pass_on = |&(slot, waits): &(Slot, KeySet)| {
            (slot, if (waits & taken).is_empty() { waits } else { (waits - taken) | robot })
        };
        let mut keys = Vec::from_iter(self.keys.iter().map(pass_on));
        for slot in (taken & with_doors).iter() {
            keys.insert(keys.partition_point(|key| key.0 < slot), (slot, robot));
        }
        keys.retain(|key| !key.1.is_empty());
        Self { robot, keys }
    }
}

/// Every [`Debts`] so far, so that a state holds only a number. Zero is for none.
struct Ledger {
    entries: Vec<Rc<Debts>>,
    numbers: HashMap<Rc<Debts>, u32>,
}

/// The space of several robots. They may borrow only if they go [in turn](Reduced::in_turn).
pub(crate) struct Robots<'r> {
    walkers: &'r Walkers<'r, AnyGraph<'r>, Reduced>,
    /// The kinds that can be had and have a door. Empty if robots are not to borrow.
    lent: KeySet,
    ledger: RefCell<Ledger>,
    /// The bytes that the ledger has grown by since it was last paid for.
    unpaid: Cell<usize>,
}

impl<'r> Robots<'r> {
    pub(crate) fn new(walkers: &'r Walkers<'r, AnyGraph<'r>, Reduced>, lent: KeySet) -> Self {
        let none = Rc::new(Debts::default());
        let ledger =
            Ledger { entries: vec![none.clone()], numbers: HashMap::from_iter([(none, 0)]) };
        Self { walkers, lent, ledger: ledger.into(), unpaid: Cell::new(0) }
    }

    /// Charges `meter` for the ledger's growth.
    pub(crate) fn pay(&self, meter: &mut Meter) -> Result<(), Reason> {
        meter.charge(self.unpaid.get()).map(|()| self.unpaid.set(0))
    }

    /// The moves of `path`, which leads to the goal, in an order in which they can be made.
    pub(crate) fn interleave(&self, path: Vec<Reduced>) -> Vec<Reduced> {
        if self.lent.is_empty() {
            return path;
        }
        let mut legs = [const { Vec::new() }; Maze::MAX_STARTS];
        for [before, after] in path.array_windows().rev() {
            let (robot, mut length) = (after.walkers().start, u32::MAX);
            self.borrowing(before, &mut |_, next, steps| {
                length = if next == *after { length.min(steps) } else { length };
            });
            legs[robot].push((after.node(robot), length));
        }
        let graph = self.walkers.graph();
        let next = |state: &Reduced| {
            state.walkers().find_map(|robot| {
                let (to, _) = legs[robot].pop_if(|leg| {
                    let mut is_open = false;
                    graph.passages(state.node(robot), state.keys(), |to, steps| {
                        is_open |= to == leg.0 && steps <= leg.1;
                    });
                    is_open
                })?;
                Some(state.moved(robot, to, graph.keys_at(to)))
            })
        };
        successors(Some(self.walkers.start()), next).collect()
    }

    #[inline(never)]
    fn borrowing(&self, state: &Reduced, emit: &mut dyn FnMut(Move, Reduced, u32)) {
        let (graph, held) = (self.walkers.graph(), state.keys());
        let debts = self.ledger.borrow().entries[state.debts as usize].clone();
        for walker in state.movers() {
            let waited = if walker == state.walkers().start { debts.robot } else { KeySet::EMPTY };
            let is_last = walker + 1 == state.walkers().end;
            graph.doors_and_passages(state.node(walker), self.lent, |to: Node, length, needs| {
                let robot = waited | debts.of_doors(needs, held);
                if is_last && !robot.is_empty() {
                    return;
                }
                // A key that would have to wait may be better left to a later robot.
                let found = graph.keys_at(to) - held - robot;
                let optional = if robot.is_empty() { 0 } else { (found & self.lent).0 };
                for left in successors(Some(optional), |left| Some(left.checked_sub(1)? & optional))
                {
                    let taken = found - KeySet(left);
                    let mut next = state.moved(walker, to, taken);
                    next.debts = match robot == debts.robot && (taken & self.lent).is_empty() {
                        true => state.debts,
                        false => self.number(debts.after(robot, taken, self.lent)),
                    };
                    emit(Move { walker, to }, next, length);
                }
            });
        }
    }

    fn number(&self, debts: Debts) -> u32 {
        let Ledger { entries, numbers } = &mut *self.ledger.borrow_mut();
        numbers.get(&debts).copied().unwrap_or_else(|| {
            let bytes = ENTRY_BYTES + debts.keys.capacity() * size_of::<(Slot, KeySet)>();
            self.unpaid.set(self.unpaid.get() + bytes);
            let (debts, number) = (Rc::new(debts), entries.len() as u32);
            entries.push(debts.clone());
            numbers.insert(debts, number);
            number
        })
    }
}

impl StateSpace for Robots<'_> {
    type State = Reduced;
    type Move = Move;
    type Cost = u32;

    #[inline(always)]
    fn successors(&self, state: &Reduced, mut emit: impl FnMut(Move, Reduced, u32)) {
        if self.lent.is_empty() {
            self.walkers.successors(state, emit);
        } else {
            self.borrowing(state, &mut emit);
        }
    }
}
