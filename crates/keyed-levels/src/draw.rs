//! Pictures of a level: a [`Picture`] of a map, and DOT for a room graph.
//!
//! Both show a walk. With a [`Report`] they also show the fatal move of a softlock, and what is out
//! of reach from there or, for a level that cannot be solved, from the start.

use std::fmt::Write;

use foldhash::HashSet;
use puzzle_io::draw::{Area, Colour, Marker, Picture, Shape, Step};
use search_core::Soundness;

use crate::{
    Level, Place, Report, Walk,
    model::{Layout, Rule, Way},
    narrate::FeatureKind,
};

const OUT_OF_REACH: Area = Area { meaning: "out of reach", character: '░', colour: Colour::RED };
/// What shades the cells that can be reached, in the picture of an unsolvable level or maze.
pub const WITHIN_REACH: Area =
    Area { meaning: "within reach", character: '·', colour: Colour::GREEN };
const COSTLY: Area = Area { meaning: "costs more", character: '~', colour: Colour(4) };

/// What a picture marks on a level.
#[derive(Clone, Copy, Debug, Default)]
pub struct Marks<'a> {
    /// A solution. The walk of a softlock takes its place.
    pub solution: Option<&'a Walk>,
    /// What [`check`](crate::check()) found.
    pub report: Option<&'a Report>,
}

impl<'a> Marks<'a> {
    fn softlock(self) -> Option<&'a Walk> {
        self.report?.walk.as_ref()
    }

    fn walk(self) -> Option<&'a Walk> {
        self.softlock().or(self.solution)
    }
}

/// The picture of a map, or `None` for a room graph.
pub fn picture<'a>(level: &'a Level, marks: Marks<'a>) -> Option<Picture<'a>> {
    let ((rows, columns), walk) = (level.size()?, marks.walk());
    let is_open = |cell| !level.entry(cell).is_wall;
    let mut picture = Picture::new(rows, columns, move |cell| !is_open(cell));
    if level.entries.iter().any(|entry| !entry.is_wall && entry.cost > 1) {
        picture = picture.area(COSTLY, move |cell| is_open(cell) && level.entry(cell).cost > 1);
    }
    if let Some(report) = marks.report.filter(|report| report.reach.is_some()) {
        let is = move |cell, can_reach| is_open(cell) && report.can_reach(cell) == Some(can_reach);
        if report.soundness == Soundness::Unsolvable {
            picture = picture.area(WITHIN_REACH, move |cell| is(cell, true));
        } else if level.all_places().any(|cell| is(cell, false)) {
            picture = picture.area(OUT_OF_REACH, move |cell| is(cell, false));
        }
    }

    picture = picture.markers("start", [Marker::new(Shape::Start, level.start)], []);
    let looks = Vec::from_iter((0..level.entries.len()).map(|entry| Look::of(level, entry)));
    let fatal = marks.softlock().and_then(|walk| walk.places().last());
    for meaning in ["exit", "pickup", "door", "gate", "switch", "one way", "jump"] {
        let marker = |cell: Place| {
            let look = looks[level.places[cell as usize] as usize].as_ref();
            Some(look.filter(|look| look.meaning == meaning && fatal != Some(cell))?.at(cell))
        };
        if looks.iter().flatten().any(|look| look.meaning == meaning) {
            let used = walk.into_iter().flat_map(Walk::places).filter_map(marker);
            picture = picture.markers(meaning, used, level.all_places().filter_map(marker));
        }
    }
    let fatal = fatal.map(|cell| Marker::new(Shape::Sign, cell).labelled("!", Colour::RED));
    Some(picture.markers("fatal move", fatal, []).route(move || {
        let moves = walk.into_iter().flat_map(|walk| walk.places().zip(&walk.moves));
        moves.filter(|(_, step)| step.way == Way::Step).map(|(from, step)| Step::new(from, step.to))
    }))
}

/// How the cells of one entry are marked.
struct Look {
    meaning: &'static str,
    shape: Shape,
    label: Option<(String, Colour)>,
}

