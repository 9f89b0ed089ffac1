//! Running the criterion suites, and setting our contenders beside the peers in one table.

use std::{collections::BTreeMap, fs, path::Path, time::Duration};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::cargo;

/// What `benches::Race` puts before a peer's name.
const PEER: &str = "peer ";

#[derive(clap::Args)]
pub(crate) struct Args {
    /// One suite of benches/suites [default: all of them]
    suite: Option<String>,
    /// A regular expression that picks races by name
    pattern: Option<String>,
}

/// The median time of each contender, by race.
type Races = BTreeMap<String, Vec<(String, Duration)>>;

pub(crate) fn run(args: &Args) -> Result<()> {
    // A folder of its own keeps earlier runs out of the table.
    let results = Path::new(env!("CARGO_MANIFEST_DIR")).join("../target/criterion-latest");
    if results.exists() {
        fs::remove_dir_all(&results)?;
    }
    let status = cargo::command()
        .args(["bench", "--package=benches"])
        .args(args.suite.iter().map(|suite| format!("--bench={suite}")))
        .args(["--", "--quiet"])
        .args(&args.pattern)
        .env("CRITERION_HOME", &results)
        .status()?;
    ensure!(status.success(), "the benchmarks failed");
    ensure!(results.exists(), "no race matches");
    let mut races = Races::new();
    gather(&results, &mut races)?;
    print!("\n{}", table(&races));
    Ok(())
}

/// Reads every result below `folder`.
fn gather(folder: &Path, races: &mut Races) -> Result<()> {
    if folder.ends_with("new") {
        let read =
            |file| -> Result<Value> { Ok(serde_json::from_slice(&fs::read(folder.join(file))?)?) };
        let (names, estimates) = (read("benchmark.json")?, read("estimates.json")?);
        let name = |field: &str| names[field].as_str().unwrap_or_default().to_owned();
        let nanoseconds = estimates["median"]["point_estimate"].as_f64().context("no median")?;
        let time = Duration::from_secs_f64(nanoseconds / 1e9);
        races.entry(name("group_id")).or_default().push((name("function_id"), time));
        return Ok(());
    }
    let mut paths =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    paths.iter().filter(|path| path.is_dir()).try_for_each(|path| gather(path, races))
}

/// Markdown, with a row for each pair of one of ours and a peer.
fn table(races: &Races) -> String {
    let mut table =
        "| Race | Ours | Time | Peer | Time | Ratio |\n|---|---|--:|---|--:|--:|\n".to_owned();
    for (race, contenders) in races {
        let (peers, ours): (Vec<_>, Vec<_>) =
            contenders.iter().partition(|(name, _)| name.starts_with(PEER));
        for (name, time) in ours {
            let row = format!("| {race} | {name} | {time:.1?} |");
            if peers.is_empty() {
                table += &format!("{row} | | |\n");
            }
            for (peer, peer_time) in &peers {
                let (peer, ratio) = (&peer[PEER.len()..], peer_time.div_duration_f64(*time));
                table += &format!("{row} {peer} | {peer_time:.1?} | {ratio:.2}x |\n");
            }
        }
    }
    table
}
