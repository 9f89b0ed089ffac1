//! The things in a level and the events of a walk, in a designer's words.

use crate::{
    Level, Move, Place, State, Walk,
    check::Reach,
    model::{Amounts, Effect, Entry, Facts, Rule, Way},
};

/// The most things that one sentence names.
const MOST_NAMED: usize = 3;

/// What kind of thing a [`Feature`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum FeatureKind {
    Exit,
    /// It `spends`.
    Door,
    /// It `gives`.
    Pickup,
    /// It changes a flag.
    Switch,
    /// It `needs`.
    Gate,
    /// A graph's node that is none of these.
    Room,
}

impl FeatureKind {
    /// Its name in lower case.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Exit => "exit",
            Self::Door => "door",
            Self::Pickup => "pickup",
            Self::Switch => "switch",
            Self::Gate => "gate",
            Self::Room => "room",
        }
    }

    /// The kind of thing that `entry` is, and the rule that makes it so.
    pub(crate) fn of<'a>(level: &'a Level, entry: &Entry) -> Option<(Self, Option<&'a Rule>)> {
        let first = |kind, test: fn(&Rule) -> bool| {
            let mut rules = entry.rules.iter().map(|&rule| &level.rules.list[rule]);
            rules.find(|rule| test(rule)).map(|rule| (kind, Some(rule)))
        };
        (entry.is_exit.then_some((Self::Exit, None)))
            .or_else(|| first(Self::Door, |rule| !rule.spends.is_empty()))
            .or_else(|| first(Self::Pickup, |rule| !rule.gives.is_empty()))
            .or_else(|| first(Self::Switch, Rule::changes_flags))
            .or_else(|| first(Self::Gate, |rule| rule.needs.is_some()))
            .filter(|_| !entry.is_wall)
    }
}

/// A thing in a level.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Feature {
    pub(crate) kind: FeatureKind,
    /// Its first cell or its room. For a passage, the room that it leads to.
    pub(crate) place: Place,
    /// For a passage, the room that it leads from.
    pub(crate) from: Option<Place>,
    /// As in `the key at (3,2)`.
    pub(crate) text: String,
}

impl Feature {
    fn new(level: &Level, entry: &Entry, place: Place, from: Option<Place>) -> Option<Self> {
        let location = level.location(place);
        let Some((kind, rule)) = FeatureKind::of(level, entry) else {
            let text = location.to_string();
            return (!entry.is_wall).then_some(Self { kind: FeatureKind::Room, place, from, text });
        };
        let at = match from {
            Some(from) => format!("from {} to {location}", level.location(from)),
            None if level.size().is_some() => format!("at {location}"),
            None => format!("in {location}"),
        };
        let text = match (kind, rule) {
            (FeatureKind::Pickup, Some(rule)) => format!("the {} {at}", items(level, &rule.gives)),
            (FeatureKind::Gate, Some(Rule { needs: Some((_, needs)), .. })) => {
                format!("the gate {at} (needs {needs})")
            }
            _ => format!("the {} {at}", kind.name()),
        };
        Some(Self { kind, place, from, text })
    }
}

/// The things that are out of `reach`. Cells that touch and have the same rules are one thing.
pub(crate) fn beyond(level: &Level, reach: &Reach) -> Vec<Feature> {
    let is_thing = |entry| level.size().is_none() || FeatureKind::of(level, entry).is_some();
    let is_thing = Vec::from_iter(level.entries.iter().map(is_thing));
    let (mut features, mut is_listed) = (Vec::new(), reach.places.clone());
    for (place, &entry) in (0..).zip(&level.places) {
        if is_thing[entry as usize] && !is_listed[place as usize] {
            level.layout.flood(place, |cell| {
                level.places[cell as usize] == entry
                    && !std::mem::replace(&mut is_listed[cell as usize], true)
            });
            features.extend(Feature::new(level, level.entry(place), place, None));
        }
    }
    // A passage that can be taken one way is of some use.
    let barred: foldhash::HashSet<_> =
        reach.barred.iter().map(|(from, step)| (*from, step.to)).collect();
    for &(from, Move { to, passage, .. }) in &reach.barred {
        let mut has_twin = false;
        level.moves(to, |back| has_twin |= (back.to, back.passage) == (from, passage));
        if !has_twin || !reach.places[to as usize] || from < to && barred.contains(&(to, from)) {
            features.extend(Feature::new(level, &level.entries[passage as usize], to, Some(from)));
        }
    }
    features
}

/// Something that happens on a walk.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Event {
    /// The number of moves up to and with this one.
    pub moves: usize,
    /// Their cost.
    pub cost: u64,
    /// Where the player then is.
    pub place: Place,
    /// What they do, as in `open the door with key`.
    pub text: String,
}

