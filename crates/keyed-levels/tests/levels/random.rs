//! Random maps and graphs that mix all the rules: costs, verdicts and walks against the oracle.

use std::{collections::BTreeMap, fmt::Write, ops::Range};

use fastrand::Rng;
use keyed_levels::generate::{Dungeon, GRAPH_RULES};
use keyed_levels::{Level, Rules, Walk, check, check_maze, draw, format::Format, methods, solve};
use search_core::{Limits, Query, Soundness, StateSpace, solver::Plan};

use crate::oracle::{BOOTS, DOT, FLOOD, GOLD, KEY, LEVER, NAMES, Plain, Rule, State, Test};

fn rule(symbol: char) -> Rule {
    let plain = Rule { symbol, ..Rule::default() };
    let needs = |test: Test| Rule { needs: Some(test), ..plain.clone() };
    match symbol {
        '#' => Rule { role: "wall", ..plain },
        '@' => Rule { role: "start", ..plain },
        '^' => Rule { role: "exit", ..plain },
        'S' => Rule { role: "start", gives: Some((KEY, 1)), ..plain },
        'Z' => Rule { role: "start", toggles: Some(LEVER), cost: Some(2), ..plain },
        'X' => Rule { role: "exit", spends: Some((KEY, 1)), ..plain },
        'Y' => Rule { role: "exit", gives: Some((DOT, 1)), ..plain },
        'k' => Rule { gives: Some((KEY, 1)), ..plain },
        'D' => Rule { spends: Some((KEY, 1)), ..plain },
        'g' => Rule { gives: Some((GOLD, 2)), ..plain },
        'G' => Rule { spends: Some((GOLD, 3)), ..plain },
        '$' => Rule { spends: Some((GOLD, 1)), gives: Some((KEY, 1)), ..plain },
        'b' => Rule { gives: Some((BOOTS, 1)), ..plain },
        'o' => Rule { gives: Some((DOT, 1)), ..plain },
        'f' => Rule { sets: Some(FLOOD), ..plain },
        'c' => Rule { clears: Some(FLOOD), ..plain },
        't' => Rule { toggles: Some(LEVER), ..plain },
        'B' => needs(("boots", |held| held[BOOTS] > 0)),
        'O' => needs(("dot >= 2 or flood", |held| held[DOT] >= 2 || held[FLOOD] > 0)),
        'K' => needs(("key", |held| held[KEY] > 0)),
        'F' => needs(("not flood", |held| held[FLOOD] == 0)),
        'T' => needs(("lever", |held| held[LEVER] > 0)),
        'U' => needs(("not (lever or dot == 1)", |held| held[LEVER] == 0 && held[DOT] != 1)),
        '~' => Rule { cost: Some(4), ..plain },
        '_' => Rule { cost: Some(0), ..plain },
        '>' => Rule { one_way: Some(("right", [0, 1])), ..plain },
        '<' => Rule { one_way: Some(("left", [0, -1])), ..plain },
        'v' => Rule { one_way: Some(("down", [1, 0])), ..plain },
        'A' => Rule { one_way: Some(("up", [-1, 0])), ..plain },
        '1' => Rule { leads_to: Some('1'), ..plain },
        'w' => Rule { leads_to: Some('k'), ..plain },
        'W' => Rule { leads_to: Some('_'), is_forced: true, ..plain },
        _ => plain,
    }
}

/// The symbols of levels of one kind. The first four kinds are monotone.
const PALETTES: [&str; 10] = [
    "kkkDD><vA",
    "kkDDbBB><vA1",
    "bBBo",
    "kDggG$oOfbB>v~_wW",
    "kkkD~_tTU",
    "kDfFc>",
    "kkDK<",
    "ooO>v",
    "kkkDD",
    "kDgG$bofctBOKFTU~_><vA1wW",
];
const GOALS: [Test; 5] = [
    ("dot >= 2", |held| held[DOT] >= 2),
    ("boots", |held| held[BOOTS] > 0),
    ("key > 0 and dot", |held| held[KEY] > 0 && held[DOT] > 0),
    ("key >= 2", |held| held[KEY] >= 2),
    ("not lever", |held| held[LEVER] == 0),
];

fn pick(symbols: &str, rng: &mut Rng) -> Rule {
    rule(char::from(*rng.choice(symbols.as_bytes()).unwrap()))
}

