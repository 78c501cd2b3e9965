//! Programs, kernels and launches.

use super::platform::list_handles;
use crate::jni::buffers::{Buffer, Extent, Pointers, Query, Text};
use crate::jni::driver::{Context, Kernel, Program, Queue, answer, ask, create, run};
use crate::jni::error::{Result, require};
use crate::jni::events::{Events, enqueue};
use crate::jni::installed::registry;
use crate::jni::jvm::Local;
use crate::jni::native::Class;
use crate::jni::upcalls;
use opencl_sys::*;
use std::ffi::c_char;
use std::ptr::null_mut;

pub fn methods(class: &mut Class) {
    class.add(c"createProgramWithSource", create_with_source);
    class.add(c"createProgramWithBinary", create_with_binary);
    class.add(c"createProgramWithBuiltInKernels", create_with_built_in_kernels);
    class.add(c"clRetainProgram", Program::retain);
    class.add(c"clReleaseProgram", Program::release);
    class.add(c"buildProgram", build);
    class.add(c"getProgramInfo", |program: Program, query: Query| {
        answer!(program.driver, clGetProgramInfo(program.raw), query)
    });
    class.add(c"getProgramBuildInfo", |program: Program, device: usize, query: Query| {
        require(device != 0, CL_INVALID_DEVICE)?;
        let device = program.driver.own_or_null::<CL_INVALID_DEVICE>(device)?;
        answer!(program.driver, clGetProgramBuildInfo(program.raw, device), query)
    });

    class.add(c"createKernel", |program: Program, name: Text| -> Result<Kernel> {
        let name = name.c_string()?;
        create!(program.driver, clCreateKernel(program.raw, name.as_ptr()))
    });
    class.add(c"createKernelsInProgram", |Program { driver, raw }: Program, capacity: u32, kernels: Pointers| {
        let list = |handles, count| run!(driver, clCreateKernelsInProgram(raw, capacity, handles, count));
        list_handles(capacity, kernels, list, |kernel| driver.adopt::<CL_INVALID_KERNEL>(kernel))
    });
    class.add(c"clRetainKernel", Kernel::retain);
    class.add(c"clReleaseKernel", Kernel::release);
    class.add(c"setKernelArg", set_argument);
    class.add(c"getKernelInfo", |kernel: Kernel, query: Query| {
        answer!(kernel.driver, clGetKernelInfo(kernel.raw), query)
    });
    class.add(c"getKernelArgInfo", |kernel: Kernel, index: u32, query: Query| {
        answer!(kernel.driver, clGetKernelArgInfo(kernel.raw, index), query)
    });
    class.add(c"getKernelWorkGroupInfo", |kernel: Kernel, device: usize, query: Query| {
        let device = kernel.driver.own_or_null::<CL_INVALID_DEVICE>(device)?;
        answer!(kernel.driver, clGetKernelWorkGroupInfo(kernel.raw, device), query)
    });
    class.add(c"enqueueRange", enqueue_range);
    class.add(c"enqueueTask", |queue: Queue, kernel: Kernel, recording: Local, events: Events| {
        let kernel = queue.driver.own(kernel)?;
        upcalls::recording(recording, || enqueue!(queue, events, clEnqueueTask(kernel)))
    });
}

/// Java has joined the strings.
fn create_with_source(context: Context, source: Text) -> Result<Program> {
    let mut source = source.bytes()?.ok_or(CL_INVALID_VALUE)?;
    let length = source.len();
    // A length of 0 tells the driver to look for the end.
    source.push(0);
    let mut strings = [source.as_ptr().cast::<c_char>()];
    create!(context.driver, clCreateProgramWithSource(context.raw, 1, strings.as_mut_ptr(), &length))
}

/// The binaries are bare addresses; Java has checked the lengths of those whose buffers it can find.
fn create_with_binary(
    Context { driver, raw }: Context,
    count: u32,
    devices: Pointers,
    lengths: Pointers,
    binaries: Pointers,
    statuses: Buffer,
    extent: Extent,
) -> Result<Program> {
    let devices = driver.own_all::<CL_INVALID_DEVICE>(count, devices)?;
    let (lengths, binaries) = (lengths.read(count)?, binaries.read(count)?);
    let statuses = statuses.bytes(extent, count as usize * size_of::<cl_int>())?.cast();
    let (devices, lengths, binaries) = (devices.as_ptr(), lengths.as_ptr(), binaries.as_ptr::<*const u8>().cast_mut());
    create!(driver, clCreateProgramWithBinary(raw, count, devices, lengths, binaries, statuses))
}

