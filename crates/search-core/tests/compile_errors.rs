//! Mistakes that must not compile, and what the compiler says about each.
//!
//! Only our own words are compared, so a new compiler breaks no test.

use std::{
    env, fs,
    io::Write,
    process::{Command, Stdio},
};

const MISTAKES: [(&str, &str); 7] = [
    ("Query::weighted(0, |&n: &u32| [(n, 2_u32)]).bfs()", "BFS needs steps that all cost one"),
    ("Query::weighted(0, |&n: &u32| [(n, 1_u32)]).zero_one_bfs()", "steps that cost a `ZeroOne`"),
    ("Query::weighted(0, |&n: &u32| [(n, 'x')])", "`char` cannot be the cost of a step"),
    ("Query::new(|&n: &u32| [n], 0)", "pass a closure to `Query::unweighted`"),
    ("Query::unweighted(0, |&n: &u32| [n]).goal_by(5_u32)", "`u32` is not a goal"),
    ("Query::unweighted(0, |&n: &u32| [n]).using(Vec::<u32>::new())", "takes a `Searcher"),
    ("Query::weighted(0, |&n: &u32| [(n, (1_u8, 1_u8))]).weighted_astar(2.0)", "cannot multiply"),
];

#[test]
fn mistakes_are_explained() {
    let test = env::current_exe().unwrap();
    let libraries = test.parent().unwrap();
    let files = fs::read_dir(libraries).unwrap().map(|entry| entry.unwrap().path());
    let library = files
        .filter(|path| path.extension().is_some_and(|extension| extension == "rlib"))
        .filter(|path| path.file_name().unwrap().to_string_lossy().starts_with("libsearch_core-"))
        .max_by_key(|path| path.metadata().unwrap().modified().unwrap())
        .unwrap();
    for (mistake, explanation) in MISTAKES {
        let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()))
            .args([
                "-",
                "--edition=2024",
                "--emit=metadata",
                "--out-dir",
                env!("CARGO_TARGET_TMPDIR"),
            ])
            .arg(format!("--extern=search_core={}", library.display()))
            .arg(format!("-Ldependency={}", libraries.display()))
            .stdin(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let program = format!("use search_core::Query; fn main() {{ let _ = {mistake}; }}");
        rustc.stdin.take().unwrap().write_all(program.as_bytes()).unwrap();
        let errors = String::from_utf8(rustc.wait_with_output().unwrap().stderr).unwrap();
        assert!(errors.contains(explanation), "{mistake}\n{errors}");
    }
}
