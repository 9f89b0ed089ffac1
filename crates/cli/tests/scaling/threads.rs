use std::io::Write;

use crate::process::{Process, file, run};
use crate::room::{Room, TINY, WIDE};

#[test]
fn a_wide_search_finds_a_shortest_walk_on_any_number_of_threads() {
    let steps = WIDE.answers().1;
    for threads in 1..=3 {
        for algo in ["bfs", "astar --heuristic none", "astar --heuristic manhattan"] {
            let args = format!("--algo {algo} --json --threads {threads}");
            WIDE.check_walk(&run(&args, &WIDE.grid()).success(), steps);
        }
    }
}

#[test]
fn answers_and_errors_keep_their_order() {
    let rooms = [1, 9, 2, 11, 3, 5, 4].map(|keys| Room { side: 5, keys });
    let cases: String = rooms.map(Room::grid).concat().repeat(40);
    let answers = rooms.map(|room| format!("{}\n", room.answers().1)).concat().repeat(40);
    let (good, bad) = (file(&cases), file(&format!("{cases}@?a\n")));
    for threads in [1, 2, 7] {
        let args = format!("--algo bfs --threads {threads}");
        let ended = Process::with_input(&args, &[&bad, &good], "").end();
        assert_eq!(ended.failure(2, &format!("{bad}:1681")), answers.repeat(2));
        assert_eq!(run(&args, &cases).success(), answers);
    }
}

#[test]
fn a_case_that_fits_alone_fits_among_others() {
    let args = |bytes: u64, threads| format!("--algo bfs --max-memory {bytes} --threads {threads}");
    let fits = |&bytes: &u64| run(&args(bytes, 1), &WIDE.grid()).status == Some(0);
    let least = (2..40).map(|mebibytes| mebibytes << 20).step_by(2).find(fits).unwrap();
    let expected = format!("{}\n", WIDE.answers().1).repeat(4);
    assert_eq!(run(&args(least, 4), &WIDE.grid().repeat(4)).success(), expected);
    let ended = run(&args(1 << 20, 4), &(WIDE.grid().repeat(2) + &TINY.grid()));
    assert_eq!(ended.failure(3, "memory"), format!("?\n?\n{}\n", TINY.answers().1));
}

#[test]
fn an_answer_comes_before_the_next_case_is_typed() {
    let (mut process, mut stdin) = Process::start("--algo bfs --threads 3", &[]);
    for room in [WIDE, TINY, WIDE, TINY] {
        stdin.write_all(room.grid().as_bytes()).unwrap();
        assert_eq!(process.line(), format!("{}\n", room.answers().1));
    }
}
