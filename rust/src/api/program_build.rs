//! Building, compiling and linking programs.
//!
//! All three finish before they return. Once the compiler has run, with whatever result, the callback is called
//! exactly once, on the calling thread.

use super::context::{ObjectCallback, ensure_callback_for_data};
use super::error::{Result, ensure, error};
use super::handle::Handle;
use super::pointer::{In, Text, UserData};
use super::program::{devices_in, select_devices};
use crate::runtime::{Build, BuildRefusal, BuildStep, Context, Device, Header, Program, ProgramKind};
use opencl_sys::*;
use std::ffi::c_char;
use std::sync::Arc;

/// A step's error codes for bad options and for a failure.
struct Codes(cl_int, cl_int);

pub fn build(
    program: Arc<Program>,
    count: cl_uint,
    devices: In<cl_device_id>,
    options: Text,
    callback: ObjectCallback,
    data: UserData,
) -> Result {
    ensure_callback_for_data(callback.is_some(), data)?;
    // SAFETY: `count` is the list's length.
    let devices = select_devices(unsafe { devices.list(count) }, &program.devices)?;
    let options = options.get().unwrap_or_default();
    let outcome = match (&program.source, &program.binaries) {
        (Some(source), _) => program.build(&devices, options, BuildStep::Build(source)),
        (_, Some(binaries)) => {
            for_each_device(devices, |device| program.build(&[device], options, BuildStep::Rebuild(&binaries[device])))
        }
        (None, None) => return Err(error(CL_INVALID_OPERATION, "a linked program can't be built again")),
    };
    conclude(&program, outcome, Codes(CL_INVALID_BUILD_OPTIONS, CL_BUILD_PROGRAM_FAILURE), callback, data)
}

pub fn compile(
    program: Arc<Program>,
    count: cl_uint,
    devices: In<cl_device_id>,
    options: Text,
    header_count: cl_uint,
    headers: In<cl_program>,
    names: In<*const c_char>,
    callback: ObjectCallback,
    data: UserData,
) -> Result {
    ensure_callback_for_data(callback.is_some(), data)?;
    // SAFETY: `count` is the list's length.
    let devices = select_devices(unsafe { devices.list(count) }, &program.devices)?;
    let options = options.get().unwrap_or_default();
    // SAFETY: `header_count` is the length of both.
    let (headers, names) = unsafe { (headers.list(header_count), names.list(header_count)) };
    ensure(names.is_consistent(), CL_INVALID_VALUE, "the headers' names and their number disagree")?;
    let header_programs = headers.objects::<Program>()?;
    let headers = header_programs.iter().enumerate().map(|(index, header)| {
        Ok(Header {
            // SAFETY: each name is a C string.
            name: unsafe { names.follow(index).text() }.ok_or(error(CL_INVALID_VALUE, "a header's name is null"))?,
            source: source_of(header)?,
        })
    });
    let (headers, source) = (headers.collect::<Result<Vec<_>>>()?, source_of(&program)?);
    let outcome = program.build(&devices, options, BuildStep::Compile(source, &headers));
    conclude(&program, outcome, Codes(CL_INVALID_COMPILER_OPTIONS, CL_COMPILE_PROGRAM_FAILURE), callback, data)
}

pub fn link(
    context: Arc<Context>,
    count: cl_uint,
    devices: In<cl_device_id>,
    options: Text,
    input_count: cl_uint,
    inputs: In<cl_program>,
    callback: ObjectCallback,
    data: UserData,
) -> Result<(Arc<Program>, Result)> {
    ensure_callback_for_data(callback.is_some(), data)?;
    // SAFETY: `count` is the list's length.
    let devices = devices_in(&context, unsafe { devices.list(count) })?;
    let options = options.get().unwrap_or_default();
    ensure(input_count > 0, CL_INVALID_VALUE, "there is nothing to link")?;
    // SAFETY: `input_count` is the list's length.
    let inputs = unsafe { inputs.list(input_count) }.objects::<Program>()?;
    let objects = devices.iter().map(|device| objects_for(device, &inputs)).collect::<Result<Vec<_>>>()?;
    ensure(
        objects.iter().any(|objects| !objects.is_empty()),
        CL_INVALID_OPERATION,
        "no input is an object or library",
    )?;

    let program = Program::new(context, devices, None, None);
    let outcome = for_each_device((0..objects.len()).filter(|&device| !objects[device].is_empty()), |device| {
        program.build(&[device], options, BuildStep::Link(&objects[device]))
    });
    let outcome =
        conclude(&program, outcome, Codes(CL_INVALID_LINKER_OPTIONS, CL_LINK_PROGRAM_FAILURE), callback, data);
    match outcome {
        Err(refusal) if refusal.code != CL_LINK_PROGRAM_FAILURE => Err(refusal),
        outcome => Ok((program, outcome)),
    }
}

fn source_of(program: &Program) -> Result<&[u8]> {
    program.source.as_deref().ok_or(error(CL_INVALID_OPERATION, "the program has no source"))
}

/// What each input has to link for `device`. Either all have something or none has.
fn objects_for(device: &Arc<Device>, inputs: &[Arc<Program>]) -> Result<Vec<Build>> {
    let builds =
        inputs.iter().filter_map(|input| Some(input.builds().swap_remove(device.position_in(&input.devices)?)));
    let is_linkable =
        |build: &Build| build.binary.as_ref().is_some_and(|binary| binary.kind() != ProgramKind::Executable);
    let objects: Vec<_> = builds.filter(is_linkable).collect();
    ensure(
        objects.is_empty() || objects.len() == inputs.len(),
        CL_INVALID_OPERATION,
        "an input is not an object or library",
    )?;
    Ok(objects)
}

type BuildResult = std::result::Result<(), BuildRefusal>;

/// Goes on after a failure, so that each device has its log.
fn for_each_device(devices: impl IntoIterator<Item = usize>, build: impl Fn(usize) -> BuildResult) -> BuildResult {
    devices.into_iter().map(build).reduce(BuildResult::and).unwrap_or(Ok(()))
}

fn conclude(
    program: &Arc<Program>,
    outcome: BuildResult,
    codes: Codes,
    callback: ObjectCallback,
    data: UserData,
) -> Result {
    let result = match outcome {
        Ok(()) => Ok(()),
        Err(BuildRefusal::InUse) => {
            return Err(error(CL_INVALID_OPERATION, "the program has kernels, or is being built"));
        }
        Err(BuildRefusal::InvalidOptions) => Err(error(codes.0, "an option is invalid; see the build log")),
        Err(BuildRefusal::Failed) => Err(error(codes.1, "see the build log")),
    };
    if let Some(callback) = callback {
        let handle = Handle::lend(program)?;
        // SAFETY: the application's callback, with the arguments that OpenCL gives it.
        unsafe { callback(handle.raw(), data.get()) };
    }
    result
}
