//! Finds out whether a launch is brief on quick code, by running it on copies of its buffers under a time limit.
//!
//! A dry run has no effect: its copies, its output and its faults are dropped.

use super::kernel::Kernel;
use super::launch::Launch;
use super::options::LaunchOptions;
use super::thresholds::MAX_DRY_RUN_BYTES;
use crate::abi::{Argument, MemoryView, NdRange, Safety};
use crate::compiler::Tier;
use crate::sys::memory::{Block, Purpose};
use std::time::Duration;

/// Whether the launch can reach only its arguments, and those are quickly copied.
pub fn is_possible(kernel: &Kernel, arguments: &[Argument], options: &LaunchOptions) -> bool {
    let bytes: usize = arguments.iter().filter_map(Argument::view).map(|view| view.size).sum();
    options.safety != Safety::Off
        && options.shared_memory.is_none()
        && !kernel.signature().follows_pointers
        && bytes <= MAX_DRY_RUN_BYTES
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
    let (mut blocks, mut arguments) = (Vec::new(), arguments.to_vec());
    for argument in &mut arguments {
        if let Argument::Buffer(view @ MemoryView { size: 1.., .. }) | Argument::Image(view, _) = argument {
            let Some(copy) = Block::new(view.size, Purpose::OptionalScratch) else { return false };
            // SAFETY: the view is readable by the contract, and the new block has its size.
            unsafe { std::ptr::copy_nonoverlapping(view.address as *const u8, copy.address() as *mut u8, view.size) };
            view.address = copy.address();
            blocks.push(copy);
        }
    }
    let options = LaunchOptions { tier: Tier::Quick, on_compile: None, whole: None, ..*options };
    // SAFETY: only the views have changed, and `blocks` outlives the launch.
    let Ok(launch) = (unsafe { Launch::new(kernel, range, &arguments, &options) }) else { return false };
    let Some(mut scratch) = launch.scratch_for_helper() else { return false };
    let mut run = || launch.run_chunks(&mut scratch, &mut std::iter::once(0..launch.units()));
    !(kernel.clock.supervise)(launch.status(), limit, &mut run)
}
