//! Counting all paths, by depth-first search with a count for each state.

use std::ops::Range;

use super::Uncountable;
use crate::{
    Cost, Goal, Halt, Heuristic, InvalidCost, Query, Reason, Scratch, Searcher, StateSpace,
    algorithm::Node,
    cost::checked_step,
    store::{Id, Store},
};

/// The expansions between two looks at the clock.
const CHECK_EVERY: u64 = 256;

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    NotYet,
    OnStack,
    /// On the stack, and reached again from one of its descendants.
    OnCycle,
    Done,
}

/// A state that is being counted.
struct Frame {
    /// `None` for the root, whose children are the starts.
    id: Option<Id>,
    /// The places of its uncounted children in the list of children.
    children: Range<usize>,
    first_child: usize,
    count: u128,
}

impl<P: StateSpace, G: Goal<P::State>, H: Heuristic<P>, M: Scratch<P>> Query<P, G, H, M> {
    /// Counts the sequences of moves from a start to a goal, whatever they cost, so `max_cost` has
    /// no effect. A path ends at its first goal. Each state is expanded once.
    ///
    /// ```
    /// use search_core::Query;
    ///
    /// let stairs = Query::unweighted(0, |&n: &u32| (n + 1..=n + 2).filter(|&n| n <= 90));
    /// assert_eq!(stairs.goal(|&n| n == 90).count_paths(), Ok(4_660_046_610_375_530_309));
    /// ```
    ///
    /// # Errors
    /// If a path to a goal can go round a cycle, the count needs more than 128 bits, a limit is
    /// reached, or a cost is negative or NaN.
    pub fn count_paths(self) -> Result<u128, Uncountable> {
        let invalid = |error| Uncountable::Halted(Halt::Invalid(error));
        let Self { mut problem, mut goal, mut scratch, limits, .. } = self;
        if goal.is_absent() {
            return Err(invalid(InvalidCost::NoGoal));
        }
        let (searcher, meter) = (scratch.searcher_mut(), &mut limits.meter());
        searcher.clear();
        meter.adopt(searcher.bytes());
        let Searcher { store, nodes, .. } = searcher;
        let (mut visits, mut children) = (Vec::<(Visit, u128)>::new(), Vec::<Id>::new());
        let (mut stack, mut expanded) = (Vec::<Frame>::new(), 0);
        let (mut listed, mut parent) = (std::mem::take(&mut problem.starts), None);
        loop {
            store.reserve(nodes, listed.len(), meter)?;
            meter.reserve(nodes, listed.len())?;
            meter.reserve(&mut visits, listed.len())?;
            meter.reserve(&mut children, listed.len())?;
            meter.reserve(&mut stack, 1)?;
            let first_child = children.len();
            for state in listed.drain(..) {
                let known = store.intern(nodes, store.locate(&state), &state);
                // A start that is listed twice is one start.
                if known.is_none() || parent.is_some() {
                    children.push(known.unwrap_or(nodes.len() as Id));
                }
                if known.is_none() {
                    let (bytes, is_goal) = (problem.space.heap_bytes(&state), goal.is_goal(&state));
                    visits.push(if is_goal { (Visit::Done, 1) } else { (Visit::NotYet, 0) });
                    nodes.push(Node::open(state, Cost::ZERO, 0));
                    meter.charge(bytes)?;
                }
            }
            stack.push(Frame {
                id: parent,
                children: first_child..children.len(),
                first_child,
                count: 0,
            });

            let id = loop {
                let frame = stack.last_mut().expect("the root's frame ends the loop");
                if frame.children.is_empty() {
                    let Some(id) = frame.id else { return Ok(frame.count) };
                    if visits[id as usize].0 == Visit::OnCycle && frame.count > 0 {
                        return Err(Uncountable::Cycle);
                    }
                    visits[id as usize] = (Visit::Done, frame.count);
                    children.truncate(frame.first_child);
                    stack.pop();
                    continue;
                }
                let child = children[frame.children.start];
                match &mut visits[child as usize] {
                    (visit @ Visit::NotYet, _) => {
                        *visit = Visit::OnStack;
                        break child;
                    }
                    (Visit::Done, count) => {
                        frame.count =
                            frame.count.checked_add(*count).ok_or(Uncountable::TooMany)?;
                    }
                    (visit, _) => *visit = Visit::OnCycle,
                }
                frame.children.start += 1;
            };

            if limits.expansions == Some(expanded) {
                return Err(Reason::Expansions.into());
            }
            if expanded % CHECK_EVERY == 0 {
                limits.check()?;
            }
            let mut valid = Ok(());
            problem.space.successors(
                &nodes[id as usize].state,
                |_, next, step| match checked_step(step) {
                    Ok(step) => listed.extend(step.map(|_| next)),
                    Err(error) => valid = Err(invalid(error)),
                },
            );
            valid?;
            (parent, expanded) = (Some(id), expanded + 1);
        }
    }
}
