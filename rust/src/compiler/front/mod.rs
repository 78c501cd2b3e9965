//! OpenCL C source to checked LLVM IR.
//!
//! The IR is Clang's for `nvptx64`, with no pass run on it. What leaves here holds only what the rest of the compiler
//! can make safe: direct calls without recursion, variables of a fixed size, and no symbol of the host.

mod call_graph;
mod check;
mod clang;
mod dialect;
mod error;
mod files;
mod leniency;
mod limits;
mod link;
mod options;
mod signatures;
#[cfg(test)]
mod tests;
mod unit;
mod variables;

pub(super) use error::{FrontError, OptionError};
pub(super) use files::{MAIN_FILE, Sources};
pub(super) use link::{Executable, link_executable};
pub(super) use options::{CompileOptions, LinkOptions};
pub(super) use unit::Unit;
pub(super) use variables::variable_symbol;

use super::llvm::Value;

/// A function's name as the source spells it.
fn source_name(function: Value) -> String {
    let symbol = function.name();
    // Clang moves a kernel's body into a second function.
    let symbol = symbol.strip_prefix("__clang_ocl_kern_imp_").unwrap_or(&symbol);
    super::builtins::split_mangled(symbol).map_or(symbol, |(name, _)| name).to_owned()
}
