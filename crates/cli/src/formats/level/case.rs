//! What the commands can ask of a level.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use keyed_levels::draw::{self, Marks};
use keyed_levels::{Event, Level, Location, Report, Walk};
use puzzle_io::draw::{Picture, Screen, printable};
use search_core::solver::{Method, Plan};
use search_core::{Limits, Reason, Soundness};
use serde_json::json;

use crate::{Account, Answer, Case, Census, Failure, Finding, Moves, Route, Steps};

/// The states that `show` and `explain` spend on looking for a softlock, unless a limit is given.
const PATIENCE: u64 = 1_000_000;

pub(super) struct LevelCase {
    level: Arc<Level>,
    rules: Option<PathBuf>,
}

/// A solution, or what a check found.
struct LevelRoute {
    level: Arc<Level>,
    solution: Option<Walk>,
    report: Option<Report>,
}

impl Route for LevelRoute {
    fn steps(&self) -> Steps<'_> {
        let softlock = self.report.as_ref().and_then(|report| report.walk.as_ref());
        let walk = softlock.or(self.solution.as_ref());
        let places = walk.into_iter().flat_map(Walk::places);
        match self.level.size() {
            Some((_, columns)) => {
                let cells = places.map(move |cell| [cell / columns + 1, cell % columns + 1]);
                Steps::Paths(vec![Box::new(cells)])
            }
            None => Steps::Nodes(Vec::from_iter(places.filter_map(|place| {
                if let Location::Room(id) = self.level.location(place) { Some(id) } else { None }
            }))),
        }
    }
}

fn marks(route: Option<&dyn Route>) -> Marks<'_> {
    let route = route.and_then(<dyn Route>::get::<LevelRoute>);
    let solution = route.and_then(|route| route.solution.as_ref());
    Marks { solution, report: route.and_then(|route| route.report.as_ref()) }
}

impl LevelCase {
    pub(super) fn new(level: Level, rules: Option<PathBuf>) -> Self {
        Self { level: Arc::new(level), rules }
    }

    fn route(&self, solution: Option<Walk>, report: Option<Report>) -> LevelRoute {
        LevelRoute { level: Arc::clone(&self.level), solution, report }
    }

    fn finding(&self, limits: &Limits) -> Finding {
        let report = keyed_levels::check(&self.level, limits);
        let mut finding = Finding::new(report.soundness);
        (finding.reason, finding.stats) = (report.reason.clone(), report.stats);
        let events = report.walk.iter().flat_map(|walk| walk.events(&self.level));
        finding.events = events.map(|event| self.phrase(&event)).collect();
        finding.unreachable = report.unreachable.clone();
        finding.route = Some(Box::new(self.route(None, Some(report))));
        finding
    }

    fn patient_finding(&self, mut limits: Limits) -> Finding {
        limits.expansions.get_or_insert(PATIENCE);
        self.finding(&limits)
    }

    fn phrase(&self, event: &Event) -> String {
        format!("{}: {}", self.level.location(event.place), event.text)
    }
}

impl Case for LevelCase {
    fn solve(&self, plan: Plan) -> Result<Answer, Failure> {
        let answer = keyed_levels::solve(&self.level, plan)?;
        Ok(crate::erase(answer.map_route(|walk| self.route(Some(walk), None))))
    }

    fn offers(&self, method: Method) -> bool {
        keyed_levels::methods(&self.level).choose(Some(method.strategy), method.heuristic).is_ok()
    }

    fn name(&self) -> Option<String> {
        self.level.name().map(str::to_owned)
    }

    fn goal(&self) -> String {
        self.level.goal()
    }

    fn check(&self, limits: Limits) -> Result<Finding, Failure> {
        Ok(self.finding(&limits))
    }

    fn flaw(&self, _: &Answer, limits: Limits) -> Option<Finding> {
        let finding = self.patient_finding(limits);
        matches!(finding.soundness, Soundness::Softlock | Soundness::Unsolvable).then_some(finding)
    }

    fn explore(&self, census: Census) -> Option<Result<(), Reason>> {
        let count = |start| census.count(keyed_levels::Steps(&self.level), start, Moves::OneWay);
        Some(self.level.start().map_or(Ok(()), count))
    }

    fn is_companion(&self, file: &Path) -> bool {
        let is_rules = |rules| same_file::is_same_file(rules, file).unwrap_or(false);
        let kind = file.extension().unwrap_or_default();
        self.rules.as_ref().is_some_and(is_rules)
            || ["tsx", "tsj", "tx", "tj", "ldtkl"].iter().any(|own| kind.eq_ignore_ascii_case(own))
    }

    fn picture<'a>(&'a self, route: Option<&'a dyn Route>) -> Option<Picture<'a>> {
        draw::picture(&self.level, marks(route))
    }

    fn dot(&self, route: Option<&dyn Route>, caption: &str) -> Option<String> {
        draw::dot(&self.level, marks(route), caption)
    }

    fn explain(&self, plan: Plan, _: Screen, wants_dot: bool) -> Result<Account, Failure> {
        let finding = self.patient_finding(plan.limits.clone());
        let answer = self.solve(plan)?;
        let solution = marks(answer.route.as_deref()).solution;
        let events = solution.map(|walk| walk.events(&self.level)).unwrap_or_default();
        let dot = wants_dot.then(|| {
            let marks = Marks { solution, ..marks(finding.route.as_deref()) };
            draw::dot(&self.level, marks, &finding.headline())
        });

        let mut text = String::new();
        let mut line = |line: String| _ = writeln!(text, "{}", printable(&line));
        line(format!("Goal: {}.", self.goal()));
        line(format!("Answer: {}.", answer.verdict));
        events.iter().for_each(|event| line(format!("{:>7}  {}", event.cost, self.phrase(event))));
        line(format!("Check: {}.", finding.headline()));
        finding.events.iter().for_each(|event| line(format!("  on the way: {event}")));
        let never = finding.unreachable.iter().flatten();
        never.for_each(|thing| line(format!("  never reached: {thing}")));

        let event = |event: &Event| {
            let at = match self.level.location(event.place) {
                Location::Cell(row, column) => json!([row, column]),
                Location::Room(id) => json!(id),
            };
            json!({ "moves": event.moves, "cost": event.cost, "at": at, "text": event.text })
        };
        let mut account = Account::new(text, answer)
            .with("events", events.iter().map(event).collect())
            .with("verdict", finding.soundness.name().into())
            .with("reason", finding.reason.into())
            .with("unreachable", finding.unreachable.into());
        account.gave_up |= matches!(finding.soundness, Soundness::GaveUp(_));
        account.dot = dot.flatten();
        Ok(account)
    }
}
