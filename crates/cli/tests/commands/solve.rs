//! Solving: answers, messages, limits and exit statuses.

use std::io::{BufRead, BufReader, Write};

use serde_json::json;

use crate::{ROOT, run, statespace};

#[test]
fn every_fixture_gets_its_known_answer() {
    let table = std::fs::read_to_string(format!("{ROOT}/fixtures/answers.tsv")).unwrap();
    let (mut files, mut answers) = (String::new(), String::new());
    for row in table.lines().skip(1) {
        let [file, answer, _] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
        if let Some(line) = answer.strip_prefix("error") {
            run(&format!("fixtures/{file}"), "")
                .gives(2, "")
                .says(&format!("{file}:{}", line.trim()));
        } else {
            files += &format!(" fixtures/{file}");
            answers += &(answer.replace(' ', "\n") + "\n");
        }
    }
    for options in
        ["", "--algo bfs", "--algo zero-one-bfs", "--algo dijkstra", "--heuristic manhattan"]
    {
        run(&format!("{options}{files}"), "").gives(0, &answers);
    }
}

#[test]
fn utf16_reads_as_utf8_does() {
    for text in ["\u{feff}2 3 0\r\n0\r\n0\r\n", "\u{feff}@a.b\r\n"] {
        for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            run("", text.encode_utf16().flat_map(to_bytes).collect::<Vec<_>>()).gives(0, "3\n");
        }
    }
}

#[test]
fn a_fault_spares_earlier_cases_and_other_files_and_the_lowest_status_wins() {
    let input = "@a\n\n@\x1b[2Ja\n\n@a\n";
    run("- examples/rescue.txt", input).gives(2, "1\n9\n").says("<stdin>:3: ").says(r"@\u{1b}[2Ja");
    run("- missing.txt examples/rescue.txt", input).gives(1, "1\n9\n").says("missing.txt");
    run("--algo bfs --max-states 3 examples/castle.txt -", input).gives(2, "?\n1\n");
    run("examples", "").gives(1, "").says("examples");
}

#[test]
fn options_that_do_not_fit_are_refused() {
    run("--algo bidirectional", "@a").gives(2, "").says("these do: astar, bfs");
    run("--algo bfs --weight 2", "@a").gives(2, "").says("--weight is for astar");
    run("--weight 0.5", "@a").gives(2, "").says("at least 1");
    run("--split-start", "1 1 0 0 0").gives(2, "").says("--format grid");
    run("--legend door=D", "@a").gives(2, "").says("no role");
    run("--json show", "").gives(1, "").says("a command comes before");
    run("solve examples/castle.txt", "").gives(1, "72\n").says("takes no command");
    run("comapre examples/castle.txt", "").gives(1, "72\n").says("the command compare?");
    assert!(!run("maze", "").err.contains("help"));
    run("--timeout 1e30", "@a").gives(2, "").says("0 to 100 years");
    run("--weight 1e300", "@a").gives(0, "1\n").says("weight 1e300)");
    run("--format tiles --goal exit", "").gives(2, "").says("add --goal blank-last");
}

#[test]
fn the_wrong_format_gets_a_hint() {
    run("--format edges", "@a\n").gives(2, "").says("--format grid");
    run("--format grid", "1 2 0\n0\n0\n").gives(2, "").says("--format edges");
    run("", "version 1\n0 a.map 2 2 0 0 1 1 1.41\n").gives(2, "").says("--format movingai");
    run("", "1 2 3 0 4 6 7 5 8\n").gives(2, "").says("--format tiles");
    run("", "#@ a#\n").gives(2, "").says("--legend floor=space");
    run("", "www\nw@w\nw^w\nwww").gives(2, "").says("--legend wall=w");
    for matrix in ["010\n000", "0 1 0\n0 0 0", "0 0 0\n1 1 1", "[[0,1,0],[0,0,0]]"] {
        run("--start 1,1 --exit 1,3", matrix).gives(2, "").says("--legend wall=1,floor=0");
    }
}

#[test]
fn goals_and_legends_apply() {
    run("", "a.@^").gives(0, "1\n");
    run("--goal keys", "a.@^").gives(0, "2\n");
    run("--goal exit", "a.@.").gives(0, "-1\n");
    run("--legend start=0,exit=1", "1 3\n0.1\n").gives(0, "2\n");
    run("--legend exit=E --legend start=S", "S.a.E").gives(0, "4\n");
    run("--legend exit=E --legend start=E", "E").gives(2, "").says("two roles");
    run("--split-start", "a...b\n..@..\n.....\n").gives(0, "2\n");
}

