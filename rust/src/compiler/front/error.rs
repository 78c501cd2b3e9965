//! Why a program can't be built. Each error prints as the text that it adds to the build log.

#![forbid(unsafe_code)]

use crate::compiler::builtins;
use crate::compiler::llvm::{self, Value};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FrontError {
    /// Holds Clang's own log.
    #[error("{log}")]
    Clang { log: String },
    /// Clang accepted the source, with the warnings in `log`, but a later check did not.
    #[error("{log}{source}")]
    AfterWarnings { log: String, source: Box<FrontError> },
    /// Worded as Clang would. The position is a file and a line.
    #[error("{}error: {refusal}\n", position.as_ref().map_or(String::new(), |(file, line)| format!("{file}:{line}: ")))]
    Refused { position: Option<(String, u32)>, refusal: Refusal },
    #[error("error: {0}\n")]
    Options(#[from] OptionError),
    #[error("error: {0}\n")]
    Llvm(#[from] llvm::Error),
    #[error("error: {0}\n")]
    Builtins(#[from] builtins::Error),
    #[error("error: the program is malformed: {0}")]
    Malformed(llvm::Error),
}

impl FrontError {
    /// Puts the warnings that came first before this error.
    pub fn after(self, log: String) -> FrontError {
        FrontError::AfterWarnings { log, source: Box::new(self) }
    }
}

/// What Clang lets through, and no kernel here may do.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    /// Holds a whole sentence about a construct.
    #[error("{0}")]
    Unsupported(&'static str),
    #[error("the compiler intrinsic '{0}' is not supported: call a built-in function of OpenCL C")]
    UnsupportedIntrinsic(String),
    #[error("the name '{0}' is reserved")]
    ReservedName(String),
    #[error("'{0}' is used other than by a call")]
    AddressTaken(String),
    #[error("the variable '{0}' is used but never defined")]
    UndefinedVariable(String),
    #[error("the initialiser of '{0}' is not supported")]
    UnsupportedInitialiser(String),
    #[error("the function '{0}' is called but never defined")]
    UndefinedFunction(String),
    #[error("the call of '{0}' doesn't match its definition")]
    MismatchedCall(String),
    /// Each function calls the next, and the last is the first again.
    #[error("OpenCL C has no recursion: {}", .0.join(" calls "))]
    Recursion(Vec<String>),
    #[error("calls are nested more deeply than the limit of {limit}")]
    CallsTooDeep { limit: usize },
    #[error("the program needs {needed} bytes of constant memory; the limit is {limit}, its variables included")]
    TooMuchConstantMemory { needed: u64, limit: u64 },
    #[error("the kernel '{kernel}' needs {needed} {what}; the limit is {limit}")]
    KernelTooLarge { kernel: String, needed: u64, what: &'static str, limit: u64 },
    #[error("a parameter of the kernel '{kernel}' has a type that can't be passed")]
    UnpassableParameters { kernel: String },
    #[error("the kernel parameter '{0}' has a type that can't be passed")]
    UnpassableParameter(String),
}

impl Refusal {
    /// Places the refusal at an instruction or a function.
    pub(super) fn at(self, place: Value) -> FrontError {
        FrontError::Refused { position: place.source_position(), refusal: self }
    }
}

impl From<Refusal> for FrontError {
    fn from(refusal: Refusal) -> FrontError {
        FrontError::Refused { position: None, refusal }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum OptionError {
    #[error("unknown build option '{0}'")]
    UnknownBuildOption(String),
    #[error("unknown link option '{0}'")]
    UnknownLinkOption(String),
    #[error("the build option '{0}' needs a value")]
    MissingValue(String),
    #[error("the build option '{0}' names none of the device's languages: CL1.0, CL1.1, CL1.2, CL2.0 and CL3.0")]
    UnknownLanguage(String),
    #[error("the link option '-enable-link-options' needs '-create-library'")]
    LinkOptionsWithoutLibrary,
    #[error("the options hold a quotation mark that is never closed")]
    UnclosedQuote,
}
