//! Free memory on Linux.
//!
//! A process is bound by its control group and by each ancestor of that. Every group has a limit
//! and a usage of its own, which includes all groups below it. So the memory that is free is the
//! least (limit − usage) along the way, where the page cache, which the kernel can drop, does not
//! count as usage. Files in a tmpfs cannot be dropped, and are not on the lists of file pages.

use std::fs;
use std::path::{Path, PathBuf};

/// The names in one version of the control group interface.
struct Version {
    filesystem: &'static str,
    /// What marks the hierarchy in `/proc/self/cgroup` and among its mount's options.
    controller: &'static str,
    limits: &'static [&'static str],
    usage: &'static str,
    /// The entries of `memory.stat` that the kernel can reclaim.
    reclaimable: &'static [&'static str],
}

const VERSIONS: [Version; 2] = [
    Version {
        filesystem: "cgroup",
        controller: "memory",
        limits: &["memory.limit_in_bytes"],
        usage: "memory.usage_in_bytes",
        reclaimable: &["total_active_file", "total_inactive_file"],
    },
    Version {
        filesystem: "cgroup2",
        controller: "",
        // Above `memory.high` a process is throttled almost to a stop.
        limits: &["memory.max", "memory.high"],
        usage: "memory.current",
        reclaimable: &["active_file", "inactive_file", "slab_reclaimable"],
    },
];

/// The bytes that this process can still take, according to the files under `root`.
pub(super) fn free_memory(root: &Path) -> Option<u64> {
    let machine = entry(&read(root, "proc/meminfo"), "MemAvailable:").map(|kib| kib << 10);
    let (groups, mounts) = (read(root, "proc/self/cgroup"), read(root, "proc/self/mountinfo"));
    let in_groups = VERSIONS.iter().filter_map(|version| {
        let (mount, group) = version.locate(&groups, &mounts)?;
        let free = |group| version.free_in(&root.join(&mount).join(group));
        group.ancestors().filter_map(free).min()
    });
    in_groups.chain(machine).min()
}

impl Version {
    /// Where the hierarchy is mounted, and this process's group below that. Both are relative.
    fn locate(&self, groups: &str, mounts: &str) -> Option<(PathBuf, PathBuf)> {
        let names_controller = |list: &str| list.split(',').any(|name| name == self.controller);
        let group = groups.lines().find_map(|line| {
            let (controllers, path) = line.split_once(':')?.1.split_once(':')?;
            names_controller(controllers).then_some(Path::new(path))
        })?;
        let mut mounts = mounts.lines().filter_map(|line| {
            let (mount, filesystem) = line.split_once(" - ")?;
            let (mut mount, mut filesystem) = (mount.split(' '), filesystem.split(' '));
            let (kind, options) = (filesystem.next()?, filesystem.nth(1)?);
            let (top, point) = (unescape(mount.nth(3)?), unescape(mount.next()?.get(1..)?));
            let fits = self.controller.is_empty() || names_controller(options);
            // A container's mount shows only its own part of the hierarchy, from `top` down.
            let below = group.strip_prefix(top).ok()?.to_owned();
            (kind == self.filesystem && fits).then_some((point, below))
        });
        // Of two mounts on one folder, the later one is seen.
        mounts.next_back()
    }

    /// What is left of the limit of the group in `folder`, if it has one.
    fn free_in(&self, folder: &Path) -> Option<u64> {
        let number = |file: &str| read(folder, file).trim().parse::<u64>().ok();
        let stat = read(folder, "memory.stat");
        // Version 1 also tells the limit of ancestors that the mount hides.
        let inherited = entry(&stat, "hierarchical_memory_limit");
        let limit = self.limits.iter().filter_map(|file| number(file)).chain(inherited).min()?;
        let reclaimable = self.reclaimable.iter().filter_map(|name| entry(&stat, name)).sum();
        Some(limit.saturating_sub(number(self.usage).unwrap_or(0).saturating_sub(reclaimable)))
    }
}

