//! How a launch is faring. All the code that runs a part of it shares this.

#![forbid(unsafe_code)]

use super::sanitizer::Findings;
use crate::sys::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// What a finished launch has to say.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Outcome {
    /// The first fault, such as `blur, line 14: write to out[9], which has 9 elements, by work-item (9, 0, 0)`. A line
    /// for each of the sanitizer's findings comes before it.
    pub report: Option<String>,
    /// The command must fail with `CL_OUT_OF_RESOURCES`. An interrupted launch fails without a report.
    pub failed: bool,
    /// The output of `printf`.
    pub printed: Vec<u8>,
}

#[derive(Default)]
pub struct Status {
    pub(super) stop: AtomicBool,
    has_report: AtomicBool,
    pub(super) outcome: Mutex<Outcome>,
    pub(super) findings: Mutex<Findings>,
}

impl Status {
    /// Makes running and later units return soon, and the launch fail.
    pub fn interrupt(&self) {
        self.stop.store(true, Relaxed);
    }

    pub fn is_stopped(&self) -> bool {
        self.stop.load(Relaxed)
    }

    /// Stops the launch, and reports `cause` unless it had stopped before.
    pub fn fail(&self, kernel: &str, cause: impl std::fmt::Display) {
        self.report(true, || format!("{kernel}: {cause}"));
    }

    /// Takes what the sanitizer has found so far.
    pub fn take_findings(&self) -> Findings {
        std::mem::take(&mut *self.findings.lock())
    }

    pub fn add_findings(&self, findings: Findings) {
        self.findings.lock().merge(findings);
    }

    /// Drops what the launch prints during `run`.
    pub fn without_output(&self, run: impl FnOnce()) {
        let printed = std::mem::take(&mut self.outcome.lock().printed);
        run();
        self.outcome.lock().printed = printed;
    }

    /// Takes the outcome, once every unit has run.
    pub fn finish(&self) -> Outcome {
        let outcome = std::mem::take(&mut *self.outcome.lock());
        let Some(found) = self.take_findings().into_report() else {
            return Outcome { failed: self.is_stopped(), ..outcome };
        };
        let report = outcome.report.into_iter().fold(found, |found, fault| found + "\n" + &fault);
        Outcome { report: Some(report), failed: true, ..outcome }
    }

    /// Keeps the first report, unless a later one is what stops the launch.
    pub(super) fn report(&self, is_fatal: bool, text: impl FnOnce() -> String) {
        let stops = is_fatal && !self.stop.swap(true, Relaxed);
        if stops || !(self.has_report.load(Relaxed) || self.stop.load(Relaxed)) {
            let mut outcome = self.outcome.lock();
            if !self.has_report.swap(true, Relaxed) || stops {
                outcome.report = Some(text());
            }
        }
    }
}
