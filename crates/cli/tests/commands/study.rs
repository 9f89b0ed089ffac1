//! `compare`, `show`, `explain`, `generate` and the manuals.

use serde_json::json;

use crate::{finish, run, scratch, statespace};

#[test]
fn compare_runs_every_strategy_that_fits() {
    let cases = run("compare --json --runs 3 --weight 2 examples/castle.txt", "").json();
    let rows = cases[0]["strategies"].as_array().unwrap();
    assert_eq!((rows.len(), &cases[0]["agree"]), (9, &json!(true)));
    for row in rows {
        let excess = row["cost"].as_f64().unwrap() / 72.0 - 1.0;
        assert_eq!(row["optimal"] == true, row["excess"].is_null(), "{row}");
        assert!((row["excess"].as_f64().unwrap_or(0.0) - excess).abs() < 1e-9, "{row}");
        assert!(row["runs"] == 3 && row["ratio"].as_f64().unwrap() >= 1.0, "{row}");
    }
}

#[test]
fn a_strategy_that_gives_up_is_a_row_and_no_failure() {
    let maze = run("generate vault --size 30x30 --keys 10", "").out;
    let ran = run("compare --algo astar,bfs --max-states 20000 --markdown", &maze);
    let bfs = ran.out.lines().find(|line| line.starts_with("| bfs")).unwrap();
    assert!(ran.status == Some(0) && bfs.contains("gave up (states)"), "{}", ran.out);
    assert_eq!(run("compare --algo bfs --max-states 9", &maze).status, Some(3));
}

#[test]
fn a_file_holds_one_case() {
    let two = "@a\n\n@.b\n";
    let heat = run("compare --algo bfs,dfs --svg -", two);
    assert!(heat.out.starts_with("<svg") && heat.out.ends_with("</svg>\n"));
    assert_eq!(heat.says("--case").out.matches("<use ").count(), 2);
    assert!(run("explain --case 2 --dot -", two).out.contains("key b"));
    assert!(run("show --case 2 --svg -", two).out.contains("&lt;stdin&gt;, case 2"));
    run("show --case 3", two).gives(2, "").says("<stdin>: there is no case 3: the file has only 2");
    assert_eq!(run("show --svg missing/out.svg", two).says("missing/out.svg").status, Some(1));
}

#[test]
fn a_grid_map_is_drawn() {
    let folder = scratch("map-picture");
    std::fs::write(folder.join("a.map"), "type octile\nheight 2\nwidth 3\nmap\n..@\n...\n")
        .unwrap();
    let mut show = statespace("show --format movingai");
    let ran = finish(show.current_dir(folder), "version 1\n0 a.map 3 2 0 0 1 1 1.41\n");
    assert_eq!(ran.out.lines().skip(1).take(2).collect::<Vec<_>>(), ["@   ██", "  ^"]);
}

#[test]
fn colour_stays_out_of_pipes_unless_forced() {
    let coloured = |variables: &[(&str, &str)]| {
        let ran = finish(
            statespace("show").env_remove("NO_COLOR").envs(variables.iter().copied()),
            "@a\n\n?",
        );
        [ran.out.contains('\x1b'), ran.err.contains('\x1b')]
    };
    assert_eq!(coloured(&[]), [false; 2]);
    assert_eq!(coloured(&[("CLICOLOR_FORCE", "1")]), [true; 2]);
    assert_eq!(coloured(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]), [false; 2]);
}

#[test]
fn a_family_has_the_same_answers_in_each_format_that_holds_it() {
    let answers = |family: &str, format: &str| -> Vec<i32> {
        let mazes = run(
            &format!("generate {family} --size 12x15 --keys 3 --count 5 --format {format}"),
            "",
        );
        run("", mazes.out).out.lines().map(|line| line.parse().unwrap()).collect()
    };
    assert!(
        answers("rooms", "grid").len() == 5
            && answers("rooms", "grid") == answers("rooms", "edges")
    );
    let doubled: Vec<_> = answers("dungeon", "edges").iter().map(|steps| 2 * steps).collect();
    assert!(doubled.len() == 5 && doubled == answers("dungeon", "grid"));
    run("generate quadrants --format edges", "").gives(2, "").says("first cell to the last");
    run("generate quadrants --keys 0", "").gives(2, "").says("one kind of key");
    run("generate vault --size 5x5 --keys 9", "").gives(2, "").says("too small");
    run("generate open --size 99999x99999", "").gives(2, "").says("100 million");
    run("generate open --size 9000x9000 --format grid", "").gives(2, "").says("17999x17999");
}

