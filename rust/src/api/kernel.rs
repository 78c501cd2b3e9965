//! Kernel objects and their arguments.

use super::error::{Result, ensure, error};
use super::handle::{ApiObject, Handle};
use super::info::{Info, Listing, UNKNOWN_QUERY};
use super::pointer::{Bytes, Text};
use super::program::kernel_names;
use crate::abi::{ImageAccess, Parameter, ParameterKind};
use crate::runtime::{ArgumentValue, Device, Kernel, Memory, Program, Sampler};
use crate::sys::host;
use opencl_sys::*;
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

fn named(program: &Arc<Program>, name: &[u8]) -> Result<Arc<Kernel>> {
    Kernel::new(program.clone(), name)
        .map_err(|code| error(code, "the program is not built, or its builds lack this kernel"))
}

fn parameter(kernel: &Kernel, index: cl_uint) -> Result<&Parameter> {
    kernel
        .signature()
        .parameters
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
            let forbidding = if access == ImageAccess::ReadOnly { CL_MEM_WRITE_ONLY } else { CL_MEM_READ_ONLY };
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

pub fn info(kernel: Handle<Kernel>, name: cl_kernel_info) -> Result<Info> {
    kernel.inspect(|kernel, references| match name {
        CL_KERNEL_FUNCTION_NAME => Ok(Info::text(&kernel.signature().name)),
        CL_KERNEL_NUM_ARGS => Ok((kernel.signature().parameters.len() as u32).into()),
        CL_KERNEL_ATTRIBUTES => Ok(Info::text(&kernel.signature().attributes)),
        CL_KERNEL_REFERENCE_COUNT => Ok(references.into()),
        CL_KERNEL_CONTEXT => Info::handle(&kernel.program.context),
        CL_KERNEL_PROGRAM => Info::handle(&kernel.program),
        _ => Err(UNKNOWN_QUERY),
    })
}

pub fn work_group_info(kernel: Arc<Kernel>, device: Handle<Device>, name: cl_kernel_work_group_info) -> Result<Info> {
    let devices = &kernel.program.devices;
    let is_clear = if device.is_null() { devices.len() == 1 } else { device.get()?.position_in(devices).is_some() };
    ensure(is_clear, CL_INVALID_DEVICE, "the device is not the kernel's, or must be named")?;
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
