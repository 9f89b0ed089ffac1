//! Why a level is lost, in a designer's words.
//!
//! Each claim comes from a search: what is out of reach from one, and "needs one more" from asking
//! whether the same state could be won with more of an item.

use super::{Checker, Reach, areas::Areas, reach::can_reach};
use crate::{
    Level, Move, Place, State, Walk,
    model::{Effect, Name, Way},
    narrate::{self, Feature, FeatureKind, listed},
};

/// The largest shortfall that is worked out exactly, and the most items that are tried.
const MOST_MISSING: i64 = 8;
const MOST_ITEMS: usize = 4;
/// More of an item than any level asks for.
const PLENTY: i64 = 1 << 50;

impl Checker<'_> {
    /// Why the last move of `walk` is fatal, and what it leaves in reach.
    pub(super) fn explain_softlock(&mut self, walk: &Walk) -> (String, Option<Reach>) {
        let level = self.level;
        let states = Vec::from_iter(walk.states(level).skip(walk.moves.len() - 1));
        let (before, after, step) = (&states[0], &states[1], walk.moves[walk.moves.len() - 1]);
        let (had, has) = (self.reach(before), self.reach(after));
        let mut lost = Vec::new();
        if let Some((had, has)) = had.as_ref().zip(has.as_ref()) {
            let never: foldhash::HashSet<_> = narrate::beyond(level, had).into_iter().collect();
            lost = narrate::beyond(level, has);
            lost.retain(|feature| !never.contains(feature));
        }

        let change =
            |name| level.ledger.count(name, &after.facts) - level.ledger.count(name, &before.facts);
        let names = 0..level.rules.names.len();
        let spent = Vec::from_iter(
            names.clone().filter(|&name| !level.rules.names[name].is_flag && change(name) < 0),
        );
        let mut deeds = Vec::new();
        for name in names {
            let (named, left) = (&level.rules.names[name], level.ledger.count(name, &after.facts));
            let text = &named.text;
            deeds.extend(match (named.is_flag, change(name)) {
                (false, -1) if left == 0 => Some(format!("uses the last {text}")),
                (false, amount @ ..0) => Some(format!("uses {} {text}", -amount)),
                (true, ..0) => Some(format!("clears {text}")),
                // A gain does no harm in a monotone level.
                (_, 0) => None,
                _ if level.is_monotone => None,
                (true, _) => Some(format!("sets {text}")),
                (false, _) => Some(format!("gives {text}")),
            });
        }
        let is_cut_off = has.as_ref().is_some_and(|has| !has.places[before.place as usize]);
        if deeds.is_empty() || is_cut_off {
            deeds.push(if is_cut_off { "has no way back" } else { "cannot be undone" }.to_owned());
        }
        let deed =
            format!("{} {}", action(level, before.place, step, !spent.is_empty()), listed(&deeds));

        let gates = has.as_ref().map_or_else(Vec::new, |has| in_the_way(level, has, &lost));
        lost.retain(|feature| {
            matches!(feature.kind, FeatureKind::Pickup | FeatureKind::Switch)
                && is_unused(level, feature.place, after)
        });
        let left_behind = Vec::from_iter(lost.into_iter().map(|feature| feature.text));
        let outcome = match self.shortfall(after, &spent) {
            Some((_, more)) if spent.len() == 1 => format!("{} needs {more}", goal(level)),
            Some((name, more)) => {
                format!("{} needs {more} {}", goal(level), level.rules.names[name].text)
            }
            None if !left_behind.is_empty() => {
                let verb = if left_behind.len() == 1 { "is" } else { "are" };
                format!("{} {verb} then out of reach", listed(&left_behind))
            }
            None if !gates.is_empty() => {
                format!("there is then no getting past {}", listed(&gates))
            }
            None => format!("{} is then out of reach", goal(level)),
        };
        (format!("{deed}, and {outcome}"), has)
    }

    pub(super) fn explain_unsolvable(&mut self, start: &State, reach: Option<&Reach>) -> String {
        let level = self.level;
        let mut is_spent = vec![false; level.rules.names.len()];
        let amounts = level.ledger.meanings.iter().flat_map(|meaning| &meaning.amounts);
        amounts.for_each(|&(name, amount)| is_spent[name] |= amount < 0);
        let spent = Vec::from_iter((0..is_spent.len()).filter(|&name| is_spent[name]));
        if let Some((name, more)) = self.shortfall(start, &spent) {
            let item = &level.rules.names[name].text;
            return format!("{} needs {more} {item} than the player can get", goal(level));
        }
        let Some(reach) = reach else { return format!("{} cannot be reached", goal(level)) };
        let gates = in_the_way(level, reach, &narrate::beyond(level, reach));
        let is_exit_reached = |place| level.entry(place).is_exit && reach.places[place as usize];
        if !gates.is_empty() {
            format!("there is no getting past {}", listed(&gates))
        } else if !level.has_exit || level.all_places().any(is_exit_reached) {
            "no walk meets the goal's condition".to_owned()
        } else {
            "no way leads to the exit".to_owned()
        }
    }

    /// One of `items` of which more would make `state` winnable, and how many, as in `one more`.
    fn shortfall(&mut self, state: &State, items: &[Name]) -> Option<(Name, String)> {
        let mut richer = (!items.is_empty()).then(|| self.level.clone())?;
        for &name in items.iter().take(MOST_ITEMS) {
            let mut wins_with = |more| {
                richer.ledger.initial[name] += more;
                let (areas, limits) = (Areas::smallest(&richer, self.regions), self.for_detail());
                let wins = can_reach(&areas, state, &mut Areas::is_won, limits, &mut self.stats);
                richer.ledger.initial[name] -= more;
                wins
            };
            if wins_with(PLENTY) == Ok(true) {
                let mut tries = (1..=MOST_MISSING).map(|more| (more, wins_with(more)));
                let more = match tries.find(|&(_, wins)| wins != Ok(false)) {
                    Some((1, Ok(_))) => "one more".to_owned(),
                    Some((more, Ok(_))) => format!("{more} more"),
                    _ => "more".to_owned(),
                };
                return Some((name, more));
            }
        }
        None
    }
}

