//! Makes a native method of a plain Rust function.
//!
//! The function's types give the JNI signature, so the JVM checks at load time that Java's declaration agrees.
//! Its error becomes a negative return value or an exception, and so does a panic.

use super::error::{Error, Result};
use super::jvm::{Frame, Local};
use super::upcalls;
use crate::api;
use jni::objects::JObject;
use jni::strings::JNIString;
use jni::sys::{jint, jlong};
use jni::{Env, NativeMethod, jni_str};
use opencl_sys::{CL_OUT_OF_RESOURCES, CL_SUCCESS, cl_int};
use std::ffi::{CStr, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// A parameter of a native method.
pub trait Argument {
    type Raw<'frame>;
    /// This type, borrowing from one call.
    type In<'frame>;
    const SIGNATURE: &str;

    /// # Safety
    /// `raw` is what the JVM passed for a parameter of this signature.
    unsafe fn decode<'frame, 'call: 'frame>(
        frame: Frame<'frame>,
        raw: &'frame Self::Raw<'call>,
    ) -> Result<Self::In<'frame>>;
}

/// What a native method returns when it succeeds.
pub trait ReturnValue {
    type Raw;
    const SIGNATURE: &str;

    fn encode(self, frame: Frame) -> Result<Self::Raw>;
    fn failure(status: cl_int) -> Self::Raw;
}

macro_rules! numbers {
    ($($number:ty: $raw:ty, $signature:literal;)*) => {$(
        impl Argument for $number {
            type Raw<'frame> = $raw;
            type In<'frame> = $number;
            const SIGNATURE: &str = $signature;

            unsafe fn decode<'frame, 'call: 'frame>(_: Frame<'frame>, raw: &'frame $raw) -> Result<$number> {
                Ok(*raw as $number)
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
    ($(#[$documentation:meta])* $name:ident($Reference:ident): $signature:literal) => {
        $(#[$documentation])*
        #[derive(Clone, Copy)]
        pub struct $name<'frame>($crate::jni::jvm::Local<'frame, ::jni::objects::$Reference<'frame>>);

        impl $crate::jni::native::Argument for $name<'_> {
            type Raw<'frame> = ::jni::objects::$Reference<'frame>;
            type In<'frame> = $name<'frame>;
            const SIGNATURE: &'static str = $signature;

            unsafe fn decode<'frame, 'call: 'frame>(
                frame: $crate::jni::jvm::Frame<'frame>,
                object: &'frame Self::Raw<'call>,
            ) -> $crate::jni::error::Result<$name<'frame>> {
                Ok($name($crate::jni::jvm::Local { frame, object }))
            }
        }
    };
}
pub(super) use object;

impl Argument for Local<'_> {
    type Raw<'frame> = JObject<'frame>;
    type In<'frame> = Local<'frame>;
    const SIGNATURE: &'static str = "Ljava/lang/Object;";

    unsafe fn decode<'frame, 'call: 'frame>(
        frame: Frame<'frame>,
        object: &'frame JObject<'call>,
    ) -> Result<Local<'frame>> {
        Ok(Local { frame, object })
    }
}

/// `CL_SUCCESS` or the error.
impl ReturnValue for () {
    type Raw = jint;
    const SIGNATURE: &str = "I";

    fn encode(self, _: Frame) -> Result<jint> {
        Ok(CL_SUCCESS)
    }

    fn failure(status: cl_int) -> jint {
        status
    }
}

/// A size, a count or an address, none of which is negative, or the error.
impl ReturnValue for usize {
    type Raw = jlong;
    const SIGNATURE: &str = "J";

    fn encode(self, _: Frame) -> Result<jlong> {
        Ok(self as jlong)
    }

    fn failure(status: cl_int) -> jlong {
        status.min(-1).into()
    }
}

/// A new `byte[]`, or null.
impl ReturnValue for Vec<u8> {
    type Raw = jni::sys::jobject;
    const SIGNATURE: &str = "[B";

    fn encode(self, frame: Frame) -> Result<Self::Raw> {
        Ok(frame.with_env(|env| env.byte_array_from_slice(&self))?.into_raw())
    }

    fn failure(_: cl_int) -> Self::Raw {
        std::ptr::null_mut()
    }
}

/// Runs a native method's body, and lets no panic out.
#[inline(always)]
pub fn enter<R: ReturnValue>(frame: Frame, body: impl FnOnce() -> Result<R>) -> R::Raw {
    match catch_unwind(AssertUnwindSafe(|| body()?.encode(frame))) {
        Ok(Ok(raw)) => raw,
        Ok(Err(error)) => R::failure(raise(frame, error)),
        Err(_) => R::failure(raise(frame, "jocl-rs hit an internal error; see standard error".to_owned().into())),
    }
}

