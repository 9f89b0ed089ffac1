//! Levels and rules in TOML.

use std::ops::Range;

use foldhash::HashMap;
use keyed_maze::Direction;
use puzzle_io::canonical;
use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

use super::{
    ReadError,
    source::{fault, line_number},
    text::{self, Origin},
};
use crate::{
    Level, Location, Rules,
    model::{Amounts, Condition, Name, Named, Role, Rule, RuleId, summed},
};

/// The largest cost or amount.
const MAX_NUMBER: u32 = 1_000_000_000;
/// The most rules, and the most items and flags.
const MAX_COUNT: usize = 1 << 16;

const KEYS: &str = "map, legend, passages, unknown, start, exit, inventory, goal and restart";
const WORDS: &str =
    "role, cost, one_way, needs, spends, gives, sets, clears, toggles, leads_to and sends_to";

type Value<'a> = Spanned<DeValue<'a>>;

impl Rules {
    /// Reads the rules of a TOML level. A `map` is left out.
    ///
    /// # Errors
    /// If the text is not TOML, has a key or a word that levels do not, or reads a name that
    /// nothing gives.
    pub fn parse(text: &str) -> Result<Self, ReadError> {
        Reader::new(text, Self::default()).read(&document(text)?)
    }
}

impl Level {
    /// Reads a TOML level. Its own rules add to `shared` ones, and replace those that they name.
    ///
    /// # Errors
    /// As [`Rules::parse`], and if the map is missing, has a symbol without a rule, or has no
    /// start or no goal.
    pub fn from_toml(text: &str, shared: &Rules) -> Result<Self, ReadError> {
        let document = document(text)?;
        let reader = Reader::new(text, shared.clone());
        let map = document.iter().find(|(key, _)| key.get_ref() == "map").map(|(_, map)| map);
        let rows = map.map(|map| reader.string(map, "a map is a string of rows between ''' marks"));
        let (rows, rules) = (rows.transpose()?, reader.read(&document)?);
        let Some((map, rows)) = map.zip(rows) else {
            let help = "write map = ''' and its rows above the tables, or use this file as rules";
            return Err(fault(text, 0..0, "the level has no map").help(help));
        };
        let written = &text[map.span()];
        let skips_line = written.get(3..).is_some_and(|rest| rest.starts_with(['\n', '\r']));
        let line = line_number(text.as_bytes(), map.span().start) + u64::from(skips_line);
        text::read(rows, &rules, Origin::Toml { line, has_lines: written.contains('\n') })
    }
}

fn document(text: &str) -> Result<DeTable<'_>, ReadError> {
    let error = |error: toml::de::Error| fault(text, error.span().unwrap_or(0..0), error.message());
    DeTable::parse(text).map(Spanned::into_inner).map_err(error)
}

/// The entries of `table` in the order of the file.
fn entries<'t, 'a>(table: &'t DeTable<'a>) -> Vec<(&'t str, Range<usize>, &'t Value<'a>)> {
    let mut entries =
        Vec::from_iter(table.iter().map(|(key, value)| (&**key.get_ref(), key.span(), value)));
    entries.sort_unstable_by_key(|(_, span, _)| span.start);
    entries
}

/// What the rules have said of a name so far.
#[derive(Clone, Default)]
struct Usage {
    is_flag: Option<bool>,
    is_provided: bool,
    first_read: Option<Range<usize>>,
}

struct Reader<'a> {
    text: &'a str,
    rules: Rules,
    names: HashMap<String, Name>,
    usage: Vec<Usage>,
}

impl<'a> Reader<'a> {
    fn new(text: &'a str, rules: Rules) -> Self {
        let names = rules.names.iter().map(|name| name.text.clone()).zip(0..).collect();
        let known = |name: &Named| Usage {
            is_flag: Some(name.is_flag),
            is_provided: true,
            first_read: None,
        };
        Self { text, names, usage: rules.names.iter().map(known).collect(), rules }
    }

    fn fault(&self, value: &Value, cause: impl Into<String>) -> ReadError {
        fault(self.text, value.span(), cause)
    }

