//! Makes a native method of a plain Rust function.
//!
//! The function's types give the JNI signature, so the JVM checks at load time that Java's declaration agrees.
//! Its error becomes a negative return value or an exception, and so does a panic.

use super::buffers::{Query, RawQuery};
use super::events::{Events, RawEvents};
use super::jvm::{Env, Local};
use super::upcalls;
use crate::api;
use jni_sys::{JNINativeMethod, jint, jlong, jobject};
use opencl_sys::{CL_OUT_OF_RESOURCES, CL_SUCCESS, cl_int};
use std::ffi::{CStr, CString, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};

pub enum Error {
    /// An OpenCL error code, which Java returns.
    Status(cl_int),
    /// Thrown as an `IllegalArgumentException`.
    NotDirect,
    /// Thrown as a `CLException`.
    Message(Box<str>),
    /// JNI has thrown.
    Pending,
}

pub type Result<T> = std::result::Result<T, Error>;

impl From<cl_int> for Error {
    fn from(status: cl_int) -> Error {
        Error::Status(status)
    }
}

impl From<String> for Error {
    fn from(message: String) -> Error {
        Error::Message(message.into())
    }
}

pub fn check(status: cl_int) -> Result<()> {
    if status == CL_SUCCESS { Ok(()) } else { Err(status.into()) }
}

pub fn require(condition: bool, status: cl_int) -> Result<()> {
    if condition { Ok(()) } else { Err(status.into()) }
}

/// A parameter of a native method.
pub trait Argument: Sized {
    type Raw;
    const SIGNATURE: &str;

    /// # Safety
    /// `raw` is what the JVM passed for a parameter of this signature.
    unsafe fn decode(env: Env, raw: Self::Raw) -> Result<Self>;
}

/// What a native method returns when it succeeds.
pub trait Outcome {
    type Raw;
    const SIGNATURE: &str;

    fn encode(self) -> Self::Raw;
    fn failure(status: cl_int) -> Self::Raw;
}

macro_rules! numbers {
    ($($number:ty: $raw:ty, $signature:literal;)*) => {$(
        impl Argument for $number {
            type Raw = $raw;
            const SIGNATURE: &str = $signature;

            unsafe fn decode(_: Env, raw: $raw) -> Result<Self> {
                Ok(raw as $number)
            }
        }
    )*};
}

numbers! {
    i32: jint, "I";
    u32: jint, "I";
    u64: jlong, "J";
    usize: jlong, "J";
}

/// Declares a wrapper of a Java object that may be null.
macro_rules! object {
    ($(#[$documentation:meta])* $name:ident: $signature:literal) => {
        $(#[$documentation])*
        #[derive(Clone, Copy)]
        pub struct $name($crate::jni::jvm::Local);

        impl $crate::jni::native::Argument for $name {
            type Raw = jni_sys::jobject;
            const SIGNATURE: &str = $signature;

            unsafe fn decode(env: $crate::jni::jvm::Env, raw: Self::Raw) -> $crate::jni::native::Result<Self> {
                Ok($name($crate::jni::jvm::Local { env, raw }))
            }
        }
    };
}
pub(super) use object;

impl Argument for Local {
    type Raw = jobject;
    const SIGNATURE: &str = "Ljava/lang/Object;";

    unsafe fn decode(env: Env, raw: jobject) -> Result<Self> {
        Ok(Local { env, raw })
    }
}

/// `CL_SUCCESS` or the error.
impl Outcome for () {
    type Raw = jint;
    const SIGNATURE: &str = "I";

    fn encode(self) -> jint {
        CL_SUCCESS
    }

    fn failure(status: cl_int) -> jint {
        status
    }
}

/// A size, a count or an address, none of which is negative, or the error.
impl Outcome for usize {
    type Raw = jlong;
    const SIGNATURE: &str = "J";

    fn encode(self) -> jlong {
        self as jlong
    }

    fn failure(status: cl_int) -> jlong {
        status.min(-1).into()
    }
}

/// A new object, or null.
impl Outcome for jobject {
    type Raw = jobject;
    const SIGNATURE: &str = "Ljava/lang/Object;";

    fn encode(self) -> jobject {
        self
    }

    fn failure(_: cl_int) -> jobject {
        std::ptr::null_mut()
    }
}

#[inline(always)]
fn enter<R: Outcome>(env: Env, body: impl FnOnce() -> Result<R>) -> R::Raw {
    match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(outcome)) => outcome.encode(),
        Ok(Err(error)) => R::failure(raise(env, error)),
        Err(_) => R::failure(raise(env, "jocl-rs hit an internal error; see standard error".to_owned().into())),
    }
}

