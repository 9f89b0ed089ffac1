//! Which character of a grid stands for what.

use std::str::FromStr;

use crate::Label;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Symbol {
    Wall,
    Floor,
    Start,
    Exit,
    Key(Label),
    Door(Label),
}

const ROLES: [(&str, char, Symbol); 4] = [
    ("wall", '#', Symbol::Wall),
    ("floor", '.', Symbol::Floor),
    ("start", '@', Symbol::Start),
    ("exit", '^', Symbol::Exit),
];

/// The characters that stand for a grid's `start`, `exit`, `wall` and `floor`.
///
/// A letter that a legend uses is no key or door, and the character that it replaces means nothing.
/// A role may be named more than once. `space` and `comma` stand for those characters.
///
/// ```
/// let legend: keyed_maze::format::Legend = "start=A,exit=B,floor=space".parse()?;
/// # Ok::<(), keyed_maze::format::LegendError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Legend {
    renamed: Vec<(char, Symbol)>,
}

/// Why a text is no [`Legend`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant means")]
pub enum LegendError {
    #[error("{0:?} is not of the form ROLE=SYMBOL, as in start=S,exit=E")]
    NotAPair(String),
    #[error("{0:?} is no role: the roles are start, exit, wall and floor")]
    UnknownRole(String),
    #[error("{0:?} is not one character, `space` or `comma`")]
    NotASymbol(String),
    #[error("{0:?} is given two roles")]
    TwoRoles(char),
}

impl Legend {
    /// The legend that has the characters of both.
    ///
    /// # Errors
    /// If they give one character two roles.
    pub fn merge(self, other: &Self) -> Result<Self, LegendError> {
        other
            .renamed
            .iter()
            .try_fold(self, |legend, &(character, role)| legend.with(character, role))
    }

    fn with(mut self, character: char, role: Symbol) -> Result<Self, LegendError> {
        if self.renamed.iter().any(|&(known, other)| known == character && other != role) {
            return Err(LegendError::TwoRoles(character));
        }
        self.renamed.push((character, role));
        Ok(self)
    }

    pub(super) fn names(&self, role: Symbol) -> bool {
        self.renamed.iter().any(|&(_, named)| named == role)
    }

    /// The characters of the four roles, the renamed ones first.
    fn roles(&self) -> impl Iterator<Item = (char, Symbol)> {
        let kept = ROLES.iter().filter(|(.., role)| !self.names(*role));
        self.renamed.iter().copied().chain(kept.map(|&(_, character, role)| (character, role)))
    }

    pub(super) fn meaning(&self, character: char) -> Option<Symbol> {
        let label = || Label(u32::from(character) & 31);
        match self.roles().find(|&(known, _)| known == character) {
            Some((_, role)) => Some(role),
            None if character.is_ascii_lowercase() => Some(Symbol::Key(label())),
            None if character.is_ascii_uppercase() => Some(Symbol::Door(label())),
            None => None,
        }
    }
}

impl FromStr for Legend {
    type Err = LegendError;

    fn from_str(text: &str) -> Result<Self, LegendError> {
        let mut legend = Self::default();
        for pair in text.split(',').filter(|pair| !pair.trim().is_empty()) {
            let (name, symbol) =
                pair.split_once('=').ok_or_else(|| LegendError::NotAPair(pair.into()))?;
            let &(.., role) = (ROLES.iter().find(|(known, ..)| *known == name.trim()))
                .ok_or_else(|| LegendError::UnknownRole(name.into()))?;
            let character = match symbol.trim() {
                "space" => ' ',
                "" if symbol == " " => ' ',
                "comma" => ',',
                one => one.parse().map_err(|_| LegendError::NotASymbol(symbol.into()))?,
            };
            legend = legend.with(character, role)?;
        }
        Ok(legend)
    }
}
