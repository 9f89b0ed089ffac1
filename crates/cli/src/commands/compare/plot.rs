//! How time and expansions grow over the cases.

use std::collections::BTreeMap;
use std::error::Error;
use std::ops::Range;
use std::time::Duration;

use plotters::coord::ranged1d::{DefaultFormatting, KeyPointHint};
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use puzzle_io::draw::{Colour, Page, Panel};
use search_core::solver::units::{rounded, time};
use search_core::solver::{Comparison, Method};

use crate::puzzle::Size;

/// In pixels, for each of the two charts.
const CHART: (u32, u32) = (520, 400);
/// The most dots of one strategy. Its line has all its cases.
const MOST_DOTS: usize = 300;
/// The most points of a line.
const BINS: f64 = 12.0;
/// What the cases can be plotted against: the first that varies. Keys go on a linear axis, since
/// each can double the states.
const AXES: [(&str, Scale); 4] = [
    ("Size in cells", Scale::Log),
    ("Kinds of key", Scale::Linear),
    ("Cost of the solution", Scale::Linear),
    ("Case", Scale::Linear),
];

#[derive(Clone, Copy, PartialEq)]
enum Scale {
    Linear,
    Log,
}

/// One strategy on one case.
struct Run {
    /// The case's value on each of the [`AXES`].
    place: [Option<f64>; 4],
    /// Its seconds, and its expansions.
    work: [f64; 2],
    gave_up: bool,
}

#[derive(Default)]
pub(super) struct Plot {
    series: Vec<(Method, Vec<Run>)>,
    cases: u32,
}

impl Plot {
    pub(super) fn add(&mut self, size: Size, comparison: &Comparison) {
        self.cases += 1;
        let costs = comparison.rows.iter().filter_map(|row| row.answer.cost().map(f64::from));
        let cells = size.count.map(|count| count.max(1) as f64);
        let place =
            [cells, size.keys.map(f64::from), costs.reduce(f64::min), Some(self.cases.into())];
        for row in &comparison.rows {
            let work =
                [row.median().as_secs_f64().max(1e-9), row.answer.stats.expanded.max(1) as f64];
            let run = Run { place, work, gave_up: row.answer.gave_up().is_some() };
            match self.series.iter_mut().find(|(method, _)| *method == row.method) {
                Some((_, runs)) => runs.push(run),
                None => self.series.push((row.method, vec![run])),
            }
        }
    }

    fn runs(&self) -> impl Iterator<Item = &Run> {
        self.series.iter().flat_map(|(_, runs)| runs)
    }

    /// The least and the greatest `value`.
    fn extent(&self, value: impl Fn(&Run) -> Option<f64>) -> [f64; 2] {
        let widen = |[least, most]: [f64; 2], value| [least.min(value), most.max(value)];
        self.runs().filter_map(value).fold([f64::INFINITY, 0.0], widen)
    }

    /// The two charts as an SVG page. There must be a case.
    pub(super) fn svg(&self, title: &str) -> String {
        let varies = |&axis: &usize| matches!(self.extent(|run| run.place[axis]), [a, b] if a < b);
        let axis = (0..AXES.len()).find(varies).unwrap_or(AXES.len() - 1);
        let panels = [("Time", 0), ("States expanded", 1)].map(|(title, measure)| {
            let svg = self.chart(axis, measure).expect("drawing to a string cannot fail");
            Panel { title, caption: "", svg }
        });
        let mut page = Page::new(title, "");
        page.panels(&panels, [CHART.0.into(), CHART.1.into()]);
        for (index, (method, _)) in (0..).zip(&self.series) {
            let line =
                format!("<path stroke=\"{}\" stroke-width=\"3\" d=\"M0 0h18\"/>", Colour(index));
            page.entry(&line, 24.0, &method.to_string());
        }
        page.next_line();
        page.entry(
            "",
            0.0,
            "A dot is a case, and a line joins the geometric means of similar cases.",
        );
        if self.runs().any(|run| run.gave_up) {
            page.entry("", 0.0, "A cross gave up, so it and its line are lower bounds.");
        }
        page.finish()
    }

