//! Runs the README's `console` blocks, and checks what they show.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::{ROOT, scratch};

/// Of a comparison, the columns before the memory and the times, which differ between machines.
fn lasting(command: &str, output: &str) -> String {
    if !command.contains(" compare ") {
        return output.to_owned();
    }
    let width = output.lines().find_map(|line| line.find("frontier")).unwrap() + "frontier".len();
    output.lines().flat_map(|line| line.chars().take(width).chain(['\n'])).collect()
}

#[test]
fn the_readme_shows_what_its_commands_print() {
    let (root, folder) = (Path::new(ROOT), scratch("readme"));
    std::os::unix::fs::symlink(root.join("examples"), folder.join("examples")).unwrap();
    let binaries = Path::new(env!("CARGO_BIN_EXE_statespace")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());

    let readme = fs::read_to_string(root.join("README.md")).unwrap();
    let blocks =
        readme.split("```console\n$ ").skip(1).map(|rest| rest.split("\n```").next().unwrap());
    let mut commands = 0;
    for (command, shown) in
        blocks.flat_map(|block| block.split("\n$ ")).filter_map(|s| s.split_once('\n'))
    {
        let mut shell = Command::new("sh");
        let ran = shell
            .args(["-c", command])
            .env("PATH", &path)
            .env("NO_COLOR", "1")
            .current_dir(&folder)
            .output()
            .unwrap();
        assert!(ran.status.success(), "{command}: {ran:?}");
        let printed = String::from_utf8(ran.stdout).unwrap();
        assert_eq!(lasting(command, printed.trim_end()), lasting(command, shown), "{command}");
        commands += 1;
    }
    assert_eq!(commands, readme.matches("\n$ ").count());
    let [drawn, shown] = [folder.join("castle.svg"), root.join("docs/castle.svg")].map(fs::read);
    assert!(drawn.unwrap() == shown.unwrap(), "docs/castle.svg is not what `show` draws now");
}
