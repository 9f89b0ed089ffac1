//! Pictures of one grid on an SVG page, with their legend.

use super::layers::{self, HEAT_LEVELS, Layers};
use super::{Picture, Recording, route};
use crate::draw::page::{Page, Panel};

/// The most markers whose order the legend lists.
const MOST_LISTED: usize = 128;

impl Picture<'_> {
    /// The picture as an SVG document.
    pub fn svg(&self) -> String {
        side_by_side("", std::slice::from_ref(self))
    }
}

/// Pictures of one grid as an SVG document, in a shape that fits a slide and under a `title` that
/// may be empty. The walls and the legend are those of the first, and all heat is on one scale.
pub fn side_by_side(title: &str, pictures: &[Picture]) -> String {
    let hottest = pictures.iter().filter_map(|it| it.recording).flat_map(Recording::heat).max();
    let is_alone = pictures.len() == 1 && hottest.is_none();
    let mut page = grids(title, pictures, is_alone, |_, layers| {
        let picture = layers.blocks.picture;
        let heat = picture.recording.zip(hottest).map(|(it, hottest)| layers.heat(it, hottest));
        // Colours would hide the heat, but several walkers need them.
        let is_coloured = is_alone || picture.route.steps().any(|step| step.walker > 0);
        [heat.unwrap_or_default(), route::lines(layers.blocks, layers.pitch, is_coloured)]
    });
    if let Some(hottest) = hottest {
        page.entry("", 0.0, "States expanded in a cell, on a log scale:");
        let swatch = |level| {
            let (x, opacity) = (16 * level - 4, layers::heat_opacity(level));
            format!("<path class=\"heat\" opacity=\"{opacity:.2}\" d=\"M{x} -7h16v14h-16z\"/>")
        };
        let swatches: String = (1..=HEAT_LEVELS).map(swatch).collect();
        let scale = format!("<text y=\"4.5\" class=\"soft\">1</text>{swatches}");
        page.entry(&scale, 16.0 * (HEAT_LEVELS + 1) as f64, &hottest.max(1).to_string());
    }
    if let [Picture { order: (heading, order), .. }] = pictures
        && is_alone
        && !order.is_empty()
    {
        page.next_line();
        page.entry("", 0.0, &format!("{heading}:"));
        for (turn, (marker, _)) in (1..=MOST_LISTED).zip(order) {
            page.entry(&layers::symbol(marker, [9.0, 0.0], 9.0, Some(turn)), 32.0, "");
        }
        if order.len() > MOST_LISTED {
            page.entry("", 0.0, &format!("and {} more", order.len() - MOST_LISTED));
        }
    }
    page.finish()
}

/// A page with a panel for each picture, and the start of the legend. `extras` gives, for a picture
/// and its index, what goes under the walls and what goes over them.
pub(super) fn grids(
    title: &str,
    pictures: &[Picture],
    is_alone: bool,
    mut extras: impl FnMut(usize, Layers) -> [String; 2],
) -> Page {
    let mut page = Page::new(title, "");
    let Some(first) = pictures.first() else { return page };
    let pixels = if pictures.len() > 1 { 480.0 } else { 980.0 };
    let common = Layers::new(first, pixels);
    let ([width, height], (coordinates, [left, top])) = (common.size(), common.coordinates());
    page.define(&format!("<g id=\"walls\">{}{coordinates}</g>", common.walls()));

    let mut areas = Vec::new();
    let panels = pictures.iter().enumerate().map(|(index, picture)| {
        let layers = Layers::new(picture, pixels);
        let mut shading = String::new();
        for (area, covered) in layers.blocks.areas() {
            shading += &layers.area(area, covered);
            areas.extend((!areas.contains(&area)).then_some(area));
        }
        let ([under, over], markers) = (extras(index, layers), layers.markers(is_alone));
        let svg = format!(
            "<g transform=\"translate({left} {top})\">\
             <rect class=\"floor\" width=\"{width}\" height=\"{height}\"/>{shading}{under}\n\
             <use href=\"#walls\"/>\n{over}{markers}</g>"
        );
        Panel { title: picture.title, caption: picture.caption, svg }
    });
    page.panels(&panels.collect::<Vec<_>>(), [left + width, top + height]);

    if let Some(note) = common.blocks.scale_note() {
        page.entry("", 0.0, &note);
        page.next_line();
    }
    for group in &first.groups {
        page.entry(&layers::symbol(&group.example, [9.0, 0.0], 9.0, None), 24.0, group.meaning);
    }
    for area in areas {
        let swatch = format!("<path {} d=\"M0 -9h18v18h-18z\"/>", layers::tint(area));
        page.entry(&swatch, 24.0, area.meaning);
    }
    page
}
