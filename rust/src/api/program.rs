//! Creating and describing programs.

use super::error::{Error, Result, ensure, error};
use super::handle::Handle;
use super::info::{Info, UNKNOWN_QUERY};
use super::pointer::{In, List, OutArray, Text};
use crate::runtime::{Binary, Build, Context, Device, Program, ProgramKind};
use opencl_sys::*;
use std::ffi::c_char;
use std::sync::Arc;

const FOREIGN_DEVICE: Error =
    Error { code: CL_INVALID_DEVICE, cause: "the device is not the program's or the context's" };

/// Where each listed device is among `all`. An empty list means all.
pub fn select_devices(list: List<cl_device_id>, all: &[Arc<Device>]) -> Result<Vec<usize>> {
    let listed = list.objects::<Device>()?;
    if listed.is_empty() {
        return Ok((0..all.len()).collect());
    }
    listed.iter().map(|device| device.position_in(all).ok_or(FOREIGN_DEVICE)).collect()
}

/// The devices of a new program.
pub fn devices_in(context: &Context, list: List<cl_device_id>) -> Result<Vec<Arc<Device>>> {
    Ok(select_devices(list, &context.devices)?.into_iter().map(|index| context.devices[index].clone()).collect())
}

pub fn create_with_source(
    context: Arc<Context>,
    count: cl_uint,
    strings: In<*const c_char>,
    lengths: In<usize>,
) -> Result<Arc<Program>> {
    ensure(count > 0, CL_INVALID_VALUE, "there is no source")?;
    // SAFETY: `count` is the length of both.
    let (strings, lengths) = unsafe { (strings.list(count), lengths.list(count)) };
    let mut source = Vec::new();
    for index in 0..count as usize {
        let string = strings.follow(index);
        let length = lengths.get(index).filter(|&length| length > 0);
        // SAFETY: a string has its length, or else a terminator.
        let text = unsafe { length.map_or_else(|| string.text(), |length| string.get(length)) };
        let text = text.ok_or(error(CL_INVALID_VALUE, "a source string is null"))?;
        // Applications often count a string's terminator in its length.
        let text = &text[..text.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
        source.try_reserve(text.len()).map_err(|_| error(CL_OUT_OF_HOST_MEMORY, "no memory for the source"))?;
        source.extend_from_slice(text);
    }
    let devices = context.devices.clone();
    Ok(Program::new(context, devices, Some(source), None))
}

pub fn create_with_binary(
    context: Arc<Context>,
    count: cl_uint,
    devices: In<cl_device_id>,
    lengths: In<usize>,
    binaries: In<*const u8>,
    statuses: OutArray<cl_int>,
) -> Result<Arc<Program>> {
    // SAFETY: `count` is the length of all four.
    let (devices, lengths, binaries, statuses) =
        unsafe { (devices.list(count), lengths.list(count), binaries.list(count), statuses.with_room(count as usize)) };
    ensure(count > 0 && !lengths.is_null() && !binaries.is_null(), CL_INVALID_VALUE, "there are no binaries")?;
    let devices = devices_in(&context, devices)?;
    let load = |(index, length): (usize, usize)| {
        // SAFETY: each binary has its length.
        let binary = unsafe { binaries.follow(index).get(length) };
        let binary = binary.filter(|_| length > 0).ok_or(error(CL_INVALID_VALUE, "a binary is empty"))?;
        Binary::from_binary(binary).map(Arc::new).map_err(|cause| {
            log::info!("refusing a program binary: {cause}");
            error(CL_INVALID_BINARY, "the binary is damaged, or from another driver or version")
        })
    };
    let loaded: Vec<Result<_>> = lengths.items().enumerate().map(load).collect();
    let codes: Vec<_> =
        loaded.iter().map(|binary| binary.as_ref().map_or_else(|error| error.code, |_| CL_SUCCESS)).collect();
    statuses.set_all(&codes);
    Ok(Program::new(context, devices, None, Some(loaded.into_iter().collect::<Result<_>>()?)))
}

pub fn create_with_built_in_kernels(
    context: Arc<Context>,
    count: cl_uint,
    devices: In<cl_device_id>,
    _names: Text,
) -> Result<Arc<Program>> {
    // SAFETY: `count` is the list's length.
    devices_in(&context, unsafe { devices.list(count) })?;
    Err(error(CL_INVALID_VALUE, "the device has no built-in kernels"))
}

/// The names of the kernels of a built program.
pub fn kernel_names(program: &Program) -> Result<Vec<String>> {
    let built = program.builds().into_iter().find(Build::is_executable);
    let built = built.ok_or(error(CL_INVALID_PROGRAM_EXECUTABLE, "the program is not built"))?;
    Ok(built.kernel_names().map(String::from).collect())
}

pub fn info(program: Handle<Program>, name: cl_program_info) -> Result<Info> {
    let (program, references) = program.inspect(|program, references| Ok((program.clone(), references)))?;
    let binaries =
        || program.builds().into_iter().map(|build| build.binary.map(|binary| binary.to_binary()).unwrap_or_default());
    Ok(match name {
        CL_PROGRAM_REFERENCE_COUNT => references.into(),
        CL_PROGRAM_CONTEXT => Info::handle(&program.context)?,
        CL_PROGRAM_NUM_DEVICES => (program.devices.len() as u32).into(),
        CL_PROGRAM_DEVICES => Info::handles(&program.devices)?,
        CL_PROGRAM_SOURCE => Info::text(program.source.as_deref().unwrap_or_default()),
        CL_PROGRAM_IL => Info::Bytes(Vec::new()),
        CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT | CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT => false.into(),
        CL_PROGRAM_BINARY_SIZES => Info::words(binaries().map(|binary| binary.len())),
        // SAFETY: the caller sizes each array by CL_PROGRAM_BINARY_SIZES.
        CL_PROGRAM_BINARIES => unsafe { Info::indirect(binaries().collect()) },
        CL_PROGRAM_NUM_KERNELS => kernel_names(&program)?.len().into(),
        CL_PROGRAM_KERNEL_NAMES => Info::text(kernel_names(&program)?.join(";")),
        _ => return Err(UNKNOWN_QUERY),
    })
}

pub fn build_info(program: Arc<Program>, device: Arc<Device>, name: cl_program_build_info) -> Result<Info> {
    let build = program.builds().swap_remove(device.position_in(&program.devices).ok_or(FOREIGN_DEVICE)?);
    Ok(match name {
        CL_PROGRAM_BUILD_STATUS => build.status.into(),
        CL_PROGRAM_BUILD_OPTIONS => Info::text(build.options),
        CL_PROGRAM_BUILD_LOG => Info::text(&*build.log),
        CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE => build.variable_bytes().into(),
        CL_PROGRAM_BINARY_TYPE => Info::from(match build.binary.map(|binary| binary.kind()) {
            None => CL_PROGRAM_BINARY_TYPE_NONE,
            Some(ProgramKind::Object) => CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT,
            Some(ProgramKind::Library) => CL_PROGRAM_BINARY_TYPE_LIBRARY,
            Some(ProgramKind::Executable) => CL_PROGRAM_BINARY_TYPE_EXECUTABLE,
        }),
        _ => return Err(UNKNOWN_QUERY),
    })
}
