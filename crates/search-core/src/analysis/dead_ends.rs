//! The reachable states from which no goal can be reached.
//!
//! Dijkstra's algorithm explores the space, and stops at goals. A second search then follows the
//! edges backward, from the goals and from the states that have an unexplored successor. What it
//! does not reach is a dead end, and that holds even if a limit cut the exploration short.

use std::cell::RefCell;

use super::edges::{EdgeList, Incoming};
use crate::{
    Blind, Goal, Halt, Limits, Meter, NoGoal, Path, Query, Reason, Scratch, Search, StateSpace,
    Stats, Verdict,
    algorithm::{BestFirst, order},
    cost::checked_step,
    query::Problem,
    store::Id,
};

/// [`Query::first_dead_end`] looks after this many expansions, and again each time that their
/// number has grown by `LOOK_GROWTH`.
const FIRST_LOOK: u64 = 128;
const LOOK_GROWTH: u64 = 16;

/// Whether a player can get stuck.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Soundness {
    /// A goal can be reached from every reachable state.
    Ok,
    /// A goal can be reached from a start, but not from some reachable state.
    Softlock,
    /// No goal can be reached.
    Unsolvable,
    /// A limit ended the search before it knew.
    GaveUp(Reason),
}

impl Soundness {
    /// `ok`, `softlock`, `unsolvable` or `gave-up`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Ok => "ok",
            Self::Softlock => "softlock",
            Self::Unsolvable => "unsolvable",
            Self::GaveUp(_) => "gave-up",
        }
    }
}

/// What [`Query::dead_ends`] found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct DeadEnds<S> {
    /// The verdict. It is never `Ok` unless every reachable state was explored.
    pub soundness: Soundness,
    /// The states that are proven to be dead ends.
    pub states: Vec<S>,
    /// A cheapest walk into one of them. For a softlock, a goal can be reached from every state of
    /// the walk but the last.
    pub walk: Option<Path<S>>,
    /// Whether every reachable state was explored, so that `states` has all the dead ends.
    pub is_complete: bool,
    /// The work of the exploration.
    pub stats: Stats,
}

impl<P: StateSpace, G: Goal<P::State>, H, M: Scratch<P>> Query<P, G, H, M> {
    /// Finds the reachable states from which no goal can be reached. Play ends at a goal, so the
    /// states beyond one are not reachable through it. The heuristic is not used.
    ///
    /// ```
    /// use search_core::{Query, Soundness};
    ///
    /// // Take 2 or 3 coins at a time, and leave none.
    /// let takes = |&n: &u32| [2, 3].into_iter().filter_map(move |take| n.checked_sub(take));
    /// let found = Query::unweighted(6, takes).goal(|&n| n == 0).dead_ends()?;
    /// assert_eq!((found.soundness, found.states), (Soundness::Softlock, vec![1]));
    /// assert_eq!(found.walk.unwrap().len(), 3);
    /// # Ok::<(), search_core::Halt>(())
    /// ```
    ///
    /// # Errors
    /// If a cost is invalid, or a limit on memory or time leaves no room to follow the edges back.
    pub fn dead_ends(self) -> Result<DeadEnds<P::State>, Halt> {
        self.find_dead_ends(u64::MAX)
    }

    /// As [`dead_ends`](Self::dead_ends), but it stops soon after one is proven. The verdict may
    /// then be [`Soundness::GaveUp`] although there is a walk: a search for a goal decides between
    /// a softlock and an unsolvable puzzle.
    ///
    /// # Errors
    /// The same.
    pub fn first_dead_end(self) -> Result<DeadEnds<P::State>, Halt> {
        self.find_dead_ends(FIRST_LOOK)
    }

    fn find_dead_ends(self, mut slice: u64) -> Result<DeadEnds<P::State>, Halt> {
        let Self { problem, goal, mut scratch, limits, .. } = self;
        let Problem { space, starts, max_cost, .. } = problem;
        let space = EndsAtGoals { space, goal: RefCell::new(goal) };
        let problem =
            Problem { space: &space, starts, max_cost, keep_path: true, has_heuristic: false };
        let scratch = scratch.searcher_mut();
        let mut search =
            Query { problem, goal: NoGoal, heuristic: Blind, scratch, limits: limits.clone() }
                .dijkstra();
        loop {
            let outcome = search.advance(slice)?;
            let unfinished = match outcome.as_ref().map(|outcome| &outcome.verdict) {
                None => Some(Reason::Expansions),
                Some(Verdict::GaveUp(gave_up)) => Some(gave_up.reason),
                Some(Verdict::Found(_) | Verdict::NoPath) => None,
            };
            let found = look_back(&search, &space, unfinished, &limits)?;
            if outcome.is_some() || found.walk.is_some() {
                return Ok(found);
            }
            slice = slice.saturating_mul(LOOK_GROWTH);
        }
    }
}