impl Walk {
    /// What the player takes, opens, switches and passes, in order.
    pub fn events(&self, level: &Level) -> Vec<Event> {
        let (mut events, mut cost) = (Vec::new(), 0);
        let mut before = level.outset();
        let mut collected = foldhash::HashSet::default();
        let moves = std::iter::once(None).chain(self.moves.iter().copied().map(Some));
        for (moves, (step, after)) in moves.zip(self.states(level)).enumerate() {
            cost += step.map_or(0, |step| u64::from(step.cost));
            let mut deeds = Vec::new();
            deeds.extend(step.and_then(|step| travel(level, &before, step)));
            let passage = step.map(|step| (step.passage, before.place));
            let room = (level.places[after.place as usize], after.place);
            for (entry, key) in passage.into_iter().chain([room]) {
                let is_first = || collected.insert((entry, key));
                deeds.extend(acts(
                    level,
                    &level.entries[entry as usize],
                    &before,
                    &after,
                    is_first,
                ));
            }
            if level.is_goal(&after) {
                deeds.push(
                    if level.has_exit { "reach the exit" } else { "meet the goal" }.to_owned(),
                );
            }
            if !deeds.is_empty() {
                events.push(Event { moves, cost, place: after.place, text: deeds.join(", ") });
            }
            before = after;
        }
        events
    }
}

/// What is special in how `step` is made.
fn travel(level: &Level, before: &State, step: Move) -> Option<String> {
    match step.way {
        Way::Restart => Some("restart".to_owned()),
        Way::Jump => Some(format!("jump from {}", level.location(before.place))),
        Way::Step => {
            let enters = level.entry(step.to).is_one_way()
                && !level.entry(step.to).is_forced
                && !level.entry(before.place).is_one_way();
            enters.then(|| "go one way".to_owned())
        }
    }
}

/// What entering `entry` does. `is_first` tells whether the walk is here for the first time.
fn acts(
    level: &Level,
    entry: &Entry,
    before: &State,
    after: &State,
    is_first: impl FnOnce() -> bool,
) -> Vec<String> {
    let rules = || entry.rules.iter().map(|&rule| &level.rules.list[rule]);
    let (mut deeds, is_first) = (Vec::new(), rules().any(Rule::has_effects) && is_first());
    let mut gives = false;
    for &effect in &entry.effects {
        match effect {
            Effect::Needs(rule) if is_first && !rules().any(Rule::acts_once) => {
                let is_inside = level.entry(before.place).effects.contains(&effect);
                let needs = level.rules.list[rule].needs.iter().filter(|_| !is_inside);
                deeds.extend(needs.map(|(_, needs)| format!("pass the gate that needs {needs}")));
            }
            Effect::Spends(door) if !level.ledger.is_open(door, &before.facts) => {
                let price = items(level, &level.ledger.meanings[door].amounts);
                deeds.push(format!("open the door with the {price}"));
            }
            Effect::Gives(fact) | Effect::Sets(fact) => gives |= !before.facts.has(fact),
            _ => {}
        }
    }
    if gives {
        let pickups = rules().filter(|rule| !rule.gives.is_empty());
        deeds.extend(pickups.map(|rule| format!("take the {}", items(level, &rule.gives))));
    }
    for &flag in rules().flat_map(|rule| rule.sets.iter().chain(&rule.clears).chain(&rule.toggles))
    {
        let [was, is] = [before, after].map(|state| level.ledger.count(flag, &state.facts));
        let verb = if is > was { "set" } else { "clear" };
        deeds.extend((was != is).then(|| format!("{verb} {}", level.rules.names[flag].text)));
    }
    deeds.dedup();
    deeds
}

/// As in `(3,2) with 2 key`.
pub(crate) fn situation(level: &Level, place: Place, facts: &Facts) -> String {
    let counts = (0..level.rules.names.len()).map(|name| (name, level.ledger.count(name, facts)));
    match Vec::from_iter(counts.filter(|&(_, count)| count > 0)) {
        held if held.is_empty() => level.location(place).to_string(),
        held => format!("{} with {}", level.location(place), items(level, &held)),
    }
}

/// As in `key` or `3 gold and gem`.
fn items(level: &Level, amounts: &Amounts) -> String {
    let item = |&(name, amount): &(usize, i64)| match amount.abs() {
        1 => level.rules.names[name].text.clone(),
        amount => format!("{amount} {}", level.rules.names[name].text),
    };
    listed(&Vec::from_iter(amounts.iter().map(item)))
}

/// As in `a, b and c`, or `a, b, c and 5 more`.
pub(crate) fn listed(things: &[String]) -> String {
    match things {
        [] => String::new(),
        [one] => one.clone(),
        [most @ .., last] if most.len() <= MOST_NAMED => format!("{} and {last}", most.join(", ")),
        _ => format!("{} and {} more", things[..MOST_NAMED].join(", "), things.len() - MOST_NAMED),
    }
}
