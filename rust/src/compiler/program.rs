//! Compiling, linking and storing programs.

#![forbid(unsafe_code)]

use super::binary::{self, BinaryError, ProgramKind};
use super::front::{CompileOptions, Executable, FrontError, LinkOptions, OptionError, Unit, link_executable};
use super::kernel::Kernel;
use super::source::Header;
use super::thread::on_compiler_thread;
use crate::abi::ProgramVariable;
use std::sync::Arc;

/// The front end's result. Immutable.
pub struct Program {
    kind: ProgramKind,
    units: Vec<Arc<Unit>>,
    /// Empty for any other kind.
    executable: Executable,
}

pub struct Built {
    pub program: Program,
    pub log: String,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BuildError {
    #[error("{log}")]
    InvalidOptions { log: String },
    #[error("{log}")]
    Failed { log: String },
}

impl Program {
    /// Source to executable.
    pub fn build(source: &[u8], options: &[u8]) -> Result<Built, BuildError> {
        let parsed = CompileOptions::parse(options).map_err(invalid_options)?;
        building(|| {
            let (unit, log) = Unit::compile(source, options, &parsed, &[])?;
            Program::executable(vec![Arc::new(unit)], log)
        })
    }

    /// Source to object.
    pub fn compile(source: &[u8], options: &[u8], headers: &[Header]) -> Result<Built, BuildError> {
        let parsed = CompileOptions::parse(options).map_err(invalid_options)?;
        building(|| {
            let (unit, log) = Unit::compile(source, options, &parsed, headers)?;
            Ok(Built { program: Program::unlinked(ProgramKind::Object, vec![Arc::new(unit)]), log })
        })
    }

    /// Objects and libraries to an executable or, with `-create-library`, a library.
    pub fn link(inputs: &[&Program], options: &[u8]) -> Result<Built, BuildError> {
        let options = LinkOptions::parse(options).map_err(invalid_options)?;
        let units = inputs.iter().flat_map(|input| input.units.iter().cloned()).collect();
        if options.create_library {
            return Ok(Built { program: Program::unlinked(ProgramKind::Library, units), log: String::new() });
        }
        building(|| Program::executable(units, String::new()))
    }

    /// A program that came from a binary, of any kind, to an executable. Its units keep their own options.
    pub fn rebuild(&self, options: &[u8]) -> Result<Built, BuildError> {
        CompileOptions::parse(options).map_err(invalid_options)?;
        building(|| Program::executable(self.units.clone(), String::new()))
    }

    /// The program has no kernels until it is rebuilt.
    pub fn from_binary(binary: &[u8]) -> Result<Program, BinaryError> {
        let (kind, units) = binary::decode(binary)?;
        Ok(Program::unlinked(kind, units.into_iter().map(Unit::from_sources).map(Arc::new).collect()))
    }

    pub fn to_binary(&self) -> Vec<u8> {
        binary::encode(self.kind, &self.units.iter().map(|unit| unit.sources()).collect::<Vec<_>>())
    }

    pub fn kind(&self) -> ProgramKind {
        self.kind
    }

    /// In source order; empty unless this is an executable.
    pub fn kernels(&self) -> &[Arc<Kernel>] {
        &self.executable.kernels
    }

    pub fn variables(&self) -> &[ProgramVariable] {
        &self.executable.variables
    }

    fn unlinked(kind: ProgramKind, units: Vec<Arc<Unit>>) -> Program {
        Program { kind, units, executable: Executable::default() }
    }

    fn executable(units: Vec<Arc<Unit>>, log: String) -> Result<Built, FrontError> {
        match link_executable(&units) {
            Ok(executable) => Ok(Built { program: Program { kind: ProgramKind::Executable, units, executable }, log }),
            Err(error) => Err(error.after(log)),
        }
    }
}

fn invalid_options(error: OptionError) -> BuildError {
    BuildError::InvalidOptions { log: FrontError::from(error).to_string() }
}

/// Runs `work` on a compiler thread.
fn building(work: impl FnOnce() -> Result<Built, FrontError> + Send) -> Result<Built, BuildError> {
    match on_compiler_thread(work) {
        Ok(result) => result.map_err(|error| BuildError::Failed { log: error.to_string() }),
        Err(error) => Err(BuildError::Failed { log: error.to_string() }),
    }
}
