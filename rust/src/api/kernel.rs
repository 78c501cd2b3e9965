//! Kernel objects and their arguments.

use super::error::{Error, Result, ensure, error};
use super::handle::{ApiObject, Handle};
use super::info::{Info, Listing, UNKNOWN_QUERY};
use super::pointer::{Bytes, HostMemory, Out, OutArray, Text};
use super::program::kernel_names;
use crate::abi::{ImageAccess, Parameter, ParameterKind, SUB_GROUP_ITEMS};
use crate::runtime::{ArgumentValue, Device, Kernel, Memory, Program, Sampler};
use crate::sys::host;
use opencl_sys::*;
use std::ffi::c_void;
use std::sync::Arc;

pub fn create(program: Arc<Program>, name: Text) -> Result<Arc<Kernel>> {
    named(&program, name.get().ok_or(error(CL_INVALID_VALUE, "the name is null"))?)
}

pub fn create_all(program: Arc<Program>, kernels: Listing<cl_kernel>) -> Result {
    let created = kernel_names(&program)?.into_iter().map(|name| named(&program, name.as_bytes()));
    let created =
        created.filter(|kernel| !kernel.as_ref().is_err_and(|error| error.code == CL_INVALID_KERNEL_DEFINITION));
    kernels.hand_over(created.collect::<Result<_>>()?)
}

pub fn copy(kernel: Arc<Kernel>) -> Result<Arc<Kernel>> {
    Ok(kernel.copy())
}

fn named(program: &Arc<Program>, name: &[u8]) -> Result<Arc<Kernel>> {
    Kernel::new(program.clone(), name)
        .map_err(|code| error(code, "the program is not built, or its builds lack this kernel"))
}

fn parameter(kernel: &Kernel, index: cl_uint) -> Result<&Parameter> {
    kernel
        .signature()
        .declared_parameters()
        .get(index as usize)
        .ok_or(error(CL_INVALID_ARG_INDEX, "the kernel has fewer parameters"))
}

pub fn set_argument(kernel: Arc<Kernel>, index: cl_uint, size: usize, value: Bytes) -> Result {
    let of_size = |expected: usize| ensure(size == expected, CL_INVALID_ARG_SIZE, "the size is not the parameter's");
    // SAFETY: the value has `size` bytes, which are those of a handle.
    let handle = || of_size(size_of::<cl_mem>()).map(|()| unsafe { value.read::<cl_mem>() });
    let memory = |raw| {
        let memory = Handle::<Memory>::new(raw).get()?;
        if Arc::ptr_eq(&memory.context, &kernel.program.context) { Ok(memory) } else { Err(Memory::INVALID) }
    };
    let argument = match parameter(&kernel, index)?.kind {
        ParameterKind::Value { size: expected } => {
            // SAFETY: the value has `size` bytes.
            let bytes = unsafe { value.get(size.min(expected)) };
            let bytes = bytes.ok_or(error(CL_INVALID_ARG_VALUE, "the value is null"))?;
            of_size(expected)?;
            ArgumentValue::Bytes(bytes.into())
        }
        ParameterKind::Local => {
            ensure(value.is_null(), CL_INVALID_ARG_VALUE, "a local argument takes no value")?;
            ensure(size > 0, CL_INVALID_ARG_SIZE, "a local argument needs a size")?;
            ArgumentValue::Local { size }
        }
        ParameterKind::Global | ParameterKind::Constant => match handle()?.filter(|raw| !raw.is_null()) {
            None => ArgumentValue::NullBuffer,
            Some(raw) => {
                let buffer = memory(raw)?;
                ensure(buffer.image.is_none(), CL_INVALID_MEM_OBJECT, "the parameter takes a buffer, not an image")?;
                ArgumentValue::Memory(Arc::downgrade(&buffer))
            }
        },
        ParameterKind::Image { shape, access } => {
            let image = memory(handle()?.unwrap_or_default())?;
            let fits = image.image.is_some_and(|image| image.shape == shape);
            ensure(fits, CL_INVALID_MEM_OBJECT, "the parameter takes another kind of image")?;
            let forbidding = match access {
                ImageAccess::ReadOnly => CL_MEM_WRITE_ONLY,
                ImageAccess::WriteOnly => CL_MEM_READ_ONLY,
                ImageAccess::ReadWrite => CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY,
            };
            ensure(
                image.flags & forbidding == 0,
                CL_INVALID_ARG_VALUE,
                "the image's flags forbid the parameter's access",
            )?;
            ArgumentValue::Memory(Arc::downgrade(&image))
        }
        ParameterKind::Sampler => {
            ArgumentValue::Sampler(Handle::<Sampler>::new(handle()?.unwrap_or_default()).get()?.bits())
        }
    };
    kernel.set_argument(index as usize, argument);
    Ok(())
}