fn random_level(rng: &mut Rng) -> Plain {
    let (palette, is_grid) = (*rng.choice(&PALETTES).unwrap(), rng.bool());
    let columns = if is_grid { rng.usize(2..8) } else { 0 };
    let count = if is_grid { columns * rng.usize(1..6) } else { rng.usize(2..12) };
    let (density, ground) = (rng.u8(1..7), if is_grid { "...#" } else { "." });
    let symbol = |rng: &mut Rng| pick(if rng.u8(..10) < density { palette } else { ground }, rng);
    let mut places = Vec::from_iter((0..count).map(|_| symbol(rng)));
    let goal = (rng.u8(..4) == 0).then(|| *rng.choice(&GOALS).unwrap());
    let start = rng.usize(..count);
    places[start] = pick("@@@@@@SZ", rng);
    for _ in 0..rng.usize(usize::from(goal.is_none())..3) {
        places[(start + rng.usize(1..count)) % count] = pick("^^^^^^XY", rng);
    }
    let mut edges = Vec::new();
    let for_passages = palette.replace(['>', '<', 'v', 'A', '1', 'w', 'W'], "#") + "......";
    for room in (1..count + count / 3).filter(|_| !is_grid) {
        let (a, b, there) = (room % count, rng.usize(..room.min(count)), pick(&for_passages, rng));
        let back = if rng.u8(..6) == 0 { pick(&for_passages, rng) } else { there.clone() };
        edges.extend([(b, a, there), (a, b, back)]);
    }
    let mut inventory = [0; 6];
    inventory[KEY] = i32::from(rng.u8(..4) == 0);
    Plain { columns, places, edges, inventory, goal, restart: rng.u8(..8) == 0 }
}

fn line(rule: &Rule) -> String {
    let amount = |(item, amount): (usize, i32)| format!("{{ {} = {amount} }}", NAMES[item]);
    let flag = |flag: usize| format!("{:?}", NAMES[flag]);
    let words = [
        ("role", (!rule.role.is_empty()).then(|| format!("{:?}", rule.role))),
        ("cost", rule.cost.map(|cost| cost.to_string())),
        ("one_way", rule.one_way.map(|way| format!("{:?}", way.0))),
        ("needs", rule.needs.map(|test| format!("{:?}", test.0))),
        ("spends", rule.spends.map(amount)),
        ("gives", rule.gives.map(amount)),
        ("sets", rule.sets.map(flag)),
        ("clears", rule.clears.map(flag)),
        ("toggles", rule.toggles.map(flag)),
        (
            if rule.is_forced { "sends_to" } else { "leads_to" },
            rule.leads_to.map(|symbol| format!("'{symbol}'")),
        ),
    ];
    let words = words.into_iter().filter_map(|(word, value)| Some(format!("{word} = {}", value?)));
    format!("'{}' = {{ {} }}\n", rule.symbol, Vec::from_iter(words).join(", "))
}

/// The level as the crate reads it, and its text.
fn written(plain: &Plain) -> (Level, String) {
    let mut rules = format!("restart = {}\n", plain.restart);
    _ = writeln!(rules, "inventory = {{ key = {} }}", plain.inventory[KEY]);
    plain.goal.into_iter().for_each(|goal| _ = writeln!(rules, "goal = {:?}", goal.0));
    let lines =
        |symbols: &str| String::from_iter(symbols.chars().map(|symbol| line(&rule(symbol))));
    let anywhere = lines(".#kDgG$bofctBOKFTU~_");
    _ = write!(rules, "[legend]\n{anywhere}{}[passages]\n{anywhere}", lines("SZXY><vA1wW"));
    let mut text = String::new();
    for (place, rule) in plain.places.iter().enumerate() {
        match plain.columns {
            0 => _ = writeln!(text, "{place} [label=\"{}\"]", rule.symbol),
            columns => text.extend(
                [rule.symbol].into_iter().chain(((place + 1) % columns == 0).then_some('\n')),
            ),
        }
    }
    for (from, to, rule) in &plain.edges {
        _ = writeln!(text, "{from} -> {to} [label=\"{}\"]", rule.symbol);
    }
    let (format, text) = match plain.columns {
        0 => (Format::Dot, format!("digraph {{\n{text}}}")),
        _ => (Format::Text, text),
    };
    let level = format.parse(&text, &Rules::parse(&rules).unwrap(), "".as_ref()).unwrap().remove(0);
    (level, format!("{text}\n{}", rules.split("[legend]").next().unwrap()))
}

