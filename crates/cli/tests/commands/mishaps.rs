//! A closed pipe, a full disk, too little memory, and Ctrl-C.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::Command;
use std::sync::Arc;

use crate::solve::too_hard_for_bfs;
use crate::{finish, scratch, shell, statespace};

const COMMANDS: [&str; 11] = [
    "examples/castle.txt",
    "--json examples/castle.txt",
    "compare --algo bfs examples/castle.txt",
    "show examples/castle.txt",
    "show --svg - examples/castle.txt",
    "explain examples/castle.txt",
    "explore examples/castle.txt",
    "generate open --count 1000000000",
    "completions bash",
    "man",
    "--help",
];

#[test]
fn a_closed_pipe_ends_every_command_quietly() {
    for command in COMMANDS {
        let (_, closed) = std::io::pipe().unwrap();
        assert_eq!(finish(statespace(command).stdout(closed), "").gives(0, "").err, "");
    }
}

#[test]
fn a_closed_pipe_costs_neither_the_picture_nor_an_earlier_status() {
    let (picture, (_, closed)) = (scratch("closed-pipe").join("p.svg"), std::io::pipe().unwrap());
    let wide = format!("@{}a\n", ".".repeat(100)) + &format!("{}\n", "#".repeat(102)).repeat(100);
    finish(statespace("show --svg").arg(&picture).stdout(closed.try_clone().unwrap()), wide)
        .gives(0, "");
    assert!(picture.is_file());
    finish(statespace("no-such-file examples/castle.txt").stdout(closed), "").gives(1, "");
}

#[test]
fn a_picture_for_the_file_behind_standard_output_is_appended() {
    let folder = scratch("behind-stdout");
    let script = r#"echo old > log; "$0" show --svg /dev/stdout >> log; head -c 8 log"#;
    finish(shell(script).current_dir(folder), "@a").gives(0, "old\n<svg");
}

#[test]
fn the_layers_of_a_json_line_count_against_the_memory_limit() {
    let ran = finish(&mut statespace("explore --json --max-memory 1MiB"), "1 200000 0 0 0");
    let record = &ran.says("memory").json()[0];
    assert_eq!((ran.status, record["reason"].as_str()), (Some(3), Some("memory")));
    assert_eq!(record["states"], record["layers"].as_array().unwrap().len());
}

#[test]
fn a_full_disk_is_an_error_for_every_command() {
    for command in COMMANDS {
        let full = File::create("/dev/full").unwrap();
        finish(statespace(command).stdout(full), "").gives(1, "").says("standard output");
    }
}