fn goal(level: &Level) -> &'static str {
    if level.has_exit { "the exit" } else { "the goal" }
}

/// A move as the subject of a sentence.
fn action(level: &Level, from: Place, step: Move, opens_door: bool) -> String {
    let (here, there) = (level.location(from), level.location(step.to));
    match step.way {
        Way::Restart => format!("restarting from {here}"),
        Way::Jump => format!("the jump from {here} to {there}"),
        Way::Step if level.size().is_none() && opens_door => {
            format!("opening the door from {here} to {there}")
        }
        Way::Step if opens_door => format!("opening the door at {there}"),
        Way::Step => format!("going from {here} to {there}"),
    }
}

/// Whether entering `place` would still give or switch something.
fn is_unused(level: &Level, place: Place, state: &State) -> bool {
    level.entry(place).effects.iter().any(|&effect| {
        !matches!(effect, Effect::Needs(_) | Effect::Spends(_))
            && !level.is_free(&[effect], &state.facts)
    })
}

/// The doors and gates among `features` that the player can walk up to.
fn in_the_way(level: &Level, reach: &Reach, features: &[Feature]) -> Vec<String> {
    let mut is_faced = vec![false; level.entries.len()];
    for place in level.all_places().filter(|&place| reach.places[place as usize]) {
        level.moves(place, |step| {
            if !reach.places[step.to as usize] {
                is_faced[level.places[step.to as usize] as usize] = true;
            }
        });
    }
    let bars = |feature: &&Feature| {
        matches!(feature.kind, FeatureKind::Door | FeatureKind::Gate)
            && (feature.from.is_some() || is_faced[level.places[feature.place as usize] as usize])
    };
    features.iter().filter(bars).map(|feature| feature.text.clone()).collect()
}
