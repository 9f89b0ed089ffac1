//! The k shortest routes, and the number of routes, in a town of one-way and two-way streets.

use benches::Race;
use criterion::Criterion;
use pathfinding::prelude::{count_paths, yen};
use search_core::Query;

use crate::Rng;

pub(crate) fn race(criterion: &mut Criterion) {
    let mut rng = Rng(7);
    for (side, k) in [(8_usize, 5), (30, 20)] {
        let end = side * side - 1;
        let streets = |at: usize| {
            let ways = [
                (at % side + 1 < side, 1),
                (at + side <= end, side as isize),
                (at % side >= 1, -1),
                (at >= side, -(side as isize)),
            ];
            let open = ways.into_iter().filter(|way| way.0);
            open.map(|(_, by)| (at.wrapping_add_signed(by), 1 + rng.below(99) as u32)).collect()
        };
        let streets: Vec<Vec<_>> = (0..=end).map(streets).collect();
        let (next, is_end) = (|&at: &usize| streets[at].iter().copied(), |&at: &usize| at == end);
        Race::new(criterion, format!("programs/{k} shortest routes of {} nodes", end + 1))
            .ours("search-core", || {
                let routes = Query::weighted(0, next).goal(is_end).k_shortest_paths(k).unwrap();
                Vec::from_iter(routes.iter().map(|route| route.cost))
            })
            .peer("pathfinding", || yen(&0, next, is_end, k).iter().map(|route| route.1).collect());

        let onward = |&at: &usize| next(&at).map(|(to, _)| to).filter(move |&to| to > at);
        Race::new(criterion, format!("programs/counting routes of {} nodes", end + 1))
            .ours("search-core", || {
                Query::unweighted(0, onward).goal(is_end).count_paths().unwrap()
            })
            .peer("pathfinding", || count_paths(0, onward, is_end) as u128);
    }
}
