//! What reports say, and the generated dungeons.

use keyed_levels::{
    Level, Rules, check, draw,
    format::Format,
    generate::{Dungeon, GRAPH_RULES},
    solve,
};
use search_core::{Limits, Soundness, solver::Plan};

use crate::{judged, toml};

fn fixture(name: &str) -> Level {
    let path = format!("{}/../../fixtures/levels/{name}.toml", env!("CARGO_MANIFEST_DIR"));
    toml(&std::fs::read_to_string(path).unwrap())
}

#[test]
fn fixtures_have_their_costs_and_verdicts() {
    for (name, expected) in [
        ("all-dots", "13 ok"),
        ("door-stays-open", "12 ok"),
        ("either-item", "6 ok"),
        ("exit-needs-gem", "6 ok"),
        ("flood", "8 softlock"),
        ("key-left-behind", "8 softlock"),
        ("ledge", "4 softlock"),
        ("ledge-restart", "4 ok"),
        ("lever", "12 ok"),
        ("one-key-two-doors", "- unsolvable"),
        ("spare-key", "3 ok"),
        ("stairs", "9 ok"),
        ("swamp", "8 ok"),
        ("teleporter", "9 softlock"),
        ("toll", "9 ok"),
        ("wasted-key", "5 softlock"),
        ("wide-door", "5 ok"),
    ] {
        assert_eq!(judged(&fixture(name)), expected, "{name}");
    }
}

#[test]
fn a_reason_names_the_fatal_move_and_what_it_costs() {
    for (name, expected) in [
        ("wasted-key", "opening the door at (1,2) uses the last key, and the exit needs one more"),
        (
            "flood",
            "going from (1,3) to (1,4) sets flood, and the key at (1,1) is then out of reach",
        ),
        ("ledge", "going from (1,3) to (1,2) has no way back, and the exit is then out of reach"),
        (
            "teleporter",
            "the jump from (1,4) to (1,6) has no way back, and the key at (1,1) is then out of reach",
        ),
        ("one-key-two-doors", "the exit needs one more key than the player can get"),
    ] {
        assert_eq!(check(&fixture(name), &Limits::default()).reason.unwrap(), expected);
    }
}

#[test]
fn what_can_never_be_reached_is_listed() {
    let level = toml(
        "map = 'k#BB@^k'\n[legend]\nk = { gives = ['key', 'boots'] }\nB = { needs = 'boots' }",
    );
    let never = check(&level, &Limits::default()).unreachable.unwrap();
    assert_eq!(
        Vec::from_iter(never.iter().map(ToString::to_string)),
        [
            "the key and boots at (1,1)",
            "the gate at (1,3) (needs boots)",
            "the key and boots at (1,7)"
        ]
    );
}

#[test]
fn a_walk_tells_what_happens_on_it() {
    let level = fixture("stairs");
    let events = solve(&level, Plan::default()).unwrap().route.unwrap().events(&level);
    assert_eq!(
        Vec::from_iter(events.iter().map(|event| (event.cost, &*event.text))),
        [
            (4, "jump from (1,4)"),
            (6, "take the key"),
            (8, "open the door with the key"),
            (9, "reach the exit")
        ]
    );
}

#[test]
fn a_level_without_new_rules_goes_to_the_maze_solver() {
    let stages = |name| solve(&fixture(name), Plan::default()).unwrap().searched;
    let heuristics = |name| keyed_levels::methods(&fixture(name)).heuristics;
    assert_eq!(heuristics("all-dots"), keyed_maze::METHODS.heuristics);
    assert_ne!(heuristics("ledge"), keyed_maze::METHODS.heuristics);
    assert_eq!(stages("ledge"), "contracted");
}

#[test]
fn hundreds_of_pickups_are_checked_without_trying_their_orders() {
    let rows = format!("@{}\n", "o".repeat(19)) + &format!("{}\n", "o".repeat(20)).repeat(14);
    let level = toml(&format!("goal = 'dot >= 299'\nmap = '''\n{rows}'''\nlegend.o.gives = 'dot'"));
    assert_eq!(check(&level, &Limits::default().max_expansions(10)).soundness, Soundness::Ok);
}

#[test]
fn a_dungeon_can_be_solved_and_its_drawing_read_again() {
    let rules = Rules::parse(GRAPH_RULES).unwrap();
    for seed in 0..40 {
        let dungeon = Dungeon::new(4, seed as usize % 10, seed as usize % 3, seed).unwrap();
        let graph = Format::Dot.parse(&dungeon.to_dot(), &rules, "".as_ref()).unwrap().remove(0);
        assert!(!judged(&graph).ends_with("unsolvable"));
        assert!(!judged(&toml(&dungeon.to_toml())).ends_with("unsolvable"));

        let report = check(&graph, &Limits::default());
        let marks = draw::Marks { solution: None, report: Some(&report) };
        let drawn = draw::dot(&graph, marks, "a \"caption\\").unwrap();
        assert_eq!(drawn.contains("fatal move"), report.soundness == Soundness::Softlock);
        let again = Format::Dot.parse(&drawn, &rules, "".as_ref()).unwrap();
        assert_eq!(judged(&again[0]), judged(&graph));
    }
    assert!(Dungeon::new(4, 10, 0, 0).is_err());
}

#[test]
fn like_doors_and_harmless_drops_are_checked_without_trying_their_orders() {
    // Each room of a corridor has a key and a locked closet. A drop ends in a cellar, whose door
    // leads back.
    let dungeon = |cellar| {
        let rooms = (1..=40).map(|room| {
            format!(
                "{room} [label=k] {} -> {room} [dir=both] {room} -> c{room} [dir=both label=k]\n",
                room - 1
            )
        });
        let text = format!(
            "digraph {{ 0 [label=\"s,k\"] out [label=t] cellar [label=\"{cellar}\"] {}
             9 -> cellar  cellar -> 0 [dir=both label=k]  40 -> out [dir=both label=k] }}",
            String::from_iter(rooms)
        );
        let rules = Rules::parse(GRAPH_RULES).unwrap();
        let level = Format::Dot.parse(&text, &rules, "".as_ref()).unwrap().remove(0);
        check(&level, &Limits::default().max_expansions(5000)).soundness.name()
    };
    assert_eq!(dungeon("k"), "ok");
    assert_eq!(dungeon(""), "softlock");
}

#[test]
fn a_level_that_is_won_at_the_outset_has_no_softlock() {
    let text = "map = '@D'\ngoal = 'key'\ninventory.key = 1\nlegend.D.spends = 'key'";
    assert_eq!(judged(&toml(text)), "0 ok");
}

#[test]
fn a_softlock_is_found_past_a_switch_beside_a_pickup() {
    let text = r##"
        map = "#k.@.D>.\n#T###G..\n\nkL\n.Tk"
        goal = "key >= 2"
        [legend]
        k = { gives = "key" }
        D = { spends = "key" }
        ">" = { one_way = "right" }
        T = { leads_to = "T" }
        L = { toggles = "lever" }
        G = { needs = "not lever" }"##;
    assert_eq!(judged(&toml(text)), "5 softlock");
}
