//! The line that names the setting `device_type`, logged at most once, when a GPU is asked for in vain.
//!
//! To order several platforms, the ICD loader ocl-icd first counts each one's GPUs, and then its CPUs. So if the
//! process's first search only counts GPUs, the line is put off until its exit, and finding the device cancels it.

#![forbid(unsafe_code)]

use crate::sys::exit;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

static HAS_SEARCHED: AtomicBool = AtomicBool::new(false);
static IS_DUE_AT_EXIT: AtomicBool = AtomicBool::new(false);

pub fn found() {
    HAS_SEARCHED.store(true, Relaxed);
    IS_DUE_AT_EXIT.store(false, Relaxed);
}

pub fn asked_in_vain(is_only_counting: bool) {
    if HAS_SEARCHED.swap(true, Relaxed) || !is_only_counting {
        return log_once();
    }
    IS_DUE_AT_EXIT.store(true, Relaxed);
    exit::set_last_step(|| {
        if IS_DUE_AT_EXIT.load(Relaxed) {
            log_once();
        }
    });
}

fn log_once() {
    static IS_LOGGED: AtomicBool = AtomicBool::new(false);
    if !IS_LOGGED.swap(true, Relaxed) {
        log::warn!(
            "a GPU was asked for, but the jocl-rs device is a CPU; it answers as a GPU with the setting \
             device_type=gpu (-Djoclrs.device_type=gpu or JOCL_RS_DEVICE_TYPE=gpu), and platforms=builtin hides any \
             other driver"
        );
    }
}