/// A limit on the size of files stands in for a full disk.
#[test]
fn a_picture_that_cannot_be_written_leaves_the_old_one() {
    let folder = scratch("full-disk");
    fs::write(folder.join("old.svg"), "old").unwrap();
    std::os::unix::fs::symlink("old.svg", folder.join("link.svg")).unwrap();
    let script = r#"trap '' XFSZ; ulimit -f 1; "$0" show --svg new.svg"#;
    assert_eq!(finish(shell(script).current_dir(&folder), "@a").status, Some(1));
    for (blocks, status, start) in [(1, 1, "old"), (1000, 0, "<svg")] {
        let script = format!(r#"trap '' XFSZ; ulimit -f {blocks}; "$0" show --svg link.svg"#);
        assert_eq!(finish(shell(&script).current_dir(&folder), "@a").status, Some(status));
        assert_eq!(folder.read_dir().unwrap().count(), 2);
        assert!(fs::read_to_string(folder.join("old.svg")).unwrap().starts_with(start));
    }
}

#[test]
fn what_the_memory_cannot_hold_is_refused() {
    let folder = scratch("little-memory");
    fs::write(folder.join("a.map"), "type octile\nheight 8192\nwidth 8192\nmap\n").unwrap();
    for (args, input, status) in [
        ("generate dungeon --size 9000x9000", "", 2),
        ("--format movingai", "0 a.map 8192 8192 0 0 1 1 1", 1),
        ("--algo bfs", &too_hard_for_bfs(), 3),
        ("explore --json", &too_hard_for_bfs(), 3),
    ] {
        let mut capped = shell(&format!(r#"ulimit -v 100000; "$0" {args}"#));
        assert_eq!(finish(capped.current_dir(&folder), input).says("memory").status, Some(status));
    }
}

/// Presses Ctrl-C once `command` has printed a line, and gives all that it printed.
fn interrupt(command: &mut Command) -> String {
    // If this is a script's background job, a child would ignore SIGINT too. It inherits no handler.
    signal_hook::flag::register_conditional_default(libc::SIGINT, Arc::new(true.into())).unwrap();
    let mut child = command.spawn().unwrap();
    let (mut stdout, mut text) = (BufReader::new(child.stdout.take().unwrap()), String::new());
    stdout.read_line(&mut text).unwrap();
    assert!(shell(&format!("kill -INT {}", child.id())).status().unwrap().success());
    stdout.read_to_string(&mut text).unwrap();
    assert_eq!(child.wait().unwrap().signal(), Some(libc::SIGINT));
    text
}

#[test]
fn ctrl_c_keeps_the_answers_so_far() {
    let file = scratch("ctrl-c").join("mazes.txt");
    fs::write(&file, format!("1 2 0 0 0\n{}", too_hard_for_bfs().repeat(2))).unwrap();
    let printed = |args| interrupt(statespace(args).arg(&file));
    assert!(printed("--algo bfs --threads 1").starts_with("1\n?\n"));
    assert!(printed("--algo bfs --threads 2").starts_with("1\n?\n"));
    assert!(printed("explore").starts_with("0 1\n1 1\n\n0 1\n"));
    assert!(printed("show --algo bfs").contains("case 2: gave up"));
    assert!(printed("compare --algo bfs --runs 1").contains("gave up (interrupted)"));
}

#[test]
fn an_ignored_ctrl_c_stays_ignored() {
    let mut child = shell(r#"trap '' INT; exec "$0" --threads 1"#).spawn().unwrap();
    let (mut stdin, mut text) = (child.stdin.take().unwrap(), String::new());
    let mut stdout = BufReader::new(child.stdout.take().unwrap());
    for maze in ["@a\n\n", "@.a\n\n"] {
        stdin.write_all(maze.as_bytes()).unwrap();
        stdout.read_line(&mut text).unwrap();
        assert!(shell(&format!("kill -INT {}", child.id())).status().unwrap().success());
    }
    drop(stdin);
    assert_eq!((child.wait().unwrap().code(), &*text), (Some(0), "1\n2\n"));
}

#[test]
fn a_map_with_a_key_in_every_cell_is_drawn_and_explained_in_little_memory() {
    let row: String = ('a'..='z').cycle().take(1000).chain(['\n']).collect();
    let map = format!("@{}", &row.repeat(1000)[1..]);
    for (command, status, text) in [("show", 0, "26. a (1,27)"), ("explain", 3, "memory")] {
        let script = format!(r#"ulimit -v 100000; "$0" {command} --max-memory 16MiB"#);
        let ran = finish(&mut shell(&script), &map);
        assert!(ran.status == Some(status) && ran.out.contains(text), "{command}: {}", ran.err);
    }
}

#[test]
fn ctrl_c_stops_a_maze_that_is_being_written() {
    let text = interrupt(&mut statespace("generate dungeon --size 500x500"));
    assert!(text.len() < 1 << 20, "{} bytes", text.len());
}

#[test]
fn ctrl_c_leaves_the_old_picture() {
    let folder = scratch("ctrl-c-picture");
    fs::write(folder.join("old.svg"), "old").unwrap();
    fs::write(folder.join("hard.txt"), too_hard_for_bfs()).unwrap();
    // The error for the missing file is the line that shows that the run has begun.
    let script = r#"exec "$0" show --algo bfs --svg old.svg missing.txt hard.txt 2>&1"#;
    interrupt(shell(script).current_dir(&folder));
    assert_eq!(fs::read_to_string(folder.join("old.svg")).unwrap(), "old");
}
