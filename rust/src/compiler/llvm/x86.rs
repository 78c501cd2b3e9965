//! All that the wrapper knows of x86-64. `x86.cpp` holds the one function that needs C++.

use super::host::host_cpu;
use super::take_message;
use llvm_sys::target::*;
use std::ffi::{CStr, CString, c_char};

pub const TRIPLE: &CStr = c"x86_64-unknown-linux-gnu";

/// A short loop that straddles two cache lines takes up to a quarter longer.
const ALIGN_INNER_LOOPS: &CStr = c"-x86-experimental-pref-innermost-loop-alignment=6";
/// Scheduling after register allocation takes a twentieth of the time, and the CPU reorders instructions anyway.
const SKIP_LATE_SCHEDULING: &CStr = c"-disable-post-ra";
/// Skylake's family decodes a jump slowly if that touches a border of 32 bytes (Intel's "JCC erratum").
const PAD_JUMPS: &CStr = c"-x86-branches-within-32B-boundaries";
const HAVE_SLOW_JUMPS: [&str; 4] = ["skylake", "skylake-avx512", "cascadelake", "cooperlake"];

unsafe extern "C" {
    fn joclrs_x86_cpu_features(name: *const c_char) -> *mut c_char;
}

/// Returns the options that the back end needs.
pub(super) fn initialize() -> Vec<&'static CStr> {
    ffi!(LLVMInitializeX86TargetInfo());
    ffi!(LLVMInitializeX86Target());
    ffi!(LLVMInitializeX86TargetMC());
    ffi!(LLVMInitializeX86AsmPrinter());
    options_for(&host_cpu().0)
}

/// They hold for the whole process, and so go by the CPU that runs the code.
fn options_for(host: &str) -> Vec<&'static CStr> {
    [ALIGN_INNER_LOOPS, SKIP_LATE_SCHEDULING]
        .into_iter()
        .chain(HAVE_SLOW_JUMPS.contains(&host).then_some(PAD_JUMPS))
        .collect()
}

/// The features of the CPU `name`, without signs; `None` if it is no x86-64 CPU.
pub fn features_of(name: &str) -> Option<Vec<String>> {
    let name = CString::new(name).ok()?;
    let features = ffi!(joclrs_x86_cpu_features(name.as_ptr()));
    (!features.is_null()).then(|| take_message(features).split(',').map(str::to_owned).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn jumps_are_padded_only_where_that_helps() {
        assert!(HAVE_SLOW_JUMPS.iter().all(|cpu| features_of(cpu).is_some() && options_for(cpu).contains(&PAD_JUMPS)));
        assert!(!options_for("znver4").contains(&PAD_JUMPS));
    }
}
