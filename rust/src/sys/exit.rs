//! A last step at the process's exit. `atexit` does nothing in this library; see `no_destructors.cpp`.

use std::sync::OnceLock;

static LAST_STEP: OnceLock<fn()> = OnceLock::new();

#[used]
#[unsafe(link_section = ".fini_array")]
static RUN_LAST_STEP: extern "C" fn() = run_last_step;

extern "C" fn run_last_step() {
    if let Some(step) = LAST_STEP.get() {
        let _ = std::panic::catch_unwind(step);
    }
}

/// There is room for one step, and the first stays.
pub fn set_last_step(step: fn()) {
    LAST_STEP.get_or_init(|| step);
}
