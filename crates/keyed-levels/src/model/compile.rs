//! Merges the rules of each place into an [`Entry`], and numbers the facts.
//!
//! Only what can matter gets a fact. An item or a flag that nothing reads gets none. An item that
//! is never spent, and of which no condition wants two, is one fact however many copies lie about.

use foldhash::HashMap;

use super::{
    Amounts, Effect, Entry, EntryId, Fact, Fault, Layout, Ledger, Level, Mark, Name, PLAIN, Place,
    Role, RuleId, Rules, Stack, summed,
};

/// How the rules of one level use a name.
#[derive(Clone, Copy, Default)]
struct Usage {
    is_read: bool,
    is_spent: bool,
    is_counted: bool,
    /// The fact that stands for having any.
    flag: Option<Fact>,
}

/// What tells one door or pickup from another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Identity {
    Pickup(Mark),
    Door(Mark),
    DoorCell(RuleId, Place),
}

pub(super) struct Compiler<'a> {
    rules: &'a Rules,
    stacks: &'a [Vec<Mark>],
    usage: Vec<Usage>,
    facts: HashMap<Identity, Fact>,
    /// The doors between each pair of rooms: one for each price.
    room_doors: HashMap<(Place, Place), Vec<Fact>>,
    ids: HashMap<Entry, EntryId>,
    pub(super) entries: Vec<Entry>,
    /// The first two places that are marked as the start.
    pub(super) starts: Vec<Place>,
    pub(super) ledger: Ledger,
    pub(super) is_monotone: bool,
}

impl<'a> Compiler<'a> {
    pub(super) fn new(rules: &'a Rules, stacks: &'a [Vec<Mark>]) -> Self {
        let mut present =
            Vec::from_iter(stacks.iter().filter_map(|marks| Some(marks.last()?.rule)));
        present.sort_unstable();
        present.dedup();
        let present = || present.iter().map(|&rule| &rules.list[rule]);

        let mut usage = vec![Usage::default(); rules.names.len()];
        for &(name, _) in present().flat_map(|rule| &rule.spends) {
            usage[name] = Usage { is_read: true, is_spent: true, is_counted: true, flag: None };
        }
        let mut is_monotone = true;
        let needs = present().filter_map(|rule| Some((&rule.needs.as_ref()?.0, false)));
        for (condition, is_goal) in needs.chain(rules.goal.iter().map(|(goal, _)| (goal, true))) {
            condition.comparisons(true, &mut |name, least, is_positive| {
                usage[name].is_read = true;
                usage[name].is_counted |= least > 1;
                is_monotone &= is_positive && (is_goal || !usage[name].is_spent);
            });
        }
        let mut undone = present().flat_map(|rule| rule.clears.iter().chain(&rule.toggles));
        is_monotone &= !undone.any(|&name| usage[name].is_read);

        let (facts, room_doors, ids, entries, starts) = Default::default();
        let ledger = Ledger::new(rules.names.len(), &rules.inventory);
        let mut compiler = Self {
            rules,
            stacks,
            usage,
            facts,
            room_doors,
            ids,
            entries,
            starts,
            ledger,
            is_monotone,
        };
        compiler.intern(Entry::floor());
        compiler
    }

    /// Replaces the stack of each place with its entry.
    pub(super) fn places(
        &mut self,
        layout: &Layout,
        mut stacks: Vec<Stack>,
    ) -> Result<Vec<EntryId>, Fault> {
        // A stack is merged at its first place, and again wherever it makes a door, a pickup or a start.
        let (mut shared, mut own) = (vec![None; self.stacks.len()], Vec::new());
        for (place, &stack) in (0..).zip(&stacks) {
            if shared[stack as usize].is_some() {
                continue;
            }
            let marks = &self.stacks[stack as usize];
            let mut entry = self.merge(marks)?;
            for &mark in marks.iter().filter(|_| !entry.is_wall) {
                if !self.rules.list[mark.rule].spends.is_empty() {
                    entry.effects.push(Effect::Spends(self.door(mark, place, layout, &stacks)?));
                }
            }
            if matches!(layout, Layout::Graph(_)) {
                let Entry { cost, ways, .. } = Entry::floor();
                entry = Entry { cost, ways, ..entry };
            }
            let is_own = |effect: &Effect| matches!(effect, Effect::Spends(_) | Effect::Gives(_));
            let is_start = |mark: &Mark| self.rules.list[mark.rule].role == Role::Start;
            let is_start = self.starts.len() < 2 && marks.iter().any(is_start);
            self.starts.extend(is_start.then_some(place));
            let is_shared = !is_start && !entry.effects.iter().any(is_own);
            let entry = self.intern(entry);
            shared[stack as usize] = is_shared.then_some(entry);
            own.extend((!is_shared).then_some((place, entry)));
        }
        let shared = Vec::from_iter(shared.into_iter().map(Option::unwrap_or_default));
        stacks.iter_mut().for_each(|stack| *stack = shared[*stack as usize]);
        own.into_iter().for_each(|(place, entry)| stacks[place as usize] = entry);
        Ok(stacks)
    }

