//! The solver layer: strategies chosen at run time, plans, preprocessing and comparisons.

use std::{cell::Cell, time::Duration};

use search_core::solver::{
    Answer, Compare, Method, Methods, Number, Plan, Preprocessing, SolveError, Strategy, Unfit,
    compare,
};
use search_core::{
    Blind, Goal, Limits, Path, Query, Reason, SendSearch, StateSpace, Unit, Verdict,
};

/// Steps of one up or down, between 0 and 1000.
struct Line;

impl StateSpace for Line {
    type State = u32;
    type Move = ();
    type Cost = Unit;

    fn successors(&self, &n: &u32, mut emit: impl FnMut((), u32, Unit)) {
        emit((), n.saturating_sub(1), Unit);
        emit((), (n + 1).min(1000), Unit);
    }
}

fn line(goal: u32) -> Query<Line, impl Goal<u32> + Send, Blind> {
    Query::new(Line, 0).goal(move |&n| n == goal)
}

fn lower_bound<R>(answer: &Answer<R>) -> u32 {
    let Verdict::GaveUp(gave_up) = &answer.verdict else { panic!("it did not give up") };
    gave_up.lower_bound
}

#[test]
fn a_strategy_parses_from_what_it_prints() {
    for &strategy in Strategy::ALL.iter().chain(&[Strategy::WeightedAStar(1.25)]) {
        assert_eq!(strategy.to_string().parse(), Ok(strategy));
    }
    assert_eq!("astar:1".parse(), Ok(Strategy::AStar));
    for wrong in ["", "A*", "astar:", "astar:0.5", "astar:inf", "astar:NaN", "bfs:2"] {
        assert!(wrong.parse::<Strategy>().is_err(), "{wrong}");
    }
}

#[test]
fn a_strategy_fits_by_the_kind_of_step() {
    for &strategy in Strategy::ALL {
        let unit = line(9).search(strategy).map(|mut search| search.run().unwrap());
        let weighted = Query::weighted(0, |&n: &u32| [(n + 1, 2.0)]).goal(|&n| n == 9);
        let weighted = weighted.search(strategy).map(|mut search| search.run().unwrap().cost());
        if strategy == Strategy::Bidirectional {
            assert_eq!(unit, Err(Unfit::Strategy(strategy)));
        } else {
            let found = unit.unwrap().solution().cloned().unwrap();
            assert_eq!((found.cost, found.optimal), (9, strategy.is_exact()));
        }
        match strategy {
            Strategy::Bfs | Strategy::ZeroOneBfs | Strategy::Bidirectional => {
                assert_eq!(weighted, Err(Unfit::Strategy(strategy)));
            }
            _ => assert_eq!(weighted, Ok(Some(18.0))),
        }
    }
    assert!(line(9).search(Strategy::WeightedAStar(0.5)).is_err());
}

#[test]
fn a_search_that_is_boxed_halfway_ends_as_an_unboxed_one() {
    let mut search = line(300).dijkstra();
    assert_eq!(search.advance(100), Ok(None));
    let mut boxed: SendSearch<u32, u32> = search.boxed_send();
    let rest = move || {
        let mut seen = Vec::new();
        (boxed.run_observed(&mut |&n: &u32, _| seen.push(n)), seen)
    };
    let (outcome, seen) = std::thread::spawn(rest).join().unwrap();
    assert_eq!(outcome, line(300).dijkstra().run());
    assert!(seen.into_iter().eq(100..300));
}

#[test]
fn the_searches_of_a_plan_share_its_limits_and_its_lower_bound() {
    let mut plan = Plan::default().limits(Limits::default().max_expansions(100));
    assert!(plan.within(70, |plan| plan.solve(line(500))).is_none());
    plan.begin_stage("second");
    let answer = plan.within(70, |plan| plan.solve(line(500))).unwrap().unwrap();
    assert_eq!((answer.gave_up(), answer.stats.expanded), (Some(Reason::Expansions), 100));
    assert_eq!((lower_bound(&answer), &answer.stages[..]), (70, &["second"][..]));
}

#[test]
fn a_known_solution_is_optimal_once_it_meets_the_lower_bound() {
    let mut plan = Plan::default();
    plan.raise_lower_bound(5_u32);
    let answer = plan.gave_up::<_, u32>(Reason::Time).with_known_solution(7, Some("seven"));
    let answer = answer.with_known_solution(8, Some("eight"));
    assert_eq!((answer.cost(), answer.route), (None, Some("seven")));
    assert_eq!(
        answer.verdict.to_string(),
        "gave up, as the time limit was reached; any solution costs at least 5; \
         the best solution known costs 7 and is not proven shortest"
    );
    let answer = answer.with_known_solution(5, Some("five"));
    assert_eq!(answer, plan.found(5, true, Some("five")));
}

