//! Buffers and sub-buffers, and what all memory objects share.

use super::context::{ObjectCallback, add_destructor};
use super::error::{Result, ensure, error};
use super::handle::Handle;
use super::image_type::object_type;
use super::info::{Info, UNKNOWN_QUERY};
use super::pointer::{Bytes, HostMemory, In, UserData};
use super::properties::{self, Properties};
use crate::runtime::{BackingStore, Context, Device, Memory, Region, Span, Transfer};
use crate::sys::host;
use opencl_sys::*;
use std::sync::Arc;

const KERNEL_ACCESS: cl_mem_flags = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY;
const HOST_ACCESS: cl_mem_flags = CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS;
const PLACEMENT: cl_mem_flags = CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;

/// The bytes behind a memory object and its parts. They stay valid while the `Arc` lives, unless the application
/// gave them.
pub fn storage_of(memory: cl_mem) -> Option<Arc<BackingStore>> {
    Handle::<Memory>::new(memory).inspect(|memory, _| Ok(memory.storage.clone())).ok()
}

pub fn check_flags(flags: cl_mem_flags) -> Result {
    ensure(flags & !(KERNEL_ACCESS | HOST_ACCESS | PLACEMENT) == 0, CL_INVALID_VALUE, "unknown memory flag")?;
    let compatible = (flags & KERNEL_ACCESS).count_ones() <= 1
        && (flags & HOST_ACCESS).count_ones() <= 1
        && (flags & CL_MEM_USE_HOST_PTR == 0 || flags & PLACEMENT == CL_MEM_USE_HOST_PTR);
    ensure(compatible, CL_INVALID_VALUE, "the memory flags contradict each other")
}

/// The flags of a part of `parent`, which may only narrow its access and takes on what it leaves unsaid.
pub fn inherit_flags(flags: cl_mem_flags, parent: &Memory) -> Result<cl_mem_flags> {
    check_flags(flags)?;
    ensure(flags & PLACEMENT == 0, CL_INVALID_VALUE, "a part of a buffer takes no host pointer flags")?;
    let narrow = |group: cl_mem_flags, widest: cl_mem_flags, narrowest: cl_mem_flags| {
        let (own, inherited) = (flags & group, parent.flags & group);
        let is_narrower = own == 0 || own == inherited || own == narrowest || inherited & !widest == 0;
        ensure(is_narrower, CL_INVALID_VALUE, "the flags allow more than the buffer's")?;
        Ok::<_, super::error::Error>(if own == 0 { inherited } else { own })
    };
    let access = narrow(KERNEL_ACCESS, CL_MEM_READ_WRITE, 0)? | narrow(HOST_ACCESS, 0, CL_MEM_HOST_NO_ACCESS)?;
    Ok(access | (parent.flags & PLACEMENT))
}

/// The bytes for a new object, not yet filled for `CL_MEM_COPY_HOST_PTR`.
///
/// # Safety
/// `flags`, `size` and `host` must describe the object that the running call creates.
pub unsafe fn storage_for(
    context: &Context,
    flags: cl_mem_flags,
    size: usize,
    host: HostMemory,
) -> Result<BackingStore> {
    let needs_host = flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR) != 0;
    ensure(needs_host != host.is_null(), CL_INVALID_HOST_PTR, "the flags and the host pointer disagree")?;
    if flags & CL_MEM_USE_HOST_PTR != 0 {
        // SAFETY: with this flag, the caller provides the bytes until the memory object is destroyed.
        let storage = unsafe { host.storage(size) };
        if let Some(shared) = context.shared_memory.find(host.address()) {
            let fits = size <= shared.address + shared.size - host.address();
            ensure(fits, CL_INVALID_BUFFER_SIZE, "the size leaves the host pointer's SVM allocation")?;
            storage.keep(shared.storage);
        }
        return Ok(storage);
    }
    BackingStore::allocate(size).ok_or(error(CL_MEM_OBJECT_ALLOCATION_FAILURE, "the device's memory is used up"))
}

pub fn copy_from_host(source: Span, memory: &Arc<Memory>, region: Region) {
    let target = Span::in_memory(memory.clone(), region).expect("the region is the whole object");
    Transfer::copy(source, target).run(Device::root().compute_units);
}

