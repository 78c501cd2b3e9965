//! Builds a source without a context, for the command line's checks and explanations.

#![forbid(unsafe_code)]

use super::program::BuildRefusal;
use super::settings;
use crate::jit::{self, BuildError, Built, CodeError};

/// Only of those that are certainly unset. The user's own options come later, and win.
const WARN_OF_UNSET_VARIABLES: &[u8] = b"-Wuninitialized -Wno-sometimes-uninitialized ";

pub struct OfflineProgram(jit::Program);

impl OfflineProgram {
    /// Also returns the build log.
    pub fn build(source: &[u8], options: &[u8]) -> (Result<OfflineProgram, BuildRefusal>, String) {
        match jit::Program::build(source, &[WARN_OF_UNSET_VARIABLES, options].concat()) {
            Ok(Built { program, log }) => (Ok(OfflineProgram(program)), log),
            Err(BuildError::InvalidOptions { log }) => (Err(BuildRefusal::InvalidOptions), log),
            Err(BuildError::Failed { log }) => (Err(BuildRefusal::Failed), log),
        }
    }

    /// Says how each kernel will run; with `asm`, in what code.
    pub fn explain(&self, asm: bool) -> impl Iterator<Item = Result<String, CodeError>> {
        let cpu = settings::fixed().cpu.as_deref();
        self.0.kernels().iter().map(move |kernel| jit::Kernel::new(kernel).explain(cpu, asm))
    }
}
