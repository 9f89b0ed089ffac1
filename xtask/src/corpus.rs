//! Checks the product against puzzles with known answers.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};

/// The options that well-known public sets need, by the name of their folder.
const SET_OPTIONS: &[(&str, &[&str])] = &[
    ("boj1194", &["--legend", "start=0,exit=1"]),
    ("korf100", &["--format", "tiles", "--goal", "blank-first"]),
    ("rushhour", &["--format", "rush-hour"]),
];

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Folders with an answers.tsv or with Moving AI .scen files, or folders of such folders
    ///
    /// answers.tsv has the columns `file` and `answer`, and perhaps `case`. An answer is a cost, the
    /// costs of a file's cases with spaces between, or `error` and perhaps the line at fault.
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// Check this binary, and build none
    #[arg(long)]
    binary: Option<PathBuf>,
    /// Options for statespace, in place of those that a well-known set gets
    #[arg(last = true)]
    options: Vec<String>,
}

/// What one file should give.
#[derive(Debug, PartialEq)]
enum Expected {
    /// The cost of each case whose cost is known, by its number from 1.
    Costs(BTreeMap<usize, f64>),
    /// The same, rounded to six significant digits.
    Lengths(BTreeMap<usize, f64>),
    /// Status 2, and a message that names this line, if one is given.
    Error(Option<u64>),
}

type Set = BTreeMap<PathBuf, Expected>;

pub(crate) fn run(args: &Args) -> Result<()> {
    let mut sets = Vec::new();
    for folder in &args.folders {
        let before = sets.len();
        find_sets(folder, &mut sets).with_context(|| format!("in {}", folder.display()))?;
        ensure!(sets.len() > before, "{} holds no puzzles with answers", folder.display());
    }
    let binary = args.binary.clone().map_or_else(crate::cargo::build_binary, Ok)?;

    let mut wrong = 0;
    for (folder, set) in sets {
        let known = SET_OPTIONS.iter().find(|(name, _)| folder.ends_with(name));
        let options: Vec<&str> = match known {
            Some((_, options)) if args.options.is_empty() => options.to_vec(),
            _ => args.options.iter().map(String::as_str).collect(),
        };
        let (started, mut right) = (Instant::now(), 0);
        for (file, expected) in &set {
            match check(Command::new(&binary).args(&options), file, expected) {
                Ok(()) => right += 1,
                Err(error) => println!("WRONG {}: {error:#}", file.display()),
            }
        }
        let (all, time) = (set.len(), started.elapsed());
        println!("{}: {right} of {all} files right in {time:.2?}", folder.display());
        wrong += all - right;
    }
    ensure!(wrong == 0, "{wrong} files did not give their known answers");
    Ok(())
}

fn find_sets(folder: &Path, sets: &mut Vec<(PathBuf, Set)>) -> Result<()> {
    let mut entries: Vec<_> =
        fs::read_dir(folder)?.map(|e| Ok(e?.path())).collect::<Result<_>>()?;
    entries.sort();
    let mut set = Set::new();
    for path in &entries {
        if path.ends_with("answers.tsv") {
            set.extend(read_answers(folder, &fs::read_to_string(path)?).context("in answers.tsv")?);
        } else if path.extension().is_some_and(|extension| extension == "scen") {
            set.insert(path.clone(), read_scenarios(&fs::read_to_string(path)?)?);
        } else if path.is_dir() {
            find_sets(path, sets)?;
        }
    }
    for (file, _) in set.extract_if(.., |file, _| file.extension().is_some_and(|e| e == "xsb")) {
        println!("{}: skipped, since Sokoban is no format of statespace", file.display());
    }
    if !set.is_empty() {
        sets.push((folder.to_owned(), set));
    }
    Ok(())
}

fn read_answers(folder: &Path, table: &str) -> Result<Set> {
    let mut rows = table.lines().filter(|row| !row.trim().is_empty());
    let heads: Vec<_> = rows.next().unwrap_or_default().split('\t').collect();
    let mut set = Set::new();
    for row in rows {
        let field = |name| heads.iter().zip(row.split('\t')).find(|(head, _)| **head == name);
        let (Some((_, file)), Some((_, answer))) = (field("file"), field("answer")) else {
            bail!("no file and answer in {row:?}");
        };
        if let Some(line) = answer.strip_prefix("error") {
            set.insert(folder.join(file), Expected::Error(line.trim().parse().ok()));
            continue;
        }
        let first = field("case").map_or(Ok(1), |(_, case)| case.parse())?;
        let entry = set.entry(folder.join(file)).or_insert(Expected::Costs(BTreeMap::new()));
        let Expected::Costs(costs) = entry else { bail!("{file} has both an error and a cost") };
        for (case, cost) in (first..).zip(answer.split_whitespace()) {
            costs.insert(case, cost.parse().with_context(|| format!("in {row:?}"))?);
        }
    }
    Ok(set)
}

/// Each line after the version ends in its optimal length.
fn read_scenarios(text: &str) -> Result<Expected> {
    let lengths = text.lines().skip(1).filter_map(|line| line.split_whitespace().next_back());
    let numbered = (1..).zip(lengths).map(|(case, length)| Ok((case, length.parse()?)));
    Ok(Expected::Lengths(numbered.collect::<Result<_>>()?))
}

fn check(statespace: &mut Command, file: &Path, expected: &Expected) -> Result<()> {
    let output = statespace.arg(file).output()?;
    let message = String::from_utf8_lossy(&output.stderr);
    let (costs, tolerance) = match expected {
        Expected::Costs(costs) => (costs, 0.0),
        Expected::Lengths(lengths) => (lengths, 1e-5),
        Expected::Error(line) => {
            let place =
                format!("{}:{}", file.display(), line.map_or(String::new(), |l| format!("{l}:")));
            ensure!(output.status.code() == Some(2), "{}, not status 2", output.status);
            ensure!(message.contains(&place), "the message lacks {place}\n{message}");
            return Ok(());
        }
    };
    ensure!(output.status.success(), "{}\n{message}", output.status);
    let answers: Vec<_> = str::from_utf8(&output.stdout)?.lines().collect();
    let cases = costs.keys().next_back().copied().unwrap_or(0);
    ensure!(answers.len() == cases, "{} answers for {cases} cases", answers.len());
    for (case, answer) in (1..).zip(answers) {
        if let Some(&cost) = costs.get(&case) {
            let close = |found: f64| (found - cost).abs() <= cost.abs() * tolerance;
            ensure!(answer.parse().is_ok_and(close), "case {case} is {answer}, not {cost}");
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn answers_come_by_file_or_by_case() {
        let costs = Expected::Costs([(1, 2.0), (2, -1.0)].into());
        for table in ["file\tanswer\na\t2 -1\n", "file\tcase\tanswer\r\na\t2\t-1\r\na\t1\t2\r\n"] {
            assert_eq!(read_answers(Path::new(""), table).unwrap()[Path::new("a")], costs);
        }
        let set = read_answers(Path::new("d"), "file\tanswer\na\terror 5\n").unwrap();
        assert_eq!(set[Path::new("d/a")], Expected::Error(Some(5)));
    }
}
