//! Calls from a driver into Java.
//!
//! They all go through `Upcalls`, which logs what a listener throws. A listener's global reference is the
//! callback's `user_data`, and is deleted after its last call.

use super::error::{Result, require};
use super::jvm::{Local, reclaim, with_env};
use super::per_loader::PerLoader;
use crate::api;
use jni::ids::JStaticMethodID;
use jni::objects::JClass;
use jni::refs::{Auto, Weak};
use jni::signature::{MethodSignature, Primitive, ReturnType};
use jni::strings::JNIStr;
use jni::{Env, JValue, jni_sig, jni_str};
use opencl_sys::{CL_INVALID_VALUE, cl_event, cl_int, cl_mem};
use std::ffi::{CStr, c_char, c_void};
use std::mem::ManuallyDrop;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Whether Java's `Audit` wants to hear of [`counted`].
pub static AUDITING: AtomicBool = AtomicBool::new(false);

/// The class, and its static methods.
struct Upcalls {
    class: Weak<JClass<'static>>,
    memory_deallocated: JStaticMethodID,
    event_state_changed: JStaticMethodID,
    context_error: JStaticMethodID,
    print: JStaticMethodID,
    launch_reached: JStaticMethodID,
    counted: JStaticMethodID,
    fail: JStaticMethodID,
}

static UPCALLS: PerLoader<Upcalls> = PerLoader::new();

/// Finds the class while the thread is in our class loader, which a driver's thread never is.
pub fn look_up(env: &mut Env) -> jni::errors::Result<()> {
    let local = env.find_class(jni_str!("dev/joclrs/internal/Upcalls"))?;
    let class = env.new_weak_ref(&local)?;
    let mut method = |name: &JNIStr, signature: MethodSignature| env.get_static_method_id(&local, name, signature);
    let upcalls = Upcalls {
        class,
        memory_deallocated: method(jni_str!("memoryDeallocated"), jni_sig!("(Ljava/lang/Object;J)V"))?,
        event_state_changed: method(jni_str!("eventStateChanged"), jni_sig!("(Ljava/lang/Object;JI)V"))?,
        context_error: method(jni_str!("contextError"), jni_sig!("(Ljava/lang/Object;[B[B)V"))?,
        print: method(jni_str!("print"), jni_sig!("([B)V"))?,
        launch_reached: method(jni_str!("launchReached"), jni_sig!("(Ljava/lang/Object;I)V"))?,
        counted: method(jni_str!("counted"), jni_sig!("(JIIZ)V"))?,
        fail: method(jni_str!("fail"), jni_sig!("(I[B)V"))?,
    };
    UPCALLS.set(upcalls);
    Ok(())
}

/// What the method throws stays pending. Nothing is called if the class has been collected.
///
/// # Safety
/// The arguments fit the signature of the method that `choose` gives.
unsafe fn call<const N: usize>(
    env: &mut Env,
    choose: fn(&Upcalls) -> JStaticMethodID,
    arguments: [JValue; N],
) -> Result<()> {
    let upcalls = UPCALLS.get().expect("JNI_OnLoad runs before any native method");
    let (void, arguments) = (ReturnType::Primitive(Primitive::Void), arguments.map(|argument| argument.as_jni()));
    let Some(class) = upcalls.class.upgrade_local(env)?.map(Auto::new) else { return Ok(()) };
    // SAFETY: the caller's promise. The method is one of this class, which the reference keeps loaded.
    unsafe { env.call_static_method_unchecked(&class, choose(upcalls), void, &arguments) }?;
    Ok(())
}

/// Runs an upcall. If it fails, the exception is printed and cleared, since nobody is there to catch it.
fn notify(upcall: impl FnOnce(&mut Env) -> Result<()>) {
    with_env(|env| {
        if upcall(env).is_err() && env.exception_check() {
            env.exception_describe();
        }
    });
}

/// As [`notify`], and frees the objects that the upcall makes, which a thread that never returns to Java would keep.
fn notify_in_frame(upcall: impl FnOnce(&mut Env) -> Result<()>) {
    notify(|env| env.with_local_frame(4, upcall));
}

/// Gives `register` the listener as `user_data`, which the driver owns from then on if it succeeds.
pub fn lend<T>(listener: Local, register: impl FnOnce(*mut c_void) -> Result<T>) -> Result<T> {
    require(!listener.is_null(), CL_INVALID_VALUE)?;
    listener.keep()?.lend(register)
}

