//! Compiling, linking and storing programs.

use super::Kernel;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProgramKind {
    Object,
    Library,
    Executable,
}

/// The front end's result. Immutable.
pub struct Program {}

/// A header that `#include "name"` finds before any file.
pub struct Header<'a> {
    pub name: &'a [u8],
    pub source: &'a [u8],
}

pub struct Built {
    pub program: Program,
    pub log: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BuildError {
    InvalidOptions { log: String },
    Failed { log: String },
}

impl Program {
    /// Source to executable.
    pub fn build(_source: &[u8], _options: &[u8]) -> Result<Built, BuildError> {
        todo!()
    }

    /// Source to object.
    pub fn compile(_source: &[u8], _options: &[u8], _headers: &[Header]) -> Result<Built, BuildError> {
        todo!()
    }

    /// Objects and libraries to an executable or, with `-create-library`, a library.
    pub fn link(_inputs: &[&Program], _options: &[u8]) -> Result<Built, BuildError> {
        todo!()
    }

    /// A program that came from a binary, of any kind, to an executable.
    pub fn rebuild(&self, _options: &[u8]) -> Result<Built, BuildError> {
        todo!()
    }

    /// The error says why `binary` is not one of ours.
    pub fn from_binary(_binary: &[u8]) -> Result<Program, String> {
        todo!()
    }

    pub fn to_binary(&self) -> Vec<u8> {
        todo!()
    }

    pub fn kind(&self) -> ProgramKind {
        todo!()
    }

    /// In source order; empty unless this is an executable.
    pub fn kernels(&self) -> &[Arc<Kernel>] {
        todo!()
    }
}

/// The OpenCL C extensions that the device lists and the front end enables.
pub const EXTENSIONS: &[&str] = &[
    "cl_khr_byte_addressable_store",
    "cl_khr_global_int32_base_atomics",
    "cl_khr_global_int32_extended_atomics",
    "cl_khr_local_int32_base_atomics",
    "cl_khr_local_int32_extended_atomics",
    "cl_khr_int64_base_atomics",
    "cl_khr_int64_extended_atomics",
    "cl_khr_fp64",
    "cl_khr_3d_image_writes",
];
