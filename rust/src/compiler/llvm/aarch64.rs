//! All that the wrapper knows of 64-bit Arm. `aarch64.cpp` holds the one function that needs C++.

use llvm_sys::target::*;
use std::ffi::{CStr, CString, c_char, c_int};

pub const TRIPLE: &CStr = c"aarch64-unknown-linux-gnu";

/// Without optimisation LLVM would select instructions with GlobalISel, which takes longer to give up on wide vectors
/// than the usual selector takes to finish.
const NO_GLOBAL_ISEL: &CStr = c"-aarch64-enable-global-isel-at-O=-1";
/// It would replace loads with a wider one, behind their bounds checks.
const NO_COMBINED_LOADS: &CStr = c"-disable-interleaved-load-combine";
/// The scheduler compares each access in a block with this many earlier ones. Its default of 1,000 can make it most of
/// a compilation, since a masked access is one for each lane here.
const SHORT_SCHEDULER_MEMORY: &CStr = c"-dag-maps-huge-region=100";

unsafe extern "C" {
    fn joclrs_aarch64_cpu_has_lse(name: *const c_char) -> c_int;
}

/// Returns the options that the back end needs.
pub(super) fn initialize() -> Vec<&'static CStr> {
    ffi!(LLVMInitializeAArch64TargetInfo());
    ffi!(LLVMInitializeAArch64Target());
    ffi!(LLVMInitializeAArch64TargetMC());
    ffi!(LLVMInitializeAArch64AsmPrinter());
    vec![NO_GLOBAL_ISEL, NO_COMBINED_LOADS, SHORT_SCHEDULER_MEMORY]
}

/// Whether the CPU `name` has the Large System Extensions; `None` if it is no 64-bit Arm CPU.
pub fn has_lse(name: &str) -> Option<bool> {
    let name = CString::new(name).ok()?;
    let answer = ffi!(joclrs_aarch64_cpu_has_lse(name.as_ptr()));
    (answer >= 0).then_some(answer != 0)
}
