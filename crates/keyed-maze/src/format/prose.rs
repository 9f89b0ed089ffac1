//! Tells words from cells, by one line alone.

use puzzle_io::{trim, words};

use super::alphabet::Alphabet;
use super::legend::Symbol;

/// More letters than this in a row are cells.
const LONGEST_WORD: usize = 20;

/// Whether a trimmed line reads as a title, caption or comment. It may be a row all the same.
#[inline]
pub(super) fn is_prose(line: &[u8], alphabet: &Alphabet) -> bool {
    let has_three_letters = || line.windows(3).any(|run| run.iter().all(u8::is_ascii_alphabetic));
    !alphabet.is_plainly_row(line)
        && (has_comment_mark(line) || !line.is_ascii() || has_three_letters())
        && reads_as_text(line, alphabet)
}

fn reads_as_text(line: &[u8], alphabet: &Alphabet) -> bool {
    let is_sign = |byte: &u8| !byte.is_ascii_alphanumeric() && *byte != b' ';
    let is_terrain = |byte: &u8| is_sign(byte) && alphabet.byte(*byte).is_some();
    let has_start = line.iter().any(|b| is_sign(b) && alphabet.byte(*b) == Some(Symbol::Start));
    let is_framed = [line.first(), line.last()].into_iter().flatten().all(is_terrain);
    if has_comment_mark(line) && alphabet.byte(line[0]).is_none() {
        return true;
    } else if has_start && (words(line).nth(1).is_none() || is_framed && alphabet.spells(line)) {
        return false;
    }

    let text = String::from_utf8_lossy(line);
    let tokens = text
        .split([' ', '\t', ',', ';', '"'])
        .filter(|token| token.contains(char::is_alphanumeric) && alphabet.meaning(token).is_none());
    let (mut letters, mut signs, mut any_word) = (0, 0, false);
    for token in tokens {
        let mut runs = token.split(|c: char| !c.is_alphabetic());
        if runs.clone().any(|run| run.is_ascii() && run.len() > LONGEST_WORD) {
            return false;
        }
        any_word |= runs.any(|run| holds_word(run, alphabet));
        letters += token.chars().filter(|c| c.is_alphanumeric()).count();
        signs += token.bytes().filter(is_terrain).count();
    }
    any_word && letters > 2 * signs
}

/// Whether a run of letters has a part such as `Crypt`, `crypt` or `CRYPT`, or is in another script.
fn holds_word(run: &str, alphabet: &Alphabet) -> bool {
    if !run.is_ascii() {
        let is_foreign = |&c: &char| alphabet.meaning(c.encode_utf8(&mut [0; 4])).is_none();
        return run.chars().filter(|c| !c.is_ascii()).any(|c| is_foreign(&c))
            && run.chars().any(|c| !run.starts_with(c));
    }
    let mut parts =
        run.as_bytes().chunk_by(|a, b| a.is_ascii_uppercase() || b.is_ascii_lowercase());
    parts.any(|part| {
        let is_letter = |&&b: &&u8| !matches!(alphabet.byte(b), Some(Symbol::Wall | Symbol::Floor));
        let kinds = part.iter().filter(is_letter).fold(0u32, |set, b| set | 1 << (b & 31));
        let is_alphabet = part.windows(2).all(|pair| pair[0].abs_diff(pair[1]) <= 1);
        let has_vowel = part.iter().any(|b| b"aeiouy".contains(&b.to_ascii_lowercase()));
        let is_cased =
            part.iter().all(u8::is_ascii_uppercase) || part[1..].iter().all(u8::is_ascii_lowercase);
        kinds.count_ones() >= 3 && has_vowel && is_cased && !is_alphabet
    })
}

/// Whether a trimmed line begins as comments do. One that also ends in `#` is more like a row.
pub(super) fn has_comment_mark(line: &[u8]) -> bool {
    match line {
        [b'/', b'/' | b'*', ..] | [b'%' | b';', b' ', ..] | [b'-', b'-', b' ', ..] => {
            !line[1..].starts_with(b" ;") && !line[1..].starts_with(b" %")
        }
        [b'#', b' ', .., last] => *last != b'#',
        _ => false,
    }
}

/// A row without the remark after it, as in `#@.a#  // the start`.
#[inline]
pub(super) fn without_remark<'a>(line: &'a [u8], alphabet: &Alphabet) -> &'a [u8] {
    if line.last() == Some(&alphabet.common[0]) {
        return line;
    }
    let is_remark = |&at: &usize| {
        (line[at..].starts_with(b"//") || line[at..].starts_with(b"<-"))
            && alphabet.byte(line[at]).is_none()
            && line[..at].last().is_some_and(u8::is_ascii_whitespace)
            && !trim(&line[..at]).is_empty()
    };
    let remark = memchr::memchr2_iter(b'/', b'<', line).find(is_remark);
    remark.map_or(line, |at| line[..at].trim_ascii_end())
}
