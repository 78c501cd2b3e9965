//! Enqueueing kernels.

use super::error::{Result, ensure, error};
use super::pointer::In;
use super::submission::{Submission, ensure_same_context};
use crate::abi::{KernelSignature, NdRange};
use crate::runtime::{Device, Kernel, Queue, UnboundArgument, Work};
use opencl_sys::*;
use std::sync::Arc;

pub fn nd_range(
    queue: Arc<Queue>,
    kernel: Arc<Kernel>,
    dimensions: cl_uint,
    offset: In<usize>,
    global: In<usize>,
    local: In<usize>,
    submission: Submission,
) -> Result {
    ensure((1..=3).contains(&dimensions), CL_INVALID_WORK_DIMENSION, "there are 1 to 3 dimensions")?;
    let read = |sizes: In<usize>, unused: usize| {
        // SAFETY: each of the three arrays has an element for each dimension.
        let sizes = unsafe { sizes.list(dimensions) };
        let size = |axis: usize| if axis < sizes.count() { sizes.get(axis) } else { Some(unused) };
        Some([size(0)?, size(1)?, size(2)?])
    };
    let range = NdRange {
        dimensions,
        offset: read(offset, 0).unwrap_or_default(),
        global: read(global, 1).unwrap_or_default(),
        local: read(local, 1).or(kernel.signature().required_group_size),
    };
    launch(&queue, &kernel, range, CL_COMMAND_NDRANGE_KERNEL, submission)
}

pub fn task(queue: Arc<Queue>, kernel: Arc<Kernel>, submission: Submission) -> Result {
    let range = NdRange { dimensions: 1, offset: [0; 3], global: [1; 3], local: Some([1; 3]) };
    launch(&queue, &kernel, range, CL_COMMAND_TASK, submission)
}

fn launch(
    queue: &Arc<Queue>,
    kernel: &Kernel,
    range: NdRange,
    command_type: cl_command_type,
    submission: Submission,
) -> Result {
    ensure_same_context(&queue.context, &kernel.program.context)?;
    ensure(
        kernel.is_built_for(&queue.device),
        CL_INVALID_PROGRAM_EXECUTABLE,
        "the kernel is not built for this device",
    )?;
    let dispatch = kernel.dispatch(&queue.device, range).map_err(|unbound| match unbound {
        UnboundArgument::NotSet => error(CL_INVALID_KERNEL_ARGS, "an argument is not set"),
        UnboundArgument::Released => error(CL_INVALID_MEM_OBJECT, "an argument was released or freed after it was set"),
    })?;
    if range.global.contains(&0) {
        return submission.submit(queue, command_type, Work::Hold(Vec::new()));
    }
    check_range(&range, kernel.signature())?;
    let fits = dispatch.local_bytes() <= Device::LOCAL_MEMORY_BYTES;
    ensure(fits, CL_OUT_OF_RESOURCES, "the kernel needs more than CL_DEVICE_LOCAL_MEM_SIZE")?;
    submission.submit(queue, command_type, Work::Kernel(dispatch))
}

fn check_range(&NdRange { offset, global, local, .. }: &NdRange, signature: &KernelSignature) -> Result {
    let items = global.into_iter().try_fold(1, usize::checked_mul).unwrap_or(0);
    ensure(items > 0, CL_INVALID_GLOBAL_WORK_SIZE, "the global size is too large")?;
    let ends_fit = (0..3).all(|axis| offset[axis].checked_add(global[axis]).is_some());
    ensure(ends_fit, CL_INVALID_GLOBAL_OFFSET, "the offset plus the global size overflows")?;
    let Some(local) = local else { return Ok(()) };
    let is_required = signature.required_group_size.is_none_or(|required| required == local);
    ensure(is_required, CL_INVALID_WORK_GROUP_SIZE, "the local size is not the kernel's reqd_work_group_size")?;
    let sides_fit = local.iter().all(|&side| side <= Device::MAX_GROUP_SIZE);
    ensure(sides_fit, CL_INVALID_WORK_ITEM_SIZE, "a local size is above CL_DEVICE_MAX_WORK_ITEM_SIZES")?;
    let group_fits = local.iter().product::<usize>() <= Device::MAX_GROUP_SIZE;
    ensure(group_fits, CL_INVALID_WORK_GROUP_SIZE, "the work-group is above CL_DEVICE_MAX_WORK_GROUP_SIZE")?;
    let divides = (0..3)
        .all(|axis| local[axis] > 0 && (signature.allows_partial_groups || global[axis].is_multiple_of(local[axis])));
    ensure(divides, CL_INVALID_WORK_GROUP_SIZE, "the local size doesn't divide the global size")
}
