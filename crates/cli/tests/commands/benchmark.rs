//! `compare` over many cases, its exports and pictures, and the options of pictures.

use std::fs;

use serde_json::json;

use crate::{finish, run, scratch, statespace};

const QUICK: &str = "compare --runs 1 --algo bfs,dijkstra";

#[test]
fn a_summary_is_one_table_of_geometric_means() {
    // BFS expands each cell of a corridor but the last.
    let corridors = "1 3 0 0 0  1 9 0 0 0  1 33 0 0 0";
    let bfs = &run(&format!("{QUICK} --summary --json"), corridors).json()[0]["strategies"][0];
    assert_eq!((&bfs["cases"], &bfs["solved"]), (&json!(3), &json!(3)));
    assert!((bfs["expanded"].as_f64().unwrap() - 8.0).abs() < 1e-9, "{bfs}");

    let ran = run(&format!("{QUICK} --summary --max-states 16"), corridors);
    let words: Vec<_> = ran.out.lines().nth(1).unwrap().split_whitespace().take(3).collect();
    assert_eq!((ran.status, words), (Some(3), vec!["bfs", "2/3", ">6"]), "{}", ran.out);
    assert_eq!(run(&format!("{QUICK} --summary --csv"), corridors).out.lines().count(), 3);
}

#[test]
fn exports_have_each_cases_size_and_keys_and_file_names_stay_text() {
    let folder = scratch("csv");
    for name in ["=1+1", "a,b.txt", "007"] {
        fs::write(folder.join(name), "@aab\n..A^\n").unwrap();
    }
    let compare = |args| finish(statespace(&format!("{QUICK} {args}")).current_dir(&folder), "");
    let csv = compare("--csv =1+1 a,b.txt 007").out;
    let lines: Vec<_> = csv.lines().collect();
    assert!(lines.len() == 7 && lines[0].starts_with("file,case,rows,columns,size,keys,strategy,"));
    for (line, file) in [(1, "./=1+1"), (3, "\"a,b.txt\""), (5, "./007")] {
        assert!(
            lines[line].starts_with(&format!("{file},1,2,4,8,2,bfs,bfs,,,found,,4,true,")),
            "{csv}"
        );
    }
    let case = &compare("--json 007").json()[0];
    assert_eq!((&case["size"], &case["keys"]), (&json!(8), &json!(2)));
    let tiles =
        &run("compare --runs 1 --json --format tiles --goal blank-first", "1 0 2 3").json()[0];
    assert_eq!((&tiles["size"], &tiles["keys"]), (&json!(4), &json!(null)));
}

#[test]
fn a_plot_is_against_what_varies() {
    for (sweep, axis) in [
        ("--size 5-30x5-30 --keys 2", "Size in cells"),
        ("--size 9x9 --keys 0-5", "Kinds of key"),
        ("--size 9x9 --keys 2", "Cost of the solution"),
    ] {
        let mazes = run(&format!("generate vault --count 7 {sweep}"), "").out;
        let plot = run(&format!("{QUICK} --plot - --title <&>"), mazes).out;
        assert!(
            plot.starts_with("<svg")
                && plot.ends_with("</svg>\n")
                && plot.contains("&lt;&amp;&gt;")
        );
        assert_eq!(
            (plot.matches(axis).count(), plot.matches("<circle").count()),
            (2, 28),
            "{axis}"
        );
    }
    assert!(run(&format!("{QUICK} --plot -"), "@^").out.contains("<circle"));
}

#[test]
fn an_animation_has_no_script_and_is_bounded() {
    let maze = run("generate dungeon --size 120x120 --keys 8 --copies 4", "").out;
    let svg = run("compare --runs 1 --algo bfs --animate -", maze).out;
    assert!(svg.contains("<animateMotion") && svg.matches("<animate ").count() > 30);
    assert!(!svg.contains("<script") && svg.len() < 700_000, "{} bytes", svg.len());
    run("compare --format tiles --goal blank-first --animate -", "1 0 2 3")
        .gives(2, "")
        .says("on a grid");
}

#[test]
fn no_file_gets_another_format_than_its_name_promises_or_two_pictures() {
    let folder = scratch("names");
    for (args, cause) in [
        ("show --svg a.png", "PNG cannot be written"),
        ("compare --plot a.PDF", "PDF cannot be written"),
        ("compare --animate a.gif", "GIF cannot be written"),
        ("compare --svg a.svg --plot ./a.svg", "two options write this file"),
    ] {
        finish(statespace(args).current_dir(&folder), "@^").gives(2, "").says(cause);
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

#[test]
fn a_puzzle_is_shown_unsolved_with_a_title_and_coordinates() {
    let shown = "Task\n  1 2 3\n1 @   ^\n2   ██\n@ start   ^ exit\n";
    run("show --no-solution --coordinates --title Task", "@.^\n.#.").gives(0, shown);
    let svg = run("show --no-solution --title Task --svg -", "@.^").out;
    assert!(svg.contains(">Task<") && !svg.contains("class=\"plain\"") && !svg.contains("costs"));
}

#[test]
fn robots_are_told_apart() {
    let text = run("show", "@a#b@").out;
    assert!(text.contains("@1a") && text.contains("b (1,4) by @2"), "{text}");
}

#[test]
fn a_range_is_drawn_anew_for_each_maze() {
    let mazes = run("generate mixed --size 2-4x5 --keys 0-4 --count 60", "").out;
    let cases = run("compare --runs 1 --algo bfs --json", mazes).json();
    let mut sizes: Vec<_> = cases.iter().map(|case| case["size"].as_u64().unwrap()).collect();
    sizes.sort_unstable();
    sizes.dedup();
    assert_eq!(sizes, [10, 15, 20]);
    run("generate mixed --keys 4-2", "").gives(2, "").says("from low to high");
    run("generate mixed --keys 0-65", "").gives(2, "");
    run("generate mixed --format grid", "").gives(2, "").says("several keys in a cell");
}
