//! Runs one kernel in each form asked for, and compares the memory that it leaves with what it should.

use crate::case::{Case, Theme};
use crate::device::{Activity, Code, Kernel, Run};
use crate::memory::{self, Buffer};
use crate::peer;
use crate::reference::Reference;
use crate::tally::note;
use std::time::Duration;

/// Bounds the wait for a verdict on a kernel that takes next to no time.
const MAX_LAUNCHES_PER_CANDIDATE: usize = 60;

struct Comparison<'a> {
    case: &'a Case,
    kernel: &'a Kernel,
    initial: &'a [Buffer],
    /// For each value of `n`.
    expected: Vec<(i32, Vec<Buffer>)>,
    actual: Vec<Buffer>,
}

/// The error is `kind: details`.
pub fn check(case: &Case, source: &str, lane_counts: &[Option<u32>], with_peer: bool) -> Result<(), String> {
    let (kernel, initial) = (Kernel::build(case, source)?, memory::initial(case));
    let expected = expected(case, source, &kernel, &initial)?;
    let mut comparison = Comparison { case, kernel: &kernel, initial: &initial, expected, actual: initial.clone() };
    note(format!("theme: {:?}", case.theme));
    note(format!("safety: {:?}", case.safety));
    for (index, &lanes) in lane_counts.iter().enumerate() {
        let run = Run { lanes, code: Code::Tiered, n: case.n, pause: Duration::ZERO };
        if case.theme == Theme::Repeated {
            comparison.repeat(run)?;
        } else {
            let hot = (index + case.n as usize).is_multiple_of(2);
            // The tiers are tried on the last number of lanes alone, to save time.
            let tiers = [Code::Quick, Code::Tiered].into_iter().filter(|_| index + 1 == lane_counts.len());
            for code in [if hot { Code::Hot } else { Code::Optimised }].into_iter().chain(tiers) {
                note(format!("code: {code:?}"));
                comparison.launch(Run { code, ..run })?;
            }
        }
    }
    if case.portable {
        note("code: Sanitized");
        comparison.launch(sanitized(case))?;
    }
    if with_peer && case.portable {
        eprintln!("ours agree; a crash from here on is the peer's");
        let mut buffers = initial.clone();
        peer::run(case, source, &mut buffers).map_err(|error| format!("peer failed: {error}"))?;
        memory::compare(&comparison.expected[0].1, &buffers).map_err(|error| format!("peer differs: {error}"))?;
    }
    Ok(())
}

/// Asks only that the sanitizer finds nothing in a portable kernel, which takes a fraction of the time.
pub fn check_sanitizer_alone(case: &Case, source: &str) -> Result<(), String> {
    if case.portable {
        note("code: Sanitized");
        Kernel::build(case, source)?.launch(case, sanitized(case), &mut memory::initial(case))?;
    }
    Ok(())
}

fn sanitized(case: &Case) -> Run {
    Run { lanes: None, code: Code::Sanitized, n: case.n, pause: Duration::ZERO }
}

fn expected(case: &Case, source: &str, kernel: &Kernel, initial: &[Buffer]) -> Result<Vec<(i32, Vec<Buffer>)>, String> {
    let reference = case.portable.then(|| Reference::build(source)).transpose()?;
    note(if case.portable { "reference: g++" } else { "reference: one lane" });
    let after = |n| {
        let mut buffers = initial.to_vec();
        if let Some(reference) = &reference {
            reference.run(case, n, &mut buffers);
        } else {
            kernel.launch(
                case,
                Run { lanes: Some(1), code: Code::Optimised, n, pause: Duration::ZERO },
                &mut buffers,
            )?;
        }
        memory::check_canaries(&buffers).map_err(|error| format!("overrun in the reference: {error}"))?;
        Ok((n, buffers))
    };
    [case.n].into_iter().chain((case.theme == Theme::Repeated).then_some(case.other_n)).map(after).collect()
}

impl Comparison<'_> {
    fn launch(&mut self, run: Run) -> Result<Activity, String> {
        memory::reset(&mut self.actual, self.initial);
        let activity = self.kernel.launch(self.case, run, &mut self.actual)?;
        memory::check_canaries(&self.actual).map_err(|error| format!("overrun: {run:?}, {error}"))?;
        let (_, expected) = self.expected.iter().find(|(n, _)| *n == run.n).expect("one of the case's values");
        memory::compare(expected, &self.actual).map_err(|error| format!("wrong result: {run:?}, {error}"))?;
        Ok(activity)
    }

    /// Lets the tuner try its candidates with `n` stable, then with another `n`, and changes that once more.
    fn repeat(&mut self, first: Run) -> Result<(), String> {
        let mut compile_time = self.launch(first)?.compile_time.unwrap_or_default();
        // The tuner waits for twice a kernel's compile time, and for twice that after a withdrawal.
        for (n, tier_up_factor, candidates) in [(first.n, 2, 3), (self.case.other_n, 4, 1)] {
            let run = Run { n, ..first };
            for _ in 0..candidates {
                let mut candidate = self.launch(run)?.compile_time;
                if candidate.is_none() {
                    self.launch(Run { pause: tier_up_factor * compile_time, ..run })?;
                    candidate = self.launch(run)?.compile_time;
                }
                let Some(time) = candidate else { break };
                compile_time = compile_time.max(time);
                if !self.launch_until_verdict(run)? {
                    break;
                }
            }
        }
        self.launch(first).map(drop)
    }

    fn launch_until_verdict(&mut self, run: Run) -> Result<bool, String> {
        for _ in 0..MAX_LAUNCHES_PER_CANDIDATE {
            if self.launch(run)?.has_verdict {
                return Ok(true);
            }
        }
        note("tuner: a candidate that got no verdict");
        Ok(false)
    }
}
