//! Images and samplers on the host's side.

use crate::support::*;
use std::ffi::c_void;

const TWO_BYTES: (u32, u32) = (CL_RG, CL_UNSIGNED_INT8);

pub fn description(image_type: cl_mem_object_type, [image_width, image_height, slices]: [usize; 3]) -> cl_image_desc {
    cl_image_desc {
        image_type,
        image_width,
        image_height,
        image_depth: slices,
        image_array_size: slices,
        image_row_pitch: 0,
        image_slice_pitch: 0,
        num_mip_levels: 0,
        num_samples: 0,
        buffer: null_mut(),
    }
}

fn image(
    setup: &Setup,
    flags: cl_mem_flags,
    (order, channel_type): (u32, u32),
    description: cl_image_desc,
    host: *mut c_void,
) -> Result<cl_mem, cl_int> {
    let format = cl_image_format { image_channel_order: order, image_channel_data_type: channel_type };
    create!(clCreateImage(setup.context, flags, &format, &description, host))
}

fn read(setup: &Setup, image: cl_mem, origin: [usize; 3], extent: [usize; 3]) -> Result<Vec<u8>, cl_int> {
    let pixel = info!(usize, clGetImageInfo(image, CL_IMAGE_ELEMENT_SIZE));
    let mut bytes = vec![0u8; pixel * extent.iter().product::<usize>()];
    let host = bytes.as_mut_ptr().cast();
    let code = cl!(clEnqueueReadImage(
        setup.queue,
        image,
        CL_TRUE,
        origin.as_ptr(),
        extent.as_ptr(),
        0,
        0,
        host,
        0,
        null(),
        null_mut()
    ));
    if code == CL_SUCCESS { Ok(bytes) } else { Err(code) }
}

#[test]
fn every_kind_addresses_padded_host_memory() {
    let (setup, mut host) = (Setup::new(), (0..=255).collect::<Vec<u8>>());
    // Rows are 10 bytes apart and slices 40. Each case gives its last pixel, and its height, depth and layers.
    for (kind, last, offset, extents) in [
        (CL_MEM_OBJECT_IMAGE1D, [3, 0, 0], 6, [0, 0, 0]),
        (CL_MEM_OBJECT_IMAGE1D_ARRAY, [3, 1, 0], 46, [0, 0, 2]),
        (CL_MEM_OBJECT_IMAGE2D, [3, 2, 0], 26, [3, 0, 0]),
        (CL_MEM_OBJECT_IMAGE2D_ARRAY, [3, 2, 1], 66, [3, 0, 2]),
        (CL_MEM_OBJECT_IMAGE3D, [3, 2, 1], 66, [3, 2, 0]),
    ] {
        for flags in [CL_MEM_USE_HOST_PTR, CL_MEM_COPY_HOST_PTR] {
            let padded = cl_image_desc { image_row_pitch: 10, image_slice_pitch: 40, ..description(kind, [4, 3, 2]) };
            let image = image(&setup, flags, TWO_BYTES, padded, host.as_mut_ptr().cast()).unwrap();
            assert_eq!(info!(u32, clGetMemObjectInfo(image, CL_MEM_TYPE)), kind);
            let queries = [CL_IMAGE_HEIGHT, CL_IMAGE_DEPTH, CL_IMAGE_ARRAY_SIZE];
            assert_eq!(queries.map(|name| info!(usize, clGetImageInfo(image, name))), extents);
            assert_eq!(read(&setup, image, last, [1; 3]), Ok(vec![offset, offset + 1]));
            for too_far in [[2, 1, 1], [1, 2, 1], [1, 1, 2], [0, 1, 1]] {
                assert_eq!(read(&setup, image, last, too_far), Err(CL_INVALID_VALUE));
            }
            let (mut row, mut slice) = (0, 0);
            let mapped = create!(clEnqueueMapImage(
                setup.queue,
                image,
                CL_TRUE,
                CL_MAP_READ,
                last.as_ptr(),
                [1; 3].as_ptr(),
                &mut row,
                &mut slice,
                0,
                null(),
                null_mut()
            ));
            // SAFETY: one pixel is mapped.
            assert_eq!(unsafe { *mapped.unwrap().cast::<u8>() }, offset);
            assert_eq!(row, if flags == CL_MEM_USE_HOST_PTR { 10 } else { 8 });
            assert_eq!(slice == 0, extents[1..] == [0, 0]);
        }
    }
}

