//! Finds out whether a launch is brief on quick code, by running it on copies of its buffers under a time limit.
//!
//! A dry run has no effect: its copies, its output and its faults are dropped.

use super::kernel::Kernel;
use super::launch::Launch;
use super::options::LaunchOptions;
use super::snapshot::{self, Snapshot};
use super::thresholds::MAX_DRY_RUN_BYTES;
use crate::abi::{Argument, NdRange};
use crate::compiler::Tier;
use std::time::Duration;

/// Whether the launch can reach only its arguments, and those are quickly copied.
pub fn is_possible(kernel: &Kernel, arguments: &[Argument], options: &LaunchOptions) -> bool {
    let bytes: usize = arguments.iter().filter_map(Argument::view).map(|view| view.size).sum();
    snapshot::is_possible(kernel, options) && bytes <= MAX_DRY_RUN_BYTES
}

/// False too if the device has no memory to spare.
///
/// # Safety
/// As for [`Launch::new`]. The dry run must be [possible](is_possible).
pub unsafe fn ends_within(
    limit: Duration,
    kernel: &Kernel,
    range: &NdRange,
    arguments: &[Argument],
    options: &LaunchOptions,
) -> bool {
    // SAFETY: the views are readable by the contract.
    let Some(snapshot) = (unsafe { Snapshot::new(arguments, &snapshot::spans(arguments, |_| true)) }) else {
        return false;
    };
    let options = LaunchOptions { tier: Tier::Quick, on_compile: None, whole: None, ..*options };
    // SAFETY: only the views have changed, and `snapshot` outlives the launch.
    let Ok(launch) = (unsafe { Launch::new(kernel, range, &snapshot.arguments, &options) }) else { return false };
    let Some(mut scratch) = launch.scratch_for_helper() else { return false };
    let mut run = || launch.run_chunks(&mut scratch, &mut std::iter::once(0..launch.units()));
    !(kernel.clock.supervise)(launch.status(), limit, &mut run)
}
