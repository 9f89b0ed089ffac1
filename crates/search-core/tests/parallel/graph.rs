//! Seeded weighted graphs, with Bellman-Ford as their oracle.

use search_core::{Children, Heuristic, Outcome, Query, Reason, StateSpace, Verdict};

pub(crate) struct Dice(pub(crate) u64);

impl Dice {
    pub(crate) fn below(&mut self, bound: u32) -> u32 {
        self.0 = self.0.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(0x1405_7b7e_f767_814f);
        (((self.0 >> 32) * u64::from(bound)) >> 32) as u32
    }
}

/// The start is node 0 and the goal is the last.
pub(crate) struct Graph {
    edges: Vec<Vec<(u32, u32)>>,
    /// The true cost from each node to the goal.
    pub(crate) remaining: Vec<Option<u32>>,
    /// Admissible, and as a rule not consistent.
    pub(crate) estimates: Vec<Option<u32>>,
}

pub(crate) type GraphQuery<'a, G> = Query<&'a Graph, G, Estimates<'a>>;

impl Graph {
    /// Each node has three edges of cost up to `dearest`, to the nodes that `target` picks.
    pub(crate) fn random(
        dice: &mut Dice,
        nodes: u32,
        dearest: u32,
        target: impl Fn(&mut Dice, u32) -> u32,
    ) -> Self {
        let mut edge = |from| (target(dice, from).min(nodes - 1), dice.below(dearest + 1));
        let edges = Vec::from_iter((0..nodes).map(|from| [from; 3].map(&mut edge).to_vec()));
        let mut remaining = vec![None; edges.len()];
        remaining[edges.len() - 1] = Some(0);
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for (from, edges) in edges.iter().enumerate().rev() {
                let via = edges.iter().filter_map(|&(to, c)| Some(remaining[to as usize]? + c));
                let least = via.chain(remaining[from]).min();
                changed |= std::mem::replace(&mut remaining[from], least) != least;
            }
        }
        let estimate = |remaining: &Option<u32>| match remaining {
            Some(cost) => Some(dice.below(cost / 3 + 1)),
            None => (dice.below(4) > 0).then_some(1),
        };
        Self { estimates: remaining.iter().map(estimate).collect(), edges, remaining }
    }

    pub(crate) fn query(&self) -> GraphQuery<'_, impl FnMut(&u32) -> bool + Clone + Send> {
        let last = self.edges.len() as u32 - 1;
        let estimates = Estimates { of: &self.estimates, expanded: None };
        Query::new(self, 0).goal(move |&node| node == last).guided_by(estimates)
    }

    /// A heuristic by which a node dominates itself at a higher cost.
    pub(crate) fn with_dominance(&self) -> Estimates<'_> {
        Estimates { of: &self.estimates, expanded: Some(vec![u32::MAX; self.edges.len()]) }
    }

    /// Panics unless all that `outcome` claims is true. Returns why it gave up, if it did.
    pub(crate) fn check(&self, outcome: &Outcome<u32, u32>) -> Option<Reason> {
        match &outcome.verdict {
            Verdict::Found(found) => {
                assert_eq!((Some(found.cost), found.optimal), (self.remaining[0], true));
                let path = outcome.path().unwrap();
                assert_eq!((path[0], path[path.len() - 1]), (0, self.edges.len() as u32 - 1));
                assert_eq!(path.moves(&self).iter().sum::<u32>(), found.cost);
            }
            Verdict::NoPath => assert_eq!(self.remaining[0], None),
            Verdict::GaveUp(gave_up) => {
                assert!(self.remaining[0].is_none_or(|cost| gave_up.lower_bound <= cost));
                if let Some(best) = &gave_up.best_known {
                    let moves = best.path.as_ref().unwrap().moves(&self);
                    assert!(moves.iter().sum::<u32>() <= best.cost && !best.optimal);
                }
                return Some(gave_up.reason);
            }
        }
        None
    }
}

impl StateSpace for Graph {
    type State = u32;
    /// The cost again.
    type Move = u32;
    type Cost = u32;

    fn successors(&self, &node: &u32, mut emit: impl FnMut(u32, u32, u32)) {
        self.edges[node as usize].iter().for_each(|&(to, cost)| emit(cost, to, cost));
    }
}

#[derive(Clone)]
pub(crate) struct Estimates<'a> {
    of: &'a [Option<u32>],
    /// For dominance: the least cost at which each node was expanded.
    expanded: Option<Vec<u32>>,
}

impl<'a> Heuristic<&'a Graph> for Estimates<'_> {
    fn estimate(&mut self, &node: &u32) -> Option<u32> {
        self.of[node as usize]
    }

    /// Odd nodes offer their children unbuilt, and even ones built.
    fn expand(&mut self, graph: &&Graph, node: &u32, _: u32, to: &mut impl Children<&'a Graph>) {
        graph.successors(node, |_, child, cost| match self.of[child as usize] {
            Some(estimate) if node % 2 == 1 => to.offer(cost, estimate, || child),
            estimate => to.offer_built(cost, child, |_| estimate),
        });
    }

    fn is_dominated(&mut self, &node: &u32, cost: u32) -> bool {
        self.expanded.as_mut().is_some_and(|least| {
            least[node as usize] = cost.min(least[node as usize]);
            least[node as usize] < cost
        })
    }

    fn reset_dominance(&mut self) -> bool {
        self.expanded.as_mut().map(|least| least.fill(u32::MAX)).is_some()
    }
}