/// # Safety
/// `listener` was lent, and this is its only call.
pub unsafe extern "C" fn memory_deallocated(memory: cl_mem, listener: *mut c_void) {
    // SAFETY: the caller's promise; the arguments fit the method.
    notify(|env| unsafe {
        let listener = reclaim(env, listener);
        call(env, |it| it.memory_deallocated, [JValue::Object(&listener), JValue::Long(memory as i64)])
    });
}

/// # Safety
/// `listener` was lent, and this is its only call.
pub unsafe extern "C" fn event_state_changed(event: cl_event, status: cl_int, listener: *mut c_void) {
    // SAFETY: the caller's promise; the arguments fit the method.
    notify(|env| unsafe {
        let listener = reclaim(env, listener);
        let arguments = [JValue::Object(&listener), JValue::Long(event as i64), JValue::Int(status)];
        call(env, |it| it.event_state_changed, arguments)
    });
}

/// # Safety
/// The arguments are as OpenCL specifies them, and `handler` is still lent.
pub unsafe extern "C" fn context_error(text: *const c_char, details: *const c_void, size: usize, handler: *mut c_void) {
    // SAFETY: the caller's promise.
    let text = if text.is_null() { &[] } else { unsafe { CStr::from_ptr(text) }.to_bytes() };
    // SAFETY: the caller's promise.
    let details = if details.is_null() { &[] } else { unsafe { std::slice::from_raw_parts(details.cast(), size) } };
    notify_in_frame(|env| {
        let (text, details) = (env.byte_array_from_slice(text)?, env.byte_array_from_slice(details)?);
        // SAFETY: the handler is only borrowed, and the arguments fit the method.
        unsafe {
            let handler = ManuallyDrop::new(reclaim(env, handler));
            call(env, |it| it.context_error, [handler.as_obj(), &text, &details].map(JValue::Object))
        }
    });
}

/// A destructor callback that only lets go of a Java object.
///
/// # Safety
/// `object` was lent, and is never used again.
pub unsafe extern "C" fn drop_lent(_destroyed: *mut c_void, object: *mut c_void) {
    // SAFETY: the caller's promise.
    with_env(|env| drop(unsafe { reclaim(env, object) }));
}

/// Writes a kernel's output to `System.out`.
pub fn print(output: &[u8]) {
    notify_in_frame(|env| {
        let output = env.byte_array_from_slice(output)?;
        // SAFETY: the argument fits the method.
        unsafe { call(env, |it| it.print, [JValue::Object(&output)]) }
    });
}

/// Has Java's `LaunchRecording`, unless it is null, follow the kernel that `enqueue` gives to the built-in driver.
pub fn recording(recording: Local, enqueue: impl FnOnce() -> Result<()>) -> Result<()> {
    if recording.is_null() {
        return enqueue();
    }
    let recording = recording.keep()?;
    let tell = move |moment: api::Moment| {
        let arguments = [JValue::Object(recording.object()), JValue::Int(moment as i32)];
        // SAFETY: the arguments fit the method.
        notify(|env| unsafe { call(env, |it| it.launch_reached, arguments) });
    };
    api::observing(tell, enqueue)
}

/// Tells a running audit that the application has gained or lost a reference to an object, which may be new.
#[inline]
pub fn counted(handle: *mut c_void, kind: cl_int, change: i32, created: bool) {
    #[cold]
    fn tell(handle: *mut c_void, kind: cl_int, change: i32, created: bool) {
        let arguments = [JValue::Long(handle as i64), JValue::Int(kind), JValue::Int(change), JValue::Bool(created)];
        // SAFETY: the arguments fit the method.
        notify(|env| unsafe { call(env, |it| it.counted, arguments) });
    }
    if AUDITING.load(Relaxed) {
        tell(handle, kind, change, created);
    }
}

/// Throws a `CLException`, of the class that belongs to `status` unless that is `CL_SUCCESS`.
pub fn fail(env: &mut Env, status: cl_int, message: &str) {
    if let Ok(message) = env.byte_array_from_slice(message.as_bytes()) {
        // SAFETY: the arguments fit the method.
        let _thrown = unsafe { call(env, |it| it.fail, [JValue::Int(status), JValue::Object(&message)]) };
    }
}
