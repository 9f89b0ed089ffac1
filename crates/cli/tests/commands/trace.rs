//! `trace`.

use std::io::{BufRead, BufReader, Write};

use serde_json::json;

use crate::{run, statespace};

#[test]
fn a_trace_has_each_state_with_g_h_f_and_the_open_list() {
    let table = "\
<stdin>, case 1: astar (manhattan)
   step       g       h       f    open  state (cells)
      1       0       2       2       1  (1,2)
      2       1       3       4       1  (1,1) with a
      3       2       2       4       1  (1,2) with a
      4       3       1       4       1  (1,3) with a
the shortest solution costs 4
";
    run("trace --heuristic manhattan", "a@A^").gives(0, table);
    let second =
        |args| run(&format!("trace --json --heuristic manhattan {args}"), "a@A^").json().remove(1);
    assert_eq!(
        (&second("--weight 2")["f"], &second("--algo greedy")["f"]),
        (&json!(7.0), &json!(3))
    );
}

#[test]
fn every_strategy_has_a_line_for_each_expansion() {
    let castle = include_str!("../../../../examples/castle.txt");
    for (format, input) in [
        ("", castle),
        ("--format tiles --goal blank-last", "4 1 3 7 2 6 0 5 8"),
        ("--format rush-hour", "ooCoooooCoooAACooooooooooooooooooooo"),
    ] {
        let compared =
            run(&format!("compare --json --runs 1 --max-states 3000 {format}"), input).json();
        for row in compared[0]["strategies"].as_array().unwrap() {
            let heuristic = row["heuristic"].as_str().map(|name| format!("--heuristic {name}"));
            let (algo, heuristic) = (row["algo"].as_str().unwrap(), heuristic.unwrap_or_default());
            let args = format!("--json --max-states 3000 {format} --algo {algo} {heuristic}");
            let lines = run(&format!("trace {args}"), input).json();
            let solved = run(&format!("{args} --threads 1"), input).json();
            assert_eq!(json!(lines.len()), solved[0]["expanded"], "{args}");
            assert!(lines.iter().all(|line| line["state"].is_string()), "{args}");
            if heuristic.ends_with("manhattan") || heuristic.is_empty() {
                assert!(
                    lines.iter().all(|line| line["h"].is_u64() != heuristic.is_empty()),
                    "{args}"
                );
            }
        }
    }
}

#[test]
fn taking_a_key_is_a_free_move_of_zero_one_bfs() {
    let lines = run("trace --json --algo zero-one-bfs", "@aA^").json();
    let free: Vec<_> = lines.iter().filter(|line| line["free"] == true).collect();
    assert_eq!(free.len(), 1, "{lines:?}");
    assert_eq!((&free[0]["state"], &free[0]["g"]), (&json!("(1,2) with a"), &json!(1)));
}

#[test]
fn a_trace_is_streamed_and_ends_with_its_reader() {
    let maze = run("generate vault --size 60x60 --keys 24", "").out;
    let mut child = statespace("trace --json --algo bfs").spawn().unwrap();
    child.stdin.take().unwrap().write_all(maze.as_bytes()).unwrap();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert!(first.contains("\"g\":0") && child.wait().unwrap().success(), "{first}");
}