pub fn set_shared_pointer(kernel: Arc<Kernel>, index: cl_uint, pointer: HostMemory) -> Result {
    let takes_pointer = matches!(parameter(&kernel, index)?.kind, ParameterKind::Global | ParameterKind::Constant);
    ensure(takes_pointer, CL_INVALID_ARG_VALUE, "the parameter is no pointer to global or constant memory")?;
    let is_shared = pointer.is_null() || kernel.program.context.shared_memory.find(pointer.address()).is_some();
    ensure(is_shared, CL_INVALID_ARG_VALUE, "the pointer lies in none of the context's SVM allocations")?;
    let value =
        if pointer.is_null() { ArgumentValue::NullBuffer } else { ArgumentValue::SharedPointer(pointer.address()) };
    kernel.set_argument(index as usize, value);
    Ok(())
}

/// A kernel may reach all of its context's SVM allocations, so their list changes nothing.
pub fn set_execution_info(_: Arc<Kernel>, name: cl_kernel_exec_info, size: usize, value: Bytes) -> Result {
    match name {
        CL_KERNEL_EXEC_INFO_SVM_PTRS => {
            let is_list = size.is_multiple_of(size_of::<usize>()) && (size == 0 || !value.is_null());
            ensure(is_list, CL_INVALID_VALUE, "the value is no list of pointers")
        }
        CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM => {
            // SAFETY: the value has `size` bytes.
            let asked = (size == size_of::<cl_bool>()).then(|| unsafe { value.read::<cl_bool>() }).flatten();
            let asked = asked.ok_or(error(CL_INVALID_VALUE, "the value is no cl_bool"))?;
            ensure(asked == CL_FALSE, CL_INVALID_OPERATION, "a kernel can reach only what clSVMAlloc has allocated")
        }
        _ => Err(error(CL_INVALID_VALUE, "a kernel has no such setting")),
    }
}

pub fn info(kernel: Handle<Kernel>, name: cl_kernel_info) -> Result<Info> {
    kernel.inspect(|kernel, references| match name {
        CL_KERNEL_FUNCTION_NAME => Ok(Info::text(&kernel.signature().name)),
        CL_KERNEL_NUM_ARGS => Ok((kernel.signature().declared_parameters().len() as u32).into()),
        CL_KERNEL_ATTRIBUTES => Ok(Info::text(&kernel.signature().attributes)),
        CL_KERNEL_REFERENCE_COUNT => Ok(references.into()),
        CL_KERNEL_CONTEXT => Info::handle(&kernel.program.context),
        CL_KERNEL_PROGRAM => Info::handle(&kernel.program),
        _ => Err(UNKNOWN_QUERY),
    })
}

fn check_device(kernel: &Kernel, device: Handle<Device>) -> Result {
    let devices = &kernel.program.devices;
    let is_clear = if device.is_null() { devices.len() == 1 } else { device.get()?.position_in(devices).is_some() };
    ensure(is_clear, CL_INVALID_DEVICE, "the device is not the kernel's, or must be named")
}

pub fn work_group_info(kernel: Arc<Kernel>, device: Handle<Device>, name: cl_kernel_work_group_info) -> Result<Info> {
    check_device(&kernel, device)?;
    let signature = kernel.signature();
    Ok(match name {
        CL_KERNEL_WORK_GROUP_SIZE => Device::MAX_GROUP_SIZE.into(),
        CL_KERNEL_COMPILE_WORK_GROUP_SIZE => Info::words(signature.required_group_size.unwrap_or_default()),
        CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE => (host::vector_bytes() as usize / size_of::<f32>()).into(),
        CL_KERNEL_LOCAL_MEM_SIZE => kernel.local_bytes().into(),
        CL_KERNEL_PRIVATE_MEM_SIZE => signature.private_bytes.into(),
        _ => return Err(UNKNOWN_QUERY),
    })
}

