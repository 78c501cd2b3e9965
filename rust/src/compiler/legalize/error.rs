//! Why a kernel could not be legalized. The front end refuses whatever a program can get wrong, so each of these is the
//! compiler's own fault.

use crate::compiler::{builtins, llvm};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LegalizeError {
    #[error(transparent)]
    Llvm(#[from] llvm::Error),
    #[error(transparent)]
    Builtins(#[from] builtins::Error),
    #[error("the program lacks the kernel '{name}'")]
    MissingKernel { name: String },
    /// Holds the text of an instruction whose pointer can't be split into an object and an offset.
    #[error("unsupported pointer: {0}")]
    UnsupportedPointer(String),
    /// Holds the text of a call that can't be split into scalars.
    #[error("unsupported operation: {0}")]
    UnsupportedOperation(String),
}
