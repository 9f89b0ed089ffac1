//! TOML, text, CSV and DOT, as people write them.

use keyed_levels::{
    Level, Rules,
    format::{Format, ReadError},
};

use crate::read;

const RULES: &str = r#"
[legend]
k = { gives = "key" }
D = { spends = "key" }
s = "start"
t = "exit"
10 = "wall"
[passages]
k = { spends = "key" }
g = { spends = "gold" }
slow = { cost = 5 }
[inventory]
gold = 1
"#;

#[test]
fn a_map_reads_the_same_however_it_is_saved() {
    for text in [
        "@#k\n.#.\n...\nD##\n^",
        "\u{feff}@#k  \r\n.#.\r\n...\t\r\nD##\r\n^##\r\n\r\n",
        "    @#k\n    .#.\n    ...\n    D##\n    ^##\n  ",
        "sep=;\n@;#;k\n.;#;.\n.;.;.\nD;#;#\n^;#;#",
        "@ # k\n. # .\n. . .\nD # #\n^ # #",
        "@,10,k\n,10,\n,,\nD,10,10\n^,10,10\n,,\n",
        "\"@\";#;k;;\n.;#;.;;\n.;.;.;;\nD;#;#;;\n^;#;#;;",
        "@\t#\tk\n\t#\t\n\t\t\nD\t#\t#\n^\t#\t#",
    ] {
        assert_eq!(read(Format::Text, RULES, text), "12 ok", "{text:?}");
    }
}

#[test]
fn symbols_may_be_spaces_commas_and_emoji() {
    assert_eq!(read(Format::Text, "legend.' ' = 'floor'", "@#^\n   "), "4 ok");
    assert_eq!(read(Format::Text, "legend.','.cost = 3", "@,.,^"), "8 ok");
    assert_eq!(read(Format::Text, "legend.'❤️'.cost = 3", "@❤^"), "4 ok");
    assert_eq!(read(Format::Toml, "", "unknown = 'floor'\nmap = '@ ^'"), "2 ok");
    let numbers = "start = [1, 1]\nexit = [1, 3]\nunknown = 'floor'\nlegend.10 = 'wall'";
    assert_eq!(read(Format::Text, numbers, "-1,10,-1\n-1,27,-1"), "4 ok");
}

#[test]
fn a_blank_line_parts_floors() {
    assert_eq!(read(Format::Text, "", "@.\n\n.^"), "- unsolvable");
    assert_eq!(read(Format::Text, "", "@,.\n,\n.,^"), "- unsolvable");
    let note = |text| crate::toml(text).note().map(str::to_owned);
    assert!(note("map = '''\n\n@.\n\n.^\n'''").unwrap().starts_with("line 4 is blank"));
    assert_eq!(note("map = '''\n\n@^\n\n'''"), None);
}

#[test]
fn a_level_adds_to_shared_rules() {
    assert_eq!(
        read(Format::Toml, RULES, "map = '@kD^'\nlegend.k = { gives = 'key', cost = 3 }"),
        "5 ok"
    );
}

#[test]
fn faults_name_their_line_and_cause() {
    let deep = format!("map = '@^'\ngoal = '{}a'", "(".repeat(10_000));
    for (text, expected) in [
        ("map = '''\n@.\n.q^\n'''", "line 3: no rule says what this is: \"q\""),
        ("map = '@^'\n[legend]\nk = { give = 'key' }", "line 3: a rule has no such word: \"give\""),
        (
            "map = '@^'\nlegend.B.needs = 'not boot'",
            "line 2: nothing gives, sets or toggles \"boot\"",
        ),
        ("map = '@^'\nlegend.D.spends = 'key'", "line 2: nothing gives"),
        (
            "map = '@^'\nlegend.f = { sets = 'a', gives = 'a' }",
            "line 2: \"a\" is used as a flag and",
        ),
        ("map = '@^'\nlegend.f.cost = -1", "line 2: this must be a whole number"),
        (
            "map = '@^'\ngoal = 'a && b'",
            "line 2: the condition has `&` where `and`, `or` or the end",
        ),
        ("[legend]\nmap = '@^'", "line 2: this key is inside a table"),
        ("map = '@.'", "line 1: the level has no exit and no goal"),
        ("map = '''\n@^\n@.'''", "line 3: the start at (2,1) is the second, after (1,1)"),
        ("map = '#^'\nstart = [1, 1]", "line 1: the start at (1,1) is in a wall"),
        ("map = '.^'\nstart = [0, 1]", "line 1: the start at (0,1) is not in the level"),
        ("restart = true", "line 1: the level has no map"),
        ("map = ''", "line 1: the map has no cells"),
        (&deep, "line 2: the condition nests more than 32 deep"),
    ] {
        let said = read(Format::Toml, "", text);
        assert!(said.starts_with(expected), "{said}");
    }
    let ragged = ".".repeat(5000) + &"\n.".repeat(5000);
    assert!(read(Format::Text, "", &ragged).contains("the limit is 16777216"));
}

