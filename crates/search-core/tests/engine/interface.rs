//! What programs need in order to store, share and reuse their searches.

use std::{fmt::Debug, sync::Arc};

use search_core::{Goal, Query, Searcher, SharedSpace};

fn grid(&(x, y): &(u32, u32)) -> [((u32, u32), u32); 2] {
    [((x + 1, y), 1 + (x ^ y) % 7), ((x, y + 1), 1 + x * y % 5)]
}

#[derive(Clone)]
struct Corner(u32);

impl Goal<(u32, u32)> for Corner {
    fn is_goal(&mut self, &cell: &(u32, u32)) -> bool {
        cell == (self.0, self.0)
    }
}

#[test]
fn a_reserved_searcher_grows_no_large_table_and_changes_no_result() {
    let query = Query::weighted((0, 0), grid).goal_by(Corner(120));
    let fresh = query.clone().dijkstra().run().unwrap();
    let mut searcher = Searcher::new();
    searcher.reserve(100_000).unwrap();
    for _ in 0..2 {
        let mut search = query.clone().using(searcher).dijkstra();
        let (before, outcome) = (search.progress().stats.peak_bytes, search.run().unwrap());
        assert_eq!(
            (&outcome.verdict, outcome.stats.expanded),
            (&fresh.verdict, fresh.stats.expanded)
        );
        assert!(outcome.stats.peak_bytes - before < fresh.stats.peak_bytes / 20, "{outcome:?}");
        searcher = search.into_searcher();
    }
    assert!(searcher.reserve(usize::MAX).is_err());
}

#[test]
fn threads_share_the_space_of_a_closure() {
    let space = Arc::new(SharedSpace::weighted(grid));
    let cost =
        move |side| Query::new(space.clone(), (0, 0)).goal_by(Corner(side)).dijkstra().solve();
    let expected = cost(9);
    assert_eq!(std::thread::spawn(move || cost(9)).join().unwrap(), expected);
}

#[test]
fn tuple_costs_compare_field_by_field() {
    let steps = |&n: &u32| [(n + 1, (1_u8, 0.5)), (n + 2, (2, 0.75)), (n + 4, (5, 0.0))];
    let solution = Query::weighted(0, steps).goal(|&n| n == 4).dijkstra().solve().unwrap().unwrap();
    assert_eq!((solution.cost, Vec::from(solution.path.unwrap())), ((4, 1.5), vec![0, 2, 4]));
}

#[test]
fn the_public_types_have_the_usual_traits() {
    let show = |value: &dyn Debug| format!("{value:?}");
    let query = Query::unweighted(1, |&n: &u32| [n + 1]);
    assert!(show(&query).contains("starts: [1]"));
    assert!(show(&query.clone().bfs().boxed()).contains("expanded: 0"));
    assert!(show(&Searcher::<u32, u32, _>::dense(5, |&n| n as usize)).contains("count: 5"));
    let paths = query.goal(|&n| n == 3).all_shortest_paths().unwrap();
    let path = (&paths).into_iter().next().unwrap();
    assert_eq!((path.as_ref(), (&path).into_iter().sum()), (&[1, 2, 3][..], 6));
}
