//! The formats `tiles`, `rush-hour` and `movingai`.

use std::fs;

use serde_json::json;

use crate::{finish, run, scratch, statespace};

#[test]
fn tiles_need_a_goal_and_answer_to_it() {
    let boards = "1 2 3\n4 0 6\n7 5 8\n\n2 1 3 4 5 6 7 8 0\n";
    run("--format tiles", boards).gives(2, "").says("--goal blank-last");
    for algo in ["idastar", "astar", "bidirectional", "bfs", "dijkstra"] {
        let args = format!("--format tiles --goal blank-last --algo {algo}");
        run(&args, boards).gives(0, "2\n-1\n");
        assert_eq!(run(&(args + " --json"), boards).json()[0]["moves"], json!(["5 up", "8 left"]));
    }
    let boards = "1 0 2 3 4 5 6 7 8\n1 2 3\n";
    run("--format tiles --goal blank-first", boards).gives(2, "1\n").says("<stdin>:2: row 2");
}

#[test]
fn rush_hour_names_its_slides_and_the_algorithms_that_fit() {
    let board = "ooCoooooCoooAACooooooooooooooooooooo";
    let solved = run("--format rush-hour --json", board).json();
    assert_eq!(solved[0]["moves"], json!(["C down 3", "A right 4"]));
    run("--format rush-hour --algo idastar", board).gives(2, "").says("these do: bfs, astar");
}

#[test]
fn scenarios_find_their_maps_beside_them() {
    let folder = scratch("scenarios");
    let solve = |file: &str, text: &str| {
        fs::write(folder.join(file), text).unwrap();
        finish(statespace(file).current_dir(&folder), "")
    };
    solve("a.map", "type octile\nheight 2\nwidth 4\nmap\n..@.\n..@.\n").says("give the .scen file");
    solve("b.map", "type octile\nheight 1\nwidth 2\nmap\n.?\n").gives(2, "");
    let good =
        "version 1\n0\tmaps/a.map\t4\t2\t0\t0\t1\t1\t1.41421\n0\tc:\\a.map\t4\t2\t0\t0\t3\t0\t0\n";
    for (last, status, message) in [
        ("", 0, ""),
        ("0 a.map 2 4 0 0 1 1 1", 2, "all.scen:4: a.map is 4 wide and 2 high"),
        ("0 b.map 2 1 0 0 1 0 1", 2, "b.map:5: '?' is not a cell"),
        ("0 c.map 2 1 0 0 1 0 1", 1, "all.scen:4: the map is missing: there is no c.map"),
    ] {
        solve("all.scen", &format!("{good}{last}")).gives(status, "1.414214\n-1\n").says(message);
    }
}

#[test]
fn tiles_may_be_pretty_printed() {
    let (rows, flat) =
        (json!([[1, 2, 3], [4, 5, 6], [7, 0, 8]]), json!([1, 2, 3, 4, 5, 6, 7, 0, 8]));
    let by_rows = "[\n[1,2,3],\n[4,5,6],\n[7,0,8]\n]";
    for board in [by_rows.to_owned(), format!("{rows:#}"), format!("```json\n{flat:#}\n```")] {
        run("--format tiles --goal blank-last", format!("{board}\n{board}")).gives(0, "1\n1\n");
    }
}
