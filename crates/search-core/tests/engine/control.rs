//! Slices and limits: a search that stops and goes on must end as an unbroken one does.

use std::{
    sync::{Arc, atomic::AtomicBool},
    time::Duration,
};

use search_core::{
    Limits, MemoryBudget, Observer, Progress, Query, Reason, Unit, Verdict, ZeroOne,
};

use crate::{
    graph::{Fare, Graph, Name},
    harness::{Case, End, Log, Step, Way},
    random::Dice,
};

fn check_resumed<C: Step, S: Name>(case: &Case<C, S>, way: Way, dice: &mut Dice) {
    let (shortest, mut tables, mut expected_log) = (case.shortest(), case.tables(), Log::new());
    let mut unbroken = case.search(way, &mut tables);
    let expected = unbroken.finish(&mut expected_log);
    let stride = expected_log.len() / 20 + 2;

    let (mut tables, mut log, mut bytes) = (case.tables(), Log::new(), 0);
    let mut search = case.search(way, &mut tables);
    let end = loop {
        let (before, bound) = (search.stats().expanded, search.lower_bound());
        let (none, more) = (Limits::default(), dice.below(stride) as u64);
        let (limits, slice, reason) = match dice.below(8) {
            0 => (none.max_expansions(before + more), u64::MAX, Some(Reason::Expansions)),
            1 => (none.timeout(Duration::ZERO), more, Some(Reason::Time)),
            2 => (none.cancel_on(Arc::new(AtomicBool::new(true))), more, Some(Reason::Cancelled)),
            3 => (none.timeout(Duration::from_secs(3600)), more, None),
            // The first pass lets few allocations through, so that each kind is refused somewhere.
            _ => (none.max_memory(bytes), more, Some(Reason::Memory)),
        };
        search.limit(limits);
        let end = search.slice(slice, &mut log);
        assert!(search.stats().expanded <= before + more, "{way:?}");
        assert!(search.lower_bound() >= bound, "{way:?}: the bound fell");
        assert!(shortest.is_none_or(|cost| search.lower_bound() <= cost), "{way:?}");
        match end {
            Some(end @ End::GaveUp { .. }) if end.reason() == reason => {
                case.check(way, &end, shortest);
                bytes += bytes / 3 + 100;
            }
            Some(end) => break end,
            None => {}
        }
    };
    assert_eq!(end, expected, "{way:?}");
    assert!(log == expected_log, "{way:?}: other states were expanded");
    assert_eq!(search.stats().generated, unbroken.stats().generated, "{way:?}");
    search.limit(Limits::default());
    assert_eq!(search.end(), expected, "{way:?}: a search that is over stays so");
}

fn check_resumed_searches<C: Step, S: Name>(dearest: usize) {
    let mut dice = Dice::new(3);
    for round in 0..100 {
        let nodes = 1 + dice.below(if round % 5 == 0 { 400 } else { 10 });
        let case: Case<C, S> =
            if round == 0 { dice.large_case(dearest) } else { dice.case(nodes, dearest) };
        case.ways().into_iter().for_each(|way| check_resumed(&case, way, &mut dice));
    }
}

#[test]
fn resumed_with_unit_steps() {
    check_resumed_searches::<Unit, usize>(1);
    check_resumed_searches::<Unit, Box<usize>>(1);
}

#[test]
fn resumed_with_whole_steps() {
    check_resumed_searches::<ZeroOne, usize>(1);
    check_resumed_searches::<u32, usize>(20_000);
}

#[test]
fn resumed_with_other_steps() {
    check_resumed_searches::<f64, usize>(5000);
    check_resumed_searches::<Fare, Box<usize>>(500);
}

#[test]
fn a_state_with_a_great_many_successors_stays_within_the_budget() {
    let star = (0..200_000).map(|leaf| (0, leaf % 9 + 1, Unit));
    let case: Case<Unit> = Case::new(Graph::new(10, star));
    for way in case.ways() {
        let mut tables = case.tables();
        let mut search = case.search(way, &mut tables);
        search.limit(Limits::default().max_memory(100_000));
        case.check(way, &search.end(), Some(1));
        assert!(search.stats().peak_bytes <= 100_000, "{way:?}");
        search.limit(Limits::default());
        assert_eq!(search.end().cost(), Some(1), "{way:?}");
    }
}

fn endless() -> Query<impl search_core::StateSpace<State = u64, Cost = Unit>> {
    Query::unweighted(0, |&n: &u64| [n + 1, n + 2])
}

fn reason<S, C>(verdict: Verdict<S, C>) -> Option<Reason> {
    if let Verdict::GaveUp(gave_up) = verdict { Some(gave_up.reason) } else { None }
}

#[test]
fn an_endless_search_meets_its_deadline_and_its_budget() {
    let time = || Limits::default().timeout(Duration::from_millis(5));
    let memory = || Limits::default().max_memory(1 << 20);
    for (limits, expected) in [(time as fn() -> _, Reason::Time), (memory, Reason::Memory)] {
        let query = || endless().limits(limits());
        let (bfs, dijkstra) = (query().bfs().run().unwrap(), query().dijkstra().run().unwrap());
        assert!(expected == Reason::Time || bfs.stats.peak_bytes <= 1 << 20);
        assert_eq!([bfs, dijkstra].map(|outcome| reason(outcome.verdict)), [Some(expected); 2]);
    }
    let outcome = endless().limits(time()).idastar().run().unwrap();
    assert_eq!(reason(outcome.verdict), Some(Reason::Time));
}

#[test]
fn an_observer_sees_progress_and_can_cancel() {
    struct Impatient(Arc<AtomicBool>);
    impl Observer<u64, u32> for Impatient {
        fn progress(&mut self, progress: &Progress<u32>) {
            self.0.store(progress.lower_bound > 1000, std::sync::atomic::Ordering::Relaxed);
        }
    }
    let flag = Arc::new(AtomicBool::new(false));
    let mut search = endless().limits(Limits::default().cancel_on(flag.clone())).bfs();
    let outcome = search.run_observed(&mut Impatient(flag)).unwrap();
    assert_eq!(reason(outcome.verdict), Some(Reason::Cancelled));
}

#[test]
fn searches_share_a_budget_and_hand_it_back() {
    let mut limits = Limits::default();
    limits.memory = Some(MemoryBudget::new(1 << 20));
    let mut greedy = endless().limits(limits.clone()).dijkstra();
    assert_eq!(reason(greedy.run().unwrap().verdict), Some(Reason::Memory));
    assert_eq!(limits.meter().charge(1 << 20), Err(Reason::Memory));
    drop(greedy);
    assert_eq!(limits.meter().charge(1 << 20), Ok(()));
}

#[test]
fn a_table_that_the_allocator_refuses_is_a_reason_to_give_up() {
    let query = || endless().dense(usize::MAX / 16, |&n| n as usize);
    assert_eq!(reason(query().bfs().run().unwrap().verdict), Some(Reason::Memory));
    assert_eq!(reason(query().dijkstra().run().unwrap().verdict), Some(Reason::Memory));
}

#[test]
fn the_closest_state_is_the_one_with_the_lowest_estimate() {
    let query = || {
        let limits = Limits::default().max_expansions(20);
        endless()
            .goal(|_| false)
            .heuristic(|&n| n.abs_diff(7) as u32 / 2 + u32::from(n != 7))
            .limits(limits)
    };
    for outcome in [query().astar().run(), query().idastar().run(), query().greedy().run()] {
        let Verdict::GaveUp(gave_up) = outcome.unwrap().verdict else { panic!("it cannot end") };
        assert_eq!(gave_up.closest.unwrap().last(), Some(&7));
    }
}
