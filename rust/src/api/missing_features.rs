//! The calls for pipes and SPIR-V, which say in the log that the device lacks them.

#![forbid(unsafe_code)]

use super::error::{Result, error};
use super::info::Info;
use super::pointer::{Bytes, In};
use crate::runtime::{Context, Memory, Program};
use opencl_sys::*;
use std::sync::Arc;

fn refuse<T>(context: &Arc<Context>, cause: &'static str) -> Result<T> {
    context.report(cause);
    Err(error(CL_INVALID_OPERATION, cause))
}

pub fn create_pipe(
    context: Arc<Context>,
    _: cl_mem_flags,
    _: cl_uint,
    _: cl_uint,
    _: In<isize>,
) -> Result<Arc<Memory>> {
    refuse(&context, "clCreatePipe: pipes are not supported")
}

pub fn pipe_info(_: Arc<Memory>, _: cl_pipe_info) -> Result<Info> {
    Err(error(CL_INVALID_MEM_OBJECT, "no memory object is a pipe"))
}

pub fn create_program_with_il(context: Arc<Context>, _: Bytes, _: usize) -> Result<Arc<Program>> {
    refuse(&context, "clCreateProgramWithIL: SPIR-V is not supported, so build the program from its OpenCL C")
}
