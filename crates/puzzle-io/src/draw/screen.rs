//! A terminal, and text that is safe to write to it.

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

/// What a terminal can show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Screen {
    /// Its number of columns.
    pub width: usize,
    /// Whether to write ANSI colours.
    pub colour: bool,
}

impl Screen {
    /// A screen of `width` columns, without colour.
    pub const fn plain(width: usize) -> Self {
        Self { width, colour: false }
    }

    pub(super) fn styled(self, style: Style, text: &str) -> String {
        if self.colour { format!("{style}{text}{style:#}") } else { text.to_owned() }
    }

    /// Joins `items` by `gap`, in lines that fit. Each item comes with its width.
    pub(super) fn wrap(self, gap: &str, items: impl Iterator<Item = (String, usize)>) -> String {
        let (mut text, mut used) = (String::new(), 0);
        for (item, width) in items {
            if used > 0 && used + gap.len() + width > self.width {
                text.push_str("\n  ");
                used = 2;
            } else if used > 0 {
                text.push_str(gap);
                used += gap.len();
            }
            text.push_str(&item);
            used += width;
        }
        if text.is_empty() { text } else { text + "\n" }
    }
}

/// `text` with its width in columns.
pub(super) fn measured(text: String) -> (String, usize) {
    let width = text.width();
    (text, width)
}

/// The names of moves in lines that fit the screen, or nothing if there are none.
pub fn moves_as_text(names: &[String], screen: Screen) -> String {
    let comma = |number| if number < names.len() { "," } else { "" };
    let moves = (1..).zip(names).map(|(number, name)| printable(name) + comma(number));
    let heading = names.first().map(|_| "Moves:".to_owned());
    screen.wrap(" ", heading.into_iter().chain(moves).map(measured))
}

/// `text` with an escape sequence in place of each character that a terminal would act on or hide.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\t' => shown.push(' '),
            '"' | '\'' | '\\' => shown.push(character),
            _ => shown.extend(character.escape_debug()),
        }
    }
    shown
}
