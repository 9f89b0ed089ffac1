//! The rules written out plainly, sharing no code with the crate: an inventory, a set of opened
//! doors, and a search of every state.

use std::{
    cmp::Reverse,
    collections::{BTreeSet, BinaryHeap, HashMap, HashSet},
};

pub(crate) const NAMES: [&str; 6] = ["key", "gold", "boots", "dot", "flood", "lever"];
pub(crate) const KEY: usize = 0;
pub(crate) const GOLD: usize = 1;
pub(crate) const BOOTS: usize = 2;
pub(crate) const DOT: usize = 3;
pub(crate) const FLOOD: usize = 4;
pub(crate) const LEVER: usize = 5;

/// The amount of each name.
pub(crate) type Held = [i32; 6];
/// A condition as text and as code.
pub(crate) type Test = (&'static str, fn(&Held) -> bool);

#[derive(Clone, Default)]
pub(crate) struct Rule {
    pub(crate) symbol: char,
    pub(crate) role: &'static str,
    pub(crate) cost: Option<u64>,
    pub(crate) one_way: Option<(&'static str, [i32; 2])>,
    pub(crate) needs: Option<Test>,
    pub(crate) spends: Option<(usize, i32)>,
    pub(crate) gives: Option<(usize, i32)>,
    pub(crate) sets: Option<usize>,
    pub(crate) clears: Option<usize>,
    pub(crate) toggles: Option<usize>,
    pub(crate) leads_to: Option<char>,
    pub(crate) is_forced: bool,
}

pub(crate) struct Plain {
    /// 0 for a graph.
    pub(crate) columns: usize,
    pub(crate) places: Vec<Rule>,
    pub(crate) edges: Vec<(usize, usize, Rule)>,
    pub(crate) inventory: Held,
    pub(crate) goal: Option<Test>,
    pub(crate) restart: bool,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct State {
    pub(crate) place: usize,
    held: Held,
    opened: BTreeSet<(usize, usize)>,
    taken: BTreeSet<usize>,
}

pub(crate) struct Truth {
    pub(crate) cost: Option<u64>,
    pub(crate) states: HashSet<State>,
    pub(crate) winnable: HashSet<State>,
}

impl Plain {
    fn sides(&self, place: usize) -> Vec<([i32; 2], usize)> {
        let columns = self.columns as i32;
        let step = |by: [i32; 2]| {
            let row = (place as i32).checked_div(columns)? + by[0];
            let column = place as i32 % columns + by[1];
            let next = usize::try_from(row * columns + column).ok()?;
            ((0..columns).contains(&column) && next < self.places.len()).then_some((by, next))
        };
        [[-1, 0], [1, 0], [0, -1], [0, 1]].into_iter().filter_map(step).collect()
    }

    /// The first cell of the door that `place` is part of.
    fn door(&self, place: usize) -> usize {
        let (mut cells, mut waiting) = (BTreeSet::new(), vec![place]);
        while let Some(cell) = waiting.pop() {
            if self.places[cell].symbol == self.places[place].symbol && cells.insert(cell) {
                waiting.extend(self.sides(cell).into_iter().map(|(_, next)| next));
            }
        }
        cells.pop_first().unwrap()
    }

    fn apply(rule: &Rule, door: (usize, usize), pickup: usize, mut state: State) -> Option<State> {
        if rule.role == "wall" || rule.needs.is_some_and(|(_, holds)| !holds(&state.held)) {
            return None;
        }
        if let Some((item, amount)) = rule.spends.filter(|_| state.opened.insert(door)) {
            state.held[item] -= amount;
        }
        if state.held.iter().any(|&amount| amount < 0) {
            return None;
        }
        if let Some((item, amount)) = rule.gives.filter(|_| state.taken.insert(pickup)) {
            state.held[item] += amount;
        }
        rule.sets.into_iter().for_each(|flag| state.held[flag] = 1);
        rule.clears.into_iter().for_each(|flag| state.held[flag] = 0);
        rule.toggles.into_iter().for_each(|flag| state.held[flag] ^= 1);
        Some(state)
    }

    fn enter(&self, place: usize, state: State) -> Option<State> {
        let door = self.places[place].spends.map_or(0, |_| self.door(place));
        Self::apply(&self.places[place], (door, usize::MAX), place, State { place, ..state })
    }

    fn start_place(&self) -> usize {
        self.places.iter().position(|rule| rule.role == "start").unwrap()
    }

    pub(crate) fn start(&self) -> Option<State> {
        let (opened, taken) = Default::default();
        self.enter(self.start_place(), State { place: 0, held: self.inventory, opened, taken })
    }

    pub(crate) fn is_goal(&self, state: &State) -> bool {
        let has_exit = self.places.iter().any(|rule| rule.role == "exit");
        (!has_exit || self.places[state.place].role == "exit")
            && self.goal.is_none_or(|(_, holds)| holds(&state.held))
    }

    pub(crate) fn moves(&self, state: &State) -> Vec<(State, u64)> {
        if self.is_goal(state) {
            return Vec::new();
        }
        let (from, mut moves) = (state.place, Vec::new());
        let fits = |place: usize, by| self.places[place].one_way.is_none_or(|way| way.1 == by);
        let steps = self.sides(from).into_iter().filter(|&(by, to)| fits(from, by) && fits(to, by));
        let steps = steps.filter(|_| !self.places[from].is_forced);
        let is_target = |&to: &usize| self.places[from].leads_to == Some(self.places[to].symbol);
        let jumps = (0..self.places.len()).filter(is_target).filter(|&to| to != from);
        for to in
            steps.map(|(_, to)| to).chain(jumps).chain(self.restart.then(|| self.start_place()))
        {
            let cost = self.places[to].cost.filter(|_| self.columns > 0).unwrap_or(1);
            moves.extend(self.enter(to, state.clone()).map(|next| (next, cost)));
        }
        for (index, (tail, to, rule)) in self.edges.iter().enumerate() {
            if *tail == from && !self.places[from].is_forced {
                let (door, pickup) = ((from.min(*to), from.max(*to)), self.places.len() + index);
                let next = Self::apply(rule, door, pickup, state.clone());
                let next = next.and_then(|next| self.enter(*to, next));
                moves.extend(next.map(|next| (next, rule.cost.unwrap_or(1))));
            }
        }
        moves
    }

    /// `None` if there are more than `most` states.
    pub(crate) fn search(&self, most: usize) -> Option<Truth> {
        let mut open = BinaryHeap::from_iter(self.start().map(|start| Reverse((0, start))));
        let (mut states, mut sources) = (HashSet::new(), HashMap::<_, Vec<_>>::new());
        let (mut cost, mut waiting) = (None, Vec::new());
        while let Some(Reverse((distance, state))) = open.pop() {
            if !states.insert(state.clone()) {
                continue;
            } else if states.len() > most {
                return None;
            } else if self.is_goal(&state) {
                cost.get_or_insert(distance);
                waiting.push(state.clone());
            }
            for (next, step) in self.moves(&state) {
                sources.entry(next.clone()).or_default().push(state.clone());
                open.push(Reverse((distance + step, next)));
            }
        }
        let mut winnable = HashSet::new();
        while let Some(state) = waiting.pop() {
            waiting.extend(sources.remove(&state).unwrap_or_default());
            winnable.insert(state);
        }
        Some(Truth { cost, states, winnable })
    }
}
