//! OpenCL's C entry points and ICD table: handles, validation and error codes.

use opencl_sys::cl_icd::cl_icd_dispatch;
use std::ffi::c_void;

/// Every entry point of the built-in driver. Each slot that the host system has is filled.
///
/// Beyond OpenCL 1.2, `clSetContextDestructorCallback` works. Its callbacks run after the last call of the
/// context's error handler.
pub fn dispatch_table() -> &'static cl_icd_dispatch {
    todo!()
}

/// Whether `handle` points into the built-in driver's arena. It may still be stale, which each entry point checks.
pub fn owns(_handle: *const c_void) -> bool {
    todo!()
}

/// Sends the output of kernels' `printf` to `sink`, not to standard output.
///
/// It is called before the kernel's event completes, on the thread that ran the command.
pub fn set_printf_sink(_sink: fn(&[u8])) {
    todo!()
}

/// The report of the failed kernel, if one caused the error that this thread's last blocking call returned.
pub fn take_failure_report() -> Option<String> {
    todo!()
}