#[test]
fn bad_images_are_refused() {
    let setup = Setup::new();
    let plain = description(CL_MEM_OBJECT_IMAGE2D, [4, 4, 0]);
    let over_buffer =
        cl_image_desc { buffer: setup.buffer(&[0u8; 7]), ..description(CL_MEM_OBJECT_IMAGE1D_BUFFER, [4, 0, 0]) };
    for (format, description, code) in [
        ((CL_BGRA, CL_FLOAT), plain, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR),
        ((CL_LUMINANCE, CL_SIGNED_INT8), plain, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR),
        ((CL_RGB, CL_UNORM_SHORT_565), plain, CL_IMAGE_FORMAT_NOT_SUPPORTED),
        (TWO_BYTES, cl_image_desc { image_width: usize::MAX, ..plain }, CL_INVALID_IMAGE_SIZE),
        (TWO_BYTES, cl_image_desc { image_height: 0, ..plain }, CL_INVALID_IMAGE_DESCRIPTOR),
        (TWO_BYTES, cl_image_desc { image_row_pitch: 8, ..plain }, CL_INVALID_IMAGE_DESCRIPTOR),
        (TWO_BYTES, over_buffer, CL_INVALID_IMAGE_SIZE),
    ] {
        assert_eq!(image(&setup, 0, format, description, null_mut()), Err(code));
    }
}

#[test]
fn fills_convert_the_colour_to_the_format() {
    let setup = Setup::new();
    let (reals, integers) = ([0.5f32, -2.0, 1.5, f32::NAN].map(f32::to_bits), [300, -300i32 as u32, 7, 0]);
    for (format, colour, pixel) in [
        ((CL_RGBA, CL_UNORM_INT8), reals, &[128u8, 0, 255, 0][..]),
        ((CL_BGRA, CL_SNORM_INT8), reals, &[127, 128, 64, 0]),
        ((CL_ARGB, CL_UNSIGNED_INT8), [1, 2, 3, 4], &[4, 1, 2, 3]),
        ((CL_RA, CL_UNSIGNED_INT8), [1, 2, 3, 4], &[1, 4]),
        ((CL_RG, CL_HALF_FLOAT), reals, &[0, 0x38, 0, 0xc0]),
        ((CL_LUMINANCE, CL_UNORM_INT16), reals, &[0, 0x80]),
        ((CL_A, CL_UNSIGNED_INT32), [1, 2, 3, u32::MAX], &[255; 4]),
        ((CL_RGBA, CL_SIGNED_INT8), integers, &[127, 128, 7, 0]),
        ((CL_RG, CL_UNSIGNED_INT16), integers, &[44, 1, 255, 255]),
    ] {
        let image = image(&setup, 0, format, description(CL_MEM_OBJECT_IMAGE2D, [2, 2, 0]), null_mut()).unwrap();
        ok!(clEnqueueFillImage(
            setup.queue,
            image,
            bytes_of(&colour),
            [1, 0, 0].as_ptr(),
            [1, 2, 1].as_ptr(),
            0,
            null(),
            null_mut()
        ));
        let row = [&vec![0; pixel.len()], pixel].concat();
        assert_eq!(read(&setup, image, [0; 3], [2, 2, 1]), Ok(row.repeat(2)), "{format:x?}");
    }
}