pub fn create_buffer(context: Arc<Context>, flags: cl_mem_flags, size: usize, host: HostMemory) -> Result<Arc<Memory>> {
    check_flags(flags)?;
    let whole = Region::linear(0, size).filter(|_| size <= host::max_allocation_bytes());
    let whole = whole.ok_or(error(CL_INVALID_BUFFER_SIZE, "the size is 0 or above CL_DEVICE_MAX_MEM_ALLOC_SIZE"))?;
    // SAFETY: these are the call's own arguments.
    let storage = unsafe { storage_for(&context, flags, size, host) }?;
    let buffer = Memory::new(context, flags, storage, None);
    if flags & CL_MEM_COPY_HOST_PTR != 0 {
        // SAFETY: with this flag, the caller provides the buffer's bytes during the call.
        copy_from_host(unsafe { host.span(whole) }?, &buffer, whole);
    }
    Ok(buffer)
}

/// Creates an object that has `list` for its properties, of which OpenCL itself defines none.
pub fn with_properties(list: In<u64>, create: impl FnOnce() -> Result<Arc<Memory>>) -> Result<Arc<Memory>> {
    let Properties(list) = Properties::read(list, &[], CL_INVALID_PROPERTY)?;
    create().inspect(|memory| _ = memory.property_list.set(list))
}

pub fn create_buffer_with_properties(
    context: Arc<Context>,
    list: In<u64>,
    flags: cl_mem_flags,
    size: usize,
    host: HostMemory,
) -> Result<Arc<Memory>> {
    with_properties(list, || create_buffer(context, flags, size, host))
}

pub fn create_sub_buffer(
    parent: Arc<Memory>,
    flags: cl_mem_flags,
    kind: cl_buffer_create_type,
    info: Bytes,
) -> Result<Arc<Memory>> {
    ensure(
        parent.parent.is_none() && parent.image.is_none(),
        CL_INVALID_MEM_OBJECT,
        "the parent is not a plain buffer",
    )?;
    let flags = inherit_flags(flags, &parent)?;
    ensure(kind == CL_BUFFER_CREATE_TYPE_REGION, CL_INVALID_VALUE, "unknown kind of sub-buffer")?;
    // SAFETY: this kind of sub-buffer is described by a region.
    let cl_buffer_region { origin, size } =
        unsafe { info.read() }.ok_or(error(CL_INVALID_VALUE, "the region is null"))?;
    ensure(size > 0, CL_INVALID_BUFFER_SIZE, "the size is 0")?;
    let part = parent.part(flags, origin, size, None).ok_or(error(CL_INVALID_VALUE, "the region leaves the buffer"))?;
    let is_aligned = origin.is_multiple_of(BackingStore::ALIGNMENT);
    ensure(is_aligned, CL_MISALIGNED_SUB_BUFFER_OFFSET, "the origin is not a multiple of 128 bytes")?;
    Ok(part)
}

// Inlined, the answer stays in registers, which halves the time of the call.
#[inline(always)]
pub fn info(memory: Handle<Memory>, name: cl_mem_info) -> Result<Info> {
    memory.inspect(|memory, references| {
        let parent = memory.parent.as_ref();
        Ok(match name {
            CL_MEM_TYPE => memory.image.as_ref().map_or(CL_MEM_OBJECT_BUFFER, object_type).into(),
            CL_MEM_FLAGS => memory.flags.into(),
            CL_MEM_SIZE => memory.size.into(),
            CL_MEM_HOST_PTR => if memory.flags & CL_MEM_USE_HOST_PTR != 0 { memory.address } else { 0 }.into(),
            CL_MEM_MAP_COUNT => (memory.map_count() as u32).into(),
            CL_MEM_REFERENCE_COUNT => references.into(),
            CL_MEM_CONTEXT => Info::handle(&memory.context)?,
            CL_MEM_ASSOCIATED_MEMOBJECT => Info::handle(parent.map(|(parent, _)| parent))?,
            CL_MEM_OFFSET => parent.map_or(0, |&(_, offset)| offset).into(),
            CL_MEM_PROPERTIES => properties::info(memory.property_list.get()),
            CL_MEM_USES_SVM_POINTER => memory.shared_allocation().is_some().into(),
            _ => return Err(UNKNOWN_QUERY),
        })
    })
}

pub fn on_destruction(memory: Handle<Memory>, callback: ObjectCallback, data: UserData) -> Result {
    add_destructor(memory, |memory| &memory.destructors, callback, data)
}
