//! Reads the fields of Java's buffers, by ids that are looked up once for each class loader.

use super::error::{Error, Result};
use super::jvm::Local;
use super::per_loader::PerLoader;
use jni::ids::JFieldID;
use jni::objects::JByteBuffer;
use jni::signature::{JavaType, Primitive};
use jni::{Env, jni_sig, jni_str};

struct Fields {
    /// Of `Buffer`.
    address: JFieldID,
    /// Of `PointerBuffer`'s superclass, as are the next two.
    buffer: JFieldID,
    position: JFieldID,
    capacity: JFieldID,
}

static FIELDS: PerLoader<Fields> = PerLoader::new();

/// Needs GlueGen, which the command line does without.
pub fn look_up(env: &mut Env) -> Result<()> {
    let pointers = env.find_class(jni_str!("com/jogamp/common/nio/AbstractBuffer"))?;
    let fields = Fields {
        address: env.get_field_id(jni_str!("java/nio/Buffer"), jni_str!("address"), jni_sig!("J"))?,
        buffer: env.get_field_id(&pointers, jni_str!("buffer"), jni_sig!("Ljava/nio/Buffer;"))?,
        position: env.get_field_id(&pointers, jni_str!("position"), jni_sig!("I"))?,
        capacity: env.get_field_id(&pointers, jni_str!("capacity"), jni_sig!("I"))?,
    };
    FIELDS.set(fields);
    Ok(())
}

fn fields() -> &'static Fields {
    FIELDS.get().expect("the fields are looked up before a method that takes a buffer is bound")
}

/// The one raw read. HotSpot serves `GetLongField` without leaving native code, but not the `ExceptionCheck` that
/// the crate puts before it, and a whole `clGetMemObjectInfo` takes only about 20 ns.
///
/// # Safety
/// `buffer` is a direct `Buffer`, and no exception is pending.
#[inline]
pub unsafe fn buffer_address(buffer: Local) -> *mut u8 {
    let env = buffer.frame.0.as_raw();
    // SAFETY: the caller's promise.
    unsafe { ((**env).v1_1.GetLongField)(env, buffer.object.as_raw(), fields().address.into_raw()) as *mut u8 }
}

/// The base address, position and capacity.
///
/// # Safety
/// `pointers` is a `PointerBuffer`.
pub unsafe fn pointer_buffer(pointers: Local) -> Result<(*mut usize, usize, usize)> {
    const INT: JavaType = JavaType::Primitive(Primitive::Int);
    pointers.frame.with_env(|env| {
        // SAFETY: the caller's promise, and each type below is the one that its field was looked up with.
        let mut read = |field, kind| unsafe { env.get_field_unchecked(pointers.object, field, kind) };
        let (position, capacity) = (read(fields().position, INT)?.i()?, read(fields().capacity, INT)?.i()?);
        let buffer = read(fields().buffer, JavaType::Object)?.l()?;
        // SAFETY: it goes only to `GetDirectBufferAddress`, which takes any `Buffer`.
        let buffer = unsafe { JByteBuffer::from_raw(env, buffer.into_raw()) };
        let address = env.get_direct_buffer_address(&buffer).map_err(|_| Error::NotDirect)?;
        Ok((address.cast(), position as usize, capacity as usize))
    })
}
