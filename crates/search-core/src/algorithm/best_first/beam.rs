//! Beam search: the best-first loop, a layer at a time.
//!
//! The open list collects the successors of one layer. It is then emptied in order of f: the first
//! nodes are the next layer, and the rest are closed without being expanded.

use super::BestFirst;
use crate::{
    Cost, Goal, Heuristic, Observer, Path, PathCost, Query, Reason, Scratch, Search, StateSpace,
    Verdict,
    algorithm::{
        Advanced, Algorithm, Inspection, Work,
        order::{Inexact, Rule},
    },
    store::Id,
};

/// Beam search. See [`Query::beam`].
pub struct Beam<P: StateSpace, G, H, M> {
    search: BestFirst<P, G, H, M, Inexact<PathCost<P>>>,
    width: usize,
    /// The nodes of the layer, of which those from `next` on await expansion.
    layer: Vec<Id>,
    /// `None` while the layer is being chosen.
    next: Option<usize>,
    has_pruned: bool,
}

impl<P: StateSpace, G: Goal<P::State>, H: Heuristic<P>, M: Scratch<P>> Query<P, G, H, M> {
    /// Beam search: of the states so many moves from the start, only the `width` with the least
    /// g + h are expanded. Time and memory are proportional to width × depth.
    ///
    /// Its path need not be shortest. If it finds none after pruning some state, it gives up with
    /// [`Reason::Pruned`].
    ///
    /// ```
    /// # use search_core::Query;
    /// let steps = |&(x, y): &(i32, i32)| [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)];
    /// let query = Query::unweighted((300, 400), steps).goal(|&at| at == (0, 0));
    /// let outcome = query.heuristic(|&(x, y)| x.unsigned_abs() + y.unsigned_abs()).beam(10).run()?;
    /// assert!(outcome.cost() == Some(700) && outcome.stats.expanded <= 7000);
    /// # Ok::<(), search_core::InvalidCost>(())
    /// ```
    pub fn beam(self, width: usize) -> Search<Beam<P, G, H, M>> {
        let mistake = self.missing_goal();
        let Self { problem, goal, heuristic, scratch, limits } = self;
        let f = |g: PathCost<P>, _, h| g.checked_add(h).unwrap_or(if g < h { h } else { g });
        let search =
            BestFirst::new(problem, goal, heuristic, scratch, Inexact(Rule::Weighted(1.0, f)));
        Search::new(
            Beam { search, width, layer: Vec::new(), next: None, has_pruned: false },
            limits,
        )
        .failing(mistake)
    }
}

impl<P, G, H, M> Algorithm for Beam<P, G, H, M>
where
    P: StateSpace,
    G: Goal<P::State>,
    H: Heuristic<P>,
    M: Scratch<P>,
{
    type State = P::State;
    type Cost = PathCost<P>;

    fn advance(
        &mut self,
        until: u64,
        work: &mut Work,
        observer: &mut impl Observer<P::State, PathCost<P>>,
    ) -> Advanced<Self> {
        let Self { search, width, layer, next, has_pruned } = self;
        loop {
            let Some(place) = next else {
                while let Some(id) = search.peek(work)? {
                    if search.goal.is_goal(search.graph.state(id)) {
                        return Ok(Some(search.solution(id)));
                    }
                    if layer.len() < *width {
                        work.meter.reserve(layer, 1)?;
                        layer.push(id);
                    } else {
                        *has_pruned = true;
                    }
                    search.skip();
                }
                if layer.is_empty() {
                    search.exhausted()?;
                    return if *has_pruned {
                        Err(Reason::Pruned.into())
                    } else {
                        Ok(Some(Verdict::NoPath))
                    };
                }
                *next = Some(0);
                continue;
            };
            search.relax_pending(&mut work.meter)?;
            let Some(&id) = layer.get(*place) else {
                layer.clear();
                *next = None;
                continue;
            };
            if work.stats.expanded >= until {
                return Ok(None);
            }
            search.expand(id, work, observer)?;
            *place += 1;
        }
    }

    fn lower_bound(&self) -> PathCost<P> {
        Cost::ZERO
    }

    fn closest(&self) -> Option<Path<P::State>> {
        self.search.closest()
    }

    fn inspect(&mut self, state: &P::State) -> Inspection<PathCost<P>> {
        let in_layer = self.next.map_or(0, |next| self.layer.len().saturating_sub(next));
        let found = self.search.inspect(state);
        Inspection { open: found.open + in_layer, ..found }
    }

    fn inherited_bytes(&self) -> usize {
        self.search.inherited_bytes()
    }
}
