//! The invariants of `docs/architecture.md` that the compiler does not check.

use std::fs;
use std::path::Path;

/// From the lowest up.
const LAYERS: [&str; 9] =
    ["system", "failure", "puzzle", "output", "args", "input", "run", "commands", "app"];

/// The text of a module, which is a file or a folder.
fn source(module: &Path) -> String {
    let Ok(entries) = fs::read_dir(module) else {
        return fs::read_to_string(module.with_extension("rs")).unwrap();
    };
    entries.map(|entry| source(&entry.unwrap().path())).collect()
}

#[test]
fn modules_import_one_way_and_only_formats_know_a_puzzle() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for (height, layer) in LAYERS.into_iter().enumerate() {
        let text = source(&root.join(layer));
        for import in text.lines().filter(|line| !line.trim().starts_with("//")) {
            let path = import.split_once("crate::").map(|(_, path)| path);
            let is_allowed =
                |path: &str| LAYERS[..=height].iter().any(|lower| path.starts_with(lower));
            assert!(path.is_none_or(is_allowed), "{layer}: {import}");
        }
        for puzzle in ["keyed_maze", "keyed_levels", "search_puzzles"] {
            assert!(!text.contains(puzzle), "{layer} imports {puzzle}");
        }
    }
    let formats = source(&root.join("formats"));
    for layer in LAYERS {
        assert!(
            !formats.contains(&format!("crate::{layer}::")),
            "a format uses the private {layer}"
        );
    }
}
