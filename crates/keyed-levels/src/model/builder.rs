//! Gathers what a reader finds in each place, and checks the level as a whole.

use foldhash::HashMap;

use super::{
    ALL_WAYS, Entry, EntryId, Layout, Level, Location, Move, Passage, Place, Role, Room, RuleId,
    Rules, Way, compile::Compiler,
};

/// The most rules that may meet in one place.
const MAX_OVERLAP: usize = 256;

/// The rules that meet in a place, as an index into [`Builder::stacks`].
pub(crate) type Stack = u32;

/// One rule in one place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Mark {
    pub(crate) rule: RuleId,
    /// Marks of one thing are one door or one pickup, wherever they are. Without a thing, each
    /// place is a pickup, and the cells that touch are a door.
    pub(crate) thing: Option<u32>,
}

/// Why a level cannot be built.
#[derive(Debug)]
pub(crate) struct Fault {
    pub(crate) cause: String,
    pub(crate) place: Option<Place>,
    pub(crate) help: Option<&'static str>,
}

impl From<String> for Fault {
    fn from(cause: String) -> Self {
        Self { cause, place: None, help: None }
    }
}

pub(crate) struct Builder<'r> {
    pub(crate) rules: &'r Rules,
    layout: Layout,
    /// The stack of each place.
    pub(crate) places: Vec<Stack>,
    stacks: Vec<Vec<Mark>>,
    pushed: HashMap<(Stack, Mark), Stack>,
    /// The ends, the stack and the label of each passage.
    passages: Vec<(Place, Place, Stack, String)>,
}

impl<'r> Builder<'r> {
    /// A place with nothing in it, which is floor.
    pub(crate) const EMPTY: Stack = 0;
    /// A cell that the map leaves out, which is wall.
    pub(crate) const VOID: Stack = 1;

    /// A grid whose cells are all [`VOID`](Self::VOID).
    pub(crate) fn grid(rules: &'r Rules, rows: u64, columns: u64) -> Result<Self, Fault> {
        match rows.saturating_mul(columns) {
            0 => Err("the map has no cells".to_owned().into()),
            cells if cells > Level::MAX_PLACES as u64 => {
                let most = Level::MAX_PLACES;
                Err(format!("the map reaches {rows}x{columns} cells, and the limit is {most}")
                    .into())
            }
            cells => {
                let layout = Layout::Grid { rows: rows as u32, columns: columns as u32 };
                Ok(Self::new(rules, layout, vec![Self::VOID; cells as usize]))
            }
        }
    }

    /// Empty rooms with these ids and labels.
    pub(crate) fn graph(rules: &'r Rules, rooms: impl Iterator<Item = (String, String)>) -> Self {
        let rooms = Vec::from_iter(rooms.map(|(id, label)| Room { id, label, passages: vec![] }));
        let places = vec![Self::EMPTY; rooms.len()];
        Self::new(rules, Layout::Graph(rooms), places)
    }

    fn new(rules: &'r Rules, layout: Layout, places: Vec<Stack>) -> Self {
        let stacks = vec![Vec::new(), vec![Mark { rule: Rules::WALL, thing: None }]];
        Self { rules, layout, places, stacks, pushed: HashMap::default(), passages: Vec::new() }
    }

    /// `stack` with `mark` on top.
    pub(crate) fn push(&mut self, stack: Stack, mut mark: Mark) -> Result<Stack, Fault> {
        let rule = &self.rules.list[mark.rule];
        mark.thing = mark.thing.filter(|_| rule.acts_once());
        if let Some(&known) = self.pushed.get(&(stack, mark)) {
            return Ok(known);
        }
        let marks = &self.stacks[stack as usize];
        if !rule.has_effects() && marks.contains(&mark) {
            return Ok(stack);
        } else if marks.len() == MAX_OVERLAP {
            return Err(format!("more than {MAX_OVERLAP} rules meet in one place").into());
        }
        self.stacks.push([marks, &[mark][..]].concat());
        Ok(*self.pushed.entry((stack, mark)).or_insert(self.stacks.len() as Stack - 1))
    }

    pub(crate) fn passage(&mut self, from: Place, to: Place, stack: Stack, label: &str) {
        self.passages.push((from, to, stack, label.to_owned()));
    }

