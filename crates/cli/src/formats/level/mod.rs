//! Game levels: TOML, and maps and room graphs with `--rules`.

mod case;
mod maze;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use case::LevelCase;
use keyed_levels::format::{self, read_text};
use keyed_levels::{Level, Location, Rules};
pub(super) use maze::{Shading, check_maze};

use super::maze::{position, position_option};
use crate::{Cases, Detection, Failure, Format, FormatOption, Source, open_text};

/// Game levels whose keys may be used up.
pub static LEVEL: Format = Format {
    methods: keyed_maze::METHODS,
    options: &[
        FormatOption {
            implies_format: true,
            ..FormatOption::new(
                "rules",
                Some("FILE"),
                "A level's TOML without its map, for text and CSV maps, DOT, LDtk and Tiled",
            )
        },
        FormatOption { implies_format: false, ..position_option(super::maze::START) },
        FormatOption { implies_format: false, ..position_option(super::maze::EXIT) },
    ],
    extensions: &["toml", "dot", "gv", "ldtk", "tmx", "tmj"],
    detect: |head, _| match format::Format::of_text(&String::from_utf8_lossy(head)) {
        format::Format::Text => Detection::No,
        _ => Detection::Yes,
    },
    ..Format::new(
        "level",
        "Game levels in TOML, with keys that are used up, one-way drops and switches",
        read,
    )
};

fn read(Source { mut text, path, options, note, .. }: Source) -> Result<Cases, Failure> {
    let rules_path = options.get("rules").map(PathBuf::from);
    let mut rules = rules_path.as_deref().map_or_else(|| Ok(Rules::default()), read_rules)?;
    let location = |name| {
        let at = position(options.get(name)?).ok()?;
        Some(Location::Cell(at.row + 1, at.column + 1))
    };
    location("start").into_iter().for_each(|start| rules.set_start(start));
    location("exit").into_iter().for_each(|exit| rules.set_exit(exit));

    let text = read_text(&mut text)?;
    let format = match path.and_then(format::Format::of_path) {
        Some(format) => format,
        None => match format::Format::of_text(&text) {
            format::Format::Text if rules_path.is_none() => format::Format::Toml,
            format => format,
        },
    };
    let levels =
        format.parse(&text, &rules, path.and_then(Path::parent).unwrap_or(Path::new("")))?;
    levels.iter().filter_map(Level::note).for_each(note);
    let case = move |level| Ok::<_, Failure>(LevelCase::new(level, rules_path.clone()));
    Ok(crate::cases(levels.into_iter().map(case)))
}

/// The file is read once for all the inputs, since it may be a pipe.
fn read_rules(path: &Path) -> Result<Rules, Failure> {
    static TEXT: OnceLock<String> = OnceLock::new();
    let parse = || {
        if TEXT.get().is_none() {
            _ = TEXT.set(read_text(&mut open_text(Some(path))?)?);
        }
        Rules::parse(TEXT.get().map_or("", String::as_str))
    };
    parse().map_err(|error| Failure::from(error).in_file(path.display()))
}