    /// The entry and the cost of a passage, and whether it is a wall. Passages with the same
    /// effects have the same entry.
    pub(super) fn passage(
        &mut self,
        from: Place,
        to: Place,
        stack: Stack,
    ) -> Result<(EntryId, u32, bool), Fault> {
        let (marks, list) = (&self.stacks[stack as usize], &self.rules.list);
        let Entry { mut rules, mut effects, cost, is_wall, .. } = self.merge(marks)?;
        let spends = marks.iter().flat_map(|mark| &list[mark.rule].spends);
        let price = summed(spends.map(|&(name, amount)| (name, -amount)).collect());
        if !price.is_empty() && !is_wall {
            let pair = (from.min(to), from.max(to));
            effects.push(Effect::Spends(self.room_door(pair, price)?));
        }
        if effects.is_empty() {
            return Ok((PLAIN, cost, is_wall));
        }
        rules.retain(|&rule| list[rule].has_effects());
        Ok((self.intern(Entry { rules, effects, ..Entry::floor() }), cost, false))
    }

    /// All that `marks` do, but for their doors.
    fn merge(&mut self, marks: &[Mark]) -> Result<Entry, Fault> {
        let all = self.rules;
        let rules = || marks.iter().map(|mark| &all.list[mark.rule]);
        let mut entry = Entry::floor();
        entry.rules.extend(marks.iter().map(|mark| mark.rule));
        entry.cost = rules().map(|rule| rule.cost).max().unwrap_or(1);
        entry.is_wall = rules().any(|rule| rule.role == Role::Wall);
        if entry.is_wall {
            return Ok(entry);
        }
        for (&mark, rule) in marks.iter().zip(rules()) {
            entry.is_exit |= rule.role == Role::Exit;
            entry.is_forced |= rule.is_forced;
            entry.ways &= rule.one_way.map_or(u8::MAX, |direction| 1 << direction as u8);
            entry.leads_to.extend(rule.leads_to.as_ref().and_then(|to| all.legend.get(to)));
            entry.effects.extend(rule.needs.as_ref().map(|_| Effect::Needs(mark.rule)));

            let (counted, uncounted): (Amounts, Amounts) =
                rule.gives.iter().partition(|&&(name, _)| self.usage[name].is_counted);
            if !counted.is_empty() {
                let identity = mark.thing.map(|_| Identity::Pickup(mark));
                entry.effects.push(Effect::Gives(self.fact(identity, counted)?));
            }
            for name in uncounted.iter().map(|&(name, _)| name).chain(rule.sets.iter().copied()) {
                entry.effects.extend(self.flag(name)?.map(Effect::Sets));
            }
            for &name in &rule.clears {
                entry.effects.extend(self.flag(name)?.map(Effect::Clears));
            }
            for &name in &rule.toggles {
                entry.effects.extend(self.flag(name)?.map(Effect::Toggles));
            }
        }
        Ok(entry)
    }

    fn intern(&mut self, mut entry: Entry) -> EntryId {
        entry.rules.sort_unstable();
        entry.rules.dedup();
        entry.effects.sort_unstable();
        entry.effects.dedup_by(|a, b| a == b && !matches!(a, Effect::Toggles(_)));
        *self.ids.entry(entry).or_insert_with_key(|entry| {
            self.entries.push(entry.clone());
            self.entries.len() as EntryId - 1
        })
    }

    /// The fact of `identity`, or a new one.
    fn fact(&mut self, identity: Option<Identity>, amounts: Amounts) -> Result<Fact, Fault> {
        if let Some(&fact) = identity.and_then(|identity| self.facts.get(&identity)) {
            return Ok(fact);
        } else if self.ledger.meanings.len() == Level::MAX_FACTS {
            let most = Level::MAX_FACTS;
            return Err(format!("the level has more than {most} doors, pickups and flags").into());
        }
        let fact = self.ledger.add(amounts);
        self.facts.extend(identity.map(|identity| (identity, fact)));
        Ok(fact)
    }

    fn flag(&mut self, name: Name) -> Result<Option<Fact>, Fault> {
        if self.usage[name].is_read && self.usage[name].flag.is_none() {
            self.usage[name].flag = Some(self.fact(None, vec![(name, 1)])?);
        }
        Ok(self.usage[name].flag)
    }

    fn door(
        &mut self,
        mark: Mark,
        place: Place,
        layout: &Layout,
        stacks: &[Stack],
    ) -> Result<Fact, Fault> {
        let spends = &self.rules.list[mark.rule].spends;
        let price = spends.iter().map(|&(name, amount)| (name, -amount)).collect();
        if mark.thing.is_some() {
            return self.fact(Some(Identity::Door(mark)), price);
        } else if let Some(&door) = self.facts.get(&Identity::DoorCell(mark.rule, place)) {
            return Ok(door);
        }
        let door = self.fact(None, price)?;
        layout.flood(place, |cell| {
            self.stacks[stacks[cell as usize] as usize].contains(&mark)
                && self.facts.insert(Identity::DoorCell(mark.rule, cell), door).is_none()
        });
        Ok(door)
    }

    fn room_door(&mut self, pair: (Place, Place), price: Amounts) -> Result<Fact, Fault> {
        let twins = self.room_doors.get(&pair).cloned().unwrap_or_default();
        if let Some(&door) = twins.iter().find(|&&door| self.ledger.meanings[door].amounts == price)
        {
            return Ok(door);
        }
        let door = self.fact(None, price)?;
        twins.iter().for_each(|&twin| self.ledger.meanings[twin].twins.push(door));
        self.ledger.meanings[door].twins = twins;
        self.room_doors.entry(pair).or_default().push(door);
        Ok(door)
    }
}
