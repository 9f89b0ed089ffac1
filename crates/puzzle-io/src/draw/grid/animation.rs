//! Searches in motion: an SVG that plays by SMIL, so that it needs no script and works as an image.
//!
//! Each frame of a recording is one shape, which lights up at its time and then stays as a faint
//! tint, so that cells that are expanded often grow dark. A viewer that cannot animate shows the end.

use std::fmt::Write;

use super::layers::Layers;
use super::recording::Recording;
use super::{Picture, route, svg};

/// In seconds: the longest and the shortest search, the walk, and the whole loop.
const SEARCH: f64 = 9.0;
const LEAST_SEARCH: f64 = 1.5;
const WALK: f64 = 5.0;
const LOOP: f64 = SEARCH + WALK + 3.0;
/// In seconds, how long a frame takes to fade.
const FADE: f64 = 0.6;
/// The most bytes of one search's frames. Showing each block only once takes less.
const MOST_BYTES: usize = 250_000;
/// The most points of a route. A longer one is drawn through every n-th.
const MOST_POINTS: usize = 16_000;

/// Pictures of one grid as an SVG in which their [recorded](Picture::expansions) searches run side
/// by side, and each route is then walked. It loops, and takes at most 1 MB for each picture.
pub fn animation(title: &str, pictures: &[Picture]) -> String {
    let recordings = pictures.iter().filter_map(|picture| picture.recording);
    let longest = recordings.map(|recording| recording.total).fold(1, u64::max) as f64;
    let mut page = svg::grids(title, pictures, false, |index, layers| {
        let recording = layers.blocks.picture.recording;
        // On one clock, a search that is a thousand times shorter would be over unseen.
        let seconds =
            |it: &Recording| (SEARCH * (it.total as f64 / longest).sqrt()).max(LEAST_SEARCH);
        let search = recording.map(|recording| search(layers, recording, seconds(recording)));
        [search.unwrap_or_default(), walk(layers, index, recording.map_or(0.0, seconds) + 0.3)]
    });
    page.entry("<path class=\"heat\" d=\"M0 -9h18v18h-18z\"/>", 24.0, "being expanded");
    page.entry("", 0.0, "Four times the expansions play twice as long.");
    page.finish()
}

/// The attributes of an animation that passes through each value at its time, and then holds.
fn timing(attribute: &str, keys: &[(f64, f64)]) -> String {
    let ends = [keys.first().map(|key| (0.0, key.1)), keys.last().map(|key| (LOOP, key.1))];
    let keys = || ends[0].iter().chain(keys).chain(&ends[1]);
    let list = |numbers: Vec<f64>| {
        let short = |number: &f64| ((number * 1e4).round() / 1e4).to_string();
        numbers.iter().map(short).collect::<Vec<_>>().join(";")
    };
    let times = list(keys().map(|key| key.0 / LOOP).collect());
    let values = list(keys().map(|key| key.1).collect());
    format!(
        "{attribute}=\"{values}\" keyTimes=\"{times}\" dur=\"{LOOP}s\" repeatCount=\"indefinite\""
    )
}

/// Animates an `attribute` of the element that it is put in.
fn animate(attribute: &str, keys: &[(f64, f64)]) -> String {
    format!("<animate attributeName=\"{attribute}\" {}/>", timing("values", keys))
}

fn search(layers: Layers, recording: &Recording, seconds: f64) -> String {
    let Recording { frames, total, frame_length, .. } = recording;
    let count = total.div_ceil(*frame_length);
    let lone: Vec<_> = layers.lone(|block| frames[block] != 0).collect();
    // Every frame shows the blocks that are new, and every n-th those that are expanded again.
    let drawn = |every: u64| {
        let repeats = (0..count).filter(|frame| frame % every == every - 1).map(|frame| 1 << frame);
        let repeats: u64 = repeats.sum();
        let shown: Vec<_> =
            frames.iter().map(|&set| set & (repeats | set.wrapping_neg())).collect();
        // The tints of the block that is lit most often add up to 0.6.
        let most = shown.iter().map(|set| set.count_ones()).fold(3, u32::max);
        let tint = (1.0 - 0.4_f64.powf(1.0 / f64::from(most))).max(0.07);
        let mut svg = String::new();
        for frame in 0..count {
            let is_lit: Vec<_> = shown.iter().map(|set| (set >> frame & 1) as usize).collect();
            let Some((_, path)) = layers.paths(&is_lit).next() else { continue };
            let lit = lone.iter().filter(|&&block| is_lit[block] == 1);
            let halos: String = lit.map(|&block| layers.halo(block)).collect();
            let at = seconds * frame as f64 / count as f64;
            let light = animate("fill-opacity", &[(at, 0.0), (at + 0.05, 0.9), (at + FADE, tint)]);
            _ = writeln!(
                svg,
                "<g class=\"heat\" fill-opacity=\"{tint:.2}\">{light}{halos}\
                 <path transform=\"scale({})\" d=\"{path}\"/></g>",
                layers.pitch
            );
        }
        svg
    };
    let mut tries = (0..7).map(|power| drawn(1 << power));
    tries.find(|svg| svg.len() <= MOST_BYTES).unwrap_or_else(|| drawn(u64::MAX))
}

