//! Commands on images.

use super::buffer_commands;
use super::error::{Result, ensure, error};
use super::image::as_image;
use super::memory_commands::Located;
use super::pointer::{Bytes, HostMemory, Out, Triple};
use super::submission::Submission;
use crate::runtime::{Memory, Queue, Region, Span};
use opencl_sys::*;
use std::sync::Arc;

fn locate(queue: &Queue, image: Arc<Memory>, origin: Triple, extent: Triple) -> Result<Located> {
    let region = as_image(&image)?.region(origin.triple()?, extent.triple()?);
    Located::new(queue, image, region)
}

/// The two sides of a transfer between an image and the host.
fn sides(
    queue: &Queue,
    image: Arc<Memory>,
    origin: Triple,
    extent: Triple,
    (row_pitch, slice_pitch): (usize, usize),
    host: HostMemory,
) -> Result<(Located, Span)> {
    let slice_pitch = if as_image(&image)?.has_slices() { slice_pitch } else { 0 };
    let image = locate(queue, image, origin, extent)?;
    let on_host = Region::with_default_pitches([0; 3], image.region.extent(), row_pitch, slice_pitch);
    let on_host = on_host.ok_or(error(CL_INVALID_VALUE, "the pitches don't fit the region"))?;
    // SAFETY: the caller provides the region that it names, until the command is finished.
    Ok((image, unsafe { host.span(on_host) }?))
}

pub fn read(
    queue: Arc<Queue>,
    image: Arc<Memory>,
    blocking: bool,
    origin: Triple,
    extent: Triple,
    row_pitch: usize,
    slice_pitch: usize,
    host: HostMemory,
    submission: Submission,
) -> Result {
    let (image, host) = sides(&queue, image, origin, extent, (row_pitch, slice_pitch), host)?;
    submission.blocking(blocking).submit(&queue, CL_COMMAND_READ_IMAGE, image.read_into(host)?)
}

pub fn write(
    queue: Arc<Queue>,
    image: Arc<Memory>,
    blocking: bool,
    origin: Triple,
    extent: Triple,
    row_pitch: usize,
    slice_pitch: usize,
    host: HostMemory,
    submission: Submission,
) -> Result {
    let (image, host) = sides(&queue, image, origin, extent, (row_pitch, slice_pitch), host)?;
    submission.blocking(blocking).submit(&queue, CL_COMMAND_WRITE_IMAGE, image.write_from(host)?)
}

pub fn copy(
    queue: Arc<Queue>,
    source: Arc<Memory>,
    target: Arc<Memory>,
    source_origin: Triple,
    target_origin: Triple,
    extent: Triple,
    submission: Submission,
) -> Result {
    let is_alike = as_image(&source)?.format == as_image(&target)?.format;
    ensure(is_alike, CL_IMAGE_FORMAT_MISMATCH, "the images have different formats")?;
    let work =
        locate(&queue, source, source_origin, extent)?.copy_to(locate(&queue, target, target_origin, extent)?)?;
    submission.submit(&queue, CL_COMMAND_COPY_IMAGE, work)
}

pub fn copy_to_buffer(
    queue: Arc<Queue>,
    image: Arc<Memory>,
    buffer: Arc<Memory>,
    origin: Triple,
    extent: Triple,
    offset: usize,
    submission: Submission,
) -> Result {
    let (image, buffer) = image_and_buffer(&queue, image, origin, extent, buffer, offset)?;
    submission.submit(&queue, CL_COMMAND_COPY_IMAGE_TO_BUFFER, image.copy_to(buffer)?)
}

pub fn copy_from_buffer(
    queue: Arc<Queue>,
    buffer: Arc<Memory>,
    image: Arc<Memory>,
    offset: usize,
    origin: Triple,
    extent: Triple,
    submission: Submission,
) -> Result {
    let (image, buffer) = image_and_buffer(&queue, image, origin, extent, buffer, offset)?;
    submission.submit(&queue, CL_COMMAND_COPY_BUFFER_TO_IMAGE, buffer.copy_to(image)?)
}

fn image_and_buffer(
    queue: &Queue,
    image: Arc<Memory>,
    origin: Triple,
    extent: Triple,
    buffer: Arc<Memory>,
    offset: usize,
) -> Result<(Located, Located)> {
    let is_own_buffer = image.parent.as_ref().is_some_and(|(parent, _)| Arc::ptr_eq(parent, &buffer));
    ensure(!is_own_buffer, CL_INVALID_MEM_OBJECT, "the image lies in this buffer")?;
    let image = locate(queue, image, origin, extent)?;
    let buffer = buffer_commands::locate(queue, buffer, image.region.packed().at(offset))?;
    Ok((image, buffer))
}

pub fn fill(
    queue: Arc<Queue>,
    image: Arc<Memory>,
    colour: Bytes,
    origin: Triple,
    extent: Triple,
    submission: Submission,
) -> Result {
    let format = as_image(&image)?.format;
    let image = locate(&queue, image, origin, extent)?;
    // SAFETY: a colour has four components of 32 bits.
    let colour = unsafe { colour.read() }.ok_or(error(CL_INVALID_VALUE, "the colour is null"))?;
    submission.submit(&queue, CL_COMMAND_FILL_IMAGE, image.fill(&format.encode(colour)))
}

pub fn map(
    queue: Arc<Queue>,
    image: Arc<Memory>,
    blocking: bool,
    flags: cl_map_flags,
    origin: Triple,
    extent: Triple,
    row_pitch: Out<usize>,
    slice_pitch: Out<usize>,
    submission: Submission,
) -> Result<usize> {
    let geometry = as_image(&image)?;
    let located = locate(&queue, image.clone(), origin, extent)?;
    let has_room = !row_pitch.is_null() && (!slice_pitch.is_null() || !geometry.has_slices());
    ensure(has_room, CL_INVALID_VALUE, "there is no room for the pitches")?;
    row_pitch.set(geometry.row_pitch);
    slice_pitch.set(geometry.visible_slice_pitch());
    located.map(&queue, image, flags, CL_COMMAND_MAP_IMAGE, submission.blocking(blocking))
}
