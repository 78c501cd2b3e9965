//! Facts about the machine.

#![forbid(unsafe_code)]

use super::sync::LazyLock;
use fearless_simd::Level;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::Path;

const CPU0: &str = "/sys/devices/system/cpu/cpu0";

/// The memory that the process may use: the machine's, or its cgroup's limit.
pub fn memory_bytes() -> usize {
    static BYTES: LazyLock<usize> = LazyLock::new(|| {
        let installed = field("/proc/meminfo", "MemTotal").map_or(4 << 30, |kib| kib << 10);
        let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
        cgroup_memory_limit(Path::new("/sys/fs/cgroup"), &groups).map_or(installed, |limit| limit.min(installed))
    });
    *BYTES
}

pub fn max_allocation_bytes() -> usize {
    (memory_bytes() / 2).max(128 << 20)
}

/// Never 0, since applications rank devices by compute units times clock.
pub fn clock_mhz() -> u32 {
    static MHZ: LazyLock<usize> = LazyLock::new(|| {
        let rated = number_in(format!("{CPU0}/cpufreq/cpuinfo_max_freq")).map(|khz| khz / 1000);
        rated.or_else(|| field("/proc/cpuinfo", "cpu MHz")).filter(|&mhz| mhz > 0).unwrap_or(1000)
    });
    *MHZ as u32
}

/// The instruction set for the runtime's own vector code.
#[inline]
pub fn simd_level() -> Level {
    static LEVEL: LazyLock<Level> = LazyLock::new(Level::new);
    *LEVEL
}

/// The size of the largest cache.
pub fn cache_bytes() -> usize {
    let sizes = (0..5).filter_map(|index| number_in(format!("{CPU0}/cache/index{index}/size")));
    sizes.max().or_else(|| field("/proc/cpuinfo", "cache size")).unwrap_or(1024) << 10
}

pub fn vector_bytes() -> u32 {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        return if is_x86_feature_detected!("avx512f") { 64 } else { 32 };
    }
    16
}

/// Whether the CPU has Arm's Large System Extensions. The kernel says so even where `/proc` is missing.
pub fn has_lse() -> bool {
    cfg_select! {
        target_arch = "aarch64" => std::arch::is_aarch64_feature_detected!("lse"),
        _ => false,
    }
}

/// The tightest limit on the groups that `/proc/self/cgroup` lists, and on their ancestors, in either cgroup version.
fn cgroup_memory_limit(mount: &Path, groups: &str) -> Option<usize> {
    let limits = groups.lines().filter_map(|line| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (tree, file) = match controllers {
            "" => (mount.to_owned(), "memory.max"),
            "memory" => (mount.join("memory"), "memory.limit_in_bytes"),
            _ => return None,
        };
        let ancestors = Path::new(group.trim_start_matches('/')).ancestors();
        ancestors.filter_map(|group| number_in(tree.join(group).join(file))).min()
    });
    limits.min()
}

/// The number after the first `name:` in a file.
fn field(path: &str, name: &str) -> Option<usize> {
    let mut lines = BufReader::new(File::open(path).ok()?).lines().map_while(Result::ok);
    leading_number(lines.find(|line| line.starts_with(name))?.split_once(':')?.1)
}

fn number_in(path: impl AsRef<Path>) -> Option<usize> {
    leading_number(&fs::read_to_string(path).ok()?)
}

fn leading_number(text: &str) -> Option<usize> {
    text.trim_start().split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_ancestors_memory_limit_counts() {
        let mount = std::env::temp_dir().join(format!("jocl-rs-cgroup-{}", std::process::id()));
        fs::create_dir_all(mount.join("outer/inner")).unwrap();
        fs::write(mount.join("outer/memory.max"), "1048576\n").unwrap();
        fs::write(mount.join("outer/inner/memory.max"), "max\n").unwrap();
        let limits = ["0::/outer/inner\n", "0::/\n"].map(|groups| cgroup_memory_limit(&mount, groups));
        fs::remove_dir_all(&mount).unwrap();
        assert_eq!(limits, [Some(1 << 20), None]);
    }
}
