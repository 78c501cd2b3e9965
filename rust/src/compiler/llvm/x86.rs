//! All that the wrapper knows of x86-64. `x86.cpp` holds the one function that needs C++.

use super::target::set_options;
use super::{Error, TargetMachine, take_message};
use llvm_sys::target::*;
use std::ffi::{CStr, CString, c_char};
use std::sync::Once;

const TRIPLE: &CStr = c"x86_64-unknown-linux-gnu";

/// A short loop that straddles two cache lines takes up to a quarter longer.
const ALIGN_INNER_LOOPS: &CStr = c"-x86-experimental-pref-innermost-loop-alignment=6";
/// Scheduling after register allocation takes a twentieth of the time, and the CPU reorders instructions anyway.
const SKIP_LATE_SCHEDULING: &CStr = c"-disable-post-ra";

unsafe extern "C" {
    fn joclrs_x86_cpu_features(name: *const c_char) -> *mut c_char;
}

pub(super) fn initialize() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        ffi!(LLVMInitializeX86TargetInfo());
        ffi!(LLVMInitializeX86Target());
        ffi!(LLVMInitializeX86TargetMC());
        ffi!(LLVMInitializeX86AsmPrinter());
        set_options(&[ALIGN_INNER_LOOPS, SKIP_LATE_SCHEDULING]);
    });
}

/// The features of the CPU `name`, without signs; `None` if it is no x86-64 CPU.
pub fn features_of(name: &str) -> Option<Vec<String>> {
    let name = CString::new(name).ok()?;
    let features = ffi!(joclrs_x86_cpu_features(name.as_ptr()));
    (!features.is_null()).then(|| take_message(features).split(',').map(str::to_owned).collect())
}

/// A code generator for `cpu`, with `features` such as `+avx2,-avx512f`.
pub fn target_machine(cpu: &str, features: &str, optimises: bool) -> Result<TargetMachine, Error> {
    initialize();
    TargetMachine::new(TRIPLE, cpu, features, optimises)
}
