//! The clock that the device reports. Applications rank devices by compute units times clock, so beside installed
//! devices it is lowered, and a large CPU displaces no GPU.

#![forbid(unsafe_code)]

use crate::runtime::Device;
use crate::sys::host;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

static LOWEST_OTHER_SCORE: AtomicU64 = AtomicU64::new(u64::MAX);

/// Keeps our score below that of another device, unless that one is 0.
pub fn rank_below(compute_units: u32, mhz: u32) {
    let score = u64::from(compute_units) * u64::from(mhz);
    if score > 0 {
        LOWEST_OTHER_SCORE.fetch_min(score, Relaxed);
    }
}

pub fn mhz() -> u32 {
    let highest = (LOWEST_OTHER_SCORE.load(Relaxed) - 1) / Device::root().compute_units as u64;
    highest.min(host::clock_mhz().into()) as u32
}