impl Look {
    fn of(level: &Level, entry: usize) -> Option<Self> {
        let entry = Some(&level.entries[entry]).filter(|entry| !entry.is_wall)?;
        let mut rules = entry.rules.iter().map(|&rule| &level.rules.list[rule]);
        let (meaning, shape, rule) = match FeatureKind::of(level, entry) {
            Some((kind @ (FeatureKind::Door | FeatureKind::Gate), rule)) => {
                (kind.name(), Shape::Door, rule)
            }
            Some((kind @ FeatureKind::Pickup, rule)) => (kind.name(), Shape::Key, rule),
            Some((kind @ FeatureKind::Exit, _)) => (kind.name(), Shape::Exit, None),
            Some((kind, rule)) => (kind.name(), Shape::Sign, rule),
            None if entry.is_one_way() && !entry.is_forced => {
                ("one way", Shape::Sign, rules.find(|r| r.one_way.is_some()))
            }
            None => ("jump", Shape::Sign, Some(rules.find(|rule| rule.leads_to.is_some())?)),
        };
        let label = |rule: &Rule| match rule.one_way.filter(|_| meaning == "one way") {
            Some(direction) => ["↑", "↓", "←", "→"][direction as usize].to_owned(),
            None => rule.symbol.chars().take(if rule.symbol.is_ascii() { 1 } else { 2 }).collect(),
        };
        Some(Self { meaning, shape, label: rule.map(|rule| (label(rule), colour(rule))) })
    }

    fn at(&self, cell: Place) -> Marker {
        let marker = Marker::new(self.shape, cell);
        match &self.label {
            Some((label, colour)) => marker.labelled(label, *colour),
            None => marker,
        }
    }
}

/// The colour of the first name that `rule` mentions, so that a door matches its key.
/// Red is kept for what is fatal.
fn colour(rule: &Rule) -> Colour {
    let items = rule.spends.iter().chain(&rule.gives).map(|&(name, _)| name);
    let mut name = items
        .chain([&rule.sets, &rule.clears, &rule.toggles].into_iter().flatten().copied())
        .next();
    if let Some((needs, _)) = &rule.needs {
        needs.comparisons(true, &mut |read, _, _| _ = name.get_or_insert(read));
    }
    Colour(name.map_or(5, |name| 1 + name as u32 % 5))
}

/// A room graph as DOT under this `caption`, or `None` for a map. It keeps the ids and the labels,
/// so it can be read again with the same rules.
pub fn dot(level: &Level, marks: Marks, caption: &str) -> Option<String> {
    let Layout::Graph(rooms) = &level.layout else { return None };
    let steps = Vec::from_iter(
        marks.walk().into_iter().flat_map(|walk| walk.places().zip(walk.moves.iter().copied())),
    );
    let fatal = marks.softlock().and(steps.last());
    let walked: HashSet<_> =
        steps.iter().map(|(from, step)| (*from, step.to, step.passage)).collect();
    let visited: HashSet<_> = marks.walk().into_iter().flat_map(Walk::places).collect();

    let mut dot = format!("digraph {{\n  label={}\n", quoted(&caption.replace('\\', "\\\\")));
    for (place, room) in (0..).zip(rooms) {
        let styles = [
            (place == level.start, ", shape=box"),
            (level.entry(place).is_exit, ", peripheries=2"),
            (visited.contains(&place), ", color=blue, penwidth=2"),
            (
                marks.report.and_then(|report| report.can_reach(place)) == Some(false),
                ", style=filled, fillcolor=mistyrose, tooltip=\"out of reach\"",
            ),
        ];
        let style = String::from_iter(styles.iter().filter(|style| style.0).map(|style| style.1));
        let (id, label) = (quoted(&room.id), quoted(&room.label));
        _ = writeln!(dot, "  {id} [label={label}, xlabel={id}{style}]");
    }
    for (from, room) in (0..).zip(rooms) {
        for passage in &room.passages {
            let style = match passage.step {
                _ if passage.is_wall => ", style=dotted",
                step if fatal == Some(&(from, step)) => {
                    ", color=red, penwidth=4, xlabel=\"fatal move\""
                }
                step if walked.contains(&(from, step.to, step.passage)) => {
                    ", color=blue, penwidth=2"
                }
                _ => "",
            };
            let [tail, head] = [from, passage.step.to].map(|end| quoted(&rooms[end as usize].id));
            _ = writeln!(dot, "  {tail} -> {head} [label={}{style}]", quoted(&passage.label));
        }
    }
    Some(dot + "}\n")
}

/// `text` as a string of DOT. Its backslashes keep their meaning, but cannot escape a quote.
fn quoted(text: &str) -> String {
    let (mut quoted, mut is_escaped) = (String::from('"'), false);
    for character in text.chars().map(|c| if c.is_control() { ' ' } else { c }) {
        if character == '"' {
            quoted += if is_escaped { "\\\\" } else { "\\" };
        }
        is_escaped = character == '\\' && !is_escaped;
        quoted.push(character);
    }
    quoted + if is_escaped { "\\\"" } else { "\"" }
}
