//! Readers for levels and their rules.
//!
//! A TOML level has both. Every other [`Format`] is a map or a graph that gets its meaning from
//! [`Rules`].
//!
//! ```
//! use keyed_levels::{Rules, format::Format};
//!
//! let rules = Rules::parse(r#"legend = { s = "start", t = "exit" }"#)?;
//! let graph = r#"digraph { a [label=s]; b [label=t]; a -> b }"#;
//! let levels = Format::Dot.parse(graph, &rules, "".as_ref())?;
//! assert_eq!(levels[0].goal(), "reach an exit");
//! # Ok::<(), keyed_levels::format::ReadError>(())
//! ```

#[cfg(any(feature = "ldtk", feature = "tiled"))]
mod canvas;
mod dot;
#[cfg(feature = "ldtk")]
mod ldtk;
mod legend;
mod source;
mod text;
#[cfg(feature = "tiled")]
mod tiled;
mod toml;

use std::path::Path;

pub use source::read_text;

use crate::{Level, Rules};

/// Why a level could not be read: the line, the cause and often what to try instead.
pub type ReadError = puzzle_io::ReadError<String>;

/// A kind of file that holds levels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// A map with its rules.
    Toml,
    /// Rows of symbols, as plain text or CSV.
    Text,
    /// Room graphs in Graphviz's language.
    Dot,
    /// A project of the editor LDtk.
    #[cfg(feature = "ldtk")]
    Ldtk,
    /// A map of the editor Tiled, in XML or JSON.
    #[cfg(feature = "tiled")]
    Tiled,
}

impl Format {
    /// The format that the extension of `path` names. A text map may have any.
    pub fn of_path(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "toml" => Some(Self::Toml),
            "dot" | "gv" => Some(Self::Dot),
            #[cfg(feature = "ldtk")]
            "ldtk" => Some(Self::Ldtk),
            #[cfg(feature = "tiled")]
            "tmx" | "tmj" => Some(Self::Tiled),
            _ => None,
        }
    }

    /// The format that `text` begins like, for a file whose name does not tell.
    pub fn of_text(text: &str) -> Self {
        let is_map_key = |line: &str| {
            let rest = line.trim_start().strip_prefix("map");
            rest.is_some_and(|rest| rest.trim_start().starts_with('='))
        };
        match text.trim_start() {
            _ if text.lines().any(is_map_key) => Self::Toml,
            _ if dot::begins(text) => Self::Dot,
            #[cfg(feature = "ldtk")]
            json if json.starts_with('{') && json.contains("\"jsonVersion\"") => Self::Ldtk,
            #[cfg(feature = "tiled")]
            map if map.starts_with(['{', '<']) && map.contains("tilewidth") => Self::Tiled,
            _ => Self::Text,
        }
    }

    /// The levels in `text`. Files that it refers to, such as tilesets, are looked for in `folder`.
    ///
    /// # Errors
    /// If the text is not in this format, has a symbol without a rule, or exceeds a limit.
    #[cfg_attr(not(any(feature = "ldtk", feature = "tiled")), expect(unused_variables))]
    pub fn parse(self, text: &str, rules: &Rules, folder: &Path) -> Result<Vec<Level>, ReadError> {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        match self {
            Self::Toml => Ok(vec![Level::from_toml(text, rules)?]),
            Self::Text => Ok(vec![text::read(text, rules, text::Origin::File)?]),
            Self::Dot => dot::read(text, rules),
            #[cfg(feature = "ldtk")]
            Self::Ldtk => ldtk::read(text, rules, folder),
            #[cfg(feature = "tiled")]
            Self::Tiled => Ok(vec![tiled::read(text, rules, folder)?]),
        }
    }
}