#[test]
fn a_name_in_a_condition_may_have_several_words() {
    let level =
        |needs| format!("map = '@kD^'\nlegend.k.gives = 'red key'\nlegend.D.needs = {needs:?}");
    for needs in ["red key", "'red key'", "not (red key >= 2) and red key or red key > 5"] {
        assert_eq!(read(Format::Toml, "", &level(needs)), "3 ok", "{needs}");
    }
    assert!(read(Format::Toml, "", &level("red keys")).contains("toggles \"red keys\""));
}

#[test]
fn a_small_file_cannot_ask_for_much_memory() {
    let list = |count, between| Vec::from_iter((0..count).map(|n| format!("n{n}"))).join(between);
    let (nodes, label) = (list(300, " "), "x".repeat(1000));
    for (format, text, expected) in [
        (Format::Dot, format!("graph {{ {{{nodes}}} -- {{{nodes}}} [label={label}] }}"), "64 MiB"),
        (Format::Dot, "graph { a [label=\"s,t\"] }".repeat(10_001), "over 10000 graphs"),
        (Format::Toml, format!("map = '@^'\ngoal = '{}'", list(70_000, " or ")), "65536 rules or"),
    ] {
        assert!(read(format, RULES, &text).contains(expected), "{expected}");
    }
}

#[test]
fn unknown_symbols_are_listed_as_lines_to_paste() {
    let map = "map = '@q\"\\é^'\n";
    let Err(ReadError::Parse(error)) = Level::from_toml(map, &Rules::default()) else { panic!() };
    let help = error.help.unwrap();
    assert_eq!(
        read(Format::Toml, "", &format!("{map}{}", help.split_once('\n').unwrap().1)),
        "5 ok"
    );
}

#[test]
fn graphs_are_read_by_the_grammar_of_dot() {
    for (text, expected) in [
        ("digraph { a [label=s] c [label=t] a -> b -> c }", "2 ok"),
        ("digraph { a [label=s] c [label=t] c -> a }", "- unsolvable"),
        ("digraph { a [label=s] c [label=t] c -> a [dir=both] }", "1 ok"),
        (
            "// rooms\nGraph G { rankdir=LR; a [label=\"s\"]; /* */ c [label=<t>]; c:n -- a:s:w }",
            "1 ok",
        ),
        ("digraph { a [label=s] c [label=t] a -> { b c } }", "1 softlock"),
        (
            "digraph { node [label=\"\\N\"] a [label=s] { node [label=t] c } edge [label=slow] a -> b -> c }",
            "10 ok",
        ),
        ("strict digraph { a [label=s] c [label=t] a -> c a -> c [label=slow] }", "5 ok"),
        ("digraph { -1 [label=\" s,\\nk,\" + \"k\"] 3 [label=t] -1->2->3 [label=k] }", "2 ok"),
        ("graph { a [label=\"s,t\"] } graph { a [label=s] b [label=t] }", "0 ok, - unsolvable"),
        ("digraph {\n a [label=s]\n a -- b }", "line 3: a `digraph` has edges with `->`"),
        ("digraph {\n a [label=\"s, q\"] }", "line 2: no rule says what this is: \"q\""),
        ("digraph { a [label=\"s] }", "line 1: this string is never closed"),
        (&format!("digraph {}", "{".repeat(10_000)), "line 1: subgraphs nest more than 64 deep"),
    ] {
        let said = read(Format::Dot, RULES, text);
        assert!(said.starts_with(expected), "{said}\n{text}");
        assert_eq!(Format::of_text(text), Format::Dot);
    }
}
