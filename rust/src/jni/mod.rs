//! The native methods of `dev.joclrs.internal`: Java's arguments become C's, and go to a driver's functions.
//!
//! Invariants:
//! - No pointer reaches a driver unless its Java buffer holds every byte that the call may touch, and that buffer
//!   stays reachable until the driver is done with it.
//! - No handle reaches a system driver unless Java holds it, or it has passed a probe ([`installed::registry`]). The
//!   built-in driver checks its own.
//! - No lock is held during a call into Java or into a driver, and no panic or exception crosses either border. Only
//!   Flight Recorder hears of a compile under its kernel's lock.
//!
//! Only listeners that are still to be called keep our class loader alive. The library is never unmapped, and a later
//! loader may take it over ([`per_loader`]).

mod buffers;
mod calls;
mod driver;
mod error;
mod events;
mod fields;
mod host_size;
mod installed;
mod jvm;
mod mapped;
mod native;
mod per_loader;
mod platforms;
mod upcalls;

use jni::strings::JNIString;
use jni::sys::{JNI_ERR, jint};
use jni::{JavaVM, jni_str};
use std::ffi::c_void;

/// Binds the first native methods. A failure is an `UnsatisfiedLinkError`.
///
/// # Safety
/// Only the JVM calls this.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn JNI_OnLoad(vm: *mut jni::sys::JavaVM, _reserved: *mut c_void) -> jint {
    let bound = std::panic::catch_unwind(|| {
        // SAFETY: the JVM passes itself.
        unsafe { JavaVM::from_raw(vm) }.with_top_local_frame(|env| {
            crate::api::set_printf_sink(upcalls::print);
            crate::api::settings::reset_changeable();
            let bound = upcalls::look_up(env).and_then(|()| calls::register_basics(env));
            bound.or_else(|cause| {
                env.throw_new(jni_str!("java/lang/UnsatisfiedLinkError"), JNIString::new(cause.to_string()))
            })
        })
    });
    if matches!(bound, Ok(Ok(()))) { jvm::VERSION } else { JNI_ERR }
}
