//! Buffers, pipes, and all that `CLMemObjBinding` does with any memory object.

use super::platform::extension;
use crate::api;
use crate::jni::buffers::{Buffer, Extent, Pointers, Query};
use crate::jni::driver::{Context, Memory, Queue, answer, ask, create, run};
use crate::jni::error::Result;
use crate::jni::events::{Events, enqueue};
use crate::jni::jvm::{Kept, Local};
use crate::jni::native::Class;
use crate::jni::upcalls;
use opencl_sys::*;

pub fn methods(class: &mut Class) {
    class.add(c"getMemObjectInfo", |memory: Memory, query: Query| {
        answer!(memory.driver, clGetMemObjectInfo(memory.raw), query)
    });
    class.add(c"clRetainMemObject", Memory::retain);
    class.add(c"clReleaseMemObject", Memory::release);
    class.add(c"setDestructorCallback", set_destructor_callback);
    class.add(c"createBuffer", create_buffer);
    class.add(c"createSubBuffer", create_sub_buffer);
    class.add(c"createPipe", create_pipe);
    class.add(c"getPipeInfo", |pipe: Memory, query: Query| answer!(pipe.driver, clGetPipeInfo(pipe.raw), query));
    class.add(c"enqueueMigrate", migrate);
    class.add(c"clEnqueueMigrateMemObjectEXT", migrate_ext);
}

/// Each registration is one of the driver's, so the order and the thread are the driver's too.
fn set_destructor_callback(memory: Memory, callback: Local) -> Result<()> {
    upcalls::lend(callback, |data| {
        run!(memory.driver, clSetMemObjectDestructorCallback(memory.raw, Some(upcalls::memory_deallocated), data))
    })
}

fn create_buffer(context: Context, flags: u64, size: usize, host: Buffer, extent: Extent) -> Result<Memory> {
    let address = host.bytes(extent, size).map_err(|_| CL_INVALID_HOST_PTR)?;
    over_host(flags, host, || create!(context.driver, clCreateBuffer(context.raw, flags, size, address)))
}

/// Makes a memory object. Under `CL_MEM_USE_HOST_PTR` it keeps the Java buffer for as long as its bytes are used.
pub fn over_host(flags: u64, host: Buffer, create: impl FnOnce() -> Result<Memory>) -> Result<Memory> {
    let host = if flags & CL_MEM_USE_HOST_PTR == 0 { None } else { host.keep()? };
    let memory = create()?;
    if let Some(host) = host {
        keep_with(memory, host).inspect_err(|_| drop(memory.release()))?;
    }
    Ok(memory)
}

fn keep_with(memory: Memory, host: Kept) -> Result<()> {
    if memory.driver.is_builtin() {
        // The storage outlives the object while a mapped ByteBuffer pins it.
        api::storage_of(memory.raw).ok_or(CL_INVALID_MEM_OBJECT)?.keep(host);
    } else {
        // The first callback to be registered is the last to run.
        host.lend(|data| {
            run!(memory.driver, clSetMemObjectDestructorCallback(memory.raw, Some(upcalls::drop_lent), data))
        })?;
    }
    Ok(())
}

fn create_sub_buffer(parent: Memory, flags: u64, kind: u32, region: Buffer, extent: Extent) -> Result<Memory> {
    // SAFETY: a region is two integers.
    let region: cl_buffer_region = unsafe { region.read(extent) }?.ok_or(CL_INVALID_VALUE)?;
    create!(parent.driver, clCreateSubBuffer(parent.raw, flags, kind, (&raw const region).cast()))
}

fn create_pipe(context: Context, flags: u64, packet_size: u32, packets: u32, properties: Pointers) -> Result<Memory> {
    let properties = properties.properties()?;
    create!(context.driver, clCreatePipe(context.raw, flags, packet_size, packets, properties.as_ptr()))
}

fn migrate(queue: Queue, count: u32, objects: Pointers, flags: u64, events: Events) -> Result<()> {
    let objects = queue.driver.own_all::<CL_INVALID_MEM_OBJECT>(count, objects)?;
    enqueue!(queue, events, clEnqueueMigrateMemObjects(count, objects.as_ptr(), flags))
}

fn migrate_ext(queue: Queue, count: u32, objects: Pointers, flags: u64, events: Events) -> Result<()> {
    let device = ask!(queue.driver, clGetCommandQueueInfo(queue.raw, CL_QUEUE_DEVICE))?;
    // SAFETY: the type is the name's, and the driver gave the device.
    let function: clEnqueueMigrateMemObjectEXT_t =
        unsafe { extension(queue.driver, device, c"clEnqueueMigrateMemObjectEXT") }?;
    let objects = queue.driver.own_all::<CL_INVALID_MEM_OBJECT>(count, objects)?;
    events.submit(queue, |waits, wait_list, event| {
        run!(@pointer function, (queue.raw, count, objects.as_ptr(), flags, waits, wait_list, event))
    })
}
