//! Environments and references, on the `jni` crate.
//!
//! A local reference can't outlive its native method, and a global one is deleted on an attached thread. Attaching
//! is raw JNI, because the crate makes no daemons.

use super::error::Result;
use jni::objects::JObject;
use jni::refs::Global;
use jni::strings::JNIString;
use jni::sys::{JNI_OK, JavaVMAttachArgs, jint, jobject};
use jni::{AttachGuard, Env, EnvUnowned, JavaVM};
use opencl_sys::CL_OUT_OF_HOST_MEMORY;
use std::cell::OnceCell;
use std::ffi::c_void;
use std::mem::ManuallyDrop;
use std::ptr::null_mut;

pub const VERSION: jint = jni::sys::JNI_VERSION_1_6;

/// A thread that we attached, until it is dropped.
struct Attachment(JavaVM);

impl Attachment {
    /// A daemon, so that it never keeps the JVM from exiting.
    fn new(vm: &JavaVM) -> Option<Attachment> {
        let name = JNIString::new(std::thread::current().name().unwrap_or("OpenCL callback"));
        let mut arguments = JavaVMAttachArgs { version: VERSION, name: name.as_ptr().cast_mut(), group: null_mut() };
        let (raw, mut env) = (vm.get_raw(), null_mut());
        // SAFETY: the arguments outlive the call.
        let status = unsafe { ((**raw).v1_4.AttachCurrentThreadAsDaemon)(raw, &mut env, (&raw mut arguments).cast()) };
        (status == JNI_OK).then(|| Attachment(vm.clone()))
    }
}

impl Drop for Attachment {
    fn drop(&mut self) {
        let raw = self.0.get_raw();
        // SAFETY: we attached this thread, and neither a Java frame nor an `Env` is left on it.
        unsafe { ((**raw).v1_1.DetachCurrentThread)(raw) };
    }
}

/// Runs `work` on this thread, attached if need be. Nothing runs once the JVM has shut down.
///
/// The runtime's threads, which have names, stay attached. A system driver's are detached at once: the driver may
/// join them as the process exits, when detaching would block for ever.
pub fn with_env<T>(work: impl FnOnce(&mut Env) -> T) -> Option<T> {
    thread_local!(static ATTACHMENT: OnceCell<Attachment> = const { OnceCell::new() });
    let vm = JavaVM::singleton().ok()?;
    let attachment = if vm.is_thread_attached().ok()? { None } else { Some(Attachment::new(&vm)?) };
    let result = vm.with_top_local_frame(|env| jni::errors::Result::Ok(work(env)));
    if let Some(attachment) = attachment.filter(|_| std::thread::current().name().is_some()) {
        // A thread that is already ending has no slot left, and detaches here.
        let _ = ATTACHMENT.try_with(|slot| slot.set(attachment));
    }
    result.ok()
}

/// The native method that is running. An `Env` updates thread-local state, so one is made only where it is used.
#[derive(Clone, Copy)]
pub struct Frame<'frame>(pub &'frame EnvUnowned<'frame>);

impl<'frame> Frame<'frame> {
    pub fn with_env<T>(self, work: impl FnOnce(&mut Env<'frame>) -> T) -> T {
        // SAFETY: the JVM gave this thread the pointer for all of `'frame`, and the guard stays in this function.
        let mut guard = unsafe { AttachGuard::from_unowned(self.0.as_raw()) };
        work(guard.borrow_env_mut())
    }
}

/// An argument of the native method that is running, or null.
pub struct Local<'frame, T = JObject<'frame>> {
    pub frame: Frame<'frame>,
    pub object: &'frame T,
}

impl<T> Clone for Local<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Local<'_, T> {}

impl<'frame, T: AsRef<JObject<'frame>>> Local<'frame, T> {
    pub fn is_null(self) -> bool {
        self.object.as_ref().is_null()
    }

    /// Keeps the object beyond this call.
    pub fn keep(self) -> Result<Kept> {
        let global = self.frame.with_env(|env| env.new_global_ref(self.object.as_ref()));
        Ok(Kept(ManuallyDrop::new(global.map_err(|_| CL_OUT_OF_HOST_MEMORY)?)))
    }
}

/// A global reference that any thread may drop. A bare `Global` would attach the thread, and not as a daemon.
pub struct Kept(ManuallyDrop<Global<JObject<'static>>>);

impl Kept {
    pub fn object(&self) -> &JObject<'static> {
        self.0.as_obj()
    }

    /// Gives `register` the reference as a callback's `user_data`. If it succeeds, the callback owns the reference.
    pub fn lend<T>(self, register: impl FnOnce(*mut c_void) -> Result<T>) -> Result<T> {
        register(self.0.as_raw().cast()).inspect(|_| std::mem::forget(self))
    }
}

impl Drop for Kept {
    fn drop(&mut self) {
        // SAFETY: this is the last use of the field.
        with_env(|_| unsafe { ManuallyDrop::drop(&mut self.0) });
    }
}

/// Takes back a reference that was lent.
///
/// # Safety
/// `user_data` came from [`Kept::lend`], and is not used again.
pub unsafe fn reclaim(env: &Env, user_data: *mut c_void) -> Global<JObject<'static>> {
    // SAFETY: the caller's promise.
    unsafe { env.global_from_raw::<JObject>(user_data as jobject) }
}