/// A space whose goals have no successors.
struct EndsAtGoals<P, G> {
    space: P,
    goal: RefCell<G>,
}

impl<P: StateSpace, G: Goal<P::State>> StateSpace for EndsAtGoals<P, G> {
    type State = P::State;
    type Move = P::Move;
    type Cost = P::Cost;

    #[inline]
    fn successors(&self, state: &P::State, emit: impl FnMut(P::Move, P::State, P::Cost)) {
        if !self.goal.borrow_mut().is_goal(state) {
            self.space.successors(state, emit);
        }
    }

    #[inline]
    fn heap_bytes(&self, state: &P::State) -> usize {
        self.space.heap_bytes(state)
    }
}

/// What is known of a state.
#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Dead,
    Undecided,
    Winnable,
}

type Exploration<'a, P, G, M> =
    Search<BestFirst<&'a EndsAtGoals<P, G>, NoGoal, Blind, M, order::Cheapest>>;

/// The dead ends among the states that `search` has explored so far.
fn look_back<'a, P: StateSpace, G: Goal<P::State>, M: Scratch<&'a EndsAtGoals<P, G>>>(
    search: &Exploration<'a, P, G, M>,
    space: &EndsAtGoals<P, G>,
    unfinished: Option<Reason>,
    limits: &Limits,
) -> Result<DeadEnds<P::State>, Halt> {
    let (explored, meter) = (&search.algorithm.graph, &mut limits.meter());
    let (nodes, mut fates) = (explored.nodes(), Vec::new());
    meter.reserve(&mut fates, nodes.len())?;
    let mut edges = EdgeList::new(meter);
    for (from, node) in (0..).zip(nodes) {
        if from % 256 == 0 {
            limits.check()?;
        }
        let mut fate = Fate::Dead;
        if !node.is_closed() {
            fate = Fate::Undecided;
        } else if space.goal.borrow_mut().is_goal(&node.state) {
            fate = Fate::Winnable;
        } else {
            space.space.successors(&node.state, |_, next, step| {
                if !matches!(checked_step(step), Ok(None)) {
                    match explored.find_closed(&next) {
                        Some(to) => edges.add(from, to, ()),
                        None => fate = Fate::Undecided,
                    }
                }
            });
        }
        fates.push(fate);
    }
    let edges = edges.finish(nodes.len())?;
    spread(Fate::Winnable, &mut fates, &edges, meter)?;
    spread(Fate::Undecided, &mut fates, &edges, meter)?;

    let dead = || (0..nodes.len() as Id).filter(|&id| fates[id as usize] == Fate::Dead);
    let fate_before = |id: Id| nodes[id as usize].parent().map(|parent| fates[parent as usize]);
    // A walk whose last move is known to be the fatal one is preferred to a cheaper one.
    let rank = |id: Id| (fate_before(id) == Some(Fate::Undecided), explored.g(id));
    let entrance = dead()
        .filter(|&id| fate_before(id) != Some(Fate::Dead))
        .reduce(|best, id| if rank(id) < rank(best) { id } else { best });
    let is_solvable = fates.contains(&Fate::Winnable);
    let soundness = match (entrance, unfinished) {
        (Some(id), _) if is_solvable && !rank(id).0 => Soundness::Softlock,
        (_, Some(reason)) => Soundness::GaveUp(reason),
        _ if is_solvable => Soundness::Ok,
        _ => Soundness::Unsolvable,
    };
    let mut states = Vec::new();
    meter.reserve(&mut states, dead().count())?;
    meter.charge(dead().map(|id| space.heap_bytes(explored.state(id))).sum())?;
    states.extend(dead().map(|id| explored.state(id).clone()));
    let walk = entrance.and_then(|id| search.algorithm.path_to(id));
    let stats = search.progress().stats;
    Ok(DeadEnds { soundness, states, walk, is_complete: unfinished.is_none(), stats })
}

/// Gives `fate` to each state that leads to one that has it, unless it is known to be winnable.
fn spread(
    fate: Fate,
    fates: &mut [Fate],
    edges: &Incoming<()>,
    meter: &mut Meter,
) -> Result<(), Reason> {
    let mut stack = Vec::new();
    meter.reserve(&mut stack, fates.len())?;
    stack.extend((0..fates.len() as Id).filter(|&id| fates[id as usize] == fate));
    while let Some(id) = stack.pop() {
        for (from, ()) in edges.of(id) {
            let known = &mut fates[from as usize];
            if *known != fate && *known != Fate::Winnable {
                *known = fate;
                stack.push(from);
            }
        }
    }
    Ok(())
}