/// The last two states of each way to play `walk`, as parallel passages allow several.
fn replay(plain: &Plain, walk: &Walk) -> Vec<(State, State)> {
    let start = plain.start().unwrap();
    assert_eq!(walk.places().next(), Some(start.place as u32));
    let mut ends = vec![(start.clone(), start)];
    for step in walk.moves() {
        let onward = |(_, state): (State, State)| {
            let mut moves = plain.moves(&state);
            moves.retain(|(next, cost)| (next.place as u32, *cost) == (step.to, step.cost.into()));
            moves.into_iter().map(move |(next, _)| (state.clone(), next))
        };
        ends = ends.into_iter().flat_map(onward).collect();
        ends.sort();
        ends.dedup();
    }
    ends
}

/// Holds the crate to the oracle on one level, and returns the verdict.
fn hold_to_oracle(plain: &Plain, all_methods: bool) -> Option<Soundness> {
    let (truth, (level, text)) = (plain.search(3000)?, written(plain));
    let lineup = methods(&level).lineup(&[], &[]).unwrap();
    for &method in lineup.iter().take(if all_methods { usize::MAX } else { 1 }) {
        let plan = Plan::from(method).limits(Limits::default().max_expansions(100_000));
        let answer = solve(&level, plan).unwrap();
        if answer.gave_up().is_some() && method.strategy.name() == "idastar" {
            continue;
        }
        assert_eq!(answer.cost().is_some(), truth.cost.is_some(), "{method}\n{text}");
        assert!(!method.strategy.is_exact() || answer.cost() == truth.cost, "{method}\n{text}");
        if let Some(cost) = answer.cost() {
            let walk = answer.route.unwrap();
            assert!(replay(plain, &walk).iter().any(|(_, end)| plain.is_goal(end)), "{text}");
            assert_eq!(walk.events(&level).last().map(|event| event.cost), Some(cost), "{text}");
        }
    }

    let report = check(&level, &Limits::default());
    let expected = match truth.cost {
        None => Soundness::Unsolvable,
        Some(_) if truth.winnable.len() < truth.states.len() => Soundness::Softlock,
        Some(_) => Soundness::Ok,
    };
    assert_eq!(report.soundness, expected, "{text}");
    assert_eq!(report.reason.is_some(), expected != Soundness::Ok, "{text}");
    if expected == Soundness::Softlock {
        let is_fatal = |(before, after): &(State, State)| {
            truth.winnable.contains(before) && !truth.winnable.contains(after)
        };
        assert!(replay(plain, report.walk.as_ref().unwrap()).iter().any(is_fatal), "{text}");
    } else if plain.start().is_some() {
        for place in 0..plain.places.len() {
            let is_reached = truth.states.iter().any(|state| state.place == place);
            let said = report.can_reach(place as u32).unwrap();
            // Play that ends at a goal's condition may keep the player from more.
            assert!(said == is_reached || said && plain.goal.is_some(), "{place}\n{text}");
        }
    }
    let marks = draw::Marks { solution: None, report: Some(&report) };
    let drawing = draw::picture(&level, marks).map(|picture| picture.svg());
    assert!(drawing.or_else(|| draw::dot(&level, marks, "")).is_some());

    let cut_short = check(&level, &Limits::default().max_expansions(2)).soundness;
    assert!(cut_short == expected || matches!(cut_short, Soundness::GaveUp(_)), "{text}");
    Some(expected)
}

/// One seed for each of `share` levels. `cargo xtask soak` asks for more of them, and for others.
fn seeds(share: u64) -> Range<u64> {
    let setting = |name, default| std::env::var(name).map_or(default, |text| text.parse().unwrap());
    let first = setting("LEVEL_SEED", 0) << 32;
    first..first + setting("LEVEL_ROUNDS", 2000) / share
}

#[test]
fn costs_verdicts_and_walks_are_those_of_a_plain_search() {
    let rounds = seeds(1).count();
    let mut verdicts = BTreeMap::new();
    for seed in seeds(1) {
        if let Some(verdict) =
            hold_to_oracle(&random_level(&mut Rng::with_seed(seed)), seed % 8 == 0)
        {
            *verdicts.entry(verdict.name()).or_insert(0) += 1;
        }
    }
    assert!(verdicts.len() == 3 && verdicts.values().all(|&n| n > rounds / 20), "{verdicts:?}");
}

