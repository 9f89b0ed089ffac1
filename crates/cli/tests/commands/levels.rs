//! Levels, and `check`.

use serde_json::json;

use crate::{run, scratch};

const GRAPH: &str =
    "digraph { a [label=\"s,k\"] z [label=t] a -> z [label=k] a -> b [label=k] b -> a }";
const RULES: &str = "--rules examples/rooms.toml";

#[test]
fn check_gives_each_case_a_verdict_and_ends_with_a_summary() {
    let files = "fixtures/levels/wasted-key.toml fixtures/levels/toll.toml examples/castle.txt";
    run(&format!("check {files}"), "").gives(
        5,
        "fixtures/levels/wasted-key.toml, case 1: softlock: opening the door at (1,2) uses the \
         last key, and the exit needs one more\n  \
           on the way: (1,4): take the key\n  \
           on the way: (1,2): open the door with the key\n\
         fixtures/levels/toll.toml, case 1: ok\n\
         examples/castle.txt, case 1: ok\n\
         3 cases: 2 ok, 1 softlock\n",
    );
    run("check", "@.A^#a\n").gives(
        5,
        "<stdin>, case 1: unsolvable\n  never reached: the exit at (1,4)\n  \
         never reached: the key at (1,6)\n  never reached: the door at (1,3)\n\
         1 case: 1 unsolvable\n",
    );
    run("check --format tiles --goal snail", "1 2 3 0").gives(2, "").says("no check");
}

#[test]
fn json_has_the_walk_into_a_softlock() {
    let ran = run("check --json fixtures/levels/ledge.toml", "");
    assert_eq!((ran.status, &ran.json()[0]["verdict"]), (Some(5), &json!("softlock")));
    assert_eq!(ran.json()[0]["path"], json!([[1, 4], [1, 3], [1, 2]]));
    assert_eq!(run(&format!("check --json {RULES}"), GRAPH).json()[0]["path"], json!(["a", "b"]));
    assert_eq!(run(&format!("--json {RULES}"), GRAPH).json()[0]["path"], json!(["a", "z"]));
}

#[test]
fn a_limit_never_gives_ok() {
    let ran = run("check --json --max-states 1 fixtures/levels/lever.toml", "");
    assert_eq!((ran.status, &ran.json()[0]["verdict"]), (Some(3), &json!("gave-up")));
}

#[test]
fn a_fault_names_its_own_file() {
    run("fixtures/levels/unknown-symbol.toml", "")
        .gives(2, "")
        .says("unknown-symbol.toml:2: no rule")
        .says("\n    [legend]\n    q = \"floor\"\n");
    run("--rules fixtures/levels/misspelt-rule.toml", "@^")
        .gives(2, "")
        .says("misspelt-rule.toml:6");
    run("check fixtures/levels/misspelt-item.toml", "").gives(2, "").says("\"boot\"");
}

#[test]
fn every_command_takes_a_level() {
    run(&format!("{RULES} --start 1,1 --exit 1,3"), "...").gives(0, "2\n");
    run("explore fixtures/levels/wide-door.toml", "")
        .gives(0, "0 1\n1 1\n2 2\n3 1\n4 2\n5 2\n6 1\n");
    let compared = run("compare --json --runs 1 fixtures/levels/swamp.toml", "").json();
    assert_eq!(
        (&compared[0]["agree"], &compared[0]["strategies"][0]["cost"]),
        (&json!(true), &json!(8))
    );

    let explained = run("explain --json fixtures/levels/flood.toml", "").json().remove(0);
    assert_eq!((&explained["cost"], &explained["verdict"]), (&json!(8), &json!("softlock")));
    assert_eq!(explained["events"][1]["at"], json!([1, 1]));
    let keys = &run("explain --json", "a@A^").json()[0]["keys"];
    assert_eq!(*keys, json!([{ "key": "a", "role": "mandatory" }]));
}

#[test]
fn pictures_mark_what_went_wrong() {
    let shown = run("show examples/crypt.toml", "").out;
    assert!(shown.contains("! fatal move") && shown.contains("out of reach"), "{shown}");
    assert!(run("show", "@..#^\n").out.contains("within reach"));
    let dot = run(&format!("show {RULES}"), GRAPH).out;
    assert!(dot.starts_with("digraph") && dot.contains("\"a\" -> \"b\" [label=\"k\", color=red"));
}

#[test]
fn no_output_overwrites_the_rules() {
    let rules = scratch("rules").join("rules.toml");
    std::fs::write(&rules, "restart = true").unwrap();
    run(&format!("show --rules {0} --svg {0}", rules.display()), "@^").gives(2, "");
    assert_eq!(std::fs::read_to_string(rules).unwrap(), "restart = true");
}

#[test]
fn generated_levels_can_be_checked() {
    let map = run("generate level --size 4x4 --keys 3", "").out;
    assert!(run("", map).out.trim().parse::<u32>().is_ok());
    let graphs =
        run("generate level --size 4x4 --keys 3 --ledges 2 --format dot --count 3", "").out;
    assert_eq!(run(&format!("check --json {RULES}"), graphs).json().len(), 3);
    assert_eq!(run("generate rooms --ledges 2", "").status, Some(2));
}