fn create_with_built_in_kernels(context: Context, count: u32, devices: Pointers, names: Text) -> Result<Program> {
    let (devices, names) = (context.driver.own_all::<CL_INVALID_DEVICE>(count, devices)?, names.c_string()?);
    create!(context.driver, clCreateProgramWithBuiltInKernels(context.raw, count, devices.as_ptr(), names.as_ptr()))
}

/// Always waits; Java calls the listener afterwards.
fn build(program: Program, count: u32, devices: Pointers, options: Text) -> Result<()> {
    let devices = program.driver.own_all::<CL_INVALID_DEVICE>(count, devices)?;
    let options = options.c_string().map_err(|_| CL_INVALID_BUILD_OPTIONS)?;
    // A released kernel that is still held would forbid the build.
    program.driver.sweep();
    run!(program.driver, clBuildProgram(program.raw, count, devices.as_ptr(), options.as_ptr(), None, null_mut()))
}

fn set_argument(kernel: Kernel, index: u32, size: usize, value: Buffer, extent: Extent) -> Result<()> {
    let address = value.bytes(extent, size).map_err(|_| CL_INVALID_ARG_SIZE)?;
    if !kernel.driver.is_builtin() && size == size_of::<usize>() {
        // SAFETY: any bytes are an integer.
        check_handle_argument(kernel, index, unsafe { value.read(extent) }?.unwrap_or(0))?;
    }
    run!(kernel.driver, clSetKernelArg(kernel.raw, index, size, address))
}

/// Only a kernel's signature tells a bad handle from a `long`, and a system driver need not disclose it.
fn check_handle_argument(Kernel { driver, raw }: Kernel, index: u32, word: usize) -> Result<()> {
    let is_held_by_java = |kind| driver.installed().is_some_and(|it| registry::is_in_use(it, word, kind));
    if word == 0 || is_held_by_java(CL_INVALID_MEM_OBJECT) || is_held_by_java(CL_INVALID_SAMPLER) {
        return Ok(());
    }
    let memory = || driver.own_or_null::<CL_INVALID_MEM_OBJECT>(word).map(drop);
    let sampler = || driver.own_or_null::<CL_INVALID_SAMPLER>(word).map(drop);
    let space = || ask!(driver, clGetKernelArgInfo(raw, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER));
    let type_name =
        || Query::text(CL_KERNEL_ARG_TYPE_NAME, |query| answer!(driver, clGetKernelArgInfo(raw, index), query));
    match space().map(|space| space as cl_kernel_arg_address_qualifier) {
        Ok(CL_KERNEL_ARG_ADDRESS_GLOBAL | CL_KERNEL_ARG_ADDRESS_CONSTANT) => memory(),
        Ok(_) if type_name().is_ok_and(|name| name == "sampler_t") => sampler(),
        // A number is hardly ever the address of a released object by chance.
        Err(_) if registry::was_released(word) => sampler().or_else(|_| memory()),
        _ => Ok(()),
    }
}

fn enqueue_range(
    queue: Queue,
    kernel: Kernel,
    dimensions: u32,
    offset: Pointers,
    global: Pointers,
    local: Pointers,
    recording: Local,
    events: Events,
) -> Result<()> {
    let kernel = queue.driver.own(kernel)?;
    require((1..=3).contains(&dimensions), CL_INVALID_WORK_DIMENSION)?;
    let (offset, global, local) = (offset.read(dimensions)?, global.read(dimensions)?, local.read(dimensions)?);
    let (offset, global, local) = (offset.as_ptr(), global.as_ptr(), local.as_ptr());
    upcalls::recording(recording, || {
        enqueue!(queue, events, clEnqueueNDRangeKernel(kernel, dimensions, offset, global, local))
    })
}
