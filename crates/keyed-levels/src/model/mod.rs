//! The one model that every format is read into.
//!
//! A level is a set of *places*: the cells of a grid, or the rooms of a graph. Each place, and each
//! passage between rooms, has an [`Entry`], which is all its rules merged. [`Level::moves`] gives
//! the geometry and [`Level::after`] the effects, and every search is built on those two.

mod builder;
mod compile;
mod condition;
mod facts;
mod rules;
mod walk;

pub(crate) use builder::{Builder, Fault, Mark, Stack};
pub(crate) use condition::Condition;
pub(crate) use facts::{Effect, Fact, Facts, Ledger};
use keyed_maze::Direction;
pub(crate) use rules::{Amounts, Name, Named, Role, Rule, RuleId, summed};
pub use rules::{Location, Rules};
pub use walk::Walk;

/// A cell, numbered row by row from 0, or a room, numbered in the order of the file.
pub type Place = u32;
/// An index into [`Level::entries`].
pub(crate) type EntryId = u32;
/// The entry of a passage that has no effect.
pub(crate) const PLAIN: EntryId = 0;
const ALL_WAYS: u8 = 0b1111;

/// A map or a graph of rooms with its rules, checked and ready to search.
#[derive(Clone, Debug)]
pub struct Level {
    pub(crate) name: Option<String>,
    pub(crate) note: Option<String>,
    pub(crate) rules: Rules,
    pub(crate) layout: Layout,
    /// The entry of each place.
    pub(crate) places: Vec<EntryId>,
    pub(crate) entries: Vec<Entry>,
    /// For each rule that a `leads_to` names, its places.
    pub(crate) targets: Vec<Vec<Place>>,
    pub(crate) ledger: Ledger,
    pub(crate) start: Place,
    pub(crate) has_exit: bool,
    /// Whether no pickup or flag ever harms, and whatever was entered once can be entered again:
    /// no condition wants less of something, no flag is cleared, and no `needs` reads what is spent.
    pub(crate) is_monotone: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Layout {
    Grid { rows: u32, columns: u32 },
    Graph(Vec<Room>),
}

#[derive(Clone, Debug)]
pub(crate) struct Room {
    pub(crate) id: String,
    pub(crate) label: String,
    pub(crate) passages: Vec<Passage>,
}

/// One direction of a graph's edge.
#[derive(Clone, Debug)]
pub(crate) struct Passage {
    pub(crate) label: String,
    pub(crate) step: Move,
    pub(crate) is_wall: bool,
}

/// The merged rules of a place or a passage.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Entry {
    pub(crate) rules: Vec<RuleId>,
    pub(crate) is_wall: bool,
    pub(crate) is_exit: bool,
    pub(crate) cost: u32,
    /// A bit for each [`Direction`] in which a step may enter and leave.
    pub(crate) ways: u8,
    pub(crate) effects: Vec<Effect>,
    pub(crate) leads_to: Vec<RuleId>,
    /// Whether no step leaves it.
    pub(crate) is_forced: bool,
}

impl Entry {
    pub(crate) fn is_one_way(&self) -> bool {
        self.ways != ALL_WAYS || self.is_forced
    }
}

/// How a move is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Way {
    Step,
    /// By `leads_to`.
    Jump,
    Restart,
}

/// A move to another place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    /// Where it ends.
    pub to: Place,
    /// What it costs.
    pub cost: u32,
    pub(crate) passage: EntryId,
    pub(crate) way: Way,
}

/// Where the player is, and what they have taken, opened and switched.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct State {
    /// Where the player is.
    pub place: Place,
    pub(crate) facts: Facts,
}

impl Level {
    /// The most cells or rooms.
    pub(crate) const MAX_PLACES: usize = 1 << 24;
    /// The most passages, and the most `leads_to` moves.
    pub(crate) const MAX_PASSAGES: usize = 1 << 22;
    /// The most doors, pickups and flags that matter to the rules.
    pub(crate) const MAX_FACTS: usize = 1 << 14;

