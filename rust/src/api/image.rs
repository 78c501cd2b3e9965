//! Creating and describing images.

use super::error::{Error, Result, ensure, error};
use super::handle::Handle;
use super::image_type::shape;
use super::info::{Info, Listing, UNKNOWN_QUERY};
use super::memory::{check_flags, copy_from_host, inherit_flags, storage_for, with_properties};
use super::pointer::{HostMemory, In, One};
use super::version;
use crate::abi::ImageShape;
use crate::runtime::{Context, Image, ImageFormat, Memory, Region};
use crate::sys::host;
use opencl_sys::*;
use std::ptr;
use std::sync::Arc;

pub fn as_image(memory: &Memory) -> Result<Image> {
    memory.image.ok_or(error(CL_INVALID_MEM_OBJECT, "a buffer is not an image"))
}

fn to_c(format: ImageFormat) -> cl_image_format {
    cl_image_format { image_channel_order: format.order, image_channel_data_type: format.channel_type }
}

fn read_format(format: One<cl_image_format>) -> Result<ImageFormat> {
    let pair = format.get().map(|format| (format.image_channel_order, format.image_channel_data_type));
    let legal = pair.filter(|&(order, channel_type)| ImageFormat::is_legal(order, channel_type));
    let pair = legal.ok_or(error(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "OpenCL has no such image format"))?;
    let supported = ImageFormat::supported().find(|format| (format.order, format.channel_type) == pair);
    supported.ok_or(error(CL_IMAGE_FORMAT_NOT_SUPPORTED, "the device lacks this image format"))
}

pub fn list_formats(
    _: Arc<Context>,
    flags: cl_mem_flags,
    object_type: cl_mem_object_type,
    formats: Listing<cl_image_format>,
) -> Result {
    check_flags(flags & !CL_MEM_KERNEL_READ_AND_WRITE)?;
    ensure(shape(object_type).is_some(), CL_INVALID_VALUE, "unknown image type")?;
    formats.offer(&ImageFormat::supported().map(to_c).collect::<Vec<_>>())
}

pub fn create(
    context: Arc<Context>,
    flags: cl_mem_flags,
    format: One<cl_image_format>,
    description: One<cl_image_desc>,
    host: HostMemory,
) -> Result<Arc<Memory>> {
    check_flags(flags)?;
    let format = read_format(format)?;
    let description = description.get().ok_or(error(CL_INVALID_IMAGE_DESCRIPTOR, "the descriptor is null"))?;
    create_described(context, flags, format, &description, host, CL_INVALID_IMAGE_DESCRIPTOR)
}

pub fn create_with_properties(
    context: Arc<Context>,
    list: In<u64>,
    flags: cl_mem_flags,
    format: One<cl_image_format>,
    description: One<cl_image_desc>,
    host: HostMemory,
) -> Result<Arc<Memory>> {
    with_properties(list, || create(context, flags, format, description, host))
}

pub fn create_2d(
    context: Arc<Context>,
    flags: cl_mem_flags,
    format: One<cl_image_format>,
    width: usize,
    height: usize,
    row_pitch: usize,
    host: HostMemory,
) -> Result<Arc<Memory>> {
    create_1_1(context, flags, format, CL_MEM_OBJECT_IMAGE2D, [width, height, 1], (row_pitch, 0), host)
}

pub fn create_3d(
    context: Arc<Context>,
    flags: cl_mem_flags,
    format: One<cl_image_format>,
    width: usize,
    height: usize,
    depth: usize,
    row_pitch: usize,
    slice_pitch: usize,
    host: HostMemory,
) -> Result<Arc<Memory>> {
    create_1_1(context, flags, format, CL_MEM_OBJECT_IMAGE3D, [width, height, depth], (row_pitch, slice_pitch), host)
}

fn create_1_1(
    context: Arc<Context>,
    flags: cl_mem_flags,
    format: One<cl_image_format>,
    image_type: cl_mem_object_type,
    [image_width, image_height, image_depth]: [usize; 3],
    (image_row_pitch, image_slice_pitch): (usize, usize),
    host: HostMemory,
) -> Result<Arc<Memory>> {
    check_flags(flags)?;
    let description = cl_image_desc {
        image_type,
        image_width,
        image_height,
        image_depth,
        image_array_size: 0,
        image_row_pitch,
        image_slice_pitch,
        num_mip_levels: 0,
        num_samples: 0,
        buffer: ptr::null_mut(),
    };
    create_described(context, flags, read_format(format)?, &description, host, CL_INVALID_IMAGE_SIZE)
}

