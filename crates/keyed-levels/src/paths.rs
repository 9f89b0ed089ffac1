//! Shortest paths among numbered nodes, for all the crate's small searches.
//!
//! The edges come from a `dyn` closure, so that the engine's loop is compiled once for them all.

use search_core::{Dense, Halt, Limits, Query, Reason, Searcher, StateSpace, Verdict};

use crate::{Level, Move, Place};

/// Calls its second argument with the end and the cost of each edge from the first.
pub(crate) type Edges<'a> = &'a dyn Fn(u32, &mut dyn FnMut(u32, u64));

struct Graph<'a>(Edges<'a>);

impl StateSpace for Graph<'_> {
    type State = u32;
    type Move = ();
    type Cost = u64;

    fn successors(&self, &node: &u32, mut emit: impl FnMut((), u32, u64)) {
        (self.0)(node, &mut |next, cost| emit((), next, cost));
    }
}

type Index = fn(&u32) -> usize;

/// Dijkstra's algorithm, with tables that serve one search after another.
pub(crate) struct Paths {
    searcher: Searcher<u32, u64, Dense<u32, Index>>,
    limits: Limits,
}

impl Paths {
    /// For the nodes below `count`. The limit on expansions does not apply.
    pub(crate) fn new(count: usize, limits: &Limits) -> Self {
        let mut limits = limits.clone();
        limits.expansions = None;
        Self { searcher: Searcher::dense(count, |&node| node as usize), limits }
    }

    /// A cheapest path from `starts` to a node that `is_goal` accepts. `settled` is told each node
    /// that is expanded on the way, with its distance.
    pub(crate) fn search(
        &mut self,
        edges: Edges,
        starts: &[u32],
        is_goal: &dyn Fn(u32) -> bool,
        settled: &mut dyn FnMut(u32, u64),
    ) -> Result<Option<Vec<u32>>, Reason> {
        let query = Query::from_starts(Graph(edges), starts.iter().copied());
        let query = query.goal(|&node| is_goal(node)).using(&mut self.searcher);
        let mut search = query.limits(self.limits.clone()).dijkstra();
        let outcome = search.run_observed(&mut |&node: &u32, cost| settled(node, cost));
        match outcome.map_err(|invalid| reason(invalid.into()))?.verdict {
            Verdict::Found(found) => Ok(found.path.map(|path| path.into_states())),
            Verdict::NoPath => Ok(None),
            Verdict::GaveUp(gave_up) => Err(gave_up.reason),
        }
    }
}

/// Whether a walk may make a move from a place.
pub(crate) type MoveTest<'a> = &'a dyn Fn(Place, Move) -> bool;

impl Paths {
    /// For walks through `level`.
    pub(crate) fn in_level(level: &Level, limits: &Limits) -> Self {
        Self::new(level.place_count() + 1, limits)
    }

    /// The cheapest moves from `from` of which the last passes `is_last`, and the others `is_open`.
    pub(crate) fn walk(
        &mut self,
        level: &Level,
        from: Place,
        is_open: MoveTest,
        is_last: MoveTest,
    ) -> Result<Option<Vec<Move>>, Reason> {
        let end = level.place_count() as u32;
        let node_after = |from, step: Move| match is_last(from, step) {
            true => Some(end),
            false => is_open(from, step).then_some(step.to),
        };
        let edges = |from, emit: &mut dyn FnMut(u32, u64)| {
            level.moves(from, |step| {
                node_after(from, step).into_iter().for_each(|next| emit(next, step.cost.into()));
            });
        };
        let path = self.search(&edges, &[from], &|node| node == end, &mut |_, _| {})?;
        let cheapest = |&[from, to]: &[u32; 2]| {
            let mut moves = Vec::new();
            level.moves(from, |step| {
                moves.extend((node_after(from, step) == Some(to)).then_some(step));
            });
            moves.into_iter().min_by_key(|step| step.cost)
        };
        Ok(path.map(|path| path.array_windows().filter_map(cheapest).collect()))
    }
}

/// The limit behind `halt`.
pub(crate) fn reason(halt: Halt) -> Reason {
    match halt {
        Halt::GaveUp(reason) => reason,
        _ => unreachable!("a level's costs are unsigned"),
    }
}
