//! Conditions such as `boots and not flood`. They are parsed into a tree, and never run as code.

use super::Name;

/// The deepest that brackets and `not` may nest.
const MAX_NESTING: usize = 32;

/// A test of what the player has. A flag counts as 1 while it is set.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Condition {
    AtLeast(Name, i64),
    Not(Box<Self>),
    All(Vec<Self>),
    Any(Vec<Self>),
}

impl Condition {
    /// Parses `text`, and has `intern` number its names. `not` binds tightest, then `and`, then `or`.
    pub(crate) fn parse(text: &str, intern: &mut dyn FnMut(&str) -> Name) -> Result<Self, String> {
        let mut parser = Parser { rest: text, intern };
        let condition = parser.any(0)?;
        match parser.peek() {
            "" => Ok(condition),
            _ => Err(parser.expected("`and`, `or` or the end")),
        }
    }

    pub(crate) fn holds(&self, count: &impl Fn(Name) -> i64) -> bool {
        match self {
            Self::AtLeast(name, least) => count(*name) >= *least,
            Self::Not(inner) => !inner.holds(count),
            Self::All(parts) => parts.iter().all(|part| part.holds(count)),
            Self::Any(parts) => parts.iter().any(|part| part.holds(count)),
        }
    }

    /// Calls `visit` with the name and the threshold of each comparison, and with whether having
    /// more helps there. Pass `true` for `is_positive`.
    pub(crate) fn comparisons(&self, is_positive: bool, visit: &mut dyn FnMut(Name, i64, bool)) {
        match self {
            Self::AtLeast(name, least) => visit(*name, *least, is_positive),
            Self::Not(inner) => inner.comparisons(!is_positive, visit),
            Self::All(parts) | Self::Any(parts) => {
                parts.iter().for_each(|part| part.comparisons(is_positive, visit));
            }
        }
    }

    fn negated(self) -> Self {
        Self::Not(Box::new(self))
    }
}

struct Parser<'a> {
    rest: &'a str,
    intern: &'a mut dyn FnMut(&str) -> Name,
}

fn is_comparison(character: char) -> bool {
    "<>=!".contains(character)
}

fn is_in_word(character: char) -> bool {
    !character.is_whitespace() && !is_comparison(character) && !"()'\"&|,".contains(character)
}

impl<'a> Parser<'a> {
    /// The next token, which is empty at the end.
    fn peek(&mut self) -> &'a str {
        self.rest = self.rest.trim_start();
        let rest = self.rest;
        let run = |accepts: fn(char) -> bool| rest.find(|c| !accepts(c)).unwrap_or(rest.len());
        let length = match rest.chars().next() {
            None => 0,
            Some(quote @ ('\'' | '"')) => rest[1..].find(quote).map_or(1, |end| end + 2),
            Some(first) if is_comparison(first) => run(is_comparison),
            Some(first) => run(is_in_word).max(first.len_utf8()),
        };
        &rest[..length]
    }

    fn take(&mut self, token: &str) -> bool {
        let is_next = self.peek() == token;
        if is_next {
            self.rest = &self.rest[token.len()..];
        }
        is_next
    }

    fn expected(&mut self, what: &str) -> String {
        match self.peek() {
            "" => format!("the condition ends where {what} should come"),
            token => format!("the condition has `{token}` where {what} should come"),
        }
    }

    fn any(&mut self, depth: usize) -> Result<Condition, String> {
        self.joined("or", Condition::Any, |parser| {
            parser.joined("and", Condition::All, |parser| parser.operand(depth))
        })
    }

    fn joined(
        &mut self,
        word: &str,
        join: fn(Vec<Condition>) -> Condition,
        mut part: impl FnMut(&mut Self) -> Result<Condition, String>,
    ) -> Result<Condition, String> {
        let mut parts = vec![part(self)?];
        while self.take(word) {
            parts.push(part(self)?);
        }
        Ok(if parts.len() == 1 { parts.remove(0) } else { join(parts) })
    }

    fn operand(&mut self, depth: usize) -> Result<Condition, String> {
        if depth > MAX_NESTING {
            Err(format!("the condition nests more than {MAX_NESTING} deep"))
        } else if self.take("not") {
            Ok(self.operand(depth + 1)?.negated())
        } else if self.take("(") {
            let inner = self.any(depth + 1)?;
            if self.take(")") { Ok(inner) } else { Err(self.expected("`)`")) }
        } else {
            self.comparison()
        }
    }

    fn comparison(&mut self) -> Result<Condition, String> {
        let token = self.peek();
        let is_word =
            |token: &str| token.starts_with(is_in_word) && token != "and" && token != "or";
        let name = if token.len() > 2 && token.starts_with(['\'', '"']) {
            self.take(token);
            &token[1..token.len() - 1]
        } else if is_word(token) {
            // Words in a row are one name, as in `red key`.
            let (all, mut length) = (self.rest, 0);
            while is_word(self.peek()) {
                self.rest = self.rest.trim_start_matches(is_in_word);
                length = all.len() - self.rest.len();
            }
            &all[..length]
        } else {
            return Err(self.expected("a name"));
        };
        let name = (self.intern)(name);
        let at_least = |least| Condition::AtLeast(name, least);
        let Some(sign) = [">=", ">", "<=", "<", "==", "!="].into_iter().find(|s| self.take(s))
        else {
            return Ok(at_least(1));
        };
        let token = self.peek();
        let number = i64::from(token.parse::<u32>().map_err(|_| self.expected("a whole number"))?);
        self.take(token);
        let equal = || Condition::All(vec![at_least(number), at_least(number + 1).negated()]);
        Ok(match sign {
            ">=" => at_least(number),
            ">" => at_least(number + 1),
            "<" => at_least(number).negated(),
            "<=" => at_least(number + 1).negated(),
            "==" => equal(),
            _ => equal().negated(),
        })
    }
}
