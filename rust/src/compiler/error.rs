//! Why a kernel that was built could not be turned into machine code.

#![forbid(unsafe_code)]

use super::stage::Stage;
use super::{ir, legalize, llvm};

/// The front end refuses whatever a program can get wrong, so each of these is the compiler's own fault.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CompileError {
    #[error(transparent)]
    Llvm(#[from] llvm::Error),
    #[error(transparent)]
    Legalize(#[from] legalize::LegalizeError),
    /// LLVM's verifier refuses what a stage has made.
    #[error("the {stage} code is invalid: {source}")]
    InvalidCode { stage: Stage, source: llvm::Error },
    /// Our own verifier refuses what a pass has made.
    #[error("invalid IR after {pass}: {source}")]
    InvalidIr { pass: &'static str, source: ir::VerifyError },
    #[error(transparent)]
    Import(#[from] ir::ImportError),
}