/// The text of a file, which is empty if there is none.
fn read(folder: &Path, file: &str) -> String {
    String::from_utf8_lossy(&fs::read(folder.join(file)).unwrap_or_default()).into_owned()
}

/// The number on the line that starts with `name`.
fn entry(text: &str, name: &str) -> Option<u64> {
    text.lines().find_map(|line| {
        let mut words = line.split_whitespace();
        (words.next()? == name).then(|| words.next()?.parse().ok())?
    })
}

/// A path in `mountinfo`, which writes spaces and backslashes in octal.
fn unescape(path: &str) -> PathBuf {
    path.replace(r"\040", " ").replace(r"\134", r"\").into()
}

#[cfg(test)]
mod tests {
    use super::*;

    const UNIFIED: &str = "30 20 0:26 / /cg rw shared:4 - cgroup2 cgroup2 rw,nsdelegate\n";

    /// The free memory of a process in `groups`, on a machine that has 1,024,000 bytes available.
    fn free(groups: &str, mounts: &str, files: &[(&str, &str)]) -> u64 {
        let root = tempfile::tempdir().unwrap();
        let process = [
            ("proc/meminfo", "MemTotal:  9000 kB\nMemAvailable:  1000 kB\n"),
            ("proc/self/cgroup", groups),
            ("proc/self/mountinfo", mounts),
        ];
        for (path, text) in process.iter().chain(files) {
            let path = root.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        free_memory(root.path()).unwrap()
    }

    #[test]
    fn without_a_lower_limit_the_machine_decides() {
        assert_eq!(free("", "", &[]), 1_024_000);
        for limit in ["max\n", "5000000\n"] {
            assert_eq!(free("0::/a\n", UNIFIED, &[("cg/a/memory.max", limit)]), 1_024_000);
        }
    }

    #[test]
    fn siblings_count_against_an_ancestor_even_if_the_leaf_has_no_controller() {
        let pod = [("cg/pod/memory.max", "1000\n"), ("cg/pod/memory.current", "700\n")];
        let leaf = [("cg/pod/a/memory.max", "900\n"), ("cg/pod/a/memory.current", "10\n")];
        assert_eq!(free("0::/pod/a\n", UNIFIED, &pod), 300);
        assert_eq!(free("0::/pod/a\n", UNIFIED, &[pod, leaf].concat()), 300);
    }

    #[test]
    fn the_page_cache_is_free_but_a_tmpfs_is_not() {
        let stat = "anon 100\nfile 800\nshmem 500\ninactive_file 200\nactive_file 100\n";
        let files =
            [("cg/memory.max", "1000\n"), ("cg/memory.current", "900\n"), ("cg/memory.stat", stat)];
        assert_eq!(free("0::/\n", UNIFIED, &files), 400);
    }

    #[test]
    fn the_throttling_limit_is_a_limit() {
        for (current, left) in [("100\n", 500), ("700\n", 0)] {
            let limits = [("cg/memory.max", "max\n"), ("cg/memory.high", "600\n")];
            let files = [&limits[..], &[("cg/memory.current", current)]].concat();
            assert_eq!(free("0::/\n", UNIFIED, &files), left);
        }
    }

    #[test]
    fn a_container_of_version_1_sees_its_own_group_at_the_top_of_the_mount() {
        let mounts = "37 36 0:33 /docker/x /cg/cpu rw - cgroup cgroup rw,cpu\n\
            40 36 0:36 /docker/x /cg/my\\040memory rw - cgroup cgroup rw,memory\n";
        let groups = "4:memory:/docker/x\n1:cpu:/docker/x\n0::/\n";
        let stat = "hierarchical_memory_limit 800\ninactive_file 1\ntotal_inactive_file 200\n";
        let files = [
            ("cg/my memory/memory.limit_in_bytes", "1000\n"),
            ("cg/my memory/memory.usage_in_bytes", "500\n"),
            ("cg/my memory/memory.stat", stat),
        ];
        assert_eq!(free(groups, mounts, &files[..2]), 500);
        assert_eq!(free(groups, mounts, &files[1..]), 500);
    }
}
