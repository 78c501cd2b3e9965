//! Exits and forks of a C application, `process.c`, on the built library.

use crate::library::library;
use std::process::{Command, Stdio};

/// Runs a scenario `runs` times, and gives what the last run printed. Each run ends itself if it hangs.
fn run(scenario: &str, runs: u32, variables: &[(&str, &str)]) -> String {
    let folder = tempfile::tempdir().unwrap();
    let (program, source) =
        (folder.path().join("process"), concat!(env!("CARGO_MANIFEST_DIR"), "/tests/api/process.c"));
    let mut compiler = Command::new("cc");
    assert!(compiler.args(["-Wall", "-Werror", "-pthread", source, "-o"]).arg(&program).status().unwrap().success());
    let mut printed = String::new();
    for seed in 1..=runs {
        let mut command = Command::new(&program);
        command.arg(library()).args([scenario, &seed.to_string()]).stdin(Stdio::null());
        command.env("JOCL_RS_THREADS", "4").env("JOCL_RS_CACHE_DIR", "off").envs(variables.iter().copied());
        let output = command.output().unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        let errors: Vec<_> = errors.lines().filter(|line| !line.starts_with('[')).collect();
        assert!(output.status.success(), "{scenario}, run {seed}: {}: {errors:#?}", output.status);
        printed = String::from_utf8(output.stdout).unwrap();
    }
    printed
}

#[test]
fn an_exit_amid_builds_compiles_and_an_endless_kernel_is_clean() {
    let exits: u32 = std::env::var("EXIT_COUNT").map_or(10, |count| count.parse().unwrap());
    for scenario in ["exit", "return"] {
        run(scenario, exits.div_ceil(2), &[]);
    }
}

#[test]
fn exit_handlers_and_destructors_can_build_and_launch() {
    assert_eq!(run("call at exit", 1, &[]), "computed at exit\n".repeat(2));
}

#[test]
fn a_new_context_works_in_a_child_and_a_grandchild() {
    assert_eq!(run("fork when idle", 1, &[("JOCL_RS_TIMEOUT_MS", "1000")]), "..");
}

#[test]
fn a_new_context_works_in_a_child_whatever_other_threads_were_doing() {
    run("fork when busy", 1, &[("JOCL_RS_TIMEOUT_MS", "1000"), ("JOCL_RS_LOG", "info")]);
}

#[test]
fn a_child_can_launch_the_kernels_whose_code_its_parent_had_queued() {
    run("fork with a kernel", 3, &[("JOCL_RS_THREADS", "2")]);
}
