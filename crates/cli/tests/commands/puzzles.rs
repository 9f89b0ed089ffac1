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
    let boards = "1 0 2 3 4 5 6 7 8\n1 2 3\n4 0\n";
    run("--format tiles --goal blank-first", boards).gives(2, "1\n").says("<stdin>:3: row 2");
}

#[test]
fn tiles_take_any_rectangle_and_any_goal() {
    for (goal, boards, moves) in [
        ("blank-last", "[[4, 2, 3], [5, 1, 0]]\n2 3 6\n1 5 9\n4 7 0\n10 8 11", "8\n9\n"),
        ("blank-last", "0 1 2 3 4\n\n2 3 1 4 0", "4\n-1\n"),
        ("snail", "3\n1 6 2\n8 5 3\n0 7 4", "8\n"),
        ("2,8,1,0,4,3,7,6,5", "728641053", "9\n"),
    ] {
        for algo in ["idastar", "bfs"] {
            run(&format!("--format tiles --goal {goal} --algo {algo}"), boards).gives(0, moves);
        }
    }
    run("--format tiles --goal 1,2,2,0", "").gives(2, "").says("--goal is no board");
    run("--format tiles --goal 1,2,3,0", "123456780").gives(2, "").says("the goal does not fit");
}

#[test]
fn a_scenario_finds_the_map_that_it_names() {
    let folder = scratch("scenario-layout");
    let write = |file: &str, text: &str| {
        fs::create_dir_all(folder.join(file).parent().unwrap()).unwrap();
        fs::write(folder.join(file), text).unwrap();
    };
    let map = |top| format!("type octile\nheight 2\nwidth 3\nmap\n{top}\n...\n");
    write("maps/set/a.map", &map(".@."));
    write("maps/set/b.map", &map(".@."));
    write("maps/set/c.map", &map("@.."));
    write("scenarios/set/own/b.map", &map(".@."));
    write("scenarios/set/b.map", &map("..."));
    for (name, length) in [("a", 4), ("old/a", 4), ("maps/set/b", 4), ("own/b", 4), ("b", 2)] {
        write("scenarios/set/one.scen", &format!("0 {name}.map 3 2 0 0 2 0 0"));
        for (file, from) in [("scenarios/set/one.scen", ""), ("one.scen", "scenarios/set")] {
            let done = finish(statespace(file).current_dir(folder.join(from)), "");
            done.gives(0, &format!("{length}.000000\n"));
        }
    }
    write("scenarios/set/one.scen", "0 c.map 3 2 0 0 2 0 0");
    let done = finish(statespace("explain scenarios/set/one.scen").current_dir(&folder), "");
    assert!(done.out.contains("the start is blocked"));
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
