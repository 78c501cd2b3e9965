//! Buffers and their commands.

use crate::support::*;

fn ramp(size: usize) -> Vec<u8> {
    (0..size).map(|index| (index % 251) as u8).collect()
}

#[test]
fn new_buffers_are_zeroed_and_aligned() {
    let setup = Setup::new();
    for size in [1, 1000, 1000, 3 << 20] {
        let buffer = create!(clCreateBuffer(setup.context, 0, size, null_mut())).unwrap();
        assert!(setup.read::<u8>(buffer) == vec![0; size]);
        assert_eq!(jocl_rs::api::storage_of(buffer).unwrap().address() % 128, 0);
        setup.fill(buffer, 0xff, &[]);
        ok!(clFinish(setup.queue));
        ok!(clReleaseMemObject(buffer));
    }
}

#[test]
fn bad_buffers_are_refused() {
    let setup = Setup::new();
    let largest = info!(usize, clGetDeviceInfo(setup.device, CL_DEVICE_MAX_MEM_ALLOC_SIZE));
    let host = bytes_of(&0u32).cast_mut();
    for (flags, size, host, code) in [
        (0, 0, null_mut(), CL_INVALID_BUFFER_SIZE),
        (0, largest + 1, null_mut(), CL_INVALID_BUFFER_SIZE),
        (1 << 40, 4, null_mut(), CL_INVALID_VALUE),
        (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 4, null_mut(), CL_INVALID_VALUE),
        (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR, 4, host, CL_INVALID_VALUE),
        (CL_MEM_USE_HOST_PTR, 4, null_mut(), CL_INVALID_HOST_PTR),
        (CL_MEM_ALLOC_HOST_PTR, 4, host, CL_INVALID_HOST_PTR),
    ] {
        assert_eq!(create!(clCreateBuffer(setup.context, flags, size, host)), Err(code), "{flags:#x}, {size}");
    }
}

#[test]
fn running_out_of_device_memory_is_an_error() {
    let setup = Setup::new();
    // The pages are never touched, and the other tests still have a fifth of the memory.
    let size = info!(usize, clGetDeviceInfo(setup.device, CL_DEVICE_GLOBAL_MEM_SIZE)) / 5 * 2;
    let buffers = [(); 3].map(|()| create!(clCreateBuffer(setup.context, 0, size, null_mut())));
    assert_eq!(buffers[2], Err(CL_MEM_OBJECT_ALLOCATION_FAILURE));
    buffers.into_iter().flatten().for_each(|buffer| ok!(clReleaseMemObject(buffer)));
    ok!(clReleaseMemObject(create!(clCreateBuffer(setup.context, 0, size, null_mut())).unwrap()));
}

#[test]
fn a_sub_buffer_describes_itself_and_shares_the_hosts_memory() {
    let (setup, mut host) = (Setup::new(), ramp(513));
    let (flags, start) = (CL_MEM_USE_HOST_PTR | CL_MEM_READ_ONLY, host[1..].as_mut_ptr().cast());
    let parent = create!(clCreateBuffer(setup.context, flags, 512, start)).unwrap();
    let part = sub_buffer(parent, CL_MEM_HOST_READ_ONLY, 256, 3).unwrap();
    assert_eq!(info!(u32, clGetMemObjectInfo(part, CL_MEM_TYPE)), CL_MEM_OBJECT_BUFFER);
    assert_eq!(info!(u64, clGetMemObjectInfo(part, CL_MEM_FLAGS)), flags | CL_MEM_HOST_READ_ONLY);
    assert_eq!(info!(usize, clGetMemObjectInfo(part, CL_MEM_OFFSET)), 256);
    assert_eq!(info!(usize, clGetMemObjectInfo(part, CL_MEM_HOST_PTR)), start as usize + 256);
    assert_eq!(info!(cl_context, clGetMemObjectInfo(part, CL_MEM_CONTEXT)), setup.context);
    assert_eq!(info!(cl_mem, clGetMemObjectInfo(parent, CL_MEM_ASSOCIATED_MEMOBJECT)), null_mut());
    assert_eq!(cl!(clGetMemObjectInfo(part, CL_MEM_SIZE, 7, start, null_mut())), CL_INVALID_VALUE);
    assert_eq!(
        cl!(clEnqueueWriteBuffer(setup.queue, part, CL_TRUE, 0, 1, start, 0, null(), null_mut())),
        CL_INVALID_OPERATION
    );
    setup.fill(part, 99, &[]);
    ok!(clFinish(setup.queue));
    assert_eq!(host[256..261], [5, 99, 99, 99, 9]);

    assert_eq!(sub_buffer(parent, 0, 64, 1), Err(CL_MISALIGNED_SUB_BUFFER_OFFSET));
    assert_eq!(sub_buffer(parent, 0, 384, 129), Err(CL_INVALID_VALUE));
    assert_eq!(sub_buffer(parent, 0, 128, usize::MAX), Err(CL_INVALID_VALUE));
    assert_eq!(sub_buffer(parent, CL_MEM_READ_WRITE, 0, 1), Err(CL_INVALID_VALUE));
    assert_eq!(sub_buffer(part, 0, 0, 1), Err(CL_INVALID_MEM_OBJECT));
}

