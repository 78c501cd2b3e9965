//! What LLVM can refuse. A misuse of the wrapper is a bug instead, and panics.

/// Each variant but the last holds LLVM's own words.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    UnreadableBitcode(String),
    #[error("{0}")]
    Link(String),
    /// The verifier's findings.
    #[error("{0}")]
    InvalidModule(String),
    #[error("{0}")]
    Passes(String),
    #[error("{0}")]
    UnknownTarget(String),
    #[error("{0}")]
    CodeGeneration(String),
    /// Object code could not be loaded, linked or freed.
    #[error("{0}")]
    Jit(String),
    /// Holds the instruction's text.
    #[error("unsupported operation: {0}")]
    UnsupportedOperation(String),
}
