//! Dominance, on random graphs that are walked with a tank of fuel.

use search_core::{Flaw, Heuristic, Query, StateSpace, StepCost, Unit, ZeroOne};

use crate::{graph::Graph, harness::Step, random::Dice};

const TANK: usize = 6;

/// A state is `node * TANK + fuel`. Entering a node burns `node % 3` units.
fn with_fuel<C: Step>(dice: &mut Dice, nodes: usize) -> Graph<C> {
    let roads: Vec<_> = (0..4 * nodes).map(|_| [nodes, nodes, 2].map(|n| dice.below(n))).collect();
    let edges = roads.into_iter().flat_map(|[from, to, cost]| {
        let edge =
            move |fuel| (from * TANK + fuel, to * TANK + fuel - to % 3, C::step(cost as u64));
        (to % 3..TANK).map(edge)
    });
    Graph::new(nodes * TANK, edges)
}

/// The states expanded, with their g, and whether more fuel is thought to be better.
struct Fuel(Vec<(usize, u32)>, bool);

impl<P: StateSpace<State = usize, Cost: StepCost<Total = u32>>> Heuristic<P> for Fuel {
    fn estimate(&mut self, _: &usize) -> Option<u32> {
        Some(0)
    }

    fn is_dominated(&mut self, &state: &usize, g: u32) -> bool {
        let is_better = |other: usize| other != state && (other > state) == self.1;
        let dominates = |&(other, at): &(usize, u32)| {
            other / TANK == state / TANK && is_better(other) && at <= g
        };
        let is_dominated = self.0.iter().any(dominates);
        self.0.extend((!is_dominated).then_some((state, g)));
        is_dominated
    }
}

fn check<C: Step<Total = u32> + search_core::solver::StrategyCost>(names: &[&str]) {
    for name in names {
        let (mut dice, mut saved) = (Dice::new(11), 0);
        for _ in 0..200 {
            let graph = with_fuel::<C>(&mut dice, 12);
            let shortest =
                graph.bellman_ford(&[TANK - 1])[11 * TANK..].iter().flatten().min().copied();
            let [with, without] = [Some(Fuel(Vec::new(), true)), None].map(|fuel| {
                let query = Query::new(&graph, TANK - 1).goal(|state| state / TANK == 11);
                query.guided_by(fuel).search(name.parse().unwrap()).unwrap().run().unwrap()
            });
            assert_eq!(with.cost().map(u64::from), shortest, "{name}");
            saved += without.stats.expanded as i64 - with.stats.expanded as i64;
        }
        assert!(saved > 200, "{name} saved {saved} expansions");
    }
}

#[test]
fn exact_searches_skip_dominated_states_and_stay_exact() {
    check::<Unit>(&["bfs", "dijkstra", "astar"]);
    check::<ZeroOne>(&["zero-one-bfs"]);
}

#[test]
fn a_search_without_a_goal_skips_nothing() {
    let graph = with_fuel::<Unit>(&mut Dice::new(12), 12);
    let query = || Query::new(&graph, TANK - 1).guided_by(Fuel(Vec::new(), true));
    let reached = graph.bellman_ford(&[TANK - 1]).iter().flatten().count();
    assert_eq!(
        [query().bfs().distances().count(), query().dijkstra().distances().count()],
        [reached; 2]
    );
}

#[test]
fn the_checker_finds_wrong_dominance_and_no_other() {
    let (mut dice, mut caught) = (Dice::new(13), 0);
    for _ in 0..300 {
        let graph = with_fuel::<Unit>(&mut dice, 12);
        let query = |is_right| {
            Query::new(&graph, TANK - 1)
                .goal(|state| state / TANK == 11)
                .guided_by(Fuel(Vec::new(), is_right))
        };
        assert_eq!(query(true).check_heuristic().unwrap().flaws, []);
        let [least, found] =
            [true, false].map(|is_right| query(is_right).astar().run().unwrap().cost());
        let flaws = query(false).check_heuristic().unwrap().flaws;
        if let [Flaw::NotDominated { through, found: reported, .. }] = flaws[..] {
            assert_eq!((Some(through), reported), (least, found));
            caught += 1;
        }
        assert_eq!(flaws.is_empty(), found == least);
    }
    assert!(caught > 0);
}