/// Throws what has to be thrown, and gives the status to return.
#[cold]
fn raise(env: Env, error: Error) -> cl_int {
    match error {
        Error::Status(status) => {
            if let Some(report) = api::take_failure_report() {
                upcalls::fail(env, status, &report);
            }
            return status;
        }
        Error::NotDirect => env.throw_illegal_argument(c"a PointerBuffer argument is not a direct buffer"),
        Error::Message(message) => upcalls::fail(env, CL_SUCCESS, &message),
        Error::Pending => {}
    }
    CL_OUT_OF_RESOURCES
}

/// A function that can be a native method. `Parameters` only tells the implementations apart.
pub trait Native<Parameters>: Copy {
    fn signature() -> String;
    fn entry() -> *mut c_void;
}

/// Implements [`Native`] for one arity. A tail is a last parameter that stands for several of Java's.
macro_rules! native {
    ($($A:ident $a:ident)* $(; $Tail:ident $RawTail:ident($($t:ident: $T:ty),*))?) => {
        impl<Function, R: Outcome, $($A: Argument),*> Native<(($($A,)*), $($Tail)?)> for Function
        where
            Function: Fn($($A,)* $($Tail)?) -> Result<R> + Copy,
        {
            fn signature() -> String {
                ["(", $($A::SIGNATURE,)* $($Tail::SIGNATURE,)? ")", R::SIGNATURE].concat()
            }

            fn entry() -> *mut c_void {
                extern "system" fn entry<Function, R: Outcome, $($A: Argument),*>(
                    env: Env,
                    _receiver: jobject,
                    $($a: $A::Raw,)*
                    $($($t: $T),*)?
                ) -> R::Raw
                where
                    Function: Fn($($A,)* $($Tail)?) -> Result<R> + Copy,
                {
                    const { assert!(size_of::<Function>() == 0) };
                    // SAFETY: `Function` has no bytes and is `Copy`, and `Class::add` was given one. The JVM passes
                    // what the signature says.
                    enter(env, || unsafe {
                        let function: Function = std::mem::zeroed();
                        function($($A::decode(env, $a)?,)* $($Tail::decode(env, $RawTail($($t),*))?)?)
                    })
                }
                entry::<Function, R, $($A),*> as *mut c_void
            }
        }
    };
}

macro_rules! arities {
    ($($A:ident $a:ident)*) => {
        native!($($A $a)*);
        native!($($A $a)*; Events RawEvents(count: jint, wait_list: jobject, event: jobject));
        native!($($A $a)*; Query RawQuery(name: jint, size: jlong, value: jobject, extent: jlong));
        arities!(@shorter $($A $a)*);
    };
    (@shorter) => {};
    (@shorter $First:ident $first:ident $($rest:ident)*) => { arities!($($rest)*); };
}

arities!(A a B b C c D d E e F f G g H h I i J j K k L l);

/// The native methods of one Java class.
#[derive(Default)]
pub struct Class(Vec<(&'static CStr, CString, *mut c_void)>);

impl Class {
    pub fn add<Parameters, F: Native<Parameters>>(&mut self, name: &'static CStr, _function: F) {
        self.0.push((name, CString::new(F::signature()).expect("signatures hold no NUL"), F::entry()));
    }

    pub fn register(&self, env: Env, name: &CStr) -> Result<()> {
        let methods = self.0.iter().map(|(name, signature, entry)| JNINativeMethod {
            name: name.as_ptr().cast_mut(),
            signature: signature.as_ptr().cast_mut(),
            fnPtr: *entry,
        });
        // SAFETY: `Native` derives an entry and its signature from the same types.
        unsafe { env.register(name, &methods.collect::<Vec<_>>()) }
    }
}
