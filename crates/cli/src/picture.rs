//! What the commands that draw hand to a puzzle.

use puzzle_io::draw::{Picture, side_by_side};

use crate::answer::Answer;

/// One answer, to be drawn beside others.
pub(crate) struct View<'a> {
    pub(crate) title: String,
    pub(crate) caption: String,
    pub(crate) answer: &'a Answer,
    /// The states expanded in each row-major cell, up to the last that has any.
    pub(crate) heat: Option<Vec<u32>>,
}

/// The `picture` of each view's answer, side by side.
pub(crate) fn grids_as_svg<'a>(
    views: &'a [View],
    picture: impl Fn(&'a Answer) -> Picture<'a>,
) -> String {
    let pictures = views.iter().map(|view| {
        let picture = picture(view.answer).title(&view.title).caption(&view.caption);
        picture.heat(view.heat.as_deref().unwrap_or_default())
    });
    side_by_side("", &pictures.collect::<Vec<_>>())
}
