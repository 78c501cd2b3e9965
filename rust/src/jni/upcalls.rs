//! Calls from a driver into Java.
//!
//! They all go through `Upcalls`, which logs what a listener throws. A listener's global reference is the
//! callback's `user_data`, and is deleted after its last call.

use super::jvm::{Env, Global, Local, Upcall, with_env};
use super::native::{Result, require};
use jni_sys::{jlong, jvalue};
use opencl_sys::{CL_INVALID_VALUE, cl_context, cl_event, cl_int, cl_mem};
use std::ffi::{CStr, c_char, c_void};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Whether Java's `Audit` wants to hear of [`counted`].
pub static AUDITING: AtomicBool = AtomicBool::new(false);

/// Gives `register` the listener as `user_data`, which the driver owns from then on if it succeeds.
pub fn lend<T>(listener: Local, register: impl FnOnce(*mut c_void) -> Result<T>) -> Result<T> {
    require(!listener.is_null(), CL_INVALID_VALUE)?;
    let listener = listener.keep()?;
    register(listener.raw().cast()).inspect(|_| std::mem::forget(listener))
}

/// # Safety
/// `listener` was lent, and this is its only call.
pub unsafe extern "C" fn memory_deallocated(memory: cl_mem, listener: *mut c_void) {
    let arguments = [jvalue { l: listener.cast() }, jvalue { j: memory as jlong }];
    // SAFETY: the caller's promise; the arguments fit the method.
    unsafe { call_once(Upcall::MemoryDeallocated, &arguments, listener) }
}

/// # Safety
/// `listener` was lent, and this is its only call.
pub unsafe extern "C" fn event_state_changed(event: cl_event, status: cl_int, listener: *mut c_void) {
    let arguments = [jvalue { l: listener.cast() }, jvalue { j: event as jlong }, jvalue { i: status }];
    // SAFETY: the caller's promise; the arguments fit the method.
    unsafe { call_once(Upcall::EventStateChanged, &arguments, listener) }
}

/// # Safety
/// The arguments fit the method, and nothing else uses `listener`, which was lent.
unsafe fn call_once(method: Upcall, arguments: &[jvalue], listener: *mut c_void) {
    // SAFETY: the caller's promise.
    with_env(|env| unsafe {
        let _listener = Global::from_raw(listener);
        if env.upcall(method, arguments) {
            env.report_exception();
        }
    });
}

/// # Safety
/// The arguments are as OpenCL specifies them, and `handler` is still lent.
pub unsafe extern "C" fn context_error(text: *const c_char, details: *const c_void, size: usize, handler: *mut c_void) {
    // SAFETY: the caller's promise.
    let text = if text.is_null() { &[] } else { unsafe { CStr::from_ptr(text) }.to_bytes() };
    // SAFETY: the caller's promise.
    let details = if details.is_null() { &[] } else { unsafe { std::slice::from_raw_parts(details.cast(), size) } };
    notify(|env| {
        let arguments = [handler.cast(), env.byte_array(text)?, env.byte_array(details)?].map(|l| jvalue { l });
        // SAFETY: the arguments fit the method.
        unsafe { env.upcall(Upcall::ContextError, &arguments) };
        Ok(())
    });
}

/// # Safety
/// `handler` was lent, and is never called again.
pub unsafe extern "C" fn context_destroyed(_: cl_context, handler: *mut c_void) {
    // SAFETY: the caller's promise.
    drop(unsafe { Global::from_raw(handler) });
}

/// Writes a kernel's output to `System.out`.
pub fn print(output: &[u8]) {
    notify(|env| {
        let l = env.byte_array(output)?;
        // SAFETY: the argument fits the method.
        unsafe { env.upcall(Upcall::Print, &[jvalue { l }]) };
        Ok(())
    });
}

/// Tells a running audit that the application has gained or lost a reference to an object, which may be new.
#[inline]
pub fn counted(handle: *mut c_void, kind: cl_int, change: i32, created: bool) {
    if AUDITING.load(Relaxed) {
        let arguments =
            [jvalue { j: handle as jlong }, jvalue { i: kind }, jvalue { i: change }, jvalue { z: created }];
        notify(|env| {
            // SAFETY: the arguments fit the method.
            unsafe { env.upcall(Upcall::Counted, &arguments) };
            Ok(())
        });
    }
}

/// Throws a `CLException`, of the class that belongs to `status` unless that is `CL_SUCCESS`.
pub fn fail(env: Env, status: cl_int, message: &str) {
    if let Ok(l) = env.byte_array(message.as_bytes()) {
        // SAFETY: the arguments fit the method.
        unsafe { env.upcall(Upcall::Fail, &[jvalue { i: status }, jvalue { l }]) };
    }
}

/// Runs an upcall that may make objects. Its failure is an exception, which nobody is there to catch.
fn notify(upcall: impl FnOnce(Env) -> Result<()>) {
    with_env(|env| {
        env.in_frame(|| drop(upcall(env)));
        env.report_exception();
    });
}