#[test]
fn tables_are_built_once_and_only_when_the_cases_have_cost_as_much() {
    let (tables, builds) = (Preprocessing::default(), Cell::new(0));
    let solve = |goal, plan: &mut Plan| -> Answer<Path<u32>> {
        let build = |_: &Limits| Ok(builds.replace(builds.get() + 1));
        tables.solve(10_000, plan, build, |_, plan| plan.solve(line(goal))).unwrap()
    };
    for case in 1..=100 {
        assert_eq!(solve(100, &mut Plan::default()).cost(), Some(100));
        assert_eq!(builds.get(), 0, "case {case}");
    }
    let mut plan = Plan::default();
    plan.from_scratch = true;
    assert_eq!((solve(100, &mut plan).cost(), builds.get()), (Some(100), 0));
    for _ in 0..2 {
        assert_eq!((solve(100, &mut Plan::default()).cost(), builds.get()), (Some(100), 1));
    }
}

#[test]
fn a_lineup_has_each_method_once() {
    use Strategy::{AStar, Bfs, Greedy};
    let methods = Methods { strategies: &[Bfs, AStar, Greedy], heuristics: &["a", "b", "none"] };
    let names = |strategies, heuristics| {
        let lineup = methods.lineup(strategies, heuristics)?;
        Ok(Vec::from_iter(lineup.iter().map(Method::to_string)).join("; "))
    };
    assert_eq!(names(&[], &[]), Ok("bfs; astar (a); astar (b); greedy (a)".to_owned()));
    assert_eq!(names(&[Bfs, Greedy], &["b", "none"]), Ok("bfs; greedy (b); greedy (none)".into()));
    assert_eq!(names(&[], &["c"]), Err(Unfit::Heuristic("c".to_owned())));
    assert_eq!(methods.choose(None, Some("b")).unwrap().strategy, AStar);
}

#[test]
fn a_comparison_exposes_a_heuristic_that_is_not_admissible() {
    let query = |lie| {
        let edges = |&n: &u8| [vec![(1, 1), (2, 5)], vec![(2, 1)], vec![]][n as usize].clone();
        Query::weighted(0, edges)
            .goal(|&n| n == 2)
            .heuristic(move |&n| if n == 1 { lie } else { 0 })
    };
    let honest = compare(|| query(1_u32)).unwrap();
    assert_eq!(honest.disagreement(), None);
    assert_eq!(honest.rows[0].answer.cost(), Some(Number::Integer(2)));
    assert!(honest.to_string().starts_with("strategy  cost "), "{honest}");
    assert!(honest.markdown().contains("\n| dijkstra | 2 "));
    assert_eq!(
        compare(|| query(9)).unwrap().disagreement().unwrap(),
        "astar says \"the shortest solution costs 5\", \
         but dijkstra says \"the shortest solution costs 2\""
    );
}

#[test]
fn only_answers_that_cannot_both_be_true_disagree() {
    let agree = |answers: [Answer<()>; 2]| {
        let mut answers = answers.into_iter();
        let compare = Compare::new([Strategy::Bfs, Strategy::Dfs]).runs(1);
        compare.run(|_| answers.next().ok_or(())).unwrap().disagreement().is_none()
    };
    let found = |cost, optimal| Plan::default().found(cost, optimal, None);
    let no_path = || Plan::default().no_path();
    let at_least = |bound: u32| {
        let mut plan = Plan::default();
        plan.raise_lower_bound(bound);
        plan.gave_up(Reason::Time)
    };
    assert!(agree([found(5, true), found(9, false)]));
    assert!(agree([found(5, true), at_least(5)]));
    assert!(agree([no_path(), at_least(5)]) && agree([no_path(), no_path()]));
    assert!(!agree([found(4_000_000_000, true), found(4_000_000_001, true)]));
    assert!(!agree([found(5, true), found(4, false)]));
    assert!(!agree([found(5, true), at_least(6)]));
    assert!(!agree([found(5, false), no_path()]));
}

#[test]
fn every_row_of_a_comparison_has_the_same_time() {
    let (hour, mut allowed) = (Duration::from_secs(3600), Vec::new());
    let compare = Compare::new([Strategy::AStar, Strategy::Bfs]).timeout(hour).runs(1);
    let comparison = compare.run(|mut plan| -> Result<_, SolveError> {
        allowed.push(plan.limits.deadline.unwrap() - std::time::Instant::now());
        plan.solve(line(5))
    });
    assert_eq!(comparison.unwrap().rows.len(), 2);
    assert!(allowed.iter().all(|&time| time > hour / 2 && time <= hour));
}
