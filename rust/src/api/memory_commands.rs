//! The commands on buffers and images, once their bytes are located.

use super::error::{Result, ensure, error};
use super::pointer::{HostMemory, In};
use super::submission::{Submission, ensure_same_context};
use crate::runtime::{Memory, Queue, Region, Span, Transfer, Work};
use opencl_sys::*;
use std::sync::Arc;

/// The bytes of a memory object that a command names.
pub struct Located {
    span: Span,
    flags: cl_mem_flags,
    pub region: Region,
}

impl Located {
    /// `region` is `None` if its numbers describe no box.
    #[inline]
    pub fn new(queue: &Queue, memory: Arc<Memory>, region: Option<Region>) -> Result<Located> {
        ensure_same_context(&queue.context, &memory.context)?;
        let flags = memory.flags;
        let located = region.and_then(|region| Some(Located { span: Span::in_memory(memory, region)?, flags, region }));
        located.ok_or(error(CL_INVALID_VALUE, "the region is empty, has a bad pitch, or leaves the memory object"))
    }

    fn ensure_host_may(&self, read: bool, write: bool) -> Result {
        let forbids = |flag: cl_mem_flags| self.flags & (flag | CL_MEM_HOST_NO_ACCESS) != 0;
        let is_forbidden = (read && forbids(CL_MEM_HOST_WRITE_ONLY)) || (write && forbids(CL_MEM_HOST_READ_ONLY));
        ensure(!is_forbidden, CL_INVALID_OPERATION, "the memory object's flags forbid this access by the host")
    }

    #[inline]
    pub fn read_into(self, host: Span) -> Result<Work> {
        self.ensure_host_may(true, false)?;
        Ok(Work::Transfer(Transfer::copy(self.span, host)))
    }

    #[inline]
    pub fn write_from(self, host: Span) -> Result<Work> {
        self.ensure_host_may(false, true)?;
        Ok(Work::Transfer(Transfer::copy(host, self.span)))
    }

    pub fn copy_to(self, target: Located) -> Result<Work> {
        ensure(!self.span.overlaps(&target.span), CL_MEM_COPY_OVERLAP, "the source and the target overlap")?;
        Ok(Work::Transfer(Transfer::copy(self.span, target.span)))
    }

    pub fn fill(self, pattern: &[u8]) -> Work {
        Work::Transfer(Transfer::fill(pattern, self.span))
    }

    /// `memory` is the object that this was located in. Returns the mapped address.
    pub fn map(
        self,
        queue: &Arc<Queue>,
        memory: Arc<Memory>,
        flags: cl_map_flags,
        command_type: cl_command_type,
        submission: Submission,
    ) -> Result<usize> {
        check_map_flags(flags)?;
        self.ensure_host_may(flags & CL_MAP_READ != 0, flags & !CL_MAP_READ != 0)?;
        let address = self.span.address();
        submission.submit(queue, command_type, Work::Map(self.span, flags != CL_MAP_READ))?;
        memory.map(address);
        Ok(address)
    }
}

pub fn check_map_flags(flags: cl_map_flags) -> Result {
    let is_valid = flags & !(CL_MAP_READ | CL_MAP_WRITE) == 0 || flags == CL_MAP_WRITE_INVALIDATE_REGION;
    ensure(is_valid, CL_INVALID_VALUE, "the map flags are unknown or contradict each other")
}

pub fn check_migration_flags(flags: cl_mem_migration_flags) -> Result {
    let known = CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED;
    ensure(flags & !known == 0, CL_INVALID_VALUE, "unknown migration flag")
}

pub fn unmap(queue: Arc<Queue>, memory: Arc<Memory>, mapped: HostMemory, submission: Submission) -> Result {
    ensure_same_context(&queue.context, &memory.context)?;
    ensure(memory.unmap(mapped.address()), CL_INVALID_VALUE, "the pointer is not mapped from this object")?;
    let submitted = submission.submit(&queue, CL_COMMAND_UNMAP_MEM_OBJECT, Work::Hold(vec![memory.clone()]));
    submitted.inspect_err(|_| memory.map(mapped.address()))
}

pub fn migrate(
    queue: Arc<Queue>,
    count: cl_uint,
    objects: In<cl_mem>,
    flags: cl_mem_migration_flags,
    submission: Submission,
) -> Result {
    ensure(count > 0, CL_INVALID_VALUE, "the list of memory objects is empty")?;
    // SAFETY: `count` is the list's length.
    let objects = unsafe { objects.list(count) }.objects::<Memory>()?;
    objects.iter().try_for_each(|memory| ensure_same_context(&queue.context, &memory.context))?;
    check_migration_flags(flags)?;
    submission.submit(&queue, CL_COMMAND_MIGRATE_MEM_OBJECTS, Work::Hold(objects))
}
