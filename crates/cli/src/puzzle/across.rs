//! Solving one case together with the other processes of a cluster.

use search_cluster::Agreed;
use search_core::solver::{Answer, Plan, Strategy};
use search_core::{Blind, Goal, Heuristic, Path, Query};

use super::{Moves, Shareable};

/// Runs `query` with `peers`, by A* if the plan names it and otherwise by BFS. `space` is the name
/// for [`Answer::searched`].
pub fn across<P, G, H>(
    mut plan: Plan,
    peers: Agreed,
    query: Query<P, G, H>,
    (space, moves): (&'static str, Moves),
) -> Answer<Path<P::State>>
where
    P: Shareable,
    G: Goal<P::State> + Clone + Send,
    H: Heuristic<P> + Clone + Send,
{
    let query = query.keep_path(plan.keep_path);
    let search = if plan.strategy == Some(Strategy::AStar) {
        query.layered_astar().threads(plan.threads).across(peers).search()
    } else {
        let search = query.guided_by(Blind).layered().reversible(moves == Moves::Reversible);
        search.threads(plan.threads).across(peers).search()
    };
    plan.run(search, &space).expect("a unit cost is valid")
}
