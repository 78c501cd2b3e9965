//! Commands on buffers.

use super::error::{Result, ensure, error};
use super::memory_commands::Located;
use super::pointer::{Bytes, HostMemory, Triple};
use super::submission::Submission;
use crate::runtime::{BackingStore, Memory, Queue, Region, Span, Work};
use opencl_sys::*;
use std::sync::Arc;

pub fn locate(queue: &Queue, buffer: Arc<Memory>, region: Option<Region>) -> Result<Located> {
    ensure(buffer.image.is_none(), CL_INVALID_MEM_OBJECT, "an image is not a buffer")?;
    Located::new(queue, buffer, region)
}

/// The two sides of a transfer between a buffer and the host.
#[inline]
fn linear_sides(
    queue: &Queue,
    buffer: Arc<Memory>,
    offset: usize,
    size: usize,
    host: HostMemory,
) -> Result<(Located, Span)> {
    let located = locate(queue, buffer, Region::linear(offset, size))?;
    // SAFETY: the caller provides the region that it names, until the command is finished.
    let host = unsafe { host.span(located.region.packed()) }?;
    Ok((located, host))
}

pub fn read(
    queue: Arc<Queue>,
    buffer: Arc<Memory>,
    blocking: bool,
    offset: usize,
    size: usize,
    host: HostMemory,
    submission: Submission,
) -> Result {
    let (buffer, host) = linear_sides(&queue, buffer, offset, size, host)?;
    submission.blocking(blocking).submit(&queue, CL_COMMAND_READ_BUFFER, buffer.read_into(host)?)
}

pub fn write(
    queue: Arc<Queue>,
    buffer: Arc<Memory>,
    blocking: bool,
    offset: usize,
    size: usize,
    host: HostMemory,
    submission: Submission,
) -> Result {
    let (buffer, host) = linear_sides(&queue, buffer, offset, size, host)?;
    submission.blocking(blocking).submit(&queue, CL_COMMAND_WRITE_BUFFER, buffer.write_from(host)?)
}

pub fn copy(
    queue: Arc<Queue>,
    source: Arc<Memory>,
    target: Arc<Memory>,
    source_offset: usize,
    target_offset: usize,
    size: usize,
    submission: Submission,
) -> Result {
    let source = locate(&queue, source, Region::linear(source_offset, size))?;
    let target = locate(&queue, target, Region::linear(target_offset, size))?;
    submission.submit(&queue, CL_COMMAND_COPY_BUFFER, source.copy_to(target)?)
}

/// The pattern of a fill, which must divide `start_and_size`: the bits of both.
///
/// # Safety
/// `size` must be the argument that gives the pattern's length.
pub unsafe fn read_pattern(pattern: Bytes<'_>, size: usize, start_and_size: usize) -> Result<&[u8]> {
    let is_type_size = size.is_power_of_two() && size <= BackingStore::ALIGNMENT;
    ensure(is_type_size, CL_INVALID_VALUE, "the pattern's size is not a power of two up to 128")?;
    ensure(start_and_size.is_multiple_of(size), CL_INVALID_VALUE, "the pattern doesn't divide the offset and size")?;
    // SAFETY: by the contract.
    unsafe { pattern.get(size) }.ok_or(error(CL_INVALID_VALUE, "the pattern is null"))
}

pub fn fill(
    queue: Arc<Queue>,
    buffer: Arc<Memory>,
    pattern: Bytes,
    pattern_size: usize,
    offset: usize,
    size: usize,
    submission: Submission,
) -> Result {
    // SAFETY: these are the call's own arguments.
    let pattern = unsafe { read_pattern(pattern, pattern_size, offset | size) }?;
    // Unlike the other commands, a fill may be empty.
    let work = if size == 0 && offset <= buffer.size {
        locate(&queue, buffer.clone(), Region::linear(0, buffer.size)).map(|_| Work::Hold(vec![buffer]))?
    } else {
        locate(&queue, buffer, Region::linear(offset, size))?.fill(pattern)
    };
    submission.submit(&queue, CL_COMMAND_FILL_BUFFER, work)
}

