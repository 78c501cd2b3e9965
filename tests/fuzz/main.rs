//! Differential fuzzing: random kernels must give the same bytes on any number of lanes as on one.
//!
//! | Variable | Meaning |
//! | --- | --- |
//! | `FUZZ_SEED`, `FUZZ_COUNT` | The first seed, and how many to run |
//! | `FUZZ_PEER` | Also compare portable kernels with the first platform of the system's ICD loader |
//! | `FUZZ_REDUCE` | Shrink each failing kernel before printing it |
//!
//! Each case runs in a child process, so that a crash or a hang is a failure like any other.

mod case;
mod compare;
mod expression;
mod function;
mod peer;
mod reducible;
mod statement;
mod types;

use case::Case;
use libtest_mimic::{Arguments, Failed, Trial};
use std::io::{Read, Write};
use std::process::{Command, ExitCode, Stdio};
use std::time::Duration;
use std::{env, io, thread};

/// Holds the seed in a child, which reads the kernel from its standard input.
const CHILD_VARIABLE: &str = "FUZZ_CHILD";
const QUICK_BATCH: u64 = 60;
const PATIENCE: Duration = Duration::from_secs(120);

fn main() -> ExitCode {
    if let Ok(seed) = env::var(CHILD_VARIABLE) {
        return check_standard_input(seed.parse().expect("a seed"));
    }
    let seeds = (number("FUZZ_SEED", 0)..).take(number("FUZZ_COUNT", QUICK_BATCH) as usize);
    let trials = seeds.map(|seed| Trial::test(format!("seed_{seed}"), move || try_seed(seed))).collect();
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn number(variable: &str, default: u64) -> u64 {
    env::var(variable).map_or(default, |text| text.parse().unwrap_or_else(|_| panic!("{variable} is not a number")))
}

fn try_seed(seed: u64) -> Result<(), Failed> {
    let case = Case::new(seed);
    let mut text = function::program(&case);
    let Some(failure) = failure_of(seed, &text) else { return Ok(()) };
    if env::var_os("FUZZ_REDUCE").is_some() {
        text = reducible::reduce(text, |smaller| {
            failure_of(seed, smaller).is_some_and(|other| kind_of(&other) == kind_of(&failure))
        });
    }
    Err(format!("{failure}\n{case:?}\n{}", reducible::source(&text)).into())
}

/// A failure starts with its kind, which reducing must keep.
fn kind_of(failure: &str) -> &str {
    failure.split(':').next().unwrap_or_default()
}

fn failure_of(seed: u64, text: &str) -> Option<String> {
    let mut child = Command::new(env::current_exe().expect("the test's own path"))
        .env(CHILD_VARIABLE, seed.to_string())
        .env("JOCL_RS_CACHE_DIR", "off")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .expect("a child process");
    child.stdin.take().expect("a pipe").write_all(reducible::source(text).as_bytes()).expect("the child reads");
    let output = child.wait_with_output().expect("the child's output");
    let complaint = String::from_utf8_lossy(&output.stdout);
    match output.status.code() {
        Some(0) => None,
        Some(1) if !complaint.is_empty() => Some(complaint.into_owned()),
        _ => Some(format!("crash, {}\n{}", output.status, String::from_utf8_lossy(&output.stderr))),
    }
}

fn check_standard_input(seed: u64) -> ExitCode {
    thread::spawn(|| {
        thread::sleep(PATIENCE);
        println!("hang: no result after {PATIENCE:?}");
        // SAFETY: `_exit` has no precondition. Unlike `exit`, it runs no destructor under the stuck thread.
        unsafe { libc::_exit(1) }
    });
    let mut source = String::new();
    io::stdin().read_to_string(&mut source).expect("a kernel on standard input");
    match compare::check(&Case::new(seed), &source, env::var_os("FUZZ_PEER").is_some()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            print!("{failure}");
            ExitCode::FAILURE
        }
    }
}
