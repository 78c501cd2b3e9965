//! The file in which Linux's `perf` looks for the symbols of a JIT's code.

#![forbid(unsafe_code)]

use std::fs::OpenOptions;
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;

/// Names the code at `address`, if `perf` started this process.
pub fn add(address: usize, max_bytes: usize, kernel: &str) -> io::Result<()> {
    if std::env::var_os("PERF_BUILDID_DIR").is_none() {
        return Ok(());
    }
    let path = format!("/tmp/perf-{}.map", std::process::id());
    let mut map = OpenOptions::new().append(true).create(true).mode(0o600).custom_flags(libc::O_NOFOLLOW).open(path)?;
    map.write_all(format!("{address:x} {max_bytes:x} kernel {kernel}\n").as_bytes())
}
