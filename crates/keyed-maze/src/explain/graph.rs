//! Which key unlocks which, as a graph.

use std::collections::BTreeMap;

use petgraph::dot::{Config, Dot};
use petgraph::graph::{DiGraph, EdgeReference};

use super::{Explanation, Obstacle, Role};
use crate::{Goal, KeySet, Label};

/// A node of the [graph](Explanation::graph).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Milestone {
    /// The outset.
    Start,
    /// Holding a kind of key.
    Key(Label, Role),
    /// Meeting the goal.
    Goal,
}

/// What an edge of the [graph](Explanation::graph) says of its head and its tail.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unlocks {
    /// The head cannot be had without the tail.
    Needed,
    /// The head lies behind doors, but no one key is needed for it. The tail is the start.
    SomeKey,
    /// The tail makes the way to the goal shorter.
    Shortcut,
    /// The head lies behind a door of the tail's kind, which stays locked.
    Locked,
}

impl Explanation<'_> {
    /// Which key unlocks which. An edge that follows from two others is left out.
    pub fn graph(&self) -> DiGraph<Milestone, Unlocks> {
        let maze = self.maze;
        let mut graph = DiGraph::new();
        let (start, goal) = (graph.add_node(Milestone::Start), graph.add_node(Milestone::Goal));
        let node = |&(label, role): &_| (label, graph.add_node(Milestone::Key(label, role)));
        let keys: BTreeMap<Label, _> = self.roles.iter().map(node).collect();

        let needs_of =
            |slot| self.waits.get(&slot).map_or(KeySet::EMPTY, |&(needs, _)| KeySet(needs));
        let mut link = |needs: KeySet, locked: bool, head| {
            let direct = needs.iter().fold(needs, |direct, slot| direct - needs_of(slot));
            for slot in direct.iter() {
                graph.add_edge(keys[&maze.label(slot)], head, Unlocks::Needed);
            }
            if direct.is_empty() {
                graph.add_edge(
                    start,
                    head,
                    if locked { Unlocks::SomeKey } else { Unlocks::Needed },
                );
            }
        };
        for (&slot, &(needs, locked)) in &self.waits {
            link(KeySet(needs), locked, keys[&maze.label(slot)]);
        }
        if self.solvable {
            let mandatory = self.roles.iter().filter(|(_, role)| *role == Role::Mandatory);
            link(
                mandatory.filter_map(|&(label, _)| maze.slot(label)).collect(),
                self.goal_is_locked,
                goal,
            );
        }
        for (label, role) in &self.roles {
            match role {
                Role::Shortens { .. } => _ = graph.add_edge(keys[label], goal, Unlocks::Shortcut),
                Role::OutOfReach if maze.goal() == Goal::Keys => {
                    graph.add_edge(keys[label], goal, Unlocks::Locked);
                }
                _ => {}
            }
        }
        for obstacle in &self.obstacles {
            if let Obstacle::Behind(wanted, door) = obstacle
                && let Some(&key) = keys.get(&door.label)
            {
                graph.add_edge(key, wanted.map_or(goal, |label| keys[&label]), Unlocks::Locked);
            }
        }
        graph
    }

    /// The [graph](Self::graph) in Graphviz's DOT language.
    pub fn dot(&self) -> String {
        let edge = |_, edge: EdgeReference<Unlocks>| {
            String::from(match edge.weight() {
                Unlocks::Needed => "",
                Unlocks::SomeKey => "label = \"by one key or another\" style = dotted ",
                Unlocks::Shortcut => "label = \"shortens\" style = dashed ",
                Unlocks::Locked => "label = \"stays locked\" color = red ",
            })
        };
        let node = |_, (_, milestone): (_, &Milestone)| match *milestone {
            Milestone::Start => "label = \"start\" shape = box ".to_owned(),
            Milestone::Goal => format!("label = \"{}\" shape = box ", self.goal_name()),
            Milestone::Key(label, role) => {
                format!("label = \"key {}\\n{}\" ", self.maze.key_name(label), role.word())
            }
        };
        let (graph, bare) = (self.graph(), [Config::NodeNoLabel, Config::EdgeNoLabel]);
        format!("{:?}", Dot::with_attr_getters(&graph, &bare, &edge, &node))
    }
}
