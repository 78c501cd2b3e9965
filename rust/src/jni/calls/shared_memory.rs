//! OpenCL 2.0's shared virtual memory. The built-in driver's stays valid under its `ByteBuffer` after a free.

use super::mapping::Mapping;
use crate::api;
use crate::jni::buffers::{Buffer, Extent, Pointers};
use crate::jni::driver::{Context, Kernel, Queue, Shared, ask, call, run};
use crate::jni::error::{Result, require};
use crate::jni::events::{Events, enqueue};
use crate::jni::native::Class;
use opencl_sys::*;
use std::ffi::c_void;
use std::ptr::null_mut;

pub fn methods(class: &mut Class) {
    class.add(c"allocate", allocate);
    class.add(c"free", free);
    class.add(c"enqueueFree", enqueue_free);
    class.add(c"copy", copy);
    class.add(c"fill", fill);
    class.add(c"map", map);
    class.add(c"unmap", |queue: Queue, memory: Buffer, extent: Extent, events: Events| {
        let address = memory.bytes(extent, 0)?;
        enqueue!(queue, events, clEnqueueSVMUnmap(address))
    });
    class.add(c"setPointer", |kernel: Kernel, index: u32, memory: Buffer, extent: Extent| {
        let address = memory.bytes(extent, 0)?;
        run!(kernel.driver, clSetKernelArgSVMPointer(kernel.raw, index, address))
    });
    class.add(c"setExecInfo", |kernel: Kernel, name: u32, size: usize, value: Buffer, extent: Extent| {
        let value = value.bytes(extent, size)?;
        run!(kernel.driver, clSetKernelExecInfo(kernel.raw, name, size, value))
    });
}

fn allocate(mapping: Mapping, context: Context, flags: u64, size: usize, alignment: u32) -> Result<()> {
    let address = call!(context.driver, clSVMAlloc(context.raw, flags, size, alignment));
    require(!address.is_null(), CL_MEM_OBJECT_ALLOCATION_FAILURE)?;
    let own = || api::shared_allocation_at(context.raw, address as usize).ok_or(CL_INVALID_CONTEXT);
    let storage = context.driver.is_builtin().then(own).transpose()?.map(|allocation| allocation.storage);
    let _: Shared = context.driver.adopt(address);
    mapping.pin(address, size, storage)
}

/// The allocation that starts at `address`.
fn find(context: Context, address: usize) -> Result<Shared> {
    if !context.driver.is_builtin() {
        return Shared::find(address);
    }
    require(api::shared_allocation_at(context.raw, address).is_some(), CL_INVALID_VALUE)?;
    Ok(Shared { driver: context.driver, raw: address as *mut c_void })
}

fn free(context: Context, memory: Buffer, _: Extent) -> Result<()> {
    let memory = find(context, memory.base() as usize)?;
    let address = context.driver.own(memory)?;
    memory.forget()?;
    call!(context.driver, clSVMFree(context.raw, address));
    Ok(())
}

fn enqueue_free(queue: Queue, count: u32, allocations: Pointers, events: Events) -> Result<()> {
    let driver = queue.driver;
    let context = Context { driver, raw: ask!(driver, clGetCommandQueueInfo(queue.raw, CL_QUEUE_CONTEXT))? as _ };
    require(count == 0 || !allocations.is_null(), CL_INVALID_VALUE)?;
    let list = allocations.read(count)?;
    list.words().iter().try_for_each(|&address| driver.own(find(context, address)?).map(drop))?;
    events.submit(queue, |waits, wait_list, event| {
        // First, as for any release.
        list.words().iter().try_for_each(|&address| Shared { driver, raw: address as *mut c_void }.forget())?;
        let addresses = list.as_ptr::<*mut c_void>().cast_mut();
        run!(driver, clEnqueueSVMFree(queue.raw, count, addresses, None, null_mut(), waits, wait_list, event))
    })
}

fn copy(
    queue: Queue,
    blocking: u32,
    target: Buffer,
    target_extent: Extent,
    source: Buffer,
    source_extent: Extent,
    size: usize,
    events: Events,
) -> Result<()> {
    let (to, from) = (target.bytes(target_extent, size)?, source.bytes(source_extent, size)?);
    let events = events.borrowing(target, blocking)?.borrowing(source, blocking)?;
    enqueue!(queue, events, clEnqueueSVMMemcpy(blocking, to, from, size))
}

fn fill(
    queue: Queue,
    memory: Buffer,
    extent: Extent,
    pattern: Buffer,
    pattern_extent: Extent,
    pattern_size: usize,
    size: usize,
    events: Events,
) -> Result<()> {
    let (address, pattern) = (memory.bytes(extent, size)?, pattern.bytes(pattern_extent, pattern_size)?);
    enqueue!(queue, events.borrowing(memory, CL_FALSE)?, clEnqueueSVMMemFill(address, pattern, pattern_size, size))
}

fn map(
    queue: Queue,
    blocking: u32,
    flags: u64,
    memory: Buffer,
    extent: Extent,
    size: usize,
    events: Events,
) -> Result<()> {
    let address = memory.bytes(extent, size)?;
    enqueue!(queue, events, clEnqueueSVMMap(blocking, flags, address, size))
}
