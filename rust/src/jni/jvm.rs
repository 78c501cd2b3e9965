//! The few JNI functions that the binding needs, and the ids that it looks up once.

use super::native::{Error, Result};
use jni_sys::{JNI_OK, JNIEnv, JNINativeMethod, JavaVM, JavaVMAttachArgs};
use jni_sys::{jclass, jfieldID, jint, jmethodID, jobject, jvalue};
use opencl_sys::CL_OUT_OF_HOST_MEMORY;
use std::cell::OnceCell;
use std::ffi::{CStr, CString, c_void};
use std::ptr::null_mut;
use std::sync::OnceLock;

pub const VERSION: jint = jni_sys::JNI_VERSION_1_6;

/// Calls a JNI function.
macro_rules! jni {
    ($env:expr, $function:ident($($argument:expr),*)) => {
        ((**$env.0).v1_6.$function)($env.0, $($argument),*)
    };
}

/// The static methods of `Upcalls`, in the order of [`UPCALLS`].
#[derive(Clone, Copy)]
pub enum Upcall {
    MemoryDeallocated,
    EventStateChanged,
    ContextError,
    Print,
    Counted,
    Fail,
}

const UPCALLS: [(&CStr, &CStr); 6] = [
    (c"memoryDeallocated", c"(Ljava/lang/Object;J)V"),
    (c"eventStateChanged", c"(Ljava/lang/Object;JI)V"),
    (c"contextError", c"(Ljava/lang/Object;[B[B)V"),
    (c"print", c"([B)V"),
    (c"counted", c"(JIIZ)V"),
    (c"fail", c"(I[B)V"),
];

struct Jvm {
    vm: *mut JavaVM,
    upcalls: Global,
    upcall_ids: Vec<jmethodID>,
    buffer_address: jfieldID,
    /// `PointerBuffer`'s buffer, position and capacity.
    pointer_fields: OnceLock<[jfieldID; 3]>,
}

// SAFETY: JNI lets any thread use the JVM's pointer and member ids.
unsafe impl Send for Jvm {}
// SAFETY: as above, and each is set once.
unsafe impl Sync for Jvm {}

static JVM: OnceLock<Jvm> = OnceLock::new();

fn jvm() -> &'static Jvm {
    JVM.get().expect("JNI_OnLoad runs before any native method")
}

/// Looks up what the binding uses of Java.
///
/// # Safety
/// `vm` is the JVM, and has called this thread's `JNI_OnLoad`.
pub unsafe fn start(vm: *mut JavaVM) -> Result<Env> {
    // SAFETY: the caller's promise.
    let env = unsafe { current_env(vm) }.ok_or(Error::Pending)?;
    let upcalls = env.class(c"dev/joclrs/internal/Upcalls")?;
    let method = |(name, signature): (&CStr, &CStr)| {
        // SAFETY: the class is a live reference, and the strings end in NUL.
        found(unsafe { jni!(env, GetStaticMethodID(upcalls, name.as_ptr(), signature.as_ptr())) })
    };
    let jvm = Jvm {
        vm,
        upcall_ids: UPCALLS.into_iter().map(method).collect::<Result<_>>()?,
        buffer_address: env.field(c"java/nio/Buffer", c"address", c"J")?,
        pointer_fields: OnceLock::new(),
        upcalls: Local { env, raw: upcalls }.keep()?,
    };
    JVM.get_or_init(|| jvm);
    Ok(env)
}

/// Looks up what the binding uses of GlueGen, which the command line does without.
pub fn find_gluegen(env: Env) -> Result<()> {
    let field = |name, signature| env.field(c"com/jogamp/common/nio/AbstractBuffer", name, signature);
    let fields = [field(c"buffer", c"Ljava/nio/Buffer;")?, field(c"position", c"I")?, field(c"capacity", c"I")?];
    jvm().pointer_fields.get_or_init(|| fields);
    Ok(())
}

/// JNI returns null after it has thrown.
fn found<T>(pointer: *mut T) -> Result<*mut T> {
    if pointer.is_null() { Err(Error::Pending) } else { Ok(pointer) }
}

/// # Safety
/// `vm` is the JVM.
unsafe fn current_env(vm: *mut JavaVM) -> Option<Env> {
    let mut env = null_mut();
    // SAFETY: any thread may ask.
    (unsafe { ((**vm).v1_2.GetEnv)(vm, &mut env, VERSION) } == JNI_OK).then_some(Env(env.cast()))
}