#[test]
fn the_manuals_cover_the_options_of_every_command() {
    for manual in ["completions bash", "completions zsh", "completions fish", "man"] {
        let text = run(manual, "").out;
        for option in ["markdown", "copies", "dot", "legend"] {
            assert!(text.contains(option), "{manual} lacks {option}");
        }
    }
    for command in ["", "compare", "show", "explain", "generate"] {
        assert!(run(&format!("{command} --help"), "").out.contains("Examples:"), "{command}");
    }
}

#[test]
fn a_chosen_case_is_taken_from_each_file_and_no_more_is_read() {
    let ran = run("show --case 1 - examples/castle.txt", "@a\n\n@?\n");
    assert_eq!((ran.status, ran.out.matches(", case 1: ").count()), (Some(0), 2), "{}", ran.err);
    let ran = run("show --case 2 examples/castle.txt -", "@a\n\n@b\n");
    assert_eq!(ran.says("castle.txt: there is no case 2").status, Some(2));
    assert!(ran.out.starts_with("<stdin>, case 2"));
}

#[test]
fn no_input_is_overwritten() {
    let folder = scratch("overwrite");
    let files = [
        ("a.txt", "@a\n"),
        ("b.txt", "@b\n"),
        ("a.map", "type octile\nheight 1\nwidth 2\nmap\n..\n"),
        ("a.scen", "0 a.map 2 1 0 0 1 0 1\n"),
    ];
    for (name, text) in files {
        std::fs::write(folder.join(name), text).unwrap();
    }
    std::fs::hard_link(folder.join("a.txt"), folder.join("link")).unwrap();
    let status = |args| {
        let stdin = std::fs::File::open(folder.join("b.txt")).unwrap();
        statespace(args).current_dir(&folder).stdin(stdin).output().unwrap().status.code()
    };
    for args in [
        "show a.txt --svg ./a.txt",
        "compare a.txt --svg link",
        "explain a.txt b.txt --dot b.txt",
        "show --svg b.txt",
        "show a.scen --svg a.map",
    ] {
        assert_eq!(status(args), Some(2), "{args}");
    }
    for (name, text) in files {
        assert_eq!(std::fs::read_to_string(folder.join(name)).unwrap(), text);
    }
    assert_eq!(status("show a.txt --svg b.txt"), Some(0));
}

#[test]
fn water_is_drawn_as_water() {
    let folder = scratch("water");
    std::fs::write(folder.join("a.map"), "type octile\nheight 1\nwidth 5\nmap\n.WW.T\n").unwrap();
    let mut show = statespace("show --format movingai --svg a.svg");
    let ran = finish(show.current_dir(&folder), "0 a.map 5 1 0 0 3 0 0\n");
    assert_eq!(
        ran.out.lines().skip(1).collect::<Vec<_>>(),
        ["@ ~~~~^ ██", "@ start   ^ exit   ~ water"]
    );
    let picture = std::fs::read_to_string(folder.join("a.svg")).unwrap();
    assert!(picture.contains(r#"transform="scale(36)" d="M1 0h2v1h-2z""#));
}

#[test]
fn each_vehicle_is_one_shape_and_the_red_one_has_an_exit() {
    let picture =
        run("show --format rush-hour --svg -", "ooCoooooCoooAACooooooooooooooooooooo").out;
    let red_car = r##"width="44" height="20" rx="4" fill="#dc2626""##;
    for part in [red_car, r#"width="20" height="68""#, "<title>exit</title>"] {
        assert_eq!(picture.matches(part).count(), 3, "{part}");
    }
}
