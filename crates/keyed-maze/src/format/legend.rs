//! Which symbol of a grid stands for what.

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

const ROLES: [(&str, &str, Symbol); 4] = [
    ("wall", "#", Symbol::Wall),
    ("floor", ".", Symbol::Floor),
    ("start", "@", Symbol::Start),
    ("exit", "^", Symbol::Exit),
];

/// The symbols that stand for a grid's `start`, `exit`, `wall` and `floor`.
///
/// A letter that a legend uses is no key or door, and the symbol that it replaces means nothing.
/// A role may be named more than once. `space` and `comma` stand for those characters. A symbol
/// is one grapheme or, for maps with separators between their cells, any text.
///
/// ```
/// let legend: keyed_maze::format::Legend = "start=A,exit=B,floor=space".parse()?;
/// # Ok::<(), keyed_maze::format::LegendError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Legend {
    renamed: Vec<(String, Symbol)>,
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
    #[error("{0:?} is no symbol: write a space as `space` and a comma as `comma`")]
    NotASymbol(String),
    #[error("{0:?} is given two roles")]
    TwoRoles(String),
}

impl Legend {
    /// The legend that has the symbols of both.
    ///
    /// # Errors
    /// If they give one symbol two roles.
    pub fn merge(self, other: &Self) -> Result<Self, LegendError> {
        other.renamed.iter().try_fold(self, |legend, (symbol, role)| legend.with(symbol, *role))
    }

    fn with(mut self, symbol: &str, role: Symbol) -> Result<Self, LegendError> {
        if self.renamed.iter().any(|(known, other)| known == symbol && *other != role) {
            return Err(LegendError::TwoRoles(symbol.into()));
        }
        self.renamed.push((symbol.into(), role));
        Ok(self)
    }

    /// Whether walls or floor are numbers, so that rows look like size lines.
    pub(super) fn has_numeric_terrain(&self) -> bool {
        self.renamed.iter().any(|(symbol, role)| {
            matches!(role, Symbol::Wall | Symbol::Floor) && symbol.parse::<i64>().is_ok()
        })
    }

    /// A symbol of several characters, if there is one.
    pub(super) fn long_symbol(&self) -> Option<&str> {
        self.renamed.iter().map(|(symbol, _)| symbol.as_str()).find(|s| !puzzle_io::is_grapheme(s))
    }

    pub(super) fn names(&self, role: Symbol) -> bool {
        self.renamed.iter().any(|&(_, named)| named == role)
    }

    /// The symbols of the four roles, the renamed ones first.
    fn roles(&self) -> impl Iterator<Item = (&str, Symbol)> {
        let kept = ROLES.iter().filter(|(.., role)| !self.names(*role));
        let renamed = self.renamed.iter().map(|(symbol, role)| (symbol.as_str(), *role));
        renamed.chain(kept.map(|&(_, symbol, role)| (symbol, role)))
    }

    pub(super) fn meaning(&self, symbol: &str) -> Option<Symbol> {
        let label = |letter: u8| Label(u32::from(letter) & 31);
        match (self.roles().find(|&(known, _)| known == symbol), symbol.as_bytes()) {
            (Some((_, role)), _) => Some(role),
            (None, &[letter @ b'a'..=b'z']) => Some(Symbol::Key(label(letter))),
            (None, &[letter @ b'A'..=b'Z']) => Some(Symbol::Door(label(letter))),
            (None, _) => None,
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
            let symbol = match symbol.trim() {
                "space" => " ",
                "" if symbol == " " => " ",
                "comma" => ",",
                text if text.is_empty() || text.contains(char::is_whitespace) => {
                    return Err(LegendError::NotASymbol(symbol.into()));
                }
                text => text,
            };
            legend = legend.with(&puzzle_io::canonical(symbol), role)?;
        }
        Ok(legend)
    }
}