#[test]
fn pixels_move_between_kinds_and_buffers() {
    let setup = Setup::new();
    let blank = |kind, format| image(&setup, 0, format, description(kind, [3, 3, 3]), null_mut()).unwrap();
    let (layers, plane) = (blank(CL_MEM_OBJECT_IMAGE1D_ARRAY, TWO_BYTES), blank(CL_MEM_OBJECT_IMAGE2D, TWO_BYTES));
    let (source, target) = (setup.buffer(&[9u8, 1, 2, 3, 4, 5, 6, 7, 8]), setup.buffer(&[0u8; 8]));
    let (queue, corner, inner, extent) = (setup.queue, [0; 3].as_ptr(), [1, 1, 0].as_ptr(), [2, 2, 1].as_ptr());
    let copy = |from, to| cl!(clEnqueueCopyImage(queue, from, to, inner, corner, extent, 0, null(), null_mut()));
    ok!(clEnqueueCopyBufferToImage(queue, source, layers, 1, inner, extent, 0, null(), null_mut()));
    assert_eq!(copy(layers, plane), CL_SUCCESS);
    assert_eq!(copy(plane, plane), CL_MEM_COPY_OVERLAP);
    assert_eq!(copy(plane, blank(CL_MEM_OBJECT_IMAGE2D, (CL_R, CL_UNORM_INT16))), CL_IMAGE_FORMAT_MISMATCH);
    assert_eq!(copy(plane, target), CL_INVALID_MEM_OBJECT);
    ok!(clEnqueueCopyImageToBuffer(queue, plane, target, corner, extent, 0, 0, null(), null_mut()));

    let over_target = cl_image_desc { buffer: target, ..description(CL_MEM_OBJECT_IMAGE1D_BUFFER, [4, 0, 0]) };
    let line = image(&setup, 0, TWO_BYTES, over_target, null_mut()).unwrap();
    ok!(clReleaseMemObject(target));
    assert_eq!(read(&setup, line, [0; 3], [4, 1, 1]), Ok(vec![1, 2, 3, 4, 5, 6, 7, 8]));
}

#[test]
fn a_kernel_gets_the_samplers_modes_and_the_images_pitch() {
    let (setup, mut host) = (Setup::new(), [0f32, 10.0, -1.0, 20.0, 30.0, -1.0]);
    let padded = cl_image_desc { image_row_pitch: 12, ..description(CL_MEM_OBJECT_IMAGE2D, [2, 2, 0]) };
    let image = image(&setup, CL_MEM_USE_HOST_PTR, (CL_R, CL_FLOAT), padded, host.as_mut_ptr().cast()).unwrap();
    let source = "kernel void k(global float* out, read_only image2d_t in, sampler_t s, float2 at) {
        *out = read_imagef(in, s, at).x;
    }";
    let out = setup.buffer(&[0f32]);
    let kernel = setup.kernel(source, "k", &[out, image]);
    assert_eq!([set_argument(kernel, 0, &image), set_argument(kernel, 1, &out)], [CL_INVALID_MEM_OBJECT; 2]);
    assert_eq!(set_argument(kernel, 2, &image), CL_INVALID_SAMPLER);
    let nulls = [1, 2].map(|index| cl!(clSetKernelArg(kernel, index, size_of::<cl_mem>(), null())));
    assert_eq!(nulls, [CL_INVALID_MEM_OBJECT, CL_INVALID_SAMPLER]);
    for (normalized, addressing, filter, at, expected) in [
        (CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST, [5.5f32, 1.5], 30.0),
        (CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, [5.5, 1.5], 0.0),
        (CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_LINEAR, [1.0, 1.0], 15.0),
        (CL_TRUE, CL_ADDRESS_REPEAT, CL_FILTER_NEAREST, [1.25, 0.75], 20.0),
        (CL_TRUE, CL_ADDRESS_MIRRORED_REPEAT, CL_FILTER_NEAREST, [1.25, 1.75], 10.0),
    ] {
        let sampler = create!(clCreateSampler(setup.context, normalized, addressing, filter)).unwrap();
        assert_eq!([set_argument(kernel, 2, &sampler), set_argument(kernel, 3, &at)], [CL_SUCCESS; 2]);
        setup.launch(kernel, 1);
        assert_eq!(setup.read::<f32>(out), [expected], "{addressing:#x}");
    }
}
