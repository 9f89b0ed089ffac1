//! The blanks round and between the words of a line.

use std::str::FromStr;

/// What editors, shells and web pages leave round the text besides ASCII white space: Ctrl-Z, the
/// byte-order mark, and the no-break, zero-width and ideographic spaces.
const STRAYS: [&str; 5] = ["\u{1a}", "\u{feff}", "\u{a0}", "\u{200b}", "\u{3000}"];

/// The length in bytes of the blank character that `text` starts with, if it does.
#[inline]
pub fn leading_blank(text: &[u8]) -> Option<usize> {
    match text.first()? {
        b' ' | b'\t'..=b'\r' => Some(1),
        b'!'..=b'~' => None,
        _ => STRAYS.iter().find(|stray| text.starts_with(stray.as_bytes())).map(|s| s.len()),
    }
}

#[inline]
fn trailing_blank(text: &[u8]) -> Option<usize> {
    match text.last()? {
        b' ' | b'\t'..=b'\r' => Some(1),
        b'!'..=b'~' => None,
        _ => STRAYS.iter().find(|stray| text.ends_with(stray.as_bytes())).map(|s| s.len()),
    }
}

/// `text` without the blanks round it, sparing those that `keep` accepts.
#[inline]
pub fn trim_except(mut text: &[u8], keep: impl Fn(&[u8]) -> bool) -> &[u8] {
    while let Some(length) = leading_blank(text).filter(|&n| !keep(&text[..n])) {
        text = &text[length..];
    }
    while let Some(length) = trailing_blank(text).filter(|&n| !keep(&text[text.len() - n..])) {
        text = &text[..text.len() - length];
    }
    text
}

/// `text` without the blanks round it.
#[inline]
pub fn trim(text: &[u8]) -> &[u8] {
    trim_except(text, |_| false)
}

/// The slices of `text` between its blanks.
pub fn words(mut text: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    std::iter::from_fn(move || {
        text = trim(text);
        let length = (0..text.len()).take_while(|&i| leading_blank(&text[i..]).is_none()).count();
        text.split_off(..length).filter(|word| !word.is_empty())
    })
}

/// The value, such as a number, that `word` spells.
pub fn parse<T: FromStr>(word: &[u8]) -> Option<T> {
    str::from_utf8(word).ok()?.parse().ok()
}