    /// Its name in a file that has several.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Something in its file that is no error, but may not be what its author meant.
    pub fn note(&self) -> Option<&str> {
        self.note.as_deref()
    }

    /// The rows and columns of a map, or `None` for a graph.
    pub fn size(&self) -> Option<(u32, u32)> {
        match self.layout {
            Layout::Grid { rows, columns } => Some((rows, columns)),
            Layout::Graph(_) => None,
        }
    }

    /// The number of cells, walls included, or of rooms.
    pub(crate) fn place_count(&self) -> usize {
        self.places.len()
    }

    /// A place as the level's author writes it.
    pub fn location(&self, place: Place) -> Location {
        self.layout.location(place)
    }

    /// The first state, or `None` if the start's own rule keeps the player out.
    pub fn start(&self) -> Option<State> {
        let facts = self.after(PLAIN, self.start, &self.outset().facts)?;
        Some(State { place: self.start, facts })
    }

    /// The player on the start, before its rule applies.
    pub(crate) fn outset(&self) -> State {
        State { place: self.start, facts: Facts::none_of(self.ledger.meanings.len()) }
    }

    /// Whether play ends in `state`.
    pub fn is_goal(&self, state: &State) -> bool {
        self.ends_play(state.place, &state.facts)
    }

    #[inline]
    pub(crate) fn ends_play(&self, place: Place, facts: &Facts) -> bool {
        (!self.has_exit || self.entry(place).is_exit) && self.goal_holds(facts)
    }

    /// What counts as solved, as a phrase such as `reach an exit`.
    pub fn goal(&self) -> String {
        match &self.rules.goal {
            None => "reach an exit".to_owned(),
            Some((_, goal)) if self.has_exit => format!("reach an exit with {goal}"),
            Some((_, goal)) => format!("have {goal}"),
        }
    }

    /// Whether every move costs 1.
    pub(crate) fn has_unit_costs(&self) -> bool {
        match &self.layout {
            Layout::Grid { .. } => self.entries.iter().all(|e| e.is_wall || e.cost == 1),
            Layout::Graph(rooms) => {
                rooms.iter().flat_map(|room| &room.passages).all(|passage| passage.step.cost == 1)
            }
        }
    }

    #[inline]
    pub(crate) fn entry(&self, place: Place) -> &Entry {
        &self.entries[self.places[place as usize] as usize]
    }

    #[inline]
    pub(crate) fn effects(&self, entry: EntryId) -> &[Effect] {
        &self.entries[entry as usize].effects
    }

    pub(crate) fn all_places(&self) -> std::ops::Range<Place> {
        0..self.places.len() as Place
    }

    /// Calls `emit` with each move from `from`, whatever the player has.
    #[inline]
    pub(crate) fn moves(&self, from: Place, mut emit: impl FnMut(Move)) {
        let here = self.entry(from);
        let onto = |to, way| Move { to, cost: self.entry(to).cost, passage: PLAIN, way };
        match &self.layout {
            _ if here.is_forced => {}
            Layout::Grid { .. } => {
                for (direction, to) in self.layout.sides(from) {
                    let there = self.entry(to);
                    if !there.is_wall && here.ways & there.ways & 1 << direction as u8 != 0 {
                        emit(onto(to, Way::Step));
                    }
                }
            }
            Layout::Graph(rooms) => {
                let passages = rooms[from as usize].passages.iter();
                passages.filter(|passage| !passage.is_wall).for_each(|passage| emit(passage.step));
            }
        }
        for &rule in &here.leads_to {
            let others = self.targets[rule].iter().filter(|&&to| to != from);
            others.for_each(|&to| emit(onto(to, Way::Jump)));
        }
        if self.rules.restart {
            emit(onto(self.start, Way::Restart));
        }
    }

    /// The facts after taking `passage` into `to`, or `None` if the player cannot.
    #[inline]
    pub(crate) fn after(&self, passage: EntryId, to: Place, facts: &Facts) -> Option<Facts> {
        let mut facts = facts.clone();
        let entered = self.apply(self.effects(passage), &mut facts)
            && self.apply(&self.entry(to).effects, &mut facts);
        entered.then_some(facts)
    }

