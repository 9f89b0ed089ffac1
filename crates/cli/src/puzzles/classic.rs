//! What the puzzles of `search_puzzles` share: their plans and their answers.

use std::fmt::Display;

use search_core::Stats;
use search_puzzles::{Guide, Plan};

use crate::answer::{Answer, Board, Cost, Route, Steps, Verdict};
use crate::puzzle::{Keep, Run};
use crate::strategy::{Algorithm, Heuristic, Strategy};

/// Calls `solve` with the plan for `strategy`. `bound` gives a lower bound its puzzle's type.
pub(super) fn with_plan<T>(
    strategy: Strategy,
    run: &mut Run,
    bound: fn(f64) -> Cost,
    solve: impl FnOnce(Plan) -> T,
) -> T {
    use search_puzzles::Algorithm as Library;
    let mut tick = |stats: &Stats, lower_bound| run.ticker.tick(stats, bound(lower_bound));
    let mut plan = Plan::default();
    plan.algorithm = Some(match strategy.algorithm {
        Algorithm::Bfs | Algorithm::ZeroOneBfs => Library::Bfs,
        Algorithm::Dijkstra => Library::Dijkstra,
        Algorithm::Astar => strategy.weight.map_or(Library::AStar, Library::WeightedAStar),
        Algorithm::Idastar => Library::IdaStar,
        Algorithm::Bidirectional => Library::Bidirectional,
        Algorithm::Dfs => Library::Dfs,
        Algorithm::Greedy => Library::Greedy,
    });
    plan.guide = match strategy.heuristic {
        Heuristic::Best => Guide::Best,
        Heuristic::Manhattan => Guide::Manhattan,
        Heuristic::None => Guide::None,
    };
    (plan.limits, plan.threads) = (run.limits.clone(), run.threads);
    plan.on_progress = Some(&mut tick);
    plan.on_expansion = run.on_expansion.as_mut().map(|watcher| &mut **watcher as _);
    solve(plan)
}

/// A lower bound that counts moves.
pub(super) fn count(moves: f64) -> Cost {
    Cost::Count(moves as u64)
}

/// Names `moves` if they are wanted. `play` gives the board after each in turn.
pub(super) fn steps<M: Display>(
    keep: Keep,
    moves: &[M],
    play: impl FnMut(&M) -> Option<Board>,
) -> Steps {
    let names = moves.iter().map(M::to_string).collect();
    let boards =
        if keep == Keep::Boards { moves.iter().map_while(play).collect() } else { Vec::new() };
    Steps::Moves { names, boards, legs: Vec::new() }
}

pub(super) fn erase<M: Display, C: Into<Cost>>(
    answer: search_puzzles::Answer<M, C>,
    keep: Keep,
    play: impl FnMut(&M) -> Option<Board>,
) -> Answer {
    let verdict = match answer.verdict {
        search_puzzles::Verdict::Found { cost, optimal, moves, .. } => {
            let steps = (keep >= Keep::Steps).then(|| steps(keep, &moves, play));
            Verdict::Found { route: Route { cost: cost.into(), steps }, optimal }
        }
        search_puzzles::Verdict::NoPath => Verdict::NoPath,
        search_puzzles::Verdict::GaveUp { reason, lower_bound, .. } => {
            Verdict::GaveUp { reason, lower_bound: lower_bound.into(), best_known: None }
        }
    };
    Answer { verdict, stats: answer.stats, searched: answer.searched }
}
