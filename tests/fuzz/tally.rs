//! Counts how often each kind of code ran. A child notes the kinds of one seed, and the parent adds them up.

use parking_lot::Mutex;
use std::collections::{BTreeMap, BTreeSet};

const SEEDS_PER_PROGRESS_LINE: u64 = 50;
const SEEDS_PER_TABLE: u64 = 1000;

struct Totals {
    passed: u64,
    failed: Vec<u64>,
    /// The seeds that had each kind.
    kinds: BTreeMap<String, u64>,
}

static NOTED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
static TOTALS: Mutex<Totals> = Mutex::new(Totals { passed: 0, failed: Vec::new(), kinds: BTreeMap::new() });

pub fn note(kind: impl Into<String>) {
    NOTED.lock().insert(kind.into());
}

/// The kinds noted since the last call, on one line.
pub fn take() -> String {
    Vec::from_iter(std::mem::take(&mut *NOTED.lock())).join("\t")
}

/// Reports as it goes, since a long run may be stopped before its end.
pub fn add_seed(seed: u64, kinds: &str, failure: Option<&str>) {
    let mut totals = TOTALS.lock();
    kinds.split_terminator('\t').for_each(|kind| *totals.kinds.entry(kind.to_owned()).or_default() += 1);
    match failure {
        Some(failure) => {
            eprintln!("\nseed {seed} fails: {}", failure.lines().next().unwrap_or_default());
            totals.failed.push(seed);
        }
        None => totals.passed += 1,
    }
    let seeds = totals.passed + totals.failed.len() as u64;
    if seeds.is_multiple_of(SEEDS_PER_TABLE) {
        eprintln!("\n{}{}", totals.table(), totals.progress());
    } else if seeds.is_multiple_of(SEEDS_PER_PROGRESS_LINE) {
        eprintln!("\n{}", totals.progress());
    }
}

pub fn print() {
    let totals = TOTALS.lock();
    eprintln!("{}{}", totals.table(), totals.progress());
}

impl Totals {
    fn progress(&self) -> String {
        format!("{} seeds passed, {} failed {:?}", self.passed, self.failed.len(), self.failed)
    }

    fn table(&self) -> String {
        self.kinds.iter().map(|(kind, seeds)| format!("{seeds:7} seeds  {kind}\n")).collect()
    }
}
