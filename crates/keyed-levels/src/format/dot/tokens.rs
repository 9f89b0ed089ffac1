//! The tokens of Graphviz's DOT language.

use std::{borrow::Cow, ops::Range};

use crate::format::{ReadError, source::fault};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Kind<'a> {
    /// A name or a number without quotes. It may be a keyword.
    Word(&'a str),
    /// A string in quotes or angle brackets.
    Quoted(Cow<'a, str>),
    Sign(&'a str),
    End,
}

/// A cursor with one token of lookahead.
pub(super) struct Tokens<'a> {
    text: &'a str,
    pub(super) next: Kind<'a>,
    pub(super) span: Range<usize>,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(text: &'a str) -> Result<Self, ReadError> {
        let mut tokens = Self { text, next: Kind::End, span: 0..0 };
        tokens.advance()?;
        Ok(tokens)
    }

    /// An error that blames the next token.
    pub(super) fn fault(&self, cause: impl Into<String>) -> ReadError {
        fault(self.text, self.span.clone(), cause)
    }

    pub(super) fn is(&self, token: &str) -> bool {
        matches!(self.next, Kind::Word(next) | Kind::Sign(next) if next.eq_ignore_ascii_case(token))
    }

    /// Moves past the next token if it is this sign or keyword.
    pub(super) fn take(&mut self, token: &str) -> Result<bool, ReadError> {
        let is_next = self.is(token);
        if is_next {
            self.advance()?;
        }
        Ok(is_next)
    }

    pub(super) fn expect(&mut self, token: &str) -> Result<(), ReadError> {
        if self.take(token)? {
            Ok(())
        } else {
            Err(self.fault(format!("`{token}` should come here")))
        }
    }

    /// Moves past an identifier, which may be strings joined by `+`.
    pub(super) fn id(&mut self) -> Result<Cow<'a, str>, ReadError> {
        let mut id = Cow::Borrowed("");
        loop {
            id += match &self.next {
                Kind::Word(word) => Cow::Borrowed(*word),
                Kind::Quoted(text) => text.clone(),
                Kind::Sign(_) => return Err(self.fault("a name should come here")),
                Kind::End => return Err(self.fault("the file ends inside the graph")),
            };
            self.advance()?;
            if !self.take("+")? {
                return Ok(id);
            }
        }
    }

    fn advance(&mut self) -> Result<(), ReadError> {
        let rest = self.skip_comments()?;
        let start = self.text.len() - rest.len();
        let unclosed = || fault(self.text, start..start + 1, "this string is never closed");
        let is_in_word = |c: char| {
            c.is_alphanumeric() || "_.".contains(c) || !c.is_ascii() && !c.is_whitespace()
        };
        let (length, kind) = match rest.chars().next() {
            None => (0, Kind::End),
            Some('"') => {
                let mut is_escaped = false;
                let end = rest[1..].find(|c| {
                    let was_escaped = std::mem::replace(&mut is_escaped, false);
                    is_escaped = c == '\\' && !was_escaped;
                    c == '"' && !was_escaped
                });
                let inner = &rest[1..=end.ok_or_else(unclosed)?];
                (inner.len() + 2, Kind::Quoted(unescaped(inner)))
            }
            Some('<') => {
                let mut depth = 0;
                let end = rest.find(|c| {
                    depth += i64::from(c == '<') - i64::from(c == '>');
                    depth == 0
                });
                let inner = &rest[1..end.ok_or_else(unclosed)?];
                (inner.len() + 2, Kind::Quoted(inner.into()))
            }
            _ if rest.starts_with("->") || rest.starts_with("--") => (2, Kind::Sign(&rest[..2])),
            Some(first) if first == '-' || is_in_word(first) => {
                let tail = rest[first.len_utf8()..].trim_start_matches(is_in_word);
                (rest.len() - tail.len(), Kind::Word(&rest[..rest.len() - tail.len()]))
            }
            Some(_) => (1, Kind::Sign(&rest[..1])),
        };
        (self.span, self.next) = (start..start + length, kind);
        Ok(())
    }

    fn skip_comments(&self) -> Result<&'a str, ReadError> {
        let mut rest = &self.text[self.span.end..];
        loop {
            rest = rest.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{1a}');
            if rest.starts_with("//") || rest.starts_with('#') {
                rest = rest.trim_start_matches(|c| c != '\n' && c != '\r');
            } else if let Some(comment) = rest.strip_prefix("/*") {
                let at = self.text.len() - rest.len();
                let unclosed = || fault(self.text, at..at + 2, "this comment is never closed");
                rest = comment.split_once("*/").ok_or_else(unclosed)?.1;
            } else {
                return Ok(rest);
            }
        }
    }
}

/// The language itself knows only an escaped quote and an escaped line break.
fn unescaped(text: &str) -> Cow<'_, str> {
    match text.contains('\\') {
        true => text.replace("\\\"", "\"").replace("\\\r\n", "").replace("\\\n", "").into(),
        false => text.into(),
    }
}