    pub(crate) fn build(mut self, name: Option<String>) -> Result<Level, Fault> {
        let mut compiler = Compiler::new(self.rules, &self.stacks);
        let mut places = compiler.places(&self.layout, std::mem::take(&mut self.places))?;
        let start = self.find_start(&compiler.starts)?;
        for (from, to, stack, label) in std::mem::take(&mut self.passages) {
            let (passage, cost, is_wall) = compiler.passage(from, to, stack)?;
            let is_wall = is_wall || compiler.entries[places[to as usize] as usize].is_wall;
            if let Layout::Graph(rooms) = &mut self.layout {
                let step = Move { to, cost, passage, way: Way::Step };
                rooms[from as usize].passages.push(Passage { label, step, is_wall });
            }
        }
        let is_monotone = compiler.is_monotone;
        let Compiler { mut entries, ledger, .. } = compiler;
        if entries[places[start as usize] as usize].is_wall {
            return Err(self.fault_at(start, "the start", "is in a wall"));
        }
        let mut present = entries.iter().flat_map(|entry| &entry.rules);
        let marks_exit = present.any(|&rule| self.rules.list[rule].role == Role::Exit);
        let has_exit = marks_exit || self.add_exit(&mut places, &mut entries)?;
        let targets = self.find_targets(&places, &entries)?;
        let (rules, layout) = (self.rules.clone(), self.layout);
        Ok(Level {
            name,
            note: None,
            rules,
            layout,
            places,
            entries,
            targets,
            ledger,
            start,
            has_exit,
            is_monotone,
        })
    }

    fn fault_at(&self, place: Place, subject: &str, fault: &str) -> Fault {
        let cause = format!("{subject} at {} {fault}", self.layout.location(place));
        Fault { cause, place: Some(place), help: None }
    }

    fn locate(&self, location: &Location, subject: &str) -> Result<Place, Fault> {
        let outside = || format!("{subject} at {location} is not in the level").into();
        self.layout.place(location).ok_or_else(outside)
    }

    fn find_start(&self, marked: &[Place]) -> Result<Place, Fault> {
        match (marked, &self.rules.start) {
            (&[first, second, ..], _) => {
                let fault = format!("is the second, after {}", self.layout.location(first));
                Err(self.fault_at(second, "the start", &fault))
            }
            (&[start], _) => Ok(start),
            ([], Some(location)) => self.locate(location, "the start"),
            ([], None) => Err(Fault {
                help: Some(match self.layout {
                    Layout::Grid { .. } => {
                        "give a symbol the rule \"start\", or write start = [row, column]"
                    }
                    Layout::Graph(_) => {
                        "give a label the rule \"start\", or write start = \"a node's id\""
                    }
                }),
                .."the level has no start".to_owned().into()
            }),
        }
    }

    /// Adds the rules' exit to a map that marks none, and tells whether there is one.
    fn add_exit(&self, places: &mut [EntryId], entries: &mut Vec<Entry>) -> Result<bool, Fault> {
        match &self.rules.exit {
            Some(location) => {
                let exit = self.locate(location, "the exit")?;
                let entry = entries[places[exit as usize] as usize].clone();
                if entry.is_wall {
                    return Err(self.fault_at(exit, "the exit", "is in a wall"));
                }
                places[exit as usize] = entries.len() as EntryId;
                entries.push(Entry { is_exit: true, ..entry });
                Ok(true)
            }
            None if self.rules.goal.is_some() => Ok(false),
            None => Err(Fault {
                help: Some("give a symbol the rule \"exit\", or write a goal such as \"gem >= 3\""),
                .."the level has no exit and no goal".to_owned().into()
            }),
        }
    }

    fn find_targets(
        &self,
        places: &[EntryId],
        entries: &[Entry],
    ) -> Result<Vec<Vec<Place>>, Fault> {
        let mut is_target = vec![false; self.rules.list.len()];
        entries.iter().flat_map(|entry| &entry.leads_to).for_each(|&rule| is_target[rule] = true);
        let mut targets = vec![Vec::new(); is_target.len()];
        if !is_target.contains(&true) {
            return Ok(targets);
        }
        let open = || {
            let all = (0..).zip(places.iter().map(|&entry| &entries[entry as usize]));
            all.filter(|(_, entry)| !entry.is_wall)
        };
        for (place, entry) in open() {
            entry.rules.iter().filter(|&&r| is_target[r]).for_each(|&r| targets[r].push(place));
        }
        let jumps = open().flat_map(|(_, entry)| &entry.leads_to).map(|&r| targets[r].len());
        if jumps.sum::<usize>() > Level::MAX_PASSAGES {
            return Err(format!("leads_to makes more than {} moves", Level::MAX_PASSAGES).into());
        }
        Ok(targets)
    }
}

impl Entry {
    pub(super) fn floor() -> Self {
        let (rules, effects, leads_to, is_wall, is_exit, is_forced) = Default::default();
        Self { rules, is_wall, is_exit, cost: 1, ways: ALL_WAYS, effects, leads_to, is_forced }
    }
}