    /// `work[measure]` against `place[axis]`.
    fn chart(&self, axis: usize, measure: usize) -> Result<String, Box<dyn Error>> {
        // Both axes are linear to plotters, and hold logarithms where the scale is logarithmic.
        let (name, scale) = AXES[axis];
        let x =
            |run: &Run| run.place[axis].map(|x| if scale == Scale::Log { x.log10() } else { x });
        let [left, right] = self.extent(x);
        let [low, high] = self.extent(|run| Some(run.work[measure])).map(f64::log10);
        let (low, high) = ((low + 1e-9).floor() - 0.1, (high + 0.05).ceil());
        let margin = if left < right { 0.04 * (right - left) } else { 1.0 };
        let across = Axis { range: left - margin..right + margin, ticks: scale.ticks(left, right) };
        let powers = (low.ceil() as i32..=high as i32).map(f64::from);
        let up = Axis { range: low..high, ticks: powers.collect() };

        let mut svg = String::new();
        let area = SVGBackend::with_string(&mut svg, CHART).into_drawing_area();
        let mut builder = ChartBuilder::on(&area);
        builder.margin_top(10).margin_right(16).x_label_area_size(46).y_label_area_size(62);
        let mut chart = builder.build_cartesian_2d(across, up)?;
        let grey = RGBColor(140, 149, 159);
        let y_label = |&y: &f64| match measure {
            0 => time(Duration::from_secs_f64(10_f64.powf(y) * 1.000_001)),
            _ => rounded(10_f64.powf(y).round()),
        };
        let x_label =
            |&x: &f64| rounded(if scale == Scale::Log { 10_f64.powf(x).round() } else { x });
        (chart.configure_mesh().x_desc(name))
            .x_label_formatter(&|x| x_label(x).replace(".0", ""))
            .y_label_formatter(&|y| y_label(y).replace(".0", ""))
            .axis_style(grey)
            .bold_line_style(grey.mix(0.25))
            .light_line_style(TRANSPARENT)
            .draw()?;

        for (index, (_, runs)) in (0..).zip(&self.series) {
            let [red, green, blue] = Colour(index).rgb();
            let colour = RGBColor(red, green, blue);
            let points = runs
                .iter()
                .filter_map(|run| Some((x(run)?, run.work[measure].log10(), run.gave_up)));
            let dots = points.clone().step_by(runs.len().div_ceil(MOST_DOTS));
            let (failed, solved): (Vec<_>, Vec<_>) = dots.partition(|&(.., gave_up)| gave_up);
            let faint = colour.mix(0.45).filled();
            chart.draw_series(solved.iter().map(|&(x, y, _)| Circle::new((x, y), 3, faint)))?;
            chart.draw_series(failed.iter().map(|&(x, y, _)| Cross::new((x, y), 4, colour)))?;
            let mut bins = BTreeMap::<u32, [f64; 3]>::new();
            for (x, y, _) in points {
                let sums =
                    bins.entry(((x - left) / (right - left) * BINS).round() as u32).or_default();
                *sums = [sums[0] + x, sums[1] + y, sums[2] + 1.0];
            }
            let means = bins.values().map(|[x, y, count]| (x / count, y / count));
            chart.draw_series([PathElement::new(
                means.collect::<Vec<_>>(),
                colour.stroke_width(2),
            )])?;
        }
        area.present()?;
        drop((chart, area));
        Ok(svg)
    }
}

/// An axis with its own ticks, which plotters' `with_key_points` cannot label for `f64`.
struct Axis {
    range: Range<f64>,
    ticks: Vec<f64>,
}

impl Ranged for Axis {
    type FormatOption = DefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, pixels: (i32, i32)) -> i32 {
        RangedCoordf64::from(self.range()).map(value, pixels)
    }

    fn key_points<Hint: KeyPointHint>(&self, _: Hint) -> Vec<f64> {
        self.ticks.clone()
    }

    fn range(&self) -> Range<f64> {
        self.range.clone()
    }
}

impl Scale {
    /// Up to about ten round values between two places on an axis.
    fn ticks(self, left: f64, right: f64) -> Vec<f64> {
        let round =
            || (0..20).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10_f64.powi(power)));
        if self == Self::Linear {
            let step = round().find(|step| 10.0 * step >= right - left).unwrap_or(right);
            let steps = (left / step).ceil() as u64..=(right / step) as u64;
            return steps.map(|count| count as f64 * step).collect();
        }
        let ticks = round().map(f64::log10).step_by(if right - left > 3.0 { 3 } else { 1 });
        let ticks: Vec<_> = ticks.filter(|tick| (left..=right).contains(tick)).collect();
        if ticks.len() < 2 { vec![left, right] } else { ticks }
    }
}
