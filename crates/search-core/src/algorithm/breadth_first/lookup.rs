//! Distances and paths after a breadth-first search, which stores neither.

use super::BreadthFirst;
use crate::{
    Goal, Hashed, Heuristic, Path, Scratch, Search, Searcher, StateSpace, Unit,
    store::{Id, Store},
};

/// What the two bits a state unpack to.
pub(super) struct Lookup<S> {
    /// The parent and the depth of each state.
    links: Vec<(Id, u32)>,
    /// Stands in for a dense store, whose marks hold no ids.
    ids: Option<Hashed<S>>,
}

impl<P: StateSpace<Cost = Unit>, G: Goal<P::State>, M: Scratch<P>, H: Heuristic<P>>
    BreadthFirst<P, G, M, H>
{
    /// The id of `state`, and the links to follow from it.
    fn find(&self, state: &P::State) -> Option<(usize, &[(Id, u32)])> {
        assert!(self.keeps_parents(), "a dense BFS under `keep_path(false)` forgets its states");
        let Searcher { store, states, .. } = self.scratch.searcher();
        let Lookup { links, ids } = &**self.lookup.get_or_init(|| {
            let mut links: Vec<(Id, u32)> = Vec::with_capacity(states.len());
            for (child, parent) in self.parents.iter().enumerate().take(states.len()) {
                let is_start = child < self.starts || self.at.depth == 0;
                links.push((parent as Id, if is_start { 0 } else { links[parent].1 + 1 }));
            }
            let ids =
                M::Store::IS_DENSE.then(|| Hashed::of(states).expect("the states can be indexed"));
            Box::new(Lookup { links, ids })
        });
        let id =
            ids.as_ref().map_or_else(|| store.find(states, state), |ids| ids.find(states, state));
        Some((id? as usize, links))
    }
}

/// What BFS has seen, whether it is over or not. If dominance has skipped states, a distance is
/// that of the best path through the others.
///
/// The first question after the search has advanced takes time and memory in proportion to its
/// states, outside its limits.
impl<P: StateSpace<Cost = Unit>, G: Goal<P::State>, M: Scratch<P>, H: Heuristic<P>>
    Search<BreadthFirst<P, G, M, H>>
{
    /// The distance of `state`, or `None` while it is unseen.
    ///
    /// ```
    /// use search_core::Query;
    ///
    /// let mut search = Query::unweighted(1, |&n: &u32| [(n + 1) % 20, n * 2 % 20]).bfs();
    /// search.run()?;
    /// assert_eq!((search.distance_to(&10), search.distance_to(&20)), (Some(4), None));
    /// assert_eq!(*search.path_to(&10).unwrap(), [1, 2, 4, 5, 10]);
    /// # Ok::<(), search_core::InvalidCost>(())
    /// ```
    ///
    /// # Panics
    /// If the query is dense and keeps no path, since such a search forgets its states.
    pub fn distance_to(&self, state: &P::State) -> Option<u32> {
        self.algorithm.find(state).map(|(id, links)| links[id].1)
    }

    /// A shortest path to a state that has a distance, if paths are kept.
    pub fn path_to(&self, state: &P::State) -> Option<Path<P::State>> {
        let search = &self.algorithm;
        let (id, links) = search.problem.keep_path.then(|| search.find(state))??;
        let ids = std::iter::successors(Some(id), |&id| Some(links[id].0 as usize));
        let ids = ids.take(links[id].1 as usize + 1);
        let mut states: Vec<_> = ids.map(|id| search.states()[id].clone()).collect();
        states.reverse();
        search.problem.path(|| Path(states))
    }
}
