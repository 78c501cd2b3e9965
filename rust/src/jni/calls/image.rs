//! Images and samplers.

use super::memory::over_host;
use crate::jni::buffers::{Buffer, Extent, Pointers, Query};
use crate::jni::driver::{Context, Memory, Sampler, answer, ask, create, run};
use crate::jni::error::Result;
use crate::jni::host_size::{self, Pitches};
use crate::jni::native::Class;
use opencl_sys::*;
use std::ffi::c_void;
use std::ptr::null_mut;

pub fn methods(class: &mut Class) {
    class.add(c"createImage", create_image);
    class.add(c"createImage2D", create_image_2d);
    class.add(c"createImage3D", create_image_3d);
    class.add(c"getSupportedImageFormats", supported_formats);
    class.add(c"getImageInfo", |image: Memory, query: Query| answer!(image.driver, clGetImageInfo(image.raw), query));

    class.add(c"createSampler", |context: Context, normalized: u32, addressing: u32, filter: u32| -> Result<Sampler> {
        create!(context.driver, clCreateSampler(context.raw, normalized, addressing, filter))
    });
    class.add(c"createSamplerWithProperties", |context: Context, properties: Pointers| -> Result<Sampler> {
        let properties = properties.properties()?;
        create!(context.driver, clCreateSamplerWithProperties(context.raw, properties.as_ptr()))
    });
    class.add(c"clRetainSampler", Sampler::retain);
    class.add(c"clReleaseSampler", Sampler::release);
    class.add(c"getSamplerInfo", |sampler: Sampler, query: Query| {
        answer!(sampler.driver, clGetSamplerInfo(sampler.raw), query)
    });
}

/// The bytes of host memory that a region of `image` reaches over.
pub fn host_size(Memory { driver, raw }: Memory, pitches: Pitches, region: [usize; 3]) -> Result<usize> {
    let kind = ask!(driver, clGetMemObjectInfo(raw, CL_MEM_TYPE))? as cl_mem_object_type;
    Ok(pitches.end_of_pixels(kind, ask!(driver, clGetImageInfo(raw, CL_IMAGE_ELEMENT_SIZE))?, region))
}

/// A new image's format and host memory.
struct Pixels {
    format: cl_image_format,
    address: *mut c_void,
}

impl Pixels {
    /// Java packs the format's two integers into a `long`, with 0 for none.
    fn new(format: u64, image: &cl_image_desc, host: Buffer, extent: Extent) -> Result<Pixels> {
        let format =
            cl_image_format { image_channel_order: (format >> 32) as u32, image_channel_data_type: format as u32 };
        if host.base().is_null() {
            return Ok(Pixels { format, address: null_mut() });
        }
        let size = host_size::image_size(&format, image).ok_or(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR)?;
        Ok(Pixels { format, address: host.bytes(extent, size).map_err(|_| CL_INVALID_HOST_PTR)? })
    }
}

fn describe(kind: cl_mem_object_type, [width, height, depth]: [usize; 3], pitches: Pitches) -> cl_image_desc {
    cl_image_desc {
        image_type: kind,
        image_width: width,
        image_height: height,
        image_depth: depth,
        image_array_size: 0,
        image_row_pitch: pitches.row,
        image_slice_pitch: pitches.slice,
        num_mip_levels: 0,
        num_samples: 0,
        buffer: null_mut(),
    }
}

fn create_image(
    Context { driver, raw }: Context,
    flags: u64,
    format: u64,
    description: Buffer,
    description_extent: Extent,
    host: Buffer,
    extent: Extent,
) -> Result<Memory> {
    // SAFETY: a description is integers and a handle, which is checked next.
    let image: cl_image_desc = unsafe { description.read(description_extent) }?.ok_or(CL_INVALID_IMAGE_DESCRIPTOR)?;
    driver.own_or_null::<CL_INVALID_MEM_OBJECT>(image.buffer as usize).map_err(|_| CL_INVALID_IMAGE_DESCRIPTOR)?;
    let Pixels { format, address } = Pixels::new(format, &image, host, extent)?;
    over_host(flags, host, || create!(driver, clCreateImage(raw, flags, &format, &image, address)))
}

fn create_image_2d(
    Context { driver, raw }: Context,
    flags: u64,
    format: u64,
    width: usize,
    height: usize,
    row: usize,
    host: Buffer,
    extent: Extent,
) -> Result<Memory> {
    let image = describe(CL_MEM_OBJECT_IMAGE2D, [width, height, 1], Pitches { row, slice: 0 });
    let Pixels { format, address } = Pixels::new(format, &image, host, extent)?;
    over_host(flags, host, || create!(driver, clCreateImage2D(raw, flags, &format, width, height, row, address)))
}

fn create_image_3d(
    Context { driver, raw }: Context,
    flags: u64,
    format: u64,
    width: usize,
    height: usize,
    depth: usize,
    row: usize,
    slice: usize,
    host: Buffer,
    extent: Extent,
) -> Result<Memory> {
    let image = describe(CL_MEM_OBJECT_IMAGE3D, [width, height, depth], Pitches { row, slice });
    let Pixels { format, address } = Pixels::new(format, &image, host, extent)?;
    over_host(flags, host, || {
        create!(driver, clCreateImage3D(raw, flags, &format, width, height, depth, row, slice, address))
    })
}

fn supported_formats(
    context: Context,
    flags: u64,
    kind: u32,
    capacity: u32,
    formats: Buffer,
    extent: Extent,
) -> Result<usize> {
    let formats = formats.bytes(extent, capacity as usize * size_of::<cl_image_format>())?.cast();
    let mut count = 0;
    run!(context.driver, clGetSupportedImageFormats(context.raw, flags, kind, capacity, formats, &mut count))?;
    Ok(count as usize)
}