/// `room` is the size of the caller's array for the answer.
pub fn sub_group_info(
    kernel: Arc<Kernel>,
    device: Handle<Device>,
    name: cl_kernel_sub_group_info,
    input_size: usize,
    input: Bytes,
    room: usize,
    value: OutArray<c_void>,
    size: Out<usize>,
) -> Result {
    const WORD: usize = size_of::<usize>();
    check_device(&kernel, device)?;
    let sub_group = SUB_GROUP_ITEMS as usize;
    // The product of up to `max_words`.
    let given = |max_words: usize| {
        let fits = input_size.is_multiple_of(WORD) && (1..=max_words).contains(&(input_size / WORD));
        // SAFETY: the input has `input_size` bytes.
        let bytes = fits.then(|| unsafe { input.get(input_size) }).flatten();
        let words = bytes.ok_or(error(CL_INVALID_VALUE, "the input is null or has the wrong size"))?.as_chunks().0;
        Ok::<_, Error>(words.iter().map(|&word| usize::from_ne_bytes(word)).fold(1, usize::saturating_mul))
    };
    let answer: Info = match name {
        CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE => given(3).map(|_| sub_group)?.into(),
        CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE => given(3)?.div_ceil(sub_group).into(),
        CL_KERNEL_MAX_NUM_SUB_GROUPS => (Device::MAX_GROUP_SIZE / sub_group).into(),
        CL_KERNEL_COMPILE_NUM_SUB_GROUPS => 0usize.into(),
        CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT => {
            let count = given(1)?;
            let local = kernel.signature().required_group_size.unwrap_or([count.saturating_mul(sub_group), 1, 1]);
            let items: usize = local.iter().product();
            let is_possible = (1..=Device::MAX_GROUP_SIZE).contains(&items) && items.div_ceil(sub_group) == count;
            Info::words((if is_possible { local } else { [0; 3] }).into_iter().take((room / WORD).max(1)))
        }
        _ => return Err(UNKNOWN_QUERY),
    };
    // SAFETY: `room` is the array's length.
    answer.write(unsafe { value.of_bytes().with_room(room) }, size)
}

pub fn argument_info(kernel: Arc<Kernel>, index: cl_uint, name: cl_kernel_arg_info) -> Result<Info> {
    let parameter = parameter(&kernel, index)?;
    let is_available = kernel.program.builds().iter().any(|build| build.has_argument_info);
    ensure(is_available, CL_KERNEL_ARG_INFO_NOT_AVAILABLE, "the program was built without -cl-kernel-arg-info")?;
    Ok(match name {
        CL_KERNEL_ARG_NAME => Info::text(&parameter.name),
        CL_KERNEL_ARG_TYPE_NAME => Info::text(&parameter.type_name),
        CL_KERNEL_ARG_ADDRESS_QUALIFIER => Info::from(match parameter.kind {
            ParameterKind::Global | ParameterKind::Image { .. } => CL_KERNEL_ARG_ADDRESS_GLOBAL,
            ParameterKind::Constant => CL_KERNEL_ARG_ADDRESS_CONSTANT,
            ParameterKind::Local => CL_KERNEL_ARG_ADDRESS_LOCAL,
            ParameterKind::Value { .. } | ParameterKind::Sampler => CL_KERNEL_ARG_ADDRESS_PRIVATE,
        }),
        CL_KERNEL_ARG_ACCESS_QUALIFIER => Info::from(match parameter.kind {
            ParameterKind::Image { access: ImageAccess::ReadOnly, .. } => CL_KERNEL_ARG_ACCESS_READ_ONLY,
            ParameterKind::Image { access: ImageAccess::WriteOnly, .. } => CL_KERNEL_ARG_ACCESS_WRITE_ONLY,
            ParameterKind::Image { access: ImageAccess::ReadWrite, .. } => CL_KERNEL_ARG_ACCESS_READ_WRITE,
            _ => CL_KERNEL_ARG_ACCESS_NONE,
        }),
        CL_KERNEL_ARG_TYPE_QUALIFIER => {
            // The answer is a cl_bitfield, though opencl-sys gives these constants 32 bits.
            let bit = |is_set: bool, bit: u32| if is_set { cl_bitfield::from(bit) } else { 0 };
            Info::from(
                bit(parameter.is_const, CL_KERNEL_ARG_TYPE_CONST)
                    | bit(parameter.is_restrict, CL_KERNEL_ARG_TYPE_RESTRICT)
                    | bit(parameter.is_volatile, CL_KERNEL_ARG_TYPE_VOLATILE),
            )
        }
        _ => return Err(UNKNOWN_QUERY),
    })
}