    fn read(mut self, document: &DeTable) -> Result<Rules, ReadError> {
        for (key, span, value) in entries(document) {
            match key {
                "map" => {}
                "legend" | "passages" => self.table(value, key == "passages")?,
                "unknown" => self.rules.unknown = Some(self.rule("?", value, false)?),
                "start" => self.rules.start = Some(self.location(value)?),
                "exit" => self.rules.exit = Some(self.location(value)?),
                "inventory" => self.rules.inventory = self.amounts(value, true)?,
                "goal" => self.rules.goal = Some(self.condition(value)?),
                "restart" => {
                    let restart = value.get_ref().as_bool();
                    self.rules.restart =
                        restart.ok_or_else(|| self.fault(value, "restart is true or false"))?;
                }
                _ => {
                    let error = fault(self.text, span, "a level has no such key");
                    return Err(error.help(format!("its keys are {KEYS}")));
                }
            }
            self.check_counts(value)?;
        }
        for (name, usage) in self.rules.names.iter().zip(&self.usage) {
            if let (Some(span), false) = (&usage.first_read, usage.is_provided) {
                let cause = format!("nothing gives, sets or toggles {:?}", name.text);
                let help = "check its spelling, or list it in the inventory with the amount 0";
                return Err(fault(self.text, span.clone(), cause).help(help));
            }
        }
        self.name_targets();
        Ok(self.rules)
    }

    /// Gives each symbol that a `leads_to` names a rule of its own, by which to find its cells.
    fn name_targets(&mut self) {
        let Rules { list, legend, unknown: Some(unknown), .. } = &mut self.rules else { return };
        for symbol in Vec::from_iter(list.iter().filter_map(|rule| rule.leads_to.clone())) {
            legend.entry(symbol.clone()).or_insert_with(|| {
                list.push(Rule { symbol, ..list[*unknown].clone() });
                list.len() - 1
            });
        }
    }

    fn table(&mut self, value: &Value, is_passage: bool) -> Result<(), ReadError> {
        let table = value.get_ref().as_table();
        for (symbol, span, rule) in
            entries(table.ok_or_else(|| self.fault(value, "this must be a table"))?)
        {
            let is_misplaced = KEYS.split([',', ' ']).any(|key| key == symbol && key != "and");
            let rule = self.rule(symbol, rule, is_passage).map_err(|error| match is_misplaced {
                true => fault(self.text, span, "this key is inside a table, and is no rule")
                    .help("move it above [legend] and [passages]"),
                false => error,
            })?;
            let table = if is_passage { &mut self.rules.passages } else { &mut self.rules.legend };
            table.insert(canonical(symbol).into_owned(), rule);
        }
        Ok(())
    }

    fn rule(&mut self, symbol: &str, value: &Value, is_passage: bool) -> Result<RuleId, ReadError> {
        let mut rule = Rule::new(symbol, Role::Floor);
        if let Some(table) = value.get_ref().as_table() {
            for (word, span, value) in entries(table) {
                match word {
                    "role" => rule.role = self.role(value)?,
                    "cost" => rule.cost = self.number(value)?,
                    "one_way" => rule.one_way = Some(self.direction(value)?),
                    "needs" => rule.needs = Some(self.condition(value)?),
                    "spends" => rule.spends = self.amounts(value, false)?,
                    "gives" => rule.gives = self.amounts(value, true)?,
                    "sets" => rule.sets = self.flags(value, true)?,
                    "clears" => rule.clears = self.flags(value, false)?,
                    "toggles" => rule.toggles = self.flags(value, true)?,
                    "leads_to" | "sends_to" => {
                        let target = canonical(&self.label(value)?).into_owned();
                        rule.is_forced = word == "sends_to";
                        if rule.is_forced && target == canonical(symbol) {
                            let error = self.fault(value, "the player could never step off again");
                            return Err(error.help("send to another symbol, or use leads_to"));
                        } else if rule.leads_to.replace(target).is_some() {
                            return Err(self.fault(value, "a rule has leads_to or sends_to"));
                        }
                    }
                    _ => {
                        let error = fault(self.text, span, "a rule has no such word");
                        return Err(error.help(format!("its words are {WORDS}")));
                    }
                }
            }
        } else {
            rule.role = self.role(value)?;
        }
        let is_for_places = matches!(rule.role, Role::Start | Role::Exit)
            || rule.one_way.is_some()
            || rule.leads_to.is_some();
        if is_passage && is_for_places {
            let cause = "a passage cannot be a start or an exit, be one_way, or lead elsewhere";
            return Err(self.fault(value, cause));
        }
        self.rules.list.push(rule);
        self.check_counts(value)?;
        Ok(self.rules.list.len() - 1)
    }

    fn check_counts(&self, value: &Value) -> Result<(), ReadError> {
        match self.rules.list.len().max(self.usage.len()) {
            ..=MAX_COUNT => Ok(()),
            _ => Err(self.fault(value, format!("there are more than {MAX_COUNT} rules or names"))),
        }
    }

