//! OpenGL sharing, which only a system driver can have.

use crate::jni::buffers::{Pointers, Query};
use crate::jni::driver::{Context, Event, Memory, Queue, answer, create, run};
use crate::jni::error::Result;
use crate::jni::events::{Events, enqueue};
use crate::jni::native::Class;
use crate::jni::platforms;
use opencl_sys::*;

pub fn methods(class: &mut Class) {
    class.add(c"createFromBuffer", |context: Context, flags: u64, name: u32| -> Result<Memory> {
        create!(context.driver, clCreateFromGLBuffer(context.raw, flags, name))
    });
    class.add(c"createFromRenderbuffer", |context: Context, flags: u64, name: u32| -> Result<Memory> {
        create!(context.driver, clCreateFromGLRenderbuffer(context.raw, flags, name))
    });
    class.add(
        c"createFromTexture",
        |context: Context, flags: u64, target: u32, level: i32, name: u32| -> Result<Memory> {
            create!(context.driver, clCreateFromGLTexture(context.raw, flags, target, level, name))
        },
    );
    class.add(
        c"createFromTexture2D",
        |context: Context, flags: u64, target: u32, level: i32, name: u32| -> Result<Memory> {
            create!(context.driver, clCreateFromGLTexture2D(context.raw, flags, target, level, name))
        },
    );
    class.add(
        c"createFromTexture3D",
        |context: Context, flags: u64, target: u32, level: i32, name: u32| -> Result<Memory> {
            create!(context.driver, clCreateFromGLTexture3D(context.raw, flags, target, level, name))
        },
    );
    class.add(c"createEventFromSync", |context: Context, sync: usize| -> Result<Event> {
        create!(context.driver, clCreateEventFromGLsyncKHR(context.raw, sync as cl_GLsync))
    });
    class.add(c"getObjectInfo", object_info);
    class.add(c"getTextureInfo", |texture: Memory, query: Query| {
        answer!(texture.driver, clGetGLTextureInfo(texture.raw), query)
    });
    class.add(c"getGlContextInfo", context_info);
    class.add(c"clEnqueueAcquireGLObjects", |queue: Queue, count: u32, objects: Pointers, events: Events| {
        let objects = queue.driver.own_all::<CL_INVALID_MEM_OBJECT>(count, objects)?;
        enqueue!(queue, events, clEnqueueAcquireGLObjects(count, objects.as_ptr()))
    });
    class.add(c"clEnqueueReleaseGLObjects", |queue: Queue, count: u32, objects: Pointers, events: Events| {
        let objects = queue.driver.own_all::<CL_INVALID_MEM_OBJECT>(count, objects)?;
        enqueue!(queue, events, clEnqueueReleaseGLObjects(count, objects.as_ptr()))
    });
}

/// The object's type in the high half, and its name in the low half.
fn object_info(memory: Memory) -> Result<usize> {
    let (mut kind, mut name) = (0, 0);
    run!(memory.driver, clGetGLObjectInfo(memory.raw, &mut kind, &mut name))?;
    Ok((kind as usize) << 32 | name as usize)
}

fn context_info(properties: Pointers, query: Query) -> Result<usize> {
    let mut properties = properties.properties()?;
    let driver = platforms::for_context(&mut properties)?.driver;
    answer!(driver, clGetGLContextInfoKHR(properties.as_ptr()), query)
}