/// Throws what has to be thrown, and gives the status to return.
#[cold]
fn raise(frame: Frame, error: Error) -> cl_int {
    match error {
        Error::Status(status) => {
            if let Some(report) = api::take_failure_report() {
                frame.with_env(|env| upcalls::fail(env, status, &report));
            }
            return status;
        }
        Error::NotDirect => {
            let message = jni_str!("a PointerBuffer argument is not a direct buffer");
            let _thrown = frame.with_env(|env| env.throw_new(jni_str!("java/lang/IllegalArgumentException"), message));
        }
        Error::Message(message) => frame.with_env(|env| upcalls::fail(env, CL_SUCCESS, &message)),
        Error::Pending => {}
    }
    CL_OUT_OF_RESOURCES
}

/// A function that can be a native method. `Parameters` only tells the implementations apart.
pub trait Native<Parameters>: Copy {
    fn signature() -> String;
    fn entry() -> *mut c_void;
}

/// Implements [`Native`] for functions of up to twelve parameters, and a tail if one is given. A tail is a last
/// parameter that stands for several of Java's, from which its `new` makes it.
macro_rules! natives {
    ($($Tail:ident $(<$lifetime:lifetime>)? ($($t:ident: $T:ty),*))?) => {
        const _: () = {
            use ::jni::{EnvUnowned, objects::JObject};
            use $crate::jni::native::{Argument, Native, ReturnValue, enter};
            use $crate::jni::{error::Result, jvm::Frame};

            natives!(@arities [$($Tail $Tail $(<$lifetime>)?, $($t: $T),*)?]
                A a B b C c D d E e F f G g H h I i J j K k L l);
        };
    };
    (@arities $tail:tt) => { natives!(@one $tail); };
    (@arities $tail:tt $First:ident $first:ident $($rest:ident)*) => {
        natives!(@one $tail $First $first $($rest)*);
        natives!(@arities $tail $($rest)*);
    };
    (@one [$($Name:ident $Tail:ty, $($t:ident: $T:ty),*)?] $($A:ident $a:ident)*) => {
        // The first bound infers the parameters' types. The second keeps the function from holding on to them.
        impl<Function, R: ReturnValue, $($A: Argument),*> Native<(($($A,)*), $(for<'frame> fn($Tail))?)> for Function
        where
            Function: Copy + for<'frame> Fn($($A,)* $($Tail)?) -> Result<R>,
            Function: for<'frame> Fn($($A::In<'frame>,)* $($Tail)?) -> Result<R>,
        {
            fn signature() -> String {
                ["(", $($A::SIGNATURE,)* $($(<$T as Argument>::SIGNATURE,)*)? ")", R::SIGNATURE].concat()
            }

            fn entry() -> *mut std::ffi::c_void {
                extern "system" fn entry<'call, Function, R: ReturnValue, $($A: Argument),*>(
                    env: EnvUnowned<'call>,
                    _receiver: JObject<'call>,
                    $($a: $A::Raw<'call>,)*
                    $($($t: <$T as Argument>::Raw<'call>),*)?
                ) -> R::Raw
                where
                    Function: Copy + for<'frame> Fn($($A::In<'frame>,)* $($Tail)?) -> Result<R>,
                {
                    const { assert!(size_of::<Function>() == 0) };
                    let frame = Frame(&env);
                    // SAFETY: `Function` has no bytes and is `Copy`, and `Class::add` was given one. The JVM passes
                    // what the signature says.
                    enter(frame, || unsafe {
                        let function: Function = std::mem::zeroed();
                        function($($A::decode(frame, &$a)?,)* $($Name::new($(<$T>::decode(frame, &$t)?),*)?)?)
                    })
                }
                entry::<Function, R, $($A),*> as *mut std::ffi::c_void
            }
        }
    };
}
pub(super) use natives;

natives!();

/// The native methods of one Java class.
#[derive(Default)]
pub struct Class(Vec<(JNIString, JNIString, *mut c_void)>);

impl Class {
    pub fn add<Parameters, F: Native<Parameters>>(&mut self, name: &CStr, _function: F) {
        self.0.push((JNIString::new(name.to_string_lossy()), JNIString::new(F::signature()), F::entry()));
    }

    pub fn register(&self, env: &mut Env, name: &str) -> jni::errors::Result<()> {
        // Given a name, the crate would ask the thread's context class loader, which may have another copy of us.
        let class = env.find_class(JNIString::new(name))?;
        // SAFETY: `Native` derives an entry and its signature from the same types.
        unsafe {
            let methods =
                self.0.iter().map(|(name, signature, entry)| NativeMethod::from_raw_parts(name, signature, *entry));
            env.register_native_methods(&class, &methods.collect::<Vec<_>>())
        }
    }
}
