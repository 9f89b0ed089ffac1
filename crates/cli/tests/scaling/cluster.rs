use std::net::TcpListener;

use crate::process::{Ended, Process, STARTING, file, run};
use crate::room::{Room, TINY, VAST, WIDE};

/// A file of free addresses.
fn hosts(count: usize) -> String {
    let _alone = STARTING.lock().unwrap();
    let held: Vec<_> = (0..count).map(|_| TcpListener::bind("127.0.0.1:0").unwrap()).collect();
    file(&held.iter().map(|it| format!("{}\r\n", it.local_addr().unwrap())).collect::<String>())
}

/// Starts a process for each pair of arguments and input. Unless told, they are very patient.
fn start<const N: usize>(processes: [(&str, &str); N]) -> [Process; N] {
    let hosts = hosts(N);
    std::array::from_fn(|process| {
        let (args, input) = processes[process];
        let patience = if args.contains("--peer-timeout") { "" } else { "--peer-timeout 60" };
        let args = format!("{args} {patience} --process {process} --hosts");
        Process::with_input(&args, &[&hosts], input)
    })
}

/// What process 0 prints, when all end well and the others print nothing.
pub(crate) fn output<const N: usize>(processes: [(&str, &str); N]) -> String {
    let outputs = start(processes).map(|process| process.end().success());
    assert!(outputs[1..].iter().all(String::is_empty));
    outputs[0].clone()
}

/// Two processes that are exchanging states, and would be for a long time.
fn in_mid_search(options: &str) -> [Process; 2] {
    let args = format!("explore --threads 1 --timeout 100 {options}");
    let mut processes = start([(&*args, &*VAST.grid()); 2]);
    while processes[0].line().trim_end().split(' ').nth(1).unwrap().len() < 6 {}
    processes
}

#[cfg(unix)]
fn signal(process: &Process, name: &str) {
    let kill = format!("kill -{name} {}", process.child.id());
    let mut shell = std::process::Command::new("sh");
    let sent = STARTING.lock().map(|_alone| shell.args(["-c", &kill]).status()).unwrap();
    assert!(sent.unwrap().success());
}

#[test]
fn counts_are_those_of_one_process() {
    let input = &*(WIDE.grid() + &TINY.grid());
    let expected = format!("{}\n{}", WIDE.answers().0, TINY.answers().0);
    assert_eq!(output([("explore", input)]), expected);
    assert_eq!(output([("explore", input), ("explore", &input.replace('\n', "\r\n"))]), expected);
    let threads = ["explore --threads 3", "explore --threads 2", "explore --threads 4"];
    assert_eq!(output(threads.map(|args| (args, input))), expected);
}

#[test]
fn bfs_finds_a_shortest_walk() {
    let lines = output([("--algo bfs --json", &*(WIDE.grid() + &TINY.grid())); 3]);
    let (wide, tiny) = lines.split_once('\n').unwrap();
    WIDE.check_walk(wide, WIDE.answers().1);
    TINY.check_walk(tiny, TINY.answers().1);
    assert_eq!(output([("", "@#a\n\n@.a\n#.@\n"); 2]), "-1\n1\n");
}

#[test]
fn astar_finds_a_shortest_walk() {
    for args in ["--algo astar --json", "--algo astar --heuristic none --json"] {
        WIDE.check_walk(&output([(args, &*WIDE.grid()); 2]), WIDE.answers().1);
    }
    let tiny = &*TINY.grid();
    for other in ["--algo bfs", "--algo astar --heuristic none"] {
        for process in start([("--algo astar", tiny), (other, tiny)]) {
            process.end().failure(2, "different puzzle or options");
        }
    }
}

