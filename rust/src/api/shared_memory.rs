//! Shared virtual memory. The host and the device have the same bytes, so coarse grain is as fine as any.

use super::buffer_commands::{self, locate};
use super::error::{Result, ensure, error};
use super::handle::Handle;
use super::memory_commands::{check_map_flags, check_migration_flags};
use super::pointer::{Bytes, HostMemory, In, UserData};
use super::submission::Submission;
use crate::runtime::{BackingStore, Context, Memory, Queue, Region, SharedAllocation, Span, Transfer, Work};
use crate::sys::host;
use opencl_sys::*;
use std::ffi::c_void;
use std::sync::Arc;

pub const CAPABILITIES: cl_device_svm_capabilities =
    CL_DEVICE_SVM_COARSE_GRAIN_BUFFER | CL_DEVICE_SVM_FINE_GRAIN_BUFFER | CL_DEVICE_SVM_ATOMICS;

const NOT_SHARED: &str = "the pointer lies in none of the context's SVM allocations";

type FreeFunction = Option<unsafe extern "C" fn(cl_command_queue, cl_uint, *mut *mut c_void, *mut c_void)>;

/// The allocation that starts at `address`.
pub fn shared_allocation_at(context: cl_context, address: usize) -> Option<SharedAllocation> {
    Handle::<Context>::new(context).get().ok()?.shared_memory.find(address).filter(|it| it.address == address)
}

pub fn allocate(context: Arc<Context>, flags: cl_svm_mem_flags, size: usize, alignment: cl_uint) -> Result<usize> {
    let access = flags & !(CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS);
    let are_valid = matches!(access, 0 | CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY)
        && flags & !access != CL_MEM_SVM_ATOMICS;
    ensure(are_valid, CL_INVALID_VALUE, "the memory flags are unknown or contradict each other")?;
    let has_valid_size = (1..=host::max_allocation_bytes()).contains(&size);
    ensure(has_valid_size, CL_INVALID_BUFFER_SIZE, "the size is 0 or above CL_DEVICE_MAX_MEM_ALLOC_SIZE")?;
    ensure(alignment.count_ones() <= 1, CL_INVALID_VALUE, "the alignment is not a power of two")?;
    let address = context.shared_memory.allocate(flags, size, BackingStore::ALIGNMENT.max(alignment as usize));
    address.ok_or(error(CL_MEM_OBJECT_ALLOCATION_FAILURE, "the device's memory is used up"))
}

pub fn free(context: Arc<Context>, address: usize) -> Result {
    let is_freed = address == 0 || context.shared_memory.free(address);
    ensure(is_freed, CL_INVALID_VALUE, "no SVM allocation starts at the pointer")
}

pub fn enqueue_free(
    queue: Handle<Queue>,
    count: cl_uint,
    pointers: In<*const c_void>,
    function: FreeFunction,
    data: UserData,
    submission: Submission,
) -> Result {
    let (raw_queue, queue) = (queue.raw() as usize, queue.get()?);
    // SAFETY: `count` is the list's length.
    let pointers = unsafe { pointers.list(count) };
    ensure(pointers.is_consistent(), CL_INVALID_VALUE, "a list and its length disagree")?;
    let (addresses, context): (Vec<usize>, _) =
        (pointers.items().map(|it| it as usize).collect(), queue.context.clone());
    let free = move || match function {
        // SAFETY: the application gave this function for these arguments.
        Some(function) => unsafe { function(raw_queue as _, count, addresses.clone().as_mut_ptr().cast(), data.get()) },
        None => addresses.iter().for_each(|&address| _ = context.shared_memory.free(address)),
    };
    submission.submit(&queue, CL_COMMAND_SVM_FREE, Work::Call(Box::new(free)))
}

/// The bytes from `pointer` to the end of its allocation.
fn as_buffer(queue: &Queue, pointer: usize) -> Result<Arc<Memory>> {
    Memory::shared(&queue.context, pointer).ok_or(error(CL_INVALID_VALUE, NOT_SHARED))
}

pub fn copy(
    queue: Arc<Queue>,
    blocking: bool,
    target: HostMemory,
    source: HostMemory,
    size: usize,
    submission: Submission,
) -> Result {
    let span = |pointer: HostMemory, region| match Memory::shared(&queue.context, pointer.address()) {
        Some(buffer) => {
            Span::in_memory(buffer, region).ok_or(error(CL_INVALID_VALUE, "the bytes leave their allocation"))
        }
        // SAFETY: the caller provides these bytes until the command is finished.
        None => unsafe { pointer.span(region) },
    };
    let work = match Region::linear(0, size) {
        None => Work::Hold(Vec::new()),
        Some(region) => {
            let (source, target) = (span(source, region)?, span(target, region)?);
            ensure(!source.overlaps(&target), CL_MEM_COPY_OVERLAP, "the source and the target overlap")?;
            Work::Transfer(Transfer::copy(source, target))
        }
    };
    submission.blocking(blocking).submit(&queue, CL_COMMAND_SVM_MEMCPY, work)
}

pub fn fill(
    queue: Arc<Queue>,
    target: HostMemory,
    pattern: Bytes,
    pattern_size: usize,
    size: usize,
    submission: Submission,
) -> Result {
    // SAFETY: these are the call's own arguments.
    let pattern = unsafe { buffer_commands::read_pattern(pattern, pattern_size, target.address() | size) }?;
    let work = match size {
        0 => Work::Hold(Vec::new()),
        _ => locate(&queue, as_buffer(&queue, target.address())?, Region::linear(0, size))?.fill(pattern),
    };
    submission.submit(&queue, CL_COMMAND_SVM_MEMFILL, work)
}

pub fn map(
    queue: Arc<Queue>,
    blocking: bool,
    flags: cl_map_flags,
    pointer: HostMemory,
    size: usize,
    submission: Submission,
) -> Result {
    check_map_flags(flags)?;
    let buffer = as_buffer(&queue, pointer.address())?;
    ensure((1..=buffer.size).contains(&size), CL_INVALID_VALUE, "the size is 0, or leaves the allocation")?;
    submission.blocking(blocking).submit(&queue, CL_COMMAND_SVM_MAP, Work::Hold(vec![buffer]))
}

pub fn unmap(queue: Arc<Queue>, pointer: HostMemory, submission: Submission) -> Result {
    submission.submit(&queue, CL_COMMAND_SVM_UNMAP, Work::Hold(vec![as_buffer(&queue, pointer.address())?]))
}

pub fn migrate(
    queue: Arc<Queue>,
    count: cl_uint,
    pointers: In<*const c_void>,
    sizes: In<usize>,
    flags: cl_mem_migration_flags,
    submission: Submission,
) -> Result {
    // SAFETY: `count` is the length of both lists.
    let (pointers, sizes) = unsafe { (pointers.list(count), sizes.list(count)) };
    ensure(count > 0 && !pointers.is_null(), CL_INVALID_VALUE, "the list of pointers is empty")?;
    check_migration_flags(flags)?;
    for (index, pointer) in pointers.items().enumerate() {
        let fits = sizes.get(index).unwrap_or(0) <= as_buffer(&queue, pointer as usize)?.size;
        ensure(fits, CL_INVALID_VALUE, "a size leaves its allocation")?;
    }
    submission.submit(&queue, CL_COMMAND_SVM_MIGRATE_MEM, Work::Hold(Vec::new()))
}
