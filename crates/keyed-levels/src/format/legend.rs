//! Looks names up in the rules, and gathers those that have none.

use std::fmt::Write;

use puzzle_io::{canonical, draw::printable};

use super::ReadError;
use crate::{Rules, model::RuleId};

/// The most names without a rule that an error lists.
const MOST_LISTED: usize = 200;

/// Which table of the rules a name belongs in.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Table {
    Legend,
    Passages,
}

pub(super) struct Legend<'r> {
    rules: &'r Rules,
    /// Sorted.
    missing: Vec<(Table, String)>,
    /// It points at the first name without a rule.
    error: Option<ReadError>,
}

impl<'r> Legend<'r> {
    pub(super) fn new(rules: &'r Rules) -> Self {
        Self { rules, missing: Vec::new(), error: None }
    }

    /// The rule that names `name` itself.
    pub(super) fn named(&self, table: Table, name: &str) -> Option<RuleId> {
        let table = if table == Table::Legend { &self.rules.legend } else { &self.rules.passages };
        table.get(&*canonical(name)).copied()
    }

    /// The rules of a thing with these `names`, of which the first is the one to report.
    /// If it is unknown, `blame` may be asked for an error with a given cause.
    pub(super) fn rules(
        &mut self,
        table: Table,
        names: &[impl AsRef<str>],
        blame: impl FnOnce(String) -> ReadError,
    ) -> Vec<RuleId> {
        let mut rules = Vec::from_iter(names.iter().filter_map(|n| self.named(table, n.as_ref())));
        rules.sort_unstable();
        rules.dedup();
        if let (true, Some(name)) = (rules.is_empty(), names.first().map(AsRef::as_ref)) {
            rules.extend(self.rules.unknown);
            if rules.is_empty() && self.missing.len() < MOST_LISTED {
                let missing = (table, name.to_owned());
                if let Err(at) = self.missing.binary_search(&missing) {
                    self.missing.insert(at, missing);
                }
                self.error.get_or_insert_with(|| blame("no rule says what this is".to_owned()));
            }
        }
        rules
    }

    /// Fails if some name had no rule, with lines for them all to paste into the rules.
    pub(super) fn finish(self) -> Result<(), ReadError> {
        let Some(error) = self.error else { return Ok(()) };
        let mut help = "add these lines to the rules and choose what each is, or write \
                        unknown = \"floor\" above the tables"
            .to_owned();
        let mut heading = None;
        for (table, name) in self.missing {
            if heading.replace(table) != Some(table) {
                help += if table == Table::Legend { "\n[legend]" } else { "\n[passages]" };
            }
            _ = write!(help, "\n{} = \"floor\"", key(&name));
        }
        Err(error.help(help))
    }
}

/// `name` as a key of TOML.
fn key(name: &str) -> String {
    if !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c)) {
        return name.to_owned();
    }
    let escape = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        _ if printable(c.encode_utf8(&mut [0; 4])).chars().eq([c]) => c.to_string(),
        _ => format!("\\U{:08X}", u32::from(c)),
    };
    format!("\"{}\"", String::from_iter(name.chars().map(escape)))
}
