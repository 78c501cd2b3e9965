//! Why a kernel that was built could not be turned into machine code.

#![forbid(unsafe_code)]

use super::stage::Stage;
use super::{builtins, ir, llvm};

/// The front end refuses whatever a program can get wrong, so each of these is the compiler's own fault.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CompileError {
    #[error(transparent)]
    Llvm(#[from] llvm::Error),
    #[error(transparent)]
    Builtins(#[from] builtins::Error),
    #[error("the program lacks the kernel '{name}'")]
    MissingKernel { name: String },
    /// LLVM's verifier refuses what a stage has made.
    #[error("the {stage} code is invalid: {source}")]
    InvalidCode { stage: Stage, source: llvm::Error },
    /// Our own verifier refuses what a pass has made.
    #[error("invalid IR after {pass}: {source}")]
    InvalidIr { pass: &'static str, source: ir::VerifyError },
    #[error(transparent)]
    Import(#[from] ir::ImportError),
    /// Holds the text of an instruction whose pointer can't be split into an object and an offset.
    #[error("unsupported pointer: {0}")]
    UnsupportedPointer(String),
    /// Holds the text of an instruction that a stage has no rule for.
    #[error("unsupported operation: {0}")]
    UnsupportedOperation(String),
}

/// Why code can't be made for a CPU that was asked for by name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CpuError {
    #[error("LLVM knows no x86-64 CPU called {name:?}; try haswell or x86-64-v2")]
    Unknown { name: String },
    #[error("this machine can't run code for {name}: it lacks {feature}")]
    HostLacks { name: String, feature: String },
}