pub fn map(
    queue: Arc<Queue>,
    buffer: Arc<Memory>,
    blocking: bool,
    flags: cl_map_flags,
    offset: usize,
    size: usize,
    submission: Submission,
) -> Result<usize> {
    let located = locate(&queue, buffer.clone(), Region::linear(offset, size))?;
    located.map(&queue, buffer, flags, CL_COMMAND_MAP_BUFFER, submission.blocking(blocking))
}

fn rectangle(origin: Triple, extent: Triple, row_pitch: usize, slice_pitch: usize) -> Result<Region> {
    let region = Region::with_default_pitches(origin.triple()?, extent.triple()?, row_pitch, slice_pitch);
    let region = region.filter(|region| slice_pitch.is_multiple_of(region.pitches().0));
    region.ok_or(error(CL_INVALID_VALUE, "the region is empty, or its pitches don't fit it"))
}

pub fn read_rect(
    queue: Arc<Queue>,
    buffer: Arc<Memory>,
    blocking: bool,
    origin: Triple,
    host_origin: Triple,
    extent: Triple,
    row_pitch: usize,
    slice_pitch: usize,
    host_row_pitch: usize,
    host_slice_pitch: usize,
    host: HostMemory,
    submission: Submission,
) -> Result {
    let buffer = locate(&queue, buffer, Some(rectangle(origin, extent, row_pitch, slice_pitch)?))?;
    let on_host = rectangle(host_origin, extent, host_row_pitch, host_slice_pitch)?;
    // SAFETY: the caller provides the region that it names, until the command is finished.
    let host = unsafe { host.span(on_host) }?;
    submission.blocking(blocking).submit(&queue, CL_COMMAND_READ_BUFFER_RECT, buffer.read_into(host)?)
}

pub fn write_rect(
    queue: Arc<Queue>,
    buffer: Arc<Memory>,
    blocking: bool,
    origin: Triple,
    host_origin: Triple,
    extent: Triple,
    row_pitch: usize,
    slice_pitch: usize,
    host_row_pitch: usize,
    host_slice_pitch: usize,
    host: HostMemory,
    submission: Submission,
) -> Result {
    let buffer = locate(&queue, buffer, Some(rectangle(origin, extent, row_pitch, slice_pitch)?))?;
    let on_host = rectangle(host_origin, extent, host_row_pitch, host_slice_pitch)?;
    // SAFETY: the caller provides the region that it names, until the command is finished.
    let host = unsafe { host.span(on_host) }?;
    submission.blocking(blocking).submit(&queue, CL_COMMAND_WRITE_BUFFER_RECT, buffer.write_from(host)?)
}

pub fn copy_rect(
    queue: Arc<Queue>,
    source: Arc<Memory>,
    target: Arc<Memory>,
    source_origin: Triple,
    target_origin: Triple,
    extent: Triple,
    source_row_pitch: usize,
    source_slice_pitch: usize,
    target_row_pitch: usize,
    target_slice_pitch: usize,
    submission: Submission,
) -> Result {
    let from = rectangle(source_origin, extent, source_row_pitch, source_slice_pitch)?;
    let to = rectangle(target_origin, extent, target_row_pitch, target_slice_pitch)?;
    let shares_a_pitch = from.pitches().0 == to.pitches().0 || from.pitches().1 == to.pitches().1;
    ensure(
        shares_a_pitch || !Arc::ptr_eq(&source, &target),
        CL_INVALID_VALUE,
        "one buffer is given two sets of pitches",
    )?;
    let work = locate(&queue, source, Some(from))?.copy_to(locate(&queue, target, Some(to))?)?;
    submission.submit(&queue, CL_COMMAND_COPY_BUFFER_RECT, work)
}
