//! Seeded random graphs, with free edges, cycles and parallel edges, against Bellman-Ford.

use proptest::{
    prelude::Rng,
    test_runner::{RngAlgorithm, TestRng},
};
use search_core::{Reason, Unit, ZeroOne};

use crate::{
    graph::{Fare, Graph, Name, Total},
    harness::{Algo, Case, End, Log, Step, Tables},
};

pub(crate) struct Dice(TestRng);

impl Dice {
    pub(crate) fn new(seed: u8) -> Self {
        Self(TestRng::from_seed(RngAlgorithm::XorShift, &[seed | 0x80; 16]))
    }

    pub(crate) fn below(&mut self, bound: usize) -> usize {
        (self.0.next_u64() % bound as u64) as usize
    }

    /// A cost up to `dearest`: often free, often tied, and now and then far from the rest.
    fn cost(&mut self, dearest: usize) -> u64 {
        match self.below(16) {
            0 | 1 => 0,
            2 => dearest as u64,
            3 => self.below(dearest + 1) as u64,
            _ => self.below(dearest / 64 + 4).min(dearest) as u64,
        }
    }

    /// A case whose estimates are admissible, and as a rule not consistent.
    pub(crate) fn case<C: Step, S: Name>(&mut self, nodes: usize, dearest: usize) -> Case<C, S> {
        let count = if nodes > 100 { 3 * nodes } else { self.below(3 * nodes) };
        let mut edges: Vec<_> = (0..count)
            .map(|_| (self.below(nodes), self.below(nodes), C::step(self.cost(dearest))))
            .collect();
        if nodes > 10 {
            // A hub has more successors than any loop makes room for.
            let hub = self.below(nodes);
            edges.extend((0..300).map(|_| (hub, self.below(nodes), C::step(self.cost(dearest)))));
        }
        let mut case = Case::new(Graph::new(nodes, edges));
        case.starts = (0..=self.below(3)).map(|_| self.below(nodes)).collect();
        case.goals = (0..=self.below(2)).map(|_| self.below(nodes)).collect();
        case.keep_path = self.below(4) > 0;
        self.estimate(&mut case);
        case
    }

    fn estimate<C: Step, S: Name>(&mut self, case: &mut Case<C, S>) {
        let remaining = case.reversed.bellman_ford(&case.goals);
        let estimates = remaining.into_iter().map(|remaining| match remaining {
            Some(remaining) => Some(self.below(remaining as usize + 1) as u64),
            None => Some(self.below(9) as u64).filter(|&estimate| estimate > 3),
        });
        case.estimates = estimates.collect();
    }

    /// A case large enough for batches, whose goal is among the last states to be reached.
    pub(crate) fn large_case<C: Step, S: Name>(&mut self, dearest: usize) -> Case<C, S> {
        let mut case = self.case(45_000, dearest);
        case.starts.extend([0, 1, 2]);
        let distances = case.graph.bellman_ford(&case.starts);
        let mut nodes: Vec<_> = (0..distances.len()).collect();
        nodes.sort_by_key(|&node| distances[node]);
        case.goals = vec![nodes[nodes.len() - 500]];
        self.estimate(&mut case);
        case
    }
}

fn check_every_way<C: Step, S: Name>(case: &Case<C, S>, reused: &mut Tables<S, C::Total>) {
    let (distances, shortest) = (case.graph.bellman_ford(&case.starts), case.shortest());
    let most = <C::Total>::of(u64::MAX).number();
    for way in case.ways() {
        let mut log = Log::new();
        let end = case.search(way, reused).finish(&mut log);
        case.check(way, &end, shortest);
        assert_eq!(end, case.solve(way), "{way:?}: a reused searcher differs from a fresh one");

        let within_reach = shortest.is_some_and(|cost| cost <= case.max_cost.unwrap_or(most));
        assert!(end.cost().is_some() || !within_reach || !way.0.is_exact(), "{way:?}: {end:?}");
        match end.reason() {
            Some(Reason::Cost) => assert!(case.max_cost.is_some()),
            Some(reason) => assert_eq!((reason, most), (Reason::CostOverflow, 255), "{way:?}"),
            None => {}
        }
        if matches!(way.0, Algo::Special | Algo::Dijkstra) {
            let mut unexpanded = distances.clone();
            assert!(
                log.iter().all(|&(node, cost)| unexpanded[node].take() == Some(cost)),
                "{way:?}"
            );
            assert!(log.is_sorted_by_key(|&(_, cost)| cost), "{way:?}");
            assert!(end != End::NoPath || unexpanded.iter().all(Option::is_none), "{way:?}");
        }
    }
}

fn check_random_graphs<C: Step, S: Name>(dearest: usize) {
    let (mut dice, mut reused) = (Dice::new(1), Tables::new(45_000));
    for round in 0..600 {
        let nodes = 1 + dice.below(if round % 20 == 0 { 1500 } else { 10 });
        let mut case = dice.case::<C, S>(nodes, dearest);
        if dice.below(4) == 0 {
            let near = case.shortest().unwrap_or(9) + dice.below(4) as u64;
            case.max_cost = Some(<C::Total>::of(near.saturating_sub(2)).number());
        }
        check_every_way(&case, &mut reused);
        if round == 300 {
            check_every_way(&dice.large_case::<C, S>(dearest), &mut reused);
        }
    }
}

macro_rules! random_graphs {
    ($($name:ident: $cost:ty, $state:ty, $dearest:expr;)*) => {$(
        #[test]
        fn $name() {
            check_random_graphs::<$cost, $state>($dearest);
        }
    )*};
}

random_graphs! {
    unit_steps: Unit, usize, 1;
    unit_steps_between_owned_states: Unit, Box<usize>, 1;
    unit_steps_between_byte_arrays: Unit, [u8; 9], 1;
    steps_of_zero_or_one: ZeroOne, usize, 1;
    steps_that_overflow: u8, usize, 255;
    small_steps: u32, usize, 9;
    middling_steps: u32, usize, 20_000;
    sparse_steps: i64, usize, 1 << 40;
    float_steps: f64, usize, 5000;
    float_steps_that_tie: f64, usize, 3;
    steps_of_a_users_type_between_owned_states: Fare, Box<usize>, 500;
}

#[test]
fn a_consistent_heuristic_has_no_state_expanded_twice() {
    for dearest in [9, 20_000] {
        let mut case = Dice::new(2).large_case::<u32, usize>(dearest);
        let remaining = case.reversed.bellman_ford(&case.goals);
        case.estimates = remaining.iter().map(|remaining| remaining.map(|cost| cost / 8)).collect();
        let (mut distances, mut log) = (case.graph.bellman_ford(&case.starts), Log::new());
        case.search((Algo::AStar, false), &mut case.tables()).finish(&mut log);
        assert!(log.len() > 30_000, "too few expansions for batches");
        assert!(log.iter().all(|&(node, cost)| distances[node].take() == Some(cost)));

        case.estimates = remaining;
        let weighted = case.solve((Algo::WeightedAStar, false)).cost().unwrap();
        assert!(weighted <= 2 * case.shortest().unwrap());
    }
}