/// A thread that we attached, until it is dropped.
struct Attachment(Env);

impl Attachment {
    /// A daemon, so that it never keeps the JVM from exiting.
    fn new(name: &str) -> Option<Attachment> {
        let (vm, name, mut env) = (jvm().vm, CString::new(name).ok()?, null_mut());
        let mut arguments = JavaVMAttachArgs { version: VERSION, name: name.as_ptr().cast_mut(), group: null_mut() };
        // SAFETY: the arguments outlive the call.
        let status = unsafe { ((**vm).v1_4.AttachCurrentThreadAsDaemon)(vm, &mut env, (&raw mut arguments).cast()) };
        (status == JNI_OK).then(|| Attachment(Env(env.cast())))
    }
}

impl Drop for Attachment {
    fn drop(&mut self) {
        let vm = jvm().vm;
        // SAFETY: we attached this thread, and no Java frame is left on it.
        unsafe { ((**vm).v1_1.DetachCurrentThread)(vm) };
    }
}

/// Runs `work` on this thread, attached if need be. Nothing runs once the JVM has shut down.
///
/// The runtime's threads, which have names, stay attached. A system driver's are detached at once: the driver may
/// join them as the process exits, when detaching would block for ever.
pub fn with_env(work: impl FnOnce(Env)) {
    thread_local!(static ATTACHMENT: OnceCell<Attachment> = const { OnceCell::new() });
    // SAFETY: `start` was given the JVM.
    if let Some(env) = unsafe { current_env(jvm().vm) } {
        return work(env);
    }
    let thread = std::thread::current();
    let Some(attachment) = Attachment::new(thread.name().unwrap_or("OpenCL callback")) else { return };
    work(attachment.0);
    if thread.name().is_some() {
        // A thread that is already ending has no slot left, and detaches here.
        let _ = ATTACHMENT.try_with(|slot| slot.set(attachment));
    }
}

/// This thread's JNI interface.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Env(*mut JNIEnv);

impl Env {
    fn class(self, name: &CStr) -> Result<jclass> {
        // SAFETY: the name ends in NUL.
        found(unsafe { jni!(self, FindClass(name.as_ptr())) })
    }

    fn field(self, class: &CStr, name: &CStr, signature: &CStr) -> Result<jfieldID> {
        let class = self.class(class)?;
        // SAFETY: the class is a live reference, and the strings end in NUL.
        found(unsafe { jni!(self, GetFieldID(class, name.as_ptr(), signature.as_ptr())) })
    }

    /// # Safety
    /// Each function has the type that its signature says.
    pub unsafe fn register(self, class: &CStr, methods: &[JNINativeMethod]) -> Result<()> {
        let class = self.class(class)?;
        // SAFETY: the caller's promise.
        let status = unsafe { jni!(self, RegisterNatives(class, methods.as_ptr(), methods.len() as jint)) };
        // SAFETY: the reference is not used again.
        unsafe { jni!(self, DeleteLocalRef(class)) };
        if status == JNI_OK { Ok(()) } else { Err(Error::Pending) }
    }

    /// Calls a method of `Upcalls`, and says whether it threw. The exception stays pending.
    ///
    /// # Safety
    /// The arguments fit the method's signature.
    pub unsafe fn upcall(self, method: Upcall, arguments: &[jvalue]) -> bool {
        let id = jvm().upcall_ids[method as usize];
        // SAFETY: the caller's promise. JNI wants the check even where the exception is meant.
        unsafe {
            jni!(self, CallStaticVoidMethodA(jvm().upcalls.raw(), id, arguments.as_ptr()));
            jni!(self, ExceptionCheck())
        }
    }

    /// Prints and clears the pending exception, if there is one.
    pub fn report_exception(self) {
        // SAFETY: both may be called at any time.
        unsafe {
            if jni!(self, ExceptionCheck()) {
                jni!(self, ExceptionDescribe());
            }
        }
    }

    /// Frees the local references that `work` makes; a thread that never returns to Java would collect them.
    pub fn in_frame(self, work: impl FnOnce()) {
        // SAFETY: the frame that is popped is the one that was pushed.
        unsafe {
            if jni!(self, PushLocalFrame(4)) == JNI_OK {
                work();
                jni!(self, PopLocalFrame(null_mut()));
            }
        }
    }