#[test]
fn different_puzzles_or_options_are_refused_by_all() {
    let (tiny, other) = (&*TINY.grid(), &*Room { keys: 3, ..TINY }.grid());
    let odd = [("explore", other), ("explore --max-depth 3", tiny), ("", tiny), ("explore", "?")];
    for odd in odd {
        for process in start([("explore", tiny), odd]) {
            assert_eq!(process.end().failure(2, "different puzzle or options"), "");
        }
    }
    let [short, long] = start([("", tiny), ("", &tiny.repeat(2))]).map(Process::end);
    assert_eq!(short.failure(2, "different"), format!("{}\n", TINY.answers().1));
    long.failure(2, "different");
}

#[test]
fn one_limit_of_memory_ends_all() {
    let input = &*WIDE.grid();
    let ended = start([("explore", input), ("explore --max-memory 1MiB", input)]).map(Process::end);
    let [printed, _] = ended.map(|ended: Ended| ended.failure(3, "memory limit"));
    assert!(WIDE.answers().0.starts_with(&printed));
}

#[test]
fn a_killed_peer_ends_the_other() {
    for victim in 0..2 {
        let mut processes = Vec::from(in_mid_search(""));
        drop(processes.remove(victim));
        let message = format!("process {victim} (127.0.0.1:");
        processes.remove(0).end().failure(1, &message);
    }
}

#[cfg(unix)]
#[test]
fn a_frozen_peer_ends_the_other() {
    let [survivor, victim] = in_mid_search("--peer-timeout 4");
    signal(&victim, "STOP");
    survivor.end().failure(1, "silent");
}

#[test]
fn a_peer_that_never_comes_ends_the_other() {
    let args = "explore --peer-timeout 1 --process 0 --hosts";
    let ended = Process::with_input(args, &[&hosts(2)], &TINY.grid()).end();
    assert_eq!(ended.failure(1, "did not join"), "");
}

#[test]
fn bad_usage_is_refused_before_any_wait() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let hosts = file(&taken.local_addr().unwrap().to_string());
    let with = |args, hosts: &str| Process::with_input(args, &["--hosts", hosts], "@a").end();
    with("--process 0", &hosts).failure(1, "cannot start");
    with("--process 1", &hosts).failure(2, "no process 1");
    with("--process 0 --algo idastar", &hosts).failure(2, "--algo bfs or --algo astar");
    with("--process 0 --algo astar --weight 2", &hosts).failure(2, "--algo bfs or");
    with("", &hosts).failure(2, "--process");
    let faulty = file("\u{feff}127.0.0.1:1\n127.0.0.1\n");
    with("--process 0", &faulty).failure(2, &format!("{faulty}:2"));
    run("--process 0", "@a").failure(2, "--hosts");
    run("--threads 0", "@a").failure(2, "--threads");
}

#[cfg(unix)]
#[test]
fn ctrl_c_on_a_peer_is_named_as_the_cause() {
    // A handler here keeps the children from inheriting an ignored SIGINT.
    let always = std::sync::Arc::new(true.into());
    signal_hook::flag::register_conditional_default(libc::SIGINT, always).unwrap();
    let [survivor, victim] = in_mid_search("");
    signal(&victim, "INT");
    survivor.end().failure(1, "another process of the cluster was interrupted");
}

#[cfg(unix)]
#[test]
fn running_out_of_descriptors_is_named_as_the_cause() {
    let (hosts, maze) = (hosts(4), file(&TINY.grid()));
    let args = |process| format!("explore --peer-timeout 2 --process {process} --hosts");
    let _peers = [1, 2, 3].map(|process| Process::start(&args(process), &[&hosts, &maze]));
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", &format!(r#"ulimit -n 6; exec "$0" {} "$1" "$2""#, args(0))]);
    shell.args([env!("CARGO_BIN_EXE_statespace"), &hosts, &maze]);
    shell.stderr(std::process::Stdio::piped());
    let child = STARTING.lock().map(|_alone| shell.spawn()).unwrap().unwrap();
    let message = String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap();
    assert!(message.contains("run out of file descriptors"), "{message}");
}
