//! What the symbols of a level do.

use foldhash::HashMap;
use keyed_maze::Direction;

use super::Condition;

/// An item or a flag, as an index into [`Rules::names`].
pub(crate) type Name = usize;
/// An index into [`Rules::list`].
pub(crate) type RuleId = usize;
/// So many of each item.
pub(crate) type Amounts = Vec<(Name, i64)>;

/// `amounts` in the order of their names, with each name once and none that sums to 0.
pub(crate) fn summed(mut amounts: Amounts) -> Amounts {
    amounts.sort_unstable();
    let sum = |same: &[(Name, i64)]| (same[0].0, same.iter().map(|&(_, amount)| amount).sum());
    amounts.chunk_by(|a, b| a.0 == b.0).map(sum).filter(|&(_, amount)| amount != 0).collect()
}

/// A legend, with the inventory and the goal: all of a level but its map.
/// [`Rules::parse`] reads one. The default knows only `#`, `.`, `@` and `^`.
#[derive(Clone, Debug)]
pub struct Rules {
    pub(crate) names: Vec<Named>,
    pub(crate) list: Vec<Rule>,
    pub(crate) legend: HashMap<String, RuleId>,
    pub(crate) passages: HashMap<String, RuleId>,
    pub(crate) unknown: Option<RuleId>,
    pub(crate) start: Option<Location>,
    pub(crate) exit: Option<Location>,
    pub(crate) inventory: Amounts,
    /// With its text, for messages.
    pub(crate) goal: Option<(Condition, String)>,
    pub(crate) restart: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Named {
    pub(crate) text: String,
    pub(crate) is_flag: bool,
}

/// A place as its author writes it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Location {
    /// A row and a column, counted from 1.
    Cell(u32, u32),
    /// The id of a graph's node.
    Room(String),
}

/// As in `(3,2)` or `room 7`.
impl std::fmt::Display for Location {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Cell(row, column) => write!(f, "({row},{column})"),
            Self::Room(id) => write!(f, "room {id}"),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Role {
    #[default]
    Floor,
    Wall,
    Start,
    Exit,
}

/// What one symbol does.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rule {
    pub(crate) symbol: String,
    pub(crate) role: Role,
    pub(crate) cost: u32,
    pub(crate) one_way: Option<Direction>,
    /// With its text, for messages.
    pub(crate) needs: Option<(Condition, String)>,
    pub(crate) spends: Amounts,
    pub(crate) gives: Amounts,
    pub(crate) sets: Vec<Name>,
    pub(crate) clears: Vec<Name>,
    pub(crate) toggles: Vec<Name>,
    pub(crate) leads_to: Option<String>,
    /// Whether that jump is the only way on, as `sends_to` says.
    pub(crate) is_forced: bool,
}

impl Rule {
    pub(crate) fn new(symbol: &str, role: Role) -> Self {
        Self { symbol: symbol.to_owned(), role, cost: 1, ..Self::default() }
    }

    /// Whether it acts at the first entry only, so that each of its things needs a fact of its own.
    pub(crate) fn acts_once(&self) -> bool {
        !self.spends.is_empty() || !self.gives.is_empty()
    }

    pub(crate) fn changes_flags(&self) -> bool {
        !self.sets.is_empty() || !self.clears.is_empty() || !self.toggles.is_empty()
    }

    /// Whether it reads or changes what the player has.
    pub(crate) fn has_effects(&self) -> bool {
        self.acts_once() || self.changes_flags() || self.needs.is_some()
    }
}

impl Default for Rules {
    fn default() -> Self {
        let roles = [("#", Role::Wall), (".", Role::Floor), ("@", Role::Start), ("^", Role::Exit)];
        let list = Vec::from(roles.map(|(symbol, role)| Rule::new(symbol, role)));
        Self {
            names: Vec::new(),
            legend: list.iter().map(|rule| rule.symbol.clone()).zip(0..).collect(),
            list,
            passages: HashMap::default(),
            unknown: None,
            start: None,
            exit: None,
            inventory: Vec::new(),
            goal: None,
            restart: false,
        }
    }
}

impl Rules {
    /// The built-in rule of `#`.
    pub(crate) const WALL: RuleId = 0;

    /// Puts the start of a map that marks none at `location`.
    pub fn set_start(&mut self, location: Location) {
        self.start = Some(location);
    }

    /// Puts the exit of a map that marks none at `location`.
    pub fn set_exit(&mut self, location: Location) {
        self.exit = Some(location);
    }
}
