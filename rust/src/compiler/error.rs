//! Why a kernel that has built could not be compiled to machine code.

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct CompileError(String);

impl From<String> for CompileError {
    fn from(message: String) -> CompileError {
        CompileError(message)
    }
}