    fn string<'v>(&self, value: &'v Value, cause: &str) -> Result<&'v str, ReadError> {
        value.get_ref().as_str().ok_or_else(|| self.fault(value, cause))
    }

    /// A symbol or a node's id, which may be written as a number.
    fn label(&self, value: &Value) -> Result<String, ReadError> {
        match value.get_ref() {
            DeValue::Integer(_) => Ok(self.text[value.span()].to_owned()),
            _ => self.string(value, "this must be a name in quotes").map(str::to_owned),
        }
    }

    fn role(&self, value: &Value) -> Result<Role, ReadError> {
        match value.get_ref().as_str() {
            Some("floor") => Ok(Role::Floor),
            Some("wall") => Ok(Role::Wall),
            Some("start") => Ok(Role::Start),
            Some("exit") => Ok(Role::Exit),
            _ => Err(self
                .fault(value, "this is not \"wall\", \"floor\", \"start\" or \"exit\"")
                .help("any other rule is a table, such as { gives = \"key\" }")),
        }
    }

    fn direction(&self, value: &Value) -> Result<Direction, ReadError> {
        match value.get_ref().as_str() {
            Some("up") => Ok(Direction::Up),
            Some("down") => Ok(Direction::Down),
            Some("left") => Ok(Direction::Left),
            Some("right") => Ok(Direction::Right),
            _ => Err(self.fault(value, "one_way is \"up\", \"down\", \"left\" or \"right\"")),
        }
    }

    fn number(&self, value: &Value) -> Result<u32, ReadError> {
        let integer = value.get_ref().as_integer();
        let number = integer.and_then(|n| u32::from_str_radix(n.as_str(), n.radix()).ok());
        let cause = || format!("this must be a whole number from 0 to {MAX_NUMBER}");
        number.filter(|&n| n <= MAX_NUMBER).ok_or_else(|| self.fault(value, cause()))
    }

    fn location(&self, value: &Value) -> Result<Location, ReadError> {
        match value.get_ref().as_array().map(|array| &array[..]) {
            Some([row, column]) => Ok(Location::Cell(self.number(row)?, self.number(column)?)),
            Some(_) => Err(self.fault(value, "a cell is [row, column]")),
            None => self.label(value).map(Location::Room),
        }
    }

    fn intern(&mut self, text: &str) -> Name {
        *self.names.entry(text.to_owned()).or_insert_with(|| {
            self.rules.names.push(Named { text: text.to_owned(), is_flag: false });
            self.usage.push(Usage::default());
            self.usage.len() - 1
        })
    }

    fn declare(
        &mut self,
        text: &str,
        is_flag: bool,
        span: Range<usize>,
    ) -> Result<Name, ReadError> {
        let name = self.intern(text);
        if *self.usage[name].is_flag.get_or_insert(is_flag) != is_flag {
            let error =
                fault(self.text, span, format!("{text:?} is used as a flag and as an item"));
            let help = "an item is given, spent or in the inventory; a flag that is on at the \
                        outset is one that the start's rule sets";
            return Err(error.help(help));
        }
        self.rules.names[name].is_flag = is_flag;
        Ok(name)
    }

    fn condition(&mut self, value: &Value) -> Result<(Condition, String), ReadError> {
        let text =
            self.string(value, "a condition is a string, such as \"boots and not flood\"")?;
        let condition = Condition::parse(text, &mut |name| {
            let name = self.intern(name);
            self.usage[name].first_read.get_or_insert(value.span());
            name
        });
        Ok((condition.map_err(|cause| self.fault(value, cause))?, text.trim().to_owned()))
    }

    /// One name, or a list of them.
    fn names<'v>(&self, value: &'v Value) -> Result<Vec<(&'v str, Range<usize>)>, ReadError> {
        let values = value.get_ref().as_array().map_or(std::slice::from_ref(value), |array| array);
        let name = |value: &'v Value| {
            Ok((self.string(value, "this must be a name in quotes")?, value.span()))
        };
        values.iter().map(name).collect()
    }

    fn flags(&mut self, value: &Value, provides: bool) -> Result<Vec<Name>, ReadError> {
        let mut flags = Vec::new();
        for (text, span) in self.names(value)? {
            let flag = self.declare(text, true, span)?;
            self.usage[flag].is_provided |= provides;
            flags.push(flag);
        }
        Ok(flags)
    }

    fn amounts(&mut self, value: &Value, provides: bool) -> Result<Amounts, ReadError> {
        let mut listed = Vec::new();
        match value.get_ref().as_table() {
            Some(table) => {
                for (text, span, amount) in entries(table) {
                    listed.push((text, span, self.number(amount)?));
                }
            }
            None => {
                listed.extend(self.names(value)?.into_iter().map(|(text, span)| (text, span, 1)));
            }
        }
        let mut amounts = Amounts::new();
        for (text, span, amount) in listed {
            let item = self.declare(text, false, span.clone())?;
            self.usage[item].is_provided |= provides;
            self.usage[item].first_read.get_or_insert(span);
            amounts.push((item, amount.into()));
        }
        Ok(summed(amounts))
    }
}
