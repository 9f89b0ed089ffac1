//! The rules that the solver's shortcuts rely on.

use super::Maze;

/// A rule of a maze. Each stage of the solver names those that it relies on, and is skipped for a
/// maze that lacks one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Property {
    /// Every step can be taken back at once.
    Reversible,
    /// A key is never lost and never closes a way, so more keys are never worse.
    MonotoneKeys,
    /// Every step costs 1, and leads to one of the four adjacent cells.
    UnitGrid,
}

impl Maze {
    /// Whether `property` holds. A new rule of the model must be entered here.
    pub(crate) fn has(&self, property: Property) -> bool {
        // Naming each field makes a new one a compile error here.
        let Self {
            rows: _,
            columns: _,
            gates: _,
            tiles: _,
            labels: _,
            keys: _,
            spare_keys: _,
            starts: _,
            exits: _,
            goal: _,
        } = self;
        match property {
            Property::Reversible | Property::MonotoneKeys | Property::UnitGrid => true,
        }
    }
}
