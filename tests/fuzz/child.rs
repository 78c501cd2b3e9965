//! Runs cases in child processes, so that a crash or a hang is a failure like any other.
//!
//! A child serves many cases, since a peer takes longer to start than to run one. Requests and answers end in a NUL.

use crate::case::Case;
use crate::{compare, reducible, tally};
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::process::{ChildStdout, Command, Stdio};
use std::sync::Mutex;
use std::{env, process};

const CHILD_VARIABLE: &str = "FUZZ_CHILD";
/// Names the emulator under which Cargo has started this process, if any. A child needs it too.
const RUNNER_VARIABLE: &str = "CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER";
/// Has glibc overwrite freed memory, so that a pass that uses an erased instruction crashes at once. The byte is the
/// one by which LLVM knows an `alloca`, so a mere look at its opcode goes wrong too.
const SPOIL_FREED_MEMORY: &str = "glibc.malloc.tcache_count=0:glibc.malloc.perturb=60";
const PATIENCE_SECONDS: i64 = 30;
const EMULATOR_SLOWDOWN: i64 = 20;
/// Bounds what a peer's leaks add up to.
const CASES_PER_CHILD: usize = 200;

struct Child {
    process: process::Child,
    answers: BufReader<ChildStdout>,
    errors: File,
    cases: usize,
}

static IDLE: Mutex<Vec<Child>> = Mutex::new(Vec::new());

pub struct Answer {
    /// The kinds of code that ran, as [`tally::take`] gives them.
    pub kinds: String,
    pub failure: Option<String>,
}

pub fn ask(seed: u64, text: &str, lanes: &str) -> Answer {
    let idle = IDLE.lock().expect("no panic under the lock").pop();
    let mut child = idle.unwrap_or_else(Child::start);
    let request = format!("{seed} {lanes}\n{}\0", reducible::source(text));
    child.process.stdin.as_mut().expect("a pipe").write_all(request.as_bytes()).expect("the child reads");
    let Some(answer) = receive(&mut child.answers) else {
        return Answer { kinds: String::new(), failure: Some(child.describe_crash()) };
    };
    let (kinds, failure) = answer.split_once('\n').expect("a first line");
    child.cases += 1;
    // A failure may have damaged the child's memory.
    if failure.is_empty() && child.cases < CASES_PER_CHILD {
        IDLE.lock().expect("no panic under the lock").push(child);
    } else {
        child.process.wait().expect("the child ends with its input");
    }
    Answer { kinds: kinds.to_owned(), failure: (!failure.is_empty()).then(|| failure.to_owned()) }
}

pub fn end_all() {
    for mut child in IDLE.lock().expect("no panic under the lock").drain(..) {
        child.process.wait().expect("the child ends with its input");
    }
}

impl Child {
    fn start() -> Child {
        let errors = tempfile::tempfile().expect("a temporary file");
        let mut words = emulator().into_iter().chain([env::current_exe().expect("the test's own path").into()]);
        let mut process = Command::new(words.next().expect("a program"))
            .args(words)
            .env(CHILD_VARIABLE, "1")
            .env("GLIBC_TUNABLES", SPOIL_FREED_MEMORY)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(errors.try_clone().expect("a second handle"))
            .spawn()
            .expect("a child process");
        Child { answers: BufReader::new(process.stdout.take().expect("a pipe")), process, errors, cases: 0 }
    }

    fn describe_crash(mut self) -> String {
        let (status, mut errors) = (self.process.wait().expect("the child's status"), Vec::new());
        self.errors.rewind().and_then(|()| self.errors.read_to_end(&mut errors)).expect("the child's errors");
        let errors = String::from_utf8_lossy(&errors);
        format!("crash, {status}\n{}", errors.rsplit('\0').next().unwrap_or_default())
    }
}

fn emulator() -> Option<OsString> {
    env::var_os(RUNNER_VARIABLE).filter(|_| cfg!(target_arch = "aarch64"))
}

fn receive(from: &mut impl BufRead) -> Option<String> {
    let mut message = Vec::new();
    from.read_until(0, &mut message).ok()?;
    message.strip_suffix(b"\0").map(|text| String::from_utf8_lossy(text).into_owned())
}

pub fn is_this_process() -> bool {
    env::var_os(CHILD_VARIABLE).is_some()
}

pub fn serve() {
    crate::device::listen();
    while let Some(request) = receive(&mut io::stdin().lock()) {
        let (head, source) = request.split_once('\n').expect("a first line");
        let (seed, lanes) = head.split_once(' ').expect("a seed and lanes");
        let lanes: Vec<_> = lanes
            .split(',')
            .filter(|lanes| !lanes.is_empty())
            .map(|lanes| (lanes != "auto").then(|| lanes.parse().expect("FUZZ_LANES holds numbers and `auto`")))
            .collect();
        limit_processor_time();
        eprint!("\0");
        let case = Case::new(seed.parse().expect("a seed"));
        let failure = match env::var_os("FUZZ_SANITIZER_ALONE") {
            Some(_) => compare::check_sanitizer_alone(&case, source).err(),
            None => compare::check(&case, source, &lanes, env::var_os("FUZZ_PEER").is_some()).err(),
        };
        print!("{}\n{}\0", tally::take(), failure.unwrap_or_default());
        io::stdout().flush().expect("the parent reads");
    }
}

/// Unlike the wall clock, this takes a busy machine for no hang. SIGVTALRM ends the process.
fn limit_processor_time() {
    let patience = PATIENCE_SECONDS * emulator().map_or(1, |_| EMULATOR_SLOWDOWN);
    let seconds = |tv_sec| libc::timeval { tv_sec, tv_usec: 0 };
    let timer = libc::itimerval { it_interval: seconds(0), it_value: seconds(patience) };
    // SAFETY: `timer` is valid for the call.
    unsafe { libc::setitimer(libc::ITIMER_VIRTUAL, &timer, std::ptr::null_mut()) };
}
