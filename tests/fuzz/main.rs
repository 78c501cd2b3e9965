//! Differential fuzzing: random kernels must give the same bytes on any number of lanes as on one.
//!
//! | Variable | Meaning |
//! | --- | --- |
//! | `FUZZ_SEED`, `FUZZ_COUNT` | The first seed, and how many to run |
//! | `FUZZ_LANES` | The lane counts to compare with one lane, as in `8,auto` |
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
use std::{env, io};

/// Holds the seed in a child, which reads the kernel from its standard input.
const CHILD_VARIABLE: &str = "FUZZ_CHILD";
const LANES_VARIABLE: &str = "FUZZ_LANES";
const ALL_LANES: &str = "4,8,16,32,auto";
const QUICK_BATCH: u64 = 60;
const PATIENCE_SECONDS: u64 = 30;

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
    let lanes = env::var(LANES_VARIABLE).unwrap_or_else(|_| ALL_LANES.to_owned());
    let Some(mut failure) = failure_of(seed, &text, &lanes) else { return Ok(()) };
    if env::var_os("FUZZ_REDUCE").is_some() {
        let still_fails = |text: &str, lanes: &str| {
            failure_of(seed, text, lanes).is_some_and(|other| kind_of(&other) == kind_of(&failure))
        };
        // Reducing takes hundreds of runs, so keep only a lane count that shows the failure.
        let lanes = [""].into_iter().chain(lanes.split(',')).find(|lanes| still_fails(&text, lanes)).unwrap_or(&lanes);
        text = reducible::reduce(text, |smaller| still_fails(smaller, lanes));
        failure = failure_of(seed, &text, lanes).unwrap_or(failure);
    }
    Err(format!("{failure}\n{case:?}\n{}", reducible::source(&text)).into())
}

/// A failure starts with its kind, which reducing must keep.
fn kind_of(failure: &str) -> &str {
    failure.split(':').next().unwrap_or_default()
}

fn failure_of(seed: u64, text: &str, lanes: &str) -> Option<String> {
    let mut child = Command::new(env::current_exe().expect("the test's own path"))
        .env(CHILD_VARIABLE, seed.to_string())
        .env(LANES_VARIABLE, lanes)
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
    // Processor time, so that a busy machine is no hang. SIGXCPU ends the process.
    let limit = libc::rlimit { rlim_cur: PATIENCE_SECONDS, rlim_max: PATIENCE_SECONDS + 1 };
    // SAFETY: `limit` is valid for the call.
    unsafe { libc::setrlimit(libc::RLIMIT_CPU, &limit) };
    let mut source = String::new();
    io::stdin().read_to_string(&mut source).expect("a kernel on standard input");
    let lanes: Vec<_> = env::var(LANES_VARIABLE)
        .unwrap_or_default()
        .split_terminator(',')
        .map(|lanes| (lanes != "auto").then(|| lanes.parse().expect("FUZZ_LANES holds numbers and `auto`")))
        .collect();
    match compare::check(&Case::new(seed), &source, &lanes, env::var_os("FUZZ_PEER").is_some()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            print!("{failure}");
            ExitCode::FAILURE
        }
    }
}
