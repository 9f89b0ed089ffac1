//! The one SVG page: a heading, panels in rows, and a legend that flows under them.

use std::fmt::Write;

use unicode_width::UnicodeWidthStr;

/// The page has its own background, so that it reads on any site, and a dark one for dark themes.
/// Labels are monospaced, since a sans-serif `l` looks like an `I`.
const STYLE: &str = "text{font:13px system-ui,Helvetica,Arial,sans-serif;fill:#1f2328}\
.title{font-size:15px;font-weight:700}.soft{fill:#59636e}.tick{font-size:10px}\
.label{font-family:ui-monospace,Menlo,Consolas,'DejaVu Sans Mono',monospace;font-weight:700;\
text-anchor:middle}.white{fill:#fff}.ground{fill:#fff;stroke:#d0d7de}.floor{fill:#f3f4f6}\
.wall{fill:#57606a}.fence{fill:none;stroke:#32383f;stroke-linecap:square}.ink{fill:#1f2328}\
.paper{fill:#fff}.rim{stroke:#fff}.route{fill:none;stroke-linejoin:round;stroke-linecap:round}\
.plain{stroke:#0a7d73}.heat{fill:#f97316}.piece{fill:#bfdbfe}.moved{fill:#fdba74}\
@media(prefers-color-scheme:dark){text,.ink{fill:#e6edf3}.ground{fill:#0d1117;stroke:#30363d}\
.floor{fill:#161b22}.wall{fill:#484f58}.fence{stroke:#8b949e}.paper{fill:#0d1117}\
.rim{stroke:#0d1117}.soft{fill:#9198a1}.plain{stroke:#2dd4bf}.piece{fill:#1e3a5f}\
.moved{fill:#9a4a12}}";

const MARGIN: f64 = 18.0;
const LINE: f64 = 20.0;
/// Width over height of a slide.
const SLIDE: f64 = 16.0 / 9.0;

/// A drawing under its title and caption, either of which may be empty.
#[derive(Clone, Debug)]
pub struct Panel<'a> {
    /// Plain text, in bold.
    pub title: &'a str,
    /// Plain text, under the title.
    pub caption: &'a str,
    /// SVG elements, with the origin at their top left.
    pub svg: String,
}

/// An SVG document that grows downward. Lengths are in pixels.
#[derive(Clone, Debug)]
pub struct Page {
    name: String,
    body: String,
    /// The right edge of the widest thing so far, at which the legend wraps.
    right: f64,
    /// Where the next thing goes.
    x: f64,
    y: f64,
}

impl Page {
    /// A page under this heading, which may be empty.
    pub fn new(title: &str, caption: &str) -> Self {
        let (body, [width, height]) = heading(title, caption);
        let body = format!("<g transform=\"translate({MARGIN} {MARGIN})\">{body}</g>\n");
        let gap = if height > 0.0 { 8.0 } else { 0.0 };
        let (right, y) = (MARGIN + width.max(300.0), MARGIN + height + gap);
        Self { name: escaped(title), body, right, x: MARGIN, y }
    }

    /// Adds what draws nothing by itself, such as styles and definitions.
    pub(super) fn define(&mut self, svg: &str) {
        _ = writeln!(self.body, "<defs>{svg}</defs>");
    }

    /// Adds drawings of one `size`, in as many rows as bring the page closest to a slide's shape.
    pub fn panels(&mut self, panels: &[Panel], size: [f64; 2]) {
        let headings: Vec<_> = panels.iter().map(|it| heading(it.title, it.caption)).collect();
        let [text_width, text_height] =
            [0, 1].map(|axis| headings.iter().map(|(_, size)| size[axis]).fold(0.0, f64::max));
        let [width, height] = [size[0].max(text_width) + MARGIN, text_height + size[1] + MARGIN];
        let misfit = |across: &usize| {
            let down = panels.len().div_ceil(*across) as f64;
            // A slide shrinks the page by this factor.
            (*across as f64 * width).max(SLIDE * (down * height + 4.0 * LINE))
        };
        let across = (1..=panels.len()).min_by(|a, b| misfit(a).total_cmp(&misfit(b))).unwrap_or(1);
        for (index, (Panel { svg, .. }, (heading, _))) in panels.iter().zip(headings).enumerate() {
            let x = MARGIN + (index % across) as f64 * width;
            let y = self.y + (index / across) as f64 * height;
            _ = writeln!(
                self.body,
                "<g transform=\"translate({x:.0} {y:.0})\">{heading}\
                 <g transform=\"translate(0 {text_height})\">\n{svg}</g></g>"
            );
        }
        if let Some(first) = panels.first().filter(|_| self.name.is_empty()) {
            self.name = escaped(first.title);
        }
        self.right = self.right.max(across as f64 * width);
        self.y += panels.len().div_ceil(across) as f64 * height - 4.0;
    }

    /// Ends the legend's line, unless it is empty.
    pub fn next_line(&mut self) {
        if self.x > MARGIN {
            (self.x, self.y) = (MARGIN, self.y + LINE + 8.0);
        }
    }

    /// Adds to the legend an `icon` of this `width`, as SVG round (9, 0), and then plain `words`.
    pub fn entry(&mut self, icon: &str, width: f64, words: &str) {
        let text_width = if words.is_empty() { 0.0 } else { 6.9 * words.width() as f64 + 18.0 };
        if self.x + width + text_width > self.right + MARGIN {
            self.next_line();
        }
        let (x, y, words) = (self.x, self.y + LINE / 2.0, escaped(words));
        _ = writeln!(
            self.body,
            "<g transform=\"translate({x:.0} {y:.0})\">{icon}\
             <text x=\"{width}\" y=\"4.5\" class=\"soft\">{words}</text></g>"
        );
        self.x += width + text_width;
        self.right = self.right.max(self.x - MARGIN);
    }

    /// The whole document.
    pub fn finish(mut self) -> String {
        self.next_line();
        let Self { name, body, .. } = self;
        let [width, height] = [self.right + MARGIN, self.y + 6.0].map(f64::ceil);
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" role=\"img\">\n<title>{name}</title>\n\
             <style>{STYLE}</style>\n\
             <rect class=\"ground\" x=\".5\" y=\".5\" width=\"{}\" height=\"{}\" rx=\"8\"/>\n\
             {body}</svg>\n",
            width - 1.0,
            height - 1.0,
        )
    }
}

/// The lines that are not empty, and their size. No font is at hand, so widths are estimates.
fn heading(title: &str, caption: &str) -> (String, [f64; 2]) {
    let (mut svg, mut width, mut height) = (String::new(), 0.0_f64, 0.0);
    for (text, class, pitch) in [(title, "title", 9.2), (caption, "soft", 7.0)] {
        if !text.is_empty() {
            _ = write!(svg, "<text y=\"{}\" class=\"{class}\">", height + 12.0);
            svg += &(escaped(text) + "</text>");
            (width, height) = (width.max(pitch * text.width() as f64), height + LINE);
        }
    }
    (svg, [width, height])
}

/// `text` centred on a point, in letters of this size.
pub(super) fn label([x, y]: [f64; 2], size: f64, class: &str, text: &str) -> String {
    format!(
        "<text x=\"{x:.1}\" y=\"{:.1}\" style=\"font-size:{size:.1}px\" class=\"label {class}\">{}</text>",
        y + 0.35 * size,
        escaped(text)
    )
}

/// `text` as XML character data. What XML cannot hold becomes U+FFFD.
fn escaped(text: &str) -> String {
    let text =
        text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), "\u{fffd}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
