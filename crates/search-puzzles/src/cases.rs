//! The cases of a file, as every reader gives them.

use crate::ReadError;

/// The cases that `read` finds one after the other, up to and including the first error.
/// A source with no case at all is the error `empty`.
pub(crate) fn cases<T, C>(
    empty: C,
    mut read: impl FnMut() -> Result<Option<T>, ReadError<C>>,
) -> impl Iterator<Item = Result<T, ReadError<C>>> {
    let (mut empty, mut ended) = (Some(empty), false);
    std::iter::from_fn(move || {
        if ended {
            return None;
        }
        let (case, empty) = (read().transpose(), empty.take());
        ended = !matches!(case, Some(Ok(_)));
        case.or_else(|| Some(Err(puzzle_io::Line { number: 1, text: b"" }.fault(empty?))))
    })
}
