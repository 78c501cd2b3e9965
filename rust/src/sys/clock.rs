//! Clocks, each read as the time since some fixed moment.

use std::time::Duration;

pub fn monotonic() -> Duration {
    read(libc::CLOCK_MONOTONIC)
}

/// The calling thread's processor time. It stands still while another thread has the core.
pub fn thread_time() -> Duration {
    read(libc::CLOCK_THREAD_CPUTIME_ID)
}

pub fn picoseconds(time: Duration) -> u64 {
    (time.as_nanos() as u64).saturating_mul(1000)
}

fn read(clock: libc::clockid_t) -> Duration {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the call only writes `time`.
    unsafe { libc::clock_gettime(clock, &mut time) };
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}