    #[inline]
    fn apply(&self, effects: &[Effect], facts: &mut Facts) -> bool {
        for &effect in effects {
            match effect {
                Effect::Needs(rule) if !self.allows(rule, facts) => return false,
                Effect::Spends(door) if !self.ledger.open(door, facts) => return false,
                Effect::Needs(_) | Effect::Spends(_) => {}
                Effect::Gives(fact) | Effect::Sets(fact) => facts.set(fact, true),
                Effect::Clears(fact) => facts.set(fact, false),
                Effect::Toggles(fact) => facts.set(fact, !facts.has(fact)),
            }
        }
        true
    }

    /// Whether `effects` let the player pass and change nothing.
    #[inline]
    pub(crate) fn is_free(&self, effects: &[Effect], facts: &Facts) -> bool {
        effects.iter().all(|&effect| match effect {
            Effect::Needs(rule) => self.allows(rule, facts),
            Effect::Spends(door) => self.ledger.is_open(door, facts),
            Effect::Gives(fact) | Effect::Sets(fact) => facts.has(fact),
            Effect::Clears(fact) => !facts.has(fact),
            Effect::Toggles(_) => false,
        })
    }

    fn allows(&self, rule: RuleId, facts: &Facts) -> bool {
        let needs = self.rules.list[rule].needs.as_ref();
        needs.is_none_or(|(condition, _)| self.holds(condition, facts))
    }

    pub(crate) fn goal_holds(&self, facts: &Facts) -> bool {
        self.rules.goal.as_ref().is_none_or(|(goal, _)| self.holds(goal, facts))
    }

    fn holds(&self, condition: &Condition, facts: &Facts) -> bool {
        condition.holds(&|name| self.ledger.count(name, facts))
    }
}

impl Layout {
    /// The cells that share a side with `place`. A room has none.
    #[inline]
    pub(crate) fn sides(&self, place: Place) -> impl Iterator<Item = (Direction, Place)> + use<> {
        let (rows, columns) = match *self {
            Self::Grid { rows, columns } => (rows, columns),
            Self::Graph(_) => (0, 1),
        };
        let (row, column) = (place / columns, place % columns);
        let sides = [
            (Direction::Up, place.wrapping_sub(columns), row > 0 && rows > 0),
            (Direction::Down, place + columns, row + 1 < rows),
            (Direction::Left, place.wrapping_sub(1), column > 0),
            (Direction::Right, place + 1, column + 1 < columns),
        ];
        sides
            .into_iter()
            .filter_map(|(direction, next, exists)| exists.then_some((direction, next)))
    }

    /// Spreads from `first` across the sides of cells. `claim` is offered each neighbour of a
    /// claimed cell, and must refuse one that it has claimed before.
    pub(crate) fn flood(&self, first: Place, mut claim: impl FnMut(Place) -> bool) {
        let mut stack = Vec::from_iter(claim(first).then_some(first));
        while let Some(place) = stack.pop() {
            stack.extend(self.sides(place).map(|(_, next)| next).filter(|&next| claim(next)));
        }
    }

    fn location(&self, place: Place) -> Location {
        match self {
            Self::Grid { columns, .. } => Location::Cell(place / columns + 1, place % columns + 1),
            Self::Graph(rooms) => Location::Room(rooms[place as usize].id.clone()),
        }
    }

    fn place(&self, location: &Location) -> Option<Place> {
        match (self, location) {
            (&Self::Grid { rows, columns }, &Location::Cell(row, column)) => {
                let is_inside = (1..=rows).contains(&row) && (1..=columns).contains(&column);
                is_inside.then(|| (row - 1) * columns + column - 1)
            }
            (Self::Graph(rooms), Location::Room(id)) => {
                rooms.iter().position(|room| room.id == *id).map(|index| index as Place)
            }
            _ => None,
        }
    }
}
