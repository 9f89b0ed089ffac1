//! The lines that stand above a maze, and what they tell of its format.

use puzzle_io::{parse, trim, words};

/// Tells from the head of an input whether it is a `grid` and not `edges`: whether its first line,
/// after any size line, is more than numbers, even mistyped ones. `None` if `head` ends before that shows.
pub fn looks_like_grid(head: &[u8]) -> Option<bool> {
    let mut lines = head.split_inclusive(|byte| matches!(byte, b'\n' | b'\r'));
    let mut next_line = || lines.find(|line| !trim(line).is_empty() && !is_caption(trim(line)));
    let mut line = next_line()?;
    if size_line(trim(line)).is_some() {
        line = next_line()?;
    }
    let complete = matches!(line.last(), Some(b'\n' | b'\r'));
    // A sign or a decimal point among numbers is a faulty number, which `edges` explains best.
    let is_numeric = |word: &[u8]| {
        word.iter().any(u8::is_ascii_digit) && word.iter().all(|b| b"0123456789+-.".contains(b))
    };
    let is_number = |word: &[u8]| word.iter().all(u8::is_ascii_digit);
    let numbers = |line| {
        let fields = words(line).flat_map(|word| word.split(|byte| b",;".contains(byte)));
        fields.take(3).filter(|field| is_numeric(field)).count()
    };
    match numbers(line) {
        3 => Some(false),
        _ if !complete => None,
        2 => Some(false),
        // No grid goes on with three numbers, so that is `edges` under a heading.
        _ => Some(!words(line).all(is_number) && next_line().is_none_or(|next| numbers(next) < 3)),
    }
}

/// Whether a line is one of those that come along when a maze is copied from Markdown or a judge.
pub(super) fn is_caption(line: &[u8]) -> bool {
    ["```", "Example ", "Output:", "Explanation:"]
        .iter()
        .any(|start| line.starts_with(start.as_bytes()))
}

/// The rows and columns of a line that holds two numbers and nothing else.
pub(super) fn size_line(line: &[u8]) -> Option<[u32; 2]> {
    line.first().filter(|first| first.is_ascii_digit())?;
    let mut numbers = words(line).map(parse);
    let size = [numbers.next()??, numbers.next()??];
    numbers.next().is_none().then_some(size)
}