#[test]
fn maps_are_counted_and_share_the_buffer() {
    let setup = Setup::new();
    let buffer = setup.buffer(&[1u8, 2, 3, 4]);
    let map = |flags, offset| {
        create!(clEnqueueMapBuffer(setup.queue, buffer, CL_TRUE, flags, offset, 2, 0, null(), null_mut()))
    };
    let unmap = |mapped| cl!(clEnqueueUnmapMemObject(setup.queue, buffer, mapped, 0, null(), null_mut()));
    let mapped = [map(CL_MAP_READ, 2).unwrap(), map(CL_MAP_WRITE, 2).unwrap()];
    assert_eq!(map(CL_MAP_READ, 3), Err(CL_INVALID_VALUE));
    assert_eq!(map(CL_MAP_READ | CL_MAP_WRITE_INVALIDATE_REGION, 0), Err(CL_INVALID_VALUE));
    assert_eq!(info!(u32, clGetMemObjectInfo(buffer, CL_MEM_MAP_COUNT)), 2);
    // SAFETY: two bytes are mapped.
    assert_eq!(unsafe { mapped[1].cast::<[u8; 2]>().replace([8, 9]) }, [3, 4]);
    assert_eq!([mapped[0], mapped[1], mapped[0]].map(unmap), [CL_SUCCESS, CL_SUCCESS, CL_INVALID_VALUE]);
    assert_eq!(setup.read::<u8>(buffer), [1, 2, 8, 9]);
}

#[test]
fn copies_must_fit_and_not_overlap() {
    let setup = Setup::new();
    let parent = setup.buffer(&ramp(512));
    let part = sub_buffer(parent, 0, 128, 256).unwrap();
    let copy =
        |from, to, size| cl!(clEnqueueCopyBuffer(setup.queue, parent, part, from, to, size, 0, null(), null_mut()));
    assert_eq!(copy(1, 0, 128), CL_MEM_COPY_OVERLAP);
    assert_eq!([copy(0, 255, 2), copy(usize::MAX, 0, 2), copy(0, 0, 0)], [CL_INVALID_VALUE; 3]);
    assert_eq!(copy(0, 0, 128), CL_SUCCESS);
    assert_eq!(setup.read::<u8>(part)[..128], ramp(128));
    assert_eq!(Setup::new().try_read::<u8>(part), Err(CL_INVALID_CONTEXT));
}

#[test]
fn rectangles_side_by_side_do_not_overlap() {
    let setup = Setup::new();
    let buffer = setup.buffer(&ramp(12));
    let copy = |to: [usize; 3]| {
        let (from, extent) = ([0; 3], [2, 2, 1]);
        cl!(clEnqueueCopyBufferRect(
            setup.queue,
            buffer,
            buffer,
            &from[0],
            to.as_ptr(),
            extent.as_ptr(),
            4,
            0,
            4,
            0,
            0,
            null(),
            null_mut()
        ))
    };
    assert_eq!([[1, 1, 0], [3, 0, 0]].map(copy), [CL_MEM_COPY_OVERLAP; 2]);
    assert_eq!([[0, 2, 0], [0, usize::MAX, 0]].map(copy), [CL_INVALID_VALUE; 2]);
    assert_eq!(copy([2, 0, 0]), CL_SUCCESS);
    assert_eq!(setup.read::<u8>(buffer), [0, 1, 0, 1, 4, 5, 4, 5, 8, 9, 10, 11]);
}

/// The larger boxes are shared between threads, by rows or by pieces of rows.
#[test]
fn rectangles_of_any_size_move_exactly_their_bytes() {
    let setup = Setup::new();
    for extent in [[3, 2, 2], [1000, 700, 2], [300_001, 2, 2]] {
        let [width, height, depth] = extent;
        let (origin, row, host_row) = ([5, 1, 1], width + 7, width + 2);
        let (slice, host) = (row * (height + 1), ramp(host_row * height * depth));
        let mut expected = vec![0u8; slice * (depth + 1)];
        let buffer = setup.buffer(&expected);
        for (index, source) in host.chunks(host_row).enumerate() {
            let start = 5 + (1 + index % height) * row + (1 + index / height) * slice;
            expected[start..start + width].copy_from_slice(&source[..width]);
        }
        let (queue, at, zero, size) = (setup.queue, origin.as_ptr(), [0; 3].as_ptr(), extent.as_ptr());
        ok!(clEnqueueWriteBufferRect(
            queue,
            buffer,
            CL_FALSE,
            at,
            zero,
            size,
            row,
            slice,
            host_row,
            0,
            host.as_ptr().cast(),
            0,
            null(),
            null_mut()
        ));
        assert!(setup.read::<u8>(buffer) == expected, "{extent:?}");

        let mut packed = vec![0u8; width * height * depth];
        ok!(clEnqueueReadBufferRect(
            queue,
            buffer,
            CL_TRUE,
            at,
            zero,
            size,
            row,
            slice,
            0,
            0,
            packed.as_mut_ptr().cast(),
            0,
            null(),
            null_mut()
        ));
        assert!(packed.chunks(width).eq(host.chunks(host_row).map(|row| &row[..width])), "{extent:?}");
    }
}

#[test]
fn fills_repeat_their_pattern_between_the_borders() {
    let setup = Setup::new();
    for (pattern_size, repeats) in [(1, 3), (4, 0), (16, 1000), (128, 20_001)] {
        let (pattern, border) = (ramp(pattern_size), vec![0xee; pattern_size]);
        let buffer = setup.buffer(&border.repeat(repeats + 2));
        let fill = |size, offset| {
            cl!(clEnqueueFillBuffer(
                setup.queue,
                buffer,
                pattern.as_ptr().cast(),
                size,
                offset,
                size * repeats,
                0,
                null(),
                null_mut()
            ))
        };
        assert_eq!([fill(3, 0), fill(2, 1), fill(0, 0)], [CL_INVALID_VALUE; 3]);
        assert_eq!(fill(pattern_size, pattern_size), CL_SUCCESS);
        assert!(setup.read::<u8>(buffer) == [&border[..], &pattern.repeat(repeats), &border].concat());
    }
}