#[test]
fn a_matrix_gets_its_start_and_exit_from_options() {
    let options = "--legend wall=1,floor=0 --start 1,1 --exit 3,4";
    for matrix in
        ["0010\n1000\n1110", "0 0 1 0\n1 0 0 0\n1 1 1 0", "[[0,0,1,0],[1,0,0,0],[1,1,1,0]]"]
    {
        run(options, matrix).gives(0, "5\n");
    }
    run(options, "0010\n1000").gives(2, "").says("(3,4) is off the 2x4 grid");
    run(options, "1010\n1000\n1110").gives(2, "").says("(1,1) is a wall");
    run("--start 1,2", "@.a").gives(2, "").says("marks one itself");
    run("--start 0,0", "..a").gives(2, "").says("from 1");
    run("--format edges --exit 1,1", "").gives(2, "").says("--exit does not fit");
}

#[test]
fn letters_that_a_legend_leaves_over_are_questioned() {
    run("--legend start=S", "#S.a.E#").gives(2, "").says("--legend exit=E");
    run("--legend start=S --goal keys", "#S.a.E#").gives(0, "2\n");
    let walls = "S.x.E\n..x..\n.....";
    run("--legend start=S,exit=E", walls).gives(2, "").says("--legend wall=x");
    run("--legend start=S,exit=E,wall=x", walls).gives(0, "8\n");
    run("--legend start=S,exit=E --goal exit", walls).gives(0, "4\n");
    let keyless = run("--legend start=*,exit=X", "1 3\n*BX\n\n1 3\n*RX\n\n0 0\n");
    assert_eq!(keyless.gives(0, "-1\n-1\n").err.matches("has no key").count(), 1);
}

#[test]
fn json_has_paths_and_says_what_is_proven() {
    let cases = run("--json", "@.a\n\n@#^\n\na@#@\n").json();
    assert_eq!(cases[0]["path"], json!([[1, 1], [1, 2], [1, 3]]));
    assert_eq!(cases[2]["paths"], json!([[[1, 2], [1, 1]], [[1, 4]]]));
    let gist = |case: &serde_json::Value| {
        json!([case["file"], case["case"], case["status"], case["cost"], case["optimal"]])
    };
    assert_eq!(gist(&cases[0]), json!(["-", 1, "found", 2, true]));
    assert_eq!(gist(&cases[1]), json!(["-", 2, "no-path", null, false]));
    assert_eq!(run("--json --algo dfs", "@a").json()[0]["optimal"], false);
    run("--algo greedy", "@a").gives(0, "1\n").says("not proven shortest");
}

pub(crate) fn too_hard_for_bfs() -> String {
    run("generate vault --size 60x60 --keys 40", "").out
}

#[test]
fn each_limit_ends_one_case_only() {
    let input = too_hard_for_bfs() + "1 2 0 0 0";
    for (limit, reason) in
        [("--max-states 99", "states"), ("--max-memory 2MiB", "memory"), ("--timeout 0.3", "time")]
    {
        run(&format!("--algo bfs {limit}"), &input).gives(3, "?\n1\n").says("case 1: gave up");
        let case = &run(&format!("--json --algo bfs {limit}"), &input).json()[0];
        assert_eq!((&case["status"], &case["reason"]), (&json!("gave-up"), &json!(reason)));
        assert!(case["cost"].is_null() && case["lower_bound"].is_u64());
    }
}

#[test]
fn each_answer_comes_before_the_next_case_is_sent() {
    let mut child = statespace("").spawn().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for columns in 2..5 {
        writeln!(child.stdin.as_mut().unwrap(), "1 {columns} 0\n0\n0").unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), (columns - 1).to_string());
    }
    assert!(child.wait().unwrap().success());
}

#[test]
fn mistyped_edges_are_not_taken_for_a_grid() {
    run("", "2,2,0\n0\n0\n").gives(2, "").says("numbers are separated by spaces");
    run("", "2 2 x\n0\n0\n").gives(2, "").says("expected the number of kinds of door");
    run("", "# a maze\n2 2 0\n0\n0\n").gives(0, "2\n");
    run("", "```text\n2 2 0\n0\n0\n```\n\n```\n1 2 0 0 0\n```").gives(0, "2\n1\n");
}

#[test]
fn a_long_walk_is_written_whole_and_in_its_turn() {
    let cases = run("--json", "1 2 0 0 0  1 70000 0 0 0  1 3 0 0 0").json();
    assert_eq!(cases.len(), 3);
    for (case, columns) in cases.iter().zip([2, 70_000, 3]) {
        assert!(case["path"] == json!((1..=columns).map(|column| [1, column]).collect::<Vec<_>>()));
    }
}