    pub fn throw_illegal_argument(self, message: &CStr) {
        if let Ok(class) = self.class(c"java/lang/IllegalArgumentException") {
            // SAFETY: the class is a Throwable with a constructor that takes a message.
            unsafe { jni!(self, ThrowNew(class, message.as_ptr())) };
        }
    }

    pub fn byte_array(self, bytes: &[u8]) -> Result<jobject> {
        let length = jint::try_from(bytes.len()).map_err(|_| CL_OUT_OF_HOST_MEMORY)?;
        // SAFETY: the region is the whole of both the array and the slice.
        unsafe {
            let array = found(jni!(self, NewByteArray(length)))?;
            jni!(self, SetByteArrayRegion(array, 0, length, bytes.as_ptr().cast()));
            Ok(array)
        }
    }

    /// # Safety
    /// The memory outlives the buffer.
    pub unsafe fn byte_buffer(self, address: *mut c_void, length: jint) -> Result<jobject> {
        // SAFETY: the caller's promise.
        found(unsafe { jni!(self, NewDirectByteBuffer(address, length.into())) })
    }
}

/// An argument of the native method that is running, or null.
#[derive(Clone, Copy)]
pub struct Local {
    pub env: Env,
    pub raw: jobject,
}

impl Local {
    pub fn is_null(self) -> bool {
        self.raw.is_null()
    }

    /// Keeps the object beyond this call.
    pub fn keep(self) -> Result<Global> {
        // SAFETY: the reference is live.
        let global = unsafe { jni!(self.env, NewGlobalRef(self.raw)) };
        if global.is_null() { Err(CL_OUT_OF_HOST_MEMORY.into()) } else { Ok(Global(global)) }
    }

    /// Reads the field, which HotSpot does without leaving native code, unlike `GetDirectBufferAddress`.
    ///
    /// # Safety
    /// This is a direct `Buffer`.
    pub unsafe fn buffer_address(self) -> *mut u8 {
        // SAFETY: the caller's promise.
        unsafe { jni!(self.env, GetLongField(self.raw, jvm().buffer_address)) as *mut u8 }
    }

    /// The base address (null on the heap), position and capacity.
    ///
    /// # Safety
    /// This is a `PointerBuffer`.
    pub unsafe fn pointer_buffer(self) -> (*mut usize, usize, usize) {
        let env = self.env;
        let &[buffer, position, capacity] = jvm().pointer_fields.get().expect("the binding was started");
        // SAFETY: the caller's promise; the fields are its superclass's.
        unsafe {
            let address = jni!(env, GetDirectBufferAddress(jni!(env, GetObjectField(self.raw, buffer))));
            let [position, capacity] = [position, capacity].map(|field| jni!(env, GetIntField(self.raw, field)));
            (address.cast(), position as usize, capacity as usize)
        }
    }

    /// # Safety
    /// This is a `byte[]`.
    pub unsafe fn bytes(self) -> Vec<u8> {
        // SAFETY: the caller's promise; the region is the whole of both the array and the vector.
        unsafe {
            let length = jni!(self.env, GetArrayLength(self.raw));
            let mut bytes = vec![0u8; length as usize];
            jni!(self.env, GetByteArrayRegion(self.raw, 0, length, bytes.as_mut_ptr().cast()));
            bytes
        }
    }

    /// Throws if the array is too short.
    ///
    /// # Safety
    /// This is a `long[]`.
    pub unsafe fn set_longs(self, values: &[i64]) {
        // SAFETY: the caller's promise.
        unsafe { jni!(self.env, SetLongArrayRegion(self.raw, 0, values.len() as jint, values.as_ptr())) }
    }
}

/// A global reference, which any thread may drop. It is one pointer, so it can be a callback's `user_data`.
pub struct Global(jobject);

// SAFETY: a global reference is valid on every thread.
unsafe impl Send for Global {}
// SAFETY: as above.
unsafe impl Sync for Global {}

impl Global {
    pub fn raw(&self) -> jobject {
        self.0
    }

    /// # Safety
    /// `raw` came from a `Global` that was forgotten, and is given here once.
    pub unsafe fn from_raw(raw: *mut c_void) -> Global {
        Global(raw.cast())
    }
}

impl Drop for Global {
    fn drop(&mut self) {
        // SAFETY: we own the reference; JNI allows this while an exception is pending.
        with_env(|env| unsafe { jni!(env, DeleteGlobalRef(self.0)) });
    }
}
