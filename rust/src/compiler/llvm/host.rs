//! What LLVM knows of the machine that this process runs on.

use super::take_message;
use llvm_sys::target_machine::{LLVMGetHostCPUFeatures, LLVMGetHostCPUName};

/// The host's CPU name, and its features as `+avx2,-avx512f`.
pub fn host_cpu() -> (String, String) {
    (take_message(ffi!(LLVMGetHostCPUName())), take_message(ffi!(LLVMGetHostCPUFeatures())))
}