/// One walker's line so far, in units of a block.
#[derive(Default)]
struct Trail {
    corners: Vec<[usize; 2]>,
    length: f64,
    /// Times, and the length by then.
    keys: Vec<(f64, f64)>,
    stroke: String,
}

impl Trail {
    fn extend(&mut self, to: [usize; 2]) {
        let offset = |a: [usize; 2], b: [usize; 2]| [0, 1].map(|i| b[i] as f64 - a[i] as f64);
        let [dy, dx] = offset(*self.corners.last().unwrap_or(&to), to);
        self.length += dx.hypot(dy);
        if let [.., a, b] = self.corners[..]
            && let [y, x] = offset(a, b)
            && x * dy == y * dx
            && x * dx + y * dy >= 0.0
        {
            self.corners.pop();
        }
        self.corners.push(to);
    }
}

/// Each walker as a dot that draws its line, from the time `start`. `panel` makes the ids unique.
fn walk(layers: Layers, panel: usize, start: f64) -> String {
    let Layers { blocks, pitch } = layers;
    let count = blocks.route().count();
    let has_team = blocks.route().any(|(step, ..)| step.walker > 0);
    let mut trails = Vec::<Trail>::new();
    for (done, (step, from, _)) in (1..).zip(blocks.route()) {
        trails.resize_with(trails.len().max(step.walker + 1), Trail::default);
        let trail = &mut trails[step.walker];
        let time = |done: usize| start + WALK * done as f64 / count as f64;
        if trail.corners.is_empty() {
            trail.extend(from);
            trail.keys.push((time(done - 1), 0.0));
            trail.stroke = route::stroke(step.colour.filter(|_| has_team));
        }
        if done % count.div_ceil(MOST_POINTS) == 0 || done == count {
            trail.extend(blocks.of(step.to));
        }
        // Walkers take turns, so their pace is not even.
        if has_team && done % count.div_ceil(200) == 0 || done == count {
            let begun = trails.iter_mut().filter(|trail| !trail.corners.is_empty());
            begun.for_each(|trail| trail.keys.push((time(done), trail.length)));
        }
    }

    let width = (0.25 * pitch).clamp(2.0, 4.0) / pitch;
    let mut svg = format!(
        "<g class=\"route\" transform=\"scale({pitch}) translate(.5 .5)\" stroke-width=\"{width:.2}\">"
    );
    for (walker, trail) in trails.iter().enumerate().filter(|(_, trail)| trail.length > 0.0) {
        let Trail { corners, length, keys, stroke } = trail;
        let points: String =
            corners.iter().map(|[row, column]| format!(" {column} {row}")).collect();
        let walked: Vec<_> = keys.iter().map(|&(time, so_far)| (time, so_far / length)).collect();
        let left: Vec<_> = walked.iter().map(|&(time, share)| (time, 1.0 - share)).collect();
        let id = format!("walk-{panel}-{walker}");
        _ = writeln!(
            svg,
            "<g {stroke}><path id=\"{id}\" pathLength=\"1\" stroke-dasharray=\"1 2\" d=\"M{points}\">{}</path>\
             <circle class=\"paper\" r=\"{:.2}\" opacity=\"0\">{}\
             <animateMotion calcMode=\"linear\" {}><mpath href=\"#{id}\"/></animateMotion></circle></g>",
            animate("stroke-dashoffset", &left),
            2.0 * width,
            animate("opacity", &[(start - 0.1, 0.0), (start, 1.0)]),
            timing("keyPoints", &walked),
        );
    }
    svg + "</g>\n"
}