/// `bad_geometry` is the error for an empty image or a bad pitch, which differs between OpenCL 1.1 and 1.2.
fn create_described(
    context: Arc<Context>,
    flags: cl_mem_flags,
    format: ImageFormat,
    description: &cl_image_desc,
    host: HostMemory,
    bad_geometry: cl_int,
) -> Result<Arc<Memory>> {
    let invalid = |cause| error(CL_INVALID_IMAGE_DESCRIPTOR, cause);
    let shape = shape(description.image_type).ok_or(invalid("unknown image type"))?;
    let is_plain = description.num_mip_levels == 0 && description.num_samples == 0;
    ensure(is_plain, CL_INVALID_IMAGE_DESCRIPTOR, "there are no mipmaps or samples")?;
    let is_missing_feature = shape == ImageShape::D2 && !description.buffer.is_null() && version::is_3_0();
    ensure(!is_missing_feature, CL_INVALID_OPERATION, "the device makes no 2D image from a buffer")?;
    let is_over_buffer = shape == ImageShape::D1Buffer;
    ensure(
        is_over_buffer != description.buffer.is_null(),
        CL_INVALID_IMAGE_DESCRIPTOR,
        "the type and the buffer disagree",
    )?;

    let extent = read_extent(shape, description)?;
    let mut image = Image { shape, format, extent, row_pitch: 0, slice_pitch: 0 };
    let pitches = (description.image_row_pitch, if image.has_slices() { description.image_slice_pitch } else { 0 });
    let bytes = [extent[0] * format.pixel_bytes(), extent[1], extent[2]];
    let on_host = Region::with_default_pitches([0; 3], bytes, pitches.0, pitches.1).filter(|region| {
        let (row_pitch, slice_pitch) = region.pitches();
        row_pitch.is_multiple_of(format.pixel_bytes()) && slice_pitch.is_multiple_of(row_pitch)
    });
    // Khronos's own tests give the buffer's length as the row pitch of an image over it.
    let on_host = on_host.filter(|_| !host.is_null() || is_over_buffer || pitches == (0, 0));
    let on_host = on_host.ok_or(error(bad_geometry, "the image is empty, or its pitches don't fit it"))?;

    let stored = if flags & CL_MEM_USE_HOST_PTR != 0 { on_host } else { on_host.packed() };
    (image.row_pitch, image.slice_pitch) = stored.pitches();
    let size = image.slice_pitch.checked_mul(extent[2]).filter(|&size| size <= host::max_allocation_bytes());
    let size =
        size.ok_or(error(CL_MEM_OBJECT_ALLOCATION_FAILURE, "the image is above CL_DEVICE_MAX_MEM_ALLOC_SIZE"))?;
    if is_over_buffer {
        let buffer = Handle::<Memory>::new(description.buffer).get().ok();
        let buffer = buffer.filter(|buffer| buffer.image.is_none() && Arc::ptr_eq(&buffer.context, &context));
        let buffer = buffer.ok_or(invalid("not a buffer of this context"))?;
        let flags = inherit_flags(flags, &buffer)?;
        ensure(host.is_null(), CL_INVALID_HOST_PTR, "an image over a buffer takes no host pointer")?;
        return buffer.part(flags, 0, size, Some(image)).ok_or(error(CL_INVALID_IMAGE_SIZE, "the buffer is too small"));
    }
    // SAFETY: `size` is what the call's extent and pitches give.
    let storage = unsafe { storage_for(&context, flags, size, host) }?;
    let memory = Memory::new(context, flags, storage, Some(image));
    if flags & CL_MEM_COPY_HOST_PTR != 0 {
        // SAFETY: with this flag, the caller provides the image's pixels during the call.
        copy_from_host(unsafe { host.span(on_host) }?, &memory, stored);
    }
    Ok(memory)
}

/// Pixels, rows and slices, within the device's limits.
fn read_extent(shape: ImageShape, description: &cl_image_desc) -> Result<[usize; 3]> {
    const TOO_LARGE: Error = Error { code: CL_INVALID_IMAGE_SIZE, cause: "the image exceeds the device's limits" };
    let &cl_image_desc { image_width: width, image_height: height, image_array_size: layers, .. } = description;
    let (extent, max_side, max_slices) = match shape {
        ImageShape::D1 => ([width, 1, 1], Image::MAX_2D_EXTENT, 1),
        ImageShape::D1Buffer => ([width, 1, 1], Image::max_buffer_extent(), 1),
        ImageShape::D1Array => ([width, 1, layers], Image::MAX_2D_EXTENT, Image::MAX_LAYERS),
        ImageShape::D2 => ([width, height, 1], Image::MAX_2D_EXTENT, 1),
        ImageShape::D2Array => ([width, height, layers], Image::MAX_2D_EXTENT, Image::MAX_LAYERS),
        ImageShape::D3 => ([width, height, description.image_depth], Image::MAX_3D_EXTENT, Image::MAX_3D_EXTENT),
    };
    if extent[0].max(extent[1]) <= max_side && extent[2] <= max_slices { Ok(extent) } else { Err(TOO_LARGE) }
}

pub fn info(memory: Arc<Memory>, name: cl_image_info) -> Result<Info> {
    let image = as_image(&memory)?;
    let [width, height, slices] = image.extent;
    let if_present = |is_present: bool, extent: usize| Info::from(if is_present { extent } else { 0 });
    Ok(match name {
        CL_IMAGE_FORMAT => to_c(image.format).into(),
        CL_IMAGE_ELEMENT_SIZE => image.format.pixel_bytes().into(),
        CL_IMAGE_ROW_PITCH => image.row_pitch.into(),
        CL_IMAGE_SLICE_PITCH => image.visible_slice_pitch().into(),
        CL_IMAGE_WIDTH => width.into(),
        CL_IMAGE_HEIGHT => {
            if_present(matches!(image.shape, ImageShape::D2 | ImageShape::D2Array | ImageShape::D3), height)
        }
        CL_IMAGE_DEPTH => if_present(image.shape == ImageShape::D3, slices),
        CL_IMAGE_ARRAY_SIZE => if_present(image.is_array(), slices),
        CL_IMAGE_BUFFER => Info::handle(memory.parent.as_ref().map(|(buffer, _)| buffer))?,
        CL_IMAGE_NUM_MIP_LEVELS | CL_IMAGE_NUM_SAMPLES => 0u32.into(),
        _ => return Err(UNKNOWN_QUERY),
    })
}
