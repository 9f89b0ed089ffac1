//! Whether a line of letters fits the keys and doors of a maze, or may be its title.

use super::legend::Symbol;

/// What some cells hold.
#[derive(Clone, Copy, Default)]
pub(super) struct Census {
    /// Bit `n` is set if there is a key, or a door, of label `n`.
    pub(super) keys: u32,
    pub(super) doors: u32,
    pub(super) has_exit: bool,
    letters: usize,
    cells: usize,
}

impl Census {
    pub(super) fn of(symbols: impl Iterator<Item = Symbol>) -> Self {
        symbols.fold(Self::default(), Self::with)
    }

    pub(super) fn with(mut self, symbol: Symbol) -> Self {
        match symbol {
            Symbol::Key(label) => self.keys |= 1 << label.0,
            Symbol::Door(label) => self.doors |= 1 << label.0,
            _ => self.has_exit |= symbol == Symbol::Exit,
        }
        self.letters += usize::from(matches!(symbol, Symbol::Key(_) | Symbol::Door(_)));
        self.cells += 1;
        self
    }

    /// Whether a `line` of keys and doors is as likely to be text as a row beside these cells.
    ///
    /// A letter fits if its key or door is somewhere. Most letters of a row do, and all of them
    /// must if it `is_word` and has a capital.
    pub(super) fn doubts(self, line: &[Symbol], is_word: bool) -> bool {
        let [own, tail] = [line, &line[1..]].map(|letters| Self::of(letters.iter().copied()));
        let is_only_goal = self.keys == 0 && !self.has_exit && own.doors == 0;
        if is_only_goal || 2 * self.letters > self.cells {
            return false;
        }
        let (keys, doors) = (self.keys | own.keys, self.doors | own.doors);
        // Keys need no doors as far as the letters run on from `a`.
        let run = if own.doors == 0 { ((keys | doors) >> 1).trailing_ones() } else { 0 };
        let is_misfit = |symbol: &&Symbol| match symbol {
            Symbol::Key(label) => doors & 1 << label.0 == 0 && label.0 > run,
            Symbol::Door(label) => keys & 1 << label.0 == 0,
            _ => false,
        };
        let misfits = line.iter().filter(is_misfit).count();
        let is_name = is_word && own.doors != 0 && tail.doors == 0;
        // Judges' mazes mix the letters `a` to `f` freely.
        let is_like_text = tail.doors == 0 || own.keys == 0 || (own.keys | own.doors) >> 7 != 0;
        is_name && misfits > 0 || is_like_text && 2 * misfits > line.len()
    }
}
