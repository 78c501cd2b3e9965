//! Why a launch can't start.

#![forbid(unsafe_code)]

use crate::compiler::{CompileError, CpuError, ThreadError};
use crate::exec::ResourceError;
use std::sync::Arc;

#[derive(Debug, thiserror::Error)]
pub enum LaunchError {
    #[error("out of resources: {0}")]
    OutOfResources(#[from] ResourceError),
    #[error("internal compiler error: {0}")]
    Internal(#[from] Arc<CodeError>),
}

/// Why a kernel has no machine code.
#[derive(Debug, thiserror::Error)]
pub enum CodeError {
    #[error(transparent)]
    Cpu(#[from] CpuError),
    #[error(transparent)]
    Compile(#[from] CompileError),
    #[error(transparent)]
    Thread(#[from] ThreadError),
}

impl CodeError {
    /// Whether the cause may be a lack of threads or memory.
    pub(super) fn may_pass(&self) -> bool {
        matches!(self, CodeError::Thread(ThreadError::NotStarted(_)) | CodeError::Compile(CompileError::Llvm(_)))
    }
}
