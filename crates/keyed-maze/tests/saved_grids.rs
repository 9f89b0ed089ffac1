//! Grids as people type and save them: each reads as its clean twin, or is refused for its cause.

use keyed_maze::Maze;
use keyed_maze::format::{
    Cause, EdgesReader, GridOptions, GridReader, Note, ReadError, looks_like_grid,
};

fn reader<'a>(legend: &str, text: &'a str) -> GridReader<&'a [u8]> {
    let mut options = GridOptions::default();
    options.legend = legend.parse().unwrap();
    GridReader::new(text.as_bytes(), options)
}

fn all(mazes: impl Iterator<Item = Result<Maze, ReadError>>) -> Result<Vec<Maze>, (u64, Cause)> {
    mazes.collect::<Result<_, _>>().map_err(|error| match error {
        ReadError::Parse(error) => (error.line, error.cause),
        other => panic!("{other}"),
    })
}

/// Holds each of `texts` to `clean`, whose mazes are separated by `|` and their rows by spaces.
#[track_caller]
fn read_as(clean: &str, legend: &str, texts: &[&str]) {
    let arrays =
        clean.split('|').map(|maze| format!("{:?}\n", maze.split(' ').collect::<Vec<_>>()));
    let clean = all(reader("", &arrays.collect::<String>())).unwrap();
    let differs = |text: &&str| match all(reader(legend, text)) {
        Ok(mazes) if mazes != clean => Some(format!("{text:?} is misread")),
        Ok(_)
            if legend.is_empty()
                && looks_like_grid(format!("{text}\n").as_bytes()) != Some(true) =>
        {
            Some(format!("{text:?} is not detected"))
        }
        Ok(_) => None,
        Err(fault) => Some(format!("{text:?}: {fault:?}")),
    };
    let faults: Vec<_> = texts.iter().filter_map(differs).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_gap_in_a_spaced_border_and_a_printed_array_change_nothing() {
    read_as("##### #@#.# #...^ #####", "", &["# # # # #\n# @ #   #\n#       ^\n# # # # #"]);
    read_as("@#^ ...", "", &["array([['@', '#', '^'],\n       ['.', '.', '.']])"]);
}

#[test]
fn a_row_of_keys_and_floor_is_a_row_whatever_it_spells() {
    read_as("pcva..h.sn b......bn. i.k@......", "", &["pcva..h.sn\nb......bn.\ni.k@......"]);
    read_as("g.@.h. quiz..", "", &["g.@.h.\nquiz.."]);
}

#[test]
fn text_round_a_maze_is_left_out() {
    let lines = [
        "Crypt",
        "CRYPT",
        "Dungeon",
        "Face",
        "MyMaze",
        "Level 1: the cellar",
        "Case #1:",
        "#1",
        "1",
        "L1",
        "# my cave",
        "## Level 2",
        "#Cave",
        "// @ is the start",
        "; 1",
        "=== Maze ===",
        "Title\n-----",
        "[Level 1]",
        "迷宫",
        "Legend: # wall, . floor, @ start",
        "Höhle",
        "Answer: 2",
    ];
    for (clean, legend) in [("##### #@.a# #####", ""), ("##### #@.a# #####", "floor=space,floor=.")]
    {
        let maze = clean.replace(' ', "\n");
        let texts = lines.map(|line| {
            [
                format!("{line}\n{maze}"),
                format!("{line}\n\n{maze}"),
                format!("{maze}\n{line}"),
                format!("{line}\n3 5\n{maze}\n{line}"),
                format!("{maze}\n\n{line}"),
            ]
        });
        read_as(clean, legend, &texts.iter().flatten().map(String::as_str).collect::<Vec<_>>());
    }
    read_as(
        "@.a .#.",
        "",
        &[
            "The yard\n@.a\n.#.",
            "Dungeon\n@.a\n.#.\nsolved in 2",
            "@.a // start\n.#.  <- a pillar",
            "@.a\n// the second row\n.#.",
            "1\n2 3\n@.a\n.#.",
            "2 3 20\n@.a\n.#.",
            "2\n3\n@.a\n.#.",
        ],
    );
    read_as(
        "##### #@.^# #####",
        "start=S,exit=E",
        &["Stage\n#####\n#S.E#\n#####", "Stage\n\n#####\n#S.E#\n#####"],
    );
}

#[test]
fn text_and_numbers_part_mazes() {
    read_as(
        "@.a ...|@b. ...",
        "",
        &[
            "Maze 1\n@.a\n...\nMaze 2\n@b.\n...",
            "2\n2 3\n@.a\n...\n2 3\n@b.\n...",
            "2\n\n@.a\n...\n\n@b.\n...",
            "2\n2\n@.a\n...\n2\n@b.\n...",
            "@.a\n...\n---\n@b.\n...",
            "One\n===\n@.a\n...\n*****\nTwo\n===\n@b.\n...\n___",
            "{\"grid\":[\"@.a\",\"...\"],\"steps\":2}\n{\"id\":2,\"grid\":[\"@b.\",\"...\"]}",
        ],
    );
    read_as(
        "#### #@a# ####|#### #b@# ####",
        "",
        &[
            "Hall\n####\n#@a#\n####\nCave\n####\n#b@#\n####",
            "#,#,#,#\n#,@,a,#\n#,#,#,#\n,,,\n#,#,#,#\n#,b,@,#\n#,#,#,#",
        ],
    );
    read_as("@.^", "start=0,exit=1", &["1\n1 3\n0.1"]);
}

#[test]
fn rows_of_letters_and_of_pillars_stay_rows() {
    for clean in [
        "abc @..",
        "@.. ABC abc",
        "bad .@.",
        "abc ### @..",
        "@key ....",
        "@qwe rtyu iopz",
        "b A a @ B",
        "abc @.d",
        "xyz @.. XYZ ..^",
        "Bad @b. .AD ...",
        "aBd @.^",
        "XXX @.^",
        "aaa a@a aaa",
    ] {
        read_as(clean, "", &[&clean.replace(' ', "\n")]);
    }
    read_as("#.#.#.# @.....^ #.#.#.#", "floor=space", &["# # # #\n@     ^\n# # # #"]);
    read_as("#.#.# .@.^. #.#.#", "floor=space", &["# # #\n @ ^\n# # #"]);
    read_as("##### #.#.# #@.^# #####", "floor=space", &["#####\n# # #\n#@ ^#\n#####"]);
    read_as("@X^ ...", "start=S,exit=E", &["SXE\n..."]);
    read_as("@.#.^ ..#..", "floor=comma", &["@,#,^\n,,#,,"]);
}

#[test]
fn separators_part_cells() {
    read_as(
        "##### #@.a# #####",
        "",
        &[
            "# # # # #\n# @ . a #\n# # # # #",
            "# # # # #\n# @   a #\n# # # # #",
            "#, #, #, #, #\n#, @, ., a, #\n#, #, #, #, #",
            "#;#;#;#;#\n#;@;;a;#\n#;#;#;#;#",
            "#\t#\t#\t#\t#\n#\t@\t\ta\t#\n#\t#\t#\t#\t#",
            "#,#,#,#,#,\n#,@,,a,#,\n#,#,#,#,#",
            "sep=;\n\"#\";#;#;#;#\n#;\"@\";\"\";a;#\n#;#;#;#;#",
            "Crypt,,,,,\n,,,,,\n,#,#,#,#,#\n,#,@,.,a,#\n,#,#,#,#,#\n,,,,,",
            "\"Maze, the first\",,,,\n#,#,#,#,#\n#,@,.,a,#\n#,#,#,#,#",
            "A,B,C,D,E\n#,#,#,#,#\n#,@,.,a,#\n#,#,#,#,#",
            "x,y,z,w,v\n#,#,#,#,#\n#,@,.,a,#\n#,#,#,#,#",
            ",0,1,2,3,4\n0,#,#,#,#,#\n1,#,@,.,a,#\n2,#,#,#,#,#",
            "\t0\t1\t2\t3\t4\n0\t#\t#\t#\t#\t#\n1\t#\t@\t\ta\t#\n2\t#\t#\t#\t#\t#",
            "   0  1  2  3  4\n0  #  #  #  #  #\n1  #  @  .  a  #\n2  #  #  #  #  #",
            "\"\",\"V1\",\"V2\",\"V3\",\"V4\",\"V5\"\n\"1\",#,#,#,#,#\n\"2\",#,@,.,a,#\n\"3\",#,#,#,#,#",
            "0,#,#,#,#,#\n1,#,@,.,a,#\n2,#,#,#,#,#",
            "#,#,#,#,#\r\r\n#,@,.,a,#\r\r\n#,#,#,#,#\r\r\n",
            "['#', '#', '#', '#', '#']\n['#', '@', '.', 'a', '#']\n['#', '#', '#', '#', '#']",
            "3 5\n# # # # #\n# @ . a #\n# # # # #",
            "maze = [['#','#','#','#','#'],\n ['#','@','.','a','#'],\n ['#','#','#','#','#']]",
        ],
    );
    read_as("@#^ ... .#.", "", &["@\t#\t^\n\t\t\n\t#", "@,#,^\n,,\n,#,"]);
    read_as("@#^ ...", "", &["0,1,2\n@,#,^\n.,.,.", ",A,B,C\n1,@,#,^\n2,,,", "LVL\n2 3\n@#^\n..."]);
    read_as(
        "@.# #.^",
        "wall=1,floor=0,start=2,exit=3",
        &[
            "201\n103",
            "2 0 1\n1 0 3",
            "2 3\n2 0 1\n1 0 3\n0 0",
            "1\n2 3\n2 0 1\n1 0 3",
            "2,0,1\n1,0,3",
            "[2, 0, 1]\n[1, 0, 3]",
            "[2 0 1]\n[1 0 3]",
            ",0,1,2\n0,2,0,1\n1,1,0,3",
            "   0  1  2\n0  2  0  1\n1  1  0  3",
            "[[2 0 1]\n [1 0 3]]",
            "[\n[\n2,\n0,\n1\n],\n[1,0,3]]",
            "2.0 0.0 1.0\n1.00e+00 0.0 3.0",
        ],
    );
    read_as(
        "@.# #.^",
        "wall=10,floor=-1,start=hero,exit=3",
        &["hero,-1,10\n10,-1,3", "hero -1 10\n  10 -1  3"],
    );
    read_as(
        "@.# #.^",
        "wall=⬛️,floor=⬜,start=🧙‍♀️,exit=🏁",
        &["🧙‍♀️⬜⬛️\n⬛⬜️🏁", "🧙‍♀️ ⬜ ⬛️\n⬛ ⬜ 🏁", r#"["🧙‍♀️⬜⬛", "⬛⬜\ud83c\udfc1"]"#],
    );
}

#[test]
fn rows_are_read_from_the_source_of_a_program() {
    read_as(
        "@#^ ...",
        "",
        &[
            "\"@#^\"\n\"...\"",
            "  '@#^',\n  '...',",
            "String maze =\n\"@#^\\n\" +\n\"...\\n\";",
            r#"{"@#^", "..."}"#,
            r#"grid = ["@#^", "..."]  # easy"#,
            "array([['@', '#', '^'],\n ['.', '.', '.']], dtype='<U1')",
            "String[] grid = {\n  \"@#^\", // top\n  \"...\"\n};",
            "char grid[2][3] =\n{\n  {'@','#','^'},\n  {'.','.','.'}\n};",
            "char g[2][3] = {{'@','#','^'},\n{'.','.','.'}};",
            r#"grid := []string{"@#^", "..."}"#,
            r#"let grid = vec!["@#^", "..."];"#,
            r#"{"size":[2,3],"grid":["@#^","..."]}"#,
            "{\n \"name\": \"Crypt\",\n \"grid\": [\n  \"@#^\",\n  \"...\"\n ],\n \"steps\": 4\n}",
        ],
    );
    read_as(
        "@#^ ...",
        "wall=1,floor=0,start=2,exit=3",
        &["int m[2][3] = {\n{2, 1, 3},\n{0, 0, 0}};"],
    );
}

#[test]
fn tabs_after_a_single_column_are_stray() {
    read_as("@ # ^", "", &["@\t\n#\t\n^\t"]);
}

#[test]
fn half_a_maze_gets_no_answer() {
    let is_cut =
        |first: Option<_>| matches!(all(first.into_iter()), Err((_, Cause::BlankLineInside)));
    assert!(is_cut(reader("", "@#^\n\n...").next()));

    let matrices = |text: &'static str| {
        let mut options = GridOptions::default();
        options.legend = "wall=1,floor=0".parse().unwrap();
        (options.start, options.exit) = (Some((0, 0).into()), Some((0, 2).into()));
        GridReader::new(text.as_bytes(), options)
    };
    assert!(is_cut(matrices("010\n\n000").next()));
    assert!(is_cut(matrices("0,1,0\n0,1,0\n\n0,0,0").next()));
    assert_eq!(all(matrices("010\n000\n\n000\n011")).unwrap().len(), 2);
}

#[test]
fn what_could_be_two_things_is_refused() {
    let unknown = |symbol, column| Cause::UnknownSymbol { symbol, column };
    for (legend, text, line, cause) in [
        ("", "Crypt\n@...a\n.....", 1, Cause::TextOrRow),
        ("", "Maze: ...\n@#^", 1, Cause::TextOrRow),
        ("", "grid = \"\"\"...\n@#^\n\"\"\"", 1, Cause::TextOrRow),
        ("floor=space", "# # # # #\n# @ #   #\n#       ^\n# # # # #", 1, Cause::SeparatorOrSymbol),
        ("", "Bad\n@.a\n...", 1, Cause::TextOrRow),
        ("", "LVL\n@.a\n.#^", 1, Cause::TextOrRow),
        ("", "@.a\n.#^\nTBD", 3, Cause::TextOrRow),
        ("", "x,y,z\n@,.,a\n.,.,.", 1, Cause::TextOrRow),
        ("", "#,#,#\n\n#,@,^\n#,#,#", 3, Cause::BlankLineInside),
        ("", "@,.,a\n\n.,.,b", 3, Cause::BlankLineInside),
        ("", "####\n#@a#\n\n#.b#\n####", 4, Cause::BlankLineInside),
        ("floor=space", "# my cave\n## ### ##\n#@ #  ^ #\n#########", 1, Cause::TextOrRow),
        ("floor=space", "#####\n#@ ^#  the start\n#####", 2, Cause::TextOrRow),
        ("floor=space", "# # #\n# @ #\n# ^ #", 1, Cause::SeparatorOrSymbol),
        ("floor=comma", "#,#,#\n#,@,#\n#,^,#", 1, Cause::SeparatorOrSymbol),
        ("", "@,\n#,\n^,", 1, Cause::MarginOrFloor),
        ("", "3\n1 2\n@a\n1 2\n@a", 1, Cause::CaseCount),
        ("start=S", "#S.a.E#", 1, Cause::DoorOrExit),
        ("start=S,exit=E", "S.x.E\n..x..", 1, Cause::KeysOrWalls('x')),
        ("", "wwwww\nw@w^w\nw...w\nwwwww", 1, Cause::KeysOrWalls('w')),
        ("", "o@ooo\no...o\nooo^o", 1, Cause::KeysOrWalls('o')),
        ("", "@.^\n---\n...", 3, Cause::BlankLineInside),
        ("", "grid = (\"...\",\n\"@#^\",\n)", 1, Cause::TextOrRow),
        ("start=S,exit=E", "EASY\nS#E.\n....", 1, Cause::TextOrRow),
        ("", "_____\n@###^", 1, unknown('_', 1)),
        ("", "@#^\n---", 2, unknown('-', 1)),
        ("", "@#^\n…", 2, unknown('…', 1)),
        (
            "",
            r#"[{"grid":["@a"]},{"grid":["@b"]}]"#,
            1,
            Cause::BadJson { expected: "nothing after the closing bracket" },
        ),
        (
            "",
            "['@','a']\n['@','b']",
            2,
            Cause::BadJson { expected: "one `[` and `]` round all rows" },
        ),
        ("exit=EE", "@.EE", 1, Cause::NoSeparator),
        ("", ".?.\n@.a", 1, unknown('?', 2)),
        ("", "@.a\n~~~", 2, unknown('~', 1)),
        ("", "@,.,a\n.,lava,.", 2, Cause::UnknownCell { column: 2 }),
        ("", "@,.,a\n.,.", 2, Cause::RaggedRow { expected: 3, found: 2 }),
        ("wall=1,floor=0,start=2,exit=3", "050\n203", 1, unknown('5', 2)),
    ] {
        assert_eq!(all(reader(legend, text)).err(), Some((line, cause)), "{text:?}");
    }
}

#[test]
fn an_input_gets_one_note_of_each_kind() {
    let mut reader = reader("", "@aA^\n1 3 9\n@B^\n1 3 9\n@C^");
    let notes = [(); 3].map(|()| reader.next().map(|_| reader.new_notes().to_vec()).unwrap());
    let second = vec![Note::ThirdNumber { line: 2 }, Note::KeylessDoor { door: 'B', line: 2 }];
    assert_eq!(notes, [vec![], second, vec![]]);
}

#[test]
fn a_count_of_edges_cases_is_told_from_a_number_of_rows() {
    let edges = |text: &str| all(EdgesReader::new(text.as_bytes()));
    let clean = edges("2 2 1 0 0 1 4 1 0 0");
    assert_eq!(edges("2\n2 2 1\n0\n0\n1 4 1\n0\n0\n"), clean);
    assert_eq!(edges("2\n2 1 0\n0\n1 4 1\n0\n0\n"), clean);
    assert_eq!(edges("3\n2 2 1\n0\n0\n1 4 1\n0\n0\n"), Err((1, Cause::CaseCount)));
}

#[test]
fn titles_and_comments_in_edges_are_skipped() {
    let edges = |text: &str| all(EdgesReader::new(text.as_bytes()));
    let clean = edges("2 2 1 0 0 1 4 1 0 0");
    for text in [
        "Case 1:\n2 2 1\n0\n0\n\nCase #2:\n1 4 1\n0\n0\nThe end",
        "Sample Input\n------------\n2\nMaze 1\n2 2 1\n0\n0\nMaze 2\n1 4 1\n0\n0\n",
        "# made in 2024 10 3\n2 2 1 // the size\nWalls:\n0\n# 1 1 1 2 0\n0\n1 4 1 0 0",
    ] {
        assert_eq!(edges(text), clean, "{text}");
        assert_ne!(looks_like_grid(text.as_bytes()), Some(true), "{text}");
    }
    // These lines may hold numbers of the maze.
    for (text, line) in [("Case 1: 2 2 1\n0\n0", 1), ("2 2 1\nwalls: 0\n0", 2)] {
        assert!(matches!(edges(text), Err((at, Cause::NotANumber { .. })) if at == line), "{text}");
    }
}
