//! The process's one pool, and its threads.

#![forbid(unsafe_code)]

use super::pool::Pool;
use super::{callbacks, settings};
use crate::sys::fork::PerProcess;
use crate::sys::thread::spawn_detached;

pub static POOL: PerProcess<Pool> = PerProcess::new(|| Pool::new(settings::fixed().threads, start_worker));

fn start_worker() -> bool {
    spawn_detached("jocl-rs-worker", || callbacks::deferring(|| POOL.work_while(|| true)))
}