#[test]
fn what_lies_beyond_an_exit_counts_although_the_player_can_restart() {
    let places = Vec::from_iter("D^...SY#D.".chars().map(rule));
    let mut inventory = [0; 6];
    inventory[KEY] = 1;
    let (edges, goal) = (Vec::new(), Some(GOALS[2]));
    let plain = Plain { columns: 5, places, edges, inventory, goal, restart: true };
    assert_eq!(hold_to_oracle(&plain, true), Some(Soundness::Softlock));
}

/// A tree of rooms behind doors, with drops between them and few other rules: where it matters most
/// what a player leaves behind.
fn random_dungeon(rng: &mut Rng) -> Plain {
    let (rooms, passages) =
        *rng.choice(&[("kkk.", "DD."), ("kkgb..", "DDGB.."), ("kkg$D.", "DG.k.")]).unwrap();
    let count = rng.usize(4..11);
    let mut places = Vec::from_iter((0..count).map(|_| pick(rooms, rng)));
    (places[0], places[rng.usize(1..count)]) = (pick("@S", rng), pick("^^^X", rng));
    let mut edges = Vec::new();
    for room in 1..count {
        let (parent, passage) = (rng.usize(..room), pick(passages, rng));
        edges.extend([(parent, room, passage.clone()), (room, parent, passage)]);
    }
    for _ in 0..rng.usize(1..4) {
        edges.push((rng.usize(..count), rng.usize(..count), pick("....D", rng)));
    }
    let mut inventory = [0; 6];
    inventory[KEY] = i32::from(rng.u8(..6) == 0);
    let goal = (rng.u8(..8) == 0).then(|| *rng.choice(&GOALS[1..4]).unwrap());
    Plain { columns: 0, places, edges, inventory, goal, restart: false }
}

#[test]
fn what_is_left_behind_at_a_drop_counts_as_in_a_plain_search() {
    let verdict = |seed| hold_to_oracle(&random_dungeon(&mut Rng::with_seed(seed)), false);
    let sound = seeds(1).filter(|&seed| verdict(seed) == Some(Soundness::Ok)).count();
    assert!(sound > seeds(10).count() && sound < seeds(1).count() * 9 / 10);
}

/// These are large enough for the later stages of the check.
#[test]
fn dungeons_with_ledges_get_the_verdict_of_their_plain_states() {
    let rules = Rules::parse(GRAPH_RULES).unwrap();
    for seed in seeds(100) {
        let text = Dungeon::new(6, 10, 1 + seed as usize % 4, seed).unwrap().to_dot();
        let level = Format::Dot.parse(&text, &rules, "".as_ref()).unwrap().remove(0);
        let query = Query::from_starts(&level, level.start()).goal(|state| level.is_goal(state));
        let (plain, report) = (query.dead_ends().unwrap(), check(&level, &Limits::default()));
        assert_eq!(report.soundness, plain.soundness, "{text}");
        let (mut state, mut is_dead) = (level.start().unwrap(), false);
        for step in report.walk.iter().flat_map(Walk::moves) {
            let mut after = None;
            level.successors(&state, |made, next, _| {
                after = after.take().or((made == *step).then_some(next));
            });
            assert!(!is_dead, "{text}");
            state = after.unwrap();
            is_dead = plain.states.contains(&state);
        }
        assert_eq!(is_dead, plain.soundness == Soundness::Softlock, "{text}");
    }
}

#[test]
fn a_maze_is_ok_just_if_it_can_be_solved() {
    use keyed_maze::format::{GridOptions, GridReader};
    let (mut rng, mut solvable) = (Rng::with_seed(1), 0);
    for round in 0..500 {
        let mut cells = Vec::from_iter((0..20).map(|_| *rng.choice(b"....##abAB").unwrap()));
        (cells[0], cells[7], cells[19]) = (b'@', b'a', if round % 2 == 0 { b'^' } else { b'@' });
        let text = Vec::from_iter(cells.chunks(5)).join(&b'\n');
        let maze = GridReader::new(&text[..], GridOptions::default()).next().unwrap().unwrap();
        let is_solvable = keyed_maze::Solver::new().solve(&maze).cost().is_some();
        let report = check_maze(&maze, &Limits::default()).unwrap();
        assert_eq!(report.soundness == Soundness::Ok, is_solvable);
        solvable += usize::from(is_solvable);
    }
    assert!((50..450).contains(&solvable));
}
